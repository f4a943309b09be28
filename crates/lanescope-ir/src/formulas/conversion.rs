//! Conversions between floats and integers of 8 or 64 bits, and those with a directed rounding.

use super::integer::{join, magnitude, negate_if, split};
use super::range::Sign;
use crate::builder::Builder;
use crate::scalar::{Rounding, ScalarOp as S};
use crate::{Type, Value};

pub(super) const TWO_TO_32: f64 = 4_294_967_296.0;

pub(super) fn formula(b: &Builder, op: S, x: Value, to: Type) -> Option<Value> {
    Some(match op {
        S::UToF => to_float(b, Sign::Unsigned, x, to),
        S::SToF => to_float(b, Sign::Signed, x, to),
        S::UToFRounded(rounding) => to_float_rounded(b, Sign::Unsigned, x, to, rounding),
        S::SToFRounded(rounding) => to_float_rounded(b, Sign::Signed, x, to, rounding),
        S::FToU if to == Type::I8 => b.resize(b.binary(S::UMin, b.convert(op, x, Type::I16), 255), to),
        S::FToS if to == Type::I8 => {
            b.resize(b.binary(S::SMax, b.binary(S::SMin, b.convert(op, x, Type::I16), 127), -128), to)
        }
        S::FToU => {
            let x = b.convert(S::FConvert, x, Type::F32);
            b.select(at_least(b, x, TWO_TO_32 * TWO_TO_32), b.int(to, u64::MAX), whole_part(b, x))
        }
        S::FToS => {
            let x = b.convert(S::FConvert, x, Type::F32);
            let (size, is_negative) = (b.unary(S::FAbs, x), b.flt(x, 0.0));
            let limit = b.select(is_negative, b.int(to, to.sign_bit()), to.ones() >> 1);
            let inside = negate_if(b, is_negative, whole_part(b, size));
            b.select(at_least(b, size, TWO_TO_32 * TWO_TO_32 / 2.0), limit, inside)
        }
        _ => return None,
    })
}

fn at_least(b: &Builder, x: Value, bound: f64) -> Value {
    b.binary(S::FLe, b.like(x, bound), x)
}

/// An `f32` below 2^64 as 64 unsigned bits. Negative numbers and NaN give zero.
pub(super) fn whole_part(b: &Builder, x: Value) -> Value {
    let high = b.convert(S::FToU, b.fmul(x, 1.0 / TWO_TO_32), Type::I32);
    let rest = b.scalar(S::Fma, &[b.convert(S::UToF, high, Type::F32), b.like(x, -TWO_TO_32), x]);
    join(b, [b.convert(S::FToU, rest, Type::I32), high])
}

/// A 64-bit integer as 32 bits and the power of two, with the integer's sign, that they are to be multiplied by.
///
/// The lowest bit is set if any was dropped, so the 32 bits round to a float as the whole number does.
fn shorten(b: &Builder, sign: Sign, x: Value) -> (Value, Value) {
    let is_short = sign.width(b, x) <= 32;
    let source = if is_short { b.resize(x, Type::I32) } else { x };
    let size = if sign == Sign::Signed { magnitude(b, source) } else { source };
    let (top, scale) = if is_short {
        (size, b.float(Type::F32, 1.0))
    } else {
        let zeros = b.unary(S::LeadingZeros, split(b, size)[1]);
        let [dropped, top] = split(b, b.shl(size, b.resize(zeros, Type::I64)));
        let scale = b.sub(b.as_int(b.float(Type::F32, TWO_TO_32)), b.shl(zeros, 23));
        (b.or(top, b.binary(S::UMin, dropped, 1)), b.bitcast(scale, Type::F32))
    };
    (top, if sign == Sign::Signed { b.select(b.slt(source, 0), b.unary(S::FNeg, scale), scale) } else { scale })
}

fn to_float(b: &Builder, sign: Sign, x: Value, to: Type) -> Value {
    if sign.width(b, x) <= 32 {
        return b.convert(sign.pick(S::SToF, S::UToF), b.resize(x, Type::I32), to);
    }
    if Sign::Unsigned.width(b, x) <= 32 {
        return to_float(b, Sign::Unsigned, x, to);
    }
    // An integer that a single cannot hold exactly is too large for a half, so none is rounded twice.
    let (top, scale) = shorten(b, sign, x);
    b.convert(S::FConvert, b.fmul(b.convert(S::UToF, top, Type::F32), scale), to)
}

fn to_float_rounded(b: &Builder, sign: Sign, x: Value, to: Type, rounding: Rounding) -> Value {
    let (top, scale) = shorten(b, sign, x);
    let dropped = b.and(top, b.lshr(b.like(top, 0xff), b.binary(S::UMin, b.unary(S::LeadingZeros, top), 8)));
    let cut = b.as_int(b.fmul(b.convert(S::UToF, b.sub(top, dropped), Type::F32), scale));
    let next = b.add(cut, b.binary(S::UMin, dropped, 1));
    let single = by_direction(b, rounding, b.flt(scale, 0.0), cut, next);
    round_float(b, b.bitcast(single, Type::F32), to, rounding)
}

/// Converts between `f16` and `f32`. The comparisons are of bits, which see denormals.
pub(super) fn round_float(b: &Builder, x: Value, to: Type, rounding: Rounding) -> Value {
    let nearest = b.convert(S::FConvert, x, to);
    if to.bits() >= b.ty(x).bits() {
        return nearest;
    }
    let (exact, back) = (b.as_int(x), b.as_int(b.convert(S::FConvert, nearest, Type::F32)));
    let nearest = b.as_int(nearest);
    let inner = b.select(b.ult(exact, back), b.sub(nearest, 1), nearest);
    let outer = b.select(b.ult(back, exact), b.add(nearest, 1), nearest);
    b.bitcast(by_direction(b, rounding, b.slt(exact, 0), inner, outer), to)
}

/// Picks the neighbour that is nearer to zero, or the one that is further.
fn by_direction(b: &Builder, rounding: Rounding, is_negative: Value, inner: Value, outer: Value) -> Value {
    match rounding {
        Rounding::TowardZero => inner,
        Rounding::Up => b.select(is_negative, inner, outer),
        Rounding::Down => b.select(is_negative, outer, inner),
    }
}
