//! GLSL compute shaders, compiled to the same SPIR-V words that glslang makes.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod extension;
mod layout;
mod limits;
mod options;
mod preprocess;
mod source;
mod tree;

pub use options::{DebugInfo, Options, Stage, Target};
pub use preprocess::{PreprocessedText, preprocess_to_text};
pub use source::{Disk, Files, Source};
