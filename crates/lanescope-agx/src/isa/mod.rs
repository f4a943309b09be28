//! The G13 instruction set, as one table that drives the decoder, the encoder, the printer and the parser.
//!
//! A row of `table` gives an instruction's constant bits and its `slots`. A slot gathers scattered bits into a value,
//! and one of the `kinds` says which operand that value stands for.

mod bits;
mod decode;
mod encode;
mod form;
mod kind;
mod kinds;
mod operand;
pub(crate) mod slots;
mod table;
#[cfg(test)]
mod tests;

pub use bits::Field;
pub(crate) use bits::{field, ones};
pub use encode::Misfit;
pub use form::Form;
pub use kind::Slot;
pub use operand::{File, Modifiers, Operand, Registers, StateFile, Width};
pub(crate) use operand::{float_value, sixty_fourths};
pub use table::Opcode;

/// The longest instruction, in bytes.
pub const MAX_LENGTH: usize = 12;

/// One encoded instruction. It keeps all its bits, also those that its text does not show.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    form: &'static Form,
    bits: u128,
}

impl Instruction {
    #[inline]
    pub fn form(self) -> &'static Form {
        self.form
    }

    #[inline]
    pub fn opcode(self) -> Opcode {
        self.form.opcode
    }

    /// In bytes.
    #[inline]
    pub fn length(self) -> usize {
        self.form.length(self.bits)
    }

    pub fn bytes(self) -> impl Iterator<Item = u8> {
        self.bits.to_le_bytes().into_iter().take(self.length())
    }

    #[inline]
    pub fn saturates(self) -> bool {
        self.form.can_saturate && self.bits & form::SATURATE_BIT != 0
    }

    /// In the order of the text, without those that are omitted.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Operand<'static>> {
        self.form.slots.iter().map(move |slot| slot.operand(self.bits)).filter(|&operand| operand != Operand::Omitted)
    }

    /// Whether both say the same, whatever their lengths and hidden bits.
    pub fn has_operands_of(self, other: Self) -> bool {
        (self.opcode(), self.saturates()) == (other.opcode(), other.saturates()) && self.operands().eq(other.operands())
    }

    /// Where a direct jump or call leads, in bytes from its own start.
    #[inline]
    pub fn target(self) -> Option<i32> {
        match self.form.slots {
            [slot] if let Operand::Offset(offset) = slot.operand(self.bits) => Some(offset),
            _ => None,
        }
    }

    /// The 32-bit words of stack that it claims, or releases if negative.
    pub fn stack_claim(self) -> Option<i32> {
        match (self.opcode(), self.operand(&slots::OFFSET)) {
            (Opcode::StackAdjust, Operand::Integer(words)) => Some(words as i32),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn bits(self) -> u128 {
        self.bits
    }

    pub(crate) fn get(self, field: Field) -> u32 {
        field.get(self.bits)
    }

    pub(crate) fn operand(self, slot: &Slot) -> Operand<'static> {
        slot.operand(self.bits)
    }
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl Eq for Instruction {}

impl Form {
    /// Whether its only operand is a branch target.
    pub(crate) fn is_branch(&'static self) -> bool {
        Instruction { form: self, bits: 0 }.target().is_some()
    }
}
