//! Types without their qualifiers.

use cranelift_entity::{EntityRef, entity_impl};
use lanescope_source::preprocess::{Location, Symbol};
use rustc_hash::FxHashMap;

use super::{ExprId, ExprKind, List, Qualifier, Scalar, SpirvTypeId, Tree};

/// Equal ids are the same type. So may unequal ones be: see [`Tree::same_type`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StructId(u32);
entity_impl!(StructId, "struct");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct OpenSizeId(u32);
entity_impl!(OpenSizeId, "size");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    /// The format of `debugPrintfEXT`.
    String,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Array(TypeId, ArraySize),
    /// A struct or a block.
    Struct(StructId),
    /// The address of a `buffer_reference` block.
    Reference(StructId),
    Opaque(Opaque),
    CooperativeMatrix(CooperativeMatrix),
    LongVector(LongVector),
    /// `tensorARM`, with its rank.
    Tensor(Scalar, Extent),
    /// `tensorLayoutNV` or `tensorViewNV`, with all of its parameters.
    Addressing {
        is_view: bool,
        parameters: List<Extent>,
    },
    RayQuery,
    AccelerationStructure,
    /// That of a function's name, which a few built-in functions take.
    Function,
    Spirv(SpirvTypeId),
}

/// `vector<float, 8>`, or `coopvecNV<float, 8>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LongVector {
    pub scalar: Scalar,
    pub length: Extent,
    pub is_cooperative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ArraySize {
    Known(Extent),
    /// Declared as `[]`.
    Open(OpenSizeId),
}

/// The length of an array, or a parameter of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Extent {
    /// With `specialized`, the default of a plain specialization constant, and 1 for any other expression.
    pub value: u32,
    pub specialized: Option<ExprId>,
}

/// What the uses of an array that is declared as `[]` tell about its length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OpenSize {
    /// One more than the highest constant index, or 0 if there is none.
    pub reached: u32,
    pub is_variably_indexed: bool,
    /// The length that linking settled on. An array without one is sized at run time.
    pub settled: Option<Extent>,
}

/// A struct that is placed in a block is copied, with the block's layout on its members. So one struct of the source
/// can be several of these, and each is a type of its own in SPIR-V.
#[derive(Clone, Debug)]
pub(crate) struct Struct {
    /// Empty for a struct without a name.
    pub name: Symbol,
    pub members: Vec<Member>,
    /// For a block, the qualifier that it was declared with, which is all that a reference has to go by.
    pub block: Option<Qualifier>,
    pub at: Location,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub name: Symbol,
    pub ty: TypeId,
    pub qualifier: Qualifier,
    pub at: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Opaque {
    pub kind: OpaqueKind,
    /// The type of a texel's components. `Float` for a pure sampler, whose `dimension` is `D2`.
    pub texel: Scalar,
    pub dimension: Dimension,
    pub is_arrayed: bool,
    pub is_shadow: bool,
    pub is_multisampled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OpaqueKind {
    /// `sampler2D`
    Combined,
    /// `texture2D`
    Texture,
    /// `image2D`
    Image,
    /// `sampler` or `samplerShadow`
    Sampler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CooperativeMatrix {
    pub scalar: Scalar,
    pub scope: Extent,
    pub rows: Extent,
    pub columns: Extent,
    /// 0 for A, 1 for B and 2 for an accumulator. The matrices of NVIDIA's first extension have none.
    pub usage: Option<u32>,
}

/// The interner of types. Scalars, vectors and matrices have ids that are computed, so they need no look-up.
pub(crate) struct Types {
    all: Vec<Type>,
    /// The type of the components of each, also through arrays.
    scalars: Vec<Option<Scalar>>,
    ids: FxHashMap<Type, TypeId>,
}

/// The types with the first ids.
const SINGLETONS: [Type; 5] = [Type::Void, Type::String, Type::RayQuery, Type::AccelerationStructure, Type::Function];

impl TypeId {
    pub(crate) const VOID: Self = Self(0);
    pub(crate) const STRING: Self = Self(1);
    pub(crate) const RAY_QUERY: Self = Self(2);
    pub(crate) const ACCELERATION_STRUCTURE: Self = Self(3);
    pub(crate) const FUNCTION: Self = Self(4);
    pub(crate) const BOOL: Self = Self::scalar(Scalar::Bool);
    pub(crate) const INT: Self = Self::scalar(Scalar::Int);
    pub(crate) const UINT: Self = Self::scalar(Scalar::Uint);
    pub(crate) const FLOAT: Self = Self::scalar(Scalar::Float);

    /// Whether it is a scalar, vector or matrix of `bool`, `int`, `uint` or `float`, for which few rules have anything
    /// to check. It takes no look-up.
    #[inline(always)]
    pub(crate) fn is_common(self) -> bool {
        const SCALARS: u32 =
            1 << Scalar::Bool as u32 | 1 << Scalar::Int as u32 | 1 << Scalar::Uint as u32 | 1 << Scalar::Float as u32;
        SCALARS.checked_shr(self.0.wrapping_sub(SINGLETONS.len() as u32) / 16).is_some_and(|rest| rest & 1 == 1)
    }

    pub(crate) const fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A size of 1 gives the scalar.
    pub(crate) const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::matrix(scalar, 1, size)
    }

    /// One column gives the vector.
    pub(crate) const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        Self(SINGLETONS.len() as u32 + scalar as u32 * 16 + (columns as u32 - 1) * 4 + (rows as u32 - 1))
    }
}

impl Default for Types {
    fn default() -> Self {
        let numeric = Scalar::ALL.into_iter().flat_map(|scalar| {
            (0..16).map(move |shape| match (shape / 4 + 1, shape % 4 + 1) {
                (1, 1) => Type::Scalar(scalar),
                (1, size) => Type::Vector(scalar, size),
                (columns, rows) => Type::Matrix { scalar, columns, rows },
            })
        });
        let all: Vec<Type> = SINGLETONS.into_iter().chain(numeric).collect();
        Self { scalars: all.iter().map(|ty| ty.scalar()).collect(), all, ids: FxHashMap::default() }
    }
}

impl Types {
    /// A matrix with one column gives the vector.
    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            Type::RayQuery => TypeId::RAY_QUERY,
            Type::AccelerationStructure => TypeId::ACCELERATION_STRUCTURE,
            Type::Function => TypeId::FUNCTION,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, size) => TypeId::vector(scalar, size),
            Type::Matrix { scalar, columns, rows } => TypeId::matrix(scalar, columns, rows),
            _ => *self.ids.entry(ty).or_insert_with(|| {
                self.scalars.push(if let Type::Array(element, _) = ty {
                    self.scalars[element.index()]
                } else {
                    ty.scalar()
                });
                self.all.push(ty);
                TypeId::new(self.all.len() - 1)
            }),
        }
    }

    #[inline]
    pub(super) fn get(&self, ty: TypeId) -> &Type {
        &self.all[ty.index()]
    }
}

