//! How the value of a field stands for an operand, in both directions.
//!
//! A [`Kind`] is a list of cases, and the first whose bits a value has gives it its meaning. The operand's own number
//! is always in the value's lowest bits. The encoder has no rules of its own: it proposes values from the same cases,
//! and keeps those that decode to the operand.

#![expect(clippy::inline_always, reason = "the printer then goes from a shape straight to its text")]

use super::bits::{Field, ones};
use super::operand::{File, Modifiers, Operand, Registers, StateFile, Width};

/// In a source that may have a hint, these two bits hold it. They are never both zero.
const HINT_SHIFT: u32 = 8;
const HINTS: [Modifiers; 4] = [Modifiers::NONE, Modifiers::NONE, Modifiers::CACHE, Modifiers::DISCARD];

/// The place of one operand in an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(crate) kind: &'static Kind,
    pub(crate) field: Field,
    /// At the end of an instruction's text it may be left out, and is then zero.
    pub(crate) optional: bool,
}

#[derive(Debug)]
pub(crate) struct Kind {
    /// What to tell someone who wrote something else.
    pub wanted: &'static str,
    pub cases: &'static [Case],
    /// Single bits of the value that each stand for a modifier.
    pub flags: &'static [(u32, Modifiers)],
    /// Bits that the operand does not spell out, such as the mask that says how many registers it has.
    pub implied: u32,
    /// Integers are printed in binary, with as many digits as the field has bits.
    pub is_binary: bool,
}

#[derive(Debug)]
pub(crate) struct Case {
    pub mask: u32,
    pub bits: u32,
    pub shape: Shape,
    /// Bits that count, but that applegpu's text ignores.
    pub unprinted: u32,
}

/// Where a number of bits is given, it is the width of the operand's own number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Registers(Run),
    Unsigned(u8),
    Signed(u8),
    Float,
    /// A value with no name is an integer, and one with the empty name is omitted.
    Names(&'static [(u8, &'static str)]),
    Shift,
    BitMask,
    Offset(u8),
    Special,
    State(StateFile),
    DepthAndOffset,
    Fixed(Operand<'static>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub file: File,
    pub width: Width,
    pub bits: u8,
    /// The number counts units of 2^`shift` halves.
    pub shift: u8,
    pub count: Count,
    pub is_hinted: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    Fixed(u8),
    /// From the field's value. With none, the case does not apply.
    From(fn(u32) -> Option<u8>),
}

impl Slot {
    #[inline]
    pub(crate) fn operand(&self, bits: u128) -> Operand<'static> {
        self.kind.decode(self.field.get(bits))
    }

    /// The operand that applegpu prints, which is nearly always the right one.
    #[inline(always)]
    pub(crate) fn printed_operand(&self, bits: u128) -> Operand<'static> {
        self.kind.decode_without(self.field.get(bits), |case| case.unprinted)
    }

    /// Also those that are not printed, since they belong to an immediate.
    pub(crate) fn modifiers(&self, bits: u128) -> Modifiers {
        self.kind.modifiers(self.field.get(bits))
    }

    /// Whether the operand could stand here, given the right operands beside it.
    pub(crate) fn takes(&self, operand: Operand) -> bool {
        self.kind.encode(operand, (0, 0), |value| self.field.place(value)).is_some()
    }

    pub(crate) fn may_be_register(&self) -> bool {
        self.kind.cases.iter().any(|case| matches!(case.shape, Shape::Registers(_)))
    }

    pub(crate) fn width(&self) -> u8 {
        self.field.0.iter().map(|&(_, width)| width).sum()
    }
}

