//! Functions whose results need no approximation.

use super::select;

/// The nearest integer, with halves going away from zero.
#[inline(always)]
pub fn round(x: f32) -> f32 {
    (x + 0.5f32.next_down().copysign(x)).trunc()
}

/// `x` times 2 to the power of `exponent`, exactly.
#[inline(always)]
pub fn ldexp(x: f32, exponent: i32) -> f64 {
    f64::from(x) * f64::from_bits(((exponent.clamp(-400, 400) + 1023) as u64) << 52)
}

/// C's `frexp`: a fraction from ½ up to 1, and the power of two to multiply it by.
#[inline(always)]
pub fn frexp(x: f32) -> (f32, i32) {
    const EXPONENT: u32 = 0xff << 23;
    let is_subnormal = x.abs() < f32::MIN_POSITIVE;
    let bits = (x * select(is_subnormal, 8_388_608.0, 1.0)).to_bits();
    let exponent = ((bits & EXPONENT) >> 23) as i32 - select(is_subnormal, 126 + 23, 126);
    let has_parts = (x != 0.0) & x.is_finite();
    (select(has_parts, f32::from_bits(bits & !EXPONENT | 0.5f32.to_bits()), x), select(has_parts, exponent, 0))
}
