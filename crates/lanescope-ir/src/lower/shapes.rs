//! SPIR-V types with their layout in memory, and how they split into scalars.

use cranelift_entity::{PrimaryMap, entity_impl};
use lanescope_spirv::spec::{Decoration, Op as Spv, StorageClass};
use rustc_hash::FxHashMap;

use super::cooperative::{TensorPart, Tile};
use super::index::Inst;
use super::small_floats::SmallFloat;
use super::{Lowerer, Result};
use crate::interface::{Holds, Number};
use crate::{Error, Type, limits};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShapeId(u32);
entity_impl!(ShapeId);

/// A type with one layout. A matrix type has a shape for each stride that a struct gives it.
#[derive(Clone)]
pub(super) struct Shape {
    pub kind: Kind,
    pub size: u64,
    align: u64,
    pub scalars: u64,
    depth: u32,
}

#[derive(Clone)]
pub(super) enum Kind {
    Void,
    Scalar {
        ty: Type,
        signed: bool,
        /// What the bits of the integer stand for, if that is a float.
        small: Option<SmallFloat>,
    },
    /// A runtime array has no count.
    Sequence {
        role: Role,
        element: ShapeId,
        count: Option<u64>,
        stride: u64,
    },
    Struct {
        id: u32,
        members: Vec<Member>,
    },
    /// The pointee is an id, since it may be declared later. An untyped pointer has none.
    Pointer {
        class: Option<StorageClass>,
        pointee: Option<u32>,
        stride: Option<u64>,
    },
    Function {
        result: ShapeId,
        params: Vec<ShapeId>,
    },
    /// An image is its handle and a sampler its state. A combined one is both.
    Opaque(Holds),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Vector,
    Matrix,
    Array,
    /// The elements that one invocation holds.
    Cooperative(Tile),
    /// The words of what addresses a cooperative matrix in memory.
    Tensor(TensorPart),
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub shape: ShapeId,
    pub offset: u64,
    /// The number of scalars in the members before it.
    pub first_scalar: u64,
}

#[derive(Default)]
pub(super) struct Shapes {
    all: PrimaryMap<ShapeId, Shape>,
    of_type: FxHashMap<u32, Result<ShapeId>>,
    /// For each scalar, vector and matrix of small floats: their format, and the same shape of `f32`.
    small: FxHashMap<ShapeId, (SmallFloat, ShapeId)>,
}

/// An id that no module has, for the type of `f32` that stands in for a type of small floats.
pub(super) fn widened_type(id: u32) -> u32 {
    !id
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.all[id]
    }
}

pub(super) fn number(ty: Type, signed: bool) -> Option<Number> {
    let integer = |unsigned, with_sign| Some(if signed { with_sign } else { unsigned });
    match ty {
        Type::I8 => integer(Number::U8, Number::I8),
        Type::I16 => integer(Number::U16, Number::I16),
        Type::I32 => integer(Number::U32, Number::I32),
        Type::I64 | Type::Ptr => integer(Number::U64, Number::I64),
        Type::F16 => Some(Number::F16),
        Type::F32 => Some(Number::F32),
        Type::F64 => Some(Number::F64),
        Type::Void | Type::Bool => None,
    }
}

impl Shapes {
    pub(super) fn of(&self, id: u32) -> Result<ShapeId> {
        self.of_type.get(&id).cloned().unwrap_or_else(|| Err(Error::new(format!("%{id} is not a type"))))
    }

    pub(super) fn has_small_floats(&self) -> bool {
        !self.small.is_empty()
    }

    pub(super) fn small_floats(&self, shape: ShapeId) -> Option<(SmallFloat, ShapeId)> {
        self.small.get(&shape).copied()
    }

    /// The type in which to show a scalar, given whether the source says that it has a sign.
    pub(super) fn number(&self, shape: ShapeId, is_signed: bool) -> Option<Number> {
        match self[shape].kind {
            Kind::Scalar { small: Some(SmallFloat::BFLOAT), .. } => Some(Number::BF16),
            Kind::Scalar { ty, signed, .. } => number(ty, signed || is_signed),
            _ => None,
        }
    }

    /// The type and byte offset of each scalar.
    pub(super) fn leaves(&self, shape: ShapeId) -> Result<Vec<(Type, u64)>> {
        if self[shape].scalars > limits::VALUE_SCALARS {
            return Err(Error::new(format!("a value has more than {} scalars", limits::VALUE_SCALARS)));
        }
        let mut leaves = Vec::with_capacity(self[shape].scalars as usize);
        self.collect_leaves(shape, 0, &mut leaves);
        Ok(leaves)
    }

    fn collect_leaves(&self, shape: ShapeId, offset: u64, leaves: &mut Vec<(Type, u64)>) {
        match &self[shape].kind {
            _ if self[shape].scalars == 0 => {}
            Kind::Scalar { ty, .. } => leaves.push((*ty, offset)),
            Kind::Sequence { element, count, stride, .. } => {
                for index in 0..count.unwrap_or(0) {
                    self.collect_leaves(*element, offset.saturating_add(index.saturating_mul(*stride)), leaves);
                }
            }
            Kind::Struct { members, .. } => {
                for member in members {
                    self.collect_leaves(member.shape, offset.saturating_add(member.offset), leaves);
                }
            }
            Kind::Opaque(Holds::Sampler) => leaves.push((Type::I64, offset)),
            Kind::Opaque(Holds::Combined(_)) => leaves.extend([(Type::Ptr, offset), (Type::I64, offset + 8)]),
            Kind::Pointer { .. } | Kind::Function { .. } | Kind::Opaque(_) | Kind::Void => {
                leaves.push((Type::Ptr, offset));
            }
        }
    }

