//! The code of guards, loads and stores.
//!
//! A guard checks the indices of one vector against its window. If they follow the expected pattern it leaves a pointer,
//! and each access is one instruction. If not it leaves null and an offset for each lane, and accesses go lane by lane.

use std::mem::offset_of;

use super::abi::{self, STAGE, WORKSPACE, slot};
use super::graph::Piece;
use super::groups::Group;
use super::lanes::{LANE_BITS, LANE_NUMBERS};
#[allow(clippy::wildcard_imports, reason = "a table of constants, many of which are used here")]
use super::opcodes::*;
use super::x86::{Assembler, Condition, Gpr, Label, Operand, RAX, RCX, VECTOR_BYTES, VECTOR_LANES, Ymm, at, indexed};
use crate::code::Pattern;
use crate::mask::{CHUNK, LANES};
use crate::seats::Seats;
use crate::vector::RawWindow;

pub(super) const SCRATCH: [Ymm; 2] = [Ymm(14), Ymm(15)];

/// The parts of a guard's slot: each lane's offset from the base, the lane that stores in each lane's turn, the pointer
/// and the base.
const OFFSETS: i32 = 0;
const TURNS: i32 = VECTOR_BYTES;
const POINTER: i32 = 2 * VECTOR_BYTES;
const BASE: i32 = POINTER + 8;

/// The instruction that loads a vector's pieces of this size, or as many of them as a register holds.
pub(super) fn load_of(piece_bytes: u8) -> Opcode {
    load_bytes(piece_bytes.saturating_mul(VECTOR_LANES as u8))
}

pub(super) fn store_of(piece_bytes: u8) -> Opcode {
    store_bytes(piece_bytes.saturating_mul(VECTOR_LANES as u8))
}

/// Fewer than four bytes are loaded with their neighbours.
fn load_bytes(bytes: u8) -> Opcode {
    match bytes {
        ..=4 => MOVD.short(),
        8 => MOVQ.short(),
        16 => MOVUPS.short(),
        _ => MOVUPS,
    }
}

fn store_bytes(bytes: u8) -> Opcode {
    match bytes {
        1 => PEXTRB.short(),
        2 => PEXTRW.short(),
        4 => MOVD_OUT.short(),
        8 => MOVQ_OUT.short(),
        16 => MOVUPS_OUT.short(),
        _ => MOVUPS_OUT,
    }
}

/// A group of accesses, for one vector.
#[derive(Clone, Copy)]
pub(super) struct Guarded<'a> {
    pub group: &'a Group,
    pub slot: i32,
    pub lane: Gpr,
}

