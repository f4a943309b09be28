//! Powers, roots and lengths.

use super::exact::Parts;
use super::exponential::Exponent;
use super::real::Real;
use crate::{Type, Value};

/// Up to this size, a whole exponent takes no more products than the logarithm and its special cases would.
const MULTIPLIED: f64 = 16.0;

pub(super) fn pow<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    if let Some(exponent) = y.constant().filter(|exponent| exponent.is_finite()) {
        return with_constant_exponent(x, exponent);
    }
    if let Some(base) = x.constant().filter(|&base| base.is_finite() && base > 0.0 && base != 1.0) {
        return (y * base.log2()).exp2();
    }
    // A negative base goes into the logarithm, and so gives NaN, unless the exponent is whole.
    let logarithm = without_negative_infinity(x).or_if(y.trunc().equals(y), x.abs()).log2();
    let size = (y * logarithm).or_if(y.equals(0.0), 0.0).or_if(logarithm.equals(0.0), 0.0).exp2();
    size.or_if(y.modulo_two().abs().equals(1.0), size.signed(x.sign_bit()))
}

/// A fractional power of negative infinity is that of positive infinity.
fn without_negative_infinity(x: Real) -> Real {
    x.or_if(x.equals(f64::NEG_INFINITY), f64::INFINITY)
}

fn with_constant_exponent(x: Real, exponent: f64) -> Real {
    if exponent.fract() != 0.0 {
        return (without_negative_infinity(x).log2() * exponent).exp2();
    }
    if exponent.abs() > MULTIPLIED {
        let size = (x.abs().log2() * exponent).exp2();
        return if exponent % 2.0 == 0.0 { size } else { size.signed(x.sign_bit()) };
    }
    let count = exponent.abs() as u32;
    let Some(top) = count.checked_ilog2() else { return x.with(1.0) };
    let power =
        (0..top).rev().fold(x, |power, bit| if count >> bit & 1 == 1 { power * power * x } else { power * power });
    if exponent < 0.0 { 1.0 / power } else { power }
}

pub(super) fn pow_n(x: Real, n: Value) -> Real {
    let b = x.b;
    if let Some(bits) = b.bits(n) {
        return with_constant_exponent(x, Type::I32.signed(bits) as f64);
    }
    let size = (x.abs().log2() * Real::from_signed(b, n)).exp2();
    size.signed(sign_if_odd(x, n)).or_if(b.eq(n, 0), 1.0)
}

fn sign_if_odd(x: Real, n: Value) -> Value {
    x.b.and(x.bits(), x.b.shl(n, 31))
}

pub(super) fn root_n(x: Real, n: Value) -> Real {
    let b = x.b;
    let (degree, parts) = (Real::from_signed(b, n), Parts::of_normal(b, x.size_bits()));
    let inverse = 1.0 / degree;
    let rounded = x.or_if(b.ne(b.and(n, 1), 0), x.abs()).log2() * inverse;
    // The logarithm in two parts tells what the estimate misses.
    let missed = (-rounded).mul_add(degree, Real::from_signed(b, parts.power(b))) + parts.significand(b).log2();
    let size = Exponent { rounded, error: missed * inverse }.exp2();
    size.signed(sign_if_odd(x, n)).or_if(b.eq(n, 0), f64::NAN)
}

pub(super) fn cube_root(x: Real) -> Real {
    let estimate = (x.abs().log2() * (1.0 / 3.0)).exp2().signed(x.sign_bit());
    let refined = x.mul_add(1.0 / (estimate * estimate), -estimate).mul_add(1.0 / 3.0, estimate);
    // Newton's step gives NaN for zeros and infinities, which are their own roots.
    estimate.or_if(refined.equals(refined), refined)
}

/// Both are scaled by a power of two, so that no square that matters overflows or is flushed.
pub(super) fn hypot<'a>(x: Real<'a>, y: Real<'a>) -> Real<'a> {
    let (b, two_to) = (x.b, |exponent| 2f64.powi(exponent));
    let largest = x.abs().max(y.abs());
    let scale = x.with(1.0).or_if(largest.above(two_to(40)), two_to(-90));
    let scale = scale.or_if(largest.below(two_to(-40)), two_to(90));
    let inverse = Real::from_bits(b, b.sub(b.like(scale.bits(), 2 * 1f32.to_bits()), scale.bits()));
    let (x, y) = (x * scale, y * scale);
    (y.mul_add(y, x * x).sqrt() * inverse).or_if(largest.equals(f64::INFINITY), f64::INFINITY)
}
