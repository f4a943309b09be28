//! Judges the expectations that are about the colours of an image.

use lanescope_ir::image::{Channels, Format, Picture};
use lanescope_launch::image::{size, texel};

use super::expect::Failure;
use super::syntax::{Patch, Relation};

const WHITE: f64 = 255.0;

/// `bytes` start with the first level, whose first slice is looked at.
pub(super) fn judge_patch(name: &str, bytes: &[u8], picture: Option<Picture>, patch: &Patch) -> Option<Failure> {
    let Some(picture) = picture else { return Some(Failure::new(format!("`{name}` is no image"))) };
    let ([left, top], [width, height]) = (patch.corner.map(u64::from), patch.size.map(u64::from));
    let (right, bottom, format) = (left + width, top + height, picture.format);
    if right > picture.size[0].into() || bottom > picture.size[1].into() {
        let (x, y) = (right - 1, bottom - 1);
        return Some(Failure::new(format!("`{name}` is {}, and so has no texel ({x}, {y})", size(picture))));
    }
    let channels = &patch.channels[..patch.channels.len().min(format.fields().count())];
    let texels = (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))).map(|(x, y)| {
        let start = (y * u64::from(picture.size[0]) + x) as usize * format.bytes() as usize;
        (x, y, linear(format, &bytes[start..][..format.bytes() as usize]))
    });
    let is_met = |(&(wanted, relation), got): (&(u8, Relation), &f64)| {
        let wanted = f64::from(wanted) / WHITE;
        (got - wanted).abs() <= relation.allowance(wanted)
    };
    let mut misses = texels.filter(|(_, _, colour)| !channels.iter().zip(colour).all(is_met));
    let (x, y, colour) = misses.next()?;
    let got: Vec<_> =
        colour[..channels.len()].iter().map(|value| ((value * WHITE * 10.0).round() / 10.0).to_string()).collect();
    let wanted: Vec<_> = channels.iter().map(|channel| channel.0.to_string()).collect();
    let message = format!("`{name}` has {} at ({x}, {y}), where {} is expected", got.join(" "), wanted.join(" "));
    Some(Failure::new(message).counting(1 + misses.count(), (width * height) as usize, "texels"))
}

fn linear(format: Format, bytes: &[u8]) -> texel::Colour {
    let mut colour = texel::read(format, bytes);
    if format.channels() == Channels::Srgb {
        for value in &mut colour[..3] {
            *value = if *value <= 0.04045 { *value / 12.92 } else { ((*value + 0.055) / 1.055).powf(2.4) };
        }
    }
    colour
}

/// The earth mover's distance between the histograms of two images of four bytes a texel, from 0 to 1, in the channel
/// in which it is greatest.
pub(super) fn histogram_distance(first: &[u8], second: &[u8]) -> f64 {
    let mut surplus = [[0i64; 256]; 4];
    for (index, (&ours, &theirs)) in first.iter().zip(second).enumerate() {
        surplus[index % 4][usize::from(ours)] += 1;
        surplus[index % 4][usize::from(theirs)] -= 1;
    }
    let moved = |bins: [i64; 256]| {
        bins.iter().fold((0, 0), |(carried, moved), bin| (carried + bin, moved + (carried + bin).abs())).1
    };
    surplus.map(moved).into_iter().max().unwrap_or(0) as f64 / (256 * (first.len() / 4)) as f64
}
