//! Whether a value is defined.

use crate::emulator::simd_group::{LANES, Lanes, Mask, has, lanes};
use crate::emulator::step::StepId;

/// Why a value is undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// With the register half that was never written.
    Unwritten(u16),
    Discarded(StepId),
    /// A load from an offset that nothing was stored to.
    Threadgroup(StepId, u16),
    Stack(StepId, [u8; 3]),
    /// The same for one byte of a register half, whose other byte is defined. An odd offset means the high one.
    StackByte(StepId, [u8; 3]),
    /// A shuffle from an inactive lane.
    InactiveLane(StepId),
}

/// 16 bits of a register or a byte of stack, in all lanes.
#[derive(Clone)]
pub(super) struct Cell {
    pub undefined: Mask,
    /// The undefined lanes that have been written, and so have a cause.
    explained: Mask,
    causes: Lanes<Cause>,
}

impl Cell {
    pub(super) const UNWRITTEN: Self =
        Self { undefined: Mask::MAX, explained: 0, causes: [Cause::Unwritten(0); LANES] };

    pub(super) fn forget(&mut self) {
        (self.undefined, self.explained) = (Mask::MAX, 0);
    }

    pub(super) fn define(&mut self, defined: Mask) {
        self.undefined &= !defined;
    }

    #[inline]
    pub(super) fn taint(&mut self, tainted: Mask, cause: Cause) {
        // Only the lanes that stay undefined for an older cause must keep theirs.
        if self.undefined & self.explained & !tainted == 0 && !tainted.is_power_of_two() {
            self.causes = [cause; LANES];
        } else {
            lanes(tainted).for_each(|lane| self.causes[lane] = cause);
        }
        self.undefined |= tainted;
        self.explained |= tainted;
    }

    /// `unwritten` is the cause for a lane that nothing was ever put in.
    pub(super) fn cause(&self, lane: usize, unwritten: Cause) -> Option<Cause> {
        has(self.undefined, lane).then(|| if has(self.explained, lane) { self.causes[lane] } else { unwritten })
    }
}

impl Cause {
    /// A stack is smaller than 2^24 bytes, and a wider offset would double the size of every cell.
    pub(super) fn stack(load: StepId, offset: i64) -> Self {
        let [low, middle, high, ..] = offset.to_le_bytes();
        Self::Stack(load, [low, middle, high])
    }

    /// The cause for a register half that is loaded from two bytes of stack.
    pub(super) fn of_half(bytes: [Option<Self>; 2]) -> Option<Self> {
        match bytes {
            [Some(Self::Stack(load, [low, middle, high])), None] => {
                Some(Self::StackByte(load, [low & !1, middle, high]))
            }
            [None, Some(Self::Stack(load, [low, middle, high]))] => {
                Some(Self::StackByte(load, [low | 1, middle, high]))
            }
            [low, high] => high.or(low),
        }
    }

    /// The cause for byte 0 or 1 of a register half.
    pub(super) fn of_byte(self, byte: usize) -> Option<Self> {
        match self {
            Self::StackByte(load, offset) => (usize::from(offset[0] & 1) == byte).then_some(Self::Stack(load, offset)),
            _ => Some(self),
        }
    }

    /// Whether it lies in a register itself, and not in where its value came from.
    pub(super) fn is_of_register(self) -> bool {
        matches!(self, Self::Unwritten(_) | Self::Discarded(_))
    }
}
