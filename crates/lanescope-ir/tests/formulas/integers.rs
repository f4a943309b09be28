use lanescope_ir::Type::{self, Bool, I8, I16, I32, I64};
use lanescope_ir::scalar::{ScalarOp as S, on_bits};

use crate::machine::{Formula, assert_exact, assert_gives};
use crate::samples::{Random, edges, tuples};

const INTEGERS: [Type; 4] = [I8, I16, I32, I64];
const DIVISIONS: [S; 4] = [S::UDiv, S::SDiv, S::URem, S::SRem];

#[test]
fn every_width_has_every_operation() {
    let arithmetic = [S::Add, S::Sub, S::Mul, S::UMulHigh, S::SMulHigh, S::UMin, S::UMax, S::SMin, S::SMax];
    for ty in INTEGERS {
        for op in arithmetic.into_iter().chain([S::And, S::Or, S::Xor, S::Shl, S::LShr, S::AShr]) {
            assert_exact(op, &[ty, ty], ty, 1000);
        }
        for op in [S::Eq, S::Ne, S::ULt, S::ULe, S::SLt, S::SLe] {
            assert_exact(op, &[ty, ty], Bool, 1000);
        }
        for op in [S::PopCount, S::LeadingZeros, S::TrailingZeros, S::BitReverse] {
            assert_exact(op, &[ty], ty, 1000);
        }
        assert_exact(S::MulAdd, &[ty; 3], ty, 1000);
    }
}

/// Dividends at which a quotient changes, up to the largest.
fn near_multiples(ty: Type, divisor: u64, random: &mut Random) -> impl Iterator<Item = u64> + use<> {
    let sizes = [divisor, ty.signed(divisor).unsigned_abs(), divisor];
    let multiples = [ty.ones(), ty.sign_bit(), random.value(ty)].into_iter().zip(sizes);
    multiples
        .map(|(top, size)| top - top % size.max(1))
        .flat_map(|multiple| [multiple.wrapping_sub(1), multiple, multiple.wrapping_add(1)])
        .flat_map(move |x| [x & ty.ones(), x.wrapping_neg() & ty.ones()])
}

#[test]
fn division_is_exact_with_a_reciprocal_that_is_not() {
    let mut random = Random(2);
    for (ty, op) in INTEGERS.into_iter().flat_map(|ty| DIVISIONS.map(|op| (ty, op))) {
        assert_exact(op, &[ty, ty], ty, 5000);
        let (formula, definition) = (Formula::of(op, &[ty, ty], ty), on_bits(op, &[ty, ty], ty).unwrap());
        for small in 0..256 {
            for y in [small, random.value(ty), random.value(ty), ty.ones() / (small + 1)] {
                for x in near_multiples(ty, y, &mut random) {
                    assert_gives(&formula, &[x, y], definition(x, y, 0), (op, ty));
                }
            }
        }
    }
}

#[test]
fn division_by_constants() {
    let mut random = Random(3);
    for (ty, op) in INTEGERS.into_iter().flat_map(|ty| DIVISIONS.map(|op| (ty, op))) {
        let definition = on_bits(op, &[ty, ty], ty).unwrap();
        let others: Vec<_> = (0..100).map(|_| random.value(ty)).collect();
        for y in (-30i64..130).map(|y| y as u64 & ty.ones()).chain(edges(ty)).chain(others) {
            let formula = Formula::new(&[ty], |b, args| b.binary(op, args[0], y));
            for x in near_multiples(ty, y, &mut random).chain(edges(ty)) {
                assert_gives(&formula, &[x], definition(x, y, 0), (op, ty, y));
            }
        }
    }
}

#[test]
fn division_of_extended_operands_has_no_loop() {
    let extensions = [[S::UConvert; 2], [S::SConvert; 2], [S::UConvert, S::SConvert]];
    for (from, to) in [(I8, I16), (I8, I32), (I16, I32), (I16, I64), (I32, I64)] {
        for (op, [left, right]) in DIVISIONS.into_iter().flat_map(|op| extensions.map(|pair| (op, pair))) {
            let definition = on_bits(op, &[to, to], to).unwrap();
            let extend = |extension, bits| on_bits(extension, &[from], to).unwrap()(bits, 0, 0);
            let formula = Formula::new(&[from, from], |b, args| {
                b.binary(op, b.convert(left, args[0], to), b.convert(right, args[1], to))
            });
            if left == right && (left == S::UConvert || matches!(op, S::SDiv | S::SRem)) {
                assert_eq!(formula.function.layout.len(), 1, "{op:?} of {left:?} from {from} to {to}");
            }
            for [x, y, _] in tuples(&[from, from], 300) {
                let expected = definition(extend(left, x), extend(right, y), 0);
                assert_gives(&formula, &[x, y], expected, (op, left, right, from, to));
            }
            for y in [-7i64, -2, -1, 1, 3, 7, 14, 1000, 1 << 31, 1 << 40].map(|y| y as u64 & to.ones()) {
                let formula = Formula::new(&[from], |b, args| b.binary(op, b.convert(left, args[0], to), y));
                for [x, ..] in tuples(&[from], 50) {
                    assert_gives(&formula, &[x], definition(extend(left, x), y, 0), (op, left, from, to, y));
                }
            }
        }
    }
}

#[test]
fn masks_and_shifts_narrow_a_division() {
    for (op, (narrow, constant)) in DIVISIONS.into_iter().flat_map(|op| {
        [(S::And, 0x1_ffff), (S::And, 0xffff_ffff), (S::LShr, 47), (S::LShr, 33), (S::LShr, 65)].map(|cut| (op, cut))
    }) {
        let [divide, cut] = [op, narrow].map(|op| on_bits(op, &[I64, I64], I64).unwrap());
        let formula = Formula::new(&[I64, I64], |b, args| {
            b.binary(op, b.binary(narrow, args[0], constant), b.binary(narrow, args[1], constant))
        });
        for [x, y, _] in tuples(&[I64, I64], 1000) {
            let expected = divide(cut(x, constant, 0), cut(y, constant, 0), 0);
            assert_gives(&formula, &[x, y], expected, (op, narrow, constant));
        }
    }
}

#[test]
fn common_divisions_are_short() {
    for (op, divisor, cost) in [(S::UDiv, 3, 2), (S::UDiv, 7, 4), (S::SDiv, 8, 3), (S::SDiv, 3, 3), (S::URem, 10, 4)] {
        assert_eq!(Formula::new(&[I32], |b, args| b.binary(op, args[0], divisor)).cost(), cost, "{op:?} {divisor}");
    }
    assert_eq!(Formula::of(S::UDiv, &[I32, I32], I32).cost(), 18);
    assert_eq!(Formula::of(S::UDiv, &[I16, I16], I16).cost(), 8);
}
