//! The part of Metal's standard library that the compiler knows by name. The rest is Metal source in a built-in header.

mod functions;
mod types;

pub(crate) use functions::operation;
pub use functions::{Function, HeaderTypes, Overload, Query, find_function, function_names, overloads};
pub use types::{BuiltinTemplate, BuiltinType, Missing, find_missing, find_type};

/// The namespaces that hold built-in names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Global,
    Metal,
    Fast,
    Precise,
}
