//! Expressions.

use cranelift_entity::entity_impl;
use lanescope_source::preprocess::{Location, Symbol};

use super::{BuiltIn, FunctionId, List, Precision, Qualifier, Tree, TypeId, Value, VariableId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ExprId(u32);
entity_impl!(ExprId, "expr");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub qualifier: Qualifier,
    /// The token whose line glslang gives the node.
    pub at: Location,
    /// The length of the longest path to a leaf.
    pub depth: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    /// All components, with arrays, structs and the columns of matrices laid end to end.
    Constant(List<Value>, Spelling),
    /// The text between the quotes, with its escapes resolved.
    String(Symbol),
    Variable(VariableId),
    /// The name of a function as an argument.
    Function(FunctionId),
    Unary(UnaryOp, ExprId),
    /// Between types of component, or between an address and a reference or acceleration structure.
    Convert(ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `=`, or with an operation `+=` and its like. The target comes first.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `a[i]`, and a swizzle of one component. It is direct if the index is a `Constant`.
    Index(ExprId, ExprId),
    /// A member of a struct or block, also through a reference.
    Member(ExprId, u32),
    Swizzle(ExprId, Swizzle),
    /// The arguments have the result's type of component already, or are its members or elements.
    Construct(List<ExprId>),
    Call(FunctionId, List<ExprId>),
    /// A call of a built-in function, and the precision that it computes in.
    BuiltIn(&'static BuiltIn, List<ExprId>, Precision),
    /// A call of a function that is a `spirv_instruction`, with the same precision.
    Instruction(FunctionId, List<ExprId>, Precision),
    /// The condition, then the two arms.
    Conditional(ExprId, ExprId, ExprId),
    /// Two operands in the source. A call whose `out` arguments need converting becomes one with more.
    Comma(List<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// A number as it stands in the source.
    Literal,
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    LogicalNot,
    BitwiseNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
    /// Of an array that is sized at run time, of a cooperative matrix or of a long vector.
    Length,
    /// `nonuniformEXT(x)`
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    /// Component by component.
    Multiply,
    Divide,
    Modulo,
    ShiftLeft,
    ShiftRight,
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    /// Of whole values, as is `NotEqual`.
    Equal,
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
    /// With the operands in either order, as is `MatrixTimesScalar`.
    VectorTimesScalar,
    MatrixTimesScalar,
    VectorTimesMatrix,
    MatrixTimesVector,
    MatrixTimesMatrix,
}

/// Two to four components of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    components: [u8; 4],
    length: u8,
}

impl Swizzle {
    #[inline]
    pub(crate) fn new(chosen: impl IntoIterator<Item = u8>) -> Self {
        let (mut packed, mut length) = (0, 0);
        for component in chosen {
            (packed, length) = (packed | u32::from(component) << (8 * length), length + 1);
        }
        Self { components: packed.to_le_bytes(), length }
    }

    pub(crate) fn components(&self) -> &[u8] {
        &self.components[..self.length.into()]
    }
}

impl UnaryOp {
    /// Whether it stores to its operand.
    pub(crate) fn is_step(self) -> bool {
        matches!(self, Self::PreIncrement | Self::PreDecrement | Self::PostIncrement | Self::PostDecrement)
    }
}

impl Tree {
    /// The operands in the order of the source. The value of a specialization constant is none.
    pub(crate) fn children(&self, kind: ExprKind) -> impl Iterator<Item = ExprId> + use<'_> {
        let (fixed, listed): (_, &[ExprId]) = match kind {
            ExprKind::Constant(..) | ExprKind::String(_) | ExprKind::Variable(_) | ExprKind::Function(_) => {
                ([None; 3], &[])
            }
            ExprKind::Unary(_, a) | ExprKind::Convert(a) | ExprKind::Member(a, _) | ExprKind::Swizzle(a, _) => {
                ([Some(a), None, None], &[])
            }
            ExprKind::Binary(_, a, b) | ExprKind::Assign(_, a, b) | ExprKind::Index(a, b) => {
                ([Some(a), Some(b), None], &[])
            }
            ExprKind::Conditional(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
            ExprKind::Construct(list)
            | ExprKind::Comma(list)
            | ExprKind::Call(_, list)
            | ExprKind::Instruction(_, list, _)
            | ExprKind::BuiltIn(_, list, _) => ([None; 3], &self[list]),
        };
        fixed.into_iter().flatten().chain(listed.iter().copied())
    }

    /// The components of a `Constant`.
    #[inline(always)]
    pub(crate) fn constant(&self, expression: ExprId) -> Option<&[Value]> {
        match self[expression].kind {
            ExprKind::Constant(values, _) => Some(&self[values]),
            _ => None,
        }
    }

    /// What an index, member or swizzle selects from.
    #[inline(always)]
    pub(crate) fn selected_from(&self, expression: ExprId) -> Option<ExprId> {
        match self[expression].kind {
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => Some(base),
            _ => None,
        }
    }
}
