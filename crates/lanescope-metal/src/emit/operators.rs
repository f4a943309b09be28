//! Unary and binary operators.

use lanescope_spirv::spec::Op;

use super::Emitter;
use super::convert::{convert, working};
use super::matrix::{self, is_matrix};
use super::module::{Id, Module};
use crate::program::{BinaryOp, ExprId, Scalar, UnaryOp};

/// For each [`BinaryOp`]: its instruction for floats, signed integers, unsigned integers and `bool`s.
#[rustfmt::skip]
const INSTRUCTIONS: [[Op; 4]; 16] = [
    [Op::FAdd,                 Op::IAdd,                 Op::IAdd,              Op::Nop],
    [Op::FSub,                 Op::ISub,                 Op::ISub,              Op::Nop],
    [Op::FMul,                 Op::IMul,                 Op::IMul,              Op::Nop],
    [Op::FDiv,                 Op::SDiv,                 Op::UDiv,              Op::Nop],
    [Op::FRem,                 Op::SRem,                 Op::UMod,              Op::Nop],
    [Op::Nop,                  Op::ShiftLeftLogical,     Op::ShiftLeftLogical,  Op::Nop],
    [Op::Nop,                  Op::ShiftRightArithmetic, Op::ShiftRightLogical, Op::Nop],
    [Op::Nop,                  Op::BitwiseAnd,           Op::BitwiseAnd,        Op::LogicalAnd],
    [Op::Nop,                  Op::BitwiseOr,            Op::BitwiseOr,         Op::LogicalOr],
    [Op::Nop,                  Op::BitwiseXor,           Op::BitwiseXor,        Op::LogicalNotEqual],
    [Op::FOrdEqual,            Op::IEqual,               Op::IEqual,            Op::LogicalEqual],
    [Op::FUnordNotEqual,       Op::INotEqual,            Op::INotEqual,         Op::LogicalNotEqual],
    [Op::FOrdLessThan,         Op::SLessThan,            Op::ULessThan,         Op::Nop],
    [Op::FOrdLessThanEqual,    Op::SLessThanEqual,       Op::ULessThanEqual,    Op::Nop],
    [Op::FOrdGreaterThan,      Op::SGreaterThan,         Op::UGreaterThan,      Op::Nop],
    [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual,    Op::UGreaterThanEqual, Op::Nop],
];

/// The column for a scalar in a table of floats, signed integers, unsigned integers and `bool`s.
pub(super) fn kind(scalar: Scalar) -> usize {
    match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ if scalar.is_signed() => 1,
        _ => 2,
    }
}

impl Emitter<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Id {
        let (m, scalar) = (self.m, self.scalar(self.type_of(left)));
        let [a, b] = [left, right].map(|operand| {
            let value = self.simple(operand);
            let is_pointer = self.types.pointee(self.type_of(operand)).is_some();
            let value = if is_pointer { m.op(Op::ConvertPtrToU, m.int(64), &[value]) } else { value };
            convert(m, value, scalar, working(scalar))
        });
        let instruction = INSTRUCTIONS[op as usize][kind(scalar)];
        let result = match op {
            _ if op.is_comparison() => return m.compare(instruction, a, b),
            _ if is_matrix(m, a) || is_matrix(m, b) => matrix::arithmetic(m, instruction, a, b),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                let mask = u64::from(m.width(a) - 1);
                let count =
                    m.bits(b).map_or_else(|| m.with_bits(Op::BitwiseAnd, b, mask), |bits| m.like(b, bits & mask));
                m.binary(instruction, a, count)
            }
            _ => m.binary(instruction, a, b),
        };
        convert(m, result, working(scalar), scalar)
    }
}

pub(super) fn unary(m: &Module<'_>, op: UnaryOp, scalar: Scalar, value: Id) -> Id {
    match (op, scalar) {
        _ if is_matrix(m, value) => matrix::each_column(m, value, |column| unary(m, op, scalar, column)),
        (UnaryOp::Not, Scalar::Bool) => m.unary(Op::LogicalNot, value),
        (UnaryOp::Not, _) => m.unary(Op::Not, value),
        (UnaryOp::Negate, Scalar::Bool) => value,
        (UnaryOp::Negate, Scalar::Bfloat) => m.with_bits(Op::BitwiseXor, value, 0x8000),
        (UnaryOp::Negate, _) => m.unary(if scalar.is_float() { Op::FNegate } else { Op::SNegate }, value),
    }
}
