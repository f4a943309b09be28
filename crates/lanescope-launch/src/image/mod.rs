//! Images as data: how users spell them, and how what they give becomes the image that a kernel declares.

mod fit;
pub mod png;
pub(crate) mod sampler;
pub mod texel;

use lanescope_ir::image::{Channels, Format, Picture};

pub use self::fit::converted;
pub(crate) use self::fit::fit;
use crate::npy::{Element, Layout};
use crate::number::{self, Class, Number};
use crate::{Contents, Data, Error, Form, memory};

/// The most texels in all levels of one image, so that a kernel can count them in signed words.
pub const MAX_TEXELS: u64 = 1 << 30;

const FORM: &str =
    "an image is image:FORMAT:WxH[:DATA], with W or WxHxD for other dimensions and /LEVELS for mipmaps or samples";

/// What follows `image:`.
pub(crate) struct Spelling<'t> {
    format: Format,
    /// The size and the levels, which a PNG file or an array may bring along.
    extent: Option<([u32; 3], u32)>,
    pub data: Option<&'t str>,
}

impl<'t> Spelling<'t> {
    pub(crate) fn parse(text: &'t str) -> Result<Self, Error> {
        let (name, rest) = text.split_once(':').ok_or_else(|| Error::new("the image has no size").with_help(FORM))?;
        let format = Format::named(name.trim()).ok_or_else(|| {
            let all: Vec<_> = Format::all().map(Format::name).collect();
            Error::new(format!("`{name}` is not an image format"))
                .with_help(format!("the formats are {}", all.join(" ")))
        })?;
        let (first, data) = rest.split_once(':').map_or((rest, None), |(first, data)| (first, Some(data)));
        if first.chars().all(|c| c.is_ascii_digit() || "xX×/ -".contains(c)) {
            Ok(Self { format, extent: Some(extent(first)?), data })
        } else {
            Ok(Self { format, extent: None, data: Some(rest) })
        }
    }

    /// At least the bytes that it takes, with all levels.
    pub(crate) fn bytes(&self) -> u64 {
        self.extent.map_or(0, |(size, levels)| Picture { levels, sides: 0, ..plane(self.format, size) }.bytes())
    }

    /// `given` is what [`data`](Self::data) names. Smaller levels that it lacks are made once the sides are known.
    pub(crate) fn with(&self, given: Option<Data>) -> Result<Data, Error> {
        let own_size = match &given {
            Some(Data { form: Form::Image(picture) | Form::Png(picture), .. }) => Some(picture.size),
            Some(Data { form: Form::Array(layout), .. }) => fit::array_size(layout, 2).map(|(size, _)| size),
            _ => None,
        };
        let extent = self.extent.or(own_size.map(|size| (size, 1)));
        let (size, levels) = extent.ok_or_else(|| Error::new("the image has no size").with_help(FORM))?;
        let picture = Picture { levels, ..plane(self.format, size) };
        check_size(plane(self.format, size))?;
        let bytes = match given {
            None => memory::zeroed(plane(self.format, size).bytes())?,
            Some(data) => fit::texels_for(picture, data)?,
        };
        Ok(Data { contents: Contents::Bytes(bytes), form: Form::Image(picture) })
    }
}

fn extent(text: &str) -> Result<([u32; 3], u32), Error> {
    let wrong = || Error::new(format!("`{text}` is not the size of an image")).with_help(FORM);
    let count = |text: &str| text.trim().parse::<u32>().ok().filter(|&count| count > 0).ok_or_else(wrong);
    let (sides, levels) = text.split_once('/').unwrap_or((text, "1"));
    let sides = sides.split(['x', 'X', '×']).map(count).collect::<Result<Vec<_>, _>>()?;
    let levels = count(levels)?;
    if sides.len() > 3 || levels > u32::BITS {
        return Err(wrong());
    }
    Ok((std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1)), levels))
}

/// One level of an image whose dimension no kernel has stated yet.
pub fn plane(format: Format, size: [u32; 3]) -> Picture {
    Picture { format, size, levels: 1, sides: 2 }
}

fn check_size(picture: Picture) -> Result<(), Error> {
    if picture.start_of(picture.levels) > MAX_TEXELS {
        return Err(Error::new(format!(
            "an image of {} has more than the limit of {MAX_TEXELS} texels",
            size(picture)
        )));
    }
    memory::check_size(picture.bytes())
}

/// Such as `640x480`.
pub fn size(picture: Picture) -> String {
    picture.size[..picture.rank()].iter().map(u32::to_string).collect::<Vec<_>>().join("x")
}

/// The type of one channel, and how many there are. A format whose channels differ is one word.
fn numbers(format: Format) -> (Number, u64) {
    let class = match format.channels() {
        Channels::Float => Class::Float,
        Channels::Snorm | Channels::Signed => Class::Signed,
        Channels::Unorm | Channels::Srgb | Channels::Unsigned => Class::Unsigned,
    };
    let number = number::of(class, format.widths()[0] as usize / 8).filter(|_| format.widths()[0].is_multiple_of(8));
    number.map_or((Number::U32, 1), |number| (number, format.fields().count() as u64))
}

/// The texels as an array: layers, rows, columns and channels, without those of which there is only one by nature.
/// With several levels, all texels are in one row.
pub fn layout(picture: Picture) -> Layout {
    let (number, channels) = numbers(picture.format);
    let mut shape: Vec<u64> = picture.size[..picture.rank()].iter().rev().map(|&side| side.into()).collect();
    if picture.levels > 1 {
        shape = vec![picture.start_of(picture.levels)];
    }
    shape.extend((channels > 1).then_some(channels));
    Layout { element: Element::Number(number), shape }
}

/// What stands for 1 in a channel of fractions. Wider numbers stand for themselves.
pub(crate) fn largest(number: Number) -> f64 {
    match number {
        Number::U8 => u8::MAX.into(),
        Number::I8 => i8::MAX.into(),
        Number::U16 => u16::MAX.into(),
        Number::I16 => i16::MAX.into(),
        _ => 1.0,
    }
}
