//! The types of arithmetic, comparisons, conversions and `GLSL.std.450`.

use spirv::Op;

use super::types::{Class, Shape, Type};
use super::{Checked, Context, require};
use crate::grammar::Scope;
use crate::module::{Instruction, Role};

/// What an operand has to be, given the result.
#[derive(Clone, Copy)]
enum Operand {
    /// Of the result type.
    Same,
    /// An integer with the result's width and components, signed or not.
    SameSize,
    /// Of this class, with as many components as the result.
    Each(Class),
    /// Of the first operand's type.
    LikeFirst,
    /// An integer with the first operand's width and components.
    SizeOfFirst,
    Scalar(Class),
}

/// The class of the result, and the operands. The last one stands for all that follow.
#[rustfmt::skip]
fn signature(op: Op) -> Option<(Class, &'static [Operand])> {
    use Class::{Bool, Float, Integer};
    use Operand::{Each, LikeFirst, Same, SameSize, Scalar, SizeOfFirst};
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    Some(match op {
        Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod
        | Op::QuantizeToF16                                                           => (Float, &[Same]),
        Op::SNegate | Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SRem | Op::SMod
        | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not                   => (Integer, &[SameSize]),
        Op::UDiv | Op::UMod | Op::BitReverse                                          => (Integer, &[Same]),
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical       => (Integer, &[SameSize, Each(Integer)]),
        Op::BitFieldInsert                                                            => (Integer, &[Same, Same, Scalar(Integer)]),
        Op::BitFieldSExtract | Op::BitFieldUExtract                                   => (Integer, &[Same, Scalar(Integer)]),
        Op::BitCount | Op::UConvert | Op::SConvert                                    => (Integer, &[Each(Integer)]),
        Op::ConvertFToU | Op::ConvertFToS                                             => (Integer, &[Each(Float)]),
        Op::ConvertSToF | Op::ConvertUToF                                             => (Float, &[Each(Integer)]),
        Op::FConvert                                                                  => (Float, &[Each(Float)]),
        _ if within(Op::IsNan, Op::SignBitSet)                                        => (Bool, &[Each(Float)]),
        _ if within(Op::LogicalEqual, Op::LogicalNot)                                 => (Bool, &[Same]),
        _ if within(Op::IEqual, Op::SLessThanEqual)                                   => (Bool, &[Each(Integer), SizeOfFirst]),
        _ if within(Op::FOrdEqual, Op::FUnordGreaterThanEqual)                        => (Bool, &[Each(Float), LikeFirst]),
        _ if within(Op::LessOrGreater, Op::Unordered)                                 => (Bool, &[Each(Float), LikeFirst]),
        _ if within(Op::DPdx, Op::FwidthCoarse)                                       => (Float, &[Same]),
        _ => return None,
    })
}

/// The same for the instructions of `GLSL.std.450` that work on each component alone.
fn glsl_signature(number: u32) -> Option<(Class, &'static [Operand])> {
    match number {
        1..=4 | 6 | 8..=32 | 37 | 40 | 43 | 46 | 48..=50 | 69..=71 | 79..=81 => Some((Class::Float, &[Operand::Same])),
        5 | 7 | 38 | 39 | 41 | 42 | 44 | 45 => Some((Class::Integer, &[Operand::SameSize])),
        _ => None,
    }
}

