use crate::{FIBONACCI, each, program};

#[test]
fn recursion_ends_when_no_lane_is_left_to_call() {
    let run = program(FIBONACCI).grid(5, 3).data("u0_u1", "zeros:60");
    assert_eq!(run.values("u0_u1"), [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377]);
}

#[test]
fn a_helper_can_be_run_on_its_own() {
    let run =
        program(FIBONACCI).grid(2, 1).words("r11", [10, 12]).with(|request| request.entry = Some("fibonacci".into()));
    assert_eq!(run.values("r11"), [55, 144]);
    let run = program("stop; first: device_load 0, i32, x, r11, r12_r13, 1, signed; wait 0; ret r1; call first");
    assert_eq!(
        run.grid(1, 1).words("r12_r13", [4, 5]).with(|request| request.entry = Some("first".into())).values("r11"),
        [5]
    );
}

#[test]
fn a_call_may_go_through_a_register() {
    assert_eq!(program("mov_imm r8, 10; call r8; stop; mov_imm r2, 7; ret r1").values("r2"), [7; 32]);
}

#[test]
fn the_prolog_runs_once_and_fills_uniforms() {
    let text = "compute shader prolog:\nmov_imm r3, 1; atomic add, 0, r2, u0_u1, 0, signed, r3, 1, 0, 1, 4, 2; wait 0
                uniform_store 2, i16, xy, 0, r2l_r2h, 8; stop\ncompute shader:\nmov r2, u4";
    let run = program(text).grid(32, 3).words("u0_u1", [70_000]);
    assert_eq!(run.clone().values("r2"), [70_000; 96]);
    assert_eq!(run.clone().values("u4"), [70_000]);
    assert_eq!(run.values("u0_u1"), [70_001]);
}

#[test]
fn a_register_s_values_repeat_for_each_simd_group_or_threadgroup() {
    let given = |count: u32| program("").grid(40, 2).words("r3", 1..=count).values("r3");
    assert_eq!(given(1), [1; 80]);
    assert_eq!(given(32), each(80, |thread| thread % 40 % 32 + 1));
    assert_eq!(given(40), each(80, |thread| thread % 40 + 1));
    assert_eq!(given(80), each(80, |thread| thread + 1));
    assert_eq!(program("").grid(1, 1).data("r3h", "u16:1").data("r3l", "u16:2").values("r3"), [0x1_0002]);
}

#[test]
fn launches_that_do_not_fit_are_refused() {
    let loads = || program("device_load 0, i32, x, r2, u2_u3, 0, signed");
    for (run, words) in [
        (loads(), "nothing is bound to u2_u3"),
        (loads().words("0", [1]), "`0` is no slot of machine code"),
        (loads().words("u2_u3_u4", [1]), "is no slot"),
        (loads().words("r127_r128", [1]), "is no slot"),
        (loads().words("u2_u3", [1]).words("u3", [1]), "twice for `u3`, which overlaps `u2_u3`"),
        (loads().words("u4", [1, 2]), "a value of 4 bytes, but its data has 8"),
        (loads().words("r4", [1, 2]), "not one for each thread"),
        (loads().data("u2_u3", "local:4"), "`local:` does not fit"),
        (program("").grid(1025, 1), "1 to 1024 threads"),
        (program("").grid(2, u32::MAX), "too many groups"),
        (program("").with(|request| request.entry = Some("main".into())), "there is no function `main`"),
        (program("fragment shader:"), "cannot be run"),
        (program("dylib twice:\nret r1"), "no entry point"),
    ] {
        let message = run.refusal();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_instruction_that_cannot_be_executed_stops_the_run_by_name_and_offset() {
    for (line, name) in [
        ("dfdx r2, r3", "dfdx"),
        ("st_var 1, r2, 0", "st_var"),
        ("simd_matrix_fmadd32 r2_r3, r2_r3, r2_r3, r2_r3", "simd_matrix_fmadd32"),
        ("get_sr r2, sr20", "get_sr"),
        ("icmpsel 3, r2, 0, 0, 0, 0", "icmpsel"),
        ("iadd r127_r128, 0, 0", "iadd"),
        ("simd_iadd r2, r4_r5", "simd_iadd"),
        ("device_load 0, i32, x, r2l, r4_r5, 0, signed", "device_load"),
        ("trap; wait 0", "trap"),
        ("2: ffff <disassembly failed>", "ffff"),
    ] {
        let message = program(&format!("wait 0\n{line}")).refusal();
        assert!(message.starts_with(&format!("input:2: error: cannot execute `{name}` at offset 0x2")), "{message}");
    }
    assert_eq!(program("jmp_exec_any a; dfdx r2, r3; a: mov r2, 1").values("r2"), [1; 32]);
}
