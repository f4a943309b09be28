//! Expressions.

use lanescope_spirv::spec::Op;

use super::convert::reinterpret;
use super::module::{Id, Shape};
use super::operators::unary;
use super::{Emitter, Value, limits};
use crate::program::{ExprId, ExprKind, Type, TypeId};

impl Emitter<'_> {
    /// An aggregate may still be in its variable, so it must be used before anything else is evaluated.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let (m, expr) = (self.m, &self.program.exprs[id]);
        if !m.goes_on() {
            return Value::zero();
        }
        let outer = m.span.replace(expr.span);
        let value = self.deeper(|this| if m.makes_constants() { this.specialized(id) } else { this.computed(id) });
        m.span.set(outer);
        value.unwrap_or_else(Value::zero)
    }

    /// Does nothing if that would pass the limit.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let result = self.m.check(self.depth, limits::DEPTH).then(|| work(self));
        self.depth -= 1;
        result
    }

    /// A value that later stores do not change.
    pub(super) fn snapshot(&mut self, expr: ExprId) -> Value {
        match (self.value(expr), &self.program.exprs[expr].kind) {
            (value @ Value::Object(_), ExprKind::Load(_) | ExprKind::Sequence(_) | ExprKind::Convert(_)) => {
                Value::Object(self.spill(&value, self.type_of(expr)))
            }
            (value, _) => value,
        }
    }

    pub(super) fn simple(&mut self, expr: ExprId) -> Id {
        let value = self.value(expr);
        self.as_simple(&value, self.type_of(expr))
    }

    pub(super) fn as_simple(&mut self, value: &Value, ty: TypeId) -> Id {
        match *value {
            Value::Simple(pointer) if self.types.pointee(ty).is_some() => {
                self.m.cast(Op::Bitcast, pointer, self.value_type(ty))
            }
            Value::Simple(value) => value,
            _ => self.m.zero(self.value_type(ty)),
        }
    }

    /// The same expressions with no memory, calls or branches, as specialization constants.
    fn specialized(&mut self, id: ExprId) -> Value {
        let (m, expr) = (self.m, &self.program.exprs[id]);
        match (&expr.kind, self.is_aggregate(expr.ty) || expr.ty == TypeId::VOID) {
            (&ExprKind::Choose { condition, then, otherwise }, false) => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|operand| self.simple(operand));
                return Value::Simple(m.select(condition, then, otherwise));
            }
            (ExprKind::Sequence(steps), _) => {
                return self.specialized_steps(steps).map_or_else(Value::zero, |last| self.value(last));
            }
            (
                ExprKind::Choose { .. }
                | ExprKind::Local(_)
                | ExprKind::Store { .. }
                | ExprKind::Call(..)
                | ExprKind::CallPointer(..)
                | ExprKind::Library(..),
                _,
            ) => {}
            _ => return self.computed(id),
        }
        m.need_code();
        Value::zero()
    }

    /// Takes all steps but the last, which it returns.
    pub(super) fn specialized_steps(&mut self, steps: &[ExprId]) -> Option<ExprId> {
        let (&last, first) = steps.split_last()?;
        for &step in first {
            if self.settle(step).is_none() {
                self.value(step);
            }
        }
        Some(last)
    }

    /// Notes a store to a temporary, and gives the value. One that changed could not follow both arms of a choice.
    pub(super) fn settle(&mut self, store: ExprId) -> Option<Value> {
        let ExprKind::Store { value, address } = self.program.exprs[store].kind else { return None };
        let ExprKind::Local(local) = self.program.exprs[address].kind else { return None };
        let value = self.value(value);
        if self.frame.values.insert(local, value.clone()).is_some() {
            self.m.need_code();
        }
        Some(value)
    }

    fn computed(&mut self, id: ExprId) -> Value {
        let (m, expr) = (self.m, &self.program.exprs[id]);
        Value::Simple(match expr.kind {
            ExprKind::Constant(ref constant) => return self.constant(constant, expr.ty),
            ExprKind::Local(local) => self.local(local),
            ExprKind::Global(global) => self.global(global),
            ExprKind::Function(function) => self.function_pointer(function),
            ExprKind::IsDefined(global) => self.is_defined(global),
            ExprKind::Field { object, index } => {
                let pointer = self.simple(object);
                self.field(pointer, self.pointee_of(object), index)
            }
            ExprKind::Element { whole, index } => {
                let (pointer, index) = (self.simple(whole), self.index(index));
                self.element(pointer, self.pointee_of(whole), index)
            }
            ExprKind::Offset { pointer, count } => {
                m.binary(Op::PtrAccessChain, self.simple(pointer), self.index(count))
            }
            ExprKind::Distance { to, from } => m.op(Op::PtrDiff, m.int(64), &[self.simple(to), self.simple(from)]),
            ExprKind::Load(address) => return self.load(address),
            ExprKind::Store { value, address } => {
                let (value, pointer) = (self.value(value), self.simple(address));
                let place = self.place(address, pointer);
                self.write(&value, self.pointee_of(address), place);
                pointer
            }
            ExprKind::Unary(op, operand) => unary(m, op, self.scalar(expr.ty), self.simple(operand)),
            ExprKind::Binary(op, left, right) => self.binary(op, left, right),
            ExprKind::Convert(operand) if self.is_aggregate(expr.ty) || expr.ty == TypeId::VOID => {
                return self.value(operand);
            }
            ExprKind::Convert(operand) => self.conversion(operand, expr.ty),
            ExprKind::Bitcast(operand) => reinterpret(m, self.simple(operand), self.value_type(expr.ty)),
            ExprKind::Splat(lane) => {
                m.splat(self.simple(lane), self.types.lanes(expr.ty).map_or(1, |(_, length)| length.into()))
            }
            ExprKind::Swizzle(vector, lanes) => self.swizzle(vector, lanes.as_slice()),
            ExprKind::Compose(ref parts) => return self.compose(parts, expr.ty),
            ExprKind::Choose { condition, then, otherwise } => {
                return self.choose(condition, [then, otherwise], expr.ty);
            }
            ExprKind::Sequence(ref steps) => return steps.iter().fold(Value::zero(), |_, &step| self.value(step)),
            ExprKind::Keep(operand) => {
                let value = self.snapshot(operand);
                self.frame.kept.insert(id, value.clone());
                return value;
            }
            ExprKind::Kept(keep) => {
                // Only an attempt at constants that has failed already can have passed over the `Keep`.
                return self.frame.kept.get(&keep).cloned().unwrap_or_else(Value::zero);
            }
            ExprKind::Call(function, ref arguments) => return self.call(function, arguments),
            ExprKind::CallPointer(callee, ref arguments) => return self.call_pointer(callee, arguments),
            ExprKind::Library(function, ref arguments) => return self.library(function, arguments, expr.ty),
        })
    }

    fn swizzle(&mut self, vector: ExprId, lanes: &[u8]) -> Id {
        let indices: Vec<_> = lanes.iter().copied().map(u32::from).collect();
        let loaded = match self.program.exprs[vector].kind {
            ExprKind::Load(address) if !self.m.makes_constants() => self.load_lanes(address, &indices),
            _ => None,
        };
        loaded.unwrap_or_else(|| self.m.swizzle(self.simple(vector), &indices))
    }

    fn compose(&mut self, parts: &[ExprId], ty: TypeId) -> Value {
        let m = self.m;
        if self.is_aggregate(ty) || parts.is_empty() {
            let parts = parts.iter().map(|&part| self.snapshot(part)).collect();
            return self.aggregate(parts);
        }
        let parts: Vec<_> = parts.iter().map(|&part| self.simple(part)).collect();
        Value::Simple(match self.types[ty] {
            Type::Matrix { .. } => m.array(&parts),
            _ => m.join(&parts.into_iter().flat_map(|part| m.split(part)).collect::<Vec<_>>()),
        })
    }

    fn choose(&mut self, condition: ExprId, arms: [ExprId; 2], ty: TypeId) -> Value {
        let (m, condition) = (self.m, self.simple(condition));
        let place = self.is_aggregate(ty).then(|| self.temporary(ty));
        let result = if place.is_some() { m.ty(Shape::Void) } else { self.value_type(ty) };
        let has_result = m.shape(result) != Shape::Void;
        let ([yes, no, merge], mut incoming) = ([(); 3].map(|()| m.fresh()), Vec::new());
        m.check_nesting();
        m.open_selection(merge);
        m.end_block(Op::BranchConditional, &[condition, yes, no]);
        for (label, arm) in [yes, no].into_iter().zip(arms) {
            m.start_block(label);
            let value = self.value(arm);
            place.inspect(|&place| self.write(&value, ty, place));
            incoming.extend(has_result.then(|| self.as_simple(&value, ty)));
            incoming.extend(m.jump(merge));
        }
        m.close(merge, true);
        if has_result {
            Value::Simple(m.op(Op::Phi, result, &incoming))
        } else {
            place.map_or_else(Value::zero, Value::Object)
        }
    }
}
