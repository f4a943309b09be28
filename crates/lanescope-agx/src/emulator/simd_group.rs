//! The state of 32 lanes, and how operands are read from it and written to it.

use fearless_simd::Simd;

use super::machine::Machine;
use super::row::{Part, Row};
use super::step::{Source, StepId};
use super::vector::Words;
use crate::isa::{File, Modifiers, Registers, Width};

pub(super) const LANES: usize = 32;

pub(super) type Lanes<T = u32> = [T; LANES];

/// A bit for each lane.
pub(super) type Mask = u32;

#[derive(Default)]
pub(super) struct SimdGroup {
    /// Its place within the threadgroup.
    pub index: usize,
    pub state: State,
    /// The step that it runs next, or the barrier that it waits at.
    pub at: StepId,
    /// And behind them the rows that `ops` adds.
    pub registers: Box<[Row]>,
    /// The lanes that have a thread.
    pub present: Mask,
    pub active: Mask,
    /// Words from the oldest on, so that the newest frame's offset 0 is the last.
    pub stack: Vec<Row>,
    /// The calls that have not returned. The machine keeps no such list, but findings show it.
    pub calls: Vec<StepId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Running,
    AtBarrier,
    Ended,
}

/// A plain loop, which is vectorized where `array::from_fn` is left as 32 calls.
#[inline(always)]
pub(super) fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut values = [T::default(); LANES];
    for (lane, place) in values.iter_mut().enumerate() {
        *place = value(lane);
    }
    values
}

/// The lanes of a mask, from the lowest.
#[inline]
pub(super) fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Like a loop over [`lanes`], but unrolled for a full mask.
#[inline(always)]
pub(super) fn each_lane(mask: Mask, mut visit: impl FnMut(usize)) {
    if mask == Mask::MAX {
        for lane in 0..LANES {
            visit(lane);
        }
    } else {
        for lane in lanes(mask) {
            visit(lane);
        }
    }
}

/// The lanes in which a test holds.
#[inline]
pub(super) fn mask_of(holds: impl Fn(usize) -> bool) -> Mask {
    (0..LANES).fold(0, |mask, lane| mask | Mask::from(holds(lane)) << lane)
}

#[inline]
pub(super) fn has(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 != 0
}

/// The lanes of the quad or SIMD group that a lane is in.
#[inline]
pub(super) fn neighbours(lane: usize, span: u8) -> Mask {
    Mask::MAX >> (LANES - usize::from(span)) << (lane & !(usize::from(span) - 1))
}

impl SimdGroup {
    /// `threads` are those of the whole threadgroup.
    pub(super) fn new(index: usize, threads: usize, registers: Box<[Row]>) -> Self {
        let present = Mask::MAX >> ((index + 1) * LANES).saturating_sub(threads);
        Self { index, registers, present, ..Self::default() }
    }

    /// The lowest active lane, of which there must be one.
    #[inline]
    pub(super) fn first_active(&self) -> usize {
        self.active.trailing_zeros() as usize % LANES
    }

    pub(super) fn half(&self, half: usize, lane: usize) -> u16 {
        (self.registers[half / 2].lanes()[lane] >> (16 * (half % 2))) as u16
    }

    pub(super) fn set_half(&mut self, half: usize, lane: usize, value: u16) {
        let (word, shift) = (&mut self.registers[half / 2].lanes_mut()[lane], 16 * (half % 2));
        *word = *word & !(0xffff << shift) | u32::from(value) << shift;
    }
}

/// The first register of a source.
#[derive(Clone, Copy)]
pub(super) enum Value<'m> {
    Word(&'m Lanes),
    /// With the number of bits below it.
    Half(&'m Lanes, u32),
    /// A constant or a uniform, zero-extended.
    Shared(u32),
}

impl Value<'_> {
    #[inline(always)]
    pub(super) fn in_lane(self, lane: usize) -> u32 {
        match self {
            Self::Word(row) => row[lane],
            Self::Half(row, below) => row[lane] >> below & 0xffff,
            Self::Shared(value) => value,
        }
    }

    pub(super) fn lanes(self) -> Lanes {
        match self {
            Self::Word(row) => *row,
            Self::Half(..) => each(|lane| self.in_lane(lane)),
            Self::Shared(value) => [value; LANES],
        }
    }

    #[inline(always)]
    pub(super) fn words<S: Simd>(self, simd: S) -> Words<S> {
        match self {
            Self::Word(row) => Words::of(simd, row),
            Self::Half(row, 0) => Words::of(simd, row) & 0xffff,
            Self::Half(row, _) => Words::of(simd, row) >> 16,
            Self::Shared(value) => Words::splat(simd, value),
        }
    }
}

