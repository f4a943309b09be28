//! Tokens as the grammar sees them.

use lanescope_source::preprocess::{Punct, TokenKind};

use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{Scalar, Space};
use crate::syntax::{Access, CastKind, ClassKey, Trait};
use crate::text::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Name,
    Punct(Punct),
    Key(Key),
    Type(TypeWord),
    Qualifier(Qualifier),
    Specifier(Specifier),
    Number,
    String,
    Character,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Key {
    Access(Access), Cast(CastKind), Class(ClassKey), Trait(Trait),
    AlignAs, AlignOf, Asm, Attribute, Break, Case, Catch, Continue, Decltype, Default, Delete, Do, DynamicCast, Else,
    Enum, Extension, False, For, Goto, If, Namespace, New, Noexcept, Null, Operator, Return, SizeOf, StaticAssert,
    Switch, Template, This, Throw, True, Try, TypeId, Typename, Using, While,
}

/// A keyword that names a type, alone or with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum TypeWord { Void, Auto, Scalar(Scalar), Short, Long, Signed, Unsigned, Forbidden(u8) }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Qualifier { Const, Volatile, Restrict, Space(Space), Forbidden(u8) }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Specifier {
    Typedef, Static, Extern, Inline, Constexpr, Explicit, Friend, Mutable, Virtual, Register, Kernel,
}

/// What the number in a `Forbidden` word stands for. The types come first, then the qualifiers.
#[rustfmt::skip]
pub(super) const FORBIDDEN: [&str; 8] = [
    "double", "wchar_t", "char16_t", "char32_t", "threadgroup_imageblock", "ray_data", "object_data", "thread_local",
];
const FORBIDDEN_TYPES: u8 = 4;

#[rustfmt::skip]
const KEYS: &[(&str, Key)] = &[
    ("public", Key::Access(Access::Public)), ("protected", Key::Access(Access::Protected)),
    ("private", Key::Access(Access::Private)), ("static_cast", Key::Cast(CastKind::Static)),
    ("reinterpret_cast", Key::Cast(CastKind::Reinterpret)), ("const_cast", Key::Cast(CastKind::Const)),
    ("struct", Key::Class(ClassKey::Struct)), ("class", Key::Class(ClassKey::Class)),
    ("union", Key::Class(ClassKey::Union)), ("__is_class", Key::Trait(Trait::IsClass)),
    ("__is_union", Key::Trait(Trait::IsUnion)), ("__is_enum", Key::Trait(Trait::IsEnum)),
    ("__is_base_of", Key::Trait(Trait::IsBaseOf)), ("__is_convertible", Key::Trait(Trait::IsConvertible)),
    ("__is_constructible", Key::Trait(Trait::IsConstructible)),
    ("alignas", Key::AlignAs), ("alignof", Key::AlignOf), ("__alignof__", Key::AlignOf), ("asm", Key::Asm),
    ("__asm", Key::Asm), ("__asm__", Key::Asm), ("__attribute__", Key::Attribute), ("__attribute", Key::Attribute),
    ("break", Key::Break), ("case", Key::Case), ("catch", Key::Catch), ("continue", Key::Continue),
    ("decltype", Key::Decltype), ("default", Key::Default), ("delete", Key::Delete), ("do", Key::Do),
    ("dynamic_cast", Key::DynamicCast), ("else", Key::Else), ("enum", Key::Enum), ("__extension__", Key::Extension),
    ("false", Key::False), ("for", Key::For), ("goto", Key::Goto), ("if", Key::If), ("namespace", Key::Namespace),
    ("new", Key::New), ("noexcept", Key::Noexcept), ("nullptr", Key::Null), ("operator", Key::Operator),
    ("return", Key::Return), ("sizeof", Key::SizeOf), ("static_assert", Key::StaticAssert),
    ("_Static_assert", Key::StaticAssert), ("switch", Key::Switch), ("template", Key::Template), ("this", Key::This),
    ("throw", Key::Throw), ("true", Key::True), ("try", Key::Try), ("typeid", Key::TypeId),
    ("typename", Key::Typename), ("using", Key::Using), ("while", Key::While),
];

#[rustfmt::skip]
const TYPES: &[(&str, TypeWord)] = &[
    ("void", TypeWord::Void), ("auto", TypeWord::Auto), ("short", TypeWord::Short), ("long", TypeWord::Long),
    ("signed", TypeWord::Signed), ("unsigned", TypeWord::Unsigned), ("bool", TypeWord::Scalar(Scalar::Bool)),
    ("char", TypeWord::Scalar(Scalar::Char)), ("int", TypeWord::Scalar(Scalar::Int)),
    ("half", TypeWord::Scalar(Scalar::Half)), ("bfloat", TypeWord::Scalar(Scalar::Bfloat)),
    ("float", TypeWord::Scalar(Scalar::Float)),
];

#[rustfmt::skip]
const QUALIFIERS: &[(&str, Qualifier)] = &[
    ("const", Qualifier::Const), ("volatile", Qualifier::Volatile), ("__restrict", Qualifier::Restrict),
    ("__restrict__", Qualifier::Restrict), ("thread", Qualifier::Space(Space::Thread)),
    ("threadgroup", Qualifier::Space(Space::Threadgroup)), ("device", Qualifier::Space(Space::Device)),
    ("constant", Qualifier::Space(Space::Constant)),
];

