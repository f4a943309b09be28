//! The text of a file, freed of what saving and pasting have done to it. Lines keep their numbers.

use std::borrow::Cow;

use lanescope_source::paste::{self, Line, Syntax};
use lanescope_source::{Diagnostic, Span, encoding};

use crate::error::Error;
use crate::parse::{is_name_byte, string_end};

const SYNTAX: Syntax = Syntax { recognize, landmark: "spirv.module", comment: Some(b'/'), escape: Some(b'\\') };

/// Enough to find a word of ASCII, and cheap for a file that is no MLIR.
pub(crate) fn without_colour(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text = encoding::to_utf8(bytes);
    if let Cow::Owned(changed) = paste::without_colour(&text) { Cow::Owned(changed) } else { text }
}

/// UTF-8 with plain line ends and no colours. To MLIR a carriage return ends a comment, whatever ends other lines.
pub(crate) fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut text = without_colour(bytes);
    if str::from_utf8(&text).is_err() {
        text = Cow::Owned(encoding::decode(&text).into_bytes());
    }
    if memchr::memchr(b'\r', &text).is_some() {
        let mut previous = 0;
        text.to_mut().retain_mut(|byte| {
            let completes_pair = (std::mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            !completes_pair
        });
    }
    text
}

/// Without line numbers, quote marks, time stamps and typographic characters. This guesses, so it is a second resort.
pub(crate) fn undressed(text: &[u8]) -> Option<Vec<u8>> {
    let listing = paste::find_listing(text, &[SYNTAX])?;
    let (mut clean, mut number) = (Vec::with_capacity(text.len()), 1);
    for (index, line) in (1..).zip(listing.text.split_inclusive(|&byte| byte == b'\n')) {
        let own = listing.line_in_file(index).max(number);
        clean.resize(clean.len() + (own - number) as usize, b'\n');
        clean.extend_from_slice(line);
        number = own + 1;
    }
    Some(clean)
}

fn recognize(line: &[u8]) -> Line {
    const STARTS: [&[u8]; 6] = [b"spirv.", b"\"spirv.", b"module ", b"\"builtin.module", b"gpu.", b"^bb"];
    let line = line.trim_ascii();
    let name_length = line.iter().skip(1).take_while(|&&byte| is_name_byte(byte) || b"-:#".contains(&byte)).count();
    let defines = matches!(line.first(), Some(b'%' | b'!' | b'#'))
        && name_length > 0
        && line[1 + name_length..].trim_ascii_start().starts_with(b"=");
    match line {
        [b'/', b'/', ..] => Line::Comment,
        [b'}', ..] => Line::Closing,
        _ if defines || STARTS.iter().any(|start| line.starts_with(start)) => Line::Instruction,
        _ => Line::Other,
    }
}

/// The offset at which each line starts.
pub(crate) fn line_starts(text: &[u8]) -> Vec<u32> {
    [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|at| at as u32 + 1)).collect()
}

/// Marks the token at which the error is.
pub(crate) fn diagnostic(Error(error): Error, name: &str, text: &[u8]) -> Diagnostic {
    let (start, rest) = (error.at as usize, text.get(error.at as usize..).unwrap_or_default());
    let length = match rest.first() {
        Some(b'"') => string_end(rest).unwrap_or_else(|line_end| line_end),
        _ => 1 + rest.iter().skip(1).take_while(|&&byte| is_name_byte(byte)).count(),
    };
    let mut diagnostic = Diagnostic::error(error.message).at(Span::new(start, start + length).label(name, text));
    diagnostic.notes.extend(error.note);
    diagnostic
}
