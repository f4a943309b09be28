//! A dispatch as data: grid, bindings, memory and findings. It knows nothing of how a kernel is run.

#![forbid(unsafe_code)]

mod finding;
mod launch;

pub use finding::{Finding, FindingKind, Side};
pub use launch::{Binding, Contents, Launch};
