//! The descriptor sets that lead a kernel to its buffers.

use ash::vk::{self, DescriptorType};
use lanescope_launch::Launch;

use crate::buffer::Buffer;
use crate::device::{Device, Object};
use crate::needs::check_limit;
use crate::{Error, Slot, failed};

/// Drivers keep tables as long as the highest binding.
const MOST_BINDINGS: u32 = 1 << 16;

/// What stands in an element of an array of buffers that the launch leaves out.
const FILLER_BYTES: u64 = 256;

#[derive(Default)]
pub(crate) struct Descriptors {
    pub layouts: Vec<vk::DescriptorSetLayout>,
    pub sets: Vec<vk::DescriptorSet>,
}

struct Binding {
    set: u32,
    number: u32,
    kind: DescriptorType,
    elements: Vec<vk::DescriptorBufferInfo>,
}

impl Descriptors {
    /// `buffers` has an entry for each of the launch's bindings.
    pub(crate) fn new(
        device: &mut Device,
        slots: &[Slot],
        launch: &Launch,
        buffers: &[Option<Buffer>],
    ) -> Result<Self, Error> {
        let bindings = bindings(device, slots, launch, buffers)?;
        Self::write(device, &bindings).map_err(failed("make the descriptor sets"))
    }

    fn write(device: &mut Device, bindings: &[Binding]) -> Result<Self, vk::Result> {
        let Some(last_set) = bindings.iter().map(|binding| binding.set).max() else { return Ok(Self::default()) };
        let mut layouts = Vec::new();
        for set in 0..=last_set {
            let described = bindings.iter().filter(|binding| binding.set == set).map(|binding| {
                let entry = vk::DescriptorSetLayoutBinding::default().stage_flags(vk::ShaderStageFlags::COMPUTE);
                entry
                    .binding(binding.number)
                    .descriptor_type(binding.kind)
                    .descriptor_count(binding.elements.len() as u32)
            });
            let described: Vec<_> = described.collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&described);
            // SAFETY: Each binding comes once, and their numbers are within the device's limits.
            let layout = unsafe { device.raw.create_descriptor_set_layout(&info, None) }?;
            layouts.push(device.own(layout, Object::SetLayout));
        }
        let size = |binding: &Binding| vk::DescriptorPoolSize {
            ty: binding.kind,
            descriptor_count: binding.elements.len() as u32,
        };
        let sizes: Vec<_> = bindings.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
        // SAFETY: The pool has room for just these sets, and each write fits its binding and lies within its buffer.
        unsafe {
            let pool = device.own(device.raw.create_descriptor_pool(&info, None)?, Object::DescriptorPool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let sets = device.raw.allocate_descriptor_sets(&info)?;
            let writes = bindings.iter().map(|binding| {
                let write = vk::WriteDescriptorSet::default().dst_set(sets[binding.set as usize]);
                write.dst_binding(binding.number).descriptor_type(binding.kind).buffer_info(&binding.elements)
            });
            device.raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
            Ok(Self { layouts, sets })
        }
    }
}

fn bindings(
    device: &mut Device,
    slots: &[Slot],
    launch: &Launch,
    buffers: &[Option<Buffer>],
) -> Result<Vec<Binding>, Error> {
    let (limits, filler) = (device.adapter.limits, Buffer::new(device, FILLER_BYTES)?);
    let (adapter, mut bindings, mut totals) = (&device.adapter, Vec::new(), [0, 0]);
    for (resource, &slot) in slots.iter().enumerate() {
        let Slot::Descriptor { set, binding, count, is_uniform } = slot else { continue };
        let (kind, what, most, most_bytes) = if is_uniform {
            let most = limits.max_per_stage_descriptor_uniform_buffers;
            (DescriptorType::UNIFORM_BUFFER, "uniform buffers", most, limits.max_uniform_buffer_range)
        } else {
            let most = limits.max_per_stage_descriptor_storage_buffers;
            (DescriptorType::STORAGE_BUFFER, "storage buffers", most, limits.max_storage_buffer_range)
        };
        let bound = launch.bindings.iter().zip(buffers).filter(|(bound, _)| bound.resource == resource);
        let bound: Vec<_> = bound.filter_map(|(bound, &buffer)| Some((bound.element, buffer?))).collect();
        let count = count.or(bound.iter().map(|it| it.0.saturating_add(1)).max()).unwrap_or(1).max(1);
        totals[usize::from(is_uniform)] += u64::from(count);
        check_limit(adapter, what, totals[usize::from(is_uniform)], most.min(MOST_BINDINGS))?;
        check_limit(adapter, "descriptor sets", u64::from(set) + 1, limits.max_bound_descriptor_sets)?;
        check_limit(adapter, "bindings in a set", u64::from(binding) + 1, MOST_BINDINGS)?;
        let whole = |buffer: Buffer| vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(buffer.size);
        let mut elements = vec![whole(filler); count as usize];
        for (element, buffer) in bound {
            if buffer.size == 0 {
                return Err(Error::new(format!(
                    "binding {set}.{binding} has no bytes, and Vulkan has no empty buffers"
                )));
            }
            check_limit(adapter, &format!("bytes in each of its {what}"), buffer.size, most_bytes)?;
            elements[element as usize] = whole(buffer);
        }
        bindings.push(Binding { set, number: binding, kind, elements });
    }
    Ok(bindings)
}
