//! The second tier: the cases that are plain C++ get the same verdicts from clang, which has to be on the PATH.

mod support;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use support::{CXX, CXX_NAMES, Case};

fn clang(source: &str, flags: &str) -> Output {
    let mut command = Command::new("clang-15");
    command.args("-x c++ -std=c++17 -w -Dthread= -".split(' ').chain(flags.split(' ')));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("clang-15 is on the PATH");
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn clang_accepts_and_refuses_the_same_lines() {
    for case in Case::all_in("cxx") {
        let output = clang(&case.source, "-fsyntax-only");
        let log = String::from_utf8_lossy(&output.stderr);
        let first = log.lines().find(|line| line.contains(": error: "));
        let line = first.and_then(|line| line.split(':').nth(1)?.parse::<u32>().ok());
        assert_eq!(line, case.mistake().map(|(line, _)| line), "{}: {log}", case.name);
        assert_eq!(output.status.success(), line.is_none(), "{}: {log}", case.name);
    }
}

#[test]
fn clang_gives_the_same_names() {
    let output = clang(CXX, "-target x86_64-apple-macos -S -emit-llvm -o -");
    let listing = String::from_utf8(output.stdout).unwrap();
    for name in CXX_NAMES {
        assert!(listing.contains(&format!("@{name}(")), "{name} is not in\n{listing}");
    }
}
