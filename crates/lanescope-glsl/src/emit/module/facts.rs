//! What can be asked about a type. Each answer is ready when the type is made.

use bitflags::bitflags;
use lanescope_spirv::spec::StorageClass;

use super::{Builder, Id, Kind, Narrow};
use crate::tree::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::emit) enum Shape {
    Scalar(Scalar),
    Vector(Id, u32),
    /// The type of the columns, and their number.
    Matrix(Id, u32),
    /// The type of the elements, and the constant that holds the length unless that is known only at run time.
    Array(Id, Option<Id>),
    /// A range of the fields.
    Struct(u32, u32),
    /// A forward pointer has no pointee yet.
    Pointer(StorageClass, Id),
    Image {
        has_format: bool,
    },
    SampledImage(Id),
    Sampler,
    /// The type of the components, and the constant that holds their number.
    VectorById(Id, Id),
    /// A tensor, a ray query or an acceleration structure.
    Handle,
    /// The type of the components, then the scope, rows, columns and use. NVIDIA's kind has no use.
    CooperativeMatrix(Id, [Id; 4]),
    Other,
}

impl Shape {
    pub(in crate::emit) fn is_vector(self) -> bool {
        matches!(self, Self::Vector(..) | Self::VectorById(..))
    }
}

#[derive(Clone, Copy)]
pub(in crate::emit) struct Field {
    pub ty: Id,
    pub offset: Option<u32>,
    pub matrix_stride: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub shape: Shape,
    /// The narrow scalars anywhere in a value of the type.
    pub holds: Narrow,
    pub contents: Contents,
    /// What is left when vectors, matrices, arrays and pointers are taken off.
    pub core: Core,
    pub largest_scalar_bytes: u8,
    /// 0 for all but an array in a block.
    pub stride: u32,
    /// The pointer to it in a function's own memory, which is asked for all the time.
    pub local_pointer: Id,
}

bitflags! {
    /// What else is anywhere in a value of a type.
    #[derive(Clone, Copy)]
    pub(super) struct Contents: u8 {
        const BOOL = 1;
        const POINTER = 1 << 1;
        const OPAQUE = 1 << 2;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Core {
    Scalar(Scalar),
    Struct,
    Other,
}

pub(super) const NO_FACTS: Facts = Facts {
    shape: Shape::Other,
    holds: Narrow::empty(),
    contents: Contents::empty(),
    core: Core::Other,
    largest_scalar_bytes: 0,
    stride: 0,
    local_pointer: Id::NONE,
};

impl Builder {
    #[inline(always)]
    pub(in crate::emit) fn shape(&self, ty: Id) -> Shape {
        self.facts(ty).shape
    }

    #[inline(always)]
    pub(in crate::emit) fn shape_of(&self, value: Id) -> Shape {
        self.shape(self.type_of(value))
    }

    /// The type of a component, column, element or field, or the pointee. The index matters only for a struct.
    #[inline]
    pub(in crate::emit) fn part(&self, ty: Id, index: u32) -> Id {
        match self.shape(ty) {
            Shape::Vector(part, _)
            | Shape::Matrix(part, _)
            | Shape::Array(part, _)
            | Shape::Pointer(_, part)
            | Shape::VectorById(part, _)
            | Shape::CooperativeMatrix(part, _) => part,
            Shape::Struct(..) => self.fields(ty).get(index as usize).map_or(Id::NONE, |field| field.ty),
            _ => ty,
        }
    }

    /// 1 for a type without parts. An array with a specialized length counts as in its default.
    #[inline]
    pub(in crate::emit) fn part_count(&self, ty: Id) -> u32 {
        match self.shape(ty) {
            Shape::Vector(_, count) | Shape::Matrix(_, count) | Shape::Struct(_, count) => count,
            Shape::Array(_, Some(length)) | Shape::VectorById(_, length) => self.low_word(length),
            _ => 1,
        }
    }

    /// The type of the components of a scalar, vector, matrix or array of such.
    pub(in crate::emit) fn scalar(&self, ty: Id) -> Option<Scalar> {
        match self.facts(ty).core {
            Core::Scalar(scalar) => Some(scalar),
            Core::Other if let Shape::VectorById(component, _) = self.shape(ty) => self.scalar(component),
            Core::Struct | Core::Other => None,
        }
    }

    pub(in crate::emit) fn holds_bool(&self, ty: Id) -> bool {
        self.facts(ty).contents.contains(Contents::BOOL)
    }

    pub(in crate::emit) fn holds_opaque(&self, ty: Id) -> bool {
        self.facts(ty).contents.contains(Contents::OPAQUE)
    }

    pub(in crate::emit) fn holds_pointer(&self, ty: Id) -> bool {
        self.facts(ty).contents.contains(Contents::POINTER)
    }

    pub(in crate::emit) fn narrow_scalars(&self, ty: Id) -> Narrow {
        self.facts(ty).holds
    }

    pub(super) fn fields(&self, ty: Id) -> &[Field] {
        match self.shape(ty) {
            Shape::Struct(first, count) => &self.types.fields[first as usize..][..count as usize],
            _ => &[],
        }
    }

    #[inline(always)]
    pub(super) fn facts(&self, ty: Id) -> &Facts {
        &self.types.facts[self.type_index(ty)]
    }

    pub(super) fn facts_mut(&mut self, ty: Id) -> &mut Facts {
        let index = self.type_index(ty);
        &mut self.types.facts[index]
    }

    #[inline(always)]
    fn type_index(&self, ty: Id) -> usize {
        if let Kind::Type(index) = self.kind(ty) { index as usize } else { 0 }
    }

    pub(super) fn derive_facts(&self, shape: Shape) -> Facts {
        let mut facts = Facts { shape, ..NO_FACTS };
        let mut include = |part: &Facts| {
            facts.holds |= part.holds;
            facts.contents |= part.contents;
            facts.largest_scalar_bytes = facts.largest_scalar_bytes.max(part.largest_scalar_bytes);
        };
        match shape {
            Shape::Scalar(scalar) => Facts {
                holds: Narrow::of(scalar),
                contents: if scalar == Scalar::Bool { Contents::BOOL } else { Contents::empty() },
                core: Core::Scalar(scalar),
                largest_scalar_bytes: (scalar.bits() / 8) as u8,
                ..facts
            },
            Shape::Vector(part, _) | Shape::Matrix(part, _) | Shape::Array(part, _) => {
                include(self.facts(part));
                Facts { core: self.facts(part).core, ..facts }
            }
            Shape::Struct(first, count) => {
                for field in &self.types.fields[first as usize..][..count as usize] {
                    include(self.facts(field.ty));
                }
                Facts { core: Core::Struct, ..facts }
            }
            Shape::Pointer(_, pointee) => {
                Facts { core: self.facts(pointee).core, contents: Contents::POINTER, largest_scalar_bytes: 8, ..facts }
            }
            Shape::Image { .. } | Shape::SampledImage(_) | Shape::Sampler | Shape::Handle => {
                Facts { contents: Contents::OPAQUE, ..facts }
            }
            Shape::CooperativeMatrix(..) | Shape::VectorById(..) | Shape::Other => facts,
        }
    }
}
