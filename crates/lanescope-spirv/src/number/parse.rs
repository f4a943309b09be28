//! Numbers as the Khronos listing accepts them.

use super::float::Binary;
use super::{Format, NumberType};

/// Appends the words of a number. An error continues a sentence that starts with the text.
pub(crate) fn parse(text: &[u8], number: NumberType, out: &mut Vec<u32>) -> Result<(), String> {
    if number.width > 64 || number.format == Format::OddFloat {
        return Err(format!("cannot be written as a {}-bit number; give its words as `!N`", number.width));
    }
    let bits = if number.is_integer() { integer(text, number)? } else { float(text, number)? };
    out.extend_from_slice(&[bits as u32, (bits >> 32) as u32][..number.words()]);
    Ok(())
}

/// An unsigned 32-bit integer.
pub(crate) fn parse_word(text: &[u8]) -> Option<u32> {
    magnitude(text.strip_prefix(b"+").unwrap_or(text))?.try_into().ok()
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// Decimal, or hex or octal as in C. What passes 64 bits stays at a value that fits nothing.
fn magnitude(text: &[u8]) -> Option<i128> {
    let (radix, digits) = match text {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let append = |value: i128, &digit: &u8| {
        Some((value * i128::from(radix) + i128::from(char::from(digit).to_digit(radix)?)).min(1 << 65))
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

fn integer(text: &[u8], number: NumberType) -> Result<u64, String> {
    let (negative, digits) = split_sign(text);
    let size = magnitude(digits).ok_or("is not an integer")?;
    let (signed, values) = (number.format == Format::Signed, 1i128 << number.width);
    let value = match digits {
        _ if negative => -size,
        // Hex states the bits, so it may set the sign.
        [b'0', b'x' | b'X', ..] if signed && (values / 2..values).contains(&size) => size - values,
        _ => size,
    };
    let fits = if signed { (-values / 2..values / 2).contains(&value) } else { !negative && value < values };
    let kind = if signed { "a signed" } else { "an unsigned" };
    fits.then_some(value as u64).ok_or_else(|| format!("does not fit {kind} {}-bit integer", number.width))
}

fn float(text: &[u8], number: NumberType) -> Result<u64, String> {
    let (negative, digits) = split_sign(text);
    let bits = if let [b'0', b'x' | b'X', digits @ ..] = digits {
        number.format.encode(hex_float(negative, digits).ok_or("is not a hex float such as 0x1.8p+1")?)
    } else {
        // Rust would also take `inf` and `nan`, which listings spell in hex.
        let decimal = str::from_utf8(text).ok().filter(|_| matches!(digits, [b'0'..=b'9' | b'.', ..]));
        let value = if number.format == Format::F64 {
            decimal.and_then(|text| Format::F64.decode(text.parse::<f64>().ok()?.to_bits()))
        } else {
            decimal.and_then(|text| Format::F32.decode(text.parse::<f32>().ok()?.to_bits().into()))
        };
        number.format.encode_finite(value.ok_or("is not a number")?)
    };
    bits.ok_or_else(|| format!("does not fit this {}-bit float type", number.width))
}

fn hex_float(negative: bool, text: &[u8]) -> Option<Binary> {
    let (digits, power) = str::from_utf8(text).ok()?.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (power_negative, power) = split_sign(power.as_bytes());
    if power.is_empty() || whole.len() + fraction.len() == 0 {
        return None;
    }
    let append = |value: i64, &digit: &u8| Some((value * 10 + i64::from(char::from(digit).to_digit(10)?)).min(1 << 40));
    let power = power.iter().try_fold(0, append)?;
    let exponent = if power_negative { -power } else { power } - 4 * fraction.len() as i64;
    let mut value = Binary { negative, mantissa: 0, exponent };
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = digit.to_digit(16)?;
        if value.mantissa >> 60 == 0 {
            value.mantissa = value.mantissa << 4 | u64::from(digit);
        } else {
            value.exponent += 4;
        }
    }
    Some(value)
}
