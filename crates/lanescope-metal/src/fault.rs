//! An error before it is tied to lines. It is cheap, since a failed substitution makes one and drops it.

use crate::text::Span;

pub type Result<T> = std::result::Result<T, Box<Fault>>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    pub message: String,
    /// Further places, each with a few words.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The program breaks a rule of the language.
    Wrong,
    /// The program needs what we lack. This stops only the kernels that reach it.
    Unsupported,
    /// A limit is reached, which ends the compilation.
    Limit,
    /// A result of an error that has been reported.
    Consequence,
}

impl Fault {
    pub fn new(kind: FaultKind, span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { kind, span, message: message.into(), related: Vec::new(), notes: Vec::new() })
    }

    pub fn wrong(span: Span, message: impl Into<String>) -> Box<Self> {
        Self::new(FaultKind::Wrong, span, message)
    }

    /// `feature` is a plural, such as "textures".
    pub fn unsupported(span: Span, feature: &str) -> Box<Self> {
        Self::new(FaultKind::Unsupported, span, format!("{feature} are not supported"))
    }

    pub fn limit(span: Span, message: impl Into<String>) -> Box<Self> {
        Self::new(FaultKind::Limit, span, message)
    }

    pub fn with_place(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Box<Self> {
        self.related.push((span, text.into()));
        self
    }

    pub fn with_note(mut self: Box<Self>, note: impl Into<String>) -> Box<Self> {
        self.notes.push(note.into());
        self
    }
}
