//! The types of components.

/// Up to `Double`, each converts to the later ones that are not narrower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Scalar {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Float16,
    Float,
    Double,
    BFloat16,
    E5M2,
    E4M3,
    E2M1,
    E3M2,
    E2M3,
    /// A power of two, without a sign.
    Ue8M0,
    /// A signed byte that counts 64ths.
    MxInt8,
}

/// The name and the prefix.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 20] = [
    ("bool", "b"), ("int8_t", "i8"), ("uint8_t", "u8"), ("int16_t", "i16"), ("uint16_t", "u16"), ("int", "i"),
    ("uint", "u"), ("int64_t", "i64"), ("uint64_t", "u64"), ("float16_t", "f16"), ("float", ""), ("double", "d"),
    ("bfloat16_t", "bf16"), ("floate5m2_t", "fe5m2"), ("floate4m3_t", "fe4m3"), ("floate2m1_t", "fe2m1"),
    ("floate3m2_t", "fe3m2"), ("floate2m3_t", "fe2m3"), ("floatue8m0_t", "fue8m0"), ("floatmxint8_t", "fmxint8"),
];

impl Scalar {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 20] = [
        Self::Bool, Self::Int8, Self::Uint8, Self::Int16, Self::Uint16, Self::Int, Self::Uint, Self::Int64, Self::Uint64,
        Self::Float16, Self::Float, Self::Double,
        Self::BFloat16, Self::E5M2, Self::E4M3, Self::E2M1, Self::E3M2, Self::E2M3, Self::Ue8M0, Self::MxInt8,
    ];

    pub(crate) fn integer(bits: u32, is_signed: bool) -> Self {
        Self::ALL[1 + 2 * bits.div_ceil(8).ilog2() as usize + usize::from(!is_signed)]
    }

    /// 32 for a `bool`, as in a block.
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::E2M1 => 4,
            Self::E3M2 | Self::E2M3 => 6,
            Self::Int8 | Self::Uint8 | Self::E5M2 | Self::E4M3 | Self::Ue8M0 | Self::MxInt8 => 8,
            Self::Int16 | Self::Uint16 | Self::Float16 | Self::BFloat16 => 16,
            Self::Bool | Self::Int | Self::Uint | Self::Float => 32,
            Self::Int64 | Self::Uint64 | Self::Double => 64,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        self >= Self::Float16
    }

    /// Whether it is a float in another format than those of IEEE 754.
    pub(crate) fn is_encoded(self) -> bool {
        self >= Self::BFloat16
    }

    /// Whether it is one of OCP's microscaling formats, to which only constants convert.
    pub(crate) fn is_microscaling(self) -> bool {
        self >= Self::E2M1
    }

    pub(crate) fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    /// Whether it is a signed integer.
    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::Int8 | Self::Int16 | Self::Int | Self::Int64)
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(self, Self::Uint8 | Self::Uint16 | Self::Uint | Self::Uint64)
    }

    pub(crate) fn name(self) -> &'static str {
        SPELLINGS[self as usize].0
    }

    /// What stands before `vec` and `mat`.
    pub(crate) fn prefix(self) -> &'static str {
        SPELLINGS[self as usize].1
    }
}
