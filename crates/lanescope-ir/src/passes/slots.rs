//! What passes need to know of a function's variables.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::derivation::{Derivation, Derivations};
use crate::function::{Function, Replacements, SlotId, Value};
use crate::op::Op;
use crate::program::{Program, Storage};
use crate::scalar::ScalarOp;
use crate::types::Type;

/// The variables whose address the function uses.
pub fn live_slots(function: &Function) -> Vec<SlotId> {
    let slot = |value: Value| if let Op::Slot(slot) = function.nodes[value].op { Some(slot) } else { None };
    let mut live: Vec<_> = function.uses().filter_map(slot).collect();
    live.sort_unstable();
    live.dedup();
    live
}

/// Most functions have none left once they have been promoted, and this is quicker than to follow their pointers.
pub(super) fn has_live_slots(function: &Function) -> bool {
    !function.slots.is_empty() && function.uses().any(|value| matches!(function.nodes[value].op, Op::Slot(_)))
}

/// Which pointers lead into which variable.
pub(super) struct SlotPointers {
    /// The variable, and the offset if it is constant.
    pub targets: SecondaryMap<Value, Option<(SlotId, Option<i64>)>>,
    /// The variables with a pointer that is used as anything but the address of a load or store.
    pub escaped: EntitySet<SlotId>,
}

impl SlotPointers {
    pub(super) fn new(function: &Function) -> Self {
        let mut this = Self { targets: SecondaryMap::with_capacity(function.nodes.len()), escaped: EntitySet::new() };
        let derivations = Derivations::new(function);
        for value in function.nodes.keys() {
            let Derivation { root, offset } = derivations.of(value);
            if let Op::Slot(slot) = function.nodes[root].op {
                this.targets[value] = Some((slot, offset));
            }
        }
        for &block in &function.layout {
            for &value in &function.blocks[block].body {
                let node = &function.nodes[value];
                if node.op != Op::Scalar(ScalarOp::Advance) {
                    let addresses = usize::from(matches!(node.op, Op::Load(_) | Op::Store(_)));
                    node.args[addresses..].iter().for_each(|&arg| this.escape(arg));
                }
            }
            function.blocks[block].exit.uses().for_each(|value| this.escape(value));
        }
        this
    }

    fn escape(&mut self, value: Value) {
        self.escaped.extend(self.targets[value].map(|(slot, _)| slot));
    }

    /// If `value` loads from or stores to a variable: the variable, the offset if it is constant and keeps the access
    /// inside the variable, and the type.
    pub(super) fn access(&self, function: &Function, value: Value) -> Option<(SlotId, Option<i64>, Type)> {
        let node = &function.nodes[value];
        let ty = match node.op {
            Op::Load(_) => node.ty,
            Op::Store(_) => function.ty(node.args[1]),
            _ => return None,
        };
        let (slot, offset) = self.targets[node.args[0]]?;
        let last = function.slots[slot].size as i64 - i64::from(ty.bytes());
        Some((slot, offset.filter(|offset| (0..=last).contains(offset)), ty))
    }
}

/// Turns each private global that only the entry function names into a variable of that function.
pub(super) fn localize_private_globals(program: &mut Program) {
    let mut elsewhere = EntitySet::new();
    for (_, function) in program.bodies().filter(|&(id, _)| id != program.entry) {
        elsewhere.extend(function.uses().filter_map(|value| match function.nodes[value].op {
            Op::Global(global) => Some(global),
            _ => None,
        }));
    }
    let entry = &mut program.functions[program.entry];
    let mut replacements = Replacements::default();
    for (id, global) in &program.globals {
        if global.storage == Storage::Private && !elsewhere.contains(id) {
            let slot = entry.slots.push(global.variable.clone());
            replacements.insert(entry.constant(Op::Global(id), Type::Ptr), entry.constant(Op::Slot(slot), Type::Ptr));
        }
    }
    entry.apply(&replacements);
}
