//! The `OpenCL.std` instructions.

use lanescope_spirv::spec::{FPRoundingMode, OpenclStd100Op as C};

use super::arithmetic::{is_finite, is_infinite};
use super::convert::convert_float;
use super::geometry::{self, clamp, difference};
use super::index::Inst;
use super::{Lowerer, Result};
use crate::builder::Builder;
use crate::interface::Target;
use crate::scalar::{Library as L, ScalarOp as S};
use crate::{Error, Op, Type, Value};

/// The instructions that are one operation on all their operands.
#[rustfmt::skip]
fn direct(op: C) -> Option<S> {
    Some(match op {
        C::ceil => S::Ceil, C::floor => S::Floor, C::trunc => S::Trunc, C::rint => S::RoundEven,
        C::fabs => S::FAbs, C::copysign => S::CopySign, C::fma => S::Fma, C::mad => S::FMulAdd, C::tanh => S::Tanh,
        C::fmax | C::fmax_common => S::FMax,
        C::fmin | C::fmin_common => S::FMin,
        C::cos | C::half_cos | C::native_cos => S::Cos,
        C::sin | C::half_sin | C::native_sin => S::Sin,
        C::exp | C::half_exp | C::native_exp => S::Exp,
        C::exp2 | C::half_exp2 | C::native_exp2 => S::Exp2,
        C::log | C::half_log | C::native_log => S::Log,
        C::log2 | C::half_log2 | C::native_log2 => S::Log2,
        C::pow | C::half_powr | C::native_powr => S::Pow,
        C::sqrt | C::half_sqrt | C::native_sqrt => S::Sqrt,
        C::rsqrt | C::half_rsqrt | C::native_rsqrt => S::InverseSqrt,
        C::half_divide | C::native_divide => S::FDiv,
        C::s_max => S::SMax, C::u_max => S::UMax, C::s_min => S::SMin, C::u_min => S::UMin,
        C::s_mul_hi => S::SMulHigh, C::u_mul_hi => S::UMulHigh,
        C::s_mul24 | C::u_mul24 => S::Mul, C::s_mad24 | C::u_mad24 => S::MulAdd,
        C::clz => S::LeadingZeros, C::ctz => S::TrailingZeros, C::popcount => S::PopCount,
        _ => S::Library(match op {
            C::acos => L::Acos, C::acosh => L::Acosh, C::acospi => L::AcosPi,
            C::asin => L::Asin, C::asinh => L::Asinh, C::asinpi => L::AsinPi,
            C::atan => L::Atan, C::atanh => L::Atanh, C::atanpi => L::AtanPi, C::atan2 => L::Atan2, C::atan2pi => L::Atan2Pi,
            C::cosh => L::Cosh, C::cospi => L::CosPi, C::sinh => L::Sinh, C::sinpi => L::SinPi, C::tanpi => L::TanPi,
            C::tan | C::half_tan | C::native_tan => L::Tan,
            C::exp10 | C::half_exp10 | C::native_exp10 => L::Exp10,
            C::log10 | C::half_log10 | C::native_log10 => L::Log10,
            C::cbrt => L::Cbrt, C::erf => L::Erf, C::erfc => L::Erfc, C::expm1 => L::ExpM1, C::log1p => L::Log1P,
            C::tgamma => L::Gamma, C::lgamma => L::LogGamma, C::round => L::Round, C::hypot => L::Hypot,
            C::fmod => L::Fmod, C::remainder => L::Remainder, C::nextafter => L::NextAfter,
            C::ldexp => L::Ldexp, C::pown => L::PowN, C::rootn => L::RootN,
            _ => return None,
        }),
    })
}

