//! SPIR-V modules: reading, printing, assembling, linking and validating.
//!
//! A [`Module`] is checked against the grammar once, when it is made, and never changes. Nothing here is sized by a
//! number that the input merely states, and nothing recurses on the input.

#![forbid(unsafe_code)]
#![allow(dead_code, reason = "not every part has a user yet")]

mod binary;
mod definitions;
mod excerpt;
mod grammar;
mod id_map;
mod khronos;
mod listing;
mod module;
mod number;
mod read;
mod string;
mod structure;

pub use binary::to_bytes;
pub use khronos::Numbering;
pub use module::{Instruction, Module, Version};
pub use read::{assemble, assemble_clean, read, read_binary};
pub use spirv as spec;
pub use string::literal_string;
pub use structure::check_structure;
