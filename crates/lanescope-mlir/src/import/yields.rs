//! The values that leave a region: those of its merge block's phis, the flags of its exits, and any that is used later.

use std::rc::Rc;

use foldhash::HashMap;
use lanescope_spirv::spec::{Op, StorageClass};

use super::Importer;
use super::constructs::{Construct, Edge};
use super::functions::Local;
use crate::dialect::{Definition, Kind};
use crate::error::Result;
use crate::tree::{Block, BlockId, Operation, OperationId, Position, Type, TypeId, Value, ValueData, Values};

impl Importer<'_> {
    /// Yields a value from each region around its definition that has been closed.
    pub(super) fn carried_out(&mut self, mut local: Local) -> Result<Local> {
        while let Some(&Construct { closed: Some((operation, merge)), parent, header, .. }) =
            self.function.flow.regions.get(local.region).and_then(|region| region.construct.as_ref())
        {
            let ty = self.tree.type_of(local.value);
            let inner = if self.construct(local.region).exits.is_empty() {
                local.value
            } else {
                // The merge block is now also reached on paths that do not make the value.
                let dominates =
                    |importer: &Self, edge: Edge| importer.function.flow.dominators.dominates(local.block, edge.from);
                self.add_argument(local.region, ty, |importer, edge| dominates(importer, edge).then_some(local.value))?
            };
            let value = self.tree.values.push(ValueData { ty, name: None, maker: Some(operation) });
            self.tree.operations[merge].operands.push(inner);
            self.tree.operations[operation].results.push(value);
            local = Local { value, region: parent, block: header };
        }
        Ok(local)
    }

    /// Gives the merge block an argument for each of its phis, and for each exit a flag and one for each phi there.
    pub(super) fn gather_arguments(&mut self, region: usize, targets: &[u32]) -> Result<Values> {
        let blocks = Rc::clone(&self.function.flow.blocks);
        if targets.len() > 1 || !blocks[targets[0] as usize].phis.is_empty() {
            self.separate_edges(region);
        }
        let edges = self.construct(region).edges.clone();
        let passed: HashMap<_, Values> =
            edges.into_iter().map(|edge| ((edge.branch, edge.successor), self.take_arguments(edge))).collect();
        for (position, &target) in targets.iter().enumerate() {
            if position > 0 {
                let ty = self.tree.types.add(Type::Bool);
                self.add_argument(region, ty, |importer, edge| Some(importer.truth(edge.to == target)))?;
            }
            for (index, &phi) in blocks[target as usize].phis.iter().enumerate() {
                let ty = self.result_type(phi)?;
                self.add_argument(region, ty, |_, edge| {
                    (edge.to == target).then(|| passed[&(edge.branch, edge.successor)][index])
                })?;
            }
        }
        let merge_block = self.construct(region).merge_block;
        Ok(self.tree.blocks[merge_block].arguments.clone())
    }

    pub(super) fn take_arguments(&mut self, edge: Edge) -> Values {
        std::mem::take(&mut self.tree.operations[edge.branch].successors[edge.successor].arguments)
    }

    /// Gives a variable for each phi of the merge block. Each branch that may go there stores its values first.
    pub(super) fn store_arguments(&mut self, region: usize, merge: u32) -> Result<Values> {
        let (blocks, mut variables) = (Rc::clone(&self.function.flow.blocks), Values::new());
        for &phi in &blocks[merge as usize].phis {
            let pointee = self.result_type(phi)?;
            if self.is_opaque(pointee) {
                self.function.flow.require_flat()?;
            }
            let ty = self.tree.types.add(Type::Pointer { pointee, class: StorageClass::Function as u32, stride: None });
            let variable = self.tree.value(ty);
            variables.push(self.at_start(Operation::new(Definition::of(Kind::Variable), 0), variable));
        }
        for edge in self.construct(region).edges.clone() {
            for (&variable, value) in variables.iter().zip(self.take_arguments(edge)) {
                let mut store = self.operation_for(Op::Store);
                store.operands.extend([variable, value]);
                let (store, operations) = (self.tree.add(store), &mut self.tree.blocks[edge.block].operations);
                operations.insert(operations.len() - 1, store);
            }
        }
        Ok(variables)
    }

    /// MLIR 22 loses a value that goes straight from an inner region to the loop's header, but not one that has been
    /// an argument of the continue block on the way. `start` is the loop's first operation.
    pub(super) fn pass_through_latch(&mut self, start: OperationId, latch: BlockId) {
        let blocks = self.current_region().blocks.clone();
        let tree = &mut self.tree;
        let ends = blocks.iter().filter_map(|&block| tree.blocks[block].operations.last().copied());
        let arriving: Vec<OperationId> =
            ends.filter(|&end| tree.operations[end].successors.iter().any(|to| to.block == latch)).collect();
        // The continue block has been imported last.
        let own = &tree.blocks[latch].operations;
        let (body, end) = (start..own[0], own[own.len() - 1]);
        let mut successors = std::mem::take(&mut tree.operations[end].successors);
        for value in successors.iter_mut().filter(|to| to.block == blocks[1]).flat_map(|back| &mut back.arguments) {
            let is_yielded = |maker: &OperationId| {
                body.contains(maker) && matches!(tree.operations[*maker].definition.kind, Kind::Selection | Kind::Loop)
            };
            if arriving.is_empty() || !tree.values[*value].maker.as_ref().is_some_and(is_yielded) {
                continue;
            }
            for &branch in &arriving {
                tree.operations[branch]
                    .successors
                    .iter_mut()
                    .filter(|to| to.block == latch)
                    .for_each(|to| to.arguments.push(*value));
            }
            *value = tree.value(tree.type_of(*value));
            tree.blocks[latch].arguments.push(*value);
        }
        tree.operations[end].successors = successors;
    }

    pub(super) fn load(&mut self, block: BlockId, variable: Value, position: Option<Position>) -> Value {
        let value = self.tree.value(self.tree.pointee(self.tree.type_of(variable)).expect("a variable is a pointer"));
        let mut load = self.operation_for(Op::Load);
        load.operands.push(variable);
        load.results.push(value);
        self.append(block, load, position);
        value
    }

    /// Whether SPIR-V forbids a phi or a variable of this type.
    fn is_opaque(&self, ty: TypeId) -> bool {
        match self.tree.types[ty] {
            Type::Pointer { class, .. } => {
                self.has_logical_pointers && class != StorageClass::PhysicalStorageBuffer as u32
            }
            ref other => matches!(other, Type::Image { .. } | Type::SampledImage(_) | Type::Other { .. } | Type::Void),
        }
    }

    /// MLIR 22 writes a broken phi where one branch has two edges to a block, so each further one gets a block.
    fn separate_edges(&mut self, region: usize) {
        let (edges, merge_block) =
            (std::mem::take(&mut self.construct(region).edges), self.construct(region).merge_block);
        let (mut kept, mut detours, mut previous) = (Vec::new(), HashMap::default(), None);
        for edge in edges {
            if previous.replace(edge.branch) != Some(edge.branch) {
                kept.push(edge);
                continue;
            }
            let arguments = self.take_arguments(edge);
            self.tree.operations[edge.branch].successors[edge.successor].block =
                *detours.entry((edge.branch, edge.to)).or_insert_with(|| {
                    let detour = self.tree.blocks.push(Block::default());
                    // In a loop, the continue block must stay the last.
                    let place =
                        self.current_region().blocks.len() - usize::from(self.construct(region).looping.is_some());
                    self.current_region().blocks.insert(place, detour);
                    kept.push(Edge {
                        block: detour,
                        branch: self.branch(detour, merge_block, arguments),
                        successor: 0,
                        ..edge
                    });
                    detour
                });
        }
        self.construct(region).edges = kept;
    }

    /// One more argument of the merge block. An edge that gives no value passes an undefined one.
    fn add_argument(
        &mut self,
        region: usize,
        ty: TypeId,
        mut value_on: impl FnMut(&mut Self, Edge) -> Option<Value>,
    ) -> Result<Value> {
        let Construct { merge_block, ref edges, ref exits, .. } = *self.construct(region);
        let (edges, has_exits) = (edges.clone(), !exits.is_empty());
        if has_exits && (self.is_opaque(ty) || !self.spend(edges.len())) {
            self.function.flow.require_flat()?;
        }
        for edge in edges {
            let value = value_on(self, edge).unwrap_or_else(|| self.undefined(ty));
            self.tree.operations[edge.branch].successors[edge.successor].arguments.push(value);
        }
        let argument = self.tree.value(ty);
        self.tree.blocks[merge_block].arguments.push(argument);
        Ok(argument)
    }
}
