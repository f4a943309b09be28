//! Listings and statistics of Apple GPU code, as `dis` and `compile` print them.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use lanescope_agx::{Code, Function, ListingStyle, Shader, Stage, Stats, printable};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::{files, terminal};

const NOT_APPLES: &str = "These figures are for the code of Lanescope's compiler, not of Apple's.";

#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub stats: bool,
    pub json: bool,
    /// A terminal gets the comments anyway.
    pub style: ListingStyle,
}

pub(crate) fn print(code: &Code, Form { stats, json, mut style }: Form, output: &Path) -> Result<(), Failure> {
    style.comments |= files::is_standard_stream(output) && io::stdout().is_terminal();
    files::write_with(output, |out| match (json, stats) {
        (true, true) => print_json(code, out, print_stats_fields, is_ours(code).then_some(NOT_APPLES)),
        (true, false) => print_json(code, out, print_instructions_field, None),
        (false, true) => print_table(code, out),
        (false, false) => lanescope_agx::print_listing(code, style, out),
    })?;
    // After the listing, where a terminal still shows them.
    code.warnings.iter().for_each(terminal::report);
    Ok(())
}

fn is_ours(code: &Code) -> bool {
    code.shaders.iter().any(|shader| shader.kernel.is_some())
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
        let owner = match (&shader.kernel, shader.stage) {
            (Some(kernel), _) if code.shaders.len() > 1 => format!("{}: ", printable(&kernel.interface.entry)),
            (None, Some(stage)) if code.shaders.len() > 1 => format!("{} ", stage.name()),
            _ => String::new(),
        };
        let name = function.plain_name();
        writeln!(
            out,
            "{instructions:12} {bytes:7} {registers:10} {stack_bytes:12} {threads_per_core:17}  {owner}{name}"
        )?;
    }
    if is_ours(code) {
        writeln!(out, "{NOT_APPLES}")?;
    }
    out.flush()
}

/// `print_fields` continues each function's object, so that large code is never held as JSON.
fn print_json(
    code: &Code,
    out: &mut dyn Write,
    print_fields: fn(&Shader, &Function, &mut dyn Write) -> io::Result<()>,
    note: Option<&str>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write!(out, "{{")?;
    if is_ours(code) {
        write!(out, r#""compiler":"lanescope","#)?;
    }
    if let Some(note) = note {
        write!(out, r#""note":{},"#, Value::from(note))?;
    }
    write!(out, r#""functions":["#)?;
    for (index, (shader, function)) in functions(code).enumerate() {
        let (name, demangled) = (Value::from(function.name()), Value::from(function.demangled()));
        let (stage, offset) = (Value::from(shader.stage.map(Stage::name)), function.range.start - function.origin);
        let separator = if index == 0 { "" } else { "," };
        write!(out, "{separator}\n{{\"name\":{name},\"demangled\":{demangled},\"stage\":{stage},\"offset\":{offset},")?;
        if let Some(kernel) = &shader.kernel {
            write!(out, r#""kernel":{},"#, Value::from(kernel.interface.entry.as_str()))?;
        }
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
