//! Picks the formula for an operation on `f16` or `f32`. Halves are computed as singles and rounded at the end.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_10, LOG2_E, LOG10_2};

use super::real::Real;
use super::{exact, exponential, power, special, trigonometry};
use crate::builder::Builder;
use crate::scalar::{Library as L, ScalarOp as S};
use crate::{Type, Value};

pub(super) fn formula(b: &Builder, op: S, args: &[Value], result: Type) -> Option<Value> {
    let native = |index: usize| Real { b, value: args[index] };
    let single = |index: usize| Real::single(b, args[index]);
    let value = match op {
        S::FMulAdd => b.scalar(S::Fma, args),
        S::CopySign => b.bitcast(b.or(native(0).size_bits(), native(1).sign_bit()), result),
        S::Library(L::NextAfter) => exact::next_after(native(0), native(1)),
        S::Sin | S::Cos => b.unary(op, single(0).value),
        S::Exp => (single(0) * LOG2_E).exp2().value,
        S::Log => (single(0).log2() * LN_2).value,
        S::Tanh => exponential::tanh(single(0)).value,
        S::Pow => power::pow(single(0), single(1)).value,
        // These formulas add to their arguments, and count on seeing the same number each time.
        S::Library(function) => match *args {
            [_] => of_one(function, single(0).rounded())?,
            [_, n] if b.ty(n).is_int() => of_float_and_integer(function, single(0), n)?,
            _ => of_two(function, single(0), single(1))?,
        },
        _ => return None,
    };
    Some(b.convert(S::FConvert, value, result))
}

fn of_one(function: L, x: Real) -> Option<Value> {
    let result = match function {
        L::Tan => trigonometry::tan(x),
        L::Asin => trigonometry::asin(x),
        L::Acos => trigonometry::acos(x),
        L::Atan => trigonometry::atan(x),
        L::SinPi => trigonometry::sin_pi(x),
        L::CosPi => trigonometry::cos_pi(x),
        L::TanPi => trigonometry::sin_pi(x) / trigonometry::cos_pi(x),
        L::AsinPi => trigonometry::asin(x) * FRAC_1_PI,
        L::AcosPi => trigonometry::acos(x) * FRAC_1_PI,
        L::AtanPi => trigonometry::atan(x) * FRAC_1_PI,
        L::Sinh => exponential::sinh(x),
        L::Cosh => exponential::cosh(x),
        L::Asinh => exponential::asinh(x),
        L::Acosh => exponential::acosh(x),
        L::Atanh => (exponential::log_1p(x) - exponential::log_1p(-x)) * 0.5,
        L::Exp10 => exponential::Exponent::product(x, LOG2_10).exp2(),
        L::ExpM1 => exponential::exp_m1(x),
        L::Log10 => x.log2() * LOG10_2,
        L::Log1P => exponential::log_1p(x),
        L::Cbrt => power::cube_root(x),
        L::Erf => special::erf(x),
        L::Erfc => special::erfc(x),
        L::Gamma => special::gamma(x),
        L::LogGamma => special::log_gamma(x),
        L::GammaSign => return Some(x.b.select(special::is_gamma_negative(x), x.b.int(Type::I32, u64::MAX), 1)),
        L::Round => exact::round(x),
        L::Mantissa => exact::mantissa(x),
        L::Exponent => return Some(exact::exponent(x)),
        _ => return None,
    };
    Some(result.value)
}

fn of_two(function: L, first: Real, second: Real) -> Option<Value> {
    let result = match function {
        L::Atan2 => trigonometry::atan2(first, second),
        L::Atan2Pi => trigonometry::atan2(first, second) * FRAC_1_PI,
        L::Hypot => power::hypot(first, second),
        L::Fmod => exact::fmod(first, second),
        L::Remainder => exact::remainder(first, second).0,
        L::Quotient => return Some(exact::remainder(first, second).1),
        _ => return None,
    };
    Some(result.value)
}

fn of_float_and_integer(function: L, x: Real, n: Value) -> Option<Value> {
    let result = match function {
        L::Ldexp => exact::ldexp(x, n),
        L::PowN => power::pow_n(x, n),
        L::RootN => power::root_n(x, n),
        _ => return None,
    };
    Some(result.value)
}
