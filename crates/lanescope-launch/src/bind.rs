//! Holds the data that a user gave against what a kernel asks for.

use std::collections::{BTreeMap, BTreeSet};

use lanescope_ir::image::{Descriptor, Dimension, ImageType, Picture, Sampler, descriptor_at};
use lanescope_ir::interface::{Count, Holds, Interface, Passing, Place, Resource};

use crate::error::{Error, list};
use crate::npy::{Element, Layout};
use crate::number::{self, Class, Number};
use crate::slot::{describe, spelling};
use crate::{Binding, Contents, Data, Finding, Form, Launch, Slot, image, members, memory};

/// The most workgroups in one dispatch.
pub const MAX_WORKGROUPS: u64 = 1 << 32;

pub(crate) const ADDRESS_BYTES: u64 = 8;

/// A launch as a user states it.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub groups: [u32; 3],
    pub slots: Vec<(Slot, Data)>,
    pub push: Option<Data>,
}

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
    interface: Interface,
    /// One for each of the launch's bindings.
    forms: Vec<Form>,
}

/// The data of each element of each resource.
pub(crate) type Given = BTreeMap<(usize, u32), Data>;

/// Resolves every slot, and checks that the kernel gets all that it uses, each of the right kind and size.
pub fn bind(interface: Interface, request: Request) -> Result<Bound, Error> {
    let Request { groups, slots, push } = request;
    check_groups(groups)?;
    let mut given = Given::new();
    let push =
        push.map(|data| push_constants(&interface).map(|index| ((index, 0), data)).ok_or_else(no_push_constants));
    let slots = slots.into_iter().map(|(slot, data)| Ok((slot.resolve(&interface)?, data)));
    let mut described: BTreeMap<_, (Option<Picture>, Option<Sampler>)> = BTreeMap::new();
    for entry in slots.chain(push) {
        let (key @ (index, element), mut data) = entry?;
        let resource = &interface.resources[index];
        if matches!(data.form, Form::Fields(_)) {
            return Err(misuse(resource, Error::new("has no members that are known, so `fields:` does not fit it")));
        }
        let is_repeated = if let Form::Sampler(sampler) = data.form {
            if !resource.holds.has_sampler() {
                return Err(misuse(resource, Error::new("has no sampler, so `sampler:` does not fit it")));
            }
            described.entry(key).or_default().1.replace(sampler).is_some()
        } else {
            fit(resource, &mut data.contents)?;
            if let Some(ty) = resource.holds.image() {
                let picture;
                (picture, data) = image::fit(ty, data).map_err(|error| misuse(resource, error))?;
                described.entry(key).or_default().0 = Some(picture);
            }
            given.insert(key, data).is_some()
        };
        if is_repeated {
            let part = if is_array(resource) { format!("element {element} of ") } else { String::new() };
            return Err(Error::new(format!("data is given twice for {part}{}", describe(resource))));
        }
    }
    check_all_bound(&interface, |index| given.range((index, 0)..=(index, u32::MAX)).next().is_some())?;
    let aliases = take_aliases(&interface, &mut given)?;
    complete_push_constants(&interface, &mut given)?;
    let descriptors = described.into_iter().map(|((resource, element), (picture, sampler))| Descriptor {
        resource,
        element,
        picture,
        sampler: sampler.unwrap_or_default(),
    });
    let descriptors: Vec<_> = descriptors.collect();
    members::complete(&interface, &mut given, &descriptors)?;

    let warnings = given.iter().filter_map(|(&(index, _), data)| misfit(&interface.resources[index], data));
    let warnings = crate::specialize::warnings(&interface).chain(warnings).collect();
    let (bindings, forms) = given
        .into_iter()
        .map(|((resource, element), Data { contents, form })| (Binding { resource, element, contents }, form))
        .unzip();
    Ok(Bound { launch: Launch { groups, bindings }, descriptors, aliases, warnings, interface, forms })
}

fn take_aliases(interface: &Interface, given: &mut Given) -> Result<Vec<(usize, usize)>, Error> {
    let is_plain_buffer = |index: usize| {
        let Resource { place, holds, .. } = interface.resources[index];
        holds == Holds::Bytes
            && (matches!(place, Place::Binding { count: Count::One, .. }) || place.passing() == Some(Passing::Buffer))
    };
    let mut aliases = Vec::new();
    for (&(index, _), data) in given.iter() {
        let Form::Same(slot) = &data.form else { continue };
        let (other, alias) = (slot.resolve(interface)?, describe(&interface.resources[index]));
        if !is_plain_buffer(index) || !is_plain_buffer(other.0) {
            return Err(Error::new(format!(
                "{alias} cannot be the same as `{slot}`: only single buffers can be shared"
            )));
        } else if !given.get(&other).is_some_and(|data| data.form.has_bytes()) {
            return Err(Error::new(format!("{alias} is to be the same as `{slot}`, which has no data of its own")));
        }
        aliases.push((index, other.0));
    }
    given.retain(|_, data| !matches!(data.form, Form::Same(_)));
    Ok(aliases)
}

