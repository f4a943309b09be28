//! The part of a script's buffer that a slot gets, in the form that the slot takes.

use std::borrow::Cow;
use std::ops::Range;

use lanescope_ir::image::{Dimension, Format, ImageType, Picture};
use lanescope_launch::image::{converted, plane};
use lanescope_launch::{Contents, Form, memory};

use super::Script;
use super::buffers::Buffers;
use super::syntax::View;
use crate::run::Data;

/// A part of a script's buffer, of which a slot has a copy.
pub(super) struct Loan {
    pub slot: String,
    pub buffer: usize,
    pub range: Range<usize>,
    /// The format in the script, and the image that the kernel gets.
    image: Option<(Format, Picture)>,
}

impl Loan {
    /// `ty` is what the kernel declares, if the slot is an image.
    pub(super) fn new(
        script: &Script,
        buffers: &Buffers,
        view: &View,
        slot: String,
        ty: Option<ImageType>,
    ) -> Result<Self, String> {
        let (declared, size) = (&script.declared.buffers[view.buffer], buffers.bytes[view.buffer].len() as u64);
        let (name, mut start) = (&declared.name, view.offset);
        let mut end = view.length.map_or(size.max(start), |length| start + length);
        if end > size {
            return Err(format!("`{name}` has {size} bytes, and this binds it up to {end}"));
        }
        let picture = match (ty, declared.element.format, buffers.pictures[view.buffer]) {
            (None, ..) => None,
            (Some(_), None, _) => return Err(format!("the type of `{name}` is no format of an image")),
            (Some(ty), Some(format), _) if ty.dimension == Dimension::Buffer => {
                let texels = (end - start) / u64::from(format.bytes());
                end = start + texels * u64::from(format.bytes());
                let texels = u32::try_from(texels).ok().filter(|&texels| texels > 0);
                Some(plane(format, [texels.ok_or_else(|| format!("`{name}` has no texels, or too many"))?, 1, 1]))
            }
            (Some(_), _, None) => return Err(format!("`{name}` has no width and height, so it cannot be an image")),
            (Some(_), ..) if (start, end) != (0, size) => {
                return Err("an image takes no offset and no range".to_owned());
            }
            (Some(ty), _, Some(whole)) if whole.levels > 1 && ty.is_multisampled != whole.has_samples() => {
                return Err(format!("`{name}` has {}s, which a {} cannot", whole.level_noun(), ty.description()));
            }
            (Some(_), _, Some(whole)) if view.level >= if whole.has_samples() { 1 } else { whole.levels } => {
                return Err(format!("`{name}` has no level {}", view.level));
            }
            (Some(_), _, Some(whole)) => {
                start = whole.offset_of(view.level);
                Some(Picture { size: whole.size_at(view.level), levels: whole.levels - view.level, ..whole })
            }
        };
        // Scripts bind the usual framebuffer format to `rgba8`, and drivers let them.
        let image = picture.map(|picture| {
            let swapped = ty
                .and_then(|ty| ty.format)
                .filter(|format| (picture.format.name(), format.name()) == ("bgra8", "rgba8"));
            (picture.format, Picture { format: swapped.unwrap_or(picture.format), ..picture })
        });
        Ok(Self { slot, buffer: view.buffer, range: start as usize..end as usize, image })
    }

    pub(super) fn data(&self, buffers: &Buffers) -> Result<Data, lanescope_launch::Error> {
        let bytes = memory::copy(&buffers.bytes[self.buffer][self.range.clone()])?;
        let Some((format, picture)) = self.image else { return Ok(bytes.into()) };
        let contents = Contents::Bytes(converted(Picture { format, ..picture }, bytes, picture)?);
        Ok(Data(lanescope_launch::Data { contents, form: Form::Image(picture) }))
    }

    /// What the slot holds after the run, as the script has it.
    pub(super) fn returned<'b>(&self, bytes: &'b [u8]) -> Result<Cow<'b, [u8]>, lanescope_launch::Error> {
        let bytes = &bytes[..self.range.len()];
        match self.image.filter(|(format, picture)| *format != picture.format) {
            Some((format, picture)) => {
                converted(picture, memory::copy(bytes)?, Picture { format, ..picture }).map(Into::into)
            }
            None => Ok(bytes.into()),
        }
    }
}
