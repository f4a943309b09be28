use lanescope_ir::Op;
use lanescope_ir::Type::{self, F16, F32, F64, I32};
use lanescope_ir::scalar::{Library as L, ScalarOp as S, float_bits, float_value, on_bits};

use crate::machine::{Formula, MACHINES, assert_exact, assert_gives, expanded, flush};
use crate::samples::{Random, tuples};

/// What an error is measured in.
#[derive(Clone, Copy, Debug)]
enum Unit {
    /// The last place of the result.
    Ulp,
    /// That, times `1 + |log2 result|`: these functions magnify the rounding of an exponent.
    Magnified,
    /// For a negative argument, the last place of 8 if the result is smaller: it is a difference of logarithms.
    AbsoluteBelowZero,
}

/// Each function of floats, with its number of arguments, the largest error in `f32`, and the most instructions.
#[rustfmt::skip]
const BOUNDS: &[(S, usize, f64, Unit, usize)] = &[
    (S::Exp,                  1,  2.0, Unit::Magnified, 2),
    (S::Log,                  1,  3.0, Unit::Ulp, 2),
    (S::Pow,                  2,  3.0, Unit::Magnified, 14),
    (S::Tanh,                 1,  3.0, Unit::Ulp, 12),
    (S::Library(L::Tan),      1,  4.0, Unit::Ulp, 18),
    (S::Library(L::Asin),     1,  5.0, Unit::Ulp, 16),
    (S::Library(L::Acos),     1,  4.0, Unit::Ulp, 18),
    (S::Library(L::Atan),     1,  3.0, Unit::Ulp, 15),
    (S::Library(L::Atan2),    2,  2.0, Unit::Ulp, 21),
    (S::Library(L::SinPi),    1,  2.0, Unit::Ulp, 14),
    (S::Library(L::CosPi),    1,  3.0, Unit::Ulp, 10),
    (S::Library(L::TanPi),    1,  4.0, Unit::Ulp, 22),
    (S::Library(L::AsinPi),   1,  7.0, Unit::Ulp, 17),
    (S::Library(L::AcosPi),   1,  5.0, Unit::Ulp, 19),
    (S::Library(L::AtanPi),   1,  3.0, Unit::Ulp, 16),
    (S::Library(L::Atan2Pi),  2,  3.0, Unit::Ulp, 22),
    (S::Library(L::Sinh),     1,  5.0, Unit::Ulp, 17),
    (S::Library(L::Cosh),     1,  3.0, Unit::Ulp, 10),
    (S::Library(L::Asinh),    1,  3.0, Unit::Ulp, 20),
    (S::Library(L::Acosh),    1,  3.0, Unit::Ulp, 17),
    (S::Library(L::Atanh),    1,  4.0, Unit::Ulp, 20),
    (S::Library(L::Exp10),    1,  3.0, Unit::Ulp, 7),
    (S::Library(L::ExpM1),    1,  4.0, Unit::Ulp, 16),
    (S::Library(L::Log10),    1,  3.0, Unit::Ulp, 2),
    (S::Library(L::Log1P),    1,  3.0, Unit::Ulp, 9),
    (S::Library(L::Cbrt),     1,  2.0, Unit::Ulp, 10),
    (S::Library(L::Hypot),    2,  1.0, Unit::Ulp, 11),
    (S::Library(L::PowN),     2,  3.0, Unit::Magnified, 8),
    (S::Library(L::RootN),    2,  3.0, Unit::Ulp, 24),
    (S::Library(L::Erf),      1,  2.0, Unit::Ulp, 19),
    (S::Library(L::Erfc),     1, 11.0, Unit::Ulp, 24),
    (S::Library(L::Gamma),    1,  9.0, Unit::Ulp, 36),
    (S::Library(L::LogGamma), 1, 12.0, Unit::AbsoluteBelowZero, 51),
];

/// The tangent's bound holds up to this angle.
const LARGEST_ANGLE: f64 = 1e6;

/// The operation as the engine computes it for doubles, rounded to the type of its first argument.
fn in_doubles(op: S, types: &[Type]) -> impl Fn(u64, u64) -> u64 {
    let wide: Vec<_> = types.iter().map(|&ty| if ty.is_float() { Type::F64 } else { ty }).collect();
    let (operation, first, last) = (on_bits(op, &wide, Type::F64).unwrap(), types[0], types[types.len() - 1]);
    let widen = |ty: Type, bits| if ty.is_float() { float_value(ty, bits).to_bits() } else { bits };
    move |a, b| float_bits(first, f64::from_bits(operation(widen(first, a), widen(last, b), 0)))
}

