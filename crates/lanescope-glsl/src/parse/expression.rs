//! Expressions.

use lanescope_source::preprocess::{Location, Punct, TokenKind};
use smallvec::SmallVec;

use super::words::{Keyword, QualifierWord, Word};
use super::{Parser, number};
use crate::check::{Arguments, Checked, Name};
use crate::features;
use crate::tree::{BinaryOp, ExprId, Flags, Scalar, TypeId, UnaryOp, Value};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Checked<ExprId> {
        let mut left = self.assignment()?;
        while let Some(at) = self.eat(Punct::Comma) {
            let right = self.assignment()?;
            left = self.check.comma(left, right, at)?;
            self.check.limit_depth(left)?;
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Checked<ExprId> {
        self.nested(|this| {
            let first = this.token().at;
            let target = this.conditional()?;
            let TokenKind::Punct(punct) = this.token().kind else { return Ok(target) };
            if punct != Punct::Assign && compound_assignment(punct).is_none() {
                return Ok(target);
            }
            let at = this.advance().at;
            let value = this.assignment()?;
            this.check.assignment(compound_assignment(punct), target, value, this.site(first, at))
        })
    }

    pub(super) fn conditional(&mut self) -> Checked<ExprId> {
        let first = self.token().at;
        let condition = self.binary(1)?;
        let Some(at) = self.eat(Punct::Question) else { return Ok(condition) };
        let then = self.expression()?;
        self.expect(Punct::Colon)?;
        let otherwise = self.assignment()?;
        self.check.conditional(condition, then, otherwise, self.site(first, at))
    }

    /// Operands joined by the operators that bind at least this tightly.
    fn binary(&mut self, weakest: u8) -> Checked<ExprId> {
        let first = self.token().at;
        let mut left = self.unary()?;
        while let TokenKind::Punct(punct) = self.token().kind
            && let Some((op, strength)) = binary_operator(punct)
            && strength >= weakest
        {
            let at = self.advance().at;
            let right = self.binary(strength + 1)?;
            left = self.check.binary(op, left, right, self.site(first, at))?;
            self.check.limit_depth(left)?;
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Checked<ExprId> {
        let op = match self.token().kind {
            TokenKind::Punct(Punct::Plus) => None,
            TokenKind::Punct(Punct::Minus) => Some(UnaryOp::Negate),
            TokenKind::Punct(Punct::Bang) => Some(UnaryOp::LogicalNot),
            TokenKind::Punct(Punct::Tilde) => Some(UnaryOp::BitwiseNot),
            TokenKind::Punct(Punct::PlusPlus) => Some(UnaryOp::PreIncrement),
            TokenKind::Punct(Punct::MinusMinus) => Some(UnaryOp::PreDecrement),
            _ => return self.postfix(),
        };
        let at = self.advance().at;
        let operand = self.nested(Self::unary)?;
        match op {
            Some(op) => self.check.unary(op, operand, self.site(at, at)),
            None => Ok(self.check.no_longer_literal(operand)),
        }
    }

    fn postfix(&mut self) -> Checked<ExprId> {
        let first = self.token().at;
        let mut base = self.primary()?;
        while let TokenKind::Punct(punct @ (Punct::LeftBracket | Punct::Dot | Punct::PlusPlus | Punct::MinusMinus)) =
            self.token().kind
        {
            let at = self.advance().at;
            base = match punct {
                Punct::LeftBracket => {
                    let index = self.expression()?;
                    self.expect(Punct::RightBracket)?;
                    self.check.index(base, index, self.site(first, at))?
                }
                Punct::Dot => self.selection(base, first)?,
                Punct::PlusPlus => self.check.unary(UnaryOp::PostIncrement, base, self.site(first, at))?,
                _ => self.check.unary(UnaryOp::PostDecrement, base, self.site(first, at))?,
            };
            self.check.limit_depth(base)?;
        }
        Ok(base)
    }

    /// What follows a dot.
    fn selection(&mut self, base: ExprId, first: Location) -> Checked<ExprId> {
        let name = self.name()?;
        let ty = match self.check.tree.names.text(name.symbol) {
            "length" => TypeId::INT,
            "length64" if self.is(Punct::LeftParen) => {
                self.check.require(&features::WIDE_INDICES, name.at, "`.length64()`")?;
                TypeId::scalar(Scalar::Int64)
            }
            _ => return self.check.select(base, name),
        };
        self.check.has_length(base, name.at)?;
        self.expect(Punct::LeftParen)?;
        let at = self.expect(Punct::RightParen)?;
        self.check.length(base, ty, self.site(first, at))
    }

    fn primary(&mut self) -> Checked<ExprId> {
        let token = self.token();
        match self.word() {
            Some(Word::Name) if !self.check.names_type(token.symbol) => {
                self.advance();
                let name = Name { symbol: token.symbol, at: token.at };
                if !self.is(Punct::LeftParen) {
                    return self.check.variable(name);
                }
                let arguments = self.arguments(token.at)?;
                self.check.call(name, arguments)
            }
            Some(Word::Name | Word::Type(_) | Word::Keyword(Keyword::Generic(_))) => {
                let specifier = self.nested(Self::type_specifier)?;
                let arguments = self.arguments(token.at)?;
                self.check.construct(&specifier, arguments)
            }
            Some(Word::Qualifier(QualifierWord::Flag(Flags::NON_UNIFORM))) => {
                self.advance();
                let arguments = self.arguments(token.at)?;
                self.check.non_uniform(&arguments)
            }
            Some(Word::Keyword(keyword @ (Keyword::True | Keyword::False))) => {
                self.advance();
                self.check.literal(Value::bool(keyword == Keyword::True), token.at)
            }
            _ if token.is(Punct::LeftParen) => self.parenthesized(),
            _ if token.kind == TokenKind::Number => {
                let value = self.literal("number", number::number)?;
                self.check.literal(value, token.at)
            }
            _ if token.kind == TokenKind::String => {
                let text = self.literal("string", number::string)?;
                self.check.string(&text, token.at)
            }
            _ => Err(self.unexpected("an expression")),
        }
    }

    fn literal<T>(&mut self, kind: &str, read: fn(&str) -> Result<T, &'static str>) -> Checked<T> {
        let token = self.advance();
        let text = self.check.tree.names.text(token.symbol);
        read(text).map_err(|cause| self.check.error(token.at, format!("`{text}` is not a valid {kind}: {cause}")))
    }

    fn parenthesized(&mut self) -> Checked<ExprId> {
        let open = self.advance().at;
        if matches!(self.word(), Some(Word::Type(_))) && self.next_is(Punct::RightParen) {
            let name = self.advance().symbol;
            let close = self.advance().at;
            let fault = self.check.error(self.site(open, close), "GLSL has no casts in the style of C");
            return Err(fault.note(format!("write `{}(value)`", self.check.tree.names.text(name))));
        }
        let inner = self.expression()?;
        self.expect(Punct::RightParen)?;
        Ok(self.check.no_longer_literal(inner))
    }

    /// The parentheses of a call that starts at `first`.
    fn arguments(&mut self, first: Location) -> Checked<Arguments> {
        self.expect(Punct::LeftParen)?;
        let mut values = SmallVec::<[ExprId; 4]>::new();
        let mut last_comma = None;
        if !self.eat_void_list() && !self.is(Punct::RightParen) {
            values.push(self.assignment()?);
            while let Some(comma) = self.eat(Punct::Comma) {
                last_comma = Some(comma);
                values.push(self.assignment()?);
            }
        }
        let close = self.eat(Punct::RightParen).ok_or_else(|| self.unexpected("`,` or `)`"))?;
        let list_at = last_comma.or_else(|| Some(self.check.tree[*values.first()?].at)).unwrap_or(close);
        Ok(Arguments { values, site: self.site(first, close), list_at })
    }
}

/// The operation, and how tightly it binds.
fn binary_operator(punct: Punct) -> Option<(BinaryOp, u8)> {
    Some(match punct {
        Punct::OrOr => (BinaryOp::LogicalOr, 1),
        Punct::XorXor => (BinaryOp::LogicalXor, 2),
        Punct::AndAnd => (BinaryOp::LogicalAnd, 3),
        Punct::Pipe => (BinaryOp::BitwiseOr, 4),
        Punct::Caret => (BinaryOp::BitwiseXor, 5),
        Punct::Ampersand => (BinaryOp::BitwiseAnd, 6),
        Punct::Equal => (BinaryOp::Equal, 7),
        Punct::NotEqual => (BinaryOp::NotEqual, 7),
        Punct::Less => (BinaryOp::Less, 8),
        Punct::Greater => (BinaryOp::Greater, 8),
        Punct::LessEqual => (BinaryOp::LessEqual, 8),
        Punct::GreaterEqual => (BinaryOp::GreaterEqual, 8),
        Punct::ShiftLeft => (BinaryOp::ShiftLeft, 9),
        Punct::ShiftRight => (BinaryOp::ShiftRight, 9),
        Punct::Plus => (BinaryOp::Add, 10),
        Punct::Minus => (BinaryOp::Subtract, 10),
        Punct::Star => (BinaryOp::Multiply, 11),
        Punct::Slash => (BinaryOp::Divide, 11),
        Punct::Percent => (BinaryOp::Modulo, 11),
        _ => return None,
    })
}

fn compound_assignment(punct: Punct) -> Option<BinaryOp> {
    Some(match punct {
        Punct::PlusAssign => BinaryOp::Add,
        Punct::MinusAssign => BinaryOp::Subtract,
        Punct::StarAssign => BinaryOp::Multiply,
        Punct::SlashAssign => BinaryOp::Divide,
        Punct::PercentAssign => BinaryOp::Modulo,
        Punct::ShiftLeftAssign => BinaryOp::ShiftLeft,
        Punct::ShiftRightAssign => BinaryOp::ShiftRight,
        Punct::AndAssign => BinaryOp::BitwiseAnd,
        Punct::OrAssign => BinaryOp::BitwiseOr,
        Punct::XorAssign => BinaryOp::BitwiseXor,
        _ => return None,
    })
}
