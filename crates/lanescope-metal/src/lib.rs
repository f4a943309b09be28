//! The Metal front end: C++ with address spaces and vectors, compiled to the Kernel flavour of SPIR-V.
//!
//! Tokens become a `syntax` tree, in which a template is still a template. The checker reads that tree once for each
//! instantiation and builds a `program`, which holds no names, overloads or implicit conversions any more.

#![forbid(unsafe_code)]

mod check;
mod compile;
mod dump;
mod emit;
mod evaluate;
mod fault;
mod library;
mod limits;
mod options;
mod parse;
mod preprocess;
mod program;
mod syntax;
mod text;

pub use compile::{compile, compile_with};
pub use options::{Compilation, DebugInfo, Kernels, Options};
