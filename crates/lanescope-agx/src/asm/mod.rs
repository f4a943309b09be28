//! From a listing to raw code.
//!
//! `scan` cuts the text into titles, labels and instructions, and `layout` gives each its bytes and its place.

mod layout;
mod scan;

use lanescope_source::paste::{self, Line, Syntax};
use lanescope_source::{Diagnostic, Label, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Code, Role, Shader, Stage};
use crate::{raw, read};

/// A listing is recognized within this many lines from its start.
const LINES_SAMPLED: usize = 200;

/// Raw code, and what its listing said about it.
#[derive(Debug, Default)]
pub struct Assembly {
    pub bytes: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
    titles: Vec<(Stage, usize, Role)>,
    labels: FxHashMap<usize, String>,
    /// Each instruction's offset and line.
    lines: Vec<(u32, u32)>,
}

/// Assembles a listing or instructions alone, also as pasted. `name` is what diagnostics call the input.
pub fn assemble(name: &str, bytes: &[u8]) -> Result<Assembly, Diagnostic> {
    let refuse = |message| Err(Diagnostic::error(message).in_file(name));
    match read::text(bytes) {
        _ if bytes.is_empty() => refuse("this file is empty"),
        Some(text) => assemble_text(name, &text),
        // One short word is taken for machine code by a reader that must tell the two apart.
        None if bytes.iter().all(|byte| byte.is_ascii_graphic() || *byte == b' ') => {
            assemble_text(name, &String::from_utf8_lossy(bytes))
        }
        None => refuse("this is a binary already, not a listing"),
    }
}

/// Like [`assemble`], for input that shows by itself that it is machine code or a listing of it.
pub fn assemble_if_recognized(name: &str, bytes: &[u8]) -> Option<Result<Assembly, Diagnostic>> {
    (read::is_container(bytes) || is_listing(&read::text(bytes)?)).then(|| assemble(name, bytes))
}

/// The text must be plain ASCII.
pub(crate) fn assemble_text(name: &str, text: &str) -> Result<Assembly, Diagnostic> {
    // Clean-up guesses, so it only gets text that is no listing as it stands.
    layout::assemble(name, text).or_else(|error| {
        let syntax = Syntax { recognize, landmark: ": ", comment: Some(b'#'), escape: None };
        let Some(found) = paste::find_listing(text.as_bytes(), &[syntax]) else { return Err(error) };
        check_dropped_lines(name, text, &found)?;
        let mut assembly =
            layout::assemble(name, &String::from_utf8_lossy(&found.text)).map_err(|error| found.relocate(error))?;
        assembly.lines.iter_mut().for_each(|(_, line)| *line = found.line_in_file(*line));
        assembly.warnings = assembly.warnings.into_iter().map(|warning| found.relocate(warning)).collect();
        Ok(assembly)
    })
}

/// Nothing tells later whether an instruction was lost, so what stands around a listing must read as prose.
fn check_dropped_lines(name: &str, text: &str, found: &paste::Listing) -> Result<(), Diagnostic> {
    let kept = found.line_in_file(1)..=found.line_in_file(u32::MAX);
    match (1..).zip(text.lines()).find(|(number, line)| !kept.contains(number) && !is_prose(line)) {
        Some((number, line)) => {
            let label = Label::new(name, Place::Line(number)).with_excerpt(line);
            Err(Diagnostic::error("this line is no whole instruction")
                .at(label)
                .with_note("if it is a remark, start it with `#`"))
        }
        None => Ok(()),
    }
}

/// A sentence, a heading, a shell's prompt, or a line with no letters and no offset.
fn is_prose(line: &str) -> bool {
    let line = scan::without_comment(line).trim_start_matches([' ', '\t', '>', '|']).trim_end();
    let is_cut_row = line.split_once(':').is_some_and(|(offset, _)| usize::from_str_radix(offset, 16).is_ok());
    let is_short_phrase =
        line.starts_with(|first: char| first.is_ascii_lowercase()) && line.split_whitespace().nth(3).is_none();
    !is_cut_row && (!is_short_phrase || line.ends_with(['.', ':', '?', '!']))
}

/// Whether the text has rows, or is mostly instructions.
pub(crate) fn is_listing(text: &str) -> bool {
    if scan::is_flowing_line(text) {
        return true;
    }
    let (mut instructions, mut others) = (0, 0);
    for line in text.lines().map(scan::without_comment).filter(|line| !line.trim().is_empty()).take(LINES_SAMPLED) {
        if scan::rows(line).next().is_some() {
            return true;
        }
        let line = line.trim_start_matches(|first: char| first.is_ascii_digit() || " \t>|".contains(first));
        if line.is_empty() {
            continue;
        }
        instructions += usize::from(scan::starts_with_mnemonic(line));
        others += usize::from(recognize(line.as_bytes()) == Line::Other);
    }
    instructions > others
}

/// A mistyped instruction must count as one too, or clean-up would drop it from either end of a listing.
fn recognize(line: &[u8]) -> Line {
    let line = String::from_utf8_lossy(line);
    let statement = scan::without_comment(&line).trim();
    if scan::starts_with_row(statement)
        || scan::starts_with_mnemonic(statement)
        || scan::has_shape_of_instruction(statement)
    {
        Line::Instruction
    } else if scan::is_heading(statement) || (statement.is_empty() && !line.trim().is_empty()) {
        Line::Comment
    } else {
        Line::Other
    }
}

impl Assembly {
    /// Titles say where the functions are. Without any, they are found as in raw code.
    pub(crate) fn into_code(mut self, name: &str) -> Code {
        self.lines.sort_unstable();
        let mut shaders = Vec::new();
        for stage in Stage::ALL.into_iter().filter(|&stage| self.titles.iter().any(|title| title.0 == stage)) {
            let symbols = self.titles.iter().map(|(_, offset, role)| (*offset, role.clone())).collect();
            let ours: FxHashSet<_> = self.titles.iter().filter(|title| title.0 == stage).map(|title| title.1).collect();
            shaders.push(Shader::with_symbols(stage, self.bytes.clone(), symbols, |start| ours.contains(&start)));
        }
        if shaders.is_empty() {
            shaders.push(raw::shader(self.bytes, |offset| self.labels.get(&offset).map(String::as_str)));
        }
        for shader in &mut shaders {
            shader.lines.clone_from(&self.lines);
        }
        Code { name: name.to_owned(), shaders, warnings: self.warnings }
    }
}
