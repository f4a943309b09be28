//! Memory as words. Buffers are shared between threads, so kernels that race see some mix of the stored values, and no
//! worse.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use zerocopy::FromBytes;

const WORD: usize = 4;

/// Every access has 1, 2 or 4 bytes, and is aligned to its size.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    pub words: &'a [AtomicU32],
    pub size: usize,
}

/// A word of a buffer, or of the threadgroup memory that only one thread has.
pub(super) trait Word {
    fn load(&self) -> u32;

    fn store(&self, value: u32);

    /// Gives the old value. `change` may be called several times, and the last call counts.
    fn update(&self, change: impl FnMut(u32) -> u32) -> u32;

    /// Stores just the bits of the mask, while another thread may be storing the others.
    #[inline]
    fn store_bits(&self, mask: u32, value: u32) {
        if mask == u32::MAX {
            Word::store(self, value);
        } else {
            Word::update(self, |old| old & !mask | value & mask);
        }
    }
}

impl Word for AtomicU32 {
    #[inline]
    fn load(&self) -> u32 {
        u32::from_le(self.load(Relaxed))
    }

    #[inline]
    fn store(&self, value: u32) {
        self.store(value.to_le(), Relaxed);
    }

    #[inline]
    fn update(&self, mut change: impl FnMut(u32) -> u32) -> u32 {
        u32::from_le(self.update(SeqCst, SeqCst, |old| change(u32::from_le(old)).to_le()))
    }
}

impl Word for Cell<u32> {
    #[inline]
    fn load(&self) -> u32 {
        self.get()
    }

    #[inline]
    fn store(&self, value: u32) {
        self.set(value);
    }

    #[inline]
    fn update(&self, mut change: impl FnMut(u32) -> u32) -> u32 {
        self.replace(change(self.get()))
    }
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

/// Stores the low `size` bytes of a value at an offset that is in bounds.
#[inline]
pub(super) fn store_part(words: &[impl Word], offset: usize, size: usize, value: u32) {
    let shift = 8 * (offset % WORD);
    words[offset / WORD].store_bits(low_bytes(size) << shift, value << shift);
}

#[inline]
pub(super) fn low_bytes(size: usize) -> u32 {
    u32::MAX >> (32 - 8 * size)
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
            assert_eq!(region.size, size.into());
            if let Some(last) = region.size.checked_sub(1) {
                store_part(region.words, last, 1, 99);
            }
            drop(loan);
            assert_eq!(bytes, (0..size).map(|at| if at + 1 == size { 99 } else { at }).collect::<Vec<_>>());
        }
    }
}
