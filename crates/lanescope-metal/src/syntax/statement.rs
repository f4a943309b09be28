//! Statements. Their attributes, such as loop hints, are dropped.

use super::{Declaration, Declarator, Expr};
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StatementKind<'a> {
    Empty,
    Block(&'a [Statement<'a>]),
    Expr(&'a Expr<'a>),
    Declaration(&'a Declaration<'a>),
    If {
        is_constexpr: bool,
        init: Option<&'a Statement<'a>>,
        condition: Condition<'a>,
        then: &'a Statement<'a>,
        otherwise: Option<&'a Statement<'a>>,
    },
    /// `while` is a `for` with only a condition.
    For {
        init: Option<&'a Statement<'a>>,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Statement<'a>,
    },
    DoWhile {
        body: &'a Statement<'a>,
        condition: &'a Expr<'a>,
    },
    /// The variable has no initializer, and the range may be a list.
    ForEach {
        variable: &'a Declarator<'a>,
        range: &'a Expr<'a>,
        body: &'a Statement<'a>,
    },
    Switch {
        init: Option<&'a Statement<'a>>,
        value: Condition<'a>,
        body: &'a Statement<'a>,
    },
    /// `case value:`, or `default:`. In a block it stands by itself, ahead of the statement that it labels; elsewhere
    /// the two are put into a block.
    Case(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Return(Option<&'a Expr<'a>>),
    /// As [`super::ExprKind::Unsupported`].
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition<'a> {
    Expr(&'a Expr<'a>),
    Variable(&'a Declarator<'a>),
}
