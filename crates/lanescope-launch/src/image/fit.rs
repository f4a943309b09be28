//! Makes the image that a kernel declares out of whatever was bound to it.

use lanescope_ir::image::{CUBE_FACES, Channels, Dimension, Format, ImageType, Picture, Texel};

use super::texel::{self, Colour, OPAQUE_BLACK};
use super::{check_size, largest, numbers, plane, size};
use crate::npy::{Element, Layout};
use crate::number::{self, Class, Number, Value};
use crate::{Contents, Data, Error, Form, memory};

/// A refusal's message goes on from the name of the slot.
pub(crate) fn fit(ty: ImageType, data: Data) -> Result<(Picture, Data), Error> {
    let picture = Picture { sides: if ty.is_multisampled { 0 } else { ty.sides() }, ..described(ty, &data)? };
    check_type(ty, picture)?;
    check_size(picture).map_err(|error| error.within("is too large"))?;
    let form = match &data.form {
        Form::Array(layout) if is_stored_as(layout, picture) => data.form.clone(),
        _ => Form::Image(picture),
    };
    let bytes = texels_for(picture, data).and_then(|bytes| with_levels(picture, bytes));
    Ok((
        picture,
        Data { contents: Contents::Bytes(bytes.map_err(|error| error.within("cannot take its data"))?), form },
    ))
}

/// The format and size that some data stands for. Only `image:` insists on its format.
fn described(ty: ImageType, data: &Data) -> Result<Picture, Error> {
    let format = |number, channels| {
        let lacking = || Error::new(format!("has no format for {channels} channels of {}", number::name(number)));
        ty.format.or_else(|| format_for(ty.texel, number, channels)).ok_or_else(lacking)
    };
    match (&data.form, &data.contents) {
        (&Form::Image(picture), _) => Ok(picture),
        (&Form::Png(picture), _) => Ok(Picture { format: format(numbers(picture.format).0, 4)?, ..picture }),
        (Form::Array(layout), _) => {
            let (size, channels) = array_size(layout, ty.coordinates()).ok_or_else(|| {
                let sides = ["columns", "rows, columns", "layers, rows, columns"][ty.coordinates() - 1];
                let message =
                    format!("is a {}, which an array of shape {:?} does not fit", ty.description(), layout.shape);
                Error::new(message).with_help(format!("it takes the shape ({sides}), or that and 1 to 4 channels"))
            })?;
            Ok(plane(format(layout.element.number(), channels)?, size))
        }
        (form, Contents::Bytes(bytes)) if ty.dimension == Dimension::Buffer => {
            let format = if let &Form::Literal(number) = form { format(number, 1)? } else { ty.usual_format() };
            Ok(plane(format, [(bytes.len() as u64 / u64::from(format.bytes())).clamp(1, u32::MAX.into()) as u32, 1, 1]))
        }
        _ => Err(Error::new(format!("is a {}, so its data needs a format and a size", ty.description()))),
    }
}

/// No GPU has three narrow channels, so those get a fourth. Wider numbers than any format has are narrowed.
fn format_for(texel: Option<Texel>, number: Number, count: usize) -> Option<Format> {
    let bits = 8 * number.bytes();
    let (channels, bits) = match (texel, number::class(number)) {
        (Some(Texel::Signed), _) => (Channels::Signed, bits.min(32)),
        (Some(Texel::Unsigned), _) => (Channels::Unsigned, bits.min(32)),
        (None, Class::Unsigned) if bits > 16 => (Channels::Unsigned, 32),
        (None, Class::Signed) if bits > 16 => (Channels::Signed, 32),
        (_, Class::Unsigned) if bits <= 16 => (Channels::Unorm, bits),
        (_, Class::Signed) if bits <= 16 => (Channels::Snorm, bits),
        _ => (Channels::Float, if number == Number::F16 { 16 } else { 32 }),
    };
    Format::with(channels, bits, if count == 3 { 4 } else { count })
}

