//! Guesses data for a slot from the names and types of its members.

use std::fmt::Write;

use lanescope_ir::image::{CUBE_FACES, Channels, Dimension, Format, ImageType, Texel};
use lanescope_ir::reflection::Member;
use lanescope_launch::number::{self, Class, Number};
use lanescope_launch::{image, layout};

/// More numbers than this are not spelled out one by one.
const MOST_SPELLED_BYTES: u64 = 1 << 15;

/// The longest side of a guessed image, by the number of its sides.
const LONGEST_SIDES: [u64; 3] = [1 << 16, 2048, 128];

/// Parts of the names that are commonly given to results, to positions in a buffer and to tiny numbers.
const RESULTS: [&str; 11] = ["out", "dst", "dest", "result", "sum", "total", "hist", "bins", "count", "target", "acc"];
const POSITIONS: [&str; 7] = ["offset", "start", "base", "index", "idx", "first", "begin"];
const TINY: [&str; 2] = ["eps", "tol"];

/// One way to fill all slots of a launch.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    /// The length of each array that the launch decides.
    pub elements: u64,
    /// The value of each lone integer, which is most often a length.
    pub length: u64,
    pub integers: Integers,
    /// The invocations along each axis, times as much as the arrays have grown.
    pub extent: [u64; 3],
}

/// What an array of integers holds.
#[derive(Clone, Copy)]
pub(super) enum Integers {
    Counting,
    Random,
    Zeros,
}

pub(super) struct Contents<'a> {
    pub names: &'a [String],
    pub members: &'a [Member],
    pub size: u64,
    /// Whether a name such as `result` may mean that the kernel writes it.
    pub is_writable: bool,
    /// Tells its random numbers from those of the other slots.
    pub seed: usize,
}

impl Contents<'_> {
    /// As `--bind` takes it.
    pub(super) fn data(&self, guess: Guess) -> String {
        let (zeros, size) = (format!("zeros:{}", self.size), self.size);
        let lone = self.members.iter().any(|member| member.arrays.is_empty());
        let is_result = self.is_result();
        let mut first = None;
        layout::for_each_number(self.members, size.min(MOST_SPELLED_BYTES), &mut |_, number| {
            first = first.or(Some(number));
        });
        let Some(number) = first else { return zeros };
        if lone || layout::is_mixed(self.members) {
            return if size <= MOST_SPELLED_BYTES { self.spelled(guess, is_result) } else { zeros };
        }
        let (name, count) = (number::name(number), size / number::size(number) as u64);
        match (number::class(number), guess.integers) {
            _ if is_result => zeros,
            (Class::Float, _) | (_, Integers::Random) => format!("random:{name}:{count}:{}", self.seed),
            (_, Integers::Counting) => format!("iota:{name}:{count}"),
            (_, Integers::Zeros) => zeros,
        }
    }

    fn is_result(&self) -> bool {
        self.is_writable && self.names.iter().any(|name| has_any(name, &RESULTS))
    }

    /// An image with a texel for each invocation. It is blank if it looks like a result, and else noise.
    pub(super) fn image(&self, ty: ImageType, guess: Guess) -> String {
        let [width, height, depth] = guess.extent.map(|side| side.min(LONGEST_SIDES[usize::from(ty.sides()) - 1]));
        let sides = match ty.dimension {
            Dimension::Buffer => [guess.elements.min(LONGEST_SIDES[0]), 1, 1],
            Dimension::Cube => [width.max(height), width.max(height), CUBE_FACES.into()],
            _ => std::array::from_fn(
                |axis| if axis < ty.coordinates() { [width, height, depth.min(16)][axis] } else { 1 },
            ),
        };
        let is_picture = !self.is_result() && ty.texel.is_none_or(|texel| texel == Texel::Float);
        let bytes = Format::with(Channels::Unorm, 8, 4).filter(|_| is_picture);
        let format = ty.format.or(bytes).unwrap_or(ty.usual_format());
        let size: Vec<_> = sides[..ty.coordinates()].iter().map(u64::to_string).collect();
        let blank = format!("image:{}:{}{}", format.name(), size.join("x"), if ty.is_multisampled { "/4" } else { "" });
        let numbers = image::layout(image::plane(format, sides.map(|side| side as u32)));
        let (name, count) = (number::name(numbers.element.number()), numbers.shape.iter().product::<u64>());
        match (format.texel(), guess.integers) {
            _ if self.is_result() => blank,
            (Texel::Float, _) | (_, Integers::Random) => format!("{blank}:random:{name}:{count}:{}", self.seed),
            (_, Integers::Counting) => format!("{blank}:iota:{name}:{count}"),
            (_, Integers::Zeros) => blank,
        }
    }

    /// Each number in the order of its offset. The bytes between them are numbers without a name.
    pub(super) fn numbers(&self) -> Vec<(Option<String>, Number)> {
        let (mut placed, mut numbers, mut end) = (Vec::new(), Vec::new(), 0);
        layout::for_each_number(self.members, self.size, &mut |offset, number| placed.push((offset, number)));
        placed.sort_by_key(|&(offset, _)| offset);
        let padding = |bytes: u64| {
            let filler = if bytes.is_multiple_of(4) { Number::U32 } else { Number::U8 };
            std::iter::repeat_n((None, filler), bytes as usize / number::size(filler))
        };
        for (offset, number) in placed {
            // A union has several in one place.
            let Some(gap) = offset.checked_sub(end) else { continue };
            numbers.extend(
                padding(gap).chain([(Some(layout::name_at(self.members, offset).unwrap_or_default()), number)]),
            );
            end = offset + number::size(number) as u64;
        }
        numbers.extend(padding(self.size.saturating_sub(end)));
        numbers
    }

    fn spelled(&self, guess: Guess, is_result: bool) -> String {
        let (mut text, mut current) = (String::new(), None);
        for (index, (name, number)) in (0..).zip(self.numbers()) {
            text.push_str(if index == 0 { "" } else { "," });
            if current.replace(number) != Some(number) {
                text.extend([number::name(number), ":"]);
            }
            let is_input = |name: &String| !(is_result || self.is_writable && has_any(name, &RESULTS));
            let _ = write!(text, "{}", name.filter(is_input).map_or(0.0, |name| value(&name, number, index, guess)));
        }
        text
    }
}

fn value(name: &str, number: Number, index: u64, guess: Guess) -> f64 {
    let element = name.split(['[', ']']).nth(1).and_then(|index| index.parse::<u64>().ok());
    let scattered = (index + 1) * 37 % 101;
    let integer = match (number::class(number), element, guess.integers) {
        (Class::Float, Some(_), _) => return (scattered as f64 - 50.0) / 50.0,
        (Class::Float, None, _) => return if has_any(name, &TINY) { 1e-5 } else { 2.0 },
        (_, None, _) if has_any(name, &POSITIONS) => 0,
        (_, None, _) => guess.length,
        (_, Some(element), Integers::Counting) => element,
        (_, Some(_), Integers::Random) => scattered,
        (_, Some(_), Integers::Zeros) => 0,
    };
    // A byte may be a `bool`.
    let most =
        if number::size(number) == 1 && element.is_none() { 1 } else { u64::MAX >> (65 - 8 * number::size(number)) };
    integer.min(most) as f64
}

fn has_any(name: &str, parts: &[&str]) -> bool {
    let name = name.to_lowercase();
    parts.iter().any(|part| name.contains(part))
}
