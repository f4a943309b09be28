//! SPIR-V modules.

use std::path::Path;

use lanescope_agx::kernel::FixedConstant;
use lanescope_glsl::Source;
use lanescope_source::io_cause;

use crate::front::{DebugInfo, Request};
use crate::inspect::{detect, input};
use crate::{Diagnostic, Severity};

/// A SPIR-V module: what every source language becomes, and what every runner starts from.
#[derive(Clone, Debug)]
pub struct Module(
    pub(crate) lanescope_spirv::Module,
    /// The values that it was made with. Its words no longer show them, and machine code records them.
    pub(crate) Vec<FixedConstant>,
);

impl Module {
    pub(crate) fn new(module: lanescope_spirv::Module) -> Self {
        Self(module, Vec::new())
    }

    /// Reads a file as `lanescope run` does: GLSL, Metal, WGSL, MLIR, or SPIR-V in any form. The module keeps its lines, so
    /// that findings can quote them.
    ///
    /// The error is the first, and warnings are dropped. Each language's `Program` gives them all, and takes options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (path, name) = (path.as_ref(), path.as_ref().to_string_lossy());
        let unread = |error| Diagnostic::error(format!("cannot read this file: {}", io_cause(&error))).in_file(&*name);
        let units = [Source::new(path, input::read_file(path).map_err(unread)?)];
        let Some(language) = detect::language(path, &units[0].bytes) else {
            return Self::read(&name, &units[0].bytes)
                .map_err(|error| detect::unsupported_language(&name).unwrap_or(error));
        };
        let request = Request { debug: DebugInfo::Lines, ..Request::new(language, &units) };
        request.check_stages()?;
        let (module, product) = request.compile_to_module();
        let mut errors = product.diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        module.ok_or_else(|| errors.next().expect("a compiler gives a module or an error"))
    }

    /// Reads SPIR-V in whatever form the bytes have. `name` is what diagnostics call the input.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        lanescope_spirv::read(name, bytes).map(Self::new)
    }

    /// Finds the first fault in the module. What `spirv-val` accepts always passes.
    ///
    /// ```
    /// let module = lanescope::Module::read("a.spvasm", b"OpCapability Shader")?;
    /// assert_eq!(module.validate().unwrap_err().message, "the module has no OpMemoryModel");
    /// # Ok::<(), lanescope::Diagnostic>(())
    /// ```
    pub fn validate(&self) -> Result<(), Diagnostic> {
        lanescope_spirv::validate(&self.0, None)
    }

    /// All words, header included.
    pub fn words(&self) -> &[u32] {
        self.0.words()
    }

    /// The contents of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        lanescope_spirv::to_bytes(self.words())
    }
}
