//! What a run gives beside its buffers.

use lanescope_ir::origin::SourcePosition;

use crate::Finding;
use crate::number::Value;

/// What is printed and traced is ordered by workgroup, then by invocation, then by time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub findings: Vec<Finding>,
    pub printed: Vec<Printed>,
    pub traced: Vec<Traced>,
    /// The prints and stores that came after the runner's limit on them.
    pub left_out: u64,
    /// Whether the checker has met a limit, and taken some accesses as ordered.
    pub has_assumed_order: bool,
}

/// One call of `printf`.
#[derive(Clone, Debug, PartialEq)]
pub struct Printed {
    pub invocation: [u64; 3],
    pub text: String,
    /// Whether it is a line of its own even if it does not end like one.
    pub is_line: bool,
}

/// One store of one invocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Traced {
    pub invocation: [u64; 3],
    pub source: Option<SourcePosition>,
    pub variable: String,
    /// The part of the variable, such as `tile[3].x`.
    pub place: String,
    pub values: Vec<Value>,
    /// Whether the values are all booleans.
    pub is_boolean: bool,
}

impl From<Vec<Finding>> for Output {
    fn from(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }
}
