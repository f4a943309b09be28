//! Answers what a kernel asks of the images and samplers that it plainly names.

use crate::derivation::{Derivation, Derivations};
use crate::function::Replacements;
use crate::image::{Property, descriptor_at, descriptors_of};
use crate::interface::{Count, Place};
use crate::op::Op;
use crate::program::{FunctionId, Program, Storage};
use crate::types::Type;

/// Returns whether it answered anything.
pub(super) fn describe_known_handles(program: &mut Program, id: FunctionId) -> bool {
    let (Some(descriptors), function) = (&program.descriptors, &mut program.functions[id]) else { return false };
    let (derivations, mut replacements, mut answered) = (Derivations::new(function), Replacements::default(), false);
    for value in function.instructions().collect::<Vec<_>>() {
        let (Op::Describe(property), &[handle, level]) = (function.nodes[value].op, &function.nodes[value].args[..])
        else {
            continue;
        };
        let Derivation { root, offset } = derivations.of(handle);
        let Op::Global(global) = function.nodes[root].op else { continue };
        let Storage::Resource(resource) = program.globals[global].storage else { continue };
        let Some(element) = offset.and_then(|offset| u32::try_from(offset).ok()) else {
            // The images of one array mostly have one format, and then the code for the others can go.
            let mut formats = descriptors_of(descriptors, resource).iter().map(|it| property.of(Some(it), 0));
            if let (Property::Format, Some(first)) = (property, formats.next())
                && formats.all(|other| other == first)
            {
                replacements.insert(value, function.number(Type::I32, first));
                answered = true;
            }
            continue;
        };
        let descriptor = descriptor_at(descriptors, resource, element);
        let has_levels = descriptor.and_then(|it| it.picture).is_some_and(|picture| picture.levels > 1);
        let Some(level) = function.bits(level).or((!has_levels).then_some(0)) else { continue };
        let place = program.interface.resources[resource].place;
        match property {
            Property::Texels if matches!(place, Place::Binding { count: Count::Array(_) | Count::Unsized, .. }) => {
                let index = function.number(Type::I32, element.into());
                let node = &mut function.nodes[value];
                (node.op, node.args) = (Op::Element(global), [index][..].into());
            }
            Property::Texels => replacements.insert(value, root),
            _ => replacements.insert(value, function.number(property.ty(), property.of(descriptor, level as u32))),
        }
        answered = true;
    }
    function.apply(&replacements);
    answered
}
