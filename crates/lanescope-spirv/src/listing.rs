//! What the readers of both listing styles share.

use lanescope_source::Span;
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
    pub span: Span,
    pub message: String,
}

pub(crate) type Parsed<T = ()> = Result<T, Box<SyntaxError>>;

impl Assembly {
    pub(crate) fn new() -> Self {
        Self { words: vec![0; HEADER_WORDS], lines: Vec::new() }
    }

    /// Returns the index of the instruction's first word.
    pub(crate) fn begin(&mut self, first_word: u32, line: u32) -> usize {
        self.lines.push((self.words.len() as u32, line));
        self.words.push(first_word);
        self.words.len() - 1
    }

    /// Fills in the word count of the instruction that `begin` started.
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
    Box::new(SyntaxError { span, message: message.into() })
}

/// A piece of the input for use in a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let more = if text.len() > LONGEST { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
}

/// The message for a name that a scope lacks. `prefix` is what the listing style leaves off the scope's names.
pub(crate) fn unknown_name(what: &str, name: &[u8], scope: Scope, prefix: &str) -> String {
    let wanted = String::from_utf8_lossy(&name[..name.len().min(100)]).to_lowercase();
    let known = scope.entries().iter().map(Entry::name).map(|known| known.strip_prefix(prefix).unwrap_or(known));
    let nearest = known.map(|known| (strsim::osa_distance(&wanted, &known.to_lowercase()), known)).min();
    let hint = nearest.filter(|&(distance, _)| distance <= (wanted.len() / 3).min(3));
    format!(
        "unknown {what} {}{}",
        quoted(name),
        hint.map_or(String::new(), |(_, known)| format!("; did you mean `{known}`?"))
    )
}
