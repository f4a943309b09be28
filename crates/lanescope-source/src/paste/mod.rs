//! Finds a listing in text that was pasted from a web page, a terminal or an editor.
//!
//! What stands before and after the listing is dropped, and so is dressing that its lines share. Whatever stands
//! inside it stays, so that its reader refuses a bad line and does not lose it.

mod characters;
mod dressing;

use std::ops::Range;

pub(crate) use characters::with_line_feeds;
pub use characters::{plain, restore_line_ends, without_colour};
use dressing::Dressing;
pub use dressing::is_double_spaced;

use crate::{Diagnostic, Place};

/// What clean-up has to know about a kind of listing.
#[derive(Clone, Copy)]
pub struct Syntax {
    pub recognize: fn(&[u8]) -> Line,
    /// A word that a whole listing has near its start.
    pub landmark: &'static str,
    /// Starts a comment that runs to the end of the line.
    pub comment: Option<u8>,
    /// In a string, takes the meaning from the next byte. Without one, a string ends with its line.
    pub escape: Option<u8>,
}

/// What a line looks like when it is seen alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// The first line of a listing.
    Title,
    Comment,
    Instruction,
    /// An instruction that a whole listing usually ends with.
    Closing,
    Other,
}

/// A listing without its junk.
pub struct Listing {
    /// The index of the syntax that it has.
    pub syntax: usize,
    pub text: Vec<u8>,
    line_numbers: Vec<u32>,
    /// The line in the file at which another listing starts, if one does.
    pub next_title: Option<u32>,
}

impl Listing {
    /// Where a line of `text` stood in the file. Both count from 1.
    pub fn line_in_file(&self, line: u32) -> u32 {
        let known = self.line_numbers.get(line.saturating_sub(1) as usize);
        known.or(self.line_numbers.last()).copied().unwrap_or(1)
    }

    /// Gives a diagnostic about `text` the line numbers of the file.
    pub fn relocate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        for label in &mut diagnostic.labels {
            if let Place::Line(line) | Place::Columns { line, .. } = &mut label.place {
                *line = self.line_in_file(*line);
            }
        }
        diagnostic
    }
}

impl Line {
    fn is_instruction(self) -> bool {
        matches!(self, Self::Instruction | Self::Closing)
    }
}

/// The listing in the text, of the syntax that most lines have. The text must have had [`restore_line_ends`].
pub fn find_listing(text: &[u8], syntaxes: &[Syntax]) -> Option<Listing> {
    let text = without_colour(text);
    let plain = characters::plain(&text);
    let plain_lines: Vec<&[u8]> = plain.split(|&byte| byte == b'\n').collect();
    let candidates = syntaxes.iter().enumerate().rev().filter_map(|(index, &syntax)| {
        Dressing::shared_by(&plain_lines, syntax).map(|(dressing, votes)| (votes, index, dressing))
    });
    let (_, index, dressing) = candidates.max_by_key(|&(votes, ..)| votes)?;
    let syntax = syntaxes[index];

    let mut lines: Vec<(u32, &[u8])> = (1..).zip(dressing.strip(text.split(|&byte| byte == b'\n'))).collect();
    dressing::drop_fillers(&mut lines);
    let kinds: Vec<Line> = lines.iter().map(|(_, line)| (syntax.recognize)(&characters::plain(line))).collect();
    let Range { start, end } = extent(&lines, &kinds)?;

    let mut listing = Listing { syntax: index, text: Vec::new(), line_numbers: Vec::new(), next_title: None };
    let mut restorer = characters::Restorer::new(syntax);
    let mut started = false;
    for (at, &(number, line)) in lines.iter().enumerate().skip(start) {
        if !restorer.in_string() {
            if started && kinds[at] == Line::Title {
                listing.next_title = Some(number);
                break;
            }
            if at >= end {
                break;
            }
            if is_frame(line) {
                continue;
            }
        }
        started |= kinds[at].is_instruction();
        restorer.line(line, &mut listing.text);
        listing.line_numbers.push(number);
    }
    Some(listing)
}

/// The lines from the listing's first to its last.
fn extent(lines: &[(u32, &[u8])], kinds: &[Line]) -> Option<Range<usize>> {
    let is_gap = |at: usize| kinds[at] == Line::Comment || lines[at].1.trim_ascii().is_empty();
    let last = kinds.iter().rposition(|kind| kind.is_instruction())?;
    let closing = kinds.iter().position(|&kind| kind == Line::Closing);

    // Prose may quote an instruction, so a title counts for more. One in the string of a listing does not.
    let mut start = kinds.iter().position(|kind| kind.is_instruction())?;
    let first_run = (start..kinds.len()).take_while(|&at| is_gap(at) || kinds[at].is_instruction()).last()?;
    let opens_string = memchr::memchr_iter(b'"', lines[first_run].1).count() % 2 == 1;
    match kinds[..closing.unwrap_or(last)].iter().position(|&kind| kind == Line::Title) {
        Some(title) if title < start || !opens_string => start = title,
        _ => start = (0..start).rev().take_while(|&at| is_gap(at)).last().unwrap_or(start),
    }

    let anchor = kinds.iter().rposition(|&kind| kind == Line::Closing).unwrap_or(last);
    let run = (anchor..kinds.len()).take_while(|&at| is_gap(at) || kinds[at].is_instruction());
    let last = run.filter(|&at| kinds[at].is_instruction()).last()?;
    // A listing that breaks off has more likely a mistyped line at its end than prose right behind it.
    let broken_off = closing.is_some_and(|_| kinds[last] != Line::Closing)
        || lines.get(last + 1).is_some_and(|(_, next)| kinds[last] != Line::Closing && is_one_word(next));
    Some(start..(last + 1 + usize::from(broken_off)).min(lines.len()))
}

fn is_one_word(line: &[u8]) -> bool {
    line.trim_ascii().iter().all(u8::is_ascii_alphanumeric)
}

/// A code fence, or a bar that a table left behind.
fn is_frame(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line == b"|" || line.starts_with(b"```") || line.starts_with(b"~~~")
}
