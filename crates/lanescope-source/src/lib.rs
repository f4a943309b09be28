//! Text as people hand it over, and messages that point into it. Nothing here knows about GPUs.

#![forbid(unsafe_code)]

mod demangle;
mod diagnostic;
pub mod encoding;
mod file;
pub mod hex_dump;
mod lines;
mod nearest;
pub mod paste;
pub mod preprocess;
mod render;
mod stack;

pub use demangle::demangle;
pub use diagnostic::{Diagnostic, Label, Place, Severity, counted, io_cause};
pub use file::{SourceFile, Span};
pub use lines::numbered_lines;
pub use nearest::{nearest, nearest_within};
pub use render::Colour;
pub use stack::{on_own_stack, start_on_own_stack};
