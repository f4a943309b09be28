//! Which parts of the built-in header a source needs, going by the names that it has.

use std::fmt::Write;

use lanescope_source::preprocess::Interner;

/// The parts are preprocessed apart from the core, so they get the macros of it that they use again.
const MACROS: &str = "#define METAL_FUNC inline __attribute__((always_inline))\n#define FLT_MIN 0x1p-126f\n";

/// What `traits.metal` declares, without the forms that end in `_t` and `_v`.
#[rustfmt::skip]
const TRAITS: &[&str] = &[
    "add_const", "bool_constant", "common_type", "conditional", "conjunction", "decay", "declval", "disjunction",
    "enable_if", "false_type", "forward", "integral_constant", "is_arithmetic", "is_array", "is_base_of", "is_class",
    "is_const", "is_convertible", "is_enum", "is_floating_point", "is_integral", "is_pointer", "is_reference",
    "is_same", "is_scalar", "is_signed", "is_union", "is_unsigned", "is_vector", "is_void", "make_scalar",
    "make_signed", "make_unsigned", "move", "negation", "remove_addrspace", "remove_const", "remove_cv",
    "remove_extent", "remove_pointer", "remove_reference", "remove_volatile", "true_type", "vec_elements",
    "_conjunction", "_disjunction", "__is_valid_simdgroup_type", "make_uniform", "uniform",
];

#[rustfmt::skip]
const MATRICES: &[&str] = &[
    "simdgroup_matrix", "simdgroup_float8x8", "simdgroup_half8x8", "simdgroup_bfloat8x8", "make_filled_simdgroup_matrix",
];

#[rustfmt::skip]
const TEXTURES: &[&str] = &[
    "texture1d", "texture1d_array", "texture2d", "texture2d_array", "texture3d", "texturecube", "texturecube_array",
    "texture_buffer", "texture2d_ms", "texture2d_ms_array", "depth2d", "depth2d_array", "depthcube", "depthcube_array",
    "depth2d_ms", "depth2d_ms_array",
];

#[rustfmt::skip]
const TEXTURE_ATOMICS: &[&str] = &[
    "atomic_load", "atomic_store", "atomic_exchange", "atomic_compare_exchange_weak", "atomic_fetch_add",
    "atomic_fetch_sub", "atomic_fetch_min", "atomic_fetch_max", "atomic_fetch_and", "atomic_fetch_or",
    "atomic_fetch_xor", "atomic_min", "atomic_max",
];

/// The texts to read, in order.
pub(super) fn needed_by(names: &Interner) -> Vec<String> {
    let has = |wanted: &[&str]| wanted.iter().any(|name| names.get(name).is_some());
    let (has_textures, has_sampler, has_matrices) = (has(TEXTURES), has(&["sampler"]), has(MATRICES));
    let has_limits = has(&["numeric_limits", "_numeric_limits_impl"]);
    let has_views = has(&["array_ref", "make_array_ref"]);
    let has_traits = has_limits || has_textures || has_sampler || has_matrices || has_trait(names);
    let parts = [
        (has_traits, include_str!("traits.metal")),
        (has_limits, include_str!("limits.metal")),
        (has_views || has(&["array"]), include_str!("array.metal")),
        (has_views, include_str!("array_ref.metal")),
        (has(&["initializer_list"]), include_str!("list.metal")),
        (has(&["os_log", "os_log_default"]), include_str!("logging.metal")),
        (names.spellings().iter().any(|name| name.starts_with("__metal_")), include_str!("internals.metal")),
        (has_matrices, include_str!("matrix.metal")),
        (has_sampler, include_str!("sampler.metal")),
        (has_textures || has_sampler, include_str!("options.metal")),
        (has_textures && has_sampler, include_str!("sampling.metal")),
        (has_textures, include_str!("textures.metal")),
    ];
    if parts.iter().all(|&(is_needed, _)| !is_needed) {
        return Vec::new();
    }
    let types = TEXTURES.iter().copied().filter(|name| has(&[name]));
    let methods = [has_sampler.then_some("sampling"), has(TEXTURE_ATOMICS).then_some("atomics")];
    let mut macros = MACROS.to_owned();
    for switch in types.chain(methods.into_iter().flatten()) {
        _ = writeln!(macros, "#define _{switch}");
    }
    let needed = parts.into_iter().filter(|&(is_needed, _)| is_needed).map(|(_, source)| source.to_owned());
    std::iter::once(macros).chain(needed).collect()
}

fn has_trait(names: &Interner) -> bool {
    let mut spelling = String::new();
    TRAITS.iter().any(|stem| {
        ["", "_t", "_v"].into_iter().any(|suffix| {
            spelling.clear();
            spelling.extend([stem, suffix]);
            names.get(&spelling).is_some()
        })
    })
}
