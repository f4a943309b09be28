//! The body of a function: terminators, the shapes of regions, and that each value is made before it is used.

use cranelift_entity::SecondaryMap;
use lanescope_spirv::dominators::{Dominators, Edges};
use lanescope_spirv::spec::Op;

use super::rules::match_types;
use super::{belongs_in_function, check_signature, fault, symbols};
use crate::dialect::Kind;
use crate::error::{Error, Result};
use crate::tree::{BlockId, Operation, Tree, Type, TypeId, Value};

pub(super) struct Flow<'t> {
    tree: &'t Tree,
    /// What the current function returns.
    returned: Option<TypeId>,
    made_at: SecondaryMap<Value, Option<Point>>,
    /// Each block's index in its region.
    indices: SecondaryMap<BlockId, u32>,
    /// The regions around the current operation, outermost first, and after them some whose memory is kept.
    levels: Vec<Level>,
    edges: [Edges; 2],
}

#[derive(Clone, Copy)]
struct Point {
    depth: u32,
    /// The first block of the region.
    region: BlockId,
    block: u32,
    /// A block's arguments come at 0, and its operations count from 1.
    step: u32,
}

struct Level {
    current: Point,
    dominators: Dominators,
}

impl<'t> Flow<'t> {
    pub(super) fn new(tree: &'t Tree) -> Self {
        let (made_at, indices) = (SecondaryMap::with_capacity(tree.values.len()), SecondaryMap::new());
        Self { tree, returned: None, made_at, indices, levels: Vec::new(), edges: Default::default() }
    }

    pub(super) fn function(&mut self, function: &Operation) -> Result<()> {
        let signature = self.tree.symbol_type(function).and_then(|ty| self.tree.signature(ty));
        self.returned = signature.map(|(_, result)| result).filter(|&result| self.tree.types[result] != Type::Void);
        self.region(function, 0)
    }

    fn region(&mut self, owner: &Operation, depth: usize) -> Result<()> {
        let tree = self.tree;
        if owner.region.is_empty() {
            let is_needed = !owner.results.is_empty();
            return if is_needed { Err(fault(owner, "has a result, and so needs a region")) } else { Ok(()) };
        }
        self.enter(owner, depth);
        for (index, &block) in (0..).zip(&owner.region) {
            let operations = &tree.blocks[block].operations;
            for (step, &id) in (1..).zip(operations) {
                let (operation, current) = (&tree.operations[id], &mut self.levels[depth].current);
                (current.block, current.step) = (index, step);
                self.operation(operation, owner, depth)?;
                match (operation.definition.is_terminator(), step as usize == operations.len()) {
                    (true, false) => return Err(fault(operation, "ends a block, but more follows it")),
                    (false, true) => {
                        return Err(fault(operation, "is the last of its block, which lacks a branch or a return"));
                    }
                    _ => {}
                }
            }
            if operations.is_empty() {
                return Err(Error::new(tree.blocks[block].at, "this block lacks a branch or a return"));
            }
        }
        check_shape(tree, owner)
    }

    fn enter(&mut self, owner: &Operation, depth: usize) {
        let tree = self.tree;
        let start = Point { depth: depth as u32, region: owner.region[0], block: 0, step: 0 };
        for (index, &block) in (0..).zip(&owner.region) {
            self.indices[block] = index;
            let results = tree.blocks[block].operations.iter().map(|&id| &tree.operations[id].results);
            for (step, values) in (0..).zip([&tree.blocks[block].arguments].into_iter().chain(results)) {
                values.iter().for_each(|&value| self.made_at[value] = Some(Point { block: index, step, ..start }));
            }
        }
        if self.levels.len() == depth {
            self.levels.push(Level { current: start, dominators: Dominators::default() });
        }
        self.levels[depth].current = start;
        let leaving = |&block: &BlockId| {
            tree.terminator(block)
                .into_iter()
                .flat_map(move |end| end.successors.iter().map(move |to| (block, to.block)))
        };
        let mut pairs: Vec<_> =
            owner.region.iter().flat_map(leaving).map(|(from, to)| (self.indices[from], self.indices[to])).collect();
        self.edges[0].set(owner.region.len(), &mut pairs);
        self.edges[1].set(owner.region.len(), &mut pairs.into_iter().map(|(from, to)| (to, from)).collect());
        self.levels[depth].dominators.compute(owner.region.len(), &self.edges[0], &self.edges[1]);
    }

