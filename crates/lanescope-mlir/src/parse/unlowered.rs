//! What to say of other dialects inside a `spirv.module`.

use crate::error::Error;

/// The dialects for which MLIR has a pass called `convert-DIALECT-to-spirv`.
const CONVERTIBLE: [&str; 12] =
    ["arith", "cf", "complex", "func", "gpu", "index", "math", "memref", "scf", "tensor", "ub", "vector"];

pub(super) fn operation(name: &str, at: u32) -> Error {
    let dialect = match name.split_once('.') {
        Some((dialect, _)) => dialect,
        None if matches!(name, "return" | "call" | "unrealized_conversion_cast") => "func",
        None => return Error::new(at, format!("expected an operation, not `{name}`")),
    };
    let cure = match dialect {
        _ if name.ends_with("unrealized_conversion_cast") => {
            "lower what is left on both sides of it, then run the pass `reconcile-unrealized-casts`".to_owned()
        }
        "spv" => return Error::new(at, format!("`{name}` has the prefix of MLIR 15 and older; it is now `spirv.`")),
        "affine" => "run the pass `lower-affine`, then `convert-scf-to-spirv`".to_owned(),
        "linalg" => "run the pass `convert-linalg-to-loops`, then `convert-scf-to-spirv`".to_owned(),
        _ if CONVERTIBLE.contains(&dialect) => format!("run the pass `convert-{dialect}-to-spirv`"),
        _ => format!("run the pass that converts `{dialect}` to SPIR-V"),
    };
    Error::new(at, format!("`{name}` has not been lowered to the spirv dialect: {cure}"))
}

/// None if the name is no type of MLIR's own.
pub(super) fn ty(name: &str, at: u32) -> Option<Error> {
    let pass = match name {
        "index" => "convert-index-to-spirv",
        "memref" => "convert-memref-to-spirv",
        "complex" => "convert-complex-to-spirv",
        "tensor" => "convert-tensor-to-spirv",
        "vector" => "convert-vector-to-spirv",
        _ => return None,
    };
    Some(Error::new(at, format!("this `{name}` type has not been lowered to the spirv dialect: run the pass `{pass}`")))
}
