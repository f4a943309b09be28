//! The built-in header, which every header of the standard library stands for.
//!
//! Its templates would take longer to read than a small kernel. So `#include` gives only the core, and each further
//! part is put behind that afterwards, if the source has one of its names.

use lanescope_source::preprocess::{self as shared, Dialect, Interner};

use super::host::MetalHost;
use crate::Options;
use crate::text::Text;

pub(super) const NAME: &str = "<metal_stdlib>";
pub(super) const CORE: &str = concat!("#pragma once\n", include_str!("macros.metal"), include_str!("types.metal"));

/// The names of the standard headers, each after `metal_`.
#[rustfmt::skip]
const STANDARD_HEADERS: &[&str] = &[
    "stdlib", "array", "assert", "atomic", "command_buffer", "common", "compute", "config", "cooperative_tensor",
    "curves", "extended_vector", "functional", "geometric", "graphics", "imageblocks", "initializer_list", "integer",
    "interpolate", "limits", "logging", "math", "matrix", "mesh", "numeric", "pack", "packed_vector", "pixel",
    "quadgroup", "raytracing", "relational", "simdgroup", "simdgroup_matrix", "tensor", "tessellation", "texture",
    "type_traits", "types", "uniform", "utility", "vertex_value", "visible_function_table",
];

#[rustfmt::skip]
const OTHER_HEADERS: &[&str] = &[
    "simd/simd.h", "simd/vector_types.h", "simd/matrix_types.h", "simd/packed.h", "simd/types.h", "stdbool.h",
    "stddef.h", "stdint.h", "MetalPerformancePrimitives/MetalPerformancePrimitives.h",
];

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

pub(super) fn is_built_in(header: &str) -> bool {
    OTHER_HEADERS.contains(&header)
        || header.strip_prefix("metal_").is_some_and(|name| STANDARD_HEADERS.contains(&name))
}

/// Inserts the parts that the source needs ahead of the token `end`. The user's macros do not reach them.
pub(super) fn complete(text: &mut Text, end: usize) {
    let has_limits = mentions(&text.names, &["numeric_limits", "_numeric_limits_impl"]);
    let parts = [
        (has_limits || mentions(&text.names, TRAITS), include_str!("traits.metal")),
        (has_limits, include_str!("limits.metal")),
        (mentions(&text.names, &["array"]), include_str!("array.metal")),
        (mentions(&text.names, &["initializer_list"]), include_str!("list.metal")),
    ];
    let needed = parts.into_iter().filter(|&(is_needed, _)| is_needed);
    let files: Vec<_> = needed.map(|(_, source)| text.sources.add_built_in(NAME, source.to_owned())).collect();
    if files.is_empty() {
        return;
    }
    let options = Options::default();
    let mut host = MetalHost::new(&options, &super::Disk);
    let mut tokens = shared::preprocess(&files, Dialect::Cpp, &mut host, &mut text.names, &mut text.sources).tokens;
    tokens.pop();
    for (token, _) in text.contraction.iter_mut().filter(|(token, _)| *token as usize >= end) {
        *token += tokens.len() as u32;
    }
    text.tokens.splice(end..end, tokens);
}

fn mentions(names: &Interner, stems: &[&str]) -> bool {
    let mut spelling = String::new();
    stems.iter().any(|stem| {
        ["", "_t", "_v"].into_iter().any(|suffix| {
            spelling.clear();
            spelling.extend([stem, suffix]);
            names.get(&spelling).is_some()
        })
    })
}
