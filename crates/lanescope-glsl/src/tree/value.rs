//! One component of a constant.

use super::Scalar;

/// An integer is kept extended to 64 bits. A float of any width is kept as a double, and is rounded only when emitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Value {
    pub scalar: Scalar,
    bits: u64,
}

impl Value {
    pub(crate) fn bool(value: bool) -> Self {
        Self { scalar: Scalar::Bool, bits: value.into() }
    }

    pub(crate) fn int(value: i32) -> Self {
        Self::integer(Scalar::Int, value as u64)
    }

    /// Wraps to the width of the type.
    pub(crate) fn integer(scalar: Scalar, bits: u64) -> Self {
        let unused = 64 - scalar.bits();
        let bits =
            if scalar.is_signed() { ((bits << unused) as i64 >> unused) as u64 } else { bits << unused >> unused };
        Self { scalar, bits }
    }

    pub(crate) fn float(scalar: Scalar, value: f64) -> Self {
        Self { scalar, bits: value.to_bits() }
    }

    /// The value as a constructor would convert it.
    pub(crate) fn to(self, scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::bool(self.as_bool()),
            _ if scalar.is_float() => Self::float(scalar, self.as_f64()),
            _ if self.scalar.is_float() => Self::integer(scalar, truncate(self.as_f64(), scalar)),
            _ => Self::integer(scalar, self.bits),
        }
    }

    pub(crate) fn as_bool(self) -> bool {
        if self.scalar.is_float() { self.as_f64() != 0.0 } else { self.bits != 0 }
    }

    /// Of an integer or a `bool`.
    pub(crate) fn as_i64(self) -> i64 {
        self.bits as i64
    }

    /// Of an integer or a `bool`.
    pub(crate) fn as_u64(self) -> u64 {
        self.bits
    }

    pub(crate) fn as_f64(self) -> f64 {
        match self.scalar {
            scalar if scalar.is_float() => f64::from_bits(self.bits),
            scalar if scalar.is_signed() => self.as_i64() as f64,
            _ => self.bits as f64,
        }
    }
}

/// GLSL leaves a float outside the integer's range undefined. These are the results of glslang on x86-64.
fn truncate(value: f64, scalar: Scalar) -> u64 {
    const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;
    let signed = |value: f64| if value.abs() < TWO_TO_63 { value as i64 } else { i64::MIN } as u64;
    match scalar {
        Scalar::Uint64 if value >= TWO_TO_63 => signed(value - TWO_TO_63) ^ (1 << 63),
        Scalar::Uint | Scalar::Int64 | Scalar::Uint64 => signed(value),
        _ if value.abs() < f64::from(1u32 << 31) => signed(value),
        _ => i64::from(i32::MIN) as u64,
    }
}