impl Kind {
    #[inline]
    fn decode(&self, value: u32) -> Operand<'static> {
        self.decode_without(value, |_| 0)
    }

    #[inline(always)]
    fn decode_without(&self, value: u32, ignored: impl Fn(&Case) -> u32) -> Operand<'static> {
        for case in self.cases {
            if value & case.mask == case.bits
                && let Some(operand) = self.meaning(case, value & !ignored(case))
            {
                return operand;
            }
        }
        Operand::Absent
    }

    #[inline]
    fn modifiers(&self, value: u32) -> Modifiers {
        self.flags.iter().filter(|(bit, _)| value & bit != 0).fold(Modifiers::NONE, |all, &(_, one)| all | one)
    }

    #[inline(always)]
    fn meaning(&self, case: &Case, value: u32) -> Option<Operand<'static>> {
        let signed = |bits: u8| (value << (32 - bits)) as i32 >> (32 - bits);
        Some(match case.shape {
            Shape::Registers(run) => return run.decode(value, self.modifiers(value)),
            Shape::Unsigned(bits) => Operand::Integer((value & ones(bits)).into()),
            Shape::Signed(bits) => Operand::Integer(signed(bits).into()),
            Shape::Float => Operand::Float(value as u8, self.modifiers(value)),
            Shape::Names(names) => match names.iter().find(|(number, _)| u32::from(*number) == value) {
                Some((_, "")) => Operand::Omitted,
                Some((_, name)) => Operand::Word(name),
                None => Operand::Integer(value.into()),
            },
            Shape::Shift | Shape::BitMask if value == 0 => Operand::Omitted,
            Shape::Shift => Operand::Shift(value as u8),
            Shape::BitMask => Operand::BitMask(value as u8),
            Shape::Offset(bits) => Operand::Offset(signed(bits)),
            Shape::Special => Operand::Special(value as u8),
            Shape::State(file) => Operand::State(file, value as u8),
            Shape::DepthAndOffset => Operand::DepthAndOffset(value as u8),
            Shape::Fixed(operand) => operand,
        })
    }

    /// Offers `accept` each value that stands for the operand, the plainest first, until it gives a result.
    ///
    /// Of the implied bits, those in `known` are taken from `known_value`, and the others are tried.
    pub(super) fn encode<T>(
        &self,
        operand: Operand,
        (known, known_value): (u32, u32),
        mut accept: impl FnMut(u32) -> Option<T>,
    ) -> Option<T> {
        let modifiers = match operand {
            Operand::Registers(Registers { modifiers, .. }) | Operand::Float(_, modifiers) => modifiers,
            _ => Modifiers::NONE,
        };
        let flags = self.flags.iter().filter(|(_, one)| modifiers.has(*one)).fold(0, |all, (bit, _)| all | bit);
        let open = self.implied & !known;
        for case in self.cases {
            for number in case.shape.numbers(operand).into_iter().flatten() {
                let base = number | flags | case.bits | known_value & known & self.implied;
                let subsets = std::iter::successors(Some(0u32), |set| {
                    Some(set.wrapping_sub(open) & open).filter(|&set| set != 0)
                });
                let mut fitting = subsets.map(|set| base | set).filter(|&value| self.stands_for(case, value, operand));
                if let Some(result) = fitting.find_map(&mut accept) {
                    return Some(result);
                }
            }
        }
        None
    }

    fn stands_for(&self, case: &Case, value: u32, operand: Operand) -> bool {
        match (case.shape, self.decode(value), operand) {
            // applegpu takes a number in place of any name.
            (Shape::Names(_), Operand::Word(_), Operand::Integer(number)) => number == i64::from(value),
            (_, decoded, _) => decoded == operand,
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        let lists = self.cases.iter().map(|case| if let Shape::Names(names) = case.shape { names } else { &[] });
        lists.flatten().map(|&(_, name)| name).filter(|name| !name.is_empty())
    }
}

impl Shape {
    /// What the operand's own bits might be. A name may have two numbers.
    fn numbers(self, operand: Operand) -> [Option<u32>; 2] {
        let number = match (self, operand) {
            (Self::Names(names), Operand::Word(_) | Operand::Omitted) => {
                let word = if let Operand::Word(word) = operand { word } else { "" };
                let mut numbers = names.iter().filter(|(_, name)| *name == word).map(|&(number, _)| number.into());
                return [numbers.next(), numbers.next()];
            }
            (Self::Registers(run), Operand::Registers(registers)) => Some(run.encode(registers)),
            (Self::Names(_), Operand::Integer(number)) => u32::try_from(number).ok(),
            (Self::Unsigned(bits) | Self::Signed(bits), Operand::Integer(number)) => Some(number as u32 & ones(bits)),
            (Self::Offset(bits), Operand::Offset(offset)) => Some(offset as u32 & ones(bits)),
            (Self::Float, Operand::Float(number, _))
            | (Self::Shift, Operand::Shift(number))
            | (Self::BitMask, Operand::BitMask(number))
            | (Self::Special, Operand::Special(number))
            | (Self::State(_), Operand::State(_, number))
            | (Self::DepthAndOffset, Operand::DepthAndOffset(number)) => Some(number.into()),
            (Self::Registers(Run { count: Count::From(_), .. }) | Self::Shift | Self::BitMask, Operand::Omitted) => {
                Some(0)
            }
            (Self::Fixed(fixed), _) if fixed == operand => Some(0),
            _ => None,
        };
        [number, None]
    }
}

impl Run {
    #[inline(always)]
    fn decode(self, value: u32, flags: Modifiers) -> Option<Operand<'static>> {
        let hint = if self.is_hinted { value >> HINT_SHIFT & 3 } else { 1 };
        let count = match self.count {
            Count::Fixed(count) => count,
            Count::From(count) => count(value)?,
        };
        let first = ((value & ones(self.bits)) << self.shift) as u16 & !(self.width as u16 - 1);
        let modifiers = flags | HINTS[hint as usize];
        let registers = Registers { file: self.file, width: self.width, first, count, modifiers };
        match count {
            0 => Some(Operand::Omitted),
            _ => (hint != 0 && registers.can_be_spelled()).then_some(Operand::Registers(registers)),
        }
    }

    fn encode(self, registers: Registers) -> u32 {
        let hint = HINTS.iter().rposition(|&hint| registers.modifiers.has(hint)).unwrap_or(1) as u32;
        u32::from(registers.first) >> self.shift & ones(self.bits) | if self.is_hinted { hint << HINT_SHIFT } else { 0 }
    }
}
