//! Diagnostics for a terminal.
//!
//! The first line is `FILE:LINE:COLUMN: error: MESSAGE`, which editors and build tools can follow.

use std::fmt::Write;

use crate::{Diagnostic, Label, Place, Severity};

/// The most characters shown of one quoted line.
const EXCERPT_WIDTH: usize = 160;
const BOLD: &str = "1";
const GUTTER: &str = "1;34";

/// Whether text may hold ANSI colour codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colour {
    #[default]
    Off,
    On,
}

impl Colour {
    fn paint(self, style: &str, text: &str) -> String {
        match self {
            Self::Off => text.to_owned(),
            Self::On => format!("\x1b[{style}m{text}\x1b[0m"),
        }
    }
}

impl Diagnostic {
    /// The diagnostic as lines of text, each with its line end. Control characters from the input are made visible.
    pub fn render(&self, colour: Colour) -> String {
        let mut out = String::new();
        heading(&mut out, self.labels.first(), self.severity, &self.message, colour);
        for (index, label) in self.labels.iter().enumerate() {
            if index == 0 {
                excerpt(&mut out, label, &label.text, self.severity, colour);
            } else {
                let text = if label.text.is_empty() { "see also" } else { &label.text };
                heading(&mut out, Some(label), Severity::Note, text, colour);
                excerpt(&mut out, label, "", Severity::Note, colour);
            }
        }
        for note in &self.notes {
            let note = note.lines().map(visible).collect::<Vec<_>>().join("\n        ");
            let _ = writeln!(out, "  {} {note}", colour.paint(BOLD, "note:"));
        }
        out
    }
}

fn name_and_style(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("error:", "1;31"),
        Severity::Warning => ("warning:", "1;33"),
        Severity::Note => ("note:", "1;36"),
    }
}

fn heading(out: &mut String, label: Option<&Label>, severity: Severity, message: &str, colour: Colour) {
    if let Some(label) = label {
        let file = visible(&label.file);
        let place = match label.place {
            Place::File => format!("{file}:"),
            Place::Byte(offset) => format!("{file}: byte {offset:#x}:"),
            Place::Line(line) => format!("{file}:{line}:"),
            Place::Columns { line, column, .. } => format!("{file}:{line}:{column}:"),
        };
        let _ = write!(out, "{} ", colour.paint(BOLD, &place));
    }
    let (name, style) = name_and_style(severity);
    let _ = writeln!(out, "{} {}", colour.paint(style, name), visible(message));
}

fn excerpt(out: &mut String, label: &Label, text: &str, severity: Severity, colour: Colour) {
    let text = visible(text);
    let Some(excerpt) = &label.excerpt else {
        if !text.is_empty() {
            let _ = writeln!(out, "  {text}");
        }
        return;
    };
    let line: Vec<char> = excerpt.trim_end().chars().map(visible_char).collect();
    let marked = if let Place::Columns { column, width, .. } = label.place {
        let start = (column.saturating_sub(1) as usize).min(line.len());
        start..start + width as usize
    } else {
        line.iter().take_while(|&&character| character == ' ').count()..line.len()
    };
    let first = if line.len() > EXCERPT_WIDTH { marked.start.saturating_sub(EXCERPT_WIDTH / 2) } else { 0 };
    let last = line.len().min(first + EXCERPT_WIDTH);
    let (before, after) = (if first > 0 { "..." } else { "" }, if last < line.len() { "..." } else { "" });
    let shown: String = line[first..last].iter().collect();

    let number = label.place.line().map_or(String::new(), |line| line.to_string());
    let _ = writeln!(out, "{} {before}{shown}{after}", colour.paint(GUTTER, &format!("{number:>5} |")));
    if matches!(label.place, Place::Columns { .. }) || !text.is_empty() {
        let gutter = colour.paint(GUTTER, &format!("{:1$} |", "", number.len().max(5)));
        let indent = " ".repeat(before.len() + marked.start - first);
        let marks = format!("{} {text}", "^".repeat(marked.end.min(last).saturating_sub(marked.start).max(1)));
        let _ = writeln!(out, "{gutter} {indent}{}", colour.paint(name_and_style(severity).1, marks.trim_end()));
    }
}

fn visible(text: &str) -> String {
    text.chars().map(visible_char).collect()
}

/// One character for one, so that columns stay in place and an input cannot steer the terminal.
fn visible_char(character: char) -> char {
    match character {
        '\t' | '\n' | '\r' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_comes_first_and_the_span_is_marked() {
        let place = Place::Columns { line: 12, column: 5, width: 3 };
        let diagnostic = Diagnostic::error("no such name")
            .at(Label::new("a.comp", place).with_excerpt("x = foo;").with_text("here"))
            .at(Label::new("a.spv", Place::Byte(20)).with_excerpt("OpNop").with_text("made from this"))
            .with_note("declare it");
        let want = "a.comp:12:5: error: no such name\n   12 | x = foo;\n      |     ^^^ here\n\
                    a.spv: byte 0x14: note: made from this\n      | OpNop\n  note: declare it\n";
        assert_eq!(diagnostic.render(Colour::Off), want);
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let line = format!("{}bad{}", "a".repeat(5000), "b".repeat(5000));
        let label = Label::new("a", Place::Columns { line: 1, column: 5001, width: 3 }).with_excerpt(line);
        let text = Diagnostic::error("x").at(label).render(Colour::Off);
        let lines: Vec<&str> = text.lines().collect();
        assert!(lines[1].len() < 200);
        assert_eq!(lines[1].find("bad"), lines[2].find("^^^"));
    }

    #[test]
    fn input_cannot_steer_the_terminal() {
        let label = Label::new("a\x1b", Place::Line(1)).with_excerpt("\x1b[2J");
        assert!(!Diagnostic::error("\x1b[0m").at(label).with_note("\x1b").render(Colour::Off).contains('\x1b'));
    }
}
