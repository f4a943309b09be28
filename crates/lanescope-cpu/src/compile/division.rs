//! Turns a varying division by a constant into a multiplication, which vector units have.

use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Value, formulas, passes};
use rustc_hash::FxHashSet;

/// Returns whether it found any.
pub(super) fn expand(function: &mut Function, uniformity: impl Fn(&Function) -> Uniformity) -> bool {
    let is_by_constant = |&value: &Value| {
        let node = &function.nodes[value];
        matches!(node.op, Op::Scalar(S::UDiv | S::SDiv | S::URem | S::SRem)) && function.bits(node.args[1]).is_some()
    };
    let divisions: FxHashSet<_> = function.instructions().filter(is_by_constant).collect();
    if divisions.is_empty() {
        return false;
    }
    let uniformity = uniformity(function);
    passes::rewrite(function, |b, value, node| match node.op {
        Op::Scalar(op) if divisions.contains(&value) && uniformity.varies(value) => {
            formulas::formula(b, op, &node.args, node.ty)
        }
        _ => None,
    });
    true
}
