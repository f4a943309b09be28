//! Statements and structured control flow.

use lanescope_source::preprocess::Location;
use lanescope_spirv::spec::{LoopControl, SelectionControl};
use smallvec::SmallVec;

use super::Emitter;
use super::module::{Block, Construct, Id};
use crate::tree::{BranchHint, Dependency, ExprId, Loop, LoopHints, StmtId, StmtKind};

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    on_break: Block,
    on_continue: Block,
}

/// An `if` that is being written.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    header: Block,
    merge: Block,
}

impl Emitter<'_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let tree = self.tree;
        let at = tree[id].at;
        match tree[id].kind {
            StmtKind::Expression(expression) => self.evaluate(expression),
            StmtKind::Sequence(statements) => {
                for &statement in &tree[statements] {
                    if !self.module.is_full() {
                        self.statement(statement);
                    }
                }
            }
            StmtKind::If { condition, then, otherwise, hint } => {
                let condition = self.value(condition);
                let fork = self.begin_if(condition, selection_control(hint));
                self.optional_statement(then);
                if let Some(otherwise) = otherwise {
                    self.begin_else(fork);
                    self.statement(otherwise);
                }
                self.end_if(fork);
            }
            StmtKind::Loop(repeat) => self.repeat(repeat, at),
            StmtKind::Switch { selector, body, hint } => self.switch(selector, body, hint),
            StmtKind::Label(_) => {}
            StmtKind::Break => self.jump(self.exits.on_break, at),
            StmtKind::Continue => self.jump(self.exits.on_continue, at),
            StmtKind::Return(value) => self.give_back(value, at),
        }
    }

    pub(super) fn begin_if(&mut self, condition: Id, control: SelectionControl) -> Fork {
        let (header, then, merge) = (self.module.current_block(), self.module.new_block(), self.module.new_block());
        self.module.begin_construct(Construct { merge, continuing: None }, &[control.bits()]);
        self.module.branch_if(condition, then, merge);
        self.module.enter(then);
        Fork { header, merge }
    }

    /// The block takes its id only now.
    pub(super) fn begin_else(&mut self, fork: Fork) {
        self.module.branch(fork.merge);
        let otherwise = self.module.new_block();
        self.module.redirect_otherwise(fork.header, otherwise);
        self.module.enter(otherwise);
    }

    pub(super) fn end_if(&mut self, fork: Fork) {
        self.go_on_in(fork.merge);
    }

    fn go_on_in(&mut self, block: Block) {
        self.module.branch(block);
        self.module.enter(block);
    }

    fn optional_statement(&mut self, statement: Option<StmtId>) {
        if let Some(statement) = statement {
            self.statement(statement);
        }
    }

    fn jump(&mut self, target: Block, at: Location) {
        self.locate(at);
        self.module.jump(target);
        self.begin_dead_block();
    }

    #[inline(never)]
    fn give_back(&mut self, expression: Option<ExprId>, at: Location) {
        let place = expression.map(|expression| (self.place(expression), &self.tree[expression]));
        self.locate(at);
        let value = place.map(|(mut place, expression)| self.returned_value(&mut place, expression));
        self.module.return_with(value);
        self.begin_dead_block();
    }

    /// For whatever follows a jump.
    fn begin_dead_block(&mut self) {
        let block = self.module.new_block();
        self.module.enter(block);
    }

    #[inline(never)]
    fn repeat(&mut self, repeat: Loop, at: Location) {
        let mut block = || self.module.new_block();
        let [header, body, merge, continuing] = [block(), block(), block(), block()];
        self.go_on_in(header);
        self.locate(at);
        let controls = repeat.hints.map(|hints| self.loop_controls(self.tree[hints]));
        self.module
            .begin_construct(Construct { merge, continuing: Some(continuing) }, controls.as_deref().unwrap_or(&[0]));
        if let Some(test) = repeat.test.filter(|_| repeat.tests_first) {
            let block = self.module.new_block();
            self.go_on_in(block);
            let condition = self.value(test);
            self.module.branch_if(condition, body, merge);
            self.module.enter(body);
        } else {
            self.go_on_in(body);
        }

        let outer = std::mem::replace(&mut self.exits, Exits { on_break: merge, on_continue: continuing });
        self.optional_statement(repeat.body);
        self.exits = outer;

        self.go_on_in(continuing);
        if let Some(step) = repeat.step {
            self.evaluate(step);
        }
        if let Some(test) = repeat.test.filter(|_| !repeat.tests_first) {
            let condition = self.value(test);
            self.module.branch_if(condition, header, merge);
        } else {
            self.module.branch(header);
        }
        self.module.enter(merge);
    }

    /// The mask and its operands. A hint that says nothing, or that the version lacks, is left out.
    fn loop_controls(&mut self, mut hints: LoopHints) -> SmallVec<[u32; 8]> {
        // These are newer than the `spirv` crate.
        const WAIT_QUEUES: u32 = 1 << 28;
        const WAIT_QUEUES_CAPABILITY: u32 = 4539;
        // glslang writes these for SPIR-V 1.0 too.
        if self.repairs && !self.module.is_at_least(1) {
            hints.dependency = None;
        }
        let mut mask = LoopControl::NONE;
        mask.set(LoopControl::UNROLL, hints.unroll);
        mask.set(LoopControl::DONT_UNROLL, hints.dont_unroll);
        mask.set(LoopControl::DEPENDENCY_INFINITE, hints.dependency == Some(Dependency::Infinite));
        let length = if let Some(Dependency::Length(length)) = hints.dependency { Some(length) } else { None };
        let numbered = [
            (LoopControl::DEPENDENCY_LENGTH, length.filter(|&length| length > 0)),
            (LoopControl::MIN_ITERATIONS, hints.min_iterations.filter(|&count| count > 0)),
            (LoopControl::MAX_ITERATIONS, hints.max_iterations.filter(|&count| count < u32::MAX)),
            (LoopControl::ITERATION_MULTIPLE, hints.iteration_multiple.filter(|&count| count > 1)),
            (LoopControl::PEEL_COUNT, hints.peel_count.filter(|&count| count > 0)),
            (LoopControl::PARTIAL_COUNT, hints.partial_count.filter(|&count| count > 0)),
        ];
        let mut words = SmallVec::from_elem(mask.bits(), 1);
        for &(control, number) in &numbered[..if self.module.is_at_least(4) { numbered.len() } else { 1 }] {
            if let Some(number) = number {
                words[0] |= control.bits();
                words.push(number);
            }
        }
        if let Some(count) = hints.wait_queues {
            if self.repairs {
                self.module.extend("SPV_QCOM_multiple_wait_queues");
                self.module.require_number(WAIT_QUEUES_CAPABILITY);
            }
            words[0] |= WAIT_QUEUES;
            words.push(count);
        }
        words
    }

    #[inline(never)]
    fn switch(&mut self, selector: ExprId, body: StmtId, hint: Option<BranchHint>) {
        let tree = self.tree;
        let selector = self.value(selector);
        let statements = if let StmtKind::Sequence(list) = tree[body].kind { &tree[list] } else { &[][..] };

        // Each run of statements has a block, and so have the labels at the end that have no statement.
        let mut runs = SmallVec::<[(Block, Option<StmtId>); 8]>::new();
        let mut cases = SmallVec::<[(u64, Block); 8]>::new();
        let mut default = None;
        for &statement in statements {
            if runs.last().is_none_or(|(_, run)| run.is_some()) {
                runs.push((self.module.new_block(), None));
            }
            let Some((block, run)) = runs.last_mut() else { continue };
            match tree[statement].kind {
                StmtKind::Label(None) => default = Some(*block),
                StmtKind::Label(Some(value)) => {
                    cases.extend(tree.constant(value).and_then(<[_]>::first).map(|value| (value.as_u64(), *block)));
                }
                _ => *run = Some(statement),
            }
        }
        let merge = self.module.new_block();
        self.module.begin_construct(Construct { merge, continuing: None }, &[selection_control(hint).bits()]);
        self.module.switch(selector, default.unwrap_or(merge), &cases);

        let outer = self.exits;
        self.exits.on_break = merge;
        for (index, &(block, run)) in runs.iter().enumerate() {
            self.module.enter(block);
            match run {
                Some(run) => self.statement(run),
                None => self.leave_switch(merge),
            }
            match runs.get(index + 1) {
                Some(&(next, _)) => self.module.branch(next),
                None => self.leave_switch(merge),
            }
        }
        self.exits = outer;
        self.module.enter(merge);
    }

    /// An implied `break`, which takes an id as a written one does.
    fn leave_switch(&mut self, merge: Block) {
        self.module.branch(merge);
        self.begin_dead_block();
    }
}

fn selection_control(hint: Option<BranchHint>) -> SelectionControl {
    match hint {
        None => SelectionControl::NONE,
        Some(BranchHint::Flatten) => SelectionControl::FLATTEN,
        Some(BranchHint::DontFlatten) => SelectionControl::DONT_FLATTEN,
    }
}
