use crate::flows;

#[test]
fn a_call_needs_what_its_callee_reads_and_a_return_what_its_caller_does() {
    let flows = flows(
        "compute inner:
         device_load 0, i32, xy, r11_r12, r14_r15, 0, unsigned
         wait 0
         ret r1
         compute outer:
         mov r23, r1
         call inner
         mov r1, r23
         ret r1
         compute shader:
         mov r14, u2
         mov r15, u3
         mov_imm r12, 7
         mov_imm r30l, 7
         call outer
         device_store 0, i16, x, r30l, u0_u1, r12, unsigned, 0
         stop",
    );
    let [inner, outer, kernel] = &flows[..] else { panic!("{flows:?}") };
    assert_eq!(inner.live, [10, 4, 4]);
    assert_eq!(outer.live, [8, 10, 6, 6]);
    assert_eq!(kernel.live, [2, 4, 6, 5, 9, 3, 0]);
    assert_eq!(outer.calls, [(1, Some(0))]);
    let inputs: Vec<_> = kernel.inputs.iter().map(|input| (&*input.slot, input.is_address)).collect();
    assert_eq!(inputs, [("u0_u1", true), ("u2_u3", true)]);
}

#[test]
fn recursion_saves_and_restores() {
    let flows = flows(include_str!("../../../../examples/fibonacci.agx"));
    assert_eq!(flows[0].live, [7, 7, 5, 3, 5, 5, 7, 7, 7, 7, 7, 5, 3, 5, 7, 7, 7, 7]);
    assert_eq!(flows[0].calls, [(6, Some(0)), (10, Some(0))]);
    assert_eq!(flows[1].live, [1, 3, 5, 7, 4, 0]);
}

#[test]
fn a_call_through_a_register_follows_the_convention() {
    let flows = flows(
        "compute pair:
         iadd r13, r11, 1
         iadd r12, r13, 1
         mov_imm r11, 0
         ret r1
         compute shader:
         mov_imm r23, 0
         mov_imm r11, 0
         mov_imm r12, 0
         mov_imm r5, 0
         call r5
         iadd r2, r23, r13
         stop",
    );
    assert_eq!(flows[0].live, [6, 6, 6, 6]);
    assert_eq!(flows[1].live, [2, 4, 6, 8, 12, 6, 0]);
    assert_eq!(flows[1].calls, [(4, None)]);
}
