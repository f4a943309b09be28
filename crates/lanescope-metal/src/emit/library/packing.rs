//! Normalized numbers, packed into an integer and back.

use lanescope_spirv::spec::{Op, OpenclStd100Op as C};

use crate::emit::module::{Id, Module, Shape};
use crate::library::operation::{Encoding, Format};
use crate::program::Scalar;

pub(super) fn pack(m: &Module<'_>, Format { encoding, bits }: Format, vector: Id) -> Id {
    let (mut packed, mut offset) = (m.word(0), 0);
    for (index, (lane, &width)) in m.split(m.resize_float(vector, 32)).into_iter().zip(bits).enumerate() {
        let (zero, one) = (m.like(lane, 0), m.float_like(lane, 1.0));
        let number = m.select(m.op(Op::IsNan, m.ty(Shape::Bool), &[lane]), zero, lane);
        let lowest = if encoding == Encoding::Signed { m.float_like(lane, -1.0) } else { zero };
        let mut unit = m.apply(C::fclamp, &[number, lowest, one]);
        if encoding == Encoding::Srgb && index < 3 {
            unit = to_srgb(m, unit);
        }
        let steps = m.apply(C::rint, &[m.with_float(Op::FMul, unit, highest(encoding, width))]);
        let field = m.with_bits(Op::BitwiseAnd, m.op(Op::ConvertFToS, m.int(32), &[steps]), (1 << width) - 1);
        packed = m.binary(Op::BitwiseOr, packed, m.with_bits(Op::ShiftLeftLogical, field, offset.into()));
        offset += width;
    }
    m.resize(packed, offset)
}

pub(super) fn unpack(m: &Module<'_>, Format { encoding, bits }: Format, packed: Id, to: Scalar) -> Id {
    let (packed, mut end) = (m.resize(packed, 32), 0);
    let lane = |(index, &width): (usize, &u32)| {
        end += width;
        let at_top = m.with_bits(Op::ShiftLeftLogical, packed, (32 - end).into());
        let shift = if encoding == Encoding::Signed { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
        let steps = m.op(Op::ConvertSToF, m.ty(Shape::Float(32)), &[m.with_bits(shift, at_top, (32 - width).into())]);
        let unit = m.with_float(Op::FDiv, steps, highest(encoding, width));
        match encoding {
            Encoding::Signed => m.apply(C::fmax, &[unit, m.float_like(unit, -1.0)]),
            Encoding::Srgb if index < 3 => from_srgb(m, unit),
            _ => unit,
        }
    };
    m.resize_float(m.join(&bits.iter().enumerate().map(lane).collect::<Vec<_>>()), 8 * to.bytes())
}

/// The field that stands for 1.
fn highest(encoding: Encoding, width: u32) -> f32 {
    ((1 << (width - u32::from(encoding == Encoding::Signed))) - 1) as f32
}

fn to_srgb(m: &Module<'_>, x: Id) -> Id {
    let power = m.apply(C::pow, &[x, m.float_like(x, 1.0 / 2.4)]);
    let curve = m.with_float(Op::FSub, m.with_float(Op::FMul, power, 1.055), 0.055);
    m.select(m.compare(Op::FOrdLessThan, x, m.float_like(x, 0.003_130_8)), m.with_float(Op::FMul, x, 12.92), curve)
}

fn from_srgb(m: &Module<'_>, x: Id) -> Id {
    let base = m.with_float(Op::FDiv, m.with_float(Op::FAdd, x, 0.055), 1.0 + 0.055);
    let curve = m.apply(C::pow, &[base, m.float_like(x, 2.4)]);
    m.select(m.compare(Op::FOrdLessThanEqual, x, m.float_like(x, 0.04045)), m.with_float(Op::FDiv, x, 12.92), curve)
}
