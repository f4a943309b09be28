//! `glslang`

mod c_array;
mod command_line;
mod shifts;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use lanescope_glsl::{Compilation, Disk, Source, Stage};
use lanescope_source::{Diagnostic, Severity};
use lanescope_spirv::{Module, Selection};

use self::command_line::{CommandLine, Job};
use super::depfile::{self, Escapes};
use crate::failure::Failure;
use crate::files::{self, Input};
use crate::terminal;

pub(super) const NAMES: [&str; 2] = ["glslang", "glslangValidator"];

/// Builds read from these lines which flags and extensions they may use, so they give the release that we match.
const VERSION: &str = "11:16.6.0";

const COMPILE_ERROR: u8 = 2;
const LINK_ERROR: u8 = 3;

/// As in glslang, a wrong command line and a file that cannot be read or written end with status 1.
pub(super) fn run(arguments: &[OsString]) -> Result<(), Failure> {
    let line = CommandLine::parse(arguments)?;
    match line.job {
        Job::Help => files::print(command_line::HELP),
        Job::BareVersion => files::print(&format!("{VERSION}\n")),
        Job::Version => files::print(&format!(
            "Glslang Version: {VERSION}\nlanescope {}, standing in for glslang\n",
            env!("CARGO_PKG_VERSION")
        )),
        Job::Preprocess => preprocess(&line, &read(&line)?),
        Job::Compile => compile(&line, &read(&line)?),
    }
}

fn read(line: &CommandLine) -> Result<Vec<Source>, Diagnostic> {
    if line.reads_stdin {
        return Ok(vec![Source::new("stdin", Input::read(Path::new("-"))?.bytes)]);
    }
    let read_one = |path: &PathBuf| {
        let refusal = |message: &str| Diagnostic::error(message).in_file(path.to_string_lossy());
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("hlsl") => return Err(refusal("HLSL is not supported")),
            Some("conf") => return Err(refusal("a file of resource limits is not supported")),
            _ if line.has_stage => {}
            _ => drop(Stage::of_path(path).ok_or_else(|| {
                refusal("the name does not tell the stage")
                    .with_note("give `-S comp`, or end it in `.comp` or `.comp.glsl`")
            })??),
        }
        Ok(Source::new(path, Input::read(path)?.bytes))
    };
    line.files.iter().map(read_one).collect()
}

fn preprocess(line: &CommandLine, sources: &[Source]) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for source in sources {
        let result = lanescope_glsl::preprocess_to_text(source, &line.options, &Disk);
        report(line, result.warnings.iter().chain(result.text.as_ref().err()));
        match result.text {
            Ok(text) => files::print(&text)?,
            Err(_) => outcome = Err(Failure::Reported(COMPILE_ERROR)),
        }
    }
    outcome
}

fn compile(line: &CommandLine, sources: &[Source]) -> Result<(), Failure> {
    let compilation = lanescope_glsl::compile(sources, &line.options, &Disk);
    print_log(line, &compilation);
    let Some(words) = compilation.words else {
        files::print("SPIR-V is not generated for failed compile or link\n")?;
        return Err(Failure::Reported(if compilation.link.is_some() { LINK_ERROR } else { COMPILE_ERROR }));
    };
    let output = line.output.as_deref().unwrap_or(Path::new("comp.spv"));
    let mut included = compilation.included;
    included.sort_by(|first, second| first.as_os_str().cmp(second.as_os_str()));
    let inputs: Vec<&Path> = sources.iter().map(|source| &source.path).chain(&included).map(PathBuf::as_path).collect();
    for path in std::iter::once(output).chain(line.depfile.as_deref()) {
        files::check_is_no_input(path, inputs.iter().copied())?;
    }
    // Whatever can fail is done before the first file is written.
    let depfile = line.depfile.as_deref().map(|path| {
        depfile::check_place(path, output)?;
        Ok::<_, Diagnostic>((path, Escapes::Glslang.rule(Escapes::Glslang.name(output)?, &inputs)?))
    });
    let depfile = depfile.transpose()?;
    let bytes = if line.writes_hex {
        c_array::c_array(&words, line.variable.as_deref()).into_bytes()
    } else {
        lanescope_spirv::to_bytes(&words)
    };
    let needs_module = line.validates || line.prints_glslang_listing || line.prints_khronos_listing;
    let module = needs_module.then(|| Module::from_words(&output.to_string_lossy(), words)).transpose()?;
    if let Some(Err(fault)) =
        module.as_ref().filter(|_| line.validates).map(|module| lanescope_spirv::validate(module, None))
    {
        terminal::report(&fault);
        return Err(Failure::Reported(COMPILE_ERROR));
    }
    files::write(output, &bytes)?;
    if let Some((path, text)) = depfile {
        files::write(path, &text)?;
    }
    module.map_or(Ok(()), |module| files::write_with(Path::new("-"), |out| print_listings(line, &module, out)))
}

fn print_listings(line: &CommandLine, module: &Module, out: &mut dyn io::Write) -> io::Result<()> {
    if line.prints_khronos_listing {
        super::spirv_dis::print_plainly(module, out)?;
    }
    if line.prints_glslang_listing {
        lanescope_spirv::print_glslang(module, &Selection::everything(), out)?;
    }
    Ok(())
}

/// Names, diagnostics and trees all go to standard error.
fn print_log(line: &CommandLine, compilation: &Compilation) {
    if line.is_silent {
        return;
    }
    for (index, step) in compilation.steps().enumerate() {
        let is_unit = index < compilation.units.len();
        let has_title = if is_unit { !line.is_quiet } else { !step.ast.is_empty() };
        if has_title {
            terminal::log(&format!("{}\n", step.title));
        }
        // glslang says this and then compiles the shader all the same. A build that filters its log expects the line.
        if is_unit && line.options.source_entry != "main" {
            terminal::log("ERROR: Source entry point must be \"main\"\n\n");
        }
        report(line, &step.diagnostics);
        if !step.ast.is_empty() {
            terminal::log(&step.ast);
            terminal::log("\n");
        }
    }
}

fn report<'d>(line: &CommandLine, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) {
    let is_wanted =
        |diagnostic: &&Diagnostic| !line.is_silent && (diagnostic.severity == Severity::Error || !line.hides_warnings);
    for diagnostic in diagnostics.into_iter().filter(is_wanted) {
        // Filters for glslang's log drop a warning by its first word, and the lines that continue it by their blank.
        if diagnostic.severity == Severity::Warning {
            let text = diagnostic.to_string().replacen(" warning:", "", 1).replace('\n', "\n ");
            terminal::log(&format!("WARNING: {text}\n"));
        } else {
            terminal::report(diagnostic);
        }
    }
}
