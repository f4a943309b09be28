//! Functions and their blocks.

use lanescope_spirv::spec::{FunctionControl, Op as Spv};
use rustc_hash::FxHashMap;

use super::index::{Inst, SpirvFunction};
use super::{Lowerer, Result};
use crate::builder::Builder;
use crate::function::{Block, Exit};
use crate::op::{Access, Space};
use crate::passes::structure::{LoopHint, structure};
use crate::program::FunctionId;
use crate::{Function, Value};

/// What lowering remembers of one function's blocks.
#[derive(Default)]
struct Blocks<'m> {
    /// By label: the instructions and the block in which they start.
    labelled: FxHashMap<u32, (&'m [Inst<'m>], Block)>,
    /// Each block that ends in edges to labelled ones, with the label that phis know it by.
    exits: Vec<(u32, Block)>,
    /// For a block with phis and the label of a predecessor: each phi, with the id that it takes from there.
    incoming: FxHashMap<(Block, u32), Vec<(&'m Inst<'m>, u32)>>,
    hints: FxHashMap<Block, LoopHint>,
}

impl Blocks<'_> {
    fn block(&self, inst: &Inst, label: u32) -> Result<Block> {
        self.labelled
            .get(&label)
            .map(|&(_, block)| block)
            .ok_or_else(|| inst.invalid("names a block outside its function"))
    }
}

impl<'m> Lowerer<'m> {
    pub(super) fn start_function(&mut self, id: FunctionId, head: &Inst) {
        let mut function = Function::default();
        function.name.clone_from(&self.program.functions[id].name);
        self.b = Builder::new(function);
        self.operands = FxHashMap::default();
        self.texel_exists.clear();
        self.current = Some(id);
        self.set_origin(head);
    }

    pub(super) fn function(&mut self, id: FunctionId) -> Result<()> {
        let declared = self.reach.functions[id];
        self.start_function(id, &declared.head);
        self.record_entry(Some(declared));
        self.prologue(declared).map_err(|error| error.or_at(declared.head.offset))?;

        let mut blocks = Blocks::default();
        blocks.labelled.extend(declared.blocks.iter().map(|block| (block[0].id, (&block[..], self.b.new_block()))));
        let first = declared.blocks[0][0].id;
        self.b.jump(blocks.labelled[&first].1, &[]);
        // A block is queued by a predecessor that has been lowered, so every block that dominates it has been too.
        let mut pending = vec![first];
        let mut queued = rustc_hash::FxHashSet::from_iter([first]);
        while let Some(label) = pending.pop() {
            let successors = self.block(label, &mut blocks)?;
            pending.extend(successors.into_iter().rev().filter(|&successor| queued.insert(successor)));
        }
        self.pass_phi_arguments(&blocks)?;

        let mut function = std::mem::take(&mut self.b).finish();
        structure(&mut function, &blocks.hints).map_err(|error| error.or_at(declared.head.offset))?;
        self.program.functions[id] = function;
        Ok(())
    }

    fn prologue(&mut self, declared: &SpirvFunction) -> Result<()> {
        let control = FunctionControl::from_bits_truncate(declared.head.word(0)?);
        let keeps_calls = control.contains(FunctionControl::DONT_INLINE) || self.is_unoptimized();
        self.b.function_mut().keep_calls |= keeps_calls;
        self.b.function_mut().results = self.shapes.types(self.shapes.of(declared.head.ty)?)?;
        for param in &declared.params {
            self.define_params(param)?;
            if self.index.is_by_value(param.id) {
                let original = self.operand(param.id)?;
                let (shape, source) = (self.pointee(&original)?, original.scalars[0]);
                let copy = self.new_slot(self.sized_variable(param.id, shape)?);
                let values = self.load(source, shape, Access::plain(Space::Generic))?;
                self.store(copy, shape, &values, Access::plain(Space::Private))?;
                self.define(param, [copy])?;
            }
        }
        self.record_parameters(declared)
    }

    fn define_params(&mut self, inst: &Inst) -> Result<()> {
        let types = self
            .shapes
            .of(inst.ty)
            .and_then(|shape| self.shapes.types(shape))
            .map_err(|error| error.or_at(inst.offset))?;
        let params: Vec<_> = types.into_iter().map(|ty| self.b.add_param(self.b.block(), ty)).collect();
        self.define(inst, params)
    }

    /// Lowers one block and returns the labels of its successors.
    fn block(&mut self, label: u32, blocks: &mut Blocks<'m>) -> Result<Vec<u32>> {
        let (instructions, start) = blocks.labelled[&label];
        self.b.switch_to(start);
        let [_, body @ .., last] = instructions else { return Err(instructions[0].invalid("starts an empty block")) };
        for inst in body {
            self.set_origin(inst);
            self.record_visit(inst);
            match inst.op {
                Spv::Phi if self.b.block() == start => {
                    self.define_params(inst)?;
                    for pair in inst.words.chunks_exact(2) {
                        let sources = blocks.incoming.entry((start, pair[1])).or_default();
                        // LLVM repeats a predecessor for each case of a switch that leads here.
                        if sources.last().is_none_or(|(phi, _)| phi.id != inst.id) {
                            sources.push((inst, pair[0]));
                        }
                    }
                }
                // In OpenCL modules a merge instruction only carries unrolling hints, and may name any block.
                Spv::LoopMerge if !self.index.is_kernel || self.index.is_metal => {
                    let hint = LoopHint { merge: blocks.block(inst, inst.word(0)?).ok(), origin: self.b.origin() };
                    blocks.hints.insert(start, hint);
                }
                Spv::LoopMerge | Spv::SelectionMerge => {}
                _ => self.instruction(inst)?,
            }
            self.record_result(inst).map_err(|error| error.or_at(inst.offset))?;
        }
        self.set_origin(last);
        self.record_visit(last);
        self.terminator(label, last, blocks).map_err(|error| error.or_at(last.offset))
    }

