//! `lanescope asm`

use std::path::PathBuf;

use crate::failure::Failure;
use crate::files::{self, Input};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The listing, or `-` for standard input
    file: PathBuf,
    /// Where the binary goes, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let input = Input::read(&arguments.file)?;
    let words = lanescope_spirv::assemble(&input.name, &input.bytes)?;
    files::write(&arguments.output, &lanescope_spirv::to_bytes(&words))
}
