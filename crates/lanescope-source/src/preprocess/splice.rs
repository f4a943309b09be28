//! A file's text without what the lexer must not see: continued line ends, and the invisible characters and colour
//! codes of a paste.

use std::sync::Arc;

#[derive(Debug, Default)]
pub(super) struct Spliced {
    pub(super) text: Arc<String>,
    cuts: Vec<Cut>,
}

#[derive(Clone, Copy, Debug)]
struct Cut {
    /// In the spliced text.
    offset: usize,
    /// The bytes removed here and before.
    removed: usize,
    joins_lines: bool,
}

/// Zero-width spaces and joiners, the soft hyphen, and the byte-order mark of a file that was appended to another.
const INVISIBLE: [char; 8] =
    ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

impl Spliced {
    pub(super) fn new(original: &Arc<String>) -> Self {
        let mut ranges: Vec<(usize, usize)> = continuations(original.as_bytes()).collect();
        if !is_plain(original.as_bytes()) {
            let mut start = 0;
            for line in original.split_inclusive('\n') {
                if !is_plain(line.as_bytes()) {
                    ranges.extend(invisible_characters(line).map(|(from, to)| (start + from, start + to)));
                }
                start += line.len();
            }
            ranges.sort_unstable();
        }
        if ranges.is_empty() {
            return Self { text: Arc::clone(original), cuts: Vec::new() };
        }
        let (mut text, mut cuts, mut from) = (String::with_capacity(original.len()), Vec::new(), 0);
        for (start, end) in ranges {
            text.push_str(&original[from..start]);
            let joins_lines = original.as_bytes()[start] == b'\\';
            cuts.push(Cut { offset: text.len(), removed: end - text.len(), joins_lines });
            from = end;
        }
        text.push_str(&original[from..]);
        Self { text: Arc::new(text), cuts }
    }

    pub(super) fn original_offset(&self, offset: usize) -> usize {
        let before = &self.cuts[..self.cuts.partition_point(|cut| cut.offset <= offset)];
        offset + before.last().map_or(0, |cut| cut.removed)
    }

    /// Whether a line end was removed after `start` and up to `end`.
    pub(super) fn joins_lines(&self, start: usize, end: usize) -> bool {
        let after = &self.cuts[self.cuts.partition_point(|cut| cut.offset <= start)..];
        after.iter().take_while(|cut| cut.offset <= end).any(|cut| cut.joins_lines)
    }
}

fn is_plain(text: &[u8]) -> bool {
    text.is_ascii() && memchr::memchr(0x1b, text).is_none()
}

fn continuations(text: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    memchr::memchr_iter(b'\\', text).filter_map(|at| match text[at + 1..] {
        [b'\r', b'\n', ..] => Some((at, at + 3)),
        [b'\r' | b'\n', ..] => Some((at, at + 2)),
        _ => None,
    })
}

/// Those between quotes belong to a string, and stay.
fn invisible_characters(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.char_indices().filter_map(move |(at, character)| {
        is_quoted = !matches!(character, '\n' | '\r') && is_quoted != (character == '"' && !is_escaped);
        is_escaped = character == '\\' && !is_escaped;
        let length = match character {
            _ if is_quoted => return None,
            '\x1b' => colour_code_length(&text[at..])?,
            _ if !character.is_ascii() && INVISIBLE.contains(&character) => character.len_utf8(),
            _ => return None,
        };
        Some((at, at + length))
    })
}

fn colour_code_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("\x1b[")?.trim_start_matches(|character| matches!(character, '0'..='9' | ';'));
    rest.strip_prefix(['m', 'K']).map(|after| text.len() - after.len())
}
