//! Functions and their blocks.
//!
//! A block is written in one go, so it is a range of the code. Only the entry point is left and taken up again, between
//! the initializers of globals and its body, so it has code of its own.

use std::ops::Range;

use lanescope_spirv::spec::{FunctionControl, Op};

use super::features::NarrowUses;
use super::{Builder, Id, Kind, Line, write};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::emit) struct Block(pub(super) u32);

/// The first function is the entry point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::emit) struct FunctionIndex(u32);

/// What a header block begins.
#[derive(Clone, Copy)]
pub(in crate::emit) struct Construct {
    pub merge: Block,
    /// A loop has one.
    pub continuing: Option<Block>,
}

pub(super) struct Flow {
    pub blocks: Vec<BlockData>,
    pub functions: Vec<Function>,
    /// The successors of all blocks.
    pub edges: Vec<Block>,
    pub current: Block,
    function: FunctionIndex,
    /// That of the entry point, or that of all other functions.
    pub code: Code,
    other_code: Code,
    pub is_outside_entry: bool,
}

pub(super) struct Code {
    pub words: Vec<u32>,
    /// The `OpVariable` instructions.
    pub locals: Vec<u32>,
    /// The last `OpLine` in the current block.
    pub line: Line,
}

pub(super) struct BlockData {
    pub label: Id,
    pub words: Range<u32>,
    pub successors: Range<u32>,
    pub construct: Option<Construct>,
    pub narrow: NarrowUses,
}

pub(super) struct Function {
    pub id: Id,
    pub ty: Id,
    pub result: Id,
    pub control: FunctionControl,
    pub parameters: Range<u32>,
    pub first: Block,
    /// The block at which writing goes on.
    last: Block,
    pub locals: Range<usize>,
    /// With a column.
    pub line: Option<(Line, u32)>,
}

impl Flow {
    pub(super) fn new(size: usize) -> Self {
        let code = |size: usize| Code {
            words: Vec::with_capacity(size * 9 / 2),
            locals: Vec::with_capacity(size / 4),
            line: Line::default(),
        };
        Self {
            blocks: Vec::with_capacity(size / 6),
            functions: Vec::new(),
            edges: Vec::with_capacity(size / 6),
            current: Block::default(),
            function: FunctionIndex::default(),
            code: code(size / 8),
            other_code: code(size),
            is_outside_entry: false,
        }
    }

    pub(super) fn block(&self) -> &BlockData {
        &self.blocks[self.current.0 as usize]
    }

    pub(super) fn block_mut(&mut self) -> &mut BlockData {
        &mut self.blocks[self.current.0 as usize]
    }

    pub(super) fn select_code(&mut self, is_outside_entry: bool) {
        if self.is_outside_entry != is_outside_entry {
            self.is_outside_entry = is_outside_entry;
            std::mem::swap(&mut self.code, &mut self.other_code);
        }
    }

    pub(super) fn code_length(&self) -> usize {
        self.code.words.len() + self.code.locals.len() + self.other_code.words.len() + self.other_code.locals.len()
    }
}

impl Builder {
    /// Numbers a function's head and first block. `types` are those of the result and of each parameter.
    pub(in crate::emit) fn declare_function(&mut self, types: &[Id], name: &str) -> FunctionIndex {
        let ty = self.function_type(types);
        let first_parameter = self.definitions.len() as u32;
        for &parameter in &types[1..] {
            self.define(parameter, Kind::Other);
        }
        let id = self.define(types[0], Kind::Other);
        self.name(id, name);
        let (first, parameters) = (self.new_block(), first_parameter..id.0);
        let function = Function {
            id,
            ty,
            result: types[0],
            control: FunctionControl::NONE,
            parameters,
            first,
            last: first,
            locals: 0..0,
            line: None,
        };
        self.flow.functions.push(function);
        FunctionIndex(self.flow.functions.len() as u32 - 1)
    }

    pub(in crate::emit) fn function_id(&self, function: FunctionIndex) -> Id {
        self.flow.functions[function.0 as usize].id
    }

    pub(in crate::emit) fn parameter(&self, function: FunctionIndex, index: usize) -> Id {
        Id(self.flow.functions[function.0 as usize].parameters.start + index as u32)
    }

    pub(in crate::emit) fn set_function_control(&mut self, function: FunctionIndex, control: FunctionControl) {
        self.flow.functions[function.0 as usize].control = control;
    }

    pub(in crate::emit) fn set_function_line(&mut self, function: FunctionIndex, line: Line, column: u32) {
        self.flow.functions[function.0 as usize].line = Some((line, column));
    }

