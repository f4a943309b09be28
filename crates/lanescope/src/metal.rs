//! Compiles the kernels of a Metal file to the Kernel flavour of SPIR-V, which runs on the CPU but not on Vulkan.
//!
//! ```
//! use lanescope::metal::Program;
//!
//! let program = Program::new("fill.metal", "kernel void fill(device int* x) { *x = VALUE; }");
//! assert_eq!(program.compile().diagnostics[0].message, "`VALUE` is not declared");
//! assert!(program.define("VALUE", "7").compile().module.is_some());
//! ```

use std::path::PathBuf;

use lanescope_glsl::Source;

use crate::front::{DebugInfo, Request};
use crate::inspect::detect::Language;
use crate::{Diagnostic, Module};

/// A file of Metal, and how to compile it.
///
/// `#include` reads the file system: beside the path, then in the folders given. Function constants become
/// specialization constants, which a [launch](crate::KernelChoice) or [`Module::with_constants`] sets.
#[derive(Clone, Debug)]
pub struct Program {
    source: Source,
    entry: Option<String>,
    defines: Vec<String>,
    include_folders: Vec<PathBuf>,
    debug: DebugInfo,
}

/// What [`Program::compile`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// There is one unless a diagnostic is an error.
    pub module: Option<Module>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `#include` has read, for a build script to watch.
    pub included: Vec<PathBuf>,
}

impl Program {
    /// Takes the text in any encoding. The path names it in messages and need not exist.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self {
            source: Source::new(path, text),
            entry: None,
            defines: Vec::new(),
            include_folders: Vec::new(),
            debug: DebugInfo::Names,
        }
    }

    /// Compiles only what this kernel reaches.
    pub fn entry(mut self, kernel: &str) -> Self {
        self.entry = Some(kernel.to_owned());
        self
    }

    /// Defines a macro. The name may be followed by parameters.
    pub fn define(mut self, name: &str, body: &str) -> Self {
        self.defines.push(format!("{name}={body}"));
        self
    }

    /// Adds a folder in which `#include` looks, after those added before.
    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_folders.push(folder.into());
        self
    }

    /// Puts the source and its lines into the module, so that the findings of a [run](crate::run) can quote them.
    pub fn with_lines(mut self) -> Self {
        self.debug = DebugInfo::Lines;
        self
    }

    /// Gives the module, or the errors. Any thread may call it, however small its stack.
    pub fn compile(&self) -> Compiled {
        let request = Request {
            entry: self.entry.as_deref(),
            defines: &self.defines,
            include_folders: &self.include_folders,
            debug: self.debug,
            ..Request::new(Language::Metal, std::slice::from_ref(&self.source))
        };
        let (module, product) = request.compile_to_module();
        Compiled { module, diagnostics: product.diagnostics, included: product.included }
    }
}
