//! The `lanescope` command.

#![forbid(unsafe_code)]
#![allow(dead_code, reason = "not every part has a user yet")]

mod commands;
mod failure;
mod files;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Failure;

/// A compiler explorer and toolchain for GPU compute kernels
#[derive(Parser)]
#[command(name = "lanescope", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn a SPIR-V listing into a binary
    Asm(commands::asm::Arguments),
}

fn main() -> ExitCode {
    run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Failure> {
    match Arguments::try_parse()?.command {
        Command::Asm(arguments) => commands::asm::run(&arguments),
    }
}
