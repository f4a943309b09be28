//! A kernel that a driver has compiled, with the buffers of one launch.

use std::ffi::CString;
use std::time::Duration;

use ash::vk::{self, PipelineBindPoint, ShaderStageFlags};
use lanescope_launch::{Binding, Bound, Contents, Launch};

use crate::buffer::{Buffer, Staging};
use crate::descriptors::Descriptors;
use crate::device::{Device, Object};
use crate::features::Features;
use crate::image::Image;
use crate::needs::{self, check_limit};
use crate::{Adapter, Error, Kernel, Settings, Slot, bindings, failed, matrices};

pub struct Pipeline {
    device: Device,
    staging: Staging,
    /// For each of the launch's bindings that the kernel can reach.
    buffers: Vec<Option<Buffer>>,
    images: Vec<Image>,
    sets: Vec<vk::DescriptorSet>,
    push_constants: Vec<u8>,
    layout: vk::PipelineLayout,
    handle: vk::Pipeline,
}

impl Pipeline {
    /// The module must be valid for Vulkan.
    pub fn new(adapter: Adapter, kernel: &Kernel, bound: &Bound, settings: Settings) -> Result<Self, Error> {
        let launch = &bound.launch;
        needs::check_version(&adapter, kernel.module)?;
        let features = Features::of(&adapter, settings.robust);
        needs::check_features(&adapter, &features, kernel.module, settings.robust)?;
        needs::check_sizes(&adapter, kernel, launch)?;
        let subgroup_size = needs::subgroup_size(&adapter, &features, kernel, settings)?;
        let has_matrices = matrices::types(kernel.module).next().is_some();
        if has_matrices {
            matrices::check(&adapter, kernel)?;
            needs::check_full_subgroups(&adapter, &features, kernel, subgroup_size.unwrap_or(adapter.subgroup_size))?;
        }
        // Each buffer and image has memory of its own, and two more are ours.
        let most = adapter.limits.max_memory_allocation_count.saturating_sub(2);
        check_limit(&adapter, "buffers and images", (launch.bindings.len() + bound.descriptors.len()) as u64, most)?;

        let mut device = Device::open(adapter, features, settings.timeout)?;
        let buffers = launch.bindings.iter().map(|binding| match kernel.slots[binding.resource] {
            Slot::Descriptor { .. } | Slot::Reference { .. } => {
                Buffer::new(&mut device, bytes(binding).len() as u64).map(Some)
            }
            Slot::PushConstants { .. } | Slot::Unused => Ok(None),
        });
        let buffers = buffers.collect::<Result<Vec<_>, _>>()?;
        let staging = Staging::new(&mut device, buffers.iter().flatten().map(|buffer| buffer.size).max().unwrap_or(0))?;
        let (bindings, images) = bindings::make(&mut device, kernel, bound, &buffers)?;
        let Descriptors { layouts, sets } = Descriptors::new(&mut device, &bindings)?;
        let push_constants = push_constants(&device, &kernel.slots, launch, &buffers)?;
        let (layout, handle) =
            compile(&mut device, kernel, &layouts, push_constants.len() as u32, subgroup_size, has_matrices)
                .map_err(failed("compile the kernel"))?;
        Ok(Self { device, staging, buffers, images, sets, push_constants, layout, handle })
    }

