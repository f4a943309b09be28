//! Constants, as values and as the contents of variables.

use lanescope_spirv::spec::Op;

use super::module::{Id, Module, Shape};
use super::types::{bytes, scalar_shape};
use super::{Emitter, Value, limits};
use crate::program::{Constant, Type, TypeId};

/// The most parts that one composite takes.
const RUN: usize = limits::MEMBERS.most;

impl Emitter<'_> {
    pub(super) fn constant(&mut self, constant: &Constant, ty: TypeId) -> Value {
        let m = self.m;
        match (constant, &self.types[ty]) {
            _ if !m.goes_on() => Value::zero(),
            (Constant::Zero, _) => Value::zero(),
            (Constant::Bits(bits @ 1..), Type::Pointer(_) | Type::Reference { .. }) => {
                Value::Simple(m.op(Op::ConvertUToPtr, self.value_type(ty), &[m.number(m.int(64), *bits)]))
            }
            (Constant::Bits(bits), _) => Value::Simple(m.number(self.value_type(ty), *bits)),
            (Constant::Member(index, member), _) => {
                Value::Member(*index, self.constant(member, self.part_type(ty, *index)).into())
            }
            (Constant::Parts(parts), Type::Class(_) | Type::Array { .. }) => {
                let parts = (0..).zip(parts.iter()).map(|(index, part)| self.constant(part, self.part_type(ty, index)));
                let parts = parts.collect();
                self.aggregate(parts)
            }
            (Constant::Parts(columns), &Type::Matrix { scalar, rows, .. }) => {
                let ty = m.vector(m.ty(scalar_shape(scalar)), rows.into());
                Value::Simple(m.array(&columns.iter().map(|column| numbers(m, column, ty)).collect::<Vec<_>>()))
            }
            (Constant::Parts(_), _) => Value::Simple(numbers(m, constant, self.value_type(ty))),
            (Constant::Address(global, path), _) => {
                let (variable, offset) = (self.global(*global), self.offset_of(self.program.globals[*global].ty, path));
                Value::Simple(m.cast(Op::Bitcast, self.bytes_after(variable, offset), self.value_type(ty)))
            }
            (Constant::Function(function), _) => {
                Value::Simple(m.cast(Op::Bitcast, self.function_pointer(*function), self.value_type(ty)))
            }
        }
    }

    fn offset_of(&self, whole: TypeId, path: &[u32]) -> u64 {
        let Some((&index, rest)) = path.split_first() else { return 0 };
        let (part, layout) = (self.part_type(whole, index), |ty| self.types.layout(ty));
        let start = match self.types[whole] {
            Type::Class(id) => self.types.classes[id].fields[index as usize].offset,
            // A column is as long as it is aligned. What follows is a lane in it.
            Type::Matrix { .. } => layout(whole).align * u64::from(index),
            _ => layout(part).size.saturating_mul(index.into()),
        };
        start.saturating_add(self.offset_of(part, rest))
    }

    /// Drops the zeros at the end.
    pub(super) fn aggregate(&self, mut parts: Vec<Value>) -> Value {
        let is_zero = |part: &mut Value| match part {
            Value::Simple(value) => self.m.bits(*value) == Some(0),
            Value::Parts(parts) => parts.is_empty(),
            Value::Object(_) | Value::Member(..) => false,
        };
        while parts.pop_if(is_zero).is_some() {}
        Value::Parts(parts.into())
    }

    pub(super) fn is_constant(&self, value: &Value) -> bool {
        match value {
            Value::Simple(value) => self.m.is_constant(*value),
            Value::Object(_) => false,
            Value::Parts(parts) => self.m.goes_on() && self.are_constant(parts),
            Value::Member(_, member) => self.is_constant(member),
        }
    }

    pub(super) fn are_constant(&self, values: &[Value]) -> bool {
        values.iter().all(|value| self.is_constant(value))
    }

    /// A constant with the bytes of the value. It has the type's own form unless it holds a union or a long array.
    pub(super) fn image(&mut self, value: &Value, ty: TypeId) -> Id {
        let m = self.m;
        m.as_constants(|| self.nested_image(value, ty)).unwrap_or_else(|| m.zero(self.storage(ty).ty))
    }

    fn nested_image(&mut self, value: &Value, ty: TypeId) -> Id {
        let (m, storage, size) = (self.m, self.storage(ty), self.types.layout(ty).size);
        match (value, &self.types[ty]) {
            _ if storage.scalars == 0 || !m.goes_on() => m.zero(storage.ty),
            (&Value::Simple(value), _) => self.stored_form(value, ty),
            (Value::Parts(parts), &Type::Array { element, length: Some(length) }) if !parts.is_empty() => {
                self.array_image(parts, element, length)
            }
            (Value::Member(index, member), _) => {
                let held = self.part_type(ty, *index);
                let piece = (0, self.types.layout(held).size, self.nested_image(member, held));
                padded(m, &[piece], size)
            }
            (Value::Parts(parts), &Type::Class(id)) if !parts.is_empty() => {
                let (fields, Shape::Struct { members, .. }) = (&self.types.classes[id].fields, m.shape(storage.ty))
                else {
                    return m.zero(storage.ty);
                };
                let mut images: Vec<_> = members.iter().map(|&member| m.zero(member)).collect();
                let mut pieces = Vec::new();
                for ((field, part), member) in fields.iter().zip(parts.iter()).zip(&storage.members) {
                    if let Some(member) = *member {
                        images[member as usize] = self.nested_image(part, field.ty);
                        pieces.push((field.offset, self.types.layout(field.ty).size, images[member as usize]));
                    }
                }
                let is_natural = images.iter().zip(members.iter()).all(|(&image, &ty)| m.type_of(image) == ty);
                if is_natural { m.construct(storage.ty, &images) } else { padded(m, &pieces, size) }
            }
            _ => m.zero(storage.ty),
        }
    }

    pub(super) fn array_image(&mut self, parts: &[Value], element: TypeId, length: u64) -> Id {
        let (m, ty) = (self.m, self.storage(element).ty);
        let mut images: Vec<_> = parts.iter().map(|part| self.nested_image(part, element)).collect();
        let is_natural = images.iter().all(|&image| m.type_of(image) == ty);
        if is_natural && length <= RUN as u64 {
            images.resize(length as usize, m.zero(ty));
            return m.array(&images);
        }
        let mut runs: Vec<_> =
            images.chunks(RUN).map(|run| if is_natural { m.array(run) } else { side_by_side(m, run) }).collect();
        let rest = length.saturating_sub(parts.len() as u64);
        runs.extend((rest > 0).then(|| m.zero(m.ty(Shape::Array(ty, rest)))));
        side_by_side(m, &runs)
    }
}

/// A scalar or a vector.
fn numbers(m: &Module<'_>, constant: &Constant, ty: Id) -> Id {
    match (constant, m.shape(ty)) {
        (Constant::Bits(bits), _) => m.number(ty, *bits),
        (Constant::Parts(lanes), Shape::Vector(lane, _)) => {
            m.construct(ty, &lanes.iter().map(|part| numbers(m, part, lane)).collect::<Vec<_>>())
        }
        _ => m.zero(ty),
    }
}

/// Each piece has its offset and its size. Zeros fill the rest of `size` bytes.
fn padded(m: &Module<'_>, pieces: &[(u64, u64, Id)], size: u64) -> Id {
    let (mut all, mut end) = (Vec::new(), 0);
    for &(offset, size, image) in pieces {
        all.extend((offset > end).then(|| m.zero(bytes(m, offset - end))));
        all.push(image);
        end = offset + size;
    }
    all.extend((size > end).then(|| m.zero(bytes(m, size - end))));
    side_by_side(m, &all)
}

fn side_by_side(m: &Module<'_>, images: &[Id]) -> Id {
    let members = images.iter().map(|&image| m.type_of(image)).collect();
    m.construct(m.ty(Shape::Struct { members, is_packed: true }), images)
}
