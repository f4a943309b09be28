//! The built-in functions and their overloads.

use super::Namespace;
use crate::program::{Qualified, TypeId, Types};

/// A name with all its overloads. The types of a call's arguments say which is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function(u16);

/// A call, as far as it limits the overloads that could fit.
pub struct Query<'a> {
    /// Each has the qualifiers of its object, if it is one. An array has become a pointer, and a list is `void`.
    pub arguments: &'a [Qualified],
    pub header: &'a HeaderTypes,
}

/// The types that the built-in header declares and built-in functions take. They are `void` without the header.
#[derive(Clone, Copy, Debug)]
pub struct HeaderTypes {
    pub mem_flags: TypeId,
    pub memory_order: TypeId,
    pub thread_scope: TypeId,
    /// A class with one `ulong` field.
    pub simd_vote: TypeId,
    /// A class with one `ushort` field.
    pub quad_vote: TypeId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    /// An output, such as the second of `sincos`, is a reference.
    pub parameters: Vec<TypeId>,
    pub result: TypeId,
}

pub fn find_function(_namespace: Namespace, _name: &str) -> Option<Function> {
    None
}

/// All of them, to suggest one.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}

/// The overloads with as many parameters as the call has arguments, for overload resolution to choose from. Those that
/// cannot win may be left out.
pub fn overloads(_function: Function, _query: &Query<'_>, _types: &mut Types) -> Vec<Overload> {
    Vec::new()
}