    fn terminator(&mut self, label: u32, inst: &Inst, blocks: &mut Blocks) -> Result<Vec<u32>> {
        blocks.exits.push((label, self.b.block()));
        match (inst.op, inst.words) {
            (Spv::Branch, &[target]) => {
                self.b.jump(blocks.block(inst, target)?, &[]);
                return Ok(vec![target]);
            }
            (Spv::BranchConditional, &[_, then, otherwise, ..]) => {
                let condition = self.scalar(inst, 0)?;
                self.decided
                    .extend(self.b.bits(condition).map(|bits| (label, if bits == 0 { otherwise } else { then })));
                self.b.branch(condition, blocks.block(inst, then)?, blocks.block(inst, otherwise)?);
                return Ok(vec![then, otherwise]);
            }
            (Spv::Switch, &[_, default, ref cases @ ..]) => {
                let selector = self.scalar(inst, 0)?;
                let width = if self.b.ty(selector).bits() > 32 { 2 } else { 1 };
                let mut targets = Vec::new();
                for case in cases.chunks_exact(width + 1) {
                    let bits = case[..width].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
                    let next = self.b.new_block();
                    self.b.branch(self.b.eq(selector, bits), blocks.block(inst, case[width])?, next);
                    self.b.switch_to(next);
                    blocks.exits.push((label, next));
                    targets.push(case[width]);
                }
                self.b.jump(blocks.block(inst, default)?, &[]);
                targets.push(default);
                return Ok(targets);
            }
            (Spv::Return, _) => self.b.exit(Exit::Return([][..].into())),
            (Spv::ReturnValue, _) => {
                let values = self.scalars(inst, 0)?;
                self.trace(inst)?;
                self.record_return(inst)?;
                self.b.exit(Exit::Return(values[..].into()));
            }
            (Spv::Unreachable, _) => {
                let results = self.b.function().results.clone();
                self.spend(results.len())?;
                self.b.exit(Exit::Return(results.into_iter().map(|ty| self.b.int(ty, 0)).collect()));
            }
            _ => return Err(inst.invalid("cannot end a block of a compute kernel")),
        }
        Ok(Vec::new())
    }

    fn pass_phi_arguments(&mut self, blocks: &Blocks) -> Result<()> {
        for &(label, block) in &blocks.exits {
            let mut exit = self.b.function().blocks[block].exit.clone();
            for edge in exit.edges_mut() {
                for &(phi, id) in blocks.incoming.get(&(edge.target, label)).into_iter().flatten() {
                    edge.args.extend_from_slice(&self.operand(id).map_err(|error| error.or_at(phi.offset))?.scalars);
                }
                self.spend(edge.args.len())?;
            }
            self.b.function_mut().blocks[block].exit = exit;
        }
        Ok(())
    }

    /// Runs `body` where the condition holds. Gives its results there, and zeros elsewhere.
    pub(super) fn when(
        &mut self,
        condition: Value,
        body: impl FnOnce(&mut Self) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        self.either(condition, body, |this, like| Ok(like.iter().map(|&result| this.b.like(result, 0)).collect()))
    }

    /// Runs `body` where the condition holds and `other` elsewhere. That gets the results of `body`, only for their types.
    pub(super) fn either(
        &mut self,
        condition: Value,
        body: impl FnOnce(&mut Self) -> Result<Vec<Value>>,
        other: impl FnOnce(&mut Self, &[Value]) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let [then, otherwise, join] = [(); 3].map(|()| self.b.new_block());
        self.b.branch(condition, then, otherwise);
        self.b.switch_to(then);
        let results = body(self)?;
        self.b.jump(join, &results);
        self.b.switch_to(otherwise);
        let others = other(self, &results)?;
        self.b.jump(join, &others);
        self.b.switch_to(join);
        Ok(results.iter().map(|&result| self.b.add_param(join, self.b.ty(result))).collect())
    }

    /// Runs `body` for a counter from `start` up to `end`, passing one value from round to round.
    pub(super) fn repeat(
        &mut self,
        range: [Value; 3],
        initial: Value,
        body: impl FnOnce(&mut Self, Value, Value) -> Result<Value>,
    ) -> Result<Value> {
        Ok(self.repeat_with(range, &[initial], |this, counter, carried| Ok(vec![body(this, counter, carried[0])?]))?[0])
    }

    /// The same for any number of values.
    pub(super) fn repeat_with(
        &mut self,
        [start, end, step]: [Value; 3],
        initial: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let [header, round, done] = [(); 3].map(|()| self.b.new_block());
        self.b.jump(header, &[&[start], initial].concat());
        self.b.switch_to(header);
        let counter = self.b.add_param(header, self.b.ty(start));
        let carried: Vec<_> = initial.iter().map(|&value| self.b.add_param(header, self.b.ty(value))).collect();
        self.b.branch(self.b.ult(counter, end), round, done);
        self.b.switch_to(round);
        let next = body(self, counter, &carried)?;
        self.b.jump(header, &[&[self.b.add(counter, step)], &next[..]].concat());
        self.b.switch_to(done);
        Ok(carried)
    }
}
