//! `spirv-as`

use lanescope_spirv::{Environment, Numbering};

use super::{Flags, StandIn};
use crate::failure::Failure;
use crate::files::{self, Input};

pub(super) const TOOL: StandIn = StandIn {
    name: "spirv-as",
    help: "\
Turn a Khronos listing into a SPIR-V binary

Usage: spirv-as [OPTIONS] FILE

With `-` for FILE it reads standard input.

Options:
  -o OUT                    Write to OUT, or `-` for standard output [default: out.spv]
  --preserve-numeric-ids    Keep the ids that are numbers, and give names the numbers in between
  --target-env ENV          Give the module the newest version that ENV takes, such as vulkan1.2, opencl2.0 or spv1.4
                            [default: the version in the listing's header, else 1.6]
  -h, --help                Print this
  --version                 Print the version

Examples:
  lanescope spirv-as saxpy.spvasm -o saxpy.spv
  lanescope spirv-as --preserve-numeric-ids --target-env vulkan1.2 saxpy.spvasm
",
    switches: &["--preserve-numeric-ids"],
    options: &["-o", "--target-env"],
    run,
};

fn run(flags: &Flags) -> Result<(), Failure> {
    let version = flags.environment()?.map(Environment::version);
    let [file] = &flags.files[..] else { return Err(flags.wrong("takes exactly one input file").into()) };
    let numbering =
        if flags.has("--preserve-numeric-ids") { Numbering::KeepNumbers } else { Numbering::ByFirstMention };
    let input = Input::read(file)?;
    let words = lanescope_spirv::assemble_clean(&input.name, &input.bytes, numbering, version)?;
    files::write_words(flags.output("out.spv"), &words)
}
