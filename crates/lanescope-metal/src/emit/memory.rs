//! Loads, stores and copies.

use lanescope_spirv::spec::{MemoryAccess, Op};

use super::convert::convert;
use super::module::{Id, Module, Shape};
use super::{Emitter, Place, Value};
use crate::program::{Scalar, Type, TypeId};

/// Up to this many scalars are moved by one instruction, which leaves a variable fit for registers. More take a loop.
const MOVED_AT_ONCE: u64 = 256;

/// Constants with more scalars than this are copied from a table.
const STORED_ONE_BY_ONE: u64 = 4096;

impl Place {
    fn access(self) -> &'static [u32] {
        const VOLATILE: u32 = MemoryAccess::VOLATILE.bits();
        const ALIGNED: u32 = MemoryAccess::ALIGNED.bits();
        match (self.is_volatile, self.is_unaligned) {
            (false, false) => &[],
            (true, false) => &[VOLATILE],
            (false, true) => &[ALIGNED, 1],
            (true, true) => &[VOLATILE | ALIGNED, 1],
        }
    }

    pub(super) fn load(self, m: &Module<'_>, ty: Id) -> Id {
        m.op(Op::Load, ty, &[&[m.repoint(self.pointer, ty)], self.access()].concat())
    }

    pub(super) fn store(self, m: &Module<'_>, value: Id) {
        m.effect(Op::Store, &[&[m.repoint(self.pointer, m.type_of(value)), value], self.access()].concat());
    }
}

