//! Instructions that watch a kernel's values and change none. Only the CPU engine runs them.
//!
//! They are made during lowering, while each SPIR-V instruction is still one piece, so a probe sees the operation that the
//! user wrote and not the steps of its formula. A program that nobody watches has none but its calls of `printf`.

mod form;

use std::collections::BTreeMap;
use std::sync::Arc;

use cranelift_entity::entity_impl;

pub use self::form::{Field, Form, Leaf, Part};
use crate::GlobalId;
use crate::interface::Number;
use crate::printf::Format;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProbeId(u32);
entity_impl!(ProbeId, "p");

/// The probes that a launch asks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    pub not_finite: bool,
    pub undefined: bool,
    pub traced: Vec<TracedLine>,
    /// Asks for the [events](Event) of a recording. By the module's names for its functions, it has the source's.
    pub recorded: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TracedLine {
    /// The end of a file's path. Without it, the line is in the file that was compiled.
    pub file: Option<String>,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Probe {
    pub purpose: Purpose,
    /// The type of each value. `None` is a boolean, which arrives as an integer.
    pub numbers: Vec<Option<Number>>,
}

#[derive(Clone, Debug)]
pub enum Purpose {
    /// The first `results` values, of which one is not finite, were computed from the others.
    NotFinite {
        operation: Operation,
        results: usize,
    },
    /// The values are operands for which the operation has no defined result.
    Undefined {
        operation: Operation,
        cause: &'static str,
    },
    /// The values are the image's handle, the level and the coordinates of a texel that it does not have.
    OutsideImage {
        writes: bool,
    },
    Print(Format),
    /// The values are the indices of the path, and then what is stored there.
    Trace(Path),
    Record(Event),
}

/// What a recording needs to know beside the stores. No call is inlined in a program that has these.
#[derive(Clone, Debug)]
pub enum Event {
    /// Starts every function. One that is stepped over has no name.
    Enter(Option<String>),
    /// The lanes have come to the probe's line or, if it has none, to its instruction.
    Visit,
    /// The value is the address of private memory, which has this name until the function returns.
    Declare {
        variable: Named,
        shows_contents: bool,
    },
    /// Shared memory or a buffer.
    Memory(GlobalId, Named),
    /// The values are these scalars, which have no address. `id` tells them from the others of their function.
    Assign {
        id: u32,
        scalars: Vec<(String, Leaf)>,
    },
    /// The values are the address of an atomic operation, and what that has left there.
    Update,
    NotANumber,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub form: Arc<Form>,
}

/// An operation as source code spells it.
#[derive(Clone, Debug)]
pub enum Operation {
    Operator(&'static str),
    Function(String),
    /// A function whose values are not its arguments, as they are in other lanes or too many to show.
    Opaque(String),
}

/// The way from a variable to one of its parts.
#[derive(Clone, Debug)]
pub struct Path {
    pub variable: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Member(String),
    Index,
    /// The steps that follow count in another type.
    Cast,
}

impl Operation {
    pub fn spelling(&self) -> &str {
        match self {
            Self::Operator(spelling) => spelling,
            Self::Function(name) | Self::Opaque(name) => name,
        }
    }
}

impl Path {
    pub fn indices(&self) -> usize {
        self.steps.iter().filter(|&step| *step == Step::Index).count()
    }

    /// Such as `particles[3].position.x`.
    pub fn spell(&self, mut indices: impl Iterator<Item = i64>) -> String {
        self.steps.iter().fold(self.variable.clone(), |whole, step| match step {
            Step::Member(name) => format!("{whole}.{name}"),
            Step::Index => format!("{whole}[{}]", indices.next().unwrap_or(0)),
            Step::Cast => format!("cast({whole})"),
        })
    }
}
