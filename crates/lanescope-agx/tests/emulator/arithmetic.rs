use proptest::prelude::*;

use crate::{program, seeded};

const NAN: u32 = 0x7fc0_0000;
const INFINITY: u32 = 0x7f80_0000;

fn f(value: f32) -> u32 {
    value.to_bits()
}

/// What one thread has in `r2` afterwards, which starts as zero. `r3`, `r4` and `r5` get the operands.
#[track_caller]
fn result(text: &str, operands: &[u32]) -> u32 {
    let start = program(text).grid(1, 1).words("r2", [0]);
    (3..).zip(operands).fold(start, |run, (number, &operand)| run.words(&format!("r{number}"), [operand])).values("r2")
        [0]
}

#[track_caller]
fn check(cases: &[(&str, &[u32], u32)]) {
    for &(text, operands, wanted) in cases {
        let got = result(text, operands);
        assert_eq!(got, wanted, "{text} of {operands:x?} gives {got:#x}, not {wanted:#x}");
    }
}

#[test]
fn sums_extend_shift_and_saturate() {
    check(&[
        ("iadd r2, r3l, r3h.sx", &[0xffff_8000], 0x7fff),
        ("isub r2, r3, r4, lsl 3", &[100, 2], 84),
        ("iadd r2, r3, r4, lsl 5", &[100, 2], 100),
        ("iadd r2h, r3, 1", &[0x1_ffff_u32 - 2], 0xfffe_0000),
        ("iadd.sat r2, r3, r4", &[u32::MAX, 5], u32::MAX),
        ("isub.sat r2, r3, r4", &[4, 5], 0),
        ("iadd.sat r2l, r3.sx, r4", &[0x7000, 0x7000], 0x7fff),
        ("isub.sat r2, r3.sx, r4", &[1 << 31, 1], 1 << 31),
        ("iadd.sat r2, r3, r4, lsl 1", &[u32::MAX, 1], 1),
        ("iadd r1_r2, r3_r4, r5.sx", &[0, 7, u32::MAX], 6),
        ("imadd r1_r2, r3, r4, 0", &[u32::MAX, u32::MAX], u32::MAX - 1),
        ("imadd r1_r2, r3.sx, r4.sx, 0", &[u32::MAX, 2], u32::MAX),
        ("imsub r2, r3, 7, r4, lsl 1", &[6, 1], 40),
        ("imadd.sat r2, r3, r3, r3", &[u32::MAX], u32::MAX),
    ]);
}

#[test]
fn shifts_do_not_wrap_at_32() {
    check(&[
        ("bfi r2, r3, r4, 8, mask 0xF", &[0xffff_ffff, 0x35], 0xffff_f5ff),
        ("bfi r2, 0, r3, r4", &[1, 32], 0),
        ("bfi r2, 0, r3, r4", &[1, 129], 2),
        ("bfeil r2, r3, r4, 4, mask 0xFF", &[0xabcd_0000, 0x1234], 0xabcd_0023),
        ("extr r2, r3, r4, 24", &[0x1122_3344, 0x5566_7788], 0x6677_8811),
        ("shlhi r2, r3, r4, 36", &[0xf, 0x123], 0x123f),
        ("shrhi r2, r3, r4, 8", &[0x0012_3456, 0xabcd], 0xcd12_3456),
        ("asr r2, r3l, 100", &[0x8000], u32::MAX),
        ("asrh r2, r3, 4", &[0x8000_0003], 0x3000_0000),
        ("bitop 0100, r2, r3, r4", &[0b1100, 0b1010], 0b0100),
        ("bitop_mov_a 0011, r2, r3, r4", &[5, 6], 5),
        ("xnor r2l, r3, r4", &[0b1100, 0b1010], 0xfff9),
        ("intl r2, r3l, r3h", &[0x8001_0003], 0x8000_0007),
        ("bitrev r2, r3l", &[1], 1 << 31),
        ("popcount r2, r3", &[0xf00f], 8),
        ("ffs r2, r3", &[0x50], 6),
        ("ffs r2, r3", &[0], u32::MAX),
    ]);
}

