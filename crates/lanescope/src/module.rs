//! SPIR-V modules.

use lanescope_agx::kernel::FixedConstant;

use crate::Diagnostic;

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

    /// From what a compiler has written, if anything. A fault in the words joins its diagnostics.
    pub(crate) fn from_compiler(
        name: &str,
        words: Option<Vec<u32>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        lanescope_spirv::Module::from_words(name, words?).map(Self::new).map_err(|error| diagnostics.push(error)).ok()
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
