//! `pow`. An error in the logarithm is magnified up to a hundredfold, so the work is done in 64-bit floats.

use std::f64::consts::{LN_2, LOG2_E};

use super::logarithm::split;
use super::{SIGN_BIT, polynomial, select};

/// `x` to the power of `y`, with C's special cases.
#[inline(always)]
pub fn pow(x: f32, y: f32) -> f32 {
    let base = x.abs();
    let magnitude = wide_exp2(f64::from(y) * wide_log2(base));
    let magnitude = select((base == 1.0) && y.is_infinite(), 1.0, magnitude);

    let odd = is_integer(y) && !is_integer(0.5 * y);
    let result = f32::from_bits(magnitude.to_bits() | select(odd, x.to_bits() & SIGN_BIT, 0));
    let complex = (x < 0.0) && (x > f32::NEG_INFINITY) && !is_integer(y);
    let result = select(complex || result.is_nan(), f32::NAN, result);
    select((x == 1.0) || (y == 0.0), 1.0, result)
}

/// Infinities count as even integers.
#[inline(always)]
fn is_integer(x: f32) -> bool {
    const ALL_INTEGERS_FROM: f32 = 8_388_608.0;
    let magnitude = x.abs();
    (magnitude >= ALL_INTEGERS_FROM) || ((magnitude + ALL_INTEGERS_FROM) - ALL_INTEGERS_FROM == magnitude)
}

#[inline(always)]
fn wide_log2(magnitude: f32) -> f64 {
    const ATANH_SERIES: [f64; 7] = [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0];
    let (exponent, excess) = split(magnitude);
    let exponent = select(magnitude < f32::INFINITY, exponent, magnitude);
    let exponent = select(magnitude == 0.0, f32::NEG_INFINITY, exponent);
    let ratio = f64::from(excess) / (2.0 + f64::from(excess));
    f64::from(exponent) + 2.0 * LOG2_E * ratio * polynomial(ratio * ratio, ATANH_SERIES)
}

#[inline(always)]
fn wide_exp2(x: f64) -> f32 {
    const EXP_SERIES: [f64; 9] =
        [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0, 1.0 / 40320.0];
    // The addition rounds to an integer, and leaves its biased exponent in the low bits.
    const SHIFTER: f64 = 4_503_599_627_370_496.0 + 1023.0;
    let x = x.clamp(-160.0, 130.0);
    let shifted = x + SHIFTER;
    let rest = (x - (shifted - SHIFTER)) * LN_2;
    (polynomial(rest, EXP_SERIES) * f64::from_bits(shifted.to_bits() << 52)) as f32
}