impl Type {
    /// The type of the components of a scalar, or of any kind of vector or matrix.
    pub(crate) fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } => Some(scalar),
            Self::CooperativeMatrix(matrix) => Some(matrix.scalar),
            Self::LongVector(vector) => Some(vector.scalar),
            _ => None,
        }
    }

    /// Whether it can only be named and passed on.
    pub(crate) fn is_opaque(self) -> bool {
        matches!(
            self,
            Self::Opaque(_) | Self::Tensor(..) | Self::RayQuery | Self::AccelerationStructure | Self::Function
        )
    }

    pub(crate) fn is_nv_matrix(self) -> bool {
        matches!(self, Self::CooperativeMatrix(CooperativeMatrix { usage: None, .. }))
    }

    pub(crate) fn is_cooperative(self) -> bool {
        matches!(self, Self::CooperativeMatrix(_) | Self::LongVector(LongVector { is_cooperative: true, .. }))
    }

    /// The number of components of a vector, or of a long one that no specialization constant sizes.
    pub(crate) fn fixed_length(self) -> Option<u32> {
        match self {
            Self::Vector(_, size) => Some(size.into()),
            Self::LongVector(LongVector { length, is_cooperative: false, .. }) if length.specialized.is_none() => {
                Some(length.value)
            }
            _ => None,
        }
    }

    /// The number of components of a scalar or vector.
    pub(crate) fn vector_size(self) -> Option<u8> {
        match self {
            Self::Scalar(_) => Some(1),
            Self::Vector(_, size) => Some(size),
            _ => None,
        }
    }
}

impl CooperativeMatrix {
    pub(crate) fn extents(self) -> [Extent; 3] {
        [self.scope, self.rows, self.columns]
    }
}

impl Extent {
    pub(crate) fn fixed(value: u32) -> Self {
        Self { value, specialized: None }
    }
}

impl Tree {
    /// None for an array that is still open, or is sized at run time.
    pub(crate) fn extent(&self, size: ArraySize) -> Option<Extent> {
        match size {
            ArraySize::Known(extent) => Some(extent),
            ArraySize::Open(open) => self[open].settled,
        }
    }

    /// The type without any of its array dimensions.
    pub(crate) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    /// Also for an array of blocks.
    pub(crate) fn is_block(&self, ty: TypeId) -> bool {
        matches!(self[self.innermost(ty)], Type::Struct(id) if self[id].block.is_some())
    }

