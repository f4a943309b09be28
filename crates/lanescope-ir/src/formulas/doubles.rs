//! Undoes the two detours through `f64` that lowering takes for narrower floats: a conversion with a directed
//! rounding, and OpenCL's `length`. The doubles are then dead.

use super::real::Real;
use super::{conversion, power};
use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Function, Op, Type, Value};

/// The longest vector of SPIR-V has this many components.
const MOST_COMPONENTS: usize = 16;

/// The value of an operation on the double `x`, if it ends such a detour.
pub(super) fn without_doubles(b: &Builder, op: S, x: Value, to: Type) -> Option<Value> {
    match op {
        _ if to == Type::F64 => None,
        S::FConvertRounded(rounding) => {
            let source = narrow_source(&b.function(), x)?;
            Some(conversion::round_float(b, source, to, rounding))
        }
        S::FConvert => {
            let (components, constant) = components(&b.function(), x)?;
            let mut components: Vec<_> = components.into_iter().map(|value| Real::single(b, value)).collect();
            let first = components.pop()?;
            components.extend((constant != 0.0).then(|| first.with(constant.sqrt())));
            let length = if components.is_empty() { first.abs() } else { power::length(first, &components) };
            Some(b.convert(S::FConvert, length.value, to))
        }
        _ => None,
    }
}

/// The narrower float that a double was converted from.
fn narrow_source(function: &Function, wide: Value) -> Option<Value> {
    Some(function.made_by(S::FConvert, wide)?[0]).filter(|&source| function.ty(source) != Type::F64)
}

/// If `length` is that of a vector of narrower floats: its variable components, and the sum of the others' squares.
fn components(function: &Function, length: Value) -> Option<(Vec<Value>, f64)> {
    if let Some(&[only]) = function.made_by(S::FAbs, length) {
        return Some((vec![narrow_source(function, only)?], 0.0));
    }
    let (mut terms, mut components, mut constant) = (function.made_by(S::Sqrt, length)?.to_vec(), Vec::new(), 0.0);
    // A component brings a product, a sum and at most three marks of rounding.
    for _ in 0..5 * MOST_COMPONENTS {
        let Some(term) = terms.pop() else { return Some((components, constant)) };
        let node = &function.nodes[term];
        match (node.op, &node.args[..]) {
            (Op::Rounded | Op::Scalar(S::FAdd), parts) => terms.extend(parts),
            (Op::Scalar(S::FMul), &[x, y]) if x == y => components.push(narrow_source(function, x)?),
            (Op::Const(bits), _) if f64::from_bits(bits).is_nan() || f64::from_bits(bits) >= 0.0 => {
                constant += f64::from_bits(bits);
            }
            _ => return None,
        }
    }
    None
}
