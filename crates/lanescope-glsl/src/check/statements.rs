//! Statements.

use lanescope_source::preprocess::Location;
use rustc_hash::FxHashMap;

use super::functions::Body;
use super::summary::Holds;
use super::{Checked, Checker, Site};
use crate::tree::{BranchHint, ExprId, List, Stmt, StmtId, StmtKind, TypeId};

/// What `break` can leave.
#[derive(Clone, Copy)]
pub(crate) enum Construct {
    Loop,
    Switch,
}

impl Checker<'_> {
    pub(crate) fn statement(&mut self, kind: StmtKind, at: Location) -> StmtId {
        self.tree.statements.push(Stmt { kind, at })
    }

    pub(crate) fn expression_statement(&mut self, expression: ExprId) -> StmtId {
        self.statement(StmtKind::Expression(expression), self.tree[expression].at)
    }

    /// Gives what [`Self::end_sequence`] needs. Sequences nest.
    pub(crate) fn start_sequence(&self) -> usize {
        self.pending_statements.len()
    }

    pub(crate) fn continue_sequence(&mut self, statement: StmtId) {
        self.pending_statements.push(statement);
    }

    /// None if it is empty.
    pub(crate) fn end_sequence(&mut self, start: usize) -> Option<List<StmtId>> {
        (start < self.pending_statements.len()).then(|| self.tree.sequences.add(self.pending_statements.drain(start..)))
    }

    fn body(&mut self) -> &mut Body {
        self.body.as_mut().expect("statements stand in functions")
    }

    fn open_constructs(&mut self, construct: Construct) -> &mut u32 {
        match construct {
            Construct::Loop => &mut self.body().loops,
            Construct::Switch => &mut self.body().switches,
        }
    }

    pub(crate) fn enter(&mut self, construct: Construct) {
        *self.open_constructs(construct) += 1;
    }

    pub(crate) fn leave(&mut self, construct: Construct) {
        *self.open_constructs(construct) -= 1;
    }

    pub(crate) fn expect_condition(&self, condition: ExprId, site: Site) -> Checked<()> {
        if self.tree[condition].ty == TypeId::BOOL {
            return Ok(());
        }
        Err(self.error(site, format!("a condition must be a `bool`, not `{}`", self.spell_type_of(condition))))
    }

    pub(crate) fn break_statement(&mut self, at: Location) -> Checked<StmtId> {
        let is_stray = self.body().loops + self.body().switches == 0;
        self.refuse_if(is_stray, at, "`break` is outside any loop or `switch`")?;
        Ok(self.statement(StmtKind::Break, at))
    }

    pub(crate) fn continue_statement(&mut self, at: Location) -> Checked<StmtId> {
        let is_stray = self.body().loops == 0;
        self.refuse_if(is_stray, at, "`continue` is outside any loop")?;
        Ok(self.statement(StmtKind::Continue, at))
    }

    pub(crate) fn return_statement(&mut self, value: Option<ExprId>, site: Site) -> Checked<StmtId> {
        let function = self.body().function;
        let (result, precision) = (self.tree[function].result, self.body().result_precision);
        let Some(value) = value else {
            if result != TypeId::VOID {
                return Err(self.error(site, format!("this function must return a `{}`", self.tree.spell(result))));
            }
            return Ok(self.statement(StmtKind::Return(None), site.at));
        };
        self.body().returns_value = true;
        self.refuse_if(result == TypeId::VOID, site, "a `void` function cannot return a value")?;
        self.refuse_if(self.holds(result, Holds::OPAQUE), site, "an image or a sampler cannot be returned")?;
        self.check_copyable(self.tree[value].ty, site)?;
        let converted =
            self.convert_to(value, result).ok_or_else(|| self.does_not_convert(self.tree[value].ty, result, site))?;
        self.hand_down(converted, precision);
        Ok(self.statement(StmtKind::Return(Some(converted)), site.at))
    }

    /// A faulty label is reported here, so that the statements after it are still checked.
    pub(crate) fn label(&mut self, value: Option<ExprId>, at: Location) -> StmtId {
        if let Some(value) = value {
            let site = self.tree[value].at;
            self.refuse_if(
                self.tree.constant(value).is_none(),
                site,
                "the value of a `case` must be known while compiling",
            )
            .and_then(|()| self.expect_integer(value, site.into(), "the value of a `case`"))
            .unwrap_or_else(|fault| self.report(fault));
        }
        self.statement(StmtKind::Label(value), at)
    }

    /// `parts` are the labels and statements in the braces.
    pub(crate) fn switch(
        &mut self,
        selector: ExprId,
        parts: &[StmtId],
        hint: Option<BranchHint>,
        site: Site,
    ) -> Checked<StmtId> {
        self.check_labels(parts)?;
        if ![TypeId::INT, TypeId::UINT].contains(&self.tree[selector].ty) {
            return Err(self
                .error(site, format!("`switch` takes an `int` or a `uint`, not `{}`", self.spell_type_of(selector))));
        }
        let Some(&last) = parts.last() else { return Ok(self.expression_statement(selector)) };
        let labels: Vec<bool> = parts.iter().map(|&part| self.is_label(part)).collect();
        let (mut body, mut rest) = (Vec::new(), parts);
        for run in labels.chunk_by(|first, second| first == second) {
            let statements = rest.split_off(..run.len()).unwrap_or_default();
            if run[0] {
                body.extend(statements);
            } else {
                let list = self.tree.sequences.add(statements.iter().copied());
                body.push(self.statement(StmtKind::Sequence(list), Location::NONE));
            }
        }
        if self.is_label(last) {
            body.push(self.implied_break(site)?);
        }
        let body = self.tree.sequences.add(body);
        let body = self.statement(StmtKind::Sequence(body), site.at);
        Ok(self.statement(StmtKind::Switch { selector, body, hint }, site.at))
    }

    fn is_label(&self, statement: StmtId) -> bool {
        matches!(self.tree[statement].kind, StmtKind::Label(_))
    }

    fn check_labels(&self, parts: &[StmtId]) -> Checked<()> {
        if let Some(&first) = parts.first() {
            self.refuse_if(!self.is_label(first), self.tree[first].at, "a `switch` must start with a label")?;
        }
        let mut seen = FxHashMap::default();
        for &part in parts {
            let Stmt { kind: StmtKind::Label(value), at } = self.tree[part] else { continue };
            let key = match value.map(|value| self.known_scalar(value)) {
                Some(None) => continue,
                known => known.flatten().map(|value| value.as_u64() as u32),
            };
            if let Some(earlier) = seen.insert(key, at) {
                return Err(self.pointing_at(
                    self.error(at, "the `switch` has this label twice"),
                    earlier,
                    "the first is here",
                ));
            }
        }
        Ok(())
    }

    /// Only some versions let the last label stand without a statement.
    fn implied_break(&mut self, site: Site) -> Checked<StmtId> {
        let message = "the last label of the `switch` is followed by no statement";
        self.refuse_if(![310, 440, 450].contains(&self.unit.language.version), site, message)?;
        self.warn(site, message);
        let statement = self.statement(StmtKind::Break, site.at);
        let list = self.tree.sequences.add([statement]);
        Ok(self.statement(StmtKind::Sequence(list), site.at))
    }
}
