//! Reading and printing, from the outside.

mod canonical;
mod files;
mod limits;
mod origins;
#[cfg(feature = "peer-tests")]
mod peers;
mod printing;
mod properties;
mod reading;

use lanescope_mlir::Options;
use lanescope_spirv::{KhronosStyle, Module, Selection};

const OPERATIONS: &str = include_str!("../modules/operations.mlir");
const STRUCTURE: &str = include_str!("../modules/structure.mlir");
const ADDITIONS: &str = include_str!("../modules/additions.mlir");

/// Gives each name in `spirv.{A B}` a line of its own.
fn expanded(text: &str) -> String {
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
fn read(text: &str) -> Module {
    lanescope_mlir::read("a.mlir", expanded(text).as_bytes(), Options::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[track_caller]
fn refusal(text: impl AsRef<[u8]>) -> String {
    lanescope_mlir::read("a.mlir", text.as_ref(), Options::default()).expect_err("it is read").to_string()
}

#[track_caller]
fn print(module: &Module) -> String {
    lanescope_mlir::print(module).unwrap_or_else(|error| panic!("{error}"))
}

fn in_module(contents: &str) -> String {
    format!("spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {{\n{contents}\n}}\n")
}

fn listing(module: &Module) -> String {
    let mut text = Vec::new();
    lanescope_spirv::print_khronos(module, &Selection::everything(), KhronosStyle::default(), &mut text).unwrap();
    String::from_utf8(text).unwrap().lines().flat_map(|line| [line.trim(), "\n"]).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
