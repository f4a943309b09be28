//! Finds variables that only ever hold one table of constants, and gives all invocations one static copy.
//!
//! To index a constant array, glslang copies it into a variable first, at every use.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;

use super::slots::{SlotPointers, has_live_slots};
use crate::flow::Flow;
use crate::function::{Function, Replacements, SlotId};
use crate::op::Op;
use crate::program::{FunctionId, Global, Image, Program, Storage};
use crate::types::Type;

/// The stores seen so far to a variable that may be a table.
#[derive(Clone, Default)]
struct Filling {
    refused: bool,
    /// The block that holds them all.
    position: Option<usize>,
    was_read: bool,
    bytes: BTreeMap<i64, u8>,
}

pub(super) fn share_constant_tables(program: &mut Program, id: FunctionId) {
    let function = &mut program.functions[id];
    if !has_live_slots(function) {
        return;
    }
    let pointers = SlotPointers::new(function);
    let mut replacements = Replacements::default();
    let mut is_table: SecondaryMap<SlotId, bool> = SecondaryMap::new();
    for (slot, filling) in fillings(function, &pointers).iter() {
        let variable = &function.slots[slot];
        let is_whole = variable.size > 0 && filling.bytes.len() as u64 == variable.size;
        if is_whole && !filling.refused && !pointers.escaped.contains(slot) {
            let image =
                Image { bytes: filling.bytes.values().copied().collect(), addresses: Vec::new(), constant: true };
            let table = program.globals.push(Global { variable: variable.clone(), storage: Storage::Static(image) });
            replacements
                .insert(function.constant(Op::Slot(slot), Type::Ptr), function.constant(Op::Global(table), Type::Ptr));
            is_table[slot] = true;
        }
    }
    let in_table = |pointer| pointers.targets[pointer].is_some_and(|(slot, _)| is_table[slot]);
    function.retain(|node| match node.op {
        Op::Store(_) => !in_table(node.args[0]),
        Op::Declare(slot) => !is_table[slot],
        _ => true,
    });
    function.apply(&replacements);
}

fn fillings(function: &Function, pointers: &SlotPointers) -> SecondaryMap<SlotId, Filling> {
    let flow = Flow::new(function);
    let mut fillings: SecondaryMap<SlotId, Filling> = SecondaryMap::new();
    for (position, &block) in function.layout.iter().enumerate() {
        for &value in &function.blocks[block].body {
            let Some((slot, offset, ty)) = pointers.access(function, value) else { continue };
            let (node, filling) = (&function.nodes[value], &mut fillings[slot]);
            if matches!(node.op, Op::Load(_)) {
                filling.was_read = true;
                filling.refused |= filling.position.is_none_or(|filled| !flow.dominates(filled, position));
                continue;
            }
            let in_time = !filling.was_read && *filling.position.get_or_insert(position) == position;
            match (offset, function.bits(node.args[1])) {
                (Some(offset), Some(bits)) if in_time => {
                    filling.bytes.extend((offset..).zip(bits.to_le_bytes()).take(ty.bytes() as usize));
                }
                _ => filling.refused = true,
            }
        }
    }
    fillings
}
