//! The state of 32 lanes, and how operands are read from it and written to it.

use super::machine::Machine;
use super::step::{Source, StepId};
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
    pub registers: Vec<Lanes>,
    /// The lanes that have a thread.
    pub present: Mask,
    pub active: Mask,
    /// All ones in the active lanes.
    active_lanes: Lanes,
    /// Words from the oldest on, so that the newest frame's offset 0 is the last.
    pub stack: Vec<Lanes>,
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
#[expect(clippy::inline_always, reason = "the loop and its body must meet")]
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

const BITS: Lanes = {
    let (mut bits, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The lanes in which a test holds.
#[inline]
pub(super) fn mask_of(holds: impl Fn(usize) -> bool) -> Mask {
    (0..LANES).fold(0, |mask, lane| mask | if holds(lane) { BITS[lane] } else { 0 })
}

#[inline]
pub(super) fn has(mask: Mask, lane: usize) -> bool {
    mask & BITS[lane] != 0
}

/// The lanes of the quad or SIMD group that a lane is in.
#[inline]
pub(super) fn neighbours(lane: usize, span: u8) -> Mask {
    Mask::MAX >> (LANES - usize::from(span)) << (lane & !(usize::from(span) - 1))
}

impl SimdGroup {
    /// `threads` are those of the whole threadgroup.
    pub(super) fn new(index: usize, threads: usize, registers: usize) -> Self {
        let present = Mask::MAX >> ((index + 1) * LANES).saturating_sub(threads);
        Self { index, present, registers: vec![[0; LANES]; registers], ..Self::default() }
    }

    #[inline]
    pub(super) fn set_active(&mut self, mask: Mask) {
        if mask != self.active {
            self.active = mask;
            self.active_lanes = each(|lane| if has(mask, lane) { u32::MAX } else { 0 });
        }
    }

    /// Writes the active lanes of the first register. A half takes the values' low bits.
    #[inline]
    pub(super) fn write(&mut self, registers: Registers, values: &Lanes) {
        let row = &mut self.registers[usize::from(registers.first / 2)];
        if registers.width == Width::Word && self.active == Mask::MAX {
            *row = *values;
            return;
        }
        let (shift, bits) =
            if registers.width == Width::Word { (0, u32::MAX) } else { (16 * u32::from(registers.first % 2), 0xffff) };
        for lane in 0..LANES {
            let changed = self.active_lanes[lane] & bits << shift;
            row[lane] = row[lane] & !changed | values[lane] << shift & changed;
        }
    }

    pub(super) fn half(&self, half: usize, lane: usize) -> u16 {
        (self.registers[half / 2][lane] >> (16 * (half % 2))) as u16
    }

    pub(super) fn set_half(&mut self, half: usize, lane: usize, value: u16) {
        let (word, shift) = (&mut self.registers[half / 2][lane], 16 * (half % 2));
        *word = *word & !(0xffff << shift) | u32::from(value) << shift;
    }
}

impl Machine<'_> {
    /// The first register of the source, zero-extended, whatever its modifiers.
    #[inline]
    pub(super) fn read(&self, source: Source) -> Lanes {
        let Registers { file, width, first, .. } = match source {
            Source::Constant(value) => return [value; LANES],
            Source::Registers(registers) => registers,
        };
        let first = usize::from(first);
        match (file, width) {
            (File::General, Width::Word) => self.group.registers[first / 2],
            (File::General, Width::Half) => {
                let (row, shift) = (&self.group.registers[first / 2], 16 * (first % 2));
                each(|lane| row[lane] >> shift & 0xffff)
            }
            (File::Uniform, Width::Word) => {
                [u32::from(self.uniforms.halves[first]) | u32::from(self.uniforms.halves[first + 1]) << 16; LANES]
            }
            (File::Uniform, Width::Half) => [self.uniforms.halves[first].into(); LANES],
        }
    }

    /// A half is sign-extended.
    #[inline]
    pub(super) fn read_signed(&self, source: Source) -> Lanes {
        let values = self.read(source);
        if source.is_half() { each(|lane| values[lane] as i16 as u32) } else { values }
    }

    /// Extended to 32 bits as its `.sx` says.
    #[inline]
    pub(super) fn read_extended(&self, source: Source) -> Lanes {
        if source.has(Modifiers::SIGN_EXTEND) { self.read_signed(source) } else { self.read(source) }
    }

    /// A pair, or anything narrower extended to 64 bits as its `.sx` says.
    #[inline]
    pub(super) fn read_wide(&self, source: Source) -> Lanes<i64> {
        let low = self.read_extended(source);
        if source.registers().is_some_and(|registers| registers.count == 2) {
            let high = self.read(source.nth(1));
            each(|lane| i64::from(high[lane]) << 32 | i64::from(low[lane]))
        } else if source.has(Modifiers::SIGN_EXTEND) {
            each(|lane| (low[lane] as i32).into())
        } else {
            each(|lane| low[lane].into())
        }
    }
}
