//! Statements.

use std::fmt::{self, Write};

use lanescope_source::preprocess::Location;

use super::Dump;
use crate::tree::{BranchHint, Dependency, ExprId, Loop, LoopHints, Stmt, StmtId, StmtKind};

impl Dump<'_> {
    pub(super) fn statement(&mut self, statement: StmtId, depth: usize) -> fmt::Result {
        let (tree, Stmt { kind, at }) = (self.tree, self.tree[statement]);
        match kind {
            StmtKind::Expression(expression) => self.expression(expression, depth),
            StmtKind::Sequence(list) => {
                self.line(at, depth, "Sequence")?;
                tree[list].iter().try_for_each(|&statement| self.statement(statement, depth + 1))
            }
            StmtKind::If { condition, then, otherwise, hint } => {
                self.line(at, depth, &format!("Test condition and select ( temp void){}", hint_text(hint)))?;
                self.line(at, depth + 1, "Condition")?;
                self.expression(condition, depth + 1)?;
                self.part(then, "true case", Some("true case is null"), at, depth + 1)?;
                self.part(otherwise, "false case", None, at, depth + 1)
            }
            StmtKind::Loop(the_loop) => self.the_loop(the_loop, at, depth),
            StmtKind::Switch { selector, body, hint } => {
                self.line(at, depth, &format!("switch{}", hint_text(hint)))?;
                self.line(at, depth, "condition")?;
                self.expression(selector, depth + 1)?;
                self.line(at, depth, "body")?;
                self.statement(body, depth + 1)
            }
            StmtKind::Label(value) => {
                self.branch(if value.is_some() { "case: " } else { "default: " }, value, at, depth)
            }
            StmtKind::Break => self.branch("Branch: Break", None, at, depth),
            StmtKind::Continue => self.branch("Branch: Continue", None, at, depth),
            StmtKind::Return(value) => self.branch("Branch: Return", value, at, depth),
        }
    }

    fn the_loop(&mut self, the_loop: Loop, at: Location, depth: usize) -> fmt::Result {
        let hints = the_loop.hints.map_or(LoopHints::default(), |hints| self.tree[hints]);
        self.start(at, depth)?;
        write!(self, "Loop with condition {}tested first", if the_loop.tests_first { "" } else { "not " })?;
        self.write_str(if hints.unroll { ": Unroll" } else { "" })?;
        self.write_str(if hints.dont_unroll { ": DontUnroll" } else { "" })?;
        match hints.dependency {
            Some(Dependency::Infinite) => writeln!(self, ": Dependency -1")?,
            Some(Dependency::Length(length)) => writeln!(self, ": Dependency {length}")?,
            None => writeln!(self)?,
        }
        self.line(at, depth + 1, if the_loop.test.is_some() { "Loop Condition" } else { "No loop condition" })?;
        the_loop.test.map_or(Ok(()), |test| self.expression(test, depth + 1))?;
        self.part(the_loop.body, "Loop Body", Some("No loop body"), at, depth + 1)?;
        the_loop.step.map_or(Ok(()), |step| {
            self.line(at, depth + 1, "Loop Terminal Expression")?;
            self.expression(step, depth + 1)
        })
    }

    /// A statement under its heading, or the words for its absence.
    fn part(
        &mut self,
        part: Option<StmtId>,
        heading: &str,
        absent: Option<&str>,
        at: Location,
        depth: usize,
    ) -> fmt::Result {
        let Some(part) = part else { return absent.map_or(Ok(()), |absent| self.line(at, depth, absent)) };
        self.line(at, depth, heading)?;
        self.statement(part, depth)
    }

    fn branch(&mut self, text: &str, value: Option<ExprId>, at: Location, depth: usize) -> fmt::Result {
        let Some(value) = value else { return self.line(at, depth, text) };
        self.line(at, depth, &format!("{text} with expression"))?;
        self.expression(value, depth + 1)
    }
}

fn hint_text(hint: Option<BranchHint>) -> &'static str {
    match hint {
        Some(BranchHint::Flatten) => ": Flatten",
        Some(BranchHint::DontFlatten) => ": DontFlatten",
        None => "",
    }
}