impl Lowerer<'_> {
    pub(super) fn opencl(&mut self, inst: &Inst, number: u32) -> Result<()> {
        let op = C::from_u32(number).ok_or_else(|| Error::unsupported(format!("OpenCL.std instruction {number}")))?;
        if let Some(op) = direct(op) {
            return self.apply(inst, op);
        }
        let library = |b: &Builder, function, args: &[Value]| b.scalar(S::Library(function), args);
        let integer = |b: &Builder, function, args: &[Value]| b.emit(Op::Scalar(S::Library(function)), Type::I32, args);
        let exponent = |b: &Builder, x| b.sub(integer(b, L::Exponent, &[x]), 1);
        let abs = |b: &Builder, x| b.unary(S::FAbs, x);
        let smaller = |b: &Builder, x, y| b.flt(abs(b, x), abs(b, y));
        match op {
            C::half_recip | C::native_recip => self.map(inst, |b, [x]| b.fdiv(b.like(x, 1.0), x)),
            C::fdim => self.map(inst, |b, [x, y]| b.select(b.binary(S::FLe, x, y), b.like(x, 0.0), b.fsub(x, y))),
            C::maxmag => {
                self.map(inst, |b, [x, y]| b.select(smaller(b, y, x), x, b.select(smaller(b, x, y), y, b.fmax(x, y))))
            }
            C::minmag => {
                self.map(inst, |b, [x, y]| b.select(smaller(b, x, y), x, b.select(smaller(b, y, x), y, b.fmin(x, y))))
            }
            // Defined as `exp(y * log(x))`, which says where it is NaN.
            C::powr => self.map(inst, |b, [x, y]| {
                let power = b.fmul(y, b.unary(S::Log, x));
                b.select(b.feq(power, power), b.binary(S::Pow, abs(b, x), y), f64::NAN)
            }),
            C::ilogb => self.map(inst, |b, [x]| {
                let finite = b.select(b.fne(x, 0.0), exponent(b, x), i32::MIN);
                b.select(is_finite(b, x), finite, i32::MAX)
            }),
            C::logb => self.map(inst, |b, [x]| {
                let finite = b.select(b.fne(x, 0.0), b.convert(S::SToF, exponent(b, x), b.ty(x)), f64::NEG_INFINITY);
                b.select(is_finite(b, x), finite, abs(b, x))
            }),
            C::nan => {
                let ty = self.result_component(inst)?;
                self.map(inst, |b, [code]| b.bitcast(b.or(b.as_int(b.float(ty, f64::NAN)), code), ty))
            }
            C::fract => self.result_and_output(inst, fract),
            C::frexp => self.result_and_output(inst, geometry::frexp),
            C::modf => self.result_and_output(inst, geometry::modf),
            C::sincos => self.result_and_output(inst, |b, [x]| (b.unary(S::Sin, x), b.unary(S::Cos, x))),
            C::lgamma_r => {
                self.result_and_output(inst, |b, [x]| (library(b, L::LogGamma, &[x]), integer(b, L::GammaSign, &[x])))
            }
            C::remquo => self.result_and_output(inst, |b, [x, y]| {
                (library(b, L::Remainder, &[x, y]), integer(b, L::Quotient, &[x, y]))
            }),
            C::fclamp => self.map(inst, clamp(S::FMax, S::FMin)),
            C::degrees => self.map(inst, geometry::degrees),
            C::radians => self.map(inst, geometry::radians),
            C::mix => self.map(inst, |b, [x, y, a]| b.fadd(x, b.fmul(b.fsub(y, x), a))),
            C::step => self.map(inst, geometry::step),
            C::smoothstep => self.map(inst, geometry::smooth_step),
            C::sign => self.map(inst, geometry::sign),
            C::cross => self.cross(inst),
            C::length | C::fast_length => {
                self.vectors(inst).and_then(|[x]| self.define(inst, [length(&self.b, &x, self.target)]))
            }
            C::distance | C::fast_distance => self
                .vectors(inst)
                .and_then(|[x, y]| self.define(inst, [length(&self.b, &difference(&self.b, &x, &y), self.target)])),
            C::normalize | C::fast_normalize => {
                self.vectors(inst).and_then(|[x]| self.define(inst, normalize(&self.b, &x, self.target)))
            }
            C::prefetch => Ok(()),
            C::printf => self.opencl_printf(inst),
            C::vloadn | C::vload_half | C::vload_halfn | C::vloada_halfn => self.vector_load(inst, op),
            C::vstoren
            | C::vstore_half
            | C::vstore_halfn
            | C::vstorea_halfn
            | C::vstore_half_r
            | C::vstore_halfn_r
            | C::vstorea_halfn_r => self.vector_store(inst, op),
            C::shuffle | C::shuffle2 => {
                let sources = if op == C::shuffle { 1 } else { 2 };
                let choices =
                    self.concatenated(&Inst { words: inst.words.get(..sources).unwrap_or_default(), ..*inst })?;
                let mask = self.scalars(inst, sources)?;
                self.spend(mask.len() * choices.len())?;
                let last = choices.len().saturating_sub(1) as u64;
                self.define(
                    inst,
                    mask.iter().map(|&index| self.pick(&choices, self.b.and(index, last))).collect::<Vec<_>>(),
                )
            }
            _ => self.opencl_integer(inst, op),
        }
    }

    fn opencl_integer(&mut self, inst: &Inst, op: C) -> Result<()> {
        let distance =
            |max, min| move |b: &Builder, [x, y]: [Value; 2]| b.sub(b.binary(max, x, y), b.binary(min, x, y));
        let half_sum =
            |shift| move |b: &Builder, [x, y]: [Value; 2]| b.add(b.and(x, y), b.binary(shift, b.xor(x, y), 1));
        let rounded = |shift| move |b: &Builder, [x, y]: [Value; 2]| b.sub(b.or(x, y), b.binary(shift, b.xor(x, y), 1));
        let high_plus = |op| move |b: &Builder, [x, y, z]: [Value; 3]| b.add(b.binary(op, x, y), z);
        match op {
            C::u_abs => self.map(inst, |_, [x]| x),
            C::s_abs => self.map(inst, |b, [x]| b.binary(S::SMax, x, b.negate(x))),
            C::s_abs_diff => self.map(inst, distance(S::SMax, S::SMin)),
            C::u_abs_diff => self.map(inst, distance(S::UMax, S::UMin)),
            C::s_hadd => self.map(inst, half_sum(S::AShr)),
            C::u_hadd => self.map(inst, half_sum(S::LShr)),
            C::s_rhadd => self.map(inst, rounded(S::AShr)),
            C::u_rhadd => self.map(inst, rounded(S::LShr)),
            C::s_clamp => self.map(inst, clamp(S::SMax, S::SMin)),
            C::u_clamp => self.map(inst, clamp(S::UMax, S::UMin)),
            C::s_mad_hi => self.map(inst, high_plus(S::SMulHigh)),
            C::u_mad_hi => self.map(inst, high_plus(S::UMulHigh)),
            C::u_add_sat => self.map(inst, |b, [x, y]| unsigned_saturated_sum(b, x, y)),
            C::u_sub_sat => self.map(inst, |b, [x, y]| b.sub(x, b.binary(S::UMin, x, y))),
            C::s_add_sat => self.map(inst, |b, [x, y]| signed_saturated_sum(b, x, y)),
            C::s_sub_sat => self.map(inst, |b, [x, y]| {
                let rest = b.sub(x, y);
                b.select(b.slt(b.and(b.xor(x, y), b.xor(rest, x)), 0), signed_limit(b, x), rest)
            }),
            C::u_mad_sat => self.map(inst, |b, [x, y, z]| {
                b.select(b.eq(b.binary(S::UMulHigh, x, y), 0), unsigned_saturated_sum(b, b.mul(x, y), z), -1)
            }),
            C::s_mad_sat => self.map(inst, |b, [x, y, z]| {
                let low = b.add(b.mul(x, y), z);
                let carry = b.resize(b.ult(low, z), b.ty(x));
                let high = b.add(b.add(b.binary(S::SMulHigh, x, y), sign_fill(b, z)), carry);
                b.select(b.eq(high, sign_fill(b, low)), low, signed_limit(b, high))
            }),
            C::rotate => self.map(inst, |b, [x, n]| b.or(b.shl(x, n), b.lshr(x, b.negate(n)))),
            C::u_upsample | C::s_upsample => {
                let ty = self.result_component(inst)?;
                self.map(inst, |b, [high, low]| b.or(b.shl(b.resize(high, ty), ty.bits() / 2), b.resize(low, ty)))
            }
            C::bitselect => self.map(inst, |b, args: [Value; 3]| {
                let [x, y, mask] = args.map(|arg| b.as_int(arg));
                b.bitcast(b.xor(x, b.and(b.xor(x, y), mask)), b.ty(args[0]))
            }),
            // A scalar condition is a truth value, but of a vector's components only the top bits count.
            C::select if self.result_length(inst)? == 1 => self.map(inst, |b, [x, y, c]| b.select(b.ne(c, 0), y, x)),
            C::select => self.map(inst, |b, [x, y, c]| b.select(b.slt(c, 0), y, x)),
            _ => Err(Error::unsupported(format!("OpenCL.std {op:?}"))),
        }
    }

    /// The address of each component for `vload` or `vstore`, whose operands start with the offset and the pointer.
    fn vector_addresses(&mut self, inst: &Inst, op: C, ty: Type, count: usize) -> Result<Vec<Value>> {
        let (offset, address) = (self.scalar(inst, 0)?, self.scalar(inst, 1)?);
        let is_aligned = matches!(op, C::vloada_halfn | C::vstorea_halfn | C::vstorea_halfn_r);
        let (width, slots) = (u64::from(ty.bytes()), if is_aligned { count.next_power_of_two() } else { count });
        let first = self.b.advance(address, offset, width * slots as u64);
        Ok((0..count as u64).map(|index| self.b.offset(first, index * width)).collect())
    }

    fn vector_load(&mut self, inst: &Inst, op: C) -> Result<()> {
        let (ty, access) = (self.result_component(inst)?, self.pointer(inst, 1)?.access);
        let stored = if op == C::vloadn { ty } else { Type::F16 };
        let addresses = self.vector_addresses(inst, op, stored, self.result_length(inst)?)?;
        let loaded = addresses
            .into_iter()
            .map(|address| self.b.convert(S::FConvert, self.load_scalar(address, stored, access), ty));
        self.define(inst, loaded.collect::<Vec<_>>())
    }

    fn vector_store(&mut self, inst: &Inst, op: C) -> Result<()> {
        let (data, access) = (self.operand(inst.word(0)?)?, self.pointer(inst, 2)?.access);
        let stored = if op == C::vstoren { self.shapes.component(data.shape)? } else { Type::F16 };
        let mode = inst.word(3).ok().and_then(FPRoundingMode::from_u32);
        for (address, &value) in
            self.vector_addresses(&inst.from(1), op, stored, data.scalars.len())?.into_iter().zip(data.scalars.iter())
        {
            self.store_scalar(address, convert_float(&self.b, value, stored, mode), access);
        }
        Ok(())
    }
}

