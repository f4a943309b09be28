//! The `lanescope` command.

mod agx_output;
#[cfg(feature = "mimalloc")]
#[expect(unsafe_code, reason = "an allocator")]
mod allocator;
mod commands;
mod failure;
mod faults;
mod files;
mod isa;
mod json;
mod kernel;
mod language;
mod memory;
mod shield;
mod stand_ins;
mod terminal;

use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Failure;

const AFTER_HELP: &str = "\
The kind of an input is found from its content, then from its name, and `-` is standard input. An output file is written
whole or not at all. NO_COLOR turns colour off.
Exit status: 0 done, 1 an input was refused, 2 wrong usage, 3 the kernel ran and has findings.

Examples:
  lanescope explore kernel.metal
  lanescope run scale.comp --bind x=f32:1,2,3,4 --print x --check
  lanescope compile scale.comp -o scale.spv
  lanescope run --help";

/// A compiler explorer and toolchain for GPU compute kernels
#[derive(Parser)]
#[command(name = "lanescope", version, after_help = format!("{}\n\n{AFTER_HELP}", stand_ins::summary()))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Edit a kernel in the browser, beside what it compiles to, and run it lane by lane
    Explore(commands::explore::Arguments),
    /// Run a kernel or Apple GPU code on the CPU, and report what is wrong with it
    Run(Box<commands::run::Arguments>),
    /// Run AmberScript files, and report which of them hold
    Test(Box<commands::test::Arguments>),
    /// Compile GLSL, Metal or WGSL to SPIR-V or Apple GPU code, or show a module in another form
    Compile(commands::compile::Arguments),
    /// Show the kernels, buffer layouts and constants of a program
    Reflect(commands::reflect::Arguments),
    /// Print a SPIR-V module or Apple GPU code as a listing
    Dis(commands::dis::Arguments),
    /// Turn a SPIR-V or Apple GPU listing into a binary
    Asm(commands::asm::Arguments),
    /// Link SPIR-V modules into one
    Link(commands::link::Arguments),
    /// Check that a SPIR-V module is valid
    Val(commands::val::Arguments),
    /// List the devices that `--on vulkan` can use
    Devices(commands::devices::Arguments),
    /// Print a script that completes these commands in a shell
    Completions(commands::completions::Arguments),
    /// Print the manual page
    Manual(commands::manual::Arguments),
}

fn main() {
    #[cfg(all(feature = "mimalloc", target_os = "linux", target_env = "gnu"))]
    allocator::prepare();
    let status = run().map_or_else(Failure::report, |()| 0);
    // If the stream is closed, nobody is left to tell.
    let _ = io::stdout().flush();
    // The usual way out has the allocator hand its memory back piece by piece.
    signal_hook::low_level::exit(status.into())
}

fn run() -> Result<(), Failure> {
    let arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|first| first == lanescope_explorer::WORKER_ARGUMENT) {
        memory::use_small_pages();
        lanescope_explorer::work();
    }
    if let Some(outcome) = stand_ins::run(&arguments) {
        return outcome;
    }
    match Arguments::try_parse_from(arguments)?.command {
        Command::Explore(arguments) => commands::explore::run(&arguments),
        Command::Run(arguments) => commands::run::run(&arguments),
        Command::Test(arguments) => commands::test::run(&arguments),
        Command::Reflect(arguments) => commands::reflect::run(&arguments),
        Command::Devices(arguments) => commands::devices::run(&arguments),
        Command::Compile(arguments) => commands::compile::run(&arguments),
        Command::Dis(arguments) => commands::dis::run(&arguments),
        Command::Asm(arguments) => commands::asm::run(&arguments),
        Command::Link(arguments) => commands::link::run(&arguments),
        Command::Val(arguments) => commands::val::run(&arguments),
        Command::Completions(arguments) => commands::completions::run(&arguments, Arguments::command()),
        Command::Manual(_) => commands::manual::run(Arguments::command()),
    }
}
