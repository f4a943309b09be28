//! `spirv-link`

use lanescope_spirv::LinkOptions;

use super::{Flags, StandIn};
use crate::failure::Failure;
use crate::files::{self, Input};

pub(super) const TOOL: StandIn = StandIn {
    name: "spirv-link",
    help: "\
Link SPIR-V binaries into one

Usage: spirv-link [OPTIONS] FILE...

Options:
  -o OUT                     Write to OUT, or `-` for standard output [default: out.spv]
  --create-library           Keep the exports, so that the result can be linked again
  --allow-partial-linkage    Keep the imports that no module exports
  --use-highest-version      Link modules of different SPIR-V versions into one of the highest
  --target-env ENV           Refuse a module that is too new for ENV, such as vulkan1.2, opencl2.0 or spv1.4
  --verify-ids               Check that no id of the result is defined twice, which is always done
  -h, --help                 Print this
  --version                  Print the version

Examples:
  lanescope spirv-link kernel.spv helpers.spv -o program.spv
  lanescope spirv-link --create-library math.spv noise.spv -o library.spv
",
    switches: &["--create-library", "--allow-partial-linkage", "--use-highest-version", "--verify-ids"],
    options: &["-o", "--target-env"],
    run,
};

fn run(flags: &Flags) -> Result<(), Failure> {
    let environment = flags.environment()?;
    if flags.files.is_empty() {
        return Err(flags.wrong("needs an input file").into());
    }
    let mut modules = Vec::new();
    for file in &flags.files {
        let input = Input::read(file)?;
        let module = lanescope_spirv::read_binary(&input.name, &input.bytes)?;
        environment.map_or(Ok(()), |environment| lanescope_spirv::check_version(&module, environment))?;
        modules.push(module);
    }
    let options = LinkOptions {
        knows_simd: false,
        create_library: flags.has("--create-library"),
        allow_partial_linkage: flags.has("--allow-partial-linkage"),
        use_highest_version: flags.has("--use-highest-version"),
    };
    let linked = lanescope_spirv::link(&modules, options)?;
    files::write_words(flags.output("out.spv"), linked.words())
}
