//! Makes what each descriptor of a kernel stands for: a buffer, a view of an image or of texels, a sampler.

use std::collections::HashMap;

use ash::vk::{self, DescriptorType as Type};
use lanescope_ir::image::{CUBE_FACES, Descriptor, Dimension, ImageType, Picture, Sampler, Texel, descriptors_of};
use lanescope_ir::interface::Holds;
use lanescope_launch::Bound;

use crate::buffer::Buffer;
use crate::descriptors::{Binding, Elements};
use crate::device::Device;
use crate::image::{self, Image, Wanted};
use crate::needs::check_limit;
use crate::uses::{self, Ways};
use crate::{Error, Kernel, Slot, sampler};

/// Drivers keep tables as long as the highest binding.
const MOST_BINDINGS: u32 = 1 << 16;

/// What stands in an element of an array of buffers that the launch leaves out.
const FILLER_BYTES: u64 = 256;

/// `buffers` has an entry for each of the launch's bindings.
pub(crate) fn make(
    device: &mut Device,
    kernel: &Kernel,
    bound: &Bound,
    buffers: &[Option<Buffer>],
) -> Result<(Vec<Binding>, Vec<Image>), Error> {
    let has_images =
        kernel.slots.iter().any(|slot| matches!(slot, Slot::Descriptor { holds, .. } if *holds != Holds::Bytes));
    let uses = if has_images { uses::of(kernel.module) } else { HashMap::new() };
    let described = kernel.slots.iter().enumerate().filter_map(|(resource, &slot)| {
        let Slot::Descriptor { set, binding, count, is_uniform, holds } = slot else { return None };
        let given = bound.launch.bindings.iter().zip(buffers).filter(|(given, _)| given.resource == resource);
        let buffers: Vec<_> = given.filter_map(|(given, &buffer)| Some((given.element, buffer?))).collect();
        let descriptors = descriptors_of(&bound.descriptors, resource);
        let last = buffers.iter().map(|it| it.0).chain(descriptors.iter().map(|it| it.element)).max();
        let count = count.or(last.map(|last| last.saturating_add(1))).unwrap_or(1).max(1);
        let (name, ways) = (format!("binding {set}.{binding}"), uses.get(&(set, binding)).copied().unwrap_or(0));
        Some(Request {
            set,
            number: binding,
            name,
            count,
            kind: kind(holds, is_uniform),
            holds,
            ways,
            buffers,
            descriptors,
        })
    });
    let requests: Vec<_> = described.collect();
    check_counts(device, &requests)?;
    // Which of the separate samplers goes with which image is not traced.
    let mut separate = requests.iter().filter(|it| it.holds == Holds::Sampler && it.ways & uses::SAMPLES_FLOATS != 0);
    let any_blends = separate.any(|it| (0..it.count).any(|element| sampler::blends(it.sampler(element))));
    let filler = Buffer::new(device, FILLER_BYTES)?;
    let mut maker = Maker { device, filler, any_blends, images: Vec::new(), samplers: HashMap::new() };
    let bindings = requests.iter().map(|request| {
        Ok(Binding { set: request.set, number: request.number, kind: request.kind, elements: maker.elements(request)? })
    });
    Ok((bindings.collect::<Result<_, Error>>()?, maker.images))
}

/// One binding of the kernel, with what the launch gives to its elements.
struct Request<'a> {
    set: u32,
    number: u32,
    name: String,
    count: u32,
    kind: Type,
    holds: Holds,
    ways: Ways,
    buffers: Vec<(u32, Buffer)>,
    descriptors: &'a [Descriptor],
}

impl Request<'_> {
    fn descriptor(&self, element: u32) -> Option<&Descriptor> {
        self.descriptors.binary_search_by_key(&element, |it| it.element).ok().map(|index| &self.descriptors[index])
    }

    fn sampler(&self, element: u32) -> Sampler {
        self.descriptor(element).map_or_else(Sampler::default, |descriptor| descriptor.sampler)
    }

    fn picture(&self, element: u32) -> Option<Picture> {
        self.descriptor(element)?.picture
    }
}

