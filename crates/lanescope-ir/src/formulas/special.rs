//! The error function and the gamma function.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E};

use super::exponential::Exponent;
use super::real::Real;
use super::trigonometry::sin_pi;
use crate::Value;

pub(super) fn erf(x: Real) -> Real {
    /// `erf(x) / x` in `x^2`, up to 1.
    #[expect(clippy::approx_constant, reason = "the first is fitted with the others")]
    const NEAR_ZERO: [f32; 7] =
        [1.128_379_1, -0.376_122_2, 0.112_789_98, -0.026_662_26, 0.004_824_888, -0.000_482_092_4, -2.666_799_3e-5];
    /// `log2 erfc(x)` from 1 to 4, where `erf` has reached 1.
    const TAIL: [f32; 7] =
        [-0.000_510_294_1, -1.625_975_1, -0.920_764_9, -0.148_651_57, 0.031_458_44, -0.004_240_953, 0.000_267_724_86];
    let size = 1.0 - x.abs().min(4.0).polynomial(&TAIL).exp2();
    (x * (x * x).polynomial(&NEAR_ZERO)).or_if(x.above(1.0), size).or_if(x.below(-1.0), -size)
}

pub(super) fn erfc(x: Real) -> Real {
    /// `erfc(x) * e^(x^2) / t` in `t = 1 / (1 + x / 2)`, for `x` up to 10.
    #[rustfmt::skip]
    const SCALED: [f32; 9] = [
        0.282_086_4, 0.282_375_6, 0.243_101_48, 0.202_696_4, -0.026_649_216,
        0.278_102_67, -0.487_231_94, 0.284_590_87, -0.059_072_19,
    ];
    let (square, t) = (x * x, 1.0 / x.abs().mul_add(0.5, 1.0));
    let exponent = Exponent::product(square, -LOG2_E);
    let error = x.mul_add(x, -square).mul_add(-LOG2_E, exponent.error);
    let tail = Exponent { error, ..exponent }.exp2() * (t * t.polynomial(&SCALED));
    tail.or_if(x.below(0.0), 2.0 - tail)
}

/// Between -1 and -0, between -3 and -2, and so on.
pub(super) fn is_gamma_negative(x: Real) -> Value {
    let b = x.b;
    let in_first_gap = b.slt(x.bits(), x.with(-1.0).bits());
    let turn = x.min(0.0).modulo_two();
    b.or(in_first_gap, b.and(turn.below(0.0), turn.above(-1.0)))
}

fn is_whole(x: Real) -> Value {
    x.floor().equals(x)
}

/// Walks from the argument near 2 that has the same fraction, by `gamma(x + 1) = x * gamma(x)`. That makes the
/// factorials exact for as long as a float holds them.
pub(super) fn gamma(x: Real) -> Real {
    /// `gamma(2 + x)` within 0.5 of zero.
    #[rustfmt::skip]
    const NEAR_TWO: [f32; 9] = [
        1.0, 0.422_784_45, 0.411_839_9, 0.081_570_04, 0.074_261_56,
        -0.000_162_900_96, 0.011_037_493, -0.003_410_730_3, 0.002_527_951_7,
    ];
    /// No result is a normal float beyond this size of argument.
    const REACH: f64 = 42.0;
    let b = x.b;
    let fraction = x - x.nearest();
    let (goal, central) = (x.nearest().min(REACH).max(-REACH), fraction.polynomial(&NEAR_TWO));
    let rises = goal.above(2.0);
    let step = x.with(-1.0).or_if(rises, 1.0);
    // Each factor is the lower end of a step. Going down, the smallest comes early and delays an overflow.
    let offset = x.with(-1.0).or_if(rises, 0.0);
    let start = x.with(1.0).or_if(rises, central);
    let state = b.repeat(&[start.value, x.with(2.0).value], |state| {
        let (product, position) = (x.with(state[0]), x.with(state[1]));
        let next = position + step;
        (((goal - next) * step).above(0.0), vec![(product * (fraction + (position + offset))).value, next.value])
    });
    let product = x.with(state[0]);
    let size = (central * (1.0 / product)).or_if(rises, product).or_if(goal.equals(2.0), central).abs();
    let result = size.or_if(is_gamma_negative(x), -size).or_if(x.above(REACH), f64::INFINITY);
    result.or_if(b.and(is_whole(x), x.below(0.0)), f64::NAN)
}

pub(super) fn log_gamma(x: Real) -> Real {
    let is_reflected = x.below(-0.5);
    let direct = log_gamma_from_minus_half(x.or_if(is_reflected, -x));
    let reflected = (x * FRAC_1_PI * sin_pi(x)).abs().log2().mul_add(-LN_2, -direct);
    direct.or_if(is_reflected, reflected.or_if(is_whole(x), f64::INFINITY))
}

fn log_gamma_from_minus_half(x: Real) -> Real {
    /// `log gamma(2 + x) / x` within 0.5 of zero.
    #[rustfmt::skip]
    const NEAR_TWO: [f32; 9] = [
        0.422_784_33, 0.322_467_03, -0.067_351_48, 0.020_581_36, -0.007_401_610_7,
        0.002_880_303_4, -0.001_090_159, 0.000_568_458_8, -0.000_439_439_46,
    ];
    /// Stirling's series in `1 / x^2`, and its constant less a half.
    const STIRLING: [f32; 3] = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0];
    const CONSTANT: f64 = 0.418_938_533_204_672_7;
    let whole = x.nearest();
    let fraction = x - whole;
    // One or two steps of the recurrence lead to 2. They multiply above it, and divide below.
    let factor = x.or_if(whole.equals(0.0), x.mul_add(x, x).abs()).or_if(whole.equals(3.0), x - 1.0);
    let logarithm = factor.log2();
    let steps = logarithm * ((whole - 2.0).max(-1.0) * LN_2);
    let small = fraction.mul_add(fraction.polynomial(&NEAR_TWO), steps);
    let inverse = 1.0 / x;
    let series = (inverse * inverse).polynomial(&STIRLING).mul_add(inverse, CONSTANT);
    small.or_if(whole.above(3.0), (x - 0.5).mul_add(logarithm.mul_add(LN_2, -1.0), series))
}
