//! Machine code of Apple's G13 GPU, which the M1 and the M2 run.
//!
//! - [`isa`] is the instruction set, and `text` the spelling of one instruction.
//! - [`read`] finds the functions of a container, a listing or raw bytes, and gives a [`Code`].
//! - [`print_listing`] and [`assemble`] go between code and listings, and [`Stats`] measures a function.
//! - [`flow`] finds its blocks and live registers.
//! - [`compile`] makes it from the IR.
//! - [`write_container`] stores it with what a launch must know of a [`kernel`], and [`emulator`] runs it.

#![forbid(unsafe_code)]

mod agx_bin;
mod asm;
mod backend;
mod code;
mod container;
pub mod emulator;
pub mod flow;
pub mod isa;
pub mod kernel;
mod legend;
mod listing;
mod raw;
mod read;
mod register_set;
mod stats;
mod text;

pub use agx_bin::write_container;
pub use asm::{Assembly, assemble, assemble_if_recognized};
pub use backend::compile;
pub use code::{Code, Function, Item, Role, Row, Shader, Stage};
pub use legend::{legend, printable};
pub use listing::{HEX_COLUMNS, ListingStyle, print_listing, remark};
pub use read::{MAX_CODE_BYTES, read, read_if_recognized};
pub use stats::Stats;
pub use text::UNKNOWN;
