//! Exponentials, logarithms and the hyperbolic functions.

use std::f64::consts::{LN_2, LOG2_E};

use super::real::Real;

/// An exponent of two and its rounding error, which `exp2` would magnify by the exponent's size.
#[derive(Clone, Copy)]
pub(super) struct Exponent<'a> {
    pub rounded: Real<'a>,
    pub error: Real<'a>,
}

impl<'a> Exponent<'a> {
    pub(super) fn product(x: Real<'a>, factor: f64) -> Self {
        let rounded = (x * factor).rounded();
        Self { rounded, error: x.mul_add(factor - f64::from(factor as f32), x.mul_add(factor, -rounded)) }
    }

    pub(super) fn exp2(self) -> Real<'a> {
        // The error is large or NaN only where the result is 0, infinite or NaN anyway.
        let correction = self.error.with(1.0).or_if(self.error.abs().below(0.5), self.error.mul_add(LN_2, 1.0));
        self.rounded.exp2() * correction
    }
}

pub(super) fn exp_m1(x: Real) -> Real {
    /// `(expm1(x) / x - 1) / x` within 0.5 of zero.
    const NEAR_ZERO: [f32; 6] =
        [0.500_000_06, 0.166_666_69, 0.041_664_958, 0.008_332_853, 0.001_401_084_1, 0.000_200_861_58];
    let near_zero = x * x.polynomial(&NEAR_ZERO).mul_add(x, 1.0);
    (Exponent::product(x, LOG2_E).exp2() - 1.0).or_if(x.abs().below(0.5), near_zero)
}

/// The logarithm of the rounded sum, and the first term of the series for what the rounding lost.
pub(super) fn log_1p(x: Real) -> Real {
    let x = x.rounded();
    let sum = x + 1.0;
    let lost = (x - (sum - 1.0)) * (1.0 / sum);
    sum.log2().mul_add(LN_2, x.with(0.0).or_if(lost.abs().below(1.0), lost)).or_if(sum.equals(1.0), x)
}

/// Half of `e^|x|`, which overflows later than `e^|x|`, and its reciprocal.
fn half_exp(x: Real) -> (Real, Real) {
    let exponent = Exponent::product(x.abs(), LOG2_E);
    let half = Exponent { rounded: exponent.rounded - 1.0, ..exponent }.exp2();
    (half, 1.0 / half)
}

pub(super) fn sinh(x: Real) -> Real {
    /// The odd series up to 1.
    const NEAR_ZERO: [f32; 3] = [0.166_667_16, 0.008_330_274, 0.000_203_728_33];
    let (half, inverse) = half_exp(x);
    let size = inverse.mul_add(-0.25, half);
    size.or_if(x.below(0.0), -size).or_if(x.abs().below(1.0), x.odd_series(x * x, &NEAR_ZERO))
}

pub(super) fn cosh(x: Real) -> Real {
    let (half, inverse) = half_exp(x);
    inverse.mul_add(0.25, half)
}

pub(super) fn tanh(x: Real) -> Real {
    /// The odd series up to 0.4.
    const NEAR_ZERO: [f32; 3] = [-0.333_318_83, 0.132_776_41, -0.047_794_703];
    let size = (1.0 / ((x.abs() * (2.0 * LOG2_E)).exp2() + 1.0)).mul_add(-2.0, 1.0);
    size.or_if(x.below(0.0), -size).or_if(x.abs().below(0.4), x.odd_series(x * x, &NEAR_ZERO))
}

/// `log(1 + excess)`, where `1 + excess` is about `2x`. For a large `x`, the excess may have overflowed.
fn area<'a>(x: Real<'a>, excess: Real<'a>) -> Real<'a> {
    let is_large = x.above(1e9);
    let logarithm = log_1p(excess.or_if(is_large, x));
    logarithm.or_if(is_large, logarithm + LN_2)
}

pub(super) fn asinh(x: Real) -> Real {
    let (size, square) = (x.abs(), x.mul_add(x, 1.0));
    let inverse = 1.0 / square.mul_add(square.inverse_sqrt(), 1.0);
    area(size, (x * x).mul_add(inverse, size)).signed(x.sign_bit())
}

pub(super) fn acosh(x: Real) -> Real {
    area(x, x - 1.0 + x.mul_add(x, -1.0).sqrt()).or_if(x.below(1.0), f64::NAN)
}
