//! Binary operators.

use lanescope_spirv::spec::Op;
use smallvec::SmallVec;

use super::Emitter;
use super::marks::Marks;
use super::module::{Id, Shape};
use crate::tree::{BinaryOp, Precision, Scalar, TypeId};

impl Emitter<'_> {
    /// `left` is the type of the left operand in the tree, and `ty` that of the result.
    #[inline(always)]
    pub(super) fn operate(&mut self, op: BinaryOp, left: TypeId, ty: Id, operands: [Id; 2], marks: Marks) -> Id {
        let scalar = self.tree.scalar_of(left).unwrap_or(Scalar::Int);
        let is_scalar = |operand| matches!(self.module.shape_of(operand), Shape::Scalar(_));
        if !is_scalar(operands[0]) || !is_scalar(operands[1]) {
            return self.operate_on_parts(op, scalar, ty, operands, marks);
        }
        let result = self.module.operation(instruction(op, scalar), ty, &operands);
        self.mark(result, marks)
    }

    #[inline(never)]
    fn operate_on_parts(&mut self, op: BinaryOp, scalar: Scalar, ty: Id, operands: [Id; 2], marks: Marks) -> Id {
        let shapes = [self.module.shape_of(operands[0]), self.module.shape_of(operands[1])];
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            let result = self.compare_whole(op, operands, marks.precision);
            return self.mark_non_uniform(result, marks.is_non_uniform);
        }
        let [first, second] = operands;
        let (op, operands) = match (op, shapes) {
            (BinaryOp::VectorTimesScalar, [Shape::Scalar(_), Shape::VectorById(..)]) if !scalar.is_float() => {
                (Op::IMul, self.match_sizes([second, first], marks.precision))
            }
            (BinaryOp::VectorTimesScalar, [left, _]) if scalar.is_float() && left.is_vector() => {
                (Op::VectorTimesScalar, operands)
            }
            (BinaryOp::VectorTimesScalar, _) if scalar.is_float() => (Op::VectorTimesScalar, [second, first]),
            (BinaryOp::MatrixTimesScalar, [Shape::Scalar(_), _]) => (Op::MatrixTimesScalar, [second, first]),
            (BinaryOp::Divide, [Shape::Matrix(..), Shape::Scalar(scalar)]) => {
                let one = self.module.number(scalar, 1);
                let inverse = self.module.operation(Op::FDiv, self.module.type_of(second), &[one, second]);
                (Op::MatrixTimesScalar, [first, inverse])
            }
            (
                BinaryOp::MatrixTimesScalar
                | BinaryOp::VectorTimesMatrix
                | BinaryOp::MatrixTimesVector
                | BinaryOp::MatrixTimesMatrix,
                _,
            ) => (instruction(op, scalar), operands),
            (_, [Shape::Matrix(..), _] | [_, Shape::Matrix(..)]) => {
                return self.by_columns(instruction(op, scalar), ty, &operands, marks);
            }
            _ => (instruction(op, scalar), self.match_sizes(operands, marks.precision)),
        };
        let result = self.module.operation(op, ty, &operands);
        self.mark(result, marks)
    }

    /// Spreads a scalar that meets a vector.
    pub(super) fn match_sizes(&mut self, mut operands: [Id; 2], precision: Precision) -> [Id; 2] {
        let index = match operands.map(|operand| self.module.shape_of(operand)) {
            [Shape::Scalar(_), right] if right.is_vector() => 0,
            [left, Shape::Scalar(_)] if left.is_vector() => 1,
            _ => return operands,
        };
        let like = self.module.type_of(operands[1 - index]);
        // glslang goes by the default of a specialized length, even where that leaves no component.
        let spread = if self.module.part_count(like) == 0 && !self.repairs {
            self.module.construct(like, &[])
        } else {
            self.module.spread(operands[index], like)
        };
        operands[index] = self.relax(spread, precision);
        operands
    }

    /// Makes a matrix by an instruction on each column. A scalar among the operands counts for every component.
    #[inline(never)]
    pub(super) fn by_columns(&mut self, op: Op, ty: Id, operands: &[Id], marks: Marks) -> Id {
        let column_type = self.module.part(ty, 0);
        let mut sources = SmallVec::<[Id; 2]>::from_slice(operands);
        for source in &mut sources {
            if matches!(self.module.shape_of(*source), Shape::Scalar(_)) {
                let spread = self.module.spread(*source, column_type);
                *source = self.relax(spread, marks.precision);
            }
        }
        let mut columns = SmallVec::<[Id; 4]>::new();
        for column in 0..self.module.part_count(ty) {
            let part = |&source: &Id| match self.module.shape_of(source) {
                Shape::Matrix(..) => self.module.extract(source, &[column]),
                _ => source,
            };
            let parts: SmallVec<[Id; 2]> = sources.iter().map(part).collect();
            let result = self.module.operation(op, column_type, &parts);
            columns.push(self.mark(result, marks));
        }
        let matrix = self.module.construct(ty, &columns);
        self.mark(matrix, marks.without_precise())
    }

    /// `==` or `!=` on two values of any type.
    #[inline(never)]
    fn compare_whole(&mut self, op: BinaryOp, mut operands: [Id; 2], precision: Precision) -> Id {
        let boolean = self.module.scalar_type(Scalar::Bool);
        let (join, reduce) = if op == BinaryOp::Equal { (Op::LogicalAnd, Op::All) } else { (Op::LogicalOr, Op::Any) };
        let ty = self.module.type_of(operands[0]);
        let count = self.module.part_count(ty);
        if !matches!(self.module.shape(ty), Shape::Matrix(..) | Shape::Array(..) | Shape::Struct(..)) {
            // glslang compares a `bool` with the `uint` that stands for one in a block.
            if self.repairs {
                operands[1] = self.change_layout(operands[1], ty);
            }
            let scalar = self.module.scalar(ty).unwrap_or(Scalar::Int);
            let precision = if scalar == Scalar::Bool { Precision::None } else { precision };
            let each =
                if self.module.shape(ty).is_vector() { self.module.with_components(ty, Scalar::Bool) } else { boolean };
            let mut result = self.module.operation(instruction(op, scalar), each, &operands);
            if each != boolean {
                self.relax(result, precision);
                result = self.module.operation(reduce, boolean, &[result]);
            }
            return self.relax(result, precision);
        }
        let mut result = Id::NONE;
        for index in 0..count {
            if self.module.is_full() {
                break;
            }
            let parts = operands.map(|operand| self.module.extract(operand, &[index]));
            let same = self.compare_whole(op, parts, precision);
            result = if index == 0 { same } else { self.module.operation(join, boolean, &[result, same]) };
            self.relax(result, if index == 0 { Precision::None } else { precision });
        }
        result
    }
}

