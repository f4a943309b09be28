//! `lanescope asm`

use std::path::PathBuf;

use lanescope_agx::{assemble, assemble_if_recognized};

use crate::failure::Failure;
use crate::files::{self, Input};
use crate::isa::{Either, IsaArgument};
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope asm saxpy.spvasm -o saxpy.spv
  lanescope asm fibonacci.agx --isa agx -o fibonacci.bin")]
pub(crate) struct Arguments {
    /// The listing, or `-` for standard input
    file: PathBuf,
    /// Where the SPIR-V binary or the raw Apple GPU code goes, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    isa: IsaArgument,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let input = Input::read(&arguments.file)?;
    match arguments.isa.read(&input, lanescope_spirv::assemble, assemble, assemble_if_recognized)? {
        Either::Spirv(words) => files::write_words(&arguments.output, &words),
        Either::Agx(assembly) => {
            assembly.warnings.iter().for_each(terminal::report);
            files::write(&arguments.output, &assembly.bytes)
        }
    }
}
