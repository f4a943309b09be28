//! The tokens of one file.

use std::sync::Arc;

use super::literal::{self, Fault};
use super::splice::Spliced;
use super::{Dialect, Interner, Location, Punct, Symbol, Token, TokenKind, limits};

pub(super) struct Lexer {
    spliced: Arc<Spliced>,
    text: Arc<String>,
    first: Location,
    dialect: Dialect,
    pub(super) cursor: Cursor,
    /// While it is set, the end of the line gives `End` and is not passed.
    pub(super) in_directive: bool,
    /// Whether an `#if` is open.
    pub(super) is_conditional: bool,
    /// Why the last `Error` token is one.
    pub(super) fault: Fault,
    /// The `//` comments that end in a backslash, in order.
    pub(super) continued_comments: Vec<Location>,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    offset: usize,
    /// Whether the last token was the first of its line.
    pub(super) began_line: bool,
}

static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

impl Lexer {
    pub(super) fn new(spliced: Arc<Spliced>, first: Location, dialect: Dialect) -> Self {
        let (text, cursor) = (Arc::clone(&spliced.text), Cursor { offset: 0, began_line: false });
        Self {
            spliced,
            text,
            first,
            dialect,
            cursor,
            in_directive: false,
            is_conditional: false,
            fault: "",
            continued_comments: Vec::new(),
        }
    }

    /// The place just after the last token.
    pub(super) fn here(&self) -> Location {
        self.first.plus(self.cursor.offset)
    }

    /// Appends tokens up to a comment, a `#`, a name that is not plain, anything rare, or the end of their capacity.
    ///
    /// Most of a source passes through here. `next` must give the same tokens, and takes over for all others.
    pub(super) fn copy_plain(
        &mut self,
        names: &mut Interner,
        tokens: &mut Vec<Token>,
        is_plain: impl Fn(Symbol) -> bool,
    ) {
        let (text, first, mut after_last) = (self.text.as_str(), self.first, self.cursor.offset);
        while tokens.len() < tokens.capacity()
            && let Some((kind, start, end)) = self.plain_token(text.as_bytes(), after_last)
        {
            let is_spelt = !matches!(kind, TokenKind::Punct(_));
            let symbol = if is_spelt { names.intern_range(text, start, end) } else { Symbol::default() };
            if matches!(kind, TokenKind::Identifier) && !is_plain(symbol) {
                break;
            }
            tokens.push(Token { kind, is_spaced: start > after_last, symbol, at: first.plus(start) });
            after_last = end;
        }
        self.cursor.offset = after_last;
    }

    /// Passes over the same tokens, and over all names.
    pub(super) fn skip_plain(&mut self) {
        let (bytes, mut after_last) = (self.text.as_bytes(), self.cursor.offset);
        while let Some((_, _, end)) = self.plain_token(bytes, after_last) {
            after_last = end;
        }
        self.cursor.offset = after_last;
    }

    /// The kind, start and end of the next token from this offset on, unless it needs `next`.
    #[expect(clippy::inline_always, reason = "nearly all tokens pass through here")]
    #[inline(always)]
    fn plain_token(&self, bytes: &[u8], mut start: usize) -> Option<(TokenKind, usize, usize)> {
        while bytes.get(start).is_some_and(|&byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r')) {
            start += 1;
        }
        let rest @ &[byte, second, ..] = bytes.get(start..)? else { return None };
        let (kind, length) = if byte.is_ascii_digit() {
            number(rest, self.dialect, self.is_conditional).ok()?
        } else if IS_IN_NAME[usize::from(byte)] {
            // This could be a raw string.
            (second != b'"').then(|| (TokenKind::Identifier, name_length(rest)))?
        } else {
            match (punctuation(rest, self.dialect)?, second) {
                ((Punct::Hash | Punct::HashHash, _), _)
                | ((Punct::Slash, _), b'/' | b'*')
                | ((Punct::Dot, _), b'0'..=b'9') => {
                    return None;
                }
                ((punct, length), _) => (TokenKind::Punct(punct), length),
            }
        };
        (length <= limits::GLSL_TOKEN_BYTES).then_some((kind, start, start + length))
    }

