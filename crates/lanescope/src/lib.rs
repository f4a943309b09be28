//! A compiler explorer and toolchain for GPU compute kernels.
//!
//! What these pages document keeps working in later releases. The crates behind this one make no such promise.

#![forbid(unsafe_code)]

mod agx;
pub mod amber;
mod constants;
pub mod glsl;
#[doc(hidden)]
pub mod inspect;
mod ir;
pub mod metal;
pub mod mlir;
mod module;
pub mod reflect;
pub mod run;
pub mod wgsl;

pub use agx::AgxCode;
pub use ir::KernelChoice;
pub use lanescope_source::{Diagnostic, Label, Place, Severity};
pub use module::Module;
