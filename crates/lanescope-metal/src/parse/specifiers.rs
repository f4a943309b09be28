//! The part of a declaration that all its declarators share.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::attribute::Attributes;
use super::path::{Form, Place};
use super::scopes::{Kind, ScopeId, ScopeKind};
use super::words::{FORBIDDEN, Key, Qualifier, Specifier, TypeWord, Word};
use crate::fault::{Fault, Result};
use crate::program::{Qualifiers, Scalar, Space};
use crate::syntax::{Specifiers, Type, TypeKind};
use crate::text::Span;

#[derive(Default)]
pub(super) struct Head<'a> {
    /// None ahead of a constructor, a destructor or a conversion function, and in a wrong program.
    pub(super) ty: Option<&'a Type<'a>>,
    pub(super) specifiers: Specifiers,
    pub(super) attributes: Attributes<'a>,
    /// The members of the type, if it is a known class.
    pub(super) members: Option<ScopeId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Qualification {
    pub(super) qualifiers: Qualifiers,
    /// An address space that only other stages have.
    pub(super) forbidden: Option<&'static str>,
}

/// The keywords that together name a type.
#[derive(Clone, Copy, Default)]
struct Spelling {
    base: Option<TypeWord>,
    sign: Option<TypeWord>,
    shorts: u8,
    longs: u8,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn specifiers(&mut self) -> Result<Head<'a>> {
        let (mut head, mut qualification) = (Head::default(), Qualification::default());
        let (mut kind, mut spelling, mut span) = (None, None::<Spelling>, None::<Span>);
        loop {
            let (first, has_type) = (self.here(), kind.is_some() || spelling.is_some());
            match self.word() {
                Word::Specifier(specifier) => {
                    self.specifier(specifier, &mut head);
                    continue;
                }
                _ if self.is_attribute_at(first) => {
                    self.attributes(&mut head.attributes)?;
                    continue;
                }
                Word::Name if self.is_stage() => {
                    head.attributes.push(self.keyword_attribute());
                    continue;
                }
                _ if self.qualifier(&mut qualification)? => {}
                Word::Type(word) if kind.is_none() => {
                    if !spelling.get_or_insert_default().add(word) {
                        return Err(self.expected("a name"));
                    }
                    self.advance();
                }
                _ if has_type => break,
                _ => match self.named_type(&mut head)? {
                    Some(found) => kind = Some(found),
                    None => break,
                },
            }
            span = Some(self.since(span.map_or(first, |span| span.first)));
        }
        let span = span.unwrap_or_default();
        if let Some(spelling) = spelling {
            kind = Some(spelling.kind().ok_or_else(|| Fault::wrong(span, "these keywords make no type together"))?);
        }
        head.ty = kind.map(|kind| self.qualified(kind, qualification, span));
        Ok(head)
    }

    pub(super) fn qualified(&self, kind: TypeKind<'a>, qualification: Qualification, span: Span) -> &'a Type<'a> {
        let kind = qualification.forbidden.map_or(kind, TypeKind::Forbidden);
        self.keep(Type { kind, qualifiers: qualification.qualifiers, span })
    }

    /// Returns whether there was one.
    pub(super) fn qualifier(&mut self, into: &mut Qualification) -> Result<bool> {
        // All our memory is coherent.
        if self.is_coherent() {
            self.go_to(self.here() + if self.is_next(Punct::LeftParen) { 4 } else { 1 });
            return Ok(true);
        }
        let Word::Qualifier(qualifier) = self.word() else { return Ok(false) };
        match qualifier {
            Qualifier::Const => into.qualifiers.is_const = true,
            Qualifier::Volatile => into.qualifiers.is_volatile = true,
            Qualifier::Restrict => {}
            Qualifier::Forbidden(index) => into.forbidden = Some(FORBIDDEN[usize::from(index)]),
            Qualifier::Space(space) => {
                // `thread` is what no address space means, so it gives way to any other.
                let other = into.qualifiers.unplaced().space;
                into.qualifiers.space = other.or(Some(space));
                if let Some(other) = other.filter(|&other| other != space && space != Space::Thread) {
                    let message = format!("a type cannot be both `{}` and `{}`", other.name(), space.name());
                    return Err(Fault::wrong(Span::at(self.here()), message));
                }
            }
        }
        self.advance();
        Ok(true)
    }

    /// Whether `coherent` or `coherent(scope)` stands here as a qualifier.
    pub(super) fn is_coherent(&self) -> bool {
        if self.word() != Word::Name || self.symbol() != self.known.coherent {
            return false;
        }
        let has_scope = self.is_next(Punct::LeftParen) && self.peek(3) == Word::Punct(Punct::RightParen);
        matches!(self.peek(if has_scope { 4 } else { 1 }), Word::Name | Word::Qualifier(_) | Word::Type(_))
    }

    fn is_stage(&mut self) -> bool {
        self.known.stages.contains(&self.symbol())
            && self.scopes.home_kind() == ScopeKind::Namespace
            && (self.peek(1) == Word::Name || self.peek(1).is_keyword())
            && self.meaning_here().kind == Kind::Unknown
    }

    fn specifier(&mut self, specifier: Specifier, head: &mut Head<'a>) {
        let all = &mut head.specifiers;
        match specifier {
            Specifier::Kernel => return head.attributes.push(self.keyword_attribute()),
            Specifier::Typedef => all.is_typedef = true,
            Specifier::Static => all.is_static = true,
            // The language of `extern "C"` changes nothing.
            Specifier::Extern if self.peek(1) == Word::String => _ = self.advance(),
            Specifier::Extern => all.is_extern = true,
            Specifier::Inline => all.is_inline = true,
            Specifier::Constexpr => all.is_constexpr = true,
            Specifier::Explicit => all.is_explicit = true,
            Specifier::Friend => all.is_friend = true,
            Specifier::Mutable => all.is_mutable = true,
            Specifier::Virtual => all.is_virtual = true,
            Specifier::Register => {}
        }
        self.advance();
    }

    /// A type that is not spelt with keywords alone. There is none if the name here is the one being declared.
    fn named_type(&mut self, head: &mut Head<'a>) -> Result<Option<TypeKind<'a>>> {
        match self.word() {
            Word::Key(Key::Class(key)) => return self.class(key, head).map(Some),
            Word::Key(Key::Enum) => return self.enumeration().map(Some),
            Word::Key(Key::Decltype) => return self.decltype().map(Some),
            Word::Key(Key::Typename) if self.peek(1) == Word::Key(Key::Decltype) => {
                self.advance();
                return self.decltype().map(Some);
            }
            Word::Key(Key::Typename) | Word::Name | Word::Punct(Punct::ColonColon) => {}
            _ => return Ok(None),
        }
        let (is_marked, start) = (self.eat_key(Key::Typename), self.cursor);
        let named = self.path(Place::Declaration)?;
        let is_constructor =
            self.is(Punct::LeftParen) && !self.peek(1).is_pointer_operator() && self.names_constructor(&named);
        if named.form != Form::Plain || is_constructor && !is_marked {
            return self.go_back(start).map(|()| None);
        }
        let is_no_type =
            if self.wants_known_types { named.meaning.kind != Kind::Type } else { named.meaning.is_value() };
        if self.attempts > 0 && is_no_type && !is_marked {
            return Err(Fault::wrong(named.path.span, "this is no type"));
        }
        head.members = named.meaning.members;
        Ok(Some(TypeKind::Named(named.path)))
    }

    /// Also `decltype(x)::name`.
    pub(super) fn decltype(&mut self) -> Result<TypeKind<'a>> {
        let first = self.advance();
        if self.peek(1) == Word::Type(TypeWord::Auto) {
            self.parenthesized(|parser| Ok(parser.advance()))?;
            return Ok(TypeKind::DecltypeAuto);
        }
        let operand = self.parenthesized(Self::expression)?;
        if !self.is(Punct::ColonColon) {
            return Ok(TypeKind::Decltype(operand));
        }
        Ok(TypeKind::Named(self.path_after_decltype(first, operand, Place::Declaration)?.path))
    }
}

