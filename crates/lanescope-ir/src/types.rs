//! The types of values. Composites are split into scalars before they reach the IR.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of an instruction that is run only for its effect.
    Void,
    Bool,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    /// A byte address that carries its allocation: see [`crate::pointer`].
    Ptr,
}

impl Type {
    pub fn int(bits: u32) -> Option<Self> {
        [Self::I8, Self::I16, Self::I32, Self::I64].into_iter().find(|ty| ty.bits() == bits)
    }

    pub fn float(bits: u32) -> Option<Self> {
        [Self::F16, Self::F32, Self::F64].into_iter().find(|ty| ty.bits() == bits)
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Void => 0,
            Self::Bool => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 | Self::Ptr => 64,
        }
    }

    /// The size in memory. It is zero for the types that memory cannot hold.
    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    pub fn is_int(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// The value with every bit of this type set.
    pub fn ones(self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits()).unwrap_or(0)
    }

    /// The value with only the highest bit of this type set.
    pub fn sign_bit(self) -> u64 {
        self.ones() ^ (self.ones() >> 1)
    }

    /// Reads `bits` as a signed number of this width.
    pub fn signed(self, bits: u64) -> i64 {
        let spare = (64 - self.bits()) % 64;
        (bits << spare) as i64 >> spare
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
