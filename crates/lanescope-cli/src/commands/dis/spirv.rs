//! Listings of SPIR-V.

use std::io::{self, BufWriter, Write};

use lanescope_spirv::{KhronosStyle, Module, Selection};
use serde_json::json;

use super::{Arguments, Style};
use crate::failure::Failure;
use crate::files;

pub(super) fn print(module: &Module, arguments: &Arguments) -> Result<(), Failure> {
    if arguments.stats {
        return Err(Failure::usage("--stats measures Apple GPU code, and this is SPIR-V"));
    }
    let selection = match &arguments.function {
        Some(name) => Selection::function(module, name)?,
        None => Selection::everything(),
    };
    files::write_with(&arguments.output, |out| match arguments.style.unwrap_or_default() {
        _ if arguments.json => print_json(module, &selection, out),
        Style::Khronos => lanescope_spirv::print_khronos(module, &selection, khronos_style(arguments), out),
        Style::Glslang => lanescope_spirv::print_glslang(module, &selection, out),
    })
}

fn khronos_style(arguments: &Arguments) -> KhronosStyle {
    KhronosStyle {
        header: !arguments.no_header,
        indent: !arguments.no_indent,
        raw_ids: arguments.raw_id,
        offsets: arguments.offsets,
        comments: arguments.comment,
        demangle: arguments.demangle,
        nest_blocks: arguments.nested_indent,
        colour: arguments.colour(),
        ..KhronosStyle::default()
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
