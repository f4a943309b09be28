//! Integer operations at the widths that a GPU lacks.

use super::range::Sign;
use super::{apply, division};
use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

pub(super) fn formula(b: &Builder, op: S, args: &[Value]) -> Option<Value> {
    let ty = b.ty(args[0]);
    match (op, args) {
        (S::UDiv, &[x, y]) => Some(division::quotient(b, Sign::Unsigned, x, y)),
        (S::SDiv, &[x, y]) => Some(division::quotient(b, Sign::Signed, x, y)),
        (S::URem, &[x, y]) => Some(division::remainder(b, Sign::Unsigned, x, y)),
        (S::SRem, &[x, y]) => Some(division::remainder(b, Sign::Signed, x, y)),
        (S::MulAdd, &[x, y, z]) => Some(apply(b, S::Add, &[apply(b, S::Mul, &[x, y], ty), z], ty)),
        _ if ty == Type::I64 => in_halves(b, op, args),
        _ => Some(widened(b, op, args)),
    }
}

/// An operation on 8 or 16 bits, done in 32.
fn widened(b: &Builder, op: S, args: &[Value]) -> Value {
    let ty = b.ty(args[0]);
    let is_signed = matches!(op, S::SMin | S::SMax | S::SLt | S::SLe | S::AShr | S::SMulHigh);
    let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
    let wide = |index: usize| sign.resize(b, args[index], Type::I32);
    let (x, spare) = (wide(0), 32 - ty.bits());
    let result = match op {
        S::Shl | S::LShr | S::AShr => b.binary(op, x, b.and(b.resize(args[1], Type::I32), ty.bits() - 1)),
        S::UMulHigh | S::SMulHigh => b.lshr(b.mul(x, wide(1)), ty.bits()),
        S::PopCount => b.unary(op, x),
        S::LeadingZeros => b.sub(b.unary(op, x), spare),
        S::TrailingZeros => b.unary(op, b.or(x, 1u32 << ty.bits())),
        S::BitReverse => b.lshr(b.unary(op, x), spare),
        _ => b.binary(op, x, wide(1)),
    };
    if op.is_comparison() { result } else { b.resize(result, ty) }
}

fn in_halves(b: &Builder, op: S, args: &[Value]) -> Option<Value> {
    let x = args[0];
    let of_halves = || split(b, x).map(|half| b.unary(op, half));
    let count = |[first, second]: [Value; 2]| b.resize(b.select(b.eq(first, 32), b.add(second, 32), first), Type::I64);
    Some(match op {
        S::UMin => b.select(b.ult(x, args[1]), x, args[1]),
        S::UMax => b.select(b.ult(x, args[1]), args[1], x),
        S::SMin => b.select(b.slt(x, args[1]), x, args[1]),
        S::SMax => b.select(b.slt(x, args[1]), args[1], x),
        S::UMulHigh => high_product(b, x, args[1]),
        S::SMulHigh => {
            // Read as unsigned, a negative factor is too large by 2^64.
            let excess = |sign_of: Value, other: Value| match b.bits(sign_of) {
                Some(bits) if bits as i64 >= 0 => b.like(x, 0),
                _ => b.select(b.slt(sign_of, 0), other, 0),
            };
            b.sub(b.sub(high_product(b, x, args[1]), excess(x, args[1])), excess(args[1], x))
        }
        S::TrailingZeros => count(of_halves()),
        S::PopCount | S::LeadingZeros | S::BitReverse => {
            let [low, high] = of_halves();
            match op {
                S::PopCount => b.resize(b.add(low, high), Type::I64),
                S::LeadingZeros => count([high, low]),
                _ => join(b, [high, low]),
            }
        }
        _ => return None,
    })
}

/// Long multiplication. A product of two halves has room for two more halves, so no sum overflows.
fn high_product(b: &Builder, x: Value, y: Value) -> Value {
    let halves = |value| split(b, value).map(|half| b.resize(half, Type::I64));
    let ([x_low, x_high], [y_low, y_high]) = (halves(x), halves(y));
    let [_, carry] = halves(b.mul(x_low, y_low));
    let [middle, first_carry] = halves(b.add(b.mul(x_high, y_low), carry));
    let [_, second_carry] = halves(b.add(b.mul(x_low, y_high), middle));
    b.add(b.add(b.mul(x_high, y_high), first_carry), second_carry)
}

/// The low and the high half of 64 bits.
pub(super) fn split(b: &Builder, x: Value) -> [Value; 2] {
    [b.resize(x, Type::I32), b.resize(b.lshr(x, 32), Type::I32)]
}

pub(super) fn join(b: &Builder, [low, high]: [Value; 2]) -> Value {
    b.or(b.resize(low, Type::I64), b.shl(b.resize(high, Type::I64), 32))
}

pub(super) fn negate_if(b: &Builder, condition: Value, x: Value) -> Value {
    b.select(condition, b.negate(x), x)
}

/// The distance from zero, as an unsigned number.
pub(super) fn magnitude(b: &Builder, x: Value) -> Value {
    negate_if(b, b.slt(x, 0), x)
}
