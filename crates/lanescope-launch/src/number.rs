//! Numbers as users type and read them.

use std::fmt::{self, Display};
use std::num::IntErrorKind;

pub use lanescope_ir::interface::Number;
use lanescope_ir::math::{f16_to_f32, f64_to_f16};

use crate::Error;

/// How the bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
}

#[rustfmt::skip]
const TYPES: [(Number, &str, Class); 12] = [
    (Number::U8,  "u8",  Class::Unsigned),
    (Number::I8,  "i8",  Class::Signed),
    (Number::U16, "u16", Class::Unsigned),
    (Number::I16, "i16", Class::Signed),
    (Number::U32, "u32", Class::Unsigned),
    (Number::I32, "i32", Class::Signed),
    (Number::U64, "u64", Class::Unsigned),
    (Number::I64, "i64", Class::Signed),
    (Number::F16, "f16", Class::Float),
    (Number::F32, "f32", Class::Float),
    (Number::F64, "f64", Class::Float),
    (Number::BF16, "bf16", Class::Float),
];

/// The spelling on the command line.
pub fn name(number: Number) -> &'static str {
    TYPES[number as usize].1
}

pub fn class(number: Number) -> Class {
    TYPES[number as usize].2
}

/// The size in bytes.
pub fn size(number: Number) -> usize {
    number.bytes() as usize
}

pub(crate) fn of(class: Class, size: usize) -> Option<Number> {
    TYPES.iter().find(|row| (row.2, self::size(row.0)) == (class, size)).map(|row| row.0)
}

/// The type with this spelling.
pub fn named(name: &str) -> Result<Number, Error> {
    TYPES.iter().find(|row| row.1 == name).map(|row| row.0).ok_or_else(|| {
        Error::new(format!("`{name}` is not a type"))
            .with_help(format!("the types are {}", TYPES.map(|row| row.1).join(" ")))
    })
}

/// The binary digits of a float's significand, and `None` for an integer.
pub(crate) fn significant_bits(number: Number) -> Option<u32> {
    match number {
        Number::BF16 => Some(8),
        Number::F16 => Some(11),
        Number::F32 => Some(f32::MANTISSA_DIGITS),
        Number::F64 => Some(f64::MANTISSA_DIGITS),
        _ => None,
    }
}

/// The bits of the float of this type that is nearest to `value`.
pub fn float_bits(number: Number, value: f64) -> u64 {
    match number {
        Number::BF16 => bfloat_bits(value).into(),
        Number::F16 => f64_to_f16(value).into(),
        Number::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The upper half of an `f32`. Rounding to that first could make a tie of a value that is none.
fn bfloat_bits(value: f64) -> u16 {
    let single = value as f32;
    let (upper, lower) = ((single.to_bits() >> 16) as u16, single.to_bits() as u16);
    let past_half = lower.cmp(&0x8000).then(value.abs().total_cmp(&f64::from(single).abs()));
    let rounds_up = past_half.is_gt() || past_half.is_eq() && upper % 2 == 1;
    if value.is_nan() { upper | 0x40 } else { upper + u16::from(rounds_up) }
}

/// The bits of the number that `text` spells. A hexadecimal integer may give the bits of a negative one.
pub fn parse(text: &str, number: Number) -> Result<u64, Error> {
    // Numbers that were copied from a typeset page have a minus sign instead of a hyphen.
    let text = text.trim();
    let (negative, digits) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(digits) => (true, digits),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let bits = match class(number) {
        _ if digits.starts_with(['+', '-']) => Err(Fault::Malformed),
        Class::Float => parse_float(digits, number).map(|bits| bits | u64::from(negative) << (8 * size(number) - 1)),
        Class::Unsigned | Class::Signed => parse_integer(negative, digits, number),
    };
    bits.map_err(|fault| match fault {
        Fault::Malformed if text.is_empty() => Error::new("a number is missing"),
        Fault::Malformed => Error::new(format!("`{text}` is not a number of type {}", name(number))),
        Fault::OutOfRange => Error::new(format!("{text} is out of range for {}", name(number))),
    })
}

enum Fault {
    Malformed,
    OutOfRange,
}

fn strip_hex_prefix(digits: &str) -> Option<&str> {
    digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")).filter(|rest| !rest.starts_with('+'))
}

fn parse_integer(negative: bool, digits: &str, number: Number) -> Result<u64, Fault> {
    let hex = strip_hex_prefix(digits);
    let magnitude = hex.map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16)).map_err(|error| {
        if *error.kind() == IntErrorKind::PosOverflow { Fault::OutOfRange } else { Fault::Malformed }
    })?;
    let all_bits = u64::MAX >> (64 - 8 * size(number));
    let largest = match (class(number), negative) {
        (Class::Signed, true) => all_bits / 2 + 1,
        (Class::Signed, false) if hex.is_none() => all_bits / 2,
        (_, true) => 0,
        (_, false) => all_bits,
    };
    if magnitude > largest {
        return Err(Fault::OutOfRange);
    }
    Ok(if negative { magnitude.wrapping_neg() & all_bits } else { magnitude })
}

