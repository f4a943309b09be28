//! Which types each binary operator takes, and what it gives.

use crate::tree::{BinaryOp, Scalar, Tree, Type, TypeId};

pub(super) struct Typed {
    /// A multiplication has become the kind that its operands call for.
    pub op: BinaryOp,
    pub ty: TypeId,
    /// Whether glslang copies the right operand's type, which brings its `precise` along.
    pub follows_right: bool,
}

/// For operands that have been converted. None if the operator does not take them.
#[inline(always)]
pub(super) fn binary(tree: &Tree, op: BinaryOp, left: TypeId, right: TypeId) -> Option<Typed> {
    let gives = |op, ty| Some(Typed { op, ty, follows_right: false });
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        let has_no_parts = matches!(tree[left], Type::Void | Type::String | Type::Addressing { .. } | Type::Spirv(_));
        return gives(op, TypeId::BOOL).filter(|_| tree.same_type(left, right) && !has_no_parts);
    }
    let (scalar, other) = (tree[left].scalar()?, tree[right].scalar()?);
    let is_cooperative = |ty: TypeId| tree[ty].is_cooperative();
    let is_matrix = |ty| matches!(tree[ty], Type::CooperativeMatrix(_));
    let is_scalar = |ty| matches!(tree[ty], Type::Scalar(_));
    let are_integers = scalar.is_integer() && other.is_integer() && !is_matrix(left) && !is_matrix(right);
    let is_limited = scalar.is_encoded() && (is_matrix(left) || is_matrix(right));
    let are_alike_numbers = scalar == other && scalar != Scalar::Bool && !is_limited;
    match op {
        BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::LogicalXor => {
            gives(op, TypeId::BOOL).filter(|_| left == TypeId::BOOL && right == TypeId::BOOL)
        }
        BinaryOp::Less | BinaryOp::Greater | BinaryOp::LessEqual | BinaryOp::GreaterEqual => {
            gives(op, TypeId::BOOL).filter(|_| are_alike_numbers && is_scalar(left) && is_scalar(right))
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
            let fits = match (tree[left], tree[right]) {
                (Type::LongVector(first), Type::LongVector(second)) => {
                    (first.length.value, first.is_cooperative) == (second.length.value, second.is_cooperative)
                }
                _ if is_scalar(right) => !is_cooperative(left),
                (first, second) => first.vector_size() == second.vector_size(),
            };
            gives(op, left).filter(|_| are_integers && fits)
        }
        BinaryOp::Modulo | BinaryOp::BitwiseAnd | BinaryOp::BitwiseOr | BinaryOp::BitwiseXor if !are_integers => None,
        _ if !are_alike_numbers => None,
        BinaryOp::Multiply => product(tree, left, right),
        _ if tree.same_type(left, right) => gives(op, left),
        _ if is_cooperative(left) || is_cooperative(right) => None,
        _ if is_scalar(right) => gives(op, left),
        _ => is_scalar(left).then_some(Typed { op, ty: right, follows_right: true }),
    }
}

fn product(tree: &Tree, left: TypeId, right: TypeId) -> Option<Typed> {
    let (op, ty) = match (tree[left], tree[right]) {
        (Type::Matrix { scalar, columns, rows }, Type::Matrix { columns: result_columns, rows: inner, .. }) => {
            (columns == inner).then_some((BinaryOp::MatrixTimesMatrix, TypeId::matrix(scalar, result_columns, rows)))?
        }
        (Type::Matrix { scalar, columns, rows }, Type::Vector(_, size)) => {
            (columns == size).then_some((BinaryOp::MatrixTimesVector, TypeId::vector(scalar, rows)))?
        }
        (Type::Vector(_, size), Type::Matrix { scalar, columns, rows }) => {
            (rows == size).then_some((BinaryOp::VectorTimesMatrix, TypeId::vector(scalar, columns)))?
        }
        (Type::Matrix { .. } | Type::CooperativeMatrix(_), Type::Scalar(_)) => (BinaryOp::MatrixTimesScalar, left),
        (Type::Scalar(_), Type::Matrix { .. } | Type::CooperativeMatrix(_)) => (BinaryOp::MatrixTimesScalar, right),
        (Type::LongVector(vector), Type::Scalar(_)) if !vector.is_cooperative => (BinaryOp::Multiply, left),
        (Type::Scalar(_), Type::LongVector(vector)) if !vector.is_cooperative => (BinaryOp::Multiply, right),
        (Type::Vector(..) | Type::LongVector(_), Type::Scalar(_)) => (BinaryOp::VectorTimesScalar, left),
        (Type::Scalar(_), Type::Vector(..) | Type::LongVector(_)) => (BinaryOp::VectorTimesScalar, right),
        (matrix, _) if matrix.is_nv_matrix() => return None,
        _ => tree.same_type(left, right).then_some((BinaryOp::Multiply, left))?,
    };
    Some(Typed { op, ty, follows_right: false })
}

impl BinaryOp {
    pub(super) fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Divide => "/",
            Self::Modulo => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitwiseAnd => "&",
            Self::BitwiseOr => "|",
            Self::BitwiseXor => "^",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::Greater => ">",
            Self::LessEqual => "<=",
            Self::GreaterEqual => ">=",
            Self::LogicalAnd => "&&",
            Self::LogicalOr => "||",
            Self::LogicalXor => "^^",
            Self::Multiply
            | Self::VectorTimesScalar
            | Self::MatrixTimesScalar
            | Self::VectorTimesMatrix
            | Self::MatrixTimesVector
            | Self::MatrixTimesMatrix => "*",
        }
    }

    /// Whether the operands keep the types that they have.
    pub(super) fn converts_nothing(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::LogicalAnd | Self::LogicalOr | Self::LogicalXor)
    }
}
