//! Messages in glslc's layout: one line each, with no column, and a count at the end.

use lanescope_source::{Diagnostic, Label, Place, Severity, counted};

use crate::terminal;

pub(super) struct Log {
    hides_warnings: bool,
    fails_on_warnings: bool,
    warnings: usize,
    errors: usize,
}

impl Log {
    pub(super) fn new(hides_warnings: bool, fails_on_warnings: bool) -> Self {
        Self { hides_warnings, fails_on_warnings, warnings: 0, errors: 0 }
    }

    /// Prints what the compiler says about a file. Returns whether none of it is an error.
    pub(super) fn add<'d>(&mut self, name: &str, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> bool {
        let errors_before = self.errors;
        for diagnostic in diagnostics {
            let severity = match diagnostic.severity {
                Severity::Warning if self.hides_warnings => continue,
                Severity::Warning if self.fails_on_warnings => Severity::Error,
                severity => severity,
            };
            self.errors += usize::from(severity == Severity::Error);
            self.warnings += usize::from(severity == Severity::Warning);
            let whole_file = Label::new(name, Place::File);
            let (main, others) = diagnostic.labels.split_first().unwrap_or((&whole_file, &[]));
            match unsupported_extension(&diagnostic.message) {
                Some(message) => print(main, severity, &message),
                None => print(main, severity, &diagnostic.message),
            }
            for label in others {
                print(label, Severity::Note, if label.text.is_empty() { "see also" } else { &label.text });
            }
            diagnostic.notes.iter().for_each(|note| print(main, Severity::Note, note));
        }
        self.errors == errors_before
    }

    pub(super) fn finish(&self) {
        let counts = [(self.warnings, "warning"), (self.errors, "error")];
        let parts: Vec<_> = counts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count, noun)).collect();
        if !parts.is_empty() {
            terminal::log(&format!("{} generated.\n", parts.join(" and ")));
        }
    }
}

/// For what is wrong with the command line or a file as a whole. It is not counted.
pub(super) fn complain(diagnostic: &Diagnostic) {
    let file = diagnostic.labels.first().map_or(String::new(), |label| format!("'{}': ", label.file));
    print(&Label::new(super::NAME, Place::File), diagnostic.severity, &format!("{file}{}", diagnostic.message));
}

/// Builds probe for an extension by looking for glslang's words.
fn unsupported_extension(message: &str) -> Option<String> {
    let (start, rest) = message.split_once('`')?;
    let (name, end) = rest.split_once('`')?;
    let hint = match (start, end) {
        ("unknown extension ", hint) => hint,
        ("the extension ", " is not supported") => "",
        _ => return None,
    };
    Some(format!("'#extension' : extension not supported: {name}{hint}"))
}

fn print(label: &Label, severity: Severity, message: &str) {
    // CMake would split the text of such a probe at a semicolon.
    let message = message.replace("`;`", "a semicolon").replace("; ", ", ");
    let place = label.place.line().map_or(Place::File, Place::Line);
    terminal::report(&Diagnostic::new(severity, message).at(Label::new(&label.file, place)));
}