fn parse_float(digits: &str, number: Number) -> Result<u64, Fault> {
    let wide = strip_hex_prefix(digits).map_or_else(|| digits.parse().ok(), parse_hex_float).ok_or(Fault::Malformed)?;
    let bits = match number {
        // Going through `wide` would round a decimal twice.
        Number::F32 => u64::from(digits.parse().unwrap_or(wide as f32).to_bits()),
        _ => float_bits(number, wide),
    };
    let overflowed = Value::new(number, bits).to_f64().is_infinite() && !digits.starts_with(['i', 'I']);
    if overflowed { Err(Fault::OutOfRange) } else { Ok(bits) }
}

/// Reads what follows `0x` in C's hexadecimal floats, such as `1.8p3`. The fraction and exponent may be left out.
fn parse_hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    let significand = u64::from_str_radix(&digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(i32::try_from(4 * fraction.len()).ok()?);
    Some(libm::ldexp(significand as f64, exponent))
}

/// One number with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    number: Number,
    bits: u64,
}

impl Value {
    /// Takes the low bits.
    pub fn new(number: Number, bits: u64) -> Self {
        Self { number, bits: bits & u64::MAX >> (64 - 8 * size(number)) }
    }

    pub fn number(self) -> Number {
        self.number
    }

    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The nearest float, or the same integer if the type has it.
    pub fn converted(self, to: Number) -> Option<Self> {
        if class(to) == Class::Float {
            return Some(Self::new(to, float_bits(to, self.to_f64())));
        }
        let whole = self.to_integer().or_else(|| (self.to_f64().fract() == 0.0).then(|| self.to_f64() as i128))?;
        Some(Self::new(to, whole as u64)).filter(|converted| converted.to_integer() == Some(whole))
    }

    /// Reads the first bytes, in little-endian order.
    pub fn read(number: Number, bytes: &[u8]) -> Self {
        let mut word = [0; 8];
        word[..size(number)].copy_from_slice(&bytes[..size(number)]);
        Self::new(number, u64::from_le_bytes(word))
    }

    /// The reverse of [`read`](Self::read).
    pub fn write(self, bytes: &mut [u8]) {
        bytes[..size(self.number)].copy_from_slice(&self.bits.to_le_bytes()[..size(self.number)]);
    }

    /// `None` for a float.
    pub fn to_integer(self) -> Option<i128> {
        let unused = 64 - 8 * size(self.number);
        match class(self.number) {
            Class::Unsigned => Some(self.bits.into()),
            Class::Signed => Some(((self.bits << unused) as i64 >> unused).into()),
            Class::Float => None,
        }
    }

    /// Exact for every float, and for integers up to 2^53.
    pub fn to_f64(self) -> f64 {
        match (self.to_integer(), self.number) {
            (Some(integer), _) => integer as f64,
            (None, Number::F16) => f16_to_f32(self.bits as u16).into(),
            (None, Number::BF16) => f32::from_bits((self.bits as u32) << 16).into(),
            (None, Number::F32) => f32::from_bits(self.bits as u32).into(),
            (None, _) => f64::from_bits(self.bits),
        }
    }
}

/// Floats get the fewest digits that read back as the same value in their own type.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(integer) = self.to_integer() {
            return integer.fmt(f);
        }
        let wide = self.to_f64();
        let text = match self.number {
            _ if wide.is_nan() => "nan".to_owned(),
            Number::F16 | Number::BF16 if wide.is_finite() && (wide.fract() != 0.0 || wide.abs() > 65_536.0) => {
                let mut rounded = (0..5).filter_map(|decimals| format!("{wide:.decimals$e}").parse().ok());
                let shortest = rounded.find(|&near| float_bits(self.number, near) == self.bits);
                format!("{:?}", shortest.unwrap_or(wide))
            }
            Number::F32 => format!("{:?}", wide as f32),
            _ => format!("{wide:?}"),
        };
        f.pad(text.strip_suffix(".0").unwrap_or(&text))
    }
}
