//! The overloads of the functions on images and textures, which follow from the type of the first argument.

use smallvec::{SmallVec, smallvec};

use super::Overload;
use crate::options::Language;
use crate::tree::{
    ArraySize, AtomicOp, Dimension, Extent, Flags, Intrinsic, Level, Opaque, OpaqueKind, Precision, Scalar, Tree, Type,
    TypeId,
};

/// The result, the parameters after the first, and those that may follow them.
struct Form {
    result: TypeId,
    required: SmallVec<[TypeId; 6]>,
    optional: SmallVec<[TypeId; 6]>,
}

pub(super) fn overloads(tree: &mut Tree, intrinsic: Intrinsic, opaque: Opaque, language: Language) -> Vec<Overload> {
    let forms = match opaque.kind {
        OpaqueKind::Image => {
            let form = image_form(intrinsic, opaque, language);
            let vectors = form.as_ref().map(|form| half_vector_forms(form, intrinsic, opaque, language));
            form.into_iter().chain(vectors.into_iter().flatten()).collect()
        }
        OpaqueKind::Texture => fetch_form(intrinsic, opaque).into_iter().collect(),
        OpaqueKind::Combined => match intrinsic {
            Intrinsic::Sample { level, is_projected: true, has_offset } => projected_forms(opaque, level, has_offset),
            Intrinsic::Sample { level, has_offset, .. } => sample_form(opaque, level, has_offset).into_iter().collect(),
            _ => fetch_form(intrinsic, opaque).or_else(|| filter_form(tree, intrinsic, opaque)).into_iter().collect(),
        },
        OpaqueKind::Sampler => Vec::new(),
    };
    let first = tree.types.intern(Type::Opaque(opaque));
    let mut overloads = Vec::new();
    for form in forms {
        let shortest = [first].into_iter().chain(form.required);
        if !form.optional.is_empty() {
            overloads.push(Overload::of(form.result, shortest.clone().chain(form.optional)));
        }
        overloads.push(Overload::of(form.result, shortest));
    }
    for overload in &mut overloads {
        qualify(overload, intrinsic, opaque, language);
    }
    overloads
}

/// Adds the precisions and the memory qualifiers.
fn qualify(overload: &mut Overload, intrinsic: Intrinsic, opaque: Opaque, language: Language) {
    let access = match intrinsic {
        Intrinsic::ImageSize | Intrinsic::ImageSamples => Flags::READ_ONLY | Flags::WRITE_ONLY,
        Intrinsic::ImageLoad => Flags::READ_ONLY,
        Intrinsic::ImageStore => Flags::WRITE_ONLY,
        Intrinsic::ImageAtomic(AtomicOp::Load) if opaque.texel.is_float() => Flags::READ_ONLY,
        Intrinsic::ImageAtomic(AtomicOp::Store) if opaque.texel.is_float() => Flags::WRITE_ONLY,
        _ => Flags::empty(),
    };
    if opaque.kind == OpaqueKind::Image {
        overload.parameters[0].flags = access | Flags::COHERENT | Flags::VOLATILE | Flags::NON_TEMPORAL;
    }
    if language.is_es && opaque.is_lowp_on_es() {
        overload.parameters[0].precision = Precision::Low;
    }
    match intrinsic {
        Intrinsic::ImageSize | Intrinsic::TextureSize if language.is_es => overload.result_precision = Precision::High,
        Intrinsic::ImageAtomic(op) if opaque.texel.is_integer() => {
            let data = overload.parameters.iter_mut().skip(2 + usize::from(opaque.is_multisampled));
            data.take(data_operands(op)).for_each(|parameter| parameter.precision = Precision::High);
            if op != AtomicOp::Store {
                overload.result_precision = Precision::High;
            }
        }
        _ => {}
    }
}

fn data_operands(op: AtomicOp) -> usize {
    match op {
        AtomicOp::Load => 0,
        AtomicOp::CompSwap => 2,
        _ => 1,
    }
}

