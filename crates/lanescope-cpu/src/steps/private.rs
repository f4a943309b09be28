//! Private memory. Its words are interleaved, so lanes that use one offset touch one row of neighbouring words.

use std::hint::black_box;

use lanescope_ir::scalar::Lane;

use super::address::Target;
use super::memory::{Index, lanes_in, load_lanes, store_lanes};
use crate::code::Inst;
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK};
use crate::memory::Home;
use crate::vector::{Indices, chunk};

pub(crate) const WORD: usize = 4;

/// The word of a machine's private memory that holds a lane's byte.
#[inline(always)]
fn word_at(width: usize, offset: usize, lane: usize) -> usize {
    offset / WORD * width + lane
}

/// The same place, counted in bytes.
#[inline(always)]
pub(crate) fn position(width: usize, offset: usize, lane: usize) -> usize {
    word_at(width, offset, lane) * WORD + offset % WORD
}

#[inline(always)]
pub(crate) fn read<T: Lane>(m: &Machine, offset: usize, lane: usize) -> T {
    let word = |step: usize| m.private[word_at(m.width(), offset + step, lane)];
    let pieces = |size: usize| (0..size_of::<T>()).step_by(size);
    T::from_bits(if size_of::<T>() >= WORD && offset.is_multiple_of(WORD) {
        pieces(WORD).fold(0, |bits, step| bits | u64::from(word(step)) << (8 * step))
    } else {
        pieces(1).fold(0, |bits, step| bits | u64::from(word(step).to_le_bytes()[(offset + step) % WORD]) << (8 * step))
    })
}

#[inline(always)]
pub(crate) fn write<T: Lane>(m: &mut Machine, offset: usize, lane: usize, value: T) {
    let (width, bits) = (m.width(), value.to_bits());
    if size_of::<T>() >= WORD && offset.is_multiple_of(WORD) {
        for step in (0..size_of::<T>()).step_by(WORD) {
            m.private[word_at(width, offset + step, lane)] = (bits >> (8 * step)) as u32;
        }
    } else {
        for step in 0..size_of::<T>() {
            let (word, shift) = (&mut m.private[word_at(width, offset + step, lane)], 8 * ((offset + step) % WORD));
            *word = *word & !(0xff << shift) | u32::from((bits >> (8 * step)) as u8) << shift;
        }
    }
}

/// An access with a uniform base, in which no number straddles two words unless it fills both.
#[derive(Clone, Copy)]
struct Rows {
    /// The byte offset for index 0.
    start: usize,
    scale: usize,
    /// Indices from zero up to this are inside.
    count: u32,
    width: usize,
}

/// A number's first word, counted from that of lane 0, and the bit in it at which the number starts.
#[derive(Clone, Copy)]
struct Spot {
    word: usize,
    shift: u32,
}

impl Rows {
    /// `None` for any other access.
    #[inline(always)]
    fn new<T: Lane, I: Index>(m: &Machine, inst: &Inst, Target { allocation, offset }: Target) -> Option<Self> {
        let (Home::Private(start), scale) = (allocation.home, inst.immediates[0] as usize) else { return None };
        let is_aligned = (offset as usize | scale).is_multiple_of(size_of::<T>().min(WORD));
        if I::IS_POINTER || !is_aligned || !allocation.holds(offset, size_of::<T>() as u64) {
            return None;
        }
        let spare = allocation.size as usize - offset as usize - size_of::<T>();
        let count = spare.checked_div(scale).unwrap_or(0) as u32 + 1;
        Some(Self { start: start + offset as usize, scale, count, width: m.width() })
    }

    #[inline(always)]
    fn spot<T>(self, index: u32) -> Option<Spot> {
        let offset = self.start + index as usize * self.scale;
        let shift = if size_of::<T>() < WORD { 8 * (offset % WORD) as u32 } else { 0 };
        (index < self.count).then(|| Spot { word: word_at(self.width, offset, 0), shift })
    }

    /// The spot of all lanes of a chunk, if they have one.
    #[inline(always)]
    fn common_spot<T, I: Index>(self, indices: &Indices) -> Option<Spot> {
        if I::IS_ABSENT || indices.are_equal() { self.spot::<T>(indices.first) } else { None }
    }
}

