//! Core instructions that work on each component alone.

use lanescope_spirv::spec::Op as Spv;

use super::index::Inst;
use super::{Handled, Lowerer, Result};
use crate::Value;
use crate::builder::Builder;
use crate::scalar::{Library, ScalarOp as S};

/// The instructions that are one operation on their two operands.
#[rustfmt::skip]
fn binary(op: Spv) -> Option<S> {
    Some(match op {
        Spv::IAdd => S::Add, Spv::ISub => S::Sub, Spv::IMul => S::Mul,
        Spv::UDiv => S::UDiv, Spv::SDiv => S::SDiv, Spv::UMod => S::URem, Spv::SRem => S::SRem,
        Spv::FAdd => S::FAdd, Spv::FSub => S::FSub, Spv::FDiv => S::FDiv, Spv::FRem => S::Library(Library::Fmod),
        Spv::FMul | Spv::VectorTimesScalar | Spv::MatrixTimesScalar => S::FMul,
        Spv::BitwiseAnd | Spv::LogicalAnd => S::And,
        Spv::BitwiseOr | Spv::LogicalOr => S::Or,
        Spv::BitwiseXor | Spv::LogicalNotEqual => S::Xor,
        Spv::IEqual => S::Eq, Spv::INotEqual => S::Ne,
        Spv::ULessThan => S::ULt, Spv::ULessThanEqual => S::ULe, Spv::SLessThan => S::SLt, Spv::SLessThanEqual => S::SLe,
        Spv::FOrdEqual => S::FEq, Spv::FUnordNotEqual => S::FNe, Spv::FOrdLessThan => S::FLt, Spv::FOrdLessThanEqual => S::FLe,
        _ => return None,
    })
}

