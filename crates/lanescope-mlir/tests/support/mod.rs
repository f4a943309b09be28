//! The modules that both tiers use, and the ways to read, print and compare them.

pub(crate) mod canonical;
pub(crate) mod functions;

use lanescope_mlir::Options;
use lanescope_spirv::Module;

pub(crate) const OPERATIONS: &str = include_str!("../modules/operations.mlir");
pub(crate) const STRUCTURE: &str = include_str!("../modules/structure.mlir");
pub(crate) const ADDITIONS: &str = include_str!("../modules/additions.mlir");

/// Gives each name in `spirv.{A B}` a line of its own.
pub(crate) fn expanded(text: &str) -> String {
    let lines = text.lines().flat_map(|line| {
        match line.split_once("spirv.{").and_then(|(before, rest)| Some((before, rest.split_once('}')?))) {
            Some((before, (names, after))) => {
                names.split(' ').map(|name| format!("{before}spirv.{name}{after}\n")).collect()
            }
            None => vec![format!("{line}\n")],
        }
    });
    lines.collect()
}

#[track_caller]
pub(crate) fn read(text: &str) -> Module {
    lanescope_mlir::read("a.mlir", expanded(text).as_bytes(), Options::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[track_caller]
pub(crate) fn print(module: &Module) -> String {
    lanescope_mlir::print(module).unwrap_or_else(|error| panic!("{error}"))
}
