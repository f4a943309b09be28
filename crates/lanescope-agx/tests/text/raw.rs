use lanescope_agx::Stats;

use crate::{FIBONACCI, assemble, commented, outline, read};

fn outline_of(text: &str) -> String {
    outline(&read(&assemble(text)))
}

#[test]
fn functions_start_at_call_targets_and_after_padding() {
    assert_eq!(outline_of("call f; stop; f: wait 0; ret r1"), "shader: 0:call 6:stop function_8: 8:wait a:ret");
    assert_eq!(outline_of("ret r1; trap; trap; wait 0; stop; trap"), "function_0: 0:ret shader: 6:wait 8:stop");
    assert_eq!(outline_of("stop; wait 0; trap; wait 1"), "shader: 0:stop 2:wait 4:trap 6:wait");
    assert_eq!(
        outline_of("jmp_exec_none a; ret r1; a: ret r1; stop"),
        "function_0: 0:jmp_exec_none 6:ret 8:ret shader: a:stop"
    );
    assert_eq!(outline_of("call pc+2; call pc+100; stop"), "shader: 0:call 6:call c:stop");
    assert_eq!(
        outline(&read(&[assemble("ret r1"), vec![0; 62], assemble("stop")].concat())),
        "function_0: 0:ret shader: 40:stop"
    );
}

#[test]
fn labels_name_the_functions_of_a_listing_without_titles() {
    assert_eq!(outline(&read(b"call twice; stop; twice: ret r1")), "shader: 0:call 6:stop twice: 8:ret");
}

#[test]
fn unknown_bytes_are_shown_and_the_listing_goes_on() {
    let code = read(&[0x38, 0, 0xff, 0xff, 0x88, 0, 0x0e]);
    assert_eq!(outline(&code), "shader: 0:wait 2:<disassembly 4:stop 6:<disassembly");
    assert!(code.warnings.is_empty());
}

#[test]
fn code_that_looks_like_text_is_code() {
    assert_eq!(outline_of("wait 0; wait 0; threadgroup_barrier"), "function_0: 0:wait 2:wait 4:threadgroup_barrier");
    assert_eq!(outline_of("doorbell 65"), "function_0: 0:doorbell");
}

#[test]
fn what_is_no_code_is_named() {
    let error = |bytes: &[u8]| lanescope_agx::read("input", bytes).unwrap_err().message;
    assert_eq!(error(&[]), "this file is empty");
    assert!(error(&[0; 256]).contains("only zeros and padding"));
    assert!(error(&[3, 2, 0x23, 7, 0, 0]).contains("this is SPIR-V"));
    assert!(read(&[0x01, 0xff].repeat(20)).warnings[0].message.contains("later GPU"));
}

#[test]
fn comments_say_what_the_text_hides() {
    let text = commented(&read(FIBONACCI.as_bytes()));
    assert_eq!(text.matches("# fibonacci(unsigned int)").count(), 4, "{text}");
    assert!(text.contains("# claims 8 bytes of stack") && text.contains("# releases 8 bytes of stack"));
    assert!(commented(&read(&[0x69, 0x09, 0x02, 0x02, 0x16, 0x84])).contains("# the offset is scaled by 4"));
}

#[test]
fn statistics_count_one_function() {
    let stats = |text: &str| {
        let shader = &read(&assemble(text)).shaders[0];
        Stats::of(shader, &shader.functions[0])
    };
    assert_eq!(
        stats(FIBONACCI),
        Stats { instructions: 18, bytes: 116, registers: 24, stack_bytes: 8, threads_per_core: 1024 }
    );
    for (register, registers, threads) in [("r51h", 52, 1024), ("r52l", 53, 896), ("r56", 57, 832), ("r116l", 117, 384)]
    {
        let stats = stats(&format!("mov {register}, u200; stop"));
        assert_eq!((stats.registers, stats.threads_per_core), (registers, threads));
    }
    assert_eq!(stats("device_load 0, i32, xyz, r9_r10_r11, u0_u1, 0, signed").registers, 12);
    assert_eq!(stats("call pc+100").registers, 2);
    let claims = [4, 6, -6, -4, -4, 8].map(|words| format!("stack_store i8, 1, 2, 0, {words}, 0\n"));
    assert_eq!(stats(&claims.concat()).stack_bytes, 40);
}
