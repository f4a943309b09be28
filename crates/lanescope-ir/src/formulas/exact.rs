//! The float functions that have one right result. They work on bits wherever a denormal could be flushed.

use super::integer::negate_if;
use super::real::Real;
use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

const FRACTION_BITS: u32 = 23;
const FRACTION: u32 = (1 << FRACTION_BITS) - 1;
const BIAS: i32 = 127;
const INFINITY: u32 = f32::INFINITY.to_bits();

/// The bits of a denormal count units of 2 to the minus this power.
const DENORMAL_SHIFT: i32 = 149;

/// How many bits of a quotient one estimate gives while it errs by no more than a quarter.
const QUOTIENT_BITS: i32 = 19;

/// The magnitude of a finite `f32` other than zero, as `1.fraction * 2^(exponent - BIAS)` even if it is denormal.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    fraction: Value,
    exponent: Value,
}

impl Parts {
    fn of(x: Real) -> Self {
        let (b, size) = (x.b, x.size_bits());
        let is_denormal = b.ult(size, FRACTION + 1);
        let normal = Self::of_normal(b, b.select(is_denormal, b.as_int(b.convert(S::UToF, size, Type::F32)), size));
        normal.scaled(b, b.select(is_denormal, b.like(size, -DENORMAL_SHIFT), 0))
    }

    pub(super) fn of_normal(b: &Builder, size: Value) -> Self {
        Self { fraction: b.and(size, FRACTION), exponent: b.lshr(size, FRACTION_BITS) }
    }

    fn scaled(self, b: &Builder, shift: Value) -> Self {
        Self { exponent: b.add(self.exponent, shift), ..self }
    }

    /// The power of two that the significand is multiplied by.
    pub(super) fn power(self, b: &Builder) -> Value {
        b.sub(self.exponent, BIAS)
    }

    /// From 1 up to 2.
    pub(super) fn significand(self, b: &Builder) -> Real<'_> {
        Real::from_bits(b, b.or(self.fraction, 1f32.to_bits()))
    }

    /// The nearest float to a number that does not overflow.
    fn pack(self, b: &Builder) -> Real<'_> {
        let with = |exponent| Real::from_bits(b, b.add(self.fraction, b.shl(exponent, FRACTION_BITS)));
        let units = with(b.binary(S::SMax, b.add(self.exponent, DENORMAL_SHIFT), 1)).nearest();
        let denormal = Real::from_bits(b, b.convert(S::FToU, units.value, Type::I32));
        with(self.exponent).or_if(b.slt(self.exponent, 1), denormal)
    }
}

/// Whether it is zero, infinite or NaN.
fn lacks_parts(x: Real) -> Value {
    x.b.ult(x.b.like(x.size_bits(), INFINITY - 2), x.b.sub(x.size_bits(), 1))
}

/// Adding a half would carry the float just below a half up to 1. Adding that float still carries true halves.
pub(super) fn round(x: Real) -> Real {
    (x + x.with(f64::from(0.5f32.next_down())).signed(x.sign_bit())).trunc()
}

pub(super) fn mantissa(x: Real) -> Real {
    let size = Real::from_bits(x.b, x.b.or(Parts::of(x).fraction, 0.5f32.to_bits()));
    size.signed(x.sign_bit()).or_if(lacks_parts(x), x)
}

pub(super) fn exponent(x: Real) -> Value {
    let b = x.b;
    b.select(lacks_parts(x), b.int(Type::I32, 0), b.sub(Parts::of(x).exponent, BIAS - 1))
}

pub(super) fn ldexp(x: Real, n: Value) -> Real {
    const BEYOND_ALL_EXPONENTS: i32 = 300;
    let b = x.b;
    let n = b.binary(S::SMax, b.binary(S::SMin, n, BEYOND_ALL_EXPONENTS), -BEYOND_ALL_EXPONENTS);
    let parts = Parts::of(x).scaled(b, n);
    let size = parts.pack(b).or_if(b.slt(b.like(n, 2 * BIAS), parts.exponent), f64::INFINITY);
    size.signed(x.sign_bit()).or_if(lacks_parts(x), x)
}

