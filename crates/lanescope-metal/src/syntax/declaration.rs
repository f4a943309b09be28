//! Declarations, in a namespace, a class or a block.

use lanescope_source::preprocess::Symbol;

use super::{Expr, Initializer, Path, Statement, Type};
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration<'a> {
    pub kind: DeclarationKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DeclarationKind<'a> {
    /// Variables, fields, functions and `typedef`s. `using A = T;` is a `typedef`.
    Declarators(&'a [Declarator<'a>]),
    /// A class or an enum with no declarator: `struct S {};`, `struct S;`, `union { int a; };`, `enum E { a };`.
    Type(&'a Type<'a>),
    /// `template <...> inner`. It has no parameters for a full specialization, and `inner` may be a template again.
    Template {
        parameters: &'a [TemplateParameter<'a>],
        inner: &'a Declaration<'a>,
    },
    /// `template inner`, with no angle brackets.
    Instantiation(&'a Declaration<'a>),
    /// `namespace a::b {}` is one inside another.
    Namespace {
        name: Option<Symbol>,
        is_inline: bool,
        members: &'a [Declaration<'a>],
    },
    NamespaceAlias {
        name: Symbol,
        target: &'a Path<'a>,
    },
    UsingNamespace(&'a Path<'a>),
    Using(&'a Path<'a>),
    StaticAssert {
        condition: &'a Expr<'a>,
        message: Option<&'a [u8]>,
    },
    /// `public:` and its kin.
    Access(Access),
    /// `friend class C;`. A function that is a friend is a declarator.
    FriendType,
    /// `auto [a, b] = value;`, where `ty` is `auto` with its qualifiers or a reference to it.
    Bindings {
        ty: &'a Type<'a>,
        names: &'a [(Symbol, Span)],
        value: &'a Expr<'a>,
    },
}

/// One declared name with all that applies to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declarator<'a> {
    /// A constructor's last segment is the name of its class. An unnamed bit-field has an empty name.
    pub name: &'a Path<'a>,
    pub ty: &'a Type<'a>,
    pub specifiers: Specifiers,
    pub role: Role,
    /// From every place in the declaration, in either spelling.
    pub attributes: &'a [Attribute<'a>],
    pub definition: Definition<'a>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent keywords")]
pub(crate) struct Specifiers {
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_explicit: bool,
    pub is_friend: bool,
    pub is_mutable: bool,
    pub is_virtual: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Constructor,
    Destructor,
    BitField,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Definition<'a> {
    None,
    Value(Initializer<'a>),
    Body {
        members: &'a [MemberInitializer<'a>],
        block: &'a Statement<'a>,
    },
    /// `= default`
    Default,
    /// `= delete`
    Deleted,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MemberInitializer<'a> {
    /// A field, a base, or the class itself.
    pub name: &'a Path<'a>,
    pub initializer: Initializer<'a>,
}

/// `[[clang::optnone]]` and `__attribute__((__optnone__))` are both `optnone`. The keywords `kernel`, `vertex` and
/// `fragment` are attributes too, and `alignas(x)` is `aligned(x)`, with `alignof(T)` for a type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute<'a> {
    pub name: Symbol,
    /// Empty if they are not expressions.
    pub arguments: &'a [Expr<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TemplateParameter<'a> {
    pub name: Option<Symbol>,
    pub kind: TemplateParameterKind<'a>,
    pub is_pack: bool,
    pub default: Option<&'a super::Argument<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TemplateParameterKind<'a> {
    Type,
    Value(&'a Type<'a>),
    Template,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Class<'a> {
    pub key: ClassKey,
    /// Its last segment has arguments in a specialization.
    pub name: Option<&'a Path<'a>>,
    pub attributes: &'a [Attribute<'a>],
    pub bases: &'a [Base<'a>],
    /// None where it is not defined.
    pub members: Option<&'a [Declaration<'a>]>,
    /// The name, or else the key.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Base<'a> {
    pub ty: &'a Type<'a>,
    pub is_virtual: bool,
    pub is_expansion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enum<'a> {
    pub name: Option<&'a Path<'a>>,
    pub is_scoped: bool,
    pub underlying: Option<&'a Type<'a>>,
    /// None where it is not defined.
    pub enumerators: Option<&'a [Enumerator<'a>]>,
    /// The name, or else the key.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumerator<'a> {
    pub name: Symbol,
    pub value: Option<&'a Expr<'a>>,
    pub span: Span,
}
