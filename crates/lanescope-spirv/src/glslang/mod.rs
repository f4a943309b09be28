//! The listing style of `glslang -H`: `12(sum):   6(int) IAdd 10 11`.
//!
//! Nearly every word is printed as a number, and what stands in brackets after an id is a comment.

mod print;
mod read;
mod scanner;
mod spelling;

pub use print::{print_glslang, print_glslang_marked};
pub(crate) use read::{assemble, recognize, title_start};
