use serde_json::json;

use crate::Folder;

const FIBONACCI: &str = "examples/fibonacci.agx";

#[test]
fn code_goes_from_a_listing_to_raw_bytes_and_runs_from_either() {
    let folder = Folder::new();
    folder.run(&format!("asm {FIBONACCI} -o code.bin")).with_status(0);
    folder.run("dis code.bin").with_status(1).saying("give --isa agx");
    folder.run("dis code.bin --isa agx -o code.txt").with_status(0);
    assert_eq!(folder.run("asm code.txt --isa agx -o -").with_status(0).stdout, folder.read("code.bin"));
    for input in [FIBONACCI, "code.txt", "code.bin --isa agx --on agx"] {
        let flags = "--local 3 --groups 2 --bind u0_u1=zeros:24 --print u0_u1 --print r23:i32 --save r11=r11.bin --repeat 2 --check --json";
        let report = folder.run(&format!("run {input} {flags}")).with_status(0).json();
        assert_eq!(report["values"], json!({ "u0_u1": [0, 1, 1, 2, 3, 5], "r23": [0, 1, 2, 3, 4, 5] }));
        assert_eq!(folder.read("r11.bin")[20], 5);
    }
}

#[test]
fn every_repeat_starts_from_the_bound_data() {
    let outcome =
        Folder::new().run("run examples/no-wait.agx --local 1 --bind u0_u1=f32:1.5 --repeat 3 --print u0_u1 --json");
    assert_eq!(outcome.with_status(0).json()["values"]["u0_u1"], json!([3.0]));
}

#[test]
fn piped_text_has_no_comments_unless_they_are_asked_for() {
    let folder = Folder::new();
    let text = |flags: &str| folder.run(&format!("dis {FIBONACCI} {flags}")).with_status(0).text().to_owned();
    assert!(!text("").contains(['#', '\x1b']) && text("--color always").contains('\x1b'));
    assert!(text("--comment --function shader").contains("# fibonacci(unsigned int)"));
    assert!(!text("--function fibonacci").contains("shader"));
}

#[test]
fn json_has_the_statistics_or_the_rows() {
    let folder = Folder::new();
    let stats = json!({
        "name": "_Z9fibonaccij", "demangled": "fibonacci(unsigned int)", "stage": "compute", "offset": 0,
        "instructions": 18, "bytes": 116, "registers": 24, "stack_bytes": 8, "threads_per_core": 1024,
    });
    assert_eq!(folder.run(&format!("dis {FIBONACCI} --stats --json")).json()["functions"][0], stats);
    let rows = json!([{ "offset": 0, "hex": "ffff", "text": null }, { "offset": 2, "hex": "3801", "text": "wait 1" }]);
    assert_eq!(
        folder.run_with_input("dis - --isa agx --json", &[0xff, 0xff, 0x38, 1]).json()["functions"][0]["rows"],
        rows
    );
}

#[test]
fn a_finding_names_the_offset_and_the_line_of_the_listing() {
    let outcome = Folder::new().run("run examples/no-wait.agx --local 2 --bind u0_u1=f32:1,2 --check --json");
    let finding = &outcome.with_status(3).json()["findings"][0];
    let fields =
        ["kind", "variable", "file", "line", "agx_offset", "spirv_offset", "count"].map(|field| finding[field].clone());
    assert_eq!(json!(fields), json!(["uninitialized-read", "r2", "examples/no-wait.agx", 6, 12, null, 2]));
    assert_eq!(finding["other"]["agx_offset"], 4);
}

#[test]
fn what_does_not_fit_machine_code_is_refused_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("air.metallib", b"MTLB\x01\x80\x02\0");
    folder.write("bad.s", "wait 0\nwait 2\n");
    folder.write("texture.s", "dfdx r1, r2\nstop\n");
    let run = "run examples/no-wait.agx --bind u0_u1=zeros:128 --save u0_u1=out";
    for (line, status, words) in [
        ("dis air.metallib -o out", 1, "only AIR"),
        ("run air.metallib", 1, "only AIR"),
        ("asm bad.s -o out", 1, "bad.s:2:6: error"),
        ("asm air.metallib -o out", 1, "a binary already"),
        ("run texture.s --save r1=out", 1, "cannot execute `dfdx` at offset 0x0"),
        ("dis examples/no-wait.agx --raw-id", 2, "this is Apple GPU code"),
        ("dis examples/no-wait.agx --style glslang", 2, "this is Apple GPU code"),
        ("dis examples/no-wait.agx --isa spirv", 1, "not a SPIR-V"),
        ("dis examples/no-wait.agx --function absent -o out", 1, "there are `shader`"),
        ("dis examples/saxpy.spvasm --stats", 2, "this is SPIR-V"),
        ("compile examples/no-wait.agx -o out", 1, "Apple GPU code already"),
        (&format!("{run} --on cpu"), 2, "only with `--on agx`"),
        (&format!("{run} --subgroup 16"), 1, "always have 32 lanes"),
        (&format!("{run} --push u32:1"), 1, "no push constants"),
        (&format!("{run} --spec 0=1"), 1, "no specialization constants"),
        (&format!("{run} --print u2_u3"), 1, "is not bound"),
    ] {
        folder.run(line).with_status(status).saying(words);
        assert!(!folder.path("out").exists(), "{line}");
    }
}

#[test]
fn a_uniform_that_nothing_is_bound_to_gets_a_warning() {
    let outcome = Folder::new().run_with_input("run - --print r2", b"iadd r2, u4, u5h\nstop\n");
    outcome.with_status(0).saying("warning: nothing is bound to u4, u5h, which the code reads as 0");
}
