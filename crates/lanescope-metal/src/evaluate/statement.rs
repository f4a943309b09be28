//! Statements and calls.

use smallvec::SmallVec;

use super::value::Value;
use super::{Excess, Machine, Result, Stop};
use crate::limits;
use crate::program::{Case, ExprId, FunctionId, Statement, TypeId};

/// How a statement ends.
enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Result<Value> {
        let function = &self.program.functions[id];
        if !function.is_constexpr {
            return Err(self.refuse("it calls a function that is not `constexpr`"));
        }
        // The arguments come first, so that a body is asked for only if it would run.
        let values = arguments.iter().map(|&argument| self.value(argument)).collect::<Result<SmallVec<[_; 4]>>>()?;
        let body = function.body.as_ref().ok_or(Stop::NeedsBody(id))?;
        if self.calls == limits::CONSTANT_CALL_DEPTH {
            return Err(Stop::Limit(self.span, Excess::Calls));
        }
        let (caller, height) = (std::mem::take(&mut self.frame), self.slots.len());
        self.calls += 1;
        for (&parameter, value) in body.parameters.iter().zip(values) {
            self.declare(parameter, value);
        }
        let flow = self.run_all(&body.statements)?;
        self.slots.truncate(height);
        (self.frame, self.calls) = (caller, self.calls - 1);
        match flow {
            Flow::Return(value) => Ok(value),
            _ if function.result == TypeId::VOID => Ok(Value::Missing),
            _ => Err(self.refuse("it calls a function that ends without returning a value")),
        }
    }

    fn run_all(&mut self, statements: &[Statement]) -> Result<Flow> {
        for statement in statements {
            match self.deeper(|machine| machine.run(statement))? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn run(&mut self, statement: &Statement) -> Result<Flow> {
        match *statement {
            Statement::Expr(expr) => self.value(expr).map(|_| Flow::Next),
            Statement::Declare(local) => {
                // The checker need not store what it knows a constant to hold.
                let known = self.program.locals[local].value.as_ref();
                let value = known.map_or(Ok(Value::Missing), |constant| self.import(constant))?;
                self.declare(local, value);
                Ok(Flow::Next)
            }
            Statement::If { condition, ref then, ref otherwise } => {
                let branch = if self.is_true(condition)? { then } else { otherwise };
                self.run_all(branch)
            }
            Statement::Loop { condition, is_do, ref body, step, span } => {
                let (outer, mut skips_test) = (std::mem::replace(&mut self.span, span), is_do);
                let mut flow = Flow::Next;
                while matches!(flow, Flow::Next | Flow::Continue)
                    && (std::mem::take(&mut skips_test) || condition.map_or(Ok(true), |test| self.is_true(test))?)
                {
                    self.spend(1)?;
                    flow = self.run_all(body)?;
                    if let (Flow::Next | Flow::Continue, Some(step)) = (&flow, step) {
                        self.value(step)?;
                    }
                }
                self.span = outer;
                Ok(if matches!(flow, Flow::Return(_)) { flow } else { Flow::Next })
            }
            Statement::Switch { value, ref cases } => self.switch(value, cases),
            Statement::Break(_) => Ok(Flow::Break),
            Statement::Continue(_) => Ok(Flow::Continue),
            Statement::Return(value, _) => {
                value.map_or(Ok(Value::Missing), |value| self.value(value)).map(Flow::Return)
            }
        }
    }

    fn switch(&mut self, value: ExprId, cases: &[Case]) -> Result<Flow> {
        let bits = self.operand(value)?.lane(0);
        self.spend(cases.iter().map(|case| 1 + case.values.len() as u64).sum::<u64>() / 8)?;
        let first = cases.iter().position(|case| case.values.contains(&bits));
        let first = first.or_else(|| cases.iter().position(|case| case.is_default)).unwrap_or(cases.len());
        for case in &cases[first..] {
            match self.run_all(&case.body)? {
                Flow::Next => {}
                Flow::Break => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }
}
