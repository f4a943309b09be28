//! `iota:` and `random:`. Stored expectations rely on their values, so those never change.

use crate::number::{self, Class, Number};
use crate::{Contents, Data, Error, Form, memory};

/// Reads `TYPE:COUNT`. An integer wraps, and a float is the nearest that its type has.
pub(crate) fn iota(text: &str) -> Result<Data, Error> {
    let [name, count] = text.split(':').collect::<Vec<_>>()[..] else {
        return Err(misspelt("iota", text, "iota:TYPE:COUNT"));
    };
    let number = number::named(name.trim())?;
    filled(number, count, |index| match number::class(number) {
        Class::Float => number::float_bits(number, index as f64),
        _ => index,
    })
}

/// Reads `TYPE:COUNT[:SEED]`. An integer has the top bits of a random word.
pub(crate) fn random(text: &str) -> Result<Data, Error> {
    let (name, count, seed) = match text.split(':').collect::<Vec<_>>()[..] {
        [name, count] => (name, count, 0),
        [name, count, seed] => (name, count, number::parse(seed, Number::U64)?),
        _ => return Err(misspelt("random", text, "random:TYPE:COUNT[:SEED]")),
    };
    let number = number::named(name.trim())?;
    filled(number, count, |index| {
        let word = split_mix(seed, index);
        let Some(digits) = number::significant_bits(number) else { return word >> (64 - 8 * number::size(number)) };
        // Every multiple of this step in [-1, 1) is exact in the type, so none is rounded up to 1.
        let steps = word as i64 >> (63 - digits);
        number::float_bits(number, steps as f64 / (1u64 << digits) as f64)
    })
}

/// Output number `index` of Steele, Lea and Flood's SplitMix64.
fn split_mix(seed: u64, index: u64) -> u64 {
    let state = seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
    rounds.into_iter().fold(state, |word, (shift, factor)| (word ^ word >> shift).wrapping_mul(factor))
}

fn filled(number: Number, count: &str, bits: impl Fn(u64) -> u64) -> Result<Data, Error> {
    let size = number::size(number);
    let mut bytes = memory::zeroed(number::parse(count, Number::U64)?.saturating_mul(size as u64))?;
    for (index, element) in (0..).zip(bytes.chunks_exact_mut(size)) {
        element.copy_from_slice(&bits(index).to_le_bytes()[..size]);
    }
    Ok(Data { contents: Contents::Bytes(bytes), form: Form::Literal(number) })
}

fn misspelt(form: &str, rest: &str, spelling: &str) -> Error {
    Error::new(format!("`{form}:{rest}` is not of the form {spelling}")).with_help(format!("as in {form}:f32:1024"))
}
