//! What operands mean, apart from how they are encoded or spelled.

use std::ops::{BitOr, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand<'t> {
    Registers(Registers),
    Integer(i64),
    /// An 8-bit float: a sign, three bits of exponent and four of fraction.
    Float(u8, Modifiers),
    /// A name such as `i32`, `xyz` or `slt`.
    Word(&'t str),
    /// A left shift, which is never by 0.
    Shift(u8),
    /// This many low bits, from 1 to 31.
    BitMask(u8),
    /// A branch target, in bytes from the start of the branch.
    Offset(i32),
    Special(u8),
    State(StateFile, u8),
    /// A 32-bit depth to compare with, and a 16-bit texel offset behind it. The number is that of the first half.
    DepthAndOffset(u8),
    /// No register, or an encoding that means nothing. It is spelled `None`.
    Absent,
    /// An operand that is not spelled at all, such as a shift by 0.
    Omitted,
}

/// Consecutive registers of one width. Two 32-bit ones also hold a 64-bit number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Registers {
    pub file: File,
    pub width: Width,
    /// Counted in 16-bit halves, so `r3` and `r3l` are 6, and `r3h` is 7.
    pub first: u16,
    pub count: u8,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum File {
    /// `r0` to `r127`, of which each lane has its own.
    General,
    /// `u0` to `u255`, which the whole dispatch shares.
    Uniform,
}

/// Its number is that of the halves in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Half = 1,
    Word = 2,
}

/// The registers that only graphics instructions name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFile {
    Texture,
    Sampler,
    Coefficient,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(u8);

impl File {
    pub const fn halves(self) -> usize {
        match self {
            Self::General => 256,
            Self::Uniform => 512,
        }
    }
}

impl StateFile {
    pub(crate) const ALL: [Self; 3] = [Self::Texture, Self::Sampler, Self::Coefficient];

    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Texture => "ts",
            Self::Sampler => "ss",
            Self::Coefficient => "cf",
        }
    }
}

impl Registers {
    pub const fn new(file: File, width: Width, first: u16, count: u8) -> Self {
        Self { file, width, first, count, modifiers: Modifiers::NONE }
    }

    #[inline]
    pub fn halves(self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count) * self.width as usize
    }

    /// One register of the run.
    #[inline]
    pub fn nth(self, index: usize) -> Self {
        Self { first: self.first + (index * self.width as usize) as u16, count: 1, ..self }
    }

    /// The registers of the run, one by one.
    #[inline]
    pub(crate) fn singles(self) -> impl Iterator<Item = Self> {
        (0..self.count.into()).map(move |index| self.nth(index))
    }

    pub fn exist(self) -> bool {
        self.halves().end <= self.file.halves()
    }

    /// applegpu also has a name for the pair that starts at the last register.
    pub(crate) fn can_be_spelled(self) -> bool {
        self.exist() || (self.width == Width::Word && self.count == 2 && self.nth(0).exist())
    }
}

impl Modifiers {
    pub const NONE: Self = Self(0);
    /// A hint that the register will soon be used again.
    pub const CACHE: Self = Self(1);
    /// The register's value is undefined afterwards.
    pub const DISCARD: Self = Self(2);
    pub const SIGN_EXTEND: Self = Self(4);
    pub const ABSOLUTE: Self = Self(8);
    pub const NEGATE: Self = Self(16);

    /// In the order in which they are printed.
    pub(crate) const NAMES: [(Self, &str); 5] = [
        (Self::CACHE, "cache"),
        (Self::DISCARD, "discard"),
        (Self::SIGN_EXTEND, "sx"),
        (Self::ABSOLUTE, "abs"),
        (Self::NEGATE, "neg"),
    ];

    #[inline]
    pub fn has(self, modifier: Self) -> bool {
        self.0 & modifier.0 != 0
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The magnitude of an 8-bit float in 64ths, of which it is always a whole number.
pub(crate) fn sixty_fourths(float: u8) -> u32 {
    let (exponent, fraction) = (float >> 4 & 7, u32::from(float & 15));
    if exponent == 0 { fraction } else { (16 + fraction) << (exponent - 1) }
}

pub(crate) fn float_value(float: u8) -> f32 {
    let magnitude = sixty_fourths(float) as f32 / 64.0;
    if float & 0x80 == 0 { magnitude } else { -magnitude }
}
