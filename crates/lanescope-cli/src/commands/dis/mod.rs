//! `lanescope dis`

mod agx;
mod spirv;

use std::path::PathBuf;

use clap::{ColorChoice, ValueEnum};
use lanescope_source::Colour;

use crate::failure::Failure;
use crate::files::Input;
use crate::isa::{Either, IsaArgument};
use crate::terminal;

/// The flags that shape a Khronos listing, and mean nothing for any other output.
const KHRONOS: &str = "Khronos style";
const DECORATION: &str = "Khronos style and Apple GPU code";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope dis saxpy.spv
  lanescope dis saxpy.spv --style glslang --function main
  lanescope dis archive.bin --stats
  lanescope dis code.bin --isa agx")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Arguments {
    /// SPIR-V, an agx-bin, a Metal binary archive, a shader Mach-O, raw code, a hex dump or a listing, or `-` for standard input
    file: PathBuf,
    /// Where the listing goes
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    isa: IsaArgument,
    /// Whose listing of SPIR-V to print [default: khronos]
    #[arg(long, value_enum)]
    style: Option<Style>,
    /// Print only this function: its name in the source or the listing, or its id
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print the listing or the statistics as one JSON object
    #[arg(long, conflicts_with = "style")]
    json: bool,
    /// For each function of Apple GPU code, print its instructions, bytes, registers, stack and threads per core
    #[arg(long)]
    stats: bool,
    /// Show each instruction's byte offset
    #[arg(long, help_heading = KHRONOS)]
    offsets: bool,
    /// Show ids as numbers, not as names
    #[arg(long, help_heading = KHRONOS)]
    raw_id: bool,
    /// Start every line in the first column
    #[arg(long, help_heading = KHRONOS)]
    no_indent: bool,
    /// Leave out the version, generator and bound
    #[arg(long, help_heading = KHRONOS)]
    no_header: bool,
    /// Head the sections, and show each id's decorations where it is defined. For Apple GPU code, add the comments that a terminal gets
    #[arg(long, help_heading = DECORATION)]
    comment: bool,
    /// Show the C++ names behind mangled ones
    #[arg(long, help_heading = DECORATION)]
    demangle: bool,
    /// Indent blocks by their depth in structured control flow
    #[arg(long, help_heading = KHRONOS)]
    nested_indent: bool,
    /// Colour the listing; `auto` does on a terminal
    #[arg(long, alias = "colour", value_name = "WHEN", default_value_t, help_heading = DECORATION)]
    color: ColorChoice,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Style {
    /// That of spirv-dis
    #[default]
    Khronos,
    /// That of glslang -H
    Glslang,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let other_output = [
        (arguments.json, "--json"),
        (arguments.stats, "--stats"),
        (arguments.style == Some(Style::Glslang), "--style glslang"),
    ];
    if let (Some(flag), Some(other)) =
        (arguments.khronos_flag().or(arguments.decoration_flag()), first_given(&other_output))
    {
        return Err(Failure::usage(format!("{flag} shapes a Khronos listing, so it cannot go with {other}")));
    }
    let input = Input::read(&arguments.file)?;
    let read =
        arguments.isa.read(&input, lanescope_spirv::read, lanescope_agx::read, lanescope_agx::read_if_recognized)?;
    drop(input);
    match read {
        Either::Spirv(module) => spirv::print(&module, arguments),
        Either::Agx(code) => agx::print(code, arguments),
    }
}

impl Arguments {
    fn khronos_flag(&self) -> Option<&'static str> {
        first_given(&[
            (self.offsets, "--offsets"),
            (self.raw_id, "--raw-id"),
            (self.no_indent, "--no-indent"),
            (self.no_header, "--no-header"),
            (self.nested_indent, "--nested-indent"),
        ])
    }

    /// Listings of Apple GPU code have these too.
    fn decoration_flag(&self) -> Option<&'static str> {
        first_given(&[
            (self.comment, "--comment"),
            (self.demangle, "--demangle"),
            (self.color == ColorChoice::Always, "--color"),
        ])
    }

    fn colour(&self) -> Colour {
        match self.color {
            ColorChoice::Always => Colour::On,
            ColorChoice::Auto => terminal::colour_for_output(&self.output),
            ColorChoice::Never => Colour::Off,
        }
    }
}

fn first_given(flags: &[(bool, &'static str)]) -> Option<&'static str> {
    flags.iter().find_map(|&(given, flag)| given.then_some(flag))
}
