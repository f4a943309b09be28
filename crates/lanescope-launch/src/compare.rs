//! Holds a buffer against what it should be.

use lanescope_ir::reflection::Member;

use crate::number::{self, Number, Value};
use crate::{image, layout};

/// How the bytes of both buffers are read.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    As(Number),
    /// Integers that stand for fractions of their largest value, as in `rgba8`. A tolerance applies to those.
    Fractions(Number),
    /// Each member in its own type, and padding not at all.
    Block(&'a [Member]),
}

impl Reading<'_> {
    /// Calls `visit` with the offset and type of each number in a buffer of this size.
    pub fn for_each(self, size: usize, mut visit: impl FnMut(u64, Number)) {
        match self {
            Self::Block(members) => layout::for_each_number(members, size as u64, &mut visit),
            Self::As(number) | Self::Fractions(number) => {
                let width = number::size(number);
                (0..size / width).for_each(|index| visit((index * width) as u64, number));
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub offset: u64,
    pub got: Value,
    pub wanted: Value,
    /// For floats the least tolerance that would accept it, and for integers the distance.
    pub error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Differences {
    pub count: u64,
    /// All numbers that were compared.
    pub total: u64,
    pub first: Difference,
    pub worst: Difference,
}

/// The buffers have one size. Floats may differ by `tolerance * max(1, abs(wanted))`, and any NaN equals any other.
pub fn compare(got: &[u8], wanted: &[u8], reading: Reading, tolerance: f64) -> Option<Differences> {
    let (mut found, mut total) = (None::<Differences>, 0);
    let slack = if let Reading::Fractions(number) = reading { tolerance * image::largest(number) } else { 0.0 };
    let visit = |offset: u64, number: Number| {
        total += 1;
        let [got, wanted] = [got, wanted].map(|bytes| Value::read(number, &bytes[offset as usize..]));
        let Some(error) = error(got, wanted, tolerance) else { return };
        if got.to_integer().is_some() && error <= slack {
            return;
        }
        let this = Difference { offset, got, wanted, error };
        let found = found.get_or_insert(Differences { count: 0, total: 0, first: this, worst: this });
        found.count += 1;
        found.first = if offset < found.first.offset { this } else { found.first };
        found.worst = if error > found.worst.error { this } else { found.worst };
    };
    reading.for_each(got.len(), visit);
    found.map(|found| Differences { total, ..found })
}

/// `None` if the two agree.
fn error(got: Value, wanted: Value, tolerance: f64) -> Option<f64> {
    if got == wanted {
        return None;
    }
    if let Some((got, wanted)) = got.to_integer().zip(wanted.to_integer()) {
        return Some(got.abs_diff(wanted) as f64);
    }
    let (got, wanted) = (got.to_f64(), wanted.to_f64());
    if !got.is_finite() || !wanted.is_finite() {
        return (!(got.is_nan() && wanted.is_nan())).then_some(f64::INFINITY);
    }
    let (distance, scale) = ((got - wanted).abs(), wanted.abs().max(1.0));
    (distance > tolerance * scale).then_some(distance / scale)
}
