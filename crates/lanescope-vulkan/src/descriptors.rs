//! The descriptor sets that lead a kernel to its buffers and images.

use ash::vk::{self, DescriptorType};

use crate::device::{Device, Object};
use crate::{Error, failed};

#[derive(Default)]
pub(crate) struct Descriptors {
    pub layouts: Vec<vk::DescriptorSetLayout>,
    pub sets: Vec<vk::DescriptorSet>,
}

pub(crate) struct Binding {
    pub set: u32,
    pub number: u32,
    pub kind: DescriptorType,
    pub elements: Elements,
}

pub(crate) enum Elements {
    Buffers(Vec<vk::DescriptorBufferInfo>),
    /// Images, samplers or both.
    Images(Vec<vk::DescriptorImageInfo>),
    Texels(Vec<vk::BufferView>),
}

impl Elements {
    fn write(&self) -> vk::WriteDescriptorSet<'_> {
        let write = vk::WriteDescriptorSet::default();
        match self {
            Self::Buffers(buffers) => write.buffer_info(buffers),
            Self::Images(images) => write.image_info(images),
            Self::Texels(views) => write.texel_buffer_view(views),
        }
    }

    fn count(&self) -> u32 {
        self.write().descriptor_count
    }
}

impl Descriptors {
    pub(crate) fn new(device: &mut Device, bindings: &[Binding]) -> Result<Self, Error> {
        Self::write(device, bindings).map_err(failed("make the descriptor sets"))
    }

    fn write(device: &mut Device, bindings: &[Binding]) -> Result<Self, vk::Result> {
        let Some(last_set) = bindings.iter().map(|binding| binding.set).max() else { return Ok(Self::default()) };
        let mut layouts = Vec::new();
        for set in 0..=last_set {
            let described = bindings.iter().filter(|binding| binding.set == set).map(|binding| {
                let entry = vk::DescriptorSetLayoutBinding::default().stage_flags(vk::ShaderStageFlags::COMPUTE);
                entry.binding(binding.number).descriptor_type(binding.kind).descriptor_count(binding.elements.count())
            });
            let described: Vec<_> = described.collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&described);
            // SAFETY: Each binding comes once, and their numbers are within the device's limits.
            let layout = unsafe { device.raw.create_descriptor_set_layout(&info, None) }?;
            layouts.push(device.own(layout, Object::SetLayout));
        }
        let size =
            |binding: &Binding| vk::DescriptorPoolSize { ty: binding.kind, descriptor_count: binding.elements.count() };
        let sizes: Vec<_> = bindings.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
        // SAFETY: The pool has room for just these sets, and each write fits its binding and lies within its buffer.
        unsafe {
            let pool = device.own(device.raw.create_descriptor_pool(&info, None)?, Object::DescriptorPool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let sets = device.raw.allocate_descriptor_sets(&info)?;
            let writes = bindings.iter().map(|binding| {
                let write = binding.elements.write().dst_set(sets[binding.set as usize]);
                write.dst_binding(binding.number).descriptor_type(binding.kind)
            });
            device.raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
            Ok(Self { layouts, sets })
        }
    }
}
