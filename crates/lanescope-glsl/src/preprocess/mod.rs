//! The preprocessor with GLSL's own directives and macros.

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::{Symbol, Token};

use crate::extension::ExtensionSet;
pub(crate) use crate::options::Language;

/// One unit, ready to be parsed.
pub(crate) struct Preprocessed {
    /// Ends with `End`, or with `Error` at the place where preprocessing failed.
    pub(crate) tokens: Vec<Token>,
    /// To be reported when the parser reaches the `Error` token, so that earlier errors come first.
    pub(crate) error: Option<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// One for each `Directive` token, in order.
    pub(crate) directives: Vec<Directive>,
    pub(crate) language: Language,
    /// What glslang lists as "Requested" and as `OpSourceExtension`, sorted.
    pub(crate) requested_extensions: Vec<String>,
    /// The unit's file name, and its index in `SourceMap::files`.
    pub(crate) name: String,
    pub(crate) file_index: usize,
}

pub(crate) enum Directive {
    /// The whole state after an `#extension` line. `enabled` includes `warned`.
    Extensions { enabled: ExtensionSet, warned: ExtensionSet },
    /// The tokens after `#pragma`.
    Pragma(Vec<Symbol>),
}
