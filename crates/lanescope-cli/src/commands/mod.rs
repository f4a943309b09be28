//! One module for each subcommand, with its `Arguments` and a `run` function.

pub(crate) mod asm;
