//! The body of a function: branches, dominance, phis and the plainest rules of structured control flow.

use std::ops::Range;

use lanescope_source::Diagnostic;
use spirv::{Capability, Op};

use super::types::{Class, Type};
use super::{Checked, Context, require};
use crate::dominators::{Dominators, Edges};
use crate::id_map::IdMap;
use crate::module::Instruction;

/// Checks one function after another in the same memory.
pub(super) struct Flow<'c, 'm> {
    context: &'c Context<'m>,
    blocks: Vec<Block<'m>>,
    /// For each id that a block defines, the index of that block in its function.
    block_of: IdMap<u32>,
    pairs: Vec<(u32, u32)>,
    successors: Edges,
    predecessors: Edges,
    dominators: Dominators,
    /// The words of the function, and where the first function starts.
    function: Range<usize>,
    globals_end: usize,
}

struct Block<'m> {
    label: u32,
    merge: Option<Instruction<'m>>,
    is_merge: bool,
    is_continue_target: bool,
}

impl<'c, 'm> Flow<'c, 'm> {
    pub(super) fn new(context: &'c Context<'m>) -> Self {
        let first_function = context.module.instructions().find(|next| next.is(Op::Function));
        Self {
            context,
            blocks: Vec::new(),
            block_of: context.module.id_map(),
            pairs: Vec::new(),
            successors: Edges::default(),
            predecessors: Edges::default(),
            dominators: Dominators::default(),
            function: 0..0,
            globals_end: first_function.map_or(0, Instruction::start),
        }
    }

    /// `body` is the words from the function's first label to its end.
    pub(super) fn check(&mut self, function: Instruction<'_>, body: Range<usize>) -> Result<(), Diagnostic> {
        let module = self.context.module;
        self.function = function.start()..body.end;
        self.build_graph(body.clone())?;
        let mut block = 0;
        for instruction in module.instructions_in(body) {
            if instruction.is(Op::Label) {
                block = self.block_of.get(instruction.words()[1]);
            }
            let checked = self.instruction(function.words()[1], block, instruction);
            checked.map_err(|message| module.error_at(instruction.offset(), message))?;
        }
        Ok(())
    }

    fn build_graph(&mut self, body: Range<usize>) -> Result<(), Diagnostic> {
        let module = self.context.module;
        self.blocks.clear();
        self.pairs.clear();
        for instruction in module.instructions_in(body) {
            if instruction.is(Op::Label) {
                self.blocks.push(Block {
                    label: instruction.words()[1],
                    merge: None,
                    is_merge: false,
                    is_continue_target: false,
                });
            }
            let block = self.blocks.len() - 1;
            match (instruction.result(), instruction.op()) {
                (Some(id), _) => self.block_of.set(id, block as u32),
                (_, Some(Op::SelectionMerge | Op::LoopMerge)) => self.blocks[block].merge = Some(instruction),
                _ => self.pairs.extend(instruction.labels().map(|label| (block as u32, label))),
            }
        }
        for merge in 0..self.blocks.len() {
            let Some(merge) = self.blocks[merge].merge else { continue };
            let mut targets = merge.labels().map(|label| self.block_of.get(label) as usize);
            if targets.next().is_some_and(|block| std::mem::replace(&mut self.blocks[block].is_merge, true)) {
                return Err(module.error_at(merge.offset(), "this is the merge block of another header already"));
            }
            targets.for_each(|block| self.blocks[block].is_continue_target = true);
        }
        self.pairs.iter_mut().for_each(|(_, target)| *target = self.block_of.get(*target));
        self.successors.set(self.blocks.len(), &mut self.pairs);
        self.pairs.iter_mut().for_each(|(from, to)| std::mem::swap(from, to));
        self.predecessors.set(self.blocks.len(), &mut self.pairs);
        self.dominators.compute(self.blocks.len(), &self.successors, &self.predecessors);
        Ok(())
    }

