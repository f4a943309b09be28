//! The threadgroup memory of a compiled kernel: its variables, and behind them the arguments that the launch sizes.

use lanescope_ir::interface::Passing;
use lanescope_launch::{Contents, Launch};
use lanescope_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::THREADGROUP_MEMORY_BYTES;
use super::log::Subject;
use crate::kernel::Kernel;

/// It suits any vector type.
const ALIGNMENT: u32 = 16;

/// Addresses have 16 bits, and there is no memory behind the upper half of them. Arguments that are not bound share
/// this range, so that a touch of one is out of bounds and tells which it was. Higher addresses are negative offsets.
const UNBOUND: std::ops::Range<u32> = 0x9000..0xf000;
const ADDRESSES: i64 = 1 << 16;

pub(super) struct SharedMemory {
    pub bytes: usize,
    /// By offset.
    parts: Vec<Part>,
    /// By resource.
    offsets: FxHashMap<u32, u32>,
}

struct Part {
    name: String,
    resource: Option<u32>,
    offset: u32,
    size: u32,
}

impl SharedMemory {
    pub(super) fn new(kernel: &Kernel, launch: &Launch) -> Result<Self, Diagnostic> {
        let variables = kernel.shared.iter();
        let mut parts: Vec<_> = variables
            .map(|variable| Part {
                name: variable.name.clone(),
                resource: None,
                offset: variable.offset,
                size: variable.size,
            })
            .collect();
        let argument = |resource, offset, size| Part {
            name: kernel.resource_name(resource),
            resource: Some(resource),
            offset,
            size,
        };
        let mut end = parts.last().map_or(0, |last| u64::from(last.offset + last.size));
        for binding in &launch.bindings {
            if let Contents::Local(size) = binding.contents {
                let offset = end.next_multiple_of(ALIGNMENT.into());
                parts.push(argument(binding.resource as u32, offset as u32, size));
                end = offset + u64::from(size);
            }
        }
        if end > THREADGROUP_MEMORY_BYTES as u64 {
            return Err(Diagnostic::error(format!(
                "the kernel needs {end} bytes of threadgroup memory with its `local:` arguments, and an Apple GPU has {THREADGROUP_MEMORY_BYTES}"
            )));
        }

        let is_unbound = |&index: &usize| {
            kernel.interface.resources[index].place.passing() == Some(Passing::Local)
                && launch.bindings.binary_search_by_key(&index, |binding| binding.resource).is_err()
        };
        let unbound: Vec<_> = (0..kernel.interface.resources.len()).filter(is_unbound).collect();
        let room = (UNBOUND.len() / unbound.len().max(1)) as u32 / ALIGNMENT * ALIGNMENT;
        parts.extend((0..).zip(unbound).map(|(rank, index)| argument(index as u32, UNBOUND.start + rank * room, 0)));
        let offsets = parts.iter().filter_map(|part| Some((part.resource?, part.offset))).collect();
        Ok(Self { bytes: end as usize, parts, offsets })
    }

    pub(super) fn offset_of(&self, resource: u32) -> u32 {
        self.offsets[&resource]
    }

    /// The variable at an address. Beyond either end of the memory, that is the nearest one.
    pub(super) fn subject(&self, address: i64) -> Option<Subject> {
        let wrap = if address >= UNBOUND.end.into() { ADDRESSES } else { 0 };
        let behind = self.parts.partition_point(|part| i64::from(part.offset) <= address - wrap);
        let part = self.parts.get(behind.saturating_sub(1))?;
        Some(Subject {
            resource: part.resource.map(|resource| resource as usize),
            start: i64::from(part.offset) + wrap,
            size: Some(part.size as usize),
            ..Subject::new(&part.name, format!("`{}`", part.name))
        })
    }
}
