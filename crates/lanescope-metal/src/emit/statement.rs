//! Statements, as structured control flow. Those that control cannot reach are left out.

use lanescope_spirv::spec::Op;

use super::module::Id;
use super::{Emitter, limits};
use crate::program::{Case, ExprId, Statement};

/// Where a `break` or a `continue` goes.
pub(super) struct Target {
    label: Id,
    is_reached: bool,
}

impl Emitter<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            if let Statement::Declare(local) = statement {
                self.frame.declared.insert(*local);
            } else if self.m.block().is_some() && self.m.goes_on() {
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let m = self.m;
        match *statement {
            Statement::Declare(_) => {}
            Statement::Expr(expr) => _ = self.value(expr),
            Statement::If { condition, ref then, ref otherwise } => self.branch(condition, then, otherwise),
            Statement::Loop { condition, is_do, ref body, step, span } => {
                m.span.set(span);
                let [before, after] = if is_do { [None, condition] } else { [condition, None] };
                self.repeat(before, body, step, after);
            }
            Statement::Switch { value, ref cases } => self.switch(value, cases),
            Statement::Break(span) | Statement::Continue(span) => {
                m.span.set(span);
                let is_break = matches!(statement, Statement::Break(_));
                if let Some(target) =
                    if is_break { &mut self.frame.breaks } else { &mut self.frame.continues }.last_mut()
                {
                    target.is_reached |= m.jump(target.label).is_some();
                }
            }
            Statement::Return(value, span) => {
                m.span.set(span);
                let value = value.map(|value| self.value(value));
                self.leave(value.as_ref());
            }
        }
    }

    /// Evaluates what a branch depends on, and gives the branch its line.
    fn decider(&mut self, expr: ExprId) -> Id {
        self.m.span.set(self.program.exprs[expr].span);
        self.m.check_nesting();
        self.simple(expr)
    }

    fn branch(&mut self, condition: ExprId, then: &[Statement], otherwise: &[Statement]) {
        let (m, condition) = (self.m, self.decider(condition));
        let (yes, merge) = (m.fresh(), m.fresh());
        let no = if otherwise.is_empty() { merge } else { m.fresh() };
        m.open_selection(merge);
        m.end_block(Op::BranchConditional, &[condition, yes, no]);
        let mut is_merged = otherwise.is_empty();
        for (label, statements) in [(yes, then), (no, otherwise)].into_iter().filter(|&(label, _)| label != merge) {
            m.start_block(label);
            self.statements(statements);
            is_merged |= m.jump(merge).is_some();
        }
        m.close(merge, is_merged);
    }

    /// A loop with its condition before or after each round, or with none.
    fn repeat(&mut self, before: Option<ExprId>, body: &[Statement], step: Option<ExprId>, after: Option<ExprId>) {
        let (m, span) = (self.m, self.m.span.get());
        let [header, next_round, merge] = [(); 3].map(|()| m.fresh());
        m.check_nesting();
        m.jump(header);
        m.start_block(header);
        m.open_loop(merge, next_round);
        if let Some(condition) = before {
            let (condition, first) = (self.decider(condition), m.fresh());
            m.end_block(Op::BranchConditional, &[condition, first, merge]);
            m.start_block(first);
        }
        self.frame.breaks.push(Target { label: merge, is_reached: before.is_some() });
        self.frame.continues.push(Target { label: next_round, is_reached: false });
        self.statements(body);
        m.span.set(span);
        let is_continued = self.frame.continues.pop().is_some_and(|target| target.is_reached);
        let is_repeated = m.jump(next_round).is_some() || is_continued;
        let mut is_left = self.frame.breaks.pop().is_some_and(|target| target.is_reached);

        m.start_block(next_round);
        if let Some(step) = step.filter(|_| is_repeated) {
            self.value(step);
        }
        if let Some(condition) = after.filter(|_| is_repeated) {
            let condition = self.decider(condition);
            m.end_block(Op::BranchConditional, &[condition, header, merge]);
            is_left = true;
        }
        m.jump(header);
        m.close(merge, is_left);
    }

    fn switch(&mut self, value: ExprId, cases: &[Case]) {
        let (m, value) = (self.m, self.decider(value));
        let (merge, words) = (m.fresh(), m.width(value).div_ceil(32) as usize);
        m.check(cases.iter().map(|case| case.values.len()).sum(), limits::CASES);
        let mut operands = vec![value, merge];
        let label = |case: &Case| {
            let label = (case.is_default || !case.values.is_empty()).then(|| m.fresh())?;
            if case.is_default {
                operands[1] = label;
            }
            for &value in &case.values {
                operands.extend([value as u32, (value >> 32) as u32].into_iter().take(words).chain([label]));
            }
            Some(label)
        };
        let labels: Vec<_> = cases.iter().map(label).collect();
        m.open_selection(merge);
        m.end_block(Op::Switch, &operands);
        self.frame.breaks.push(Target { label: merge, is_reached: operands[1] == merge });
        for (case, label) in cases.iter().zip(labels) {
            if let Some(label) = label {
                m.jump(label);
                m.start_block(label);
            }
            self.statements(&case.body);
        }
        let is_broken = self.frame.breaks.pop().is_some_and(|target| target.is_reached);
        m.close(merge, m.jump(merge).is_some() || is_broken);
    }
}
