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

/// C's `%.{precision}g`.
fn print_general(out: &mut Vec<u8>, value: f64, precision: usize) {
    let scientific = format!("{:.*e}", precision - 1, value.abs());
    let (mantissa, exponent) = scientific.split_once('e').expect("Rust prints an exponent");
    let exponent: i32 = exponent.parse().expect("Rust prints a decimal exponent");
    let (first, rest) = (&mantissa[..1], mantissa[2..].trim_end_matches('0'));
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let point = |fraction: &str| if fraction.is_empty() { "" } else { "." };
    let _ = match usize::try_from(exponent) {
        Ok(places) if places < precision => {
            let (whole, fraction) = rest.split_at(places.min(rest.len()));
            write!(out, "{sign}{first}{whole:0<places$}{}{fraction}", point(fraction))
        }
        Err(_) if exponent >= -4 => write!(out, "{sign}0.{first:0>0$}{rest}", -exponent as usize),
        _ => write!(out, "{sign}{first}{}{rest}e{exponent:+03}", point(rest)),
    };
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
