//! Elementary functions and 16-bit float conversions that compile to vector code.
//!
//! Each function is straight-line arithmetic, so a loop over lanes that calls one is vectorized. That rules out
//! tables, calls into libm and `as` casts from floats to integers. None fuses a multiplication with an addition, so
//! every CPU gives the same bits. The polynomials are minimax fits; the tests state the error of each function.

#![expect(clippy::inline_always, reason = "a call that is left in a loop over lanes stops its vectorization")]

mod exact;
mod exponential;
mod float16;
mod hyperbolic;
mod inverse;
mod logarithm;
mod power;
#[cfg(test)]
mod tests;
mod trigonometry;

pub use exact::{frexp, ldexp, round};
pub use exponential::{exp, exp2};
pub use float16::{f16_to_f32, f32_to_f16, f64_to_f16};
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use inverse::{acos, asin, atan, atan2};
pub use logarithm::{log, log2};
pub use power::pow;
pub use trigonometry::{NEAR_LIMIT, cos_near, sin_near, tan_near};

use std::ops::{Add, Mul};

const SIGN_BIT: u32 = 1 << 31;

/// The upper bits of ln 2: few enough that the product with any exponent is exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;

/// Both arms are computed before the choice, which makes it a blend instead of a branch.
#[inline(always)]
fn select<T>(condition: bool, if_true: T, if_false: T) -> T {
    if condition { if_true } else { if_false }
}

/// The polynomial with these coefficients, the constant one first.
#[inline(always)]
fn polynomial<T: Copy + Add<Output = T> + Mul<Output = T>, const N: usize>(x: T, coefficients: [T; N]) -> T {
    let mut sum = coefficients[N - 1];
    for degree in (0..N - 1).rev() {
        sum = sum * x + coefficients[degree];
    }
    sum
}

/// The integer nearest to `x`, which must be below 2^22 in magnitude, as a float and as an integer.
#[inline(always)]
fn nearest_integer(x: f32) -> (f32, i32) {
    // Floats of this size are one apart, so the addition rounds and leaves the integer in the low bits.
    const SHIFTER: f32 = 12_582_912.0;
    let shifted = x + SHIFTER;
    (shifted - SHIFTER, shifted.to_bits().wrapping_sub(SHIFTER.to_bits()) as i32)
}
