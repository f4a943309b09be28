//! The second tier: MLIR 22's own tools and `spirv-val`.

mod support;

use std::io::Write;
use std::process::{Command, Stdio};

use lanescope_spirv::Module;

use support::canonical::assert_equivalent;
use support::functions::{EXITS, MIXED_WITH_CAST, NESTED_LOOPS, function};
use support::{ADDITIONS, OPERATIONS, STRUCTURE, expanded, print, read};

#[track_caller]
fn peer(command: &str, input: &[u8]) -> Vec<u8> {
    let mut words = command.split(' ');
    let mut child = Command::new(words.next().unwrap())
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("`{command}` must be on the PATH: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "`{command}` says: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[track_caller]
fn serialized(text: &str) -> Module {
    let binary = peer("mlir-translate-22 --no-implicit-module --serialize-spirv", text.as_bytes());
    lanescope_spirv::read("theirs.spv", &binary).unwrap()
}

#[track_caller]
fn assert_valid(module: &Module) {
    peer("spirv-val -", &lanescope_spirv::to_bytes(module.words()));
}

#[test]
fn each_form_that_mlir_prints_reads_as_mlir_serializes_it() {
    for text in [OPERATIONS, STRUCTURE].map(expanded) {
        let theirs = serialized(&text);
        assert_equivalent(&read(&text), &theirs);
        for flags in [
            "",
            " --mlir-print-op-generic",
            " --mlir-print-debuginfo",
            " --mlir-print-op-generic --mlir-print-debuginfo --mlir-print-local-scope",
        ] {
            let reprinted = peer(&format!("mlir-opt-22{flags}"), text.as_bytes());
            assert_equivalent(&read(&String::from_utf8(reprinted).unwrap()), &theirs);
        }
    }
}

#[test]
fn mlir_takes_what_we_print() {
    let text = print(&read(OPERATIONS));
    assert_equivalent(&serialized(&text), &read(&text));
    for module in [read(STRUCTURE), function("", EXITS), function("", NESTED_LOOPS), function("", MIXED_WITH_CAST)] {
        let text = print(&module);
        assert_valid(&serialized(&text));
        assert_equivalent(&serialized(&text), &read(&text));
    }
}

#[test]
fn spirv_val_takes_what_we_read() {
    for text in [STRUCTURE, ADDITIONS] {
        assert_valid(&read(text));
        assert_valid(&read(&print(&read(text))));
    }
}
