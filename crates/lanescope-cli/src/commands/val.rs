//! `lanescope val`

use std::path::PathBuf;

use lanescope_spirv::Environment;

use crate::failure::Failure;
use crate::files::Input;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A SPIR-V binary, a hex dump of one or a listing, or `-` for standard input
    file: PathBuf,
    /// Also check that the module fits this environment, such as vulkan1.2, opencl2.0 or spv1.4
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    Ok(lanescope_spirv::validate(&Input::read_module(&arguments.file)?, arguments.target_env)?)
}
