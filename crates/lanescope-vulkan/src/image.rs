//! Images and texel buffers. The texels of an image come and go through a buffer, in the layout that a launch has.

use ash::vk::{
    self, FormatFeatureFlags2 as Can, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageViewType as View,
};
use lanescope_ir::image::{Dimension, ImageType, Picture, Texel};

use crate::buffer::{Buffer, ON_DEVICE, allocate};
use crate::device::{Device, Object};
use crate::needs::{self, check_limit};
use crate::uses::{self, Ways};
use crate::{Adapter, Error, failed};

/// An image as one kernel uses it.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// Such as `binding 0.1`.
    pub name: &'a str,
    pub ty: ImageType,
    pub picture: Picture,
    pub ways: Ways,
    pub is_blended: bool,
}

pub(crate) struct Image {
    pub view: vk::ImageView,
    handle: vk::Image,
    whole: vk::ImageSubresourceRange,
    is_storage: bool,
    texels: Buffer,
    /// One for each level.
    copies: Vec<vk::BufferImageCopy>,
}

impl Wanted<'_> {
    fn compares(self) -> bool {
        self.ways & uses::COMPARES != 0
    }

    /// Refuses a format with which the device cannot do what the kernel does.
    fn format(self, device: &Device) -> Result<vk::Format, Error> {
        let (name, given) = (self.name, self.picture.format);
        if self.ty.is_multisampled {
            return Err(Error::new(format!("{name} is multisampled, and Vulkan cannot copy data into such an image")));
        }
        let format = match vk::Format::from_raw(given.vulkan()) {
            format if !self.compares() => format,
            vk::Format::R32_SFLOAT => vk::Format::D32_SFLOAT,
            // Each level must start at a whole word.
            vk::Format::R16_UNORM
                if (1..self.picture.levels).all(|level| self.picture.start_of(level).is_multiple_of(2)) =>
            {
                vk::Format::D16_UNORM
            }
            _ => {
                let error = Error::new(format!(
                    "{name} is compared as a depth, which Vulkan cannot do with this {given:?} image"
                ));
                return Err(error.with_help("use r32f"));
            }
        };
        let is_buffer = self.ty.dimension == Dimension::Buffer;
        let (basic, atomic) = match (is_buffer, self.ty.is_storage) {
            (true, true) => ((Can::STORAGE_TEXEL_BUFFER, "storage texel buffers"), Can::STORAGE_TEXEL_BUFFER_ATOMIC),
            (true, false) => ((Can::UNIFORM_TEXEL_BUFFER, "uniform texel buffers"), Can::empty()),
            (false, true) => ((Can::STORAGE_IMAGE, "storage images"), Can::STORAGE_IMAGE_ATOMIC),
            (false, false) => ((Can::SAMPLED_IMAGE, "sampled images"), Can::empty()),
        };
        // Before Vulkan 1.3, a feature of the device stands for all formats.
        let is_formatless = self.ty.is_storage && self.ty.format.is_none() && device.adapter.has_version(3);
        let needs = [
            (true, basic),
            (self.ways & uses::ATOMIC != 0, (atomic, "atomics on images")),
            (self.is_blended && !self.compares(), (Can::SAMPLED_IMAGE_FILTER_LINEAR, "linear filtering")),
            (is_formatless && self.ways & uses::READS != 0, (Can::STORAGE_READ_WITHOUT_FORMAT, "undeclared reads")),
            (is_formatless && self.ways & uses::WRITES != 0, (Can::STORAGE_WRITE_WITHOUT_FORMAT, "undeclared writes")),
        ];
        let offered = abilities(&device.adapter, format, is_buffer);
        if let Some((_, (_, what))) = needs.iter().find(|(is_needed, (can, _))| *is_needed && !offered.contains(*can)) {
            return Err(device.adapter.refusal(&format!("lacks {what} in the format {given:?}, which {name} needs")));
        }
        if self.ways & uses::ATOMIC != 0 && given.texel() == Texel::Float {
            device.require(needs::IMAGE_FLOAT_ATOMICS, name)?;
        }
        Ok(format)
    }
}

fn abilities(adapter: &Adapter, format: vk::Format, is_buffer: bool) -> Can {
    let (mut later, mut properties) = (vk::FormatProperties3::default(), vk::FormatProperties2::default());
    if adapter.has_version(3) {
        properties = properties.push_next(&mut later);
    }
    // SAFETY: The device knows each structure of the chain, and the format is one of Vulkan 1.0.
    unsafe { adapter.instance.get_physical_device_format_properties2(adapter.handle, format, &mut properties) };
    let first = properties.format_properties;
    let (first, later) = if is_buffer {
        (first.buffer_features, later.buffer_features)
    } else {
        (first.optimal_tiling_features, later.optimal_tiling_features)
    };
    Can::from_raw(first.as_raw().into()) | later
}

pub(crate) fn texel_view(device: &mut Device, wanted: Wanted, texels: Buffer) -> Result<vk::BufferView, Error> {
    let (format, most) = (wanted.format(device)?, device.adapter.limits.max_texel_buffer_elements);
    check_limit(&device.adapter, "texels in a texel buffer", wanted.picture.start_of(1), most)?;
    let info = vk::BufferViewCreateInfo::default().buffer(texels.handle).format(format).range(texels.size);
    // SAFETY: The buffer was made for both kinds of view, holds whole texels, and the device has the format for it.
    let view = unsafe { device.raw.create_buffer_view(&info, None) }.map_err(failed("make a texel buffer"))?;
    Ok(device.own(view, Object::BufferView))
}

