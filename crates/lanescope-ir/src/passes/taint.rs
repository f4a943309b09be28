//! Follows values that may come from unwritten memory to the places where they are used.
//!
//! Correct code often moves such values about: it copies a half-filled struct, or an `out` parameter that was not set,
//! loads both sides of a selection, or broadcasts a variable that only one lane has set. So a value that may be unwritten gets a companion, its *taint*, which moves
//! with it, and only computing with the value, branching on it or giving it to others is a finding.

use cranelift_entity::{EntitySet, SecondaryMap, packed_option::PackedOption};

use crate::function::{Block, Function, Node, Value};
use crate::op::{Op, Space, UNREAD};
use crate::program::Origin;
use crate::scalar::ScalarOp;
use crate::types::Type;

pub(super) fn track_taint(function: &mut Function) {
    let suspects = suspects(function);
    let clean = function.number(Type::I64, 0);
    let mut tracker = Tracker { function, clean, taints: SecondaryMap::new(), block: Block::default() };
    let mut shadowed: SecondaryMap<Block, Vec<usize>> = SecondaryMap::new();
    for block in tracker.function.layout.clone() {
        for (index, param) in tracker.function.blocks[block].params.clone().into_iter().enumerate() {
            if suspects.contains(param) {
                tracker.taints[param] =
                    tracker.function.add_param(block, Type::I64, tracker.function.nodes[param].origin).into();
                shadowed[block].push(index);
            }
        }
    }
    for block in tracker.function.layout.clone() {
        tracker.block = block;
        for value in std::mem::take(&mut tracker.function.blocks[block].body) {
            tracker.instruction(value);
        }
        let mut exit = tracker.function.blocks[block].exit.clone();
        for &operand in exit.operands() {
            tracker.require_clean(operand, tracker.function.blocks[block].exit_origin);
        }
        for edge in exit.edges_mut() {
            for &index in &shadowed[edge.target] {
                edge.args.push(tracker.taint(edge.args[index]));
            }
        }
        tracker.function.blocks[block].exit = exit;
    }
    // With its taint tracked, a read is only a copy.
    for node in function.nodes.values_mut().filter(|node| matches!(node.op, Op::Read(_))) {
        node.op = Op::Scalar(ScalarOp::Bitcast);
    }
    super::simplify(function);
}

/// The arguments that an instruction merely passes on. Booleans are kept in memory as numbers, hence the conversions.
fn moved<'a>(function: &Function, node: &'a Node) -> &'a [Value] {
    match node.op {
        Op::Read(_) | Op::First | Op::Shuffle(_) | Op::Scalar(ScalarOp::Bitcast | ScalarOp::UConvert) => {
            &node.args[..1]
        }
        Op::Scalar(ScalarOp::Ne) if function.bits(node.args[1]) == Some(0) => &node.args[..1],
        Op::Scalar(ScalarOp::Select) => &node.args[1..],
        _ => &[],
    }
}

fn may_load_unwritten(op: Op) -> bool {
    matches!(op, Op::Load(access) if access.space != Space::Device)
}

/// The values that may be tainted.
fn suspects(function: &Function) -> EntitySet<Value> {
    let mut receivers: SecondaryMap<Value, Vec<Value>> = SecondaryMap::new();
    for value in function.instructions() {
        for &arg in moved(function, &function.nodes[value]) {
            receivers[arg].push(value);
        }
    }
    for edge in function.layout.iter().flat_map(|&block| function.blocks[block].exit.edges()) {
        edge.args
            .iter()
            .zip(&function.blocks[edge.target].params)
            .for_each(|(&arg, &param)| receivers[arg].push(param));
    }
    let is_source = |op: Op| op == Op::Unset || may_load_unwritten(op);
    let mut pending: Vec<_> =
        function.nodes.iter().filter(|(_, node)| is_source(node.op)).map(|(value, _)| value).collect();
    let mut suspects = EntitySet::new();
    while let Some(value) = pending.pop() {
        if suspects.insert(value) {
            pending.extend(&receivers[value]);
        }
    }
    suspects
}

struct Tracker<'a> {
    function: &'a mut Function,
    clean: Value,
    taints: SecondaryMap<Value, PackedOption<Value>>,
    block: Block,
}

impl Tracker<'_> {
    fn taint(&mut self, value: Value) -> Value {
        if self.function.nodes[value].op == Op::Unset {
            return self.function.number(Type::I64, UNREAD);
        }
        self.taints[value].expand().unwrap_or(self.clean)
    }

    fn append(&mut self, op: Op, ty: Type, args: &[Value], origin: Origin) -> Value {
        let value = self.function.node(op, ty, args, origin);
        self.function.blocks[self.block].body.push(value);
        value
    }

    fn require_clean(&mut self, value: Value, origin: Origin) {
        let taint = self.taint(value);
        if taint != self.clean {
            self.append(Op::RequireClean, Type::Void, &[taint], origin);
        }
    }

    fn instruction(&mut self, value: Value) {
        let node = self.function.nodes[value].clone();
        let mut passed = moved(self.function, &node);
        if matches!(node.op, Op::Store(access) if matches!(access.space, Space::Private | Space::Generic)) {
            passed = &node.args[1..];
        }
        let used = match node.op {
            Op::Scalar(ScalarOp::Select) => &node.args[..1],
            Op::Probe(_) => &[],
            _ => &node.args[..],
        };
        for &arg in used.iter().filter(|arg| !passed.contains(arg)) {
            self.require_clean(arg, node.origin);
        }
        self.function.blocks[self.block].body.push(value);
        let taints: Vec<_> = passed.iter().map(|&arg| self.taint(arg)).collect();
        let taint = match node.op {
            op if may_load_unwritten(op) => self.append(Op::TaintOf, Type::I64, &[value], node.origin),
            _ if taints.iter().all(|&taint| taint == self.clean) => return,
            Op::Store(_) => return self.function.nodes[value].args.push(taints[0]),
            Op::Read(slot) => self.append(Op::Blame(slot), Type::I64, &taints, node.origin),
            Op::Scalar(ScalarOp::Select) => {
                self.append(node.op, Type::I64, &[node.args[0], taints[0], taints[1]], node.origin)
            }
            Op::First | Op::Shuffle(_) => {
                self.append(node.op, Type::I64, &[&taints, &node.args[1..]].concat(), node.origin)
            }
            _ => taints[0],
        };
        self.taints[value] = taint.into();
    }
}
