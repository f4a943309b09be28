//! What the readers of both listing styles share.

use std::collections::BTreeSet;

use lanescope_source::{Diagnostic, Span, paste};
use spirv::MAGIC_NUMBER;

use crate::grammar::{Entry, Scope};
use crate::module::{HEADER_WORDS, Version};

/// The words that a listing gives, while they grow.
pub(crate) struct Assembly {
    pub words: Vec<u32>,
    /// The index of each instruction's first word, and its line in the text.
    pub lines: Vec<(u32, u32)>,
}

/// What the comments at the top of a listing state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub version: Option<Version>,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    span: Span,
    message: String,
    typo: Option<Typo>,
}

/// The search for the name that was meant waits until the error is shown, which a first try at a paste never is.
#[derive(Debug)]
struct Typo {
    name: String,
    scope: Scope,
    prefix: &'static str,
}

pub(crate) type Parsed<T = ()> = Result<T, Box<SyntaxError>>;

impl Assembly {
    /// With the room that a listing of so many bytes usually needs.
    pub(crate) fn for_text(length: usize) -> Self {
        let mut words = Vec::with_capacity(length / 8);
        words.resize(HEADER_WORDS, 0);
        Self { words, lines: Vec::with_capacity(length / 32) }
    }

    /// Returns the index of the instruction's first word.
    #[inline]
    pub(crate) fn begin(&mut self, first_word: u32, line: u32) -> usize {
        self.lines.push((self.words.len() as u32, line));
        self.words.push(first_word);
        self.words.len() - 1
    }

    /// Fills in the word count of the instruction that `begin` started.
    #[inline]
    pub(crate) fn end(&mut self, start: usize, span: Span) -> Parsed {
        let count = self.words.len() - start;
        let Ok(count) = u16::try_from(count) else {
            return Err(error(span, format!("this instruction has {count} words; the most is {}", u16::MAX)));
        };
        self.words[start] |= u32::from(count) << 16;
        Ok(())
    }

    pub(crate) fn set_header(&mut self, header: Header, highest_id: u32) {
        let version = header.version.unwrap_or(Version::NEWEST).word();
        let bound = header.bound.max(highest_id.saturating_add(1));
        self.words[..HEADER_WORDS].copy_from_slice(&[MAGIC_NUMBER, version, header.generator, bound, header.schema]);
    }
}

#[cold]
#[allow(clippy::unnecessary_box_returns, reason = "a small error keeps results in registers")]
pub(crate) fn error(span: Span, message: impl Into<String>) -> Box<SyntaxError> {
    Box::new(SyntaxError { span, message: message.into(), typo: None })
}

/// A comment of the header with single, plain blanks, whatever a paste has made of them.
pub(crate) fn comment_text(comment: &[u8]) -> String {
    String::from_utf8_lossy(&paste::plain(comment)).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A piece of the input for use in a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let more = if text.len() > LONGEST { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}

/// The error for a name that a scope lacks. `prefix` is what the listing style leaves off the scope's names.
#[cold]
#[allow(clippy::unnecessary_box_returns, reason = "a small error keeps results in registers")]
pub(crate) fn unknown_name(
    span: Span,
    what: &str,
    name: &[u8],
    scope: Scope,
    prefix: &'static str,
) -> Box<SyntaxError> {
    let typo = Typo { name: String::from_utf8_lossy(&name[..name.len().min(100)]).to_lowercase(), scope, prefix };
    Box::new(SyntaxError { span, message: format!("unknown {what} {}", quoted(name)), typo: Some(typo) })
}

impl SyntaxError {
    pub(crate) fn into_diagnostic(self, name: &str, text: &[u8]) -> Diagnostic {
        let hint = self.typo.and_then(|typo| typo.correction()).map(|known| format!("did you mean `{known}`?"));
        Diagnostic::error(self.message).at(self.span.label(name, text).with_text(hint.unwrap_or_default()))
    }
}

impl Typo {
    fn correction(&self) -> Option<&'static str> {
        let known =
            self.scope.entries().iter().map(Entry::name).map(|known| known.strip_prefix(self.prefix).unwrap_or(known));
        lanescope_source::nearest_within((self.name.len() / 3).min(3), &self.name, known.collect::<BTreeSet<_>>())
    }
}
