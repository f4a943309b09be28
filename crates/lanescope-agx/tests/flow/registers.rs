use crate::kernel;

#[test]
fn every_half_of_an_operand_counts() {
    let flow = kernel(
        "get_sr r1, sr80
         device_load 0, i32, xyzw, r4_r5_r6_r7, u0_u1, r1, unsigned
         wait 0
         iadd r2l, r4h, r7l
         device_store 0, i16, x, r2l, u0_u1, r1, unsigned, 0
         stop",
    );
    assert_eq!(flow.live, [2, 10, 4, 5, 3, 0]);
}

#[test]
fn a_write_under_a_mask_keeps_the_value_of_other_lanes() {
    let flow = kernel(
        "mov_imm r0l, 0
         mov_imm r3, 1
         if_icmp r0l, ult, u2, 4, 1
         mov_imm r4l, 0
         mov_imm r3, 2
         pop_exec r0l, 1
         device_store 0, i32, x, r3, u0_u1, 0, unsigned, 0
         stop",
    );
    assert_eq!(flow.live, [1, 3, 3, 2, 3, 3, 2, 0]);
}

#[test]
fn what_the_next_round_reads_lives_through_a_loop() {
    let flow = kernel(
        "push_exec r0l, 2
         round:
         iadd r2l, r2l, r5
         mov_imm r3l, 0
         while_icmp r0l, ult, r2l, 20, 2
         jmp_exec_any round
         pop_exec r0l, 2
         stop",
    );
    assert_eq!(flow.live, [4, 4, 5, 4, 4, 1, 0]);
}

#[test]
fn what_the_emulator_cannot_run_has_operands_too() {
    assert_eq!(kernel("mov_imm r2, 0\n dfdx r2, r2\n dfdy r3l, r2\n st_var 1, r2, 0\n stop").live, [2, 2, 3, 2, 0]);
}

#[test]
fn inputs_are_the_slots_of_a_launch() {
    let flow = kernel(
        "iadd r2, u7h, u4
         iadd r2, u4l, u1
         mov r4, u8
         mov r5, u9
         iadd r6_r7, r4_r5, r2
         device_load 0, i32, x, r3, r6_r7, 0, unsigned
         device_store 0, i32, x, r3, u0_u1, 0, unsigned, 0
         stop",
    );
    let inputs: Vec<_> = flow.inputs.iter().map(|input| (&*input.slot, input.is_address)).collect();
    assert_eq!(inputs, [("u0_u1", true), ("u4", false), ("u7h", false), ("u8_u9", true)]);
}
