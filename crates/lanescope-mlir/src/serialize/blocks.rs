//! Control flow: regions become merge instructions, and block arguments become phis.
//!
//! A phi is known only when the last branch to its block has been seen, so a body is written without phis first.

use cranelift_entity::SecondaryMap;
use lanescope_spirv::grammar::{self, Scope};
use lanescope_spirv::spec::Op;
use smallvec::smallvec;

use super::{Operands, Serializer, Words};
use crate::dialect::Kind;
use crate::error::Result;
use crate::tree::{BlockId, Operation, OperationId, Successor};

#[derive(Default)]
pub(super) struct Body {
    code: Words,
    pub variables: Words,
    /// For each `OpLabel` in the code, the block that it starts, if it starts one.
    starts: Vec<Option<BlockId>>,
    /// The label of the block of SPIR-V that is being written.
    current: u32,
    blocks: SecondaryMap<BlockId, BlockState>,
    pub ends_in_merge: bool,
}

#[derive(Clone, Default)]
struct BlockState {
    label: u32,
    is_placed: bool,
    /// For each branch to the block, the ids that it passes and then the label that it comes from.
    incoming: Vec<u32>,
    /// Where the last of those starts that took no detour.
    last_direct: usize,
}

/// The merge instruction that a region's header has.
type Merge = Option<(Op, OperationId, Operands)>;