/// OpenCL's length must not overflow or underflow on the way.
fn length(b: &Builder, x: &[Value], target: Target) -> Value {
    let (ty, widest) = (b.ty(x[0]), if target == Target::Gpu { Type::F32 } else { Type::F64 });
    if ty.bits() >= widest.bits() {
        return x[1..].iter().fold(b.unary(S::FAbs, x[0]), |size, &x| b.binary(S::Library(L::Hypot), size, x));
    }
    let wide: Vec<_> = x.iter().map(|&x| b.convert(S::FConvert, x, widest)).collect();
    b.convert(S::FConvert, geometry::length(b, &wide), ty)
}

/// Zeros stay as they are. Beside an infinity, which counts as 1, a finite component counts as 0.
fn normalize(b: &Builder, x: &[Value], target: Target) -> Vec<Value> {
    let any_infinite = x.iter().fold(b.int(Type::Bool, 0), |any, &x| b.or(any, is_infinite(b, x)));
    let limit = |x| b.select(is_infinite(b, x), b.binary(S::CopySign, b.like(x, 1.0), x), b.fmul(x, 0.0));
    let x: Vec<_> = x.iter().map(|&x| b.select(any_infinite, limit(x), x)).collect();
    let size = length(b, &x, target);
    x.iter().map(|&x| b.select(b.feq(size, 0.0), x, b.fdiv(x, size))).collect()
}

