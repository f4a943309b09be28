//! GLSL compute shaders, compiled to the same SPIR-V words that glslang makes.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod extension;
mod options;
mod preprocess;

pub use options::{DebugInfo, Language, MacroFlag, Options, Stage, Target};
