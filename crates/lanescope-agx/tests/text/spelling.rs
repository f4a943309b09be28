use lanescope_agx::isa::Instruction;

use crate::{assemble, commented, hex, listing, read, refusal};

/// The round trips of the table cannot notice a field in the wrong place, so one of each kind is pinned here.
#[rustfmt::skip]
const PINNED: &[(&str, &str)] = &[
    ("62260102", "mov_imm r9h, 513"),
    ("e29100286bee0030", "mov_imm r100.cache, 4000000000, 0b0"),
    ("72193520", "get_sr r70, sr53 (simdgroup_index_in_threadgroup)"),
    ("4e13f41b550a2000", "isub.sat r4_r5, r90_r91.discard, u200h.sx, lsl 4"),
    ("1e1c3f304840820d", "imadd r7l, 255, r33h.cache.sx, r64"),
    ("3e8e05201a00", "convert f_to_s16, r3h, u17, rtz"),
    ("2ea10020e50c0400", "bfeil r8, 0, r9, 12, mask 0x7F"),
    ("2efdfcfe1700003f", "asrh r127, r126.discard, u255h"),
    ("7e0950064004", "not r2, r40"),
    ("7e0946da0001", "bitop 0100, r2, r3, 77"),
    ("7e09468e2400", "bitop_mov_a 1100, r2, r3, r4"),
    ("7a958c1e00860102", "fmadd32.sat r5, r6.cache.abs.neg, -0.015625, u3"),
    ("26964cf40301", "fadd16 r5h, r6l.neg, 31.0"),
    ("0a0d4882", "rcp r3, r4"),
    ("0a8cc3e00030", "sin_pt_2 r99l, r1h.discard"),
    ("c2bd4e020002", "while_fcmp r0l.cache, ngte, r7, -0.0, 3"),
    ("420800000000", "push_exec r0l, 1"),
    ("420000000000", "update_exec r0l"),
    ("02894242249281703020", "fcmpsel ltn, r66, r1, r2, u9, 200"),
    ("320c4492008000c0", "icmp_quad_ballot r3l, slte, r2, 9"),
    ("6f194e168580", "simd_shuffle_rotate_up r6, r7, r8h"),
    ("6f994e62c081", "simd_prefix_max.u r6, r7"),
    ("6f0948ce04502280", "simd_matrix_fmadd32 r2_r3, r4_r5.neg, r6l_r6h, r8_r9"),
    ("053248452dcad0fe", "device_load 1, u8norm, xzw, r70l_r70h_r71l, r20_r21, -300, signed, lsl 2"),
    ("c52c8c0e0cd02000", "device_store 0, i16, y, r5h, u6_u7, r100, unsigned, 1"),
    ("d50064cc00501000", "atomic cmpxchg, 1, None, u2_u3, r3, signed, r8_r9, 1, 0, 1, 4, 2"),
    ("c520803d02807000", "uniform_store 2, i16, xyz, 0, r4l_r4h_r5l, 40"),
    ("b50041052d8000fe", "stack_store i8, 1, 2, 0, -300, 0"),
    ("3542404400c1c200", "stack_load r40_r41, i32, 1, 0, zw, 4, r2, 1"),
    ("2991d9923781ff03", "threadgroup_store i32, xy, r4_r5, u140h, -7"),
    ("19a58076508000001400", "threadgroup_atomic umax, r9, 0, r3h, r10, 0, 2, 128, 0"),
    ("619109c605401310", "iterproj r4_r5_r6, cf9, cf70, r2h, elide, sample, 0b1, 0, 0, 0, 0, 0"),
    ("090800c332fe0003", "st_tile r2l_r2h, f16, 0, xy, 300, 255, 0"),
    ("41070860", "zs_emit 3, r4l_r4h_r5l, 0"),
    ("31a1d418c66249820200a809", "texture_sample 1, 0b1100, 0b1, gather_g, xw, 0b00, r8_r9, u4_u5, r3, ss2, tex_2d, r10_r11.discard, lod_grad, r12_r13_r14_r15, r20_r21l"),
    ("f191808009cd2000", "image_write r4_r5_r6_r7, r0l_r0h_r1l, 0, None, ts9, tex_3d, rtz, 1, 0, 9, 0"),
    ("149a", "ret r77"),
    ("f596", "memory_barrier 1, 2, 9"),
];

#[test]
fn instructions_have_their_bytes_and_their_text() {
    for &(bytes, text) in PINNED {
        let code = assemble(text);
        assert_eq!(hex(&code), bytes, "{text}");
        assert_eq!(Instruction::decode(&code).unwrap().to_string(), text);
    }
}