impl Image {
    pub(crate) fn new(device: &mut Device, wanted: Wanted, texels: Buffer) -> Result<Self, Error> {
        let Wanted { ty, picture, .. } = wanted;
        let (kind, view_kind) = match (ty.dimension, ty.is_array) {
            (Dimension::Line | Dimension::Buffer, false) => (vk::ImageType::TYPE_1D, View::TYPE_1D),
            (Dimension::Line | Dimension::Buffer, true) => (vk::ImageType::TYPE_1D, View::TYPE_1D_ARRAY),
            (Dimension::Plane, false) => (vk::ImageType::TYPE_2D, View::TYPE_2D),
            (Dimension::Plane, true) => (vk::ImageType::TYPE_2D, View::TYPE_2D_ARRAY),
            (Dimension::Cube, false) => (vk::ImageType::TYPE_2D, View::CUBE),
            (Dimension::Cube, true) => (vk::ImageType::TYPE_2D, View::CUBE_ARRAY),
            (Dimension::Volume, _) => (vk::ImageType::TYPE_3D, View::TYPE_3D),
        };
        let sides = usize::from(ty.sides());
        let layers = picture.size.get(sides).copied().unwrap_or(1);
        let extent = |level| {
            let [width, height, depth] =
                std::array::from_fn(|axis| if axis < sides { picture.size_at(level)[axis] } else { 1 });
            vk::Extent3D { width, height, depth }
        };
        let usage = if ty.is_storage { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::SAMPLED };
        let is_cube = ty.dimension == Dimension::Cube;
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(kind)
            .format(wanted.format(device)?)
            .extent(extent(0))
            .mip_levels(picture.levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        check_size(&device.adapter, wanted, &info)?;

        let aspect = if wanted.compares() { Aspect::DEPTH } else { Aspect::COLOR };
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(picture.levels).layer_count(layers);
        let copies = (0..picture.levels).map(|level| {
            let part = vk::ImageSubresourceLayers::default().aspect_mask(aspect).mip_level(level).layer_count(layers);
            let offset = picture.offset_of(level);
            vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(part).image_extent(extent(level))
        });
        let task = format!("make the image of {}", wanted.name);
        // SAFETY: The device has said that it takes such an image, the memory is what the image asks for, and a launch
        // gives a cube six square layers.
        unsafe {
            let handle = device.own(device.raw.create_image(&info, None).map_err(failed(&task))?, Object::Image);
            let needs = device.raw.get_image_memory_requirements(handle);
            let memory = allocate(device, needs, ON_DEVICE, false, &task)?;
            device.raw.bind_image_memory(handle, memory, 0).map_err(failed(&task))?;
            let view = vk::ImageViewCreateInfo::default().image(handle).view_type(view_kind).format(info.format);
            let view = device.raw.create_image_view(&view.subresource_range(whole), None).map_err(failed(&task))?;
            let view = device.own(view, Object::ImageView);
            Ok(Self { view, handle, whole, is_storage: ty.is_storage, texels, copies: copies.collect() })
        }
    }

    /// Fills the image from its buffer, and leaves it in the general layout.
    pub(crate) fn load(&self, device: &mut Device) -> Result<(), Error> {
        let barrier = vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .new_layout(Layout::GENERAL)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(self.handle)
            .subresource_range(self.whole);
        let (stages, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        // SAFETY: Both are this device's, and the buffer holds every level.
        let done = device.submit(|raw, commands| unsafe {
            raw.cmd_pipeline_barrier(commands, stages, stages, flags, &[], &[], &[barrier]);
            raw.cmd_copy_buffer_to_image(commands, self.texels.handle, self.handle, Layout::GENERAL, &self.copies);
        });
        done.map(drop)
    }

    /// Copies an image that a kernel can write back to its buffer.
    pub(crate) fn store(&self, device: &mut Device) -> Result<(), Error> {
        if self.is_storage {
            // SAFETY: As in `load`, which has given the image its layout.
            device.submit(|raw, commands| unsafe {
                raw.cmd_copy_image_to_buffer(commands, self.handle, Layout::GENERAL, self.texels.handle, &self.copies);
            })?;
        }
        Ok(())
    }
}

fn check_size(adapter: &Adapter, wanted: Wanted, info: &vk::ImageCreateInfo) -> Result<(), Error> {
    let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
    // SAFETY: This only asks.
    let most = unsafe {
        adapter.instance.get_physical_device_image_format_properties(
            adapter.handle,
            format,
            image_type,
            tiling,
            usage,
            flags,
        )
    };
    let (what, format) = (wanted.ty.description(), wanted.picture.format);
    let most =
        most.map_err(|_| adapter.refusal(&format!("has no {what} of {format:?}, which {} needs", wanted.name)))?;
    [
        ("columns", extent.width, most.max_extent.width),
        ("rows", extent.height, most.max_extent.height),
        ("slices", extent.depth, most.max_extent.depth),
        ("layers", info.array_layers, most.max_array_layers),
        ("levels", info.mip_levels, most.max_mip_levels),
    ]
    .into_iter()
    .try_for_each(|(parts, needed, most)| check_limit(adapter, &format!("{parts} in a {what}"), needed.into(), most))
}