/// The error of a result. It is infinite for a wrong sign, and where just one of the two is NaN.
fn error(ty: Type, unit: Unit, argument: f64, expected: u64, found: u64) -> f64 {
    let [expected, found] = [expected, found].map(|bits| float_value(ty, bits));
    if expected.is_nan() || found.is_nan() {
        return if expected.is_nan() == found.is_nan() { 0.0 } else { f64::INFINITY };
    }
    let (fraction_bits, least, beyond) = if ty == F16 { (10, -14, 16) } else { (23, -126, 128) };
    let is_absolute = matches!(unit, Unit::AbsoluteBelowZero) && argument < 0.0;
    if expected.is_sign_negative() != found.is_sign_negative() && !is_absolute {
        return f64::INFINITY;
    }
    // An infinity counts as the next power of two, and all that the machine may flush as the least normal number.
    let floor = if ty == F32 { 2f64.powi(least) } else { 0.0 };
    let [expected, found] = [expected, found].map(|x| x.abs().clamp(floor, 2f64.powi(beyond)).copysign(x));
    let exponent = expected.abs().log2().floor().max(if is_absolute { 3.0 } else { least.into() });
    let magnified = if matches!(unit, Unit::Magnified) && ty == F32 { 1.0 + expected.abs().log2().abs() } else { 1.0 };
    (expected - found).abs() / (exponent - f64::from(fraction_bits)).exp2() / magnified
}

