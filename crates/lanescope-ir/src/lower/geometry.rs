//! Products of vectors and matrices, and the formulas that GLSL and OpenCL share. Matrices are lists of columns.

use std::f64::consts::PI;
use std::rc::Rc;

use lanescope_spirv::spec::Op as Spv;

use super::arithmetic::is_infinite;
use super::index::Inst;
use super::shapes::{Kind, Role};
use super::{Handled, Lowerer, Result};
use crate::Value;
use crate::builder::Builder;
use crate::scalar::{Library, ScalarOp as S};

pub(super) type Columns = Vec<Vec<Value>>;

impl Lowerer<'_> {
    pub(super) fn linear_algebra(&mut self, inst: &Inst) -> Result<Handled> {
        let (left, right) = match inst.op {
            Spv::Transpose => {
                let matrix = self.columns(inst, 0)?;
                self.define(inst, transpose(&matrix).concat())?;
                return Ok(Handled::Yes);
            }
            Spv::Dot | Spv::VectorTimesMatrix => (transpose(&self.columns(inst, 0)?), self.columns(inst, 1)?),
            Spv::MatrixTimesVector | Spv::MatrixTimesMatrix => (self.columns(inst, 0)?, self.columns(inst, 1)?),
            Spv::OuterProduct => (self.columns(inst, 0)?, transpose(&self.columns(inst, 1)?)),
            _ => return Ok(Handled::No),
        };
        let rows = transpose(&left);
        if left.len() != right[0].len() || rows.len() * right.len() != self.result_length(inst)? {
            return Err(inst.invalid("has operands whose sizes do not fit"));
        }
        let product: Vec<_> =
            right.iter().flat_map(|column| rows.iter().map(|row| dot(&self.b, row, column))).collect();
        self.define(inst, product)?;
        Ok(Handled::Yes)
    }

    /// A matrix, or a vector as its one column.
    pub(super) fn columns(&mut self, inst: &Inst, index: usize) -> Result<Columns> {
        let operand = self.operand(inst.word(index)?)?;
        match self.shapes[operand.shape].kind {
            Kind::Sequence { role: Role::Matrix, element, .. } => {
                Ok(operand.scalars.chunks(self.shapes[element].scalars as usize).map(<[Value]>::to_vec).collect())
            }
            Kind::Sequence { role: Role::Vector, .. } => Ok(vec![operand.scalars.to_vec()]),
            _ => Err(inst.invalid("needs a vector or a matrix")),
        }
    }

    /// The first `N` operands, which must have the same number of components.
    pub(super) fn vectors<const N: usize>(&mut self, inst: &Inst) -> Result<[Rc<[Value]>; N]> {
        let components = self.components::<N>(inst)?;
        Ok(std::array::from_fn(|operand| components.iter().map(|values| values[operand]).collect()))
    }

    /// OpenCL also takes vectors of four, and gives zero as the fourth component.
    pub(super) fn cross(&mut self, inst: &Inst) -> Result<()> {
        let [x, y] = self.vectors(inst)?;
        if x.len() < 3 {
            return Err(inst.invalid("needs three components for a cross product"));
        }
        let b = &self.b;
        let term = |i: usize, j: usize| b.fsub(b.fmul(x[i], y[j]), b.fmul(y[i], x[j]));
        let mut result = vec![term(1, 2), term(2, 0), term(0, 1)];
        result.resize(x.len(), b.like(x[0], 0.0));
        self.define(inst, result)
    }
}

fn transpose(columns: &Columns) -> Columns {
    (0..columns[0].len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()
}

/// The vectors must not be empty.
pub(super) fn dot(b: &Builder, x: &[Value], y: &[Value]) -> Value {
    x.iter().zip(y).skip(1).fold(b.fmul(x[0], y[0]), |sum, (&x, &y)| b.fadd(sum, b.fmul(x, y)))
}

pub(super) fn length(b: &Builder, x: &[Value]) -> Value {
    if let [only] = *x { b.unary(S::FAbs, only) } else { b.unary(S::Sqrt, dot(b, x, x)) }
}

pub(super) fn difference(b: &Builder, x: &[Value], y: &[Value]) -> Vec<Value> {
    x.iter().zip(y).map(|(&x, &y)| b.fsub(x, y)).collect()
}

/// The determinant of the matrix without one column and one row, with its sign.
fn cofactor(b: &Builder, matrix: &Columns, column: usize, row: usize) -> Value {
    let mut minor = matrix.clone();
    minor.remove(column);
    for rest in &mut minor {
        rest.remove(row);
    }
    let value = determinant(b, &minor);
    if (column + row).is_multiple_of(2) { value } else { b.unary(S::FNeg, value) }
}

/// The matrix must be square.
pub(super) fn determinant(b: &Builder, matrix: &Columns) -> Value {
    if matrix.len() == 1 {
        return matrix[0][0];
    }
    dot(b, &matrix[0], &(0..matrix.len()).map(|row| cofactor(b, matrix, 0, row)).collect::<Vec<_>>())
}

pub(super) fn inverse(b: &Builder, matrix: &Columns) -> Vec<Value> {
    let (size, whole) = (matrix.len(), determinant(b, matrix));
    (0..size * size).map(|at| b.fdiv(cofactor(b, matrix, at % size, at / size), whole)).collect()
}

pub(super) fn radians(b: &Builder, [x]: [Value; 1]) -> Value {
    b.fmul(x, PI / 180.0)
}

pub(super) fn degrees(b: &Builder, [x]: [Value; 1]) -> Value {
    b.fmul(x, 180.0 / PI)
}

pub(super) fn step(b: &Builder, [edge, x]: [Value; 2]) -> Value {
    b.select(b.flt(x, edge), b.like(x, 0.0), 1.0)
}

pub(super) fn smooth_step(b: &Builder, [low, high, x]: [Value; 3]) -> Value {
    let t = b.fmin(b.fmax(b.fdiv(b.fsub(x, low), b.fsub(high, low)), 0.0), 1.0);
    b.fmul(b.fmul(t, t), b.fsub(b.like(t, 3.0), b.fmul(t, 2.0)))
}

/// Zeros keep their sign, and NaN gives zero.
pub(super) fn sign(b: &Builder, [x]: [Value; 1]) -> Value {
    let unit = b.binary(S::CopySign, b.like(x, 1.0), x);
    b.select(b.flt(b.like(x, 0.0), b.unary(S::FAbs, x)), unit, b.select(b.feq(x, x), x, 0.0))
}

pub(super) fn clamp(max: S, min: S) -> impl Fn(&Builder, [Value; 3]) -> Value {
    move |b, [x, low, high]| b.binary(min, b.binary(max, x, low), high)
}

/// The fraction and the whole part, both with the sign of `x`.
pub(super) fn modf(b: &Builder, [x]: [Value; 1]) -> (Value, Value) {
    let whole = b.unary(S::Trunc, x);
    (b.binary(S::CopySign, b.select(is_infinite(b, x), b.like(x, 0.0), b.fsub(x, whole)), x), whole)
}

pub(super) fn frexp(b: &Builder, [x]: [Value; 1]) -> (Value, Value) {
    (b.unary(S::Library(Library::Mantissa), x), b.convert(S::Library(Library::Exponent), x, crate::Type::I32))
}
