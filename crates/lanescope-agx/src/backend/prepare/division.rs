//! Divides floats by way of the reciprocal, which equal divisors can then share and loops can leave behind.

use lanescope_ir::builder::Builder;
use lanescope_ir::scalar::{ScalarOp as S, float_value};
use lanescope_ir::{Function, Op, Type, Value, passes};

pub(super) fn expand(function: &mut Function) {
    passes::rewrite(function, |b, _, node| {
        let (Op::Scalar(S::FDiv), &[x, y]) = (node.op, &node.args[..]) else { return None };
        if b.bits(x).is_some_and(|bits| float_value(node.ty, bits) == 1.0) {
            let root = b.function().made_by(S::Sqrt, y).map(|args| args[0]);
            return root.map(|square| b.unary(S::InverseSqrt, square));
        }
        let [x, y] = [x, y].map(|value| b.convert(S::FConvert, value, Type::F32));
        let reciprocal = b.fdiv(b.like(y, 1.0), y);
        let estimate = b.fmul(x, reciprocal);
        let is_power_of_two = b.bits(y).is_some_and(|bits| bits.trailing_zeros() >= f32::MANTISSA_DIGITS - 1);
        Some(match node.ty {
            Type::F32 if !is_power_of_two => corrected(b, [x, y], reciprocal, estimate),
            ty => b.convert(S::FConvert, estimate, ty),
        })
    });
}

/// One step on the exact remainder makes whole quotients whole. It would turn infinities into NaN and -0 into 0.
fn corrected(b: &Builder, [x, y]: [Value; 2], reciprocal: Value, estimate: Value) -> Value {
    let remainder = b.scalar(S::Fma, &[b.unary(S::FNeg, y), estimate, x]);
    let better = b.scalar(S::Fma, &[remainder, reciprocal, estimate]);
    b.select(b.flt(b.like(x, 0.0), b.unary(S::FAbs, better)), better, estimate)
}
