//! Compiles GLSL compute shaders to the words that glslang makes.
//!
//! ```
//! use lanescope::glsl::Program;
//!
//! let source = "#version 450
//!     layout(binding = 0) buffer Data { float x[]; };
//!     void main() { x[gl_GlobalInvocationID.x] *= FACTOR; }";
//! let compiled = Program::new().unit("scale.comp", source).define("FACTOR", "2.0").compile();
//! assert!(compiled.diagnostics.is_empty());
//! assert_eq!(compiled.module.unwrap().kernels()?, ["main"]);
//!
//! let compiled = Program::new().unit("scale.comp", source).compile();
//! assert_eq!(compiled.diagnostics[0].labels[0].place.line(), Some(3));
//! assert!(compiled.module.is_none());
//! # Ok::<(), lanescope::Diagnostic>(())
//! ```

use std::path::PathBuf;

use lanescope_glsl::Source;

use crate::front::{DebugInfo, Request};
use crate::inspect::detect::Language;
use crate::{Diagnostic, Module};

/// The units of one shader, and how to compile them.
///
/// `#include` needs no `#extension` line, and reads the file system: beside the unit's path, then in the folders given.
#[derive(Clone, Debug, Default)]
pub struct Program {
    units: Vec<Source>,
    target: Option<String>,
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
    /// One that has no unit yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a unit, in any encoding. The path names it in messages and need not exist.
    pub fn unit(mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        self.units.push(Source::new(path, text));
        self
    }

    /// Defines a macro in every unit. The name may be followed by parameters.
    pub fn define(mut self, name: &str, body: &str) -> Self {
        self.defines.push(format!("{name}={body}"));
        self
    }

    /// Adds a folder in which `#include` looks, after those added before.
    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_folders.push(folder.into());
        self
    }

    /// Takes a name such as `vulkan1.2`. The default is the lowest Vulkan version that the source needs.
    pub fn target(mut self, environment: &str) -> Self {
        self.target = Some(environment.to_owned());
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
            defines: &self.defines,
            include_folders: &self.include_folders,
            target: self.target.as_deref(),
            debug: self.debug,
            ..Request::new(Language::Glsl, &self.units)
        };
        let (module, product) = request.compile_to_module();
        Compiled { module, diagnostics: product.diagnostics, included: product.included }
    }
}