fn check_type(
    ty: ImageType,
    picture @ Picture { format, size: [width, height, depth], levels, .. }: Picture,
) -> Result<(), Error> {
    let kind = |texel| match texel {
        Texel::Float => "floats",
        Texel::Signed => "signed integers",
        Texel::Unsigned => "unsigned integers",
    };
    let (what, most_levels) =
        (ty.description(), if ty.dimension == Dimension::Buffer { 1 } else { picture.most_levels() });
    let has_faces = width == height && depth.is_multiple_of(CUBE_FACES) && (ty.is_array || depth == CUBE_FACES);
    Err(Error::new(match (ty.format, ty.texel) {
        (Some(declared), _) if declared != format => {
            format!("is declared as {declared:?}, but its image is {format:?}")
        }
        (None, Some(texel)) if texel != format.texel() => {
            format!("is an image of {}, but {format:?} holds {}", kind(texel), kind(format.texel()))
        }
        _ if picture.size[ty.coordinates()..].iter().any(|&side| side > 1) => {
            format!("is a {what}, so its size cannot be {}", size(picture))
        }
        _ if ty.dimension == Dimension::Cube && !has_faces => {
            format!("is a {what}, which has six square layers for each cube, so its size cannot be {}", size(picture))
        }
        _ if levels > most_levels => {
            format!("has at most {most_levels} levels at the size {}, not {levels}", size(picture))
        }
        _ => return Ok(()),
    }))
}

/// The size and the channels of an array, as an image with so many coordinates.
pub(super) fn array_size(layout: &Layout, coordinates: usize) -> Option<([u32; 3], usize)> {
    let (sides, channels) = match layout.shape.split_at_checked(coordinates)? {
        _ if matches!(layout.element, Element::Complex(_)) => return None,
        (sides, []) => (sides, 1),
        (sides, &[channels @ 1..=4]) => (sides, channels as usize),
        _ => return None,
    };
    let mut size = [1; 3];
    for (side, &length) in size.iter_mut().zip(sides.iter().rev()) {
        *side = u32::try_from(length).ok().filter(|&length| length > 0)?;
    }
    Some((size, channels))
}

fn count(layout: &Layout) -> u64 {
    layout.shape.iter().product()
}

/// Whether an array holds the very bytes of a picture, with all its levels or only the first.
fn is_stored_as(layout: &Layout, picture: Picture) -> bool {
    let (number, channels) = numbers(picture.format);
    let holds = |sides, levels| count(layout) == channels * Picture { sides, ..picture }.start_of(levels);
    // Which sides shrink is not known before a kernel has declared the image.
    layout.element == Element::Number(number) && (holds(2, 1) || (0..=3).any(|sides| holds(sides, picture.levels)))
}

/// The bytes of a picture, which may still lack its smaller levels. Files and arrays are converted, and all else is as it is.
pub(super) fn texels_for(picture: Picture, data: Data) -> Result<Vec<u8>, Error> {
    let (Contents::Bytes(bytes), true) = (data.contents, data.form.has_bytes()) else {
        return Err(Error::new("this form of data has no texels"));
    };
    let (format, texels) = (picture.format, picture.start_of(1));
    match data.form {
        Form::Image(given) | Form::Png(given) => converted(given, bytes, picture),
        Form::Array(layout) if !is_stored_as(&layout, picture) => {
            let (number, channels) = (layout.element.number(), count(&layout) / texels);
            if !(1..=4).contains(&channels) || bytes.len() as u64 != texels * channels * u64::from(number.bytes()) {
                let (size, shape) = (size(picture), &layout.shape);
                return Err(Error::new(format!("an array of shape {shape:?} does not fill an image of {size}")));
            }
            let scale = if layout.element == Element::Boolean { 1.0 } else { scale(number, format) };
            encoded(
                format,
                bytes.chunks_exact(channels as usize * number::size(number)).map(|texel| {
                    let mut colour = OPAQUE_BLACK;
                    for (value, bytes) in colour.iter_mut().zip(texel.chunks_exact(number::size(number))) {
                        *value = Value::read(number, bytes).to_f64() / scale;
                    }
                    colour
                }),
            )
        }
        _ if picture.levels > 1 || bytes.len() as u64 == picture.bytes() => Ok(bytes),
        _ => Err(wrong_length(picture, &bytes)),
    }
}

