//! The types, variables and constants of images and samplers.

use lanescope_spirv::spec::{Decoration, Dim, ImageFormat, SamplerAddressingMode, SamplerFilterMode, StorageClass};

use crate::image::{Address, Dimension, Filter, Format, ImageType, Property, Sampler, Texel};
use crate::interface::{Count, Holds, Place, Resource};
use crate::lower::index::Inst;
use crate::lower::operand::Operand;
use crate::lower::shapes::{Kind, Role, ShapeId};
use crate::lower::variables::array_count;
use crate::lower::{Lowerer, Result};
use crate::program::{GlobalId, Storage, Variable};
use crate::{Error, Type};

/// What the `Sampled` operand of an image type is for one that is read and written.
const STORAGE: u32 = 2;

impl Lowerer<'_> {
    pub(in crate::lower) fn image_type(&self, inst: &Inst) -> Result<ImageType> {
        let &[component, dimension, _, arrayed, multisampled, sampled, format, ..] = inst.words else {
            return Err(inst.invalid("lacks an operand"));
        };
        let dimension = match Dim::from_u32(dimension) {
            Some(Dim::Dim1D) => Dimension::Line,
            Some(Dim::Dim2D) => Dimension::Plane,
            Some(Dim::Dim3D) => Dimension::Volume,
            Some(Dim::DimCube) => Dimension::Cube,
            Some(Dim::DimBuffer) => Dimension::Buffer,
            Some(Dim::DimRect) => return Err(Error::unsupported("a rectangle image, which Vulkan lacks too,")),
            _ => return Err(Error::unsupported("an image that is an attachment")),
        };
        if arrayed != 0 && matches!(dimension, Dimension::Volume | Dimension::Buffer) {
            return Err(inst.invalid("is an array of a kind of image that has no layers"));
        }
        let texel = match self.shapes[self.shapes.of(component)?].kind {
            Kind::Scalar { ty, .. } if ty.is_float() => Some(Texel::Float),
            Kind::Scalar { signed: true, .. } => Some(Texel::Signed),
            Kind::Scalar { .. } => Some(Texel::Unsigned),
            _ => None,
        };
        let format = ImageFormat::from_u32(format).and_then(Format::from_spirv);
        Ok(ImageType {
            dimension,
            is_array: arrayed != 0,
            is_multisampled: multisampled != 0,
            is_storage: sampled == STORAGE,
            format,
            texel,
        })
    }

    /// Makes a resource of a Vulkan variable that is an image, a sampler, or an array of either.
    pub(in crate::lower) fn descriptor(&mut self, inst: &Inst, shape: ShapeId) -> Result<GlobalId> {
        let names = Vec::from_iter(self.index.name(inst.id));
        let name = names.first().cloned().unwrap_or_else(|| format!("%{}", inst.id));
        let (element, count) = match self.shapes[shape].kind {
            Kind::Sequence { role: Role::Array, element, count, .. } => (element, array_count(count)),
            _ => (shape, Count::One),
        };
        let (&Kind::Opaque(holds), Some((set, binding))) = (&self.shapes[element].kind, self.binding(inst)) else {
            let what = format!("`{name}`, which is no image, sampler or one-dimensional array of them with a binding,");
            return Err(Error::unsupported(what));
        };
        self.variables.has_volatile_image |=
            self.index.has(inst.id, Decoration::Volatile) || self.index.has(inst.id, Decoration::Coherent);
        let Some(&global) = self.variables.bindings.get(&(set, binding)) else {
            let resource = Resource { holds, ..Resource::new(Place::Binding { set, binding, count }, names, None) };
            let global = self.add_resource(resource, Variable { name, ..Variable::default() });
            self.variables.bindings.insert((set, binding), global);
            return Ok(global);
        };
        if let Storage::Resource(index) = self.program.globals[global].storage {
            let known = &mut self.program.interface.resources[index].holds;
            let shared =
                || Error::unsupported(format!("`{name}`, which shares its binding with another kind of thing,"));
            *known = merged(*known, holds).ok_or_else(shared)?;
        }
        self.add_names(global, names);
        Ok(global)
    }

    /// Such a pointer is a handle itself, and leads to no memory.
    pub(in crate::lower) fn is_descriptor_pointer(&self, pointer: &Operand) -> bool {
        !self.index.is_kernel
            && matches!(
                self.shapes[pointer.shape].kind,
                Kind::Pointer { class: Some(StorageClass::UniformConstant), .. }
            )
    }

    pub(in crate::lower) fn load_descriptor(&mut self, inst: &Inst) -> Result<()> {
        let Kind::Opaque(holds) = self.shapes[self.shapes.of(inst.ty)?].kind else {
            return Err(Error::unsupported("a whole array of images or samplers as a value"));
        };
        let handle = self.scalar(inst, 0)?;
        let state = holds.has_sampler().then(|| self.describe_handle(handle, Property::Sampler));
        self.define(inst, holds.image().map(|_| handle).into_iter().chain(state).collect::<Vec<_>>())
    }

    /// One that OpenCL source spells out.
    pub(in crate::lower) fn constant_sampler(&mut self, inst: &Inst) -> Result<()> {
        let address = match SamplerAddressingMode::from_u32(inst.word(0)?) {
            Some(SamplerAddressingMode::Clamp) => Address::Border,
            Some(SamplerAddressingMode::Repeat) => Address::Repeat,
            Some(SamplerAddressingMode::RepeatMirrored) => Address::Mirror,
            _ => Address::Clamp,
        };
        let filter = if inst.word(2)? == SamplerFilterMode::Linear as u32 { Filter::Linear } else { Filter::Nearest };
        let sampler = Sampler {
            magnify: filter,
            minify: filter,
            address: [address; 3],
            in_texels: inst.word(1)? == 0,
            ..Sampler::default()
        };
        self.define(inst, [self.b.int(Type::I64, sampler.bits())])
    }
}

/// What one binding holds if two variables have it. Bindless shaders declare an array once for each type of image in it.
fn merged(first: Holds, second: Holds) -> Option<Holds> {
    if first == Holds::Bytes {
        return None;
    }
    let ty = match (first.image(), second.image()) {
        (Some(first), Some(second)) => ImageType {
            format: first.format.filter(|_| first.format == second.format),
            texel: first.texel.filter(|_| first.texel == second.texel),
            // The one with more coordinates takes every size that the other does.
            ..if second.coordinates() > first.coordinates() { second } else { first }
        },
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => return Some(Holds::Sampler),
    };
    Some(if first.has_sampler() || second.has_sampler() { Holds::Combined(ty) } else { Holds::Image(ty) })
}
