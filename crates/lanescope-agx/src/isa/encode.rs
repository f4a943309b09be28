//! From operands to an instruction.
//!
//! Operands share bits, as a mask does with the registers that it counts, and some are not spelled at all. So the
//! encoder searches for one value of each slot that agrees with all the others.

use super::bits::Pattern;
use super::form::SATURATE_BIT;
use super::kind::Slot;
use super::{Instruction, Opcode, Operand};

/// Why operands do not fit a row. A later place in the operands is the greater error.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    /// The index of the first operand that could not be placed, or their number if some are missing.
    pub operand: usize,
    /// The slot that it was tried in. There is none for an operand too many, and for a whole that is another instruction.
    pub(crate) slot: Option<&'static Slot>,
}

impl Instruction {
    /// The shortest encoding. Omitted operands are left out of the list.
    ///
    /// A row for any operation of a family gives the row of that operation, if it has one.
    pub fn encode(opcode: Opcode, operands: &[Operand]) -> Result<Self, Misfit> {
        let form = opcode.form();
        let mut search = Search { operands, furthest: Misfit { operand: 0, slot: form.slots.first() } };
        let pattern = search.place(form.slots, 0, form.constants).ok_or(search.furthest)?;
        let mut bits = pattern.bits | form.presets;
        if bits >> (8 * form.lengths[0]) != 0 && form.lengths[0] < form.lengths[1] {
            bits |= 1 << form.length_bit;
        }
        let instruction = Self::from_bits(bits).filter(|instruction| instruction.length() == form.length(bits));
        instruction.ok_or(Misfit { operand: operands.len(), slot: None })
    }

    /// The same with `.sat`, if its row has that.
    pub fn saturated(self) -> Option<Self> {
        self.form.can_saturate.then_some(Self { bits: self.bits | SATURATE_BIT, ..self })
    }
}

struct Search<'a> {
    operands: &'a [Operand<'a>],
    furthest: Misfit,
}

impl Search<'_> {
    /// Puts the operands from `next` on into the slots, beside the bits that are already settled.
    fn place(&mut self, slots: &'static [Slot], next: usize, settled: Pattern) -> Option<Pattern> {
        let operand = self.operands.get(next).copied();
        // Of the slots that an operand fails in, the last is the one that could not be passed over.
        if next >= self.furthest.operand && (!slots.is_empty() || next > self.furthest.operand) {
            self.furthest = Misfit { operand: next, slot: slots.first() };
        }
        let Some((slot, rest)) = slots.split_first() else { return operand.is_none().then_some(settled) };
        let known = (slot.field.get(settled.mask), slot.field.get(settled.bits));
        let mut attempt = |operand, next| {
            slot.kind.encode(operand, known, |value| self.place(rest, next, settled.and(slot.field.place(value)?)?))
        };
        match operand {
            Some(operand) => attempt(operand, next + 1).or_else(|| attempt(Operand::Omitted, next)),
            None if slot.optional => attempt(Operand::Integer(0), next),
            None => attempt(Operand::Omitted, next),
        }
    }
}