impl Emitter<'_> {
    /// An aggregate stays where it is.
    pub(super) fn read(&mut self, place: Place, ty: TypeId) -> Value {
        if self.is_aggregate(ty) {
            return Value::Object(place);
        }
        let m = self.m;
        let mut value = place.load(m, self.storage(ty).ty);
        if matches!(self.types[ty], Type::Vector { is_packed: true, .. }) {
            value = m.join(&m.split(value));
        }
        Value::Simple(match self.scalar(ty) {
            Scalar::Bool => convert(m, value, Scalar::Uchar, Scalar::Bool),
            _ => m.cast(Op::Bitcast, value, self.value_type(ty)),
        })
    }

    /// A simple value as memory holds it.
    pub(super) fn stored_form(&mut self, mut value: Id, ty: TypeId) -> Id {
        let m = self.m;
        if self.scalar(ty) == Scalar::Bool {
            value = convert(m, value, Scalar::Bool, Scalar::Uchar);
        }
        match self.types[ty] {
            Type::Vector { is_packed: true, .. } => m.array(&m.split(value)),
            _ => m.cast(Op::Bitcast, value, self.storage(ty).ty),
        }
    }

    pub(super) fn write(&mut self, value: &Value, ty: TypeId, to: Place) {
        let (m, storage) = (self.m, self.storage(ty));
        let to = Place { is_unaligned: to.is_unaligned || storage.is_unaligned, ..to };
        match value {
            _ if storage.scalars == 0 || !m.goes_on() => {}
            &Value::Simple(value) => to.store(m, self.stored_form(value, ty)),
            &Value::Object(from) => self.copy(from, ty, to),
            _ if storage.is_exact && storage.scalars <= MOVED_AT_ONCE && self.is_constant(value) => {
                to.store(m, self.image(value, ty));
            }
            Value::Member(index, member) => {
                let pointer = self.field(to.pointer, ty, *index);
                self.write(member, self.part_type(ty, *index), Place { pointer, ..to });
            }
            Value::Parts(parts) => match self.types[ty] {
                Type::Array { element, length } => self.write_array(parts, element, length.unwrap_or(0), to),
                Type::Class(id) if self.types.classes[id].is_union => self.clear_union(ty, to),
                Type::Class(id) => {
                    for (index, field) in (0..).zip(&self.types.classes[id].fields) {
                        if self.storage(field.ty).scalars > 0 {
                            let pointer = self.field(to.pointer, ty, index);
                            let part = parts.get(index as usize).cloned().unwrap_or_else(Value::zero);
                            self.write(&part, field.ty, Place { pointer, ..to });
                        }
                    }
                }
                _ => to.store(m, m.zero(storage.ty)),
            },
        }
    }

    fn write_array(&mut self, parts: &[Value], element: TypeId, length: u64, to: Place) {
        let (m, storage, given) = (self.m, self.storage(element), parts.len() as u64);
        let to = Place { pointer: m.repoint(to.pointer, m.ty(Shape::Array(storage.ty, length))), ..to };
        let at = |array: Place, index| Place { pointer: m.chain(array.pointer, index, storage.ty), ..array };
        if given > 1 && given.saturating_mul(storage.scalars) > STORED_ONE_BY_ONE && self.are_constant(parts) {
            let table = Place::at(self.table(parts, element));
            m.count(0, given, |index| self.copy(at(table, index), element, at(to, index)));
        } else {
            for (index, part) in (0..).zip(parts) {
                self.write(part, element, at(to, m.index(index)));
            }
        }
        let rest = length.saturating_sub(given);
        if storage.is_exact && (1..=MOVED_AT_ONCE).contains(&rest.saturating_mul(storage.scalars)) {
            at(to, m.index(given)).store(m, m.zero(m.ty(Shape::Array(storage.ty, rest))));
        } else if rest > 0 {
            m.count(given, length, |index| self.write(&Value::zero(), element, at(to, index)));
        }
    }

    /// Stores units as wide as the members most likely are, since only then can the union live in registers.
    fn clear_union(&mut self, ty: TypeId, to: Place) {
        let layout = self.types.layout(ty);
        let unit = [Scalar::Uint, Scalar::Ushort].into_iter().find(|unit| u64::from(unit.bytes()) <= layout.align);
        let unit = unit.unwrap_or(Scalar::Uchar);
        self.write_array(&[], TypeId::of(unit), layout.size / u64::from(unit.bytes()), to);
    }

    fn copy(&mut self, from: Place, ty: TypeId, to: Place) {
        let (m, storage) = (self.m, self.storage(ty));
        let [from, to] = [from, to].map(|at| Place { is_unaligned: at.is_unaligned || storage.is_unaligned, ..at });
        match self.types[ty] {
            _ if storage.scalars == 0 || !m.goes_on() => {}
            Type::Array { element, length } if !storage.is_exact || storage.scalars > MOVED_AT_ONCE => {
                m.count(0, length.unwrap_or(0), |index| {
                    let [from, to] = [from, to].map(|at| Place { pointer: self.element(at.pointer, ty, index), ..at });
                    self.copy(from, element, to);
                });
            }
            // Only a copy of bytes keeps track of which of them are set.
            Type::Class(id) if self.types.classes[id].is_union => {
                let access =
                    Place { is_volatile: from.is_volatile || to.is_volatile, ..Place::at(to.pointer) }.access();
                let operands = [to.pointer, from.pointer, m.index(self.types.layout(ty).size)];
                m.effect(Op::CopyMemorySized, &[&operands, access].concat());
            }
            Type::Class(id) if !storage.is_exact || storage.scalars > MOVED_AT_ONCE => {
                for (index, field) in (0..).zip(&self.types.classes[id].fields) {
                    if self.storage(field.ty).scalars > 0 {
                        let [from, to] =
                            [from, to].map(|at| Place { pointer: self.field(at.pointer, ty, index), ..at });
                        self.copy(from, field.ty, to);
                    }
                }
            }
            _ => to.store(m, from.load(m, storage.ty)),
        }
    }

    pub(super) fn temporary(&mut self, ty: TypeId) -> Place {
        Place::at(self.m.local_variable(self.storage(ty).ty, None))
    }

    /// A new variable that holds the value.
    pub(super) fn spill(&mut self, value: &Value, ty: TypeId) -> Place {
        let place = self.temporary(ty);
        self.write(value, ty, place);
        place
    }
}
