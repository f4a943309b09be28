//! Splits a listing into words. Line ends mean nothing but the end of a comment.

use lanescope_source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// An id that `=` follows.
    Result,
    Id,
    Opcode,
    String,
    UnclosedString,
    /// `!` and a number, which stands for one word of any value.
    Raw,
    /// A number or a name.
    Other,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub line: u32,
}

pub(super) struct Lexer<'t> {
    text: &'t [u8],
    at: usize,
    line: u32,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t [u8]) -> Self {
        let mut lexer = Self { text, at: 0, line: 1 };
        lexer.skip_blanks();
        lexer
    }

    #[inline(always)]
    pub(super) fn next_token(&mut self) -> Token {
        let (start, line) = (self.at, self.line);
        let mut kind = match self.text[start..] {
            [] => TokenKind::End,
            [b'"', ..] => self.skip_string(),
            [b'%', ..] => TokenKind::Id,
            [b'!', ..] => TokenKind::Raw,
            [b'O', b'p', b'A'..=b'Z', ..] => TokenKind::Opcode,
            _ => TokenKind::Other,
        };
        self.at += word_length(&self.text[self.at..]);
        let span = Span::new(start, self.at);
        self.skip_blanks();
        if kind == TokenKind::Id
            && let [b'=', after @ ..] = &self.text[self.at..]
            && after.first().is_none_or(|&byte| ends_word(byte))
        {
            kind = TokenKind::Result;
            self.at += 1;
            self.skip_blanks();
        }
        Token { kind, span, line }
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        match self.text[self.at..] {
            [b' ', next, ..] if next > b' ' && next != b';' => self.at += 1,
            _ => self.skip_any_blanks(),
        }
    }

    #[inline(never)]
    fn skip_any_blanks(&mut self) {
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => {
                    self.line += 1;
                    self.at += 1;
                    // Indentation is a good part of a listing.
                    while let Some(&chunk) = self.text[self.at..].first_chunk() {
                        let blanks = (u64::from_le_bytes(chunk) ^ repeated(b' ')).trailing_zeros() as usize / 8;
                        self.at += blanks;
                        if blanks < chunk.len() {
                            break;
                        }
                    }
                }
                b';' => self.at += memchr::memchr(b'\n', &self.text[self.at..]).unwrap_or(self.text.len() - self.at),
                _ => break,
            }
        }
    }

    #[inline(never)]
    fn skip_string(&mut self) -> TokenKind {
        let rest = &self.text[self.at..];
        let length = string_length(rest);
        let string = &rest[..length.unwrap_or(rest.len())];
        self.line += memchr::memchr_iter(b'\n', string).count() as u32;
        self.at += string.len();
        if length.is_some() { TokenKind::String } else { TokenKind::UnclosedString }
    }
}

/// The length of the string at the start of the text, with both quotes.
pub(super) fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// Looks at eight bytes at once. Subtracting a limit from each sets the top bit of the first that lies below it.
#[inline(always)]
fn word_length(text: &[u8]) -> usize {
    let below = |bytes: u64, limit: u8| bytes.wrapping_sub(repeated(limit)) & !bytes & repeated(0x80);
    let mut length = 0;
    while let Some(&chunk) = text[length..].first_chunk() {
        let bytes = u64::from_le_bytes(chunk);
        let plain = (below(bytes, b' ' + 1) | below(bytes ^ repeated(b';'), 1)).trailing_zeros() as usize / 8;
        length += plain;
        match bytes.checked_shr(8 * plain as u32).map(|rest| rest as u8) {
            Some(b' ' | b'\n') => return length,
            Some(_) => break,
            None => {}
        }
    }
    length + text[length..].iter().take_while(|&&byte| !ends_word(byte)).count()
}

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[inline]
fn ends_word(byte: u8) -> bool {
    const ENDS: u64 = 1 << b' ' | 1 << b'\t' | 1 << b'\r' | 1 << b'\n' | 1 << b';';
    byte < 64 && ENDS >> byte & 1 == 1
}
