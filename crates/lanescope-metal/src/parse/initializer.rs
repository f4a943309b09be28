//! Initializers, lists and the arguments of calls.

use lanescope_source::preprocess::{Punct, Symbol};

use super::Parser;
use super::expression::ASSIGNMENT;
use super::words::Word;
use crate::fault::Result;
use crate::syntax::{Expr, ExprKind, Initializer};

impl<'a> Parser<'a, '_> {
    pub(super) fn initializer(&mut self) -> Result<Option<Initializer<'a>>> {
        Ok(Some(match self.word() {
            Word::Punct(Punct::Assign) => {
                self.advance();
                Initializer::Equals(self.initializer_clause()?)
            }
            Word::Punct(Punct::LeftParen | Punct::LeftBrace) => self.bracketed_initializer()?,
            _ => return Ok(None),
        }))
    }

    pub(super) fn bracketed_initializer(&mut self) -> Result<Initializer<'a>> {
        if self.is(Punct::LeftBrace) {
            self.list_items().map(Initializer::Braces)
        } else {
            self.arguments().map(Initializer::Parentheses)
        }
    }

    /// An expression without a comma, or a list in braces.
    pub(super) fn initializer_clause(&mut self) -> Result<&'a Expr<'a>> {
        if !self.is(Punct::LeftBrace) {
            return self.operators(ASSIGNMENT);
        }
        let first = self.here();
        self.list_items().map(|items| self.node(first, ExprKind::List(items)))
    }

    /// In parentheses.
    pub(super) fn arguments(&mut self) -> Result<&'a [Expr<'a>]> {
        self.parenthesized(|parser| parser.separated(Self::item))
    }

    /// In braces.
    pub(super) fn list_items(&mut self) -> Result<&'a [Expr<'a>]> {
        self.enclosed(Punct::LeftBrace, |parser| parser.separated(Self::list_item))
    }

    fn list_item(&mut self) -> Result<Expr<'a>> {
        let first = self.here();
        let is_assigned = self.closer(first).is_some_and(|end| self.word_at(end + 1) == Word::Punct(Punct::Assign));
        let kind = match self.word() {
            Word::Punct(Punct::Dot) => {
                self.advance();
                let (name, _) = self.name()?;
                if self.is(Punct::Dot) || self.is(Punct::LeftBracket) {
                    self.skip_operand();
                    return Ok(*self.node(first, ExprKind::Unsupported("nested designators")));
                }
                if !self.is(Punct::LeftBrace) {
                    self.expect(Punct::Assign)?;
                }
                ExprKind::Designated { name, value: self.initializer_clause()? }
            }
            Word::Punct(Punct::LeftBracket) if is_assigned => self.deeper(Self::designated_elements)?,
            _ => return self.item(),
        };
        Ok(Expr { kind, span: self.since(first) })
    }

    /// GNU's `[first ... last] = value`, and `[index] = value`.
    fn designated_elements(&mut self) -> Result<ExprKind<'a>> {
        let start = self.here();
        let (first, last) = self.enclosed(Punct::LeftBracket, |parser| {
            let first = parser.conditional_expression()?;
            Ok((first, if parser.eat(Punct::Ellipsis) { parser.conditional_expression()? } else { first }))
        })?;
        self.expect(Punct::Assign)?;
        let parts = [*first, *last, *self.initializer_clause()?];
        Ok(ExprKind::Designated {
            name: Symbol::default(),
            value: self.node(start, ExprKind::List(self.keep_all(&parts))),
        })
    }

    fn item(&mut self) -> Result<Expr<'a>> {
        let value = self.initializer_clause()?;
        if !self.eat(Punct::Ellipsis) {
            return Ok(*value);
        }
        Ok(Expr { kind: ExprKind::Expansion(value), span: self.since(value.span.first) })
    }
}
