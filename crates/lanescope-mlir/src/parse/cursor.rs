//! MLIR's tokens, read straight from the text.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    text: &'t [u8],
    at: usize,
    /// Where the last token ended.
    end_of_last: usize,
}

/// A piece of the text as the key of a map. Most are too short to be worth a call that compares them.
#[derive(Clone, Copy, Eq)]
pub(super) struct Token<'t>(pub &'t [u8]);

impl PartialEq for Token<'_> {
    #[inline]
    fn eq(&self, Self(other): &Self) -> bool {
        const SHORT: usize = 8;
        let own = self.0;
        own.len() == other.len()
            && if own.len() <= SHORT { own.iter().zip(*other).all(|(a, b)| a == b) } else { own == *other }
    }
}

impl Hash for Token<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.0);
    }
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    static IS_NAME_BYTE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
            byte += 1;
        }
        table
    };
    IS_NAME_BYTE[usize::from(byte)]
}

/// The length of the string that the text starts with, quotes included. Fails with that of its line.
pub(crate) fn string_end(text: &[u8]) -> std::result::Result<usize, usize> {
    let mut at = 1;
    loop {
        match text.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(b'\n') | None => return Err(at),
            Some(b'\\') if text.get(at + 1).is_some_and(|&next| next != b'\n') => at += 2,
            Some(_) => at += 1,
        }
    }
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t [u8], at: u32) -> Self {
        Self { text, at: at as usize, end_of_last: at as usize }
    }

    pub(super) fn moved_to(self, at: u32) -> Self {
        Self::new(self.text, at)
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub(super) fn peek(&mut self) -> u8 {
        loop {
            match self.text.get(self.at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => self.at += 1,
                Some(b'/') if self.text.get(self.at + 1) == Some(&b'/') => self.skip_comment(),
                next => return next.copied().unwrap_or(0),
            }
        }
    }

    /// The offset of the next token.
    pub(super) fn offset(&mut self) -> u32 {
        self.peek();
        self.at as u32
    }

    pub(super) fn end_of_last(&self) -> u32 {
        self.end_of_last as u32
    }

    /// The text from the next token on.
    #[inline]
    pub(super) fn rest(&mut self) -> &'t [u8] {
        self.peek();
        &self.text[self.at..]
    }

    #[inline]
    pub(super) fn take(&mut self, length: usize) -> &'t [u8] {
        self.at += length;
        self.end_of_last = self.at;
        &self.text[self.at - length..self.at]
    }

    #[inline]
    pub(super) fn eat(&mut self, punctuation: u8) -> bool {
        let is_there = self.peek() == punctuation;
        if is_there {
            self.take(1);
        }
        is_there
    }

    #[inline]
    pub(super) fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.missing(&char::from(punctuation))) }
    }

    /// Punctuation of any length, or a whole keyword.
    #[inline]
    pub(super) fn eat_token(&mut self, token: &str) -> bool {
        let (rest, token) = (self.rest(), token.as_bytes());
        let is_there = rest.first() == token.first()
            && (token.len() == 1 || rest.starts_with(token))
            && !(is_name_byte(token[0]) && rest.get(token.len()).is_some_and(|&next| is_name_byte(next)));
        if is_there {
            self.take(token.len());
        }
        is_there
    }

    #[inline]
    pub(super) fn expect_token(&mut self, token: &str) -> Result<()> {
        if self.eat_token(token) { Ok(()) } else { Err(self.missing(&token)) }
    }

    /// The bare name that comes next, which is empty if none does.
    #[inline]
    pub(super) fn peek_word(&mut self) -> &'t [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| !is_name_byte(byte)).unwrap_or(rest.len())]
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'t [u8]> {
        match self.peek_word().len() {
            0 => Err(self.expected(what)),
            length => Ok(self.take(length)),
        }
    }

    /// A name with the `%`, `^`, `!` or `#` in front of it.
    #[inline]
    pub(super) fn marked_name(&mut self, mark: u8, what: &str) -> Result<&'t [u8]> {
        let rest = self.rest();
        let is_number = rest.get(1).is_some_and(u8::is_ascii_digit);
        let continues =
            |&&byte: &&u8| if is_number { byte.is_ascii_digit() } else { is_name_byte(byte) || byte == b'-' };
        let mut length = rest.iter().skip(1).take_while(continues).count();
        // In `!alias->`, the dash belongs to the arrow.
        length -= usize::from(length > 0 && rest[length..].starts_with(b"->"));
        if rest.first() != Some(&mark) || length == 0 {
            return Err(self.expected(what));
        }
        Ok(self.take(1 + length))
    }

    /// What follows an `@`: a bare name or a string.
    pub(super) fn symbol(&mut self) -> Result<Cow<'t, [u8]>> {
        if !self.eat(b'@') {
            return Err(self.expected("a symbol such as `@name`"));
        }
        if self.peek() == b'"' { self.string() } else { self.word("a name").map(Cow::Borrowed) }
    }

    pub(super) fn string(&mut self) -> Result<Cow<'t, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let (at, rest) = (self.offset(), self.rest());
        if let Some(length) = memchr::memchr3(b'"', b'\\', b'\n', &rest[1..]).filter(|&length| rest[1 + length] == b'"')
        {
            return Ok(Cow::Borrowed(&self.take(length + 2)[1..=length]));
        }
        let length = string_end(rest).map_err(|_| Error::new(at, "this string does not end on its line"))?;
        let inside = &self.take(length)[1..length - 1];
        let refusal = || Error::new(at, r#"the escapes in a string are \", \\, \n, \t and two hex digits"#);
        unescaped(inside).map(Cow::Owned).ok_or_else(refusal)
    }

    /// Decimal digits, whatever follows them, as in `4xf32`.
    pub(super) fn count(&mut self, what: &str) -> Result<u32> {
        let (at, length) = (self.offset(), self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count());
        if length == 0 {
            return Err(self.expected(what));
        }
        let append = |value: u32, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
        self.take(length).iter().try_fold(0, append).ok_or_else(|| Error::new(at, "this number does not fit 32 bits"))
    }

    /// Goes to the comma or the closing bracket after a value of any dialect.
    pub(super) fn skip_value(&mut self) -> Result<()> {
        let (start, mut open) = (self.offset(), Vec::new());
        loop {
            let next = self.peek();
            match next {
                _ if self.rest().is_empty() => return Err(Error::new(start, "this attribute does not end")),
                b'"' => {
                    self.string()?;
                    continue;
                }
                b'-' if self.eat_token("->") => continue,
                b',' | b'>' if open.is_empty() => return Ok(()),
                b'(' | b'[' | b'{' | b'<' => open.push(next),
                // An affine set compares with these signs.
                b'>' if open.last() == Some(&b'<') => drop(open.pop()),
                b')' | b']' | b'}' => match open.iter().rposition(|&bracket| bracket != b'<') {
                    Some(depth) => open.truncate(depth),
                    None => return Ok(()),
                },
                _ => {}
            }
            self.take(1);
        }
    }

    #[cold]
    fn missing(&mut self, token: &dyn std::fmt::Display) -> Error {
        self.expected(&format!("`{token}`"))
    }

    /// If the line ends before what is missing, the fault is on that line and not on the next.
    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Error {
        let at = self.offset();
        if self.text[self.end_of_last..self.at].contains(&b'\n') || self.rest().is_empty() {
            let place = if self.rest().is_empty() { "file" } else { "line" };
            return Error::new(self.end_of_last as u32, format!("expected {what} before the end of the {place}"));
        }
        Error::new(at, format!("expected {what}, not {}", self.quoted_token()))
    }

    #[cold]
    pub(super) fn quoted_token(&mut self) -> String {
        const LONGEST: usize = 40;
        let rest = self.rest();
        let has_more = rest.first().is_some_and(|&first| is_name_byte(first) || b"%^!#@".contains(&first));
        let length = 1 + rest.iter().skip(1).take(LONGEST).take_while(|&&byte| has_more && is_name_byte(byte)).count();
        match String::from_utf8_lossy(&rest[..rest.len().min(length.max(4))]) {
            text if length == 1 => {
                format!("`{}`", text.chars().next().unwrap_or(' ').escape_debug()).replace("\\\"", "\"")
            }
            text => format!("`{}`", &text[..length]),
        }
    }

    fn skip_comment(&mut self) {
        self.at = memchr::memchr(b'\n', &self.text[self.at..]).map_or(self.text.len(), |length| self.at + length);
    }
}

fn unescaped(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, length) = match *text {
            [] => return Some(bytes),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', ..] => (hex_byte(text.get(1..3)?)?, 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}

pub(super) fn hex_byte(digits: &[u8]) -> Option<u8> {
    let &[high, low] = digits else { return None };
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}
