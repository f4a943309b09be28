//! The limits that the manual states.

/// Offsets into a text are 32 bits wide.
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 30;
/// Each module of a file reads the aliases that it uses anew.
pub(crate) const MAX_MODULES: usize = 1024;
/// Of regions, types, attributes and definitions that wait for one another. SPIR-V allows control flow as much.
pub(crate) const MAX_NESTING: u32 = 1023;
/// Of all modules in a file. A short splat can stand for a long constant, so the length of the text is no bound.
pub(crate) const MAX_MODULE_WORDS: usize = 1 << 26;
/// SPIR-V counts the words of an instruction in 16 bits.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xffff;
/// The parts of a composite constant follow the opcode, the type and the result.
pub(crate) const MAX_CONSTANT_PARTS: u32 = MAX_INSTRUCTION_WORDS as u32 - 3;
/// Enough for the deepest nesting in a debug build. Only what is used takes memory.
pub(crate) const STACK_BYTES: usize = 64 << 20;
/// A name is repeated wherever it is used, so a short module can make any amount of text.
pub(crate) const MAX_PRINTED_BYTES: usize = 1 << 28;
/// Of types, constants and regions in printed text. They add up, and an alias counts too, when the text is read.
pub(crate) const MAX_PRINTED_NESTING: usize = 255;
/// MLIR has in each function, and on each edge, what SPIR-V has once.
pub(crate) const MAX_COPIES_PER_WORD: usize = 16;
