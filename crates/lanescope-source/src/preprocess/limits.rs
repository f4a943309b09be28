//! The limits that keep time, memory and the stack in bounds for any input. docs/limits.md lists them.

/// Bytes that one unit may read, counting a file once for each time that it is included.
pub(super) const TEXT_BYTES: usize = 64 << 20;
/// Tokens that one unit may end up with, and also tokens that all its macros together may handle.
pub(super) const TOKENS: usize = 1 << 24;
/// Tokens that one use of a macro may handle, with all the macros that it leads to.
pub(super) const TOKENS_OF_ONE_USE: usize = 1 << 20;
/// Uses of macros in each other's arguments. This is glslang's limit.
pub(super) const ARGUMENT_DEPTH: usize = 200;
pub(super) const INCLUDE_DEPTH: usize = 200;
/// `#include` lines that one unit may obey.
pub(super) const INCLUDES: usize = 1 << 16;
/// Conditionals inside each other. This is glslang's limit.
pub(super) const CONDITIONAL_DEPTH: usize = 65;
/// Parentheses and operators inside each other in the expression of a directive.
pub(super) const EXPRESSION_DEPTH: usize = 256;
/// Bytes of a name or number in GLSL. This is glslang's limit.
pub(super) const GLSL_TOKEN_BYTES: usize = 1024;
/// Warnings for one unit, each of which quotes its line.
pub(super) const WARNINGS: usize = 100;
