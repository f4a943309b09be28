//! The addresses of parts, and loads through addresses that are known.

use lanescope_spirv::spec::Op;
use rustc_hash::FxHashSet;

use super::convert::convert;
use super::globals::Variable;
use super::module::Id;
use super::types::stored_scalar;
use super::{Emitter, Place, Value};
use crate::program::{Constant, ExprId, ExprKind, Initial, Scalar, Space, Type, TypeId};

impl Emitter<'_> {
    /// The type of a field or an element.
    pub(super) fn part_type(&self, whole: TypeId, index: u32) -> TypeId {
        match self.types[whole] {
            Type::Class(id) => self.types.classes[id].fields[index as usize].ty,
            Type::Array { element, .. } => element,
            _ => TypeId::of(self.scalar(whole)),
        }
    }

    pub(super) fn field(&mut self, object: Id, class: TypeId, index: u32) -> Id {
        let (m, storage, Type::Class(id)) = (self.m, self.storage(class), &self.types[class]) else { return object };
        let field = &self.types.classes[*id].fields[index as usize];
        let part = self.storage(field.ty).ty;
        match storage.members.get(index as usize) {
            Some(&Some(member)) => m.chain(m.repoint(object, storage.ty), m.word(member), part),
            _ => m.repoint(self.bytes_after(object, field.offset), part),
        }
    }

    pub(super) fn bytes_after(&self, pointer: Id, offset: u64) -> Id {
        let m = self.m;
        if offset == 0 { pointer } else { m.binary(Op::PtrAccessChain, m.repoint(pointer, m.int(8)), m.index(offset)) }
    }

    pub(super) fn element(&mut self, pointer: Id, whole: TypeId, index: Id) -> Id {
        let m = self.m;
        let part = match self.types[whole] {
            Type::Array { element, .. } => self.storage(element).ty,
            Type::Matrix { scalar, rows, .. } => m.vector(stored_scalar(m, scalar), rows.into()),
            _ => stored_scalar(m, self.scalar(whole)),
        };
        m.chain(m.repoint(pointer, self.storage(whole).ty), index, part)
    }

    /// SPIR-V takes every index as signed, so an unsigned one is widened.
    pub(super) fn index(&mut self, expr: ExprId) -> Id {
        let (m, index, scalar) = (self.m, self.simple(expr), self.scalar(self.type_of(expr)));
        match (m.bits(index), scalar) {
            (Some(bits), _) if !scalar.is_signed() => m.index(bits),
            (_, Scalar::Uint | Scalar::Long | Scalar::Ulong) => m.resize(index, 64),
            _ => convert(m, index, scalar, Scalar::Int),
        }
    }

    pub(super) fn place(&mut self, address: ExprId, pointer: Id) -> Place {
        let is_volatile = self.types.pointee(self.type_of(address)).is_some_and(|to| to.qualifiers.is_volatile);
        Place { pointer, is_volatile, is_unaligned: self.is_unaligned(address) }
    }

    /// As in C++, only the expression can tell. A pointer that was stored somewhere has the alignment of its type.
    fn is_unaligned(&mut self, address: ExprId) -> bool {
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        let mut next = Some(address);
        while let Some(address) = next.take().or_else(|| pending.pop()) {
            if self.types.pointee(self.type_of(address)).is_some_and(|to| self.storage(to.ty).is_unaligned) {
                return true;
            }
            match self.program.exprs[address].kind {
                ExprKind::Field { object: from, .. }
                | ExprKind::Element { whole: from, .. }
                | ExprKind::Offset { pointer: from, .. }
                | ExprKind::Store { address: from, .. }
                | ExprKind::Convert(from)
                | ExprKind::Keep(from)
                | ExprKind::Kept(from) => next = Some(from),
                ExprKind::Sequence(ref steps) => next = steps.last().copied(),
                ExprKind::Choose { then, otherwise, .. } if seen.insert(address) => pending.extend([then, otherwise]),
                _ => {}
            }
        }
        false
    }

    pub(super) fn load(&mut self, address: ExprId) -> Value {
        if let Some(value) = self.contents(address) {
            return value;
        }
        if self.m.makes_constants() {
            self.m.need_code();
            return Value::zero();
        }
        if let ExprKind::Global(global) = self.program.exprs[address].kind
            && let Initial::Computed(initializer) = self.program.globals[global].initial
        {
            return self.snapshot(initializer);
        }
        let pointer = self.readable(address);
        let place = self.place(address, pointer);
        self.read(place, self.pointee_of(address))
    }

    /// Reads only the lanes that are named, since another thread may be writing the others.
    pub(super) fn load_lanes(&mut self, address: ExprId, indices: &[u32]) -> Option<Id> {
        let to = self.types.pointee(self.type_of(address))?;
        let Type::Vector { scalar, length, .. } = self.types[to.ty] else { return None };
        if !matches!(to.space(), Space::Device | Space::Threadgroup) || indices.len() >= length.into() {
            return None;
        }
        let vector = self.simple(address);
        let lane = |&index: &u32| {
            let pointer = self.element(vector, to.ty, self.m.word(index));
            let place = self.place(address, pointer);
            let value = self.read(place, TypeId::of(scalar));
            self.as_simple(&value, TypeId::of(scalar))
        };
        let lanes: Vec<_> = indices.iter().map(lane).collect();
        Some(self.m.join(&lanes))
    }

    /// An address to load from. A constant that only code can compute is put into thread memory for the purpose.
    fn readable(&mut self, address: ExprId) -> Id {
        match self.program.exprs[address].kind {
            ExprKind::Field { object, index } => {
                let pointer = self.readable(object);
                self.field(pointer, self.pointee_of(object), index)
            }
            ExprKind::Element { whole, index } => {
                let (pointer, index) = (self.readable(whole), self.index(index));
                self.element(pointer, self.pointee_of(whole), index)
            }
            ExprKind::Global(global)
                if matches!(self.program.globals[global].initial, Initial::Computed(_))
                    && self.known(Variable::Global(global)).is_none() =>
            {
                let value = self.load(address);
                self.spill(&value, self.pointee_of(address)).pointer
            }
            _ => self.simple(address),
        }
    }

    /// What is at an address, if that is known with no load.
    fn contents(&mut self, address: ExprId) -> Option<Value> {
        let (whole, index) = match self.program.exprs[address].kind {
            ExprKind::Local(local) => {
                return self.frame.values.get(&local).cloned().or_else(|| self.known(Variable::Local(local)));
            }
            ExprKind::Global(global) => return self.known(Variable::Global(global)),
            ExprKind::Store { .. } if self.m.makes_constants() => return self.settle(address),
            ExprKind::Sequence(ref steps) if self.m.makes_constants() => {
                return self.specialized_steps(steps).and_then(|last| self.deeper(|this| this.contents(last))?);
            }
            ExprKind::Field { object, index } => (object, index),
            ExprKind::Element { whole, index } => match self.program.exprs[index].kind {
                ExprKind::Constant(Constant::Bits(bits)) => {
                    (whole, self.scalar(self.type_of(index)).integer(bits).try_into().ok()?)
                }
                _ => return None,
            },
            _ => return None,
        };
        let length = match self.types[self.pointee_of(whole)] {
            Type::Array { length, .. } => length.unwrap_or(0),
            Type::Vector { length, .. } | Type::Matrix { columns: length, .. } => length.into(),
            _ => u64::MAX,
        };
        // An index past the end is left for the run to report.
        match (u64::from(index) < length).then(|| self.contents(whole))?? {
            Value::Simple(value) => Some(Value::Simple(self.m.extract(value, index))),
            Value::Parts(parts) => Some(parts.get(index as usize).cloned().unwrap_or_else(Value::zero)),
            Value::Member(held, value) => (held == index).then(|| Value::clone(&value)),
            Value::Object(_) => None,
        }
    }
}
