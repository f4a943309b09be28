//! Statements, expressions and constants. Operands are evaluated in their order.

use std::rc::Rc;

use super::{ExprId, FunctionId, GlobalId, LocalId, TypeId};
use crate::library;
use crate::text::Span;

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Expr(ExprId),
    /// The start of a variable's life, at which it holds nothing. Temporaries have none.
    Declare(LocalId),
    If {
        condition: ExprId,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// `continue` goes to `step`, and then to the condition. A `do` loop skips the first test.
    Loop {
        condition: Option<ExprId>,
        is_do: bool,
        body: Vec<Statement>,
        step: Option<ExprId>,
        span: Span,
    },
    /// The value is an integer of 32 or 64 bits. A case falls through to the next.
    Switch {
        value: ExprId,
        cases: Vec<Case>,
    },
    Break(Span),
    Continue(Span),
    Return(Option<ExprId>, Span),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub values: Vec<u64>,
    pub is_default: bool,
    pub body: Vec<Statement>,
}

/// A node may be an operand of several others, and is then evaluated each time.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    /// The first token gives the instruction's line.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Constant(Constant),
    /// The address of a variable.
    Local(LocalId),
    Global(GlobalId),
    Function(FunctionId),
    /// `is_function_constant_defined`
    IsDefined(GlobalId),

    /// From the address of a class, that of `fields[index]`.
    Field {
        object: ExprId,
        index: u32,
    },
    /// From the address of an array, vector or matrix, that of one part. The index is any integer, and may pass the
    /// array's stated length.
    Element {
        whole: ExprId,
        index: ExprId,
    },
    /// A pointer plus an integer of any type.
    Offset {
        pointer: ExprId,
        count: ExprId,
    },
    /// The elements between two pointers, as a `long`.
    Distance {
        to: ExprId,
        from: ExprId,
    },
    Load(ExprId),
    /// Evaluates the value first, and gives the address.
    Store {
        value: ExprId,
        address: ExprId,
    },

    Unary(UnaryOp, ExprId),
    /// Works on scalars and, lane by lane, on vectors. Comparisons also take pointers, and `And`, `Or`, `Xor`, `Equal`
    /// and `NotEqual` are the only ones to take `bool`s. Matrices have `Add` and `Subtract`; `Multiply` between a matrix
    /// and a matrix, vector or scalar, in either order; and `Divide` by a scalar.
    Binary(BinaryOp, ExprId, ExprId),
    /// Between scalars and enums; vectors of one length, packed or not; matrices of one shape; pointers in one address
    /// space; and between pointers and integers or `bool`. It may change nothing but the type's name.
    Convert(ExprId),
    /// The same bytes as another scalar or vector type of the same size. Neither is `bool`.
    Bitcast(ExprId),
    /// A vector with this scalar in every lane.
    Splat(ExprId),
    /// Lanes of a vector. One lane is a scalar.
    Swizzle(ExprId, Lanes),
    /// A vector from scalars and vectors, a matrix from columns, an array from elements, or a struct from fields. What is
    /// missing at the end of an array or struct is zero. Unions are not made this way.
    Compose(Vec<ExprId>),

    /// Evaluates only one of the two, whose type may be `void`.
    Choose {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Gives the last value, or with the type `void`, none.
    Sequence(Vec<ExprId>),
    /// Gives its operand's value, and remembers it.
    Keep(ExprId),
    /// What that `Keep` has given. It has always been evaluated before, within the same statement.
    Kept(ExprId),

    Call(FunctionId, Vec<ExprId>),
    CallPointer(ExprId, Vec<ExprId>),
    /// The arguments have the types of the [`library::Overload`]. An enum is a `Constant` if it is a constant.
    Library(library::Function, Vec<ExprId>),
}

impl ExprKind {
    /// In the order of evaluation.
    pub(crate) fn each_operand(&self, mut visit: impl FnMut(ExprId)) {
        match *self {
            Self::Constant(_)
            | Self::Local(_)
            | Self::Global(_)
            | Self::Function(_)
            | Self::IsDefined(_)
            | Self::Kept(_) => {}
            Self::Field { object: only, .. }
            | Self::Load(only)
            | Self::Unary(_, only)
            | Self::Convert(only)
            | Self::Bitcast(only)
            | Self::Splat(only)
            | Self::Swizzle(only, _)
            | Self::Keep(only) => visit(only),
            Self::Element { whole: first, index: second }
            | Self::Offset { pointer: first, count: second }
            | Self::Distance { to: first, from: second }
            | Self::Store { value: first, address: second }
            | Self::Binary(_, first, second) => [first, second].into_iter().for_each(visit),
            Self::Choose { condition, then, otherwise } => [condition, then, otherwise].into_iter().for_each(visit),
            Self::Compose(ref all) | Self::Sequence(ref all) | Self::Call(_, ref all) | Self::Library(_, ref all) => {
                all.iter().copied().for_each(visit);
            }
            Self::CallPointer(callee, ref all) => [callee].iter().chain(all).copied().for_each(visit),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    pub indices: [u8; 4],
    pub count: u8,
}

impl Lanes {
    pub(crate) fn as_slice(&self) -> &[u8] {
        &self.indices[..usize::from(self.count)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    /// Also of a matrix.
    Negate,
    /// `!` of `bool`s, and `~` of integers.
    Not,
}

/// A shift takes its count modulo the width, as in Metal. The count has the type of the shifted value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    /// Comparisons have no such form.
    pub(crate) fn assignment_text(self) -> &'static str {
        ["+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="].get(self as usize).unwrap_or(&"=")
    }

    pub(crate) fn is_comparison(self) -> bool {
        self as u8 >= Self::Equal as u8
    }

    #[rustfmt::skip]
    pub(crate) fn text(self) -> &'static str {
        ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// A value whose type is known from its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    /// A scalar or an enum, in the low bits, with zeros above. A float is in its own format. A null pointer is `Bits(0)`.
    Bits(u64),
    /// All zeros, for a type that is no scalar, enum or pointer.
    Zero,
    /// Every lane, column, element or field.
    Parts(Rc<[Constant]>),
    /// A union that holds this field.
    Member(u32, Rc<Constant>),
    /// The address of a variable, or of the part that these indices of fields and elements lead to.
    Address(GlobalId, Rc<[u32]>),
    Function(FunctionId),
}
