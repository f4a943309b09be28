//! Numbers, characters and strings.

use std::cmp::Ordering;

use lanescope_source::preprocess::literal::unescape;

use super::Parser;
use super::words::Word;
use crate::evaluate::float_bits;
use crate::fault::{Fault, Result};
use crate::program::Scalar;
use crate::syntax::ExprKind;
use crate::text::Span;

/// An error is the end of a sentence that starts with the number.
type Number = std::result::Result<(Scalar, u64), &'static str>;

const BAD_SUFFIX: &str = "is no number: it has an unknown suffix";

impl<'a> Parser<'a, '_> {
    pub(super) fn number(&mut self) -> Result<ExprKind<'a>> {
        let index = self.advance();
        let spelling = self.spelling(index);
        let value = if spelling.contains('\'') { number(&spelling.replace('\'', "")) } else { number(spelling) };
        let (scalar, bits) = value.map_err(|why| Fault::wrong(Span::at(index), format!("`{spelling:.60}` {why}")))?;
        Ok(ExprKind::Literal(scalar, bits))
    }

    pub(super) fn character(&mut self) -> Result<ExprKind<'a>> {
        let index = self.advance();
        match *self.unescaped(index)? {
            [byte] => Ok(ExprKind::Literal(Scalar::Char, byte.into())),
            [] | [_, _, _, _, _, ..] => Err(Fault::wrong(Span::at(index), "this is not one character")),
            // As in clang, several characters are the bytes of an `int`.
            ref bytes => {
                Ok(ExprKind::Literal(Scalar::Int, bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte))))
            }
        }
    }

    pub(super) fn string(&mut self) -> Result<&'a [u8]> {
        if self.word() != Word::String {
            return Err(self.expected("a string"));
        }
        let mut bytes = Vec::new();
        while self.word() == Word::String {
            let index = self.advance();
            bytes.extend(self.unescaped(index)?);
        }
        Ok(self.keep_all(&bytes))
    }

    fn unescaped(&self, index: u32) -> Result<Vec<u8>> {
        unescape(self.spelling(index))
            .ok_or_else(|| Fault::wrong(Span::at(index), "this has an unknown escape sequence"))
    }
}

fn number(spelling: &str) -> Number {
    let (radix, text) = match spelling.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &spelling[2..]),
        [b'0', b'b' | b'B', ..] => (2, &spelling[2..]),
        _ => (10, spelling),
    };
    let (whole, rest) = digits(text, radix.max(10));
    match (radix, rest.bytes().next()) {
        (10, Some(b'.' | b'e' | b'E')) | (16, Some(b'.' | b'p' | b'P')) => float(whole, rest, radix),
        _ => integer(whole, rest, if radix == 10 && whole.starts_with('0') { 8 } else { radix }),
    }
}

fn digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn integer(digits: &str, suffix: &str, radix: u32) -> Number {
    let size = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let is_unsigned = size.is_some();
    let is_long = match size.unwrap_or(suffix) {
        "" => false,
        "l" | "L" | "ll" | "LL" => true,
        "f" | "F" | "h" | "H" | "bf" | "BF" => return Err("needs a decimal point or an exponent ahead of its suffix"),
        _ => return Err(BAD_SUFFIX),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "does not fit 64 bits",
        std::num::IntErrorKind::Empty => "has no digits",
        _ if radix == 8 => "starts with 0, which makes it octal, so it can have no 8 or 9",
        _ => "is binary, so it can have only the digits 0 and 1",
    })?;
    let scalar = match value {
        ..=0x7fff_ffff if !is_long && !is_unsigned => Scalar::Int,
        ..=0xffff_ffff if !is_long && (is_unsigned || radix != 10) => Scalar::Uint,
        ..=0x7fff_ffff_ffff_ffff if !is_unsigned => Scalar::Long,
        _ => Scalar::Ulong,
    };
    Ok((scalar, value))
}

fn float(whole: &str, rest: &str, radix: u32) -> Number {
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| digits(rest, radix));
    let (exponent, suffix) = match rest.strip_prefix(if radix == 16 { ['p', 'P'] } else { ['e', 'E'] }) {
        Some(signed) => match digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10) {
            ("", _) => return Err("has an exponent without digits"),
            (size, suffix) => {
                let size = size.parse::<i32>().map_or(i64::from(i32::MAX), i64::from);
                (if signed.starts_with('-') { -size } else { size }, suffix)
            }
        },
        None if radix == 16 => return Err("is a hexadecimal float, so it needs an exponent after `p`"),
        None => (0, rest),
    };
    let scalar = match suffix {
        "" | "f" | "F" => Scalar::Float,
        "h" | "H" => Scalar::Half,
        "bf" | "BF" => Scalar::Bfloat,
        "l" | "L" => return Err("is a `long double`, which Metal does not have"),
        _ => return Err(BAD_SUFFIX),
    };
    let (all, places) = ([whole, fraction].concat(), fraction.len() as i64);
    if all.is_empty() {
        return Err("has no digits");
    }
    let value =
        if radix == 16 { hexadecimal(&all, exponent - 4 * places) } else { decimal(&all, exponent - places, scalar) };
    Ok((scalar, float_bits(scalar, value)))
}

/// Digits that an `f64` has no room for set its last bit, so that rounding again gives the right result.
fn hexadecimal(digits: &str, exponent: i64) -> f64 {
    let digits = digits.trim_start_matches('0');
    let (kept, dropped) = digits.split_at(digits.len().min(13));
    let bits = u64::from_str_radix(kept, 16).unwrap_or(0) | u64::from(dropped.bytes().any(|byte| byte != b'0'));
    libm::scalbn(bits as f64, (exponent + 4 * dropped.len() as i64).clamp(-2000, 2000) as i32)
}

/// An `f64` that rounds to the same value of `scalar` as the digits do.
fn decimal(digits: &str, exponent: i64, scalar: Scalar) -> f64 {
    let value: f64 = format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN);
    if value == 0.0 || float_bits(scalar, value.next_down()) == float_bits(scalar, value.next_up()) {
        return value;
    }
    // The `f64` is next to a tie, and may have been rounded onto it. Its exact digits tell on which side the text is.
    let exact = format!("{value:.200e}").replace('.', "");
    let (exact, digits) = (exact[..201].trim_end_matches('0'), digits.trim_matches('0'));
    let is_tie = value.to_bits().trailing_zeros() >= 8;
    match if digits.starts_with('9') && exact == "1" { Ordering::Less } else { digits.cmp(exact) } {
        Ordering::Less if is_tie => value.next_down(),
        Ordering::Greater if is_tie => value.next_up(),
        _ => value,
    }
}