/// The comparisons that are one operation on their operands in the other order.
#[rustfmt::skip]
fn swapped(op: Spv) -> Option<S> {
    Some(match op {
        Spv::UGreaterThan => S::ULt, Spv::UGreaterThanEqual => S::ULe,
        Spv::SGreaterThan => S::SLt, Spv::SGreaterThanEqual => S::SLe,
        Spv::FOrdGreaterThan => S::FLt, Spv::FOrdGreaterThanEqual => S::FLe,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn arithmetic(&mut self, inst: &Inst) -> Result<Handled> {
        // Only a cooperative matrix can be one of integers.
        if inst.op == Spv::MatrixTimesScalar && self.result_component(inst)?.is_int() {
            return self.map(inst, |b, [x, y]| b.mul(x, y)).map(|()| Handled::Yes);
        }
        if let Some(op) = binary(inst.op) {
            return self.map(inst, |b, [x, y]| b.binary(op, x, y)).map(|()| Handled::Yes);
        }
        if let Some(op) = swapped(inst.op) {
            return self.map(inst, |b, [x, y]| b.binary(op, y, x)).map(|()| Handled::Yes);
        }
        let shift = |op| move |b: &Builder, [x, amount]: [Value; 2]| b.binary(op, x, b.resize(amount, b.ty(x)));
        match inst.op {
            Spv::SNegate => self.map(inst, |b, [x]| b.negate(x)),
            Spv::FNegate => self.map(inst, |b, [x]| b.unary(S::FNeg, x)),
            Spv::Not | Spv::LogicalNot => self.map(inst, |b, [x]| b.not(x)),
            Spv::LogicalEqual => self.map(inst, |b, [x, y]| b.not(b.xor(x, y))),
            Spv::Select => self.map(inst, |b, [condition, x, y]| b.select(condition, x, y)),
            Spv::FmaKHR => self.map(inst, |b, args: [Value; 3]| b.scalar(S::Fma, &args)),
            Spv::SMod => self.map(inst, |b, [x, y]| modulo(b, x, y)),
            // This is how GLSL defines `mod`, and what Vulkan measures its precision against.
            Spv::FMod => self.map(inst, |b, [x, y]| b.fsub(x, b.fmul(y, b.unary(S::Floor, b.fdiv(x, y))))),
            Spv::ShiftLeftLogical => self.map(inst, shift(S::Shl)),
            Spv::ShiftRightLogical => self.map(inst, shift(S::LShr)),
            Spv::ShiftRightArithmetic => self.map(inst, shift(S::AShr)),
            Spv::BitReverse => self.map(inst, |b, [x]| b.unary(S::BitReverse, x)),
            Spv::BitCount => {
                let ty = self.result_component(inst)?;
                self.map(inst, |b, [x]| b.resize(b.unary(S::PopCount, x), ty))
            }
            Spv::BitFieldInsert => self.map(inst, |b, [base, insert, offset, count]| {
                let offset = b.resize(offset, b.ty(base));
                let field = b.shl(low_bits(b, base, count), offset);
                b.or(b.and(base, b.not(field)), b.and(b.shl(insert, offset), field))
            }),
            Spv::BitFieldUExtract => self.map(inst, |b, [base, offset, count]| {
                b.and(b.lshr(base, b.resize(offset, b.ty(base))), low_bits(b, base, count))
            }),
            Spv::BitFieldSExtract => self.map(inst, |b, [base, offset, count]| {
                let [offset, count] = [offset, count].map(|value| b.resize(value, b.ty(base)));
                let spare = b.sub(b.like(base, b.ty(base).bits()), count);
                b.select(b.ne(count, 0), b.ashr(b.shl(base, b.sub(spare, offset)), spare), 0)
            }),
            Spv::IAddCarry => {
                self.two_results(inst, |b, [x, y]| (b.add(x, y), b.resize(b.ult(b.add(x, y), x), b.ty(x))))
            }
            Spv::ISubBorrow => self.two_results(inst, |b, [x, y]| (b.sub(x, y), b.resize(b.ult(x, y), b.ty(x)))),
            Spv::UMulExtended => self.two_results(inst, |b, [x, y]| (b.mul(x, y), b.binary(S::UMulHigh, x, y))),
            Spv::SMulExtended => self.two_results(inst, |b, [x, y]| (b.mul(x, y), b.binary(S::SMulHigh, x, y))),
            Spv::Any | Spv::All => {
                let op = if inst.op == Spv::Any { S::Or } else { S::And };
                let result = self.scalars(inst, 0)?.iter().copied().reduce(|x, y| self.b.binary(op, x, y));
                self.define(inst, Vec::from_iter(result))
            }
            _ => return self.float_test(inst),
        }?;
        Ok(Handled::Yes)
    }

    fn float_test(&mut self, inst: &Inst) -> Result<Handled> {
        let differ = |b: &Builder, x, y| b.or(b.flt(x, y), b.flt(y, x));
        match inst.op {
            Spv::FOrdNotEqual | Spv::LessOrGreater => self.map(inst, |b, [x, y]| differ(b, x, y)),
            Spv::FUnordEqual => self.map(inst, |b, [x, y]| b.not(differ(b, x, y))),
            Spv::FUnordLessThan => self.map(inst, |b, [x, y]| b.not(b.binary(S::FLe, y, x))),
            Spv::FUnordLessThanEqual => self.map(inst, |b, [x, y]| b.not(b.flt(y, x))),
            Spv::FUnordGreaterThan => self.map(inst, |b, [x, y]| b.not(b.binary(S::FLe, x, y))),
            Spv::FUnordGreaterThanEqual => self.map(inst, |b, [x, y]| b.not(b.flt(x, y))),
            Spv::Ordered => self.map(inst, |b, [x, y]| b.and(b.feq(x, x), b.feq(y, y))),
            Spv::Unordered => self.map(inst, |b, [x, y]| b.or(b.fne(x, x), b.fne(y, y))),
            Spv::IsNan => self.map(inst, |b, [x]| b.fne(x, x)),
            Spv::IsInf => self.map(inst, |b, [x]| is_infinite(b, x)),
            Spv::IsFinite => self.map(inst, |b, [x]| is_finite(b, x)),
            Spv::IsNormal => self.map(inst, |b, [x]| {
                let exponent = b.and(b.as_int(x), b.as_int(b.like(x, f64::INFINITY)));
                b.and(b.ne(exponent, 0), is_finite(b, x))
            }),
            Spv::SignBitSet => self.map(inst, |b, [x]| b.slt(b.as_int(x), 0)),
            _ => return Ok(Handled::No),
        }?;
        Ok(Handled::Yes)
    }

    /// Defines a result that is a struct of two members.
    pub(super) fn two_results<const N: usize>(
        &mut self,
        inst: &Inst,
        formula: impl Fn(&Builder, [Value; N]) -> (Value, Value),
    ) -> Result<()> {
        let (first, second) = self.map_pairs(inst, formula)?;
        self.define(inst, [first, second].concat())
    }
}

/// The nearest of `count` places.
pub(super) fn clamp_index(b: &Builder, at: Value, count: Value) -> Value {
    b.binary(S::SMax, b.binary(S::SMin, at, b.sub(count, 1)), 0)
}

/// The remainder that has the sign of the divisor.
pub(super) fn modulo(b: &Builder, x: Value, y: Value) -> Value {
    let rest = b.binary(S::SRem, x, y);
    b.select(b.and(b.ne(rest, 0), b.slt(b.xor(rest, y), 0)), b.add(rest, y), rest)
}

pub(super) fn is_infinite(b: &Builder, x: Value) -> Value {
    b.feq(b.unary(S::FAbs, x), f64::INFINITY)
}

pub(super) fn is_finite(b: &Builder, x: Value) -> Value {
    b.flt(b.unary(S::FAbs, x), f64::INFINITY)
}

/// A mask of the lowest `count` bits, in the type of `like`. The count may be the whole width.
fn low_bits(b: &Builder, like: Value, count: Value) -> Value {
    let count = b.resize(count, b.ty(like));
    b.select(b.ult(count, b.ty(like).bits()), b.sub(b.shl(b.like(like, 1), count), 1), -1)
}
