//! Checks a kernel's indices, offsets and sizes, so that listings and launches can trust them.

use lanescope_ir::interface::{Count, Interface, Passing, Place};

use crate::code::{Role, Shader};
use crate::emulator::{MAX_THREADGROUP_SIZE, THREADGROUP_MEMORY_BYTES};
use crate::kernel::{Argument, Buffer, Content, Kernel};

/// In the block of arguments, in the push constants, and in one argument that is passed by value.
const MAX_ARGUMENT_BYTES: u64 = 16 << 20;
/// In all statics together.
const MAX_STATIC_BYTES: u64 = 1 << 30;

type Outcome<T = ()> = Result<T, String>;

impl Kernel {
    /// Gives the first fault, as a clause.
    pub fn validate(&self, shader: &Shader) -> Outcome {
        let entries = shader.functions.iter().filter(|function| function.role == Role::Entry).count();
        require(entries == 1, || format!("the code has {entries} entry points"))?;
        self.validate_interface()?;
        let mut end = 0;
        for &argument in &self.arguments {
            let offset = argument.offset;
            self.validate_argument(argument, end)
                .map_err(|fault| format!("the argument at offset {offset} {fault}"))?;
            end = u64::from(offset + argument.content.bytes());
        }
        self.validate_statics()?;
        self.validate_shared()?;
        self.validate_origins(shader.bytes.len())
    }

    fn validate_interface(&self) -> Outcome {
        let Interface { workgroup_size: size @ [x, y, z], resources, .. } = &self.interface;
        let threads = size.iter().map(|&length| u128::from(length)).product::<u128>();
        require(*size == Interface::OPEN_SIZE || (1..=MAX_THREADGROUP_SIZE.into()).contains(&threads), || {
            format!("the workgroup size is {x},{y},{z}")
        })?;
        require(self.variables.is_empty() || self.variables.len() == resources.len(), || {
            format!("there are {} variables for {} resources", self.variables.len(), resources.len())
        })?;
        for (index, resource) in resources.iter().enumerate() {
            let (bytes, padding) = match resource.place {
                Place::PushConstants { size } => (size, 0),
                Place::Member { holder, .. } if holder as usize >= index => {
                    return Err(format!("resource {index} lies in one that does not come before it"));
                }
                Place::PushReference { offset } | Place::Member { offset, .. } => (offset, 0),
                Place::Argument { passing: Passing::Value { size, padding }, .. } => (size, padding),
                _ => continue,
            };
            require(u64::from(bytes) <= MAX_ARGUMENT_BYTES, || {
                format!("resource {index} takes more than {} MiB of arguments", MAX_ARGUMENT_BYTES >> 20)
            })?;
            require(padding <= bytes, || format!("resource {index} has more padding than bytes"))?;
        }
        Ok(())
    }

    /// `start` is where the argument before it ends.
    fn validate_argument(&self, Argument { offset, content }: Argument, start: u64) -> Outcome {
        require(u64::from(offset) >= start, || "is not behind the one before it".to_owned())?;
        require(offset.is_multiple_of(if content.bytes() == 2 { 2 } else { 4 }), || "is not aligned".to_owned())?;
        require(u64::from(offset) + u64::from(content.bytes()) <= MAX_ARGUMENT_BYTES, || {
            format!("is beyond the {} MiB that arguments may take", MAX_ARGUMENT_BYTES >> 20)
        })?;
        match content {
            Content::Address(buffer) | Content::Size(buffer) => self.validate_buffer(buffer),
            Content::Data { resource, bytes, .. } => {
                require(bytes > 0, || "copies no bytes".to_owned())?;
                self.validate_buffer(Buffer::Resource { resource, element: 0 })
            }
            Content::Constant { bytes, .. } => require(matches!(bytes, 2 | 4), || format!("has {bytes} bytes")),
            Content::GroupCount(axis) => require(axis < 3, || format!("names axis {axis}")),
            Content::Local { resource } => require(self.place(resource)?.passing() == Some(Passing::Local), || {
                format!("takes resource {resource} for threadgroup memory")
            }),
        }
    }

    fn validate_buffer(&self, buffer: Buffer) -> Outcome {
        match buffer {
            Buffer::Resource { resource, element: 0 } => {
                let is_buffer = self.place(resource)?.passing() != Some(Passing::Local);
                require(is_buffer, || format!("takes resource {resource} for a buffer"))
            }
            Buffer::Resource { resource, .. } | Buffer::Table { resource } => {
                require(is_array(self.place(resource)?), || {
                    format!("takes resource {resource} for an array of buffers")
                })
            }
            Buffer::Static(index) => {
                require((index as usize) < self.statics.len(), || format!("names static {index}, which is not there"))
            }
            Buffer::Arguments => Ok(()),
        }
    }

    fn place(&self, resource: u32) -> Outcome<Place> {
        let found = self.interface.resources.get(resource as usize);
        found.map(|found| found.place).ok_or_else(|| format!("names resource {resource}, which is not there"))
    }

    fn validate_statics(&self) -> Outcome {
        let total = self.statics.iter().fold(0u64, |total, variable| total.saturating_add(variable.size));
        require(total <= MAX_STATIC_BYTES, || {
            format!("the static variables take {total} bytes, and the limit is {MAX_STATIC_BYTES}")
        })?;
        for (index, variable) in self.statics.iter().enumerate() {
            let ends = variable.addresses.iter().map(|&(offset, _)| u64::from(offset) + 8);
            require(ends.fold(variable.bytes.len() as u64, u64::max) <= variable.size, || {
                format!("static {index} has contents beyond its {} bytes", variable.size)
            })?;
            for &(_, buffer) in &variable.addresses {
                self.validate_buffer(buffer).map_err(|fault| format!("static {index} {fault}"))?;
            }
        }
        Ok(())
    }

    fn validate_shared(&self) -> Outcome {
        let mut end = 0;
        for (index, variable) in self.shared.iter().enumerate() {
            let start = u64::from(variable.offset);
            require(start >= end, || format!("shared variable {index} is not behind the one before it"))?;
            end = start + u64::from(variable.size);
        }
        require(end <= THREADGROUP_MEMORY_BYTES as u64, || {
            format!("the shared variables take {end} bytes, and the limit is {THREADGROUP_MEMORY_BYTES}")
        })
    }

    fn validate_origins(&self, code_bytes: usize) -> Outcome {
        require(self.origins.is_sorted_by_key(|origin| origin.offset), || "the origins are out of order".to_owned())?;
        require(self.origins.last().is_none_or(|last| last.offset as usize <= code_bytes), || {
            "an origin lies beyond the code".to_owned()
        })?;
        let mut positions = self.origins.iter().flat_map(|origin| &origin.locations).filter_map(|place| place.source);
        require(positions.all(|position| (position.file as usize) < self.files.len()), || {
            "an origin names a file that is not there".to_owned()
        })
    }
}

pub(crate) fn is_array(place: Place) -> bool {
    matches!(place, Place::Binding { count: Count::Array(_) | Count::Unsized, .. })
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(fault()) }
}
