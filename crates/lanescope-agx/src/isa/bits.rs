//! Bits within an instruction, which is held as one little-endian number.

/// A number whose bits lie scattered: ranges as (first bit, width), the least significant first.
#[derive(Clone, Copy, Debug)]
pub struct Field(pub(crate) &'static [(u8, u8)]);

/// `field!(9:6, 44:2)` is six bits from bit 9, and above them two from bit 44.
macro_rules! field {
    ($($first:literal : $width:literal),+) => { $crate::isa::Field(&[$(($first, $width)),+]) };
}
pub(crate) use field;

/// Some bits and their values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pattern {
    pub mask: u128,
    pub bits: u128,
}

pub(crate) const fn ones(width: u8) -> u32 {
    ((1u64 << width) - 1) as u32
}

impl Field {
    #[inline]
    pub(crate) fn get(self, bits: u128) -> u32 {
        let (mut value, mut filled) = (0, 0);
        for &(first, width) in self.0 {
            value |= ((bits >> first) as u32 & ones(width)) << filled;
            filled += width;
        }
        value
    }

    /// The bits that give the field this value. None if it is too large.
    pub(crate) fn place(self, value: u32) -> Option<Pattern> {
        let (mut pattern, mut rest) = (Pattern::default(), u64::from(value));
        for &(first, width) in self.0 {
            pattern.mask |= u128::from(ones(width)) << first;
            pattern.bits |= u128::from(rest as u32 & ones(width)) << first;
            rest >>= width;
        }
        (rest == 0).then_some(pattern)
    }
}

impl Pattern {
    /// From ranges as (first bit, width, value).
    pub(crate) const fn of(ranges: &[(u8, u8, u128)]) -> Self {
        let (mut pattern, mut index) = (Self { mask: 0, bits: 0 }, 0);
        while index < ranges.len() {
            let (first, width, value) = ranges[index];
            let mask = ((1 << width) - 1) << first;
            assert!(value >> width == 0 && pattern.mask & mask == 0, "constants must fit, and must not overlap");
            pattern = Self { mask: pattern.mask | mask, bits: pattern.bits | value << first };
            index += 1;
        }
        pattern
    }

    /// Both patterns, unless they disagree about a bit.
    pub(crate) fn and(self, other: Self) -> Option<Self> {
        ((self.bits ^ other.bits) & self.mask & other.mask == 0)
            .then_some(Self { mask: self.mask | other.mask, bits: self.bits | other.bits })
    }
}
