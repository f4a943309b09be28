//! Telling declarations and types from expressions.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::declarator::Naming;
use super::path::{Form, Named, Place};
use super::scopes::{Kind, ScopeKind};
use super::words::{Key, Word};
use crate::fault::Result;
use crate::syntax::Type;

/// How something starts that may be a type.
#[derive(Clone, Copy)]
enum Start {
    /// With what no expression starts with.
    Specifier,
    /// With a type, or with a name of this kind. The index is that of the next token.
    Name(Kind, u32),
    Expression,
}

impl<'a> Parser<'a, '_> {
    /// Whether the statement here is a declaration.
    pub(super) fn is_declaration(&mut self) -> Result<bool> {
        self.is_declared_until(&[Punct::Assign, Punct::Semicolon, Punct::Comma])
    }

    /// Whether the condition here declares a variable.
    pub(super) fn is_condition_variable(&mut self) -> Result<bool> {
        self.is_declared_until(&[Punct::Assign])
    }

    fn is_declared_until(&mut self, ends: &[Punct]) -> Result<bool> {
        let (kind, next) = match self.start()? {
            Start::Specifier => return Ok(true),
            Start::Expression => return Ok(false),
            Start::Name(kind, next) => (kind, next),
        };
        match (kind, self.word_at(next)) {
            (_, word) if word == Word::Name || word.is_only_specifier() || self.is_attribute_at(next) => {
                return Ok(true);
            }
            (Kind::Type, word) if word.is_pointer_operator() => return Ok(true),
            (Kind::Type, Word::Punct(Punct::LeftParen)) => {}
            (Kind::Unknown | Kind::Dependent, word) if word.is_pointer_operator() => {}
            (Kind::Type, Word::Punct(Punct::LeftBrace)) => return Ok(false),
            (_, word) => return Ok(kind == Kind::Type && (word.is_keyword() || word == Word::Number)),
        }
        let reaches_end = self.look_ahead(|parser| {
            let mut head = parser.specifiers()?;
            parser.keeping_scope(|parser| parser.declarator(&mut head.attributes, Naming::Required))?;
            Ok(ends.iter().any(|&end| parser.is(end)))
        })?;
        Ok(reaches_end == Some(true))
    }

    /// Whether the `(` after the name of a declarator opens parameters, and not the arguments of a constructor.
    pub(super) fn is_parameter_list(&mut self) -> Result<bool> {
        let home = self.scopes.home_kind();
        let has_body =
            self.closer(self.here()).is_some_and(|end| self.word_at(end + 1) == Word::Punct(Punct::LeftBrace));
        if home == ScopeKind::Class || has_body || self.is_next(Punct::RightParen) || self.is_next(Punct::Ellipsis) {
            return Ok(true);
        }
        let start = self.look_ahead(|parser| {
            parser.advance();
            parser.start()
        })?;
        let (kind, next) = match start {
            Some(Start::Name(kind, next)) => (kind, self.word_at(next)),
            Some(Start::Expression) => return Ok(false),
            Some(Start::Specifier) | None => return Ok(true),
        };
        Ok(match (kind, next) {
            (_, Word::Name | Word::Qualifier(_)) => true,
            (_, Word::Punct(Punct::LeftBrace)) => false,
            (Kind::Type, Word::Punct(Punct::LeftParen)) => {
                let outer = std::mem::replace(&mut self.wants_known_types, true);
                let parameters = self.look_ahead(Self::parameters);
                self.wants_known_types = outer;
                parameters?.is_some()
            }
            (Kind::Unknown, _) => home == ScopeKind::Namespace && next != Word::Punct(Punct::LeftParen),
            _ => kind == Kind::Type,
        })
    }

    /// Whether the `(` at the start of a declarator that needs no name opens parameters, and not another declarator.
    pub(super) fn is_unnamed_function(&mut self) -> Result<bool> {
        if self.is_next(Punct::RightParen) || self.is_next(Punct::Ellipsis) {
            return Ok(true);
        }
        let start = self.look_ahead(|parser| {
            parser.advance();
            parser.start()
        })?;
        Ok(matches!(start, Some(Start::Specifier | Start::Name(Kind::Type, _))))
    }

    /// Reads a type where an expression could stand too, if one is there and `fits` agrees once it is read.
    pub(super) fn type_if(&mut self, fits: impl FnOnce(&Self, &Type<'a>) -> bool) -> Result<Option<&'a Type<'a>>> {
        let may_be_type = match self.start()? {
            Start::Specifier => return self.type_name().map(Some),
            Start::Expression => false,
            Start::Name(Kind::Type, _) => true,
            Start::Name(_, next) => self.word_at(next).is_pointer_operator() || self.word_at(next).is_only_specifier(),
        };
        if !may_be_type {
            return Ok(None);
        }
        self.attempt(|parser| Ok(Some(parser.type_name()?).filter(|ty| fits(parser, ty))))
    }

    /// A path that may start with `decltype`. A `decltype` alone is read, and gives none.
    pub(super) fn any_path(&mut self, place: Place) -> Result<Option<Named<'a>>> {
        if self.word() != Word::Key(Key::Decltype) {
            return self.path(place).map(Some);
        }
        let first = self.advance();
        if self.closer(self.here()).is_none_or(|end| self.word_at(end + 1) != Word::Punct(Punct::ColonColon)) {
            return self.skip_group(Punct::LeftParen).map(|()| None);
        }
        let operand = self.parenthesized(Self::expression)?;
        self.path_after_decltype(first, operand, place).map(Some)
    }

    fn start(&mut self) -> Result<Start> {
        let here = self.here();
        let (kind, next) = match self.word() {
            word if word.is_only_specifier() || self.is_attribute_at(here) || self.is_coherent() => {
                return Ok(Start::Specifier);
            }
            Word::Type(_) if matches!(self.peek(1), Word::Type(_)) => return Ok(Start::Specifier),
            Word::Type(_) => (Kind::Type, here + 1),
            Word::Name if !matches!(self.peek(1), Word::Punct(Punct::ColonColon | Punct::Less)) => {
                (self.meaning_here().kind, here + 1)
            }
            Word::Name | Word::Punct(Punct::ColonColon) | Word::Key(Key::Typename | Key::Decltype) => {
                let found = self.look_ahead(|parser| {
                    let is_type = parser.eat_key(Key::Typename);
                    let kind = match parser.any_path(if is_type { Place::Declaration } else { Place::Expression })? {
                        Some(named) if !is_type || named.form != Form::Plain => named.meaning.kind,
                        _ => Kind::Type,
                    };
                    Ok((kind, parser.here()))
                })?;
                // The error comes up again whichever way the text is read.
                found.unwrap_or((Kind::Variable, here))
            }
            _ => return Ok(Start::Expression),
        };
        Ok(if matches!(kind, Kind::Variable | Kind::Function) { Start::Expression } else { Start::Name(kind, next) })
    }
}
