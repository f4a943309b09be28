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

use lanescope_glsl::Source;

use crate::front::{DebugInfo, Goal, Request};
use crate::inspect::detect::Language;
use crate::{Diagnostic, Module};

/// A text that holds a `spirv.module`, such as the whole output of a pipeline, and how to read it.
#[derive(Clone, Debug)]
pub struct Program {
    source: Source,
    entry: Option<String>,
    debug: DebugInfo,
    goal: Goal,
}

/// What [`Program::compile`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// There is one unless a diagnostic is an error.
    pub module: Option<Module>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Program {
    /// Takes the text in any encoding. The path names it in messages and need not exist.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self { source: Source::new(path, text), entry: None, debug: DebugInfo::Names, goal: Goal::Module }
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
        self.debug = DebugInfo::Lines;
        self
    }

    /// Refuses a module whose entry point is still an attribute, and names the pass that finishes it.
    pub fn needing_kernel(mut self) -> Self {
        self.goal = Goal::Kernels;
        self
    }

    /// Gives the module, or the errors. Any thread may call it, however small its stack.
    pub fn compile(&self) -> Compiled {
        let request = Request {
            entry: self.entry.as_deref(),
            debug: self.debug,
            goal: self.goal,
            ..Request::new(Language::Mlir, std::slice::from_ref(&self.source))
        };
        let (module, product) = request.compile_to_module();
        Compiled { module, diagnostics: product.diagnostics }
    }
}

impl Module {
    /// The module as one `spirv.module`, which MLIR 22 accepts if it has everything that the module uses.
    pub fn to_mlir(&self) -> Result<String, Diagnostic> {
        lanescope_mlir::print(&self.0)
    }
}
