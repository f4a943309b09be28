//! Binaries that were printed as hex: C arrays, the dumps of `xxd`, `hexdump` and `od`, and bare words or bytes.

use lanescope_source::{Diagnostic, Label, Place, paste};

use crate::binary;

/// Repeated rows may be left out of a dump, but no more bytes than this in all.
const MOST_REPEATED_BYTES: usize = 1 << 20;

/// The bytes of the module that the text is a dump of. None if no dump in it starts with the magic number.
pub(crate) fn decode(name: &str, text: &[u8]) -> Option<Result<Vec<u8>, Diagnostic>> {
    let text = paste::without_colour(text);
    let text = paste::plain(&text);
    let text = String::from_utf8_lossy(&text);
    let lines: Vec<&str> = text.lines().collect();
    let (first, layout) = (0..lines.len()).find_map(|first| Some((first, Layout::starting(&lines[first..])?)))?;
    Some(layout.decode(&lines[first..]).map_err(|(index, message)| {
        let label = Label::new(name, Place::Line((first + index + 1) as u32)).with_excerpt(lines[first + index]);
        Diagnostic::error(message).at(label)
    }))
}

#[derive(Clone, Copy)]
struct Layout {
    /// Each row starts with its offset.
    offsets: bool,
    /// The digits of one group. With `0x`, leading zeros may be missing.
    digits: usize,
    /// Groups are little-endian numbers, not bytes in the order of the file.
    swapped: bool,
}

/// The line without its declaration, comment and column of characters.
fn data(line: &str) -> &str {
    if let Some((offset, rest)) = line.split_once(": ").filter(|(offset, _)| is_hex(offset.trim_start())) {
        return &line[..offset.len() + ": ".len() + rest.find("  ").unwrap_or(rest.len())];
    }
    let line = line.split("//").next().unwrap_or(line).split(['|', '>', '#']).next().unwrap_or(line);
    let line = line.rsplit_once('=').map_or(line, |(_, value)| value).split(['}', ']']).next().unwrap_or(line);
    line.rsplit(['{', '[']).next().unwrap_or(line)
}

fn groups(line: &str) -> impl Iterator<Item = &str> {
    let outside_comments = data(line).split("/*").enumerate().map(|(index, piece)| match piece.split_once("*/") {
        _ if index == 0 => piece,
        Some((_, after)) => after,
        None => "",
    });
    outside_comments
        .flat_map(|piece| piece.split([' ', '\t', '\r', ',', ':', '"', '\\']))
        .filter(|group| !group.is_empty())
}

fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn without_prefix(group: &str) -> Option<&str> {
    ["0x", "0X", "x"]
        .iter()
        .find_map(|prefix| group.strip_prefix(prefix))
        .map(|digits| digits.trim_end_matches(['u', 'U']))
}

impl Layout {
    /// The layout in which these lines start with the magic number.
    fn starting(lines: &[&str]) -> Option<Self> {
        // Nearly every line of a listing ends here.
        if !lines[0].as_bytes().windows(2).any(|pair| matches!(pair, b"03" | b"07")) {
            return None;
        }
        let mut first = groups(lines[0]);
        let offsets = first.next()?.bytes().all(|byte| byte == b'0');
        let group = if offsets { first.next()? } else { groups(lines[0]).next()? };
        let digits = without_prefix(group).map_or(group.len(), |digits| digits.len().next_multiple_of(2).min(8));
        [false, true].map(|swapped| Self { offsets, digits, swapped }).into_iter().find(|layout| {
            let mut bytes = Vec::new();
            // A dump may have as little as one byte on each line.
            let _ = lines.iter().take(4).try_for_each(|line| layout.row(line, &mut bytes).map(drop));
            binary::has_magic_number(&bytes)
        })
    }

    /// Appends the bytes of a row as far as it is one, and returns the text of its offset.
    fn row<'l>(self, line: &'l str, bytes: &mut Vec<u8>) -> Option<&'l str> {
        let mut groups = groups(line);
        let offset = if self.offsets { groups.next().filter(|offset| is_hex(offset))? } else { "" };
        for group in groups {
            let padded = without_prefix(group)
                .filter(|digits| is_hex(digits))
                .map(|digits| format!("{digits:0>0$}", self.digits));
            let digits = padded.as_deref().unwrap_or(group);
            // Only a row of unbroken digits may end short.
            if !is_hex(digits) || !digits.len().is_multiple_of(2) || (digits.len() != self.digits && self.digits <= 8) {
                return None;
            }
            let start = bytes.len();
            bytes
                .extend((0..digits.len()).step_by(2).filter_map(|at| u8::from_str_radix(&digits[at..at + 2], 16).ok()));
            if self.swapped {
                bytes[start..].reverse();
            }
        }
        Some(offset)
    }

    /// Fails with the index of a line.
    fn decode(self, lines: &[&str]) -> Result<Vec<u8>, (usize, &'static str)> {
        let (mut bytes, mut row) = (Vec::new(), Vec::new());
        let (mut junk, mut repeats, mut repeated, mut last_length) = (None, false, 0, 0);
        for (index, line) in lines.iter().enumerate() {
            row.clear();
            let offset = self.row(line, &mut row);
            if line.trim() == "*" {
                repeats = true;
            } else if let Some(offset) = offset {
                if let Some(junk) = junk.filter(|_| !row.is_empty()) {
                    return Err((junk, "this line of the dump is not hex"));
                }
                // `od` counts in octal.
                let is_due =
                    |length| [16, 8, 10].iter().any(|&radix| usize::from_str_radix(offset, radix) == Ok(length));
                while self.offsets && junk.is_none() && !is_due(bytes.len()) {
                    repeated += last_length;
                    if !repeats || last_length == 0 || repeated > MOST_REPEATED_BYTES {
                        return Err((index, "this offset does not follow from the line before it"));
                    }
                    bytes.extend_from_within(bytes.len() - last_length..);
                }
                bytes.extend_from_slice(&row);
                (repeats, last_length) = (false, row.len());
            } else if !row.is_empty() && self.digits > 2 {
                return Err((index, "this line of the dump is not hex"));
            } else if !line.trim().is_empty() {
                junk.get_or_insert(index);
            }
            if !self.offsets
                && line
                    .split("//")
                    .next()
                    .is_some_and(|code| code.trim_end().trim_end_matches(';').ends_with(['}', ']']))
            {
                break;
            }
        }
        Ok(bytes)
    }
}
