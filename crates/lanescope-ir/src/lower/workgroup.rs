//! OpenCL's operations across a whole workgroup, built from subgroup operations, shared memory and barriers.

use super::index::Inst;
use super::{Lowerer, Result};
use crate::op::{Access, Scope, Space, Span};
use crate::program::{Global, Storage, Variable};
use crate::scalar::ScalarOp;
use crate::{Op, Type, Value, limits};

/// Room for any scalar.
const SCRATCH_STRIDE: u64 = 8;

impl Lowerer<'_> {
    /// The address of a cell of shared memory. There is one for each subgroup.
    fn scratch_cell(&mut self, index: Value) -> Value {
        let most = limits::WORKGROUP_INVOCATIONS.div_ceil(self.program.filled_lanes);
        let size = SCRATCH_STRIDE * self.b.bits(self.subgroups()).unwrap_or(most.into());
        let global = *self.scratch.get_or_insert_with(|| {
            let variable = Variable { name: "(workgroup operation)".to_owned(), size, members: Vec::new() };
            self.program.globals.push(Global { variable, storage: Storage::Shared { zeroed: true } })
        });
        self.b.advance(self.b.constant(Op::Global(global), Type::Ptr), index, SCRATCH_STRIDE)
    }

    fn barrier(&self) {
        self.b.emit(Op::Barrier(Scope::Workgroup), Type::Void, &[]);
    }

    /// Makes `value` visible in a cell, from the invocations in which `condition` holds.
    fn publish(&mut self, condition: Value, cell: Value, value: Value) -> Result<()> {
        self.when(condition, |this| {
            let address = this.scratch_cell(cell);
            this.store_scalar(address, value, Access::plain(Space::Shared));
            Ok(Vec::new())
        })?;
        self.barrier();
        Ok(())
    }

    pub(super) fn workgroup_combine(&mut self, op: ScalarOp, span: Span, value: Value) -> Result<Value> {
        self.publish(self.elect(), self.subgroup_id(), self.combine(op, self.whole(), value))?;
        let word = |this: &Self, number: u32| this.b.int(Type::I32, number.into());
        let (end, own) = match span {
            Span::Cluster(_) => (self.subgroups(), self.identity(op, value)),
            _ => (self.subgroup_id(), self.combine(op, span, value)),
        };
        let others =
            self.repeat([word(self, 0), end, word(self, 1)], self.identity(op, value), |this, subgroup, sum| {
                let address = this.scratch_cell(subgroup);
                Ok(this.b.binary(op, sum, this.load_scalar(address, this.b.ty(value), Access::plain(Space::Shared))))
            })?;
        self.barrier();
        Ok(self.b.binary(op, others, own))
    }

    pub(super) fn workgroup_broadcast(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let (values, id, zero) = (self.scalars(inst, 0)?, self.scalars(inst, 1)?, self.b.int(Type::I32, 0));
        let (b, sizes) = (&self.b, [0, 1, 2].map(|dimension| self.workgroup_size(dimension)));
        let source = id
            .iter()
            .zip(sizes)
            .rev()
            .fold(zero, |outer, (&id, size)| b.add(b.mul(outer, size), b.resize(id, Type::I32)));
        let is_source = b.eq(self.local_index(), source);
        let broadcast = |&value| {
            self.publish(is_source, zero, value)?;
            let address = self.scratch_cell(zero);
            let result = self.load_scalar(address, self.b.ty(value), Access::plain(Space::Shared));
            self.barrier();
            Ok(result)
        };
        values.iter().map(broadcast).collect()
    }

    /// The invocations share the elements between them and copy at once. Waiting for the event is then a barrier.
    pub(super) fn async_copy(&mut self, inst: &Inst, scope: Scope) -> Result<Vec<Value>> {
        let (target, source) = (self.pointer(inst, 0)?, self.pointer(inst, 1)?);
        let (count, stride, event) = (self.scalar(inst, 2)?, self.scalar(inst, 3)?, self.scalar(inst, 4)?);
        let element = target
            .pointee
            .filter(|_| scope == Scope::Workgroup)
            .ok_or_else(|| inst.invalid("needs Workgroup scope and typed pointers"))?;
        let size = self.shapes[element].size;
        let range = [
            self.b.resize(self.local_index(), self.b.ty(count)),
            count,
            self.b.resize(self.invocations(), self.b.ty(count)),
        ];
        self.repeat(range, event, |this, index, _| {
            // The stride applies to whichever side is global memory.
            let at = |space| if space == Space::Shared { index } else { this.b.mul(index, stride) };
            let values =
                this.load(this.b.advance(source.address, at(source.access.space), size), element, source.access)?;
            this.store(this.b.advance(target.address, at(target.access.space), size), element, &values, target.access)?;
            Ok(event)
        })?;
        Ok(vec![event])
    }
}
