//! What one subgroup did, step by step.

use crate::FindingKind;

/// One activation of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// As the source spells it.
    pub function: String,
    pub caller: Option<usize>,
    /// Of the call, in the caller.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The byte offset of an instruction.
    pub spirv_offset: u32,
    /// The file and the line, if the module has lines.
    pub source: Option<(String, u32)>,
}

/// One scalar, such as `v.x`, or all of an array in memory, such as `tile[..]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// `None` for built-in inputs, private globals, shared memory and buffers.
    pub call: Option<usize>,
}

/// One visit of one line, or without lines of one instruction, by the lanes that run it together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub place: Place,
    pub call: usize,
    /// Bit n is lane n.
    pub active: u128,
    /// At most one for each variable.
    pub writes: Vec<Write>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    pub variable: usize,
    /// A lane has several only if they have elements, and then in the order of time.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub lane: u32,
    pub value: String,
    /// The scalar that was stored, such as `tile[7]`, if its variable stands for memory.
    pub element: Option<String>,
}

/// What a runner has recorded. Without steps or calls, the subgroup never started.
#[derive(Debug, Default)]
pub struct Replay {
    pub calls: Vec<Call>,
    pub variables: Vec<Variable>,
    pub steps: Vec<Step>,
    pub is_cut_short: bool,
    /// The step and the lane.
    pub first_nan: Option<(usize, u32)>,
    /// Those of the whole workgroup, each the first of its sort in its invocation.
    pub faults: Vec<TimedFault>,
    /// Those to memory that others can reach. Only a checked run has them.
    pub accesses: Vec<TimedAccess>,
}

#[derive(Clone, Debug)]
pub struct TimedFault {
    pub kind: FindingKind,
    pub invocation: [u64; 3],
    /// The instruction, and the nearest line on the way to it.
    pub place: Place,
    /// The instruction on the other side of a race.
    pub rival: Option<u32>,
    /// How many steps had begun, and how many accesses.
    pub steps: usize,
    pub accesses: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct TimedAccess {
    pub lane: u32,
    pub spirv_offset: u32,
    /// The bytes within the buffer or variable.
    pub offset: i64,
    pub bytes: u32,
    pub step: usize,
}
