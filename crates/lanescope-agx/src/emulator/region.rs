//! Memory that several threads may touch at once. Kernels that race see some mix of the stored values, and no worse.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use zerocopy::FromBytes;

use super::simd_group::{LANES, Lanes, Mask, each};

const WORD: usize = 4;

/// Every access has 1, 2 or 4 bytes, and is aligned to its size.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    words: &'a [AtomicU32],
    pub size: usize,
}

/// A buffer's bytes, padded and aligned to whole words for as long as this lives.
pub(super) struct Loan<'a> {
    bytes: &'a mut Vec<u8>,
    start: usize,
    size: usize,
}

impl<'a> Loan<'a> {
    pub(super) fn new(bytes: &'a mut Vec<u8>) -> Self {
        let size = bytes.len();
        if !size.is_multiple_of(WORD) || !bytes.as_ptr().addr().is_multiple_of(WORD) {
            bytes.reserve_exact(2 * WORD);
            bytes.resize(size + 2 * WORD, 0);
        }
        let start = bytes.as_ptr().addr().wrapping_neg() % WORD;
        if start > 0 {
            bytes.copy_within(..size, start);
        }
        Self { bytes, start, size }
    }

    pub(super) fn region(&mut self) -> Region<'_> {
        let bytes = &mut self.bytes[self.start..self.start + self.size.next_multiple_of(WORD)];
        Region {
            words: <[AtomicU32]>::mut_from_bytes(bytes).expect("the bytes are whole, aligned words"),
            size: self.size,
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.start + self.size, 0);
        }
        self.bytes.truncate(self.size);
    }
}

impl<'a> Region<'a> {
    /// The first `size` bytes of the words.
    pub(super) fn of(words: &'a [AtomicU32], size: usize) -> Self {
        Self { words, size }
    }

    #[inline]
    fn word(self, offset: i64, size: usize) -> Option<&'a AtomicU32> {
        let offset = usize::try_from(offset).ok().filter(|offset| offset + size <= self.size)?;
        self.words.get(offset / WORD)
    }

    #[inline]
    pub(super) fn load(self, offset: i64, size: usize) -> Option<u32> {
        Some(part(u32::from_le(self.word(offset, size)?.load(Relaxed)), offset, size))
    }

    /// Loads for every lane whose whole word is within the region, and gives the other lanes.
    #[inline]
    pub(super) fn gather(self, offsets: &Lanes<u64>, size: usize, values: &mut Lanes) -> Mask {
        let (words, mut others) = (&self.words[..self.size / WORD], 0);
        for lane in 0..LANES {
            match usize::try_from(offsets[lane] / WORD as u64).ok().and_then(|index| words.get(index)) {
                Some(word) => values[lane] = u32::from_le(word.load(Relaxed)),
                None => others |= 1 << lane,
            }
        }
        if size < WORD {
            *values = each(|lane| part(values[lane], offsets[lane] as i64, size));
        }
        others
    }

    #[inline]
    pub(super) fn store(self, offset: i64, size: usize, value: u32) -> Option<()> {
        let word = self.word(offset, size)?;
        if size == WORD {
            word.store(value.to_le(), Relaxed);
        } else {
            // Another thread may be storing to the word's other bytes.
            let _ = word
                .fetch_update(Relaxed, Relaxed, |old| Some(with_part(u32::from_le(old), offset, size, value).to_le()));
        }
        Some(())
    }

    /// Gives the old value.
    #[inline]
    pub(super) fn update(self, offset: i64, change: impl Fn(u32) -> u32) -> Option<u32> {
        let (Ok(old) | Err(old)) =
            self.word(offset, WORD)?.fetch_update(SeqCst, SeqCst, |old| Some(change(u32::from_le(old)).to_le()));
        Some(u32::from_le(old))
    }
}

/// The bytes of a word that an access at this offset touches.
#[inline]
pub(super) fn part(word: u32, offset: i64, size: usize) -> u32 {
    word >> (8 * (offset & 3)) & u32::MAX >> (32 - 8 * size)
}

#[inline]
pub(super) fn with_part(word: u32, offset: i64, size: usize, value: u32) -> u32 {
    let shift = 8 * (offset & 3);
    let mask = u32::MAX >> (32 - 8 * size) << shift;
    word & !mask | value << shift & mask
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loan_gives_back_just_the_bytes_that_it_got() {
        for size in 0..10 {
            let mut bytes: Vec<u8> = (0..size).collect();
            let mut loan = Loan::new(&mut bytes);
            let region = loan.region();
            assert_eq!(region.store(i64::from(size) - 1, 1, 99).is_some(), size > 0);
            assert_eq!(region.load(size.into(), 1), None);
            drop(loan);
            assert_eq!(bytes, (0..size).map(|at| if at + 1 == size { 99 } else { at }).collect::<Vec<_>>());
        }
    }
}
