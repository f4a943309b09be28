use crate::{Run, program};

const LOAD: &str = "device_load 1, i32, x, r2, u0_u1, 0, signed";
const UNINITIALIZED: &str = "uninitialized-read";

fn checked(text: &str) -> Run {
    program(text).words("u0_u1", [0; 64]).checked()
}

#[track_caller]
fn assert_clean(run: Run) {
    assert_eq!(run.findings(), []);
}

#[test]
fn an_access_outside_its_memory_is_dropped_and_counted() {
    let text = "get_sr r3, sr80; device_store 0, i32, x, r3, u0_u1, r3, unsigned, 0";
    let run = program(text).grid(32, 40).data("u0_u1", "zeros:402").with(|request| request.threads = 3.try_into().ok());
    assert_eq!(run.clone().outcome("u0_u1").unwrap().1[99..], [99, 0]);
    let found = run.finding(
        "out-of-bounds",
        "a write of 4 bytes at offset 400 is outside the buffer `u0_u1`, which has 402 bytes",
    );
    assert_eq!(
        (found.count, found.side.invocation, found.side.lane, found.side.stack[0].offset),
        (1180, [100, 0, 0], 4, 4)
    );
    checked("device_load 0, i32, x, r2, u0_u1, -1, signed").finding("out-of-bounds", "offset -4");
    checked("isub r3, 0, 1; device_load 0, i32, x, r2, u0_u1, r3, unsigned")
        .finding("out-of-bounds", "offset 17179869180");
    program("device_load 0, i32, x, r2, r4_r5, 0, signed").finding("out-of-bounds", "leads to no buffer");
    checked("threadgroup_load i32, xy, r2_r3, 0, 8191")
        .finding("out-of-bounds", "offset 32768 is outside threadgroup memory");
    checked("stack_store i8, 1, 2, 0, 1, 0; stack_load r2, i32, 1, 0, x, 4, 4, 0")
        .finding("out-of-bounds", "the stack, which has 4 bytes");
}

#[test]
fn control_that_leaves_the_code_is_a_bad_call() {
    program("jmp_exec_any pc+500").finding("bad-call", "a jump leads out of the code");
    program("call pc-2").finding("bad-call", "a call leads out of the code");
    program("mov_imm r5, 3; call r5").finding("bad-call", "a call leads to 0x3, where no instruction starts");
    program("call f; stop; f: mov_imm r1, 999; ret r1").finding("bad-call", "a return leads to 0x3e7");
    program("get_sr r5, sr52; call r5").finding("bad-call", "to 0x0 in one lane and to 0x1 in another");
    Run { text: "wait 0\n".into(), ..program("") }.finding("bad-call", "with no `stop`");
}

#[test]
fn what_does_not_end_meets_a_limit() {
    let found = program("call f; stop; f: call f").grid(32, 1000).finding("stack-overflow", "more than 1024 deep");
    assert_eq!((found.count, found.side.stack[1].function.as_deref()), (1, Some("f")));
    program("l: stack_store i8, 1, 2, 0, 30000, 0; jmp_exec_any l").finding("stack-overflow", "beyond its 1024 KiB");
    program("stack_store i8, 1, 2, 0, 20000, 0").grid(1024, 1).finding("stack-overflow", "beyond its 64 KiB");
    checked("stack_store i8, 1, 2, 0, -1, 0").finding("stack-overflow", "4 bytes of stack are released, but only 0");
    program("l: jmp_exec_any l").with(|request| request.max_steps = Some(500)).finding("step-limit", "after 500 steps");
}

#[test]
fn all_threads_must_meet_at_one_barrier() {
    let below = |limit: u32, rest: &str| {
        program(&format!(
            "mov_imm r0l, 0; get_sr r2, sr51; if_icmp r0l, ult, r2, {limit}, 1; threadgroup_barrier; {rest}"
        ))
        .grid(40, 1)
    };
    below(7, "").finding(
        "barrier-divergence",
        "only 7 of a workgroup's 40 invocations reach this barrier: invocation (7, 0, 0) has ended",
    );
    let found = below(32, "else_icmp r0l, ueq, 0, 0, 1; threadgroup_barrier")
        .finding("barrier-divergence", "(32, 0, 0) waits at another");
    assert_eq!(found.other.unwrap().subgroup, 1);
    assert_clean(below(0, ""));
    assert_clean(below(40, ""));
}

#[test]
fn a_result_must_be_waited_for() {
    let found =
        checked(&format!("{LOAD}; wait 0; iadd r3, r2h, 1")).finding(UNINITIALIZED, "`r2h` is read before `wait 1`");
    assert_eq!((found.count, found.side.stack[0].offset, found.other.unwrap().stack[0].offset), (32, 10, 0));
    checked(&format!("{LOAD}; mov r2, 0")).finding(UNINITIALIZED, "`r2` is written before `wait 1`");
    checked(&format!("{LOAD}; stack_store i8, 1, 2, 0, 1, 0; stack_store i32, 1, 0, x, 4, r2, 0, 0"))
        .finding(UNINITIALIZED, "before `wait 1`");
    checked("mov r3, 1; atomic add, 0, r2, u0_u1, 0, signed, r3, 1, 0, 1, 4, 2; mov r3, r2")
        .finding(UNINITIALIZED, "before `wait 0`");
    assert_clean(checked(&format!("{LOAD}; mov r3, 1; wait 1; mov r3, r2")));
    assert_clean(program(&format!("{LOAD}; mov r3, r2")).words("u0_u1", [0]));
}

