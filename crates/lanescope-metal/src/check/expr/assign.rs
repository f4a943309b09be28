//! Assignment, in all its forms.

use super::{Form, Operand};
use crate::check::Checker;
use crate::check::declare::Receiver;
use crate::check::names::Entity;
use crate::fault::{Fault, Result};
use crate::program::{BinaryOp, ClassId, Constant, ExprId, ExprKind, Lanes, Scalar, Space, Type, TypeId};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn assign(&mut self, operands: &[Operand<'a>; 2], span: Span) -> Result<Operand<'a>> {
        let [target, source] = operands;
        let [to, from] = [target, source].map(|operand| self.bare_type(operand));
        let class = self.class_of(to);
        let is_plain_copy = class.is_some_and(|class| from == to && !self.assigns_by_call(class));
        if !is_plain_copy && let Some(result) = self.overloaded("=", operands, span)? {
            return Ok(result);
        }
        let ty = self.assignable(target)?;
        if class.is_some_and(|class| self.classes[class].copies_by_call && !self.program.types.classes[class].is_union)
        {
            let source = if from == to { source.clone() } else { Operand::value(self.implicitly(source, ty)?, span) };
            let (source, target) = (self.address(&source)?, self.address(target)?);
            return Ok(Operand::place(self.assign_parts(target, source, span)?, span));
        }
        let value = self.implicitly(source, ty)?;
        self.write(target, value, span)
    }

    /// Whether the class has an `operator=` that takes the class itself.
    fn assigns_by_call(&self, class: ClassId) -> bool {
        let members = self.text.names.get("operator=").map(|name| self.scopes.own(self.classes[class].scope, name));
        members.unwrap_or_default().iter().any(|member| match member.entity {
            Entity::Function(function) => {
                self.is_copying(function).is_some() && self.functions[function].receiver != Receiver::None
            }
            _ => false,
        })
    }

    fn assign_parts(&mut self, target: ExprId, source: ExprId, span: Span) -> Result<ExprId> {
        let mut steps = Vec::new();
        let (source, target) = (self.remembered(source, &mut steps), self.remembered(target, &mut steps));
        for (to, from) in self.parts(target, span)?.into_iter().zip(self.parts(source, span)?) {
            let part = self.pointee_of(to).ty;
            steps.push(match *self.ty(part) {
                Type::Class(class) if self.is_empty(class) && !self.classes[class].copies_by_call => continue,
                Type::Array { .. } => self.assign_parts(to, from, span)?,
                _ => {
                    let assigned = self.assign(&[Operand::place(to, span), Operand::place(from, span)], span)?;
                    self.discarded(&assigned)?
                }
            });
        }
        Ok(self.after(steps, target))
    }

    /// The type that may be written to an operand.
    fn assignable(&mut self, target: &Operand<'a>) -> Result<TypeId> {
        let refuse = |why: &str| Err(Fault::wrong(target.span, format!("this cannot be assigned to: {why}")));
        let (address, ty) = match target.form {
            Form::Place { address, is_expiring }
                if !is_expiring || self.class_of(self.pointee_of(address).ty).is_some() =>
            {
                (address, self.pointee_of(address).ty)
            }
            Form::Lanes { address, lanes, ty } => {
                if (1..lanes.as_slice().len()).any(|at| lanes.indices[..at].contains(&lanes.indices[at])) {
                    return refuse("it names a component twice");
                }
                (address, ty)
            }
            _ => return refuse("it is not a variable"),
        };
        let place = self.pointee_of(address);
        match self.ty(ty) {
            _ if place.space() == Space::Constant => refuse("`constant` memory is read-only"),
            _ if place.qualifiers.is_const => refuse("it is `const`"),
            &Type::Class(class) if self.classes[class].has_fixed_part => {
                refuse("a field of it is `const` or a reference")
            }
            Type::Array { .. } => refuse("it is an array"),
            Type::Function { .. } => refuse("it is a function"),
            Type::Atomic(_) => refuse("an atomic is written with `atomic_store_explicit`"),
            _ => Ok(ty),
        }
    }

    /// Only the named components of a vector are written.
    fn write(&mut self, target: &Operand<'a>, value: ExprId, span: Span) -> Result<Operand<'a>> {
        let Form::Lanes { address, lanes, .. } = target.form else {
            let address = self.address(target)?;
            return Ok(Operand::place(self.store(address, value, target.span), span));
        };
        let mut steps = Vec::new();
        let (value, vector) = (self.remembered(value, &mut steps), self.remembered(address, &mut steps));
        for (from, &lane) in (0..).zip(lanes.as_slice()) {
            let to = self.lane(vector, lane, target.span);
            let part = self.node(
                ExprKind::Swizzle(value, Lanes { indices: [from; 4], count: 1 }),
                self.pointee_of(to).ty,
                span,
            );
            steps.push(self.store(to, part, target.span));
        }
        Ok(Operand::value(self.after(steps, value), span))
    }

    pub(super) fn compound_assign(
        &mut self,
        op: BinaryOp,
        target: &Operand<'a>,
        source: &Operand<'a>,
        span: Span,
    ) -> Result<Operand<'a>> {
        let ty = self.assignable(target)?;
        let value = self.arithmetic_value(source, Some(ty))?;
        self.modify(op, target, value, span).map(|(result, _)| result)
    }

    /// `++` or `--`. The second result is the old value, and may be read once the first has been evaluated.
    pub(super) fn step(&mut self, op: BinaryOp, target: &Operand<'a>, span: Span) -> Result<(Operand<'a>, ExprId)> {
        if self.assignable(target)? == TypeId::BOOL {
            return Err(Fault::wrong(span, "a `bool` cannot be counted up or down"));
        }
        let one = self.constant_expr(Constant::Bits(1), TypeId::of(Scalar::Int), span);
        self.modify(op, target, one, span)
    }

    /// The right side is evaluated first, and the target's address once.
    fn modify(
        &mut self,
        op: BinaryOp,
        target: &Operand<'a>,
        value: ExprId,
        span: Span,
    ) -> Result<(Operand<'a>, ExprId)> {
        let (mut steps, mut target) = (Vec::new(), target.clone());
        let value = self.remembered(value, &mut steps);
        if let Form::Place { address, .. } | Form::Lanes { address, .. } = &mut target.form {
            *address = self.remembered(*address, &mut steps);
        }
        let old = self.value(&target)?;
        let old = self.remembered(old, &mut steps);
        let new = self.binary(op, old, value, span)?;
        let new = self.implicitly(&Operand::value(new, span), self.type_of(old))?;
        let mut result = self.write(&target, new, span)?;
        if let Form::Place { address: last, .. } | Form::Value(last) = &mut result.form {
            *last = self.after(steps, *last);
        }
        Ok((result, old))
    }
}
