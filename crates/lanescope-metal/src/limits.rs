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

/// Calls inside each other in a constant expression. This is clang's limit.
pub const CONSTANT_CALL_DEPTH: usize = 512;
/// Operations and statements inside each other in a constant expression, through all its calls.
pub const CONSTANT_DEPTH: u32 = 16384;
/// Elements of one array that a constant expression may fill.
pub const CONSTANT_ELEMENTS: u64 = 1 << 20;
