//! Namespaces, and all that starts with `using`.

use lanescope_source::preprocess::{Punct, Symbol};

use super::Parser;
use super::path::Place;
use super::scopes::{Kind, Meaning};
use super::words::{Key, Specifier, Word};
use crate::fault::Result;
use crate::syntax::{Declaration, DeclarationKind};

impl<'a> Parser<'a, '_> {
    pub(super) fn namespace(&mut self) -> Result<DeclarationKind<'a>> {
        let is_inline = self.eat_word(Word::Specifier(Specifier::Inline));
        self.advance();
        self.skip_attributes()?;
        if !self.is_next(Punct::Assign) {
            return self.keeping_scope(|parser| parser.namespace_body(is_inline));
        }
        let (name, span) = self.name()?;
        self.advance();
        let target = self.path(Place::Declaration)?;
        self.scopes.declare(name, target.meaning, span.first);
        self.expect(Punct::Semicolon).map(|()| DeclarationKind::NamespaceAlias { name, target: target.path })
    }

    fn namespace_body(&mut self, is_inline: bool) -> Result<DeclarationKind<'a>> {
        let (name, outer) = (self.eat_name().map(|(name, _)| name), self.scopes.current);
        let scope = self.scopes.enter_namespace(name.unwrap_or(Symbol::default()));
        if is_inline || name.is_none() {
            self.scopes.import(outer, scope);
        }
        let mut members = Vec::new();
        if name.is_some() && self.peek(1) == Word::Name && self.eat(Punct::ColonColon) {
            let first = self.here();
            let kind = self.deeper(|parser| parser.namespace_body(false))?;
            members.push(Declaration { kind, span: self.since(first) });
        } else {
            self.skip_attributes()?;
            self.enclosed(Punct::LeftBrace, |parser| parser.declarations(&mut members))?;
        }
        Ok(DeclarationKind::Namespace { name, is_inline, members: self.keep_all(&members) })
    }

    pub(super) fn using(&mut self) -> Result<DeclarationKind<'a>> {
        self.advance();
        let kind = if self.eat_key(Key::Namespace) {
            let target = self.path(Place::Declaration)?;
            if let Some(members) = target.meaning.members {
                self.scopes.import(self.scopes.current, members);
            }
            DeclarationKind::UsingNamespace(target.path)
        } else if self.is_next(Punct::Assign) || self.is_attribute_at(self.here() + 1) {
            self.alias()?
        } else {
            let is_type = self.eat_key(Key::Typename);
            let target = self.path(Place::Declaration)?;
            let meaning = match target.meaning.kind {
                Kind::Dependent if is_type => Meaning::of(Kind::Type),
                _ => target.meaning,
            };
            if let Some(last) = target.path.segments.last() {
                self.scopes.declare(last.name, meaning, last.span.first);
            }
            DeclarationKind::Using(target.path)
        };
        self.expect(Punct::Semicolon).map(|()| kind)
    }
}
