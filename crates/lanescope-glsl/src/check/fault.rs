//! Errors and warnings.

use lanescope_source::preprocess::Location;
use lanescope_source::{Diagnostic, Severity};

use super::Checker;
use crate::limits::MAX_ERRORS;

pub(crate) type Checked<T> = Result<T, Fault>;

/// Why a construct was given up.
pub(crate) struct Fault(Option<Box<Diagnostic>>);

/// The tokens of a construct, and the one among them whose line glslang names.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub first: Location,
    pub at: Location,
    pub last: Location,
}

#[derive(Default)]
pub(super) struct Log {
    diagnostics: Vec<Diagnostic>,
    warnings: usize,
    errors: usize,
    /// With those that only follow from earlier ones.
    faults: usize,
    has_given_up: bool,
}

impl Fault {
    /// For what only follows from an earlier error.
    pub(crate) const ALREADY_REPORTED: Self = Self(None);

    pub(crate) fn note(self, note: impl Into<String>) -> Self {
        Self(self.0.map(|diagnostic| Box::new(diagnostic.with_note(note))))
    }

    pub(crate) fn notes(self, notes: impl IntoIterator<Item = String>) -> Self {
        notes.into_iter().fold(self, Self::note)
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Some(Box::new(diagnostic)))
    }
}

impl From<Location> for Site {
    fn from(at: Location) -> Self {
        Self { first: at, at, last: at }
    }
}

impl Site {
    /// The same tokens, for an error that glslang puts at another of them.
    pub(super) fn moved_to(self, at: Location) -> Self {
        Self { at, ..self }
    }
}

impl Log {
    pub(super) fn faults(&self) -> usize {
        self.faults
    }

    pub(super) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}

impl Checker<'_> {
    #[cold]
    pub(crate) fn error(&self, site: impl Into<Site>, message: impl Into<String>) -> Fault {
        self.diagnostic(Severity::Error, site.into(), message.into()).into()
    }

    /// `Err` with this message if the rule is broken.
    #[inline]
    pub(super) fn refuse_if(&self, is_broken: bool, site: impl Into<Site>, message: &str) -> Checked<()> {
        if is_broken { Err(self.error(site, message)) } else { Ok(()) }
    }

    /// An error after which nothing more is read.
    pub(crate) fn give_up(&mut self, site: impl Into<Site>, message: impl Into<String>) -> Fault {
        self.report(self.error(site, message));
        self.stop();
        Fault::ALREADY_REPORTED
    }

    pub(crate) fn stop(&mut self) {
        self.log.has_given_up = true;
    }

    pub(crate) fn has_been_silent(&self) -> bool {
        self.log.diagnostics.is_empty() && self.log.faults == 0 && !self.log.has_given_up
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.log.has_given_up
    }

    /// Adds a second place to a fault.
    pub(crate) fn pointing_at(&self, fault: Fault, at: Location, text: &str) -> Fault {
        match fault.0 {
            Some(diagnostic) if at != Location::NONE => {
                diagnostic.at(self.tree.sources.label(at, at).with_text(text)).into()
            }
            unchanged => Fault(unchanged),
        }
    }

    pub(crate) fn report(&mut self, fault: Fault) {
        let log = &mut self.log;
        if log.has_given_up {
            return;
        }
        log.faults += 1;
        if let Some(mut diagnostic) = fault.0 {
            log.errors += 1;
            if log.errors == MAX_ERRORS {
                diagnostic.notes.push(format!("these are {MAX_ERRORS} errors, so the rest is not checked"));
            }
            log.diagnostics.push(*diagnostic);
        }
        log.has_given_up = log.errors == MAX_ERRORS || log.errors > 0 && log.faults >= 10 * MAX_ERRORS;
    }

    pub(super) fn warn(&mut self, site: impl Into<Site>, message: impl Into<String>) {
        if self.log.warnings < MAX_ERRORS {
            let warning = self.diagnostic(Severity::Warning, site.into(), message.into());
            self.log.diagnostics.push(warning.as_one_of(self.log.warnings, MAX_ERRORS));
            self.log.warnings += 1;
        }
    }

    pub(crate) fn on_one_line(&self, first: Location, second: Location) -> bool {
        let line = |at| self.tree.sources.position(at).map(|position| (position.file, position.line));
        line(first) == line(second)
    }

    fn diagnostic(&self, severity: Severity, site: Site, message: String) -> Diagnostic {
        let first = if self.on_one_line(site.first, site.at) { site.first } else { site.at };
        self.tree.sources.diagnostic(severity, message, first, site.last)
    }
}
