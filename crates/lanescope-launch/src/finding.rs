//! What a runner reports about a faulty kernel.

use lanescope_ir::origin::Location;

/// One mistake in a kernel, described by its first occurrence.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    /// One sentence that stands on its own.
    pub message: String,
    /// The variable that was touched; for a block without an instance name, the member.
    pub variable: Option<String>,
    /// If that is one of the interface's resources, its index.
    pub resource: Option<usize>,
    /// The byte offset within the buffer or variable.
    pub offset: Option<i64>,
    /// For a finding about a computation, how the source may spell that.
    pub operation: Option<String>,
    /// How many times it happened, over all invocations.
    pub count: u64,
    pub side: Side,
    /// The earlier access of a race, or the other barrier of a divergence.
    pub other: Option<Side>,
    /// One line on what usually mends it.
    pub cure: &'static str,
}

/// One invocation at one instruction.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// A few words on what the invocation did there, such as "writes".
    pub action: String,
    /// The instruction first, then each call that led to it, as far as they are known. Never empty.
    pub stack: Vec<Location>,
    /// The global invocation id.
    pub invocation: [u64; 3],
    pub workgroup: [u32; 3],
    pub subgroup: u32,
    pub lane: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FindingKind {
    OutOfBounds,
    BarrierDivergence,
    BadCall,
    StackOverflow,
    StepLimit,
    DataRace,
    UninitializedRead,
    InactiveLaneRead,
    NotFinite,
    UndefinedResult,
    /// Found by comparing buffers after a run, and so never by a runner.
    Mismatch,
}

/// Each kind's spelling in reports and on the command line, and its usual cure.
#[rustfmt::skip]
const KINDS: [(FindingKind, &str, &str); 11] = [
    (FindingKind::OutOfBounds,       "out-of-bounds",      "test the index against the length first, or give the memory room for it"),
    (FindingKind::BarrierDivergence, "barrier-divergence", "let every invocation reach the barrier: guard the work with an `if`, and not the barrier"),
    (FindingKind::BadCall,           "bad-call",           "check the index into the table of functions, and that the pointer has been set"),
    (FindingKind::StackOverflow,     "stack-overflow",     "check that the recursion ends for every input"),
    (FindingKind::StepLimit,         "step-limit",         "check that the loop ends in every invocation, and waits for no later workgroup"),
    (FindingKind::DataRace,          "data-race",          "put a barrier between the accesses, or make both atomic; no barrier orders two workgroups"),
    (FindingKind::UninitializedRead, "uninitialized-read", "write it first on every path; shared memory does not start as zeros"),
    (FindingKind::InactiveLaneRead,  "inactive-lane-read", "move the operation out of the branch, or read only from lanes that have an invocation"),
    (FindingKind::NotFinite,         "not-finite",         "clamp or rescale the operands, or compute in a wider type"),
    (FindingKind::UndefinedResult,   "undefined-result",   "guard or clamp the operand, since each GPU gives a result of its own here"),
    (FindingKind::Mismatch,          "mismatch",           "if the difference is only rounding, raise --tolerance; else --trace the line that stores it"),
];

impl FindingKind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub fn cure(self) -> &'static str {
        KINDS[self as usize].2
    }

    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.into_iter().map(|row| row.0)
    }
}
