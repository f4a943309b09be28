//! Operators: the choice between the user's and the built-in ones, and those that are not arithmetic.

use super::{Form, Operand};
use crate::check::Checker;
use crate::check::convert::{Level, Users};
use crate::check::names::{Found, Wanted};
use crate::check::overload::{Call, Failure, Object};
use crate::fault::{Fault, Result};
use crate::program::{BinaryOp, Constant, ExprId, ExprKind, Qualified, Scalar, Type, TypeId};
use crate::syntax::{Expr, Infix, Prefix};
use crate::text::Span;

impl<'a> Checker<'a> {
    /// The call of the user's operator, unless the built-in one is meant.
    pub(super) fn overloaded(
        &mut self,
        symbol: &str,
        operands: &[Operand<'a>],
        span: Span,
    ) -> Result<Option<Operand<'a>>> {
        let can_overload =
            |operand| matches!(self.ty(self.bare_type(operand)), Type::Class(_) | Type::Enum(_) | Type::Matrix { .. });
        if !operands.iter().any(can_overload) {
            return Ok(None);
        }
        let Some(name) = self.text.names.get(&format!("operator{symbol}")) else { return Ok(None) };
        let mut found = Found::new();
        if let Some(class) = self.class_of(self.bare_type(&operands[0]))
            && self.complete(class, span)?
        {
            found = self.lookup_in(self.classes[class].scope, name, span.first, Wanted::Anything);
        }
        let is_member_only = matches!(symbol, "=" | "[]" | "()" | "->");
        if !is_member_only {
            let namespace = self
                .scopes
                .outwards(self.scope)
                .find(|&scope| self.is_class_scope(scope))
                .map(|class| self.scopes.namespace_around(class));
            let mut free =
                self.within(namespace.unwrap_or(self.scope), |this| this.lookup(name, span.first, Wanted::Anything));
            self.add_by_arguments(name, operands, span, &mut free)?;
            found.extend(free);
        }
        if found.is_empty() {
            return Ok(None);
        }
        let call = Call { object: Object::FirstArgument, ..Call::new(name, operands, span) };
        let chosen = self.choose(&found, &call)?;
        // The built-in operator takes a class by a conversion function, and anything else nearly as it is.
        let (mut has_builtin, mut beats_builtin) = (true, false);
        for (index, operand) in operands.iter().enumerate() {
            let level = chosen.as_ref().map_or(Level::User, |chosen| chosen.ranks[index].level);
            match self.ty(self.bare_type(operand)) {
                Type::Class(_) => {
                    has_builtin &= !self.conversion_functions(operand)?.is_empty();
                    beats_builtin |= level != Level::User;
                }
                Type::Enum(_) | Type::Matrix { .. } => beats_builtin |= level == Level::Exact,
                _ => {}
            }
        }
        match chosen {
            Ok(chosen) if beats_builtin || !has_builtin => self.finish_call(chosen, span).map(Some),
            Err(Failure::NoneFits(_)) if !matches!(symbol, "[]" | "()") => Ok(None),
            Err(failure) if !has_builtin || is_member_only => Err(self.explain(failure, &call)),
            _ => Ok(None),
        }
    }