#[rustfmt::skip]
const SPECIFIERS: &[(&str, Specifier)] = &[
    ("typedef", Specifier::Typedef), ("static", Specifier::Static), ("extern", Specifier::Extern),
    ("inline", Specifier::Inline), ("__inline", Specifier::Inline), ("__inline__", Specifier::Inline),
    ("constexpr", Specifier::Constexpr), ("explicit", Specifier::Explicit), ("friend", Specifier::Friend),
    ("mutable", Specifier::Mutable), ("virtual", Specifier::Virtual), ("register", Specifier::Register),
    ("kernel", Specifier::Kernel),
];

#[rustfmt::skip]
const OPERATORS: &[(&str, Punct)] = &[
    ("and", Punct::AndAnd), ("or", Punct::OrOr), ("not", Punct::Bang), ("not_eq", Punct::NotEqual),
    ("bitand", Punct::Ampersand), ("bitor", Punct::Pipe), ("xor", Punct::Caret), ("compl", Punct::Tilde),
    ("and_eq", Punct::AndAssign), ("or_eq", Punct::OrAssign), ("xor_eq", Punct::XorAssign),
];

/// One word for each token.
pub(super) fn classify(text: &Text) -> Vec<Word> {
    let mut by_symbol = vec![Word::Name; text.names.len()];
    let mut set = |spelling: &str, word: Word| {
        if let Some(symbol) = text.names.get(spelling) {
            by_symbol[symbol.index()] = word;
        }
    };
    let keys = KEYS.iter().map(|&(spelling, key)| (spelling, Word::Key(key)));
    let types = TYPES.iter().map(|&(spelling, ty)| (spelling, Word::Type(ty)));
    let qualifiers = QUALIFIERS.iter().map(|&(spelling, qualifier)| (spelling, Word::Qualifier(qualifier)));
    let specifiers = SPECIFIERS.iter().map(|&(spelling, specifier)| (spelling, Word::Specifier(specifier)));
    let operators = OPERATORS.iter().map(|&(spelling, punct)| (spelling, Word::Punct(punct)));
    for (spelling, word) in keys.chain(types).chain(qualifiers).chain(specifiers).chain(operators) {
        set(spelling, word);
    }
    for (index, spelling) in (0..).zip(FORBIDDEN) {
        let (ty, qualifier) = (Word::Type(TypeWord::Forbidden(index)), Word::Qualifier(Qualifier::Forbidden(index)));
        set(spelling, if index < FORBIDDEN_TYPES { ty } else { qualifier });
    }
    let words = text.tokens.iter().map(|token| match token.kind {
        TokenKind::Identifier => by_symbol[token.symbol.index()],
        TokenKind::Punct(punct) => Word::Punct(punct),
        TokenKind::Number => Word::Number,
        TokenKind::String => Word::String,
        TokenKind::Character => Word::Character,
        TokenKind::Stray | TokenKind::Directive => Word::Stray,
        TokenKind::Error | TokenKind::End => Word::End,
    });
    words.collect()
}

/// For each opening bracket, the index of the one that closes it. All other entries are 0.
pub(super) fn match_brackets(words: &[Word]) -> Result<Vec<u32>> {
    let (mut closers, mut open) = (vec![0; words.len()], Vec::new());
    for (index, &word) in (0u32..).zip(words) {
        let Word::Punct(punct) = word else { continue };
        let opener = match punct {
            Punct::LeftParen | Punct::LeftBracket | Punct::LeftBrace if open.len() == limits::BRACKET_DEPTH => {
                let message = format!("brackets are nested more than {} deep", limits::BRACKET_DEPTH);
                return Err(Fault::limit(Span::at(index), message));
            }
            Punct::LeftParen | Punct::LeftBracket | Punct::LeftBrace => {
                open.push((punct, index));
                continue;
            }
            Punct::RightParen => Punct::LeftParen,
            Punct::RightBracket => Punct::LeftBracket,
            Punct::RightBrace => {
                // Braces are trusted more than what stands between them.
                while open.pop_if(|(punct, _)| *punct != Punct::LeftBrace).is_some() {}
                Punct::LeftBrace
            }
            _ => continue,
        };
        if let Some((_, start)) = open.pop_if(|(punct, _)| *punct == opener) {
            closers[start as usize] = index;
        }
    }
    Ok(closers)
}

impl Word {
    /// Whether it can only be part of a declaration's specifiers, and never starts an expression.
    pub(super) fn is_only_specifier(self) -> bool {
        matches!(
            self,
            Self::Qualifier(_)
                | Self::Specifier(_)
                | Self::Type(TypeWord::Auto)
                | Self::Key(Key::Class(_) | Key::Enum | Key::AlignAs | Key::Attribute)
        )
    }

    pub(super) fn starts_path(self) -> bool {
        matches!(self, Self::Name | Self::Punct(Punct::ColonColon))
    }

    pub(super) fn is_pointer_operator(self) -> bool {
        matches!(self, Self::Punct(Punct::Star | Punct::Ampersand | Punct::AndAnd))
    }

    pub(super) fn is_keyword(self) -> bool {
        matches!(self, Self::Key(_) | Self::Type(_) | Self::Qualifier(_) | Self::Specifier(_))
    }
}
