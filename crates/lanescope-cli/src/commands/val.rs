//! `lanescope val`

use std::path::PathBuf;

use lanescope_spirv::Environment;

use crate::failure::Failure;
use crate::files::Input;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope val saxpy.spv
  lanescope val saxpy.spvasm --target-env vulkan1.1")]
pub(crate) struct Arguments {
    /// A SPIR-V binary, a hex dump of one, a listing or MLIR, or `-` for standard input
    file: PathBuf,
    /// Also check that the module fits this environment, such as vulkan1.2, opencl2.0 or spv1.4
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let modules = Input::read(&arguments.file)?.to_modules(false)?;
    Ok(modules.iter().try_for_each(|module| lanescope_spirv::validate(module, arguments.target_env))?)
}
