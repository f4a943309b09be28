//! GLSL compute shaders, compiled to the same SPIR-V words that glslang makes.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod extension;
mod layout;
mod limits;
mod options;
mod preprocess;
mod tree;

pub use options::{DebugInfo, Language, MacroFlag, Options, Stage, Target};
