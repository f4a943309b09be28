//! Sets of general registers, for the back end and for the analysis of machine code.

use std::ops::{BitAnd, BitOr, Not};

use crate::isa::Registers;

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

    pub(crate) const fn union(self, other: Self) -> Self {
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
