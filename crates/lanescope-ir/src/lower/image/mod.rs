//! Image instructions, as arithmetic and plain accesses to the texels. [`crate::image`] has the model.

mod cube;
mod declare;
mod sample;
mod texel;

use std::rc::Rc;

use lanescope_spirv::spec::{ImageOperands, Op as Spv};

use super::index::Inst;
use super::shapes::Kind;
use super::{Handled, Lowerer, Result};
use crate::image::{CUBE_FACES, Dimension, Format, ImageType, Property, Texel};
use crate::op::{Access, Space};
use crate::probe::Purpose;
use crate::scalar::ScalarOp as S;
use crate::{Op, Type, Value};

/// The image that an instruction works on.
#[derive(Clone)]
struct View {
    handle: Value,
    ty: ImageType,
    /// The type in which texels are computed: `f32`, `i32` or `i64`.
    component: Type,
    /// Those that the image may have in this launch. There is at least one.
    formats: Vec<Format>,
    access: Access,
}

/// One level of a view.
#[derive(Clone, Copy)]
struct Level {
    size: [Value; 3],
    start: Value,
}

/// The optional operands of an instruction.
#[derive(Default)]
struct Options {
    /// Or the sample.
    level: Option<Value>,
    least_level: Option<Value>,
    gradients: Option<[Rc<[Value]>; 2]>,
    offset: Option<Rc<[Value]>>,
    /// Two numbers for each texel of a gather.
    offsets: Option<Rc<[Value]>>,
}