    pub(in crate::check) fn infix(
        &mut self,
        op: Infix,
        left: Operand<'a>,
        right: Operand<'a>,
        span: Span,
    ) -> Result<Operand<'a>> {
        let operands = [left, right];
        let [left, right] = &operands;
        let symbol = match op {
            Infix::Assign(None) => return self.assign(&operands, span),
            Infix::Assign(Some(op)) => op.assignment_text(),
            Infix::Binary(op) => op.text(),
            Infix::AndAlso => "&&",
            Infix::OrElse => "||",
            Infix::Comma => ",",
        };
        if let Some(result) = self.overloaded(symbol, &operands, span)? {
            return Ok(result);
        }
        let value = match op {
            Infix::Binary(op) => {
                let other = |this: &Self, operand| this.operand_type(operand).map(|other| other.ty);
                let (left, right) = (
                    self.arithmetic_value(left, other(self, right))?,
                    self.arithmetic_value(right, other(self, left))?,
                );
                self.binary(op, left, right, span)?
            }
            Infix::Assign(Some(op)) => return self.compound_assign(op, left, right, span),
            Infix::AndAlso | Infix::OrElse => self.logical(op == Infix::AndAlso, left, right, span)?,
            _ => return self.comma(left, right),
        };
        Ok(Operand::value(value, span))
    }

    fn comma(&mut self, left: &Operand<'a>, right: &Operand<'a>) -> Result<Operand<'a>> {
        let steps = vec![self.discarded(left)?];
        let form = if let Form::Place { address, is_expiring } = right.form {
            Form::Place { address: self.after(steps, address), is_expiring }
        } else {
            let value = self.value(right)?;
            Form::Value(self.after(steps, value))
        };
        Ok(Operand { form, span: right.span })
    }

    /// Vectors are combined lane by lane, and both sides are evaluated.
    fn logical(&mut self, is_and: bool, left: &Operand<'a>, right: &Operand<'a>, span: Span) -> Result<ExprId> {
        let length = |operand| self.program.types.lanes(self.bare_type(operand)).map_or(1, |(_, length)| length);
        let lengths = [length(left), length(right)];
        if lengths != [1, 1] {
            let [left, right] = [(left, lengths[0]), (right, lengths[1])].map(|(operand, length)| {
                if length == 1 {
                    self.truth(operand)
                } else {
                    self.value(operand).map(|value| self.spread(value, Scalar::Bool, length))
                }
            });
            return self.binary(if is_and { BinaryOp::And } else { BinaryOp::Or }, left?, right?, span);
        }
        let (condition, second) = (self.truth(left)?, self.truth(right)?);
        let settled = self.constant_expr(Constant::Bits((!is_and).into()), TypeId::BOOL, span);
        let (then, otherwise) = if is_and { (second, settled) } else { (settled, second) };
        Ok(self.node(ExprKind::Choose { condition, then, otherwise }, TypeId::BOOL, span))
    }

    pub(super) fn prefix(&mut self, op: Prefix, operand: &'a Expr<'a>, span: Span) -> Result<Operand<'a>> {
        let operand = self.expr(operand)?;
        self.prefix_of(op, &operand, span)
    }

    pub(in crate::check) fn prefix_of(&mut self, op: Prefix, operand: &Operand<'a>, span: Span) -> Result<Operand<'a>> {
        if let Some(result) = self.overloaded(op.text(), std::slice::from_ref(operand), span)? {
            return Ok(result);
        }
        let value = match (op, &operand.form) {
            (Prefix::Increment, _) => return self.step(BinaryOp::Add, operand, span).map(|(place, _)| place),
            (Prefix::Decrement, _) => return self.step(BinaryOp::Subtract, operand, span).map(|(place, _)| place),
            (Prefix::AddressOf | Prefix::Dereference, Form::Functions(_)) => return Ok(operand.clone()),
            (Prefix::AddressOf, &Form::Place { address, is_expiring: false }) if !self.is_component(operand) => address,
            (Prefix::AddressOf, Form::Lanes { .. } | Form::Place { is_expiring: false, .. }) => {
                return Err(Fault::wrong(span, "the components of a vector have no address"));
            }
            (Prefix::AddressOf, _) => return Err(Fault::wrong(span, "a temporary has no address")),
            (Prefix::Dereference, _) => {
                let pointer = self.arithmetic_value(operand, None)?;
                return match self.ty(self.type_of(pointer)) {
                    Type::Pointer(to) if to.ty != TypeId::VOID => Ok(Operand::place(pointer, span)),
                    _ => Err(Fault::wrong(span, format!("`*` cannot be applied to {}", self.describe(operand)))),
                };
            }
            _ => self.unary(op, operand, span)?,
        };
        Ok(Operand::value(value, span))
    }

    pub(super) fn postfix(&mut self, op: BinaryOp, operand: &'a Expr<'a>, span: Span) -> Result<Operand<'a>> {
        let operands = [self.expr(operand)?, Operand::value(self.zero(TypeId::of(Scalar::Int), span), span)];
        if let Some(result) = self.overloaded(if op == BinaryOp::Add { "++" } else { "--" }, &operands, span)? {
            return Ok(result);
        }
        let (stepped, old) = self.step(op, &operands[0], span)?;
        let steps = vec![self.discarded(&stepped)?];
        Ok(Operand::value(self.after(steps, old), span))
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> Result<Operand<'a>> {
        let (condition, first, second) = (self.condition(condition)?, self.expr(then)?, self.expr(otherwise)?);
        if let (Form::Place { address: a, is_expiring: false }, Form::Place { address: b, is_expiring: false }) =
            (&first.form, &second.form)
            && let (x, y) = (self.pointee_of(*a), self.pointee_of(*b))
            && (x.ty, x.space()) == (y.ty, y.space())
        {
            let ty = self.program.types.pointer(Qualified { qualifiers: x.qualifiers.union(y.qualifiers), ..x });
            return Ok(Operand::place(
                self.node(ExprKind::Choose { condition, then: *a, otherwise: *b }, ty, span),
                span,
            ));
        }
        let (then, otherwise) = self.in_one_type(&first, &second)?.ok_or_else(|| {
            Fault::wrong(
                span,
                format!(
                    "the two results of `?:`, {} and {}, have no common type",
                    self.describe(&first),
                    self.describe(&second)
                ),
            )
        })?;
        Ok(Operand::value(self.node(ExprKind::Choose { condition, then, otherwise }, self.type_of(then), span), span))
    }

    fn in_one_type(&mut self, first: &Operand<'a>, second: &Operand<'a>) -> Result<Option<(ExprId, ExprId)>> {
        let (a, b) = (self.value(first)?, self.value(second)?);
        let (x, y) = (self.type_of(a), self.type_of(b));
        let common = match (self.number(x), self.number(y)) {
            _ if x == y && self.class_of(x).is_none() => return Ok(Some((a, b))),
            (Some(x), Some(y)) => vec![TypeId::of(x.common(y))],
            _ if self.class_of(y).is_some() => vec![y, x],
            _ => vec![x, y],
        };
        for ty in common {
            if let (Some(a), Some(b)) =
                (self.convert(first, ty, Users::Allowed)?, self.convert(second, ty, Users::Allowed)?)
            {
                return Ok(Some((a.expr, b.expr)));
            }
        }
        Ok(None)
    }
}
