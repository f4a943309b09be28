//! What native code finds in its registers and its workspace.
//!
//! A region is called with a frame, a workspace and one bit for each vector that has an active lane. It returns the bits
//! of the vectors that it has left untouched, from the first in which an access is out of bounds. RAX and RCX are scratch.

use std::mem::offset_of;

use super::opcodes::{MOV, SHR};
use super::x86::{Assembler, Gpr, Operand, RCX, RDI, RDX, RSI, VECTOR_LANES, at, indexed};
use crate::vector::{RawWindow, SLOT_BYTES, SLOTS, Workspace};

pub(super) const FRAME: Gpr = RDI;
pub(super) const WORKSPACE: Gpr = RSI;
pub(super) const PENDING: Gpr = RDX;

/// The first lane of each vector of a round.
pub(super) const LANE_OF_COPY: [Gpr; 4] = [Gpr(8), Gpr(9), Gpr(10), Gpr(11)];

pub(super) fn unfinished() -> Operand {
    at(WORKSPACE, offset_of!(Workspace, unfinished) as i32)
}

pub(super) fn seats() -> Operand {
    at(WORKSPACE, offset_of!(Workspace, seats) as i32)
}

/// Where a store lays out its pieces, to take them lane by lane.
pub(super) const STAGE: i32 = offset_of!(Workspace, stage) as i32;

pub(super) fn window(number: usize, field: usize) -> Operand {
    at(WORKSPACE, (offset_of!(Workspace, windows) + number * size_of::<RawWindow>() + field) as i32)
}

pub(super) fn slot(offset: i32) -> Operand {
    at(WORKSPACE, offset)
}

/// A vector's byte of the register of booleans at this offset, or else of the active lanes. It takes RCX.
pub(super) fn flags(asm: &mut Assembler, register: Option<i32>, lane: Gpr) -> Operand {
    asm.scalar(MOV, RCX, lane);
    asm.with_immediate(SHR, RCX, &[VECTOR_LANES.ilog2() as u8]);
    let (base, offset) = register.map_or((WORKSPACE, offset_of!(Workspace, active) as i32), |offset| (FRAME, offset));
    indexed(base, RCX, 1, offset)
}

/// Hands out the slots of the workspace, by their offsets. One holds a vector that lost its register, or a guard's results.
#[derive(Default)]
pub(super) struct Slots {
    made: usize,
    free: Vec<i32>,
}

impl Slots {
    pub(super) fn take(&mut self) -> i32 {
        self.free.pop().unwrap_or_else(|| {
            self.made += 1;
            (offset_of!(Workspace, slots) + (self.made - 1) * SLOT_BYTES) as i32
        })
    }

    pub(super) fn give_back(&mut self, slot: Option<i32>) {
        self.free.extend(slot);
    }

    pub(super) fn fit(&self) -> bool {
        self.made <= SLOTS
    }
}
