//! Barriers, fences and atomics. A flag, order or scope that is no constant is taken at its strongest.

use lanescope_spirv::spec::{Capability, MemorySemantics as Semantics, Op, Scope, StorageClass};

use crate::emit::convert::convert;
use crate::emit::module::{Id, Module, Shape};
use crate::emit::types::stored_scalar;
use crate::emit::{Place, Value};
use crate::library::operation::{Atomic, Barrier};
use crate::program::Scalar;

pub(super) fn barrier(m: &Module<'_>, barrier: Barrier, operands: &[Id]) {
    let flags = m.bits(operands[0]).unwrap_or(u64::MAX);
    let kinds = [Semantics::CROSS_WORKGROUP_MEMORY, Semantics::WORKGROUP_MEMORY, Semantics::IMAGE_MEMORY];
    let memory = (0..).zip(kinds).filter(|(bit, _)| flags >> bit & 1 == 1).map(|(_, kind)| kind).collect();
    let scope = match barrier {
        Barrier::Threadgroup => Scope::Workgroup,
        Barrier::Simdgroup => Scope::Subgroup,
        Barrier::Fence => {
            let scope = match operands.get(2).and_then(|&scope| m.bits(scope)) {
                Some(0) => Scope::Invocation,
                Some(1) => Scope::Subgroup,
                Some(2) => Scope::Workgroup,
                _ => Scope::Device,
            };
            return m.effect(Op::MemoryBarrier, &[m.word(scope as u32), semantics(m, order(m, operands[1]), memory)]);
        }
    };
    let scope = m.word(scope as u32);
    m.effect(Op::ControlBarrier, &[scope, scope, semantics(m, Semantics::ACQUIRE_RELEASE, memory)]);
}

/// `scalar` is what the atomic holds.
pub(super) fn atomic(m: &Module<'_>, atomic: Atomic, scalar: Scalar, operands: &[Id]) -> Value {
    let (scope, memory) = match m.shape(m.type_of(operands[0])) {
        Shape::Pointer(StorageClass::Workgroup, _) => (Scope::Workgroup, Semantics::WORKGROUP_MEMORY),
        _ => (Scope::Device, Semantics::CROSS_WORKGROUP_MEMORY),
    };
    if scalar == Scalar::Ulong {
        m.require(Capability::Int64Atomics);
    }
    let held = if scalar == Scalar::Bool { Scalar::Uchar } else { scalar };
    let (ty, scope, last) = (stored_scalar(m, scalar), m.word(scope as u32), order(m, operands[operands.len() - 1]));
    let head = |order| [operands[0], scope, semantics(m, order, memory)];
    let data = |index: usize| convert(m, operands[index], scalar, held);
    let update = |op, value| m.op(op, ty, &[&head(last)[..], &[value]].concat());
    let by_sign = |signed, unsigned| update(if scalar.is_signed() { signed } else { unsigned }, data(1));
    let old = match atomic {
        Atomic::Load => m.op(Op::AtomicLoad, ty, &head(one_way(last, Semantics::ACQUIRE))),
        Atomic::Store => {
            m.effect(Op::AtomicStore, &[&head(one_way(last, Semantics::RELEASE))[..], &[data(1)]].concat());
            return Value::zero();
        }
        Atomic::CompareExchange => {
            let failure = one_way(last, Semantics::ACQUIRE);
            let orders = [at_least(order(m, operands[3]), failure), failure].map(|order| semantics(m, order, memory));
            // Bits are compared, and SPIR-V takes only integers here.
            let (expected, ty) = (Place::at(operands[1]), m.int(8 * scalar.bytes()));
            let (wanted, new) = (expected.load(m, ty), m.cast(Op::Bitcast, data(2), ty));
            let operands = [m.repoint(operands[0], ty), scope, orders[0], orders[1], new, wanted];
            let old = m.op(Op::AtomicCompareExchange, ty, &operands);
            expected.store(m, old);
            return Value::Simple(m.compare(Op::IEqual, old, wanted));
        }
        Atomic::Add | Atomic::Subtract if scalar.is_float() => {
            m.require(Capability::AtomicFloat32AddEXT);
            update(Op::AtomicFAddEXT, if atomic == Atomic::Add { data(1) } else { m.unary(Op::FNegate, data(1)) })
        }
        Atomic::Exchange => update(Op::AtomicExchange, data(1)),
        Atomic::Add => update(Op::AtomicIAdd, data(1)),
        Atomic::Subtract => update(Op::AtomicISub, data(1)),
        Atomic::Min => by_sign(Op::AtomicSMin, Op::AtomicUMin),
        Atomic::Max => by_sign(Op::AtomicSMax, Op::AtomicUMax),
        Atomic::And => update(Op::AtomicAnd, data(1)),
        Atomic::Or => update(Op::AtomicOr, data(1)),
        Atomic::Xor => update(Op::AtomicXor, data(1)),
    };
    Value::Simple(convert(m, old, held, scalar))
}

fn order(m: &Module<'_>, order: Id) -> Semantics {
    match m.bits(order) {
        Some(0) => Semantics::RELAXED,
        Some(1 | 2) => Semantics::ACQUIRE,
        Some(3) => Semantics::RELEASE,
        Some(4) => Semantics::ACQUIRE_RELEASE,
        _ => Semantics::SEQUENTIALLY_CONSISTENT,
    }
}

/// The order of an access that can only acquire, or only release.
fn one_way(order: Semantics, way: Semantics) -> Semantics {
    if order == Semantics::ACQUIRE_RELEASE { way } else { order & (way | Semantics::SEQUENTIALLY_CONSISTENT) }
}

/// SPIR-V wants an exchange that succeeds to be ordered as strongly as one that fails.
fn at_least(success: Semantics, failure: Semantics) -> Semantics {
    match success | failure {
        both if both.contains(Semantics::SEQUENTIALLY_CONSISTENT) => Semantics::SEQUENTIALLY_CONSISTENT,
        both if both.bits().count_ones() > 1 => Semantics::ACQUIRE_RELEASE,
        either => either,
    }
}

/// An order with no memory, or memory with no order, asks for nothing.
fn semantics(m: &Module<'_>, order: Semantics, memory: Semantics) -> Id {
    m.word(if order.is_empty() || memory.is_empty() { 0 } else { (order | memory).bits() })
}