impl Machine<'_> {
    /// Writes the active lanes of the first register. A half takes the values' low bits.
    #[inline(always)]
    pub(super) fn write<S: Simd>(&mut self, registers: Registers, values: Words<S>) {
        self.write_row((registers.first / 2).into(), Part::of(registers), values, false);
    }

    /// `is_flushed` is for values that have no denormal.
    #[inline(always)]
    pub(super) fn write_row<S: Simd>(&mut self, row: usize, part: Part, mut values: Words<S>, is_flushed: bool) {
        let (simd, row) = (values.simd(), &mut self.group.registers[row]);
        if part != Part::Whole {
            let old = row.words(simd);
            values = if part == Part::Low { old & !0xffff | values & 0xffff } else { old & 0xffff | values << 16 };
        }
        if self.group.active == Mask::MAX {
            row.set(values);
            row.is_flushed = is_flushed;
        } else {
            let is_flushed = is_flushed && row.is_flushed;
            row.set(self.active_lanes.words(simd).as_flags().select(values, row.words(simd)));
            row.is_flushed = is_flushed;
        }
    }

    #[inline(always)]
    pub(super) fn value(&self, source: Source) -> Value<'_> {
        let Registers { file, width, first, .. } = match source {
            Source::Constant(value) => return Value::Shared(value),
            Source::Registers(registers) => registers,
        };
        let (first, uniforms) = (usize::from(first), &self.uniforms.halves);
        match (file, width) {
            (File::General, Width::Word) => Value::Word(self.group.registers[first / 2].lanes()),
            (File::General, Width::Half) => {
                Value::Half(self.group.registers[first / 2].lanes(), 16 * (first as u32 % 2))
            }
            (File::Uniform, Width::Word) => {
                Value::Shared(u32::from(uniforms[first]) | u32::from(uniforms[first + 1]) << 16)
            }
            (File::Uniform, Width::Half) => Value::Shared(uniforms[first].into()),
        }
    }

    /// The first register of the source, zero-extended, whatever its modifiers.
    #[inline(always)]
    pub(super) fn read<S: Simd>(&self, simd: S, source: Source) -> Words<S> {
        self.value(source).words(simd)
    }

    /// A half is sign-extended if `is_signed`.
    #[inline(always)]
    pub(super) fn read_as<S: Simd>(&self, simd: S, source: Source, is_signed: bool) -> Words<S> {
        let values = self.read(simd, source);
        if source.is_half() && is_signed { (values << 16).shift_right_signed(16) } else { values }
    }

    /// Extended to 32 bits as its `.sx` says.
    #[inline(always)]
    pub(super) fn read_extended<S: Simd>(&self, simd: S, source: Source) -> Words<S> {
        self.read_as(simd, source, source.has(Modifiers::SIGN_EXTEND))
    }

    /// The low and high words of a pair, or of anything narrower that is extended as its `.sx` says.
    #[inline(always)]
    pub(super) fn read_wide<S: Simd>(&self, simd: S, source: Source) -> [Words<S>; 2] {
        let low = self.read_extended(simd, source);
        if source.is_pair() {
            [low, self.read(simd, source.nth(1))]
        } else if source.has(Modifiers::SIGN_EXTEND) {
            [low, low.shift_right_signed(31)]
        } else {
            [low, Words::splat(simd, 0)]
        }
    }
}

#[inline(always)]
pub(super) fn joined<S: Simd>([low, high]: [Words<S>; 2]) -> Lanes<i64> {
    let (low, high) = (low.lanes(), high.lanes());
    each(|lane| i64::from(high[lane]) << 32 | i64::from(low[lane]))
}
