//! One row of the table.

use super::bits::Pattern;
use super::kind::Slot;
use super::table::{FORMS, Opcode};

pub(super) const SATURATE_BIT: u128 = 1 << 6;

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub opcode: Opcode,
    pub mnemonic: &'static str,
    pub(crate) slots: &'static [Slot],
    /// Whether it may have `.sat`.
    pub can_saturate: bool,
    pub(super) constants: Pattern,
    /// In bytes, with the length bit clear and set. The bytes that the short one lacks read as zero.
    pub(super) lengths: [u8; 2],
    pub(super) length_bit: u8,
    /// Bits that the text does not show, and that the encoder sets.
    pub(super) presets: u128,
}

impl Form {
    pub(super) const fn new(
        opcode: Opcode,
        mnemonic: &'static str,
        lengths: &[u8],
        constants: Pattern,
        slots: &'static [Slot],
    ) -> Self {
        let lengths = [lengths[0], lengths[lengths.len() - 1]];
        Self { opcode, mnemonic, slots, can_saturate: false, constants, lengths, length_bit: 15, presets: 0 }
    }

    pub(super) const fn saturating(self) -> Self {
        Self { can_saturate: true, ..self }
    }

    pub(super) const fn memory(self) -> Self {
        Self { length_bit: 47, ..self }
    }

    /// Apple's compiler sets bit 47 of a threadgroup access, and has the offset's scale in bits 40 to 42.
    pub(super) const fn scaled(self) -> Self {
        Self { presets: 1 << 47 | 1 << 40, ..self }
    }

    pub fn all() -> &'static [Self] {
        FORMS
    }

    #[inline]
    pub(super) fn length(&self, bits: u128) -> usize {
        self.lengths[(bits as u64 >> self.length_bit) as usize & 1].into()
    }
}

impl Opcode {
    #[inline]
    pub fn form(self) -> &'static Form {
        &Form::all()[self as usize]
    }
}
