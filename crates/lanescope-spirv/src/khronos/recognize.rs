//! Tells the lines of a listing from the text around it.

use lanescope_source::paste::Line;

use super::lexer::{Lexer, TokenKind};

/// A misspelt instruction counts as one, so that it is refused and not dropped.
pub(crate) fn recognize(line: &[u8]) -> Line {
    if let [b';', comment @ ..] = line.trim_ascii() {
        return if comment.trim_ascii() == b"SPIR-V" { Line::Title } else { Line::Comment };
    }
    let mut lexer = Lexer::new(line);
    let first = lexer.next_token();
    let mut rest = std::iter::repeat_with(|| lexer.next_token()).take_while(|token| token.kind != TokenKind::End);
    let is_prose = |word: &[u8]| word[0].is_ascii_lowercase() || word.ends_with(b":") || word.ends_with(b"?");
    let spelling = |span: lanescope_source::Span| &line[span.start..span.end];
    let is_instruction = match first.kind {
        TokenKind::Opcode if spelling(first.span) == b"OpFunctionEnd" => return Line::Closing,
        TokenKind::Opcode => {
            spelling(first.span).iter().all(u8::is_ascii_alphanumeric)
                && !rest.take(2).any(|token| token.kind == TokenKind::Other && is_prose(spelling(token.span)))
        }
        TokenKind::Result => rest
            .next()
            .is_none_or(|token| spelling(token.span).get(..2).is_some_and(|start| start.eq_ignore_ascii_case(b"op"))),
        TokenKind::Raw => line.get(first.span.start + 1).is_some_and(u8::is_ascii_digit),
        _ => false,
    };
    if is_instruction { Line::Instruction } else { Line::Other }
}
