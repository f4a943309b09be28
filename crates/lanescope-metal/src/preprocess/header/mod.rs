//! The built-in header, which every header of the standard library stands for.
//!
//! Its templates would take longer to read than a small kernel. So `#include` gives only the core, and each further
//! part is put behind that afterwards, if the source has one of its names.

mod parts;

use std::ops::Range;

use lanescope_source::preprocess::{self as shared, Dialect, Token};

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

pub(super) fn is_built_in(header: &str) -> bool {
    OTHER_HEADERS.contains(&header)
        || header.strip_prefix("metal_").is_some_and(|name| STANDARD_HEADERS.contains(&name))
}

/// Moves the core from the tokens `core` to the start, since Apple's compiler knows some of it with no `#include`, and
/// adds the parts that the source needs. The user's macros do not reach those.
pub(super) fn complete(text: &mut Text, core: Range<usize>) {
    let tokens = needed_parts(text);
    for (token, _) in &mut text.contraction {
        *token += (tokens.len() + if *token as usize <= core.start { core.len() } else { 0 }) as u32;
    }
    text.tokens[..core.end].rotate_right(core.len());
    text.tokens.splice(core.len()..core.len(), tokens);
}

fn needed_parts(text: &mut Text) -> Vec<Token> {
    let sources = parts::needed_by(&text.names);
    if sources.is_empty() {
        return Vec::new();
    }
    let files: Vec<_> = sources.into_iter().map(|source| text.sources.add_built_in(NAME, source)).collect();
    let options = Options::default();
    let mut host = MetalHost::new(&options, &super::Disk);
    let mut tokens = shared::preprocess(&files, Dialect::Cpp, &mut host, &mut text.names, &mut text.sources).tokens;
    tokens.pop();
    tokens
}
