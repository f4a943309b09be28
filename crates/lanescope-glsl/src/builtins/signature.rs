//! Patterns that stand for many overloads, as `genType min(genType, float)` does in the specification.

use super::{Overload, Parameter};
use crate::options::Language;
use crate::tree::{Flags, Intrinsic, Precision, Scalar, Storage, Tree, Type, TypeId};

/// One overload for each of the scalars in each of the shapes.
pub(super) struct Signature {
    pub scalars: &'static [Scalar],
    /// Columns and rows. A vector has one column.
    pub shapes: &'static [(u8, u8)],
    pub result: Slot,
    pub parameters: &'static [Slot],
    /// The first versions that have it. The 8-, 16- and 64-bit types may come later.
    pub desktop: u32,
    pub es: u32,
}

/// The type of a parameter or result, in terms of the overload's own scalar and shape.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    component: Component,
    shape: Shape,
    direction: Storage,
    precision: Precision,
    es_precision: Precision,
}

#[derive(Clone, Copy)]
pub(super) enum Component {
    Own,
    Fixed(Scalar),
    /// The integer of the same width.
    Signed,
    Unsigned,
    /// The same, but at least 32 bits wide.
    WideSigned,
    WideUnsigned,
    Void,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Own,
    Vector(u8),
    Transposed,
    Column,
    Row,
}

impl Signature {
    pub(super) const fn since(self, desktop: u32, es: u32) -> Self {
        Self { desktop, es, ..self }
    }

    pub(super) fn overloads(&self, language: Language) -> impl Iterator<Item = Overload> {
        let exists = language.version >= if language.is_es { self.es } else { self.desktop };
        let scalars = self.scalars.iter().filter(move |_| exists);
        scalars.flat_map(move |&scalar| {
            self.shapes.iter().map(move |&shape| {
                let result = self.result.parameter(scalar, shape, language);
                let parameters = self.parameters.iter().map(|slot| slot.parameter(scalar, shape, language)).collect();
                Overload { result: result.ty, result_precision: result.precision, parameters }
            })
        })
    }
}

impl Slot {
    pub(super) const fn new(component: Component, shape: Shape) -> Self {
        Self { component, shape, direction: Storage::In, precision: Precision::None, es_precision: Precision::None }
    }

    pub(super) const fn passed(self, direction: Storage) -> Self {
        Self { direction, ..self }
    }

    pub(super) const fn at(self, precision: Precision) -> Self {
        Self { precision, es_precision: precision, ..self }
    }

    pub(super) const fn on_es_at(self, es_precision: Precision) -> Self {
        Self { es_precision, ..self }
    }

    fn parameter(self, own: Scalar, (columns, rows): (u8, u8), language: Language) -> Parameter {
        let scalar = match self.component {
            Component::Void => return Parameter::input(TypeId::VOID),
            Component::Own => own,
            Component::Fixed(scalar) => scalar,
            Component::Signed => Scalar::integer(own.bits(), true),
            Component::Unsigned => Scalar::integer(own.bits(), false),
            Component::WideSigned => Scalar::integer(own.bits().max(32), true),
            Component::WideUnsigned => Scalar::integer(own.bits().max(32), false),
        };
        let ty = match self.shape {
            Shape::Own => TypeId::matrix(scalar, columns, rows),
            Shape::Vector(size) => TypeId::vector(scalar, size),
            Shape::Transposed => TypeId::matrix(scalar, rows, columns),
            Shape::Column => TypeId::vector(scalar, rows),
            Shape::Row => TypeId::vector(scalar, columns),
        };
        let precision = if language.is_es { self.es_precision } else { self.precision };
        Parameter { direction: self.direction, precision, ..Parameter::input(ty) }
    }
}

/// The overloads of the functions that take cooperative matrices of any shape, or any arguments at all.
pub(super) fn generic_overloads(tree: &Tree, intrinsic: Intrinsic, arguments: &[TypeId]) -> Vec<Overload> {
    let is_matrix = |ty: TypeId| matches!(tree[ty], Type::CooperativeMatrix(_));
    let is_buffer = |ty: TypeId| match tree[ty] {
        Type::Array(element, _) => match tree[element] {
            Type::Scalar(scalar) | Type::Vector(scalar, 2 | 4) => scalar != Scalar::Bool,
            _ => false,
        },
        _ => false,
    };
    match (intrinsic, arguments) {
        (Intrinsic::CooperativeMatrixLoad | Intrinsic::CooperativeMatrixStore, &[matrix, buffer, ..])
            if is_matrix(matrix) && is_buffer(buffer) =>
        {
            let mut overload = Overload::of(TypeId::VOID, [matrix, buffer, TypeId::UINT, TypeId::UINT, TypeId::INT]);
            overload.parameters[1].flags = Flags::COHERENT | Flags::VOLATILE;
            if intrinsic == Intrinsic::CooperativeMatrixLoad {
                overload.parameters[0].direction = Storage::Out;
            }
            vec![overload]
        }
        (Intrinsic::CooperativeMatrixMulAdd, &[a, b, c, ..]) if [a, b, c].into_iter().all(is_matrix) => {
            vec![Overload::of(c, [a, b, c]), Overload::of(c, [a, b, c, TypeId::INT])]
        }
        (Intrinsic::Saturate, &[to, from]) => {
            let mut overload = Overload::of(to, [to, from]);
            overload.parameters[0].direction = Storage::Out;
            vec![overload]
        }
        (Intrinsic::DebugPrintf, [TypeId::STRING, rest @ ..]) if !rest.contains(&TypeId::VOID) => {
            vec![Overload::of(TypeId::VOID, arguments.iter().copied())]
        }
        _ => Vec::new(),
    }
}
