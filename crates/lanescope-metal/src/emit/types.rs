//! The SPIR-V types of Metal's types, as values and in memory.
//!
//! The two differ in three ways. In memory a `bool` is a byte, and a packed vector is an array. A pointer to anything
//! but numbers is kept as a pointer to bytes, so no type depends on itself.

use std::rc::Rc;

use lanescope_spirv::spec::StorageClass;

use super::module::{Id, Module, Shape};
use super::{Emitter, limits};
use crate::program::{Class, Qualified, Scalar, Space, Type, TypeId};

/// A type in memory.
#[derive(Default)]
pub(super) struct Storage {
    pub ty: Id,
    /// The alignment that SPIR-V's own rules give it.
    pub align: u64,
    /// How many numbers and pointers it holds. In a union, each byte counts.
    pub scalars: u64,
    /// Whether `ty` has members for those and for nothing else, so that it can be loaded whole.
    pub is_exact: bool,
    /// Whether packing may leave a part of it on an address that does not suit the part's type.
    pub is_unaligned: bool,
    /// For each field of a class, its member in `ty`. It has none if it holds nothing, or shares its bytes.
    pub members: Vec<Option<u32>>,
    depth: usize,
}

pub(super) fn storage_class(space: Space) -> StorageClass {
    match space {
        Space::Thread => StorageClass::Function,
        Space::Threadgroup => StorageClass::Workgroup,
        Space::Device => StorageClass::CrossWorkgroup,
        Space::Constant => StorageClass::UniformConstant,
    }
}

/// A `bfloat` is its bits.
pub(super) fn scalar_shape(scalar: Scalar) -> Shape {
    match scalar {
        Scalar::Bool => Shape::Bool,
        Scalar::Half | Scalar::Float => Shape::Float(8 * scalar.bytes()),
        _ => Shape::Int(8 * scalar.bytes()),
    }
}

pub(super) fn stored_scalar(m: &Module<'_>, scalar: Scalar) -> Id {
    m.ty(scalar_shape(if scalar == Scalar::Bool { Scalar::Uchar } else { scalar }))
}

pub(super) fn bytes(m: &Module<'_>, count: u64) -> Id {
    m.ty(Shape::Array(m.int(8), count.max(1)))
}

