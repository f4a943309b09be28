//! Conversions between numbers and pointers.

use lanescope_spirv::spec::{Decoration, FPRoundingMode, Op as Spv};

use super::index::Inst;
use super::{Handled, Lowerer, Result};
use crate::builder::Builder;
use crate::scalar::{Rounding, ScalarOp as S};
use crate::{Error, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

/// Converts one component to a type.
type Formula<'a> = dyn Fn(&Builder, Value, Type) -> Value + 'a;

impl Lowerer<'_> {
    pub(super) fn conversion(&mut self, inst: &Inst) -> Result<Handled> {
        use Sign::{Signed, Unsigned};
        if inst.op == Spv::Bitcast && self.shapes.has_small_floats() && self.bitcast_packed(inst)? {
            return Ok(Handled::Yes);
        }
        let (index, to) = (self.index, || self.result_component(inst));
        let mode = || index.decoration(inst.id, Decoration::FPRoundingMode).and_then(FPRoundingMode::from_u32);
        let saturates = || index.has(inst.id, Decoration::SaturatedConversion);
        let formula: Box<Formula> = match inst.op {
            Spv::UConvert if saturates() => Box::new(|b, x, to| saturate(b, x, Unsigned, to, Unsigned)),
            Spv::SConvert if saturates() => Box::new(|b, x, to| saturate(b, x, Signed, to, Signed)),
            Spv::SatConvertSToU => Box::new(|b, x, to| saturate(b, x, Signed, to, Unsigned)),
            Spv::SatConvertUToS => Box::new(|b, x, to| saturate(b, x, Unsigned, to, Signed)),
            Spv::UConvert => Box::new(Builder::resize),
            Spv::SConvert => Box::new(|b, x, to| b.convert(S::SConvert, x, to)),
            Spv::FConvert => Box::new(|b, x, to| convert_float(b, x, to, mode())),
            Spv::ConvertFToU => Box::new(|b, x, to| b.convert(S::FToU, whole(b, x, mode()), to)),
            Spv::ConvertFToS => Box::new(|b, x, to| b.convert(S::FToS, whole(b, x, mode()), to)),
            Spv::ConvertUToF => Box::new(|b, x, to| match directed(mode()) {
                Some(rounding) => b.convert(S::UToFRounded(rounding), b.resize(x, Type::I64), to),
                None => b.convert(S::UToF, x, to),
            }),
            Spv::ConvertSToF => Box::new(|b, x, to| match directed(mode()) {
                Some(rounding) => b.convert(S::SToFRounded(rounding), b.convert(S::SConvert, x, Type::I64), to),
                None => b.convert(S::SToF, x, to),
            }),
            Spv::QuantizeToF16 => Box::new(|b, x, to| {
                let rounded = b.convert(S::FConvert, b.convert(S::FConvert, x, Type::F16), to);
                let is_subnormal = b.flt(b.unary(S::FAbs, rounded), 1.0 / 16384.0);
                b.select(is_subnormal, b.binary(S::CopySign, b.like(x, 0.0), x), rounded)
            }),
            Spv::ConvertUToPtr if index.has_short_pointers => {
                return Err(Error::unsupported("OpConvertUToPtr under Physical32 addressing"));
            }
            Spv::ConvertUToPtr => Box::new(|b, x, to| b.bitcast(b.resize(x, Type::I64), to)),
            Spv::ConvertPtrToU => Box::new(|b, x, to| b.resize(b.as_int(x), to)),
            Spv::PtrCastToGeneric
            | Spv::GenericCastToPtr
            | Spv::PtrCastToCrossWorkgroupALTERA
            | Spv::CrossWorkgroupCastToPtrALTERA => Box::new(|_, x, _| x),
            Spv::Bitcast => {
                let (to, source) = (to()?, self.scalars(inst, 0)?);
                self.define(
                    inst,
                    repack(&self.b, &source, to).ok_or_else(|| inst.invalid("needs numbers or pointers"))?,
                )?;
                return Ok(Handled::Yes);
            }
            _ => return Ok(Handled::No),
        };
        let to = to()?;
        self.map(inst, |b, [x]| formula(b, x, to))?;
        Ok(Handled::Yes)
    }
}

fn directed(mode: Option<FPRoundingMode>) -> Option<Rounding> {
    match mode? {
        FPRoundingMode::RTE => None,
        FPRoundingMode::RTZ => Some(Rounding::TowardZero),
        FPRoundingMode::RTP => Some(Rounding::Up),
        FPRoundingMode::RTN => Some(Rounding::Down),
    }
}

pub(super) fn convert_float(b: &Builder, x: Value, to: Type, mode: Option<FPRoundingMode>) -> Value {
    match directed(mode) {
        Some(rounding) => b.convert(S::FConvertRounded(rounding), b.convert(S::FConvert, x, Type::F64), to),
        None => b.convert(S::FConvert, x, to),
    }
}

/// Rounds a float so that a conversion, which cuts toward zero, follows `mode`.
fn whole(b: &Builder, x: Value, mode: Option<FPRoundingMode>) -> Value {
    match mode {
        None | Some(FPRoundingMode::RTZ) => x,
        Some(FPRoundingMode::RTE) => b.unary(S::RoundEven, x),
        Some(FPRoundingMode::RTP) => b.unary(S::Ceil, x),
        Some(FPRoundingMode::RTN) => b.unary(S::Floor, x),
    }
}

pub(super) fn saturate(b: &Builder, mut x: Value, from_sign: Sign, to: Type, to_sign: Sign) -> Value {
    let highest = |ty: Type, sign| if sign == Sign::Signed { ty.ones() >> 1 } else { ty.ones() };
    let top = highest(to, to_sign).min(highest(b.ty(x), from_sign));
    if from_sign == Sign::Unsigned {
        return b.resize(b.binary(S::UMin, x, top), to);
    }
    x = b.binary(S::SMax, x, if to_sign == Sign::Signed { !top } else { 0 });
    b.convert(S::SConvert, b.binary(S::SMin, x, top), to)
}

/// The same bits as components of another type, with the first in the lowest bits.
pub(super) fn repack(b: &Builder, source: &[Value], to: Type) -> Option<Vec<Value>> {
    let from = b.ty(*source.first()?);
    let (from_int, to_int) = (Type::int(from.bits())?, Type::int(to.bits())?);
    if from_int == to_int {
        return Some(source.iter().map(|&value| b.bitcast(value, to)).collect());
    }
    if from.bits() > to.bits() {
        let shifts = || (0..from.bits()).step_by(to.bits() as usize);
        let pieces =
            |&value| shifts().map(move |shift| b.bitcast(b.resize(b.lshr(b.as_int(value), shift), to_int), to));
        return Some(source.iter().flat_map(pieces).collect());
    }
    let join = |pieces: &[Value]| {
        let placed =
            (0u32..).zip(pieces).map(|(index, &piece)| b.shl(b.resize(b.as_int(piece), to_int), index * from.bits()));
        placed.reduce(|low, high| b.or(low, high)).map(|whole| b.bitcast(whole, to))
    };
    let groups = source.chunks_exact((to.bits() / from.bits()) as usize);
    if groups.remainder().is_empty() { groups.map(join).collect() } else { None }
}
