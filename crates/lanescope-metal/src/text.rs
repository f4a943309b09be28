//! The preprocessed source, which all later stages point into.

use lanescope_source::Diagnostic;
use lanescope_source::Severity;
use lanescope_source::preprocess::{Interner, Location, SourceMap, Token};

use crate::fault::Fault;

#[derive(Default)]
pub(crate) struct Text {
    pub names: Interner,
    pub sources: SourceMap,
    /// Ends with an `End` token.
    pub tokens: Vec<Token>,
    /// For each change by a `#pragma METAL fp`, in order: the next token, and whether operations may be fused from there.
    pub contraction: Vec<(u32, bool)>,
}

/// The tokens `first..=last`. Their order is the order of declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    pub(crate) fn at(token: u32) -> Self {
        Self { first: token, last: token }
    }
}

impl Text {
    pub(crate) fn location(&self, token: u32) -> Location {
        self.tokens.get(token as usize).map_or(Location::NONE, |token| token.at)
    }

    /// Whether the user wrote this, and it does not come from a built-in header.
    pub(crate) fn is_users(&self, span: Span) -> bool {
        self.sources.is_users(self.location(span.first))
    }

    /// Whether no pragma forbids it anywhere in the span.
    pub(crate) fn may_contract(&self, span: Span) -> bool {
        let [before, within] =
            [span.first, span.last].map(|end| self.contraction.partition_point(|&(token, _)| token <= end));
        self.contraction[before.saturating_sub(1)..within].iter().all(|&(_, is_allowed)| is_allowed)
    }

    /// Places in built-in headers are left out, so a fault in one is reported at the user's nearest line.
    pub(crate) fn diagnostic(&self, severity: Severity, fault: &Fault) -> Diagnostic {
        let mut related = fault.related.iter().filter(|(span, _)| self.is_users(*span));
        let main = if self.is_users(fault.span) { None } else { related.next() };
        let Span { first, last } = main.map_or(fault.span, |&(span, _)| span);
        let mut diagnostic =
            self.sources.diagnostic(severity, &fault.message, self.location(first), self.location(last));
        diagnostic.labels.extend(related.map(|(span, text)| {
            self.sources.label(self.location(span.first), self.location(span.last)).with_text(text)
        }));
        diagnostic.notes.extend(fault.notes.iter().cloned());
        diagnostic
    }
}
