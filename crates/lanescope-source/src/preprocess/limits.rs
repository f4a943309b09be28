//! The limits that keep time, memory and the stack in bounds for any input.

/// Bytes that one unit may read, counting a file once for each time that it is included.
pub const TEXT_BYTES: usize = 64 << 20;
/// Tokens that one unit may end up with, and also tokens that all its macros together may handle.
pub const TOKENS: usize = 1 << 24;
/// Tokens that one use of a macro may handle, with all the macros that it leads to.
pub const TOKENS_OF_ONE_USE: usize = 1 << 20;
/// Uses of macros in each other's arguments. This is glslang's limit.
pub const ARGUMENT_DEPTH: usize = 200;
pub const INCLUDE_DEPTH: usize = 200;
/// `#include` lines that one unit may obey.
pub const INCLUDES: usize = 1 << 16;
/// Conditionals inside each other. This is glslang's limit.
pub const CONDITIONAL_DEPTH: usize = 65;
/// Parentheses and operators inside each other in the expression of a directive.
pub const EXPRESSION_DEPTH: usize = 256;
/// Bytes of a name or number in GLSL. This is glslang's limit.
pub const GLSL_TOKEN_BYTES: usize = 1024;
