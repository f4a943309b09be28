//! Operands, and the operators that follow them.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::expression::infix;
use super::path::{Form, Place};
use super::specifiers::Qualification;
use super::words::{Key, Word};
use crate::fault::Result;
use crate::program::{BinaryOp, Scalar};
use crate::syntax::{CastKind, Expr, ExprKind, Infix, Path, TypeKind};

impl<'a> Parser<'a, '_> {
    pub(super) fn postfix_expression(&mut self) -> Result<&'a Expr<'a>> {
        let first = self.here();
        let kind = self.primary()?;
        self.postfixes(self.node(first, kind))
    }

    pub(super) fn postfixes(&mut self, mut value: &'a Expr<'a>) -> Result<&'a Expr<'a>> {
        while let Word::Punct(punct) = self.word() {
            let kind = match punct {
                Punct::LeftParen => ExprKind::Call { callee: value, arguments: self.arguments()? },
                Punct::LeftBracket if !self.is_next(Punct::LeftBracket) => {
                    ExprKind::Index { base: value, index: self.enclosed(Punct::LeftBracket, Self::expression)? }
                }
                Punct::Dot | Punct::Arrow if self.is_next(Punct::Tilde) => {
                    self.advance();
                    self.path(Place::Declaration).map(|_| ExprKind::Unsupported("calls of destructors"))?
                }
                Punct::Dot | Punct::Arrow => {
                    self.advance();
                    let (scope, member) = self.member_name()?;
                    ExprKind::Member { object: value, is_arrow: punct == Punct::Arrow, scope, member }
                }
                Punct::PlusPlus | Punct::MinusMinus => {
                    self.advance();
                    ExprKind::Postfix(if punct == Punct::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract }, value)
                }
                _ => break,
            };
            self.link()?;
            value = self.node(value.span.first, kind);
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<ExprKind<'a>> {
        let first = self.here();
        let key = match self.word() {
            Word::Name | Word::Punct(Punct::ColonColon) | Word::Key(Key::Operator) => return self.name_expression(),
            Word::Number => return self.number(),
            Word::Character => return self.character(),
            Word::String => return self.string().map(ExprKind::String),
            Word::Punct(Punct::LeftParen) if self.is_next(Punct::LeftBrace) => {
                return self.skip_group(Punct::LeftParen).map(|()| ExprKind::Unsupported("statements in expressions"));
            }
            Word::Punct(Punct::LeftParen) => return self.parenthesized(Self::parenthesized_or_fold),
            Word::Punct(Punct::LeftBracket) => return self.lambda(),
            Word::Key(Key::Decltype) => {
                return match self.decltype()? {
                    TypeKind::Named(path) => self.named(path),
                    kind => self.construction(first, kind),
                };
            }
            Word::Type(_) | Word::Key(Key::Typename) => {
                let ty = self.specifiers()?.ty.ok_or_else(|| self.expected("a type"))?;
                return self.construction(first, ty.kind);
            }
            Word::Key(key) => key,
            _ => return Err(self.expected("an expression")),
        };
        let start = self.cursor;
        self.advance();
        Ok(match key {
            Key::True | Key::False => ExprKind::Literal(Scalar::Bool, (key == Key::True).into()),
            Key::Null => ExprKind::Null,
            Key::This => ExprKind::This,
            Key::Cast(kind) => self.named_cast(kind)?,
            Key::DynamicCast => self.named_cast(CastKind::Static).map(|_| ExprKind::Unsupported("dynamic casts"))?,
            Key::AlignOf => ExprKind::AlignOf(self.parenthesized(Self::type_name)?),
            Key::Trait(question) => {
                let types = self.parenthesized(|parser| parser.separated(|parser| parser.type_name().copied()))?;
                ExprKind::Trait(question, types)
            }
            Key::TypeId | Key::Noexcept => {
                self.skip_group(Punct::LeftParen)?;
                ExprKind::Unsupported(if key == Key::TypeId {
                    "`typeid` expressions"
                } else {
                    "`noexcept` expressions"
                })
            }
            _ => {
                self.cursor = start;
                return Err(self.expected("an expression"));
            }
        })
    }

    fn name_expression(&mut self) -> Result<ExprKind<'a>> {
        if let Some(angle) = self.end_of_as_type() {
            self.go_to(angle);
            return self.named_cast(CastKind::Bits);
        }
        if !matches!(self.peek(1), Word::Punct(Punct::ColonColon | Punct::Less))
            && let Some((name, span)) = self.eat_name()
        {
            return self.named(self.simple_path(name, span));
        }
        let named = self.path(Place::Expression)?;
        if named.form == Form::Destructor {
            Ok(ExprKind::Unsupported("calls of destructors"))
        } else {
            self.named(named.path)
        }
    }

    fn named(&mut self, path: &'a Path<'a>) -> Result<ExprKind<'a>> {
        // In `if (a {`, the brace is no initializer. A list has no `;`, and a block nearly always ends in one.
        let is_list = self.is(Punct::LeftBrace)
            && self.closer(self.here()).is_some_and(|end| self.word_at(end - 1) != Word::Punct(Punct::Semicolon));
        if is_list { self.construction(path.span.first, TypeKind::Named(path)) } else { Ok(ExprKind::Name(path)) }
    }

    /// The index of the `<`, if `as_type<` or `metal::as_type<` stands here.
    fn end_of_as_type(&self) -> Option<u32> {
        let symbol = |index: u32| self.text.tokens.get(index as usize).map(|token| token.symbol);
        let mut index = self.here() + u32::from(self.is(Punct::ColonColon));
        if symbol(index) == Some(self.known.metal) && self.word_at(index + 1) == Word::Punct(Punct::ColonColon) {
            index += 2;
        }
        (symbol(index) == Some(self.known.as_type) && self.word_at(index + 1) == Word::Punct(Punct::Less))
            .then_some(index + 1)
    }

    fn named_cast(&mut self, kind: CastKind) -> Result<ExprKind<'a>> {
        let ty = self.in_angles(Self::type_name)?;
        Ok(ExprKind::Cast { kind, ty, value: self.parenthesized(Self::expression)? })
    }

    /// What follows the type in `T(x)` or `T{x}`.
    fn construction(&mut self, first: u32, kind: TypeKind<'a>) -> Result<ExprKind<'a>> {
        let ty = self.qualified(kind, Qualification::default(), self.since(first));
        if !self.is(Punct::LeftParen) && !self.is(Punct::LeftBrace) {
            return Err(self.expected("`(` or `{` after a type in an expression"));
        }
        Ok(ExprKind::Construct { ty, initializer: self.bracketed_initializer()? })
    }

    fn parenthesized_or_fold(&mut self) -> Result<ExprKind<'a>> {
        if self.eat(Punct::Ellipsis) {
            let op = self.fold_operator()?;
            return Ok(ExprKind::Fold { op, left: None, right: Some(self.unary()?) });
        }
        let left = self.expression()?;
        if !self.is_next(Punct::Ellipsis) || self.is(Punct::RightParen) {
            return Ok(ExprKind::Parenthesized(left));
        }
        let (word, op) = (self.word(), self.fold_operator()?);
        self.advance();
        let right = if self.eat_word(word) { Some(self.unary()?) } else { None };
        Ok(ExprKind::Fold { op, left: Some(left), right })
    }

    fn fold_operator(&mut self) -> Result<Infix> {
        if let Word::Punct(punct) = self.word()
            && let Some((op, _)) = infix(punct)
        {
            self.advance();
            return Ok(op);
        }
        Err(self.expected("an operator"))
    }
}
