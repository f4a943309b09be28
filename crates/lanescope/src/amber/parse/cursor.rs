//! The words of a script. A statement ends with its line, unless that ends in a backslash.

use lanescope_source::{SourceFile, Span};

use crate::Diagnostic;
use crate::amber::types::Literal;

#[derive(Clone, Copy)]
pub(super) struct Word<'s> {
    pub text: &'s str,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Cursor<'s> {
    source: &'s SourceFile,
    at: usize,
    /// Of the word that was read last.
    last: Span,
    /// An offset, and the number of lines that end before it.
    counted: (usize, u32),
}

/// Pasted text brings spaces of no width along.
fn is_blank(character: char) -> bool {
    character != '\n' && (character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\0'))
}

impl<'s> Cursor<'s> {
    pub(super) fn new(source: &'s SourceFile) -> Self {
        Self { source, at: 0, last: Span::new(0, 0), counted: (0, 0) }
    }

    fn rest(&self) -> &'s str {
        &self.source.text()[self.at..]
    }

    fn skip_to(&mut self, rest: &str) {
        self.at = self.source.text().len() - rest.len();
    }

    /// The next word of this statement.
    pub(super) fn next(&mut self) -> Option<Word<'s>> {
        let mut rest = self.rest().trim_start_matches(is_blank);
        while let Some(after) =
            rest.strip_prefix('\\').and_then(|rest| rest.trim_start_matches(is_blank).strip_prefix('\n'))
        {
            rest = after.trim_start_matches(is_blank);
        }
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        self.skip_to(rest);
        let quoted =
            rest.strip_prefix('"').and_then(|rest| rest.split_inclusive(['"', '\n']).next()?.strip_suffix('"'));
        let text = quoted.or_else(|| {
            rest.split(|next| is_blank(next) || matches!(next, '\n' | '#')).next().filter(|it| !it.is_empty())
        })?;
        self.last = Span::new(self.at, self.at + text.len() + 2 * usize::from(quoted.is_some()));
        self.at = self.last.end;
        Some(Word { text, span: self.last })
    }

    /// The next word on this line or a later one.
    pub(super) fn next_anywhere(&mut self) -> Option<Word<'s>> {
        loop {
            if let Some(word) = self.next() {
                return Some(word);
            }
            self.skip_to(self.rest().strip_prefix('\n')?);
        }
    }

    /// The next word of the block that `opener` has started, or `None` at its `END`.
    pub(super) fn next_in_block(&mut self, opener: Word) -> Result<Option<Word<'s>>, Diagnostic> {
        let word = self.next_anywhere().ok_or_else(|| self.unended(opener))?;
        if word.text == "END" { self.end_statement().map(|()| None) } else { Ok(Some(word)) }
    }

    fn unended(&self, opener: Word) -> Diagnostic {
        self.error(opener.span, format!("this `{}` has no `END`", opener.text))
    }

    pub(super) fn peek(&self) -> Option<Word<'s>> {
        self.clone().next()
    }

    pub(super) fn eat(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|word| word.text == keyword) && self.next().is_some()
    }

    /// `what` describes the word, for the error if there is none.
    pub(super) fn word(&mut self, what: &str) -> Result<Word<'s>, Diagnostic> {
        let after = Span::new(self.last.end, self.last.end + 1);
        self.next().ok_or_else(|| self.error(after, format!("{what} is missing")))
    }

    pub(super) fn keyword(&mut self, keyword: &str) -> Result<(), Diagnostic> {
        self.one_of(&[keyword]).map(drop)
    }

    pub(super) fn one_of(&mut self, keywords: &[&str]) -> Result<Word<'s>, Diagnostic> {
        let wanted: Vec<_> = keywords.iter().map(|keyword| format!("`{keyword}`")).collect();
        let word = self.word(&wanted.join(" or "))?;
        if keywords.contains(&word.text) { Ok(word) } else { Err(self.unexpected(word, &wanted.join(" or "))) }
    }

    /// What the next word stands for in a table.
    pub(super) fn choice<T: Copy>(&mut self, table: &[(&str, T)]) -> Result<T, Diagnostic> {
        let word = self.one_of(&table.iter().map(|row| row.0).collect::<Vec<_>>())?;
        Ok(table.iter().find(|row| row.0 == word.text).expect("the word is one of the table's").1)
    }

    pub(super) fn literal(&self, word: Word) -> Result<Literal, Diagnostic> {
        Literal::parse(word.text).ok_or_else(|| self.unexpected(word, "a number"))
    }

    pub(super) fn count(&mut self, what: &str) -> Result<u32, Diagnostic> {
        let word = self.word(what)?;
        let count =
            if let Some(Literal::Integer(count)) = Literal::parse(word.text) { count.try_into().ok() } else { None };
        count.ok_or_else(|| self.unexpected(word, &format!("{what}, a whole number below 2^32,")))
    }

    pub(super) fn end_statement(&mut self) -> Result<(), Diagnostic> {
        self.next().map_or(Ok(()), |word| Err(self.unexpected(word, "the end of the line")))
    }

    /// The lines after this statement up to one that starts with `END`, and the number of lines before them.
    pub(super) fn text_block(&mut self, opener: Word) -> Result<(Span, u32), Diagnostic> {
        self.end_statement()?;
        self.skip_to(self.rest().strip_prefix('\n').unwrap_or_default());
        let (start, text) = (self.at, self.source.text());
        self.counted = (start, self.counted.1 + text[self.counted.0..start].matches('\n').count() as u32);
        for line in text[start..].split_inclusive('\n') {
            let after = line.trim_start_matches(is_blank).strip_prefix("END");
            if after.is_some_and(|after| {
                after.trim_start_matches(is_blank).chars().next().is_none_or(|it| matches!(it, '\n' | '#'))
            }) {
                let span = Span::new(start, self.at);
                return self.next_in_block(opener).map(|_| (span, self.counted.1));
            }
            self.at += line.len();
        }
        Err(self.unended(opener))
    }

    /// From a word to the one that was read last.
    pub(super) fn since(&self, first: Word) -> Span {
        Span::new(first.span.start, self.last.end)
    }

    pub(super) fn unexpected(&self, word: Word, wanted: &str) -> Diagnostic {
        self.error(word.span, format!("{wanted} is expected here, not `{}`", word.shown()))
    }

    pub(super) fn unsupported(&self, word: Word) -> Diagnostic {
        let error = self.error(word.span, format!("`{}` is not supported", word.shown()));
        error.with_note(
            "scripts may have compute pipelines, buffers and images, with shaders in GLSL, SPIR-V, Metal or WGSL",
        )
    }

    pub(super) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.label(span))
    }
}

impl Word<'_> {
    pub(super) fn shown(self) -> String {
        const MOST_CHARACTERS: usize = 60;
        self.text.chars().take(MOST_CHARACTERS).collect()
    }
}
