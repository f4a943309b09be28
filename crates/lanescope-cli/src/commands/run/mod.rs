//! `lanescope run`

mod arguments;
mod json;
mod progress;
mod save;
mod sweep;
mod table;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use lanescope::inspect::detect::unsupported_language;
use lanescope::run::{Buffer, Data, Dispatch, Expectation, Launch, Runner};
use lanescope::{AgxCode, Diagnostic, KernelChoice, Module};

pub(crate) use arguments::Arguments;
use sweep::{Fault, Sweep};
pub(crate) use text::{MOST_FINDINGS_SHOWN, write_printed};

use crate::failure::Failure;
use crate::faults::Variant;
use crate::files::Input;
use crate::isa::Either;
use crate::language::{Inputs, Purpose};
use crate::{files, memory, shield, terminal};

/// A slot as the user spelled it, and what it holds.
type Shown<'a> = (&'a str, Buffer<'a>);

type Program = Either<Module, AgxCode>;

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    shield::if_driver_among(&arguments.faults.on, || run_here(arguments))
}

fn run_here(arguments: &Arguments) -> Result<(), Failure> {
    arguments.check_streams()?;
    save::check_paths(arguments)?;
    let mut kernel = arguments.kernel.choice();
    let input = read(arguments, &mut kernel)?;
    let made_up = arguments.bind.iter().filter_map(|(_, data)| lanescope::inspect::inline_size(data));
    if made_up.fold(0, u64::saturating_add) > memory::MOST_BYTES_IN_HUGE_PAGES {
        memory::use_small_pages();
    }
    let program = arguments.isa.read(&input, Module::read, AgxCode::read, AgxCode::read_if_recognized);
    let program = program.map_err(|error| unsupported_language(&input.name).unwrap_or(error))?;
    let (first, sweep) = run_all(arguments, &program, kernel)?;

    // A file that cannot be written must not hide the findings.
    let saved = save::write_all(arguments, &first);
    let shown = shown(arguments, &first)?;
    if arguments.json {
        files::print_with(|out| json::write(out, &shown, &sweep))?;
    } else {
        if arguments.save.iter().any(|(_, path)| files::is_standard_stream(path)) {
            // If the stream is closed, nobody is left to tell.
            let _ = write_printed(&mut io::stderr().lock(), &sweep.printed);
        } else {
            files::print_with(|out| text::write(out, &shown, &sweep))?;
        }
        text::report(arguments, &sweep);
    }
    saved?;
    if sweep.faults.is_empty() { Ok(()) } else { Err(Failure::Findings) }
}

/// Keeps the first run, whose buffers the others are compared with, and which are printed and saved.
fn run_all<'p>(
    arguments: &Arguments,
    program: &'p Program,
    kernel: KernelChoice,
) -> Result<(Dispatch<'p>, Sweep), Failure> {
    let is_machine_code = matches!(program, Either::Agx(_));
    if is_machine_code && arguments.faults.on.iter().any(|&runner| runner != Runner::Agx) {
        return Err(Failure::usage("Apple GPU code runs only with `--on agx`"));
    }
    let mut launch = options(arguments, kernel);
    let variants = arguments.faults.variants(if is_machine_code { Runner::Agx } else { Runner::Cpu }, &launch)?;
    load_data(arguments, &mut launch)?;
    let prepare = |variant: Variant, launch| -> Result<_, Failure> {
        let launch = variant.suited(launch, &variants)?;
        Ok(match program {
            Either::Spirv(module) => Dispatch::on(variant.runner, module, launch)?,
            Either::Agx(code) => Dispatch::emulated(code, launch)?,
        })
    };
    let spare = (variants.len() > 1).then(|| launch.clone());
    let mut first = prepare(variants[0], launch)?;
    // A misspelt slot must not cost a long run.
    shown(arguments, &first)?;
    save::check_slots(arguments, &first)?;
    let (expectations, mut sweep, mut warned) = (expectations(arguments, &first)?, Sweep::default(), Vec::new());
    let mut run_one = |dispatch: &mut Dispatch, reference: Option<&Dispatch>| -> Result<(), Diagnostic> {
        warn_once(&dispatch.warnings(), &mut warned);
        let report = progress::show_while(&dispatch.progress(), || dispatch.run())?;
        warn_once(&report.warnings, &mut warned);
        let unmet = expectations.iter().filter_map(|it| dispatch.compare(it, arguments.tolerance).transpose());
        let mut mismatches = unmet.map(|unmet| unmet.map(Fault::Unexpected)).collect::<Result<Vec<_>, _>>()?;
        if let Some(first) = reference {
            mismatches.extend(dispatch.compare_with(first, arguments.tolerance)?.into_iter().map(Fault::Disagreement));
        }
        sweep.add(dispatch, report, mismatches);
        Ok(())
    };
    run_one(&mut first, None)?;
    for (&variant, launch) in variants[1..].iter().zip(std::iter::repeat_n(spare, variants.len() - 1).flatten()) {
        run_one(&mut prepare(variant, launch)?, Some(&first))?;
    }
    Ok((first, sweep))
}

