//! The hyperbolic functions and their inverses.

use std::f32::consts::LN_2;

use super::exponential::{exp_parts, power_of_two, scale};
use super::{log, polynomial, select};

/// From here on, 1 is lost beside the square.
const LARGE: f32 = 8192.0;

#[inline(always)]
pub fn sinh(x: f32) -> f32 {
    let (square, half) = (x * x, half_exp(x.abs()));
    let small = x + x * square * polynomial(square, [0.166_667_16, 0.008_330_284, 0.000_203_721_95]);
    select(square < 1.0, small, (half - 0.25 / half).copysign(x))
}

#[inline(always)]
pub fn cosh(x: f32) -> f32 {
    let half = half_exp(x.abs());
    half + 0.25 / half
}

/// Half of e to the power of `size`, which is finite a little longer than the whole.
#[inline(always)]
fn half_exp(size: f32) -> f32 {
    let (fraction, exponent) = exp_parts(size.clamp(0.0, 90.0));
    scale(fraction, exponent.wrapping_sub(1))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    const SERIES: [f32; 5] = [-0.333_332_84, 0.133_314_85, -0.053_742_986, 0.020_648_977, -0.005_715_287_3];
    // From 9.02 on, the result rounds to 1.
    let magnitude = x.abs().clamp(0.0, 10.0);
    let square = magnitude * magnitude;
    let small = magnitude + magnitude * square * polynomial(square, SERIES);
    let (fraction, exponent) = exp_parts(2.0 * magnitude);
    let large = 1.0 - 2.0 / (fraction * power_of_two(exponent) + 1.0);
    select(magnitude < 0.625, small, large).copysign(x)
}

#[inline(always)]
pub fn asinh(x: f32) -> f32 {
    let (size, square) = (x.abs(), x * x);
    area(size, size + square / (1.0 + (1.0 + square).sqrt())).copysign(x)
}

#[inline(always)]
pub fn acosh(x: f32) -> f32 {
    let excess = x - 1.0;
    select(x < 1.0, f32::NAN, area(x, excess + (excess * (excess + 2.0)).sqrt()))
}

#[inline(always)]
pub fn atanh(x: f32) -> f32 {
    let size = x.abs();
    (0.5 * log_1_plus(2.0 * size / (1.0 - size))).copysign(x)
}

/// The logarithm of 1 + `excess`, which for a large size is that of twice the size.
#[inline(always)]
fn area(size: f32, excess: f32) -> f32 {
    log_1_plus(select(size < LARGE, excess, size - 1.0)) + select(size < LARGE, 0.0, LN_2)
}

#[inline(always)]
fn log_1_plus(x: f32) -> f32 {
    let sum = 1.0 + x;
    let lost = (x - (sum - 1.0)) / sum;
    log(sum) + select(lost.is_nan(), 0.0, lost)
}
