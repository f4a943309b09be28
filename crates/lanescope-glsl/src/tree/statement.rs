//! Statements.

use cranelift_entity::entity_impl;
use lanescope_source::preprocess::Location;

use super::{ExprId, List};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StmtId(u32);
entity_impl!(StmtId, "stmt");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LoopHintsId(u32);
entity_impl!(LoopHintsId, "hints");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    /// The token whose line glslang gives the node. Some sequences have none.
    pub at: Location,
}

/// An empty statement or block leaves no node, and a declaration leaves only the assignments of its initializers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StmtKind {
    Expression(ExprId),
    Sequence(List<StmtId>),
    If {
        condition: ExprId,
        then: Option<StmtId>,
        otherwise: Option<StmtId>,
        hint: Option<BranchHint>,
    },
    Loop(Loop),
    /// The body is a `Sequence` of labels, with a `Sequence` for each run of statements between them.
    Switch {
        selector: ExprId,
        body: StmtId,
        hint: Option<BranchHint>,
    },
    /// `case`, or without a value `default`.
    Label(Option<ExprId>),
    Break,
    Continue,
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub test: Option<ExprId>,
    pub body: Option<StmtId>,
    /// The third part of a `for`.
    pub step: Option<ExprId>,
    pub tests_first: bool,
    /// Kept apart, since few loops have any.
    pub hints: Option<LoopHintsId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BranchHint {
    Flatten,
    DontFlatten,
}

/// The attributes of a loop.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LoopHints {
    pub unroll: bool,
    pub dont_unroll: bool,
    pub dependency: Option<Dependency>,
    pub min_iterations: Option<u32>,
    pub max_iterations: Option<u32>,
    pub iteration_multiple: Option<u32>,
    pub peel_count: Option<u32>,
    pub partial_count: Option<u32>,
    /// 0 leaves their number to the driver.
    pub wait_queues: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dependency {
    Infinite,
    Length(u32),
}
