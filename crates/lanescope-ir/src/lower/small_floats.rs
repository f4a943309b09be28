//! Floats that are narrower than `f32` and are not IEEE's half. A value is its bits in an integer.
//!
//! An instruction that computes with them is lowered for `f32` instead, between conversions. That rounds once, since `f32` has
//! more than twice their digits.

use lanescope_spirv::spec::{Decoration, FPRoundingMode, Op as Spv};

use super::index::{ExtendedSet, Inst};
use super::operand::Operand;
use super::shapes::widened_type;
use super::{Lowerer, Result};
use crate::builder::Builder;
use crate::scalar::ScalarOp as S;
use crate::{Error, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SmallFloat {
    exponent_bits: u32,
    fraction_bits: u32,
    top: Top,
}

/// What the highest exponent is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Top {
    InfinityAndNan,
    /// Numbers, but all ones are a NaN.
    OneNan,
    Numbers,
}

impl SmallFloat {
    pub(super) const BFLOAT: Self = Self { exponent_bits: 8, fraction_bits: 7, top: Top::InfinityAndNan };

    /// By the operands of its `OpTypeFloat`.
    #[rustfmt::skip]
    pub(super) fn new(bits: u32, encoding: u32) -> Option<Self> {
        let (exponent_bits, fraction_bits, top) = match encoding {
            0    => return (bits == 16).then_some(Self::BFLOAT),
            4214 => (4, 3, Top::OneNan),
            4215 => (5, 2, Top::InfinityAndNan),
            4223 => (2, 3, Top::Numbers),
            4224 => (3, 2, Top::Numbers),
            4225 => (2, 1, Top::Numbers),
            _ => return None,
        };
        Some(Self { exponent_bits, fraction_bits, top }).filter(|format| format.bits() == bits)
    }

    pub(super) fn bits(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub(super) fn storage(self) -> Type {
        if self == Self::BFLOAT { Type::I16 } else { Type::I8 }
    }

    fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// All bits but the sign.
    fn magnitude(self) -> u32 {
        (1 << (self.bits() - 1)) - 1
    }

    fn widen(self, b: &Builder, value: Value) -> Value {
        let bits = b.resize(value, Type::I32);
        if self == Self::BFLOAT {
            return b.bitcast(b.shl(bits, 16), Type::F32);
        }
        // As the upper bits of a half, it differs only by its bias, subnormal or not.
        let (magnitude, sign) = (b.and(bits, self.magnitude()), b.shl(b.lshr(bits, self.bits() - 1), 15));
        let half = b.bitcast(b.resize(b.or(b.shl(magnitude, 10 - self.fraction_bits), sign), Type::I16), Type::F16);
        let wide = b.fmul(b.convert(S::FConvert, half, Type::F32), 2f64.powi(15 - self.bias()));
        if self.top == Top::OneNan { b.select(b.ne(magnitude, self.magnitude()), wide, f64::NAN) } else { wide }
    }

    /// Rounds to nearest even. A format that has neither an infinity nor a NaN always saturates.
    fn narrow(self, b: &Builder, value: Value, saturates: bool) -> Value {
        let (size, dropped) = (b.unary(S::FAbs, value), 23 - self.fraction_bits);
        let rebased = b.sub(b.as_int(size), (127 - self.bias()) << 23);
        let half = b.add(b.and(b.lshr(rebased, dropped), 1), (1 << (dropped - 1)) - 1);
        let mut code = b.lshr(b.add(rebased, half), dropped);
        if self != Self::BFLOAT {
            let steps = b.fmul(size, 2f64.powi(self.bias() - 1 + self.fraction_bits as i32));
            let subnormal = b.convert(S::FToU, b.unary(S::RoundEven, steps), Type::I32);
            code = b.select(b.flt(size, 2f64.powi(1 - self.bias())), subnormal, code);
        }
        let largest = match self.top {
            Top::InfinityAndNan => self.magnitude() - (1 << self.fraction_bits),
            Top::OneNan => self.magnitude() - 1,
            Top::Numbers => self.magnitude(),
        };
        let beyond = largest + u32::from(!saturates && self.top != Top::Numbers);
        let code = b.select(b.feq(value, value), b.binary(S::UMin, code, beyond), self.magnitude());
        b.resize(b.or(code, b.shl(b.lshr(b.as_int(value), 31), self.bits() - 1)), self.storage())
    }
}

impl Lowerer<'_> {
    /// Whether the instruction looks at the values of floats, and does not only move them.
    pub(super) fn computes_with_floats(&self, inst: &Inst) -> bool {
        let prints =
            inst.words.first().is_some_and(|set| matches!(self.index.sets.get(set), Some(ExtendedSet::Printf)));
        match inst.op {
            Spv::ExtInst => prints || self.extended(inst).is_some(),
            Spv::FAdd
            | Spv::FSub
            | Spv::FMul
            | Spv::FDiv
            | Spv::FRem
            | Spv::FMod
            | Spv::FNegate
            | Spv::FmaKHR
            | Spv::FConvert
            | Spv::ConvertFToS
            | Spv::ConvertFToU
            | Spv::ConvertSToF
            | Spv::ConvertUToF
            | Spv::Dot
            | Spv::VectorTimesScalar
            | Spv::MatrixTimesScalar
            | Spv::IsNan
            | Spv::IsInf
            | Spv::CooperativeMatrixMulAddKHR
            | Spv::GroupNonUniformAllEqual => true,
            _ => ["OpFOrd", "OpFUnord", "OpGroupNonUniformF"].iter().any(|family| inst.name.starts_with(family)),
        }
    }

