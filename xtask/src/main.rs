//! The chores of the repository. It uses no crate of the product, so that it builds in a moment.

#![forbid(unsafe_code)]
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a chore reports to the terminal")]

mod bench;
mod cargo;
mod dist;
mod fuzz;
mod process;
mod table;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: cargo xtask bench [SUITE...]           time the binary beside its peers
       cargo xtask dist                       make the archive of a release
       cargo xtask fuzz SECONDS [TARGET...]   run each fuzz target for so long

LANESCOPE names a binary to use in place of a fresh release build.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.split_first() {
        Some((chore, suites)) if chore == "bench" => bench::run(suites),
        Some((chore, [])) if chore == "dist" => dist::run(),
        Some((chore, [seconds, targets @ ..])) if chore == "fuzz" => fuzz::run(seconds, targets),
        Some((chore, command)) if chore == process::STOPWATCH => process::stopwatch(command),
        _ => Err(format!("{USAGE}\n\n{}", bench::list()).into()),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
