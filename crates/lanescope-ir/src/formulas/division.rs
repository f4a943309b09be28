//! Integer division, from an estimate in floats.
//!
//! What depends on the divisor alone comes first and has no branch, so that it can be hoisted out of a loop.

use super::constant_division;
use super::conversion::{TWO_TO_32, whole_part};
use super::integer::{magnitude, negate_if, split};
use super::range::{Sign, is_never_negative};
use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

/// A relative amount that exceeds all errors of an estimate together: those of its conversions, its products and a
/// reciprocal that is a unit off.
const MARGIN: f64 = 1.0 / 1_048_576.0;

/// Operands of up to this many bits leave room for the margin, so their estimate needs no correction.
const SHORT: u32 = 17;

/// The operands of a division, in 32 bits if they fit and else in 64.
pub(super) struct Operands {
    pub sign: Sign,
    pub x: Value,
    pub y: Value,
    /// The number of bits of `x` that matter.
    pub x_width: u32,
    is_short: bool,
}

impl Operands {
    fn new(b: &Builder, sign: Sign, x: Value, y: Value) -> Self {
        let sign = if is_never_negative(b, x) && is_never_negative(b, y) { Sign::Unsigned } else { sign };
        let x_width = sign.width(b, x);
        let width = x_width.max(sign.width(b, y));
        let [x, y] = [x, y].map(|value| sign.resize(b, value, if width <= 32 { Type::I32 } else { Type::I64 }));
        Self { sign, x, y, x_width, is_short: width <= SHORT }
    }

    /// The quotient and the remainder of the operands' magnitudes. By zero, a 32-bit quotient is `by_zero`.
    fn divide_magnitudes(&self, b: &Builder, by_zero: i32) -> [Value; 2] {
        let [x, y] = [self.x, self.y].map(|value| if self.sign == Sign::Signed { magnitude(b, value) } else { value });
        if b.ty(x) == Type::I32 { divide_32(b, x, y, by_zero) } else { divide_64(b, x, y) }
    }

    fn short_quotient(&self, b: &Builder) -> Value {
        let [x, y] = [self.x, self.y].map(|value| b.convert(S::SToF, value, Type::F32));
        b.convert(S::FToS, b.fmul(x, scaled_reciprocal(b, y, 1.0 + MARGIN)), Type::I32)
    }
}

pub(super) fn quotient(b: &Builder, sign: Sign, x: Value, y: Value) -> Value {
    let (ty, operands) = (b.ty(x), Operands::new(b, sign, x, y));
    let quotient = match b.bits(y) {
        Some(0) => return b.like(x, -1),
        // The most negative dividend overflows here, which it must do at the result's width.
        Some(bits) if sign == Sign::Signed && bits == ty.ones() => {
            return super::apply(b, S::Sub, &[b.like(x, 0), x], ty);
        }
        Some(_) => return operands.sign.resize(b, constant_division::quotient(b, &operands), ty),
        None if operands.is_short => Sign::Signed.resize(b, operands.short_quotient(b), ty),
        None if operands.sign == Sign::Unsigned && ty == Type::I32 => return operands.divide_magnitudes(b, -1)[0],
        None => {
            let size = b.resize(operands.divide_magnitudes(b, 1)[0], ty);
            match operands.sign {
                Sign::Signed => negate_if(b, b.slt(b.xor(operands.x, operands.y), 0), size),
                Sign::Unsigned => size,
            }
        }
    };
    b.select(b.ne(operands.y, 0), quotient, -1)
}

pub(super) fn remainder(b: &Builder, sign: Sign, x: Value, y: Value) -> Value {
    let operands = Operands::new(b, sign, x, y);
    let rest = |quotient| b.sub(operands.x, b.mul(quotient, operands.y));
    let remainder = match b.bits(operands.y) {
        Some(0) => return x,
        Some(bits) if operands.sign == Sign::Unsigned && bits.is_power_of_two() => b.and(operands.x, bits - 1),
        Some(_) => rest(constant_division::quotient(b, &operands)),
        None if operands.is_short => rest(operands.short_quotient(b)),
        None if operands.sign == Sign::Unsigned => operands.divide_magnitudes(b, 1)[1],
        None => negate_if(b, b.slt(operands.x, 0), operands.divide_magnitudes(b, 1)[1]),
    };
    operands.sign.resize(b, remainder, b.ty(x))
}

fn scaled_reciprocal(b: &Builder, y: Value, scale: f64) -> Value {
    b.fmul(b.fdiv(b.like(y, 1.0), y), scale)
}

fn divide_32(b: &Builder, x: Value, y: Value, by_zero: i32) -> [Value; 2] {
    // The estimate of 2^32 / y is too low. One step of Newton's method brings it within 2, still from below, and a
    // comparison makes it (2^32 - 1) / y exactly. For a divisor of zero it wraps around to zero.
    let estimate = scaled_reciprocal(b, b.convert(S::UToF, y, Type::F32), TWO_TO_32 * (1.0 - MARGIN));
    let (estimate, minus_y) = (b.convert(S::FToU, estimate, Type::I32), b.negate(y));
    let refined = b.add(estimate, b.binary(S::UMulHigh, estimate, b.mul(estimate, minus_y)));
    let left = b.add(b.mul(refined, minus_y), -1);
    let inverse = b.add(refined, b.select(b.ult(left, y), b.like(y, 0), 1));
    let step = b.select(b.ne(y, 0), b.like(y, 1), by_zero);

    // With that inverse, the quotient is at most 1 too low.
    let quotient = b.binary(S::UMulHigh, x, inverse);
    let rest = b.add(b.mul(quotient, minus_y), x);
    [b.add(quotient, b.select(b.ult(rest, y), b.like(y, 0), step)), b.binary(S::UMin, rest, b.sub(rest, y))]
}

/// Each round takes away a multiple of `y` that a low estimate gives, and so gains about 19 bits of the quotient.
fn divide_64(b: &Builder, x: Value, y: Value) -> [Value; 2] {
    let roughly = |value| {
        let [low, high] = split(b, value).map(|half| b.convert(S::UToF, half, Type::F32));
        b.scalar(S::Fma, &[high, b.like(high, TWO_TO_32), low])
    };
    let inverse = scaled_reciprocal(b, roughly(y), 1.0 - MARGIN);
    // Nothing exceeds this for a divisor of zero, which ends the loop.
    let largest_rest = b.sub(y, 1);
    let least_step = b.select(b.ult(largest_rest, x), b.like(inverse, 1.0), 0.0);
    let results = b.repeat(&[b.like(x, 0), x], |state| {
        let step = whole_part(b, b.fmax(b.fmul(roughly(state[1]), inverse), least_step));
        let rest = b.sub(state[1], b.mul(step, y));
        (b.ult(largest_rest, rest), vec![b.add(state[0], step), rest])
    });
    [results[0], results[1]]
}
