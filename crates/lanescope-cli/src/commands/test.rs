//! `lanescope test`

use std::fs;
use std::path::{Path, PathBuf};

use lanescope::amber::{Outcome, Script};
use lanescope::run::{Launch, Runner};
use lanescope::{Diagnostic, Severity};
use lanescope_source::{counted, io_cause};
use serde_json::json;

use super::run::{MOST_FINDINGS_SHOWN, write_printed};
use crate::failure::Failure;
use crate::faults::{FaultArguments, Variant};
use crate::files::{self, Input};
use crate::json::{self, FindingObject};
use crate::{shield, terminal};

const AFTER_HELP: &str = "\
A script passes if every EXPECT holds and no kernel has a finding.
Exit status: 0 all pass, 1 a script was refused, 2 wrong usage, 3 a script failed.

Examples:
  lanescope test tests/ --check
  lanescope test scan.amber --subgroup 8,32,64
  lanescope test tests/*.amber --on cpu,vulkan";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    /// AmberScript files, folders in which to find them, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object at the end, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    faults: FaultArguments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Passed,
    Failed,
    Refused,
}

/// What came of one script. A sweep ends at the first run that does not pass.
struct Verdict {
    status: Status,
    summary: String,
    /// Warnings, and the errors of a script that is refused.
    diagnostics: Vec<Diagnostic>,
    outcome: Outcome,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    shield::if_driver_among(&arguments.faults.on, || run_here(arguments))
}

fn run_here(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.faults.launch();
    let variants = arguments.faults.variants(Runner::Cpu, &options)?;
    let launches = variants.iter().map(|&variant| Ok((variant, variant.suited(options.clone(), &variants)?)));
    let launches = launches.collect::<Result<Vec<_>, Failure>>()?;
    let (mut counts, mut objects) = ([0; 3], Vec::new());
    for path in scripts(&arguments.files)? {
        let verdict = judge(&path, &launches).unwrap_or_else(Verdict::refused);
        counts[verdict.status as usize] += 1;
        if arguments.json { objects.push(verdict.object(&path)) } else { verdict.print(&path)? }
    }
    let [passed, failed, refused] = counts;
    if arguments.json {
        let object = json!({ "scripts": objects, "passed": passed, "failed": failed, "refused": refused });
        files::print_with(|out| json::write_line(out, &object))?;
    } else {
        let all = counted(passed + failed + refused, "script");
        files::print(&format!("{all}: {passed} passed, {failed} failed, {refused} refused\n"))?;
    }
    match (refused, failed) {
        (1.., _) => Err(Failure::Reported(1)),
        (0, 1..) => Err(Failure::Findings),
        (0, 0) => Ok(()),
    }
}

/// Links to folders are not followed inside a folder, since they may lead in a circle.
fn scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut all = Vec::new();
    for path in paths {
        let (mut found, mut folders) = (Vec::new(), Vec::from_iter(path.is_dir().then(|| path.clone())));
        while let Some(folder) = folders.pop() {
            let unread = |error| {
                Diagnostic::error(format!("cannot read this folder: {}", io_cause(&error)))
                    .in_file(folder.to_string_lossy())
            };
            for entry in fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(unread)? {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(entry.path());
                } else if entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("amber")) {
                    found.push(entry.path());
                }
            }
        }
        found.sort();
        match (path.is_dir(), found.is_empty()) {
            (true, true) => {
                return Err(Diagnostic::error("this folder has no `.amber` file").in_file(path.to_string_lossy()));
            }
            (true, false) => all.extend(found),
            (false, _) => all.push(path.clone()),
        }
    }
    Ok(all)
}

fn judge(path: &Path, launches: &[(Variant, Launch)]) -> Result<Verdict, Vec<Diagnostic>> {
    let Input { name, bytes } = Input::read(path).map_err(|error| vec![error])?;
    let script = Script::read(if files::is_standard_stream(path) { Path::new(&name) } else { path }, &bytes);
    let script = script.map_err(|error| vec![error])?;
    let test = shield::from_panic(&name, || script.compile())?;
    let mut verdict = Verdict {
        status: Status::Passed,
        summary: String::new(),
        diagnostics: test.warnings().to_vec(),
        outcome: Outcome::default(),
    };
    for (index, (variant, launch)) in launches.iter().enumerate() {
        let size = variant.subgroup_size.map(|size| format!(" at subgroup size {size}")).unwrap_or_default();
        let which = Some(format!("on {}{size}", variant.runner.name())).filter(|_| launches.len() > 1);
        let in_this_run =
            |error| vec![which.iter().fold(error, |error: Diagnostic, it| error.with_note(format!("this is so {it}")))];
        let outcome = test.run(variant.runner, launch).map_err(in_this_run)?;
        let news: Vec<_> = outcome.warnings.iter().filter(|it| !verdict.diagnostics.contains(it)).cloned().collect();
        verdict.diagnostics.extend(news);
        if !outcome.holds() {
            let parts = [
                (outcome.failed > 0)
                    .then(|| format!("{} of {} not met", outcome.failed, counted(outcome.expectations, "expectation"))),
                (!outcome.findings.is_empty()).then(|| counted(outcome.findings.len(), "finding")),
                which,
            ];
            let summary = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
            return Ok(Verdict { status: Status::Failed, summary, outcome, ..verdict });
        }
        if index == 0 {
            (verdict.summary, verdict.outcome) = (counted(outcome.expectations, "expectation"), outcome);
        }
    }
    Ok(verdict)
}

impl Verdict {
    fn refused(diagnostics: Vec<Diagnostic>) -> Self {
        let first = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        let summary = first.map(|error| error.message.replace(char::is_control, " ")).unwrap_or_default();
        Self { status: Status::Refused, summary, diagnostics, outcome: Outcome::default() }
    }

    fn print(&self, path: &Path) -> Result<(), Failure> {
        files::print_with(|out| write_printed(out, &self.outcome.printed))?;
        let findings = self.outcome.findings.iter().take(MOST_FINDINGS_SHOWN).map(|finding| &finding.diagnostic);
        self.diagnostics.iter().chain(findings).chain(&self.outcome.failures).for_each(terminal::report);
        let word = ["ok     ", "FAILED ", "REFUSED"][self.status as usize];
        files::print(&format!("{word} {}: {}\n", path.display(), self.summary))
    }

    fn object(&self, path: &Path) -> serde_json::Value {
        let diagnostic = |it: &Diagnostic| {
            let (file, line) = it.labels.first().map(|label| (&label.file, label.place.line())).unzip();
            json!({ "message": it.message, "file": file, "line": line.flatten(), "notes": it.notes })
        };
        let all = || self.diagnostics.iter().chain(&self.outcome.failures);
        let status = ["passed", "failed", "refused"][self.status as usize];
        json!({
            "file": path.to_string_lossy(), "status": status, "summary": self.summary,
            "errors": all().filter(|it| it.severity == Severity::Error).map(diagnostic).collect::<Vec<_>>(),
            "warnings": all().filter(|it| it.severity != Severity::Error).map(diagnostic).collect::<Vec<_>>(),
            "findings": self.outcome.findings.iter().map(FindingObject::from).collect::<Vec<_>>(),
            "printed": self.outcome.printed.iter().map(|printed| &printed.text).collect::<Vec<_>>(),
        })
    }
}
