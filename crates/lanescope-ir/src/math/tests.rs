use half::f16;

use super::*;

const AWKWARD: [f32; 17] = [
    0.0,
    1e-45,
    f32::MIN_POSITIVE,
    0.5,
    0.999_999_94,
    1.0,
    1.000_000_1,
    2.0,
    2.5,
    3.0,
    8_388_607.5,
    8_388_609.0,
    16_777_215.0,
    16_777_218.0,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

fn awkward_floats() -> impl Iterator<Item = f32> {
    AWKWARD.into_iter().flat_map(|x| [x, -x])
}

/// Some four million floats, spread evenly over all bit patterns.
fn sampled_floats() -> impl Iterator<Item = f32> {
    (0..=u32::MAX).step_by(1021).map(f32::from_bits).chain(awkward_floats())
}

/// The error in units of the last place. Infinite if a NaN, an infinity or a sign is wrong.
fn error(got: f32, exact: f64) -> f64 {
    let rounded = exact as f32;
    if got.to_bits() == rounded.to_bits() || (got.is_nan() && exact.is_nan()) {
        return 0.0;
    }
    if !got.is_finite() || !rounded.is_finite() || got.is_sign_negative() != rounded.is_sign_negative() {
        return f64::INFINITY;
    }
    (f64::from(got) - exact).abs() / f64::from(rounded.abs().next_up() - rounded.abs())
}

#[track_caller]
fn assert_accurate(ours: fn(f32) -> f32, exact: fn(f64) -> f64, ulps: f64, inputs: impl Iterator<Item = f32>) {
    for x in inputs {
        let error = error(ours(x), exact(f64::from(x)));
        assert!(error <= ulps, "{x:e} gives {:e}, which is {error} ulp off", ours(x));
    }
}

#[test]
fn exponentials_are_accurate() {
    assert_accurate(exp, libm::exp, 1.1, sampled_floats());
    assert_accurate(exp2, libm::exp2, 1.3, sampled_floats());
    assert_accurate(tanh, libm::tanh, 1.5, sampled_floats());
}

#[test]
fn logarithms_are_accurate() {
    assert_accurate(log, libm::log, 1.3, sampled_floats());
    assert_accurate(log2, libm::log2, 2.0, sampled_floats());
}

#[test]
fn sine_and_cosine_are_accurate_also_beside_their_zeros() {
    let angles = || {
        let zeros = (0..200_000).map(|quadrant| (f64::from(quadrant) * std::f64::consts::FRAC_PI_2) as f32);
        sampled_floats().chain(zeros).filter(|x| x.abs() <= NEAR_LIMIT || !x.is_finite())
    };
    assert_accurate(sin_near, libm::sin, 1.7, angles());
    assert_accurate(cos_near, libm::cos, 1.7, angles());
    assert_accurate(tan_near, libm::tan, 3.5, angles());
}

#[test]
fn inverse_trigonometric_functions_are_accurate() {
    assert_accurate(atan, libm::atan, 2.0, sampled_floats());
    assert_accurate(asin, libm::asin, 2.5, sampled_floats());
    assert_accurate(acos, libm::acos, 1.5, sampled_floats());
    let special = awkward_floats().flat_map(|y| awkward_floats().map(move |x| (y, x)));
    let spread = sampled_floats().zip((-700..700).cycle()).map(|(y, ratio)| (y, y * ratio as f32 / 97.0));
    for (y, x) in special.chain(spread) {
        let error = error(atan2(y, x), libm::atan2(y.into(), x.into()));
        assert!(error <= 2.5, "atan2({y:e}, {x:e}) gives {:e}, which is {error} ulp off", atan2(y, x));
    }
}

#[test]
fn hyperbolic_functions_are_accurate() {
    assert_accurate(sinh, libm::sinh, 2.0, sampled_floats());
    assert_accurate(cosh, libm::cosh, 2.0, sampled_floats());
    assert_accurate(asinh, libm::asinh, 2.5, sampled_floats());
    assert_accurate(acosh, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, 3.0, sampled_floats());
    assert_accurate(atanh, libm::atanh, 2.5, sampled_floats());
}

#[test]
fn rounding_and_scaling_are_those_of_c() {
    for (x, exponent) in sampled_floats().filter(|x| !x.is_nan()).zip((-300..300).chain([i32::MIN, i32::MAX]).cycle()) {
        assert_eq!(round(x).to_bits(), libm::roundf(x).to_bits(), "{x:e}");
        assert_eq!((ldexp(x, exponent) as f32).to_bits(), libm::ldexpf(x, exponent).to_bits(), "{x:e}, {exponent}");
        assert_eq!(frexp(x), libm::frexpf(x), "{x:e}");
    }
}

#[test]
fn exact_cases_are_exact() {
    for exponent in -149..128 {
        let power = libm::ldexpf(1.0, exponent);
        assert_eq!(exp2(exponent as f32), power);
        assert_eq!(log2(power), exponent as f32);
        assert_eq!(pow(2.0, exponent as f32), power);
    }
    for base in -300_i32..300 {
        for exponent in 0..16 {
            if let Some(power) = base.checked_pow(exponent).filter(|power| power.unsigned_abs() < 1 << 24) {
                assert_eq!(pow(base as f32, exponent as f32), power as f32);
            }
        }
        assert_eq!(pow((base * base) as f32, 0.5), base.abs() as f32);
    }
    assert_eq!([exp(0.0), log(1.0), cos_near(0.0), tanh(20.0)], [1.0, 0.0, 1.0, 1.0]);
}

#[test]
fn pow_is_accurate_and_has_the_special_cases_of_c() {
    let special = awkward_floats().flat_map(|x| awkward_floats().map(move |y| (x, y)));
    // These exponents put the results all over the range of floats, and a little beyond.
    let spread = sampled_floats().zip((-160..135).cycle()).map(|(x, scale)| (x, scale as f32 / libm::log2f(x.abs())));
    for (x, y) in special.chain(spread) {
        let error = error(pow(x, y), libm::pow(f64::from(x), f64::from(y)));
        assert!(error <= 0.51, "pow({x:e}, {y:e}) gives {:e}, which is {error} ulp off", pow(x, y));
    }
}

#[test]
fn float16_conversions_agree_with_the_half_crate() {
    for bits in 0..=u16::MAX {
        assert_eq!(f16_to_f32(bits).to_bits(), f16::from_bits(bits).to_f32().to_bits(), "{bits:#x}");
    }
    for x in sampled_floats() {
        assert_eq!(f32_to_f16(x), f16::from_f32(x).to_bits(), "{x:e}");
        assert_eq!(f64_to_f16(f64::from(x)), f16::from_f32(x).to_bits(), "{x:e}");
    }
}

#[test]
fn float16_ties_round_to_even_and_near_ties_do_not() {
    for below in 0..0x7c00 {
        let above = below + 1;
        let even = above & !1;
        let tie = f16_to_f32(below).midpoint(f16_to_f32(above).min(65536.0));
        assert_eq!([tie.next_down(), tie, tie.next_up()].map(f32_to_f16), [below, even, above]);
        let tie = f64::from(tie);
        assert_eq!([tie.next_down(), tie, tie.next_up()].map(f64_to_f16), [below, even, above]);
    }
    assert_eq!([1e300, -1e-300].map(f64_to_f16), [0x7c00, 0x8000]);
}