/// Refuses more workgroups than one dispatch may have.
pub fn check_groups(groups @ [x, y, z]: [u32; 3]) -> Result<(), Error> {
    if groups.iter().map(|&count| u128::from(count)).product::<u128>() > MAX_WORKGROUPS.into() {
        return Err(Error::new(format!("{x} x {y} x {z} workgroups are more than the limit of {MAX_WORKGROUPS}")));
    }
    Ok(())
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

/// Checks the kind and size of the contents, and pads a value to its full size.
fn fit(resource: &Resource, contents: &mut Contents) -> Result<(), Error> {
    let refuse = |why: &str| Err(misuse(resource, Error::new(why)));
    let passing = resource.place.passing().unwrap_or(Passing::Buffer);
    match (passing, contents) {
        _ if resource.holds == Holds::Sampler => refuse("is a sampler, so it takes no data"),
        (Passing::Local, Contents::Local(_)) => Ok(()),
        (Passing::Local, Contents::Bytes(_)) => refuse("points to workgroup memory, so it takes a size and no data"),
        (_, Contents::Local(_)) => refuse("does not point to workgroup memory, so `local:` does not fit it"),
        (Passing::Buffer | Passing::Handle, Contents::Bytes(bytes)) => memory::check_size(bytes.len() as u64),
        (Passing::Value { size, padding }, Contents::Bytes(bytes)) => {
            if !(size.saturating_sub(padding) as usize..=size as usize).contains(&bytes.len()) {
                return refuse(&format!("is a value of {size} bytes, but its data has {}", bytes.len()));
            }
            bytes.resize(size as usize, 0);
            Ok(())
        }
    }
}

/// The error's message goes on from the resource's name.
fn misuse(resource: &Resource, error: Error) -> Error {
    Error::new(format!("{} {}", describe(resource), error.message))
        .with_help(error.help.unwrap_or_else(|| suggestion(resource)))
}

/// Refuses a launch that leaves out a buffer or an argument which the kernel cannot do without.
pub fn check_all_bound(interface: &Interface, is_bound: impl Fn(usize) -> bool) -> Result<(), Error> {
    let is_missing = |&(index, resource): &(usize, &Resource)| {
        resource.used
            && !resource.place.is_optional()
            && resource.holds != Holds::Sampler
            && !matches!(resource.place, Place::PushConstants { .. })
            && !is_bound(index)
    };
    let missing: Vec<_> = interface.resources.iter().enumerate().filter(is_missing).map(|entry| entry.0).collect();
    unbound(interface, missing).map_or(Ok(()), Err)
}

fn unbound(interface: &Interface, missing: Vec<usize>) -> Option<Error> {
    let resources = || missing.iter().map(|&index| &interface.resources[index]);
    let (help, names) = (suggestion(resources().next()?), list(resources().map(describe)));
    let error = Error::new(format!("nothing is bound to {names}, which `{}` uses", interface.entry));
    Some(Error { unbound: missing, ..error.with_help(help) })
}

/// Makes room in the push constants for the addresses of bound buffer references, and checks that nothing is left out.
fn complete_push_constants(interface: &Interface, given: &mut Given) -> Result<(), Error> {
    let Some(index) = push_constants(interface) else { return Ok(()) };
    let block = &interface.resources[index];
    let needed = if let (Place::PushConstants { size }, true) = (block.place, block.used) { size.into() } else { 0 };
    let addresses: Vec<u64> =
        given.keys().filter_map(|&(index, _)| reference_offset(&interface.resources[index])).collect();
    let end = addresses.iter().map(|offset| offset + ADDRESS_BYTES).max().unwrap_or(0);

    let pushed = match given.get(&(index, 0)) {
        Some(Data { contents: Contents::Bytes(bytes), .. }) => Some(bytes.as_slice()),
        _ => None,
    };
    let length = pushed.map_or(0, <[u8]>::len) as u64;
    let shortage = match pushed {
        None => (ADDRESS_BYTES * (addresses.len() as u64) < needed).then(|| "none are given".to_owned()),
        Some(_) => (length.max(end) < needed).then(|| format!("only {length} are given")),
    };
    if let Some(shortage) = shortage {
        let message = format!("`{}` uses {needed} bytes of push constants, but {shortage}", interface.entry);
        return Err(Error {
            unbound: vec![index],
            ..Error::new(message).with_help(push_suggestion(interface, needed))
        });
    }
    if end > length {
        let mut bytes = memory::zeroed(end)?;
        bytes[..length as usize].copy_from_slice(pushed.unwrap_or_default());
        given.insert((index, 0), Data::raw(bytes));
    }
    Ok(())
}

/// Of several blocks of push constants, the one that the kernel uses.
pub fn push_constants(interface: &Interface) -> Option<usize> {
    let all = interface.resources.iter().enumerate();
    let blocks = all.filter(|(_, resource)| matches!(resource.place, Place::PushConstants { .. }));
    blocks.min_by_key(|(_, resource)| !resource.used).map(|(index, _)| index)
}

fn no_push_constants() -> Error {
    Error::new("--push is given, but the module has no push constants")
}

fn reference_offset(resource: &Resource) -> Option<u64> {
    if let Place::PushReference { offset } = resource.place { Some(offset.into()) } else { None }
}

fn is_array(resource: &Resource) -> bool {
    matches!(resource.place, Place::Binding { count: Count::Array(_) | Count::Unsized, .. })
}

/// NumPy makes 64-bit numbers unless it is told otherwise, and few kernels take them. Its booleans are bytes, and
/// those of shaders are words.
fn misfit(resource: &Resource, data: &Data) -> Option<Error> {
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

fn push_suggestion(interface: &Interface, size: u64) -> String {
    let references = interface.resources.iter().filter(|resource| reference_offset(resource).is_some());
    let push = format!("use --push DATA, as in --push u32:4,f32:0.5 or --push zeros:{size}");
    match list(references.map(|resource| format!("--bind {}=DATA", spelling(resource)))) {
        binds if binds.is_empty() => push,
        binds => format!("{push}; its buffer references take {binds}"),
    }
}
