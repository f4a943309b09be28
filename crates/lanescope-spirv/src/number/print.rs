//! Numbers as the Khronos listing spells them. The text always gives the same bits back.

use std::io::Write;

use super::Format;
use super::float::Binary;

pub(crate) fn print(out: &mut Vec<u8>, format: Format, words: &[u32]) {
    let (bits, signed) = match *words {
        [word] => (u64::from(word), i64::from(word as i32)),
        [low, high] => (u64::from(high) << 32 | u64::from(low), i64::from(high) << 32 | i64::from(low)),
        _ => return print_raw(out, words),
    };
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match format {
        Format::Unsigned => print_decimal(out, bits),
        Format::Signed => {
            if signed < 0 {
                out.push(b'-');
            }
            print_decimal(out, signed.unsigned_abs());
        }
        Format::F32 if single.is_normal() || single == 0.0 => print_general(out, single.into(), 9),
        Format::F64 if double.is_normal() || double == 0.0 => print_general(out, double, 17),
        _ => match format.decode(bits) {
            Some(value) => print_hex_float(out, value),
            None => print_raw(out, words),
        },
    }
}

#[inline]
pub(crate) fn print_decimal(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Listings have no syntax for integers above 64 bits or floats of odd widths, but they have one for any word.
fn print_raw(out: &mut Vec<u8>, words: &[u32]) {
    for (index, word) in words.iter().enumerate() {
        let _ = write!(out, "{}!{word:#010x}", if index == 0 { "" } else { " " });
    }
}

/// C's `%.{precision}g`, for zero or a normal number.
fn print_general(out: &mut Vec<u8>, value: f64, precision: u32) {
    if value.is_sign_negative() {
        out.push(b'-');
    }
    if value == 0.0 {
        return out.push(b'0');
    }
    let (digits, exponent) = round_in_integers(value.abs(), precision).unwrap_or_else(|| round(value.abs(), precision));
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).as_bytes();
    let is_scientific = !(-4..precision as i32).contains(&exponent);
    let (whole, fraction) = digits.split_at(if is_scientific { 1 } else { (exponent + 1).max(0) as usize });
    let fraction = &fraction[..fraction.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1)];
    out.extend_from_slice(whole);
    if whole.is_empty() {
        out.extend_from_slice(&b"0.000"[..(1 - exponent) as usize]);
    } else if !fraction.is_empty() {
        out.push(b'.');
    }
    out.extend_from_slice(fraction);
    if is_scientific {
        let _ = write!(out, "e{exponent:+03}");
    }
}

/// The first digits of a positive number, rounded to even, and the power of ten of the first.
fn round(value: f64, precision: u32) -> (u64, i32) {
    let scientific = format!("{value:.*e}", precision as usize - 1).replace('.', "");
    let (digits, exponent) = scientific.split_once('e').expect("Rust prints an exponent");
    digits.parse().ok().zip(exponent.parse().ok()).expect("Rust prints decimal digits")
}

/// The same in a tenth of the time, unless the number is too large or too small for exact arithmetic in 128 bits.
fn round_in_integers(value: f64, precision: u32) -> Option<(u64, i32)> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let power = (value.to_bits() >> FRACTION_BITS) as i32 - 1023;
    let mantissa = u128::from(value.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS);
    let shift = u32::try_from(FRACTION_BITS as i32 - power).ok().filter(|shift| (1..u128::BITS).contains(shift))?;
    // The number lies in this decade or the next, and rounding can carry it into the next.
    let lowest = (f64::from(power) * std::f64::consts::LOG10_2).floor() as i32;
    for exponent in [lowest, lowest + 1] {
        let scale = 10u64.checked_pow(u32::try_from(precision as i32 - 1 - exponent).ok()?)?;
        let scaled = mantissa * u128::from(scale);
        let digits = (scaled + (1 << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift;
        if digits < 10u64.pow(precision).into() {
            return Some((digits as u64, exponent));
        }
    }
    None
}

fn print_hex_float(out: &mut Vec<u8>, value: Binary) {
    let sign = if value.negative { "-" } else { "" };
    let Some(top) = value.mantissa.checked_ilog2() else {
        let _ = write!(out, "{sign}0x0p+0");
        return;
    };
    let fraction = format!(".{:016x}", value.mantissa.unbounded_shl(64 - top));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let _ = write!(out, "{sign}0x1{fraction}p{:+}", value.exponent + i64::from(top));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_rounding_agree() {
        let decades = (-12..17).map(|power| 10f64.powi(power));
        let edges = decades.flat_map(|decade| [decade.next_down(), decade, (decade as f32).next_down().into()]);
        let ties = (1..4000).map(|step| f64::from(1_000_001 + 2 * step) / 1024.0);
        let spread = (0..20_000).map(|step| f32::from_bits(0x3000_0000 + step * 30_011).into());
        let mut compared = 0;
        for value in edges.chain(ties).chain(spread) {
            for precision in [9, 17] {
                if let Some(rounded) = round_in_integers(value, precision) {
                    assert_eq!(rounded, round(value, precision), "{value:e}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 30_000, "{compared}");
    }
}
