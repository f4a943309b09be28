//! Follows calls from a function, and checks each body on the way. Only here is it settled what is instantiated: a call
//! that lost overload resolution, or stands in `sizeof`, is in no body.

use rustc_hash::FxHashSet;

use super::Checker;
use super::report::with_step;
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{Constant, ExprId, ExprKind, FunctionId, GlobalId, Initial, Statement};
use crate::text::Span;

#[derive(Default)]
pub(super) struct Reached {
    functions: FxHashSet<FunctionId>,
    globals: FxHashSet<GlobalId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It will be emitted, so it must be whole, and we must lack nothing that it needs.
    Emit,
    /// Only its errors matter.
    Check,
}

impl Checker<'_> {
    pub(super) fn reach(
        &mut self,
        root: FunctionId,
        span: Span,
        purpose: Purpose,
        reached: &mut Reached,
    ) -> Result<()> {
        // The latest is taken first, so that a runaway chain of instances soon gets deep.
        let mut pending = vec![(root, span, None)];
        while let Some((function, span, caller)) = pending.pop() {
            if !reached.functions.insert(function) {
                continue;
            }
            self.note_first_use(function, span, caller)?;
            match self.require_body(function, span) {
                Err(fault) if fault.kind == FaultKind::Limit => return Err(self.with_instantiations(fault, function)),
                Err(fault) if fault.kind == FaultKind::Unsupported && purpose == Purpose::Emit => {
                    let callers = self.uses_leading_to(function).filter(|&(callee, _)| callee != root);
                    let fault = callers.fold(fault, |fault, (callee, span)| {
                        with_step(fault, span, || format!("`{}` is called here", self.spell_function(callee)))
                    });
                    self.lack(fault);
                }
                Ok(()) if self.program.functions[function].body.is_some() => {
                    if purpose == Purpose::Emit {
                        self.program.functions[function].mangled = self.mangled_name(function)?;
                    }
                    pending.extend(
                        self.callees(function, reached)
                            .into_iter()
                            .map(|(callee, span)| (callee, span, Some(function))),
                    );
                }
                Ok(()) if purpose == Purpose::Emit => {
                    let fault =
                        Fault::wrong(span, format!("`{}` is declared but not defined", self.spell_function(function)));
                    self.error(fault.with_place(self.program.functions[function].span, "declared here"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The functions that a body names, also through the constants that it reads.
    fn callees(&self, function: FunctionId, reached: &mut Reached) -> Vec<(FunctionId, Span)> {
        let program = &self.program;
        let (mut exprs, mut callees) = (Vec::new(), Vec::new());
        program.functions[function].body.iter().for_each(|body| add_roots(&body.statements, &mut exprs));
        let (mut seen, mut constants) = (FxHashSet::default(), Vec::new());
        let mut globals = Vec::new();
        loop {
            if let Some(expr) = exprs.pop() {
                let (kind, span) = (&program.exprs[expr].kind, program.exprs[expr].span);
                match kind {
                    // Only these can be shared in a way that would be walked many times over.
                    ExprKind::Compose(_) if !seen.insert(expr) => continue,
                    ExprKind::Call(callee, _) | ExprKind::Function(callee) => callees.push((*callee, span)),
                    ExprKind::Global(global) => globals.push((*global, span)),
                    ExprKind::Constant(constant) => constants.push((constant, span)),
                    ExprKind::Local(local) => {
                        constants.extend(program.locals[*local].value.iter().map(|value| (value, span)));
                    }
                    _ => {}
                }
                kind.each_operand(|operand| exprs.push(operand));
            } else if let Some((constant, span)) = constants.pop() {
                match constant {
                    Constant::Function(callee) => callees.push((*callee, span)),
                    Constant::Address(global, _) => globals.push((*global, span)),
                    Constant::Parts(parts) => constants.extend(parts.iter().map(|part| (part, span))),
                    Constant::Member(_, part) => constants.push((part, span)),
                    Constant::Bits(_) | Constant::Zero => {}
                }
            } else if let Some((global, span)) = globals.pop() {
                match &program.globals[global].initial {
                    _ if !reached.globals.insert(global) => {}
                    Initial::Constant(constant) => constants.push((constant, span)),
                    Initial::Computed(expr) => exprs.push(*expr),
                    Initial::None | Initial::FunctionConstant(_) => {}
                }
            } else {
                // The first in the text is taken first.
                callees.sort_by_key(|(_, span)| std::cmp::Reverse(span.first));
                return callees;
            }
        }
    }
}

fn add_roots(statements: &[Statement], exprs: &mut Vec<ExprId>) {
    for statement in statements {
        match statement {
            Statement::Expr(expr) | Statement::Return(Some(expr), _) => exprs.push(*expr),
            Statement::If { condition, then, otherwise } => {
                exprs.push(*condition);
                add_roots(then, exprs);
                add_roots(otherwise, exprs);
            }
            Statement::Loop { condition, body, step, .. } => {
                exprs.extend(condition.iter().chain(step));
                add_roots(body, exprs);
            }
            Statement::Switch { value, cases } => {
                exprs.push(*value);
                for case in cases {
                    add_roots(&case.body, exprs);
                }
            }
            Statement::Declare(_) | Statement::Break(_) | Statement::Continue(_) | Statement::Return(None, _) => {}
        }
    }
}