/// Of the instructions for floats, signed integers and unsigned integers, the one for this type.
pub(super) fn by_kind<T: Copy>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_unsigned() => unsigned,
        _ => signed,
    }
}

#[inline]
pub(super) fn instruction(op: BinaryOp, scalar: Scalar) -> Op {
    let choices = match op {
        BinaryOp::Equal if scalar == Scalar::Bool => [Op::LogicalEqual; 3],
        BinaryOp::NotEqual if scalar == Scalar::Bool => [Op::LogicalNotEqual; 3],
        BinaryOp::Add => [Op::FAdd, Op::IAdd, Op::IAdd],
        BinaryOp::Subtract => [Op::FSub, Op::ISub, Op::ISub],
        BinaryOp::Multiply | BinaryOp::VectorTimesScalar => [Op::FMul, Op::IMul, Op::IMul],
        BinaryOp::Divide => [Op::FDiv, Op::SDiv, Op::UDiv],
        BinaryOp::Modulo => [Op::FMod, Op::SMod, Op::UMod],
        BinaryOp::ShiftLeft => [Op::ShiftLeftLogical; 3],
        BinaryOp::ShiftRight => [Op::ShiftRightArithmetic, Op::ShiftRightArithmetic, Op::ShiftRightLogical],
        BinaryOp::BitwiseAnd => [Op::BitwiseAnd; 3],
        BinaryOp::BitwiseOr => [Op::BitwiseOr; 3],
        BinaryOp::BitwiseXor => [Op::BitwiseXor; 3],
        BinaryOp::Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual],
        BinaryOp::NotEqual => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual],
        BinaryOp::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan],
        BinaryOp::Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan],
        BinaryOp::LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual],
        BinaryOp::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual],
        BinaryOp::LogicalAnd => [Op::LogicalAnd; 3],
        BinaryOp::LogicalOr => [Op::LogicalOr; 3],
        BinaryOp::LogicalXor => [Op::LogicalNotEqual; 3],
        BinaryOp::MatrixTimesScalar => [Op::MatrixTimesScalar; 3],
        BinaryOp::VectorTimesMatrix => [Op::VectorTimesMatrix; 3],
        BinaryOp::MatrixTimesVector => [Op::MatrixTimesVector; 3],
        BinaryOp::MatrixTimesMatrix => [Op::MatrixTimesMatrix; 3],
    };
    by_kind(scalar, choices)
}