fn kind(holds: Holds, is_uniform: bool) -> Type {
    match (holds, holds.image().map(|ty| (ty.dimension == Dimension::Buffer, ty.is_storage))) {
        (_, Some((true, true))) => Type::STORAGE_TEXEL_BUFFER,
        (_, Some((true, false))) => Type::UNIFORM_TEXEL_BUFFER,
        (_, Some((false, true))) => Type::STORAGE_IMAGE,
        (Holds::Combined(_), _) => Type::COMBINED_IMAGE_SAMPLER,
        (Holds::Image(_), _) => Type::SAMPLED_IMAGE,
        (Holds::Sampler, _) => Type::SAMPLER,
        (Holds::Bytes, _) if is_uniform => Type::UNIFORM_BUFFER,
        (Holds::Bytes, _) => Type::STORAGE_BUFFER,
    }
}

fn check_counts(device: &Device, requests: &[Request]) -> Result<(), Error> {
    let (adapter, limits) = (&device.adapter, device.adapter.limits);
    let sampled = [Type::COMBINED_IMAGE_SAMPLER, Type::SAMPLED_IMAGE, Type::UNIFORM_TEXEL_BUFFER];
    let classes: [(_, &[Type], _); 5] = [
        ("uniform buffers", &[Type::UNIFORM_BUFFER], limits.max_per_stage_descriptor_uniform_buffers),
        ("storage buffers", &[Type::STORAGE_BUFFER], limits.max_per_stage_descriptor_storage_buffers),
        ("samplers", &[Type::SAMPLER, Type::COMBINED_IMAGE_SAMPLER], limits.max_per_stage_descriptor_samplers),
        ("sampled images", &sampled, limits.max_per_stage_descriptor_sampled_images),
        (
            "storage images",
            &[Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER],
            limits.max_per_stage_descriptor_storage_images,
        ),
    ];
    for (what, kinds, most) in classes {
        let total = requests.iter().filter(|it| kinds.contains(&it.kind)).map(|it| u64::from(it.count)).sum();
        check_limit(adapter, what, total, most.min(MOST_BINDINGS))?;
    }
    requests.iter().try_for_each(|request| {
        check_limit(adapter, "descriptor sets", u64::from(request.set) + 1, limits.max_bound_descriptor_sets)?;
        check_limit(adapter, "bindings in a set", u64::from(request.number) + 1, MOST_BINDINGS)
    })
}

struct Maker<'d> {
    device: &'d mut Device,
    filler: Buffer,
    /// Whether a sampler that has no image of its own filters linearly.
    any_blends: bool,
    images: Vec<Image>,
    /// A device has room for only so many.
    samplers: HashMap<(u64, Ways), vk::Sampler>,
}

