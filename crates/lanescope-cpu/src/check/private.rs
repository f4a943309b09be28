//! Which bytes of a machine's private memory have been written.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::steps::private::WORD;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Byte {
    #[default]
    Unwritten,
    Written,
    /// Written with a value that came from unwritten memory.
    Tainted,
}

/// Laid out like the memory itself.
#[derive(Default)]
pub(crate) struct PrivateShadow {
    bytes: Vec<Byte>,
    taints: FxHashMap<usize, u64>,
}

/// What a read of private memory finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Unwritten,
    /// Written, with this taint.
    Written(u64),
}

impl PrivateShadow {
    pub(crate) fn resize(&mut self, size: usize) {
        self.bytes.resize(size, Byte::Unwritten);
    }

    pub(super) fn forget(&mut self, positions: Range<usize>) {
        self.bytes[positions].fill(Byte::Unwritten);
    }

    #[inline(always)]
    pub(super) fn is_clean_word(&self, position: usize) -> bool {
        self.bytes[position..][..WORD] == [Byte::Written; WORD]
    }

    #[inline(always)]
    pub(super) fn set_clean_word(&mut self, position: usize) {
        self.bytes[position..][..WORD].fill(Byte::Written);
    }

    #[inline(always)]
    pub(super) fn get(&self, position: usize) -> Contents {
        match self.bytes[position] {
            Byte::Unwritten => Contents::Unwritten,
            Byte::Written => Contents::Written(0),
            Byte::Tainted => Contents::Written(self.taints[&position]),
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, position: usize, contents: Contents) {
        self.bytes[position] = match contents {
            Contents::Unwritten => Byte::Unwritten,
            Contents::Written(0) => Byte::Written,
            Contents::Written(taint) => {
                self.taints.insert(position, taint);
                Byte::Tainted
            }
        };
    }
}
