//! A function's header, and the instructions of its blocks that are no control flow.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, string_bytes};

use super::flow::{Flow, SourceBlock};
use super::{Importer, refusal};
use crate::check::{check_call, check_signature};
use crate::dialect::{Definition, Kind, Vocabulary};
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, BlockId, Operation, OperationId, Position, Type, TypeId, Value};

/// What starts anew for each function.
#[derive(Default)]
pub(super) struct State<'m> {
    /// The offsets of its instructions.
    pub span: Range<usize>,
    pub locals: HashMap<u32, Local>,
    /// The ids that have been used before their definitions.
    pub awaited: HashSet<u32>,
    /// The operations for what SPIR-V has among the globals. No attribute is an undefined value.
    pub prologue: Vec<OperationId>,
    pub constants: HashMap<(Option<AttributeId>, TypeId), Value>,
    pub wrapped_depth: u32,
    pub flow: Flow<'m>,
}

/// An id's value in the outermost region that has it so far.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub value: Value,
    pub region: usize,
    /// The block of SPIR-V from which on the value is there.
    pub block: u32,
}

impl Local {
    pub(super) fn outermost(value: Value) -> Self {
        Self { value, region: 0, block: 0 }
    }
}

impl State<'_> {
    pub(super) fn holds(&self, instruction: Instruction<'_>) -> bool {
        self.span.contains(&instruction.offset()) && !instruction.is(Op::Function)
    }
}