    /// Lowers such an instruction with `f32` in place of each small float.
    pub(super) fn widened(&mut self, inst: &Inst, lower: impl FnOnce(&mut Self, &Inst) -> Result<()>) -> Result<()> {
        let mut originals = Vec::new();
        for id in self.used_ids(inst).collect::<Vec<_>>() {
            let Ok(operand) = self.operand(id) else { continue };
            if let Some((format, shape)) = self.shapes.small_floats(operand.shape) {
                let scalars = operand.scalars.iter().map(|&value| format.widen(&self.b, value)).collect();
                self.operands.insert(id, Operand { shape, scalars, pointee: None });
                originals.push((id, operand));
            }
        }
        let narrowed = self.shapes.of(inst.ty).ok().and_then(|shape| self.shapes.small_floats(shape));
        let ty = narrowed.map_or(inst.ty, |_| widened_type(inst.ty));
        let lowered = lower(self, &Inst { ty, ..*inst }).and_then(|()| match narrowed {
            Some((format, _)) => self.narrow_result(inst, format),
            None => Ok(()),
        });
        self.operands.extend(originals);
        lowered
    }

    fn narrow_result(&mut self, inst: &Inst, format: SmallFloat) -> Result<()> {
        if self.index.decoration(inst.id, Decoration::FPRoundingMode).is_some_and(|it| it != FPRoundingMode::RTE as u32)
        {
            return Err(Error::unsupported("a directed rounding to bfloat16 or a narrower float").or_at(inst.offset));
        }
        let mut results = self.operand(inst.id)?.scalars.to_vec();
        let back = match inst.op {
            Spv::FConvert => Some((S::FConvert, S::FLt)),
            Spv::ConvertSToF => Some((S::FToS, S::SLt)),
            Spv::ConvertUToF => Some((S::FToU, S::ULt)),
            _ => None,
        };
        if let Some(back) = back {
            for (result, &exact) in results.iter_mut().zip(self.scalars(inst, 0)?.iter()) {
                *result = rounded_to_odd(&self.b, *result, exact, back);
            }
        }
        let saturates = self.index.has(inst.id, Decoration::SaturatedToLargestFloat8NormalConversionEXT);
        self.define(inst, results.into_iter().map(|value| format.narrow(&self.b, value, saturates)).collect::<Vec<_>>())
    }

    /// `OpBitcast` where a side has floats of fewer bits than their bytes.
    pub(super) fn bitcast_packed(&mut self, inst: &Inst) -> Result<bool> {
        let (source, shape) = (self.operand(inst.word(0)?)?, self.shapes.of(inst.ty)?);
        let width = |shape| match self.shapes.small_floats(shape) {
            Some((format, _)) => Ok(format.bits()),
            None => self.shapes.component(shape).map(Type::bits),
        };
        let (from, to, ty) = (width(source.shape)?, width(shape)?, self.result_component(inst)?);
        if from.min(to) >= 8 {
            return Ok(false);
        }
        let (b, total) = (&self.b, u64::from(from) * source.scalars.len() as u64);
        let (Some(int), 1..) = (Type::int(ty.bits()), from) else { return Err(inst.invalid("needs numbers")) };
        let [from, to] = [from, to].map(u64::from);
        let piece = |first: u64| {
            let parts = (first / from..=(first + to - 1) / from).map(|at| {
                let bits = b.resize(b.as_int(source.scalars[at as usize]), Type::I64);
                if at * from < first { b.lshr(bits, first - at * from) } else { b.shl(bits, at * from - first) }
            });
            let whole = parts.fold(b.int(Type::I64, 0), |whole, part| b.or(whole, part));
            b.bitcast(b.resize(b.and(whole, u64::MAX >> (64 - to)), int), ty)
        };
        self.define(inst, (0..total / to).map(|at| piece(at * to)).collect::<Vec<_>>()).map(|()| true)
    }

    /// `OpBitcastExtractEXT`: the float that lies at some bit of each integer.
    pub(super) fn extract_small_float(&mut self, inst: &Inst) -> Result<()> {
        let format = self.shapes.small_floats(self.shapes.of(inst.ty)?).map(|(format, _)| format);
        let format = format.ok_or_else(|| inst.invalid("needs a float of fewer than eight bits"))?;
        self.map(inst, |b, [base, offset]| {
            b.and(b.resize(b.lshr(base, b.resize(offset, b.ty(base))), format.storage()), (1 << format.bits()) - 1)
        })
    }
}

/// Makes the last bit of an `f32` say whether `exact` had more, so that rounding it again gives what one rounding would.
fn rounded_to_odd(b: &Builder, nearest: Value, exact: Value, (convert, less): (S, S)) -> Value {
    if matches!(b.ty(exact), Type::I8 | Type::I16 | Type::F16 | Type::F32) {
        return nearest;
    }
    let back = b.convert(convert, nearest, b.ty(exact));
    let [is_above, is_below] = [b.binary(less, exact, back), b.binary(less, back, exact)];
    let went_outward = b.select(b.flt(nearest, 0.0), is_below, is_above);
    let toward_zero = b.sub(b.as_int(nearest), b.resize(went_outward, Type::I32));
    b.bitcast(b.or(toward_zero, b.resize(b.or(is_above, is_below), Type::I32)), Type::F32)
}
