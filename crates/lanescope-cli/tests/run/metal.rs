//! Metal on the command line, and the conventions of the modules that its compiler makes.

use serde_json::{Value, json};

use crate::{Folder, Outcome};

const ADD: &str = "--entry add --local 2 --bind data=u32:1,3";
const KERNEL: &str = "kernel void fill(device int* out) { *out = 1; }\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("conventions.spvasm", include_str!("metal/conventions.spvasm"));
    folder
}

fn run(flags: &str) -> Outcome {
    folder().run(&format!("run conventions.spvasm {flags}"))
}

#[track_caller]
fn values(flags: &str) -> Value {
    run(&format!("{flags} --print 0 --json --check")).with_status(0).json()["values"]["0"].take()
}

#[test]
fn setting_a_constant_defines_it_and_signs_show() {
    assert_eq!(values(&format!("{ADD} --spec has_bias=0")), json!([2, 6]));
    assert_eq!(values(&format!("{ADD} --spec 0=0 --spec gain=-5 --spec spare=1.5")), json!([-5, -15]));
    assert_eq!(values(&format!("{ADD} --spec 0=1 --spec 20=0 --spec step=-1 --bind 2=i32:4,-4")), json!([3, -5]));
}

#[test]
fn only_a_constant_that_is_used_and_not_asked_about_gets_a_warning() {
    run(ADD).with_status(0).saying("warning: function constant 0 (`has_bias`) is not set, so it is 0");
    run(&format!("{ADD} --spec 0=1 --bind bias=zeros:8")).saying("function constant 1 (`step`) is not set");
    assert_eq!(run(&format!("{ADD} --spec 0=0 --print 0")).stderr, "");
}

#[test]
fn lists_leave_out_gaps_and_hidden_constants() {
    run(&format!("{ADD} --bind 7=zeros:4"))
        .saying("it has buffer 0 (`data`), buffer 2 (`bias`), the threadgroup argument `scratch`\n");
    run(&format!("{ADD} --spec 65556=1"))
        .with_status(1)
        .saying("it has 0 (`has_bias`), 1 (`step`), 20 (`gain`), 3 (`spare`)\n");
    run("--entry laeve").with_status(1).saying("did you mean `leave`?");
}

#[test]
fn touching_what_is_not_bound_is_an_error_at_its_line() {
    run(&format!("{ADD} --spec 0=1"))
        .with_status(1)
        .saying("conventions.spvasm:8: error: nothing is bound to buffer 2 (`bias`)");
    let rare = "--entry add --local 1 --spec 0=0 --bind 0=i32:100";
    for check in ["", "--check"] {
        run(&format!("{rare} {check}"))
            .with_status(1)
            .saying(":9: error: nothing is bound to the threadgroup")
            .saying("--bind scratch=local:4");
    }
    assert_eq!(values(&format!("{rare} --bind scratch=local:4")), json!([200]));
}

#[test]
fn a_finding_in_a_built_in_function_is_on_its_callers_line() {
    let flags = "--entry add --local 2 --spec 0=1 --spec 1=0 --bind 0=zeros:8 --bind bias=zeros:4";
    let outcome = run(flags).with_status(3).saying("(1, 0, 0) reads, in `load(int const MTLdevice*)`");
    assert!(outcome.stderr.starts_with("conventions.spvasm:8: error"), "{}", outcome.stderr);
}

#[test]
fn lanes_meet_at_the_merge_block_and_no_sooner() {
    assert_eq!(values("--entry leave --local 3 --bind 0=zeros:12"), json!([32, 31, 32]));
}

#[test]
fn products_are_rounded_before_they_are_added() {
    // (1 + 2^-12)^2 has a last term of 2^-24, which only a fused operation would keep.
    assert_eq!(values("--entry exact --local 1 --bind 0=f32:1.000244140625,-1.00048828125"), json!([0.0, 0.0]));
}

#[test]
fn the_sizes_are_those_of_the_launch() {
    assert_eq!(
        values("--entry sizes --local 3,2 --subgroup 4 --bind 0=zeros:24"),
        json!([42032, 42032, 42032, 42032, 42132, 42132])
    );
}

#[test]
fn compile_fixes_constants_for_good() {
    let folder = folder();
    folder.run("compile conventions.spvasm --spec has_bias=0 --spec gain=-3 -o fixed.spv").with_status(0);
    let outcome = folder.run(&format!("run fixed.spv {ADD} --print 0")).with_status(0);
    assert_eq!((outcome.text(), outcome.stderr.as_str()), ("0: i32[2]\n  [0]  -3  -9\n", ""));
    folder.run(&format!("run fixed.spv {ADD} --spec gain=1")).with_status(1).saying("it has 1 (`step`), 3 (`spare`)\n");
}

#[test]
fn metal_is_known_by_content_name_or_flag_and_refused_for_vulkan() {
    let folder = Folder::new();
    folder.write("a.txt", format!("// Ported from an @compute shader.\n{KERNEL}"));
    folder.write("a.metal", "int one() { return 1; }");
    folder.write("plain.txt", "int one() { return 1; }");
    for input in ["a.txt", "a.metal", "plain.txt --lang metal", "-"] {
        let text = if input == "-" { KERNEL } else { "" };
        let outcome = folder.run_with_input(&format!("compile {input} --target-env vulkan1.3"), text.as_bytes());
        outcome.with_status(1).saying("Metal cannot be compiled for Vulkan").saying("Kernel flavour");
    }
    folder.run("compile a.metal a.txt").with_status(2).saying("a Metal program is one file");
}