impl Spot {
    /// A number of 64 bits has its high half in the next row.
    #[inline(always)]
    fn extract<T: Lane>(self, low: u32, high: u32) -> T {
        T::from_bits(u64::from(low >> self.shift) | u64::from(high) << 32)
    }

    #[inline(always)]
    fn insert<T: Lane>(self, old: u32, value: T, half: usize) -> u32 {
        let own = (u32::MAX >> 32u32.saturating_sub(T::BITS)) << self.shift;
        old & !own | ((value.to_bits() >> (32 * half)) as u32) << self.shift
    }
}

#[inline(always)]
fn row(words: &[u32], first: usize) -> [u32; CHUNK] {
    words[first..].first_chunk().copied().unwrap_or_default()
}

#[inline(always)]
pub(crate) fn load<T: Lane, I: Index>(m: &mut Machine, inst: &Inst, origin: Target) {
    let Some(rows) = Rows::new::<T, I>(m, inst, origin) else { return load_lanes::<T>(m, inst, m.active) };
    let (frame, result, [_, index, bias, _], words, mut failed) = (m.frame, inst.result, inst.args, &m.private[..], 0);
    let high = if size_of::<T>() > WORD { rows.width } else { 0 };
    for at in m.chunks.clone() {
        let indices = I::chunk(frame, index, frame.uniform(bias), at);
        if let Some(spot) = rows.common_spot::<T, I>(&indices) {
            let (low, high) = (row(words, spot.word + at * CHUNK), row(words, spot.word + at * CHUNK + high));
            frame.set_chunk(result, at, chunk!(|lane| spot.extract::<T>(low[lane], high[lane])));
            continue;
        }
        let indices = black_box(indices.lanes);
        for position in Bits(m.active.0[at]) {
            let lane = at * CHUNK + position;
            match rows.spot::<T>(indices[position]) {
                Some(spot) => frame.set_lane(
                    result,
                    lane,
                    spot.extract::<T>(words[spot.word + lane], words[spot.word + lane + high]),
                ),
                None => failed |= 1 << at,
            }
        }
    }
    if failed != 0 {
        load_lanes::<T>(m, inst, lanes_in(m, failed));
    }
}

#[inline(always)]
pub(crate) fn store<T: Lane, I: Index>(m: &mut Machine, inst: &Inst, origin: Target) {
    let Some(rows) = Rows::new::<T, I>(m, inst, origin) else { return store_lanes::<T>(m, inst, m.active) };
    let (frame, [_, index, bias, value], mut failed) = (m.frame, inst.args, 0);
    let (words, halves) = (&mut m.private[..], size_of::<T>().div_ceil(WORD));
    for at in m.chunks.clone() {
        let (indices, values) = (I::chunk(frame, index, frame.uniform(bias), at), frame.any_chunk::<T>(value, at));
        let lanes = m.active.0[at];
        if let Some(spot) = rows.common_spot::<T, I>(&indices) {
            for half in 0..halves {
                let first = spot.word + at * CHUNK + half * rows.width;
                let old = row(words, first);
                let new = chunk!(|lane| spot.insert(old[lane], values[lane], half));
                if lanes == u16::MAX {
                    words[first..][..CHUNK].copy_from_slice(&new);
                } else {
                    let blended = chunk!(|lane| if u32::from(lanes) & 1 << lane == 0 { old[lane] } else { new[lane] });
                    words[first..][..CHUNK].copy_from_slice(&blended);
                }
            }
            continue;
        }
        let (indices, values) = black_box((indices.lanes, values));
        for position in Bits(lanes) {
            let Some(spot) = rows.spot::<T>(indices[position]) else {
                failed |= 1 << at;
                continue;
            };
            for half in 0..halves {
                let word = &mut words[spot.word + at * CHUNK + position + half * rows.width];
                *word = spot.insert(*word, values[position], half);
            }
        }
    }
    if failed != 0 {
        store_lanes::<T>(m, inst, lanes_in(m, failed));
    }
}