impl Lowerer<'_> {
    pub(super) fn image_instruction(&mut self, inst: &Inst) -> Result<Handled> {
        let results = match inst.op {
            Spv::SampledImage => self.concatenated(inst)?,
            Spv::Image => self.scalars(inst, 0)?.iter().take(1).copied().collect(),
            Spv::ConvertHandleToImageINTEL => vec![self.scalar(inst, 0).map(|bits| self.b.bitcast(bits, Type::Ptr))?],
            Spv::ConvertHandleToSamplerINTEL => vec![self.scalar(inst, 0)?],
            Spv::ImageQuerySize | Spv::ImageQuerySizeLod | Spv::ImageQueryLevels | Spv::ImageQuerySamples => {
                self.query_image(inst)?
            }
            Spv::ImageRead | Spv::ImageFetch => self.read_image(inst)?,
            Spv::ImageWrite => return self.write_image(inst).map(|()| Handled::Yes),
            Spv::ImageTexelPointer => vec![self.texel_pointer(inst)?],
            Spv::ImageSampleExplicitLod
            | Spv::ImageSampleDrefExplicitLod
            | Spv::ImageSampleProjExplicitLod
            | Spv::ImageSampleProjDrefExplicitLod
            | Spv::ImageGather
            | Spv::ImageDrefGather => self.sample_image(inst)?,
            _ => return Ok(Handled::No),
        };
        self.define(inst, results)?;
        Ok(Handled::Yes)
    }

    pub(super) fn describe_handle(&self, handle: Value, property: Property) -> Value {
        self.b.emit(Op::Describe(property), property.ty(), &[handle, self.b.int(Type::I32, 0)])
    }

    /// The image of the first operand, for texels whose components have the type `component`.
    fn view(&mut self, inst: &Inst, component: Type) -> Result<View> {
        let image = self.operand(inst.word(0)?)?;
        let ty = if let Kind::Opaque(holds) = self.shapes[image.shape].kind { holds.image() } else { None };
        let ty = ty.ok_or_else(|| inst.invalid("needs an image"))?;
        Ok(self.view_of(image.scalars[0], ty, component))
    }

    fn view_of(&self, handle: Value, ty: ImageType, component: Type) -> View {
        let component = match component {
            Type::I64 => Type::I64,
            float if float.is_float() => Type::F32,
            _ => Type::I32,
        };
        let fits = |format: &Format| (format.texel() == Texel::Float) == component.is_float();
        let bound = self.program.descriptors.iter().flatten().filter_map(|it| Some(it.picture?.format));
        let mut formats: Vec<_> = ty.format.map_or_else(|| bound.collect(), |declared| vec![declared]);
        formats.retain(fits);
        formats.sort_unstable();
        formats.dedup();
        if formats.is_empty() {
            formats.push(Format::usual(if component.is_float() { Texel::Float } else { Texel::Unsigned }));
        }
        let access = Access { volatile: self.variables.has_volatile_image, ..Access::plain(Space::Device) };
        View { handle, ty, component, formats, access }
    }

    fn level(&self, view: &View, level: Value) -> Level {
        let describe = |property| self.b.emit(Op::Describe(property), Type::I32, &[view.handle, level]);
        Level { size: [0, 1, 2].map(|axis| describe(Property::Side(axis))), start: describe(Property::Start) }
    }

    /// Reads the operands from the mask at `index` on. Those that come last concern only the order of accesses.
    fn image_options(&mut self, inst: &Inst, index: usize) -> Result<Options> {
        let mask = ImageOperands::from_bits_truncate(inst.word(index).unwrap_or(0));
        let mut position = index;
        let mut next = |this: &mut Self, flag| {
            position += usize::from(mask.contains(flag));
            mask.contains(flag).then(|| this.scalars(inst, position)).transpose()
        };
        if mask.contains(ImageOperands::BIAS) {
            return Err(inst.invalid("has a bias, which only a level from derivatives takes"));
        }
        let first = |values: Option<Rc<[Value]>>| values.and_then(|values| values.first().copied());
        let level = first(next(self, ImageOperands::LOD)?);
        let gradients = next(self, ImageOperands::GRAD)?.zip(next(self, ImageOperands::GRAD)?).map(Into::into);
        let offset = next(self, ImageOperands::CONST_OFFSET)?.or(next(self, ImageOperands::OFFSET)?);
        let offsets = next(self, ImageOperands::CONST_OFFSETS)?;
        let level = first(next(self, ImageOperands::SAMPLE)?).or(level);
        let least_level = first(next(self, ImageOperands::MIN_LOD)?);
        next(self, ImageOperands::MAKE_TEXEL_AVAILABLE)?;
        next(self, ImageOperands::MAKE_TEXEL_VISIBLE)?;
        let offsets = offsets.or(next(self, ImageOperands::OFFSETS)?);
        Ok(Options { level, least_level, gradients, offset, offsets })
    }

    /// A coordinate or a level in 32 bits. A wider one stays outside the image if it was.
    fn word(&self, value: Value) -> Value {
        let b = &self.b;
        let value = if b.ty(value) == Type::I64 { b.binary(S::UMin, value, u32::MAX) } else { value };
        b.convert(S::SConvert, value, Type::I32)
    }

    fn query_image(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (view, ty) = (self.view(inst, Type::I32)?, self.result_component(inst)?);
        let level = if inst.op == Spv::ImageQuerySizeLod { self.scalar(inst, 1)? } else { self.b.int(Type::I32, 0) };
        let mut numbers = self.level(&view, self.word(level)).size;
        if matches!(inst.op, Spv::ImageQueryLevels | Spv::ImageQuerySamples) {
            numbers[0] = self.describe_handle(view.handle, Property::Levels);
        } else if view.ty.dimension == Dimension::Cube {
            numbers[2] = self.b.binary(S::UDiv, numbers[2], CUBE_FACES);
        }
        Ok(numbers.into_iter().take(self.result_length(inst)?).map(|number| self.b.resize(number, ty)).collect())
    }

    /// The index of the texel that the second operand names, and whether it exists. Where it does not, that is reported.
    fn named_texel(&mut self, inst: &Inst, view: &View, options: &Options, writes: bool) -> Result<(Value, Value)> {
        let (given, count) = (self.scalars(inst, 1)?, view.ty.coordinates());
        let given = given.get(..count).ok_or_else(|| inst.invalid("has too few coordinates"))?;
        let mut at: Vec<_> = given.iter().map(|&coordinate| self.word(coordinate)).collect();
        for (coordinate, &offset) in at.iter_mut().zip(options.offset.iter().flat_map(|offset| offset.iter())) {
            *coordinate = self.b.add(*coordinate, self.word(offset));
        }
        let (b, number) = (&self.b, options.level.map_or(self.b.int(Type::I32, 0), |level| self.word(level)));
        let level = self.level(view, number);
        let has_level = b.ult(number, self.describe_handle(view.handle, Property::Levels));
        let exists = at.iter().zip(level.size).fold(has_level, |all, (&at, side)| b.and(all, b.ult(at, side)));
        let numbers = std::iter::once(&number).chain(&at).map(|&number| self.shown(number, true));
        let shown: Vec<_> = std::iter::once(self.shown(view.handle, false)).chain(numbers).collect();
        self.probe(self.b.not(exists), Purpose::OutsideImage { writes }, &shown);
        Ok((self.texel_index(level, &at), exists))
    }

    fn texel_index(&self, level: Level, at: &[Value]) -> Value {
        let (b, zero) = (&self.b, self.b.int(Type::I32, 0));
        let within = at.iter().zip(level.size).rev().fold(zero, |outer, (&at, side)| b.add(b.mul(outer, side), at));
        b.add(within, level.start)
    }

    fn read_image(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (view, options) = (self.view(inst, self.result_component(inst)?)?, self.image_options(inst, 2)?);
        let (index, exists) = self.named_texel(inst, &view, &options, false)?;
        let texel = self.when(exists, |this| this.load_texels(&view, &[(index, None)]))?;
        self.image_result(inst, &texel)
    }

    /// As many components as the instruction wants, in its type.
    fn image_result(&self, inst: &Inst, texel: &[Value]) -> Result<Vec<Value>> {
        let ty = self.result_component(inst)?;
        let convert = |&value| self.b.convert(if ty.is_float() { S::FConvert } else { S::UConvert }, value, ty);
        Ok(texel.iter().take(self.result_length(inst)?).map(convert).collect())
    }

    fn write_image(&mut self, inst: &Inst) -> Result<()> {
        let texel = self.scalars(inst, 2)?;
        let component = texel.first().map(|&value| self.b.ty(value)).ok_or_else(|| inst.invalid("has no texel"))?;
        let (view, options) = (self.view(inst, component)?, self.image_options(inst, 3)?);
        let (index, exists) = self.named_texel(inst, &view, &options, true)?;
        self.when(exists, |this| this.store_texel(&view, index, &texel)).map(drop)
    }

    fn texel_pointer(&mut self, inst: &Inst) -> Result<Value> {
        let variable = self.operand(inst.word(0)?)?;
        let (shape, pointer) = (self.pointee(&variable)?, self.pointer(inst, 0)?);
        let ty = if let Kind::Opaque(holds) = self.shapes[shape].kind { holds.image() } else { None };
        let ty = ty.ok_or_else(|| inst.invalid("needs a pointer to an image"))?;
        let handle = if self.is_descriptor_pointer(&variable) {
            pointer.address
        } else {
            self.load_scalar(pointer.address, Type::Ptr, pointer.access)
        };
        let Kind::Pointer { pointee: Some(texel), .. } = self.shapes[self.shapes.of(inst.ty)?].kind else {
            return Err(inst.invalid("needs a pointer type"));
        };
        let texel = self.shapes.of(texel)?;
        let view = self.view_of(handle, ty, self.shapes.component(texel)?);
        let options = Options { level: Some(self.scalar(inst, 2)?), ..Options::default() };
        let (index, exists) = self.named_texel(inst, &view, &options, true)?;
        self.texel_exists.insert(inst.id, exists);
        // A function that is given the pointer does not know whether the texel exists, so it must lead nowhere.
        let index = self.b.select(exists, index, -1);
        self.by_format(&view, &view.formats, &mut |this, format| Ok(vec![this.texel_address(&view, format, index)]))
            .map(|address| address[0])
    }
}
