//! Deals the blocks of a function out to regions. Each goes to the region in which a branch first reaches it.
//!
//! Where that fails, as for a branch into a construct, the function stays flat: its blocks keep their order, and its
//! merge instructions become plain operations.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use foldhash::HashMap;
use lanescope_spirv::dominators::{Dominators, Edges};
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Role};

use super::constructs::Construct;
use super::{Importer, refusal};
use crate::dialect::{Definition, Kind};
use crate::error::{Error, Result};
use crate::tree::{Block, BlockId, Operation, OperationId, Position, Successor, Values};

pub(super) struct SourceBlock<'m> {
    pub label: u32,
    pub phis: Vec<Instruction<'m>>,
    pub body: Vec<(Instruction<'m>, Option<Position>)>,
    pub merge: Option<Instruction<'m>>,
    pub end: (Instruction<'m>, Option<Position>),
}

/// A block of SPIR-V is known by its index, and a region by its index in `regions`.
#[derive(Default)]
pub(super) struct Flow<'m> {
    pub blocks: Rc<[SourceBlock<'m>]>,
    indices: HashMap<u32, u32>,
    /// How many branches go to each block, but for the one back to a loop's header.
    entries: Vec<u32>,
    pub dominators: Dominators,
    pub homes: Vec<Home>,
    /// For each block, the innermost open region whose merge block, continue target or loop header it is.
    pub roles: Vec<Option<usize>>,
    pub regions: Vec<Region>,
    /// The region and the block that are being imported.
    pub region: usize,
    block: u32,
    /// The value that each phi has for each block that it comes from.
    incoming: HashMap<(u32, u32), u32>,
    is_flat: bool,
    pub needs_flat: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Nowhere,
    /// It starts a block of this region.
    Start(usize, BlockId),
    /// It goes on in a block that another has started.
    Inline,
}

#[derive(Default)]
pub(super) struct Region {
    pub blocks: Vec<BlockId>,
    /// The blocks that have been reached but not imported, first in the module first.
    pending: BinaryHeap<Reverse<u32>>,
    /// None for that of the function.
    pub construct: Option<Construct>,
}

impl<'m> SourceBlock<'m> {
    pub(super) fn new(label: Instruction<'m>) -> Self {
        Self { label: label.words()[1], phis: Vec::new(), body: Vec::new(), merge: None, end: (label, None) }
    }

    fn has_merge(&self, op: Op) -> bool {
        self.merge.is_some_and(|merge| merge.is(op))
    }
}

impl Region {
    pub(super) fn new(first: BlockId, construct: Construct) -> Self {
        Self { blocks: vec![first], pending: BinaryHeap::new(), construct: Some(construct) }
    }
}

impl<'m> Flow<'m> {
    pub(super) fn structured(blocks: Vec<SourceBlock<'m>>) -> Self {
        let indices: HashMap<u32, u32> = blocks.iter().map(|block| block.label).zip(0..).collect();
        let leaving = (0..).zip(&blocks).flat_map(|(from, block)| block.end.0.labels().map(move |to| (from, to)));
        let mut pairs: Vec<(u32, u32)> = leaving.map(|(from, to)| (from, indices[&to])).collect();
        let (mut successors, mut predecessors) = (Edges::default(), Edges::default());
        successors.set(blocks.len(), &mut pairs);
        predecessors.set(blocks.len(), &mut pairs.iter().map(|&(from, to)| (to, from)).collect());
        let mut dominators = Dominators::default();
        dominators.compute(blocks.len(), &successors, &predecessors);
        let entries = (0..).zip(&blocks).map(|(index, block)| {
            (predecessors.from(index).len() as u32).saturating_sub(block.has_merge(Op::LoopMerge).into())
        });
        let phis = blocks.iter().flat_map(|block| &block.phis);
        let incoming = phis.flat_map(|phi| phi.operands().chunks(2).map(|pair| ((phi.words()[2], pair[1]), pair[0])));
        Self {
            entries: entries.collect(),
            incoming: incoming.collect(),
            indices,
            dominators,
            blocks: blocks.into(),
            ..Self::default()
        }
    }

    pub(super) fn flat(failed: Self) -> Self {
        Self { is_flat: true, needs_flat: false, region: 0, block: 0, ..failed }
    }

    pub(super) fn index(&self, label: u32) -> u32 {
        self.indices[&label]
    }

    pub(super) fn place(&self) -> (usize, u32) {
        (self.region, self.block)
    }

    /// The block that a label starts in a flat function.
    pub(super) fn flat_block(&self, label: u32) -> Option<BlockId> {
        if let Home::Start(_, block) = self.homes[*self.indices.get(&label)? as usize] { Some(block) } else { None }
    }

    /// Ends the attempt at regions, if this is one.
    pub(super) fn require_flat(&mut self) -> Result<()> {
        self.needs_flat = !self.is_flat;
        if self.is_flat { Ok(()) } else { Err(Error::new(0, "the function has no structure")) }
    }
}

impl<'m> Importer<'m> {
    pub(super) fn outermost_region(&mut self) -> Result<Vec<BlockId>> {
        let flow = &mut self.function.flow;
        let count = flow.blocks.len();
        (flow.homes, flow.roles, flow.regions) =
            (vec![Home::Nowhere; count], vec![None; count], vec![Region::default()]);
        let first = &flow.blocks[0];
        if !first.phis.is_empty() || flow.entries[0] > 0 || first.has_merge(Op::LoopMerge) {
            return Err(refusal(first.end.0, "a branch goes to the first block of this function"));
        }
        (0..if flow.is_flat { count as u32 } else { 1 }).try_for_each(|index| self.own_block(index).map(drop))?;
        self.drain()?;
        Ok(std::mem::take(&mut self.function.flow.regions[0].blocks))
    }

    /// Imports the blocks that the current region has reached.
    pub(super) fn drain(&mut self) -> Result<()> {
        let region = self.function.flow.region;
        while let Some(Reverse(index)) = self.function.flow.regions[region].pending.pop() {
            let Home::Start(_, block) = self.function.flow.homes[index as usize] else {
                unreachable!("it has been given a block")
            };
            self.function.flow.regions[region].blocks.push(block);
            self.arrive(block, index, self.tree.blocks[block].arguments.clone())?;
        }
        Ok(())
    }

    /// A block with an argument for each phi of this block of SPIR-V.
    pub(super) fn block_for(&mut self, index: u32) -> Result<BlockId> {
        let blocks = Rc::clone(&self.function.flow.blocks);
        let arguments = blocks[index as usize].phis.iter().map(|&phi| self.result(phi)).collect::<Result<_>>()?;
        Ok(self.tree.blocks.push(Block { arguments, ..Block::default() }))
    }

    fn own_block(&mut self, index: u32) -> Result<BlockId> {
        let region = self.function.flow.region;
        match self.function.flow.homes[index as usize] {
            Home::Start(owner, block) if owner == region => return Ok(block),
            Home::Nowhere => {}
            _ => self.function.flow.require_flat()?,
        }
        let block = self.block_for(index)?;
        if self.function.flow.is_flat {
            self.bind_phis(index, &self.tree.blocks[block].arguments.clone());
        }
        self.function.flow.homes[index as usize] = Home::Start(region, block);
        self.function.flow.regions[region].pending.push(Reverse(index));
        Ok(block)
    }

    /// Imports a block of SPIR-V whose phis have these values, and then what can go on in the same block of MLIR.
    pub(super) fn arrive(&mut self, mut block: BlockId, mut index: u32, mut values: Values) -> Result<()> {
        loop {
            let flow = &self.function.flow;
            let next = if !flow.is_flat && flow.blocks[index as usize].has_merge(Op::LoopMerge) {
                Some(self.loop_construct(&mut block, index, values)?)
            } else {
                self.contents(index, block, &values)?;
                self.leave(&mut block, index)?
            };
            let Some((target, passed)) = next else { return Ok(()) };
            let flow = &mut self.function.flow;
            if flow.roles[target as usize].is_some() || flow.homes[target as usize] != Home::Nowhere {
                let branch = self.append(block, Operation::new(Definition::of(Kind::Branch), 0), None);
                return self.edge(block, branch, index, target, passed);
            }
            flow.homes[target as usize] = Home::Inline;
            (index, values) = (target, passed);
        }
    }

    pub(super) fn contents(&mut self, index: u32, block: BlockId, values: &Values) -> Result<()> {
        self.function.flow.block = index;
        self.bind_phis(index, values);
        let blocks = Rc::clone(&self.function.flow.blocks);
        blocks[index as usize]
            .body
            .iter()
            .try_for_each(|&(instruction, position)| self.instruction(block, instruction, position))
    }

    fn bind_phis(&mut self, index: u32, values: &Values) {
        let blocks = Rc::clone(&self.function.flow.blocks);
        blocks[index as usize].phis.iter().zip(values).for_each(|(&phi, &value)| self.bind(phi, value));
    }

    /// Gives the block that goes on after this one, if one does, with the values of its phis.
    fn leave(&mut self, block: &mut BlockId, index: u32) -> Result<Option<(u32, Values)>> {
        let flow = &self.function.flow;
        let SourceBlock { merge, end: (end, position), .. } = flow.blocks[index as usize];
        match (merge, end.labels().next().map(|label| flow.index(label))) {
            (Some(merge), _) if flow.is_flat => {
                let merge = self.plain(merge)?;
                self.append(*block, merge, position);
            }
            (Some(_), _) => return self.selection(block, index).map(Some),
            (None, Some(target)) if end.is(Op::Branch) && !flow.is_flat && flow.entries[target as usize] == 1 => {
                return self.phi_values(index, target).map(|values| Some((target, values)));
            }
            _ => {}
        }
        self.terminator(*block, index).map(|()| None)
    }

    pub(super) fn terminator(&mut self, block: BlockId, index: u32) -> Result<()> {
        let (end, position) = self.function.flow.blocks[index as usize].end;
        let kind = match end.op() {
            Some(Op::Branch) => Kind::Branch,
            Some(Op::BranchConditional) => Kind::BranchConditional,
            Some(Op::Switch) => Kind::Switch,
            // MLIR lets this stand in any block but a function's first.
            Some(Op::Unreachable) if block == self.function.flow.regions[0].blocks[0] => {
                let next = self.new_block();
                self.branch(block, next, Values::new());
                return self.instruction(next, end, position);
            }
            _ => return self.instruction(block, end, position),
        };
        let mut branch = Operation::new(Definition::of(kind), end.offset() as u32);
        if kind != Kind::Branch {
            branch.operands.push(self.value(end.operands()[0])?);
        }
        if kind == Kind::BranchConditional {
            branch.set("branch_weights", self.words_attribute(&end.operands()[3..]));
        } else if kind == Kind::Switch {
            let element = self.tree.type_of(branch.operands[0]);
            let width = self
                .tree
                .width(element)
                .filter(|&width| width <= 64)
                .ok_or_else(|| refusal(end, "a switch in MLIR has an integer of at most 64 bits"))?;
            let number = |words: &[u32]| {
                words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word)) & u64::MAX >> (64 - width)
            };
            let bits: Box<[u64]> = end
                .parts()
                .filter(|part| matches!(part.role, Role::Number(_)))
                .map(|part| number(part.words))
                .collect();
            branch.set("literals", self.tree.cases_attribute(bits, element));
        }
        let branch = self.append(block, branch, position);
        end.labels().try_for_each(|label| {
            let target = self.function.flow.index(label);
            self.phi_values(index, target).and_then(|values| self.edge(block, branch, index, target, values))
        })
    }

    /// A phi says nothing of a block that nothing reaches, if it need not.
    fn phi_values(&mut self, from: u32, to: u32) -> Result<Values> {
        let blocks = Rc::clone(&self.function.flow.blocks);
        let value = |&phi: &Instruction<'m>| match self
            .function
            .flow
            .incoming
            .get(&(phi.words()[2], blocks[from as usize].label))
        {
            Some(&id) => self.value(id),
            None => self.result_type(phi).map(|ty| self.undefined(ty)),
        };
        blocks[to as usize].phis.iter().map(value).collect()
    }

    /// Gives a branch, which stands in `block`, its next successor.
    pub(super) fn edge(
        &mut self,
        block: BlockId,
        branch: OperationId,
        from: u32,
        to: u32,
        arguments: Values,
    ) -> Result<()> {
        let successor = match self.function.flow.roles[to as usize] {
            Some(_) => self.edge_of_construct(block, branch, from, to, arguments)?,
            None => Successor { block: self.own_block(to)?, arguments },
        };
        self.tree.operations[branch].successors.push(successor);
        Ok(())
    }
}