#[test]
fn other_spellings_give_the_same_bytes() {
    for (other, plain) in [
        ("iadd $r1, $r2.sx, 0x10", "iadd r1.cache, r2.cache.sx, 16"),
        ("iadd r1,r2,0b101, lsl 0", "iadd r1, r2, 5"),
        ("fadd32 r1, r2.neg.abs, .5", "fadd32 r1, r2.abs.neg, 0.5"),
        ("bitop 0001, r1, r2, r3", "and r1, r2, r3"),
        ("bfi r1, r2, r3, 4, mask 0xffffffff", "bfi r1, r2, r3, 4"),
        ("mov_imm r1, -2", "mov_imm r1, 4294967294, 0b0"),
        ("mov_imm r1h, -32768", "mov_imm r1h, 32768"),
        ("get_sr r1, sr52", "get_sr r1, sr52 (thread_index_in_simdgroup)"),
        ("if_fcmp r0l, eq, 0.0, 0.0, 2", "push_exec r0l, 2"),
        ("device_store 0, 2, 3, r2_r3, u0_u1, 0, 1", "device_store 0, i32, xy, r2_r3, u0_u1, 0, unsigned, 0"),
        ("TODO.stack_adjust 0, 1, 2, 0, 0, 5", "stack_store i8, 1, 2, 0, 5, 0"),
    ] {
        assert_eq!(assemble(other), assemble(plain), "{other}");
    }
}

#[test]
fn a_row_has_applegpu_s_columns() {
    let rows = "shader:\n   0: 3801                 wait             1\n   2: 00c0f0ffffff         jmp_exec_any     0x-E\n   \
                8: 8800                 stop             \n\n\n";
    assert_eq!(listing(&read(&assemble("wait 1; jmp_exec_any pc-16; stop"))), rows);
}

#[test]
fn a_high_uniform_in_a_selection() {
    let code = assemble("icmpsel ueq, r1, r2, r3, u131, 0");
    assert_ne!(code, assemble("icmpsel ueq, r1, r2, r3, u3, 0"));
    let text = commented(&read(&code));
    assert!(text.contains("r3, u3, 0") && text.contains("# u3 is really u131"), "{text}");
    assert_eq!(assemble(&text), code);
}

#[test]
fn wrong_operands_are_named_with_what_would_fit() {
    for (line, column, words) in [
        ("wiat 0", 1, "did you mean `wait`?"),
        ("fmul r1, r2, r3", 1, "did you mean `fmul32`?"),
        ("and.sat r1, r2, r3", 1, "`and` has no `.sat`"),
        ("mov r1, r128", 9, "there are r0 to r127"),
        ("mov r1.discard, r2", 5, "cannot take `r1.discard`"),
        ("mov r1, r2.cache.discard", 9, "cannot take"),
        ("mov r1, r2.neg", 9, "cannot take"),
        ("mov r1, 256", 9, "a number from 0 to 255"),
        ("mov_imm r1l, -32769", 14, "from 0 to 65535"),
        ("fadd32 r1, r2, 3", 16, "write `3.0`"),
        ("fadd32 r1, r2, 0.3", 16, "multiple of 1/64"),
        ("fadd16 r1l, r2, r3l", 13, "a 16-bit register"),
        ("iadd r1, r2", 1, "needs another operand"),
        ("iadd r1, , r2", 9, "an operand is missing"),
        ("iadd r1, r2, r3, lsl 8", 18, "a small shift"),
        ("bfi r1, r2, r3, 0, mask 0x5", 20, "a mask of low bits"),
        ("stop 1", 6, "no further operand"),
        ("pop_exec r1l, 1", 10, "`r0l`"),
        ("icmpsel ugte, r1, r2, r3, r4, r5", 9, "one of ueq, ult, ugt, seq, slt, sgt\n"),
        ("icmpsel ueq, r1, r2, r3, r4, r5h", 30, "as wide as the destination"),
        ("device_load 0, i32, xyz, r1_r2, u0_u1, 0, signed", 26, "one register for each component"),
        ("device_load 0, i32, xyz, r126_r127_r128, u0_u1, 0, signed", 26, "there are r0 to r127"),
        ("jmp_incomplete pc+200", 1, "within 128 bytes"),
        ("call elsewhere", 6, "there is no label `elsewhere`"),
    ] {
        let message = refusal(&format!("wait 0\n{line}\nstop\n"));
        assert!(message.starts_with(&format!("input:2:{column}: ")) && message.contains(words), "{message}");
    }
}
