//! Cuts a listing into titles, labels and instructions. The text is ASCII, so any place in it is a boundary.
//!
//! An instruction ends with its line, at a `;`, or where the next row starts. A paste that has lost its line ends has
//! several rows in a line, and then only rows and titles end an instruction, wherever the lines were broken anew.

use crate::code::Stage;
use crate::isa::MAX_LENGTH;
use crate::text::{UNKNOWN, is_mnemonic, is_operand};

/// No offset of a row is written longer.
const MOST_OFFSET_DIGITS: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Statement<'t> {
    Title(Stage, &'t str),
    Label(&'t str),
    /// Any other line that ends in a colon.
    Heading,
    Instruction {
        row: Option<RowStart<'t>>,
        text: &'t str,
    },
}

/// What stands before an instruction in a row. The hex may be empty.
#[derive(Clone, Copy)]
pub(super) struct RowStart<'t> {
    pub offset: &'t str,
    pub hex: &'t str,
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let is_flowing = is_flowing_line(text) || text.lines().any(|line| rows(without_comment(line)).nth(1).is_some());
    let regions = text.split(move |character| character == '\n' && !is_flowing);
    regions.flat_map(move |rest| Scanner { rest, is_flowing })
}

/// Whether the whole text is one line with several rows. Its comments then end where the next row starts.
pub(super) fn is_flowing_line(text: &str) -> bool {
    !text.trim().contains('\n') && rows(text).nth(1).is_some()
}

struct Scanner<'t> {
    rest: &'t str,
    is_flowing: bool,
}

impl<'t> Iterator for Scanner<'t> {
    type Item = Statement<'t>;

    fn next(&mut self) -> Option<Statement<'t>> {
        loop {
            self.rest = self.rest.trim_start_matches(|character: char| character.is_whitespace() || character == ';');
            if self.rest.is_empty() {
                return None;
            } else if starts_comment(self.rest) {
                self.skip_comment();
            } else if self.rest.starts_with("```") {
                self.rest = word(self.rest).1;
            } else {
                return Some(self.statement());
            }
        }
    }
}

impl<'t> Scanner<'t> {
    fn statement(&mut self) -> Statement<'t> {
        if let Some((stage, name, rest)) = title(self.rest) {
            self.rest = rest;
            return Statement::Title(stage, name);
        }
        let mut row = None;
        if let Some((start, rest)) = row_start(self.rest) {
            (row, self.rest) = (Some(start), rest);
        } else if let Some((name, rest)) = label(self.rest) {
            self.rest = rest;
            // No label starts with a digit, so this is a row whose hex was taken out.
            if !name.starts_with(|first: char| first.is_ascii_digit()) || !is_hex(name) {
                return Statement::Label(name);
            }
            row = Some(RowStart { offset: name, hex: "" });
        }
        self.rest = self.rest.trim_start();
        let text = self.take_until(|rest| starts_comment(rest) || rest.starts_with(';') || rest.starts_with("```"));
        let text = text.trim_end();
        if row.is_none() && is_heading(text) { Statement::Heading } else { Statement::Instruction { row, text } }
    }

    fn skip_comment(&mut self) {
        if self.is_flowing {
            self.rest = &self.rest[1..];
            self.take_until(|rest| rest.starts_with('\n'));
        } else {
            self.rest = "";
        }
    }

    /// In flowing text it also stops where a row or title starts, and at a label right before a row.
    fn take_until(&mut self, is_end: impl Fn(&str) -> bool) -> &'t str {
        let rest = self.rest;
        let starts_next = |rest: &str| {
            let is_labelled_row = label(rest).is_some_and(|(_, after)| row_start(after.trim_start()).is_some());
            is_labelled_row || row_start(rest).is_some() || title(rest).is_some()
        };
        let is_word_start = |at: usize| {
            at > 0 && rest.as_bytes()[at - 1].is_ascii_whitespace() && !rest.as_bytes()[at].is_ascii_whitespace()
        };
        let end = (0..rest.len())
            .find(|&at| is_end(&rest[at..]) || (self.is_flowing && is_word_start(at) && starts_next(&rest[at..])));
        let (taken, left) = rest.split_at(end.unwrap_or(rest.len()));
        self.rest = left;
        taken
    }
}

fn starts_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

pub(super) fn without_comment(line: &str) -> &str {
    let line = line.split('#').next().unwrap_or(line);
    line.split("//").next().unwrap_or(line)
}

/// The first word, and what follows it.
fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len()))
}

fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn label(text: &str) -> Option<(&str, &str)> {
    let end = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"_.$@".contains(&byte))?;
    Some((&text[..end], text[end..].strip_prefix(':')?)).filter(|_| end > 0)
}

/// An offset, a colon, and hex that more text follows.
fn row_start(text: &str) -> Option<(RowStart<'_>, &str)> {
    let (offset, rest) = label(text).filter(|(offset, _)| offset.len() <= MOST_OFFSET_DIGITS && is_hex(offset))?;
    let rest = rest.trim_start();
    let (hex, rest) = rest.split_at(rest.bytes().take(2 * MAX_LENGTH).take_while(u8::is_ascii_hexdigit).count());
    let is_row =
        !hex.is_empty() && hex.len() % 2 == 0 && rest.starts_with(char::is_whitespace) && !rest.trim_start().is_empty();
    is_row.then_some((RowStart { offset, hex }, rest))
}

/// `compute NAME:`, where the name is one word or `shader prolog`.
fn title(text: &str) -> Option<(Stage, &str, &str)> {
    let (stage, rest) = Stage::ALL.into_iter().find_map(|stage| Some((stage, text.strip_prefix(stage.name())?)))?;
    let (name, rest) = word(rest.strip_prefix(char::is_whitespace)?);
    match (name, word(rest)) {
        ("shader", ("prolog:", rest)) => Some((stage, "shader prolog", rest)),
        _ => Some((stage, name.strip_suffix(':')?, rest)),
    }
}

/// The places in a line where an offset and hex stand before a known mnemonic, which no hex dump has.
pub(super) fn rows(line: &str) -> impl Iterator<Item = usize> {
    let colons = line.match_indices(':').map(|(at, _)| at);
    let starts = colons.map(|colon| colon - line[..colon].bytes().rev().take_while(u8::is_ascii_hexdigit).count());
    starts.filter(|&start| {
        row_start(&line[start..])
            .is_some_and(|(_, rest)| is_mnemonic(word(rest).0) || rest.trim_start().starts_with(UNKNOWN))
    })
}

/// Also behind a title, as in a paste on one line.
pub(super) fn starts_with_row(text: &str) -> bool {
    let text = title(text).map_or(text, |(.., rest)| rest.trim_start());
    row_start(text).is_some_and(|(_, rest)| !is_hex(word(rest).0))
}

/// Also behind a label.
pub(super) fn starts_with_mnemonic(text: &str) -> bool {
    let text = text.trim_start();
    is_mnemonic(word(label(text).map_or(text, |(_, rest)| rest)).0.trim_end_matches(';'))
}

/// A word, and operands of which some could be nothing else.
pub(super) fn has_shape_of_instruction(text: &str) -> bool {
    let (first, rest) = word(text);
    text == UNKNOWN
        || first.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && rest.split(',').map(str::trim).any(|operand| is_operand(operand) || operand.starts_with("pc+"))
}

/// Titles and labels that stand alone are such lines too.
pub(super) fn is_heading(text: &str) -> bool {
    text.ends_with(':') && !is_mnemonic(word(text).0)
}
