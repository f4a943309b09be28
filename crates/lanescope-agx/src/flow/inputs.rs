//! The uniforms that a function reads, as the slots of a launch.

use super::Input;
use crate::code::{Function, Shader};
use crate::isa::{File, Instruction, Operand, Registers, Width};

/// The widest use that a half is a part of, or for an address the start of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Unread,
    Half,
    Word,
    Address,
}

pub(super) struct Uniforms([Use; File::Uniform.halves()]);

impl Uniforms {
    /// No instruction names a uniform that it writes.
    pub(super) fn read_by(shader: &Shader, function: &Function) -> Self {
        let mut uses = [Use::Unread; File::Uniform.halves()];
        let instructions = shader.rows(function.range.clone()).filter_map(|row| row.instruction());
        for operand in instructions.flat_map(Instruction::operands) {
            if let Operand::Registers(read @ Registers { file: File::Uniform, .. }) = operand {
                let width = if read.width == Width::Word { Use::Word } else { Use::Half };
                let halves = uses.iter_mut().skip(read.first.into()).take(read.halves().len());
                halves.for_each(|half| *half = width.max(*half));
            }
        }
        Self(uses)
    }

    pub(super) fn note_address(&mut self, first: u16) {
        self.0[usize::from(first)] = Use::Address;
    }

    pub(super) fn inputs(&self) -> Vec<Input> {
        let (mut inputs, mut first) = (Vec::new(), 0);
        while first < self.0.len() {
            let (width, count) = match self.0[first..] {
                [Use::Unread, ..] => {
                    first += 1;
                    continue;
                }
                _ if first % 2 == 1 => (Width::Half, 1),
                [Use::Address, _, Use::Word | Use::Address, _, ..] => (Width::Word, 2),
                [Use::Word | Use::Address, ..] => (Width::Word, 1),
                _ => (Width::Half, 1),
            };
            let slot = Registers::new(File::Uniform, width, first as u16, count);
            inputs.push(Input { slot: slot.to_string(), is_address: count == 2 });
            first = slot.halves().end;
        }
        inputs
    }
}
