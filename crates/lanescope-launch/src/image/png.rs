//! PNG files. Their colour profiles are ignored, so a kernel gets the stored values.

use std::io::{self, Cursor, Write};

use lanescope_ir::image::{Channels, Format, Picture, Texel};
use png::{BitDepth, ColorType, Decoder, DecodingError, Encoder, Transformations};

use super::{check_size, plane, texel};
use crate::{Error, memory};

pub(crate) const MAGIC: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Deflate shrinks data at most 1032 times, and a pixel takes at least a bit of that.
const MOST_PIXELS_PER_BYTE: u64 = 1032 * 8;

/// Gives `rgba8` or `rgba16`. Grey is in all three colours, and a file without alpha is opaque.
pub(crate) fn read(file: &[u8]) -> Result<(Picture, Vec<u8>), Error> {
    let damaged = |error: DecodingError| Error::new(format!("the PNG file is damaged: {error}"));
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    // The decoder would panic on a part of a colour.
    if let (ColorType::Indexed, Some(palette)) = (reader.info().color_type, &reader.info().palette)
        && !palette.len().is_multiple_of(3)
    {
        let length = palette.len();
        return Err(Error::new(format!(
            "the PNG file is damaged: its palette has {length} bytes, and a colour takes 3"
        )));
    }
    let ((colours, depth), (width, height)) = (reader.output_color_type(), reader.info().size());
    let format = Format::with(Channels::Unorm, depth as u32, 4).expect("narrower samples have been expanded to bytes");
    let picture = plane(format, [width, height, 1]);
    check_size(picture)?;
    if picture.start_of(1) > MOST_PIXELS_PER_BYTE * file.len() as u64 {
        return Err(Error::new(format!("the PNG file is damaged: it is too short for {width}x{height} pixels")));
    }
    let (sample, samples) = (depth as usize / 8, colours.samples());
    let mut pixels = memory::zeroed(picture.start_of(1) * (sample * samples) as u64)?;
    reader.next_frame(&mut pixels).map_err(damaged)?;
    pixels.chunks_exact_mut(sample).for_each(<[u8]>::reverse);
    if colours == ColorType::Rgba {
        return Ok((picture, pixels));
    }
    let sources = if samples < 3 { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    let mut bytes = memory::zeroed(picture.bytes())?;
    for (pixel, texel) in pixels.chunks_exact(sample * samples).zip(bytes.chunks_exact_mut(4 * sample)) {
        for (channel, source) in texel.chunks_exact_mut(sample).zip(sources) {
            channel.copy_from_slice(pixel.chunks_exact(sample).nth(source).unwrap_or(&[u8::MAX; 2][..sample]));
        }
    }
    Ok((picture, bytes))
}

/// Writes the first level, with each layer below the one before. One channel is grey.
///
/// Fractions and floats show the range from 0 to 1, and integers their own values. A format of 16-bit fractions or of
/// wider integers than bytes gets 16 bits.
pub fn write(out: &mut dyn Write, picture: Picture, bytes: &[u8]) -> io::Result<()> {
    let (format, [width, height, depth]) = (picture.format, picture.size);
    let is_deep = format.widths()[0] > 8 && format.channels() != Channels::Float;
    let colours = match format.fields().count() {
        1 => ColorType::Grayscale,
        4 => ColorType::Rgba,
        _ => ColorType::Rgb,
    };
    let white = if is_deep { u16::MAX } else { u8::MAX.into() };
    let scale = if format.texel() == Texel::Float { white.into() } else { 1.0 };
    let mut encoder = Encoder::new(out, width, height * depth);
    encoder.set_color(colours);
    encoder.set_depth(if is_deep { BitDepth::Sixteen } else { BitDepth::Eight });
    let mut writer = encoder.write_header()?;
    let (mut stream, mut row) = (writer.stream_writer()?, Vec::new());
    for texels in bytes.chunks_exact(width as usize * format.bytes() as usize).take((height * depth) as usize) {
        row.clear();
        for colour in texels.chunks_exact(format.bytes() as usize).map(|bytes| texel::read(format, bytes)) {
            for value in &colour[..colours.samples()] {
                row.extend(&((value * scale).round() as u16).min(white).to_be_bytes()[usize::from(!is_deep)..]);
            }
        }
        stream.write_all(&row)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