impl Maker<'_> {
    fn elements(&mut self, request: &Request) -> Result<Elements, Error> {
        if request.ways & uses::MIXED != 0 {
            return Err(Error::new(format!(
                "{} is used as several kinds of image, which `--on vulkan` does not support",
                request.name
            )));
        }
        let views = match request.holds.image() {
            None if request.holds == Holds::Bytes => return self.buffers(request).map(Elements::Buffers),
            None => vec![vk::ImageView::null(); request.count as usize],
            Some(ty) if ty.dimension == Dimension::Buffer => {
                return self
                    .views(request, ty, |maker, wanted, texels| image::texel_view(maker.device, wanted, texels))
                    .map(Elements::Texels);
            }
            Some(ty) => self.views(request, ty, |maker, wanted, texels| {
                let image = Image::new(maker.device, wanted, texels)?;
                Ok(maker.images.push_mut(image).view)
            })?,
        };
        let infos = views.into_iter().zip(0..).map(|(image_view, element)| {
            let sampler =
                if request.holds.has_sampler() { self.sampler(request, element)? } else { vk::Sampler::null() };
            Ok(vk::DescriptorImageInfo { sampler, image_view, image_layout: vk::ImageLayout::GENERAL })
        });
        infos.collect::<Result<_, _>>().map(Elements::Images)
    }

    fn buffers(&self, request: &Request) -> Result<Vec<vk::DescriptorBufferInfo>, Error> {
        let (adapter, limits) = (&self.device.adapter, self.device.adapter.limits);
        let (what, most) = match request.kind {
            Type::UNIFORM_BUFFER => ("uniform", limits.max_uniform_buffer_range),
            _ => ("storage", limits.max_storage_buffer_range),
        };
        let whole = |buffer: Buffer| vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(buffer.size);
        let mut elements = vec![whole(self.filler); request.count as usize];
        for &(element, buffer) in &request.buffers {
            if buffer.size == 0 {
                return Err(Error::new(format!("{} has no bytes, and Vulkan has no empty buffers", request.name)));
            }
            check_limit(adapter, &format!("bytes in each of its {what} buffers"), buffer.size, most)?;
            elements[element as usize] = whole(buffer);
        }
        Ok(elements)
    }

    /// The elements that the launch leaves out share one blank texel for each face.
    fn views<V: Copy + Default>(
        &mut self,
        request: &Request,
        ty: ImageType,
        make: impl Fn(&mut Self, Wanted, Buffer) -> Result<V, Error>,
    ) -> Result<Vec<V>, Error> {
        let given =
            request.buffers.iter().filter_map(|&(element, texels)| Some((element, request.picture(element)?, texels)));
        let wanted = |picture| Wanted { name: &request.name, ty, picture, ways: request.ways, is_blended: false };
        let mut blank = V::default();
        if let Some((_, first, _)) = given.clone().next().filter(|_| request.buffers.len() < request.count as usize) {
            let layers = if ty.dimension == Dimension::Cube { CUBE_FACES } else { 1 };
            let picture = Picture { size: [1, 1, layers], levels: 1, ..first };
            let texels = Buffer::new(self.device, picture.bytes())?;
            blank = make(self, wanted(picture), texels)?;
        }
        let mut views = vec![blank; request.count as usize];
        for (element, picture, texels) in given {
            let own = request.holds.has_sampler().then(|| request.sampler(element));
            if own.is_some_and(|own| own.in_texels) && (picture.levels > 1 || ty.is_array || ty.coordinates() > 2) {
                let message = format!(
                    "{} has an unnormalized sampler, so Vulkan allows it only one level of one 1D or 2D layer",
                    request.name
                );
                return Err(Error::new(message));
            }
            let is_sampled = request.ways & uses::SAMPLES_FLOATS != 0 && picture.format.texel() == Texel::Float;
            let is_blended = is_sampled && own.map_or(self.any_blends, sampler::blends);
            views[element as usize] = make(self, Wanted { is_blended, ..wanted(picture) }, texels)?;
        }
        Ok(views)
    }

    fn sampler(&mut self, request: &Request, element: u32) -> Result<vk::Sampler, Error> {
        // An array may be declared once for floats and once for integers, but each of its images is only one.
        let ways = match request.picture(element).map(|picture| picture.format.texel()) {
            Some(Texel::Float) => request.ways & !uses::SAMPLES_INTEGERS,
            None if request.holds == Holds::Sampler => request.ways,
            _ => request.ways & !uses::SAMPLES_FLOATS,
        };
        let state = request.sampler(element);
        if let Some(&known) = self.samplers.get(&(state.bits(), ways)) {
            return Ok(known);
        }
        let most = self.device.adapter.limits.max_sampler_allocation_count;
        check_limit(&self.device.adapter, "different samplers", self.samplers.len() as u64 + 1, most)?;
        let handle = sampler::new(self.device, &request.name, state, ways)?;
        self.samplers.insert((state.bits(), ways), handle);
        Ok(handle)
    }
}
