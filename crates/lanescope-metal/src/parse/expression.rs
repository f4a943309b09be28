//! Operators, by precedence.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::path::Place;
use super::words::{Key, Word};
use crate::fault::Result;
use crate::program::BinaryOp;
use crate::syntax::{CastKind, Expr, ExprKind, Infix, Initializer, Prefix, Type, TypeKind};

const COMMA: u8 = 1;
pub(super) const ASSIGNMENT: u8 = 2;
const CONDITIONAL: u8 = 3;

/// With its precedence.
#[rustfmt::skip]
pub(super) fn infix(punct: Punct) -> Option<(Infix, u8)> {
    use BinaryOp as B;
    let (binary, assign) = (|op, level| (Infix::Binary(op), level), |op| (Infix::Assign(Some(op)), ASSIGNMENT));
    Some(match punct {
        Punct::Comma => (Infix::Comma, COMMA),
        Punct::Assign => (Infix::Assign(None), ASSIGNMENT),
        Punct::PlusAssign => assign(B::Add),            Punct::MinusAssign => assign(B::Subtract),
        Punct::StarAssign => assign(B::Multiply),       Punct::SlashAssign => assign(B::Divide),
        Punct::PercentAssign => assign(B::Remainder),   Punct::AndAssign => assign(B::And),
        Punct::OrAssign => assign(B::Or),               Punct::XorAssign => assign(B::Xor),
        Punct::ShiftLeftAssign => assign(B::ShiftLeft), Punct::ShiftRightAssign => assign(B::ShiftRight),
        Punct::OrOr => (Infix::OrElse, 4),
        Punct::AndAnd => (Infix::AndAlso, 5),
        Punct::Pipe => binary(B::Or, 6),
        Punct::Caret => binary(B::Xor, 7),
        Punct::Ampersand => binary(B::And, 8),
        Punct::Equal => binary(B::Equal, 9),            Punct::NotEqual => binary(B::NotEqual, 9),
        Punct::Less => binary(B::Less, 10),             Punct::LessEqual => binary(B::LessEqual, 10),
        Punct::Greater => binary(B::Greater, 10),       Punct::GreaterEqual => binary(B::GreaterEqual, 10),
        Punct::ShiftLeft => binary(B::ShiftLeft, 11),   Punct::ShiftRight => binary(B::ShiftRight, 11),
        Punct::Plus => binary(B::Add, 12),              Punct::Minus => binary(B::Subtract, 12),
        Punct::Star => binary(B::Multiply, 13),         Punct::Slash => binary(B::Divide, 13),
        Punct::Percent => binary(B::Remainder, 13),
        _ => return None,
    })
}

fn prefix(punct: Punct) -> Option<Prefix> {
    Some(match punct {
        Punct::Plus => Prefix::Plus,
        Punct::Minus => Prefix::Minus,
        Punct::Bang => Prefix::Not,
        Punct::Tilde => Prefix::Complement,
        Punct::Star => Prefix::Dereference,
        Punct::Ampersand => Prefix::AddressOf,
        Punct::PlusPlus => Prefix::Increment,
        Punct::MinusMinus => Prefix::Decrement,
        _ => return None,
    })
}

pub(super) fn is_overloadable(punct: Punct) -> bool {
    infix(punct).is_some() || prefix(punct).is_some() || matches!(punct, Punct::Arrow | Punct::ArrowStar)
}

