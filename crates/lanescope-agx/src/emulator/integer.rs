//! Integer arithmetic, shifts and bitwise operations.

use std::array::from_fn;

use super::machine::Machine;
use super::simd_group::{Lanes, each};
use super::step::{Bitfield, Sign, Source, Step, Sum};
use crate::isa::Width;

impl Machine<'_> {
    #[inline]
    pub(super) fn map(&mut self, step: &Step, function: impl Fn(u32) -> u32) {
        let a = self.read(step.sources[0]);
        self.group.write(step.destination, &each(|lane| function(a[lane])));
    }

    #[inline]
    pub(super) fn combine(&mut self, step: &Step, function: impl Fn(u32, u32) -> u32) {
        let (a, b) = (self.read(step.sources[0]), self.read(step.sources[1]));
        self.group.write(step.destination, &each(|lane| function(a[lane], b[lane])));
    }

    #[inline]
    pub(super) fn add(&mut self, step: &Step, sum: Sum) {
        let [a, b, ..] = step.sources;
        if sum.saturation.is_some() || step.destination.count == 2 {
            return self.sum_exactly(step, sum, [a, Source::Constant(1), b]);
        }
        self.add_scaled(step, &self.read_extended(a), sum.factor, b);
    }

    #[inline]
    pub(super) fn multiply_add(&mut self, step: &Step, sum: Sum) {
        let [a, b, c, _] = step.sources;
        if sum.saturation.is_some() || step.destination.count == 2 {
            return self.sum_exactly(step, sum, [a, b, c]);
        }
        let (a, b) = (self.read_extended(a), self.read_extended(b));
        self.add_scaled(step, &each(|lane| a[lane].wrapping_mul(b[lane])), sum.factor, c);
    }

    #[inline]
    fn add_scaled(&mut self, step: &Step, first: &Lanes, factor: i8, last: Source) {
        let (last, shift) = (self.read_extended(last), factor.trailing_zeros());
        let sums = match factor.signum() {
            1 => each(|lane| first[lane].wrapping_add(last[lane] << shift)),
            -1 => each(|lane| first[lane].wrapping_sub(last[lane] << shift)),
            _ => *first,
        };
        self.group.write(step.destination, &sums);
    }

    /// `a * b + factor * c`, for a result of 64 bits or one that saturates.
    fn sum_exactly(&mut self, step: &Step, sum: Sum, sources: [Source; 3]) {
        let [a, b, c] = sources.map(|source| self.read_wide(source));
        let bits = 16 * step.destination.width as u32;
        let results: Lanes<i64> = match sum.saturation {
            None => each(|lane| a[lane].wrapping_mul(b[lane]).wrapping_add(c[lane].wrapping_mul(sum.factor.into()))),
            Some(sign) => {
                let least = if sign == Sign::Signed { -(1 << (bits - 1)) } else { 0 };
                let exact = |lane: usize| {
                    i128::from(a[lane]) * i128::from(b[lane]) + i128::from(c[lane]) * i128::from(sum.factor)
                };
                each(|lane| exact(lane).clamp(least, least + (1 << bits) - 1) as i64)
            }
        };
        for index in 0..step.destination.count.into() {
            self.group.write(step.destination.nth(index), &each(|lane| (results[lane] >> (32 * index)) as u32));
        }
    }

    pub(super) fn bitfield(&mut self, step: &Step, kind: Bitfield, mask: u32) {
        let (a, b) = (self.read(step.sources[0]), self.read(step.sources[1]));
        let merge = |a: u32, field: u32, mask: u32| a & !mask | field & mask;
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let amount = step.sources[2];
        let results = match kind {
            Bitfield::Insert => {
                self.shifting(amount, |lane, by| merge(a[lane], b[lane].unbounded_shl(by), mask.unbounded_shl(by)))
            }
            Bitfield::ExtractLow => self.shifting(amount, |lane, by| merge(a[lane], b[lane].unbounded_shr(by), mask)),
            Bitfield::ExtractFromPair => {
                self.shifting(amount, |lane, by| pair(b[lane], a[lane]).unbounded_shr(by) as u32 & mask)
            }
            Bitfield::ShiftLeftHigh => self.shifting(amount, |lane, by| {
                merge(
                    a[lane],
                    (u64::from(b[lane]).unbounded_shl(by) >> 32) as u32,
                    mask.unbounded_shl(by.saturating_sub(32)),
                )
            }),
            Bitfield::ShiftRightHigh => self.shifting(amount, |lane, by| {
                merge(a[lane], pair(b[lane], 0).unbounded_shr(by) as u32, (pair(mask, 0) >> by.min(32)) as u32)
            }),
        };
        self.group.write(step.destination, &results);
    }

    /// An arithmetic shift of the first source, after it has been moved up by `raised` bits.
    pub(super) fn shift_right(&mut self, step: &Step, raised: u32) {
        let a = self.read_signed(step.sources[0]);
        let results =
            self.shifting(step.sources[1], |lane, by| (i64::from(a[lane] as i32) << raised >> by.min(63)) as u32);
        self.group.write(step.destination, &results);
    }

    /// Seven bits of an amount count. One that all lanes share gets a loop of its own, which can be vectorized.
    #[inline]
    fn shifting(&self, amount: Source, shift: impl Fn(usize, u32) -> u32) -> Lanes {
        if let Source::Constant(by) = amount {
            return each(|lane| shift(lane, by & 0x7f));
        }
        let amounts = self.read(amount);
        each(|lane| shift(lane, amounts[lane] & 0x7f))
    }

    #[inline]
    pub(super) fn logic(&mut self, step: &Step, table: u8) {
        let [neither, only_a, only_b, both] = from_fn(|row| if table >> row & 1 == 0 { 0 } else { u32::MAX });
        self.combine(step, |a, b| !a & !b & neither | a & !b & only_a | !a & b & only_b | a & b & both);
    }
}

/// The low 16 bits of `even` and of `odd`, in turns.
pub(super) fn interleave(even: u32, odd: u32) -> u32 {
    let spread = |bits: u32| {
        [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
            .into_iter()
            .fold(bits & 0xffff, |bits, (by, mask)| (bits | bits << by) & mask)
    };
    spread(even) | spread(odd) << 1
}

/// The least and the greatest value of a register, as 32 bits.
pub(super) fn extremes(width: Width, sign: Sign) -> (u32, u32) {
    let all = u32::MAX >> (32 - 16 * width as u32);
    if sign == Sign::Signed { (!(all >> 1), all >> 1) } else { (0, all) }
}
