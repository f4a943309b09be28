//! What a kernel prints, and what a trace shows.

use super::Value;
use super::sources::Sources;

/// One call of `debugPrintfEXT` or of OpenCL's `printf`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Printed {
    /// The global invocation id.
    pub invocation: [u64; 3],
    pub text: String,
    /// Whether it is meant as a whole line, though its text need not end with a line break.
    pub is_line: bool,
}

/// One store of one invocation on a traced line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Traced {
    /// The global invocation id.
    pub invocation: [u64; 3],
    pub file: Option<String>,
    pub line: Option<u32>,
    /// `return` for what a function returns, and `value` for a result that has no name.
    pub variable: String,
    /// The part of the variable, such as `tile[3].x`.
    pub place: String,
    /// The numbers in the order of their declaration. Of a large value, only the first.
    pub values: Vec<Value>,
    /// Whether they stand for booleans.
    pub is_boolean: bool,
}

impl Printed {
    pub(super) fn new(lanescope_launch::Printed { invocation, text, is_line }: lanescope_launch::Printed) -> Self {
        Self { invocation, text, is_line }
    }
}

impl Traced {
    pub(super) fn new(traced: lanescope_launch::Traced, sources: Option<&Sources>) -> Self {
        let lanescope_launch::Traced { invocation, source, variable, place, values, is_boolean } = traced;
        let file = source.and_then(|position| sources?.name(position)).map(str::to_owned);
        let (line, values) = (source.map(|position| position.line), values.into_iter().map(Value).collect());
        Self { invocation, file, line, variable, place, values, is_boolean }
    }
}
