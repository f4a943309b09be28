//! The numbers in a texel, for converting between formats outside a kernel.
//!
//! The colours of an sRGB format stay as they are stored, since that is how PNG files have them too.

use lanescope_ir::image::{Channels, Format, ones};
use lanescope_ir::math::{f16_to_f32, f64_to_f16};

/// Red, green, blue and alpha.
pub type Colour = [f64; 4];

/// What the channels are that a format lacks.
pub const OPAQUE_BLACK: Colour = [0.0, 0.0, 0.0, 1.0];

/// `bytes` are those of one texel.
pub fn read(format: Format, bytes: &[u8]) -> Colour {
    let whole = bytes.iter().rev().fold(0u128, |whole, &byte| whole << 8 | u128::from(byte));
    let mut colour = OPAQUE_BLACK;
    for (value, (first, width)) in colour.iter_mut().zip(format.fields()) {
        let bits = (whole >> first) as u64 & ones(width);
        let signed = ((bits << (64 - width)) as i64 >> (64 - width)) as f64;
        *value = match format.channels() {
            Channels::Unorm | Channels::Srgb => bits as f64 / ones(width) as f64,
            Channels::Snorm => (signed / ones(width - 1) as f64).max(-1.0),
            Channels::Unsigned => bits as f64,
            Channels::Signed => signed,
            Channels::Float if width == 32 => f32::from_bits(bits as u32).into(),
            Channels::Float => f16_to_f32((bits << 15u32.saturating_sub(width)) as u16).into(),
        };
    }
    colour
}

/// A value that does not fit becomes the nearest that does.
pub fn write(format: Format, colour: Colour, bytes: &mut [u8]) {
    let mut whole = 0u128;
    for (value, (first, width)) in colour.into_iter().zip(format.fields()) {
        let (largest, largest_signed) = (ones(width), ones(width - 1) as i64);
        let bits = match format.channels() {
            Channels::Unorm | Channels::Srgb => (value.clamp(0.0, 1.0) * largest as f64).round_ties_even() as u64,
            Channels::Snorm => (value.clamp(-1.0, 1.0) * largest_signed as f64).round_ties_even() as i64 as u64,
            Channels::Unsigned => (value.round_ties_even() as u64).min(largest),
            Channels::Signed => (value.round_ties_even() as i64).clamp(!largest_signed, largest_signed) as u64,
            Channels::Float if width == 32 => (value as f32).to_bits().into(),
            Channels::Float if width == 16 => f64_to_f16(value).into(),
            Channels::Float => u64::from(f64_to_f16(if value < 0.0 { 0.0 } else { value.abs() })) >> (15 - width),
        };
        whole |= u128::from(bits & largest) << first;
    }
    bytes.copy_from_slice(&whole.to_le_bytes()[..bytes.len()]);
}
