//! The part of Metal's standard library that the compiler knows by name. The rest is Metal source in a built-in header.

mod functions;
mod types;

pub(crate) use functions::operation;
pub(crate) use functions::{Function, HeaderTypes, Query, find_function, function_names, overloads};
pub(crate) use types::{BuiltinTemplate, BuiltinType, find_missing, find_type};

/// The namespaces that hold built-in names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    Global,
    Metal,
    Fast,
    Precise,
}