    /// The type of the components, also through arrays.
    #[inline(always)]
    pub(crate) fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        self.types.scalars[ty.index()]
    }

    /// Whether the test holds for the type or for any element or member at any depth. References are not followed.
    pub(crate) fn contains(&self, ty: TypeId, test: &impl Fn(Type) -> bool) -> bool {
        test(self[ty])
            || match self[ty] {
                Type::Array(element, _) => self.contains(element, test),
                Type::Struct(id) => self[id].members.iter().any(|member| self.contains(member.ty, test)),
                _ => false,
            }
    }

    /// How many values a constant of the type has. A cooperative matrix has one, and so has a vector whose
    /// specialized length is 0 by default.
    pub(crate) fn component_count(&self, ty: TypeId) -> usize {
        match self[ty] {
            Type::Vector(_, size) => size.into(),
            Type::LongVector(vector) => vector.length.value.max(1) as usize,
            Type::Matrix { columns, rows, .. } => (columns * rows).into(),
            Type::Array(element, size) => {
                self.component_count(element).saturating_mul(self.extent(size).map_or(0, |size| size.value as usize))
            }
            Type::Struct(id) => {
                self[id].members.iter().fold(0, |sum, member| sum.saturating_add(self.component_count(member.ty)))
            }
            _ => 1,
        }
    }

    /// Structs are the same if their names and those of their members are, whatever their layout and unit.
    #[inline]
    pub(crate) fn same_type(&self, first: TypeId, second: TypeId) -> bool {
        first == second || self.same_structure(first, second)
    }

    fn same_structure(&self, first: TypeId, second: TypeId) -> bool {
        match (self[first], self[second]) {
            (Type::Array(first, first_size), Type::Array(second, second_size)) => {
                let same_size = match (self.extent(first_size), self.extent(second_size)) {
                    (Some(first), Some(second)) => self.same_extent(first, second),
                    (first, second) => first == second,
                };
                same_size && self.same_type(first, second)
            }
            (Type::Struct(first), Type::Struct(second)) => {
                let (first, second) = (&self[first], &self[second]);
                let same_member = |(a, b): (&Member, &Member)| a.name == b.name && self.same_type(a.ty, b.ty);
                first.name == second.name
                    && first.members.len() == second.members.len()
                    && first.members.iter().zip(&second.members).all(same_member)
            }
            // Only by name, since a reference can be a member of its own block.
            (Type::Reference(first), Type::Reference(second)) => self[first].name == self[second].name,
            (Type::CooperativeMatrix(first), Type::CooperativeMatrix(second)) => {
                (first.scalar, first.usage) == (second.scalar, second.usage)
                    && self.same_parameters(&first.extents(), &second.extents())
            }
            (Type::LongVector(first), Type::LongVector(second)) => {
                (first.scalar, first.is_cooperative) == (second.scalar, second.is_cooperative)
                    && self.same_parameters(&[first.length], &[second.length])
            }
            (Type::Tensor(scalar, first), Type::Tensor(other, second)) => {
                scalar == other && self.same_parameters(&[first], &[second])
            }
            // Their numbers of parameters tell a layout from a view.
            (Type::Addressing { parameters: first, .. }, Type::Addressing { parameters: second, .. }) => {
                first.len() == second.len() && self.same_parameters(&self[first], &self[second])
            }
            _ => false,
        }
    }

    /// Here two expressions are different even if they are written alike.
    fn same_parameters(&self, first: &[Extent], second: &[Extent]) -> bool {
        let is_named =
            |extent: Extent| extent.specialized.is_none_or(|it| matches!(self[it].kind, ExprKind::Variable(_)));
        first
            .iter()
            .zip(second)
            .all(|(&first, &second)| first == second || is_named(first) && self.same_extent(first, second))
    }

    pub(crate) fn same_extent(&self, first: Extent, second: Extent) -> bool {
        first.value == second.value
            && match (first.specialized, second.specialized) {
                (Some(first), Some(second)) => self.same_formula(first, second),
                (first, second) => first == second,
            }
    }

    /// Whether two expressions of specialization constants are written alike.
    fn same_formula(&self, first: ExprId, second: ExprId) -> bool {
        match (self[first].kind, self[second].kind) {
            _ if first == second => true,
            (ExprKind::Variable(first), ExprKind::Variable(second)) => first == second,
            (ExprKind::Constant(first, _), ExprKind::Constant(second, _)) => self[first] == self[second],
            (ExprKind::Convert(first), ExprKind::Convert(second)) => self.same_formula(first, second),
            (ExprKind::Unary(op, first), ExprKind::Unary(other, second)) => {
                op == other && self.same_formula(first, second)
            }
            (ExprKind::Binary(op, a, b), ExprKind::Binary(other, c, d)) => {
                op == other && self.same_formula(a, c) && self.same_formula(b, d)
            }
            (ExprKind::Index(a, b), ExprKind::Index(c, d)) => self.same_formula(a, c) && self.same_formula(b, d),
            _ => false,
        }
    }
}
