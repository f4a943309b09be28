use lanescope_ir::Type::{F16, F32, F64, I8, I16, I32, I64};
use lanescope_ir::scalar::{Rounding, ScalarOp as S, on_bits};

use crate::machine::{Formula, assert_exact, assert_gives};
use crate::samples::tuples;

const ROUNDINGS: [Rounding; 3] = [Rounding::TowardZero, Rounding::Up, Rounding::Down];

#[test]
fn between_integers_and_floats() {
    for (int, float) in [I8, I16, I32, I64].into_iter().flat_map(|int| [(int, F16), (int, F32)]) {
        for (to_float, to_int) in [(S::UToF, S::FToU), (S::SToF, S::FToS)] {
            assert_exact(to_float, &[int], float, 10_000);
            assert_exact(to_int, &[float], int, 10_000);
        }
    }
}

#[test]
fn from_64_bits_in_every_rounding() {
    let directed = ROUNDINGS.into_iter().flat_map(|rounding| [S::UToFRounded(rounding), S::SToFRounded(rounding)]);
    for (op, to) in directed.chain([S::UToF, S::SToF]).flat_map(|op| [(op, F16), (op, F32)]) {
        assert_exact(op, &[I64], to, 5000);
        let definition = on_bits(op, &[I64], to).unwrap();
        for extension in [S::UConvert, S::SConvert] {
            let formula = Formula::new(&[I32], |b, args| b.convert(op, b.convert(extension, args[0], I64), to));
            let extend = on_bits(extension, &[I32], I64).unwrap();
            for [x, ..] in tuples(&[I32], 1000) {
                assert_gives(&formula, &[x], definition(extend(x, 0, 0), 0, 0), (op, extension, to));
            }
        }
    }
}

#[test]
fn directed_roundings_of_floats_need_no_doubles() {
    for (from, to) in [(F32, F16), (F16, F32)] {
        for op in ROUNDINGS.map(S::FConvertRounded) {
            let formula = Formula::new(&[from], |b, args| b.convert(op, b.convert(S::FConvert, args[0], F64), to));
            let (widen, round) = (on_bits(S::FConvert, &[from], F64).unwrap(), on_bits(op, &[F64], to).unwrap());
            for [x, ..] in tuples(&[from], 10_000) {
                assert_gives(&formula, &[x], round(widen(x, 0, 0), 0, 0), (op, from, to));
            }
        }
    }
}
