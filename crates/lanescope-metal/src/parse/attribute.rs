//! Attributes, in all their spellings.

use lanescope_source::preprocess::{Punct, Symbol};

use super::Parser;
use super::words::{Key, Word};
use crate::fault::Result;
use crate::syntax::{Attribute, Expr, ExprKind};
use crate::text::Span;

pub(super) type Attributes<'a> = Vec<Attribute<'a>>;

impl<'a> Parser<'a, '_> {
    pub(super) fn is_attribute_at(&self, index: u32) -> bool {
        match self.word_at(index) {
            Word::Punct(Punct::LeftBracket) => self.word_at(index + 1) == Word::Punct(Punct::LeftBracket),
            word => matches!(word, Word::Key(Key::Attribute | Key::AlignAs)),
        }
    }

    /// Reads as many as there are.
    pub(super) fn attributes(&mut self, list: &mut Attributes<'a>) -> Result<()> {
        while self.is_attribute_at(self.here()) {
            if self.word() == Word::Key(Key::AlignAs) {
                list.push(self.align_as()?);
                continue;
            }
            let bracket = if self.eat_key(Key::Attribute) { Punct::LeftParen } else { Punct::LeftBracket };
            self.enclosed(bracket, |parser| parser.enclosed(bracket, |parser| parser.attribute_list(list)))?;
        }
        Ok(())
    }

    /// Where attributes mean nothing to us.
    pub(super) fn skip_attributes(&mut self) -> Result<()> {
        self.attributes(&mut Vec::new())
    }

    fn attribute_list(&mut self, list: &mut Attributes<'a>) -> Result<()> {
        loop {
            if self.word() == Word::Name || self.word().is_keyword() {
                list.push(self.attribute()?);
            }
            if !self.eat(Punct::Comma) {
                return Ok(());
            }
        }
    }

    fn attribute(&mut self) -> Result<Attribute<'a>> {
        let first = self.here();
        let mut name = self.attribute_name()?;
        if self.eat(Punct::ColonColon) {
            name = self.attribute_name()?;
        }
        let mut arguments: &[Expr<'a>] = &[];
        if self.is(Punct::LeftParen) {
            match self.attempt(|parser| parser.arguments().map(Some))? {
                Some(expressions) => arguments = expressions,
                None => self.skip_group(Punct::LeftParen)?,
            }
        }
        Ok(Attribute { name, arguments, span: self.since(first) })
    }

    fn attribute_name(&mut self) -> Result<Symbol> {
        if self.word() != Word::Name && !self.word().is_keyword() {
            return Err(self.expected("the name of an attribute"));
        }
        let (name, index) = (self.symbol(), self.advance());
        let bare = self.spelling(index).strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).map(str::to_owned);
        Ok(bare.map_or(name, |bare| self.text.names.intern(&bare)))
    }

    fn align_as(&mut self) -> Result<Attribute<'a>> {
        let first = self.advance();
        let argument =
            self.parenthesized(|parser| match parser.type_if(|parser, _| parser.is(Punct::RightParen))? {
                Some(ty) => Ok(parser.keep(Expr { kind: ExprKind::AlignOf(ty), span: ty.span })),
                None => parser.conditional_expression(),
            })?;
        Ok(Attribute { name: self.known.aligned, arguments: std::slice::from_ref(argument), span: self.since(first) })
    }

    /// A keyword that stands for an attribute of its name.
    pub(super) fn keyword_attribute(&mut self) -> Attribute<'a> {
        Attribute { name: self.symbol(), arguments: &[], span: Span::at(self.advance()) }
    }
}
