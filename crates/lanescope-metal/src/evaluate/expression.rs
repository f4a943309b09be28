//! Expressions.

use smallvec::SmallVec;

use super::memory::check_size;
use super::pointer::{Pointer, Root};
use super::value::{Value, part_count};
use super::{Machine, Result, Stop};
use crate::program::{Expr, ExprId, ExprKind, Type, TypeId};

impl Machine<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Result<Value> {
        let expr = &self.program.exprs[id];
        let outer = std::mem::replace(&mut self.span, expr.span);
        let value = self.deeper(|machine| machine.compute(id, expr));
        self.span = outer;
        value
    }

    pub(super) fn is_true(&mut self, expr: ExprId) -> Result<bool> {
        let value = self.value(expr)?;
        Ok(self.bits(&value)? != 0)
    }

    fn integer(&mut self, expr: ExprId) -> Result<i128> {
        self.operand(expr).map(|numbers| numbers.scalar.integer(numbers.lane(0)))
    }

    fn compute(&mut self, id: ExprId, expr: &Expr) -> Result<Value> {
        match expr.kind {
            ExprKind::Constant(ref constant) => self.import(constant),
            ExprKind::Local(local) => Ok(self.local_address(local)),
            ExprKind::Global(global) => Ok(Pointer::to(Root::Global(global)).into()),
            ExprKind::Function(function) => Ok(Value::Function(function)),
            ExprKind::IsDefined(_) => Err(Stop::FunctionConstant),
            ExprKind::Field { object, index } => {
                let object = self.value(object)?;
                self.part_address(self.pointer(object)?, index.into())
            }
            ExprKind::Element { whole, index } => {
                let (whole, index) = (self.value(whole)?, self.integer(index)?);
                self.part_address(self.pointer(whole)?, index)
            }
            ExprKind::Offset { pointer, count } => {
                let (pointer, count) = (self.value(pointer)?, self.integer(count)?);
                self.offset(pointer, count)
            }
            ExprKind::Distance { to, from } => {
                let (to, from) = (self.value(to)?, self.value(from)?);
                self.distance(to, from)
            }
            ExprKind::Load(address) => {
                let address = self.value(address)?;
                self.load(&self.pointer(address)?, expr.ty)
            }
            ExprKind::Store { value, address } => {
                let (value, address) = (self.value(value)?, self.value(address)?);
                self.store(&self.pointer(address.clone())?, value).map(|()| address)
            }
            ExprKind::Unary(op, operand) => self.unary(op, operand, expr.ty),
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, expr.ty),
            ExprKind::Convert(operand) => self.convert(operand, expr.ty),
            ExprKind::Bitcast(operand) => self.bitcast(operand, expr.ty),
            ExprKind::Splat(operand) => self.swizzle(operand, &[0; 4][..self.dimensions(expr.ty)?.2], expr.ty),
            ExprKind::Swizzle(operand, lanes) => self.swizzle(operand, lanes.as_slice(), expr.ty),
            ExprKind::Compose(ref parts) => self.compose(parts, expr.ty),
            ExprKind::Choose { condition, then, otherwise } => {
                let chosen = if self.is_true(condition)? { then } else { otherwise };
                self.value(chosen)
            }
            ExprKind::Sequence(ref steps) => steps.iter().try_fold(Value::Missing, |_, &step| self.value(step)),
            ExprKind::Keep(operand) => {
                self.value(operand).inspect(|value| _ = self.frame.kept.insert(id, value.clone()))
            }
            ExprKind::Kept(keep) => {
                self.frame.kept.get(&keep).cloned().ok_or_else(|| self.refuse("it uses a value that is not constant"))
            }
            ExprKind::Call(function, ref arguments) => self.call(function, arguments),
            ExprKind::CallPointer(callee, ref arguments) => match self.value(callee)? {
                Value::Function(function) => self.call(function, arguments),
                _ => Err(self.refuse("it calls through a pointer that leads to no function")),
            },
            ExprKind::Library(function, ref arguments) => self.library_call(function.name(), arguments, expr.ty),
        }
    }

    /// The lanes that are not picked need not be initialized.
    fn swizzle(&mut self, operand: ExprId, indices: &[u8], ty: TypeId) -> Result<Value> {
        let value = self.value(operand)?;
        let lanes = indices.iter().map(|&index| match &value {
            Value::Parts(lanes) => self.bits(lanes.get(usize::from(index)).unwrap_or(&Value::Missing)),
            _ => self.bits(&value),
        });
        self.gather(&lanes.collect::<Result<SmallVec<[u64; 4]>>>()?, ty)
    }

    fn compose(&mut self, parts: &[ExprId], ty: TypeId) -> Result<Value> {
        let types = &self.program.types;
        if matches!(types[ty], Type::Vector { .. }) {
            let mut lanes = SmallVec::<[u64; 4]>::new();
            for &part in parts {
                lanes.extend(self.operand(part)?.bits);
            }
            return self.gather(&lanes, ty);
        }
        if parts.is_empty() {
            return Ok(Value::Zero);
        }
        let mut values = parts.iter().map(|&part| self.value(part)).collect::<Result<Vec<_>>>()?;
        let count = match types[ty] {
            Type::Array { length: None, .. } => 0,
            _ => check_size(part_count(types, ty).unwrap_or(0), self.span)?,
        };
        self.spend(count.saturating_sub(parts.len() as u64))?;
        values.resize(parts.len().max(count as usize), Value::Zero);
        Ok(Value::Parts(values.into()))
    }
}
