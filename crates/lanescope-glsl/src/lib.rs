//! GLSL compute shaders, compiled to the same SPIR-V words that glslang makes.

#![forbid(unsafe_code)]
#![expect(clippy::inline_always, reason = "some steps are taken for every token or node, and cost less than a call")]

mod builtins;
mod check;
mod compilation;
mod compile;
mod dump;
mod emit;
mod extension;
mod features;
mod fold;
mod layout;
mod limits;
mod link;
mod options;
mod parse;
mod preprocess;
mod source;
mod tree;

pub use compilation::{AstFile, Compilation, Step};
pub use compile::compile;
pub use options::{BindingShift, DebugInfo, Options, Resource, Stage, Target};
pub use preprocess::{PreprocessedText, has_version_line, preprocess_to_text, starts_with_version_line};
pub use source::{Disk, Files, Source, without_detours};