    fn operation(&mut self, operation: &Operation, owner: &Operation, depth: usize) -> Result<()> {
        let tree = self.tree;
        if !belongs_in_function(operation) {
            return Err(fault(operation, "cannot stand inside a function"));
        }
        let passed = operation.successors.iter().flat_map(|successor| &successor.arguments);
        if let Some(&late) = operation.operands.iter().chain(passed).find(|&&value| !self.is_available(value, depth)) {
            let error = fault(
                operation,
                format_args!(
                    "uses a value of the type {} that is not made on every path to it",
                    tree.describe(tree.type_of(late))
                ),
            );
            return Err(error.with_note("a value comes before its uses, and leaves a region only as a result"));
        }
        check_signature(tree, operation)?;
        symbols::check(tree, operation)?;
        for successor in operation.successors.iter().filter(|_| operation.definition.is_terminator()) {
            if successor.block == owner.region[0] {
                return Err(fault(operation, "cannot go to the first block of a region"));
            }
            match_types(
                tree,
                operation,
                &successor.arguments,
                types(tree, &tree.blocks[successor.block].arguments),
                "block argument",
            )?;
        }
        match (operation.definition.kind, owner.definition.kind) {
            (Kind::Selection | Kind::Loop | Kind::SpecOperation, _) => self.region(operation, depth + 1),
            (Kind::Merge, Kind::Selection | Kind::Loop) | (Kind::Yield, Kind::SpecOperation) => {
                let is_last = self.levels[depth].current.block as usize + 1 == owner.region.len();
                if !is_last {
                    return Err(fault(operation, "belongs in the last block of its region"));
                }
                match_types(tree, operation, &operation.operands, types(tree, &owner.results), "value")
            }
            (Kind::Merge | Kind::Yield, _) => {
                Err(fault(operation, format_args!("cannot end a region of `{}`", owner.definition)))
            }
            (Kind::Switch, _) => check_cases(tree, operation),
            _ if operation.definition.is(Op::Return) || operation.definition.is(Op::ReturnValue) => {
                match_types(tree, operation, &operation.operands, self.returned.into_iter(), "returned value")
            }
            _ => Ok(()),
        }
    }

    fn is_available(&self, value: Value, depth: usize) -> bool {
        let Some(made) = self.made_at[value].filter(|made| made.depth as usize <= depth) else { return false };
        let Level { current, dominators } = &self.levels[made.depth as usize];
        match made.region == current.region {
            true if made.block == current.block => made.step < current.step,
            true => dominators.dominates(made.block, current.block) || !dominators.is_reachable(current.block),
            false => false,
        }
    }
}

fn types<'t>(tree: &'t Tree, values: &'t [Value]) -> impl ExactSizeIterator<Item = TypeId> + 't {
    values.iter().map(|&value| tree.type_of(value))
}

fn check_cases(tree: &Tree, switch: &Operation) -> Result<()> {
    let (selector, cases) = (tree.type_of(switch.operands[0]), switch.successors.len() as u32 - 1);
    let given = switch.property("literals").and_then(|literals| tree.stated_type(literals)).map(|ty| &tree.types[ty]);
    match given {
        None if cases == 0 => Ok(()),
        Some(&Type::Vector { element, count }) if count == cases && tree.width(element) == tree.width(selector) => {
            Ok(())
        }
        _ => Err(fault(switch, "needs a literal of the selector's type for each case")),
    }
}

/// Every block has a terminator by now.
fn check_shape(tree: &Tree, owner: &Operation) -> Result<()> {
    let blocks = &owner.region[..];
    let operations = |block: BlockId| &tree.blocks[block].operations;
    let end = |block: BlockId| tree.terminator(block).expect("the block has been checked");
    let holds_only = |block, kind| operations(block).len() == 1 && end(block).definition.kind == kind;
    let goes_to = |from, to| end(from).successors.iter().any(|successor| successor.block == to);
    let cause = match (owner.definition.kind, blocks) {
        (Kind::Function, _) => return Ok(()),
        (_, &[first, ..]) if !tree.blocks[first].arguments.is_empty() => "cannot have arguments in its first block",
        (Kind::SpecOperation, &[only]) if let &[inner, _] = &operations(only)[..] => {
            let inner = &tree.operations[inner];
            let are_constants = inner.operands.iter().all(|&value| tree.maker(value).is_some_and(symbols::is_constant));
            match inner.definition.core_opcode() {
                Some(_)
                    if are_constants
                        && end(only).definition.kind == Kind::Yield
                        && inner.results == end(only).operands =>
                {
                    return Ok(());
                }
                _ => "must wrap one core instruction, whose operands are constants",
            }
        }
        (Kind::SpecOperation, _) => "must wrap one instruction",
        (_, &[.., last]) if !holds_only(last, Kind::Merge) => "needs a last block that holds only `spirv.mlir.merge`",
        (Kind::Selection, [_, _, ..]) => return Ok(()),
        (Kind::Loop, &[entry, header, ref body @ .., latch, _]) => {
            match body.iter().find(|&&block| goes_to(block, header)) {
                _ if !holds_only(entry, Kind::Branch) || !goes_to(entry, header) => {
                    "needs a first block that only branches to the second"
                }
                _ if !goes_to(latch, header) => "needs a branch back to the header in its last block but one",
                Some(&block) => {
                    return Err(fault(end(block), "goes to a loop's header, as only the last block but one may"));
                }
                None if goes_to(header, header) => "needs a block of its own for the branch back to the header",
                None => return Ok(()),
            }
        }
        (Kind::Loop, _) => "needs an entry, a header, a continue block and a merge block",
        _ => "needs a header before its merge block",
    };
    Err(fault(owner, cause))
}
