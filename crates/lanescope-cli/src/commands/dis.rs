//! `lanescope dis`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{ColorChoice, ValueEnum};
use lanescope_source::Colour;
use lanescope_spirv::{KhronosStyle, Module, Selection};
use serde_json::json;

use crate::failure::Failure;
use crate::files::{self, Input};
use crate::terminal;

/// The flags that shape a Khronos listing, and mean nothing for any other output.
const KHRONOS: &str = "Khronos style";

#[derive(clap::Args)]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Arguments {
    /// A SPIR-V binary, a hex dump of one or a listing, or `-` for standard input
    file: PathBuf,
    /// Where the listing goes
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Whose listing to print
    #[arg(long, value_enum, default_value_t)]
    style: Style,
    /// Print only this function: its name in the source or the listing, or its id
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print the header and the instructions as one JSON object
    #[arg(long, conflicts_with = "style")]
    json: bool,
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
    /// Head the sections, and show each id's decorations where it is defined
    #[arg(long, help_heading = KHRONOS)]
    comment: bool,
    /// Show the C++ names behind mangled ones
    #[arg(long, help_heading = KHRONOS)]
    demangle: bool,
    /// Indent blocks by their depth in structured control flow
    #[arg(long, help_heading = KHRONOS)]
    nested_indent: bool,
    /// Colour the listing; `auto` does on a terminal
    #[arg(long, alias = "colour", value_name = "WHEN", default_value_t, help_heading = KHRONOS)]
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
    if let Some(flag) = arguments.khronos_flag().filter(|_| arguments.json || arguments.style == Style::Glslang) {
        let other = if arguments.json { "--json" } else { "--style glslang" };
        return Err(Failure::usage(format!("{flag} shapes a Khronos listing, so it cannot go with {other}")));
    }
    let module = Input::read_module(&arguments.file)?;
    let selection = match &arguments.function {
        Some(name) => Selection::function(&module, name)?,
        None => Selection::everything(),
    };
    files::write_with(&arguments.output, |out| match arguments.style {
        _ if arguments.json => print_json(&module, &selection, out),
        Style::Khronos => lanescope_spirv::print_khronos(&module, &selection, arguments.khronos_style(), out),
        Style::Glslang => lanescope_spirv::print_glslang(&module, &selection, out),
    })
}

impl Arguments {
    fn khronos_flag(&self) -> Option<&'static str> {
        let flags = [
            (self.offsets, "--offsets"),
            (self.raw_id, "--raw-id"),
            (self.no_indent, "--no-indent"),
            (self.no_header, "--no-header"),
            (self.comment, "--comment"),
            (self.demangle, "--demangle"),
            (self.nested_indent, "--nested-indent"),
            (self.color == ColorChoice::Always, "--color"),
        ];
        flags.into_iter().find_map(|(given, flag)| given.then_some(flag))
    }

    fn khronos_style(&self) -> KhronosStyle {
        KhronosStyle {
            header: !self.no_header,
            indent: !self.no_indent,
            raw_ids: self.raw_id,
            offsets: self.offsets,
            comments: self.comment,
            demangle: self.demangle,
            nest_blocks: self.nested_indent,
            colour: match self.color {
                ColorChoice::Always => Colour::On,
                ColorChoice::Auto if files::is_standard_stream(&self.output) => terminal::colour_for(&io::stdout()),
                ColorChoice::Auto | ColorChoice::Never => Colour::Off,
            },
            ..KhronosStyle::default()
        }
    }
}

/// One instruction to a line, so that a large module is never held as JSON.
fn print_json(module: &Module, selection: &Selection, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let word = module.generator();
    let generator = json!({ "tool": word >> 16, "name": module.generator_name(), "version": word & 0xffff });
    let (version, bound) = (module.version(), module.bound());
    write!(out, r#"{{"version":"{version}","generator":{generator},"bound":{bound},"instructions":["#)?;
    for (index, instruction) in selection.instructions(module).enumerate() {
        let fields = json!({
            "offset": instruction.offset(),
            "opcode": instruction.opcode(),
            "name": instruction.name(),
            "result_type": instruction.result_type(),
            "result": instruction.result(),
            "operands": instruction.operands(),
            "text": module.instruction_text(instruction.offset()),
        });
        write!(out, "{}\n{fields}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}
