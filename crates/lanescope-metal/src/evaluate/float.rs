//! The formats of floating-point numbers.

use crate::program::Scalar;

/// The bits of the fraction and of the exponent.
fn widths(scalar: Scalar) -> (i32, i32) {
    if scalar == Scalar::Half { (10, 5) } else { (7, 8) }
}

/// The number that the bits of a `half`, `bfloat` or `float` stand for.
pub(crate) fn float_value(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::Half => {
            let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
            let size = match exponent {
                0 => libm::scalbn(fraction, -24),
                31 if fraction == 0.0 => f64::INFINITY,
                31 => f64::NAN,
                _ => libm::scalbn(1024.0 + fraction, exponent - 25),
            };
            if bits & 0x8000 == 0 { size } else { -size }
        }
        Scalar::Bfloat => f32::from_bits((bits as u32) << 16).into(),
        _ => f32::from_bits(bits as u32).into(),
    }
}

/// The bits of the nearest `half`, `bfloat` or `float`, with ties to even. Every NaN gives the same bits.
pub(crate) fn float_bits(scalar: Scalar, value: f64) -> u64 {
    if scalar == Scalar::Float {
        return if value.is_nan() { 0x7fc0_0000 } else { (value as f32).to_bits().into() };
    }
    let (fraction_bits, exponent_bits) = widths(scalar);
    let infinity = ((1u64 << exponent_bits) - 1) << fraction_bits;
    if value.is_nan() {
        return infinity | 1 << (fraction_bits - 1);
    }
    let lowest = 2 - (1 << (exponent_bits - 1));
    let exponent = libm::ilogb(value).clamp(lowest, 200);
    // The leading one of a normal number carries into the exponent, as does rounding up to the next power of two.
    let steps = libm::scalbn(value.abs(), fraction_bits - exponent).round_ties_even() as u64;
    let size = (((exponent - lowest) as u64) << fraction_bits).saturating_add(steps).min(infinity);
    size | u64::from(value.is_sign_negative()) << 15
}
