//! `spirv-dis`

use std::io;
use std::path::Path;

use lanescope_source::Colour;
use lanescope_spirv::{KhronosStyle, Module, Selection};

use super::{Flags, StandIn};
use crate::failure::Failure;
use crate::files::{self, Input};
use crate::terminal;

/// An id whose name has more bytes goes by its number.
const LONGEST_NAME: u16 = 256;

pub(super) const TOOL: StandIn = StandIn {
    name: "spirv-dis",
    help: "\
Print a SPIR-V binary, or a hex dump of one, as a listing

Usage: spirv-dis [OPTIONS] [FILE]

Without FILE, or with `-`, it reads standard input.

Options:
  -o OUT              Write to OUT, not to standard output
  --color             Colour standard output even if it is no terminal
  --no-color          Do not colour
  --no-indent         Start every line in the first column
  --no-header         Leave out the version, generator and bound
  --raw-id            Show ids as numbers, not as names
  --offsets           Show each instruction's byte offset
  --comment           Head the sections, and show each id's decorations where it is defined
  --nested-indent     Indent blocks by their depth in structured control flow
  --reorder-blocks    Put blocks in the order of structured control flow
  -h, --help          Print this
  --version           Print the version

Examples:
  lanescope spirv-dis saxpy.spv
  lanescope spirv-dis --raw-id --no-header saxpy.spv -o saxpy.spvasm
",
    switches: &[
        "--color",
        "--no-color",
        "--no-indent",
        "--no-header",
        "--raw-id",
        "--offsets",
        "--comment",
        "--nested-indent",
        "--reorder-blocks",
    ],
    options: &["-o"],
    run,
};

fn run(flags: &Flags) -> Result<(), Failure> {
    let input = match &flags.files[..] {
        [] => Input::read(Path::new("-"))?,
        [file] => Input::read(file)?,
        _ => return Err(flags.wrong("takes only one input file").into()),
    };
    let module = lanescope_spirv::read_binary(&input.name, &input.bytes)?;
    let output = flags.output("-");
    let style = KhronosStyle {
        header: !flags.has("--no-header"),
        indent: !flags.has("--no-indent"),
        raw_ids: flags.has("--raw-id"),
        longest_name: LONGEST_NAME,
        offsets: flags.has("--offsets"),
        comments: flags.has("--comment"),
        demangle: false,
        nest_blocks: flags.has("--nested-indent"),
        reorder_blocks: flags.has("--reorder-blocks"),
        colour: match (files::is_standard_stream(output), flags.last_of(&["--color", "--no-color"])) {
            (true, Some("--color")) => Colour::On,
            (true, None) => terminal::colour_for(&io::stdout()),
            _ => Colour::Off,
        },
    };
    files::write_with(output, |out| lanescope_spirv::print_khronos(&module, &Selection::everything(), style, out))
}

/// The listing that the tool gives with no flags.
pub(super) fn print_plainly(module: &Module, out: &mut dyn io::Write) -> io::Result<()> {
    let style = KhronosStyle { longest_name: LONGEST_NAME, ..KhronosStyle::default() };
    lanescope_spirv::print_khronos(module, &Selection::everything(), style, out)
}
