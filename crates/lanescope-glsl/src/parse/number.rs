//! The values of literals.

use lanescope_source::preprocess::literal;

use crate::tree::{Scalar, Value};

/// The error is the cause.
pub(super) fn number(text: &str) -> Result<Value, &'static str> {
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    if let Some(digits) = hexadecimal {
        return integer(digits, 16);
    }
    if text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E' | b'f' | b'F')) {
        return float(text);
    }
    integer(text, if text.starts_with('0') { 8 } else { 10 })
}

fn integer(text: &str, radix: u32) -> Result<Value, &'static str> {
    let length = text.bytes().take_while(|&byte| char::from(byte).is_digit(radix.max(10))).count();
    let (digits, suffix) = text.split_at(length);
    let scalar = match suffix.as_bytes() {
        [] => Scalar::Int,
        [b'u' | b'U'] => Scalar::Uint,
        [b'l' | b'L'] => Scalar::Int64,
        [b'u' | b'U', b'l' | b'L'] => Scalar::Uint64,
        [b's' | b'S'] => Scalar::Int16,
        [b'u' | b'U', b's' | b'S'] => Scalar::Uint16,
        _ => return Err("its suffix is unknown"),
    };
    if digits.is_empty() {
        return Err("it has no digits");
    }
    if radix == 8 && digits.bytes().any(|digit| digit > b'7') {
        return Err("a number that starts with 0 is octal, and has no digits 8 or 9");
    }
    // All bits may be set in a signed literal too, which is then negative.
    let value = u64::from_str_radix(digits, radix).ok().filter(|value| value >> 1 >> (scalar.bits() - 1) == 0);
    value.map(|value| Value::integer(scalar, value)).ok_or("it is too large for its type")
}

fn float(text: &str) -> Result<Value, &'static str> {
    let (digits, suffix) = text.split_at(text.find(['f', 'F', 'l', 'L', 'h', 'H']).unwrap_or(text.len()));
    let scalar = match suffix.as_bytes() {
        [] | [b'f' | b'F'] => Scalar::Float,
        [b'l' | b'L', b'f' | b'F'] => Scalar::Double,
        [b'h' | b'H', b'f' | b'F'] => Scalar::Float16,
        _ => Scalar::ALL
            .into_iter()
            .find(|scalar| scalar.is_microscaling() && scalar.prefix() == suffix)
            .ok_or("its suffix is unknown")?,
    };
    digits.parse().map(|value| Value::float(scalar, value)).or(Err("its exponent has no digits"))
}

/// The text of a string literal, from its spelling with quotes.
pub(super) fn string(spelling: &str) -> Result<String, &'static str> {
    let mut bytes = literal::unescape(spelling).ok_or("it has an unknown escape")?;
    // A string of SPIR-V ends at its first zero.
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    String::from_utf8(bytes).or(Err("its escapes do not spell UTF-8"))
}
