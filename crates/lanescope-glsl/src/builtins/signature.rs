//! Patterns that stand for many overloads, as `genType min(genType, float)` does in the specification.

use super::{Overload, Parameter};
use crate::options::Language;
use crate::tree::{ArraySize, Extent, LongVector, Precision, Scalar, Storage, Type, TypeId, Types};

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
    /// A type that has none.
    Whole(TypeId),
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Own,
    Vector(u8),
    Transposed,
    Column,
    Row,
    Matrix(u8, u8),
    Long(u8),
    /// The number of elements, and of their components.
    Array(u8, u8),
}

impl Signature {
    pub(super) const fn since(self, desktop: u32, es: u32) -> Self {
        Self { desktop, es, ..self }
    }

    pub(super) fn add_overloads(&self, types: &mut Types, language: Language, overloads: &mut Vec<Overload>) {
        let exists = language.version >= if language.is_es { self.es } else { self.desktop };
        for &scalar in self.scalars.iter().filter(|_| exists) {
            overloads.extend(self.shapes.iter().map(|&shape| {
                let mut parameter = |slot: &Slot| slot.parameter(types, scalar, shape, language);
                let (result, parameters) = (parameter(&self.result), self.parameters.iter().map(parameter).collect());
                Overload { result: result.ty, result_precision: result.precision, parameters }
            }));
        }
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

    fn parameter(self, types: &mut Types, own: Scalar, (columns, rows): (u8, u8), language: Language) -> Parameter {
        let scalar = match self.component {
            Component::Whole(ty) => return Parameter::input(ty),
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
            Shape::Matrix(columns, rows) => TypeId::matrix(scalar, columns, rows),
            Shape::Long(length) => {
                let length = Extent::fixed(length.into());
                types.intern(Type::LongVector(LongVector { scalar, length, is_cooperative: false }))
            }
            Shape::Array(length, size) => {
                types.intern(Type::Array(TypeId::vector(scalar, size), ArraySize::Known(Extent::fixed(length.into()))))
            }
        };
        let precision = if language.is_es { self.es_precision } else { self.precision };
        Parameter { direction: self.direction, precision, ..Parameter::input(ty) }
    }
}
