//! The parameters and arguments of templates.

use lanescope_source::preprocess::Punct;
use smallvec::SmallVec;

use super::Parser;
use super::cursor::Cursor;
use super::path::Place;
use super::scopes::{Kind, Meaning, ScopeKind};
use super::words::{Key, Word};
use crate::fault::Result;
use crate::syntax::{Argument, ArgumentKind, ClassKey, DeclarationKind, TemplateParameter, TemplateParameterKind};

/// The outcome of reading a list of arguments.
#[derive(Clone)]
pub(super) struct ReadArguments<'a> {
    result: Result<&'a [Argument<'a>]>,
    end: Cursor,
    height: u32,
}

impl<'a> Parser<'a, '_> {
    /// A template, a specialization or an explicit instantiation.
    pub(super) fn template(&mut self) -> Result<DeclarationKind<'a>> {
        self.advance();
        if !self.is(Punct::Less) {
            return Ok(DeclarationKind::Instantiation(self.deeper(Self::declaration)?));
        }
        self.in_scope(ScopeKind::Template, |parser| {
            let parameters = parser.angled(Self::template_parameter)?;
            Ok(DeclarationKind::Template { parameters, inner: parser.deeper(Self::declaration)? })
        })
    }

    pub(super) fn template_arguments(&mut self) -> Result<&'a [Argument<'a>]> {
        let start = self.here();
        if let Some(known) = self.read_arguments.get(&start).cloned() {
            // An attempt fails on less than a sure reading does, and the latter's error is the one to report.
            if known.result.is_ok() || self.attempts > 0 {
                self.cursor = known.end;
                return self.reach(self.depth + known.height).and(known.result);
            }
        }
        self.chain(|parser| {
            let result = parser.angled(Self::template_argument);
            if parser.attempts > 0 {
                let read =
                    ReadArguments { result: result.clone(), end: parser.cursor, height: parser.deepest - parser.depth };
                parser.read_arguments.insert(start, read);
            }
            result
        })
    }

    pub(super) fn angled<T: Copy>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<&'a [T]> {
        self.in_angles(|parser| {
            let mut items = SmallVec::<[T; 4]>::new();
            let mut has_more = !parser.is_angle_end();
            while has_more {
                items.push(read(parser)?);
                has_more = parser.eat(Punct::Comma);
            }
            Ok(parser.keep_all(&items))
        })
    }

    pub(super) fn in_angles<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Punct::Less)?;
        let was_in_angles = std::mem::replace(&mut self.is_in_angles, true);
        let inside = self.deeper(read);
        self.is_in_angles = was_in_angles;
        let inside = inside?;
        match self.word() {
            Word::Punct(Punct::ShiftRight) => self.cursor.word = Word::Punct(Punct::Greater),
            Word::Punct(Punct::GreaterEqual) => self.cursor.word = Word::Punct(Punct::Assign),
            Word::Punct(Punct::ShiftRightAssign) => self.cursor.word = Word::Punct(Punct::GreaterEqual),
            _ => self.expect(Punct::Greater)?,
        }
        Ok(inside)
    }

    fn is_angle_end(&self) -> bool {
        matches!(
            self.word(),
            Word::Punct(Punct::Greater | Punct::ShiftRight | Punct::GreaterEqual | Punct::ShiftRightAssign)
        )
    }

    fn is_argument_end(&self) -> bool {
        self.is_angle_end() || self.is(Punct::Comma) || self.is(Punct::Ellipsis)
    }

    fn template_argument(&mut self) -> Result<Argument<'a>> {
        let first = self.here();
        let kind = self.argument_kind()?;
        Ok(Argument { kind, span: self.since(first), is_expansion: self.eat(Punct::Ellipsis) })
    }

    fn argument_kind(&mut self) -> Result<ArgumentKind<'a>> {
        if self.word().starts_path() || self.word() == Word::Key(Key::Decltype) {
            let name = self.attempt(|parser| {
                let Some(named) = parser.any_path(Place::Expression)? else { return Ok(None) };
                let is_comparison = parser.word_at(parser.here()) == Word::Punct(Punct::GreaterEqual)
                    && named.meaning.kind != Kind::Type;
                Ok((parser.is_argument_end() && !is_comparison).then_some(named.path))
            })?;
            if let Some(path) = name {
                return Ok(ArgumentKind::Name(path));
            }
        }
        Ok(match self.type_if(|parser, _| parser.is_argument_end())? {
            Some(ty) => ArgumentKind::Type(ty),
            None => ArgumentKind::Value(self.conditional_expression()?),
        })
    }

    pub(super) fn template_parameter(&mut self) -> Result<TemplateParameter<'a>> {
        let first = self.here();
        let is_template = self.eat_key(Key::Template);
        if is_template {
            self.in_scope(ScopeKind::Template, |parser| parser.angled(Self::template_parameter))?;
        }
        // `typename T::U value` starts as `typename T` does.
        let is_type = matches!(self.word(), Word::Key(Key::Typename | Key::Class(ClassKey::Class)))
            && !self.is_next(Punct::ColonColon)
            && !(self.peek(1) == Word::Name && matches!(self.peek(2), Word::Punct(Punct::ColonColon | Punct::Less)));
        let (kind, is_pack, name) = if is_type {
            self.advance();
            let kind = if is_template { TemplateParameterKind::Template } else { TemplateParameterKind::Type };
            (kind, self.eat(Punct::Ellipsis), self.eat_name())
        } else if is_template {
            return Err(self.expected("`class`"));
        } else {
            let parameter = self.parameter_without_default()?;
            let name = parameter.name.map(|name| (name, parameter.span));
            (TemplateParameterKind::Value(parameter.ty), parameter.is_pack, name)
        };
        let span = name.map_or(self.since(first), |(_, span)| span);
        let default = if self.eat(Punct::Assign) { Some(self.template_argument()?) } else { None };
        if let Some((name, _)) = name {
            let meaning = Meaning { is_template, ..Meaning::of(if is_type { Kind::Type } else { Kind::Variable }) };
            self.scopes.declare_in(self.scopes.current, name, meaning, span.first);
        }
        let (name, default) = (name.map(|(name, _)| name), default.map(|argument| self.keep(argument)));
        Ok(TemplateParameter { name, kind, is_pack, default, span })
    }
}
