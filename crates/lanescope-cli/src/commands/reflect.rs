//! `lanescope reflect`

use std::io::{self, Write};
use std::path::PathBuf;

use lanescope::Module;
use lanescope::reflect::{Binding, Constant, EntryPoint, Member, Reflection, table};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::kernel::KernelArguments;
use crate::language::{Inputs, Purpose, SourceArguments};
use crate::{files, json};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lanescope reflect particles.comp\n  lanescope reflect kernels.metal --entry softmax --json"
)]
pub(crate) struct Arguments {
    /// Metal, WGSL, MLIR, the units of a GLSL compute shader, SPIR-V in any form, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    kernel: KernelArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut kernel = arguments.kernel.choice();
    if kernel.optnone {
        return Err(Failure::usage("`--optnone` changes code, and `reflect` shows none"));
    }
    let (input, overrides) = match arguments.source.read(&arguments.files)? {
        Inputs::Module(input) => (input, Vec::new()),
        Inputs::Source(language, units) => {
            let mut compiled = arguments.source.compile(language, &units, Purpose::Kernels, &mut kernel)?;
            let overrides = std::mem::take(&mut compiled.overrides);
            (compiled.into_input(), overrides)
        }
    };
    let mut reflection = input.to_module(Module::read)?.reflect(&kernel)?;
    reflection.constants.extend(overrides);
    files::print_with(|out| {
        if arguments.json { json::write_line(out, &object(&reflection)) } else { write(out, &reflection) }
    })
}

fn write(out: &mut dyn Write, reflection: &Reflection) -> io::Result<()> {
    for EntryPoint { name, workgroup_size, shared_bytes, .. } in &reflection.entry_points {
        let size = workgroup_size.map_or("any size".to_owned(), |[x, y, z]| format!("{x} x {y} x {z}"));
        writeln!(out, "kernel `{name}`: workgroups of {size}, {shared_bytes} bytes of shared memory")?;
    }
    for binding in &reflection.bindings {
        let place = match &binding.entry {
            Some(entry) if reflection.entry_points.len() > 1 => format!("argument {} of `{entry}`", binding.binding),
            Some(_) => format!("argument {}", binding.binding),
            None => format!("set {}, binding {}", binding.set, binding.binding),
        };
        write_block(out, &format!("{place}: {}", describe(binding)), &binding.members)?;
    }
    if !reflection.push_constants.is_empty() {
        write_block(out, "push constants", &reflection.push_constants)?;
    }
    for reference in &reflection.references {
        let place = match reference.entry {
            Some(_) => format!("at offset {} of an argument buffer", reference.binding),
            None => format!("at push offset {}", reference.binding),
        };
        write_block(out, &format!("{place}: {}", describe(reference)), &reference.members)?;
    }
    for (index, Constant { id, name, type_name, default, .. }) in reflection.constants.iter().enumerate() {
        let id = id.map(|id| format!(" {id}")).unwrap_or_default();
        let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let default = default.map(|value| format!(" = {value}")).unwrap_or_default();
        writeln!(out, "{}constant{id}: {type_name}{name}{default}", if index == 0 { "\n" } else { "" })?;
    }
    Ok(())
}

fn describe(binding: &Binding) -> String {
    let instance = binding.instance.as_ref().filter(|&instance| *instance != binding.name);
    let is_read_only = binding.kind == "storage buffer" && !binding.is_writable;
    let parts = [
        Some(binding.kind.to_owned()),
        Some(format!(" `{}`", binding.name)).filter(|_| !binding.name.is_empty()),
        instance.map(|instance| format!(" as `{instance}`")),
        binding.dimension.as_ref().map(|dimension| format!(", a {dimension}")),
        binding.format.map(|format| format!(" of {format}")),
        binding.count.map(|count| if count == 0 { ", an array".to_owned() } else { format!(", an array of {count}") }),
        is_read_only.then(|| ", read-only".to_owned()),
        (!binding.is_used).then(|| ", not used".to_owned()),
    ];
    parts.into_iter().flatten().collect()
}

fn write_block(out: &mut dyn Write, heading: &str, members: &[Member]) -> io::Result<()> {
    writeln!(out, "\n{heading}")?;
    table(members).lines().filter(|_| !members.is_empty()).try_for_each(|line| writeln!(out, "  {line}"))
}

fn object(reflection: &Reflection) -> Value {
    let entry = |EntryPoint { name, workgroup_size, shared_bytes, .. }: &EntryPoint| json!({ "name": name, "workgroup_size": workgroup_size, "shared_bytes": shared_bytes });
    let constant = |Constant { id, name, type_name, default, .. }: &Constant| {
        let default = match default {
            Some(value) if type_name == "bool" => json!(value.to_integer() != Some(0)),
            _ => json!(default.map(json::Number)),
        };
        json!({ "id": id, "name": name, "type": type_name, "default": default })
    };
    let reference = |it: &Binding| json!({ "offset": it.binding, "name": it.name, "instance": it.instance, "kind": it.kind, "members": members(&it.members) });
    json!({
        "entry_points": reflection.entry_points.iter().map(entry).collect::<Value>(),
        "bindings": reflection.bindings.iter().map(binding).collect::<Value>(),
        "push_constants": members(&reflection.push_constants),
        "references": reflection.references.iter().map(reference).collect::<Value>(),
        "spec_constants": reflection.constants.iter().map(constant).collect::<Value>(),
    })
}

fn binding(it: &Binding) -> Value {
    without_nulls(json!({
        "set": it.set, "binding": it.binding, "name": it.name, "instance": it.instance, "kind": it.kind, "count": it.count,
        "dimension": it.dimension, "format": it.format,
        "writable": it.is_writable, "used": it.is_used, "entry": it.entry, "size": it.size, "members": members(&it.members),
    }))
}

fn members(all: &[Member]) -> Value {
    let member = |it: &Member| {
        without_nulls(json!({
            "name": it.name, "type": it.type_name, "offset": it.offset, "size": it.size, "stride": it.stride,
            "matrix_stride": it.matrix_stride, "row_major": it.matrix_stride.map(|_| it.is_row_major),
            "members": (!it.members.is_empty()).then(|| members(&it.members)),
        }))
    };
    all.iter().map(member).collect()
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}
