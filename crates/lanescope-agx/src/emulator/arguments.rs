//! The data of a launch of a compiled kernel, whose slots are those of its source.
//!
//! Each [`Buffer`] is an allocation. The launch's own come first and change in place. The others are made anew for each
//! dispatch: the push constants with the addresses in them, the tables, the statics, the block of arguments, and an
//! empty one for each buffer that is not bound.

use std::collections::{BTreeMap, BTreeSet};

use lanescope_ir::interface::Place;
use lanescope_ir::pointer;
use lanescope_launch::{Bound, Contents, Data, Request, memory};
use lanescope_runner::{Action, ArrayBudget, wording};
use lanescope_source::{Diagnostic, Severity};
use rustc_hash::FxHashMap;

use super::bindings::Uniforms;
use super::log::{Owner, Subject};
use super::shared::SharedMemory;
use crate::agx_bin::is_array;
use crate::kernel::{Buffer, Content, Kernel, UNIFORM_BYTES};

const TABLE_ROW_BYTES: u64 = 16;

pub(super) struct Arguments {
    pub bound: Bound,
    pub shared: SharedMemory,
    pub warnings: Vec<Diagnostic>,
    /// Allocation 1 is the first of them.
    buffers: Vec<Buffer>,
    numbers: FxHashMap<Buffer, u32>,
    /// For each of the launch's own buffers, its index among the bindings.
    lent: Vec<usize>,
    /// By resource.
    push_constants: BTreeMap<u32, Vec<u8>>,
    table_rows: BTreeMap<u32, u32>,
    block_bytes: u32,
}

impl Arguments {
    /// The errors name no file.
    pub(super) fn new(
        kernel: &Kernel,
        groups: [u32; 3],
        slots: Vec<(String, Data)>,
        push: Option<Data>,
    ) -> Result<Self, Diagnostic> {
        let slots = slots.into_iter().map(|(slot, data)| Ok((slot.parse()?, data)));
        let request = Request { groups, slots: slots.collect::<Result<_, _>>().map_err(refusal)?, push };
        let bound = lanescope_launch::bind(kernel.interface.clone(), request).map_err(refusal)?;
        let mut arguments = Self {
            shared: SharedMemory::new(kernel, &bound.launch)?,
            warnings: bound.warnings.iter().cloned().map(|warning| as_warning(refusal(warning))).collect(),
            bound,
            buffers: Vec::new(),
            numbers: FxHashMap::default(),
            lent: Vec::new(),
            push_constants: BTreeMap::new(),
            table_rows: BTreeMap::new(),
            block_bytes: kernel.arguments.last().map_or(0, |last| last.offset + last.content.bytes()),
        };
        arguments.number_bindings(kernel);
        arguments.number_the_rest(kernel)?;
        arguments.place_references(kernel);
        arguments.check_copies(kernel)?;
        Ok(arguments)
    }

    fn number(&mut self, buffer: Buffer) {
        self.numbers.entry(buffer).or_insert_with(|| {
            self.buffers.push(buffer);
            self.buffers.len() as u32
        });
    }

    fn number_bindings(&mut self, kernel: &Kernel) {
        for index in 0..self.bound.launch.bindings.len() {
            let binding = &self.bound.launch.bindings[index];
            let (resource, element) = (binding.resource as u32, binding.element);
            let Contents::Bytes(bytes) = &binding.contents else { continue };
            if let Place::PushConstants { .. } = kernel.interface.resources[binding.resource].place {
                self.push_constants.insert(resource, bytes.clone());
                continue;
            }
            self.lent.push(index);
            self.number(Buffer::Resource { resource, element });
            // Bindings are in order, so the last element has the last word.
            self.table_rows.insert(resource, element.saturating_add(1));
        }
    }

    fn number_the_rest(&mut self, kernel: &Kernel) -> Result<(), Diagnostic> {
        let named = kernel.arguments.iter().filter_map(|argument| match argument.content {
            Content::Address(buffer) | Content::Size(buffer) => Some(buffer),
            Content::Data { resource, .. } => Some(Buffer::Resource { resource, element: 0 }),
            _ => None,
        });
        let in_statics = kernel.statics.iter().flat_map(|variable| &variable.addresses).map(|&(_, buffer)| buffer);
        let statics = (0..kernel.statics.len() as u32).map(Buffer::Static);
        let mut elements = ArrayBudget::default();
        for buffer in named.chain(in_statics).chain(statics) {
            if self.numbers.contains_key(&buffer) {
                continue;
            }
            match buffer {
                Buffer::Resource { resource, element } => {
                    if let place @ Place::Binding { set, binding, .. } =
                        kernel.interface.resources[resource as usize].place
                        && is_array(place)
                    {
                        let name = kernel.resource_name(resource);
                        return Err(Diagnostic::error(wording::unbound_element(set, binding, element, &name)));
                    }
                }
                Buffer::Table { resource } => _ = elements.take(self.rows(resource)).map_err(Diagnostic::error)?,
                _ => {}
            }
            self.number(buffer);
        }
        // Only now, or the gaps in a table would pass for bound elements above.
        for buffer in self.buffers.clone() {
            if let Buffer::Table { resource } = buffer {
                (0..self.rows(resource)).for_each(|element| self.number(Buffer::Resource { resource, element }));
            }
        }
        Ok(())
    }

