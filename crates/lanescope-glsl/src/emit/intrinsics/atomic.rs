//! Atomics on memory and on texels.

use lanescope_spirv::spec::{Capability, MemorySemantics, Op, Scope};
use smallvec::SmallVec;

use super::Call;
use crate::emit::Emitter;
use crate::emit::module::Id;
use crate::emit::operators::by_kind;
use crate::tree::{AtomicOp, Scalar, Type};

impl Emitter<'_> {
    /// The operands are the pointer, the values, and perhaps a scope and two constants for each of the semantics.
    pub(super) fn atomic(&mut self, call: &Call<'_>, op: AtomicOp) -> Id {
        let (choices, value_count) = match op {
            AtomicOp::Add => ([Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd], 1),
            AtomicOp::Min => ([Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin], 1),
            AtomicOp::Max => ([Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax], 1),
            AtomicOp::And => ([Op::AtomicAnd; 3], 1),
            AtomicOp::Or => ([Op::AtomicOr; 3], 1),
            AtomicOp::Xor => ([Op::AtomicXor; 3], 1),
            AtomicOp::Exchange => ([Op::AtomicExchange; 3], 1),
            AtomicOp::CompSwap => ([Op::AtomicCompareExchange; 3], 2),
            AtomicOp::Load => ([Op::AtomicLoad; 3], 0),
            AtomicOp::Store => ([Op::AtomicStore; 3], 1),
        };
        if matches!(self.tree[call.expression.ty], Type::Vector(..)) {
            self.module.require_from("SPV_NV_shader_atomic_fp16_vector", Capability::AtomicFloat16VectorNV);
        } else {
            self.require_atomic(op, call.scalar);
        }
        // The defaults take their ids even where the call states its own.
        let scope = self.module.uint(self.widest_scope() as u32);
        let is_volatile = call.coherence.is_volatile() && self.has_memory_model();
        let relaxed = self.module.uint(if is_volatile { MemorySemantics::VOLATILE.bits() } else { 0 });

        let (values, stated) = call.operands[1..].split_at(value_count);
        let mut operands =
            SmallVec::<[Id; 6]>::from_slice(&[call.operands[0], stated.first().copied().unwrap_or(scope)]);
        if let [_, pairs @ ..] = stated {
            for &[storage, order] in pairs.as_chunks().0 {
                let semantics = self.semantics(storage, order);
                operands.push(self.module.uint(semantics));
            }
        } else {
            operands.extend(std::iter::repeat_n(relaxed, value_count.max(1)));
        }
        operands.extend(values.iter().rev().copied());
        let scope = self.module.low_word(operands[1]);
        self.require_scope(scope);
        if scope == Scope::QueueFamily as u32 {
            self.module.require(Capability::VulkanMemoryModel);
        }
        if op == AtomicOp::Store {
            self.module.effect(Op::AtomicStore, &operands, &[]);
            return Id::NONE;
        }
        let ty = self.type_of(call.expression);
        self.module.instruction(by_kind(call.scalar, choices), ty, &operands, &[])
    }

    fn require_atomic(&mut self, op: AtomicOp, scalar: Scalar) {
        let width = match scalar {
            Scalar::Int64 | Scalar::Uint64 => return self.module.require(Capability::Int64Atomics),
            Scalar::Float16 => 0,
            Scalar::Float => 1,
            Scalar::Double => 2,
            _ => return,
        };
        let (extension, capabilities) = match op {
            AtomicOp::Add => (
                "SPV_EXT_shader_atomic_float_add",
                [Capability::AtomicFloat16AddEXT, Capability::AtomicFloat32AddEXT, Capability::AtomicFloat64AddEXT],
            ),
            AtomicOp::Min | AtomicOp::Max => (
                "SPV_EXT_shader_atomic_float_min_max",
                [
                    Capability::AtomicFloat16MinMaxEXT,
                    Capability::AtomicFloat32MinMaxEXT,
                    Capability::AtomicFloat64MinMaxEXT,
                ],
            ),
            _ => return,
        };
        self.module.extend(extension);
        self.module.require(capabilities[width]);
        if (op, scalar) == (AtomicOp::Add, Scalar::Float16) {
            self.module.extend("SPV_EXT_shader_atomic_float16_add");
        }
    }
}
