//! Compiles the compute kernels of a WGSL file to SPIR-V for Vulkan.
//!
//! ```
//! use lanescope::wgsl::Program;
//!
//! let source = "override factor: f32;
//!     @group(0) @binding(0) var<storage, read_write> x: array<f32>;
//!     @compute @workgroup_size(64)
//!     fn scale(@builtin(global_invocation_id) id: vec3u) { x[id.x] *= factor; }";
//! let compiled = Program::new("scale.wgsl", source).constant("factor", "2").compile();
//! assert!(compiled.diagnostics.is_empty());
//! assert_eq!(compiled.module.unwrap().kernels()?, ["scale"]);
//!
//! let compiled = Program::new("scale.wgsl", source).compile();
//! assert_eq!(compiled.diagnostics[0].labels[0].place.line(), Some(1));
//! assert!(compiled.module.is_none());
//! # Ok::<(), lanescope::Diagnostic>(())
//! ```

mod compile;
mod errors;
mod extensions;
mod kernels;
mod lets;
mod limits;
mod lines;
mod mend;
mod overrides;
mod pointers;
mod source;
mod tokens;
mod unsupported;
mod walk;
mod write;

use std::path::PathBuf;

use crate::reflect::Constant;
use crate::{Diagnostic, Module};

/// A file of WGSL, and how to compile it.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    text: Vec<u8>,
    entry: Option<String>,
    constants: Vec<(String, String)>,
    target: Option<String>,
    has_lines: bool,
    keeps_lets: bool,
}

/// What [`Program::compile`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// There is one unless a diagnostic is an error.
    pub module: Option<Module>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Those that the file declares, which [`Module::reflect`] cannot know of.
    pub overrides: Vec<Constant>,
}

impl Program {
    /// Takes the text in any encoding. The path names it in messages and need not exist.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            entry: None,
            constants: Vec::new(),
            target: None,
            has_lines: false,
            keeps_lets: false,
        }
    }

    /// Leaves out every kernel but this one.
    pub fn entry(mut self, kernel: &str) -> Self {
        self.entry = Some(kernel.to_owned());
        self
    }

    /// Sets an `override` by its id or name. The module holds the value, and has no specialization constants.
    pub fn constant(mut self, id_or_name: &str, value: &str) -> Self {
        self.constants.push((id_or_name.to_owned(), value.to_owned()));
        self
    }

    /// Takes a name such as `vulkan1.2`. The default is the lowest Vulkan version that the source needs.
    ///
    /// From `vulkan1.3` on, workgroup memory is zeroed by an initializer and not by code, which [runs](crate::run) faster.
    pub fn target(mut self, environment: &str) -> Self {
        self.target = Some(environment.to_owned());
        self
    }

    /// Puts the source and its lines into the module, so that the findings of a [run](crate::run) can quote them.
    pub fn with_lines(mut self) -> Self {
        self.has_lines = true;
        self
    }

    /// Like [`with_lines`](Self::with_lines), and keeps each `let` in a variable, so that a trace can name it.
    pub fn with_variables(mut self) -> Self {
        self.keeps_lets = true;
        self.with_lines()
    }

    /// Runs on a stack of its own, so any thread may call it.
    pub fn compile(&self) -> Compiled {
        compile::compile(self).unwrap_or_else(|error| Compiled {
            module: None,
            diagnostics: vec![error],
            overrides: Vec::new(),
        })
    }
}
