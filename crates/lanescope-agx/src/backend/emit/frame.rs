//! The stack frame, and what starts and ends a function.
//!
//! From its start, a frame holds what crosses calls on the stack, the variables, the spilled temps and the saved
//! registers. The kernel's has no saved registers, and ends in the private variables that several functions share.

use lanescope_ir::Error;

use super::Emitter;
use super::moves::{From, Move};
use crate::backend::allocate::Allocation;
use crate::backend::convention::{
    CALL_ZERO, CALLEE_SAVED, COUNTER, KERNEL_SPARE_BYTES, LINK, PARKED, SHUFFLE_INDEX, STACK_WORDS,
};
use crate::backend::instructions::stack_adjustment;
use crate::backend::mir::{Arg, Kind, Place, Shape};
use crate::backend::storage::{ALIGNMENT, within_frame};
use crate::isa::{Opcode, Operand};
use crate::register_set::RegisterSet;

/// What a function owes to the rest of its program.
#[derive(Clone, Copy)]
pub(in crate::backend) struct Duties {
    /// For the kernel, the bytes of the private variables.
    pub kernel_bytes: Option<u32>,
    /// Whether any function reads [`STACK_WORDS`].
    pub counts_stack: bool,
}

pub(super) struct Frame {
    pub bytes: u32,
    duties: Duties,
    has_calls: bool,
    /// Each from its register to its place.
    saves: Vec<Move>,
}

impl Frame {
    pub(super) fn new(allocation: &Allocation, duties: Duties) -> Result<Self, Error> {
        let has_calls = allocation.function.instructions().any(|inst| matches!(inst.kind, Kind::Call(_)));
        let link = if has_calls { RegisterSet::of(LINK) } else { RegisterSet::EMPTY };
        let saved =
            if duties.kernel_bytes.is_some() { RegisterSet::EMPTY } else { allocation.used & CALLEE_SAVED | link };
        let words = (0..saved.end()).step_by(2).filter(|&first| saved.meets(RegisterSet::span(first, first + 2)));
        let saves = words.zip((allocation.frame_bytes..).step_by(4)).map(|(first, offset)| Move {
            to: Place::Stack(offset),
            from: From::Place(Place::Register(first)),
            shape: Shape::WORD,
        });
        let saves: Vec<_> = saves.collect();
        let own = u64::from(allocation.frame_bytes) + 4 * saves.len() as u64;
        let above = duties.kernel_bytes.filter(|_| own > 0 || has_calls).map_or(0, |bytes| bytes + KERNEL_SPARE_BYTES);
        let bytes = within_frame(own.next_multiple_of(ALIGNMENT.into()) + u64::from(above))?;
        Ok(Self { bytes, duties, has_calls, saves })
    }
}

impl Emitter<'_> {
    pub(super) fn prologue(&mut self) {
        let Frame { bytes, duties, has_calls, .. } = self.frame;
        let index = Arg::Fixed(Operand::Registers(SHUFFLE_INDEX));
        let is_kernel = duties.kernel_bytes.is_some();
        if is_kernel && (has_calls || self.function.blocks.len() > 1) {
            self.set(COUNTER, 0);
        }
        if is_kernel && (has_calls || self.function.instructions().any(|inst| inst.args.contains(&index))) {
            self.set(SHUFFLE_INDEX, 0);
        }
        if has_calls || !is_kernel {
            self.set(CALL_ZERO, 0);
        }
        if is_kernel && duties.counts_stack {
            self.set(STACK_WORDS, bytes / 4);
        }
        self.adjust_stack(Opcode::Iadd);
        self.moves(&self.frame.saves.clone());
    }

    pub(super) fn epilogue(&mut self) {
        if self.frame.duties.kernel_bytes.is_some() {
            return self.machine(Opcode::Stop, &[]);
        }
        let restore = |save: &Move| {
            let From::Place(register) = save.from else { unreachable!("only registers are saved") };
            Move { to: register, from: From::Place(save.to), ..*save }
        };
        self.moves(&self.frame.saves.iter().map(restore).collect::<Vec<_>>());
        self.adjust_stack(Opcode::Isub);
        self.machine(Opcode::Ret, &[Operand::Registers(LINK)]);
    }

    /// Claims the frame with an addition, and releases it with a subtraction.
    fn adjust_stack(&mut self, opcode: Opcode) {
        let (words, duties) = (self.frame.bytes / 4, self.frame.duties);
        if words == 0 {
            return;
        }
        let change = if opcode == Opcode::Iadd { i64::from(words) } else { -i64::from(words) };
        self.machine(Opcode::StackAdjust, &stack_adjustment(change));
        if duties.counts_stack && duties.kernel_bytes.is_none() {
            let amount = if words > u8::MAX.into() {
                self.set(PARKED, words);
                Operand::Registers(PARKED)
            } else {
                Operand::Integer(words.into())
            };
            self.machine(opcode, &[Operand::Registers(STACK_WORDS), Operand::Registers(STACK_WORDS), amount]);
        }
    }
}
