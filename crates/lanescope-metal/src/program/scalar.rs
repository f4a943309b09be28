//! The types of numbers.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    /// Signed.
    Char,
    /// `signed char` and `int8_t`, which differ from `char` only for overloads and templates.
    Schar,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Bfloat,
    Float,
}

impl Scalar {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 13] = [
        Self::Bool, Self::Char, Self::Schar, Self::Uchar, Self::Short, Self::Ushort, Self::Int, Self::Uint, Self::Long,
        Self::Ulong, Self::Half, Self::Bfloat, Self::Float,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "bool",
            "char",
            "signed char",
            "uchar",
            "short",
            "ushort",
            "int",
            "uint",
            "long",
            "ulong",
            "half",
            "bfloat",
            "float",
        ][self as usize]
    }

    pub(crate) fn bytes(self) -> u32 {
        [1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4][self as usize]
    }

    /// The type that holds the same numbers, among those that Metal's specification lists.
    pub(crate) fn listed(self) -> Self {
        if self == Self::Schar { Self::Char } else { self }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Bfloat | Self::Float)
    }

    /// `bool` is none.
    pub(crate) fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    /// Whether it is a signed integer.
    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Schar | Self::Short | Self::Int | Self::Long)
    }

    /// The number that the bits of an integer or a `bool` stand for.
    pub(crate) fn integer(self, bits: u64) -> i128 {
        let unused = 64 - 8 * self.bytes();
        if self.is_signed() { (((bits << unused) as i64) >> unused).into() } else { bits.into() }
    }

    pub(crate) fn holds(self, number: i128) -> bool {
        self.integer(self.wrap(number)) == number
    }

    pub(crate) fn has_atomics(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Uint | Self::Ulong | Self::Float)
    }

    /// Integers that are narrower than `int` become one.
    pub(crate) fn promoted(self) -> Self {
        if self.is_float() || self.bytes() >= 4 { self } else { Self::Int }
    }

    /// The type in which arithmetic on the two is done.
    pub(crate) fn common(self, other: Self) -> Self {
        match (self.promoted(), other.promoted()) {
            (Self::Half, Self::Bfloat) | (Self::Bfloat, Self::Half) => Self::Float,
            (a, b) if a as u8 >= b as u8 => a,
            (_, b) => b,
        }
    }

    /// The bits of an integer, which wraps around.
    pub(crate) fn wrap(self, number: i128) -> u64 {
        if self == Self::Bool { u64::from(number != 0) } else { number as u64 & u64::MAX >> (64 - 8 * self.bytes()) }
    }
}