/// The largest error on any machine, and the arguments that have it.
fn worst(formula: &Formula, unit: Unit, cases: impl Iterator<Item = ([u64; 3], u64)>) -> (f64, [u64; 3]) {
    let ty = formula.function.results[0];
    let errors = cases.flat_map(|(args, expected)| {
        MACHINES.map(|machine| (error(ty, unit, float_value(ty, args[0]), expected, formula.run(machine, &args)), args))
    });
    errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// A formula may take a denormal for zero or for what it is, so none is an argument.
fn arguments(types: &[Type], count: usize) -> impl Iterator<Item = [u64; 3]> {
    tuples(types, count).into_iter().map(move |mut args| {
        args.iter_mut().zip(types).for_each(|(arg, &ty)| *arg = flush(ty, *arg));
        args
    })
}

/// `cargo test -p lanescope-ir --test formulas -- --nocapture` prints what is measured.
#[test]
#[expect(clippy::print_stdout, reason = "the figures are those of the manual")]
fn errors_are_within_their_bounds() {
    let mut faults = Vec::new();
    for (&(op, arity, bound, unit, most), ty) in BOUNDS.iter().flat_map(|row| [(row, F32), (row, F16)]) {
        let types = &[ty, if matches!(op, S::Library(L::PowN | L::RootN)) { I32 } else { ty }][..arity];
        let (formula, definition) = (Formula::of(op, types, ty), in_doubles(op, types));
        let cases = arguments(types, if ty == F32 { 10_000 } else { 3000 })
            .filter(|args| {
                op != S::Library(L::Tan) || !(LARGEST_ANGLE..f64::MAX).contains(&float_value(ty, args[0]).abs())
            })
            .map(|args| (args, definition(args[0], args[1])));
        let (error, args) = worst(&formula, unit, cases);
        println!("{op:?} of {ty}: {error:.1} {unit:?} at {args:x?}, {} instructions", formula.cost());
        if error > if ty == F32 { bound } else { 1.0 } || (ty == F32 && formula.cost() > most) {
            faults.push((op, ty));
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn exact_functions_have_the_bits_of_their_definitions() {
    for ty in [F16, F32] {
        for function in [L::Round, L::Mantissa] {
            assert_exact(S::Library(function), &[ty], ty, 10_000);
        }
        for function in [L::Exponent, L::GammaSign] {
            assert_exact(S::Library(function), &[ty], I32, 10_000);
        }
        for function in [L::Fmod, L::Remainder, L::NextAfter] {
            assert_exact(S::Library(function), &[ty, ty], ty, 20_000);
        }
        assert_exact(S::Library(L::Quotient), &[ty, ty], I32, 20_000);
        assert_exact(S::Library(L::Ldexp), &[ty, I32], ty, 20_000);
        assert_exact(S::CopySign, &[ty, ty], ty, 100);
    }
}

#[test]
fn ldexp_rounds_into_the_denormals() {
    let op = S::Library(L::Ldexp);
    let (formula, definition) = (Formula::of(op, &[F32, I32], F32), on_bits(op, &[F32, I32], F32).unwrap());
    let mut random = Random(4);
    for n in (-160..-100).chain(120..135).map(|n: i32| u64::from(n as u32)) {
        for x in (0..100).map(|_| random.value(F32)) {
            assert_gives(&formula, &[x, n], definition(x, n, 0), op);
        }
    }
}

#[test]
fn a_product_is_rounded_before_a_function_sees_it() {
    let formula = Formula::new(&[F32, F32], |b, args| b.unary(S::Library(L::Round), b.fmul(args[0], args[1])));
    // The product is just below a half, and rounds to it.
    let factors = [0.5 + f32::EPSILON / 2.0, 1.0 - f32::EPSILON].map(|factor| u64::from(factor.to_bits()));
    assert_gives(&formula, &factors, float_bits(F32, 1.0), "round");
}

/// The first machine's approximate instructions are right wherever they can be.
#[test]
fn well_known_values_are_exact() {
    use std::f64::consts::{FRAC_PI_2, PI};
    #[rustfmt::skip]
    let cases = [
        (L::SinPi, 0.5, 1.0), (L::CosPi, 0.0, 1.0), (L::CosPi, 1.0, -1.0), (L::CosPi, 0.5, 0.0), (L::TanPi, 0.25, 1.0),
        (L::Asin, 1.0, FRAC_PI_2), (L::Acos, 1.0, 0.0), (L::Acos, -1.0, PI), (L::AcosPi, -1.0, 1.0),
        (L::AsinPi, 1.0, 0.5), (L::AtanPi, f64::INFINITY, 0.5), (L::Cosh, 0.0, 1.0), (L::Acosh, 1.0, 0.0),
        (L::Exp10, 0.0, 1.0), (L::Cbrt, -27.0, -3.0), (L::Erf, 5.0, 1.0), (L::Erfc, 0.0, 1.0), (L::Erfc, -9.0, 2.0),
        (L::Gamma, 1.0, 1.0), (L::Gamma, 11.0, 3_628_800.0), (L::LogGamma, 1.0, 0.0), (L::LogGamma, 2.0, 0.0),
    ];
    for (function, x, expected) in cases {
        let found = Formula::of(S::Library(function), &[F32], F32).run(MACHINES[0], &[float_bits(F32, x)]);
        assert_eq!(found, float_bits(F32, expected), "{function:?} of {x}");
    }
}

#[test]
fn halves_take_sines_as_singles() {
    for op in [S::Sin, S::Cos] {
        let (formula, definition) = (Formula::of(op, &[F16], F16), on_bits(op, &[F16], F16).unwrap());
        for [x, ..] in tuples(&[F16], 500) {
            let [found, expected] = [formula.run(MACHINES[0], &[x]), definition(x, 0, 0)];
            assert!(error(F16, Unit::Ulp, 0.0, expected, found) <= 1.0, "{op:?} of {x:#x}");
        }
    }
}

#[test]
fn a_multiply_add_is_one_instruction() {
    for ty in [F16, F32] {
        let formula = Formula::of(S::FMulAdd, &[ty; 3], ty);
        assert_gives(&formula, &[3.0, 5.0, -1.0].map(|x| float_bits(ty, x)), float_bits(ty, 14.0), ty);
        assert_eq!(formula.cost(), 1);
    }
}

#[test]
fn powers_with_a_constant_are_short_and_keep_the_special_cases() {
    let definition = on_bits(S::Pow, &[F32, F32], F32).unwrap();
    #[rustfmt::skip]
    let exponents = [
        (0.0, 0), (1.0, 0), (2.0, 1), (3.0, 2), (5.0, 3), (15.0, 6), (-1.0, 1), (-2.0, 2), (-3.0, 3), (32.0, 3),
        (-33.0, 5), (0.5, 4), (2.2, 4), (-0.75, 4), (1e30, 3), (f64::INFINITY, 5), (f64::NAN, 5),
    ];
    for (y, most) in exponents {
        let formula = Formula::new(&[F32], |b, args| b.binary(S::Pow, args[0], y));
        let cases = arguments(&[F32], 1000).map(|args| (args, definition(args[0], float_bits(F32, y), 0)));
        // The reciprocal of a power that was flushed is infinite, where it would be just below that.
        let cases = cases.filter(|&(_, power)| !(2f64.powi(126)..f64::MAX).contains(&float_value(F32, power).abs()));
        let (error, args) = worst(&formula, Unit::Magnified, cases);
        assert!(error <= 8.0 && formula.cost() <= most, "{y}: {error} at {args:x?}, {} instructions", formula.cost());
    }
    for (x, most) in [(2.0, 2), (10_000.0, 2), (0.5, 2), (1.0, 13), (0.0, 13), (-2.0, 13)] {
        let formula = Formula::new(&[F32], |b, args| b.binary(S::Pow, b.float(F32, x), args[0]));
        let cases = arguments(&[F32], 1000).map(|args| (args, definition(float_bits(F32, x), args[0], 0)));
        let (error, args) = worst(&formula, Unit::Magnified, cases);
        assert!(error <= 3.0 && formula.cost() <= most, "{x}: {error} at {args:x?}, {} instructions", formula.cost());
    }
    let formula = Formula::new(&[F32], |b, args| b.scalar(S::Library(L::PowN), &[args[0], b.int(I32, 3)]));
    assert_gives(&formula, &[float_bits(F32, -3.0)], float_bits(F32, -27.0), "pown");
}

#[test]
fn arithmetic_on_doubles_stays() {
    let function = expanded(&[F64], |b, args| b.convert(S::FConvert, b.unary(S::Exp, args[0]), F32));
    let ops: Vec<_> = function.instructions().map(|value| function.nodes[value].op).collect();
    assert_eq!(ops, [Op::Scalar(S::Exp), Op::Scalar(S::FConvert)]);
}
