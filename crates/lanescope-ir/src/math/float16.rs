//! Conversions to and from the bits of an IEEE 16-bit float. They round to nearest even and make a NaN quiet.

use super::{SIGN_BIT, select};

/// The difference between the two exponent biases, in the place of a 32-bit float's exponent.
const REBIAS: u32 = (127 - 15) << 23;
/// The number of fraction bits that only the 32-bit float has.
const EXTRA_BITS: u32 = 13;
const SMALLEST_SUBNORMAL: f32 = 1.0 / 16_777_216.0;
const SMALLEST_NORMAL: f32 = 1.0 / 16_384.0;
const INFINITY: u32 = 0x7c00;
const QUIET_BIT: u32 = 0x0200;

#[inline(always)]
pub fn f16_to_f32(bits: u16) -> f32 {
    let magnitude = u32::from(bits & 0x7fff);
    let normal = (magnitude << EXTRA_BITS) + REBIAS;
    let subnormal = (magnitude as i32 as f32 * SMALLEST_SUBNORMAL).to_bits();
    let not_finite = (normal + REBIAS) | select(magnitude > INFINITY, QUIET_BIT << EXTRA_BITS, 0);
    let result = select(magnitude < 0x0400, subnormal, select(magnitude < INFINITY, normal, not_finite));
    f32::from_bits(result | ((u32::from(bits) << 16) & SIGN_BIT))
}

#[inline(always)]
pub fn f32_to_f16(x: f32) -> u16 {
    let magnitude = x.abs();
    let bits = magnitude.to_bits();
    let just_under_half = (1 << (EXTRA_BITS - 1)) - 1;
    let rounded = bits + just_under_half + ((bits >> EXTRA_BITS) & 1);
    let normal = (rounded.wrapping_sub(REBIAS) >> EXTRA_BITS).min(INFINITY);
    // Floats just above ½ are as far apart as 16-bit subnormals, so the addition does the rounding.
    let subnormal = (magnitude + 0.5).to_bits().wrapping_sub(0.5_f32.to_bits());
    let nan = INFINITY | QUIET_BIT | ((bits >> EXTRA_BITS) & 0x03ff);
    let result = select(magnitude < SMALLEST_NORMAL, subnormal, select(x.is_nan(), nan, normal));
    (result | ((x.to_bits() & SIGN_BIT) >> 16)) as u16
}

#[inline(always)]
pub fn f64_to_f16(x: f64) -> u16 {
    // Rounding twice could turn a near tie into a tie. So the first step truncates, and sets the last bit if it lost any.
    const LOST: u64 = (1 << 29) - 1;
    let bits = x.to_bits();
    let sticky = select(bits & LOST == 0, 0, LOST + 1);
    f32_to_f16(f64::from_bits((bits & !LOST) | sticky) as f32)
}
