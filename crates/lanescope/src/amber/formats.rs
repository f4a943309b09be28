//! The names of Vulkan's formats.

use lanescope_ir::image::{Channels, Format};
use lanescope_launch::number::{self, Class, Number};

/// The other name of a format, and the one number that a script gives for each of its texels.
#[rustfmt::skip]
const PACKED: [(&str, &str, Number); 10] = [
    ("A8B8G8R8_UNORM_PACK32",    "rgba8",          Number::U32),
    ("A8B8G8R8_SNORM_PACK32",    "rgba8_snorm",    Number::U32),
    ("A8B8G8R8_UINT_PACK32",     "rgba8ui",        Number::U32),
    ("A8B8G8R8_SINT_PACK32",     "rgba8i",         Number::U32),
    ("A8B8G8R8_SRGB_PACK32",     "rgba8_srgb",     Number::U32),
    ("A2B10G10R10_UNORM_PACK32", "rgb10_a2",       Number::U32),
    ("A2B10G10R10_UINT_PACK32",  "rgb10_a2ui",     Number::U32),
    ("B10G11R11_UFLOAT_PACK32",  "r11f_g11f_b10f", Number::U32),
    ("D16_UNORM",                "r16",            Number::U16),
    ("D32_SFLOAT",               "r32f",           Number::F32),
];

#[rustfmt::skip]
const KINDS: [(&str, char, Channels); 6] = [
    ("UINT", 'u', Channels::Unsigned), ("SINT", 'i', Channels::Signed), ("SFLOAT", 'f', Channels::Float),
    ("UNORM", 'u', Channels::Unorm), ("SNORM", 'i', Channels::Snorm), ("SRGB", 'u', Channels::Srgb),
];

/// The type and the count of the numbers that a script gives for one texel, and the format if an image can have it.
pub(super) fn named(name: &str) -> Option<(Number, u64, Option<Format>)> {
    match name {
        "B8G8R8A8_UNORM" => return Some((Number::U8, 4, Format::named("bgra8"))),
        "B8G8R8A8_SRGB" => return Some((Number::U8, 4, Format::named("bgra8_srgb"))),
        _ if let Some(&(_, ours, number)) = PACKED.iter().find(|row| row.0 == name) => {
            return Some((number, 1, Format::named(ours)));
        }
        _ => {}
    }
    let (channels, kind) = name.split_once('_')?;
    let (_, prefix, kind) = KINDS.into_iter().find(|row| row.0 == kind)?;
    let bits = channels.strip_prefix('R')?.split('G').next()?;
    let spelled =
        |count: u64| "RGBA".chars().take(count as usize).flat_map(|channel| [channel].into_iter().chain(bits.chars()));
    let (number, count) =
        (number::named(&format!("{prefix}{bits}")).ok()?, (1..=4).find(|&count| spelled(count).eq(channels.chars()))?);
    Some((number, count, Format::with(kind, 8 * number.bytes(), count as usize)))
}

/// That of a scalar or a vector.
pub(super) fn of_numbers(number: Number, count: u64) -> Option<Format> {
    let kind = match number::class(number) {
        Class::Unsigned => Channels::Unsigned,
        Class::Signed => Channels::Signed,
        Class::Float => Channels::Float,
    };
    Format::with(kind, 8 * number.bytes(), count as usize)
}
