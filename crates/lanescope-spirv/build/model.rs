//! The grammar while it is put together.

use std::collections::BTreeMap;

/// A set of named numbers: the opcodes, an extended instruction set, an enumeration or the bits of a mask.
pub(crate) struct Scope {
    pub name: String,
    pub category: Category,
    pub entries: BTreeMap<u32, Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Instructions,
    Values,
    Bits,
}

#[derive(Default)]
pub(crate) struct Entry {
    pub name: String,
    pub aliases: Vec<String>,
    /// Operand kinds as the Khronos grammar names them, each followed by `?` if optional or `*` if repeated.
    pub operands: Vec<String>,
    /// Any one of these enables the entry. For a capability, those that it implies.
    pub capabilities: Vec<String>,
    /// Any one of these provides the entry.
    pub extensions: Vec<String>,
}
