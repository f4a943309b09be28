use proptest::prelude::*;

use crate::{each, program, seeded};

#[test]
fn an_address_is_a_base_a_scaled_index_and_a_component() {
    let loaded = |text: &str, slot: &str| {
        let start = "mov r6, u0; mov r7, u1; iadd r6_r7, r6_r7, 32; isub r8, 0, 1";
        program(&format!("{start}; device_load 0, {text}; wait 0"))
            .grid(1, 1)
            .words("u0_u1", (0..16).map(|word| 0x0101_0101 * word))
            .values(slot)[0]
    };
    assert_eq!(loaded("i32, yw, r2_r3, u0_u1, 1, signed, lsl 2", "r3"), 0x0707_0707);
    assert_eq!(loaded("i32, x, r2, r6_r7, r8, signed, lsl 1", "r2"), 0x0606_0606);
    assert_eq!(loaded("i32, x, r2, r6_r7, -1, signed, lsl 3", "r2"), 0x0404_0404);
    assert_eq!(loaded("i8, z, r2, r6_r7, 2, unsigned", "r2"), 9);
    assert_eq!(loaded("i16, xyz, r2h_r3l_r3h, u0_u1, 1, signed", "r3"), 0x0101_0101);
    assert_eq!(loaded("i32, x, r8, r6_r7, r8, signed", "r8"), 0x0707_0707);
}

#[test]
fn lanes_may_point_into_different_buffers() {
    let text = "get_sr r3, sr52; and r3, r3, 1; icmpsel ueq, r4, r3, 0, u0, u2; icmpsel ueq, r5, r3, 0, u1, u3
                device_load 0, i8, x, r2, r4_r5, 4, signed; wait 0";
    let values = program(text).data("u0_u1", "u8:0,0,0,0,5").data("u2_u3", "u8:0,0,0,0,6,0,0,0").values("r2");
    assert_eq!(values, each(32, |lane| 5 + lane % 2));
}

#[test]
fn formats_are_unpacked_to_floats() {
    let unpacked = |format: &str, mask: &str, word: u32| {
        let registers = ["r2", "r3", "r4", "r5"].split_at(mask.len()).0.to_vec();
        let run =
            program(&format!("device_load 0, {format}, {mask}, {}, u0_u1, 0, signed; wait 0", registers.join("_")));
        registers
            .iter()
            .map(|slot| f32::from_bits(run.clone().words("u0_u1", [word]).values(slot)[0]))
            .collect::<Vec<_>>()
    };
    assert_eq!(unpacked("u8norm", "xy", 0x33ff), [1.0, 0.2]);
    assert_eq!(unpacked("s16norm", "xy", 0x7fff_8000), [-1.0, 1.0]);
    assert_eq!(unpacked("srgba8", "xyw", 0x3300_ff01), [1.0 / 4095.0, 1.0, 0.2]);
    assert_eq!(unpacked("rgb10a2", "xyzw", 1 << 30 | 341 << 10 | 1023), [1.0, 1.0 / 3.0, 0.0, 1.0 / 3.0]);
    assert_eq!(unpacked("rg11b10f", "xyz", 14 << 27 | 16 << 17 | 15 << 6 | 32), [1.5, 2.0, 0.5]);
    assert_eq!(unpacked("rgb9e5", "xyz", 17 << 27 | 64 << 9 | 256), [2.0, 0.5, 0.0]);
    let stored = program("device_store 0, s8norm, xy, r2_r3, u0_u1, 0, signed, 0")
        .grid(1, 1)
        .data("r2", "f32:-7")
        .data("r3", "f32:0.5");
    assert_eq!(stored.words("u0_u1", [0]).values("u0_u1"), [0x4081]);
}

#[test]
fn threads_store_neighbouring_bytes_and_count_with_atomics() {
    let text = "get_sr r2, sr80; device_store 0, i8, x, r2, u0_u1, r2, unsigned, 0; mov_imm r3, 1
                atomic add, 0, None, u2_u3, 0, signed, r3, 1, 0, 1, 4, 2; atomic umax, 0, None, u2_u3, 1, signed, r2, 1, 0, 1, 4, 2";
    let run = program(text)
        .grid(3, 4000)
        .data("u0_u1", "zeros:12000")
        .data("u2_u3", "zeros:8")
        .with(|request| request.threads = 4.try_into().ok());
    assert_eq!(
        run.clone().values("u0_u1"),
        each(3000, |word| u32::from_le_bytes([0, 1, 2, 3].map(|byte| (4 * word + byte) as u8)))
    );
    assert_eq!(run.values("u2_u3"), [12_000, 11_999]);
}

