//! SPIR-V modules: reading, printing, assembling, linking, optimizing and validating.
//!
//! A [`Module`] is checked against the grammar once, when it is made, and never changes. Nothing here is sized by a
//! number that the input merely states, and nothing recurses on the input.

#![forbid(unsafe_code)]
#![expect(clippy::inline_always, reason = "some steps are taken for every word, and cost less than a call")]

mod binary;
mod definitions;
mod demangle;
pub mod dominators;
mod environment;
mod excerpt;
mod functions;
mod glslang;
pub mod grammar;
mod id_map;
mod interface;
mod intrinsic;
mod khronos;
mod link;
mod listing;
mod module;
mod number;
mod optimize;
mod output;
mod read;
mod section;
mod string;
mod structure;
mod validate;

pub use binary::{has_magic_number, to_bytes};
pub use environment::Environment;
pub use functions::{Selection, given_names};
pub use glslang::{print_glslang, print_glslang_marked};
pub use intrinsic::Intrinsic;
pub use khronos::{KhronosStyle, Numbering, print_khronos};
pub use link::{LinkOptions, link};
pub use module::{Instruction, Module, Operand, Role, Version};
pub use number::Format;
pub use optimize::{OptimizeOptions, optimize};
pub use read::{assemble, assemble_clean, read, read_binary};
pub use section::Section;
pub use spirv as spec;
pub use string::{encode as encode_string, encode_source, literal_string, to_vec as string_bytes};
pub use structure::check_structure;
pub use validate::{check_version, validate};
