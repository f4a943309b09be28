//! The built-in functions and their overloads.

pub(crate) mod operation;
mod signature;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

use self::operation::Operation;
use self::table::{Home, ROWS, Row};
use super::Namespace;
use crate::program::{Qualified, TypeId, Types};

/// A name with all its overloads. The types of a call's arguments say which is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Function(u16);

/// A call, as far as it limits the overloads that could fit.
pub(crate) struct Query<'a> {
    /// Each has the qualifiers of its object, if it is one. An array has become a pointer, and a list is `void`.
    pub arguments: &'a [Qualified],
    pub header: &'a HeaderTypes,
}

/// The types that the built-in header declares and built-in functions take. They are `void` without the header.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeaderTypes {
    pub mem_flags: TypeId,
    pub memory_order: TypeId,
    pub thread_scope: TypeId,
    /// A class with one `ulong` field.
    pub simd_vote: TypeId,
    /// A class with one `ushort` field.
    pub quad_vote: TypeId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Overload {
    /// An output, such as the second of `sincos`, is a reference.
    pub parameters: Vec<TypeId>,
    pub result: TypeId,
}

impl Function {
    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn operation(self) -> Operation {
        self.row().operation
    }

    pub(crate) fn is_for_users(self) -> bool {
        self.row().home != Home::Header
    }

    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }
}

pub(crate) fn find_function(namespace: Namespace, name: &str) -> Option<Function> {
    let mut candidates = (first_slot(name)..SLOTS.len()).map_while(|slot| SLOTS[slot]);
    candidates.find(|function| function.name() == name).filter(|function| match function.row().home {
        Home::Global => namespace == Namespace::Global,
        Home::Metal | Home::Header => namespace == Namespace::Metal,
        Home::Math => namespace != Namespace::Global,
    })
}

/// All of them, to suggest one.
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}

/// The overloads with as many parameters as the call has arguments, for overload resolution to choose from. Those that
/// cannot win may be left out. Of several that fit equally well, the first is meant.
pub(crate) fn overloads(function: Function, query: &Query<'_>, types: &mut Types) -> Vec<Overload> {
    function.row().signature.overloads(function.row().scalars, query, types)
}

const FIRST_SLOTS: usize = 1024;

/// A hash table of the names, with open addressing. Every name that a program uses is looked up here.
static SLOTS: [Option<Function>; FIRST_SLOTS + ROWS.len()] = {
    let mut slots = [None; FIRST_SLOTS + ROWS.len()];
    let mut row = 0;
    while row < ROWS.len() {
        let mut slot = first_slot(ROWS[row].name);
        while slots[slot].is_some() {
            slot += 1;
        }
        slots[slot] = Some(Function(row as u16));
        row += 1;
    }
    slots
};

const fn first_slot(name: &str) -> usize {
    let (mut hash, mut rest) = (0usize, name.as_bytes());
    while let [byte, more @ ..] = rest {
        (hash, rest) = (hash.wrapping_mul(31).wrapping_add(*byte as usize), more);
    }
    hash % FIRST_SLOTS
}
