//! A program and all that it becomes, line by line. This serves the explorer and the command line, and is no part of the
//! stable API.
//!
//! A [`Project`] is built into a [`Program`]. That gives a [`Listing`] of each stage, whose rows know their place in the
//! source, and a [`Form`] with a launch that works.

mod agx;
pub mod detect;
mod fill;
mod form;
pub mod input;
mod ir;
mod listing;
mod mlir;
mod numbers;
mod origins;
mod picture;
mod program;
mod project;
mod search;
mod spirv;
mod tree;

pub use form::{Field, Form, FormSlot};
pub use ir::{Pass, Passes};
pub use lanescope_glsl::{Disk, Files, Source, without_detours};
pub use listing::{Block, Cost, Function, Listing, Place};
pub use numbers::Numbers;
pub use origins::Document;
pub use picture::Picture;
pub use program::Program;
pub use project::{Build, Kind, Project, WGSL_TARGET_FOR_THE_ENGINE};
pub use spirv::SpirvStyle;

use crate::Diagnostic;
pub use crate::front::{Code, DebugInfo, Goal, Product, Request};
use crate::run::Data;

/// At least the bytes of data that a text such as `iota:u32:64` spells out, or `None` if it names a file.
pub fn inline_size(text: &str) -> Option<u64> {
    lanescope_launch::Data::inline_size(text)
}

/// The data of a text that names a file, which `source` is, and the bytes that it takes in memory.
pub fn data_with_file(text: &str, source: impl std::io::Read, size: u64) -> Result<(Data, u64), Diagnostic> {
    let data = lanescope_launch::Data::with_file(text, source, size).map_err(crate::ir::refusal)?;
    let size = if let lanescope_launch::Contents::Bytes(bytes) = &data.contents { bytes.len() as u64 } else { 0 };
    Ok((Data(data), size))
}
