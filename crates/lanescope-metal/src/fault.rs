//! An error before it is tied to lines. It is cheap, since a failed substitution makes one and drops it.

use std::ops::{Deref, DerefMut};

use lanescope_source::preprocess::Symbol;

use crate::text::Span;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub kind: FaultKind,
    pub span: Span,
    pub message: String,
    /// Further places, each with a few words.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub unknown_name: Option<UnknownName>,
    /// Whether it is an error even while a template's arguments are substituted.
    pub is_hard: bool,
}

/// A name that lookup did not find. What was probably meant is sought only if the fault is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnknownName {
    pub name: Symbol,
    /// The checker's number for the scope.
    pub scope: u32,
    pub is_qualified: bool,
}

/// The gravest comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FaultKind {
    /// The program needs what we lack. This stops only the kernels that reach it.
    Unsupported,
    /// The program breaks a rule of the language.
    Wrong,
    /// A limit is reached, which ends the compilation.
    Limit,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            span,
            message: message.into(),
            related: Vec::new(),
            notes: Vec::new(),
            unknown_name: None,
            is_hard: false,
        }))
    }

    pub(crate) fn wrong(span: Span, message: impl Into<String>) -> Self {
        Self::new(FaultKind::Wrong, span, message)
    }

    /// `feature` is a plural, such as "tensors".
    pub(crate) fn unsupported(span: Span, feature: &str) -> Self {
        Self::new(FaultKind::Unsupported, span, format!("{feature} are not supported"))
    }

    pub(crate) fn limit(span: Span, message: impl Into<String>) -> Self {
        Self::new(FaultKind::Limit, span, message)
    }

    pub(crate) fn hardened(mut self) -> Self {
        self.is_hard = true;
        self
    }

    pub(crate) fn with_place(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push((span, text.into()));
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl Deref for Fault {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
