//! The engine's limits. `docs/limits.md` lists them.

/// Instructions that one batch may run, unless the settings say otherwise.
pub const DEFAULT_STEPS: u64 = 100_000_000;

/// Bytes of registers and variables that the calls of one workgroup may hold.
pub const TEAM_BYTES: u64 = 1 << 30;

/// Bytes of shared memory in one workgroup.
pub const SHARED_BYTES: u64 = 1 << 24;

/// Bytes of variables that the module itself holds for the whole dispatch.
pub const STATIC_BYTES: u64 = 1 << 30;

/// What a dispatch keeps of what it prints and traces: in words, of which a record takes four and one for each number,
/// and in bytes of text.
pub const OUTPUT_WORDS: usize = 1 << 22;
pub const OUTPUT_BYTES: usize = 1 << 26;

/// What the recording of a subgroup holds: steps, cells (among which calls and variables count), and in a checked run the
/// accesses that may race.
pub const RECORDED_STEPS: usize = 20_000;
pub const RECORDED_CELLS: usize = 1_000_000;
pub const RECORDED_ACCESSES: usize = 2_000_000;

/// Stores of one step that a recording shows in the rest of a large private array, so that filling one does not end it.
pub const RECORDED_ELEMENTS: usize = 1024;

/// Faults of a recorded workgroup whose time is kept. The findings of later ones have no step.
pub const RECORDED_FAULTS: usize = 100_000;

/// Instructions that a batch may run while it is recorded. This ends the loops in which the subgroup makes no steps.
pub const RECORDED_INSTRUCTIONS: u64 = 10_000_000;
