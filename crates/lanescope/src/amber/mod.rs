//! Runs the compute subset of AmberScript, in which a file holds shaders, their data and what they must make of it.
//!
//! ```
//! use lanescope::amber::Script;
//! use lanescope::run::{Launch, Runner};
//!
//! let text = "#!amber
//!     SHADER compute twice METAL
//!     kernel void twice(device int* x, uint i [[thread_position_in_grid]]) { x[i] *= 2; }
//!     END
//!     BUFFER x DATA_TYPE int32 DATA 1 -2 3 END
//!     PIPELINE compute p
//!       ATTACH twice
//!       BIND BUFFER x AS storage DESCRIPTOR_SET 0 BINDING 0
//!     END
//!     RUN p 3 1 1
//!     EXPECT x IDX 0 EQ 2 -4 6";
//! let test = Script::read("twice.amber", text.as_bytes())?.compile().expect("the shader compiles");
//! assert!(test.run(Runner::Cpu, &Launch::default())?.holds());
//! # Ok::<(), lanescope::Diagnostic>(())
//! ```

mod buffers;
mod dispatch;
mod expect;
mod formats;
mod loan;
mod parse;
mod shaders;
mod syntax;
mod texels;
mod types;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lanescope_source::{SourceFile, Span, encoding, paste};

use self::buffers::Buffers;
use self::shaders::Kernel;
use self::syntax::{Action, Command, Declarations};
use crate::run::{Finding, Launch, Printed, Runner};
use crate::{Diagnostic, Severity};

/// The most bytes in a script, and in a file that it names but for raw data.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// What all runs of a script print together.
const MAX_PRINTED_BYTES: usize = 64 << 20;

/// More failures than this are only counted.
const MOST_FAILURES_EXPLAINED: usize = 20;

/// A script that has been parsed. No file that it names has been read yet.
#[derive(Debug)]
pub struct Script {
    source: SourceFile,
    folder: PathBuf,
    declared: Declarations,
}

/// A script whose shaders have compiled.
#[derive(Debug)]
pub struct Test {
    script: Script,
    /// One for each pipeline.
    kernels: Vec<Kernel>,
    warnings: Vec<Diagnostic>,
}

/// What one run of a script has shown. A command in a `REPEAT` counts once.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// How many were tested, and how many of those do not hold.
    pub expectations: usize,
    pub failed: usize,
    /// Of the first expectations that have failed.
    pub failures: Vec<Diagnostic>,
    pub findings: Vec<Finding>,
    pub printed: Vec<Printed>,
    pub warnings: Vec<Diagnostic>,
}

impl Script {
    /// Takes the text in any encoding. The files that it names lie beside the path, which need not exist.
    pub fn read(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (path, name) = (path.as_ref(), path.as_ref().to_string_lossy());
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(Diagnostic::error(format!("a script has at most {} MiB", MAX_TEXT_BYTES >> 20)).in_file(name));
        }
        let text = encoding::decode(&paste::without_colour(&encoding::to_utf8(bytes)))
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let source = SourceFile::new(name, text.as_bytes());
        let declared = parse::script(&source)?;
        Ok(Self { source, folder: path.parent().unwrap_or(path).to_owned(), declared })
    }

    /// The error has what the compiler says of the first shader that it refuses.
    pub fn compile(self) -> Result<Test, Vec<Diagnostic>> {
        let (kernels, mut warnings) = shaders::compile_all(&self)?;
        for &span in &self.declared.skipped_optimizations {
            let warning = Diagnostic::new(Severity::Warning, "the shader runs as it is, without spirv-opt's passes");
            warnings.push(warning.at(self.source.label(span)));
        }
        Ok(Test { script: self, kernels, warnings })
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.label(span))
    }
}

impl Test {
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Runs every command, also after an expectation has failed. `options` gives each launch its checks, its limits and
    /// its subgroup size, unless the script demands one.
    pub fn run(&self, runner: Runner, options: &Launch) -> Result<Outcome, Diagnostic> {
        let mut session = Session {
            test: self,
            runner,
            options,
            buffers: Buffers::new(&self.script)?,
            outcome: Outcome::default(),
            judged: HashSet::new(),
            failed: HashSet::new(),
            found: HashSet::new(),
            printed_bytes: 0,
        };
        session.commands(&self.script.declared.commands)?;
        Ok(Outcome { expectations: session.judged.len(), failed: session.failed.len(), ..session.outcome })
    }
}

impl Outcome {
    /// Whether every expectation is met, with no finding.
    pub fn holds(&self) -> bool {
        self.failed == 0 && self.findings.is_empty()
    }
}

struct Session<'t> {
    test: &'t Test,
    runner: Runner,
    options: &'t Launch,
    buffers: Buffers,
    outcome: Outcome,
    /// Expectations, by where they start.
    judged: HashSet<usize>,
    failed: HashSet<usize>,
    /// The kind, the pipeline and the instruction of each finding.
    found: HashSet<(&'static str, usize, u32, Option<u32>)>,
    /// Also of what was not kept.
    printed_bytes: usize,
}

impl Session<'_> {
    fn commands(&mut self, commands: &[Command]) -> Result<(), Diagnostic> {
        let script = &self.test.script;
        for &Command { span, ref action } in commands {
            match action {
                &Action::Run { pipeline, groups } => self.run(span, pipeline, groups)?,
                &Action::Copy { from, to } => {
                    self.buffers.copy(script, from, to).map_err(|why| script.error(span, why))?;
                }
                Action::Repeat { count, body } => (0..*count).try_for_each(|_| self.commands(body))?,
                Action::Expect(expectation) => {
                    self.judged.insert(span.start);
                    if let Some(failure) = expect::judge(script, &self.buffers, expectation)
                        && self.failed.insert(span.start)
                        && self.failed.len() <= MOST_FAILURES_EXPLAINED
                    {
                        self.outcome.failures.push(failure.explain(script, span));
                    }
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, span: Span, pipeline: usize, groups: [u32; 3]) -> Result<(), Diagnostic> {
        let (script, kernel) = (&self.test.script, &self.test.kernels[pipeline]);
        let mut launch = self.options.clone();
        launch.groups = groups;
        let at_command = |mut error: Diagnostic| {
            error.labels.retain(|label| label.place != crate::Place::File);
            let text = if error.labels.is_empty() { "" } else { "in this run" };
            error.at(script.source.label(span).with_text(text))
        };
        let ran =
            dispatch::run(script, &script.declared.pipelines[pipeline], kernel, self.runner, launch, &mut self.buffers);
        let (report, mut warnings) = ran.map_err(at_command)?;
        for mut finding in report.findings {
            if self.found.insert((finding.kind, pipeline, finding.site.spirv_offset, finding.site.agx_offset)) {
                finding.diagnostic = at_command(finding.diagnostic);
                self.outcome.findings.push(finding);
            }
        }
        self.outcome.printed.extend(report.printed.into_iter().take_while(|printed| {
            self.printed_bytes = self.printed_bytes.saturating_add(printed.text.len() + size_of::<Printed>());
            self.printed_bytes <= MAX_PRINTED_BYTES
        }));
        if self.printed_bytes > MAX_PRINTED_BYTES || report.left_out > 0 {
            let message = format!(
                "the script has printed more than {} MiB, or more than a run keeps; the rest is left out",
                MAX_PRINTED_BYTES >> 20
            );
            warnings.push(Diagnostic::new(Severity::Warning, message).in_file(script.source.name()));
        }
        for warning in warnings {
            if !self.outcome.warnings.contains(&warning) {
                self.outcome.warnings.push(warning);
            }
        }
        Ok(())
    }
}
