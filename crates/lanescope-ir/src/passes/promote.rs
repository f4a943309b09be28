//! Turns variables into values.
//!
//! A variable qualifies if it is only loaded and stored, at constant offsets within it, and if any two accesses cover
//! the same bytes or none in common. Each such run of bytes, a *cell*, becomes a chain of values.

use std::collections::BTreeMap;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};

use super::Goal;
use super::slots::{SlotPointers, has_live_slots};
use crate::flow::Flow;
use crate::function::{Function, Replacements, SlotId, Value};
use crate::op::Op;
use crate::scalar::ScalarOp;
use crate::types::Type;

/// A cell needs a parameter in every loop and at every join around its stores, so a large array in a deep nest stays in
/// memory. If a function would need more than this, only the variables of a few cells are promoted.
const MOST_PARAMS: usize = 1 << 20;
const FEW_CELLS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell(u32);
entity_impl!(Cell);

/// Returns whether any variable was promoted.
pub(super) fn promote(function: &mut Function, goal: Goal) -> bool {
    if !has_live_slots(function) {
        return false;
    }
    for most_cells in [usize::MAX, FEW_CELLS] {
        let cells = Cells::new(function, most_cells);
        if cells.types.is_empty() {
            break;
        }
        let flow = Flow::new(function);
        if let Some(joins) = joins(function, &flow, &cells) {
            let params = add_params(function, &cells, joins);
            rename(function, &flow, &cells, &params, goal);
            return true;
        }
    }
    false
}

struct Cells {
    pointers: SlotPointers,
    types: PrimaryMap<Cell, Type>,
    /// By offset. Empty for a variable that stays in memory.
    of_slot: SecondaryMap<SlotId, BTreeMap<i64, Cell>>,
}

impl Cells {
    fn new(function: &Function, most_cells: usize) -> Self {
        let pointers = SlotPointers::new(function);
        let mut refused: EntitySet<SlotId> = pointers.escaped.clone();
        let mut shapes: SecondaryMap<SlotId, BTreeMap<i64, Type>> = SecondaryMap::new();
        for (slot, offset, ty) in function.instructions().filter_map(|value| pointers.access(function, value)) {
            if offset.is_none_or(|offset| shapes[slot].entry(offset).or_insert(ty).bits() != ty.bits()) {
                refused.insert(slot);
            }
        }
        let mut this = Self { pointers, types: PrimaryMap::new(), of_slot: SecondaryMap::new() };
        for (slot, shape) in shapes.iter().filter(|&(slot, shape)| !refused.contains(slot) && shape.len() <= most_cells)
        {
            if shape.iter().zip(shape.keys().skip(1)).all(|((at, ty), &next)| at + i64::from(ty.bytes()) <= next) {
                this.of_slot[slot] = shape.iter().map(|(&offset, &ty)| (offset, this.types.push(ty))).collect();
            }
        }
        this
    }

    /// The cell that a load or store touches.
    fn accessed(&self, function: &Function, value: Value) -> Option<(SlotId, Cell)> {
        let (slot, offset, _) = self.pointers.access(function, value)?;
        Some((slot, *self.of_slot[slot].get(&offset?)?))
    }

    /// The cells that a declaration resets.
    fn declared(&self, op: Op) -> impl Iterator<Item = Cell> {
        let slot = if let Op::Declare(slot) = op { Some(slot) } else { None };
        slot.into_iter().flat_map(|slot| self.of_slot[slot].values().copied())
    }
}

/// Each cell with each block where two of its values may meet and it may still be read, unless those are too many.
fn joins(function: &Function, flow: &Flow, cells: &Cells) -> Option<Vec<(Cell, usize)>> {
    let count = function.layout.len();
    let mut writers: SecondaryMap<Cell, Vec<usize>> = SecondaryMap::new();
    // For each cell, the last block that can lead to a read of a value from another block.
    let mut needed_until: SecondaryMap<Cell, Option<usize>> = SecondaryMap::new();
    for (position, &block) in function.layout.iter().enumerate() {
        let reach = flow.loops(position).last().map_or(position, |(_, latch)| latch);
        for &value in &function.blocks[block].body {
            let op = function.nodes[value].op;
            for cell in cells.declared(op).chain(cells.accessed(function, value).map(|(_, cell)| cell)) {
                match op {
                    _ if writers[cell].last() == Some(&position) => {}
                    Op::Load(_) => needed_until[cell] = Some(reach),
                    _ => writers[cell].push(position),
                }
            }
        }
    }
    let frontiers = frontiers(flow, writers.values().flatten().copied());
    let (mut joins, mut latest_cell) = (Vec::new(), vec![None; count]);
    for cell in cells.types.keys() {
        let Some(until) = needed_until[cell] else { continue };
        let mut pending = std::mem::take(&mut writers[cell]);
        while let Some(position) = pending.pop() {
            for &join in frontiers[position].iter().filter(|&&join| join <= until) {
                if latest_cell[join].replace(cell) != Some(cell) {
                    joins.push((cell, join));
                    pending.push(join);
                }
            }
        }
        if joins.len() > MOST_PARAMS {
            return None;
        }
    }
    Some(joins)
}

