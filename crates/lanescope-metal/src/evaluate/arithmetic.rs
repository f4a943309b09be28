//! Operators and conversions on numbers.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::value::{Numbers, Value};
use super::{Machine, Result, float_bits, float_value};
use crate::program::{BinaryOp, ExprId, Scalar, TypeId, UnaryOp};

type Lanes = SmallVec<[u64; 4]>;

impl Machine<'_> {
    pub(super) fn operand(&mut self, expr: ExprId) -> Result<Numbers> {
        let value = self.value(expr)?;
        self.numbers(&value, self.program.exprs[expr].ty)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, ty: TypeId) -> Result<Value> {
        let Numbers { scalar, mut bits } = self.operand(operand)?;
        for lane in &mut bits {
            *lane = match op {
                UnaryOp::Negate if scalar.is_float() => *lane ^ sign_bit(scalar),
                UnaryOp::Negate => scalar.wrap(-scalar.integer(*lane)),
                UnaryOp::Not if scalar == Scalar::Bool => (*lane == 0).into(),
                UnaryOp::Not => scalar.wrap(!scalar.integer(*lane)),
            };
        }
        self.gather(&bits, ty)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: TypeId) -> Result<Value> {
        let [left_type, right_type] = [left, right].map(|expr| self.program.exprs[expr].ty);
        let (left, right) = (self.value(left)?, self.value(right)?);
        if self.dimensions(left_type).is_err() {
            return self.compare_pointers(op, &left, &right);
        }
        self.combine(op, (&left, left_type), (&right, right_type), ty)
    }

    #[inline(never)]
    fn combine(&self, op: BinaryOp, left: (&Value, TypeId), right: (&Value, TypeId), ty: TypeId) -> Result<Value> {
        let (a, b) = (self.numbers(left.0, left.1)?, self.numbers(right.0, right.1)?);
        let ((_, left_columns, left_rows), (_, right_columns, inner)) =
            (self.dimensions(left.1)?, self.dimensions(right.1)?);
        let is_product = op == BinaryOp::Multiply && left_columns.max(right_columns) > 1 && left_rows.min(inner) > 1;
        if !is_product {
            let lanes =
                (0..a.bits.len().max(b.bits.len())).map(|lane| operate(op, a.scalar, a.lane(lane), b.lane(lane)));
            let lanes: Option<Lanes> = lanes.collect();
            return self.gather(&lanes.ok_or_else(|| self.refuse("it divides by zero"))?, ty);
        }
        // A vector on the left is one row.
        let rows = if left_columns == 1 { 1 } else { left_rows };
        let entry = |index: usize| {
            let (column, row) = (index / rows, index % rows);
            dot(a.scalar, (0..inner).map(|step| (a.lane(step * rows + row), b.lane(column * inner + step))))
        };
        self.gather(&(0..rows * right_columns).map(entry).collect::<Lanes>(), ty)
    }

    pub(super) fn convert(&mut self, operand: ExprId, ty: TypeId) -> Result<Value> {
        let (value, from) = (self.value(operand)?, self.program.exprs[operand].ty);
        match (self.dimensions(from), self.dimensions(ty)) {
            _ if from == ty || ty == TypeId::VOID => Ok(value),
            (Ok(_), Ok((to, ..))) => {
                let Numbers { scalar, bits } = self.numbers(&value, from)?;
                let lanes: Option<Lanes> = bits.iter().map(|&lane| convert(lane, scalar, to)).collect();
                self.gather(
                    &lanes.ok_or_else(|| self.refuse("it converts a number that its new type cannot hold"))?,
                    ty,
                )
            }
            (Err(_), Ok((Scalar::Bool, ..))) => self.compare_pointers(BinaryOp::NotEqual, &value, &Value::Zero),
            _ => self.convert_pointer(value, from, ty),
        }
    }

    pub(super) fn bitcast(&mut self, operand: ExprId, ty: TypeId) -> Result<Value> {
        let (Numbers { scalar, bits }, (to, _, count)) = (self.operand(operand)?, self.dimensions(ty)?);
        // The fourth lane of a vector of three is padding, and counts as zero.
        let mut bytes = bits.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(scalar.bytes() as usize));
        let mut lane =
            || (0..to.bytes()).fold(0, |bits, place| bits | u64::from(bytes.next().unwrap_or(0)) << (8 * place));
        self.gather(&(0..count).map(|_| lane()).collect::<Lanes>(), ty)
    }
}

pub(super) fn sign_bit(scalar: Scalar) -> u64 {
    1 << (8 * scalar.bytes() - 1)
}

/// Whether a comparison holds between two values in this order, or in none.
pub(super) fn holds(op: BinaryOp, order: Option<Ordering>) -> bool {
    match op {
        BinaryOp::Equal => order.is_some_and(Ordering::is_eq),
        BinaryOp::Less => order.is_some_and(Ordering::is_lt),
        BinaryOp::LessEqual => order.is_some_and(Ordering::is_le),
        BinaryOp::Greater => order.is_some_and(Ordering::is_gt),
        BinaryOp::GreaterEqual => order.is_some_and(Ordering::is_ge),
        _ => order.is_none_or(Ordering::is_ne),
    }
}

/// The sum of the products, rounded after each step.
pub(super) fn dot(scalar: Scalar, pairs: impl Iterator<Item = (u64, u64)>) -> u64 {
    let products = pairs.filter_map(|(a, b)| operate(BinaryOp::Multiply, scalar, a, b));
    products.reduce(|sum, next| operate(BinaryOp::Add, scalar, sum, next).unwrap_or(sum)).unwrap_or(0)
}

/// None for the division of an integer by zero.
fn operate(op: BinaryOp, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
    if scalar.is_float() {
        // An `f64` has more than twice the digits of these types, so that rounding twice does no harm.
        let (a, b) = (float_value(scalar, left), float_value(scalar, right));
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a * b,
            BinaryOp::Divide => a / b,
            BinaryOp::Remainder => libm::fmod(a, b),
            _ => return Some(holds(op, a.partial_cmp(&b)).into()),
        };
        return Some(float_bits(scalar, result));
    }
    let (a, b, places) = (scalar.integer(left), scalar.integer(right), right % u64::from(8 * scalar.bytes()));
    Some(scalar.wrap(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::ShiftLeft => a << places,
        BinaryOp::ShiftRight => a >> places,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ => holds(op, Some(a.cmp(&b))).into(),
    }))
}

/// None for a float that the integer type cannot hold.
fn convert(bits: u64, from: Scalar, to: Scalar) -> Option<u64> {
    if from == to {
        return Some(bits);
    }
    if !from.is_float() {
        let number = from.integer(bits);
        if !to.is_float() {
            return Some(to.wrap(number));
        }
        // The bits that an `f64` has no room for go into one, so that only the second rounding counts.
        let size = number.unsigned_abs();
        let size = if size >> 53 == 0 { size } else { size & !0x7ff | u128::from(size & 0x7ff != 0) << 11 };
        return Some(float_bits(to, size as f64 * number.signum() as f64));
    }
    let number = float_value(from, bits);
    match to {
        Scalar::Bool => Some((number != 0.0).into()),
        _ if to.is_float() => Some(float_bits(to, number)),
        _ => Some(to.wrap(number as i128)).filter(|&bits| !number.is_nan() && to.integer(bits) == number as i128),
    }
}
