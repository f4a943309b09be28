//! Statements. After a fault in one, checking goes on with the next.

use crate::check::Checker;
use crate::check::declare::signature_of;
use crate::check::expr::Operand;
use crate::check::names::ScopeKind;
use crate::check::report::survive;
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{Statement, Type, TypeId};
use crate::syntax::{self, Condition, Expr, StatementKind, TypeKind};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, list: &'a [syntax::Statement<'a>], code: &mut Vec<Statement>) -> Result<()> {
        for statement in list {
            if let Err(fault) = survive(self.statement(statement, code))?
                && self.frame.faults.len() < limits::ERRORS
            {
                self.frame.faults.push(fault);
            }
        }
        Ok(())
    }

    pub(super) fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.open(ScopeKind::Block, self.scope);
        self.within(scope, work)
    }

    pub(super) fn nested(&mut self, statement: &'a syntax::Statement<'a>) -> Result<Vec<Statement>> {
        let list = if let StatementKind::Block(list) = statement.kind { list } else { std::slice::from_ref(statement) };
        let mut code = Vec::new();
        self.in_block(|this| {
            this.scopes[this.scope].is_controlled = true;
            this.statements(list, &mut code)
        })?;
        Ok(code)
    }

    pub(super) fn statement(&mut self, statement: &'a syntax::Statement<'a>, code: &mut Vec<Statement>) -> Result<()> {
        let span = statement.span;
        self.check_budget(span)?;
        let made = match statement.kind {
            StatementKind::Empty => return Ok(()),
            StatementKind::Block(list) => return self.in_block(|this| this.statements(list, code)),
            StatementKind::Declaration(declaration) => return self.declare(declaration, code),
            StatementKind::Expr(expr) => Statement::Expr(self.effect(expr)?),
            StatementKind::If { is_constexpr, init, condition, then, otherwise } => {
                return self.in_block(|this| {
                    init.map_or(Ok(()), |init| this.statement(init, code))?;
                    let condition = this.tested(condition, code)?;
                    let condition = this.truth(&condition)?;
                    let branch = |this: &mut Self, branch: Option<_>| {
                        branch.map_or(Ok(Vec::new()), |branch| this.nested(branch))
                    };
                    if is_constexpr {
                        let taken = if this.constant_number(condition)? == 0 { otherwise } else { Some(then) };
                        code.extend(branch(this, taken)?);
                    } else {
                        code.push(Statement::If {
                            condition,
                            then: branch(this, Some(then))?,
                            otherwise: branch(this, otherwise)?,
                        });
                    }
                    Ok(())
                });
            }
            StatementKind::For { init, condition, step, body } => {
                return self.in_block(|this| {
                    init.map_or(Ok(()), |init| this.statement(init, code))?;
                    this.for_loop(condition, step, body, span).map(|made| code.push(made))
                });
            }
            StatementKind::DoWhile { body, condition } => {
                let body = self.in_block(|this| this.loop_body(body))?;
                Statement::Loop { condition: Some(self.condition(condition)?), is_do: true, body, step: None, span }
            }
            StatementKind::ForEach { variable, range, body } => {
                return self.for_each(variable, range, body, span, code);
            }
            StatementKind::Switch { init, value, body } => {
                return self.in_block(|this| {
                    init.map_or(Ok(()), |init| this.statement(init, code))?;
                    let value = this.tested(value, code)?;
                    this.switch(&value, body, code)
                });
            }
            StatementKind::Case(_) if self.frame.is_in_switch => {
                return Err(Fault::unsupported(span, "labels inside another statement of their `switch`"));
            }
            StatementKind::Case(_) => return Err(Fault::wrong(span, "this label is not in a `switch`")),
            StatementKind::Break if self.frame.is_in_switch || self.frame.is_in_loop => Statement::Break(span),
            StatementKind::Break => return Err(Fault::wrong(span, "`break` is not in a loop or a `switch`")),
            StatementKind::Continue if self.frame.is_in_loop => Statement::Continue(span),
            StatementKind::Continue => return Err(Fault::wrong(span, "`continue` is not in a loop")),
            StatementKind::Return(value) => self.return_statement(value, span, code)?,
            StatementKind::Unsupported(feature) => return Err(Fault::unsupported(span, feature)),
        };
        code.push(made);
        Ok(())
    }

    pub(super) fn effect(&mut self, expr: &'a Expr<'a>) -> Result<crate::program::ExprId> {
        let operand = self.expr(expr)?;
        self.discarded(&operand)
    }

    pub(super) fn tested(&mut self, condition: Condition<'a>, code: &mut Vec<Statement>) -> Result<Operand<'a>> {
        match condition {
            Condition::Expr(expr) => self.expr(expr),
            Condition::Variable(declarator) => {
                self.declarator(declarator, code).and_then(|()| self.name_operand(declarator.name))
            }
        }
    }

    fn return_statement(
        &mut self,
        expr: Option<&'a Expr<'a>>,
        span: Span,
        code: &mut Vec<Statement>,
    ) -> Result<Statement> {
        let function = self.frame.function.ok_or_else(|| Fault::wrong(span, "`return` is not in a function"))?;
        let operand = expr.map(|expr| self.expr(expr)).transpose()?;
        let is_void =
            operand.as_ref().is_none_or(|operand| self.operand_type(operand).is_some_and(|ty| ty.ty == TypeId::VOID));
        let written = self.functions[function]
            .source
            .map(|(declarator, _)| signature_of(declarator))
            .transpose()?
            .map(|signature| signature.result);
        if let Some(written) = written.filter(|written| crate::check::declare::mentions_auto(written)) {
            let deduced = match (expr, &operand) {
                (Some(expr), _) if matches!(written.kind, TypeKind::DecltypeAuto) => self.declared_type(expr)?.ty,
                (_, Some(operand)) if !is_void => self.deduce_auto(written, operand)?.ty,
                _ => TypeId::VOID,
            };
            let earlier = *self.functions[function].result.get_or_insert(deduced);
            if earlier != deduced {
                return Err(Fault::wrong(
                    span,
                    format!(
                        "this returns `{}`, but an earlier `return` made the result `{}`",
                        self.spell(deduced),
                        self.spell(earlier)
                    ),
                ));
            }
            self.program.functions[function].result = deduced;
        }
        let result = self.program.functions[function].result;
        let value = match (operand, self.ty(result)) {
            (None, Type::Void) => None,
            (Some(operand), Type::Void) if is_void => {
                code.push(Statement::Expr(self.discarded(&operand)?));
                None
            }
            (Some(operand), Type::Void) => {
                return Err(Fault::wrong(operand.span, "the function is `void`, so it cannot return a value"));
            }
            (None, _) => return Err(Fault::wrong(span, format!("the function must return `{}`", self.spell(result)))),
            (Some(operand), _) => Some(self.implicitly(&operand, result)?),
        };
        Ok(Statement::Return(value, span))
    }
}
