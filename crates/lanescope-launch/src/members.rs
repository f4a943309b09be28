//! What a Metal argument buffer holds: the addresses of other slots, and the states of samplers.

use lanescope_ir::image::{Descriptor, Property, descriptor_at};
use lanescope_ir::interface::{Holds, Interface, Place};

use crate::bind::{ADDRESS_BYTES, Given};
use crate::{Contents, Data, Error, Launch, memory};

/// Each member with its holder and its offset there. Holders come before their members.
fn members(interface: &Interface) -> impl DoubleEndedIterator<Item = (usize, usize, usize)> {
    interface.resources.iter().enumerate().filter_map(|(index, resource)| {
        let Place::Member { holder, offset } = resource.place else { return None };
        Some((index, holder as usize, offset as usize))
    })
}

/// Gives each argument buffer of which a member is bound room for all of them, and writes its samplers there.
pub(crate) fn complete(interface: &Interface, given: &mut Given, descriptors: &[Descriptor]) -> Result<(), Error> {
    let mut sizes = vec![0; interface.resources.len()];
    for (_, holder, offset) in members(interface) {
        sizes[holder] = sizes[holder].max(offset + ADDRESS_BYTES as usize);
    }
    for (index, holder, _) in members(interface).rev() {
        if given.contains_key(&(index, 0)) || descriptor_at(descriptors, index, 0).is_some() {
            let data = given.entry((holder, 0)).or_insert_with(|| Data::raw(Vec::new()));
            if let Contents::Bytes(bytes) = &data.contents
                && bytes.len() < sizes[holder]
            {
                let mut longer = memory::zeroed(sizes[holder] as u64)?;
                longer[..bytes.len()].copy_from_slice(bytes);
                *data = Data::raw(longer);
            }
        }
    }
    for (index, holder, offset) in members(interface) {
        let is_sampler = interface.resources[index].holds == Holds::Sampler;
        let bits = if is_sampler { Property::Sampler.of(descriptor_at(descriptors, index, 0), 0) } else { 0 };
        given.get_mut(&(holder, 0)).into_iter().for_each(|data| write(&mut data.contents, offset, bits));
    }
    Ok(())
}

fn write(contents: &mut Contents, offset: usize, bits: u64) {
    if let Contents::Bytes(bytes) = contents
        && let Some(place) = bytes.get_mut(offset..).and_then(<[u8]>::first_chunk_mut)
    {
        *place = bits.to_le_bytes();
    }
}

impl Launch {
    /// Writes the address of each buffer and texture into the argument buffer that holds it.
    ///
    /// A runner writes zeros there after a dispatch, so that results do not depend on where it keeps things.
    pub fn link_members(&mut self, interface: &Interface, mut address_of: impl FnMut(usize) -> u64) {
        for (index, holder, offset) in members(interface) {
            let found = self.bindings.binary_search_by_key(&holder, |binding| binding.resource);
            if let (Ok(binding), false) = (found, interface.resources[index].holds == Holds::Sampler) {
                write(&mut self.bindings[binding].contents, offset, address_of(index));
            }
        }
    }
}