#[test]
fn floats_flush_round_and_have_one_nan() {
    // Half an ulp of a 16-bit float, and a little that a 32-bit one loses first.
    let near_tie = [f(1.0 + 1.0 / 2048.0), f(1.0 / (1u64 << 30) as f32)];
    check(&[
        ("fadd32 r2, r3, -0.0", &[0x8000_0001], 1 << 31),
        ("fmul32 r2, r3, 0.5", &[0x0080_0000], 0),
        ("fmul32 r2, r3.abs.neg, 0.0", &[f(3.0)], 1 << 31),
        ("fadd16 r2l, r3l, r3h", &[0x0001_0001], 2),
        ("fmul16 r2l, r3l, -0.0", &[0x3c00], 0x8000),
        ("fadd32 r2, r3l, -0.0", &[1], f(1.0 / 16_777_216.0)),
        ("fadd32 r2l, r3, r4", &near_tie, 0x3c00),
        ("fmadd16 r2l, r3l, r3h, r4l", &[0x3e00_3c03, 1], 0x3e05),
        ("fmadd16 r2l, r3l, r3h, 0.0", &[0x3e00_3c03], 0x3e04),
        ("fadd32 r2, r3, 1.0", &[0xffc1_2345], NAN),
        ("fmul32 r2l, r3, 0.0", &[INFINITY], 0x7e00),
        ("fadd32.sat r2, r3, 1.0", &[NAN], 0),
        ("fadd32.sat r2, r3, 1.0", &[f(0.5)], f(1.0)),
        ("rint r2, r3", &[f(2.5)], f(2.0)),
        ("floor r2, r3.neg", &[f(2.5)], f(-3.0)),
        ("ceil r2, r3", &[f(-0.5)], f(-0.0)),
        ("trunc r2, r3", &[f(-7.9)], f(-7.0)),
        ("rcp r2, r3", &[f(-0.0)], INFINITY | 1 << 31),
        ("rsqrt r2, r3", &[f(16.0)], f(0.25)),
        ("rsqrt_special r2, r3; fmul32 r2, r2, r3", &[0], 0),
        ("rsqrt_special r2, r3; fmul32 r2, r2, r3", &[INFINITY], INFINITY),
        ("log2 r2, r3; exp2 r2, r2", &[f(8.0)], f(8.0)),
        ("fcmpsel ltn, r2, r3, r4, r3, r4", &[f(1.0), NAN], f(1.0)),
        ("fcmpsel gtn, r2, r3, r4, r3, r4", &[NAN, f(1.0)], f(1.0)),
        ("fcmpsel ltn, r2, r3, r4, r3, r4", &[1, 2], 1),
        ("fcmpsel lt, r2, r3, r4, 1, 0", &[1, 2], 0),
        ("icmpsel slt, r2, r3l, 0, 1, 0", &[0x8000], 1),
        ("icmpsel ult, r2, r3l, 0, 1, 0", &[0x8000], 0),
    ]);
}

#[test]
fn a_denormal_is_flushed_however_it_came_into_a_register_that_held_floats() {
    let times_huge = |text: &str| {
        let start = "mov_imm r0l, 0; get_sr r1, sr52; mov_imm r3, 0x7f000000; fadd32 r4, 1.0, 0.0; fmul32 r2, r4, r4";
        program(&format!("{start}; {text}; fmul32 r2, r4, r3")).words("u0_u1", [5]).values("r2")[0]
    };
    assert_eq!(times_huge("mov r4, r4"), 0x7f00_0000);
    assert_eq!(times_huge("mov_imm r4, 5"), 0);
    assert_eq!(times_huge("mov_imm r4h, 5"), 0);
    assert_eq!(times_huge("device_load 0, i32, x, r4, u0_u1, 0, signed; wait 0"), 0);
    assert_eq!(times_huge("mov_imm r4, 5; if_icmp r0l, ugt, r1, 0, 1; fadd32 r4, 1.0, 0.0; pop_exec r0l, 1"), 0);
}

#[test]
fn a_program_may_have_any_number_of_constants() {
    let terms = (1..=255).flat_map(|term| [format!("iadd r2, r2, {term}"), format!("iadd r2, r2, u{term}")]);
    let run = program(&format!("mov_imm r2, 0; {}; iadd r2, r2, 9, lsl 5", terms.collect::<Vec<_>>().join("; ")));
    let run = (1..=255).fold(run, |run, term| run.words(&format!("u{term}"), [2 * term]));
    assert_eq!(run.values("r2"), [3 * 255 * 128; 32]);
}

#[test]
fn conversions_round_and_clamp() {
    check(&[
        ("convert s8_to_f, r2, r3, rte", &[0x1ff], f(-1.0)),
        ("convert u32_to_f, r2, r3, rte", &[u32::MAX], f(4_294_967_296.0)),
        ("convert u32_to_f, r2, r3, rtz", &[u32::MAX], f(4_294_967_040.0)),
        ("convert u32_to_f, r2l, r3, rtz", &[70_000], 0x7bff),
        ("convert f_to_s32, r2, r3, rtz", &[f(-2.9)], -2_i32 as u32),
        ("convert f_to_s32, r2, r3, rte", &[f(3.5)], 4),
        ("convert f_to_u32, r2, r3, rtz", &[f(-2.0)], 0),
        ("convert f_to_s16, r2l, r3, rtz", &[INFINITY], 0x7fff),
        ("convert f_to_u32, r2, r3, rtz", &[NAN], 0),
    ]);
}

#[test]
fn the_two_parts_of_sine_multiply_to_it() {
    for quarter_turns in [0.0, 0.3, 1.0, 1.7, 2.0, 2.9, 3.5] {
        let sine = f32::from_bits(result("sin_pt_1 r4, r3; sin_pt_2 r2, r4; fmul32 r2, r2, r4", &[f(quarter_turns)]));
        assert!((sine - (quarter_turns * std::f32::consts::FRAC_PI_2).sin()).abs() < 1e-6, "{quarter_turns}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// Few fraction bits put products on ties, which a far smaller addend must then decide.
    #[test]
    fn a_multiply_add_rounds_once(a in 4096..8192u16, b in 4096..8192u16, scale in -70..30i32, sign in prop::sample::select(vec![-1.0f32, 1.0])) {
        let (a, b, c) = (f32::from(a | 1), f32::from(b | 1), sign * 2f32.powi(scale));
        prop_assert_eq!(result("fmadd32 r2, r3, r4, r5", &[f(a), f(b), f(c)]), f(a.mul_add(b, c)));
    }
}
