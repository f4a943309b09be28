//! `pow`. An error in the logarithm is magnified up to a hundredfold, so the work is done in 64-bit floats.

use std::f64::consts::LOG2_E;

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
    const ATANH_SERIES: [f64; 5] =
        [1.0, 0.333_333_328_241_2, 0.200_001_673_165_7, 0.142_686_701_195_5, 0.117_908_039_951];
    let (exponent, excess) = split(magnitude);
    let exponent = select(magnitude < f32::INFINITY, exponent, magnitude);
    let exponent = select(magnitude == 0.0, f32::NEG_INFINITY, exponent);
    let ratio = f64::from(excess) / (2.0 + f64::from(excess));
    f64::from(exponent) + 2.0 * LOG2_E * ratio * polynomial(ratio * ratio, ATANH_SERIES)
}

#[inline(always)]
fn wide_exp2(x: f64) -> f32 {
    // Two short chains of dependent operations end sooner than one long one.
    const EVEN_TERMS: [f64; 4] = [1.0, 0.240_226_510_665_7, 0.009_618_038_131_084, 0.000_154_667_566_358_4];
    const ODD_TERMS: [f64; 4] =
        [0.693_147_180_704_5, 0.055_504_103_659_82, 0.001_333_393_506_109, 1.519_615_584_185e-5];
    // The addition rounds to an integer, and leaves its biased exponent in the low bits.
    const SHIFTER: f64 = 4_503_599_627_370_496.0 + 1023.0;
    let x = x.clamp(-160.0, 130.0);
    let shifted = x + SHIFTER;
    let rest = x - (shifted - SHIFTER);
    let fraction = polynomial(rest * rest, EVEN_TERMS) + rest * polynomial(rest * rest, ODD_TERMS);
    (fraction * f64::from_bits(shifted.to_bits() << 52)) as f32
}