    pub(super) fn types(&self, shape: ShapeId) -> Result<Vec<Type>> {
        Ok(self.leaves(shape)?.into_iter().map(|(ty, _)| ty).collect())
    }

    /// The type of a scalar, or of the components of a vector or matrix.
    pub(super) fn component(&self, shape: ShapeId) -> Result<Type> {
        match self[shape].kind {
            Kind::Scalar { ty, .. } => Ok(ty),
            Kind::Pointer { .. } => Ok(Type::Ptr),
            Kind::Sequence { role: Role::Vector | Role::Matrix | Role::Cooperative(_), element, .. } => {
                self.component(element)
            }
            _ => Err(Error::new("a scalar or vector type is needed here")),
        }
    }

    /// Whether it is a signed integer, or a vector of them.
    pub(super) fn is_signed(&self, shape: ShapeId) -> bool {
        match self[shape].kind {
            Kind::Scalar { signed, .. } => signed,
            Kind::Sequence { element, .. } => self.is_signed(element),
            _ => false,
        }
    }

    /// One element or member of a composite, with the index of its first scalar.
    pub(super) fn part(&self, shape: ShapeId, index: u64) -> Option<(ShapeId, u64)> {
        match &self[shape].kind {
            Kind::Sequence { element, count, .. } if Some(index) < *count => {
                Some((*element, index.saturating_mul(self[*element].scalars)))
            }
            Kind::Struct { members, .. } => {
                members.get(index as usize).map(|member| (member.shape, member.first_scalar))
            }
            _ => None,
        }
    }

    /// The type in which to show a buffer: that of a closing runtime array, else of the first member.
    pub(super) fn element_number(&self, shape: ShapeId) -> Option<Number> {
        match &self[shape].kind {
            Kind::Scalar { .. } => self.number(shape, false),
            Kind::Pointer { .. } => Some(Number::U64),
            Kind::Sequence { element, .. } => self.element_number(*element),
            Kind::Struct { members, .. } => {
                let open =
                    members.last().filter(|last| matches!(self[last.shape].kind, Kind::Sequence { count: None, .. }));
                self.element_number(open.or(members.first())?.shape)
            }
            Kind::Void | Kind::Function { .. } | Kind::Opaque(_) => None,
        }
    }

    /// Where the last scalar ends, which may be before the size.
    pub(super) fn data_end(&self, shape: ShapeId) -> Result<u64> {
        let ends = self.leaves(shape)?.into_iter().map(|(ty, offset)| offset.saturating_add(ty.bytes().max(1).into()));
        Ok(ends.max().unwrap_or(0))
    }

    fn leaf(&mut self, kind: Kind, size: u64) -> ShapeId {
        let scalars = match kind {
            Kind::Void => 0,
            Kind::Opaque(Holds::Combined(_)) => 2,
            _ => 1,
        };
        self.all.push(Shape { kind, size, align: size.max(1), scalars, depth: 0 })
    }

    pub(super) fn scalar(&mut self, ty: Type, signed: bool) -> ShapeId {
        self.leaf(Kind::Scalar { ty, signed, small: None }, ty.bytes().into())
    }

    /// Notes a new type if it is of small floats.
    fn add_widened(&mut self, id: u32, shape: ShapeId) {
        let widened = match self[shape].kind {
            Kind::Scalar { small: Some(format), .. } => Some((format, self.scalar(Type::F32, false))),
            Kind::Sequence { role: role @ (Role::Vector | Role::Cooperative(_)), element, count, .. } => {
                self.small_floats(element).map(|(format, element)| (format, self.sequence(role, element, count, None)))
            }
            _ => None,
        };
        self.small.extend(widened.map(|widened| (shape, widened)));
        self.of_type.extend(widened.map(|(_, shape)| (widened_type(id), Ok(shape))));
    }

    pub(super) fn sequence(
        &mut self,
        role: Role,
        element: ShapeId,
        count: Option<u64>,
        stride: Option<u64>,
    ) -> ShapeId {
        let Shape { size, align, scalars, depth, .. } = self[element];
        let (length, stride) = (count.unwrap_or(0), stride.unwrap_or(size));
        // A column of a row-major matrix is longer than the stride between columns.
        let extent = length.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let size = if role == Role::Vector { extent } else { extent.max(length.saturating_mul(stride)) };
        let kind = Kind::Sequence { role, element, count, stride };
        self.all.push(Shape { kind, size, align, scalars: scalars.saturating_mul(length), depth: depth + 1 })
    }

    /// The shape of a struct's member that is a matrix, or an array of them, with a stride of its own.
    fn with_matrix_stride(&mut self, shape: ShapeId, stride: u64, row_major: bool) -> ShapeId {
        match self[shape].kind {
            Kind::Sequence { role: Role::Array, element, count, stride: outer } => {
                let element = self.with_matrix_stride(element, stride, row_major);
                self.sequence(Role::Array, element, count, Some(outer))
            }
            Kind::Sequence { role: Role::Matrix, element: column, count, .. } => match self[column].kind {
                Kind::Sequence { element: scalar, count: rows, .. } if row_major => {
                    let column = self.sequence(Role::Vector, scalar, rows, Some(stride));
                    self.sequence(Role::Matrix, column, count, Some(self[scalar].size))
                }
                _ => self.sequence(Role::Matrix, column, count, Some(stride)),
            },
            _ => shape,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn declare_type(&mut self, inst: &Inst) -> Result<()> {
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
    pub(super) fn stored_bool(&self) -> Type {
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
