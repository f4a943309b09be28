//! What the shape of a dispatch depends on, found in one look at the whole program.

use cranelift_entity::EntitySet;
use lanescope_ir::derivation::Derivations;
use lanescope_ir::flow::Flow;
use lanescope_ir::function::Node;
use lanescope_ir::op::{AtomicOp, Space};
use lanescope_ir::passes::live_slots;
use lanescope_ir::program::{Storage, Symbol};
use lanescope_ir::{Function, GlobalId, Op, Program, Type, Value};

#[derive(Default)]
pub(crate) struct Survey {
    pub used: EntitySet<GlobalId>,
    /// The elements of arrays of buffers that are named by a constant index.
    pub named_elements: Vec<(GlobalId, u32)>,
    /// Whether a loop may be waiting for another invocation.
    pub may_spin: bool,
    /// The variables of all functions together, for one invocation.
    pub slot_bytes: u64,
    written: EntitySet<GlobalId>,
    /// Some store goes through a pointer that may lead to any buffer.
    writes_anywhere: bool,
    /// The arrays of buffers and the buffers with an access that is no [tally](is_tally), and whether such an access may lead to any.
    observed: EntitySet<GlobalId>,
    observes_anywhere: bool,
}

impl Survey {
    pub(crate) fn new(program: &Program) -> Self {
        let mut survey = Self::default();
        for global in program.globals.values() {
            if let Storage::Static(image) = &global.storage {
                let symbols = image.addresses.iter();
                survey.used.extend(
                    symbols.filter_map(|&(_, symbol)| if let Symbol::Global(id) = symbol { Some(id) } else { None }),
                );
            }
        }
        for (id, function) in program.bodies() {
            survey.slot_bytes += live_slots(function).into_iter().map(|slot| function.slots[slot].size).sum::<u64>();
            survey.may_spin |= may_spin(function, id != program.entry);
            survey.accesses(function);
        }
        survey
    }

    pub(crate) fn may_write(&self, global: GlobalId) -> bool {
        self.writes_anywhere || self.written.contains(global)
    }

    /// Whether the kernel only ever adds to this buffer, and never sees what it holds.
    pub(super) fn only_tallies(&self, global: GlobalId) -> bool {
        !self.observes_anywhere && !self.observed.contains(global)
    }

    fn accesses(&mut self, function: &Function) {
        self.used.extend(function.uses().filter_map(|value| global_of(function, value)));
        let (derivations, uses) = (Derivations::new(function), function.use_counts());
        for value in function.instructions() {
            let node = &function.nodes[value];
            // The global that a pointer leads into, and whether it may instead lead into any buffer.
            let reach = |pointer: &Value| {
                let root = derivations.of(*pointer).root;
                let is_local = matches!(function.nodes[root].op, Op::Slot(_))
                    || matches!(node.op.space(), Some(Space::Private | Space::Shared));
                (global_of(function, root), global_of(function, root).is_none() && !is_local)
            };
            let pointers = if node.op == Op::Copy { 2 } else { node.op.space().is_some().into() };
            for (position, (global, is_anywhere)) in node.args[..pointers].iter().map(reach).enumerate() {
                if position == 0 && !matches!(node.op, Op::Load(_) | Op::Atomic(AtomicOp::Load, ..)) {
                    self.written.extend(global);
                    self.writes_anywhere |= is_anywhere;
                }
                self.observed.extend(global.filter(|_| uses[value] > 0 || !is_tally(node)));
                self.observes_anywhere |= is_anywhere;
            }
            if let Op::Element(array) = node.op {
                self.observed.insert(array);
                self.named_elements.extend(function.bits(node.args[0]).map(|index| (array, index as u32)));
            }
        }
    }
}

/// Whether it is an atomic on a word of a buffer, of which two in a row make one.
fn is_tally(node: &Node) -> bool {
    matches!(node.op, Op::Atomic(AtomicOp::Update(op), Space::Device, _) if op.commutes() && node.ty == Type::I32)
}

pub(super) fn global_of(function: &Function, value: Value) -> Option<GlobalId> {
    if let Op::Global(global) | Op::Element(global) = function.nodes[value].op { Some(global) } else { None }
}

/// Whether a branch in a loop depends on something that the loop polls. A callee may be in its caller's loop, so in
/// one every poll counts.
fn may_spin(function: &Function, is_callee: bool) -> bool {
    let polls = |value: Value| match function.nodes[value].op {
        Op::Atomic(..) => true,
        Op::Load(access) => access.volatile,
        _ => false,
    };
    if is_callee {
        return function.uses().any(polls);
    }
    if !function.instructions().any(polls) {
        return false;
    }
    let flow = Flow::new(function);
    let homes = lanescope_ir::flow::homes(function);
    let in_loops = function.layout.iter().enumerate().filter(|&(position, _)| flow.innermost[position].is_some());
    let mut pending: Vec<_> =
        in_loops.flat_map(|(_, &block)| function.blocks[block].exit.operands()).copied().collect();
    let (mut seen, mut seen_blocks) = (EntitySet::new(), EntitySet::new());
    let mut followed_stores = false;
    while let Some(value) = pending.pop() {
        let (node, home) = (&function.nodes[value], homes[value]);
        if flow.innermost[home].is_none() || !seen.insert(value) {
            continue;
        }
        if polls(value) {
            return true;
        }
        pending.extend(&node.args);
        if node.op == Op::Param && seen_blocks.insert(function.layout[home]) {
            pending.extend(flow.incoming[home].iter().flat_map(|edge| &edge.get(function).args));
        }
        // The polled value may have passed through memory, as when one lane polls for its workgroup.
        if matches!(node.op, Op::Load(access) if access.space != Space::Device) && !followed_stores {
            followed_stores = true;
            let stores = function
                .instructions()
                .map(|value| &function.nodes[value])
                .filter(|node| matches!(node.op, Op::Store(_)));
            pending.extend(stores.map(|store| store.args[1]));
        }
    }
    false
}