/// The fraction, which stays below 1, and the floor.
fn fract(b: &Builder, [x]: [Value; 1]) -> (Value, Value) {
    let floor = b.unary(S::Floor, x);
    let below_one = b.bitcast(b.sub(b.as_int(b.like(x, 1.0)), 1), b.ty(x));
    let special = b.select(is_infinite(b, x), b.binary(S::CopySign, b.like(x, 0.0), x), x);
    (b.select(b.and(is_finite(b, x), b.fne(x, 0.0)), b.fmin(b.fsub(x, floor), below_one), special), floor)
}

pub(super) fn signed_saturated_sum(b: &Builder, x: Value, y: Value) -> Value {
    let sum = b.add(x, y);
    b.select(b.slt(b.and(b.xor(sum, x), b.xor(sum, y)), 0), signed_limit(b, x), sum)
}

pub(super) fn unsigned_saturated_sum(b: &Builder, x: Value, y: Value) -> Value {
    b.add(x, b.binary(S::UMin, y, b.not(x)))
}

fn sign_fill(b: &Builder, x: Value) -> Value {
    b.ashr(x, b.ty(x).bits().saturating_sub(1))
}

/// The signed number furthest from zero on the side of `x`.
fn signed_limit(b: &Builder, x: Value) -> Value {
    b.xor(sign_fill(b, x), b.ty(x).ones() >> 1)
}
