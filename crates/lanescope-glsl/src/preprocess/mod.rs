//! The preprocessor with GLSL's own directives and macros.

mod extensions;
mod host;
mod parts;
#[cfg(test)]
mod tests;
mod text;
mod version;

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::{self as shared, Dialect, Interner, Location, SourceMap, Symbol, Token, TokenKind};

use self::host::GlslHost;
pub(crate) use self::parts::{PartReceiver, PartSender};
use self::text::Echo;
pub use self::text::{PreprocessedText, preprocess_to_text};
pub use self::version::{has_version_line, starts_with_version_line};
use crate::extension::ExtensionSet;
use crate::options::Language;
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
}

pub(crate) enum Directive {
    /// The whole state after an `#extension` line. `enabled` includes `warned`.
    Extensions { enabled: ExtensionSet, warned: ExtensionSet },
    /// The tokens after `#pragma`.
    Pragma(Vec<Symbol>),
}

/// Who gets the unit's tokens, and how.
pub(crate) enum Output<'a, 's> {
    Whole,
    /// Those of a long unit go here, but for the last part.
    Parts(&'a mut PartSender<'s>),
    /// The unit is read as `-E` reads it: for no client API unless there is a target, and with any extension.
    Text(&'a mut Vec<Echo>),
}

impl Preprocessed {
    fn new(tokens: Vec<Token>, language: Language) -> Self {
        Self {
            tokens,
            error: None,
            warnings: Vec::new(),
            directives: Vec::new(),
            language,
            requested_extensions: Vec::new(),
        }
    }
}

pub(crate) fn preprocess(
    source: &Source,
    options: &Options,
    names: &mut Interner,
    sources: &mut SourceMap,
    includes: &mut Includes<'_>,
    output: Output<'_, '_>,
) -> Preprocessed {
    let file = includes.add(sources, &source.path, &source.bytes);
    let version = match version::find(&source.name(), sources.spliced_text(file), options) {
        Ok(version) => version,
        Err(error) => {
            let tokens = vec![Token::new(TokenKind::Error, Symbol::default(), Location::NONE)];
            return Preprocessed {
                error: Some(error),
                ..Preprocessed::new(tokens, Language { version: 450, is_es: false })
            };
        }
    };
    let mut files = vec![file];
    if !options.preamble.is_empty() {
        files.insert(0, sources.add_built_in("<command line>", options.preamble.clone()));
    }
    let mut host = GlslHost::new(options, version, includes, output);
    let output = shared::preprocess(&files, Dialect::Glsl { is_es: version.language.is_es }, &mut host, names, sources);
    let mut unit = Preprocessed {
        error: output.error,
        warnings: output.warnings,
        ..Preprocessed::new(output.tokens, version.language)
    };
    host.finish(&mut unit, sources);
    unit
}
