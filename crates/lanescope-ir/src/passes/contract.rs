//! Fuses a product into the sum that is its only use, and then drops the marks that forbid this.

use super::rewrite;
use crate::function::{Function, Value};
use crate::op::Op;
use crate::scalar::ScalarOp;

pub fn contract(function: &mut Function) {
    let uses = function.use_counts();
    rewrite(function, |b, _, node| {
        let (Op::Scalar(op @ (ScalarOp::FAdd | ScalarOp::FSub)), &[x, y]) = (node.op, &node.args[..]) else {
            return None;
        };
        let factors = |value: Value| {
            b.function().made_by(ScalarOp::FMul, value).filter(|_| uses[value] == 1).map(|args| (args[0], args[1]))
        };
        let signed = |value| if op == ScalarOp::FSub { b.unary(ScalarOp::FNeg, value) } else { value };
        let args = match (factors(x), factors(y)) {
            (_, Some((first, second))) => [signed(first), second, x],
            (Some((first, second)), None) => [first, second, signed(y)],
            (None, None) => return None,
        };
        Some(b.scalar(ScalarOp::Fma, &args))
    });
    rewrite(function, |_, _, node| (node.op == Op::Rounded).then(|| node.args[0]));
}
