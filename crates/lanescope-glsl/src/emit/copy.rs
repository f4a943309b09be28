//! Moving values between the SPIR-V types that one GLSL type has in different layouts.

use lanescope_spirv::spec::Op;
use smallvec::SmallVec;

use super::Emitter;
use super::module::{Id, Overflow, Shape};
use super::place::Place;
use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::tree::{Qualifier, Scalar, Type, TypeId};

impl Emitter<'_> {
    /// Stores a value of any layout. Where one instruction cannot convert it, it is stored part by part.
    pub(super) fn assign(&mut self, place: &mut Place, value: Id, ty: TypeId, qualifier: Qualifier) {
        let tree = self.tree;
        if !matches!(tree[ty], Type::Array(..) | Type::Struct(_)) {
            return self.store(place, value, ty, qualifier);
        }
        let pointer = self.pointer_to(place);
        let (from, to) = (self.module.type_of(value), self.module.pointee_of(pointer));
        if from == to {
            return self.store(place, value, ty, qualifier);
        }
        if self.module.is_at_least(4) && self.module.holds_bool(from) == self.module.holds_bool(to) {
            let copy = self.module.operation(Op::CopyLogical, to, &[value]);
            return self.store(place, copy, ty, qualifier);
        }
        for index in 0..self.declared_part_count(ty) {
            if self.module.is_full() {
                return;
            }
            let (part_type, part_qualifier) = match tree[ty] {
                Type::Struct(id) => (tree[id].members[index as usize].ty, tree[id].members[index as usize].qualifier),
                Type::Array(element, _) => (element, qualifier),
                _ => return,
            };
            let part = self.module.extract(value, &[index]);
            let mut target = self.place_at(pointer);
            let index = self.module.int(index);
            self.push_index(&mut target, index);
            target.coherence = self.coherence(ty, qualifier);
            target.is_non_uniform = self.is_non_uniform(qualifier);
            self.assign(&mut target, part, part_type, part_qualifier);
        }
    }

    /// Makes true `bool` values of what was loaded for a `bool`, or for a vector or array of them.
    pub(super) fn loaded_bool(&mut self, value: Id, stored: Id, ty: TypeId, qualifier: Qualifier) -> Id {
        let wanted = self.qualified_type(ty, qualifier);
        let Type::Array(element, _) = self.tree[ty] else { return self.convert_bool(value, wanted) };
        if stored == wanted {
            return value;
        }
        // `OpCopyLogical` cannot turn a `uint` into a `bool`, but glslang writes it.
        if self.module.is_at_least(4) && (!self.repairs || self.module.holds_bool(stored)) {
            return self.module.operation(Op::CopyLogical, wanted, &[value]);
        }
        self.rebuild(wanted, self.declared_part_count(ty), |this, index| {
            let part = this.module.extract(value, &[index]);
            this.loaded_bool(part, this.module.part(stored, 0), element, qualifier)
        })
    }

    /// Converts a scalar or vector between `bool` and the `uint` that stands for it in a block.
    pub(super) fn convert_bool(&mut self, value: Id, to: Id) -> Id {
        if to == self.module.with_components(to, Scalar::Bool) {
            if self.module.type_of(value) == to {
                return value;
            }
            let zero = self.splat(Scalar::Uint, 0, to);
            return self.module.operation(Op::INotEqual, to, &[value, zero]);
        }
        // As in glslang, a value that is a `uint` already is selected on all the same.
        if self.repairs && self.module.type_of(value) == to {
            return value;
        }
        let [one, zero] = [1, 0].map(|number| self.splat(Scalar::Uint, number, to));
        self.module.operation(Op::Select, to, &[value, one, zero])
    }

    /// The same value in another layout.
    pub(super) fn change_layout(&mut self, value: Id, to: Id) -> Id {
        let from = self.module.type_of(value);
        if from == to {
            return value;
        }
        let is_alike = self.module.holds_bool(from) == self.module.holds_bool(to);
        match self.module.shape(from) {
            _ if self.module.is_at_least(4) && (is_alike || !self.repairs) => {
                self.module.operation(Op::CopyLogical, to, &[value])
            }
            Shape::Struct(..) | Shape::Array(..) => {
                let count = self.module.part_count(from);
                let mut parts = self.gather(count, |this, index| this.module.extract(value, &[index]));
                self.construct_aggregate(to, &mut parts)
            }
            // glslang's words for this cannot be read.
            _ if !is_alike => self.convert_bool(value, to),
            _ => value,
        }
    }

    /// Puts a struct or array together from parts of any layout.
    pub(super) fn construct_aggregate(&mut self, ty: Id, parts: &mut [Id]) -> Id {
        for (index, part) in (0..).zip(parts.iter_mut()) {
            *part = self.change_layout(*part, self.module.part(ty, index));
        }
        self.module.construct(ty, parts)
    }

    /// A constant of the same form as the type `like`, with the number in each of its components.
    pub(super) fn splat(&mut self, scalar: Scalar, number: i32, like: Id) -> Id {
        let constant = self.module.number(scalar, number);
        if !self.module.shape(like).is_vector() {
            return constant;
        }
        let ty = self.module.with_components(like, scalar);
        self.module.spread_constant(constant, ty)
    }

    pub(super) fn declared_part_count(&self, ty: TypeId) -> u32 {
        match self.tree[ty] {
            Type::Struct(id) => self.tree[id].members.len() as u32,
            Type::Array(_, size) => self.tree.extent(size).map_or(0, |extent| extent.value),
            _ => 0,
        }
    }

    fn rebuild(&mut self, ty: Id, count: u32, part: impl FnMut(&mut Self, u32) -> Id) -> Id {
        let parts = self.gather(count, part);
        self.module.construct(ty, &parts)
    }

    /// Stops early when a limit is passed.
    pub(super) fn gather(&mut self, count: u32, mut part: impl FnMut(&mut Self, u32) -> Id) -> SmallVec<[Id; 8]> {
        if count as usize > MAX_INSTRUCTION_WORDS {
            self.module.overflow(Overflow::InstructionWords);
        }
        (0..count).map_while(|index| (!self.module.is_full()).then(|| part(self, index))).collect()
    }
}
