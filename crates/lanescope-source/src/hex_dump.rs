//! Binaries that were printed as hex: C arrays, the dumps of `xxd`, `hexdump` and `od`, and bare words or bytes.

use crate::{Diagnostic, Label, Place, paste};

/// Repeated rows may be left out of a dump, but no more bytes than this in all.
const MOST_REPEATED_BYTES: usize = 1 << 20;

const TOO_MANY_REPEATS: &str = "the rows that `*` stands for have more than 1 MiB; dump with `-v`";

const NOT_HEX: &str = "this line of the dump is not hex";

/// The most digits of a group that is one number.
const LONGEST_NUMBER: usize = 16;

/// A value of [`Layout::digits`] for groups that may have any length.
const ANY_DIGITS: usize = usize::MAX;

/// The bytes of the first dump in the text that starts with one of these magic numbers, whatever stands around it.
pub fn find(name: &str, text: &[u8], magic: &[[u8; 4]]) -> Option<Result<Vec<u8>, Diagnostic>> {
    let text = plain(text);
    let lines: Vec<&str> = text.lines().collect();
    let marks: Vec<String> = magic.iter().map(|magic| format!("{:02x}", magic[0])).collect();
    // Nearly every line of a listing lacks the first byte.
    let has_mark = |line: &str| {
        line.as_bytes().windows(2).any(|pair| marks.iter().any(|mark| pair.eq_ignore_ascii_case(mark.as_bytes())))
    };
    let mut marked = (0..lines.len()).filter(|&first| has_mark(lines[first]));
    let (first, layout) = marked.find_map(|first| Some((first, Layout::starting(&lines[first..], magic)?)))?;
    Some(layout.decode(&lines[first..]).map_err(|(index, message)| refusal(name, &lines, first + index, message)))
}

/// The bytes of a text that is nothing but a dump, of any bytes. None if no line of it is hex.
///
/// Nothing tells later whether bytes were lost, so only a prompt and code fences may stand around the dump.
pub fn read(name: &str, text: &[u8]) -> Option<Result<Vec<u8>, Diagnostic>> {
    let text = plain(text);
    let is_frame = |line: &str| ["$ ", "% ", "```", "~~~"].iter().any(|start| line.trim_start().starts_with(start));
    let lines: Vec<&str> = text.lines().map(|line| if is_frame(line) { "" } else { line }).collect();
    let end = lines.iter().position(|line| closes_array(line) && !has_offset_and_text(line));
    let lines = &lines[..end.map_or(lines.len(), |last| last + 1)];
    let is_group = |group: &str| is_hex(without_prefix(group).unwrap_or(group));
    let first = lines.iter().position(|line| groups(line).next().is_some_and(is_group))?;
    let layout = Layout::guess(&lines[first..]);
    if let Some(index) = lines.iter().position(|line| layout.contradicts_text_column(line)) {
        return Some(Err(refusal(
            name,
            lines,
            index,
            "the hex of this dump is not in the order of its text, as with `xxd -e`",
        )));
    }
    let is_junk = |line: &&str| {
        groups(line).next().is_some() && line.trim() != "*" && layout.row(line, &mut Vec::new()).is_none()
    };
    Some(match lines.iter().position(is_junk) {
        Some(index) => Err(refusal(name, lines, index, NOT_HEX)),
        None => layout.decode(&lines[first..]).map_err(|(index, message)| refusal(name, lines, first + index, message)),
    })
}

fn plain(text: &[u8]) -> String {
    String::from_utf8_lossy(&paste::plain(&paste::without_colour(&paste::with_line_feeds(text)))).into_owned()
}

fn refusal(name: &str, lines: &[&str], index: usize, message: &str) -> Diagnostic {
    Diagnostic::error(message).at(Label::new(name, Place::Line(index as u32 + 1)).with_excerpt(lines[index]))
}

#[derive(Clone, Copy)]
struct Layout {
    /// Each row starts with its offset.
    offsets: bool,
    /// The offset of the first row.
    origin: usize,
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
    outside_comments.flat_map(|piece| piece.split([' ', '\t', ',', ':', '"', '\\'])).filter(|group| !group.is_empty())
}

/// Whether the line is a row as `xxd` and `hexdump -C` print it.
fn has_offset_and_text(line: &str) -> bool {
    let line = line.trim();
    line.split_once([':', ' '])
        .is_some_and(|(offset, _)| is_hex(offset) && (line[offset.len()..].starts_with(':') || line.ends_with('|')))
}

