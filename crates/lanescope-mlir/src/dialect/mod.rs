//! What the dialect's operations are called, how they are written and what they take.
//!
//! The table has no opcodes. A row's name leads to an instruction of the SPIR-V grammar, which then gives the numbers
//! and the kinds of the operands, for reading and printing alike.

mod decorations;
mod form;
mod properties;
mod syntax;
mod table;
mod vocabulary;

use std::fmt;

use foldhash::HashMap;
use lanescope_spirv::grammar::{self, Entry, Scope};

pub(crate) use decorations::{Record, decoration_name, decoration_named, is_repeatable, takes_one_operand};
pub(crate) use form::{Class, Fit, Form, Rest, Rule};
pub(crate) use properties::{Dress, Style, key, style};
pub(crate) use syntax::{Piece, Pieces, Slot};
pub(crate) use table::PLAIN;
use table::{INSTRUCTIONS, STRUCTURE};
pub(crate) use vocabulary::{IMAGE_FIELDS, Vocabulary, enumerant, enumerant_text};

/// The sets that have operations of their own: the prefix of those, the set, and the name that imports it.
pub(crate) const SETS: [(&str, Scope, &str); 2] =
    [("GL.", Scope::Glsl, "GLSL.std.450"), ("CL.", Scope::OpenCl, "OpenCL.std")];

/// A module's attributes for `OpMemberName`, `OpSourceExtension`, and the strings that describe a kernel's arguments.
pub(crate) const MEMBER_NAMES: &str = "lanescope.member_names";
pub(crate) const SOURCE_EXTENSIONS: &str = "lanescope.source_extensions";
pub(crate) const ARGUMENT_TYPES: &str = "lanescope.argument_types";

/// An operation of the dialect.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub kind: Kind,
    /// Its row in the table for its kind, and where its name starts among those of the row.
    row: u16,
    name_start: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// One instruction, whose operands the form lays out.
    Instruction(Opcode),
    /// One instruction in generic form, whose operands follow the grammar alone.
    Plain(Opcode),
    Module,
    Function,
    GlobalVariable,
    SpecConstant,
    SpecComposite,
    SpecReplicate,
    SpecOperation,
    EntryPoint,
    Constant,
    Replicate,
    FunctionPointer,
    Undef,
    Variable,
    AddressOf,
    ReferenceOf,
    Branch,
    BranchConditional,
    Switch,
    Selection,
    Loop,
    Merge,
    Yield,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Opcode {
    /// `Scope::Op`, or one of [`SETS`].
    pub set: Scope,
    pub number: u32,
}

impl Definition {
    /// The row with this name, or else the plain instruction.
    pub(crate) fn named(name: &str) -> Option<Self> {
        if let Some(row) = STRUCTURE.iter().find(|row| row.0 == name) {
            return Some(Self::of(row.1));
        }
        let opcode = Opcode::named(name)?;
        let found = table::instructions().find(|found| found.0 == name);
        Some(found.map_or(Self::plain(opcode), |(_, row, name_start)| Self {
            kind: Kind::Instruction(opcode),
            row,
            name_start,
        }))
    }

    /// The row of a kind that is no instruction.
    pub(crate) fn of(kind: Kind) -> Self {
        let row = STRUCTURE.iter().position(|row| row.1 == kind).expect("every such kind has a row");
        Self { kind, row: row as u16, name_start: 0 }
    }

    pub(crate) fn plain(opcode: Opcode) -> Self {
        Self { kind: Kind::Plain(opcode), row: 0, name_start: 0 }
    }

    /// The rows of instructions, by [`Opcode::key`].
    pub(crate) fn by_opcode() -> HashMap<(u8, u32), Self> {
        let entry = |(name, row, name_start)| {
            let opcode = Opcode::named(name).expect("every row names an instruction of the grammar");
            (opcode.key(), Self { kind: Kind::Instruction(opcode), row, name_start })
        };
        table::instructions().map(entry).collect()
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        STRUCTURE.iter().map(|row| row.0).chain(table::instructions().map(|found| found.0))
    }

    #[inline]
    pub(crate) fn form(self) -> &'static Form {
        match self.kind {
            Kind::Instruction(_) => &INSTRUCTIONS[usize::from(self.row)].1,
            Kind::Plain(_) => &PLAIN,
            _ => STRUCTURE[usize::from(self.row)].2,
        }
    }

    /// The opcode of an instruction that is in no extended set.
    pub(crate) fn core_opcode(self) -> Option<u32> {
        match self.kind {
            Kind::Instruction(opcode) | Kind::Plain(opcode) if opcode.set == Scope::Op => Some(opcode.number),
            _ => None,
        }
    }

    pub(crate) fn is(self, op: lanescope_spirv::spec::Op) -> bool {
        self.core_opcode() == Some(op as u32)
    }

    pub(crate) fn is_terminator(self) -> bool {
        matches!(self.kind, Kind::Branch | Kind::BranchConditional | Kind::Switch | Kind::Merge | Kind::Yield)
            || self.core_opcode().is_some_and(grammar::ends_block)
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = usize::from(self.row);
        let (prefix, name) = match self.kind {
            Kind::Instruction(_) => {
                ("", INSTRUCTIONS[row].0[usize::from(self.name_start)..].split(' ').next().unwrap_or_default())
            }
            Kind::Plain(opcode) => match SETS.iter().find(|set| set.1 == opcode.set) {
                Some(set) => (set.0, opcode.entry().name()),
                None => ("", &opcode.entry().name()["Op".len()..]),
            },
            _ => ("", STRUCTURE[row].0),
        };
        write!(formatter, "spirv.{prefix}{name}")
    }
}

impl Opcode {
    pub(crate) const fn core(number: u32) -> Self {
        Self { set: Scope::Op, number }
    }

    /// `GL.Sin` is in a set, `KHR.AssumeTrue` is `OpAssumeTrueKHR`, and `IAdd` is `OpIAdd`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let in_set = SETS.iter().find_map(|&(prefix, set, _)| Some((set, name.strip_prefix(prefix)?.to_owned())));
        let (set, spelling) = in_set.unwrap_or_else(|| {
            let (vendor, stem) = name.split_once('.').unwrap_or(("", name));
            (Scope::Op, format!("Op{stem}{vendor}"))
        });
        set.by_name(spelling.as_bytes()).map(|entry| Self { set, number: entry.number })
    }

    pub(crate) fn entry(self) -> &'static Entry {
        let found = if self.set == Scope::Op { grammar::opcode(self.number) } else { self.set.by_number(self.number) };
        found.expect("an opcode comes from the grammar")
    }

    pub(crate) fn key(self) -> (u8, u32) {
        (self.set as u8, self.number)
    }
}
