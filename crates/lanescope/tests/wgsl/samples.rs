//! The sample files, which the second tier uses too.

use std::fs;
use std::path::Path;

use lanescope::Module;
use lanescope::wgsl::Program;

/// The name and text of each file in a folder beside this one.
pub(crate) fn samples(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wgsl").join(folder);
    let read = |file: fs::DirEntry| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap());
    let mut samples: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect();
    samples.sort();
    assert!(!samples.is_empty());
    samples
}

/// The `KEY=VALUE` pairs on the line that starts with this comment.
pub(crate) fn pairs<'t>(text: &'t str, comment: &str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let line = text.lines().find_map(|line| line.strip_prefix(comment)).unwrap_or_default();
    line.split_whitespace().map(|pair| pair.split_once('=').unwrap())
}

/// A sample kernel, with the overrides that it sets.
pub(crate) fn program(name: &str, text: &str) -> Program {
    pairs(text, "// set:").fold(Program::new(name, text), |program, (key, value)| program.constant(key, value))
}

#[track_caller]
pub(crate) fn module(program: &Program) -> Module {
    let compiled = program.compile();
    compiled.module.unwrap_or_else(|| panic!("{}", compiled.diagnostics[0]))
}
