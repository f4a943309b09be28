//! A 32-bit register or a word of stack, in all lanes.

use std::hint::cold_path;

use fearless_simd::Simd;

use super::float::{flushed, has_denormal};
use super::simd_group::Lanes;
use super::vector::Words;
use crate::isa::{Registers, Width};

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Row {
    lanes: Lanes,
    /// It is known to hold no denormal. Most floats come from other floats, and so need no second look.
    pub is_flushed: bool,
}

/// Of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    Low,
    High,
}

impl Row {
    #[inline(always)]
    pub(super) fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    #[inline(always)]
    pub(super) fn lanes_mut(&mut self) -> &mut Lanes {
        self.is_flushed = false;
        &mut self.lanes
    }

    #[inline(always)]
    pub(super) fn words<S: Simd>(&self, simd: S) -> Words<S> {
        Words::of(simd, &self.lanes)
    }

    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, values: Words<S>) {
        values.store(self.lanes_mut());
    }

    /// With zeros in place of its denormals.
    #[inline(always)]
    pub(super) fn flushed<S: Simd>(&mut self, simd: S) -> Words<S> {
        let words = self.words(simd);
        if !self.is_flushed {
            cold_path();
            if has_denormal(words) {
                return flushed(words);
            }
            self.is_flushed = true;
        }
        words
    }
}

impl Part {
    #[inline]
    pub(super) fn of(registers: Registers) -> Self {
        match (registers.width, registers.first % 2) {
            (Width::Word, _) => Self::Whole,
            (Width::Half, 0) => Self::Low,
            (Width::Half, _) => Self::High,
        }
    }
}
