//! Buffers in the device's own memory, and the way that bytes take to and from them.

use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};

use crate::device::{Device, Object};
use crate::{Error, failed};

/// Bytes cross in pieces of at most this size.
const STAGING_BYTES: usize = 16 << 20;

pub(crate) const ON_DEVICE: [Memory; 2] = [Memory::DEVICE_LOCAL, Memory::empty()];

#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    pub handle: vk::Buffer,
    pub size: u64,
    memory: vk::DeviceMemory,
}

/// A buffer that the host can map.
#[derive(Clone, Copy)]
pub(crate) struct Staging(Buffer);

impl Buffer {
    /// It holds zeros. Vulkan has no empty buffers, so the least has one word.
    pub(crate) fn new(device: &mut Device, size: u64) -> Result<Self, Error> {
        let addressed = if device.has_addresses { Usage::SHADER_DEVICE_ADDRESS } else { Usage::empty() };
        let texels = Usage::STORAGE_TEXEL_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | texels | addressed;
        let buffer = Self::allocate(device, size, usage, ON_DEVICE)?;
        // SAFETY: The buffer is this device's, and can be written by transfers.
        device.submit(|raw, commands| unsafe { raw.cmd_fill_buffer(commands, buffer.handle, 0, vk::WHOLE_SIZE, 0) })?;
        Ok(buffer)
    }

    fn allocate(device: &mut Device, size: u64, usage: Usage, kinds: [Memory; 2]) -> Result<Self, Error> {
        let task = format!("make a buffer of {size} bytes");
        let info = vk::BufferCreateInfo::default().size(size.max(1).next_multiple_of(4));
        let info = info.usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: The size is not 0, and the memory is what the buffer asks for.
        unsafe {
            let handle = device.own(device.raw.create_buffer(&info, None).map_err(failed(&task))?, Object::Buffer);
            let needs = device.raw.get_buffer_memory_requirements(handle);
            let memory = allocate(device, needs, kinds, usage.contains(Usage::SHADER_DEVICE_ADDRESS), &task)?;
            device.raw.bind_buffer_memory(handle, memory, 0).map_err(failed(&task))?;
            Ok(Self { handle, size, memory })
        }
    }

    /// 0 on a device without addresses, where no kernel can follow one.
    pub(crate) fn address(self, device: &Device) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.handle);
        // SAFETY: With that feature, every buffer is made to have an address.
        if device.has_addresses { unsafe { device.raw.get_buffer_device_address(&info) } } else { 0 }
    }
}

impl Staging {
    pub(crate) fn new(device: &mut Device, largest_buffer: u64) -> Result<Self, Error> {
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let size = largest_buffer.clamp(1, STAGING_BYTES as u64);
        Buffer::allocate(device, size, Usage::empty(), [visible | Memory::HOST_CACHED, visible]).map(Self)
    }

    pub(crate) fn upload(self, device: &mut Device, bytes: &[u8], to: Buffer) -> Result<(), Error> {
        for (piece, offset) in bytes.chunks(self.0.size as usize).zip((0..).step_by(self.0.size as usize)) {
            self.mapped(device, |mapped| mapped[..piece.len()].copy_from_slice(piece))?;
            copy(device, self.0, to, vk::BufferCopy::default().dst_offset(offset).size(piece.len() as u64))?;
        }
        Ok(())
    }

    pub(crate) fn download(self, device: &mut Device, from: Buffer, bytes: &mut [u8]) -> Result<(), Error> {
        for (piece, offset) in bytes.chunks_mut(self.0.size as usize).zip((0..).step_by(self.0.size as usize)) {
            copy(device, from, self.0, vk::BufferCopy::default().src_offset(offset).size(piece.len() as u64))?;
            self.mapped(device, |mapped| piece.copy_from_slice(&mapped[..piece.len()]))?;
        }
        Ok(())
    }

    fn mapped(self, device: &mut Device, access: impl FnOnce(&mut [u8])) -> Result<(), Error> {
        device.check_idle()?;
        let Buffer { memory, size, .. } = self.0;
        // SAFETY: The memory is visible to the host and has `size` bytes. The device is idle, so nothing else uses them.
        unsafe {
            let start =
                device.raw.map_memory(memory, 0, size, vk::MemoryMapFlags::empty()).map_err(failed("map memory"))?;
            access(std::slice::from_raw_parts_mut(start.cast(), size as usize));
            device.raw.unmap_memory(memory);
        }
        Ok(())
    }
}

/// The memory has the first of `kinds` that the device offers.
pub(crate) fn allocate(
    device: &mut Device,
    needs: vk::MemoryRequirements,
    kinds: [Memory; 2],
    has_address: bool,
    task: &str,
) -> Result<vk::DeviceMemory, Error> {
    // SAFETY: The handle is the instance's.
    let offered = unsafe { device.adapter.instance.get_physical_device_memory_properties(device.adapter.handle) };
    let fits = |index: u32, kind| {
        needs.memory_type_bits >> index & 1 != 0 && offered.memory_types[index as usize].property_flags.contains(kind)
    };
    let index = kinds.into_iter().find_map(|kind| (0..offered.memory_type_count).find(|&index| fits(index, kind)));
    let index = index.ok_or_else(|| device.adapter.refusal(&format!("has no memory with which to {task}")))?;
    let mut flags = vk::MemoryAllocateFlagsInfo::default();
    if has_address {
        flags = flags.flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    }
    let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
    // SAFETY: The type is one of the device's, and an address is asked for only where that feature is on.
    let memory = unsafe { device.raw.allocate_memory(&info.push_next(&mut flags), None) }.map_err(failed(task))?;
    Ok(device.own(memory, Object::Memory))
}

fn copy(device: &mut Device, from: Buffer, to: Buffer, range: vk::BufferCopy) -> Result<(), Error> {
    assert!(
        range.src_offset + range.size <= from.size && range.dst_offset + range.size <= to.size,
        "a launch keeps its sizes"
    );
    // SAFETY: Both buffers are this device's, and the range lies within them.
    device.submit(|raw, commands| unsafe { raw.cmd_copy_buffer(commands, from.handle, to.handle, &[range]) }).map(drop)
}
