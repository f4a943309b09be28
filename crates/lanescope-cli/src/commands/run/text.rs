//! What a run prints for people.

use std::io::{self, IsTerminal, Write};

use lanescope::run::{Printed, Traced};
use lanescope::{Diagnostic, Severity};

use super::sweep::Sweep;
use super::{Arguments, Shown, table};
use crate::terminal;

/// More would only push the first, which is often the cause of the rest, off the screen.
pub(crate) const MOST_FINDINGS_SHOWN: usize = 20;

pub(super) fn write(out: &mut dyn Write, shown: &[Shown], sweep: &Sweep) -> io::Result<()> {
    write_printed(out, &sweep.printed)?;
    sweep.trace.iter().try_for_each(|traced| write_traced(out, traced))?;
    let length = if io::stdout().is_terminal() { table::Length::Abridged } else { table::Length::Whole };
    shown.iter().try_for_each(|(slot, buffer)| table::write(out, slot, buffer, length))
}

pub(crate) fn write_printed(out: &mut dyn Write, all: &[Printed]) -> io::Result<()> {
    for (index, printed) in all.iter().enumerate() {
        let is_open = (printed.is_line || index + 1 == all.len()) && !printed.text.ends_with('\n');
        write!(out, "{}{}", printed.text, if is_open { "\n" } else { "" })?;
    }
    Ok(())
}

fn write_traced(out: &mut dyn Write, traced: &Traced) -> io::Result<()> {
    let shown = |value: &lanescope::run::Value| {
        if traced.is_boolean { (value.to_integer() != Some(0)).to_string() } else { value.to_string() }
    };
    let (values, [x, y, z]) = (traced.values.iter().map(shown).collect::<Vec<_>>().join(", "), traced.invocation);
    if let (Some(file), Some(line)) = (&traced.file, traced.line) {
        write!(out, "{file}:{line}: ")?;
    }
    match traced.values.len() {
        1 => writeln!(out, "invocation ({x}, {y}, {z}): {} = {values}", traced.place),
        _ => writeln!(out, "invocation ({x}, {y}, {z}): {} = ({values})", traced.place),
    }
}

/// The findings and all else that goes to standard error.
pub(super) fn report(arguments: &Arguments, sweep: &Sweep) {
    let note = |message: String| terminal::report(&Diagnostic::new(Severity::Note, message));
    for run in sweep.runs.iter().filter(|run| run.durations.len() > 1) {
        let (mut durations, count) = (run.durations.clone(), run.durations.len());
        durations.sort_unstable();
        let [best, median] = [0, count / 2].map(|rank| durations[rank].as_secs_f64() * 1e3);
        let which = if sweep.runs.len() > 1 { format!(" {}", run.description) } else { String::new() };
        note(format!("{count} dispatches{which}: best {best:.3} ms, median {median:.3} ms"));
    }
    if sweep.left_out > 0 {
        note(format!("{} more prints and stores are past the limit; use fewer workgroups to see them", sweep.left_out));
    } else if sweep.trace.is_empty() && !arguments.trace.is_empty() {
        note("no invocation has run the traced line".to_owned());
    }
    sweep.diagnostics().take(MOST_FINDINGS_SHOWN).for_each(|diagnostic| terminal::report(&diagnostic));
    summary(arguments, sweep).into_iter().for_each(note);
}

fn summary(arguments: &Arguments, sweep: &Sweep) -> Option<String> {
    let Arguments { faults, print, save, trace, expect, .. } = arguments;
    let is_silent = print.is_empty() && save.is_empty() && trace.is_empty() && sweep.printed.is_empty();
    Some(match sweep.faults.len() {
        0 if sweep.runs.len() == 2 => "both runs agree, with no findings".to_owned(),
        0 if sweep.runs.len() > 1 => format!("all {} runs agree, with no findings", sweep.runs.len()),
        0 if !expect.is_empty() => "the results are as expected, with no findings".to_owned(),
        0 if faults.check || faults.nan || faults.undefined => "no findings".to_owned(),
        0 if is_silent => "the kernel ran; --print SLOT shows a result, and --check looks for races".to_owned(),
        0 | 1 => return None,
        count @ ..=MOST_FINDINGS_SHOWN => format!("{count} findings"),
        count => format!("{count} findings, of which the first {MOST_FINDINGS_SHOWN} are shown; --json has them all"),
    })
}
