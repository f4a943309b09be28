//! Expressions.

use lanescope_source::preprocess::Symbol;

use super::{Declaration, Path, Segment, Signature, Statement, Type};
use crate::program::{BinaryOp, Scalar};
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind<'a> {
    /// A number, a character, `true` or `false`, with its bits as in [`crate::program::Constant::Bits`].
    Literal(Scalar, u64),
    /// Neighbouring strings, joined and unescaped.
    String(&'a [u8]),
    Null,
    This,
    Name(&'a Path<'a>),
    Parenthesized(&'a Expr<'a>),
    Prefix(Prefix, &'a Expr<'a>),
    /// `x++` with `Add`, `x--` with `Subtract`.
    Postfix(BinaryOp, &'a Expr<'a>),
    /// `at` is the operator's token.
    Infix {
        op: Infix,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        at: u32,
    },
    Conditional {
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    },
    /// Also `name(x)` where the name is a type.
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
    },
    Index {
        base: &'a Expr<'a>,
        index: &'a Expr<'a>,
    },
    /// `scope` is the `Base` of `x.Base::f`.
    Member {
        object: &'a Expr<'a>,
        is_arrow: bool,
        scope: Option<&'a Path<'a>>,
        member: &'a Segment<'a>,
    },
    Cast {
        kind: CastKind,
        ty: &'a Type<'a>,
        value: &'a Expr<'a>,
    },
    /// `T{x}` for any type, and `T(x)` for one that is not just a path: `int(x)`, `typename A::B(x)`, `decltype(y)(x)`.
    /// `(T){x}` is `T{x}`.
    Construct {
        ty: &'a Type<'a>,
        initializer: Initializer<'a>,
    },
    /// `{a, b}`, wherever C++ allows one.
    List(&'a [Expr<'a>]),
    /// `.name = value`, as an item of a list. `[first ... last] = value` has the empty name, and as its value a `List`
    /// of those three. `[i] = value` is `[i ... i] = value`.
    Designated {
        name: Symbol,
        value: &'a Expr<'a>,
    },
    /// `x...`, as an item of a list or of a call's arguments.
    Expansion(&'a Expr<'a>),
    /// `(left op ... op right)`, with at least one of the two.
    Fold {
        op: Infix,
        left: Option<&'a Expr<'a>>,
        right: Option<&'a Expr<'a>>,
    },
    /// `sizeof x`, and also `sizeof(name)`, whose operand is then a `Parenthesized` name.
    SizeOfValue(&'a Expr<'a>),
    SizeOfType(&'a Type<'a>),
    SizeOfPack(Symbol),
    AlignOf(&'a Type<'a>),
    /// A question to the compiler, such as `__is_class(T)`.
    Trait(Trait, &'a [Type<'a>]),
    Lambda(&'a Lambda<'a>),
    /// Grammar that is read only to be refused where it is reached. The text is a plural, such as "exceptions".
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Plus,
    Minus,
    Not,
    Complement,
    Dereference,
    AddressOf,
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Binary(BinaryOp),
    /// `=`, or `+=` and its kin.
    Assign(Option<BinaryOp>),
    AndAlso,
    OrElse,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastKind {
    /// `(T)x`
    C,
    Static,
    Reinterpret,
    Const,
    /// `as_type<T>(x)`, also after `metal::`.
    Bits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "they follow the spelling in the source")]
pub(crate) enum Trait {
    /// `__is_class(T)`
    IsClass,
    /// `__is_union(T)`
    IsUnion,
    /// `__is_enum(T)`
    IsEnum,
    /// `__is_base_of(Base, Derived)`
    IsBaseOf,
    /// `__is_convertible(From, To)`
    IsConvertible,
    /// `__is_constructible(T, Arguments...)`, without packs.
    IsConstructible,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Initializer<'a> {
    /// `= x`, where `x` may be a list.
    Equals(&'a Expr<'a>),
    /// `(x, y)`
    Parentheses(&'a [Expr<'a>]),
    /// `{x, y}`
    Braces(&'a [Expr<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lambda<'a> {
    /// `[=]` or `[&]`.
    pub default: Option<CaptureMode>,
    pub captures: &'a [Capture<'a>],
    /// The result is `auto` unless it is stated. The qualifiers are `const` unless the lambda is `mutable`.
    pub signature: &'a Signature<'a>,
    pub body: &'a Statement<'a>,
    /// The name of its class.
    pub name: Symbol,
    /// Its class's `operator()`, which is a template if a parameter is `auto`.
    pub method: &'a Declaration<'a>,
    /// The same as a static function called `__invoke`, if nothing is captured.
    pub function: Option<&'a Declaration<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaptureMode {
    Copy,
    Reference,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capture<'a> {
    /// None for `this`.
    pub name: Option<Symbol>,
    pub mode: CaptureMode,
    pub value: Option<&'a Expr<'a>>,
    pub span: Span,
}

impl Prefix {
    pub(crate) fn text(self) -> &'static str {
        ["+", "-", "!", "~", "*", "&", "++", "--"][self as usize]
    }
}
