//! `--auto-map-bindings` and the shifts of bindings.
//!
//! Each resource that the program uses and that has no binding gets the lowest free one in its set, from its shift on.
//! An array takes one binding.

use lanescope_source::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::{block_of, declared_at};
use super::usage::used_variables;
use crate::limits::LAST_BINDING;
use crate::options::{Options, Resource};
use crate::tree::{OpaqueKind, Storage, Tree, Type, Unit, Variable, VariableId};

struct Request {
    variable: VariableId,
    set: Option<u32>,
    shift: u32,
    /// With the shift.
    binding: Option<u32>,
}

pub(crate) fn map_bindings(tree: &mut Tree, program: &Unit, options: &Options) -> Result<(), Diagnostic> {
    if !options.auto_map_bindings && options.binding_shifts.is_empty() {
        return Ok(());
    }
    let mut requests: Vec<_> = program.globals.iter().filter_map(|&global| request(tree, global, options)).collect();
    if options.auto_map_bindings {
        fill_in(&mut requests, &used_variables(tree, program, options));
    }
    if let Some(request) = requests.iter().find(|request| request.binding > Some(LAST_BINDING)) {
        let at = declared_at(tree, &tree[request.variable]);
        let message = format!("with its shift of {}, this binding is above {LAST_BINDING}", request.shift);
        return Err(tree.sources.diagnostic(Severity::Error, message, at, at).with_note("use a smaller shift"));
    }
    let bindings: FxHashMap<_, _> = requests.iter().map(|request| (request.variable, request.binding)).collect();
    for variable in tree.variables.keys() {
        if let Some(&binding) = bindings.get(&tree.linkage.first_declaration(variable)) {
            tree[variable].qualifier.layout = tree.changed_layout(tree[variable].qualifier.layout, |layout| {
                layout.set = layout.set.or(Some(0));
                layout.binding = binding;
            });
        }
    }
    Ok(())
}

fn request(tree: &Tree, variable: VariableId, options: &Options) -> Option<Request> {
    let (resource, layout) = (resource(tree, &tree[variable])?, tree[tree[variable].qualifier.layout]);
    let shift_for = |set| options.binding_shifts.iter().rfind(|shift| (shift.resource, shift.set) == (resource, set));
    // As in glslang, a shift of 0 for one set does not override that for all.
    let own = shift_for(layout.set.or(Some(0))).filter(|shift| shift.amount > 0);
    let shift = own.or(shift_for(None)).map_or(0, |shift| shift.amount);
    Some(Request { variable, set: layout.set, shift, binding: layout.binding.map(|it| it.saturating_add(shift)) })
}

fn resource(tree: &Tree, variable: &Variable) -> Option<Resource> {
    match (variable.qualifier.storage, tree[tree.innermost(variable.ty)]) {
        _ if tree[variable.qualifier.layout].is_push_constant || tree[variable.qualifier.layout].is_in_heap => None,
        (Storage::Uniform, Type::Opaque(opaque)) => Some(match opaque.kind {
            OpaqueKind::Combined => Resource::CombinedSampler,
            OpaqueKind::Texture => Resource::Texture,
            OpaqueKind::Image => Resource::Image,
            OpaqueKind::Sampler => Resource::Sampler,
        }),
        (Storage::Uniform, Type::Struct(_) | Type::AccelerationStructure | Type::Tensor(..)) => {
            Some(Resource::UniformBlock)
        }
        (Storage::Buffer, _) => block_of(tree, variable).map(|_| Resource::Buffer),
        _ => None,
    }
}

fn fill_in(requests: &mut [Request], used: &FxHashSet<VariableId>) {
    // As in glslang, those that state their set choose first.
    requests.sort_by_key(|request| request.set.is_none());
    let mut taken: FxHashSet<_> = requests.iter().filter_map(|it| Some((it.set.unwrap_or(0), it.binding?))).collect();
    let mut untried = FxHashMap::default();
    for request in requests.iter_mut().filter(|request| request.binding.is_none() && used.contains(&request.variable)) {
        let set = request.set.unwrap_or(0);
        let candidates = untried.entry((set, request.shift)).or_insert(request.shift..=u32::MAX);
        request.binding = candidates.find(|&binding| taken.insert((set, binding))).or(Some(u32::MAX));
    }
}
