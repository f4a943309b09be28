//! Other projects' tools, with their own flags and defaults, so that a build can call this program in their place.

mod depfile;
mod flags;
mod glslang;
mod glslc;
mod spirv_as;
mod spirv_dis;
mod spirv_link;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::failure::Failure;
use crate::files;
use flags::Flags;

struct StandIn {
    name: &'static str,
    help: &'static str,
    /// The flags without a value, and those with one.
    switches: &'static [&'static str],
    options: &'static [&'static str],
    run: fn(&Flags) -> Result<(), Failure>,
}

const ALL: [StandIn; 3] = [spirv_dis::TOOL, spirv_as::TOOL, spirv_link::TOOL];

/// The lines about them in the program's help.
pub(crate) fn summary() -> String {
    let names = ALL.map(|tool| tool.name).join(", ");
    let names = format!("{}, {}, {names}", glslang::NAMES.join(", "), glslc::NAME);
    format!(
        "Stand-ins, which take the flags of the tool of that name and also run through a link of that name:\n  {names}"
    )
}

/// Runs the tool that the program is named after, or that its first argument names. None if there is no such tool.
pub(crate) fn run(arguments: &[OsString]) -> Option<Result<(), Failure>> {
    let run_named = |name: &OsStr, rest: &[OsString]| match ALL.iter().find(|tool| tool.name == name) {
        Some(tool) => Some(tool.run(rest)),
        None if name == glslc::NAME => Some(glslc::run(rest)),
        None => glslang::NAMES.iter().any(|&known| known == name).then(|| glslang::run(rest)),
    };
    let (program, rest) = arguments.split_first()?;
    let linked = Path::new(program).file_stem().and_then(|name| run_named(name, rest));
    linked.or_else(|| run_named(rest.first()?, &rest[1..]))
}

impl StandIn {
    fn run(&self, arguments: &[OsString]) -> Result<(), Failure> {
        let flags = Flags::parse(self, arguments)?;
        if flags.has("-h") || flags.has("--help") {
            files::print(self.help)
        } else if flags.has("--version") {
            files::print(&format!("lanescope {}, standing in for {}\n", env!("CARGO_PKG_VERSION"), self.name))
        } else {
            (self.run)(&flags)
        }
    }
}
