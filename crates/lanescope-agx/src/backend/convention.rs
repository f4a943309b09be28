//! What each register is for, and where arguments go. `docs/agx-compiler.md` says which of it is Apple's.

use std::ops::Range;

use super::mir::{Place, Shape};
pub(crate) use crate::emulator::step::{COUNTER, LINK};
use crate::isa::{File, Registers, Width};
use crate::register_set::RegisterSet;

const fn half(first: u16) -> Registers {
    Registers::new(File::General, Width::Half, first, 1)
}

const fn word(number: u16) -> Registers {
    Registers::new(File::General, Width::Word, 2 * number, 1)
}

/// Zero but during a shuffle, which also reads the index of lanes that sleep.
pub(crate) const SHUFFLE_INDEX: Registers = half(1);
/// Apple's code keeps it zero around calls, and nobody knows why.
pub(super) const CALL_ZERO: Registers = half(9);
pub(super) const CALL_TARGET: Registers = word(5);
/// The words of stack in use, by which a pointer to a variable stays valid in deeper calls.
pub(crate) const STACK_WORDS: Registers = word(10);

/// For moves that involve the stack: what breaks a cycle, what carries a value from slot to slot, and a far offset.
pub(super) const PARKED: Registers = word(2);
pub(super) const CARRIED: Registers = word(3);
pub(super) const FAR_OFFSET: Registers = word(6);

const ARGUMENT_HALVES: Range<u16> = 22..46;
pub(crate) const ARGUMENTS: RegisterSet = RegisterSet::span(ARGUMENT_HALVES.start, ARGUMENT_HALVES.end);

pub(crate) const CALLEE_SAVED: RegisterSet = RegisterSet::span(46, 56).union(RegisterSet::span(104, 256));

/// Apple's kernels claim at least so many bytes more than they use.
pub(super) const KERNEL_SPARE_BYTES: u32 = 32;

/// Where values of these shapes cross a call, in either direction, and how many bytes of the caller's frame that takes.
pub(super) fn crossing(shapes: impl IntoIterator<Item = Shape>) -> (Vec<Place>, u32) {
    let (mut next, mut bytes) = (ARGUMENT_HALVES.start, 0);
    let place = |shape: Shape| {
        let halves = shape.halves().next_multiple_of(2);
        if next + halves <= ARGUMENT_HALVES.end {
            next += halves;
            Place::Register(next - halves)
        } else {
            bytes += 2 * u32::from(halves);
            Place::Stack(bytes - 2 * u32::from(halves))
        }
    };
    (shapes.into_iter().map(place).collect(), bytes)
}
