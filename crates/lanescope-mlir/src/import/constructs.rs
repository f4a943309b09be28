//! Selections and loops as regions.
//!
//! A branch in MLIR cannot leave its region, so a `break` or `continue` inside a selection goes to the selection's
//! merge block with a flag, and the branch is taken again after the region.

use super::Importer;
use super::flow::{Home, Region};
use crate::dialect::{Definition, Kind, Vocabulary};
use crate::error::Result;
use crate::limits::MAX_PRINTED_NESTING;
use crate::tree::{Attribute, Block, BlockId, Operation, OperationId, Successor, Values};

pub(super) struct Construct {
    pub parent: usize,
    depth: usize,
    pub header: u32,
    merge: u32,
    pub merge_block: BlockId,
    pub looping: Option<Loop>,
    /// The branches that go to the merge block.
    pub edges: Vec<Edge>,
    /// The blocks outside, other than the merge block, that those are meant for.
    pub exits: Vec<u32>,
    /// The construct's operation and its `spirv.mlir.merge`, once all of it has been imported.
    pub closed: Option<(OperationId, OperationId)>,
    /// The roles that its blocks have outside it.
    outer_roles: Vec<(u32, Option<usize>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    header_block: BlockId,
    /// The continue target. If that is the header itself, MLIR gets a block that only branches back.
    latch: u32,
    latch_block: BlockId,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub block: BlockId,
    pub branch: OperationId,
    pub successor: usize,
    pub from: u32,
    pub to: u32,
}

impl Importer<'_> {
    /// Appends a selection to the block, which becomes the one that goes on after it.
    pub(super) fn selection(&mut self, block: &mut BlockId, header: u32) -> Result<(u32, Values)> {
        let first = self.open(header, None)?;
        self.terminator(first, header)?;
        self.drain()?;
        self.close(block, Kind::Selection)
    }

    pub(super) fn loop_construct(&mut self, block: &mut BlockId, header: u32, values: Values) -> Result<(u32, Values)> {
        let flow = &self.function.flow;
        let latch = flow.index(flow.blocks[header as usize].merge.expect("it is a loop's header").operands()[1]);
        if latch != header && flow.homes[latch as usize] != Home::Nowhere {
            self.function.flow.require_flat()?;
        }
        let (header_block, latch_block) = (self.block_for(header)?, self.block_for(latch)?);
        let entry = self.open(header, Some(Loop { header_block, latch, latch_block }))?;
        self.function.flow.homes[latch as usize] = Home::Inline;
        let start = self.branch(entry, header_block, values);
        self.current_region().blocks.push(header_block);
        self.contents(header, header_block, &self.tree.blocks[header_block].arguments.clone())?;
        self.terminator(header_block, header)?;
        self.drain()?;
        let arguments = self.tree.blocks[latch_block].arguments.clone();
        if latch == header {
            self.branch(latch_block, header_block, arguments);
        } else {
            self.arrive(latch_block, latch, arguments)?;
            self.drain()?;
        }
        if !self
            .tree
            .terminator(latch_block)
            .is_some_and(|end| end.successors.iter().any(|to| to.block == header_block))
        {
            self.function.flow.require_flat()?;
        }
        self.pass_through_latch(start, latch_block);
        self.current_region().blocks.push(latch_block);
        self.close(block, Kind::Loop)
    }

    /// The successor for a branch to a block that has a role in an open region.
    pub(super) fn edge_of_construct(
        &mut self,
        block: BlockId,
        branch: OperationId,
        from: u32,
        to: u32,
        arguments: Values,
    ) -> Result<Successor> {
        let successor = self.tree.operations[branch].successors.len();
        let construct = self.construct(self.function.flow.region);
        let block = match construct.looping {
            Some(own) if to == own.latch => own.latch_block,
            Some(own) if to == construct.header => {
                if block != own.latch_block {
                    self.function.flow.require_flat()?;
                }
                own.header_block
            }
            _ => {
                construct.edges.push(Edge { block, branch, successor, from, to });
                if to != construct.merge && !construct.exits.contains(&to) {
                    construct.exits.push(to);
                }
                construct.merge_block
            }
        };
        Ok(Successor { block, arguments })
    }

