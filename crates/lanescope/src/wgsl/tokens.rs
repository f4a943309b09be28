//! A rough split of WGSL into words and signs, enough to find names, directives and nesting. naga does the parsing.

use lanescope_source::Span;

/// Each word or number, each string, and each other character alone. Blanks and comments are left out.
pub(super) fn split(text: &str) -> impl Iterator<Item = Span> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[at..];
            let first = rest.chars().next()?;
            let (length, is_token) = match first {
                '/' if rest.starts_with("//") => (rest.find(is_line_end).unwrap_or(rest.len()), false),
                '/' if rest.starts_with("/*") => (block_comment_length(rest.as_bytes()), false),
                '"' => (rest[1..].find(['"', '\n']).map_or(1, |inside| inside + 2), true),
                _ if is_in_word(first) => (rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), !is_blank(first)),
            };
            at += length;
            if is_token {
                return Some(Span::new(at - length, at));
            }
        }
    })
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| is_in_word(first) && !first.is_ascii_digit())
}

/// Some editors save an accent as a character of its own, which is no letter.
fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii() && !is_blank(character)
}

/// WGSL counts the two marks of writing direction among its blanks.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Block comments nest.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match text[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_nest_and_hide_words() {
        let text = "größe/* a /* b */ c */<=1u // d\n\"/*\"; /* open é";
        let tokens: Vec<_> = super::split(text).map(|span| &text[span.start..span.end]).collect();
        assert_eq!(tokens, ["größe", "<", "=", "1u", "\"/*\"", ";"]);
    }
}
