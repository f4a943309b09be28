//! WGSL on the command line.

use std::{mem, panic, process};

use lanescope::Diagnostic;
use lanescope::inspect::WGSL_TARGET_FOR_THE_ENGINE;
use lanescope::wgsl::Program;

use super::{Compiled, Job, Purpose};
use crate::failure::Failure;
use crate::terminal;

pub(super) fn compile(Job { mut units, flags, purpose, kernel }: Job) -> Result<Compiled, Failure> {
    if let Some(flag) = flags.given().find(|&flag| flag == "-D" || flag == "-I") {
        let error = Diagnostic::error(format!("`{flag}` is not supported for WGSL, which has no preprocessor"));
        return Err(Failure::Usage(error.with_note("--spec sets an `override`")));
    }
    purpose.refuse_tree()?;
    let (name, unit) = (units[0].name(), units.swap_remove(0));
    let mut program = Program::new(unit.path, unit.bytes);
    if let Some(entry) = &kernel.entry {
        program = program.entry(entry);
    }
    for (key, value) in mem::take(&mut kernel.constants) {
        program = program.constant(&key, &value);
    }
    match &flags.target_env {
        Some(environment) => program = program.target(&environment.name),
        None if !matches!(purpose, Purpose::Module | Purpose::Run { on_driver: true, .. }) => {
            program = program.target(WGSL_TARGET_FOR_THE_ENGINE);
        }
        None => {}
    }
    if flags.debug || matches!(purpose, Purpose::Run { traces: true, .. }) {
        program = program.with_variables();
    } else if purpose.needs_lines() {
        program = program.with_lines();
    }

    let compiled = refusing_on_panic(name.clone(), || program.compile());
    compiled.diagnostics.iter().for_each(terminal::report);
    let module = compiled.module.ok_or(Failure::Reported(1))?;
    let words = module.words().to_vec();
    Ok(Compiled { module: Some(module), overrides: compiled.overrides, ..Compiled::new(name, words) })
}

/// naga may panic on input, and a release build cannot unwind. Nothing has been written yet, so the process may end.
#[expect(clippy::exit, reason = "the alternative is an abort")]
pub(crate) fn refusing_on_panic<T>(name: String, compile: impl FnOnce() -> T) -> T {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let mut error = Diagnostic::error("the compiler has failed on this input").in_file(&name);
        error.notes.extend(panic.payload_as_str().map(str::to_owned));
        terminal::report(&error);
        process::exit(1);
    }));
    let result = compile();
    panic::set_hook(usual);
    result
}