    /// Starts the region of a header, and gives its first block.
    fn open(&mut self, header: u32, looping: Option<Loop>) -> Result<BlockId> {
        let flow = &mut self.function.flow;
        let (parent, region) = (flow.region, flow.regions.len());
        let merge = flow.index(flow.blocks[header as usize].merge.expect("it is a header").operands()[0]);
        let depth = flow.regions[parent].construct.as_ref().map_or(1, |outer| outer.depth + 1);
        if depth > MAX_PRINTED_NESTING || merge == header || looping.is_some_and(|own| own.latch == merge) {
            flow.require_flat()?;
        }
        let own_blocks = looping.map_or(vec![merge], |own| vec![merge, header, own.latch]);
        let outer_roles =
            own_blocks.into_iter().map(|index| (index, flow.roles[index as usize].replace(region))).collect();
        let [first, merge_block] = [(); 2].map(|()| self.tree.blocks.push(Block::default()));
        let (edges, exits) = (Vec::new(), Vec::new());
        let construct =
            Construct { parent, depth, header, merge, merge_block, looping, edges, exits, closed: None, outer_roles };
        flow.regions.push(Region::new(first, construct));
        flow.region = region;
        Ok(first)
    }

    /// Appends the construct, and then a branch for each exit. Gives its merge block with the values of its phis.
    fn close(&mut self, block: &mut BlockId, kind: Kind) -> Result<(u32, Values)> {
        let region = self.function.flow.region;
        let Construct { parent, header, merge, merge_block, ref exits, .. } = *self.construct(region);
        let targets: Vec<u32> = [merge].into_iter().chain(exits.iter().copied()).collect();
        let counts: Vec<usize> =
            targets.iter().map(|&target| self.function.flow.blocks[target as usize].phis.len()).collect();
        let (mut end, mut variables) = (Operation::new(Definition::of(Kind::Merge), 0), Values::new());
        // MLIR 22 writes no phi in a loop's merge block.
        match self.construct(region).edges[..] {
            [only] if kind == Kind::Loop && counts.len() == 1 => end.operands = self.take_arguments(only),
            _ if kind == Kind::Loop && counts.len() == 1 => variables = self.store_arguments(region, merge)?,
            _ => end.operands = self.gather_arguments(region, &targets)?,
        }
        let mut operation = self.construct_operation(kind, header);
        operation.results = end.operands.iter().map(|&value| self.tree.value(self.tree.type_of(value))).collect();
        operation.region = std::mem::take(&mut self.current_region().blocks).into();
        operation.region.push(merge_block);
        let mut results = operation.results.clone().into_iter();
        let position = self.function.flow.blocks[header as usize].end.1;
        self.construct(region).closed =
            Some((self.append(*block, operation, position), self.append(merge_block, end, None)));
        for (index, role) in std::mem::take(&mut self.construct(region).outer_roles).into_iter().rev() {
            self.function.flow.roles[index as usize] = role;
        }
        self.function.flow.region = parent;

        let mut values: Values = results.by_ref().take(counts[0]).collect();
        values.extend(variables.into_iter().map(|variable| self.load(*block, variable, position)));
        for (&exit, &count) in targets.iter().zip(&counts).skip(1) {
            let mut branch = Operation::new(Definition::of(Kind::BranchConditional), 0);
            branch.operands.extend(results.next());
            let branch = self.append(*block, branch, position);
            self.edge(*block, branch, header, exit, results.by_ref().take(count).collect())?;
            *block = self.new_block();
            self.tree.operations[branch].successors.push(Successor { block: *block, arguments: Values::new() });
        }
        Ok((merge, values))
    }

    fn construct_operation(&mut self, kind: Kind, header: u32) -> Operation {
        let merge = self.function.flow.blocks[header as usize].merge.expect("it is a header");
        let mut operation = Operation::new(Definition::of(kind), 0);
        let (name, vocabulary, control) = match kind {
            Kind::Loop => ("loop_control", Vocabulary::LoopControl, &merge.operands()[2..]),
            _ => ("selection_control", Vocabulary::SelectionControl, &merge.operands()[1..]),
        };
        if control[0] != 0 {
            operation.set(name, self.tree.attributes.add(Attribute::Enum(vocabulary, control[0])));
        }
        if control.len() > 1 {
            operation.set("loop_parameters", self.words_attribute(&control[1..]));
        }
        operation
    }

    pub(super) fn branch(&mut self, from: BlockId, block: BlockId, arguments: Values) -> OperationId {
        let mut branch = Operation::new(Definition::of(Kind::Branch), 0);
        branch.successors.push(Successor { block, arguments });
        self.append(from, branch, None)
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        let block = self.tree.blocks.push(Block::default());
        self.current_region().blocks.push(block);
        block
    }

    pub(super) fn current_region(&mut self) -> &mut Region {
        &mut self.function.flow.regions[self.function.flow.region]
    }

    pub(super) fn construct(&mut self, region: usize) -> &mut Construct {
        self.function.flow.regions[region].construct.as_mut().expect("only a construct gives roles to blocks")
    }
}
