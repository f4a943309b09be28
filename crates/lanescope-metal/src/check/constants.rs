//! Asks the evaluator for values, and checks the functions that it turns out to need.

use super::Checker;
use crate::evaluate::{Stop, evaluate};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{Constant, ExprId, ExprKind, Scalar, TypeId};
use crate::syntax::Expr;

/// Why an expression has no value yet.
pub(super) enum Unknown {
    FunctionConstant,
    Variable(Fault),
}

impl<'a> Checker<'a> {
    pub(super) fn try_constant(&mut self, expr: ExprId) -> Result<std::result::Result<Constant, Unknown>> {
        let span = self.program.exprs[expr].span;
        if let ExprKind::Constant(constant) = &self.program.exprs[expr].kind {
            return Ok(Ok(constant.clone()));
        }
        loop {
            let with_cause =
                |fault: Fault, at| if at == span { fault } else { fault.with_place(at, "because of this") };
            return match evaluate(&self.program, expr, &mut self.budget.fuel) {
                Ok(constant) => Ok(Ok(constant)),
                Err(Stop::FunctionConstant) => Ok(Err(Unknown::FunctionConstant)),
                Err(Stop::NotConstant(at, why)) => Ok(Err(Unknown::Variable(with_cause(
                    Fault::wrong(span, format!("this is not a constant: {why}")),
                    at,
                )))),
                Err(Stop::Limit(at, why)) => {
                    let fault = Fault::limit(span, format!("this constant cannot be computed: {why}"));
                    let note = format!("a declaration or a kernel may take {} steps", limits::EVALUATION_STEPS);
                    Err(with_cause(if self.budget.fuel == 0 { fault.with_note(note) } else { fault }, at))
                }
                Err(Stop::NeedsBody(function)) => {
                    self.require_body(function, span)?;
                    if self.program.functions[function].body.is_some() {
                        continue;
                    }
                    let message =
                        format!("this is not a constant: `{}` is not defined yet", self.spell_function(function));
                    Ok(Err(Unknown::Variable(Fault::wrong(span, message))))
                }
            };
        }
    }

    pub(super) fn constant(&mut self, expr: ExprId) -> Result<Constant> {
        self.try_constant(expr)?.map_err(|unknown| match unknown {
            Unknown::Variable(fault) => fault,
            Unknown::FunctionConstant => {
                Fault::wrong(self.program.exprs[expr].span, "this is not a constant: it reads a function constant")
            }
        })
    }

    /// For a value that may as well be computed when the kernel runs, so it gets a small share of the steps.
    pub(super) fn constant_if_any(&mut self, expr: ExprId) -> Option<Constant> {
        let saved = self.budget.fuel - (self.budget.fuel / 8).min(limits::OPTIONAL_STEPS);
        self.budget.fuel -= saved;
        let constant = self.try_constant(expr).ok().and_then(std::result::Result::ok);
        self.budget.fuel += saved;
        constant
    }

    /// The value of an expression of an integer, `bool` or enum type.
    pub(super) fn constant_number(&mut self, expr: ExprId) -> Result<i128> {
        let scalar = self.program.types.integral(self.type_of(expr));
        if let (Some(scalar), Constant::Bits(bits)) = (scalar, self.constant(expr)?) {
            Ok(scalar.integer(bits))
        } else {
            let message = format!("an integer is needed here, not `{}`", self.spell(self.type_of(expr)));
            Err(Fault::wrong(self.program.exprs[expr].span, message))
        }
    }

    pub(super) fn integer_constant(&mut self, expr: &'a Expr<'a>) -> Result<i128> {
        let operand = self.expr(expr)?;
        let value = self.arithmetic_value(&operand, Some(TypeId::of(Scalar::Long)))?;
        self.constant_number(value)
    }

    pub(super) fn constant_condition(&mut self, expr: &'a Expr<'a>) -> Result<bool> {
        let condition = self.condition(expr)?;
        Ok(self.constant_number(condition)? != 0)
    }
}
