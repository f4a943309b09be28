//! Moves uniform instructions up within their block, so that the varying ones form long runs for native code.

use cranelift_entity::EntitySet;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Value};

/// Loads keep their order in a checked run, where it decides which of two is blamed.
pub(super) fn uniform_first(function: &mut Function, uniformity: &Uniformity, is_checked: bool) {
    let (mut passed, mut is_passed) = (Vec::new(), EntitySet::new());
    for &block in &function.layout {
        let mut body = Vec::new();
        for value in std::mem::take(&mut function.blocks[block].body) {
            let node = &function.nodes[value];
            let is_movable =
                node.op.is_pure() || matches!(node.op, Op::Load(access) if !access.volatile && !is_checked);
            let is_ready = is_movable && !node.args.iter().any(|&arg| is_passed.contains(arg));
            if is_ready && !uniformity.varies(value) {
                body.push(value);
                continue;
            }
            passed.push(value);
            is_passed.insert(value);
            if !is_movable {
                flush(&mut passed, &mut is_passed, &mut body);
            }
        }
        flush(&mut passed, &mut is_passed, &mut body);
        function.blocks[block].body = body;
    }
}

fn flush(passed: &mut Vec<Value>, is_passed: &mut EntitySet<Value>, body: &mut Vec<Value>) {
    for value in passed.drain(..) {
        is_passed.remove(value);
        body.push(value);
    }
}
