//! Compiles GPU compute kernels, runs them on the CPU, and tells where they race or overrun. It needs no GPU and no SDK.
//!
//! | To | Use |
//! |---|---|
//! | Compile a file of any language, or read SPIR-V | [`Module::open`] |
//! | Compile with options | The `Program` of [`glsl`], [`metal`], [`wgsl`] or [`mlir`] |
//! | Run a kernel | [`run`] |
//! | Learn its buffers and constants | [`reflect`] |
//! | Get or read machine code for an Apple GPU | [`AgxCode`] |
//! | Run an AmberScript file | [`amber`] |
//!
//! # Compile in a `build.rs`
//!
//! ```no_run
#![doc = include_str!("../tests/library/build_script.rs")]
//! ```
//!
//! # Run a kernel in a `#[test]`
//!
//! ```no_run
#![doc = include_str!("../tests/library/kernel_test.rs")]
//! ```
//!
//! # Compatibility
//!
//! What these pages show keeps working in later releases. The wording of messages and of listings may change, and so may a
//! result that was wrong. Hidden items, and the `lanescope-*` crates behind this one, make no such promise.

#![forbid(unsafe_code)]

mod agx;
pub mod amber;
mod constants;
mod front;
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