    pub(super) fn next(&mut self, names: &mut Interner) -> Token {
        let text = self.text.as_str();
        let (bytes, after_last) = (text.as_bytes(), self.cursor.offset);
        let (mut start, mut began_line) = (after_last, after_last == 0);
        let (kind, end) = loop {
            let Some(&byte) = bytes.get(start) else { break (TokenKind::End, start) };
            let scanned = match byte {
                b' ' | b'\t' => {
                    start += 1;
                    continue;
                }
                b'\n' | b'\r' if self.in_directive => return self.line_end(start),
                b'\n' | b'\r' => {
                    (start, began_line) = (start + 1, true);
                    continue;
                }
                b'R' if bytes.get(start + 1) == Some(&b'"') && self.dialect == Dialect::Cpp => {
                    literal::raw_string(&text[start..]).map(|(_, length)| (TokenKind::String, length))
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => Ok((TokenKind::Identifier, name_length(&bytes[start..]))),
                b'0'..=b'9' => number(&bytes[start..], self.dialect, self.is_conditional),
                b'.' if bytes.get(start + 1).is_some_and(u8::is_ascii_digit) => {
                    number(&bytes[start..], self.dialect, self.is_conditional)
                }
                b'/' if bytes.get(start + 1) == Some(&b'/') => {
                    let end = memchr::memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |at| start + at);
                    let at = self.first.plus(start);
                    if self.spliced.joins_lines(start, end)
                        && self.continued_comments.last().is_none_or(|&last| last < at)
                    {
                        self.continued_comments.push(at);
                    }
                    if self.in_directive {
                        self.cursor.offset = end;
                        return Token::new(TokenKind::End, Symbol::default(), at);
                    }
                    start = end;
                    continue;
                }
                b'/' if bytes.get(start + 1) == Some(&b'*') => match memchr::memmem::find(&bytes[start + 2..], b"*/") {
                    Some(length) => {
                        start += length + 4;
                        continue;
                    }
                    None => Err("this comment is never closed"),
                },
                _ => match punctuation(&bytes[start..], self.dialect) {
                    Some((punct, length)) => break (TokenKind::Punct(punct), start + length),
                    None => match blank_length(&text[start..], self.dialect) {
                        Some(length) => {
                            start += length;
                            continue;
                        }
                        None => rare(&text[start..], self.dialect),
                    },
                },
            };
            match scanned {
                Ok((_, length)) if length > limits::GLSL_TOKEN_BYTES && self.dialect.is_glsl() => {
                    return self.refuse(start, "a token may have at most 1024 characters");
                }
                Ok((kind, length)) => break (kind, start + length),
                Err(fault) => return self.refuse(start, fault),
            }
        };
        self.cursor = Cursor { offset: end, began_line };
        let symbol = match kind {
            TokenKind::Punct(_) | TokenKind::End => Symbol::default(),
            _ => names.intern_range(text, start, end),
        };
        Token { kind, is_spaced: start > after_last, symbol, at: self.first.plus(start) }
    }

