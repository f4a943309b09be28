//! Conversions. A `bfloat` is computed as a `float`, and rounded to nearest even on its way back.

use lanescope_spirv::spec::Op;

use super::Emitter;
use super::matrix::{each_column, is_matrix};
use super::module::{Id, Module, Shape};
use super::types::scalar_shape;
use crate::program::{ExprId, Scalar, TypeId};

impl Emitter<'_> {
    pub(super) fn conversion(&mut self, operand: ExprId, to: TypeId) -> Id {
        let (m, from, value) = (self.m, self.type_of(operand), self.simple(operand));
        let [source, target] = [from, to].map(|ty| self.scalar(ty));
        match [from, to].map(|ty| self.types.pointee(ty).is_some()) {
            [true, true] => m.cast(Op::Bitcast, value, self.value_type(to)),
            [true, false] => convert(m, m.op(Op::ConvertPtrToU, m.int(64), &[value]), source, target),
            [false, true] if m.bits(value) == Some(0) => m.zero(self.value_type(to)),
            [false, true] => m.op(Op::ConvertUToPtr, self.value_type(to), &[convert(m, value, source, target)]),
            [false, false] => convert(m, value, source, target),
        }
    }
}

/// Of a scalar, a vector or a matrix.
pub(super) fn convert(m: &Module<'_>, value: Id, from: Scalar, to: Scalar) -> Id {
    if from == to {
        return value;
    }
    if is_matrix(m, value) {
        return each_column(m, value, |column| convert(m, column, from, to));
    }
    let (ty, bits) = (m.each(value, scalar_shape(to)), 8 * to.bytes());
    match (from, to) {
        (Scalar::Bool, _) => {
            let one = match to {
                Scalar::Half => 0x3c00,
                Scalar::Bfloat => 0x3f80,
                Scalar::Float => 0x3f80_0000,
                _ => 1,
            };
            m.select(value, m.number(ty, one), m.number(ty, 0))
        }
        (Scalar::Bfloat, _) => {
            let wide = m.with_bits(Op::ShiftLeftLogical, m.resize(value, 32), 16);
            convert(m, m.cast(Op::Bitcast, wide, m.each(value, Shape::Float(32))), Scalar::Float, to)
        }
        (_, Scalar::Bfloat) if from.is_integer() && from.bytes() >= 4 => rounded(m, rounded_to_odd(m, value, from)),
        (_, Scalar::Bfloat) => rounded(m, float_bits(m, convert(m, value, from, Scalar::Float))),
        (_, Scalar::Bool) => {
            m.compare(if from.is_float() { Op::FUnordNotEqual } else { Op::INotEqual }, value, m.like(value, 0))
        }
        _ => match (from.is_float(), to.is_float()) {
            (true, true) => m.resize_float(value, bits),
            (true, false) => m.op(if to.is_signed() { Op::ConvertFToS } else { Op::ConvertFToU }, ty, &[value]),
            (false, true) => m.op(if from.is_signed() { Op::ConvertSToF } else { Op::ConvertUToF }, ty, &[value]),
            (false, false) if from.is_signed() => m.resize_signed(value, bits),
            (false, false) => m.resize(value, bits),
        },
    }
}

/// The scalar in which SPIR-V computes for this one.
pub(super) fn working(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bfloat { Scalar::Float } else { scalar }
}

fn float_bits(m: &Module<'_>, value: Id) -> Id {
    m.cast(Op::Bitcast, value, m.each(value, Shape::Int(32)))
}

/// The `bfloat` for the bits of a `float`.
fn rounded(m: &Module<'_>, bits: Id) -> Id {
    let high = m.with_bits(Op::ShiftRightLogical, bits, 16);
    let bias = m.with_bits(Op::IAdd, m.with_bits(Op::BitwiseAnd, high, 1), 0x7fff);
    let number = m.with_bits(Op::ShiftRightLogical, m.binary(Op::IAdd, bits, bias), 16);
    let is_nan = m.compare(Op::UGreaterThan, m.with_bits(Op::BitwiseAnd, bits, 0x7fff_ffff), m.like(bits, 0x7f80_0000));
    m.resize(m.select(is_nan, m.with_bits(Op::BitwiseOr, high, 0x40), number), 16)
}

/// The bits of a `float` near an integer. They are odd unless it is exact, so a second rounding meets no false tie.
fn rounded_to_odd(m: &Module<'_>, value: Id, from: Scalar) -> Id {
    let nearest = convert(m, value, from, Scalar::Float);
    let (bits, back) = (float_bits(m, nearest), convert(m, nearest, Scalar::Float, from));
    let mut is_beyond = m.compare(Op::UGreaterThan, back, value);
    if from.is_signed() {
        is_beyond = m.binary(Op::LogicalNotEqual, is_beyond, m.compare(Op::SLessThan, value, m.like(value, 0)));
    }
    let odd = m.with_bits(Op::BitwiseOr, m.select(is_beyond, m.with_bits(Op::ISub, bits, 1), bits), 1);
    m.select(m.compare(Op::IEqual, back, value), bits, odd)
}

/// The same bytes. A vector of three has the size of four.
pub(super) fn reinterpret(m: &Module<'_>, value: Id, to: Id) -> Id {
    match (m.lanes(value), m.shape(to)) {
        ((_, 3), Shape::Vector(_, 3)) => m.cast(Op::Bitcast, value, to),
        ((lane, 3), _) => m.cast(Op::Bitcast, m.join(&[m.split(value), vec![m.zero(lane)]].concat()), to),
        (_, Shape::Vector(lane, 3)) => m.swizzle(m.cast(Op::Bitcast, value, m.vector(lane, 4)), &[0, 1, 2]),
        _ => m.cast(Op::Bitcast, value, to),
    }
}
