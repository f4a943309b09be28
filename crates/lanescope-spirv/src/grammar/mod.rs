//! The SPIR-V grammar as static tables, which drive parsing, printing, assembling and renumbering alike.
//!
//! A [`Scope`] is a set of named numbers: the opcodes, an extended instruction set, an enumeration or the bits of a
//! mask. Each of its [`Entry`] rows lists the parameters that follow that number.

mod expected;
mod hash;
mod head;
mod sets;

pub use expected::Expected;
pub(crate) use head::Head;
pub use sets::InstructionSet;

use spirv::Op;

use crate::output::Piece;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

#[derive(Debug)]
pub struct Entry {
    pub number: u32,
    name: Run,
    parameters: Run,
    capabilities: Run,
    extensions: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub kind: Kind,
    pub count: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ResultType,
    Result,
    Id,
    Integer,
    Float,
    String,
    /// A number of the instruction's result type.
    Constant,
    /// An instruction of the set that the operand before it imports.
    ExtendedOpcode,
    /// The operation of an `OpSpecConstantOp`.
    SpecOpcode,
    /// A number of the type of a switch's selector, then a label.
    Case,
    IdAndInteger,
    TwoIds,
    Enum(Scope),
    Mask(Scope),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Any,
}

/// The start and length of some rows in another table.
#[derive(Clone, Copy, Debug)]
struct Run(u16, u16);

struct ScopeRow {
    name: Run,
    entries: Run,
}

struct Name {
    text: Run,
    scope: Scope,
    entry: u16,
}

impl Run {
    fn range(self) -> std::ops::Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }
}

/// `Op::from_u32`, which compares range after range, by way of a table.
#[inline]
pub fn op(opcode: u32) -> Option<spirv::Op> {
    CORE_OPS.get(opcode as usize).copied().unwrap_or_else(|| spirv::Op::from_u32(opcode))
}

/// The instruction with this opcode.
#[inline]
pub fn opcode(number: u32) -> Option<&'static Entry> {
    ENTRIES.get(usize::from(*BY_OPCODE.get(number as usize)?))
}

#[inline]
pub(crate) fn declares_type(number: u32) -> bool {
    (Op::TypeVoid as u32..=Op::TypePipe as u32).contains(&number) || opcode(number).is_some_and(Entry::declares_type)
}

/// Whether this is a branch, a return or another terminator.
#[inline]
pub fn ends_block(opcode: u32) -> bool {
    const ABORT_KHR: u32 = 5121;
    let Some(op) = op(opcode) else { return opcode == ABORT_KHR };
    matches!(
        op,
        Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Kill
            | Op::Return
            | Op::ReturnValue
            | Op::Unreachable
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
    )
}

impl Scope {
    pub fn name(self) -> &'static str {
        &TEXT[SCOPES[self as usize].name.range()]
    }

    /// In the order of their numbers.
    pub fn entries(self) -> &'static [Entry] {
        &ENTRIES[SCOPES[self as usize].entries.range()]
    }

    #[inline]
    pub fn by_number(self, number: u32) -> Option<&'static Entry> {
        let entries = self.entries();
        // Most scopes count up from zero.
        let direct = entries.get(number as usize).filter(|entry| entry.number == number);
        direct.or_else(|| entries.binary_search_by_key(&number, |entry| entry.number).ok().map(|at| &entries[at]))
    }

    /// Finds aliases too.
    pub fn by_name(self, name: &[u8]) -> Option<&'static Entry> {
        let mut slot = hash::first_slot(self as u8, name);
        loop {
            let found = &NAMES[usize::from(SLOTS[slot].checked_sub(1)?)];
            if found.scope == self && &TEXT.as_bytes()[found.text.range()] == name {
                return Some(&ENTRIES[usize::from(found.entry)]);
            }
            slot = (slot + 1) % hash::SLOTS;
        }
    }
}

impl Entry {
    #[inline]
    pub fn name(&self) -> &'static str {
        &TEXT[self.name.range()]
    }

    #[inline]
    pub(crate) fn name_piece(&self) -> Piece<'static> {
        Piece::start_of(&TEXT.as_bytes()[self.name.range().start..], self.name.1.into())
    }

    #[inline]
    pub fn parameters(&self) -> &'static [Parameter] {
        &OPERANDS[self.parameters.range()]
    }

    #[inline]
    pub fn has_result(&self) -> bool {
        self.parameters().iter().take(2).any(|parameter| parameter.kind == Kind::Result)
    }

    pub fn has_result_type(&self) -> bool {
        self.parameters().first().is_some_and(|parameter| parameter.kind == Kind::ResultType)
    }

    #[inline]
    pub fn declares_type(&self) -> bool {
        TEXT.as_bytes()[self.name.range()].starts_with(b"OpType") && self.has_result()
    }

    /// Any one of these enables the entry. For a capability, those that it implies.
    pub fn capabilities(&self) -> &'static [u16] {
        &CAPABILITIES[self.capabilities.range()]
    }

    /// Any one of these provides the entry.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> + use<> {
        TEXT[self.extensions.range()].split_ascii_whitespace()
    }
}

/// The bits that are set in a mask, lowest first.
pub fn bits(mask: u32) -> impl DoubleEndedIterator<Item = u32> {
    (0..u32::BITS - mask.leading_zeros()).map(|shift| 1 << shift).filter(move |bit| mask & bit != 0)
}

impl Kind {
    /// What a message calls an operand of this kind.
    pub fn description(self) -> String {
        match self {
            Self::ResultType => "a result type".to_owned(),
            Self::Result => "a result id".to_owned(),
            Self::Id | Self::IdAndInteger | Self::TwoIds => "an id".to_owned(),
            Self::Integer | Self::Case => "an integer".to_owned(),
            Self::Float | Self::Constant => "a number".to_owned(),
            Self::String => "a string".to_owned(),
            Self::ExtendedOpcode => "an extended instruction".to_owned(),
            Self::SpecOpcode => "an operation".to_owned(),
            Self::Enum(scope) | Self::Mask(scope) => format!("a value of {}", scope.name()),
        }
    }
}