impl Spelling {
    /// Returns whether there was room for it.
    fn add(&mut self, word: TypeWord) -> bool {
        match word {
            TypeWord::Short => self.shorts += 1,
            TypeWord::Long => self.longs += 1,
            TypeWord::Signed | TypeWord::Unsigned => return self.sign.replace(word).is_none(),
            _ => return self.base.replace(word).is_none(),
        }
        self.shorts <= 1 && self.longs <= 2
    }

    fn kind<'a>(self) -> Option<TypeKind<'a>> {
        let integer =
            |signed, unsigned| TypeKind::Scalar(if self.sign == Some(TypeWord::Unsigned) { unsigned } else { signed });
        Some(match (self.base.unwrap_or(TypeWord::Scalar(Scalar::Int)), self.shorts, self.longs) {
            (TypeWord::Scalar(Scalar::Char), 0, 0) if self.sign.is_some() => integer(Scalar::Schar, Scalar::Uchar),
            (TypeWord::Scalar(Scalar::Char), 0, 0) => integer(Scalar::Char, Scalar::Uchar),
            (TypeWord::Scalar(Scalar::Int), 0, 0) => integer(Scalar::Int, Scalar::Uint),
            (TypeWord::Scalar(Scalar::Int), 1, 0) => integer(Scalar::Short, Scalar::Ushort),
            (TypeWord::Scalar(Scalar::Int), 0, 1) => integer(Scalar::Long, Scalar::Ulong),
            (TypeWord::Scalar(Scalar::Int), 0, 2) => TypeKind::Forbidden("long long"),
            _ if self.sign.is_some() => return None,
            (TypeWord::Void, 0, 0) => TypeKind::Void,
            (TypeWord::Auto, 0, 0) => TypeKind::Auto,
            (TypeWord::Scalar(scalar), 0, 0) => TypeKind::Scalar(scalar),
            (TypeWord::Forbidden(index), 0, 0) => TypeKind::Forbidden(FORBIDDEN[usize::from(index)]),
            (TypeWord::Forbidden(0), 0, 1) => TypeKind::Forbidden("long double"),
            _ => return None,
        })
    }
}
