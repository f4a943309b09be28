//! The Metal front end: C++ with address spaces and vectors, compiled to the Kernel flavour of SPIR-V.
//!
//! Tokens become a [`syntax`] tree, in which a template is still a template. The checker reads that tree once for each
//! instantiation and builds a [`program`], which holds no names, overloads or implicit conversions any more.

#![forbid(unsafe_code)]

mod compile;
pub mod dump;
pub mod emit;
pub mod evaluate;
pub mod fault;
pub mod library;
pub mod limits;
mod options;
pub mod parse;
pub mod preprocess;
pub mod program;
pub mod syntax;
pub mod text;

pub use compile::compile;
pub use options::{Compilation, DebugInfo, Kernels, Options};
