//! Formulas for the scalar operations that a GPU lacks, in terms of those that it has.
//!
//! The formulas expect this of the [basic](is_basic) operations:
//!
//! - `f32` arithmetic and comparisons may flush denormals, while `Select` and `Bitcast` only move bits;
//! - `1 / x`, `Exp2`, `Log2` and `InverseSqrt` are cheap, and may be off by a unit in the last place;
//! - a product may be fused with the sum that it feeds, unless it is [`Op::Rounded`].
//!
//! Integer operations, conversions and the float functions whose result is exact give the bits that
//! [`scalar`](crate::scalar) defines, for denormals too. Arithmetic on `f64` is left as it is.
//!
//! The polynomials are minimax fits for the ranges that their comments name. `tests/formulas/floats.rs` bounds the
//! error of each function.

mod constant_division;
mod conversion;
mod division;
mod exact;
mod exponential;
mod float;
mod integer;
mod power;
mod range;
mod real;
mod special;
mod trigonometry;

use smallvec::SmallVec;

use crate::builder::{Builder, fold};
use crate::passes::{remove_dead_code, rewrite};
use crate::scalar::ScalarOp as S;
use crate::{Function, Op, Type, Value};

/// Replaces every scalar operation that is neither [basic](is_basic) nor on doubles.
pub fn expand(function: &mut Function) {
    rewrite(function, |b, _, node| match node.op {
        Op::Scalar(op) => formula(b, op, &node.args, node.ty),
        _ => None,
    });
    remove_dead_code(function);
}

/// Whether a back end must provide this operation itself.
pub fn is_basic(op: S, args: &[Type], result: Type) -> bool {
    use Type::{Bool, F16, F32, I8, I16, I32, I64, Ptr};
    let Some(&ty) = args.first() else { return false };
    match op {
        S::Select | S::Bitcast | S::Advance | S::Eq | S::Ne | S::UConvert | S::SConvert | S::ULt | S::ULe => true,
        S::And | S::Or | S::Xor => ty == Bool || ty.is_int(),
        S::SLt | S::SLe => ty != I8 && (ty.is_int() || ty == Ptr),
        S::Add | S::Sub | S::Mul | S::Shl | S::LShr | S::AShr => matches!(ty, I16 | I32 | I64),
        S::UMin | S::UMax | S::SMin | S::SMax => matches!(ty, I16 | I32),
        S::UMulHigh | S::SMulHigh | S::PopCount | S::LeadingZeros | S::TrailingZeros | S::BitReverse => ty == I32,
        S::FAdd | S::FSub | S::FMul | S::Fma | S::FNeg | S::FAbs | S::FMin | S::FMax | S::FDiv | S::Sqrt => {
            matches!(ty, F16 | F32)
        }
        S::InverseSqrt | S::Floor | S::Ceil | S::Trunc | S::RoundEven | S::Exp2 | S::Log2 => matches!(ty, F16 | F32),
        S::FEq | S::FNe | S::FLt | S::FLe | S::FConvert => matches!((ty, result), (F16 | F32, Bool | F16 | F32)),
        S::Sin | S::Cos => ty == F32,
        S::UToF | S::SToF => matches!((ty, result), (I8 | I16 | I32, F16 | F32)),
        S::FToU | S::FToS => matches!((ty, result), (F16 | F32, I16 | I32)),
        _ => false,
    }
}

/// The value that replaces an operation, or `None` if it stays.
pub fn formula(b: &Builder, op: S, args: &[Value], result: Type) -> Option<Value> {
    let types: SmallVec<[Type; 3]> = args.iter().map(|&arg| b.ty(arg)).collect();
    if is_basic(op, &types, result) {
        return None;
    }
    let folded = fold(&b.function(), op, result, args);
    if let Some(bits) = folded {
        return Some(b.int(result, bits));
    }
    if result == Type::F64 || types.contains(&Type::F64) {
        return without_double(b, op, args[0], result);
    }
    match op {
        S::UToF | S::SToF | S::FToU | S::FToS | S::UToFRounded(_) | S::SToFRounded(_) => {
            conversion::formula(b, op, args[0], result)
        }
        _ if types[0].is_int() => integer::formula(b, op, args),
        _ => float::formula(b, op, args, result),
    }
}

/// A conversion with a directed rounding starts from a double, which is dead once it starts from the narrower float.
fn without_double(b: &Builder, op: S, wide: Value, to: Type) -> Option<Value> {
    let S::FConvertRounded(rounding) = op else { return None };
    let source = b.function().made_by(S::FConvert, wide)?[0];
    (to != Type::F64 && b.ty(source) != Type::F64).then(|| conversion::round_float(b, source, to, rounding))
}

/// Emits an operation that need not be basic.
fn apply(b: &Builder, op: S, args: &[Value], result: Type) -> Value {
    formula(b, op, args, result).unwrap_or_else(|| b.emit(Op::Scalar(op), result, args))
}
