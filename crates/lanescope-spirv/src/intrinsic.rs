//! The functions that DPC++'s modules import, and that a driver supplies and no module exports.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// Calls a SIMD function with the values of a whole subgroup.
    InvokeSimd,
    /// One of Intel's vector compiler.
    Genx,
}

impl Intrinsic {
    pub fn imported_as(name: &str) -> Option<Self> {
        if name.contains("__builtin_invoke_simd") {
            return Some(Self::InvokeSimd);
        }
        name.starts_with("llvm.genx.").then_some(Self::Genx)
    }
}
