//! The functions of one thread's numbers that take more than the choice of an instruction.

use lanescope_spirv::spec::{Capability, Op, OpenclStd100Op as C};

use crate::emit::convert::{convert, working};
use crate::emit::matrix::{determinant, dot, scale, transpose};
use crate::emit::module::{Id, Module, Shape};
use crate::emit::operators::kind;
use crate::library::operation::Formula;
use crate::program::Scalar;

/// `scalar` is that of the first operand.
pub(super) fn compute(m: &Module<'_>, formula: Formula, scalar: Scalar, operands: &[Id]) -> Id {
    let [x, y, z] = [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or(0));
    let max = |a, b| m.apply([C::fmax, C::s_max, C::u_max][kind(scalar)], &[a, b]);
    let min = |a, b| m.apply([C::fmin, C::s_min, C::u_min][kind(scalar)], &[a, b]);
    let on_bits = |op| {
        m.require(Capability::BitInstructions);
        m.op(op, m.type_of(x), operands)
    };
    let is_negative = |number| m.compare(Op::FOrdLessThan, number, m.like(number, 0));
    let squared = |vector| dot(m, vector, vector);
    match formula {
        Formula::All | Formula::Any if m.lanes(x).1 == 1 => x,
        Formula::All => m.op(Op::All, m.ty(Shape::Bool), &[x]),
        Formula::Any => m.op(Op::Any, m.ty(Shape::Bool), &[x]),
        Formula::Select => m.select(z, y, x),
        Formula::Saturate => m.apply(C::fclamp, &[x, m.like(x, 0), m.float_like(x, 1.0)]),
        Formula::Fract => {
            // For a tiny negative number, the difference rounds up to 1.
            let rest = m.binary(Op::FSub, x, m.apply(C::floor, &[x]));
            m.select(m.compare(Op::FOrdEqual, rest, m.float_like(x, 1.0)), m.float_like(x, 1f32.next_down()), rest)
        }
        Formula::Max3 => max(max(x, y), z),
        Formula::Min3 => min(min(x, y), z),
        Formula::Median3 => max(min(x, y), min(max(x, y), z)),
        Formula::ReverseBits => on_bits(Op::BitReverse),
        Formula::ExtractBits => on_bits(if scalar.is_signed() { Op::BitFieldSExtract } else { Op::BitFieldUExtract }),
        Formula::InsertBits => on_bits(Op::BitFieldInsert),
        Formula::Length => m.resize_float(length(m, x), m.width(x)),
        Formula::LengthSquared => squared(x),
        Formula::Distance => m.resize_float(length(m, m.binary(Op::FSub, x, y)), m.width(x)),
        Formula::DistanceSquared => squared(m.binary(Op::FSub, x, y)),
        Formula::Normalize => {
            let wide = m.resize_float(x, 32);
            m.resize_float(m.binary(Op::FDiv, wide, m.splat(length(m, wide), m.lanes(x).1)), m.width(x))
        }
        Formula::FaceForward => m.select(is_negative(dot(m, z, y)), x, m.unary(Op::FNegate, x)),
        Formula::Reflect => m.binary(Op::FSub, x, scale(m, y, m.with_float(Op::FMul, dot(m, y, x), 2.0))),
        Formula::Refract => {
            let (cosine, one) = (dot(m, y, x), m.float_like(z, 1.0));
            let one_less = |number| m.binary(Op::FSub, one, number);
            let times = |a, b| m.binary(Op::FMul, a, b);
            let rest = one_less(times(times(z, z), one_less(times(cosine, cosine))));
            let along_normal = m.binary(Op::FAdd, times(z, cosine), m.apply(C::sqrt, &[rest]));
            m.select(is_negative(rest), m.like(x, 0), m.binary(Op::FSub, scale(m, x, z), scale(m, y, along_normal)))
        }
        Formula::Transpose => transpose(m, x),
        Formula::Determinant => {
            convert(m, determinant(m, convert(m, x, scalar, working(scalar))), working(scalar), scalar)
        }
    }
}

/// As a `float`, since the squares of ordinary `half`s overflow.
fn length(m: &Module<'_>, vector: Id) -> Id {
    let wide = m.resize_float(vector, 32);
    m.apply(C::sqrt, &[dot(m, wide, wide)])
}
