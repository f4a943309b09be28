//! Atomics, fences and barriers.

use lanescope_spirv::spec::{self, MemorySemantics, Op as Spv};

use super::index::Inst;
use super::{Handled, Lowerer, Result};
use crate::op::{AtomicOp, Order, Scope};
use crate::scalar::ScalarOp;
use crate::{Error, Op, Type, Value};

impl Lowerer<'_> {
    pub(super) fn synchronization(&mut self, inst: &Inst) -> Result<Handled> {
        let update = AtomicOp::Update;
        let op = match inst.op {
            Spv::ControlBarrier => return self.control_barrier(inst).map(|()| Handled::Yes),
            Spv::MemoryBarrier => return self.fence(inst, 1).map(|()| Handled::Yes),
            Spv::AtomicLoad => AtomicOp::Load,
            Spv::AtomicStore | Spv::AtomicFlagClear => AtomicOp::Store,
            Spv::AtomicExchange | Spv::AtomicFlagTestAndSet => AtomicOp::Exchange,
            Spv::AtomicCompareExchange | Spv::AtomicCompareExchangeWeak => AtomicOp::CompareExchange,
            Spv::AtomicIAdd | Spv::AtomicIIncrement => update(ScalarOp::Add),
            Spv::AtomicISub | Spv::AtomicIDecrement => update(ScalarOp::Sub),
            Spv::AtomicSMin => update(ScalarOp::SMin),
            Spv::AtomicUMin => update(ScalarOp::UMin),
            Spv::AtomicSMax => update(ScalarOp::SMax),
            Spv::AtomicUMax => update(ScalarOp::UMax),
            Spv::AtomicAnd => update(ScalarOp::And),
            Spv::AtomicOr => update(ScalarOp::Or),
            Spv::AtomicXor => update(ScalarOp::Xor),
            Spv::AtomicFAddEXT => update(ScalarOp::FAdd),
            Spv::AtomicFMinEXT => update(ScalarOp::FMin),
            Spv::AtomicFMaxEXT => update(ScalarOp::FMax),
            _ => return Ok(Handled::No),
        };
        self.atomic(inst, op)?;
        Ok(Handled::Yes)
    }

    fn atomic(&mut self, inst: &Inst, op: AtomicOp) -> Result<()> {
        let (pointer, order) = (self.pointer(inst, 0)?, self.order(inst, 2)?);
        let data: Vec<Value> = match inst.op {
            Spv::AtomicLoad => Vec::new(),
            Spv::AtomicIIncrement | Spv::AtomicIDecrement => vec![self.b.int(self.result_component(inst)?, 1)],
            Spv::AtomicFlagTestAndSet => vec![self.b.int(Type::I32, 1)],
            Spv::AtomicFlagClear => vec![self.b.int(Type::I32, 0)],
            _ if op == AtomicOp::CompareExchange => vec![self.scalar(inst, 4)?, self.scalar(inst, 5)?],
            _ => vec![self.scalar(inst, 3)?],
        };
        let ty = data.first().map_or_else(|| self.result_component(inst), |&value| Ok(self.b.ty(value)))?;
        let perform = |this: &mut Self| {
            let args = [&[pointer.address], &data[..]].concat();
            let old = this.b.emit(Op::Atomic(op, pointer.access.space, order), ty, &args);
            this.watch_atomic(inst, op, old, &data).map(|()| vec![old])
        };
        let old = match self.texel_exists.get(&inst.word(0)?) {
            Some(&exists) => self.when(exists, perform)?[0],
            None => perform(self)?[0],
        };
        match inst.op {
            Spv::AtomicStore | Spv::AtomicFlagClear => Ok(()),
            Spv::AtomicFlagTestAndSet => self.define(inst, [self.b.ne(old, 0)]),
            _ => self.define(inst, [old]),
        }
    }

    /// The new value stays in memory, so probes compute it once more.
    fn watch_atomic(&mut self, inst: &Inst, op: AtomicOp, old: Value, data: &[Value]) -> Result<()> {
        let stored = |this: &Self| match (op, data) {
            (AtomicOp::Update(op), &[value]) => this.b.binary(op, old, value),
            (_, &[value, expected]) => this.b.select(this.b.eq(old, expected), value, old),
            _ => data.first().copied().unwrap_or(old),
        };
        if self.watch.not_finite && op == AtomicOp::Update(ScalarOp::FAdd) {
            self.probe_results(self.operation(inst), &[stored(self)], &[old, data[0]], true);
        }
        if op == AtomicOp::Load {
            return Ok(());
        }
        self.record_atomic(inst, stored)?;
        self.trace_store(inst, |this| vec![stored(this)])
    }

    /// OpenCL code may compute its semantics at run time, and is then taken to ask for both orders.
    fn order(&mut self, inst: &Inst, index: usize) -> Result<Order> {
        let bits = self.scalar(inst, index).map(|semantics| self.b.bits(semantics))?;
        let semantics =
            bits.map_or(MemorySemantics::ACQUIRE_RELEASE, |bits| MemorySemantics::from_bits_truncate(bits as u32));
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        Ok(Order {
            acquire: semantics.intersects(both | MemorySemantics::ACQUIRE),
            release: semantics.intersects(both | MemorySemantics::RELEASE),
        })
    }

    fn fence(&mut self, inst: &Inst, semantics: usize) -> Result<()> {
        let order = self.order(inst, semantics)?;
        self.b.emit(Op::Fence(order), Type::Void, &[]);
        Ok(())
    }

    /// The group that an operand names.
    pub(super) fn scope(&mut self, inst: &Inst, index: usize) -> Result<Scope> {
        match spec::Scope::from_u32(self.literal(inst.word(index)?)? as u32) {
            Some(spec::Scope::Workgroup) => Ok(Scope::Workgroup),
            Some(spec::Scope::Subgroup) => Ok(Scope::Subgroup),
            _ => Err(Error::unsupported(format!("{} with a scope other than Workgroup or Subgroup", inst.name))),
        }
    }

    fn control_barrier(&mut self, inst: &Inst) -> Result<()> {
        let scope = self.scope(inst, 0)?;
        self.b.emit(Op::Barrier(scope), Type::Void, &[]);
        // A barrier orders its own group by itself. With a wider memory scope it also pairs with others' atomics.
        let memory = self.scalar(inst, 1).map(|memory| self.b.bits(memory))?;
        let within =
            [spec::Scope::Workgroup, spec::Scope::Subgroup, spec::Scope::Invocation].map(|scope| Some(scope as u64));
        if !within.contains(&memory) {
            self.fence(inst, 2)?;
            self.b.emit(Op::Barrier(scope), Type::Void, &[]);
        }
        Ok(())
    }
}
