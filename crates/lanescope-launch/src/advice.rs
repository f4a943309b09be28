//! What to tell a user whose data does not fit a slot, and the flags that would.

use lanescope_ir::image::{Dimension, ImageType};
use lanescope_ir::interface::{Holds, Interface, Passing, Place, Resource};

use crate::bind::{is_array, reference_offset};
use crate::error::{Error, list};
use crate::npy::{Element, Layout};
use crate::slot::{describe, spelling};
use crate::{Data, Form, number};

/// The error's message goes on from the resource's name.
pub(crate) fn misuse(resource: &Resource, error: Error) -> Error {
    Error::new(format!("{} {}", describe(resource), error.message))
        .with_help(error.help.unwrap_or_else(|| suggestion(resource)))
}

pub(crate) fn unbound(interface: &Interface, missing: Vec<usize>) -> Option<Error> {
    let resources = || missing.iter().map(|&index| &interface.resources[index]);
    let (help, names) = (suggestion(resources().next()?), list(resources().map(describe)));
    let error = Error::new(format!("nothing is bound to {names}, which `{}` uses", interface.entry));
    Some(Error { unbound: missing, ..error.with_help(help) })
}

/// NumPy makes 64-bit numbers unless it is told otherwise, and few kernels take them. Its booleans are bytes, and
/// those of shaders are words.
pub(crate) fn misfit(resource: &Resource, data: &Data) -> Option<Error> {
    let (Form::Array(Layout { element, .. }), Some(wanted)) = (&data.form, resource.element) else { return None };
    let given = match (*element, number::size(wanted)) {
        (Element::Number(given), ..8) if number::size(given) == 8 => number::name(given),
        (Element::Boolean, 2..) => "booleans, which have one byte each",
        _ => return None,
    };
    let wanted = number::name(wanted);
    let message = format!("{} holds {wanted}, but is given an array of {given}", describe(resource));
    Some(Error::new(message).with_help("the bytes are bound as they are; convert the array with astype"))
}

fn suggestion(resource: &Resource) -> String {
    let slot = spelling(resource) + if is_array(resource) { "[0]" } else { "" };
    let number = resource.element.map_or("TYPE", number::name);
    match resource.place {
        _ if let Some(ty) = resource.holds.image() => {
            format!("use --bind {slot}={}[:DATA], or bind a .png or .npy file", example_image(ty))
        }
        _ if resource.holds == Holds::Sampler => format!("use --bind {slot}=sampler:nearest,repeat or the like"),
        Place::Argument { passing: Passing::Local, .. } | Place::Threadgroup { .. } => {
            format!("use --bind {slot}=local:BYTES")
        }
        Place::Argument { passing: Passing::Value { .. }, .. } => format!("use --bind {slot}={number}:VALUE"),
        Place::PushConstants { .. } => "use --push DATA".to_owned(),
        _ => format!("use --bind {slot}=DATA, where DATA is a file, {number}:v1,v2,... or zeros:BYTES"),
    }
}

/// The spelling of a blank image that fits a type.
pub fn example_image(ty: ImageType) -> String {
    let sides = if ty.dimension == Dimension::Cube { &["16", "16", "6"] } else { &["16"; 3][..ty.coordinates()] };
    format!("image:{:?}:{}", ty.usual_format(), sides.join("x"))
}

pub(crate) fn push_suggestion(interface: &Interface, size: u64) -> String {
    let references = interface.resources.iter().filter(|resource| reference_offset(resource).is_some());
    let push = format!("use --push DATA, as in --push u32:4,f32:0.5 or --push zeros:{size}");
    match list(references.map(|resource| format!("--bind {}=DATA", spelling(resource)))) {
        binds if binds.is_empty() => push,
        binds => format!("{push}; its buffer references take {binds}"),
    }
}