    /// Reads `"name"` or `<name>`, in which a backslash is no escape. The flag is set for the latter.
    pub(super) fn header_name(&mut self, names: &mut Interner) -> Option<(String, bool)> {
        let before = self.cursor;
        let start = self.next(names).at.since(self.first);
        self.cursor = before;
        let rest = self.text.get(start..)?;
        let closer = match rest.bytes().next()? {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let length = rest[1..].find([closer, '\n', '\r']).filter(|&at| rest[1 + at..].starts_with(closer))?;
        // A line end in GLSL has the location of the next line, whose text is none of this directive's.
        if self.text[before.offset..start].ends_with(['\n', '\r']) {
            return None;
        }
        self.cursor.offset = start + length + 2;
        Some((rest[1..=length].to_owned(), closer == '>'))
    }

    /// glslang has counted the line by the time it reports that a directive ends too early.
    #[cold]
    fn line_end(&mut self, offset: usize) -> Token {
        self.cursor.offset = offset;
        let length = 1 + usize::from(self.text[offset..].starts_with("\r\n"));
        let at = self.first.plus(if self.dialect.is_glsl() { offset + length } else { offset });
        Token::new(TokenKind::End, Symbol::default(), at)
    }

    #[cold]
    fn refuse(&mut self, offset: usize, fault: Fault) -> Token {
        (self.fault, self.cursor.offset) = (fault, offset + 1);
        Token::new(TokenKind::Error, Symbol::default(), self.first.plus(offset))
    }
}

/// The kind and length of the token that starts the text.
pub(super) fn first_token(text: &str, dialect: Dialect) -> Option<(TokenKind, usize)> {
    match text.as_bytes() {
        [] => None,
        bytes @ ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => number(bytes, dialect, true).ok(),
        bytes @ [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Some((TokenKind::Identifier, name_length(bytes))),
        bytes => match punctuation(bytes, dialect) {
            Some((punct, length)) => Some((TokenKind::Punct(punct), length)),
            None => rare(text, dialect).ok(),
        },
    }
}

#[inline]
fn name_length(text: &[u8]) -> usize {
    text.iter().position(|&byte| !IS_IN_NAME[usize::from(byte)]).unwrap_or(text.len())
}

#[inline]
fn number(text: &[u8], dialect: Dialect, is_conditional: bool) -> Result<(TokenKind, usize), Fault> {
    let length =
        if dialect.is_glsl() { literal::glsl_number(text, is_conditional)? } else { literal::cpp_number(text) };
    Ok((TokenKind::Number, length))
}

/// The blanks of a web page or a word processor. glslang takes neither of ASCII's page breaks for a blank.
#[cold]
fn blank_length(text: &str, dialect: Dialect) -> Option<usize> {
    // A paste may bring a code fence, or blanks after the backslash that continues a line.
    if dialect == Dialect::Cpp && text.starts_with("```") {
        return Some(text.find(['\n', '\r']).unwrap_or(text.len()));
    }
    if let Some(end) = text.strip_prefix('\\').map(|rest| rest.trim_start_matches([' ', '\t', '\u{a0}']))
        && let Some(next) = end.strip_prefix("\r\n").or_else(|| end.strip_prefix(['\n', '\r']))
    {
        return Some(text.len() - next.len());
    }
    let is_blank = |character: &char| character.is_whitespace() && !(character.is_ascii() && dialect.is_glsl());
    text.chars().next().filter(is_blank).map(char::len_utf8)
}

/// Quoted text, or a character that starts no token. GLSL has no character literals.
#[cold]
fn rare(text: &str, dialect: Dialect) -> Result<(TokenKind, usize), Fault> {
    let stray = Ok((TokenKind::Stray, text.chars().next().map_or(0, char::len_utf8)));
    match (text.as_bytes()[0], dialect) {
        (b'"', Dialect::Glsl { .. }) => {
            let length = literal::quoted(text.as_bytes()).ok_or("this string is not closed on its line")?;
            literal::unescape(&text[..length]).ok_or("this string has an unknown escape sequence")?;
            Ok((TokenKind::String, length))
        }
        (b'"', Dialect::Cpp) => {
            literal::quoted(text.as_bytes()).map_or(stray, |length| Ok((TokenKind::String, length)))
        }
        (b'\'', Dialect::Cpp) => {
            literal::quoted(text.as_bytes()).map_or(stray, |length| Ok((TokenKind::Character, length)))
        }
        // Otherwise each escaped quote after one that is not closed would search the rest of the line again.
        (b'\\', Dialect::Cpp) if text[1..].starts_with(['"', '\'']) => Ok((TokenKind::Stray, 2)),
        _ => stray,
    }
}

#[inline(always)]
fn punctuation(text: &[u8], dialect: Dialect) -> Option<(Punct, usize)> {
    #[allow(clippy::enum_glob_use, reason = "the table names nearly all of them")]
    use Punct::*;
    let is_cpp = dialect == Dialect::Cpp;
    Some(match *text {
        [b'(', ..] => (LeftParen, 1),
        [b')', ..] => (RightParen, 1),
        [b'[', ..] => (LeftBracket, 1),
        [b']', ..] => (RightBracket, 1),
        [b'{', ..] => (LeftBrace, 1),
        [b'}', ..] => (RightBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', b'*', ..] if is_cpp => (DotStar, 2),
        [b'.', ..] => (Dot, 1),
        [b':', b':', ..] => (ColonColon, 2),
        [b':', ..] => (Colon, 1),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'+', b'=', ..] => (PlusAssign, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'-', b'=', ..] => (MinusAssign, 2),
        [b'-', b'>', b'*', ..] if is_cpp => (ArrowStar, 3),
        [b'-', b'>', ..] if is_cpp => (Arrow, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'=', ..] => (StarAssign, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', ..] => (SlashAssign, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b'=', ..] => (PercentAssign, 2),
        [b'%', ..] => (Percent, 1),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'!', ..] => (Bang, 1),
        [b'=', b'=', ..] => (Equal, 2),
        [b'=', ..] => (Assign, 1),
        [b'&', b'&', ..] => (AndAnd, 2),
        [b'&', b'=', ..] => (AndAssign, 2),
        [b'&', ..] => (Ampersand, 1),
        [b'|', b'|', ..] => (OrOr, 2),
        [b'|', b'=', ..] => (OrAssign, 2),
        [b'|', ..] => (Pipe, 1),
        [b'^', b'^', ..] if !is_cpp => (XorXor, 2),
        [b'^', b'=', ..] => (XorAssign, 2),
        [b'^', ..] => (Caret, 1),
        [b'<', b'<', b'=', ..] => (ShiftLeftAssign, 3),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'<', b'=', ..] => (LessEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'>', b'=', ..] => (ShiftRightAssign, 3),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'>', b'=', ..] => (GreaterEqual, 2),
        [b'>', ..] => (Greater, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        _ => return None,
    })
}
