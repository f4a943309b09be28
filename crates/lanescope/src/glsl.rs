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

use lanescope_glsl::{DebugInfo, Disk, Options, Source};

use crate::{Diagnostic, Module};

/// The units of one shader, and how to compile them.
///
/// `#include` needs no `#extension` line, and reads the file system: beside the unit's path, then in the folders given.
#[derive(Clone, Debug, Default)]
pub struct Program {
    units: Vec<Source>,
    target: Option<String>,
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
        self.options.define(&format!("{name}={body}"));
        self
    }

    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.include_folders.push(folder.into());
        self
    }

    /// Takes a name such as `vulkan1.2`. The default is the lowest Vulkan version that the source needs.
    pub fn target(mut self, environment: &str) -> Self {
        self.target = Some(environment.to_owned());
        self
    }

    /// Puts the source and its lines into the module, so that the findings of a [run](crate::run) can quote them.
    pub fn with_lines(mut self) -> Self {
        self.options.debug = DebugInfo::Lines;
        self
    }

    pub fn compile(&self) -> Compiled {
        let target = match self.target.as_deref().map(str::parse).transpose() {
            Ok(target) => target,
            Err(message) => {
                return Compiled { module: None, diagnostics: vec![Diagnostic::error(message)], included: Vec::new() };
            }
        };
        let options = Options { target, implicit_include: true, ..self.options.clone() };
        let compilation = lanescope_glsl::compile(&self.units, &options, &Disk);
        let steps = compilation.units.into_iter().chain(compilation.link);
        let mut diagnostics: Vec<_> = steps.flat_map(|step| step.diagnostics).collect();
        let name = self.units.first().map(Source::name).unwrap_or_default();
        let module = Module::from_compiler(&name, compilation.words, &mut diagnostics);
        Compiled { module, diagnostics, included: compilation.included }
    }
}
