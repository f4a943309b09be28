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

use lanescope_metal::{DebugInfo, Kernels, Options};

use crate::{Diagnostic, Module};

/// A file of Metal, and how to compile it.
///
/// `#include` reads the file system: beside the path, then in the folders given. Function constants become
/// specialization constants, which a [launch](crate::KernelChoice) or [`Module::with_constants`] sets.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    text: Vec<u8>,
    options: Options,
}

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
        Self { path: path.into(), text: text.into(), options: Options::default() }
    }

    /// Compiles only what this kernel reaches.
    pub fn entry(mut self, kernel: &str) -> Self {
        self.options.kernels = Kernels::Named(kernel.to_owned());
        self
    }

    /// Defines a macro. The name may be followed by parameters.
    pub fn define(mut self, name: &str, body: &str) -> Self {
        self.options.defines.push(format!("{name}={body}"));
        self
    }

    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.include_folders.push(folder.into());
        self
    }

    /// Puts the source and its lines into the module, so that the findings of a [run](crate::run) can quote them.
    pub fn with_lines(mut self) -> Self {
        self.options.debug = DebugInfo::Lines;
        self
    }

    pub fn compile(&self) -> Compiled {
        let compilation = lanescope_metal::compile(&self.path, &self.text, &self.options);
        let mut diagnostics = compilation.diagnostics;
        let module = Module::from_compiler(&self.path.to_string_lossy(), compilation.words, &mut diagnostics);
        Compiled { module, diagnostics, included: compilation.included }
    }
}
