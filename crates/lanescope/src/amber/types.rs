//! The types of a script's buffers, and its numbers.

use std::sync::Arc;

use lanescope_ir::image::Format;
use lanescope_launch::number::{self, Class, Number, Value};

use super::formats;

/// The most numbers in one element.
pub(super) const MAX_ELEMENT_NUMBERS: usize = 1024;

const VEC4_BYTES: u64 = 16;

#[rustfmt::skip]
const SCALARS: [(&str, Number); 11] = [
    ("int8", Number::I8), ("int16", Number::I16), ("int32", Number::I32), ("int64", Number::I64),
    ("uint8", Number::U8), ("uint16", Number::U16), ("uint32", Number::U32), ("uint64", Number::U64),
    ("float16", Number::F16), ("float", Number::F32), ("double", Number::F64),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    Std430,
    Std140,
}

/// One element of a buffer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Shape {
    /// With their offsets, which rise. There is at least one.
    pub numbers: Vec<(u64, Number)>,
    pub size: u64,
    /// There is one if an image can have such texels.
    pub format: Option<Format>,
    align: u64,
    /// Where a member that follows it may start, which after a vector of three is before its size.
    end: u64,
}

/// A type under each of the [`Rules`].
pub(super) type Type = [Arc<Shape>; 2];

impl Shape {
    /// A scalar, `vec3<float>`, `mat2x4<double>`, one of those with `[]`, or a format such as `R32G32_UINT`.
    pub(super) fn built_in(name: &str, rules: Rules) -> Option<Self> {
        if let Some((number, channels, format)) = formats::named(name) {
            return Some(Self { format, ..Self::columns(number, 1, channels, channels) });
        }
        let (name, is_array) = name.strip_suffix("[]").map_or((name, false), |element| (element, true));
        let (head, scalar) = name.strip_suffix('>').and_then(|name| name.split_once('<')).unwrap_or(("", name));
        let (columns, rows) = match head.as_bytes() {
            [] => (1, 1),
            [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (1, rows - b'0'),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => (columns - b'0', rows - b'0'),
            _ => return None,
        };
        // Amber widens to four components, where std140 itself would round up to 16 bytes.
        let is_widened = rows == 3 || rules == Rules::Std140 && (is_array || columns > 1);
        let number = SCALARS.iter().find(|row| row.0 == scalar)?.1;
        let shape = Self::columns(number, columns.into(), rows.into(), if is_widened { 4 } else { rows.into() });
        let format = formats::of_numbers(number, rows.into()).filter(|format| u64::from(format.bytes()) == shape.size);
        Some(Self { format, end: if is_array || columns > 1 { shape.size } else { shape.end }, ..shape })
    }

    fn columns(number: Number, columns: u64, rows: u64, room: u64) -> Self {
        let size = number::size(number) as u64;
        let numbers = (0..columns * rows).map(|at| ((at / rows * room + at % rows) * size, number));
        Self {
            numbers: numbers.collect(),
            size: columns * room * size,
            format: None,
            align: room * size,
            end: rows * size,
        }
    }

    /// Adds a member to a struct.
    pub(super) fn append(&mut self, member: &Self, offset: Option<u64>) -> Result<(), String> {
        let offset = offset.unwrap_or(self.end.next_multiple_of(member.align));
        if offset < self.end {
            return Err(format!("the members in front of it reach to offset {}", self.end));
        }
        if self.numbers.len() + member.numbers.len() > MAX_ELEMENT_NUMBERS {
            return Err(format!("a struct has at most {MAX_ELEMENT_NUMBERS} numbers"));
        }
        self.numbers.extend(member.numbers.iter().map(|&(own, number)| (offset + own, number)));
        (self.end, self.align) = (offset + member.end, self.align.max(member.align));
        Ok(())
    }

    /// Ends a struct.
    pub(super) fn close(mut self, stride: Option<u64>, rules: Rules) -> Result<Self, String> {
        if self.numbers.is_empty() {
            return Err("a struct needs a member".to_owned());
        }
        self.align = self.align.next_multiple_of(if rules == Rules::Std140 { VEC4_BYTES } else { 1 });
        self.size = stride.unwrap_or(self.end.next_multiple_of(self.align));
        if self.size < self.end || self.size > u32::MAX.into() {
            return Err(format!("its members need {} bytes, which do not fit its stride", self.end));
        }
        Ok(Self { end: self.size, ..self })
    }

    /// The offset and type of each number of a buffer, without end.
    pub(super) fn places(&self) -> impl Iterator<Item = (u64, Number)> {
        self.places_from(0)
    }

    /// Those at or after an offset.
    pub(super) fn places_from(&self, start: u64) -> impl Iterator<Item = (u64, Number)> {
        let within =
            move |element: u64| self.numbers.iter().map(move |&(own, number)| (element * self.size + own, number));
        (start / self.size..).flat_map(within).skip_while(move |place| place.0 < start)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Literal {
    Integer(i128),
    Float(f64),
}

impl Literal {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.replace('\u{2212}', "-");
        let integer = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
            None => text.parse().ok(),
        };
        integer.map(Self::Integer).or_else(|| text.parse().ok().map(Self::Float))
    }

    pub(super) fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// As in Amber, an integer keeps its low bits, and a 16-bit float is cut off and not rounded.
    pub(super) fn to_value(self, number: Number) -> Result<Value, String> {
        let bits = match (self, number::class(number)) {
            (_, Class::Float) if number == Number::F16 => {
                let single = f64::from(self.to_f64() as f32);
                let nearest = Value::new(number, number::float_bits(number, single));
                nearest.bits() - u64::from(nearest.to_f64().abs() > single.abs())
            }
            (_, Class::Float) => number::float_bits(number, self.to_f64()),
            (Self::Integer(integer), _) => integer as u64,
            (Self::Float(float), _) if float.fract() == 0.0 => float as i128 as u64,
            (Self::Float(float), _) => {
                return Err(format!("{float:?} is no integer, as {} needs", number::name(number)));
            }
        };
        Ok(Value::new(number, bits))
    }
}
