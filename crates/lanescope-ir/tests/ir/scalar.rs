use lanescope_ir::Type::{self, F16, F32, F64, I8, I32, I64};
use lanescope_ir::scalar::{Library, Rounding, ScalarOp as S, float_bits, on_bits};

fn compute(op: S, ty: Type, args: &[u64], result: Type) -> u64 {
    let arg = |index: usize| args.get(index).copied().unwrap_or(0);
    on_bits(op, &vec![ty; args.len()], result).unwrap()(arg(0), arg(1), arg(2))
}

#[test]
fn division_through_doubles_is_exact() {
    let edges = [1u32, 2, 3, 7, 0xffff, 0x1_0001, 0x7fff_ffff, 0x8000_0000, 0x8000_0001, 0xffff_fffe, u32::MAX];
    for (a, b) in edges.iter().flat_map(|&a| edges.map(|b| (a, b))) {
        let got = [S::UDiv, S::URem, S::SDiv, S::SRem].map(|op| compute(op, I32, &[a.into(), b.into()], I32) as u32);
        let (x, y) = (a as i32, b as i32);
        assert_eq!(got, [a / b, a % b, x.wrapping_div(y) as u32, x.wrapping_rem(y) as u32]);
    }
}

#[test]
fn a_zero_divisor_gives_ones_and_leaves_the_dividend() {
    for ty in [I8, I32, I64] {
        assert_eq!(
            [S::UDiv, S::SDiv, S::URem, S::SRem].map(|op| compute(op, ty, &[9, 0], ty)),
            [ty.ones(), ty.ones(), 9, 9]
        );
    }
}

#[test]
fn conversions_to_integers_cut_and_saturate() {
    for x in [0.0, -0.9, 1.5, -1.5, 127.9, -129.0, 300.0, 2_147_483_520.0, 3e9, -3e9, 5e9, f32::INFINITY, f32::NAN] {
        let to = |op, ty| compute(op, F32, &[x.to_bits().into()], ty);
        let expected: [u64; 4] =
            [(x as u32).into(), (x as i32 as u32).into(), (x as u8).into(), (x as i8 as u8).into()];
        assert_eq!([to(S::FToU, I32), to(S::FToS, I32), to(S::FToU, I8), to(S::FToS, I8)], expected, "{x}");
    }
}

#[test]
fn directed_rounding_picks_the_right_neighbour() {
    let each = |op: fn(Rounding) -> S, from, bits, to| {
        [Rounding::TowardZero, Rounding::Up, Rounding::Down].map(|mode| compute(op(mode), from, &[bits], to))
    };
    assert_eq!(each(S::FConvertRounded, F64, 1.0001f64.to_bits(), F16), [0x3c00, 0x3c01, 0x3c00]);
    assert_eq!(each(S::FConvertRounded, F64, (-1e9f64).to_bits(), F16), [0xfbff, 0xfbff, 0xfc00]);
    assert_eq!(each(S::FConvertRounded, F64, 1e-20f64.to_bits(), F16), [0, 1, 0]);
    assert_eq!(each(S::UToFRounded, I64, u64::MAX, F32), [0x5f7f_ffff, 0x5f80_0000, 0x5f7f_ffff]);
    assert_eq!(each(S::SToFRounded, I64, -16_777_217i64 as u64, F32), [0xcb80_0000, 0xcb80_0000, 0xcb80_0001]);
}

#[test]
fn only_fma_rounds_once() {
    for (ty, epsilon) in [(F16, 1.0 / 64.0), (F32, 1.0 / 8192.0), (F64, 1.0 / 268_435_456.0)] {
        let args = [1.0 + epsilon, 1.0 - epsilon, -1.0].map(|x| float_bits(ty, x));
        assert_eq!([S::Fma, S::FMulAdd].map(|op| compute(op, ty, &args, ty)), [float_bits(ty, -epsilon * epsilon), 0]);
    }
}

#[test]
fn half_turns_are_exact_however_large() {
    let at = |function, x: f64| f64::from_bits(compute(S::Library(function), F64, &[x.to_bits()], F64));
    assert_eq!(
        [1e300, 2.5, -0.5].map(|x| [at(Library::SinPi, x), at(Library::CosPi, x)]),
        [[0.0, 1.0], [1.0, 0.0], [-1.0, 0.0]]
    );
}

#[test]
fn operations_exist_only_for_their_types() {
    for (op, args, result) in [
        (S::Add, &[F32, F32][..], F32),
        (S::FAdd, &[F32, F64], F32),
        (S::Sqrt, &[F32, F32], F32),
        (S::Bitcast, &[I32], I64),
    ] {
        assert!(on_bits(op, args, result).is_none(), "{op:?}");
    }
}
