//! Reads the text of MLIR's `spirv` dialect, in custom or generic form, with function pointers.
//!
//! ```
//! use lanescope::mlir::Program;
//!
//! let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
//!   spirv.func @main() "None" { spirv.Return }
//!   spirv.EntryPoint "GLCompute" @main
//! }"#;
//! let module = Program::new("a.mlir", text).compile().module.unwrap();
//! assert!(module.to_mlir()?.contains("spirv.EntryPoint \"GLCompute\" @main"));
//! # Ok::<(), lanescope::Diagnostic>(())
//! ```

use std::path::PathBuf;

use lanescope_mlir::Options;

use crate::{Diagnostic, Module};

/// A text that holds a `spirv.module`, such as the whole output of a pipeline, and how to read it.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    text: Vec<u8>,
    entry: Option<String>,
    has_lines: bool,
    needs_kernel: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// There is one unless a diagnostic is an error.
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Program {
    /// Takes the text in any encoding. The path names it in messages and need not exist.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), text: text.into(), entry: None, has_lines: false, needs_kernel: false }
    }

    /// Of several modules in the text, takes the one with this entry point.
    pub fn entry(mut self, kernel: &str) -> Self {
        self.entry = Some(kernel.to_owned());
        self
    }

    /// Keeps the lines and the names of variables, for the findings and the slots of a [run](crate::run).
    ///
    /// An operation's line is that of its `loc(...)`, or else its own in this text.
    pub fn with_lines(mut self) -> Self {
        self.has_lines = true;
        self
    }

    /// Refuses a module whose entry point is still an attribute, and names the pass that finishes it.
    pub fn needing_kernel(mut self) -> Self {
        self.needs_kernel = true;
        self
    }

    pub fn compile(&self) -> Compiled {
        let options =
            Options { entry: self.entry.as_deref(), has_lines: self.has_lines, needs_kernel: self.needs_kernel };
        match lanescope_mlir::read(&self.path.to_string_lossy(), &self.text, options) {
            Ok(module) => Compiled { module: Some(Module::new(module)), diagnostics: Vec::new() },
            Err(error) => Compiled { module: None, diagnostics: vec![error] },
        }
    }
}

impl Module {
    /// The module as one `spirv.module`, which MLIR 22 accepts if it has everything that the module uses.
    pub fn to_mlir(&self) -> Result<String, Diagnostic> {
        lanescope_mlir::print(&self.0)
    }
}
