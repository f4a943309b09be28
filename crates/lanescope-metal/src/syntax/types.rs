//! Names and types. A declarator is already turned inside out, so a type reads from the name outwards.

use lanescope_source::preprocess::Symbol;

use super::{Attribute, Class, Enum, Expr};
use crate::program::{Qualifiers, Scalar};
use crate::text::Span;

/// `a`, `::a::b<int>` or `decltype(x)::c`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path<'a> {
    pub root: Root<'a>,
    /// There is at least one.
    pub segments: &'a [Segment<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Root<'a> {
    Here,
    Global,
    Decltype(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment<'a> {
    /// An operator is spelt as one word without blanks, such as `operator+=` or `operator()`. A conversion function is
    /// `operator`.
    pub name: Symbol,
    pub arguments: Option<&'a [Argument<'a>]>,
    /// The type of a conversion function.
    pub converts_to: Option<&'a Type<'a>>,
    /// The name alone.
    pub span: Span,
}

/// An argument of a template.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument<'a> {
    pub kind: ArgumentKind<'a>,
    /// Whether `...` follows it.
    pub is_expansion: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ArgumentKind<'a> {
    /// A path and nothing else.
    Name(&'a Path<'a>),
    Type(&'a Type<'a>),
    Value(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Type<'a> {
    pub kind: TypeKind<'a>,
    /// In `device const int* const`, the `int` has two qualifiers and the pointer one.
    pub qualifiers: Qualifiers,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeKind<'a> {
    Void,
    /// Spelt with keywords, such as `unsigned short` or `half`. `uint` is a name.
    Scalar(Scalar),
    /// Keywords that Metal does not have: `double`, `long double`, `long long`, `wchar_t` and so on.
    Forbidden(&'static str),
    Auto,
    DecltypeAuto,
    Decltype(&'a Expr<'a>),
    /// With or without `typename`.
    Named(&'a Path<'a>),
    /// A definition, or `struct S`. All declarators of one declaration share the node.
    Class(&'a Class<'a>),
    Enum(&'a Enum<'a>),
    Pointer(&'a Type<'a>),
    Reference {
        to: &'a Type<'a>,
        is_rvalue: bool,
    },
    Array {
        element: &'a Type<'a>,
        length: Option<&'a Expr<'a>>,
    },
    Function(&'a Signature<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature<'a> {
    /// The type after `->` if there is one. It is `void` for a constructor, and the target for a conversion function.
    pub result: &'a Type<'a>,
    /// Empty for `(void)`.
    pub parameters: &'a [Parameter<'a>],
    /// Those of a method's object, after the parameters.
    pub qualifiers: Qualifiers,
    /// Ends in C's `...`.
    pub is_variadic: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter<'a> {
    pub name: Option<Symbol>,
    pub ty: &'a Type<'a>,
    pub is_pack: bool,
    pub default: Option<&'a Expr<'a>>,
    /// From every place in the parameter's declaration.
    pub attributes: &'a [Attribute<'a>],
    /// The name, or else the type.
    pub span: Span,
}

impl<'a> Path<'a> {
    pub(crate) fn last(&self) -> &'a Segment<'a> {
        &self.segments[self.segments.len() - 1]
    }
}

impl<'a> Type<'a> {
    /// The type that this one is built on, if a declarator has made it.
    fn inner(&self) -> Option<&'a Self> {
        match self.kind {
            TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::Array { element: inner, .. } => Some(inner),
            TypeKind::Function(signature) => Some(signature.result),
            _ => None,
        }
    }

    /// All tokens that spell it.
    pub(crate) fn extent(&self) -> Span {
        let inner = self.inner().map_or(self.span, Self::extent);
        Span { first: self.span.first.min(inner.first), last: self.span.last.max(inner.last) }
    }

    /// Whether it is built on a class or an enum that is spelt with its keyword, and may be declared by that.
    pub(crate) fn defines_type(&self) -> bool {
        self.inner().map_or(matches!(self.kind, TypeKind::Class(_) | TypeKind::Enum(_)), Self::defines_type)
    }
}