    fn place_references(&mut self, kernel: &Kernel) {
        for (resource, declared) in (0..).zip(&kernel.interface.resources) {
            let buffer = Buffer::Resource { resource, element: 0 };
            if let Place::PushReference { offset } = declared.place
                && self.bytes(buffer).is_some()
            {
                let (offset, address) = (offset as usize, self.address(buffer).to_le_bytes());
                let places = self.push_constants.values_mut().filter_map(|bytes| bytes.get_mut(offset..offset + 8));
                places.for_each(|place| place.copy_from_slice(&address));
            }
        }
    }

    /// A member that is not bound gets an empty buffer, so that an access to it has a name.
    pub(super) fn link_members(&mut self, kernel: &Kernel) {
        let mut launch = std::mem::take(&mut self.bound.launch);
        launch.link_members(&kernel.interface, |resource| {
            let buffer = Buffer::Resource { resource: resource as u32, element: 0 };
            self.number(buffer);
            self.address(buffer)
        });
        self.bound.launch = launch;
    }

    /// The code cannot tell that a copy had nothing behind it, so the launch must.
    fn check_copies(&mut self, kernel: &Kernel) -> Result<(), Diagnostic> {
        let has_threads = !self.bound.launch.groups.contains(&0);
        let mut warned = BTreeSet::new();
        for argument in kernel.arguments.iter().filter(|_| has_threads) {
            let Content::Data { resource, offset, bytes, needed } = argument.content else { continue };
            if self.copy(resource, offset, bytes).is_some() || !(needed || warned.insert(resource)) {
                continue;
            }
            let buffer = Buffer::Resource { resource, element: 0 };
            let error = if let Some(data) = self.bytes(buffer) {
                let subject = subject(kernel, buffer, offset.into()).phrase;
                let size = data.len() as u64;
                Diagnostic::error(wording::out_of_bounds(Action::Read, bytes.into(), offset.into(), &subject, size))
            } else {
                refusal(self.bound.missing(resource as usize))
            };
            if needed {
                return Err(error);
            }
            let why = "the launch copies it to a uniform, so a thread that does read it gets 0 and no finding";
            self.warnings.push(as_warning(error).with_note(why));
        }
        Ok(())
    }

    /// The block of arguments, and the uniforms that hold its start. Members must have been linked.
    pub(super) fn block(&self, kernel: &Kernel) -> (Vec<u8>, Uniforms) {
        let (mut block, mut uniforms) = (vec![0; self.block_bytes as usize], Uniforms::UNDEFINED);
        for argument in &kernel.arguments {
            let (start, length) = (argument.offset as usize, argument.content.bytes() as usize);
            let word = |number: u64| number.to_le_bytes()[..length].to_vec();
            let value = match argument.content {
                Content::Address(buffer) => word(self.address(buffer)),
                Content::Size(buffer) => word(self.size(kernel, buffer)),
                Content::Data { resource, offset, bytes, .. } => {
                    self.copy(resource, offset, bytes).unwrap_or_default().to_vec()
                }
                Content::Constant { bits, .. } => word(bits.into()),
                Content::GroupCount(axis) => word(self.bound.launch.groups[usize::from(axis)].into()),
                Content::Local { resource } => word(self.shared.offset_of(resource).into()),
            };
            block[start..start + value.len()].copy_from_slice(&value);
            for (at, &byte) in (start..UNIFORM_BYTES as usize).zip(&block[start..start + length]) {
                uniforms.halves[at / 2] |= u16::from(byte) << (8 * (at % 2));
                uniforms.is_defined[at / 2] = true;
            }
        }
        (block, uniforms)
    }

    fn copy(&self, resource: u32, offset: u32, bytes: u8) -> Option<&[u8]> {
        self.bytes(Buffer::Resource { resource, element: 0 })?.get(offset as usize..)?.get(..bytes.into())
    }

