//! Loops.

use crate::check::Checker;
use crate::check::expr::{Form, Operand};
use crate::fault::{Fault, Result};
use crate::program::{BinaryOp, Constant, ExprId, Scalar, Statement, Type, TypeId};
use crate::syntax::{self, Condition, Declarator, Expr, Infix, Prefix};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn loop_body(&mut self, body: &'a syntax::Statement<'a>) -> Result<Vec<Statement>> {
        let outer = std::mem::replace(&mut self.frame.is_in_loop, true);
        let code = self.nested(body);
        self.frame.is_in_loop = outer;
        code
    }

    pub(super) fn for_loop(
        &mut self,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a syntax::Statement<'a>,
        span: Span,
    ) -> Result<Statement> {
        let mut code = Vec::new();
        let mut condition = condition
            .map(|condition| self.tested(condition, &mut code).and_then(|value| self.truth(&value)))
            .transpose()?;
        // A condition that declares a variable moves into the body.
        if let Some(condition) = condition.take_if(|_| !code.is_empty()) {
            code.push(Statement::If { condition, then: Vec::new(), otherwise: vec![Statement::Break(span)] });
        }
        let step = step.map(|step| self.effect(step)).transpose()?;
        code.extend(self.loop_body(body)?);
        Ok(Statement::Loop { condition, is_do: false, body: code, step, span })
    }

    pub(super) fn for_each(
        &mut self,
        variable: &'a Declarator<'a>,
        range: &'a Expr<'a>,
        body: &'a syntax::Statement<'a>,
        span: Span,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let mut range = self.expr(range)?;
        if let Form::List(items) = &range.form {
            let first = items.first().ok_or_else(|| Fault::wrong(range.span, "this list is empty"))?;
            let first = self.value(first)?;
            let array = self.program.types.intern(Type::Array { element: self.type_of(first), length: None });
            range = Operand::value(self.implicitly(&range, array)?, range.span);
        }
        let whole = self.address(&range)?;
        let whole = self.pinned(whole, span, code);
        let round = |this: &mut Self, item: Operand<'a>, code: &mut Vec<Statement>| {
            this.in_block(|this| {
                this.declare_local(variable, Some(item), code)?;
                this.loop_body(body).map(|body| code.extend(body))
            })
        };
        if let Type::Array { length: Some(length), .. } = *self.ty(self.pointee_of(whole).ty) {
            return self.for_each_index(length, span, code, |this, index, code| {
                let item = Operand::place(this.element(whole, index, range.span), range.span);
                round(this, item, code)
            });
        }
        let [cursor, end] = ["begin", "end"].map(|name| {
            let bound = self.call_method(&Operand::place(whole, range.span), name)?;
            let bound = self.copy(&bound)?;
            Ok::<_, Fault>(self.variable_with(bound, span, code))
        });
        let (cursor, end, mut body) = (cursor?, end?, Vec::new());
        let item = self.prefix_of(Prefix::Dereference, &cursor, range.span)?;
        round(self, item, &mut body)?;
        self.advancing_loop(cursor, end, body, span).map(|made| code.push(made))
    }

    /// A loop that counts from 0 up to `length`.
    pub(in crate::check) fn for_each_index(
        &mut self,
        length: u64,
        span: Span,
        code: &mut Vec<Statement>,
        round: impl FnOnce(&mut Self, ExprId, &mut Vec<Statement>) -> Result<()>,
    ) -> Result<()> {
        let [zero, end] =
            [0, length].map(|number| self.constant_expr(Constant::Bits(number), TypeId::of(Scalar::Uint), span));
        let (cursor, mut body) = (self.variable_with(zero, span, code), Vec::new());
        let index = self.value(&cursor)?;
        round(self, index, &mut body)?;
        self.advancing_loop(cursor, Operand::value(end, span), body, span).map(|made| code.push(made))
    }

    fn variable_with(&mut self, value: ExprId, span: Span, code: &mut Vec<Statement>) -> Operand<'a> {
        let address = self.temporary(self.type_of(value), span);
        code.push(Statement::Expr(self.store(address, value, span)));
        Operand::place(address, span)
    }

    fn advancing_loop(
        &mut self,
        cursor: Operand<'a>,
        end: Operand<'a>,
        body: Vec<Statement>,
        span: Span,
    ) -> Result<Statement> {
        let step = self.prefix_of(Prefix::Increment, &cursor, span)?;
        let goes_on = self.infix(Infix::Binary(BinaryOp::NotEqual), cursor, end, span)?;
        Ok(Statement::Loop {
            condition: Some(self.truth(&goes_on)?),
            is_do: false,
            body,
            step: Some(self.discarded(&step)?),
            span,
        })
    }
}
