//! The slower mathematical functions, computed in double precision, and conversions with directed rounding.

use std::cmp::Ordering;
use std::f64::consts::PI;

use super::lane::Float;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    Tan, Asin, Acos, Atan, Sinh, Cosh, Asinh, Acosh, Atanh, SinPi, CosPi, TanPi, AsinPi, AcosPi, AtanPi,
    Exp10, ExpM1, Log10, Log1P, Cbrt, Erf, Erfc, Gamma, LogGamma,
    /// To the nearest integer, with halves going away from zero.
    Round,
    /// The fraction of C's `frexp`.
    Mantissa,
    Atan2, Atan2Pi, Hypot, Fmod, Remainder, NextAfter,
    /// A float and an `i32`, as are the next two.
    Ldexp, PowN, RootN,
    /// The exponent of C's `frexp`. It is an `i32`, as are the results of the next two.
    Exponent, GammaSign, Quotient,
}

impl Library {
    /// Whether shading languages have it, which earns it vector code for floats of up to 32 bits.
    pub(super) fn is_common(self) -> bool {
        use Library::{
            Acos, Acosh, Asin, Asinh, Atan, Atan2, Atanh, Cosh, Exponent, Ldexp, Mantissa, Round, Sinh, Tan,
        };
        matches!(self, Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Asinh | Acosh | Atanh)
            || matches!(self, Round | Mantissa | Exponent | Ldexp)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    TowardZero,
    Up,
    Down,
}

/// Splits `x` half-turns into a quadrant and an angle of at most an eighth of a turn, with no rounding before that.
fn quadrant(x: f64) -> (i64, f64) {
    let turn = libm::fmod(x, 2.0);
    let quarters = libm::rint(2.0 * turn);
    (quarters as i64 & 3, (turn - quarters / 2.0) * PI)
}

fn sine_in(quadrant: i64, angle: f64) -> f64 {
    let value = if quadrant & 1 == 0 { libm::sin(angle) } else { libm::cos(angle) };
    if quadrant & 2 == 0 { value } else { -value }
}

pub(super) fn sin_pi(x: f64) -> f64 {
    let (quadrant, angle) = quadrant(x);
    let value = sine_in(quadrant, angle);
    if value == 0.0 { 0f64.copysign(x) } else { value }
}

pub(super) fn cos_pi(x: f64) -> f64 {
    let (quadrant, angle) = quadrant(x);
    sine_in(quadrant + 1, angle) + 0.0
}

pub(super) fn root(x: f64, n: i32) -> f64 {
    if n == 0 || (x < 0.0 && n % 2 == 0) {
        return f64::NAN;
    }
    let size = libm::pow(x.abs(), 1.0 / f64::from(n));
    // The exponent 1/n was rounded, and one Newton step removes what that costs for large or small x.
    let ratio = x.abs() / libm::pow(size, n.into());
    let size = if ratio.is_normal() { size + size * (ratio - 1.0) / f64::from(n) } else { size };
    if n % 2 == 0 { size } else { size.copysign(x) }
}

/// The neighbour of a number that is no NaN, above or below it.
fn neighbour<F: Float>(x: F, upward: bool) -> F {
    let sign = 1 << (F::BITS - 1);
    let bits = x.to_bits();
    F::from_bits(match (bits & !sign, upward == (bits & sign == 0)) {
        (0, _) => 1 | if upward { 0 } else { sign },
        (size, true) => bits + u64::from(size < F::INFINITY_BITS),
        (_, false) => bits - 1,
    })
}

pub(super) fn next_after<F: Float>(x: F, toward: F) -> F {
    match x.double().partial_cmp(&toward.double()) {
        None => F::from_double(f64::NAN),
        Some(Ordering::Equal) => toward,
        Some(order) => neighbour(x, order.is_lt()),
    }
}

/// Corrects the float nearest to a number, given how it compares with that number.
fn directed<F: Float>(nearest: F, error: Option<Ordering>, rounding: Rounding) -> F {
    let negative = nearest.double().is_sign_negative();
    let upward = rounding == Rounding::Up || (rounding == Rounding::TowardZero && negative);
    let wrong_side = if upward { Ordering::Less } else { Ordering::Greater };
    if error == Some(wrong_side) { neighbour(nearest, upward) } else { nearest }
}

pub(super) fn round_float<F: Float>(exact: f64, rounding: Rounding) -> F {
    let nearest = F::from_double(exact);
    directed(nearest, nearest.double().partial_cmp(&exact), rounding)
}

pub(super) fn round_integer<F: Float>(exact: i128, rounding: Rounding) -> F {
    // Going through a double may round twice, but still lands on one of the two floats around the number.
    let nearest = F::from_double(exact as f64);
    directed(nearest, Some((nearest.double() as i128).cmp(&exact)), rounding)
}
