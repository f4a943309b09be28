//! Turns a crash in code that is not ours into a message: in a Vulkan driver, and in naga.

use std::process::{self, Command};
use std::{env, panic};

use lanescope::Diagnostic;
use lanescope::run::Runner;

use crate::failure::Failure;
use crate::terminal;

/// Marks the inner process. Set it yourself to have a debugger see the crash.
const INNER: &str = "LANESCOPE_DRIVER_IN_PROCESS";

pub(crate) fn if_driver_among(runners: &[Runner], work: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    if runners.contains(&Runner::Vulkan) { from_driver(work) } else { work() }
}

/// Runs the command again in a process of its own. It does the work here if this is the inner process, or if no other can be started.
pub(crate) fn from_driver(work: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    if env::var_os(INNER).is_some() {
        end_with_parent();
        return work();
    }
    let inner =
        env::current_exe().and_then(|path| Command::new(path).args(env::args_os().skip(1)).env(INNER, "1").status());
    let Ok(status) = inner else { return work() };
    match status.code() {
        Some(0) => Ok(()),
        Some(code @ 1..=3) => Err(Failure::Reported(code as u8)),
        _ => Err(Diagnostic::error(format!("the Vulkan driver has crashed ({status})"))
            .with_note("if `--on cpu --check` finds nothing in this launch, the fault is probably the driver's")
            .into()),
    }
}

/// A kernel that never ends must not outlive a parent that is killed.
fn end_with_parent() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL);
}

/// naga may panic on input, and a release build cannot unwind. Nothing has been written yet, so the process may end.
#[expect(clippy::exit, reason = "the alternative is an abort")]
pub(crate) fn from_panic<T>(name: &str, compile: impl FnOnce() -> T) -> T {
    let (name, usual) = (name.to_owned(), panic::take_hook());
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