#[test]
fn a_register_is_undefined_before_a_write_and_after_a_discard() {
    assert_eq!(
        checked("mov r2, r7").finding(UNINITIALIZED, "`r7` is read before it is written").variable.as_deref(),
        Some("r7")
    );
    checked("mov r7l, 1; iadd r2, r7, 1").finding(UNINITIALIZED, "`r7h` is read before");
    checked("push_exec r0l, 1").finding(UNINITIALIZED, "`r0l` is read before");
    checked("mov r2, u9").finding(UNINITIALIZED, "`u9` is read, but nothing is bound to it");
    checked("mov r2, 1; mov r3, r2.discard; mov r4, r2").finding(UNINITIALIZED, "`r2` is read after `.discard`");
    let partly =
        "mov r0l, 0; get_sr r3, sr52; if_icmp r0l, ult, r3, 30, 1; mov r2, 1; mov r4, r2; pop_exec r0l, 1; mov r4, r2";
    assert_eq!(checked(partly).finding(UNINITIALIZED, "`r2`").count, 2);
    assert_clean(checked("mov r2, 1; iadd r2, r2.discard, r2.discard; mov r3, r2"));
    assert_clean(checked("get_sr r3, sr52; mov r2l, 1; device_store 0, i16, x, r2, u0_u1, r3, unsigned, 0"));
}

#[test]
fn a_copy_takes_its_state_along_and_only_a_use_is_reported() {
    let saved = "stack_store i8, 1, 2, 0, 2, 0; stack_store i16, 1, 0, xy, 4, r7l_r7h, 0, 0; mov r7, 1; stack_load r7, i32, 1, 0, x, 4, 0, 0; wait 0";
    assert_clean(checked(saved));
    checked(&format!("{saved}; iadd r2, r7, 1")).finding(UNINITIALIZED, "`r7` is read before it is written");
    checked(&format!("{saved}; stack_load r2, i32, 1, 0, x, 4, 4, 0; wait 0; not r2, r2"))
        .finding(UNINITIALIZED, "the stack is read at offset 4");
    assert_clean(checked("icmpsel ueq, r2, 0, 0, 1, r7; not r2, r2"));
    checked("icmpsel ueq, r2, 0, 1, 1, r7; not r2, r2")
        .finding(UNINITIALIZED, "`r2` is read, and holds a copy of `r7`");
    assert_clean(checked("threadgroup_load i32, x, r2, 0, 3; mov r3, r2"));
    let found = checked("threadgroup_load i32, x, r2, 0, 3; mov r3, r2; not r3, r3")
        .finding(UNINITIALIZED, "threadgroup memory is read at offset 12");
    assert_eq!(found.side.stack[0].offset, 0);
}

#[test]
fn accesses_race_unless_something_orders_them() {
    let exchange = |between: &str, partner: u32| {
        let text = format!(
            "get_sr r3l, sr51; threadgroup_store i16, x, r3l, 0, r3l; {between}; xor r3l, r3l, {partner}; threadgroup_load i16, x, r2, 0, r3l; not r2, r2"
        );
        checked(&text).grid(64, 1)
    };
    exchange("", 32).finding("data-race", "threadgroup memory at offset 64 races with a read by another subgroup");
    exchange("", 1).finding("data-race", "another lane of the same subgroup");
    assert_clean(exchange("threadgroup_barrier", 32));
    assert_clean(exchange("memory_barrier 1, 2, 9", 1));
    checked("mov r2, 1; device_store 0, i32, x, r2, u0_u1, 0, signed, 0")
        .grid(1, 2)
        .finding("data-race", "by another workgroup");
}

#[test]
fn barriers_around_an_atomic_flag_order_two_threadgroups() {
    let message = |fence: &str| {
        let text = format!(
            "mov r0l, 0; get_sr r3, sr0; mov r4, 1; if_icmp r0l, ueq, r3, 0, 1; device_store 0, i32, x, r4, u0_u1, 1, signed, 0; pop_exec r0l, 1
             {fence}; atomic add, 0, r2, u0_u1, 0, signed, r4, 1, 0, 1, 4, 2; wait 0; {fence}; device_load 0, i32, x, r2, u0_u1, 1, signed"
        );
        checked(&text).grid(1, 2)
    };
    message("").finding("data-race", "a read of the buffer `u0_u1` at offset 4 races with a write");
    assert_clean(message("memory_barrier 1, 2, 9"));
}

#[test]
fn a_read_of_an_inactive_lane_counts_unless_a_selection_passes_it_over() {
    let reading = |rest: &str| checked(&format!("get_sr r3, sr52; simd_shuffle r2, r3, 20; {rest}")).grid(8, 1);
    for rest in ["", "not r2, r2", "icmpsel ueq, r2, 0, 0, r2, 0"] {
        assert_eq!(reading(rest).finding("inactive-lane-read", "lane 20, which is empty").count, 8);
    }
    assert_clean(reading("icmpsel ueq, r2, 0, 0, 0, r2; not r2, r2"));
    checked("mov r0l, 0; get_sr r3, sr52; if_icmp r0l, ugt, r3, 0, 1; simd_shuffle r2, r3, 0")
        .finding("inactive-lane-read", "lane 0, which is not active");
}