    fn instruction(&self, returned: u32, block: u32, instruction: Instruction<'_>) -> Checked {
        let context = self.context;
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Label), _) => {
                let dominator = self.dominators.immediate(block).filter(|&dominator| dominator > block);
                return dominator.map_or(Ok(()), |later| {
                    Err(format!("this block stands before {}, which dominates it", self.name(later)))
                });
            }
            (Some(Op::Phi), pairs) => return self.phi(block, instruction.words()[1], pairs.as_chunks().0),
            (Some(Op::Return), _) => {
                require(context.as_type(returned) == Type::Void, || "this function must return a value")?;
            }
            (Some(Op::ReturnValue), &[value]) => context.expect_type(value, returned)?,
            (Some(Op::LoopMerge), &[merge, target, ..]) => {
                require(merge != target, || "a loop's merge block cannot be its continue target")?;
            }
            (Some(Op::BranchConditional), &[condition, _, _, ref weights @ ..]) => {
                context.expect_scalar(condition, Class::Bool)?;
                require(matches!(weights.len(), 0 | 2), || "a branch has two weights or none")?;
                self.branch(block, instruction)?;
            }
            (Some(Op::Branch | Op::Switch), _) => self.branch(block, instruction)?,
            _ => {}
        }
        instruction.used_ids().try_for_each(|id| self.available(id, block))
    }

    fn branch(&self, block: u32, branch: Instruction<'_>) -> Checked {
        let targets = self.successors.from(block);
        require(!targets.contains(&0), || "nothing may branch to a function's first block")?;
        if !self.context.features.has(Capability::Shader) || !self.dominators.is_reachable(block) {
            return Ok(());
        }
        let heads_loop = |block: u32| self.blocks[block as usize].merge.is_some_and(|merge| merge.is(Op::LoopMerge));
        if let Some(&header) =
            targets.iter().find(|&&target| self.dominators.dominates(target, block) && !heads_loop(target))
        {
            return Err(format!("this branches back to {}, which has no OpLoopMerge", self.name(header)));
        }
        // A branch needs no merge if one of its targets leaves a construct or is entered elsewhere.
        let is_new = |&target: &u32| {
            let Block { is_merge, is_continue_target, .. } = self.blocks[target as usize];
            !is_merge && !is_continue_target && self.predecessors.from(target).len() == 1
        };
        let splits = branch.is(Op::Switch) || (targets.len() == 2 && targets.iter().all(is_new));
        require(
            !splits || self.blocks[block as usize].merge.is_some(),
            || "in a shader, OpSelectionMerge must stand before this",
        )
    }

    fn phi(&self, block: u32, result_type: u32, pairs: &[[u32; 2]]) -> Checked {
        let predecessors = self.predecessors.from(block);
        for &[value, parent] in pairs {
            let parent = self.block_of.get(parent);
            require(predecessors.binary_search(&parent).is_ok(), || {
                format!("{} does not branch to this block", self.name(parent))
            })?;
            self.context.expect_type(value, result_type)?;
            if self.dominators.is_reachable(block) {
                self.available(value, parent)?;
            }
        }
        let mut parents: smallvec::SmallVec<[u32; 8]> =
            pairs.iter().map(|&[_, parent]| self.block_of.get(parent)).collect();
        parents.sort_unstable();
        require(parents[..] == *predecessors, || {
            match predecessors.iter().find(|wanted| parents.binary_search(wanted).is_err()) {
                Some(&missing) => format!("this has no value for its predecessor {}", self.name(missing)),
                None => "this names a predecessor twice".to_owned(),
            }
        })
    }

    /// Whether an id has been computed on every way into a block.
    #[inline(always)]
    fn available(&self, id: u32, block: u32) -> Checked {
        let start = self.context.module.definitions.start(id).unwrap_or(0);
        let local = self.function.contains(&start);
        if start < self.globals_end
            || !self.dominators.is_reachable(block)
            || (local && self.dominators.dominates(self.block_of.get(id), block))
        {
            return Ok(());
        }
        self.available_otherwise(id, start, local)
    }

    #[inline(never)]
    fn available_otherwise(&self, id: u32, start: usize, local: bool) -> Checked {
        let context = self.context;
        // Non-semantic instructions may stand between functions.
        let definition = context.module.at(start);
        if definition.is(Op::Label)
            || definition.is(Op::Function)
            || (!local && context.as_type(context.type_of(id)) == Type::Void)
        {
            return Ok(());
        }
        Err(if local {
            format!(
                "{} is defined in {}, which does not dominate this use",
                context.text(id),
                self.name(self.block_of.get(id))
            )
        } else {
            format!("{} belongs to another function", context.text(id))
        })
    }

    fn name(&self, block: u32) -> String {
        self.context.text(self.blocks[block as usize].label)
    }
}
