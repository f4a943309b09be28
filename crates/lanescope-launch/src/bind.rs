//! Holds the data that a user gave against what a kernel asks for.

use std::collections::BTreeMap;

use lanescope_ir::image::{Descriptor, Picture, Sampler};
use lanescope_ir::interface::{Count, Holds, Interface, Passing, Place, Resource};

use crate::advice::{misfit, misuse, push_suggestion, unbound};
use crate::slot::describe;
use crate::{Binding, Bound, Contents, Data, Error, Form, Launch, Slot, image, members, memory};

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

pub(crate) fn reference_offset(resource: &Resource) -> Option<u64> {
    if let Place::PushReference { offset } = resource.place { Some(offset.into()) } else { None }
}

pub(crate) fn is_array(resource: &Resource) -> bool {
    matches!(resource.place, Place::Binding { count: Count::Array(_) | Count::Unsized, .. })
}
