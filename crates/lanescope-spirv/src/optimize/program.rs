//! A module in a form that can be changed. Its ids are dense, and 0 stands for none.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use super::OptimizeOptions;
use crate::module::HEADER_WORDS;
use crate::{Instruction, Module, Role, grammar};

pub(super) type Id = u32;

#[derive(Default)]
pub(super) struct Program {
    /// All that stands before the functions.
    pub globals: Vec<Node>,
    pub functions: Vec<Function>,
    pub ids: Ids,
    /// By type.
    undefined: HashMap<Id, Id>,
}

#[derive(Default)]
pub(super) struct Function {
    pub id: Id,
    /// `OpFunction` and the parameters, with their lines.
    pub head: Vec<Node>,
    pub blocks: Vec<Block>,
}

pub(super) struct Block {
    pub label: Id,
    /// Ends with a terminator.
    pub code: Vec<Node>,
}

/// An instruction.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub opcode: u32,
    pub ty: Id,
    pub result: Id,
    pub operands: SmallVec<[Word; 4]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Id(Id),
    Literal(u32),
}

/// For each id, the one that takes its place, which is itself until a pass says otherwise.
pub(super) struct Ids(Vec<Id>);

impl Program {
    pub(super) fn read(module: &Module, options: OptimizeOptions) -> Option<Self> {
        let (mut program, mut dense) = (Self::default(), module.id_map());
        let mut function = Function::default();
        let pushed = push_constant_types(module);
        let stays = |next| options.keep_debug_info || !is_debug_info(next) || names_reference(module, &pushed, next);
        for instruction in module.instructions().filter(|&next| stays(next)) {
            let node = Node::read(instruction, |id| match dense.slot(id) {
                slot @ 0 => {
                    *slot = program.ids.fresh();
                    *slot
                }
                known => *known,
            });
            let (is_inside, is_in_head) = (function.id != 0, function.blocks.is_empty());
            let open_block = function.blocks.last_mut().filter(|block| !block.is_complete());
            match (node.op(), open_block) {
                (Some(Op::Function | Op::Label | Op::FunctionEnd), Some(_)) => return None,
                (_, Some(block)) => block.code.push(node),
                (Some(Op::Function), _) if !is_inside => {
                    // The last line of the globals is the first function's.
                    function.head.extend(program.globals.pop_if(|last| last.is_line()));
                    function.id = node.result;
                    function.head.push(node);
                }
                (Some(Op::Label), _) if is_inside => {
                    function.blocks.push(Block { label: node.result, code: Vec::new() });
                }
                (Some(Op::FunctionEnd), _) if is_inside => program.functions.push(std::mem::take(&mut function)),
                _ if !is_inside && program.functions.is_empty() => program.globals.push(node),
                (Some(Op::Line | Op::NoLine | Op::FunctionParameter), _) if is_in_head => {
                    function.head.push(node);
                }
                (Some(Op::Line | Op::NoLine), _) => {}
                _ => return None,
            }
        }
        (function.id == 0).then_some(program)
    }

    /// Numbers the ids from 1, and takes the rest of the header from the original.
    pub(super) fn write(&self, original: &Module) -> Vec<u32> {
        let mut words = original.words()[..HEADER_WORDS].to_vec();
        let (mut numbers, mut bound) = (vec![0; self.ids.count()], 1);
        let mut write = |node: &Node| {
            let start = words.len();
            let head = [node.ty, node.result].into_iter().filter(|&id| id != 0).map(Word::Id);
            words.push(node.opcode);
            words.extend(head.chain(node.operands.iter().copied()).map(|word| match word {
                Word::Literal(literal) => literal,
                Word::Id(id) => {
                    if numbers[id as usize] == 0 {
                        (numbers[id as usize], bound) = (bound, bound + 1);
                    }
                    numbers[id as usize]
                }
            }));
            words[start] |= ((words.len() - start) as u32) << 16;
        };
        self.globals.iter().for_each(&mut write);
        for function in &self.functions {
            function.head.iter().for_each(&mut write);
            for block in &function.blocks {
                write(&Node::new(Op::Label, 0, block.label, []));
                block.code.iter().for_each(&mut write);
            }
            write(&Node::new(Op::FunctionEnd, 0, 0, []));
        }
        words[3] = bound;
        words
    }

