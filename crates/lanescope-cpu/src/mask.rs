//! Sets of lanes.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use crate::vector::{chunk, pack};

/// The most lanes in a batch.
pub(crate) const LANES: usize = 256;

/// The lanes that one pass of a vector loop handles. A chunk without an active lane is skipped.
pub(crate) const CHUNK: usize = 16;
pub(crate) const CHUNKS: usize = LANES / CHUNK;

/// One bit for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Mask(pub [u16; CHUNKS]);

impl Mask {
    pub(crate) const NONE: Self = Self([0; CHUNKS]);
    pub(crate) const ALL: Self = Self([u16::MAX; CHUNKS]);

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.chunks().0 == 0
    }

    #[inline(always)]
    pub(crate) fn has(&self, lane: usize) -> bool {
        self.0[lane / CHUNK % CHUNKS] >> (lane % CHUNK) & 1 != 0
    }

    pub(crate) fn count(&self) -> u32 {
        self.0.iter().map(|bits| bits.count_ones()).sum()
    }

    /// The chunks that hold a lane.
    #[inline(always)]
    pub(crate) fn chunks(self) -> Bits {
        Bits(pack(chunk!(|at| self.0[at] != 0)))
    }

    /// One bit for each eight lanes that hold a member.
    #[inline(always)]
    pub(crate) fn vectors(self) -> u32 {
        let bytes: [[u8; CHUNK]; 2] = bytemuck::cast(self.0);
        u32::from(pack(chunk!(|at| bytes[0][at] != 0))) | u32::from(pack(chunk!(|at| bytes[1][at] != 0))) << CHUNK
    }

    /// All lanes of such vectors.
    pub(crate) fn of_vectors(vectors: u32) -> Self {
        Self(bytemuck::cast(std::array::from_fn::<u8, 32, _>(|at| if vectors >> at & 1 == 0 { 0 } else { u8::MAX })))
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Lanes {
        let word = |at: usize| (0..4).fold(0, |word, part| word | u64::from(self.0[4 * at + part]) << (CHUNK * part));
        Lanes { bits: word(0), start: 0, rest: [word(1), word(2), word(3)] }
    }

    /// The members of a run of at most 128 lanes, with its first lane as bit 0.
    #[inline(always)]
    pub(crate) fn within(&self, lanes: &Range<usize>) -> u128 {
        let mut bits = u128::from(self.0[lanes.start / CHUNK] >> (lanes.start % CHUNK));
        for chunk in lanes.start / CHUNK + 1..lanes.end.div_ceil(CHUNK) {
            bits |= u128::from(self.0[chunk]) << (chunk * CHUNK - lanes.start);
        }
        bits & u128::MAX >> (128 - lanes.len())
    }
}

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut mask = Self::NONE;
        for lane in lanes {
            mask.0[lane / CHUNK] |= 1 << (lane % CHUNK);
        }
        mask
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Mask {
            type Output = Self;
            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for chunk in 0..CHUNKS {
                    self.0[chunk] = self.0[chunk].$method(other.0[chunk]);
                }
                self
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// The positions of the set bits, lowest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits(pub u16);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = u32::from(self.0).trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize % CHUNK)
    }
}

pub(crate) struct Lanes {
    bits: u64,
    start: usize,
    rest: [u64; 3],
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.bits = *self.rest.get(self.start / 64)?;
            self.start += 64;
        }
        let lowest = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some((self.start + lowest) % LANES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_gives_back_its_lanes_chunks_and_runs() {
        let lanes = [0, 17, 18, 63, 64, 130, 255];
        let mask: Mask = lanes.into_iter().collect();
        assert!(mask.lanes().eq(lanes));
        assert!(mask.chunks().eq([0, 1, 3, 4, 8, 15]));
        assert_eq!(mask.within(&(17..20)), 0b011);
        assert_eq!(mask.within(&(3..131)), 3 << 14 | 3 << 60 | 1 << 127);
    }
}
