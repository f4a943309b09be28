//! The limits that keep time, memory and the stack in bounds for any input.

/// Parentheses, brackets and braces inside each other. This is clang's limit.
pub const BRACKET_DEPTH: usize = 256;
/// Levels of the syntax tree. Each operator of a chain such as `a + b + c` and each `else if` is one.
pub const TREE_DEPTH: u32 = 4096;
/// Pointers, arrays and parameter lists that one declarator may apply to its type.
pub const DECLARATOR_PARTS: usize = 256;
/// How often the parser may read the source, on average, while it tries the readings of what is ambiguous.
pub const READINGS: usize = 64;
/// Syntax errors after which the parser stops.
pub const SYNTAX_ERRORS: usize = 20;
