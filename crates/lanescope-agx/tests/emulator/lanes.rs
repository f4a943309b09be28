use crate::{each, program};

const LANE: &str = "mov_imm r0l, 0; get_sr r3, sr52; mov_imm r2, 99";

/// `r2` after the text has run in the odd lanes only. `r3` is the lane.
fn in_odd_lanes(text: &str) -> Vec<u32> {
    let values =
        program(&format!("{LANE}; and r4, r3, 1; if_icmp r0l, ueq, r4, 1, 1; {text}; pop_exec r0l, 1")).values("r2");
    assert!(values.iter().step_by(2).all(|&value| value == 99), "{text}");
    values.into_iter().skip(1).step_by(2).collect()
}

#[test]
fn special_registers_tell_a_thread_s_place() {
    let read = |number: u32| {
        let run = program(&format!("get_sr r2, sr{number}"));
        run.with(|request| (request.group_size, request.groups) = (Some([5, 4, 2]), [1, 3, 2])).values("r2")
    };
    let (local, group) = (|thread| thread % 40, |thread| thread / 40);
    assert_eq!(read(1), each(240, |thread| group(thread) % 3));
    assert_eq!([read(4), read(9)], [[5; 240], [4; 240]]);
    assert_eq!(read(49), each(240, |thread| local(thread) / 5 % 4));
    assert_eq!(read(51), each(240, local));
    assert_eq!(read(52), each(240, |thread| local(thread) % 32));
    assert_eq!(read(53), each(240, |thread| local(thread) / 32));
    assert_eq!(read(59), each(240, |thread| if local(thread) < 32 { 32 } else { 8 }));
    assert_eq!(read(82), each(240, |thread| group(thread) / 3 * 2 + local(thread) / 20));
}

#[test]
fn votes_and_sums_see_only_active_lanes() {
    assert_eq!(in_odd_lanes("get_sr r2, sr58"), each(16, |rank| rank));
    assert_eq!(in_odd_lanes("icmp_ballot r2, ugte, r3, 8"), [0xaaaa_aa00; 16]);
    assert_eq!(in_odd_lanes("icmp_quad_ballot r2, nueq, r3, 7"), each(16, |rank| if rank / 2 == 1 { 2 } else { 10 }));
    assert_eq!(in_odd_lanes("simd_iadd r2, r3"), [256; 16]);
    assert_eq!(in_odd_lanes("simd_prefix_iadd r2, r3"), each(16, |rank| rank * rank));
    assert_eq!(in_odd_lanes("quad_max.u r2, r3"), each(16, |rank| rank / 2 * 4 + 3));
    assert_eq!(in_odd_lanes("isub r3l, 9, r3; simd_min.s r2, r3l"), [-22_i32 as u32; 16]);
    assert_eq!(in_odd_lanes("simd_prefix_min.s r2l, r3l")[..2], [0x7fff, 1]);
    assert_eq!(in_odd_lanes("convert u32_to_f, r3, r3, rte; simd_fadd r2, r3"), [256f32.to_bits(); 16]);
}

#[test]
fn a_shuffle_takes_the_value_that_a_quad_offers() {
    let shuffled = |text: &str| program(&format!("{LANE}; {text}")).values("r2");
    assert_eq!(shuffled("simd_shuffle r2, r3, 13"), [13; 32]);
    // Every quad's indices have all low bits between them, so each offers its last lane.
    assert_eq!(shuffled("isub r4l, 31, r3; simd_shuffle r2, r3, r4l"), each(32, |lane| (31 - lane) | 3));
    assert_eq!(shuffled("simd_shuffle r2, r3, 32"), each(32, |lane| lane));
    assert_eq!(shuffled("simd_shuffle_down r2, r3, 5"), each(32, |lane| if lane < 27 { lane + 5 } else { lane }));
    assert_eq!(shuffled("simd_shuffle_up r2, r3, 2"), each(32, |lane| if lane < 2 { lane } else { lane - 2 }));
    assert_eq!(shuffled("simd_shuffle_rotate_up r2, r3, 3"), each(32, |lane| (lane + 29) % 32));
    assert_eq!(shuffled("simd_shuffle_xor r2, r3, 0x11"), each(32, |lane| lane ^ 0x11));
    assert_eq!(shuffled("quad_shuffle r2, r3, 2"), each(32, |lane| lane & !3 | 2));
    assert_eq!(shuffled("quad_shuffle_down r2, r3, 1"), each(32, |lane| (lane + 1).min(lane | 3)));
}

#[test]
fn lanes_beyond_the_threadgroup_never_wake() {
    let text = "mov_imm r0l, 0; if_icmp r0l, ueq, 0, 1, 1; pop_exec r0l, 1; icmp_ballot r2, ueq, 0, 0";
    assert_eq!(program(text).grid(5, 1).values("r2"), [31; 5]);
}