fn closes_array(line: &str) -> bool {
    line.split("//").next().is_some_and(|code| code.trim_end().trim_end_matches(';').ends_with(['}', ']']))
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
    /// The layout in which these lines start with a magic number.
    fn starting(lines: &[&str], magic: &[[u8; 4]]) -> Option<Self> {
        let mut first = groups(lines[0]);
        let offsets = first.next()?.bytes().all(|byte| byte == b'0');
        let group = if offsets { first.next()? } else { groups(lines[0]).next()? };
        let digits = without_prefix(group).map_or(group.len(), |digits| digits.len().next_multiple_of(2).min(8));
        [false, true].map(|swapped| Self { offsets, origin: 0, digits, swapped }).into_iter().find(|layout| {
            let mut bytes = Vec::new();
            // A dump may have as little as one byte on each line.
            let _ = lines.iter().take(4).try_for_each(|line| layout.row(line, &mut bytes).map(drop));
            magic.iter().any(|magic| bytes.starts_with(magic))
        })
    }

    /// The layout that the usual tools give such lines. The first has a group.
    fn guess(lines: &[&str]) -> Self {
        let mut first = groups(lines[0]);
        let (lead, second) = (first.next().unwrap_or_default(), first.next());
        if without_prefix(lead).is_some() {
            let widths = lines.iter().flat_map(|line| groups(line)).filter_map(without_prefix).map(str::len);
            let digits = widths.max().unwrap_or(2).clamp(2, LONGEST_NUMBER).next_power_of_two();
            return Self { offsets: false, origin: 0, digits, swapped: true };
        }
        if has_offset_and_text(lines[0]) {
            let origin = usize::from_str_radix(lead, 16).unwrap_or(0);
            return Self { offsets: true, origin, digits: ANY_DIGITS, swapped: false };
        }
        // `od` and `hexdump` count from zero in six or seven digits, and show numbers.
        let counts = matches!(lead, "000000" | "0000000") || (lead == "00000000" && second.map(str::len) == Some(2));
        match second {
            Some(group) if counts => Self { offsets: true, origin: 0, digits: group.len(), swapped: true },
            _ => Self { offsets: false, origin: 0, digits: ANY_DIGITS, swapped: false },
        }
    }

    /// Whether a row of `xxd` ends in the characters that its groups would give if each were reversed.
    fn contradicts_text_column(self, line: &str) -> bool {
        let ends_in_text = |swapped| {
            let mut bytes = Vec::new();
            Self { swapped, ..self }.row(line, &mut bytes);
            line.ends_with(
                &bytes
                    .iter()
                    .map(|&byte| if byte.is_ascii_graphic() || byte == b' ' { byte.into() } else { '.' })
                    .collect::<String>(),
            )
        };
        has_offset_and_text(line) && ends_in_text(true) && !ends_in_text(false)
    }

    /// Appends the bytes of a row as far as it is one, and returns the text of its offset.
    fn row<'l>(self, line: &'l str, bytes: &mut Vec<u8>) -> Option<&'l str> {
        let mut groups = groups(line);
        let offset = if self.offsets { groups.next().filter(|offset| is_hex(offset))? } else { "" };
        // A row of unbroken digits may end short, and so does the last row of `xxd`.
        let may_be_short = self.digits > 8 || (!self.swapped && has_offset_and_text(line));
        for group in groups {
            let padded = without_prefix(group)
                .filter(|digits| is_hex(digits) && self.digits <= LONGEST_NUMBER)
                .map(|digits| format!("{digits:0>0$}", self.digits));
            let digits = padded.as_deref().unwrap_or(group);

            if !is_hex(digits) || !digits.len().is_multiple_of(2) || (digits.len() != self.digits && !may_be_short) {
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
                    return Err((junk, NOT_HEX));
                }
                // `od` counts in octal.
                let is_due =
                    |length| [16, 8, 10].iter().any(|&radix| usize::from_str_radix(offset, radix) == Ok(length));
                // `od` pads its last number, and then gives the true length.
                let padded = (1..self.digits.min(LONGEST_NUMBER) / 2)
                    .filter(|_| self.offsets && self.swapped && row.is_empty() && !is_due(bytes.len()));
                if let Some(length) =
                    padded.filter_map(|padding| bytes.len().checked_sub(padding)).find(|&length| is_due(length))
                {
                    bytes.truncate(length);
                }
                while self.offsets && junk.is_none() && !is_due(self.origin.saturating_add(bytes.len())) {
                    repeated += last_length;
                    let has_passed = !usize::from_str_radix(offset, 16).is_ok_and(|stated| stated >= bytes.len());
                    if !repeats || last_length == 0 || has_passed {
                        return Err((index, "this offset does not follow from the line before it"));
                    }
                    if repeated > MOST_REPEATED_BYTES {
                        return Err((index, TOO_MANY_REPEATS));
                    }
                    bytes.extend_from_within(bytes.len() - last_length..);
                }
                bytes.extend_from_slice(&row);
                (repeats, last_length) = (false, row.len());
            } else if !row.is_empty() && self.digits > 2 {
                return Err((index, NOT_HEX));
            } else if !line.trim().is_empty() {
                junk.get_or_insert(index);
            }
            if !self.offsets && closes_array(line) {
                break;
            }
        }
        Ok(bytes)
    }
}
