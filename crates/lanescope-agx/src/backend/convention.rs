//! What each register is for, and where arguments go. `docs/agx-compiler.md` says which of it is Apple's.

use std::ops::{BitAnd, BitOr, Not, Range};

use super::mir::{Place, Shape};
use crate::isa::{File, Registers, Width};

const fn half(first: u16) -> Registers {
    Registers::new(File::General, Width::Half, first, 1)
}

const fn word(number: u16) -> Registers {
    Registers::new(File::General, Width::Word, 2 * number, 1)
}

/// In each lane, the pops until it wakes.
pub(crate) const COUNTER: Registers = half(0);
/// Zero but during a shuffle, which also reads the index of lanes that sleep.
pub(crate) const SHUFFLE_INDEX: Registers = half(1);
pub(crate) const LINK: Registers = word(1);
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

/// Some of the 256 register halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RegisterSet([u128; 2]);

impl RegisterSet {
    pub(crate) const EMPTY: Self = Self([0; 2]);
    pub(crate) const EVEN: Self = Self([u128::MAX / 3; 2]);

    pub(crate) const fn span(start: u16, end: u16) -> Self {
        const fn below(end: u16) -> [u128; 2] {
            [!u128::MAX.unbounded_shl(end as u32), !u128::MAX.unbounded_shl(end.saturating_sub(128) as u32)]
        }
        Self([below(end)[0] & !below(start)[0], below(end)[1] & !below(start)[1]])
    }

    pub(crate) fn of(registers: Registers) -> Self {
        Self::span(registers.first, registers.halves().end as u16)
    }

    const fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    /// The halves that lie so far below a member.
    pub(crate) fn lowered(self, by: u16) -> Self {
        let [low, high] = self.0;
        Self([low >> by | high.unbounded_shl(128 - u32::from(by)), high >> by])
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self & other != Self::EMPTY
    }

    pub(crate) fn has(self, half: u16) -> bool {
        self.meets(Self::span(half, half + 1))
    }

    pub(crate) fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    pub(crate) fn first(self) -> Option<u16> {
        let [low, high] = self.0.map(u128::trailing_zeros);
        Some(if low < 128 { low } else { 128 + high } as u16).filter(|&first| first < 256)
    }

    /// The highest member, plus one.
    pub(crate) fn end(self) -> u16 {
        let [low, high] = self.0.map(u128::leading_zeros);
        (if high < 128 { 256 - high } else { 128 - low }) as u16
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl Not for RegisterSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u128::not))
    }
}
