//! Variables, pointers, loads and stores.

use lanescope_spirv::spec::{Decoration, MemoryAccess, Op, Scope, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Builder, Id, Kind, Shape, write};

use crate::tree::Scalar;

/// What a load or store says about its memory.
#[derive(Clone, Copy)]
pub(in crate::emit) struct Access {
    pub mask: MemoryAccess,
    pub scope: Scope,
    /// Numbers that the address is a sum of multiples of, joined by `|`.
    pub alignment: u32,
}

#[derive(Default)]
pub(super) struct Memory {
    /// For the access chains into buffer references.
    steps: FxHashMap<Id, Steps>,
    pub global_variables: Vec<(Id, StorageClass)>,
    pub heaps: Vec<Id>,
    /// What each access chain into a heap points to, which its type does not say.
    pointees: FxHashMap<Id, Id>,
}

#[derive(Clone, Copy)]
struct Steps {
    /// All offsets and strides on the way, joined by `|`.
    offsets: u32,
    /// The alignment to state when nothing else is known.
    fallback: u32,
}

impl Access {
    pub(in crate::emit) const PLAIN: Self = Self { mask: MemoryAccess::NONE, scope: Scope::Device, alignment: 0 };
}

impl Builder {
    pub(in crate::emit) fn variable(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        let pointer = self.pointer_type(class, ty);
        let id = self.define(pointer, Kind::Other);
        let section = if class == StorageClass::Function {
            &mut self.flow.code.locals
        } else {
            self.memory.global_variables.push((id, class));
            &mut self.globals
        };
        match initializer {
            None => write(section, Op::Variable, &[pointer.0, id.0, class as u32]),
            Some(value) => write(section, Op::Variable, &[pointer.0, id.0, class as u32, value.0]),
        }
        id
    }

    /// A variable of the current function that the source does not declare.
    pub(in crate::emit) fn temporary(&mut self, ty: Id, name: Option<&str>, initializer: Option<Id>) -> Id {
        let id = self.variable(StorageClass::Function, ty, initializer);
        if let Some(name) = name {
            self.name(id, name);
        }
        if self.holds_pointer(ty) {
            self.decorate(id, Decoration::AliasedPointer);
        }
        id
    }

    #[inline]
    pub(in crate::emit) fn class_of(&self, pointer: Id) -> StorageClass {
        if let Shape::Pointer(class, _) = self.shape_of(pointer) { class } else { StorageClass::Function }
    }

    #[inline(always)]
    pub(in crate::emit) fn pointee_of(&self, pointer: Id) -> Id {
        match self.shape_of(pointer) {
            Shape::Pointer(_, pointee) if pointee != Id::NONE => pointee,
            _ => self.untyped_pointee(pointer),
        }
    }

    #[cold]
    #[inline(never)]
    fn untyped_pointee(&self, pointer: Id) -> Id {
        self.memory.pointees.get(&pointer).copied().unwrap_or_else(|| self.part(self.type_of(pointer), 0))
    }

    pub(in crate::emit) fn untyped_variable(&mut self) -> Id {
        let ty = self.untyped_pointer_type(StorageClass::UniformConstant);
        let id = self.define(ty, Kind::Other);
        write(&mut self.globals, Op::UntypedVariableKHR, &[ty.0, id.0, StorageClass::UniformConstant as u32]);
        self.memory.heaps.push(id);
        id
    }

    /// `view` is the type that `base` is read as.
    pub(in crate::emit) fn untyped_access_chain(&mut self, view: Id, base: Id, indices: &[Id], pointee: Id) -> Id {
        let ty = self.type_of(base);
        let id = self.define_result(ty);
        self.add_instruction(Op::UntypedAccessChainKHR, ty, &[ty.0, id.0, view.0, base.0], indices, &[]);
        self.memory.pointees.insert(id, pointee);
        id
    }

    /// The bytes of a descriptor, which only the driver knows.
    pub(in crate::emit) fn size_of(&mut self, descriptor: Id) -> Id {
        let ty = self.scalar_type(Scalar::Uint);
        let id = self.define(ty, Kind::Specialized(0));
        write(&mut self.globals, Op::ConstantSizeOfEXT, &[ty.0, id.0, descriptor.0]);
        id
    }