    /// What the launch has given for it.
    fn bytes(&self, buffer: Buffer) -> Option<&[u8]> {
        let Buffer::Resource { resource, .. } = buffer else { return None };
        if let Some(bytes) = self.push_constants.get(&resource) {
            return Some(bytes);
        }
        let binding = *self.lent.get(*self.numbers.get(&buffer)? as usize - 1)?;
        if let Contents::Bytes(bytes) = &self.bound.launch.bindings[binding].contents { Some(bytes) } else { None }
    }

    fn rows(&self, resource: u32) -> u32 {
        self.table_rows.get(&resource).copied().unwrap_or(0)
    }

    fn address(&self, buffer: Buffer) -> u64 {
        pointer::new(self.numbers[&buffer], 0)
    }

    fn size(&self, kernel: &Kernel, buffer: Buffer) -> u64 {
        match buffer {
            Buffer::Resource { .. } => self.bytes(buffer).map_or(0, |bytes| bytes.len() as u64),
            Buffer::Table { resource } => TABLE_ROW_BYTES * u64::from(self.rows(resource)),
            Buffer::Static(index) => kernel.statics[index as usize].size,
            Buffer::Arguments => self.block_bytes.into(),
        }
    }

    pub(super) fn total_bytes(&self, kernel: &Kernel) -> u64 {
        self.buffers.iter().map(|&buffer| self.size(kernel, buffer)).sum()
    }

    /// The launch's own buffers, in the order of their allocations.
    pub(super) fn lent_buffers(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        let bindings = self.bound.launch.bindings.iter_mut().enumerate();
        bindings.filter(|(index, _)| self.lent.binary_search(index).is_ok()).filter_map(|(_, binding)| {
            if let Contents::Bytes(bytes) = &mut binding.contents { Some(bytes) } else { None }
        })
    }

    /// The allocations behind the launch's own, as a dispatch starts with them.
    pub(super) fn fresh_buffers(&self, kernel: &Kernel, block: &[u8]) -> Result<Vec<Vec<u8>>, Diagnostic> {
        let make = |&buffer: &Buffer| {
            Ok(match buffer {
                Buffer::Resource { .. } => self.bytes(buffer).unwrap_or_default().to_vec(),
                Buffer::Table { resource } => (0..self.rows(resource))
                    .map(|element| Buffer::Resource { resource, element })
                    .flat_map(|row| [self.address(row), self.size(kernel, row)])
                    .flat_map(u64::to_le_bytes)
                    .collect(),
                Buffer::Static(index) => {
                    let variable = &kernel.statics[index as usize];
                    let mut bytes = memory::zeroed(variable.size).map_err(refusal)?;
                    bytes[..variable.bytes.len()].copy_from_slice(&variable.bytes);
                    for &(offset, target) in &variable.addresses {
                        let place = bytes[offset as usize..].first_chunk_mut().expect("the kernel is valid");
                        *place = u64::from_le_bytes(*place).wrapping_add(self.address(target)).to_le_bytes();
                    }
                    bytes
                }
                Buffer::Arguments => block.to_vec(),
            })
        };
        self.buffers[self.lent.len()..].iter().map(make).collect()
    }

    /// What the source calls the memory of a fault.
    pub(super) fn subject(&self, kernel: &Kernel, owner: Owner, offset: i64) -> Option<Subject> {
        match owner {
            Owner::Buffer(index) => Some(subject(kernel, self.buffers[index as usize], offset)),
            Owner::Threadgroup => self.shared.subject(offset),
            _ => None,
        }
    }
}

fn subject(kernel: &Kernel, buffer: Buffer, offset: i64) -> Subject {
    match buffer {
        Buffer::Resource { resource, element } => {
            let (index, name) = (resource as usize, kernel.resource_name(resource));
            let part = kernel.variables.get(index).map_or(name.as_str(), |variable| variable.name_at(offset));
            let is_element = is_array(kernel.interface.resources[index].place);
            let whole = if is_element { format!("{name}[{element}]") } else { name.clone() };
            Subject { resource: Some(index), ..Subject::new(part, wording::subject(&whole, part)) }
        }
        Buffer::Table { resource } => {
            let name = kernel.resource_name(resource);
            Subject::new(&name, format!("the table of the buffers in `{name}`"))
        }
        Buffer::Static(index) => {
            let name = &kernel.statics[index as usize].name;
            Subject::new(name, format!("`{name}`"))
        }
        Buffer::Arguments => Subject::new("arguments", "the block of arguments".to_owned()),
    }
}

pub(super) fn refusal(error: lanescope_launch::Error) -> Diagnostic {
    error.help.into_iter().fold(Diagnostic::error(error.message), Diagnostic::with_note)
}

fn as_warning(mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.severity = Severity::Warning;
    diagnostic
}
