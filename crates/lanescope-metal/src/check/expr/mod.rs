//! Expressions.

mod arithmetic;
mod assign;
mod build;
mod calls;
mod casts;
mod lambdas;
mod members;
mod names;
mod operand;
mod operators;
mod queries;

use std::rc::Rc;

pub(super) use self::lambdas::Closure;
pub(super) use self::operand::{Form, Functions, Operand};
use super::Checker;
use super::convert::Users;
use crate::fault::{Fault, Result};
use crate::program::{self, Constant, ExprId, TypeId};
use crate::syntax::{Expr, ExprKind, Infix};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr<'a>) -> Result<Operand<'a>> {
        let span = expr.span;
        self.check_budget(span)?;
        let value = match expr.kind {
            ExprKind::Literal(scalar, bits) => self.constant_expr(Constant::Bits(bits), TypeId::of(scalar), span),
            ExprKind::Null => self.constant_expr(Constant::Bits(0), TypeId::NULL, span),
            ExprKind::This => self.this(span).ok_or_else(|| Fault::wrong(span, "`this` is used outside a method"))?,
            ExprKind::Name(path) => return self.name_operand(path),
            ExprKind::Parenthesized(inner) => return Ok(Operand { span, ..self.expr(inner)? }),
            ExprKind::Prefix(op, operand) => return self.prefix(op, operand, span),
            ExprKind::Postfix(op, operand) => return self.postfix(op, operand, span),
            ExprKind::Infix { op, left, right, at } => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                return Ok(Operand { span, ..self.infix(op, left, right, Span::at(at))? });
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                return self.conditional(condition, then, otherwise, span);
            }
            ExprKind::Call { callee, arguments } => return self.call(callee, arguments, span),
            ExprKind::Index { base, index } => return self.index(base, index, span),
            ExprKind::Member { object, is_arrow, scope, member } => {
                let object = self.expr(object)?;
                let object = if is_arrow { self.through_arrow(object)? } else { object };
                return Ok(Operand { span, ..self.member_operand(&object, scope, member)? });
            }
            ExprKind::Cast { kind, ty, value } => {
                let (ty, value) = (self.resolve_type(ty)?.ty, self.expr(value)?);
                return self.cast(kind, ty, &value, span);
            }
            ExprKind::Construct { ty, initializer } => {
                let ty = self.resolve_type(ty)?.ty;
                let start = self.start(initializer)?;
                return self.functional_cast(ty, start, span);
            }
            ExprKind::List(items) => return Ok(Operand { form: Form::List(self.operands(items)?.into()), span }),
            ExprKind::Designated { name, value } => {
                return Ok(Operand { form: Form::Designated(name, Rc::new(self.expr(value)?)), span });
            }
            ExprKind::Fold { op, left, right } => return self.fold(op, left, right, span),
            ExprKind::SizeOfValue(_)
            | ExprKind::SizeOfType(_)
            | ExprKind::SizeOfPack(_)
            | ExprKind::AlignOf(_)
            | ExprKind::Trait(..) => self.query(expr)?,
            ExprKind::Expansion(_) => return Err(Fault::wrong(span, "a pack cannot be expanded here")),
            ExprKind::String(text) => return Ok(Operand::place(self.string(text, span), span)),
            ExprKind::Lambda(lambda) => self.lambda(lambda, span)?,
            ExprKind::Unsupported(feature) => return Err(Fault::unsupported(span, feature)),
        };
        Ok(Operand::value(value, span))
    }

    /// The arguments of a call or the items of a list, with packs expanded.
    pub(super) fn operands(&mut self, exprs: &'a [Expr<'a>]) -> Result<Vec<Operand<'a>>> {
        let mut operands = Vec::with_capacity(exprs.len());
        for expr in exprs {
            match expr.kind {
                ExprKind::Expansion(pattern) => operands.extend(self.expanded(pattern)?),
                _ => operands.push(self.expr(expr)?),
            }
        }
        Ok(operands)
    }

    fn expanded(&mut self, pattern: &'a Expr<'a>) -> Result<Vec<Operand<'a>>> {
        self.expansion(pattern.span)?.into_iter().map(|scope| self.within(scope, |this| this.expr(pattern))).collect()
    }

    pub(super) fn condition(&mut self, expr: &'a Expr<'a>) -> Result<ExprId> {
        let operand = self.expr(expr)?;
        self.truth(&operand)
    }

    pub(super) fn truth(&mut self, operand: &Operand<'a>) -> Result<ExprId> {
        self.convert_or_fail(operand, TypeId::BOOL, Users::Explicit).map_err(|fault| {
            let is_vector = matches!(self.ty(self.bare_type(operand)), program::Type::Vector { .. });
            if is_vector { fault.with_note("`any`, `all` and `select` take a vector of conditions") } else { fault }
        })
    }

    fn fold(
        &mut self,
        op: Infix,
        left: Option<&'a Expr<'a>>,
        right: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Result<Operand<'a>> {
        let is_from_right = left.is_some_and(|left| right.is_none() || !self.packs_in(left.span).is_empty());
        let (pattern, first) = if is_from_right { (left, right) } else { (right, left) };
        let mut items = pattern.map(|pattern| self.expanded(pattern)).transpose()?.unwrap_or_default();
        if is_from_right {
            items.reverse();
        }
        let mut items = first.map(|first| self.expr(first)).transpose()?.into_iter().chain(items);
        let Some(first) = items.next() else {
            let (bits, ty) = match op {
                Infix::AndAlso => (1, TypeId::BOOL),
                Infix::OrElse => (0, TypeId::BOOL),
                Infix::Comma => return Ok(Operand::value(self.nothing(Vec::new(), span), span)),
                _ => return Err(Fault::wrong(span, "this folds an empty pack")),
            };
            return Ok(Operand::value(self.constant_expr(Constant::Bits(bits), ty, span), span));
        };
        items.try_fold(first, |so_far, item| {
            if is_from_right { self.infix(op, item, so_far, span) } else { self.infix(op, so_far, item, span) }
        })
    }
}