/// Returns the new parameters by block.
fn add_params(function: &mut Function, cells: &Cells, joins: Vec<(Cell, usize)>) -> Vec<Vec<(Cell, Value)>> {
    let mut params = vec![Vec::new(); function.layout.len()];
    for (cell, join) in joins {
        let block = function.layout[join];
        params[join].push((cell, function.add_param(block, cells.types[cell], function.blocks[block].exit_origin)));
    }
    params
}

/// For each block that writes or is a join, the first blocks on any path from it that it does not strictly dominate.
fn frontiers(flow: &Flow, writers: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    // For each block, the nearest such block among itself and its dominators. The tests of a switch are none.
    let mut nearest = vec![0; flow.incoming.len()];
    writers.for_each(|position| nearest[position] = position);
    for (position, incoming) in flow.incoming.iter().enumerate() {
        let is_one = nearest[position] == position || incoming.len() > 1;
        nearest[position] = if is_one { position } else { nearest[flow.dominator[position]] };
    }
    let mut frontiers = vec![Vec::new(); flow.incoming.len()];
    for (join, incoming) in flow.incoming.iter().enumerate() {
        for edge in incoming {
            let mut block = nearest[edge.from];
            while block > flow.dominator[join] && frontiers[block].last() != Some(&join) {
                frontiers[block].push(join);
                block = nearest[flow.dominator[block]];
            }
        }
    }
    frontiers
}

/// The value of each cell on the way down the dominator tree.
struct Current {
    values: PrimaryMap<Cell, Value>,
    /// What was overwritten, and in which block.
    undo: Vec<(usize, Cell, Value)>,
}

impl Current {
    fn set(&mut self, position: usize, cell: Cell, value: Value) {
        self.undo.push((position, cell, std::mem::replace(&mut self.values[cell], value)));
    }

    fn enter(&mut self, flow: &Flow, position: usize) {
        while let Some((_, cell, old)) = self.undo.pop_if(|(writer, ..)| !flow.dominates(*writer, position)) {
            self.values[cell] = old;
        }
    }
}

fn rename(function: &mut Function, flow: &Flow, cells: &Cells, params: &[Vec<(Cell, Value)>], goal: Goal) {
    let unset: PrimaryMap<Cell, Value> = cells.types.values().map(|&ty| function.constant(Op::Unset, ty)).collect();
    let mut current = Current { values: unset.clone(), undo: Vec::new() };
    let mut replacements = Replacements::default();
    for position in flow.dominator_order() {
        current.enter(flow, position);
        params[position].iter().for_each(|&(cell, param)| current.set(position, cell, param));
        let block = function.layout[position];
        for value in std::mem::take(&mut function.blocks[block].body) {
            let (op, ty, origin) = (function.nodes[value].op, function.ty(value), function.nodes[value].origin);
            let append = |function: &mut Function, op: Op, ty: Type, arg: Value| {
                let made = function.node(op, ty, &[arg], origin);
                function.blocks[block].body.push(made);
                made
            };
            let retype = |function: &mut Function, arg: Value, ty: Type| {
                if function.ty(arg) == ty { arg } else { append(function, Op::Scalar(ScalarOp::Bitcast), ty, arg) }
            };
            match (op, cells.accessed(function, value)) {
                (Op::Load(_), Some((slot, cell))) => {
                    let held = current.values[cell];
                    let read = if goal == Goal::Check {
                        append(function, Op::Read(slot), cells.types[cell], held)
                    } else {
                        held
                    };
                    replacements.insert(value, retype(function, read, ty));
                }
                (_, Some((_, cell))) => {
                    let stored = replacements.resolve(function.nodes[value].args[1]);
                    current.set(position, cell, retype(function, stored, cells.types[cell]));
                }
                (Op::Declare(slot), _) if !cells.of_slot[slot].is_empty() => {
                    cells.declared(op).for_each(|cell| current.set(position, cell, unset[cell]));
                }
                _ => function.blocks[block].body.push(value),
            }
        }
        for edge in function.blocks[block].exit.edges_mut() {
            edge.args.extend(params[flow.position(edge.target)].iter().map(|&(cell, _)| current.values[cell]));
        }
    }
    function.apply(&replacements);
}
