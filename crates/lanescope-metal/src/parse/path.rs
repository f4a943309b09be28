//! Names with their qualifiers and template arguments.

use lanescope_source::preprocess::{Punct, Symbol};
use smallvec::SmallVec;

use super::Parser;
use super::scopes::{Kind, Meaning, ScopeId, ScopeKind, Scopes};
use super::words::{Key, Word};
use crate::fault::{Fault, Result};
use crate::syntax::{Argument, Expr, Path, Root, Segment};
use crate::text::Span;

#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) path: &'a Path<'a>,
    pub(super) meaning: Meaning,
    /// What the qualifier names, if that is known.
    pub(super) owner: Option<ScopeId>,
    pub(super) form: Form,
}

/// What the last segment is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    Operator,
    Destructor,
}

/// Where a path stands, which decides what a `<` after it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// It may be a comparison.
    Expression,
    /// It can only open arguments.
    Declaration,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn path(&mut self, place: Place) -> Result<Named<'a>> {
        let first = self.here();
        let root = if self.eat(Punct::ColonColon) { Root::Global } else { Root::Here };
        self.path_from(first, root, place)
    }

    /// The cursor is at the first segment.
    pub(super) fn path_from(&mut self, first: u32, root: Root<'a>, place: Place) -> Result<Named<'a>> {
        let mut segments = SmallVec::<[Segment<'a>; 2]>::new();
        let mut owner = matches!(root, Root::Global).then_some(Scopes::GLOBAL);
        let (meaning, form) = loop {
            let is_qualified = !segments.is_empty() || !matches!(root, Root::Here);
            let is_marked = is_qualified && self.eat_key(Key::Template);
            if self.word() == Word::Key(Key::Operator) {
                segments.push(self.operator_segment()?);
                break (Meaning::of(Kind::Function), Form::Operator);
            }
            if self.is(Punct::Star) && is_qualified {
                return Err(Fault::unsupported(Span::at(self.here()), "pointers to members"));
            }
            let is_destructor = self.eat(Punct::Tilde);
            let (name, span) = self.name()?;
            let meaning = if is_qualified {
                self.scopes.find_in(&self.text.names, owner, name, span.first)
            } else {
                self.scopes.find(&self.text.names, name, span.first, self.is(Punct::ColonColon))
            };
            let arguments = self.arguments_after(name, meaning, is_marked || place == Place::Declaration)?;
            segments.push(Segment { name, arguments, converts_to: None, span });
            if is_destructor {
                break (Meaning::of(Kind::Function), Form::Destructor);
            }
            if !self.eat(Punct::ColonColon) {
                break (meaning, Form::Plain);
            }
            owner = meaning.members;
        };
        let path = self.keep(Path { root, segments: self.keep_all(&segments), span: self.since(first) });
        Ok(Named { path, meaning, owner, form })
    }

    pub(super) fn simple_path(&self, name: Symbol, span: Span) -> &'a Path<'a> {
        let segments = std::slice::from_ref(self.keep(Segment { name, arguments: None, converts_to: None, span }));
        self.keep(Path { root: Root::Here, segments, span })
    }

    /// A name that is being declared, and so is not looked up.
    pub(super) fn declared_name(&self, name: Symbol, span: Span) -> Named<'a> {
        Named {
            path: self.simple_path(name, span),
            meaning: Meaning::of(Kind::Unknown),
            owner: None,
            form: Form::Plain,
        }
    }

    /// Whether this is `A::A`, or the name of the class whose members are being read.
    pub(super) fn names_constructor(&mut self, named: &Named<'a>) -> bool {
        let home = self.scopes.get(self.scopes.home());
        named.form == Form::Plain
            && match named.path.segments {
                [only] => home.kind == ScopeKind::Class && home.name == only.name,
                [.., class, last] => {
                    class.name == last.name
                        && named.owner.is_none_or(|owner| self.scopes.get(owner).kind != ScopeKind::Namespace)
                }
                [] => false,
            }
    }

    fn arguments_after(&mut self, name: Symbol, meaning: Meaning, is_sure: bool) -> Result<Option<&'a [Argument<'a>]>> {
        match meaning.kind {
            _ if !self.is(Punct::Less) => Ok(None),
            _ if is_sure || meaning.is_template => self.template_arguments().map(Some),
            Kind::Variable | Kind::Namespace => Ok(None),
            Kind::Dependent if !self.scopes.is_member_template(name, self.here()) => Ok(None),
            Kind::Dependent => self.attempt(|parser| {
                let arguments = parser.template_arguments()?;
                Ok((!matches!(parser.word(), Word::Name | Word::Number)).then_some(arguments))
            }),
            Kind::Function | Kind::Type | Kind::Unknown => self.attempt(|parser| parser.template_arguments().map(Some)),
        }
    }

    /// What follows `.` or `->`: perhaps a base class, and the member.
    pub(super) fn member_name(&mut self) -> Result<(Option<&'a Path<'a>>, &'a Segment<'a>)> {
        let is_marked = self.eat_key(Key::Template);
        if self.word() == Word::Key(Key::Operator) {
            let segment = self.operator_segment()?;
            return Ok((None, self.keep(segment)));
        }
        if let Some(path) = self.qualified_member()?
            && let Some((member, segments)) = path.segments.split_last()
        {
            return Ok((Some(self.keep(Path { segments, ..*path })), member));
        }
        let (name, span) = self.eat_name().ok_or_else(|| self.expected("the name of a member"))?;
        let arguments = if !self.is(Punct::Less) {
            None
        } else if is_marked {
            Some(self.template_arguments()?)
        } else if self.scopes.is_member_template(name, span.first) {
            self.attempt(|parser| {
                let arguments = parser.template_arguments()?;
                Ok((!matches!(parser.word(), Word::Name | Word::Number)).then_some(arguments))
            })?
        } else {
            None
        };
        Ok((None, self.keep(Segment { name, arguments, converts_to: None, span })))
    }

    fn qualified_member(&mut self) -> Result<Option<&'a Path<'a>>> {
        let may_be_base = match self.peek(1) {
            _ if self.word() != Word::Name => self.is(Punct::ColonColon),
            Word::Punct(Punct::ColonColon) => true,
            Word::Punct(Punct::Less) => {
                let meaning = self.meaning_here();
                meaning.kind == Kind::Type && meaning.is_template
            }
            _ => false,
        };
        if !may_be_base {
            return Ok(None);
        }
        self.attempt(|parser| Ok(Some(parser.path(Place::Expression)?.path).filter(|path| path.segments.len() > 1)))
    }

    /// Of the unqualified name at the cursor.
    pub(super) fn meaning_here(&mut self) -> Meaning {
        self.scopes.find(&self.text.names, self.symbol(), self.here(), false)
    }

    pub(super) fn is_undeclared(&mut self, index: u32) -> bool {
        let name = self.text.tokens[index as usize].symbol;
        self.scopes.find(&self.text.names, name, index, false).kind == Kind::Unknown
    }

    fn operator_segment(&mut self) -> Result<Segment<'a>> {
        let (keyword, first) = (self.symbol(), self.advance());
        let spelling = match self.word() {
            Word::Punct(Punct::LeftParen) => self.parenthesized(|_| Ok("()"))?,
            Word::Punct(Punct::LeftBracket) => self.enclosed(Punct::LeftBracket, |_| Ok("[]"))?,
            Word::Key(Key::New | Key::Delete) => return Err(Fault::unsupported(Span::at(first), "`new` and `delete`")),
            Word::String => return Err(Fault::unsupported(Span::at(first), "user-defined literals")),
            Word::Punct(punct) if super::expression::is_overloadable(punct) => {
                self.advance();
                punct.text()
            }
            _ => {
                let converts_to = Some(self.deeper(Self::conversion_type)?);
                return Ok(Segment { name: keyword, arguments: None, converts_to, span: self.since(first) });
            }
        };
        let (name, span) = (self.text.names.intern(&["operator", spelling].concat()), self.since(first));
        let arguments = self.arguments_after(name, Meaning::of(Kind::Function), false)?;
        Ok(Segment { name, arguments, converts_to: None, span })
    }

    /// `decltype(x)::name`, once the operand has been read.
    pub(super) fn path_after_decltype(&mut self, first: u32, operand: &'a Expr<'a>, place: Place) -> Result<Named<'a>> {
        self.expect(Punct::ColonColon)?;
        self.path_from(first, Root::Decltype(operand), place)
    }
}

impl Named<'_> {
    /// The name, if it has neither a qualifier nor arguments.
    pub(super) fn simple(&self) -> Option<Symbol> {
        match (self.path.root, self.path.segments) {
            (Root::Here, [Segment { name, arguments: None, .. }]) => Some(*name),
            _ => None,
        }
    }
}