impl<'m> Importer<'m> {
    pub(super) fn function(
        &mut self,
        header: Instruction<'m>,
        body: &[Instruction<'m>],
        line: Option<Position>,
    ) -> Result<OperationId> {
        let (id, &[control, ty]) = (header.words()[2], header.operands()) else {
            unreachable!("the grammar asks for these")
        };
        let mut function = Operation::new(Definition::of(Kind::Function), header.offset() as u32);
        let (ty, parameters) =
            (self.ty(ty)?, body.iter().copied().filter(|next| next.is(Op::FunctionParameter)).collect::<Vec<_>>());
        if self.tree.signature(ty).is_none_or(|(own, _)| own.len() != parameters.len()) {
            return Err(refusal(header, "this function does not have the parameters of its type"));
        }
        self.set_symbol(&mut function, "sym_name", id);
        function.set("function_type", self.tree.attributes.add(Attribute::Type(ty)));
        function
            .set("function_control", self.tree.attributes.add(Attribute::Enum(Vocabulary::FunctionControl, control)));
        let dictionaries = parameters.iter().map(|parameter| {
            let decorations = self.decorations_of(parameter.words()[2], None)?;
            Ok(self.tree.attributes.add(Attribute::Decorations(decorations.into())))
        });
        let dictionaries = dictionaries.collect::<Result<Vec<_>>>()?;
        function.set("arg_attrs", self.tree.list_attribute(dictionaries));
        self.decorate(&mut function, header)?;
        function.position = line;

        let blocks = self.source_blocks(body, line);
        if let Some(last) = body.last().filter(|_| !blocks.is_empty()) {
            let span = header.offset()..last.offset() + 1;
            self.function = State { span: span.clone(), flow: Flow::structured(blocks), ..State::default() };
            function.region = match self.body(&parameters) {
                Err(_) if self.function.flow.needs_flat => {
                    let flow = Flow::flat(std::mem::take(&mut self.function.flow));
                    self.function = State { span, flow, ..State::default() };
                    self.body(&parameters)
                }
                region => region,
            }?
            .into();
        }
        Ok(self.tree.add(function))
    }

    fn body(&mut self, parameters: &[Instruction<'m>]) -> Result<Vec<BlockId>> {
        let arguments = parameters.iter().map(|&parameter| self.result(parameter)).collect::<Result<Vec<_>>>()?;
        parameters.iter().zip(&arguments).for_each(|(&parameter, &value)| self.bind(parameter, value));
        let first = self.tree.operations.len();
        let region = self.outermost_region()?;
        self.drop_unused_constants(first);
        let entry = &mut self.tree.blocks[region[0]];
        entry.arguments = arguments.into();
        entry.operations.splice(..0, self.function.prologue.drain(..));
        Ok(region)
    }

    /// A constant is left over where it was made again with another sign.
    fn drop_unused_constants(&mut self, first_operation: usize) {
        let operations = &self.tree.operations;
        let own = operations.values().as_slice()[first_operation..].iter();
        let used: HashSet<Value> = own
            .flat_map(|own| own.successors.iter().flat_map(|to| &to.arguments).chain(&own.operands))
            .copied()
            .collect();
        self.function.prologue.retain(|&id| {
            operations[id].definition.kind != Kind::Constant || used.contains(&operations[id].results[0])
        });
    }

    /// Debug information between blocks has no place in MLIR.
    fn source_blocks(&mut self, body: &[Instruction<'m>], mut position: Option<Position>) -> Vec<SourceBlock<'m>> {
        let (mut blocks, mut open) = (Vec::new(), None::<SourceBlock<'m>>);
        for &instruction in body {
            match (instruction.op(), &mut open) {
                (Some(Op::Line | Op::NoLine), _) => position = self.position(instruction),
                (Some(Op::Label), _) => open = Some(SourceBlock::new(instruction)),
                (_, None) => {}
                (Some(Op::Phi), Some(block)) => block.phis.push(instruction),
                (Some(Op::SelectionMerge | Op::LoopMerge), Some(block)) => block.merge = Some(instruction),
                (_, Some(block)) if !instruction.ends_block() => block.body.push((instruction, position)),
                (_, Some(_)) => {
                    blocks.extend(open.take().map(|block| SourceBlock { end: (instruction, position), ..block }));
                }
            }
        }
        blocks
    }

    pub(super) fn position(&mut self, line: Instruction<'m>) -> Option<Position> {
        let &[file, line @ (1..), column] = line.operands() else { return None };
        let name = self.definition(file).operands();
        let file = *self.files.entry(file).or_insert_with(|| self.tree.name(&string_bytes(name)));
        Some(Position { file, line, column })
    }

    pub(super) fn bind(&mut self, instruction: Instruction<'m>, value: Value) {
        let (region, block) = self.function.flow.place();
        self.function.locals.insert(instruction.words()[2], Local { value, region, block });
    }

    /// Appends the operations for an instruction to a block.
    pub(super) fn instruction(
        &mut self,
        block: BlockId,
        instruction: Instruction<'m>,
        position: Option<Position>,
    ) -> Result<()> {
        let result = instruction.result_type().map(|_| self.result(instruction)).transpose()?;
        let is_void = result.is_some_and(|result| self.tree.types[self.tree.type_of(result)] == Type::Void);
        let is_awaited = instruction.result().is_some_and(|id| self.function.awaited.remove(&id));
        let mut operation = match (instruction.op(), instruction.operands()) {
            (Some(Op::Variable), operands) => {
                let mut variable = Operation::new(Definition::of(Kind::Variable), 0);
                variable.operands.extend(operands.get(1).map(|&start| self.value(start)).transpose()?);
                Some(variable)
            }
            (Some(Op::Undef), _) => Some(Operation::new(Definition::of(Kind::Undef), 0)),
            _ => self.by_row(instruction)?,
        };
        if let (Some(Op::Bitcast), Some(cast), Some(result)) = (instruction.op(), &operation, result)
            && !is_awaited
            && self.tree.type_of(cast.operands[0]) == self.tree.type_of(result)
        {
            self.signs.idle_casts += 1;
            self.bind(instruction, cast.operands[0]);
            return Ok(());
        }
        if let Some(operation) = &mut operation {
            operation.results.extend(result.filter(|_| !is_void));
            if !instruction.is(Op::Undef) {
                self.decorate(operation, instruction)?;
            }
        }
        let mut operations = match operation {
            Some(call) if instruction.is(Op::FunctionCall) && !self.fits_callee(&call, instruction)? => Vec::new(),
            Some(fitting) if check_signature(&self.tree, &fitting).is_ok() => vec![fitting],
            Some(unfit) => self.with_casts(unfit),
            None => Vec::new(),
        };
        if operations.is_empty() {
            let mut plain = self.plain(instruction)?;
            plain.results.extend(result);
            self.decorate(&mut plain, instruction)?;
            operations.push(plain);
        }
        for operation in operations {
            self.append(block, Operation { at: instruction.offset() as u32, ..operation }, position);
        }
        if let Some(result) = result {
            self.bind(instruction, result);
        }
        Ok(())
    }

    fn fits_callee(&mut self, call: &Operation, instruction: Instruction<'m>) -> Result<bool> {
        let ty = self.ty(self.definition(instruction.operands()[0]).operands()[1])?;
        Ok(check_call(&self.tree, call, ty, &call.operands).is_ok())
    }

    pub(super) fn append(&mut self, block: BlockId, operation: Operation, position: Option<Position>) -> OperationId {
        let id = self.tree.add(Operation { position, ..operation });
        self.tree.blocks[block].operations.push(id);
        id
    }
}
