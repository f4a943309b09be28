//! The dialect's types.

use super::{AttributeId, Decoration, Name, Tree, TypeId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// MLIR's `none`, and the result of a function that has none.
    Void,
    Bool,
    Integer {
        width: u32,
        sign: Sign,
    },
    Float(Float),
    Vector {
        element: TypeId,
        count: u32,
    },
    Matrix {
        column: TypeId,
        count: u32,
    },
    Array {
        element: TypeId,
        length: Length,
        stride: Option<u32>,
    },
    Struct(Box<Structure>),
    /// A struct whose members are in [`Tree::bodies`].
    Named(Name),
    Pointer {
        pointee: TypeId,
        class: u32,
        stride: Option<u32>,
    },
    Function {
        parameters: Box<[TypeId]>,
        result: TypeId,
    },
    /// The fields are the literal operands of `OpTypeImage`.
    Image {
        element: TypeId,
        fields: Box<[u32]>,
    },
    SampledImage(TypeId),
    Cooperative {
        element: TypeId,
        rows: u32,
        columns: u32,
        scope: u32,
        usage: u32,
    },
    /// MLIR's own tensor, which only gives the shape of a `dense` attribute.
    Tensor {
        element: TypeId,
        shape: Box<[u32]>,
    },
    /// Without a shape it has no rank. A size of 0 is not known.
    ArmTensor {
        element: TypeId,
        shape: Option<Box<[u32]>>,
    },
    /// Any other type of the grammar. The last literal may be a dictionary of decorations.
    Other {
        opcode: u32,
        literals: Box<[AttributeId]>,
    },
}

/// SPIR-V has one type for signless and unsigned integers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sign {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Float {
    pub name: &'static str,
    pub width: u32,
    pub fraction_bits: u32,
    /// SPIR-V's `FPEncoding`, for all but the formats of IEEE 754.
    pub encoding: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    /// That of a specialization constant.
    Symbol(Name),
    Runtime,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Structure {
    pub members: Vec<TypeId>,
    /// Each with its member's index, in the order of the members.
    pub member_decorations: Vec<(u32, Decoration)>,
    pub decorations: Vec<Decoration>,
}

impl Float {
    pub(crate) const F32: Self = Self { name: "f32", width: 32, fraction_bits: 23, encoding: None };
    pub(crate) const F64: Self = Self { name: "f64", width: 64, fraction_bits: 52, encoding: None };
    pub(crate) const E4M3: Self = Self { name: "f8E4M3FN", width: 8, fraction_bits: 3, encoding: Some(4214) };
    pub(crate) const ALL: [Self; 6] = [
        Self::F32,
        Self { name: "f16", width: 16, fraction_bits: 10, encoding: None },
        Self::F64,
        Self { name: "bf16", width: 16, fraction_bits: 7, encoding: Some(0) },
        Self::E4M3,
        Self { name: "f8E5M2", width: 8, fraction_bits: 2, encoding: Some(4215) },
    ];
}

impl Tree {
    pub(crate) fn integer_type(&mut self, width: u32) -> TypeId {
        self.types.add(Type::Integer { width, sign: Sign::Signless })
    }

    /// A vector of these elements if the model is a vector, and otherwise the element itself.
    pub(crate) fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        if let Type::Vector { count, .. } = self.types[model] {
            self.types.add(Type::Vector { element, count })
        } else {
            element
        }
    }

    pub(crate) fn structure(&self, ty: TypeId) -> Option<&Structure> {
        match &self.types[ty] {
            Type::Struct(structure) => Some(structure),
            Type::Named(name) => self.bodies.get(name),
            _ => None,
        }
    }

    /// The type of the numbers in a vector or a cooperative matrix. Any other type is its own.
    pub(crate) fn scalar(&self, ty: TypeId) -> TypeId {
        match self.types[ty] {
            Type::Vector { element, .. } | Type::Cooperative { element, .. } => element,
            _ => ty,
        }
    }

    /// The length of a vector, and 1 for any other type.
    pub(crate) fn components(&self, ty: TypeId) -> u32 {
        if let Type::Vector { count, .. } = self.types[ty] { count } else { 1 }
    }

    /// The bits in a boolean or a number.
    pub(crate) fn width(&self, ty: TypeId) -> Option<u32> {
        match self.types[ty] {
            Type::Bool => Some(1),
            Type::Integer { width, .. } | Type::Float(Float { width, .. }) => Some(width),
            _ => None,
        }
    }

    pub(crate) fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let Type::Pointer { pointee, .. } = self.types[ty] { Some(pointee) } else { None }
    }

    pub(crate) fn storage_class(&self, ty: TypeId) -> Option<u32> {
        if let Type::Pointer { class, .. } = self.types[ty] { Some(class) } else { None }
    }

    /// How many parts a composite has, if its type tells.
    pub(crate) fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.types[ty] {
            Type::Vector { count, .. }
            | Type::Matrix { count, .. }
            | Type::Array { length: Length::Fixed(count), .. } => Some(count),
            _ => self.structure(ty).map(|structure| structure.members.len() as u32),
        }
    }

    /// The type of a composite's part. Only a struct minds the index.
    pub(crate) fn part(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        match self.types[ty] {
            Type::Vector { element, .. } | Type::Array { element, .. } | Type::Cooperative { element, .. } => {
                Some(element)
            }
            Type::Matrix { column, .. } => Some(column),
            _ => self.structure(ty)?.members.get(index as usize).copied(),
        }
    }

    /// The element and the sizes of a type that a `dense` attribute may have.
    pub(crate) fn dense_shape(&self, ty: TypeId) -> Option<(TypeId, Vec<u32>)> {
        match self.types[ty] {
            Type::Vector { element, count } => Some((element, vec![count])),
            Type::Cooperative { element, rows, columns, .. } => Some((element, vec![rows, columns])),
            Type::Tensor { element, ref shape } | Type::ArmTensor { element, shape: Some(ref shape) } => {
                Some((element, shape.to_vec()))
            }
            _ => None,
        }
    }

    /// The parameters and the result of a function type.
    pub(crate) fn signature(&self, ty: TypeId) -> Option<(&[TypeId], TypeId)> {
        if let Type::Function { parameters, result } = &self.types[ty] { Some((parameters, *result)) } else { None }
    }
}
