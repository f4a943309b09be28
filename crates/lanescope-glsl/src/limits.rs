//! The limits on a shader. docs/limits.md lists them.

/// How deep brackets, blocks, operators and initializers may nest while they are read.
pub(crate) const MAX_NESTING: u32 = 2000;
/// The longest path in an expression. A chain such as `a + b + c` is as deep as it is long.
pub(crate) const MAX_EXPRESSION_DEPTH: u16 = 20_000;
/// How deep arrays and structs may nest in a type.
pub(crate) const MAX_TYPE_DEPTH: u32 = 64;
/// The members of a struct, with those of the structs in it, where an array counts once.
pub(crate) const MAX_TYPE_MEMBERS: u32 = 1 << 16;
/// The components of all constants that folding makes, compares or sums.
pub(crate) const MAX_CONSTANT_VALUES: usize = 1 << 24;
/// The operations that one unit evaluates again without writing them again. See `Checker::limit_repeats`.
pub(crate) const MAX_REPEATED_NODES: usize = 1 << 22;
/// The names of one unit's functions in the module, which spell out each member of their parameters.
pub(crate) const MAX_SIGNATURE_BYTES: usize = 64 << 20;
/// The text of one tree, as `glslang -i` prints it, or that of `glslang -E`.
pub(crate) const MAX_TEXT_BYTES: usize = 256 << 20;
/// The errors, and also the warnings, that are reported for one unit or for linking.
pub(crate) const MAX_ERRORS: usize = 20;
/// The bound on a module's ids. Vulkan promises no more.
pub(crate) const MAX_IDS: usize = (1 << 22) - 1;
/// The words of one instruction, as SPIR-V counts them in 16 bits.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = (1 << 16) - 1;
/// The words of a module's types, constants, names and code.
pub(crate) const MAX_MODULE_WORDS: usize = 1 << 26;
/// How long a chain of `buffer_reference` blocks may be in which each leads to one that is not yet in the module.
pub(crate) const MAX_REFERENCE_DEPTH: u32 = 500;
/// The members of one variable that `precise` is traced to. Beyond that, all of the variable counts as precise.
pub(crate) const MAX_PRECISE_PLACES: u32 = 256;
/// The components of a `vector` or `coopvecNV`, all of which one instruction may have to list.
pub(crate) const MAX_VECTOR_LENGTH: u32 = 1 << 14;
/// The highest numbers of a layout that glslang can hold.
pub(crate) const LAST_BINDING: u32 = 0xfffe;
pub(crate) const LAST_SET: u32 = 0x3e;
pub(crate) const LAST_LOCATION: u32 = 0xffe;