    /// Goes on writing a function. Only the entry point can be entered twice.
    pub(in crate::emit) fn enter_function(&mut self, index: FunctionIndex) {
        let flow = &mut self.flow;
        flow.select_code(index != FunctionIndex::default());
        flow.function = index;
        let function = &mut flow.functions[index.0 as usize];
        flow.current = function.last;
        if flow.is_outside_entry {
            function.locals.start = flow.code.locals.len();
            self.enter(self.flow.current);
        }
    }

    pub(in crate::emit) fn leave_function(&mut self) {
        let function = &mut self.flow.functions[self.flow.function.0 as usize];
        function.last = self.flow.current;
        function.locals.end = self.flow.code.locals.len();
    }

    pub(in crate::emit) fn new_block(&mut self) -> Block {
        let block = Block(self.flow.blocks.len() as u32);
        let label = self.define(Id::NONE, Kind::Label(block));
        let narrow = NarrowUses::default();
        self.flow.blocks.push(BlockData { label, words: 0..0, successors: 0..0, construct: None, narrow });
        block
    }

    pub(in crate::emit) fn label(&self, block: Block) -> Id {
        self.flow.blocks[block.0 as usize].label
    }

    pub(in crate::emit) fn current_block(&self) -> Block {
        self.flow.current
    }

    /// Starts to write a block. The one before must have its last instruction.
    pub(in crate::emit) fn enter(&mut self, block: Block) {
        self.flow.current = block;
        self.flow.block_mut().words.start = self.flow.code.words.len() as u32;
        self.flow.code.line = Line::default();
    }

    /// Writes the merge instruction. `controls` are its operands after the blocks.
    pub(in crate::emit) fn begin_construct(&mut self, construct: Construct, controls: &[u32]) {
        let merge = self.label(construct.merge);
        match construct.continuing {
            Some(continuing) => self.effect(Op::LoopMerge, &[merge, self.label(continuing)], controls),
            None => self.effect(Op::SelectionMerge, &[merge], controls),
        }
        self.flow.block_mut().construct = Some(construct);
    }

    /// A branch that the source only implies, so it has no line.
    pub(in crate::emit) fn branch(&mut self, target: Block) {
        let label = self.label(target);
        write(&mut self.flow.code.words, Op::Branch, &[label.0]);
        self.end_block([target]);
    }

    /// A `break` or `continue`.
    pub(in crate::emit) fn jump(&mut self, target: Block) {
        self.effect(Op::Branch, &[self.label(target)], &[]);
        self.end_block([target]);
    }

    pub(in crate::emit) fn branch_if(&mut self, condition: Id, then: Block, otherwise: Block) {
        let operands = [condition.0, self.label(then).0, self.label(otherwise).0];
        write(&mut self.flow.code.words, Op::BranchConditional, &operands);
        self.end_block([then, otherwise]);
    }

    /// Changes where the conditional branch at the end of `header` goes when its condition is false.
    pub(in crate::emit) fn redirect_otherwise(&mut self, header: Block, otherwise: Block) {
        let (label, header) = (self.label(otherwise), &self.flow.blocks[header.0 as usize]);
        self.flow.code.words[header.words.end as usize - 1] = label.0;
        self.flow.edges[header.successors.end as usize - 1] = otherwise;
    }

    pub(in crate::emit) fn switch(&mut self, selector: Id, default: Block, cases: &[(u64, Block)]) {
        let value_words = self.scalar(self.type_of(selector)).map_or(1, |scalar| scalar.bits().div_ceil(32) as usize);
        let mut tail = smallvec::SmallVec::<[u32; 16]>::new();
        for &(value, target) in cases {
            tail.extend_from_slice(&[value as u32, (value >> 32) as u32][..value_words]);
            tail.push(self.label(target).0);
        }
        self.effect(Op::Switch, &[selector, self.label(default)], &tail);
        self.end_block(std::iter::once(default).chain(cases.iter().map(|&(_, target)| target)));
    }

    pub(in crate::emit) fn return_with(&mut self, value: Option<Id>) {
        self.effect(if value.is_some() { Op::ReturnValue } else { Op::Return }, value.as_slice(), &[]);
        self.end_block([]);
    }

    #[inline(always)]
    fn end_block(&mut self, successors: impl IntoIterator<Item = Block>) {
        let flow = &mut self.flow;
        let first = flow.edges.len() as u32;
        flow.edges.extend(successors);
        let block = &mut flow.blocks[flow.current.0 as usize];
        block.successors = first..flow.edges.len() as u32;
        block.words.end = flow.code.words.len() as u32;
    }
}
