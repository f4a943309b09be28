//! Entry points. Each holds its kernel's body, with buffers as parameters and positions from built-in variables.

use lanescope_spirv::spec::{BuiltIn, ExecutionMode, Op, StorageClass};

use super::Emitter;
use super::module::{Id, Shape};
use crate::emit::limits;
use crate::program::{Input, Kernel, LocalId, Position, Scalar, Type, TypeId};

impl Emitter<'_> {
    pub(super) fn kernel(&mut self, kernel: &Kernel) -> Id {
        let (m, function, id) = (self.m, &self.program.functions[kernel.function], self.m.fresh());
        m.span.set(function.span);
        let Some(body) = self.body_of(function) else { return id };
        let inputs: Vec<_> = kernel.inputs.iter().copied().zip(body.parameters.iter().copied()).collect();
        let slots = self.slots(&inputs);
        let locals = &self.program.locals;

        let mut signature = vec![m.ty(Shape::Void)];
        let mut description = format!("kernel_arg_type.{}.", kernel.name);
        for slot in &slots {
            let unused = || m.ty(Shape::Pointer(StorageClass::CrossWorkgroup, m.int(8)));
            signature.push(slot.map_or_else(unused, |local| self.value_type(locals[local].ty)));
            let pointee = slot.and_then(|local| self.types.pointee(locals[local].ty));
            description.extend([pointee.map_or(Scalar::Uchar, |to| self.shown_as(to.ty)).name(), "*,"]);
        }
        m.string(&description);
        self.spell_parameters(kernel, &body.parameters, &slots);
        m.name(id, &kernel.name);

        let parameters = self.start_function(id, self.control(function.inlining), &signature, TypeId::VOID);
        for (local, parameter) in slots.into_iter().zip(parameters) {
            local.inspect(|&local| self.receive(local, parameter));
        }
        for (input, local) in inputs {
            if let Input::Position(position) = input {
                let (scalar, lanes) = self.types.lanes(locals[local].ty).unwrap_or((Scalar::Uint, 1));
                let value = m.swizzle(self.position(position), &[0, 1, 2][..usize::from(lanes.min(3))]);
                self.bind(local, m.resize(value, 8 * scalar.bytes()));
            }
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
                m.execution_mode(entry, ExecutionMode::ContractionOff);
            }
        }
    }

    /// What each parameter of the entry point is: buffers at their indices, and then threadgroup memory.
    fn slots(&self, inputs: &[(Input, LocalId)]) -> Vec<Option<LocalId>> {
        let (mut slots, mut shared) = (Vec::new(), Vec::new());
        for &(input, local) in inputs {
            match input {
                Input::Buffer(index) if self.m.check(index as usize + 1, limits::PARAMETERS) => {
                    slots.resize(slots.len().max(index as usize + 1), None);
                    slots[index as usize] = Some(local);
                }
                Input::Threadgroup(index) => shared.push((index, local)),
                _ => {}
            }
        }
        shared.sort_unstable();
        slots.extend(shared.into_iter().map(|(_, local)| Some(local)));
        slots
    }

    /// The first scalar in a type, among those that OpenCL has a name for.
    fn shown_as(&mut self, mut ty: TypeId) -> Scalar {
        loop {
            ty = match self.types[ty] {
                Type::Void => return Scalar::Uchar,
                Type::Array { element, .. } => element,
                Type::Class(id) => {
                    let mut fields = self.types.classes[id].fields.iter().map(|field| field.ty);
                    let holds_data = |&ty: &TypeId| self.storage(ty).scalars > 0 || self.types.layout(ty).size == 0;
                    fields.find(holds_data).unwrap_or(TypeId::VOID)
                }
                _ => break,
            };
        }
        match self.scalar(ty) {
            Scalar::Bool => Scalar::Uchar,
            Scalar::Bfloat => Scalar::Ushort,
            scalar => scalar,
        }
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
