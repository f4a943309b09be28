//! Operators on constants. Where GLSL leaves a result undefined, it is the one that glslang gives.

use std::cmp::Ordering;

use super::{Values, spread};
use crate::tree::{BinaryOp, UnaryOp, Value};

pub(crate) fn unary(op: UnaryOp, values: &[Value]) -> Values {
    let one = |&value: &Value| match op {
        UnaryOp::LogicalNot => Value::bool(!value.as_bool()),
        UnaryOp::BitwiseNot => Value::integer(value.scalar, !value.as_u64()),
        _ if value.scalar.is_float() => Value::float(value.scalar, -value.as_f64()),
        _ => Value::integer(value.scalar, value.as_u64().wrapping_neg()),
    };
    values.iter().map(one).collect()
}

/// `count` is the number of components of the result.
pub(crate) fn binary(op: BinaryOp, left: &[Value], right: &[Value], count: usize) -> Values {
    let are_equal = || left.iter().zip(right).all(|(&left, &right)| compare(left, right) == Some(Ordering::Equal));
    match op {
        BinaryOp::Equal => [Value::bool(are_equal())][..].into(),
        BinaryOp::NotEqual => [Value::bool(!are_equal())][..].into(),
        BinaryOp::MatrixTimesMatrix | BinaryOp::MatrixTimesVector | BinaryOp::VectorTimesMatrix => {
            product(left, right, count)
        }
        _ => (0..count).map(|index| component(op, spread(left, index), spread(right, index))).collect(),
    }
}

pub(super) fn compare(left: Value, right: Value) -> Option<Ordering> {
    match left.scalar {
        scalar if scalar.is_float() => left.as_f64().partial_cmp(&right.as_f64()),
        scalar if scalar.is_signed() => Some(left.as_i64().cmp(&right.as_i64())),
        _ => Some(left.as_u64().cmp(&right.as_u64())),
    }
}

/// A vector is a row on the left and a column on the right. The three counts of components tell all the sizes.
fn product(left: &[Value], right: &[Value], count: usize) -> Values {
    let inner = (left.len() * right.len() / count).isqrt();
    let rows = left.len() / inner;
    let cell = |at: usize| {
        let terms = (0..inner).map(|k| left[k * rows + at % rows].as_f64() * right[at / rows * inner + k].as_f64());
        Value::float(left[0].scalar, terms.fold(0.0, |sum, term| sum + term))
    };
    (0..count).map(cell).collect()
}

pub(super) fn component(op: BinaryOp, left: Value, right: Value) -> Value {
    let order = compare(left, right);
    match op {
        BinaryOp::Equal => Value::bool(order == Some(Ordering::Equal)),
        BinaryOp::NotEqual => Value::bool(order != Some(Ordering::Equal)),
        BinaryOp::Less => Value::bool(order == Some(Ordering::Less)),
        BinaryOp::Greater => Value::bool(order == Some(Ordering::Greater)),
        // So these two hold for a NaN.
        BinaryOp::LessEqual => Value::bool(order != Some(Ordering::Greater)),
        BinaryOp::GreaterEqual => Value::bool(order != Some(Ordering::Less)),
        _ if left.scalar.is_float() => Value::float(left.scalar, float(op, left.as_f64(), right.as_f64())),
        _ => Value::integer(left.scalar, integer(op, left, right)),
    }
}

fn float(op: BinaryOp, left: f64, right: f64) -> f64 {
    match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        // The sign of a zero divisor does not count.
        BinaryOp::Divide if right == 0.0 && left.abs() > 0.0 => f64::INFINITY.copysign(left),
        BinaryOp::Divide if right == 0.0 => f64::NAN,
        BinaryOp::Divide => left / right,
        _ => left * right,
    }
}

fn integer(op: BinaryOp, left: Value, right: Value) -> u64 {
    let (scalar, first, second) = (left.scalar, left.as_u64(), right.as_u64());
    let distance = second as u32 % scalar.bits().max(32);
    match op {
        BinaryOp::Add => first.wrapping_add(second),
        BinaryOp::Subtract => first.wrapping_sub(second),
        BinaryOp::Divide if second == 0 => u64::MAX >> (64 - scalar.bits() + u32::from(scalar.is_signed())),
        BinaryOp::Divide if scalar.is_signed() => left.as_i64().wrapping_div(right.as_i64()) as u64,
        BinaryOp::Divide => first / second,
        BinaryOp::Modulo if second == 0 => first,
        BinaryOp::Modulo if scalar.is_signed() => left.as_i64().wrapping_rem(right.as_i64()) as u64,
        BinaryOp::Modulo => first % second,
        BinaryOp::ShiftLeft => first << distance,
        BinaryOp::ShiftRight if scalar.is_signed() => (left.as_i64() >> distance) as u64,
        BinaryOp::ShiftRight => first >> distance,
        BinaryOp::BitwiseAnd | BinaryOp::LogicalAnd => first & second,
        BinaryOp::BitwiseOr | BinaryOp::LogicalOr => first | second,
        BinaryOp::BitwiseXor | BinaryOp::LogicalXor => first ^ second,
        _ => first.wrapping_mul(second),
    }
}
