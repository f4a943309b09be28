//! Literal numbers, whose size and meaning come from a type.

mod float;
mod parse;
mod print;

pub(crate) use parse::{parse, parse_word};
pub(crate) use print::{print, print_decimal};
use spirv::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NumberType {
    pub format: Format,
    pub width: u32,
}

/// How the words of a literal number are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Unsigned,
    Signed,
    F16,
    F32,
    F64,
    BFloat16,
    E4M3,
    E5M2,
    E2M3,
    E3M2,
    E2M1,
    E8M0,
    MxInt8,
    /// A float of a width that has no standard layout.
    OddFloat,
}

impl NumberType {
    pub(crate) const WORD: Self = Self { format: Format::Unsigned, width: 32 };
    pub(crate) const FLOAT: Self = Self { format: Format::F32, width: 32 };

    /// What an `OpTypeInt` or `OpTypeFloat` declares.
    pub(crate) fn declared_by(instruction: &[u32]) -> Option<Self> {
        let &[first, _, width, ref rest @ ..] = instruction else { return None };
        let format = match (Op::from_u32(first & 0xffff)?, width, rest) {
            (Op::TypeInt, _, [0]) => Format::Unsigned,
            (Op::TypeInt, _, [_]) => Format::Signed,
            (Op::TypeFloat, 16, []) => Format::F16,
            (Op::TypeFloat, 32, []) => Format::F32,
            (Op::TypeFloat, 64, []) => Format::F64,
            (Op::TypeFloat, 16, [0]) => Format::BFloat16,
            (Op::TypeFloat, 8, [4214]) => Format::E4M3,
            (Op::TypeFloat, 8, [4215]) => Format::E5M2,
            (Op::TypeFloat, 6, [4223]) => Format::E2M3,
            (Op::TypeFloat, 6, [4224]) => Format::E3M2,
            (Op::TypeFloat, 4, [4225]) => Format::E2M1,
            (Op::TypeFloat, 8, [4226]) => Format::E8M0,
            (Op::TypeFloat, 8, [4227]) => Format::MxInt8,
            (Op::TypeFloat, ..) => Format::OddFloat,
            _ => return None,
        };
        (width > 0).then_some(Self { format, width })
    }

    pub(crate) fn words(self) -> usize {
        self.width.div_ceil(32) as usize
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.format, Format::Unsigned | Format::Signed)
    }
}
