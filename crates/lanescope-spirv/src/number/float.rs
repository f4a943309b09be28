//! The bit layouts of floats, and exact conversion to and from a binary mantissa and exponent.

use super::Format;

/// `mantissa * 2^exponent`. Infinities and NaNs count as numbers just above the finite range, as listings spell them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binary {
    pub negative: bool,
    pub mantissa: u64,
    pub exponent: i64,
}

struct Layout {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The bits of the largest finite value.
    largest: u64,
}

impl Format {
    #[rustfmt::skip]
    fn layout(self) -> Option<Layout> {
        let (exponent_bits, fraction_bits, largest) = match self {
            Self::F64      => (11, 52, 0x7fef_ffff_ffff_ffff),
            Self::F32      => (8,  23, 0x7f7f_ffff),
            Self::BFloat16 => (8,  7,  0x7f7f),
            Self::F16      => (5,  10, 0x7bff),
            Self::E5M2     => (5,  2,  0x7b),
            Self::E4M3     => (4,  3,  0x7e),
            Self::E3M2     => (3,  2,  0x1f),
            Self::E2M3     => (2,  3,  0x1f),
            Self::E2M1     => (2,  1,  0x7),
            _ => return None,
        };
        Some(Layout { exponent_bits, fraction_bits, largest })
    }

    pub(super) fn decode(self, bits: u64) -> Option<Binary> {
        match self {
            Self::E8M0 => Some(Binary { negative: false, mantissa: 1, exponent: i64::from(bits as u8) - 127 }),
            Self::MxInt8 => {
                let value = bits as i8;
                Some(Binary { negative: value < 0, mantissa: value.unsigned_abs().into(), exponent: -6 })
            }
            _ => Some(self.layout()?.decode(bits)),
        }
    }

    /// Cuts toward zero. What is too large becomes infinity, where the format has one.
    pub(super) fn encode(self, value: Binary) -> Option<u64> {
        let Binary { negative, mantissa, exponent } = value;
        let (odd, exponent) =
            (mantissa >> (mantissa.trailing_zeros() % 64), exponent + i64::from(mantissa.trailing_zeros()));
        match self {
            Self::E8M0 => {
                (!negative && odd == 1 && (-127..=128).contains(&exponent)).then_some((exponent + 127) as u64)
            }
            Self::MxInt8 if mantissa == 0 => Some(0),
            Self::MxInt8 => {
                let size = i128::from(odd) << u32::try_from(exponent + 6).ok().filter(|&shift| shift < 8)?;
                Some((i8::try_from(if negative { -size } else { size }).ok()? as u8).into())
            }
            _ => self.layout()?.encode(value),
        }
    }

    /// Like `encode`, but the value has to lie in the finite range.
    pub(super) fn encode_finite(self, value: Binary) -> Option<u64> {
        let bits = self.encode(value)?;
        let Some(layout) = self.layout() else { return Some(bits) };
        let size = bits & (layout.sign() - 1);
        let as_float = |value: Binary| value.mantissa as f64 * (value.exponent as f64).exp2();
        let within = layout.has_infinity() || as_float(value) <= as_float(layout.decode(layout.largest));
        (size <= layout.largest && within).then_some(bits)
    }
}

impl Layout {
    fn sign(&self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn has_infinity(&self) -> bool {
        self.largest + (1 << self.fraction_bits) < self.sign()
    }

    /// The exponent of the last bit of a subnormal.
    fn least_exponent(&self) -> i64 {
        2 - (1 << (self.exponent_bits - 1)) - i64::from(self.fraction_bits)
    }

    fn decode(&self, bits: u64) -> Binary {
        let one = 1 << self.fraction_bits;
        let (field, fraction) = ((bits & (self.sign() - 1)) / one, bits % one);
        Binary {
            negative: bits & self.sign() != 0,
            mantissa: if field == 0 { fraction } else { one + fraction },
            exponent: self.least_exponent() + field.saturating_sub(1) as i64,
        }
    }

    fn encode(&self, value: Binary) -> Option<u64> {
        let sign = if value.negative { self.sign() } else { 0 };
        let Some(top) = value.mantissa.checked_ilog2() else { return Some(sign) };
        let last_bit = (value.exponent + i64::from(top) - i64::from(self.fraction_bits)).max(self.least_exponent());
        let steps = last_bit - self.least_exponent();
        if steps + 1 >= 1 << self.exponent_bits {
            return self.has_infinity().then_some(sign | (self.largest + 1));
        }
        let shift = value.exponent - last_bit;
        let kept =
            if shift >= 0 { value.mantissa << shift } else { value.mantissa.unbounded_shr((-shift).min(64) as u32) };
        // The leading one of a normal number carries into the exponent field.
        Some(sign | (((steps as u64) << self.fraction_bits) + kept))
    }
}
