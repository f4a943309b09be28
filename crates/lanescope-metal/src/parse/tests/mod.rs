mod declarations;
mod errors;
mod expressions;
mod properties;

use std::path::Path;

use crate::Options;
use crate::dump::dump;
use crate::preprocess::preprocess;

/// The dump, and each error after its line.
fn read(source: &str) -> (String, Vec<String>) {
    let run = || {
        let mut text =
            preprocess(Path::new("a.metal"), source.as_bytes(), &Options::default(), &crate::preprocess::Disk).text;
        let arena = bumpalo::Bump::new();
        let (declarations, faults) = super::parse(&mut text, &arena);
        let line = |token| text.sources.position(text.location(token)).unwrap_or_default().line;
        let errors = faults.iter().map(|fault| format!("{}: {}", line(fault.span.first), fault.message));
        (dump(&text, declarations), errors.collect())
    };
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}

/// The dump on one line, with the parts of each node in square brackets.
#[track_caller]
fn tree(source: &str) -> String {
    let (dump, errors) = read(source);
    assert!(errors.is_empty(), "{source}\n{errors:#?}");
    let (mut flat, mut open) = (String::new(), 0);
    for line in dump.lines().skip(1).map(|line| &line[6..]) {
        let depth = (line.len() - line.trim_start().len()) / 2;
        flat.push_str(&if depth > open { " [".to_owned() } else { "]".repeat(open - depth) + "; " });
        flat.push_str(line.trim_start());
        open = depth;
    }
    flat[2..].to_owned() + &"]".repeat(open)
}

/// Each tree must end as wanted, so that a case can declare what it needs first.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|&(source, wanted)| (source, wanted, tree(source)));
    let wrong: Vec<_> = wrong.filter(|(_, wanted, got)| !got.ends_with(wanted)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_dump_has_lines_and_leaves_out_the_header() {
    let (dump, errors) = read("#include <metal_stdlib>\nkernel void k(\n  uint i) {\n  i++;\n}");
    let wanted = "a.metal:
2     declare k: function giving void
2       attribute kernel
3       parameter i: uint
3       block
4         postfix ++
4           i
";
    assert_eq!((dump.as_str(), errors), (wanted, Vec::new()));
}
