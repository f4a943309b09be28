//! SPIR-V types with their layout in memory, and how they split into scalars.

mod declare;

use cranelift_entity::{PrimaryMap, entity_impl};
use lanescope_spirv::spec::StorageClass;
use rustc_hash::FxHashMap;

use super::Result;
use super::cooperative::{TensorPart, Tile};
use super::small_floats::SmallFloat;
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

    /// Of a value, which cannot be as large as a variable.
    pub(super) fn scalar_count(&self, shape: ShapeId) -> Result<usize> {
        if self[shape].scalars > limits::VALUE_SCALARS {
            return Err(Error::new(format!("a value has more than {} scalars", limits::VALUE_SCALARS)));
        }
        Ok(self[shape].scalars as usize)
    }

    /// The type and byte offset of each scalar.
    pub(super) fn leaves(&self, shape: ShapeId) -> Result<Vec<(Type, u64)>> {
        let mut leaves = Vec::with_capacity(self.scalar_count(shape)?);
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
            Kind::Opaque(Holds::Combined(_)) => {
                leaves.extend([(Type::Ptr, offset), (Type::I64, offset.saturating_add(8))]);
            }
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
