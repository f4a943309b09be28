use crate::kernel;

/// Each block as its rows, and the first rows of its successors.
#[track_caller]
fn check(body: &str, expected: &str) {
    let blocks = kernel(body).blocks;
    let shown = blocks.iter().map(|block| {
        let successors: Vec<_> = block.successors.iter().map(|&next| blocks[next].rows.start).collect();
        format!("{:?}{successors:?}", block.rows)
    });
    assert_eq!(shown.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn an_if_branches_without_a_jump() {
    check(
        "if_icmp r0l, ult, r2, 4, 1
         mov_imm r3, 1
         pop_exec r0l, 1
         stop",
        "0..1[1, 2] 1..2[2] 2..4[]",
    );
}

#[test]
fn an_else_makes_a_diamond_whatever_jumps_skip_its_sides() {
    check(
        "if_icmp r0l, ult, r2, 4, 1
         jmp_exec_none other
         mov_imm r3, 1
         other:
         else_fcmp r0l, eq, 0.0, 0.0, 1
         jmp_exec_none join
         mov_imm r3, 2
         join:
         pop_exec r0l, 1
         stop",
        "0..2[2, 3] 2..3[6] 3..6[6] 6..8[]",
    );
}

#[test]
fn an_else_with_a_test_branches_again() {
    check(
        "if_icmp r0l, seq, r2, 0, 2
         mov_imm r3, 1
         else_icmp r0l, seq, r2, 1, 2
         mov_imm r3, 2
         else_icmp r0l, seq, 0, 0, 2
         mov_imm r3, 3
         pop_exec r0l, 2
         stop",
        "0..1[1, 2] 1..2[6] 2..3[3, 4] 3..4[6] 4..6[6] 6..8[]",
    );
}

#[test]
fn a_count_in_r0l_breaks_or_continues_a_loop() {
    check(
        "push_exec r0l, 2
         round:
         icmpsel seq, r0l, r2, 9, 2, 0
         pop_exec r0l, 0
         if_icmp r0l, seq, r2, 5, 1
         mov_imm r0l, 2
         pop_exec r0l, 1
         iadd r3, r3, r2
         while_icmp r0l, ult, r2, 20, 2
         jmp_exec_any round
         pop_exec r0l, 2
         stop",
        "0..1[1] 1..3[3, 9] 3..4[4, 5] 4..5[7] 5..7[7] 7..9[1, 9] 9..11[]",
    );
}

#[test]
fn lanes_that_nothing_wakes_go_to_the_end() {
    check("if_icmp r0l, ult, r2, 4, 1\n mov_imm r3, 1\n stop", "0..1[1, 2] 1..2[2] 2..3[]");
}

#[test]
fn a_jump_past_a_pop_is_an_edge() {
    check(
        "if_icmp r0l, ult, r2, 4, 1
         jmp_exec_none end
         mov_imm r3, 1
         pop_exec r0l, 1
         end:
         stop",
        "0..2[2, 3, 4] 2..3[3] 3..4[4] 4..5[]",
    );
}

#[test]
fn a_jump_leads_to_the_row_that_it_lands_in_or_nowhere() {
    check("mov_imm r3, 1\n jmp_exec_any 0x2\n stop", "0..2[0] 2..3[]");
    check("mov_imm r3, 1\n jmp_exec_any 0x4000\n stop", "0..2[] 2..3[]");
}
