//! Types, interned, with C's layout.

use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use lanescope_source::preprocess::Symbol;
use rustc_hash::FxHashMap;

use super::{ClassId, EnumId, Handle, Scalar, TypeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    /// The type of `nullptr`, which is held as a `ulong`.
    Null,
    Scalar(Scalar),
    /// Of 2 to 4 lanes. A packed one has the alignment of its scalar and no padding.
    Vector {
        scalar: Scalar,
        length: u8,
        is_packed: bool,
    },
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    /// Held as its scalar.
    Atomic(Scalar),
    Enum(EnumId),
    Class(ClassId),
    /// The qualifiers of the elements are those of the array.
    Array {
        element: TypeId,
        length: Option<u64>,
    },
    /// The pointee has an address space, unless it is a function.
    Pointer(Qualified),
    Reference {
        to: Qualified,
        is_rvalue: bool,
    },
    Function {
        result: TypeId,
        parameters: Rc<[TypeId]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Qualified {
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub space: Option<Space>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Thread,
    Threadgroup,
    Device,
    Constant,
}

/// What the layout of a class says. It has no fields and size 0 until it is complete.
#[derive(Clone, Debug, Default)]
pub(crate) struct Class {
    pub name: Symbol,
    pub is_union: bool,
    /// The bases come first. A base with no fields takes no room, so it shares its offset with what follows.
    pub fields: Vec<Field>,
    pub layout: Layout,
    pub handle: Option<Handle>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// Empty for a base, and for an anonymous struct or union.
    pub name: Symbol,
    pub ty: TypeId,
    /// `alignas` and `packed` may move it from its natural place.
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: u64,
    pub align: u64,
}

pub(crate) struct Types {
    list: PrimaryMap<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    depths: PrimaryMap<TypeId, u32>,
    pub classes: PrimaryMap<ClassId, Class>,
    /// The type that holds each enum.
    pub enums: PrimaryMap<EnumId, Scalar>,
}

impl Default for Types {
    fn default() -> Self {
        let (list, depths, classes, enums) = Default::default();
        let mut types = Self { list, ids: FxHashMap::default(), depths, classes, enums };
        for ty in [Type::Void, Type::Null].into_iter().chain(Scalar::ALL.map(Type::Scalar)) {
            types.intern(ty);
        }
        types
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.list[id]
    }
}

impl TypeId {
    pub(crate) const VOID: Self = Self(0);
    pub(crate) const NULL: Self = Self(1);
    pub(crate) const BOOL: Self = Self::of(Scalar::Bool);

    pub(crate) const fn of(scalar: Scalar) -> Self {
        Self(2 + scalar as u32)
    }

    pub(crate) fn plain(self) -> Qualified {
        Qualified { ty: self, qualifiers: Qualifiers::default() }
    }

    /// Whatever is in constant memory is `const`.
    pub(crate) fn in_space(self, space: Space) -> Qualified {
        let qualifiers = Qualifiers { is_const: space == Space::Constant, is_volatile: false, space: Some(space) };
        Qualified { ty: self, qualifiers }
    }
}

impl Qualifiers {
    pub(crate) fn union(self, other: Self) -> Self {
        let space = self.space.or(other.space);
        let is_const = self.is_const || other.is_const || space == Some(Space::Constant);
        Self { is_const, is_volatile: self.is_volatile || other.is_volatile, space }
    }

    /// Whether it has every `const` and `volatile` of the other.
    pub(crate) fn includes(self, other: Self) -> bool {
        self.is_const >= other.is_const && self.is_volatile >= other.is_volatile
    }

    /// Without `thread`, which is what no address space means.
    pub(crate) fn unplaced(self) -> Self {
        Self { space: self.space.filter(|&space| space != Space::Thread), ..self }
    }

    /// How many of `const` and `volatile` it has that the other lacks.
    pub(crate) fn added_to(self, other: Self) -> u8 {
        u8::from(self.is_const && !other.is_const) + u8::from(self.is_volatile && !other.is_volatile)
    }
}

impl Qualified {
    /// In thread memory, unless it has an address space.
    pub(crate) fn placed(self) -> Self {
        Self { qualifiers: Qualifiers { space: Some(self.space()), ..self.qualifiers }, ..self }
    }

    pub(crate) fn space(self) -> Space {
        self.qualifiers.space.unwrap_or(Space::Thread)
    }

    pub(crate) fn with_type(self, ty: TypeId) -> Self {
        Self { ty, ..self }
    }
}

impl Space {
    pub(crate) fn name(self) -> &'static str {
        ["thread", "threadgroup", "device", "constant"][self as usize]
    }
}

impl Types {
    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| {
            let deepest_part = match *ty {
                Type::Pointer(to) | Type::Reference { to, .. } => Some(self.depths[to.ty]),
                Type::Array { element, .. } => Some(self.depths[element]),
                Type::Function { result, ref parameters } => {
                    parameters.iter().chain([&result]).map(|&part| self.depths[part]).max()
                }
                _ => None,
            };
            self.depths.push(deepest_part.map_or(0, |depth| depth + 1));
            self.list.push(ty.clone())
        })
    }

    /// The most pointers, references, arrays and functions on a way into the type. A class ends the way.
    pub(crate) fn depth(&self, ty: TypeId) -> u32 {
        self.depths[ty]
    }

    /// A vector that is not packed, or for one lane, the scalar.
    pub(crate) fn vector(&mut self, scalar: Scalar, length: u8) -> TypeId {
        if length == 1 { TypeId::of(scalar) } else { self.intern(Type::Vector { scalar, length, is_packed: false }) }
    }

    pub(crate) fn pointer(&mut self, to: Qualified) -> TypeId {
        self.intern(Type::Pointer(to))
    }

    /// What a pointer or a reference leads to.
    pub(crate) fn pointee(&self, ty: TypeId) -> Option<Qualified> {
        match self[ty] {
            Type::Pointer(to) | Type::Reference { to, .. } => Some(to),
            _ => None,
        }
    }

    pub(crate) fn handle(&self, ty: TypeId) -> Option<Handle> {
        if let Type::Class(class) = self[ty] { self.classes[class].handle } else { None }
    }

    /// What a reference leads to. Any other type stays itself.
    pub(crate) fn referred(&self, ty: TypeId) -> TypeId {
        if let Type::Reference { to, .. } = self[ty] { to.ty } else { ty }
    }

    /// The scalar that holds an integer, a `bool` or an enum.
    pub(crate) fn integral(&self, ty: TypeId) -> Option<Scalar> {
        self.lanes(ty).filter(|&(scalar, length)| length == 1 && !scalar.is_float()).map(|(scalar, _)| scalar)
    }

    /// The scalar and the length of a vector. A scalar or an enum has one lane.
    pub(crate) fn lanes(&self, ty: TypeId) -> Option<(Scalar, u8)> {
        match self[ty] {
            Type::Scalar(scalar) => Some((scalar, 1)),
            Type::Enum(id) => Some((self.enums[id], 1)),
            Type::Vector { scalar, length, .. } => Some((scalar, length)),
            _ => None,
        }
    }

    /// `void`, functions and incomplete types have size 0.
    pub(crate) fn layout(&self, ty: TypeId) -> Layout {
        let aligned = |size: u32| Layout { size: size.into(), align: size.into() };
        let vector = |scalar: Scalar, length: u8| aligned(scalar.bytes() * u32::from(length).next_power_of_two());
        let repeated = |part: Layout, count: u64| Layout { size: part.size.saturating_mul(count), ..part };
        match self[ty] {
            Type::Void | Type::Function { .. } => Layout { size: 0, align: 1 },
            Type::Null | Type::Pointer(_) | Type::Reference { .. } => aligned(8),
            Type::Scalar(scalar) | Type::Atomic(scalar) => aligned(scalar.bytes()),
            Type::Enum(id) => aligned(self.enums[id].bytes()),
            Type::Vector { scalar, length, is_packed: true } => repeated(aligned(scalar.bytes()), length.into()),
            Type::Vector { scalar, length, is_packed: false } => vector(scalar, length),
            Type::Matrix { scalar, columns, rows } => repeated(vector(scalar, rows), columns.into()),
            Type::Class(id) => self.classes[id].layout,
            Type::Array { element, length } => repeated(self.layout(element), length.unwrap_or(0)),
        }
    }
}
