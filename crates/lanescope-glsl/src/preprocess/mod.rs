//! The preprocessor with GLSL's own directives and macros.

mod extensions;
mod host;
#[cfg(test)]
mod tests;
mod text;
mod version;

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::{self as shared, Dialect, Interner, Location, SourceMap, Symbol, Token, TokenKind};

use self::host::GlslHost;
use self::text::Echo;
pub use self::text::{PreprocessedText, preprocess_to_text};
pub use self::version::{has_version_line, starts_with_version_line};
use crate::extension::ExtensionSet;
pub(crate) use crate::options::Language;
use crate::{Files, Options, Source};

pub(crate) type Includes<'a> = shared::Includes<&'a dyn Files>;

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
    /// The unit's file name.
    pub(crate) name: String,
}

pub(crate) enum Directive {
    /// The whole state after an `#extension` line. `enabled` includes `warned`.
    Extensions { enabled: ExtensionSet, warned: ExtensionSet },
    /// The tokens after `#pragma`.
    Pragma(Vec<Symbol>),
}

pub(crate) fn preprocess(
    source: &Source,
    options: &Options,
    names: &mut Interner,
    sources: &mut SourceMap,
    includes: &mut Includes<'_>,
) -> Preprocessed {
    read(source, options, names, sources, includes, None)
}

/// With `echoes`, the unit is read as `-E` reads it: for no client API unless there is a target, and with any extension.
fn read(
    source: &Source,
    options: &Options,
    names: &mut Interner,
    sources: &mut SourceMap,
    includes: &mut Includes<'_>,
    echoes: Option<&mut Vec<Echo>>,
) -> Preprocessed {
    let file = includes.add(sources, &source.path, &source.bytes);
    let mut unit = Preprocessed {
        tokens: vec![Token::new(TokenKind::Error, Symbol::default(), Location::NONE)],
        error: None,
        warnings: Vec::new(),
        directives: Vec::new(),
        language: Language { version: 450, is_es: false },
        requested_extensions: Vec::new(),
        name: source.name(),
    };
    let version = match version::find(&unit.name, sources.spliced_text(file), options) {
        Ok(version) => version,
        Err(error) => return Preprocessed { error: Some(error), ..unit },
    };
    let mut files = vec![file];
    if !options.preamble.is_empty() {
        files.insert(0, sources.add_built_in("<command line>", options.preamble.clone()));
    }
    let mut host = GlslHost::new(options, version, includes, echoes);
    let output = shared::preprocess(&files, Dialect::Glsl { is_es: version.language.is_es }, &mut host, names, sources);
    (unit.tokens, unit.error, unit.warnings) = (output.tokens, output.error, output.warnings);
    unit.language = version.language;
    host.finish(&mut unit, sources);
    unit
}
