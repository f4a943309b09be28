//! A launch that is ready to run, and its results.

use std::collections::BTreeSet;

use lanescope_ir::image::{Descriptor, Picture, descriptor_at};
use lanescope_ir::interface::{Interface, Place, Resource};

use crate::advice::unbound;
use crate::npy::{Element, Layout};
use crate::number::{self, Class, Number};
use crate::{Binding, Contents, Error, Finding, Form, Launch, Slot, image};

/// A launch that fits its kernel, and what is needed to read the results.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub launch: Launch,
    /// The images and samplers, in the order of their resources and elements. The texels are among the launch's bindings.
    pub descriptors: Vec<Descriptor>,
    /// Each resource that has no binding because it is another's buffer, and that other.
    pub aliases: Vec<(usize, usize)>,
    /// About data that is allowed, but probably not what was meant.
    pub warnings: Vec<Error>,
    pub(crate) interface: Interface,
    /// One for each of the launch's bindings.
    pub(crate) forms: Vec<Form>,
}

impl Bound {
    /// If a run has touched optional slots that are not bound, the launch was at fault. Gives the first such finding too.
    pub fn touched_unbound<'f>(&self, findings: &'f [Finding]) -> Option<(Error, &'f Finding)> {
        let is_unbound = |&index: &usize| {
            self.interface.resources[index].place.is_optional()
                && self.launch.bindings.iter().all(|binding| binding.resource != index)
        };
        let touched = |finding: &Finding| finding.resource.filter(is_unbound);
        let missing: BTreeSet<_> = findings.iter().filter_map(touched).collect();
        unbound(&self.interface, missing.into_iter().collect())
            .zip(findings.iter().find(|finding| touched(finding).is_some()))
    }

    /// The refusal for a resource that is not bound, and that a runner cannot do without.
    pub fn missing(&self, resource: usize) -> Error {
        unbound(&self.interface, vec![resource]).expect("one resource is missing")
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// What a slot holds now, with its type and shape: those of the array that was bound, else the module's type.
    pub fn contents(&self, slot: &Slot) -> Result<(&[u8], Layout), Error> {
        let (binding, form) = self.binding(slot)?;
        let index = binding.resource;
        let Contents::Bytes(bytes) = &binding.contents else {
            return Err(Error::new(format!("slot `{slot}` is workgroup memory, which ends with its workgroup")));
        };
        let layout = match form {
            Form::Array(layout) => layout.clone(),
            Form::Literal(number) => flat_layout(&self.interface.resources[index], Some(*number), bytes),
            _ if let Some(picture) = self.picture(slot) => image::layout(picture),
            _ => flat_layout(&self.interface.resources[index], None, bytes),
        };
        Ok((bytes, layout))
    }

    /// The format and size of a slot that is an image, or a buffer that was given one.
    pub fn picture(&self, slot: &Slot) -> Option<Picture> {
        let (binding, form) = self.binding(slot).ok()?;
        match (descriptor_at(&self.descriptors, binding.resource, binding.element), form) {
            (Some(descriptor), _) => descriptor.picture,
            (None, &(Form::Image(picture) | Form::Png(picture))) => Some(picture).filter(|it| it.levels == 1),
            _ => None,
        }
    }

    fn binding(&self, slot: &Slot) -> Result<(&Binding, &Form), Error> {
        let ((index, element), mut bindings) =
            (slot.resolve(&self.interface)?, self.launch.bindings.iter().zip(&self.forms));
        let wanted = (self.aliases.iter().find(|alias| alias.0 == index).map_or(index, |alias| alias.1), element);
        bindings
            .find(|(binding, _)| (binding.resource, binding.element) == wanted)
            .ok_or_else(|| Error::new(format!("slot `{slot}` is not bound, so there is nothing to read from it")))
    }
}

fn flat_layout(resource: &Resource, literal: Option<Number>, bytes: &[u8]) -> Layout {
    // OpenCL's integers have no sign, so only the literal can tell.
    let signed = literal.filter(|&literal| {
        matches!(resource.place, Place::Argument { .. })
            && number::class(literal) == Class::Signed
            && resource.element == number::of(Class::Unsigned, number::size(literal))
    });
    // Kernels keep a bfloat16 in an integer.
    let brain = literal.filter(|&literal| literal == Number::BF16 && resource.element == Some(Number::U16));
    let number = [signed, brain, resource.element, literal, Some(Number::U32)]
        .into_iter()
        .flatten()
        .find(|&number| bytes.len().is_multiple_of(number::size(number)))
        .unwrap_or(Number::U8);
    Layout { element: Element::Number(number), shape: vec![(bytes.len() / number::size(number)) as u64] }
}
