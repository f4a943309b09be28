//! WGSL through the public library.

mod files;
mod findings;
mod limits;
mod modules;
#[cfg(feature = "peer-tests")]
mod peers;
mod properties;

use std::fs;
use std::path::Path;

use lanescope::run::{Data, Dispatch, Launch};
use lanescope::wgsl::Program;
use lanescope::{Diagnostic, Module};

/// The name and text of each file in a folder beside this one.
fn samples(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wgsl").join(folder);
    let read = |file: fs::DirEntry| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap());
    let mut samples: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect();
    samples.sort();
    assert!(!samples.is_empty());
    samples
}

/// The `KEY=VALUE` pairs on the line that starts with this comment.
fn pairs<'t>(text: &'t str, comment: &str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let line = text.lines().find_map(|line| line.strip_prefix(comment)).unwrap_or_default();
    line.split_whitespace().map(|pair| pair.split_once('=').unwrap())
}

/// A sample kernel, with the overrides that it sets.
fn program(name: &str, text: &str) -> Program {
    pairs(text, "// set:").fold(Program::new(name, text), |program, (key, value)| program.constant(key, value))
}

#[track_caller]
fn module(program: &Program) -> Module {
    let compiled = program.compile();
    compiled.module.unwrap_or_else(|| panic!("{}", compiled.diagnostics[0]))
}

#[track_caller]
fn error(program: &Program) -> Diagnostic {
    let mut compiled = program.compile();
    assert!(compiled.module.is_none(), "{program:?} compiles");
    compiled.diagnostics.remove(0)
}

fn checked<'m, 't>(module: &'m Module, bindings: impl IntoIterator<Item = (&'t str, &'t str)>) -> Dispatch<'m> {
    Dispatch::new(module, checked_launch(bindings)).unwrap()
}

fn checked_launch<'t>(bindings: impl IntoIterator<Item = (&'t str, &'t str)>) -> Launch {
    let mut launch = Launch::default();
    launch.check = true;
    launch.bindings = bindings.into_iter().map(|(slot, data)| (slot.to_owned(), Data::load(data).unwrap())).collect();
    launch
}
