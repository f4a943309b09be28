//! Private memory. Its words are interleaved, so lanes that use one offset touch one row of neighbouring words.

use lanescope_ir::scalar::Lane;

use super::address::Target;
use super::memory::{load_lanes, store_lanes};
use crate::code::{IndexKind, Inst};
use crate::machine::Machine;
use crate::mask::CHUNK;
use crate::memory::Home;
use crate::vector::chunk;

const WORD: usize = 4;

/// Where a lane's byte lies in the machine's private memory.
#[inline(always)]
pub(crate) fn position(width: usize, offset: usize, lane: usize) -> usize {
    (offset / WORD * width + lane) * WORD + offset % WORD
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

#[inline(always)]
pub(crate) fn read<T: Lane>(m: &Machine, offset: usize, lane: usize) -> T {
    let at = |step: usize| position(m.width(), offset + step, lane);
    let pieces = |size: usize| (0..size_of::<T>()).step_by(size);
    T::from_bits(if size_of::<T>() >= WORD && offset.is_multiple_of(WORD) {
        pieces(WORD).fold(0, |bits, step| bits | u64::from(word(&m.private[at(step)..][..WORD], 0)) << (8 * step))
    } else {
        pieces(1).fold(0, |bits, step| bits | u64::from(m.private[at(step)]) << (8 * step))
    })
}

#[inline(always)]
pub(crate) fn write<T: Lane>(m: &mut Machine, offset: usize, lane: usize, value: T) {
    let (width, bytes) = (m.width(), value.to_bits().to_le_bytes());
    if size_of::<T>() >= WORD && offset.is_multiple_of(WORD) {
        for step in (0..size_of::<T>()).step_by(WORD) {
            m.private[position(width, offset + step, lane)..][..WORD].copy_from_slice(&bytes[step..][..WORD]);
        }
    } else {
        for (step, &byte) in bytes[..size_of::<T>()].iter().enumerate() {
            m.private[position(width, offset + step, lane)] = byte;
        }
    }
}

/// The offset in private memory, if all lanes access the same naturally aligned place.
#[inline(always)]
fn common_offset<T: Lane>(inst: &Inst, Target { allocation, offset }: Target) -> Option<usize> {
    let Home::Private(start) = allocation.home else { return None };
    let is_plain = inst.index == IndexKind::None && (offset as usize).is_multiple_of(size_of::<T>().min(WORD));
    (is_plain && allocation.holds(offset, size_of::<T>() as u64)).then(|| start + offset as usize)
}

/// The words that hold a value at `offset`, for one chunk. A 64-bit value takes two rows.
#[inline(always)]
fn read_rows<T: Lane>(m: &Machine, offset: usize, chunk: usize) -> [u64; CHUNK] {
    let row = |offset: usize| &m.private[position(m.width(), offset / WORD * WORD, chunk * CHUNK)..][..CHUNK * WORD];
    let (low, high) = (row(offset), (size_of::<T>() > WORD).then(|| row(offset + WORD)));
    chunk!(|lane| u64::from(word(low, lane * WORD)) | high.map_or(0, |high| u64::from(word(high, lane * WORD)) << 32))
}

#[inline(always)]
pub(crate) fn load<T: Lane>(m: &mut Machine, inst: &Inst, target: Target) {
    let Some(offset) = common_offset::<T>(inst, target) else { return load_lanes::<T>(m, inst, m.active) };
    let shift = if size_of::<T>() < WORD { 8 * (offset % WORD) } else { 0 };
    for chunk in m.chunks.clone() {
        let words = read_rows::<T>(m, offset, chunk);
        m.frame.set_chunk(inst.result, chunk, chunk!(|lane| T::from_bits(words[lane] >> shift)));
    }
}

#[inline(always)]
pub(crate) fn store<T: Lane>(m: &mut Machine, inst: &Inst, target: Target) {
    let Some(offset) = common_offset::<T>(inst, target) else { return store_lanes::<T>(m, inst, m.active) };
    let shift = if size_of::<T>() < WORD { 8 * (offset % WORD) } else { 0 };
    let (width, field) = (m.width(), u64::MAX >> (64 - T::BITS) << shift);
    for chunk in m.chunks.clone() {
        let (values, lanes) = (m.frame.any_chunk::<T>(inst.args[3], chunk), u32::from(m.active.0[chunk]));
        let old = read_rows::<T>(m, offset, chunk);
        let new = chunk!(|lane| {
            if lanes & 1 << lane == 0 { old[lane] } else { old[lane] & !field | values[lane].to_bits() << shift }
        });
        for step in (0..size_of::<T>()).step_by(WORD) {
            let row = &mut m.private[position(width, offset / WORD * WORD + step, chunk * CHUNK)..][..CHUNK * WORD];
            row.copy_from_slice(chunk!(|lane| ((new[lane] >> (8 * step)) as u32).to_le_bytes()).as_flattened());
        }
    }
}
