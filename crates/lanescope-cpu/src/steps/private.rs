//! Private memory. Its words are interleaved, so lanes that use one offset touch one row of neighbouring words.

use std::hint::black_box;

use lanescope_ir::scalar::Lane;

use super::address::Target;
use super::memory::{Index, lanes_in, load_lanes, store_lanes};
use crate::code::Inst;
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK};
use crate::memory::Home;
use crate::vector::chunk;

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

/// A whole-word access with a uniform base, as a run of rows that its indices may pick.
struct Rows {
    /// The first word of row 0, and the words from one index's row to the next.
    first: usize,
    stride: usize,
    /// Indices from zero up to this are inside.
    count: u32,
}

impl Rows {
    /// `None` for any other access.
    #[inline(always)]
    fn new<T: Lane>(m: &Machine, inst: &Inst, Target { allocation, offset }: Target) -> Option<Self> {
        let (Home::Private(start), scale) = (allocation.home, inst.immediates[0] as usize) else { return None };
        let is_in_words = size_of::<T>() >= WORD && (offset as usize | scale).is_multiple_of(WORD);
        if !is_in_words || !allocation.holds(offset, size_of::<T>() as u64) {
            return None;
        }
        let spare = allocation.size as usize - offset as usize - size_of::<T>();
        let count = spare.checked_div(scale).unwrap_or(0) as u32 + 1;
        Some(Self { first: word_at(m.width(), start + offset as usize, 0), stride: scale / WORD * m.width(), count })
    }

    #[inline(always)]
    fn word(&self, index: u32, lane: usize) -> Option<usize> {
        (index < self.count).then(|| self.first + index as usize * self.stride + lane)
    }
}

#[inline(always)]
fn row(words: &[u32], first: usize) -> [u32; CHUNK] {
    words[first..].first_chunk().copied().unwrap_or_default()
}

#[inline(always)]
pub(crate) fn load<T: Lane, I: Index>(m: &mut Machine, inst: &Inst, origin: Target) {
    let Some(rows) = Rows::new::<T>(m, inst, origin).filter(|_| !I::IS_POINTER) else {
        return load_lanes::<T>(m, inst, m.active);
    };
    let (frame, result, width, words, mut failed) = (m.frame, inst.result, m.width(), &m.private[..], 0);
    // A 64-bit value has its high half in the next row.
    let high = if size_of::<T>() > WORD { width } else { 0 };
    let join = |low: u32, high: u32| T::from_bits(u64::from(low) | u64::from(high) << 32);
    for at in m.chunks.clone() {
        if const { I::IS_ABSENT } {
            let (low, high) = (row(words, rows.first + at * CHUNK), row(words, rows.first + at * CHUNK + high));
            frame.set_chunk(result, at, chunk!(|lane| join(low[lane], high[lane])));
            continue;
        }
        let indices = black_box(I::chunk(frame, inst.args[1], frame.uniform(inst.args[2]), at).lanes);
        for lane in Bits(m.active.0[at]) {
            match rows.word(indices[lane], at * CHUNK + lane) {
                Some(word) => frame.set_lane(result, at * CHUNK + lane, join(words[word], words[word + high])),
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
    let Some(rows) = Rows::new::<T>(m, inst, origin).filter(|_| !I::IS_POINTER) else {
        return store_lanes::<T>(m, inst, m.active);
    };
    let (frame, value, width, mut failed) = (m.frame, inst.args[3], m.width(), 0);
    let (words, halves) = (&mut m.private[..], size_of::<T>() / WORD);
    for at in m.chunks.clone() {
        let (values, lanes) = (frame.any_chunk::<T>(value, at), m.active.0[at]);
        if const { I::IS_ABSENT } {
            for half in 0..halves {
                let first = rows.first + at * CHUNK + half * width;
                let (old, new) = (row(words, first), chunk!(|lane| (values[lane].to_bits() >> (32 * half)) as u32));
                let blended = if lanes == u16::MAX {
                    new
                } else {
                    chunk!(|lane| if u32::from(lanes) & 1 << lane == 0 { old[lane] } else { new[lane] })
                };
                words[first..][..CHUNK].copy_from_slice(&blended);
            }
            continue;
        }
        let (indices, values) =
            black_box((I::chunk(frame, inst.args[1], frame.uniform(inst.args[2]), at).lanes, values));
        for lane in Bits(lanes) {
            match rows.word(indices[lane], at * CHUNK + lane) {
                Some(word) => (0..halves)
                    .for_each(|half| words[word + half * width] = (values[lane].to_bits() >> (32 * half)) as u32),
                None => failed |= 1 << at,
            }
        }
    }
    if failed != 0 {
        store_lanes::<T>(m, inst, lanes_in(m, failed));
    }
}