fn floats(count: u8) -> TypeId {
    TypeId::vector(Scalar::Float, count)
}

fn ints(count: u8) -> TypeId {
    TypeId::vector(Scalar::Int, count)
}

impl Form {
    fn new(result: TypeId, required: impl IntoIterator<Item = TypeId>) -> Self {
        Self { result, required: required.into_iter().collect(), optional: SmallVec::new() }
    }

    fn then(mut self, applies: bool, parameter: TypeId) -> Self {
        self.required.extend(applies.then_some(parameter));
        self
    }

    fn maybe(mut self, applies: bool, parameter: TypeId) -> Self {
        self.optional.extend(applies.then_some(parameter));
        self
    }
}

impl Opaque {
    /// GLSL ES has a default precision only for the plainest samplers and their textures.
    pub(crate) fn is_lowp_on_es(self) -> bool {
        matches!(self.kind, OpaqueKind::Combined | OpaqueKind::Texture)
            && self.texel == Scalar::Float
            && matches!(self.dimension, Dimension::D2 | Dimension::Cube)
            && !(self.is_arrayed || self.is_shadow || self.is_multisampled)
    }

    /// The components of a position, without the layer.
    fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Rect => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.is_arrayed)
    }

    fn size(self) -> TypeId {
        ints(self.coordinates() - u8::from(self.dimension == Dimension::Cube))
    }

    fn is_filtered(self) -> bool {
        !self.is_multisampled && self.dimension != Dimension::Buffer
    }

    fn has_levels(self) -> bool {
        self.is_filtered() && self.dimension != Dimension::Rect
    }

    fn texels(self) -> TypeId {
        TypeId::vector(self.texel, 4)
    }
}

fn image_form(intrinsic: Intrinsic, image: Opaque, language: Language) -> Option<Form> {
    let at = |result| Form::new(result, [ints(image.coordinates().min(3))]).then(image.is_multisampled, TypeId::INT);
    Some(match intrinsic {
        Intrinsic::ImageSize => Form::new(image.size(), []),
        Intrinsic::ImageSamples if image.is_multisampled => Form::new(TypeId::INT, []),
        Intrinsic::ImageLoad => at(image.texels()),
        Intrinsic::ImageStore => at(TypeId::VOID).then(true, image.texels()),
        Intrinsic::ImageAtomic(op) => {
            let takes_floats = match op {
                AtomicOp::And | AtomicOp::Or | AtomicOp::Xor | AtomicOp::CompSwap => false,
                _ if language.is_es => op == AtomicOp::Exchange,
                _ => language.version >= 450,
            };
            if image.texel.is_float() && !takes_floats {
                return None;
            }
            let data = TypeId::scalar(image.texel);
            let mut form = at(if op == AtomicOp::Store { TypeId::VOID } else { data });
            form.required.extend([data].repeat(data_operands(op)));
            form.optional = smallvec![TypeId::INT; if op == AtomicOp::CompSwap { 5 } else { 3 }];
            if matches!(op, AtomicOp::Load | AtomicOp::Store) {
                form.required.append(&mut form.optional);
            }
            form
        }
        _ => return None,
    })
}

/// The atomics on two or four 16-bit floats at once, from that on one float.
fn half_vector_forms(scalar: &Form, intrinsic: Intrinsic, image: Opaque, language: Language) -> Vec<Form> {
    use AtomicOp::{Add, Exchange, Max, Min};
    if !matches!(intrinsic, Intrinsic::ImageAtomic(Add | Exchange | Max | Min))
        || !image.texel.is_float()
        || language.is_es
    {
        return Vec::new();
    }
    let position = &scalar.required[..scalar.required.len() - 1];
    let form = |data| Form::new(data, position.iter().copied().chain([data]));
    [2, 4].map(|size| form(TypeId::vector(Scalar::Float16, size))).into()
}

