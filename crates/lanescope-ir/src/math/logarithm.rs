//! `log` and `log2`.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use super::{LN_2_HIGH, LN_2_LOW, polynomial, select};

/// The natural logarithm.
#[inline(always)]
pub fn log(x: f32) -> f32 {
    let (exponent, excess) = split(x);
    let result = exponent * LN_2_HIGH + (excess - (shortfall(excess) - exponent * LN_2_LOW));
    with_special_cases(x, result)
}

/// The logarithm to base 2.
#[inline(always)]
pub fn log2(x: f32) -> f32 {
    const LOG2_E_MINUS_1: f32 = (std::f64::consts::LOG2_E - 1.0) as f32;
    let (exponent, excess) = split(x);
    // The largest term is added last and unrounded.
    let result = exponent + (excess + (excess * LOG2_E_MINUS_1 - shortfall(excess) * LOG2_E));
    with_special_cases(x, result)
}

/// Writes a positive, finite `x` exactly as 2^exponent * (1 + excess), with the second factor between √½ and √2.
#[inline(always)]
pub(super) fn split(x: f32) -> (f32, f32) {
    const LOWEST_FACTOR: u32 = FRAC_1_SQRT_2.to_bits();
    let subnormal = x < f32::MIN_POSITIVE;
    let normal = x * select(subnormal, 8_388_608.0, 1.0);
    let distance = normal.to_bits().wrapping_sub(LOWEST_FACTOR);
    let exponent = ((distance as i32) >> 23) - select(subnormal, 23, 0);
    (exponent as f32, f32::from_bits((distance & 0x007f_ffff) + LOWEST_FACTOR) - 1.0)
}

/// By how much ln(1 + excess) is less than `excess`, from the series of 2 atanh(excess / (2 + excess)).
#[inline(always)]
fn shortfall(excess: f32) -> f32 {
    let ratio = excess / (2.0 + excess);
    let square = ratio * ratio;
    ratio * (excess - square * polynomial(square, [0.666_667_76, 0.399_775_8, 0.298_709_18]))
}

#[inline(always)]
fn with_special_cases(x: f32, result: f32) -> f32 {
    let result = select(x < f32::INFINITY, result, x);
    let result = select(x == 0.0, f32::NEG_INFINITY, result);
    select(x < 0.0, f32::NAN, result)
}
