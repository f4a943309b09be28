//! The one type for errors, warnings and findings.
//!
//! A diagnostic owns the lines that it quotes, so it can be shown long after its input is gone.

use std::fmt;

use crate::Colour;

/// A message about an input.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// The places that the message is about, the main one first.
    pub labels: Vec<Label>,
    /// Background, or what to do about it.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A place in an input, with what stands there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    pub file: String,
    pub place: Place,
    /// The source line, or the instruction as text.
    pub excerpt: Option<String>,
    /// A few words on this place. May be empty.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// An offset in a binary.
    Byte(usize),
    /// A whole line, counted from 1.
    Line(u32),
    /// `width` characters of a line, from the character `column`. Lines and columns count from 1.
    Columns { line: u32, column: u32, width: u32 },
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), labels: Vec::new(), notes: Vec::new() }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// Adds a place. The first one added is the main one.
    pub fn at(mut self, label: Label) -> Self {
        self.labels.push(label);
        self
    }

    /// Adds a whole file as a place.
    pub fn in_file(self, file: impl Into<String>) -> Self {
        self.at(Label::new(file, Place::File))
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// For a diagnostic that follows so many of its kind, of which only the first `most` are kept. The last says so.
    #[doc(hidden)]
    pub fn as_one_of(self, earlier: usize, most: usize) -> Self {
        let kind = if self.severity == Severity::Error { "errors" } else { "warnings" };
        if earlier + 1 == most {
            self.with_note(format!("these are {most} {kind}, so no more are shown"))
        } else {
            self
        }
    }
}

impl Label {
    pub fn new(file: impl Into<String>, place: Place) -> Self {
        Self { file: file.into(), place, excerpt: None, text: String::new() }
    }

    pub fn with_excerpt(mut self, excerpt: impl Into<String>) -> Self {
        self.excerpt = Some(excerpt.into());
        self
    }

    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        self.text = text.into();
        self
    }
}

impl Place {
    pub fn line(self) -> Option<u32> {
        match self {
            Self::Line(line) | Self::Columns { line, .. } => Some(line),
            Self::File | Self::Byte(_) => None,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.render(Colour::Off).trim_end())
    }
}

/// `unwrap`, and a `main` or a test that returns an error, show this form.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Diagnostic {}

/// Such as `1 operand` or `2 operands`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Without the number that the system gives it.
pub fn io_cause(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}
