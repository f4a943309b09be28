//! Joins the units of a program into one, and finds the mistakes that only the whole program shows.
//!
//! The first unit is the base. The later ones append their functions and the globals that are new.

mod bindings;
mod calls;
mod conflicts;
mod globals;
mod modes;
mod sizes;
mod usage;

use lanescope_source::preprocess::Location;
use lanescope_source::{Diagnostic, Severity};

pub(crate) use self::bindings::map_bindings;
use crate::limits::MAX_ERRORS;
use crate::options::Options;
use crate::tree::{Tree, Unit};

/// There must be at least one unit.
pub(crate) fn link(tree: &mut Tree, units: Vec<Unit>, options: &Options) -> (Unit, Vec<Diagnostic>) {
    tree.linkage.unit_count = units.len();
    let mut report = Report::default();
    let mut units = units.into_iter();
    let mut program = units.next().expect("a program has a unit");
    if units.len() > 0 {
        let mut names = globals::Names::of(tree, &program);
        for (index, unit) in (1..).zip(units) {
            modes::merge(tree, &mut program, &unit, index, &mut report);
            names.join(tree, &mut program, &unit, &mut report);
            program.items.extend(unit.items);
            program.global_calls.extend(unit.global_calls);
        }
        globals::join_built_ins(tree);
    }
    calls::resolve(tree, &mut program, options, &mut report);
    globals::check_blocks(tree, &program, &mut report);
    sizes::settle(tree);
    (program, report.0)
}

#[derive(Default)]
struct Report(Vec<Diagnostic>);

impl Report {
    fn add(&mut self, diagnostic: Diagnostic) {
        let earlier = self.count(diagnostic.severity);
        if earlier < MAX_ERRORS {
            self.0.push(diagnostic.as_one_of(earlier, MAX_ERRORS));
        }
    }

    /// Reports something at `at` that does not go with something earlier.
    fn clash(
        &mut self,
        tree: &Tree,
        severity: Severity,
        message: String,
        at: Location,
        (earlier, text): (Location, &str),
        note: &str,
    ) {
        // Labels copy their lines, which may be long.
        if self.count(severity) < MAX_ERRORS {
            let mut diagnostic = tree.sources.diagnostic(severity, message, at, at);
            if earlier != Location::NONE {
                diagnostic = diagnostic.at(tree.sources.label(earlier, earlier).with_text(text));
            }
            self.add(diagnostic.with_note(note));
        }
    }

    fn count(&self, severity: Severity) -> usize {
        self.0.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }
}
