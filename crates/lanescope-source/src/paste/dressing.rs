//! What all lines of a paste share: line numbers, bars, quote marks, a log's time stamps, and lines in between.

use std::collections::BTreeMap;

use memchr::memmem::Finder;

use super::{Syntax, characters};

/// Dressing is looked for in this many bytes of a line.
const LONGEST_PREFIX: usize = 96;
/// Trying every start of a line is slow, so only so many lines are tried from the top and from each landmark.
const LINES_SEARCHED: usize = 2000;
/// This many instructions settle what the dressing is.
const ENOUGH_VOTES: usize = 200;

/// The shape of what stands before each line: its bytes without blanks, with one `0` for each number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Dressing(Vec<u8>);

impl Dressing {
    /// The dressing that most instructions have, which may be none, and how many have it.
    pub(super) fn shared_by(lines: &[&[u8]], syntax: Syntax) -> Option<(Self, usize)> {
        let mut votes = BTreeMap::new();
        let (landmark, mut search_end) = (Finder::new(syntax.landmark), LINES_SEARCHED);
        let searched = lines.iter().enumerate().filter(|&(index, line)| {
            if index >= search_end && landmark.find(line).is_some() {
                search_end = index + LINES_SEARCHED;
            }
            index < search_end
        });
        for dressing in searched.filter_map(|(_, line)| Self::of(line, syntax)) {
            let count = votes.entry(dressing).or_insert(0);
            *count += 1;
            if *count == ENOUGH_VOTES {
                break;
            }
        }
        // Words before a single instruction are a sentence about it.
        let plausible =
            votes.into_iter().filter(|(dressing, count)| *count > 2 || !dressing.0.iter().any(u8::is_ascii_alphabetic));
        plausible.rev().max_by_key(|&(_, count)| count)
    }

    /// The shortest start of the line without which it is an instruction.
    fn of(line: &[u8], syntax: Syntax) -> Option<Self> {
        let line = without_last_bar(&line[..line.len().min(4 * LONGEST_PREFIX)]);
        let starts_word =
            |at: usize| at == 0 || !(line[at - 1].is_ascii_alphanumeric() || matches!(line[at - 1], b'_' | b'%'));
        let mut starts =
            (0..line.len().min(LONGEST_PREFIX)).filter(|&at| !line[at].is_ascii_whitespace() && starts_word(at));
        let prefix = &line[..starts.find(|&at| (syntax.recognize)(&line[at..]).is_instruction())?];
        let runs = prefix.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| run[0]);
        let shape =
            runs.filter(|byte| !byte.is_ascii_whitespace()).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        Some(Self(shape.collect()))
    }

    /// The lines without their dressing. One that has none stays as it is.
    pub(super) fn strip<'l>(&self, lines: impl Iterator<Item = &'l [u8]> + Clone) -> Vec<&'l [u8]> {
        if self.0.is_empty() {
            return lines.collect();
        }
        // A blank after the dressing belongs to it only if every line has one. Otherwise it may be part of a string.
        let padded = lines
            .clone()
            .filter_map(|line| self.after(line))
            .all(|rest| rest.is_empty() || after_blank(rest).is_some());
        let undress = |line: &'l [u8]| {
            let Some(rest) = self.after(line) else { return line };
            let rest = after_blank(rest).filter(|_| padded).unwrap_or(rest);
            if self.0.starts_with(b"|") { without_last_bar(rest) } else { rest }
        };
        lines.map(undress).collect()
    }

    fn after<'l>(&self, line: &'l [u8]) -> Option<&'l [u8]> {
        let mut rest = line;
        for &wanted in &self.0 {
            while let Some(after) = after_blank(rest) {
                rest = after;
            }
            let length = match characters::first(rest) {
                (Some(b'0'..=b'9'), _) if wanted == b'0' => {
                    rest.iter().take_while(|byte| byte.is_ascii_digit()).count()
                }
                (found, length) if found.unwrap_or(b'_') == wanted => length,
                _ => return None,
            };
            rest = rest.get(length..)?;
        }
        Some(rest)
    }
}

fn after_blank(text: &[u8]) -> Option<&[u8]> {
    let (ascii, length) = characters::first(text);
    matches!(ascii, Some(b' ' | b'\t')).then(|| &text[length..])
}

fn without_last_bar(line: &[u8]) -> &[u8] {
    line.trim_ascii_end().strip_suffix(b"|").map_or(line, |line| line.strip_suffix(b" ").unwrap_or(line))
}

/// Whether an empty line follows every line. Such a text may read as a listing, but with wrong strings.
pub fn is_double_spaced(text: &[u8]) -> bool {
    let mut fillers = text.split(|&byte| byte == b'\n').skip(1).step_by(2);
    fillers.clone().nth(3).is_some() && fillers.all(<[u8]>::is_empty)
}

/// Drops the bars, numbers or blank lines that stand between all lines, and so also inside strings.
pub(super) fn drop_fillers(lines: &mut Vec<(u32, &[u8])>) {
    let is_bar = |line: &[u8]| line.trim_ascii() == b"|";
    let is_number = |line: &[u8]| !line.trim_ascii().is_empty() && line.trim_ascii().iter().all(u8::is_ascii_digit);
    for is_filler in [&is_bar as &dyn Fn(&[u8]) -> bool, &is_number] {
        let (content, followed) = count_followed(lines, is_filler);
        if followed > 2 && followed * 2 > content {
            lines.retain(|(_, line)| !is_filler(line));
        }
    }
    // An empty line of the listing itself is followed by a filler as well, so just every second one goes.
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let (content, followed) = count_followed(lines, &is_blank);
    if followed > 2 && followed * 10 > content * 9 {
        let mut filler_due = false;
        lines.retain(|(_, line)| {
            filler_due = !(filler_due && is_blank(line));
            filler_due
        });
    }
}

/// How many lines are no fillers, and how many of those a filler follows.
fn count_followed(lines: &[(u32, &[u8])], is_filler: &dyn Fn(&[u8]) -> bool) -> (usize, usize) {
    let content = lines.windows(2).filter(|pair| !is_filler(pair[0].1));
    content.fold((0, 0), |(all, followed), pair| (all + 1, followed + usize::from(is_filler(pair[1].1))))
}
