//! `glslc`

mod command_line;
mod log;
mod preprocessed;
mod stage;

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use lanescope_glsl::{DebugInfo, Disk, Options, Source};
use lanescope_source::{Diagnostic, Severity};
use lanescope_spirv::{Module, Numbering, OptimizeOptions};

use self::command_line::{CommandLine, Format, Job};
use self::log::Log;
use self::stage::Choice;
use super::depfile::{self, Escapes};
use crate::failure::Failure;
use crate::files::{self, Input};

pub(super) const NAME: &str = "glslc";

/// Builds may read the release from this line, so it gives the one that we match.
const VERSION: &str = "shaderc v2026.3";

/// The only status besides 0.
const FAILED: Failure = Failure::Reported(1);

/// What one input has become.
struct Product {
    bytes: Vec<u8>,
    included: Vec<PathBuf>,
}

pub(super) fn run(arguments: &[OsString]) -> Result<(), Failure> {
    let line = CommandLine::parse(arguments).map_err(|message| reported(Diagnostic::error(message).into()))?;
    match line.job {
        Job::Help => return files::print(include_str!("help.txt")),
        Job::Version => {
            let own = env!("CARGO_PKG_VERSION");
            return files::print(&format!("{VERSION}\nlanescope {own}, standing in for glslc\n\nTarget: SPIR-V 1.0\n"));
        }
        _ => line.warnings.iter().for_each(|warning| log::complain(&Diagnostic::new(Severity::Warning, warning))),
    }
    let (mut log, mut outcome) = (Log::new(line.hides_warnings, line.fails_on_warnings), Ok(()));
    for (path, stage) in &line.files {
        let done = make(&line, path, stage.as_ref(), &mut log).and_then(|product| write(&line, path, product));
        outcome = outcome.and(done.map_err(reported));
    }
    log.finish();
    outcome
}

fn reported(failure: Failure) -> Failure {
    if let Failure::Refused(diagnostic) = failure {
        log::complain(&diagnostic);
    }
    FAILED
}

fn make(line: &CommandLine, path: &Path, stage: Option<&Choice>, log: &mut Log) -> Result<Product, Failure> {
    let Input { name, bytes } = Input::read(path)?;
    let fail = |log: &mut Log, error: Diagnostic| {
        log.add(&name, [&error]);
        FAILED
    };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("hlsl") => return Err(Diagnostic::error("HLSL is not supported").in_file(name).into()),
        Some("spvasm") if line.job > Job::Compile => {
            return Err(Diagnostic::error("a listing cannot go with -S, -E or -M").in_file(name).into());
        }
        Some("spvasm") => {
            let version = line.options.target.map(|target| target.spirv);
            let words = lanescope_spirv::assemble_clean(&name, &bytes, Numbering::ByFirstMention, version);
            return Ok(Product {
                bytes: spell(&words.map_err(|error| fail(log, error))?, line.format),
                included: Vec::new(),
            });
        }
        _ => {}
    }
    let source = Source::new(if files::is_standard_stream(path) { Path::new(&name) } else { path }, bytes);
    if line.job >= Job::Preprocess {
        let result = lanescope_glsl::preprocess_to_text(&source, &line.options, &Disk);
        let is_clean = log.add(&name, result.warnings.iter().chain(result.text.as_ref().err()));
        let text = result.text.ok().filter(|_| is_clean).ok_or(FAILED)?;
        let bytes = preprocessed::tidy(&text, &name, !result.included.is_empty()).into_bytes();
        return Ok(Product { bytes, included: result.included });
    }
    let stage = match stage.cloned().unwrap_or_else(|| stage::of_source(path, &source, &line.options)) {
        Err(error) if error.labels.is_empty() => return Err(error.into()),
        stage => stage.map_err(|error| fail(log, error))?,
    };
    let compilation = lanescope_glsl::compile(&[source], &Options { stage, ..line.options.clone() }, &Disk);
    let is_clean = log.add(&name, compilation.steps().flat_map(|step| &step.diagnostics));
    let words = compilation.words.filter(|_| is_clean).ok_or(FAILED)?;
    Ok(Product { bytes: finish(line, &name, words).map_err(|error| fail(log, error))?, included: compilation.included })
}

fn finish(line: &CommandLine, name: &str, mut words: Vec<u32>) -> Result<Vec<u8>, Diagnostic> {
    if line.optimizes {
        let options = OptimizeOptions { keep_debug_info: line.options.debug == DebugInfo::Full };
        words = lanescope_spirv::optimize(&Module::from_words(name, words)?, options);
    }
    if line.job != Job::List {
        return Ok(spell(&words, line.format));
    }
    let mut listing = Vec::new();
    super::spirv_dis::print_plainly(&Module::from_words(name, words)?, &mut listing).expect("memory takes any text");
    Ok(listing)
}

fn spell(words: &[u32], format: Option<Format>) -> Vec<u8> {
    let (start, end) = match format {
        None | Some(Format::Binary) => return lanescope_spirv::to_bytes(words),
        Some(Format::C) => ("{", "}\n"),
        Some(Format::Numbers) => ("", "\n"),
    };
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        let before = match index {
            0 => start,
            _ if index % 4 == 0 => ",\n",
            _ => ",",
        };
        let _ = write!(text, "{before}{word:#010x}");
    }
    (text + end).into_bytes()
}

/// Whatever can fail is done before the first file is written.
fn write(line: &CommandLine, input: &Path, product: Product) -> Result<(), Failure> {
    let derived = derived_name(input, line.job);
    let output = line.output.as_deref().unwrap_or(match line.job {
        Job::Link => Path::new("a.spv"),
        Job::Compile | Job::List => &derived,
        _ => Path::new("-"),
    });
    // As in glslc, this is not `a.spv` even if that is the output.
    let target = line.output.as_deref().filter(|_| line.job != Job::Rule).unwrap_or(&derived);
    let own = Some(input).filter(|input| !files::is_standard_stream(input));
    let inputs: Vec<&Path> = own.into_iter().chain(product.included.iter().map(PathBuf::as_path)).collect();
    let rule = || {
        let given = line.rule_target.clone().map(String::into_bytes);
        Escapes::Needed.rule(given.map_or_else(|| Escapes::Needed.name(target), Ok)?, &inputs)
    };
    let depfile = line.writes_depfile.then(|| line.depfile.clone().unwrap_or_else(|| target.with_added_extension("d")));
    let all_inputs = inputs.iter().copied().chain(line.files.iter().map(|(path, _)| path.as_path()));
    for path in std::iter::once(output).chain(depfile.as_deref()) {
        files::check_is_no_input(path, all_inputs.clone())?;
    }
    let Some(depfile) = depfile else {
        return files::write(output, &if line.job == Job::Rule { rule()? } else { product.bytes });
    };
    depfile::check_place(&depfile, output)?;
    let rule = rule()?;
    files::write(output, &product.bytes)?;
    files::write(&depfile, &rule)
}

/// In the working folder. The extension stays if it names a stage.
fn derived_name(input: &Path, job: Job) -> PathBuf {
    let name = Path::new(input.file_name().unwrap_or_default());
    let extension = if job == Job::List { "spvasm" } else { "spv" };
    if stage::of_extension(input).is_some() {
        name.with_added_extension(extension)
    } else {
        name.with_extension(extension)
    }
}
