//! The bits of constants, and how SPIR-V declares the floats that are not those of IEEE 754.

use lanescope_spirv::spec::{Capability, FPEncoding};

use crate::tree::{Scalar, Value};

pub(in crate::emit) const MICROSCALING: &str = "SPV_EXT_ocp_microscaling_types";

/// The number of a float's encoding, with the capability and the extension that bring it.
pub(super) fn encoding(scalar: Scalar) -> Option<(u32, u32, &'static str)> {
    let float8 = |encoding: FPEncoding| (encoding as u32, Capability::Float8EXT as u32, "SPV_EXT_float8");
    Some(match scalar {
        Scalar::BFloat16 => (FPEncoding::BFloat16KHR as u32, Capability::BFloat16TypeKHR as u32, "SPV_KHR_bfloat16"),
        Scalar::E5M2 => float8(FPEncoding::Float8E5M2EXT),
        Scalar::E4M3 => float8(FPEncoding::Float8E4M3EXT),
        // These are newer than the `spirv` crate.
        Scalar::E2M3 => (4223, 4228, MICROSCALING),
        Scalar::E3M2 => (4224, 4228, MICROSCALING),
        Scalar::E2M1 => (4225, 4229, MICROSCALING),
        Scalar::Ue8M0 => (4226, 4230, MICROSCALING),
        Scalar::MxInt8 => (4227, 4231, MICROSCALING),
        _ => return None,
    })
}

/// The words of a constant. A signed integer is extended to a whole word.
#[inline(always)]
pub(super) fn encode(value: Value) -> u64 {
    match value.scalar {
        Scalar::Float => (value.as_f64() as f32).to_bits().into(),
        Scalar::Double => value.as_f64().to_bits(),
        Scalar::Int64 | Scalar::Uint64 => value.as_u64(),
        scalar if scalar.is_float() => narrow_float(scalar, value.as_f64() as f32).into(),
        _ => (value.as_u64() as u32).into(),
    }
}

/// glslang rounds towards zero. What is too large for the exponent becomes infinite, or all ones in a format that has
/// no infinity.
#[inline(never)]
fn narrow_float(scalar: Scalar, value: f32) -> u32 {
    let bits = value.to_bits();
    let (fraction_bits, has_infinity) = match scalar {
        Scalar::BFloat16 => return bits >> 16,
        Scalar::Ue8M0 => return if value < 0.0 { 0 } else { bits >> 23 & 0xff },
        Scalar::MxInt8 => return ((value * 64.0).clamp(-127.0, 127.0).round() as i8 as u8).into(),
        Scalar::E5M2 => (2, true),
        Scalar::E4M3 | Scalar::E2M3 => (3, false),
        Scalar::E3M2 => (2, false),
        Scalar::E2M1 => (1, false),
        _ => (10, true),
    };
    let sign = 1 << (scalar.bits() - 1);
    let top_exponent = sign - (1 << fraction_bits);
    let bias = (top_exponent >> fraction_bits) as i32 / 2;
    let (exponent, fraction) = ((bits >> 23 & 0xff) as i32 - 127 + bias, bits & 0x7f_ffff);
    let dropped = 23 - fraction_bits;
    let magnitude = match exponent {
        _ if value.is_nan() => top_exponent | (fraction >> dropped).max(1),
        _ if has_infinity && exponent > 2 * bias => top_exponent,
        _ if exponent > 2 * bias + 1 => sign - 1,
        1.. => (exponent as u32) << fraction_bits | fraction >> dropped,
        _ => (fraction | 1 << 23).checked_shr(dropped + (1 - exponent) as u32).unwrap_or(0),
    };
    (bits >> 31) * sign + magnitude
}
