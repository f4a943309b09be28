//! SPIR-V modules: reading, printing, assembling, linking and validating.
//!
//! A [`Module`] is checked against the grammar once, when it is made, and never changes. Nothing here is sized by a
//! number that the input merely states, and nothing recurses on the input.

#![forbid(unsafe_code)]

mod binary;
mod definitions;
mod demangle;
mod environment;
mod excerpt;
mod functions;
mod glslang;
mod grammar;
mod id_map;
mod interface;
mod khronos;
mod link;
mod listing;
mod module;
mod number;
mod output;
mod read;
mod section;
mod string;
mod structure;
mod validate;

pub use binary::to_bytes;
pub use environment::Environment;
pub use functions::Selection;
pub use glslang::print_glslang;
pub use khronos::{KhronosStyle, Numbering, print_khronos};
pub use link::{LinkOptions, link};
pub use module::{Instruction, Module, Version};
pub use read::{assemble, assemble_clean, read, read_binary};
pub use spirv as spec;
pub use string::{encode as encode_string, literal_string};
pub use structure::check_structure;
pub use validate::{check_version, validate};
