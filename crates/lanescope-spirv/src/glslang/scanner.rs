//! The pieces of a line in glslang's listing.

use foldhash::HashMap;
use lanescope_source::Span;

use crate::listing::{Parsed, error, quoted};

/// The names that ids have been given. A name may hold any byte, so only knowing it tells for sure where it ends.
pub(super) type Notes<'t> = HashMap<u32, &'t [u8]>;

pub(super) struct Scanner<'t> {
    text: &'t [u8],
    at: usize,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t [u8]) -> Self {
        Self { text, at: 0 }
    }

    pub(super) fn position(&self) -> usize {
        self.at
    }

    pub(super) fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.at += length;
    }

    /// The next byte of the line that is no blank.
    pub(super) fn peek(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_whitespace() && **byte != b'\n').count();
        self.rest().first().copied().filter(|&byte| byte != b'\n')
    }

    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        let found = self.peek().is_some() && self.rest().starts_with(wanted.as_bytes());
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    /// The rest of the line. The scanner moves to the start of the next.
    pub(super) fn finish_line(&mut self) -> &'t [u8] {
        let rest = self.rest();
        let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        self.at += length;
        &rest[..length]
    }

    /// The next word, without taking it.
    pub(super) fn peek_word(&mut self) -> (&'t [u8], Span) {
        self.peek();
        let length = self.rest().iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        (&self.rest()[..length], Span::new(self.at, self.at + length))
    }

    pub(super) fn word(&mut self) -> (&'t [u8], Span) {
        let (word, span) = self.peek_word();
        self.at = span.end;
        (word, span)
    }

    /// Whether a number comes next. `2D` is a name.
    pub(super) fn at_number(&mut self) -> bool {
        self.peek();
        let digits = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        digits > 0 && self.rest().get(digits).is_none_or(|&byte| ends_number(byte) || byte == b'(')
    }

    /// A number, and the comment in brackets after it.
    pub(super) fn number(&mut self, notes: &Notes<'_>) -> Parsed<u32> {
        let (word, span) = self.peek_word();
        let digits = &word[..word.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).filter(|_| self.at_number());
        let number = number.ok_or_else(|| error(span, format!("expected a 32-bit number, found {}", quoted(word))))?;
        self.at += digits.len();
        if let [b'(', inside @ ..] = self.rest() {
            let closes =
                |at: &usize| inside.get(*at) == Some(&b')') && inside.get(at + 1).is_none_or(|&byte| ends_number(byte));
            let known =
                notes.get(&number).filter(|note| inside.starts_with(note)).map(|note| note.len()).filter(closes);
            let length = known.or_else(|| (0..inside.len()).take_while(|&at| inside[at] != b'\n').find(closes));
            self.at += length.ok_or_else(|| error(span, "this bracket is never closed"))? + "()".len();
        }
        Ok(number)
    }
}

fn ends_number(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b':' | b',')
}
