//! Numbers, alone and in `dense<...>`.

use super::Parser;
use super::cursor::hex_byte;
use crate::error::{Error, Result};
use crate::tree::{Attribute, AttributeId, Float, Sign, Type, TypeId};

/// A number before its type is known.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    at: u32,
    value: Spelled,
}

#[derive(Clone, Copy)]
enum Spelled {
    Decimal(i128),
    /// For a float, these are its bits.
    Hex(i128),
    Float(f64),
    Bool(bool),
}

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Result<Literal> {
        let at = self.cursor.offset();
        if let Some(truth) =
            [false, true].into_iter().find(|&truth| self.cursor.eat_token(if truth { "true" } else { "false" }))
        {
            return Ok(Literal { at, value: Spelled::Bool(truth) });
        }
        let sign = if self.cursor.eat(b'-') { -1 } else { 1 };
        let rest = self.cursor.rest();
        let run = |from: usize, radix| {
            from + rest[from..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
        };
        let whole = run(0, 10);
        let (value, length) = match rest[whole..] {
            _ if whole == 0 => return Err(self.cursor.expected("a number")),
            [b'x', digit, ..] if rest[..whole] == *b"0" && digit.is_ascii_hexdigit() => {
                (Spelled::Hex(i128::from(sign) * magnitude(&rest[2..run(2, 16)], 16)), run(2, 16))
            }
            [b'.', ..] => {
                let fraction = run(whole + 1, 10);
                let end = match rest[fraction..] {
                    [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] => {
                        run(fraction + 2, 10)
                    }
                    _ => fraction,
                };
                let size: f64 =
                    str::from_utf8(&rest[..end]).ok().and_then(|text| text.parse().ok()).expect("these are digits");
                (Spelled::Float(f64::from(sign) * size), end)
            }
            _ => (Spelled::Decimal(i128::from(sign) * magnitude(&rest[..whole], 10)), whole),
        };
        self.cursor.take(length);
        Ok(Literal { at, value })
    }

    /// An integer without a type, which fits 32 bits with or without a sign.
    pub(super) fn word(&mut self) -> Result<u32> {
        let (literal, ty) = (self.literal()?, self.tree.integer_type(32));
        self.bits(literal, ty).map(|bits| bits as u32)
    }

    pub(super) fn word_attribute(&mut self) -> Result<AttributeId> {
        self.word().map(|word| self.tree.word_attribute(word))
    }

    /// `true`, `1 : i32` or `1.5`. Without a type, a number has 64 bits.
    pub(super) fn number(&mut self) -> Result<Attribute> {
        let literal = self.literal()?;
        let ty = match literal.value {
            Spelled::Bool(_) => self.tree.types.add(Type::Bool),
            _ if self.cursor.eat(b':') => self.ty()?,
            Spelled::Float(_) => self.tree.types.add(Type::Float(Float::F64)),
            Spelled::Decimal(_) | Spelled::Hex(_) => self.tree.integer_type(64),
        };
        Ok(Attribute::Number { bits: self.bits(literal, ty)?, ty })
    }

    /// MLIR prints the cases of a switch without regard to the selector's sign.
    pub(super) fn case_bits(&mut self, literal: Literal, selector: TypeId) -> Result<u64> {
        let Type::Integer { width, .. } = self.tree.types[selector] else {
            return Err(Error::new(literal.at, "the selector of a switch is an integer"));
        };
        let signless = self.tree.integer_type(width);
        self.bits(literal, signless)
    }

    pub(super) fn bits(&self, Literal { at, value }: Literal, ty: TypeId) -> Result<u64> {
        let refusal = |cause: &str| Err(Error::new(at, format!("this {cause} {}", self.tree.describe(ty))));
        let (integer, width, sign) = match (value, &self.tree.types[ty]) {
            (Spelled::Bool(truth), Type::Bool) => return Ok(truth.into()),
            (Spelled::Float(value), Type::Float(float)) => return Ok(float.round(value)),
            (Spelled::Decimal(_), Type::Float(_)) => return refusal("number needs a full stop, as in `1.0`, to be an"),
            (_, Type::Integer { width: 65.., .. }) => {
                return refusal("is not supported: a constant has at most 64 bits, unlike");
            }
            (Spelled::Hex(bits), Type::Float(float)) => (bits, float.width, Sign::Unsigned),
            (Spelled::Decimal(value) | Spelled::Hex(value), Type::Bool) => (value, 1, Sign::Signless),
            (Spelled::Decimal(value) | Spelled::Hex(value), &Type::Integer { width, sign }) => (value, width, sign),
            _ => return refusal("is no constant of the type"),
        };
        let count = 1i128 << width;
        let range = match sign {
            Sign::Signless => -count / 2..count,
            Sign::Signed => -count / 2..count / 2,
            Sign::Unsigned => 0..count,
        };
        if range.contains(&integer) { Ok((integer & (count - 1)) as u64) } else { refusal("number does not fit") }
    }

    /// What follows the word `dense`.
    pub(super) fn dense(&mut self, at: u32) -> Result<Attribute> {
        self.cursor.expect(b'<')?;
        let hex = (self.cursor.peek() == b'"').then(|| self.cursor.string()).transpose()?;
        let (literals, nesting) = if hex.is_some() { Default::default() } else { self.nested_literals()? };
        self.cursor.expect(b'>')?;
        self.cursor.expect(b':')?;
        let ty = self.shaped_type()?;
        let refusal = || Error::new(at, format!("`dense` cannot make a {}", self.tree.describe(ty)));
        let (element, shape) = self.tree.dense_shape(ty).ok_or_else(refusal)?;
        let mismatch = || Error::new(at, format!("these numbers do not have the shape of {}", self.tree.describe(ty)));
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size.into()));
        let bits = match (hex, self.tree.width(element)) {
            _ if count == 0 => None,
            (Some(digits), Some(width @ ..=64)) => hex_numbers(&digits, width, count),
            (None, _) if nesting.is_empty() || nesting == shape => {
                Some(literals.into_iter().map(|literal| self.bits(literal, element)).collect::<Result<_>>()?)
            }
            _ => None,
        }
        .ok_or_else(mismatch)?;
        Ok(Attribute::dense(bits, ty))
    }

    /// One number, or lists of lists of them, with the length at each depth.
    fn nested_literals(&mut self) -> Result<(Vec<Literal>, Vec<u32>)> {
        let (mut literals, mut shape, mut open) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            while self.cursor.eat(b'[') {
                open.push(0);
            }
            let literal = self.literal()?;
            if literals.is_empty() {
                shape.resize(open.len(), 0);
            }
            let mut is_even = open.len() == shape.len();
            literals.push(literal);
            while is_even && let Some(length) = open.last_mut() {
                *length += 1;
                if self.cursor.eat(b',') {
                    break;
                }
                self.cursor.expect(b']')?;
                let (length, depth) = (*length, open.len() - 1);
                is_even = [0, length].contains(&std::mem::replace(&mut shape[depth], length));
                open.pop();
            }
            if !is_even {
                return Err(Error::new(literal.at, "the lists in `dense` differ in length or depth"));
            }
            if open.is_empty() {
                return Ok((literals, shape));
            }
        }
    }
}

/// What passes 64 bits stays at a value that fits nothing.
fn magnitude(digits: &[u8], radix: u32) -> i128 {
    let digits = digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
    digits.fold(0, |value, digit| (value * i128::from(radix) + i128::from(digit)).min(1 << 65))
}

/// The bytes of all numbers or of one, lowest first. Booleans take a bit each.
fn hex_numbers(digits: &[u8], width: u32, count: u64) -> Option<Vec<u64>> {
    let bytes: Vec<u8> = digits.strip_prefix(b"0x")?.chunks(2).map(hex_byte).collect::<Option<_>>()?;
    if width == 1 && bytes.len() as u64 == count.div_ceil(8) {
        return Some((0..count as usize).map(|index| u64::from(bytes[index / 8] >> (index % 8) & 1)).collect());
    }
    let size = width.div_ceil(8) as usize;
    let number =
        |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)) & u64::MAX >> (64 - width);
    let fits = bytes.len() == size || bytes.len() as u64 == count.saturating_mul(size as u64);
    fits.then(|| bytes.chunks(size).map(number).collect())
}
