//! Turns a varying division by a constant into a multiplication, which vector units have.

use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, formulas, passes};

pub(super) fn expand(function: &mut Function, uniformity: &Uniformity) {
    passes::rewrite(function, |b, value, node| match node.op {
        Op::Scalar(op @ (S::UDiv | S::SDiv | S::URem | S::SRem)) if uniformity.varies(value) => {
            b.bits(node.args[1]).and_then(|_| formulas::formula(b, op, &node.args, node.ty))
        }
        _ => None,
    });
}