#[test]
fn a_compare_exchange_takes_the_new_value_and_then_the_expected_one() {
    let text = "get_sr r5, sr52; iadd r4, r5, 2; atomic cmpxchg, 1, r2, u0_u1, 0, signed, r4_r5, 1, 0, 1, 4, 2; wait 1";
    assert_eq!(program(text).grid(5, 1).words("u0_u1", [1]).values("r2"), [1, 1, 3, 3, 5]);
}

#[test]
fn a_barrier_passes_threadgroup_memory_between_simd_groups() {
    let text = "get_sr r3, sr80; get_sr r4l, sr51; threadgroup_store i32, x, r3, 0, r4l; threadgroup_barrier
                isub r4l, 69, r4l; iadd r4l, 8, r4l, lsl 2; threadgroup_load i32, x, r2, r4l, -2";
    assert_eq!(program(text).grid(70, 3).values("r2"), each(210, |thread| thread / 70 * 70 + 69 - thread % 70));
}

#[test]
fn the_hidden_scale_multiplies_a_threadgroup_offset() {
    let text = "mov_imm r3, 7; mov_imm r1l, 0; threadgroup_store i32, x, r3, 0, 128\n0: 690902021684 threadgroup_load i32, x, r2, r1l, 32";
    assert_eq!(program(text).grid(1, 1).values("r2"), [7]);
}

#[test]
fn stack_offsets_reach_up_into_the_caller_s_frame() {
    let text = "get_sr r3, sr52; stack_store i8, 1, 2, 0, 2, 0; stack_store i32, 1, 0, x, 4, r3, 4, 0; stack_store i8, 1, 2, 0, 3, 0
                stack_store i8, 1, 0, x, 4, r3, 17, 0; stack_load r2, i32, 1, 0, x, 4, 16, 0; wait 0";
    assert_eq!(program(text).values("r2"), each(32, |lane| lane * 0x101));
}

#[test]
fn a_simd_group_may_wait_for_a_later_one() {
    let text = "mov_imm r0l, 0; get_sr r3, sr53; mov_imm r2, 0
                l: atomic or, 0, r2, u0_u1, 0, signed, r3, 1, 0, 1, 4, 2; wait 0; while_icmp r0l, ueq, r2, 0, 1; jmp_exec_any l; pop_exec r0l, 1";
    assert_eq!(program(text).grid(64, 1).words("u0_u1", [0]).values("r2"), [1; 64]);
}

/// The indices of 32 lanes: in runs of eight that stand still, count up or stride, or else in no order.
fn indices() -> impl Strategy<Value = Vec<u32>> {
    let runs = (any::<[u8; 4]>(), 0..4u32)
        .prop_map(|(starts, stride)| each(32, |lane| u32::from(starts[lane as usize / 8]) % 40 + lane % 8 * stride));
    prop_oneof![3 => runs, 1 => prop::collection::vec(0..64u32, 32)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_pattern_of_lanes_copies_what_a_loop_over_them_would(
        [from, to] in [indices(), indices()],
        size in prop::sample::select(vec![1, 2, 4usize]),
        count in 1..=4usize,
        shift in 0..3usize,
        active in prop_oneof![Just(u32::MAX), any::<u32>()],
        length in prop_oneof![Just(1100usize), 0..300usize],
    ) {
        let (kind, registers) = (format!("i{}, {}", 8 * size, &"xyzw"[..count]), ["r4", "r5", "r6", "r7"][..count].join("_"));
        let scale = ["", ", lsl 1", ", lsl 2"][shift];
        let text = format!(
            "mov_imm r0l, 0; if_icmp r0l, ueq, r1, 1, 1; device_load 0, {kind}, {registers}, u0_u1, r2, signed{scale}
             wait 0; device_store 0, {kind}, {registers}, u2_u3, r3, signed{scale}, 0"
        );
        let source: Vec<u8> = (0..length).map(|at| (at % 251 + 1) as u8).collect();
        let (mut copied, mut is_faulty) = (vec![0; 1100], false);
        for component in 0..count {
            for lane in (0..32).filter(|lane| active >> lane & 1 == 1) {
                let start = |index: u32| (((index as usize) << shift) + component) * size;
                let value = source.get(start(from[lane])..start(from[lane]) + size);
                is_faulty |= value.is_none();
                copied[start(to[lane])..][..size].copy_from_slice(value.unwrap_or(&[0; 4][..size]));
            }
        }
        let run = program(&text).words("r1", each(32, |lane| active >> lane & 1)).words("r2", from).words("r3", to);
        let run = run.data("u2_u3", "zeros:1100").with(|request| {
            request.slots.push(("u0_u1".to_owned(), lanescope_launch::Data::raw(source)));
        });
        let (findings, words) = run.outcome("u2_u3").unwrap();
        prop_assert_eq!(words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>(), copied);
        prop_assert_eq!(findings.len(), usize::from(is_faulty));
    }
}
