//! The engine's limits. `docs/engine.md` lists them.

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
