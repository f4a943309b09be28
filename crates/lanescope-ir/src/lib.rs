//! The SSA form that every runner and back end shares.
//!
//! [`lower`] turns one entry point of a SPIR-V module, of either flavour, into a [`Program`]. There, every value is a
//! scalar, every pointer is a [byte address that carries its allocation](mod@pointer), control flow has
//! [structure](function), and every instruction has an [`Origin`]. Calls, recursion and function pointers stay what
//! they are; [`passes`] may inline the calls that allow it.

#![forbid(unsafe_code)]

pub mod builder;
pub mod derivation;
pub mod flow;
pub mod formulas;
pub mod function;
mod graph;
pub mod image;
pub mod interface;
pub mod limits;
mod lower;
pub mod math;
pub mod op;
pub mod origin;
pub mod passes;
pub mod pointer;
mod print;
pub mod printf;
pub mod probe;
pub mod program;
pub mod reflection;
pub mod scalar;
mod types;
pub mod uniformity;
mod verify;

pub use function::{Block, Function, Value};
pub use lower::{Kernels, lower};
pub use op::Op;
pub use print::Line;
pub use program::{FunctionId, GlobalId, Origin, Program};
pub use types::Type;
pub use verify::verify;

/// Why a module cannot become a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    /// The byte offset of the SPIR-V instruction at fault.
    pub offset: Option<u32>,
    /// Where the source uses what is at fault, if the module has lines. The position counts this file as the first.
    pub position: Option<Box<(origin::SourceFile, origin::SourcePosition)>>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), offset: None, position: None }
    }

    fn at(offset: u32, message: impl Into<String>) -> Self {
        Self::new(message).or_at(offset)
    }

    fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::new(format!("{what} is not supported"))
    }

    /// Names a place, unless a more exact one is known.
    fn or_at(self, offset: u32) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}