fn wrong_length(picture: Picture, bytes: &[u8]) -> Error {
    let (Picture { format, levels, .. }, size) = (picture, size(picture));
    let first = picture.offset_of(1);
    let with_levels = if levels > 1 { format!(", or {} with all its levels", picture.bytes()) } else { String::new() };
    let (number, channels) = numbers(format);
    Error::new(format!("{size} texels of {format:?} take {first} bytes{with_levels}, but the data has {}", bytes.len()))
        .with_help(format!("each texel is {channels} of {}", number::name(number)))
}

/// The number that stands for 1. Narrow integers are fractions to an image of floats, as in every picture file.
fn scale(number: Number, format: Format) -> f64 {
    if format.texel() == Texel::Float { largest(number) } else { 1.0 }
}

/// The texels of `given` in the format of `wanted`, whose layers it may have one below another.
///
/// A format of integers gets the stored numbers of a picture, not its fractions.
pub fn converted(given: Picture, bytes: Vec<u8>, wanted: Picture) -> Result<Vec<u8>, Error> {
    if given.start_of(1) != wanted.start_of(1) || given.size[0] != wanted.size[0] {
        return Err(Error::new(format!("the image is {}, but the data is {}", size(wanted), size(given))));
    }
    let (from, to) = (given.format, wanted.format);
    if from == to {
        return Ok(bytes);
    }
    let scale = if to.texel() == Texel::Float { 1.0 } else { scale(numbers(from).0, from) };
    encoded(
        to,
        bytes.chunks_exact(from.bytes() as usize).map(|bytes| texel::read(from, bytes).map(|value| value * scale)),
    )
}

fn encoded(format: Format, colours: impl ExactSizeIterator<Item = Colour>) -> Result<Vec<u8>, Error> {
    let mut bytes = memory::zeroed(colours.len() as u64 * u64::from(format.bytes()))?;
    colours
        .zip(bytes.chunks_exact_mut(format.bytes() as usize))
        .for_each(|(colour, to)| texel::write(format, colour, to));
    Ok(bytes)
}

/// Adds the smaller levels if there is only the first. Each of their texels is the mean of those that it covers.
fn with_levels(picture: Picture, first: Vec<u8>) -> Result<Vec<u8>, Error> {
    let (format, width) = (picture.format, picture.format.bytes() as usize);
    if first.len() as u64 == picture.bytes() {
        return Ok(first);
    } else if first.len() as u64 != picture.offset_of(1) {
        return Err(wrong_length(picture, &first));
    }
    let mut bytes = memory::zeroed(picture.bytes())?;
    bytes[..first.len()].copy_from_slice(&first);
    for level in 1..picture.levels {
        let (before, rest) = bytes.split_at_mut(picture.offset_of(level) as usize);
        let larger = &before[picture.offset_of(level - 1) as usize..];
        let [from, to] = [level - 1, level].map(|level| picture.size_at(level).map(|side| side as usize));
        for (index, place) in rest.chunks_exact_mut(width).take(to.iter().product()).enumerate() {
            let at = [index % to[0], index / to[0] % to[1], index / to[0] / to[1]];
            let covered = |axis: usize| at[axis] * from[axis] / to[axis]..(at[axis] + 1) * from[axis] / to[axis];
            let rows = covered(2).flat_map(|z| covered(1).map(move |y| (z * from[1] + y) * from[0]));
            let (mut sum, mut count) = ([0.0; 4], 0.0);
            for index in rows.flat_map(|row| covered(0).map(move |x| row + x)) {
                let colour = texel::read(format, &larger[index * width..][..width]);
                (sum, count) = (std::array::from_fn(|channel| sum[channel] + colour[channel]), count + 1.0);
            }
            texel::write(format, sum.map(|sum| sum / count), place);
        }
    }
    Ok(bytes)
}