impl<'a> Parser<'a, '_> {
    pub(super) fn expression(&mut self) -> Result<&'a Expr<'a>> {
        self.operators(COMMA)
    }

    pub(super) fn conditional_expression(&mut self) -> Result<&'a Expr<'a>> {
        self.operators(CONDITIONAL)
    }

    /// A node that ends with the last token read.
    pub(super) fn node(&self, first: u32, kind: ExprKind<'a>) -> &'a Expr<'a> {
        self.keep(Expr { kind, span: self.since(first) })
    }

    /// Reads the operators that bind at least as tightly as `lowest`.
    pub(super) fn operators(&mut self, lowest: u8) -> Result<&'a Expr<'a>> {
        self.chain(|parser| {
            let first = parser.here();
            let mut left = parser.unary()?;
            while let Some(kind) = parser.operation(left, lowest)? {
                parser.link()?;
                left = parser.node(first, kind);
            }
            Ok(left)
        })
    }

    fn operation(&mut self, left: &'a Expr<'a>, lowest: u8) -> Result<Option<ExprKind<'a>>> {
        let Word::Punct(punct) = self.word() else { return Ok(None) };
        match punct {
            Punct::Greater | Punct::ShiftRight if self.is_in_angles => return Ok(None),
            Punct::Question if lowest <= CONDITIONAL => {
                return self.right_side(|parser| parser.branches(left)).map(Some);
            }
            Punct::DotStar | Punct::ArrowStar => {
                self.advance();
                return self.deeper(Self::unary).map(|_| Some(ExprKind::Unsupported("pointers to members")));
            }
            _ => {}
        }
        // An operator ahead of `...` belongs to a fold.
        let Some((op, level)) = infix(punct).filter(|&(_, level)| level >= lowest && !self.is_next(Punct::Ellipsis))
        else {
            return Ok(None);
        };
        let at = self.advance();
        let right =
            if level == ASSIGNMENT { self.right_side(Self::initializer_clause)? } else { self.operators(level + 1)? };
        Ok(Some(ExprKind::Infix { op, left, right, at }))
    }

    /// Reads what may go on to the right without end. Its level is counted here, and so not again by the link.
    fn right_side<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.chain(|parser| parser.deeper(read).inspect(|_| parser.deepest -= 1))
    }

    fn branches(&mut self, condition: &'a Expr<'a>) -> Result<ExprKind<'a>> {
        self.advance();
        if self.eat(Punct::Colon) {
            return self.operators(ASSIGNMENT).map(|_| ExprKind::Unsupported("conditionals with no middle operand"));
        }
        let then = self.expression()?;
        self.expect(Punct::Colon)?;
        Ok(ExprKind::Conditional { condition, then, otherwise: self.operators(ASSIGNMENT)? })
    }

    pub(super) fn unary(&mut self) -> Result<&'a Expr<'a>> {
        let first = self.here();
        let kind = match self.word() {
            Word::Punct(Punct::LeftParen) => match self.cast_type()? {
                Some(ty) if self.is(Punct::LeftBrace) => {
                    let initializer = Initializer::Braces(self.list_items()?);
                    return self.postfixes(self.node(first, ExprKind::Construct { ty, initializer }));
                }
                Some(ty) => ExprKind::Cast { kind: CastKind::C, ty, value: self.deeper(Self::unary)? },
                None => return self.postfix_expression(),
            },
            Word::Punct(punct) if let Some(op) = prefix(punct) => {
                self.advance();
                ExprKind::Prefix(op, self.deeper(Self::unary)?)
            }
            Word::Key(Key::Extension) => {
                self.advance();
                return self.deeper(Self::unary);
            }
            Word::Key(Key::SizeOf) => self.size_of()?,
            Word::Key(key @ (Key::New | Key::Delete | Key::Throw)) => {
                self.skip_operand();
                ExprKind::Unsupported(if key == Key::Throw { "exceptions" } else { "`new` and `delete`" })
            }
            _ => return self.postfix_expression(),
        };
        Ok(self.node(first, kind))
    }

    /// Passes all up to the next comma, `;` or closing bracket.
    pub(super) fn skip_operand(&mut self) {
        use Punct::{Colon, Comma, RightBrace, RightBracket, RightParen, Semicolon};
        while !matches!(
            self.word(),
            Word::End | Word::Punct(Comma | Colon | Semicolon | RightParen | RightBracket | RightBrace)
        ) {
            self.go_to(self.closer(self.here()).unwrap_or(self.here()) + 1);
        }
    }

    /// Reads `(type)`, if that is what stands here.
    fn cast_type(&mut self) -> Result<Option<&'a Type<'a>>> {
        let inner = self.peek(1);
        // Only a cast has an operand right after it, so this is one even if the name is not known as a type.
        let is_sure = inner.is_only_specifier()
            || inner == Word::Name
                && self.peek(2) == Word::Punct(Punct::RightParen)
                && matches!(self.peek(3), Word::Name | Word::Number)
                && self.is_undeclared(self.here() + 1);
        if is_sure {
            return self.parenthesized(Self::type_name).map(Some);
        }
        if !(inner.starts_path() || matches!(inner, Word::Type(_) | Word::Key(Key::Typename | Key::Decltype))) {
            return Ok(None);
        }
        self.attempt(|parser| {
            parser.advance();
            let was_in_angles = std::mem::replace(&mut parser.is_in_angles, false);
            let fits = |parser: &Self, ty: &Type<'_>| {
                parser.is(Punct::RightParen) && !matches!(ty.kind, TypeKind::Function(_))
            };
            let ty = parser.deeper(|parser| parser.type_if(fits));
            parser.is_in_angles = was_in_angles;
            Ok(ty?.filter(|_| parser.eat(Punct::RightParen)))
        })
    }

    fn size_of(&mut self) -> Result<ExprKind<'a>> {
        self.advance();
        if self.eat(Punct::Ellipsis) {
            return Ok(ExprKind::SizeOfPack(self.parenthesized(Self::name)?.0));
        }
        let is_name = self.is(Punct::LeftParen)
            && self.peek(1).starts_path()
            && self.look_ahead(|parser| parser.parenthesized(|parser| parser.path(Place::Expression)))?.is_some();
        if is_name {
            return self.deeper(Self::postfix_expression).map(ExprKind::SizeOfValue);
        }
        if self.is(Punct::LeftParen)
            && let Some(ty) = self.cast_type()?
        {
            return Ok(ExprKind::SizeOfType(ty));
        }
        self.deeper(Self::unary).map(ExprKind::SizeOfValue)
    }
}
