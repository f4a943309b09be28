//! The faults to show.

use lanescope_source::{Diagnostic, Severity};

use crate::fault::{Fault, FaultKind, Result};
use crate::limits;
use crate::text::{Span, Text};

#[derive(Default)]
pub(super) struct Report {
    errors: Vec<Fault>,
    warnings: Vec<Fault>,
    /// About the file as a whole.
    pub placeless: Vec<Diagnostic>,
}

impl Report {
    /// A declaration that has failed gives its fault again at every use, so repeats are dropped.
    pub(super) fn add(&mut self, fault: &Fault) {
        if !self.has(fault) && !self.is_full() {
            self.errors.push(fault.clone());
        }
    }

    pub(super) fn warn(&mut self, fault: Fault) {
        if self.warnings.len() < limits::ERRORS && self.warnings.iter().all(|known| known.span != fault.span) {
            self.warnings.push(fault);
        }
    }

    pub(super) fn has(&self, fault: &Fault) -> bool {
        self.errors.iter().any(|known| known.span == fault.span && known.message == fault.message)
    }

    pub(super) fn is_full(&self) -> bool {
        self.errors.len() >= limits::ERRORS
    }

    pub(super) fn into_diagnostics(mut self, text: &Text) -> Vec<Diagnostic> {
        self.errors.sort_by_key(|fault| {
            let mut places = std::iter::once(fault.span).chain(fault.related.iter().map(|&(span, _)| span));
            places.find(|&span| text.is_users(span)).unwrap_or(fault.span).first
        });
        self.errors
            .iter()
            .map(|fault| text.diagnostic(Severity::Error, fault))
            .chain(self.placeless)
            .chain(self.warnings.iter().map(|fault| text.diagnostic(Severity::Warning, fault)))
            .collect()
    }
}

/// Substitution failure is not an error. A fault inside a class, body or initializer that it has needed is one.
pub(super) fn attempt<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(fault) if fault.is_hard => Err(fault),
        result => survive(result),
    }
}

/// Checking can go on after any fault but a limit.
pub(super) fn survive<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(fault) if fault.kind == FaultKind::Limit => Err(fault),
        result => Ok(result),
    }
}

/// The fault of a declaration, at a use of it.
pub(super) fn again(fault: &Fault, span: Span) -> Fault {
    let fault = fault.clone();
    if fault.kind == FaultKind::Unsupported { with_step(fault, span, || "needed here".to_owned()) } else { fault }
}

/// Adds a step of the way by which a fault was reached. Of a long way, the first steps and the last are kept.
pub(super) fn with_step(mut fault: Fault, span: Span, text: impl FnOnce() -> String) -> Fault {
    const LEFT_OUT: &str = "steps in the middle of this chain are left out";
    if fault.related.len() >= limits::RELATED_PLACES {
        fault.related.remove(limits::RELATED_PLACES - 2);
        if !fault.notes.iter().any(|note| note == LEFT_OUT) {
            fault.notes.push(LEFT_OUT.to_owned());
        }
    }
    fault.with_place(span, text())
}
