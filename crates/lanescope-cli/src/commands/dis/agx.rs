//! Listings and statistics of Apple GPU code.

use std::io::{self, BufWriter, IsTerminal, Write};

use lanescope_agx::{Code, Function, ListingStyle, Shader, Stage, Stats};
use serde_json::{Value, json};

use super::Arguments;
use crate::failure::Failure;
use crate::{files, terminal};

pub(super) fn print(mut code: Code, arguments: &Arguments) -> Result<(), Failure> {
    if let Some(flag) = arguments.khronos_flag().or(arguments.style.map(|_| "--style")) {
        return Err(Failure::usage(format!("{flag} shapes a listing of SPIR-V, and this is Apple GPU code")));
    }
    if let Some(name) = &arguments.function {
        code.select(name)?;
    }
    let is_terminal = files::is_standard_stream(&arguments.output) && io::stdout().is_terminal();
    let style =
        ListingStyle { comments: is_terminal || arguments.comment || arguments.demangle, colour: arguments.colour() };
    files::write_with(&arguments.output, |out| match (arguments.json, arguments.stats) {
        (true, true) => print_json(&code, out, print_stats_fields),
        (true, false) => print_json(&code, out, print_instructions_field),
        (false, true) => print_table(&code, out),
        (false, false) => lanescope_agx::print_listing(&code, style, out),
    })?;
    // After the listing, where a terminal still shows them.
    code.warnings.iter().for_each(terminal::report);
    Ok(())
}

fn functions(code: &Code) -> impl Iterator<Item = (&Shader, &Function)> {
    code.shaders.iter().flat_map(|shader| shader.listed().map(move |function| (shader, function)))
}

/// The name comes last, since a C++ one may be very long.
fn print_table(code: &Code, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    writeln!(out, "instructions   bytes  registers  stack bytes  threads per core  function")?;
    for (shader, function) in functions(code) {
        let Stats { instructions, bytes, registers, stack_bytes, threads_per_core } = Stats::of(shader, function);
        let stage =
            shader.stage.filter(|_| code.shaders.len() > 1).map_or(String::new(), |stage| format!("{} ", stage.name()));
        let name = function.plain_name();
        writeln!(
            out,
            "{instructions:12} {bytes:7} {registers:10} {stack_bytes:12} {threads_per_core:17}  {stage}{name}"
        )?;
    }
    out.flush()
}

/// `print_fields` continues each function's object, so that large code is never held as JSON.
fn print_json(
    code: &Code,
    out: &mut dyn Write,
    print_fields: fn(&Shader, &Function, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write!(out, r#"{{"functions":["#)?;
    for (index, (shader, function)) in functions(code).enumerate() {
        let (name, demangled) = (Value::from(function.name()), Value::from(function.demangled()));
        let (stage, offset) = (Value::from(shader.stage.map(Stage::name)), function.range.start - function.origin);
        let separator = if index == 0 { "" } else { "," };
        write!(out, "{separator}\n{{\"name\":{name},\"demangled\":{demangled},\"stage\":{stage},\"offset\":{offset},")?;
        print_fields(shader, function, &mut out)?;
        write!(out, "}}")?;
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}

fn print_stats_fields(shader: &Shader, function: &Function, out: &mut dyn Write) -> io::Result<()> {
    let Stats { instructions, bytes, registers, stack_bytes, threads_per_core } = Stats::of(shader, function);
    write!(out, r#""instructions":{instructions},"bytes":{bytes},"registers":{registers},"#)?;
    write!(out, r#""stack_bytes":{stack_bytes},"threads_per_core":{threads_per_core}"#)
}

fn print_instructions_field(shader: &Shader, function: &Function, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#""rows":["#)?;
    for (index, row) in shader.rows(function.range.clone()).enumerate() {
        let offset = row.offset - function.origin;
        let text = row.instruction().map(|instruction| instruction.text_at(offset));
        let fields = json!({ "offset": offset, "hex": shader.hex(row), "text": text });
        write!(out, "{}\n{fields}", if index == 0 { "" } else { "," })?;
    }
    write!(out, "]")
}