    /// `pointee` is the type that the indices lead to.
    pub(in crate::emit) fn access_chain(&mut self, base: Id, indices: &[Id], pointee: Id) -> Id {
        let class = self.class_of(base);
        let ty = self.pointer_type(class, pointee);
        let id = self.define_result(ty);
        match *indices {
            [only] => self.add_short(Op::AccessChain, ty, [ty, id, base, only], 3),
            [first, second] => self.add_short(Op::AccessChain, ty, [ty, id, base, first, second], 3),
            _ => self.add_instruction(Op::AccessChain, ty, &[ty.0, id.0, base.0], indices, &[]),
        }
        if class == StorageClass::PhysicalStorageBuffer {
            let steps = self.steps(self.pointee_of(base), indices);
            self.memory.steps.insert(id, steps);
        }
        id
    }

    #[inline(always)]
    pub(in crate::emit) fn load(&mut self, pointer: Id, access: Access) -> Id {
        let ty = self.pointee_of(pointer);
        let id = self.define_result(ty);
        if access.mask.is_empty() {
            self.add_short(Op::Load, ty, [ty, id, pointer], 2);
        } else {
            self.add_access(Op::Load, ty, &[ty.0, id.0], &[pointer], access);
        }
        id
    }

    #[inline(always)]
    pub(in crate::emit) fn store(&mut self, pointer: Id, value: Id, access: Access) {
        if access.mask.is_empty() {
            self.add_short(Op::Store, Id::NONE, [pointer, value], 0);
        } else {
            self.add_access(Op::Store, Id::NONE, &[], &[pointer, value], access);
        }
    }

    /// The pointer is the first operand.
    #[inline(never)]
    fn add_access(&mut self, op: Op, ty: Id, head: &[u32], operands: &[Id], access: Access) {
        let tail = self.access_operands(operands[0], access);
        self.add_instruction(op, ty, head, operands, &tail);
    }

    fn access_operands(&mut self, pointer: Id, access: Access) -> SmallVec<[u32; 3]> {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup};
        let scoped = MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
        let mask = match self.class_of(pointer) {
            Uniform | StorageBuffer | PhysicalStorageBuffer | Workgroup => access.mask,
            _ => access.mask - scoped - MemoryAccess::NON_PRIVATE_POINTER,
        };
        let mut operands = SmallVec::new();
        operands.extend((!mask.is_empty()).then_some(mask.bits()));
        operands.extend(mask.contains(MemoryAccess::ALIGNED).then(|| self.alignment(pointer, access.alignment)));
        operands.extend(mask.intersects(scoped).then(|| self.uint(access.scope as u32).0));
        operands
    }

    /// As in glslang, only the last access chain counts, and a reference always has 8.
    fn alignment(&self, pointer: Id, stated: u32) -> u32 {
        let lowest_bit = |bits: u32| bits & bits.wrapping_neg();
        match self.memory.steps.get(&pointer) {
            None => lowest_bit(stated),
            Some(_) if matches!(self.shape(self.pointee_of(pointer)), Shape::Pointer(..)) => 8,
            Some(steps) if stated | steps.offsets == 0 => steps.fallback,
            Some(steps) => lowest_bit(stated | steps.offsets),
        }
    }

    #[inline(never)]
    fn steps(&self, start: Id, indices: &[Id]) -> Steps {
        let (mut ty, mut offsets) = (start, 0);
        for &index in indices {
            let index = self.low_word(index);
            offsets |= match self.fields(ty).get(index as usize) {
                Some(field) => field.offset.unwrap_or(0) | field.matrix_stride.unwrap_or(0),
                None => self.facts(ty).stride,
            };
            ty = self.part(ty, index);
        }
        let largest = self.facts(self.part(start, 0)).largest_scalar_bytes;
        Steps { offsets, fallback: if largest == 0 { 16 } else { largest.into() } }
    }
}
