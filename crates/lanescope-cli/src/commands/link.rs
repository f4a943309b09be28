//! `lanescope link`

use std::path::PathBuf;

use lanescope_spirv::LinkOptions;

use crate::failure::Failure;
use crate::files::{self, Input};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope link kernel.spv helpers.spv -o program.spv
  lanescope link math.spv noise.spvasm --create-library -o library.spv")]
#[expect(clippy::struct_excessive_bools, reason = "these are independent flags")]
pub(crate) struct Arguments {
    /// SPIR-V binaries, listings or MLIR
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where the binary goes, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep the exports, so that the result can be linked again
    #[arg(long)]
    create_library: bool,
    /// Keep the imports that no module exports
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Link modules of different SPIR-V versions into one of the highest
    #[arg(long)]
    use_highest_version: bool,
    /// Put the lines of MLIR inputs, and the names of their variables, into the module
    #[arg(short = 'g')]
    debug: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let &Arguments { create_library, allow_partial_linkage, use_highest_version, .. } = arguments;
    let mut modules = Vec::new();
    for file in &arguments.files {
        modules.extend(Input::read(file)?.to_modules(arguments.debug)?);
    }
    let linked = lanescope_spirv::link(
        &modules,
        LinkOptions { create_library, allow_partial_linkage, use_highest_version, knows_simd: true },
    )?;
    files::write_words(&arguments.output, linked.words())
}