    /// Runs the launch that it was made for, whose buffers change in place. The time does not include copying them.
    pub fn dispatch(&mut self, launch: &mut Launch) -> Result<Duration, Error> {
        for (binding, buffer) in launch.bindings.iter().zip(&self.buffers) {
            buffer.map_or(Ok(()), |buffer| self.staging.upload(&mut self.device, bytes(binding), buffer))?;
        }
        self.images.iter().try_for_each(|image| image.load(&mut self.device))?;
        let [x, y, z] = launch.groups;
        // SAFETY: All objects are the device's, the layout was made of these sets and constants, and `new` has held the
        // grid against the limits.
        let time = self.device.submit(|raw, commands| unsafe {
            raw.cmd_bind_pipeline(commands, PipelineBindPoint::COMPUTE, self.handle);
            if !self.sets.is_empty() {
                raw.cmd_bind_descriptor_sets(commands, PipelineBindPoint::COMPUTE, self.layout, 0, &self.sets, &[]);
            }
            if !self.push_constants.is_empty() {
                raw.cmd_push_constants(commands, self.layout, ShaderStageFlags::COMPUTE, 0, &self.push_constants);
            }
            raw.cmd_dispatch(commands, x, y, z);
        })?;
        self.images.iter().try_for_each(|image| image.store(&mut self.device))?;
        for (binding, buffer) in launch.bindings.iter_mut().zip(&self.buffers) {
            if let (Contents::Bytes(bytes), &Some(buffer)) = (&mut binding.contents, buffer) {
                self.staging.download(&mut self.device, buffer, bytes)?;
            }
        }
        Ok(time)
    }
}

fn bytes(binding: &Binding) -> &[u8] {
    if let Contents::Bytes(bytes) = &binding.contents { bytes } else { &[] }
}

/// With the address of each buffer reference in its place.
fn push_constants(
    device: &Device,
    slots: &[Slot],
    launch: &Launch,
    buffers: &[Option<Buffer>],
) -> Result<Vec<u8>, Error> {
    let mut all = Vec::new();
    for binding in &launch.bindings {
        if let Slot::PushConstants { size } = slots[binding.resource] {
            check_limit(
                &device.adapter,
                "bytes of push constants",
                size.into(),
                device.adapter.limits.max_push_constants_size,
            )?;
            all = bytes(binding).to_vec();
            all.resize(size.next_multiple_of(4) as usize, 0);
        }
    }
    for (binding, buffer) in launch.bindings.iter().zip(buffers) {
        if let (Slot::Reference { offset }, Some(buffer)) = (slots[binding.resource], buffer)
            && let Some(place) = all.get_mut(offset as usize..offset as usize + size_of::<u64>())
        {
            place.copy_from_slice(&buffer.address(device).to_le_bytes());
        }
    }
    Ok(all)
}

fn compile(
    device: &mut Device,
    kernel: &Kernel,
    set_layouts: &[vk::DescriptorSetLayout],
    push_bytes: u32,
    subgroup_size: Option<u32>,
    has_full_subgroups: bool,
) -> Result<(vk::PipelineLayout, vk::Pipeline), vk::Result> {
    let range = vk::PushConstantRange::default().stage_flags(ShaderStageFlags::COMPUTE).size(push_bytes);
    let ranges = Vec::from_iter((push_bytes > 0).then_some(range));
    let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(set_layouts).push_constant_ranges(&ranges);
    let module = vk::ShaderModuleCreateInfo::default().code(kernel.module.words());
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    for (id, bytes) in &kernel.constants {
        entries.push(vk::SpecializationMapEntry { constant_id: *id, offset: data.len() as u32, size: bytes.len() });
        data.extend(bytes);
        data.resize(data.len().next_multiple_of(size_of::<u64>()), 0);
    }
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let name = CString::new(kernel.entry.as_str()).unwrap_or_default();
    let mut stage = vk::PipelineShaderStageCreateInfo::default().stage(ShaderStageFlags::COMPUTE).name(&name);
    if has_full_subgroups {
        stage = stage.flags(vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS);
    }
    let mut lanes = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
    if let Some(size) = subgroup_size {
        lanes = lanes.required_subgroup_size(size);
        stage = stage.push_next(&mut lanes);
    }
    // SAFETY: The module is valid and asks for nothing that the device lacks, and the layout has all that it uses.
    unsafe {
        let layout = device.own(device.raw.create_pipeline_layout(&layout, None)?, Object::PipelineLayout);
        let module = device.own(device.raw.create_shader_module(&module, None)?, Object::Module);
        let stage = stage.module(module).specialization_info(&specialization);
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        let pipelines =
            device.raw.create_compute_pipelines(vk::PipelineCache::null(), &info, None).map_err(|it| it.1)?;
        Ok((layout, device.own(pipelines[0], Object::Pipeline)))
    }
}
