//! What a language adds to the preprocessor.

use super::{FileId, Interner, Location, Position, SourceMap, Token, limits};
use crate::{Diagnostic, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// What glslang does, also where the specification says otherwise. ES allows no undefined names in `#if`.
    Glsl {
        is_es: bool,
    },
    Cpp,
}

pub trait Host {
    /// Asked once for each name, when it is first met.
    fn predefined(&self, name: &str) -> Option<Predefined>;

    /// The one token that a [`Predefined::Computed`] name stands for. `place` is the one that `__LINE__` should give.
    fn compute(&mut self, context: &mut Context<'_>, name: Token, place: Location) -> Result<Token, Failure>;

    /// Finds the file that `#include` or `__has_include` names.
    fn find(&mut self, context: &mut Context<'_>, include: &Include<'_>) -> Result<Option<FileId>, Failure>;

    /// Obeys `#pragma`, or a directive that the preprocessor does not know. Returns whether the host knows it.
    fn directive(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<bool, Failure>;

    /// Answers `__has_builtin(subject)` and its kin in C++. The subject comes without its namespace.
    fn has(&self, _question: &str, _subject: &str) -> bool {
        false
    }

    /// Whether the host wants the output in parts, which it then takes in [`Self::take_part`].
    fn takes_parts(&self) -> bool {
        false
    }

    /// Takes as many tokens as it likes from the front of the output, when that has nearly filled its room.
    fn take_part(&mut self, _context: &mut Context<'_>) {}

    /// Hears of what the preprocessor is about to do, and may forbid it.
    fn observe(&mut self, _context: &mut Context<'_>, _event: &Event<'_>) -> Result<(), Failure> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predefined {
    /// An ordinary macro whose body is this number.
    Number(&'static str),
    Computed,
}

/// What the preprocessor shares with its host.
pub struct Context<'a> {
    pub names: &'a mut Interner,
    pub sources: &'a mut SourceMap,
    /// The output so far, to which a host adds its `Directive` tokens.
    pub tokens: Vec<Token>,
    pub warnings: Vec<Diagnostic>,
}

/// The fault at which preprocessing stops.
#[derive(Debug)]
pub struct Failure {
    pub at: Location,
    pub diagnostic: Box<Diagnostic>,
}

pub struct Include<'a> {
    /// What stands between the quotes or angle brackets.
    pub header: &'a str,
    pub is_angled: bool,
    /// False for `__has_include`.
    pub is_required: bool,
    /// The files being read, the outermost first.
    pub includers: &'a [FileId],
    pub at: Location,
}

/// A directive, with its macros not replaced.
pub struct Line<'a> {
    pub name: Token,
    /// Ends with an `End` token.
    pub operands: &'a [Token],
}

pub enum Event<'a> {
    Define {
        name: Token,
        body: &'a [Token],
        is_conditional: bool,
    },
    Undefine {
        name: Token,
    },
    /// `#line`, which gives the next line this number, and perhaps a file name or a source string number.
    Renumber {
        at: Location,
        line: u32,
        name: Option<&'a str>,
        string: Option<i32>,
    },
    /// The start of an included file.
    Enter {
        directive: Location,
        file: FileId,
    },
    /// The end of an included file, which is at `end`.
    Leave {
        directive: Location,
        file: FileId,
        end: Location,
    },
}

impl Dialect {
    pub(super) fn is_glsl(self) -> bool {
        self != Self::Cpp
    }

    pub(super) fn is_es(self) -> bool {
        self == Self::Glsl { is_es: true }
    }
}

impl Context<'_> {
    pub fn text(&self, token: Token) -> &str {
        token.text(self.names)
    }

    /// The position of a token that the preprocessor has read.
    pub fn position(&self, at: Location) -> Position<'_> {
        self.sources.position(at).unwrap_or_default()
    }

    pub fn error(&self, at: Location, message: impl Into<String>) -> Failure {
        Failure { at, diagnostic: Box::new(self.sources.diagnostic(Severity::Error, message, at, at)) }
    }

    /// Whether the next warning would be kept.
    pub fn takes_warnings(&self) -> bool {
        self.warnings.len() < limits::WARNINGS
    }

    pub fn warn(&mut self, at: Location, message: impl Into<String>) {
        if self.takes_warnings() {
            let warning = self.sources.diagnostic(Severity::Warning, message, at, at);
            self.warnings.push(warning.as_one_of(self.warnings.len(), limits::WARNINGS));
        }
    }
}

impl Failure {
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.diagnostic.notes.push(note.into());
        self
    }

    pub(super) fn with_label(mut self, sources: &SourceMap, at: Location, text: &str) -> Self {
        if at != Location::NONE {
            self.diagnostic.labels.push(sources.label(at, at).with_text(text));
        }
        self
    }
}
