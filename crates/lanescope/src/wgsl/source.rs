//! The text of a file, freed of what saving and pasting have done to it. Lines and columns stay where they were.

use lanescope_source::{Span, encoding, paste};

use super::limits::{MAX_TEXT_BYTES, MAX_TOKENS};
use super::tokens;
use crate::{Diagnostic, Label};

const FENCE: &str = "```";

pub(super) struct Source {
    pub name: String,
    pub text: String,
    pub tokens: Vec<Span>,
}

impl Source {
    pub(super) fn read(name: String, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(Diagnostic::error(format!("the file has more than {} MiB", MAX_TEXT_BYTES >> 20)).in_file(name));
        }
        let text = encoding::decode(&paste::without_colour(&encoding::to_utf8(bytes)));
        let text = text.trim_end_matches(['\0', '\x1a']).replace("\r\n", "\n");
        let text = without_page(text.chars().map(plain).collect());
        let source = Self { name, tokens: tokens::split(&text).take(MAX_TOKENS + 1).collect(), text };
        match source.tokens.get(MAX_TOKENS) {
            Some(&first_too_many) => {
                Err(source.error_at(first_too_many, format!("the file has more than {MAX_TOKENS} tokens")))
            }
            None if source.tokens.is_empty() => Err(source.error("the file declares nothing")),
            None => Ok(source),
        }
    }

    /// The text of a token, which is empty past the last one.
    pub(super) fn token(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |span| &self.text[span.start..span.end])
    }

    /// Each token's text, with its index.
    pub(super) fn words(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (0..self.tokens.len()).map(|index| (index, self.token(index)))
    }

    /// The index of the first token that starts at this offset or later.
    pub(super) fn token_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    /// The names of the functions, as token indices.
    pub(super) fn functions(&self) -> impl Iterator<Item = usize> {
        self.words().filter(|&(index, word)| word == "fn" && index + 1 < self.tokens.len()).map(|(index, _)| index + 1)
    }

    /// `None` for a span that naga left open, or that lies in the text that we add for it.
    pub(super) fn own(&self, span: naga::Span) -> Option<Span> {
        let range = span.to_range().filter(|range| range.start <= self.text.len())?;
        Some(Span::new(range.start, range.end.min(self.text.len())))
    }

    pub(super) fn label(&self, span: Span) -> Label {
        span.label(&self.name, self.text.as_bytes())
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.name)
    }

    /// Without a span, the error is about the whole file.
    pub(super) fn error_at(&self, span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        match span.into() {
            Some(span) => Diagnostic::error(message).at(self.label(span)),
            None => self.error(message),
        }
    }
}

/// What editors and web pages put in place of ASCII. None of it means anything in WGSL.
fn plain(character: char) -> char {
    match character {
        '\r' => '\n',
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{feff}' => ' ',
        '\u{2010}'..='\u{2013}' | '\u{2212}' => '-',
        _ => character,
    }
}

/// Of Markdown, keeps what stands in fences that name WGSL or no language.
fn without_page(text: String) -> String {
    let fence = |line: &str| line.trim_start().strip_prefix(FENCE).map(|language| language.trim().to_lowercase());
    // A comment may hold fences of its own.
    if !text.contains(FENCE) || !tokens::split(&text).any(|token| text[token.start..].starts_with(FENCE)) {
        return text;
    }
    let are_paired = text.lines().filter_map(fence).count().is_multiple_of(2);
    let (mut open, mut code): (Option<String>, _) = (None, String::new());
    for line in text.lines() {
        match fence(line) {
            Some(language) => open = open.is_none().then_some(language),
            None if !are_paired || matches!(open.as_deref(), Some("" | "wgsl")) => code.push_str(line),
            None => {}
        }
        code.push('\n');
    }
    if code.trim().is_empty() { text } else { code }
}
