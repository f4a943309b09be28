//! Which entry points go into the module.
//!
//! Two things are carried past naga by *stand-ins*, empty entry points that are never written: the workgroup sizes,
//! since it refuses subgroup built-ins in a workgroup of two dimensions, and the buffers that no kernel uses, which it
//! would drop although a launch may bind them.

use std::collections::{HashMap, HashSet};
use std::mem;

use lanescope_launch::list;
use naga::{AddressSpace, EntryPoint, Expression, Function, Module, ShaderStage, Span};

use super::source::Source;
use crate::{Diagnostic, Severity};

/// Starts the name of a stand-in. No name in a source can.
const STAND_IN: char = ' ';

pub(super) fn set_sizes_aside(module: &mut Module) {
    let kernels = module.entry_points.iter_mut().filter(|entry| entry.stage == ShaderStage::Compute);
    let stand_ins = kernels.map(|kernel| EntryPoint {
        workgroup_size: mem::replace(&mut kernel.workgroup_size, [1; 3]),
        workgroup_size_overrides: kernel.workgroup_size_overrides.take(),
        ..stand_in(&kernel.name, Function::default())
    });
    let stand_ins: Vec<_> = stand_ins.collect();
    module.entry_points.extend(stand_ins);
}

/// Removes the stand-ins. They come last, so what validation has found out about the kernels stays true.
pub(super) fn restore_sizes(module: &mut Module) {
    let first = module.entry_points.partition_point(|entry| !is_stand_in(entry));
    let stand_ins = module.entry_points.split_off(first);
    for (kernel, stand_in) in module.entry_points.iter_mut().zip(stand_ins) {
        kernel.workgroup_size = stand_in.workgroup_size;
    }
}

/// The name in the source of an entry point, or of the one that it stands in for.
pub(super) fn source_name(name: &str) -> &str {
    name.trim_start_matches(STAND_IN)
}

/// Keeps the named kernel, or else all of them, and gives the warnings.
pub(super) fn choose(source: &Source, module: &mut Module, name: Option<&str>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let is_meant = |entry: &EntryPoint| name.is_none_or(|name| source_name(&entry.name) == name);
    let own = module.entry_points.iter().filter(|entry| !is_stand_in(entry));
    let (kernels, others): (Vec<_>, Vec<_>) = own.partition(|entry| entry.stage == ShaderStage::Compute);
    let mut warnings = Vec::new();
    let has_kernel = kernels.iter().any(|kernel| is_meant(kernel));
    match (others.iter().find(|other| is_meant(other)), name) {
        (Some(other), _) if has_kernel => {
            warnings.push(other_stage(source, other).with_note("the module has only the kernels"));
        }
        (Some(other), _) => return Err(other_stage(source, other)),
        (None, _) if has_kernel => {}
        (None, Some(name)) => return Err(no_such_kernel(source, name, &kernels)),
        (None, None) => warnings.push(source.error("the file has no `@compute` function, so the module is empty")),
    }
    for warning in &mut warnings {
        warning.severity = Severity::Warning;
    }
    module.entry_points.retain(|entry| entry.stage == ShaderStage::Compute && is_meant(entry));
    if has_kernel {
        keep_buffers(module);
    }
    Ok(warnings)
}

fn other_stage(source: &Source, entry: &EntryPoint) -> Diagnostic {
    let stage = match entry.stage {
        ShaderStage::Vertex => "vertex",
        ShaderStage::Fragment => "fragment",
        ShaderStage::Task => "task",
        ShaderStage::Mesh => "mesh",
        _ => "ray tracing",
    };
    let name = source.functions().find(|&index| source.token(index) == entry.name).map(|index| source.tokens[index]);
    source.error_at(name, format!("`{}` is a {stage} shader, and only compute shaders are supported", entry.name))
}

fn no_such_kernel(source: &Source, name: &str, kernels: &[&EntryPoint]) -> Diagnostic {
    let names = kernels.iter().map(|kernel| kernel.name.as_str());
    let offered =
        if kernels.is_empty() { "none".to_owned() } else { list(names.clone().map(|name| format!("`{name}`"))) };
    let error = source.error(format!("the file has no kernel `{name}`; it has {offered}"));
    match lanescope_source::nearest(name, names) {
        _ if source.functions().any(|index| source.token(index) == name) => {
            error.with_note(format!("`{name}` is a function without `@compute`"))
        }
        Some(near) => error.with_note(format!("did you mean `{near}`?")),
        None => error,
    }
}

/// Kernels may give one binding different meanings. Such a variable is kept only if a chosen kernel uses it.
fn keep_buffers(module: &mut Module) {
    let mut by_binding = HashMap::new();
    let mut shared = HashSet::new();
    for (handle, variable) in module.global_variables.iter() {
        if let Some(earlier) = variable.binding.as_ref().and_then(|binding| by_binding.insert(binding, handle)) {
            shared.extend([earlier, handle]);
        }
    }
    let mut function = Function::default();
    for (handle, variable) in module.global_variables.iter() {
        if matches!(variable.space, AddressSpace::Storage { .. } | AddressSpace::Uniform) && !shared.contains(&handle) {
            let mention = function.expressions.append(Expression::GlobalVariable(handle), Span::UNDEFINED);
            function.named_expressions.insert(mention, String::new());
        }
    }
    module.entry_points.push(stand_in("", function));
}

fn stand_in(kernel: &str, function: Function) -> EntryPoint {
    EntryPoint {
        name: format!("{STAND_IN}{kernel}"),
        stage: ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size: [1; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    }
}

fn is_stand_in(entry: &EntryPoint) -> bool {
    entry.name.starts_with(STAND_IN)
}
