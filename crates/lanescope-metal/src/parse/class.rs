//! Classes and enums.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::path::{Named, Place};
use super::scopes::{Kind, Meaning, ScopeId, ScopeKind};
use super::specifiers::{Head, Qualification};
use super::words::{Key, Specifier, Word};
use crate::fault::Result;
use crate::syntax::{Base, Class, ClassKey, Declaration, Enum, Enumerator, TypeKind};
use crate::text::Span;

impl<'a> Parser<'a, '_> {
    pub(super) fn class(&mut self, key: ClassKey, head: &mut Head<'a>) -> Result<TypeKind<'a>> {
        let (first, mut attributes) = (self.advance(), Vec::new());
        self.attributes(&mut attributes)?;
        let named = if self.word().starts_path() { Some(self.path(Place::Declaration)?) } else { None };
        if self.word() == Word::Name
            && self.symbol() == self.known.overriding[0]
            && (self.is_next(Punct::LeftBrace) || self.is_next(Punct::Colon))
        {
            self.advance();
        }
        let (mut bases, mut members): (&[Base<'a>], _) = (&[], None);
        if self.is(Punct::LeftBrace) || self.is(Punct::Colon) {
            let scope = self.class_scope(named);
            head.members = Some(scope);
            if self.eat(Punct::Colon) {
                bases = self.separated(|parser| parser.deeper(|parser| parser.base(scope)))?;
            }
            members = Some(self.keeping_scope(|parser| parser.class_body(scope))?);
            // Those in double brackets belong to the declarator.
            if self.word() == Word::Key(Key::Attribute) {
                self.attributes(&mut attributes)?;
            }
            self.check_end_of_definition()?;
            if named.is_none() && self.is(Punct::Semicolon) {
                self.scopes.adopt(scope);
            }
        } else {
            let named = named.ok_or_else(|| self.expected("a name or `{`"))?;
            head.members = named.meaning.members;
            let is_new = self.is(Punct::Semicolon) && !head.specifiers.is_friend || named.meaning.kind == Kind::Unknown;
            if is_new && named.simple().is_some() {
                head.members = Some(self.declare_class(named));
            }
        }
        let (name, attributes) = (named.map(|named| named.path), self.keep_all(&attributes));
        let span = name.map_or(Span::at(first), |path| path.span);
        Ok(TypeKind::Class(self.keep(Class { key, name, attributes, bases, members, span })))
    }

    /// If the next declaration seems to start after the `}` of a class or an enum, a `;` is missing right here.
    fn check_end_of_definition(&self) -> Result<()> {
        let mut index = self.here();
        while matches!(self.word_at(index), Word::Qualifier(_) | Word::Specifier(_) | Word::Punct(Punct::LeftBracket)) {
            index = self.closer(index).unwrap_or(index) + 1;
        }
        let is_next_declaration = match (self.word_at(index), self.word_at(index + 1)) {
            (Word::Name, next) => matches!(next, Word::Name | Word::Punct(Punct::Less)) || next.is_pointer_operator(),
            (Word::Key(Key::Operator | Key::Attribute), _) => false,
            (word, _) => word.is_keyword() || word == Word::Punct(Punct::RightBrace),
        };
        if is_next_declaration { Err(self.missing(Punct::Semicolon)) } else { Ok(()) }
    }

    /// A scope that is not entered yet.
    fn new_class_scope(&mut self) -> ScopeId {
        let outer = self.scopes.current;
        let scope = self.scopes.enter(ScopeKind::Class);
        self.scopes.current = outer;
        scope
    }

    /// Declares a class by its simple name, or finds its earlier declaration in this scope.
    fn declare_class(&mut self, named: Named<'a>) -> ScopeId {
        let name = named.simple().unwrap_or_default();
        let earlier = self.scopes.own(self.scopes.home(), name).filter(|earlier| earlier.kind == Kind::Type);
        let scope = earlier.and_then(|earlier| earlier.members).unwrap_or_else(|| self.new_class_scope());
        self.scopes.declare(name, Meaning { members: Some(scope), ..Meaning::of(Kind::Type) }, named.path.span.first);
        scope
    }

    /// The scope for the class whose definition starts here.
    fn class_scope(&mut self, named: Option<Named<'a>>) -> ScopeId {
        let (start, outer) = (self.here(), self.scopes.current);
        let simple = named.filter(|named| named.simple().is_some());
        let scope = match (self.class_scopes.get(&start).copied(), simple) {
            (Some(scope), Some(named)) => {
                let meaning = Meaning { members: Some(scope), ..Meaning::of(Kind::Type) };
                self.scopes.declare(named.simple().unwrap_or_default(), meaning, named.path.span.first);
                scope
            }
            (Some(scope), None) => scope,
            (None, Some(named)) => self.declare_class(named),
            (None, None) => self.new_class_scope(),
        };
        self.class_scopes.insert(start, scope);
        if let Some(owner) = named.and_then(|named| named.owner) {
            self.scopes.enter_beside(owner);
        }
        let parent = std::mem::replace(&mut self.scopes.current, outer);
        let class = self.scopes.get(scope);
        class.name = named.and_then(|named| named.path.segments.last()).map(|last| last.name).unwrap_or_default();
        class.primary = named.filter(|_| simple.is_none()).and_then(|named| named.meaning.members);
        class.start = start;
        self.scopes.move_under(scope, parent);
        scope
    }

    fn base(&mut self, class: ScopeId) -> Result<Base<'a>> {
        let mut is_virtual = false;
        self.skip_attributes()?;
        while matches!(self.word(), Word::Key(Key::Access(_)) | Word::Specifier(Specifier::Virtual)) {
            is_virtual |= self.word() == Word::Specifier(Specifier::Virtual);
            self.advance();
        }
        let first = self.here();
        let kind = if self.word() == Word::Key(Key::Decltype) {
            self.decltype()?
        } else {
            let named = self.path(Place::Declaration)?;
            if let Some(members) = named.meaning.members {
                self.scopes.import(class, members);
            }
            TypeKind::Named(named.path)
        };
        let ty = self.qualified(kind, Qualification::default(), self.since(first));
        Ok(Base { ty, is_virtual, is_expansion: self.eat(Punct::Ellipsis) })
    }

    /// Methods see the members after them. In the rare class where that matters, a second reading knows them all.
    fn class_body(&mut self, scope: ScopeId) -> Result<&'a [Declaration<'a>]> {
        let (start, faults) = (self.cursor, self.faults.len());
        self.scopes.current = scope;
        loop {
            let mut members = Vec::new();
            self.enclosed(Punct::LeftBrace, |parser| parser.declarations(&mut members))?;
            if !std::mem::take(&mut self.scopes.get(scope).is_stale) {
                return Ok(self.keep_all(&members));
            }
            self.faults.truncate(faults);
            self.read_arguments.clear();
            self.go_back(start)?;
        }
    }

    pub(super) fn enumeration(&mut self) -> Result<TypeKind<'a>> {
        let first = self.advance();
        let is_scoped = self.eat_key(Key::Class(ClassKey::Class)) || self.eat_key(Key::Class(ClassKey::Struct));
        self.skip_attributes()?;
        let named = if self.word().starts_path() { Some(self.path(Place::Declaration)?) } else { None };
        let underlying = if self.eat(Punct::Colon) {
            Some(self.deeper(Self::specifiers)?.ty.ok_or_else(|| self.expected("a type"))?)
        } else {
            None
        };
        if let Some(named) = named
            && let Some(name) = named.simple()
            && (self.is(Punct::LeftBrace) || self.is(Punct::Semicolon))
        {
            self.scopes.declare(name, Meaning::of(Kind::Type), named.path.span.first);
        }
        let enumerators = if self.is(Punct::LeftBrace) || named.is_none() {
            let read =
                |parser: &mut Self| parser.enclosed(Punct::LeftBrace, |parser| parser.separated(Self::enumerator));
            let all = if is_scoped { self.in_scope(ScopeKind::Block, read) } else { read(self) }?;
            self.check_end_of_definition().map(|()| Some(all))?
        } else {
            None
        };
        let name = named.map(|named| named.path);
        let span = name.map_or(Span::at(first), |path| path.span);
        Ok(TypeKind::Enum(self.keep(Enum { name, is_scoped, underlying, enumerators, span })))
    }

    fn enumerator(&mut self) -> Result<Enumerator<'a>> {
        let (name, span) = self.name()?;
        self.skip_attributes()?;
        let value = if self.eat(Punct::Assign) { Some(self.conditional_expression()?) } else { None };
        self.scopes.declare(name, Meaning::of(Kind::Variable), span.first);
        Ok(Enumerator { name, value, span })
    }
}