impl Guarded<'_> {
    /// Writes the quick way in line and the general one out of line, or with no pattern only the general one.
    fn either(
        self,
        asm: &mut Assembler,
        quick: impl FnOnce(&mut Assembler, Label),
        general: impl FnOnce(&mut Assembler),
    ) {
        if self.group.pattern == Pattern::Scattered {
            return general(asm);
        }
        let (elsewhere, after) = (asm.label(), asm.label());
        quick(asm, elsewhere);
        asm.bind(after);
        asm.cold(elsewhere, |asm| {
            general(asm);
            asm.jump(after);
        });
    }

    fn window(self, field: usize) -> Operand {
        abi::window(self.group.window, field)
    }

    /// Adds the address of the window's first element to RAX, and keeps the sum in a part of the slot.
    fn keep_address(self, asm: &mut Assembler, part: i32) {
        asm.scalar(ADD.wide(), RAX, self.window(offset_of!(RawWindow, first)));
        if self.group.moves_with_workgroup {
            asm.scalar(MOV, RCX, self.lane);
            asm.with_immediate(SHR, RCX, &[CHUNK.ilog2() as u8]);
            asm.with_immediate(SHL, RCX, &[size_of::<usize>().ilog2() as u8]);
            asm.scalar(ADD.wide(), RCX, abi::seats());
            asm.scalar(ADD.wide(), RAX, at(RCX, offset_of!(Seats, shared_start) as i32));
        }
        asm.scalar(MOV_OUT.wide(), RAX, slot(self.slot + part));
    }

    pub(super) fn guard(self, asm: &mut Assembler, index: Ymm, deviation: Option<Ymm>, failure: Label) {
        let quick = |asm: &mut Assembler, elsewhere| {
            if let Some(deviation) = deviation {
                asm.unary(PTEST, deviation, deviation);
                asm.jump_if(Condition::NotZero, elsewhere);
            }
            if self.group.key.is_store {
                let active = abi::flags(asm, None, self.lane);
                asm.with_immediate(CMP_BYTE, active, &[u8::MAX]);
                asm.jump_if(Condition::NotZero, elsewhere);
            }
            let is_run = self.group.pattern == Pattern::Consecutive;
            asm.unary(MOVD_OUT.short(), index, RAX);
            asm.scalar(SUB, RAX, self.window(offset_of!(RawWindow, low)));
            asm.scalar(
                CMP,
                RAX,
                self.window(if is_run { offset_of!(RawWindow, runs) } else { offset_of!(RawWindow, count) }),
            );
            asm.jump_if(Condition::NotBelow, elsewhere);
            asm.with_immediate(IMUL_EAX, RAX, &self.group.key.scale.to_le_bytes());
            self.keep_address(asm, POINTER);
            if is_run && !self.group.is_shared() {
                self.prefetch(asm);
            }
        };
        self.either(asm, quick, |asm| self.guard_lanes(asm, index, failure));
    }

    /// Asks for what a later batch will probably want, so that memory works while this one computes. It cannot fault.
    fn prefetch(self, asm: &mut Assembler) {
        const LANES_AHEAD: i32 = 2 * LANES as i32;
        let scale = self.group.key.scale as i32;
        for line in (0..scale * VECTOR_LANES as i32).step_by(Assembler::CACHE_LINE) {
            asm.with_immediate(PREFETCHT0, at(RAX, LANES_AHEAD * scale + line), &[]);
        }
    }

    fn guard_lanes(self, asm: &mut Assembler, index: Ymm, failure: Label) {
        let ([offsets, other], scale) = (SCRATCH, self.group.key.scale);
        let (active, bits) = (abi::flags(asm, None, self.lane), asm.constant(LANE_BITS));
        asm.unary(PBROADCASTB, other, active);
        asm.binary(PAND, other, other, bits);
        asm.binary(PCMPEQD, other, other, bits);
        if self.group.key.is_store {
            self.deal_turns(asm, active, other, offsets);
        }
        // An inactive lane takes the window's first element.
        asm.unary(PBROADCASTD, offsets, self.window(offset_of!(RawWindow, low)));
        asm.binary(PSUBD, offsets, index, offsets);
        asm.binary(PAND, offsets, offsets, other);
        asm.unary(PBROADCASTD, other, self.window(offset_of!(RawWindow, count)));
        asm.binary(PMAXUD, other, other, offsets);
        asm.binary(PCMPEQD, other, other, offsets);
        asm.unary(PTEST, other, other);
        asm.jump_if(Condition::NotZero, failure);
        if scale.is_power_of_two() {
            asm.vex(PSLLD, 6, offsets.0, offsets, scale.ilog2() as u8);
        } else {
            let factor = asm.constant([scale; VECTOR_LANES]);
            asm.binary(PMULLD, offsets, offsets, factor);
        }
        asm.unary(MOVUPS_OUT, offsets, slot(self.slot + OFFSETS));
        asm.scalar(XOR, RAX, RAX);
        asm.scalar(MOV_OUT.wide(), RAX, slot(self.slot + POINTER));
        self.keep_address(asm, BASE);
    }

    /// Gives the turn of each inactive lane to the highest active one, which has the last word anyway. That needs no branch.
    fn deal_turns(self, asm: &mut Assembler, active_bits: Operand, active: Ymm, turns: Ymm) {
        asm.scalar(MOVZX_BYTE, RAX, active_bits);
        asm.scalar(LZCNT, RAX, RAX);
        asm.with_immediate(XOR_SMALL, RAX, &[31]);
        asm.unary(MOVD.short(), turns, RAX);
        asm.unary(PBROADCASTD, turns, turns);
        let own = asm.constant(LANE_NUMBERS);
        asm.vex(BLENDVPS, turns.0, turns.0, own, active.0 << 4);
        asm.unary(MOVUPS_OUT, turns, slot(self.slot + TURNS));
    }

    fn take_pointer(self, asm: &mut Assembler, elsewhere: Label) {
        asm.scalar(MOV.wide(), RAX, slot(self.slot + POINTER));
        asm.scalar(TEST.wide(), RAX, RAX);
        asm.jump_if(Condition::Zero, elsewhere);
    }

    pub(super) fn load(self, asm: &mut Assembler, piece: Piece, vector: u8, result: Ymm) {
        let quick = |asm: &mut Assembler, elsewhere| {
            self.take_pointer(asm, elsewhere);
            if self.group.pattern == Pattern::Equal {
                let broadcast = [PBROADCASTB, PBROADCASTW, PBROADCASTD, PBROADCASTQ][piece.bytes.ilog2() as usize];
                return asm.unary(broadcast, result, at(RAX, piece.displacement));
            }
            asm.unary(load_of(piece.bytes), result, at(RAX, piece.displacement + i32::from(vector) * VECTOR_BYTES));
        };
        self.either(asm, quick, |asm| self.gather(asm, piece, vector, result));
    }

    /// Single loads are quicker than the gathering instruction on most processors.
    fn gather(self, asm: &mut Assembler, piece: Piece, vector: u8, result: Ymm) {
        let (in_half, memory) = (16 / piece.bytes, indexed(RAX, RCX, 1, piece.displacement));
        asm.scalar(MOV.wide(), RAX, slot(self.slot + BASE));
        for number in 0..(2 * in_half).min(VECTOR_LANES as u8) {
            asm.scalar(MOV, RCX, slot(self.slot + OFFSETS + 4 * i32::from(2 * in_half * vector + number)));
            let (half, position) = (if number < in_half { result } else { SCRATCH[0] }, number % in_half);
            let insert = match piece.bytes {
                1 => PINSRB,
                2 => PINSRW,
                _ if position == 0 => {
                    asm.unary(load_bytes(piece.bytes), half, memory);
                    continue;
                }
                4 => PINSRD,
                _ => MOVHPS,
            };
            asm.vex(insert.short(), half.0, half.0, memory, position);
        }
        if usize::from(in_half) < VECTOR_LANES {
            asm.vex(INSERTF128, result.0, result.0, SCRATCH[0], 1);
        }
    }

    pub(super) fn store(self, asm: &mut Assembler, piece: Piece, vectors: &[Ymm]) {
        let side_by_side = |asm: &mut Assembler, base: Gpr, start: i32| {
            for (offset, &vector) in (start..).step_by(VECTOR_BYTES as usize).zip(vectors) {
                asm.unary(store_of(piece.bytes), vector, at(base, offset));
            }
        };
        let quick = |asm: &mut Assembler, elsewhere| {
            self.take_pointer(asm, elsewhere);
            side_by_side(asm, RAX, piece.displacement);
        };
        self.either(asm, quick, |asm| {
            side_by_side(asm, WORKSPACE, STAGE);
            asm.scalar(MOV.wide(), RAX, slot(self.slot + BASE));
            // No address has a scale of 16.
            let factor = piece.bytes.div_ceil(8);
            for turn in 0..VECTOR_LANES as i32 {
                asm.scalar(MOV, RCX, slot(self.slot + TURNS + 4 * turn));
                if factor == 2 {
                    asm.scalar(ADD, RCX, RCX);
                }
                asm.unary(load_bytes(piece.bytes), SCRATCH[0], indexed(WORKSPACE, RCX, piece.bytes / factor, STAGE));
                asm.scalar(MOV, RCX, indexed(WORKSPACE, RCX, 4 / factor, self.slot + OFFSETS));
                asm.unary(store_bytes(piece.bytes), SCRATCH[0], indexed(RAX, RCX, 1, piece.displacement));
            }
        });
    }
}