impl Emitter<'_> {
    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Class(_) | Type::Array { .. })
    }

    /// The scalar that operations on the type work with. An address counts as a `ulong`.
    pub(super) fn scalar(&self, ty: TypeId) -> Scalar {
        match self.types[ty] {
            Type::Atomic(scalar) | Type::Matrix { scalar, .. } => scalar,
            _ => self.types.lanes(ty).map_or(Scalar::Ulong, |(scalar, _)| scalar.listed()),
        }
    }

    /// A class or an array is passed as its address in thread memory.
    pub(super) fn value_type(&mut self, ty: TypeId) -> Id {
        let m = self.m;
        match self.types[ty] {
            Type::Void => m.ty(Shape::Void),
            Type::Null | Type::Scalar(_) | Type::Atomic(_) | Type::Enum(_) => m.ty(scalar_shape(self.scalar(ty))),
            Type::Vector { scalar, length, .. } => m.vector(m.ty(scalar_shape(scalar)), length.into()),
            Type::Matrix { .. } => self.storage(ty).ty,
            Type::Pointer(to) | Type::Reference { to, .. } => self.pointer_type(to, 0),
            Type::Class(_) | Type::Array { .. } | Type::Function { .. } => self.pointer_type(ty.plain(), 0),
        }
    }

    fn pointer_type(&mut self, to: Qualified, depth: usize) -> Id {
        let Type::Function { result, parameters } = &self.types[to.ty] else {
            return self.m.ty(Shape::Pointer(storage_class(to.space()), self.storage(to.ty).ty));
        };
        let is_sound = self.m.check(depth, limits::TYPE_DEPTH) && self.m.goes_on();
        let signature = self.nested_signature(*result, if is_sound { parameters } else { &[] }, depth + 1);
        self.m.ty(Shape::Pointer(StorageClass::CodeSectionINTEL, self.m.ty(Shape::Function(signature.into()))))
    }

    /// The result and then the parameters. An aggregate is returned through a first parameter.
    pub(super) fn signature(&mut self, result: TypeId, parameters: &[TypeId]) -> Vec<Id> {
        self.nested_signature(result, parameters, 0)
    }

    fn nested_signature(&mut self, result: TypeId, parameters: &[TypeId], depth: usize) -> Vec<Id> {
        let void = self.is_aggregate(result).then_some(TypeId::VOID);
        let all = void.into_iter().chain([result]).chain(parameters.iter().copied());
        all.map(|ty| match self.types.pointee(ty) {
            Some(_) if depth > limits::TYPE_DEPTH.most + 1 => self.m.int(64),
            Some(to) => self.pointer_type(to, depth),
            None => self.value_type(ty),
        })
        .collect()
    }

    pub(super) fn storage(&mut self, ty: TypeId) -> Rc<Storage> {
        self.nested_storage(ty, 0)
    }

    fn nested_storage(&mut self, ty: TypeId, depth: usize) -> Rc<Storage> {
        if let Some(known) = &self.storage[ty] {
            return Rc::clone(known);
        }
        let m = self.m;
        let leaf = |ty, align, scalars| Storage { ty, align, scalars, is_exact: true, ..Storage::default() };
        let storage = match self.types[ty] {
            Type::Class(id) if m.check(depth, limits::TYPE_DEPTH) => self.class(&self.types.classes[id], depth),
            Type::Array { element, length } if m.check(depth, limits::TYPE_DEPTH) => {
                let (element, length) = (self.nested_storage(element, depth + 1), length.unwrap_or(0));
                let ty = m.ty(Shape::Array(element.ty, length.max(1)));
                let whole = leaf(ty, element.align, element.scalars.saturating_mul(length));
                let (is_exact, is_unaligned) = (element.is_exact && length > 0, element.is_unaligned);
                Storage { is_exact, is_unaligned, depth: element.depth + 1, ..whole }
            }
            Type::Void | Type::Function { .. } | Type::Class(_) | Type::Array { .. } => leaf(m.int(8), 1, 0),
            Type::Pointer(to) | Type::Reference { to, .. } => {
                let shape = match self.types[to.ty] {
                    Type::Function { .. } => Shape::Pointer(StorageClass::CodeSectionINTEL, m.int(8)),
                    Type::Class(_) | Type::Array { .. } | Type::Pointer(_) => {
                        Shape::Pointer(storage_class(to.space()), m.int(8))
                    }
                    _ => Shape::Pointer(storage_class(to.space()), self.storage(to.ty).ty),
                };
                leaf(m.ty(shape), 8, 1)
            }
            ref numbers => {
                let lane = stored_scalar(m, self.scalar(ty));
                let (id, scalars) = match *numbers {
                    Type::Vector { length, is_packed: true, .. } => (m.ty(Shape::Array(lane, length.into())), length),
                    Type::Vector { length, .. } => (m.vector(lane, length.into()), length),
                    Type::Matrix { columns, rows, .. } => {
                        (m.ty(Shape::Array(m.vector(lane, rows.into()), columns.into())), columns * rows)
                    }
                    _ => (lane, 1),
                };
                leaf(id, self.types.layout(ty).align, scalars.into())
            }
        };
        m.check(storage.depth, limits::TYPE_DEPTH);
        Rc::clone(self.storage[ty].insert(Rc::new(storage)))
    }

    /// A struct of the fields if that has the class's layout, and else a packed one with padding between them.
    fn class(&mut self, class: &Class, depth: usize) -> Storage {
        let (m, size) = (self.m, class.layout.size);
        let mut whole = Storage { align: 1, is_exact: true, depth: 1, ..Storage::default() };
        let (mut placed, mut end, mut is_natural) = (Vec::new(), 0, true);
        for (index, field) in class.fields.iter().enumerate() {
            let part = self.nested_storage(field.ty, depth + 1);
            whole.scalars = whole.scalars.saturating_add(part.scalars);
            whole.depth = whole.depth.max(part.depth + 1);
            whole.is_unaligned |= part.is_unaligned
                || !(field.offset | class.layout.align).is_multiple_of(self.types.layout(field.ty).align);
            if part.scalars > 0 && !class.is_union && field.offset >= end {
                is_natural &= field.offset == end.next_multiple_of(part.align);
                whole.align = whole.align.max(part.align);
                whole.is_exact &= part.is_exact;
                placed.push((index, field.offset - end, part.ty));
                end = field.offset + self.types.layout(field.ty).size;
            } else {
                whole.is_exact &= part.scalars == 0;
            }
        }
        let is_packed = !is_natural || placed.is_empty() || end.next_multiple_of(whole.align) != size;
        let mut members = Vec::new();
        whole.members = vec![None; class.fields.len()];
        for &(index, gap, ty) in &placed {
            members.extend((is_packed && gap > 0).then(|| bytes(m, gap)));
            whole.members[index] = Some(members.len() as u32);
            members.push(ty);
        }
        members.extend((is_packed && (end < size || placed.is_empty())).then(|| bytes(m, size - end)));
        whole.is_exact &= members.len() == placed.len();
        whole.align = if is_packed { 1 } else { whole.align };
        whole.scalars = if class.is_union && whole.scalars > 0 { size } else { whole.scalars };
        whole.ty = m.distinct_type(&Shape::Struct { members: members.into(), is_packed });
        m.name(whole.ty, self.spelling(class.name));
        for (field, member) in class.fields.iter().zip(&whole.members) {
            if let &Some(member) = member {
                m.member_name(whole.ty, member, self.spelling(field.name));
                self.spell_type(whole.ty, Some(member), field.ty);
            }
        }
        whole
    }
}
