//! From the instructions that declare types to their shapes.

use lanescope_spirv::spec::{Decoration, Op as Spv, StorageClass};

use super::{Kind, Member, Role, Shape, ShapeId, Shapes};
use crate::interface::Holds;
use crate::lower::index::Inst;
use crate::lower::small_floats::SmallFloat;
use crate::lower::{Lowerer, Result};
use crate::{Error, Type, limits};

impl Lowerer<'_> {
    pub(in crate::lower) fn declare_type(&mut self, inst: &Inst) -> Result<()> {
        let id = if inst.op == Spv::TypeForwardPointer { inst.word(0)? } else { inst.id };
        let mut shape = self.shape(inst).map_err(|error| error.or_at(inst.offset));
        if shape.as_ref().is_ok_and(|&shape| self.shapes[shape].depth > limits::TYPE_DEPTH) {
            shape = Err(inst.invalid(&format!("nests types more than {} deep", limits::TYPE_DEPTH)));
        }
        // Structs may already hold the shape that a forward pointer made, so that one is filled in.
        if let (Some(&Ok(forward)), Ok(full), Spv::TypePointer) = (self.shapes.of_type.get(&id), &shape, inst.op)
            && matches!(self.shapes[forward].kind, Kind::Pointer { .. })
        {
            self.shapes.all[forward] = self.shapes[*full].clone();
        }
        if let Ok(shape) = shape {
            self.shapes.add_widened(id, shape);
        }
        self.shapes.of_type.insert(id, shape);
        Ok(())
    }

    fn shape(&mut self, inst: &Inst) -> Result<ShapeId> {
        let stride = self.index.decoration(inst.id, Decoration::ArrayStride).map(u64::from);
        let pointer = |shapes: &mut Shapes, class, pointee| {
            shapes.leaf(Kind::Pointer { class: StorageClass::from_u32(class), pointee, stride }, 8)
        };
        Ok(match (inst.op, inst.words) {
            (Spv::TypeVoid, _) => self.shapes.leaf(Kind::Void, 0),
            (Spv::TypeBool, _) => self
                .shapes
                .leaf(Kind::Scalar { ty: Type::Bool, signed: false, small: None }, self.stored_bool().bytes().into()),
            (Spv::TypeInt, &[bits, signed]) => {
                let ty = Type::int(bits).ok_or_else(|| Error::unsupported(format!("OpTypeInt with {bits} bits")))?;
                self.shapes.scalar(ty, signed != 0)
            }
            (Spv::TypeFloat, &[bits]) => {
                let ty =
                    Type::float(bits).ok_or_else(|| Error::unsupported(format!("OpTypeFloat with {bits} bits")))?;
                self.shapes.scalar(ty, false)
            }
            (Spv::TypeFloat, &[bits, encoding]) => {
                let unknown = || Error::unsupported(format!("OpTypeFloat with {bits} bits in the encoding {encoding}"));
                let format = SmallFloat::new(bits, encoding).ok_or_else(unknown)?;
                let ty = format.storage();
                self.shapes.leaf(Kind::Scalar { ty, signed: false, small: Some(format) }, ty.bytes().into())
            }
            (Spv::TypeCooperativeMatrixKHR | Spv::TypeCooperativeMatrixNV, _) => self.cooperative_shape(inst)?,
            (Spv::TypeTensorLayoutNV | Spv::TypeTensorViewNV, _) => self.tensor_shape(inst)?,
            // Copies finish at once, so an event says nothing.
            (Spv::TypeEvent, _) => self.shapes.scalar(Type::I64, false),
            (Spv::TypeVector, &[element, count]) => self.vector_shape(inst, element, count.into())?,
            (Spv::TypeMatrix, &[column, count]) => match self.shapes[self.shapes.of(column)?].kind {
                Kind::Sequence { role: Role::Vector, count: Some(2..=4), .. } if (2..=4).contains(&count) => {
                    self.shapes.sequence(Role::Matrix, self.shapes.of(column)?, Some(count.into()), None)
                }
                _ => return Err(inst.invalid("needs 2 to 4 columns of 2 to 4 components")),
            },
            (Spv::TypeArray, &[element, length]) => {
                let (element, count) = (self.stored_shape(element)?, self.literal(length)?);
                self.shapes.sequence(Role::Array, element, Some(count), stride)
            }
            (Spv::TypeRuntimeArray, &[element]) => {
                self.shapes.sequence(Role::Array, self.stored_shape(element)?, None, stride)
            }
            (Spv::TypeStruct, _) => self.struct_shape(inst)?,
            (Spv::TypePointer, &[class, pointee]) => pointer(&mut self.shapes, class, Some(pointee)),
            (Spv::TypeUntypedPointerKHR, &[class]) | (Spv::TypeForwardPointer, &[_, class]) => {
                pointer(&mut self.shapes, class, None)
            }
            (Spv::TypeFunction, &[result, ref params @ ..]) => {
                let params = params.iter().map(|&param| self.shapes.of(param)).collect::<Result<_>>()?;
                self.shapes.leaf(Kind::Function { result: self.shapes.of(result)?, params }, 8)
            }
            (Spv::TypeImage, _) => self.shapes.leaf(Kind::Opaque(Holds::Image(self.image_type(inst)?)), 8),
            (Spv::TypeSampler, _) => self.shapes.leaf(Kind::Opaque(Holds::Sampler), 8),
            (Spv::TypeSampledImage, &[image]) => match self.shapes[self.shapes.of(image)?].kind {
                Kind::Opaque(Holds::Image(ty)) => self.shapes.leaf(Kind::Opaque(Holds::Combined(ty)), 16),
                _ => return Err(inst.invalid("needs an image type")),
            },
            _ => return Err(Error::unsupported(inst.name)),
        })
    }

    /// The integer type that holds a boolean in memory.
    pub(in crate::lower) fn stored_bool(&self) -> Type {
        if self.index.is_kernel { Type::I8 } else { Type::I32 }
    }

    /// The shape of a type inside an array or struct.
    fn stored_shape(&self, id: u32) -> Result<ShapeId> {
        let shape = self.shapes.of(id)?;
        if self.index.has_short_pointers && matches!(self.shapes[shape].kind, Kind::Pointer { .. }) {
            return Err(Error::unsupported("a pointer inside an array or struct, under Physical32 addressing,"));
        }
        Ok(shape)
    }

    fn vector_shape(&mut self, inst: &Inst, element: u32, count: u64) -> Result<ShapeId> {
        let element = self.shapes.of(element)?;
        if count == 0 || !matches!(self.shapes[element].kind, Kind::Scalar { .. } | Kind::Pointer { .. }) {
            return Err(inst.invalid("needs at least one component, of a scalar type"));
        }
        let vector = self.shapes.sequence(Role::Vector, element, Some(count), None);
        if self.index.is_kernel {
            let shape = &mut self.shapes.all[vector];
            shape.size = shape.size.next_power_of_two();
            shape.align = shape.size;
        }
        Ok(vector)
    }

    fn struct_shape(&mut self, inst: &Inst) -> Result<ShapeId> {
        let (index, packed) = (self.index, self.index.has(inst.id, Decoration::CPacked));
        let mut whole = Shape { kind: Kind::Void, size: 0, align: 1, scalars: 0, depth: 1 };
        let mut members = Vec::new();
        let round_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        for (number, &ty) in inst.words.iter().enumerate() {
            let mut shape = self.stored_shape(ty)?;
            if let Some(stride) = index.member_decoration(inst.id, number, Decoration::MatrixStride) {
                shape = self.shapes.with_matrix_stride(
                    shape,
                    stride.into(),
                    index.member_has(inst.id, number, Decoration::RowMajor),
                );
            }
            let part = &self.shapes[shape];
            let align = if packed { 1 } else { part.align };
            let stated = index.member_decoration(inst.id, number, Decoration::Offset);
            let offset = stated.map_or_else(|| round_up(whole.size, align), u64::from);
            members.push(Member { shape, offset, first_scalar: whole.scalars });
            whole.size = whole.size.max(offset.saturating_add(part.size));
            whole.align = whole.align.max(align);
            whole.scalars = whole.scalars.saturating_add(part.scalars);
            whole.depth = whole.depth.max(part.depth + 1);
        }
        whole.size = round_up(whole.size, whole.align);
        Ok(self.shapes.all.push(Shape { kind: Kind::Struct { id: inst.id, members }, ..whole }))
    }
}
