//! `exp` and `exp2`.

use std::f32::consts::{LN_2, LOG2_E};

use super::{LN_2_HIGH, LN_2_LOW, nearest_integer, polynomial};

/// e to the power of `x`.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let (fraction, exponent) = exp_parts(x.clamp(-105.0, 89.0));
    scale(fraction, exponent)
}

/// 2 to the power of `x`.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    const SERIES: [f32; 7] = [1.0, LN_2, 0.240_226_48, 0.055_503_6, 0.009_618_506, 0.001_339_080_6, 0.000_153_264_63];
    let x = x.clamp(-151.0, 129.0);
    let (whole, exponent) = nearest_integer(x);
    scale(polynomial(x - whole, SERIES), exponent)
}

/// e to the power of `x`, as a number near 1 and the power of two to multiply it by.
#[inline(always)]
pub(super) fn exp_parts(x: f32) -> (f32, i32) {
    const SERIES: [f32; 5] = [0.499_999_94, 0.166_665_21, 0.041_668_262, 0.008_368_67, 0.001_382_091_2];
    let (whole, exponent) = nearest_integer(x * LOG2_E);
    let rest = (x - whole * LN_2_HIGH) - whole * LN_2_LOW;
    (1.0 + (rest + rest * rest * polynomial(rest, SERIES)), exponent)
}

/// Scales in two steps, so that only the last one can overflow or round to a subnormal.
#[inline(always)]
pub(super) fn scale(fraction: f32, exponent: i32) -> f32 {
    let half = exponent >> 1;
    fraction * power_of_two(half) * power_of_two(exponent - half)
}

#[inline(always)]
pub(super) fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits((exponent.wrapping_add(127) as u32) << 23)
}