/// For floats of any size.
pub(super) fn next_after(x: Real, toward: Real) -> Value {
    let (b, bits, goal) = (x.b, x.bits(), toward.bits());
    let grows = b.and(b.ult(bits, goal), b.slt(b.like(bits, -1), b.xor(bits, goal)));
    let next = b.add(bits, b.select(grows, b.like(bits, 1), -1));
    let from_zero = b.or(toward.sign_bit(), b.binary(S::UMin, toward.size_bits(), 1));
    let next = b.select(b.eq(x.size_bits(), 0), from_zero, b.select(b.eq(bits, goal), goal, next));
    let has_nan = b.ult(x.with(f64::INFINITY).bits(), b.binary(S::UMax, x.size_bits(), toward.size_bits()));
    x.with(b.bitcast(next, b.ty(x.value))).or_if(has_nan, f64::NAN).value
}

/// The long division of two magnitudes, scaled so that the divisor lies from 1 up to 2.
struct Division<'a> {
    x: Real<'a>,
    y: Real<'a>,
    divisor: Parts,
    /// From 0 up to the divisor's significand.
    rest: Real<'a>,
    /// The low bits of the quotient.
    quotient: Value,
    /// Whether `x` is so small beside `y` that it is its own remainder, in which case `rest` is merely small.
    keeps_x: Value,
}

impl<'a> Division<'a> {
    fn new(x: Real<'a>, y: Real<'a>) -> Self {
        let b = x.b;
        let (dividend, divisor) = (Parts::of(x), Parts::of(y));
        let gap = b.binary(S::SMax, b.sub(dividend.exponent, divisor.exponent), -2);
        let gap = b.select(b.eq(y.size_bits(), INFINITY), b.like(gap, -2), gap);
        let unit = divisor.significand(b);
        let inverse = (1.0 / unit).or_if(b.slt(gap, 0), 0.0);
        // A rest is a multiple of the divisor's last place and smaller than the divisor, so no step rounds.
        let state = b.repeat(&[dividend.significand(b).value, b.like(gap, 0), gap], |state| {
            let shift = b.binary(S::SMin, state[2], QUOTIENT_BITS);
            let shifted = x.with(state[0]) * Real::from_bits(b, b.add(b.shl(shift, FRACTION_BITS), 1f32.to_bits()));
            let digits = (shifted * inverse).nearest();
            let quotient = b.add(b.shl(state[1], shift), b.convert(S::FToS, digits.value, Type::I32));
            let gap = b.sub(state[2], shift);
            (b.ne(gap, 0), vec![(-digits).mul_add(unit, shifted).value, quotient, gap])
        });
        let (rest, quotient) = (x.with(state[0]), state[1]);
        let overshot = rest.below(0.0);
        let (rest, quotient) = (rest.or_if(overshot, rest + unit), b.select(overshot, b.sub(quotient, 1), quotient));
        Self { x, y, divisor, rest, quotient, keeps_x: b.eq(gap, -2) }
    }

    /// Undoes the scaling of a rest, which may be negative, and gives it the sign of `x` besides.
    fn finish(&self, rest: Real<'a>) -> Real<'a> {
        let (b, x) = (self.x.b, self.x);
        let size = Parts::of_normal(b, rest.size_bits()).scaled(b, self.divisor.power(b)).pack(b);
        let sign = b.and(b.xor(x.bits(), rest.bits()), Type::F32.sign_bit());
        size.or_if(rest.equals(0.0), 0.0).signed(sign).or_if(self.keeps_x, x).or_if(self.is_undefined(), f64::NAN)
    }

    /// Whether `x` is not finite, or `y` is zero or NaN.
    fn is_undefined(&self) -> Value {
        let b = self.x.b;
        let worst = b.binary(S::UMax, self.x.size_bits(), b.sub(self.y.size_bits(), 1));
        b.ult(b.like(worst, INFINITY - 1), worst)
    }
}

pub(super) fn fmod<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    let division = Division::new(x, y);
    division.finish(division.rest)
}

/// What is left after the nearest quotient, and that quotient's sign and low seven bits.
pub(super) fn remainder<'a>(x: Real<'a>, y: Real<'a>) -> (Real<'a>, Value) {
    let b = x.b;
    let division = Division::new(x, y);
    let Division { rest, quotient, .. } = division;
    let unit = division.divisor.significand(b);
    // Adding the quotient's last bit sends a tie to the even side.
    let rounds_up = b.ult(unit.bits(), b.add((rest + rest).bits(), b.and(quotient, 1)));
    let low_bits = b.and(b.select(rounds_up, b.add(quotient, 1), quotient), 127);
    let quotient = negate_if(b, b.slt(b.xor(x.bits(), y.bits()), 0), low_bits);
    let quotient = b.select(division.is_undefined(), b.like(quotient, 0), quotient);
    (division.finish(rest.or_if(rounds_up, rest - unit)), quotient)
}