impl Context<'_> {
    pub(super) fn arithmetic(&self, op: Op, instruction: Instruction<'_>) -> Checked {
        let Some(result) = instruction.result_type() else { return Ok(()) };
        let operands = instruction.operands();
        if let Some((class, wanted)) = signature(op) {
            return self.operands(result, class, wanted, operands);
        }
        match (op, operands) {
            (Op::ExtInst, &[_, number, ref arguments @ ..]) => {
                let is_glsl = instruction.words_with_roles().any(|(_, role)| role == Role::Enum(Scope::Glsl));
                let signature = glsl_signature(number).filter(|_| is_glsl);
                signature.map_or(Ok(()), |(class, wanted)| self.operands(result, class, wanted, arguments))
            }
            (Op::Select, &[condition, chosen, other]) => {
                let count = self.shape(result).map_or(1, |shape| shape.count);
                let found = self.shape(self.type_of(condition));
                let fits = found.is_some_and(|found| {
                    found.scalar.class == Class::Bool && (found.count == 1 || found.count == count)
                });
                require(fits, || self.mismatch(condition, "one boolean, or one for each component"))?;
                self.expect_type(chosen, result).and_then(|()| self.expect_type(other, result))
            }
            (Op::Any | Op::All, &[vector]) => {
                self.expect_scalar(instruction.words()[2], Class::Bool)?;
                let fits = self
                    .shape(self.type_of(vector))
                    .is_some_and(|found| found.scalar.class == Class::Bool && found.count > 1);
                require(fits, || self.mismatch(vector, "a vector of booleans"))
            }
            (Op::Bitcast, &[value]) => {
                let bits = |id| self.shape(id).map(|shape| u64::from(shape.scalar.width) * u64::from(shape.count));
                let sizes = bits(self.type_of(value)).zip(bits(result));
                sizes.map_or(Ok(()), |(from, to)| require(from == to, || format!("{from} bits cannot be cast to {to}")))
            }
            (Op::Dot, &[left, right]) => {
                let (element, count) = self.float_vector(left)?;
                require(self.float_vector(right)? == (element, count), || {
                    self.mismatch(right, &self.text(self.type_of(left)))
                })?;
                self.expect_result(instruction, element)
            }
            (Op::VectorTimesScalar, &[vector, factor]) => {
                self.expect_type(vector, result)?;
                self.expect_type(factor, self.float_vector(vector)?.0)
            }
            (Op::MatrixTimesScalar, &[matrix, factor]) => {
                self.expect_type(matrix, result)?;
                self.expect_type(factor, self.float_matrix(matrix)?.0)
            }
            (
                Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct,
                &[left, right],
            ) => self.product(op, instruction.words()[2], left, right),
            _ => Ok(()),
        }
    }

    fn operands(&self, result: u32, class: Class, wanted: &[Operand], values: &[u32]) -> Checked {
        let shape = self.shape(result).filter(|shape| shape.scalar.class == class);
        let shape = shape.ok_or_else(|| {
            format!("the result must be a scalar or vector of {}s, not {}", class.name(), self.text(result))
        })?;
        for (index, &value) in values.iter().enumerate() {
            match wanted[index.min(wanted.len() - 1)] {
                Operand::Same => self.expect_type(value, result)?,
                Operand::SameSize => self.expect_size(value, result)?,
                Operand::LikeFirst => self.expect_type(value, self.type_of(values[0]))?,
                Operand::SizeOfFirst => self.expect_size(value, self.type_of(values[0]))?,
                Operand::Scalar(class) => self.expect_scalar(value, class)?,
                Operand::Each(class) => {
                    let fits = self
                        .shape(self.type_of(value))
                        .is_some_and(|found| found.scalar.class == class && found.count == shape.count);
                    require(fits, || {
                        self.mismatch(value, &format!("one {} for each component of the result", class.name()))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn expect_size(&self, value: u32, like: u32) -> Checked {
        let size = |id| self.shape(id).map(|Shape { scalar, count }| (scalar.class, scalar.width, count));
        let found = self.type_of(value);
        require(found == like || size(found) == size(like), || {
            self.mismatch(value, &format!("an integer type the size of {}", self.text(like)))
        })
    }

    /// Each factor counts as a matrix: a vector is a row or a column, as the product demands.
    fn product(&self, op: Op, result: u32, left: u32, right: u32) -> Checked {
        let column = |value| self.float_vector(value).map(|(element, count)| (element, count, 1));
        let row = |value| self.float_vector(value).map(|(element, count)| (element, 1, count));
        let matrix = |value| self.float_matrix(value);
        let (left, right, result) = match op {
            Op::VectorTimesMatrix => (row(left)?, matrix(right)?, row(result)?),
            Op::MatrixTimesVector => (matrix(left)?, column(right)?, column(result)?),
            Op::OuterProduct => (column(left)?, row(right)?, matrix(result)?),
            _ => (matrix(left)?, matrix(right)?, matrix(result)?),
        };
        let ((element, rows, inner), (other_element, other_inner, columns)) = (left, right);
        require((element, inner) == (other_element, other_inner), || "the two factors do not fit each other")?;
        require(result == (element, rows, columns), || {
            format!("the product is {rows} by {columns} of {}", self.text(element))
        })
    }

    fn float_vector(&self, value: u32) -> Result<(u32, u32), String> {
        match self.as_type(self.type_of(value)) {
            Type::Vector { element, count }
                if self.shape(element).is_some_and(|shape| shape.scalar.class == Class::Float) =>
            {
                Ok((element, count))
            }
            _ => Err(self.mismatch(value, "a vector of floats")),
        }
    }

    /// The type of the elements, the rows and the columns.
    fn float_matrix(&self, value: u32) -> Result<(u32, u32, u32), String> {
        if let Type::Matrix { column, count: columns } = self.as_type(self.type_of(value))
            && let Type::Vector { element, count: rows } = self.as_type(column)
        {
            return Ok((element, rows, columns));
        }
        Err(self.mismatch(value, "a matrix"))
    }
}
