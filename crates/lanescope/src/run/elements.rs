//! The numbers in a slot, with the types and the names that the source gives them.

use lanescope_ir::image::{Picture, Texel};
use lanescope_ir::reflection::Member;
use lanescope_launch::compare::Reading;
use lanescope_launch::number::{self, Number, Value};
use lanescope_launch::{Slot, layout};

use super::{Buffer, Dispatch};
use crate::{Diagnostic, Severity};

pub(crate) struct Elements<'d> {
    pub slot: &'d str,
    pub buffer: Buffer<'d>,
    members: Option<&'d [Member]>,
}

impl Dispatch<'_> {
    pub(crate) fn elements<'d>(&'d self, slot: &'d str) -> Result<Elements<'d>, Diagnostic> {
        let resolved =
            self.prepared.bound().and_then(|bound| slot.parse::<Slot>().ok()?.resolve(bound.interface()).ok());
        let members = resolved.and_then(|(resource, _)| self.layouts.members(resource));
        Ok(Elements { slot, buffer: self.buffer(slot)?, members })
    }
}

impl Elements<'_> {
    /// A type that the user has stated comes first.
    pub(crate) fn reading(&self, stated: Option<Number>) -> Reading<'_> {
        let is_fraction =
            |picture: Picture| picture.format.texel() == Texel::Float && number::size(self.buffer.number()) <= 2;
        match (stated, self.members) {
            _ if self.buffer.picture.is_some_and(is_fraction) && stated.is_none_or(|it| it == self.buffer.number()) => {
                Reading::Fractions(self.buffer.number())
            }
            (None, Some(members)) if layout::is_mixed(members) => Reading::Block(members),
            _ => Reading::As(stated.unwrap_or(self.buffer.number())),
        }
    }

    /// By its place in the array that was bound if that has several dimensions, and else as the source has it.
    pub(crate) fn name(&self, offset: u64, number: Number) -> String {
        let (slot, shape, size) = (self.slot, self.buffer.shape(), number::size(number));
        let mut index = offset / size as u64;
        if shape.len() < 2 || size != number::size(self.buffer.number()) {
            let declared = self.members.and_then(|members| layout::name_at(members, offset));
            return declared.unwrap_or_else(|| format!("{slot}[{index}]"));
        }
        let mut coordinates = vec![0; shape.len()];
        for (coordinate, length) in coordinates.iter_mut().zip(shape).rev() {
            (*coordinate, index) = (index % length, index / length);
        }
        format!("{slot}{coordinates:?}")
    }

    /// No operation makes a NaN that the data brings along, so a search for the first would end in nothing.
    pub(super) fn warning_of_nan(&self) -> Option<Diagnostic> {
        let (bytes, mut first) = (self.buffer.bytes(), None);
        self.reading(None).for_each(bytes.len(), |offset, number| {
            if first.is_none() && Value::read(number, &bytes[offset as usize..]).to_f64().is_nan() {
                first = Some(self.name(offset, number));
            }
        });
        let message = format!("the data of slot `{}` has a NaN before the kernel runs, in `{}`", self.slot, first?);
        Some(Diagnostic::new(Severity::Warning, message))
    }
}
