use crate::{FIBONACCI, assemble, hex, listing, outline, read, refusal};

#[test]
fn labels_and_all_spellings_of_a_target_agree() {
    let wanted = assemble("wait 0\njmp_exec_none pc+12\njmp_exec_any pc-8\nstop");
    for text in [
        "top: wait 0\njmp_exec_none pc+end\njmp_exec_any pc+top\nend:\nstop",
        "top:wait 0; jmp_exec_none end; jmp_exec_any top; end: stop # done; stop",
        "wait 0 // first\n\tjmp_exec_none 0xE\njmp_exec_any 0\nstop",
        "Main part:\n0: wait 0\n2: jmp_exec_none 0xe\n8: jmp_exec_any pc - 8\nstop",
    ] {
        assert_eq!(assemble(text), wanted, "{text}");
    }
    assert!(refusal("a: wait 0\na: stop").starts_with("input:2:1: error: the label `a` is there twice"));
}

#[test]
fn hex_keeps_hidden_bits_until_the_text_is_edited() {
    let scaled = "690902021684";
    assert_eq!(hex(&assemble(&format!("0: {scaled} threadgroup_load i32, x, r2, r1l, 32"))), scaled);
    assert_eq!(hex(&assemble(&format!("0: {scaled} threadgroup_load i32,x,r2,r1l,0x20"))), scaled);
    assert_eq!(hex(&assemble(&format!("0: {scaled} threadgroup_load i32, x, r3, r1l, 32"))), "690d02021681");
    assert_eq!(hex(&assemble("0: ffff <disassembly failed>\n2: 3800 wait 1")), "ffff3801");
    assert!(refusal("wait 0\n<disassembly failed>\n").contains("need their hex"));
}

#[test]
fn targets_follow_their_rows_when_an_edit_moves_them() {
    let edited = "0: 20c00a000000 jmp_exec_none 0xA\n6: 3800 mov r1, r2\nwait 1\n8: 3801 wait 1\na: 00c0feffffff jmp_exec_any 0x8\n";
    assert_eq!(assemble(edited), assemble("jmp_exec_none b; mov r1, r2; wait 1; a: wait 1; b: jmp_exec_any a"));
    let copied = "0: 3800 wait 0\n2: 3801 wait 1\n2: 3801 wait 1\n4: 00c0feffffff jmp_exec_any 0x2\n";
    assert_eq!(assemble(copied), assemble("wait 0; a: wait 1; wait 1; jmp_exec_any a"));
}

#[test]
fn gaps_become_traps_with_a_warning_where_code_runs_into_them() {
    let warned = |text: &str| {
        let assembly = lanescope_agx::assemble("input", text.as_bytes()).unwrap();
        (hex(&assembly.bytes), assembly.warnings.len())
    };
    assert_eq!(warned("2: 1402 ret r1\n8: 8800 stop"), ("08001402080008008800".to_owned(), 0));
    assert_eq!(warned("0: 3800 wait 0\n4: 8800 stop"), ("380008008800".to_owned(), 1));
    assert!(refusal("3: 3800 wait 0").contains("odd"));
    assert!(refusal("fffffffffffe: 3800 wait 0").contains("256 MiB"));
    assert!(refusal("2000000: 3800 wait 0").contains("16 MiB"));
}

#[test]
fn functions_that_each_count_from_zero_are_laid_one_behind_another() {
    let text = "compute shader prolog:\n0: 3800 wait 0\n2: 8800 stop\n\ncompute shader:\n0: 3801 wait 1\n2: 00c0feffffff jmp_exec_any 0x0\n8: 8800 stop\n";
    assert_eq!(outline(&read(&assemble(text))), "shader: 0:wait 2:stop function_40: 40:wait 42:jmp_exec_any 48:stop");
    assert!(listing(&read(&assemble(text))).contains("0x40"));
    assert_eq!(
        outline(&read(text.as_bytes())),
        "compute shader prolog: 0:wait 2:stop compute shader: 0:wait 2:jmp_exec_any 8:stop"
    );
}

#[test]
fn a_helper_that_is_listed_first_may_lie_last() {
    let text = "compute f:\n40: 1402 ret r1\ncompute shader:\n0: 10c040000000 call 0x40\n6: 8800 stop\n";
    assert_eq!(outline(&read(&assemble(text))), "shader: 0:call 6:stop function_40: 40:ret");
    let grown = text.replace("6: 8800", &format!("{}6: 8800", "wait 0\n".repeat(30)));
    assert!(refusal(&grown).contains("runs into a function"));
}

#[test]
fn a_listing_of_a_listing_is_the_same() {
    let once = listing(&read(FIBONACCI.as_bytes()));
    assert!(once.starts_with("compute _Z9fibonaccij:\n") && once.contains("\n\ncompute shader:\n"));
    assert_eq!(listing(&read(once.as_bytes())), once);
    assert_eq!(assemble(&once), assemble(FIBONACCI));
}
