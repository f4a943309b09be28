//! Entry points. Each holds its kernel's body, with buffers as parameters and positions from built-in variables.

use std::collections::BTreeMap;

use lanescope_spirv::spec::{BuiltIn, Capability, ExecutionMode, Op, StorageClass};

use super::module::{Id, Shape};
use super::{Emitter, Place, Value};
use crate::program::{Argument, Input, Kernel, LocalId, Position, Scalar, Table, Type, TypeId};

/// The lanes that hold a SIMD-group matrix.
const MATRIX_LANES: u32 = 32;

impl Emitter<'_> {
    pub(super) fn kernel(&mut self, kernel: &Kernel) -> Id {
        let (m, function, id) = (self.m, &self.program.functions[kernel.function], self.m.fresh());
        m.span.set(function.span);
        let Some(body) = self.body_of(function) else { return id };
        let slots = slots(kernel);
        let unused = || m.ty(Shape::Pointer(StorageClass::CrossWorkgroup, m.int(8)));
        let mut signature = vec![m.ty(Shape::Void)];
        signature.extend(slots.iter().map(|slot| match slot {
            None => unused(),
            Some(argument) if self.types.handle(argument.ty).is_some() => m.int(64),
            Some(argument) => self.value_type(argument.ty),
        }));
        self.describe_kernel(kernel, &slots);
        m.name(id, &kernel.name);
        let parameters = self.start_function(id, self.control(function.inlining), &signature, TypeId::VOID);
        for (argument, &parameter) in slots.iter().zip(&parameters) {
            argument.inspect(|argument| m.name(parameter, &argument.name));
        }
        for argument in &kernel.arguments {
            let value = match argument.input {
                Input::Position(position) => {
                    let (scalar, lanes) = self.types.lanes(argument.ty).unwrap_or((Scalar::Uint, 1));
                    let value = m.swizzle(self.position(position), &[0, 1, 2][..usize::from(lanes.min(3))]);
                    m.resize(value, 8 * scalar.bytes())
                }
                Input::Bound(..) => {
                    let slot = slots.iter().position(|slot| slot.is_some_and(|owner| owner.input == argument.input));
                    parameters[slot.unwrap_or(0)]
                }
            };
            self.take_argument(argument, body.parameters[argument.parameter], value);
        }
        self.finish_function(body);
        id
    }

    pub(super) fn entry_point(&mut self, kernel: &Kernel, entry: Id) {
        let m = self.m;
        if m.goes_on() {
            let reached = self.reach.from(entry);
            m.span.set(self.program.functions[kernel.function].span);
            m.entry_point(entry, &kernel.name, &reached.variables);
            if !reached.may_contract {
                m.execution_mode(entry, ExecutionMode::ContractionOff, &[]);
            }
            if reached.has_matrices {
                m.require(Capability::SubgroupDispatch);
                m.execution_mode(entry, ExecutionMode::SubgroupSize, &[MATRIX_LANES]);
            }
        }
    }

    /// Puts what a launch gives into a parameter, or into its part of one.
    fn take_argument(&mut self, argument: &Argument, local: LocalId, value: Id) {
        let mut ty = self.program.locals[local].ty;
        let value = match self.types.handle(argument.ty) {
            Some(_) => Value::Parts([Value::Simple(value)].into()),
            None => Value::Simple(self.as_simple(&Value::Simple(value), argument.ty)),
        };
        if let (&Value::Simple(value), []) = (&value, &argument.path[..]) {
            return self.bind(local, value);
        }
        let mut pointer = self.local(local);
        for &index in &argument.path {
            pointer = match self.types[ty] {
                Type::Class(_) => self.field(pointer, ty, index),
                _ => self.element(pointer, ty, self.m.word(index)),
            };
            ty = self.part_type(ty, index);
        }
        self.write(&value, ty, Place::at(pointer));
    }

    fn position(&mut self, position: Position) -> Id {
        let m = self.m;
        match position {
            Position::ThreadInGrid => self.builtin(BuiltIn::GlobalInvocationId),
            Position::ThreadInThreadgroup => self.builtin(BuiltIn::LocalInvocationId),
            Position::ThreadgroupInGrid => self.builtin(BuiltIn::WorkgroupId),
            Position::ThreadsPerGrid => self.builtin(BuiltIn::GlobalSize),
            Position::ThreadsPerThreadgroup => self.builtin(BuiltIn::WorkgroupSize),
            Position::ThreadgroupsPerGrid => self.builtin(BuiltIn::NumWorkgroups),
            Position::GridOrigin => m.word(0),
            Position::IndexInThreadgroup => m.resize(self.builtin(BuiltIn::LocalInvocationIndex), 32),
            Position::IndexInSimdgroup => self.builtin(BuiltIn::SubgroupLocalInvocationId),
            Position::IndexInQuadgroup => m.with_bits(Op::BitwiseAnd, self.position(Position::IndexInThreadgroup), 3),
            Position::SimdgroupIndex => self.builtin(BuiltIn::SubgroupId),
            Position::QuadgroupIndex => m.with_bits(Op::UDiv, self.position(Position::IndexInThreadgroup), 4),
            Position::SimdgroupsPerThreadgroup => self.builtin(BuiltIn::NumSubgroups),
            Position::QuadgroupsPerThreadgroup => {
                let sizes = m.split(self.builtin(BuiltIn::WorkgroupSize));
                let threads = m.binary(Op::IMul, m.binary(Op::IMul, sizes[0], sizes[1]), sizes[2]);
                m.with_bits(Op::UDiv, m.with_bits(Op::IAdd, threads, 3), 4)
            }
            Position::ThreadsPerSimdgroup => self.builtin(BuiltIn::SubgroupMaxSize),
        }
    }
}

/// What each parameter of the entry point is: buffers at their indices, threadgroup memory, and then textures and
/// samplers. Arguments that share an index have one parameter, which the last of them describes.
fn slots(kernel: &Kernel) -> Vec<Option<&Argument>> {
    let (mut slots, mut others) = (Vec::new(), BTreeMap::new());
    for argument in &kernel.arguments {
        match argument.input {
            Input::Bound(Table::Buffer, index) => {
                slots.resize(slots.len().max(index as usize + 1), None);
                slots[index as usize] = Some(argument);
            }
            Input::Bound(table, index) => _ = others.insert((table as u8, index), argument),
            Input::Position(_) => {}
        }
    }
    slots.extend(others.into_values().map(Some));
    slots
}
