//! What a caller asks of the compiler, and what it gets.

use std::path::PathBuf;

use lanescope_source::Diagnostic;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub kernels: Kernels,
    /// Each is `NAME` or `NAME=BODY`, as after `-D`.
    pub defines: Vec<String>,
    pub include_folders: Vec<PathBuf>,
    pub debug: DebugInfo,
    /// Give the text of the syntax tree in place of the module.
    pub wants_tree: bool,
}

/// The kernels to compile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kernels {
    #[default]
    All,
    /// The one kernel that the source must have.
    Only,
    /// This kernel. Functions that it does not reach are not checked.
    Named(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    #[default]
    Names,
    /// Also the source and the line of each instruction.
    Lines,
}

#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// The module, unless a diagnostic is an error or the tree was asked for.
    pub words: Option<Vec<u32>>,
    pub tree: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `#include` has read.
    pub included: Vec<PathBuf>,
}