    pub(super) fn undefined(&mut self, ty: Id) -> Id {
        *self.undefined.entry(ty).or_insert_with(|| {
            let id = self.ids.fresh();
            self.globals.push(Node::new(Op::Undef, ty, id, []));
            id
        })
    }
}

/// A string may have other uses, so it goes only if it is unused.
fn is_debug_info(instruction: Instruction<'_>) -> bool {
    instruction.op().is_some_and(|op| {
        matches!(op, Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed)
            || matches!(op, Op::Name | Op::MemberName | Op::Line | Op::NoLine)
    })
}

fn push_constant_types(module: &Module) -> HashSet<u32> {
    let pointers = module.preamble().filter(|next| next.is(Op::TypePointer)).map(Instruction::operands);
    pointers.filter(|operands| operands[0] == StorageClass::PushConstant as u32).map(|operands| operands[1]).collect()
}

/// A launch can bind a buffer reference among the push constants only by its name.
fn names_reference(module: &Module, pushed: &HashSet<u32>, instruction: Instruction<'_>) -> bool {
    let (Some(Op::MemberName), &[block, index, ..]) = (instruction.op(), instruction.operands()) else { return false };
    let member = module.definition(block).and_then(|block| module.definition(*block.operands().get(index as usize)?));
    pushed.contains(&block) && member.is_some_and(|member| member.is(Op::TypePointer))
}

impl Function {
    pub(super) fn code(&self) -> impl Iterator<Item = &Node> {
        self.blocks.iter().flat_map(|block| &block.code)
    }

    pub(super) fn apply_replacements(&mut self, ids: &Ids) {
        self.blocks.iter_mut().flat_map(|block| &mut block.code).for_each(|node| node.apply_replacements(ids));
    }
}

impl Block {
    fn is_complete(&self) -> bool {
        self.code.last().is_some_and(|last| grammar::ends_block(last.opcode))
    }

    pub(super) fn terminator(&self) -> &Node {
        self.code.last().expect("a block has a terminator")
    }

    pub(super) fn merge(&self) -> Option<&Node> {
        self.code.iter().nth_back(1).filter(|node| node.is(Op::LoopMerge) || node.is(Op::SelectionMerge))
    }
}

impl Node {
    pub(super) fn new(op: Op, ty: Id, result: Id, operands: impl IntoIterator<Item = Word>) -> Self {
        Self { opcode: op as u32, ty, result, operands: operands.into_iter().collect() }
    }

    fn read(instruction: Instruction<'_>, mut dense: impl FnMut(u32) -> Id) -> Self {
        let mut node = Self { opcode: instruction.opcode(), ty: 0, result: 0, operands: SmallVec::new() };
        for (word, role) in instruction.words_with_roles().skip(1) {
            match role {
                Role::ResultType => node.ty = dense(word),
                Role::Result => node.result = dense(word),
                Role::Id => node.operands.push(Word::Id(dense(word))),
                _ => node.operands.push(Word::Literal(word)),
            }
        }
        node
    }

    pub(super) fn op(&self) -> Option<Op> {
        grammar::op(self.opcode)
    }

    pub(super) fn is(&self, op: Op) -> bool {
        self.opcode == op as u32
    }

    pub(super) fn is_line(&self) -> bool {
        self.is(Op::Line) || self.is(Op::NoLine)
    }

    pub(super) fn is_access_chain(&self) -> bool {
        self.is(Op::AccessChain) || self.is(Op::InBoundsAccessChain)
    }

    /// The operand at this index, or 0 if there is none.
    pub(super) fn word(&self, index: usize) -> u32 {
        self.operands.get(index).map_or(0, |&(Word::Id(word) | Word::Literal(word))| word)
    }

    /// The ids among the operands.
    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        self.operands.iter().filter_map(|&word| if let Word::Id(id) = word { Some(id) } else { None })
    }

    pub(super) fn apply_replacements(&mut self, ids: &Ids) {
        for word in &mut self.operands {
            if let Word::Id(id) = word {
                *id = ids.current(*id);
            }
        }
    }
}

impl Default for Ids {
    fn default() -> Self {
        Self(vec![0])
    }
}

impl Ids {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn fresh(&mut self) -> Id {
        let id = self.0.len() as Id;
        self.0.push(id);
        id
    }

    pub(super) fn current(&self, id: Id) -> Id {
        self.0[id as usize]
    }

    /// `new` must not be replaced later in the same pass.
    pub(super) fn replace(&mut self, old: Id, new: Id) {
        self.0[old as usize] = new;
    }
}
