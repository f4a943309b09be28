//! How a number is kept in memory.

use lanescope_ir::math::f16_to_f32;

use crate::isa::Width;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    I8,
    I16,
    I32,
    F16,
    /// From 0 to 1, or from -1 to 1.
    Normalized {
        bytes: u8,
        is_signed: bool,
    },
    Srgba8,
    Rgb10a2,
    Rg11b10Float,
    Rgb9e5,
}

impl Format {
    pub(super) fn numbered(number: u32) -> Option<Self> {
        Some(match number {
            0 => Self::I8,
            1 => Self::I16,
            2 => Self::I32,
            3 => Self::F16,
            4..=7 => Self::Normalized { bytes: number as u8 / 2 - 1, is_signed: number % 2 == 1 },
            8 => Self::Rgb10a2,
            10 => Self::Srgba8,
            12 => Self::Rg11b10Float,
            13 => Self::Rgb9e5,
            _ => return None,
        })
    }

    /// The bytes that hold one component, or all of a packed format's.
    #[inline]
    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::Srgba8 => 1,
            Self::I16 | Self::F16 => 2,
            Self::Normalized { bytes, .. } => bytes.into(),
            _ => 4,
        }
    }

    /// Whether registers get the bits as they are, and not as a float.
    #[inline]
    pub(super) fn is_plain(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::F16)
    }

    #[inline]
    pub(super) fn is_packed(self) -> bool {
        matches!(self, Self::Rgb10a2 | Self::Rg11b10Float | Self::Rgb9e5)
    }

    pub(super) fn full_mask(self) -> u8 {
        if matches!(self, Self::Rg11b10Float | Self::Rgb9e5) { 0b0111 } else { 0b1111 }
    }

    /// Whether `f16` is converted for a 32-bit register is not known.
    pub(super) fn fits(self, width: Width) -> bool {
        !matches!((self, width), (Self::I32, Width::Half) | (Self::F16, Width::Word))
    }

    /// For a format that is not plain.
    pub(super) fn unpack(self, bits: u32, component: usize) -> f32 {
        let part = |first: usize, width: u32| bits >> first & ((1 << width) - 1);
        let ratio = |part: u32, whole: u32| part as f32 / whole as f32;
        match (self, component) {
            (Self::Normalized { bytes, is_signed: true }, _) => {
                let unused = 32 - 8 * u32::from(bytes);
                (((bits << unused) as i32 >> unused) as f32 / self.largest()).max(-1.0)
            }
            (Self::Srgba8, 0..3) => linear_from_srgb(bits),
            (Self::Rgb10a2, 3) => ratio(part(30, 2), 3),
            (Self::Rgb10a2, _) => ratio(part(10 * component, 10), 1023),
            // These are 16-bit floats with no sign and a shorter fraction.
            (Self::Rg11b10Float, 2) => f16_to_f32((part(22, 10) << 5) as u16),
            (Self::Rg11b10Float, _) => f16_to_f32((part(11 * component, 11) << 4) as u16),
            (Self::Rgb9e5, _) => libm::ldexpf(part(9 * component, 9) as f32, part(27, 5) as i32 - 15 - 9),
            _ => bits as f32 / self.largest(),
        }
    }

    /// For a format that is neither plain nor packed. A NaN gives 0.
    pub(super) fn pack(self, value: f32, component: usize) -> u32 {
        let least = if matches!(self, Self::Normalized { is_signed: true, .. }) { -1.0 } else { 0.0 };
        let value = f64::from(value.clamp(least, 1.0));
        let value = match (self, component) {
            (Self::Srgba8, 0..3) if value <= 0.003_130_8 => 12.92 * value,
            (Self::Srgba8, 0..3) => 1.055 * libm::pow(value, 1.0 / 2.4) - 0.055,
            _ => value,
        };
        libm::rint(value * f64::from(self.largest())) as i32 as u32
    }

    /// The integer that stands for 1.
    fn largest(self) -> f32 {
        let sign_bits = usize::from(matches!(self, Self::Normalized { is_signed: true, .. }));
        ((1u64 << (8 * self.size() - sign_bits)) - 1) as f32
    }
}

/// The hardware's results are the standard curve in 12 bits.
fn linear_from_srgb(byte: u32) -> f32 {
    let encoded = f64::from(byte) / 255.0;
    let linear = if encoded <= 0.04045 { encoded / 12.92 } else { libm::pow((encoded + 0.055) / 1.055, 2.4) };
    (libm::rint(linear * 4095.0) / 4095.0) as f32
}
