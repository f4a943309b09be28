//! A logical device with one queue. It destroys all that was made on it when it is dropped.

use std::ffi::CStr;
use std::time::{Duration, Instant};

use ash::vk;

use crate::features::Features;
use crate::{Adapter, Error, failed, needs};

#[derive(Clone, Copy)]
pub(crate) enum Object {
    Buffer(vk::Buffer),
    BufferView(vk::BufferView),
    CommandPool(vk::CommandPool),
    DescriptorPool(vk::DescriptorPool),
    Fence(vk::Fence),
    Image(vk::Image),
    ImageView(vk::ImageView),
    Memory(vk::DeviceMemory),
    Module(vk::ShaderModule),
    Pipeline(vk::Pipeline),
    PipelineLayout(vk::PipelineLayout),
    Sampler(vk::Sampler),
    SetLayout(vk::DescriptorSetLayout),
}

pub(crate) struct Device {
    pub raw: ash::Device,
    pub adapter: Adapter,
    pub has_addresses: bool,
    features: Features,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    objects: Vec<Object>,
    timeout: Duration,
    /// While commands may be running, nothing can be reused or destroyed.
    is_busy: bool,
}

impl Device {
    pub(crate) fn open(adapter: Adapter, mut features: Features, timeout: Duration) -> Result<Self, Error> {
        // SAFETY: The handle is the instance's.
        let families = unsafe { adapter.instance.get_physical_device_queue_family_properties(adapter.handle) };
        // Only a queue for graphics can fill a depth image.
        let kinds = [vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS, vk::QueueFlags::COMPUTE];
        let family = kinds.into_iter().find_map(|kind| families.iter().position(|it| it.queue_flags.contains(kind)));
        let family = family.ok_or_else(|| adapter.refusal("cannot compute"))? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let extensions: Vec<_> = features.extensions(&adapter).into_iter().map(CStr::as_ptr).collect();
        let has_addresses = features.has(needs::ADDRESSES);
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        info.p_next = features.chain();
        // SAFETY: The device has every extension and feature that is asked for, and all of `info` outlives the call.
        let raw = unsafe { adapter.instance.create_device(adapter.handle, &info, None) }
            .map_err(failed("open the device"))?;
        // SAFETY: The device was made with this queue.
        let queue = unsafe { raw.get_device_queue(family, 0) };
        let (commands, fence) = Default::default();
        let mut device = Self {
            raw,
            adapter,
            has_addresses,
            features,
            queue,
            commands,
            fence,
            objects: Vec::new(),
            timeout,
            is_busy: false,
        };
        device.prepare_commands(family).map_err(failed("make a command buffer"))?;
        Ok(device)
    }

    fn prepare_commands(&mut self, family: u32) -> Result<(), vk::Result> {
        let reusable = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family).flags(reusable);
        // SAFETY: The family is the queue's, and the pool is this device's.
        unsafe {
            let pool = self.own(self.raw.create_command_pool(&info, None)?, Object::CommandPool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            self.commands = self.raw.allocate_command_buffers(&info)?[0];
            self.fence = self.own(self.raw.create_fence(&vk::FenceCreateInfo::default(), None)?, Object::Fence);
        }
        Ok(())
    }

    pub(crate) fn own<H: Copy>(&mut self, handle: H, object: fn(H) -> Object) -> H {
        self.objects.push(object(handle));
        handle
    }

    pub(crate) fn require(&self, need: needs::Need, asker: &str) -> Result<(), Error> {
        needs::check(&self.adapter, &self.features, need, asker)
    }

    pub(crate) fn check_idle(&self) -> Result<(), Error> {
        if self.is_busy { Err(self.adapter.refusal("has not finished an earlier dispatch")) } else { Ok(()) }
    }

    /// Runs the commands that `record` gives, makes what they write visible to all that follows, and says how long it took.
    pub(crate) fn submit(&mut self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<Duration, Error> {
        self.check_idle()?;
        let (raw, commands, stages) = (&self.raw, [self.commands], vk::PipelineStageFlags::ALL_COMMANDS);
        let all = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE | vk::AccessFlags::HOST_READ;
        let barrier =
            [vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(all)];
        let submit = [vk::SubmitInfo::default().command_buffers(&commands)];
        // SAFETY: The device is idle, so its command buffer and fence are free, and `&mut self` keeps the queue ours.
        let waited = unsafe {
            raw.begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default()).and_then(|()| {
                record(raw, self.commands);
                let (readers, flags) = (stages | vk::PipelineStageFlags::HOST, vk::DependencyFlags::empty());
                raw.cmd_pipeline_barrier(self.commands, stages, readers, flags, &barrier, &[], &[]);
                raw.end_command_buffer(self.commands)?;
                raw.reset_fences(&[self.fence])?;
                let start = Instant::now();
                raw.queue_submit(self.queue, &submit, self.fence)?;
                self.is_busy = true;
                raw.wait_for_fences(&[self.fence], true, self.timeout.as_nanos().try_into().unwrap_or(u64::MAX))?;
                self.is_busy = false;
                Ok(start.elapsed())
            })
        };
        let on_cpu = "`--on cpu` finds endless loops and wild accesses";
        waited.map_err(|result| match result {
            vk::Result::TIMEOUT => {
                let error = self.adapter.refusal(&format!("is still running after {} s", self.timeout.as_secs_f64()));
                error.with_help(format!("if the kernel does end, raise --timeout; {on_cpu}"))
            }
            vk::Result::ERROR_DEVICE_LOST => self.adapter.refusal("was lost during the dispatch").with_help(on_cpu),
            _ => failed("run its commands")(result),
        })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        if self.is_busy {
            return;
        }
        // SAFETY: No command is running, each object is this device's and listed once, and the later ones go first.
        unsafe {
            for &object in self.objects.iter().rev() {
                match object {
                    Object::Buffer(buffer) => self.raw.destroy_buffer(buffer, None),
                    Object::BufferView(view) => self.raw.destroy_buffer_view(view, None),
                    Object::CommandPool(pool) => self.raw.destroy_command_pool(pool, None),
                    Object::DescriptorPool(pool) => self.raw.destroy_descriptor_pool(pool, None),
                    Object::Fence(fence) => self.raw.destroy_fence(fence, None),
                    Object::Image(image) => self.raw.destroy_image(image, None),
                    Object::ImageView(view) => self.raw.destroy_image_view(view, None),
                    Object::Memory(memory) => self.raw.free_memory(memory, None),
                    Object::Module(module) => self.raw.destroy_shader_module(module, None),
                    Object::Pipeline(pipeline) => self.raw.destroy_pipeline(pipeline, None),
                    Object::PipelineLayout(layout) => self.raw.destroy_pipeline_layout(layout, None),
                    Object::Sampler(sampler) => self.raw.destroy_sampler(sampler, None),
                    Object::SetLayout(layout) => self.raw.destroy_descriptor_set_layout(layout, None),
                }
            }
            self.raw.destroy_device(None);
        }
    }
}
