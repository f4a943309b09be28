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
    /// How many times it happened, over all invocations.
    pub count: u64,
    pub side: Side,
    /// The earlier access of a race, or the other barrier of a divergence.
    pub other: Option<Side>,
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
}

impl FindingKind {
    /// The spelling in reports and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::BarrierDivergence => "barrier-divergence",
            Self::BadCall => "bad-call",
            Self::StackOverflow => "stack-overflow",
            Self::StepLimit => "step-limit",
            Self::DataRace => "data-race",
            Self::UninitializedRead => "uninitialized-read",
            Self::InactiveLaneRead => "inactive-lane-read",
        }
    }
}