impl Serializer<'_> {
    pub(super) fn label(&mut self, block: BlockId) -> u32 {
        if self.body.blocks[block].label == 0 {
            self.body.blocks[block].label = self.fresh();
        }
        self.body.blocks[block].label
    }

    #[inline]
    pub(super) fn emit_local(&mut self, opcode: u32, operands: &[u32]) -> Result<()> {
        self.count_words(operands.len())?;
        self.body.code.push(self.current, opcode, operands);
        Ok(())
    }

    /// Blocks come out depth first, with the continue and merge blocks last. Others that nothing reaches are dropped.
    pub(super) fn region(&mut self, owner: &Operation) -> Result<()> {
        let (tree, origin) = (self.tree, self.current);
        let (header, last, merge): (BlockId, &[BlockId], Merge) = match (owner.definition.kind, &owner.region[..]) {
            (_, []) => return Ok(()),
            (Kind::Selection, &[header, .., merge]) => {
                let operands = smallvec![self.label(merge), tree.word_in(owner, "selection_control").unwrap_or(0)];
                let label = self.label(header);
                self.emit_local(Op::Branch as u32, &[label])?;
                let has_choice = matches!(
                    tree.terminator(header).map(|end| end.definition.kind),
                    Some(Kind::BranchConditional | Kind::Switch)
                );
                (
                    header,
                    &owner.region[owner.region.len() - 1..],
                    has_choice.then_some((Op::SelectionMerge, origin, operands)),
                )
            }
            (Kind::Loop, &[entry, header, .., latch, merge]) => {
                let mut operands: Operands = smallvec![self.label(merge), self.label(latch)];
                operands.extend(self.loop_control(owner)?);
                self.operations(entry, None)?;
                (header, &owner.region[owner.region.len() - 2..], Some((Op::LoopMerge, origin, operands)))
            }
            (_, &[entry, ..]) => (entry, &[], None),
        };
        for &block in last {
            self.body.blocks[block].is_placed = true;
        }
        self.depth_first(header, merge, origin)?;
        last.iter().try_for_each(|&block| self.depth_first(block, None, origin))
    }

    fn loop_control(&self, owner: &Operation) -> Result<Operands> {
        let (tree, control) = (self.tree, self.tree.word_in(owner, "loop_control").unwrap_or(0));
        let parameters = tree.items(owner.property("loop_parameters")).iter().filter_map(|&item| tree.word(item));
        let wanted: usize = grammar::bits(control)
            .filter_map(|bit| Scope::LoopControl.by_number(bit))
            .map(|bit| bit.parameters().len())
            .sum();
        if parameters.clone().count() < wanted {
            return Err(self.fault("has a control that takes a number, and so needs `parameters(N)` after it"));
        }
        Ok([control].into_iter().chain(parameters).collect())
    }

    fn depth_first(&mut self, first: BlockId, mut merge: Merge, origin: OperationId) -> Result<()> {
        let tree = self.tree;
        self.body.blocks[first].is_placed = false;
        let mut pending = vec![first];
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut self.body.blocks[block].is_placed, true) {
                continue;
            }
            self.current = origin;
            let label = self.label(block);
            self.start_block(label, Some(block))?;
            self.operations(block, merge.take())?;
            // A merge instruction in generic form stands just before the terminator, and names blocks as well.
            let operations = &tree.blocks[block].operations;
            let ends = operations[operations.len().saturating_sub(2)..].iter().map(|&id| &tree.operations[id]);
            for end in ends {
                let targets = end.successors.iter().map(|successor| successor.block);
                if end.definition.is_terminator() { pending.extend(targets.rev()) } else { pending.extend(targets) }
            }
        }
        Ok(())
    }

    fn start_block(&mut self, label: u32, block: Option<BlockId>) -> Result<()> {
        let (tree, is_entry) = (self.tree, self.body.starts.is_empty());
        let block = block.filter(|_| !is_entry);
        for &argument in block.map_or(&[][..], |block| &tree.blocks[block].arguments) {
            self.ids[argument] = self.fresh();
        }
        self.body.current = label;
        self.body.starts.push(block);
        self.emit_local(Op::Label as u32, &[label])
    }

    fn operations(&mut self, block: BlockId, mut merge: Merge) -> Result<()> {
        let tree = self.tree;
        let operations = &tree.blocks[block].operations;
        let is_region = |&id: &OperationId| matches!(tree.operations[id].definition.kind, Kind::Selection | Kind::Loop);
        // A loop's merge instruction has to be in the block that the back edge goes to, and a branch must follow it.
        let ends_in_branch = || {
            matches!(
                tree.terminator(block).map(|end| end.definition.kind),
                Some(Kind::Branch | Kind::BranchConditional)
            )
        };
        if merge
            .as_ref()
            .is_some_and(|merge| merge.0 == Op::LoopMerge && (operations.iter().any(is_region) || !ends_in_branch()))
        {
            self.emit_merge(merge.take())?;
            let next = self.fresh();
            self.emit_local(Op::Branch as u32, &[next])?;
            self.start_block(next, None)?;
        }
        for &id in operations {
            let operation = &tree.operations[id];
            if operation.definition.is_terminator() {
                self.emit_merge(merge.take())?;
            }
            self.current = id;
            match operation.definition.kind {
                Kind::Selection | Kind::Loop => self.construct(operation)?,
                Kind::Branch | Kind::BranchConditional | Kind::Switch => self.branch(operation)?,
                Kind::Merge => {}
                _ => self.local(operation)?,
            }
        }
        Ok(())
    }

    fn emit_merge(&mut self, merge: Merge) -> Result<()> {
        let Some((op, origin, operands)) = merge else { return Ok(()) };
        self.current = origin;
        self.emit_local(op as u32, &operands)
    }

    /// What follows the construct goes on in its merge block.
    fn construct(&mut self, construct: &Operation) -> Result<()> {
        self.refuse_decorations()?;
        self.region(construct)?;
        let yielded =
            construct.region.last().and_then(|&merge| self.tree.terminator(merge)).map_or(&[][..], |end| &end.operands);
        for (&result, &value) in construct.results.iter().zip(yielded) {
            self.ids[result] = self.id(value)?;
        }
        Ok(())
    }

    fn branch(&mut self, branch: &Operation) -> Result<()> {
        let tree = self.tree;
        self.refuse_decorations()?;
        let mut detours = Vec::new();
        let labels = branch
            .successors
            .iter()
            .map(|successor| self.edge(successor, &mut detours))
            .collect::<Result<Operands>>()?;
        let mut operands: Operands =
            branch.operands.first().map(|&choice| self.id(choice)).transpose()?.into_iter().collect();
        let op = if branch.definition.kind == Kind::Switch {
            operands.push(labels[0]);
            let bits = tree.cases(branch);
            for (&bits, &label) in bits.iter().cycle().zip(&labels[1..]) {
                operands.extend(self.number_words(bits, tree.type_of(branch.operands[0])).into_iter().chain([label]));
            }
            Op::Switch
        } else {
            operands.extend(labels);
            operands
                .extend(tree.items(branch.property("branch_weights")).iter().filter_map(|&weight| tree.word(weight)));
            if branch.definition.kind == Kind::Branch { Op::Branch } else { Op::BranchConditional }
        };
        self.emit_local(op as u32, &operands)?;
        for (detour, target) in detours {
            self.start_block(detour, None)?;
            self.emit_local(Op::Branch as u32, &[target])?;
        }
        Ok(())
    }

    /// The label to branch to. A phi has one value for each block, so a second edge with other values takes a detour.
    fn edge(&mut self, successor: &Successor, detours: &mut Vec<(u32, u32)>) -> Result<u32> {
        let target = self.label(successor.block);
        if successor.arguments.is_empty() {
            return Ok(target);
        }
        let mut entry = successor.arguments.iter().map(|&value| self.id(value)).collect::<Result<Operands>>()?;
        entry.push(self.body.current);
        let BlockState { incoming, last_direct, .. } = &mut self.body.blocks[successor.block];
        let label = match incoming[*last_direct..].get(..entry.len()).filter(|direct| direct.last() == entry.last()) {
            Some(direct) if *direct == *entry => return Ok(target),
            Some(_) => {
                let detour = self.fresh();
                detours.push((detour, target));
                entry[successor.arguments.len()] = detour;
                detour
            }
            None => {
                *last_direct = incoming.len();
                target
            }
        };
        self.body.blocks[successor.block].incoming.extend(entry);
        Ok(label)
    }

    /// Moves the body to the finished functions, with the variables and the phis in their places.
    pub(super) fn append_body(&mut self) -> Result<()> {
        let (mut code, mut variables) = (std::mem::take(&mut self.body.code), std::mem::take(&mut self.body.variables));
        let mut starts = std::mem::take(&mut self.body.starts).into_iter();
        for (origin, words) in code.instructions() {
            self.append_to_function(origin, words[0] & 0xffff, &words[1..])?;
            if words[0] & 0xffff == Op::Label as u32 {
                variables.instructions().try_for_each(|(origin, words)| {
                    self.append_to_function(origin, Op::Variable as u32, &words[1..])
                })?;
                variables.clear();
                self.current = origin;
                starts.next().flatten().map_or(Ok(()), |block| self.append_phis(block))?;
            }
        }
        code.clear();
        (self.body.code, self.body.variables) = (code, variables);
        Ok(())
    }

    fn append_phis(&mut self, block: BlockId) -> Result<()> {
        let (tree, incoming) = (self.tree, std::mem::take(&mut self.body.blocks[block].incoming));
        let arguments = &tree.blocks[block].arguments;
        for (index, &argument) in arguments.iter().enumerate() {
            let mut operands: Operands = smallvec![self.ty(tree.type_of(argument))?, self.ids[argument]];
            operands
                .extend(incoming.chunks(arguments.len() + 1).flat_map(|entry| [entry[index], entry[arguments.len()]]));
            self.count_words(operands.len())?;
            self.append_to_function(
                self.current,
                if incoming.is_empty() { Op::Undef } else { Op::Phi } as u32,
                &operands,
            )?;
        }
        Ok(())
    }
}
