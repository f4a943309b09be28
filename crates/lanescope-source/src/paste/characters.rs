//! Line ends, colour codes, and the typographic characters that replace blanks and quotes.

use std::borrow::Cow;

use super::Syntax;

/// Turns CRLF and lone CRs into LF, but keeps the CRs that may belong to a string.
///
/// No string starts before the first quote, so the text up to it shows which line ends an editor has written.
pub fn restore_line_ends(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', text).is_none() {
        return Cow::Borrowed(text);
    }
    let start = &text[..memchr::memchr(b'"', text).unwrap_or(text.len())];
    let mut returns = memchr::memchr_iter(b'\r', start).peekable();
    let has_returns = returns.peek().is_some();
    if returns.any(|at| text.get(at + 1) != Some(&b'\n')) || !text.contains(&b'\n') {
        return with_line_feeds(text);
    }
    if !has_returns && !memchr::memchr_iter(b'\n', text).all(|at| text[..at].ends_with(b"\r")) {
        return Cow::Borrowed(text);
    }
    let lines = text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    Cow::Owned(lines.collect::<Vec<_>>().join(&b'\n'))
}

/// Turns every kind of line end into LF. Text that was converted to CRLF twice has several CRs before an LF.
pub(crate) fn with_line_feeds(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', text).is_none() {
        return Cow::Borrowed(text);
    }
    let mut out = Vec::with_capacity(text.len());
    for run in text.chunk_by(|&first, second| first == b'\r' && matches!(second, b'\r' | b'\n')) {
        match run {
            [.., b'\r'] => out.extend(std::iter::repeat_n(b'\n', run.len())),
            _ => out.extend(run.last()),
        }
    }
    Cow::Owned(out)
}

/// The text without ANSI escape sequences.
pub fn without_colour(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(0x1b, text).is_none() {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split(|&byte| byte == 0x1b);
    let mut out = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let parameters = piece.iter().skip(1).take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
        if piece.starts_with(b"[") && piece.get(parameters + 1).is_some_and(u8::is_ascii_alphabetic) {
            out.extend_from_slice(&piece[parameters + 2..]);
        } else {
            out.push(0x1b);
            out.extend_from_slice(piece);
        }
    }
    Cow::Owned(out)
}

/// The first character of the text as the ASCII byte that it stands for, if any, and its length in bytes.
pub(super) fn first(text: &[u8]) -> (Option<u8>, usize) {
    match *text {
        [byte @ 0..=0x7f, ..] => (Some(byte), 1),
        // The single bytes are those of Windows-1252.
        [0xa0, ..] => (Some(b' '), 1),
        [0x93 | 0x94, ..] => (Some(b'"'), 1),
        [0xc2, 0xa0, ..] => (Some(b' '), 2),
        [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] | [0xef, 0xbb, 0xbf, ..] => (Some(b' '), 3),
        [0xe2, 0x80, 0x9c..=0x9e, ..] => (Some(b'"'), 3),
        [0xe2, 0x80, 0x90..=0x93, ..] | [0xe2, 0x88, 0x92, ..] => (Some(b'-'), 3),
        [0xe2, 0x94, 0x82, ..] => (Some(b'|'), 3),
        [0xc0..=0xff, ref rest @ ..] => {
            (None, 1 + rest.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count())
        }
        _ => (None, 1),
    }
}

fn characters(mut text: &[u8]) -> impl Iterator<Item = (Option<u8>, &[u8])> {
    std::iter::from_fn(move || {
        let (ascii, length) = first(text);
        Some((ascii, text.split_off(..length)?))
    })
}

/// The text with every typographic character replaced, in strings too. Good for recognizing lines, not for keeping.
pub fn plain(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(characters(text).map(|(ascii, _)| ascii.unwrap_or(b'_')).collect())
}

/// Replaces typographic characters outside strings.
pub(super) struct Restorer {
    syntax: Syntax,
    string: Option<Quotes>,
    /// Whether the listing's blanks have all been no-break spaces, in which case those in strings are too.
    only_hard_blanks: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quotes {
    Straight,
    Curly,
}

impl Restorer {
    pub(super) fn new(syntax: Syntax) -> Self {
        Self { syntax, string: None, only_hard_blanks: None }
    }

    pub(super) fn in_string(&self) -> bool {
        self.string.is_some()
    }

    pub(super) fn line(&mut self, line: &[u8], out: &mut Vec<u8>) {
        let (mut escaped, mut comment) = (false, false);
        for (ascii, bytes) in characters(line) {
            let replaced = match (self.string, ascii) {
                (None, _) | (Some(Quotes::Curly), Some(b'"')) => ascii,
                (Some(_), Some(b' ')) if self.only_hard_blanks == Some(true) => ascii,
                (Some(_), _) => ascii.filter(|_| bytes.is_ascii()),
            };
            match replaced {
                Some(byte) => out.push(byte),
                None => out.extend_from_slice(bytes),
            }
            if self.string.is_some() {
                if replaced == Some(b'"') && !escaped {
                    self.string = None;
                }
                escaped = !escaped && replaced.is_some() && replaced == self.syntax.escape;
            } else if ascii == Some(b' ') {
                self.only_hard_blanks = Some(self.only_hard_blanks != Some(false) && bytes != b" ");
            } else if ascii == Some(b'"') && !comment {
                self.string = Some(if bytes == b"\"" { Quotes::Straight } else { Quotes::Curly });
            } else {
                comment |= ascii.is_some() && ascii == self.syntax.comment;
            }
        }
        out.push(b'\n');
        if self.syntax.escape.is_none() {
            self.string = None;
        }
    }
}