/// The functions that need no sampler.
fn fetch_form(intrinsic: Intrinsic, texture: Opaque) -> Option<Form> {
    let fetch = Form::new(texture.texels(), [ints(texture.coordinates())])
        .then(texture.has_levels() || texture.is_multisampled, TypeId::INT);
    let has_texels = !texture.is_shadow && texture.dimension != Dimension::Cube;
    match intrinsic {
        Intrinsic::TextureSize => Some(Form::new(texture.size(), []).then(texture.has_levels(), TypeId::INT)),
        Intrinsic::TextureQueryLevels if texture.has_levels() => Some(Form::new(TypeId::INT, [])),
        Intrinsic::TextureSamples if texture.is_multisampled => Some(Form::new(TypeId::INT, [])),
        Intrinsic::TexelFetch if has_texels => Some(fetch),
        Intrinsic::TexelFetchOffset if has_texels && texture.is_filtered() => {
            Some(fetch.then(true, ints(texture.axes())))
        }
        _ => None,
    }
}

/// The gathers, and the query of the level.
fn filter_form(tree: &mut Tree, intrinsic: Intrinsic, sampler: Opaque) -> Option<Form> {
    let is_flat = matches!(sampler.dimension, Dimension::D2 | Dimension::Rect) && sampler.is_filtered();
    let offset = match intrinsic {
        Intrinsic::TextureQueryLod if sampler.has_levels() => {
            return Some(Form::new(floats(2), [floats(sampler.axes())]));
        }
        Intrinsic::TextureGather if is_flat || sampler.dimension == Dimension::Cube => None,
        Intrinsic::TextureGatherOffset if is_flat => Some(ints(2)),
        Intrinsic::TextureGatherOffsets if is_flat => {
            Some(tree.types.intern(Type::Array(ints(2), ArraySize::Known(Extent::fixed(4)))))
        }
        _ => return None,
    };
    let mut form = Form::new(sampler.texels(), [floats(sampler.coordinates())]).then(sampler.is_shadow, TypeId::FLOAT);
    form.required.extend(offset);
    Some(form.maybe(!sampler.is_shadow, TypeId::INT))
}

fn sample_form(sampler: Opaque, level: Level, has_offset: bool) -> Option<Form> {
    // A depth to compare with is the last component, and at least the third.
    let size = if sampler.is_shadow { sampler.coordinates().max(2) + 1 } else { sampler.coordinates() };
    let is_cube = sampler.dimension == Dimension::Cube;
    let lacks_level = level == Level::Lod && (!sampler.has_levels() || sampler.is_shadow && size >= 4);
    if !sampler.is_filtered() || lacks_level || has_offset && is_cube {
        return None;
    }
    let takes_bias = !(sampler.is_shadow && sampler.is_arrayed && size >= 4);
    let position = [floats(size.min(4))].into_iter().chain((size == 5).then_some(TypeId::FLOAT));
    let mut form = finish_sample(sampler, position, level, has_offset);
    form.optional.retain(|_| takes_bias);
    Some(form)
}

fn projected_forms(sampler: Opaque, level: Level, has_offset: bool) -> Vec<Form> {
    let projects = sampler.is_filtered() && !sampler.is_arrayed && sampler.dimension != Dimension::Cube;
    let shortest = if sampler.is_shadow { 4 } else { sampler.axes() + 1 };
    (shortest..=4)
        .filter(|&size| projects && (size == shortest || size == 4) && (level != Level::Lod || sampler.has_levels()))
        .map(|size| finish_sample(sampler, [floats(size)], level, has_offset))
        .collect()
}

fn finish_sample(sampler: Opaque, position: impl IntoIterator<Item = TypeId>, level: Level, has_offset: bool) -> Form {
    Form::new(if sampler.is_shadow { TypeId::FLOAT } else { sampler.texels() }, position)
        .then(level == Level::Lod, TypeId::FLOAT)
        .then(level == Level::Gradient, floats(sampler.axes()))
        .then(level == Level::Gradient, floats(sampler.axes()))
        .then(has_offset, ints(sampler.axes()))
        .maybe(level == Level::Implicit && sampler.has_levels(), TypeId::FLOAT)
}
