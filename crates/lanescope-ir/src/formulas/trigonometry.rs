//! The tangent, the functions of half-turns and the inverse functions.
//!
//! None uses `Sin` or `Cos`, whose error is absolute and so spoils small results.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::real::Real;
use crate::Value;

/// From here on, floats are half a radian apart, and their tangent is taken to be zero.
const LARGEST_ANGLE: f64 = 4_194_304.0;

pub(super) fn tan(x: Real) -> Real {
    /// The odd series up to 0.8.
    const SERIES: [f32; 6] = [0.333_331_05, 0.133_401_6, 0.053_297_956, 0.024_835_883, 0.002_468_119_6, 0.009_771_275];
    /// Their sum is a quarter turn. All are positive, which keeps the sign of a zero.
    const QUARTER_TURN: [f32; 3] = [std::f32::consts::FRAC_PI_2.next_down(), 7.549_789_4e-8, 5.390_302_5e-15];
    /// Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f64 = 12_582_912.0;
    let (b, x) = (x.b, x.or_if(x.abs().above(LARGEST_ANGLE), x * 0.0));
    let counted = x.mul_add(FRAC_2_PI, ROUNDER);
    let quarters = counted - ROUNDER;
    let angle = QUARTER_TURN.into_iter().fold(x, |angle, part| quarters.mul_add(-f64::from(part), angle));
    let tangent = angle.odd_series(angle * angle, &SERIES);
    tangent.or_if(b.ne(b.and(counted.bits(), 1), 0), 1.0 / -tangent)
}

/// `sin(pi * x)` within 0.5 of zero.
fn central_sine(x: Real) -> Real {
    const SERIES: [f32; 5] = [std::f32::consts::PI, -5.167_720_3, 2.550_259, -0.599_367, 0.079_694_64];
    x * (x * x).polynomial(&SERIES)
}

pub(super) fn sin_pi(x: Real) -> Real {
    let turn = x.modulo_two();
    let central = turn.or_if(turn.abs().above(0.5), turn.nearest() - turn);
    central_sine(central.or_if(central.equals(0.0), x * 0.0))
}

pub(super) fn cos_pi(x: Real) -> Real {
    central_sine(0.5 - x.modulo_two().abs())
}

/// Whether `|x|` exceeds 0.5. If so, the other result is half of `acos |x|`, and else it is `asin x`.
fn arc(x: Real) -> (Value, Real) {
    /// The odd series up to 0.5.
    const SERIES: [f32; 5] = [0.166_667_52, 0.074_953_094, 0.045_469_15, 0.024_184_778, 0.042_158_306];
    let is_steep = x.abs().above(0.5);
    let square = (x * x).or_if(is_steep, x.abs().mul_add(-0.5, 0.5));
    // The tiny addend changes only a zero, whose root would otherwise be zero times infinity.
    let sine = x.or_if(is_steep, square * (square + 1e-30).inverse_sqrt());
    (is_steep, sine.odd_series(square, &SERIES))
}

pub(super) fn asin(x: Real) -> Real {
    let (is_steep, angle) = arc(x);
    let size = angle.mul_add(-2.0, FRAC_PI_2);
    angle.or_if(is_steep, size).or_if(x.below(-0.5), -size)
}

pub(super) fn acos(x: Real) -> Real {
    let (is_steep, angle) = arc(x);
    (FRAC_PI_2 - angle).or_if(is_steep, angle * 2.0).or_if(x.below(-0.5), angle.mul_add(-2.0, PI))
}

/// `atan x` within 1 of zero.
fn central_atan(x: Real) -> Real {
    #[rustfmt::skip]
    const SERIES: [f32; 8] = [
        -0.333_331_53, 0.199_937_69, -0.142_110_24, 0.106_658_93, -0.075_519_934,
        0.043_209_426, -0.016_366_52, 0.002_920_359_8,
    ];
    x.odd_series(x * x, &SERIES)
}

pub(super) fn atan(x: Real) -> Real {
    let is_steep = x.abs().above(1.0);
    let angle = central_atan(x.or_if(is_steep, 1.0 / x));
    angle.or_if(is_steep, x.with(FRAC_PI_2).or_if(x.below(0.0), -FRAC_PI_2) - angle)
}

pub(super) fn atan2<'a>(y: Real<'a>, x: Real<'a>) -> Real<'a> {
    let (rise, run) = (y.abs(), x.abs());
    let is_steep = rise.above(run);
    let slope = rise.or_if(is_steep, run) / run.or_if(is_steep, rise);
    // Two infinities count as the diagonal, and two zeros as the axis.
    let angle = central_atan(slope.or_if(rise.equals(run), x.with(1.0).or_if(run.equals(0.0), 0.0)));
    let angle = angle.or_if(is_steep, FRAC_PI_2 - angle);
    angle.or_if(x.has_sign(), PI - angle).signed(y.sign_bit())
}
