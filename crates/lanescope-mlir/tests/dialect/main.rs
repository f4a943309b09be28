//! Reading and printing, from the outside.

mod files;
mod limits;
mod origins;
mod printing;
mod properties;
mod reading;
#[path = "../support/mod.rs"]
mod support;

use lanescope_mlir::Options;
use lanescope_spirv::{KhronosStyle, Module, Selection};

use support::{ADDITIONS, OPERATIONS, STRUCTURE, expanded, print, read};

#[track_caller]
fn refusal(text: impl AsRef<[u8]>) -> String {
    lanescope_mlir::read("a.mlir", text.as_ref(), Options::default()).expect_err("it is read").to_string()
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
