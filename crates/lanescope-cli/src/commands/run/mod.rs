//! `lanescope run`

mod arguments;
mod json;
mod progress;
mod save;
mod table;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lanescope::run::{Buffer, Data, Dispatch, Launch, Report};
use lanescope::{AgxCode, Diagnostic, KernelChoice, Module, Severity};

pub(crate) use arguments::Arguments;
use arguments::Runner;

use crate::failure::Failure;
use crate::files::Input;
use crate::isa::Either;
use crate::language::{self, Inputs, Purpose};
use crate::{files, memory, terminal};

/// More would only push the first, which is often the cause of the rest, off the screen.
const MOST_FINDINGS_SHOWN: usize = 20;

/// A slot as the user spelled it, and what it holds.
type Printed<'a> = (&'a str, Buffer<'a>);

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    arguments.check_streams()?;
    save::check_paths(arguments)?;
    let mut kernel = arguments.kernel.choice();
    let input = read(arguments, &mut kernel)?;
    memory::use_small_pages();
    let program = arguments.isa.read(&input, Module::read, AgxCode::read, AgxCode::read_if_recognized);
    let program = program.map_err(|error| language::unsupported_language(&input.name).unwrap_or(error))?;
    let mut dispatch = match (&program, arguments.on) {
        (Either::Spirv(module), None | Some(Runner::Cpu)) => Dispatch::new(module, launch(arguments, kernel)?)?,
        (Either::Agx(code), None | Some(Runner::Agx)) => Dispatch::emulated(code, launch(arguments, kernel)?)?,
        (Either::Spirv(module), Some(Runner::Agx)) => Dispatch::on_agx(module, launch(arguments, kernel)?)?,
        (Either::Agx(_), Some(Runner::Cpu)) => return Err(Failure::usage("Apple GPU code runs only with `--on agx`")),
    };
    // A misspelt slot must not cost a long run.
    printed(arguments, &dispatch)?;
    save::check_slots(arguments, &dispatch)?;
    dispatch.warnings().iter().for_each(terminal::report);

    let report = progress::show_while(&dispatch.progress(), || dispatch.run())?;

    // A file that cannot be written must not hide the findings.
    let saved = save::write_all(arguments, &dispatch);
    let printed = printed(arguments, &dispatch)?;
    if arguments.json {
        print(|out| json::write(out, &printed, &report))?;
    } else {
        print(|out| write_tables(out, &printed))?;
        report_repeats(report.durations.clone());
        report_findings(arguments, &report);
    }
    saved?;
    if report.findings.is_empty() { Ok(()) } else { Err(Failure::Findings) }
}

fn read(arguments: &Arguments, kernel: &mut KernelChoice) -> Result<Input, Failure> {
    let compiled = match arguments.source.read(&arguments.files)? {
        Inputs::Module(input) => return Ok(input),
        Inputs::Source(language, units) => arguments.source.compile(language, units, Purpose::Run, kernel)?,
    };
    for (_, path) in &arguments.save {
        files::check_is_no_input(path, compiled.included.iter().map(PathBuf::as_path)).map_err(Failure::Usage)?;
    }
    Ok(compiled.into_module())
}

fn launch(arguments: &Arguments, kernel: KernelChoice) -> Result<Launch, Diagnostic> {
    let mut launch = Launch::default();
    launch.kernel = kernel;
    launch.groups = arguments.groups;
    for (slot, text) in &arguments.bind {
        let data = Data::load(text).map_err(|error| about(&format!("--bind {slot}"), error))?;
        launch.bindings.push((slot.clone(), data));
    }
    launch.push_constants =
        arguments.push.as_deref().map(Data::load).transpose().map_err(|error| about("--push", error))?;
    let (printed, saved) = (arguments.print.iter().map(|print| &print.0), arguments.save.iter().map(|save| &save.0));
    launch.observed = printed.chain(saved).cloned().collect();
    launch.check = arguments.check;
    launch.threads = arguments.threads;
    launch.max_steps = arguments.max_steps;
    launch.repeats = arguments.repeat;
    launch.vector_path.clone_from(&arguments.vector_path);
    launch.source_folders =
        arguments.files[0].parent().map(Path::to_owned).into_iter().chain([PathBuf::new()]).collect();
    Ok(launch)
}

fn printed<'a>(arguments: &'a Arguments, dispatch: &'a Dispatch) -> Result<Vec<Printed<'a>>, Diagnostic> {
    let read = |(slot, type_name): &'a (String, Option<String>)| {
        let buffer = dispatch.buffer(slot);
        let typed =
            buffer.and_then(|buffer| type_name.as_ref().map_or(Ok(buffer.clone()), |name| buffer.with_type(name)));
        typed.map(|buffer| (slot.as_str(), buffer)).map_err(|error| about(&format!("--print {slot}"), error))
    };
    arguments.print.iter().map(read).collect()
}

/// Names the flag that an error is about.
fn about(flag: &str, mut error: Diagnostic) -> Diagnostic {
    error.message = format!("{flag}: {}", error.message);
    error
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    files::write_with(Path::new("-"), |out| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write(&mut out).and_then(|()| out.flush())
    })
}

fn write_tables(out: &mut dyn Write, printed: &[Printed]) -> io::Result<()> {
    let length = if io::stdout().is_terminal() { table::Length::Abridged } else { table::Length::Whole };
    printed.iter().try_for_each(|(slot, buffer)| table::write(out, slot, buffer, length))
}

fn report_repeats(mut durations: Vec<Duration>) {
    durations.sort_unstable();
    if let count @ 2.. = durations.len() {
        let [best, median] = [0, count / 2].map(|rank| durations[rank].as_secs_f64() * 1e3);
        let message = format!("{count} dispatches: best {best:.3} ms, median {median:.3} ms");
        terminal::report(&Diagnostic::new(Severity::Note, message));
    }
}

fn report_findings(arguments: &Arguments, report: &Report) {
    for finding in report.findings.iter().take(MOST_FINDINGS_SHOWN) {
        terminal::report(&finding.diagnostic);
    }
    let summary = match report.findings.len() {
        0 if arguments.check => "no findings".to_owned(),
        0 if arguments.print.is_empty() && arguments.save.is_empty() => {
            "the kernel ran; --print SLOT shows a result, and --check looks for races".to_owned()
        }
        0 | 1 => return,
        count @ ..=MOST_FINDINGS_SHOWN => format!("{count} findings"),
        count => format!("{count} findings, of which the first {MOST_FINDINGS_SHOWN} are shown; --json has them all"),
    };
    terminal::report(&Diagnostic::new(Severity::Note, summary));
}
