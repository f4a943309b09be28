//! The sizes past which a module is refused. `docs/limits.md` lists them.

/// Invocations in one workgroup.
pub const WORKGROUP_INVOCATIONS: u32 = 16_384;

/// Lanes in one subgroup, which a ballot's four words must hold.
pub const SUBGROUP_LANES: u32 = 128;

/// Steps of arithmetic between the address of a variable and a constant of the module.
pub const CONSTANT_DEPTH: u32 = 64;

/// How deeply types may nest.
pub const TYPE_DEPTH: u32 = 255;

/// How deeply loops may nest.
pub const LOOP_DEPTH: usize = 255;

/// Scalars in one value, such as an array that is loaded whole.
pub const VALUE_SCALARS: u64 = 1 << 20;

/// Scalars that all values of a program hold together, plus its instructions.
pub const PROGRAM_SCALARS: u64 = 1 << 23;

/// Bytes in one variable of the module.
pub const VARIABLE_BYTES: u64 = 1 << 26;

/// Numbers in one call of `printf`, and those that a trace shows of one value.
pub const PROBE_VALUES: usize = 256;

/// Scalars of one variable that a recording shows each on its own.
pub const RECORDED_SCALARS: usize = 64;

/// Members of all blocks that are reflected for one kernel, nested ones included.
pub const DESCRIBED_MEMBERS: usize = 1 << 17;

/// Elements of one cooperative matrix.
pub const MATRIX_ELEMENTS: u64 = 1 << 20;