/// The runs of a sweep have much the same warnings.
fn warn_once(warnings: &[Diagnostic], warned: &mut Vec<Diagnostic>) {
    for warning in warnings {
        if !warned.contains(warning) {
            terminal::report(warning);
            warned.push(warning.clone());
        }
    }
}

fn read(arguments: &Arguments, kernel: &mut KernelChoice) -> Result<Input, Failure> {
    let purpose =
        Purpose::Run { traces: !arguments.trace.is_empty(), on_driver: arguments.faults.on.contains(&Runner::Vulkan) };
    let compiled = match arguments.source.read(&arguments.files)? {
        Inputs::Module(input) => return Ok(input),
        Inputs::Source(language, units) => arguments.source.compile(language, &units, purpose, kernel)?,
    };
    for (_, path) in &arguments.save {
        files::check_is_no_input(path, compiled.included.iter().map(PathBuf::as_path)).map_err(Failure::Usage)?;
    }
    Ok(compiled.into_input())
}

fn options(arguments: &Arguments, kernel: KernelChoice) -> Launch {
    let mut launch = arguments.faults.launch();
    (launch.kernel, launch.groups, launch.repeats) = (kernel, arguments.groups, arguments.repeat);
    let (printed, saved) = (arguments.print.iter().map(|print| &print.0), arguments.save.iter().map(|save| &save.0));
    launch.observed = printed.chain(saved).chain(arguments.expect.iter().map(|expect| &expect.0)).cloned().collect();
    launch.traced.clone_from(&arguments.trace);
    launch.vector_path.clone_from(&arguments.vector_path);
    launch.native = arguments.native;
    launch.source_folders =
        arguments.files[0].parent().map(Path::to_owned).into_iter().chain([PathBuf::new()]).collect();
    launch
}

fn load_data(arguments: &Arguments, launch: &mut Launch) -> Result<(), Diagnostic> {
    for (slot, text) in &arguments.bind {
        let data = Data::load(text).map_err(|error| about(&format!("--bind {slot}"), error))?;
        launch.bindings.push((slot.clone(), data));
    }
    launch.push_constants =
        arguments.push.as_deref().map(Data::load).transpose().map_err(|error| about("--push", error))?;
    Ok(())
}

fn expectations(arguments: &Arguments, dispatch: &Dispatch) -> Result<Vec<Expectation>, Diagnostic> {
    let load = |(slot, text): &(String, String)| {
        Data::load(text)
            .and_then(|data| dispatch.expect(slot, data))
            .map_err(|error| about(&format!("--expect {slot}"), error))
    };
    arguments.expect.iter().map(load).collect()
}

fn shown<'a>(arguments: &'a Arguments, dispatch: &'a Dispatch) -> Result<Vec<Shown<'a>>, Diagnostic> {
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
