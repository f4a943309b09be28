//! The names of built-in types, and of the parts of Metal that we lack.

use crate::program::{Scalar, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinType {
    Type(Type),
    Template(BuiltinTemplate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltinTemplate {
    /// `vec<T, N>`
    Vector,
    /// `packed_vec<T, N>`
    PackedVector,
    /// `matrix<T, Columns, Rows = Columns>`
    Matrix,
    /// `atomic<T>`
    Atomic,
}

impl BuiltinTemplate {
    pub(crate) fn name(self) -> &'static str {
        ["vec", "packed_vec", "matrix", "atomic"][self as usize]
    }
}

/// A name that Apple's headers declare and we do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Missing {
    /// A plural, such as "tensors".
    pub feature: &'static str,
    pub is_type: bool,
    pub is_template: bool,
}

/// These are in the global namespace and in `metal`.
pub(crate) fn find_type(name: &str) -> Option<BuiltinType> {
    let template = |template| Some(BuiltinType::Template(template));
    let scalar = match name {
        "vec" => return template(BuiltinTemplate::Vector),
        "packed_vec" => return template(BuiltinTemplate::PackedVector),
        "matrix" => return template(BuiltinTemplate::Matrix),
        "atomic" | "_atomic" => return template(BuiltinTemplate::Atomic),
        "nullptr_t" => return Some(BuiltinType::Type(Type::Null)),
        "int8_t" => Scalar::Schar,
        "uint8_t" => Scalar::Uchar,
        "int16_t" => Scalar::Short,
        "uint16_t" => Scalar::Ushort,
        "int32_t" => Scalar::Int,
        "uint32_t" => Scalar::Uint,
        "int64_t" | "ptrdiff_t" | "intptr_t" => Scalar::Long,
        "uint64_t" | "size_t" | "uintptr_t" => Scalar::Ulong,
        _ => return composed(name).map(BuiltinType::Type),
    };
    Some(BuiltinType::Type(Type::Scalar(scalar)))
}

/// A scalar's name with a prefix, sizes or both.
fn composed(name: &str) -> Option<Type> {
    let prefixes = ["packed_", "atomic_", "simd_", "vector_", "matrix_", ""];
    let (prefix, rest) = prefixes.into_iter().find_map(|prefix| Some((prefix, name.strip_prefix(prefix)?)))?;
    let (scalar, sizes) =
        Scalar::ALL.into_iter().find_map(|scalar| Some((scalar, rest.strip_prefix(scalar.name())?)))?;
    Some(match (prefix, sizes.as_bytes()) {
        ("", []) => Type::Scalar(scalar),
        ("atomic_", []) if scalar.has_atomics() => Type::Atomic(scalar),
        ("" | "packed_" | "simd_" | "vector_", &[length @ b'2'..=b'4']) => {
            Type::Vector { scalar, length: length - b'0', is_packed: prefix == "packed_" }
        }
        ("" | "simd_" | "matrix_", &[columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4']) if scalar.is_float() => {
            Type::Matrix { scalar, columns: columns - b'0', rows: rows - b'0' }
        }
        _ => return None,
    })
}

pub(crate) fn find_missing(name: &str) -> Option<Missing> {
    let other = |feature| Some(Missing { feature, is_type: false, is_template: false });
    let ty = |feature| Some(Missing { feature, is_type: true, is_template: false });
    let template = |feature| Some(Missing { feature, is_type: true, is_template: true });
    match name {
        _ if name.starts_with("__metal_") || name.starts_with("__METAL_") => other("the internals of Apple's headers"),
        "imageblock" | "imageblock_slice" => template("image blocks"),
        "tensor" | "cooperative_tensor" | "extents" | "dextents" => template("tensors"),
        "mpp" | "tensor_ops" => other("tensors"),
        "raytracing" => other("ray tracing and its types"),
        "ray" | "instance_acceleration_structure" | "primitive_acceleration_structure" => {
            ty("ray tracing and its types")
        }
        "acceleration_structure"
        | "intersector"
        | "intersection_query"
        | "intersection_result"
        | "intersection_function_table" => template("ray tracing and its types"),
        "visible_function_table" => template("visible function tables"),
        "mesh" | "patch_control_point" | "interpolant" => template("graphics stages"),
        "mesh_grid_properties" => ty("graphics stages"),
        "dfdx" | "dfdy" | "fwidth" | "discard_fragment" | "get_sample_position" | "get_num_samples" => {
            other("graphics stages")
        }
        "command_buffer" | "compute_command" | "render_command" | "compute_pipeline_state" => {
            ty("indirect command buffers")
        }

        _ => None,
    }
}
