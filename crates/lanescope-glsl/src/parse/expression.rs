//! Expressions.
//!
//! Most operands are followed by no operator of a given level. So each level is a test that is inlined, and a function
//! that goes on from an operand.

use lanescope_source::preprocess::{Location, Punct, TokenKind};
use smallvec::SmallVec;

use super::words::{Keyword, QualifierWord, Word};
use super::{Parser, number};
use crate::check::{Arguments, Checked, Name};
use crate::features;
use crate::tree::{BinaryOp, ExprId, Flags, List, Scalar, TypeId, UnaryOp, Value};

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn expression(&mut self) -> Checked<ExprId> {
        let left = self.assignment()?;
        if self.is(Punct::Comma) { self.commas(left) } else { Ok(left) }
    }

    #[inline(never)]
    fn commas(&mut self, mut left: ExprId) -> Checked<ExprId> {
        while let Some(at) = self.eat(Punct::Comma) {
            let right = self.assignment()?;
            left = self.check.comma(left, right, at)?;
            self.check.limit_depth(left)?;
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Checked<ExprId> {
        self.nested(
            #[inline(always)]
            |this| {
                let first = this.token.at;
                let target = this.conditional()?;
                match this.token.kind {
                    TokenKind::Punct(punct) if punct == Punct::Assign || compound_assignment(punct).is_some() => {
                        this.assigned_value(compound_assignment(punct), target, first)
                    }
                    _ => Ok(target),
                }
            },
        )
    }

    #[inline(never)]
    fn assigned_value(&mut self, op: Option<BinaryOp>, target: ExprId, first: Location) -> Checked<ExprId> {
        let at = self.advance().at;
        let value = self.assignment()?;
        self.check.assignment(op, target, value, self.site(first, at))
    }

    #[inline(always)]
    pub(super) fn conditional(&mut self) -> Checked<ExprId> {
        let first = self.token.at;
        let condition = self.binary(1)?;
        if self.is(Punct::Question) { self.arms(condition, first) } else { Ok(condition) }
    }

    #[inline(never)]
    fn arms(&mut self, condition: ExprId, first: Location) -> Checked<ExprId> {
        let at = self.advance().at;
        let then = self.expression()?;
        self.expect(Punct::Colon)?;
        let otherwise = self.assignment()?;
        self.check.conditional(condition, then, otherwise, self.site(first, at))
    }

    /// Operands joined by the operators that bind at least this tightly.
    #[inline(always)]
    fn binary(&mut self, weakest: u8) -> Checked<ExprId> {
        let first = self.token.at;
        let left = self.unary()?;
        if self.operator(weakest).is_some() { self.operations(left, first, weakest) } else { Ok(left) }
    }

    #[inline(always)]
    fn operator(&self, weakest: u8) -> Option<(BinaryOp, u8)> {
        let TokenKind::Punct(punct) = self.token.kind else { return None };
        BINARY_OPERATORS[punct as usize].filter(|&(_, strength)| strength >= weakest)
    }

    #[inline(never)]
    fn operations(&mut self, mut left: ExprId, first: Location, weakest: u8) -> Checked<ExprId> {
        while let Some((op, strength)) = self.operator(weakest) {
            let at = self.advance().at;
            let right = self.binary(strength + 1)?;
            left = self.check.binary(op, left, right, self.site(first, at))?;
            self.check.limit_depth(left)?;
        }
        Ok(left)
    }

    #[inline(always)]
    pub(super) fn unary(&mut self) -> Checked<ExprId> {
        let first = self.token.at;
        let base = match self.token.kind {
            TokenKind::Identifier => self.word_operand()?,
            TokenKind::Number => self.number()?,
            TokenKind::Punct(Punct::LeftParen) => self.parenthesized()?,
            TokenKind::String => self.string()?,
            _ => return self.prefixed(),
        };
        if self.postfix_operator().is_some() { self.postfixes(base, first) } else { Ok(base) }
    }

    #[inline(never)]
    fn prefixed(&mut self) -> Checked<ExprId> {
        let op = match self.token.kind {
            TokenKind::Punct(Punct::Plus) => None,
            TokenKind::Punct(Punct::Minus) => Some(UnaryOp::Negate),
            TokenKind::Punct(Punct::Bang) => Some(UnaryOp::LogicalNot),
            TokenKind::Punct(Punct::Tilde) => Some(UnaryOp::BitwiseNot),
            TokenKind::Punct(Punct::PlusPlus) => Some(UnaryOp::PreIncrement),
            TokenKind::Punct(Punct::MinusMinus) => Some(UnaryOp::PreDecrement),
            _ => return Err(self.unexpected("an expression")),
        };
        let at = self.advance().at;
        let operand = self.nested(Self::unary)?;
        match op {
            Some(op) => self.check.unary(op, operand, self.site(at, at)),
            None => Ok(self.check.no_longer_literal(operand)),
        }
    }

    #[inline(always)]
    fn postfix_operator(&self) -> Option<Punct> {
        match self.token.kind {
            TokenKind::Punct(punct @ (Punct::LeftBracket | Punct::Dot | Punct::PlusPlus | Punct::MinusMinus)) => {
                Some(punct)
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn postfixes(&mut self, mut base: ExprId, first: Location) -> Checked<ExprId> {
        while let Some(punct) = self.postfix_operator() {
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

    #[inline(never)]
    fn word_operand(&mut self) -> Checked<ExprId> {
        let name = Name { symbol: self.token.symbol, at: self.token.at };
        if !matches!(self.word(), Some(Word::Name)) || self.check.names_type(name.symbol) {
            return self.constructor_or_keyword();
        }
        self.advance();
        if self.is(Punct::LeftParen) { self.call(name) } else { self.check.variable(name) }
    }

    #[inline(never)]
    fn call(&mut self, name: Name) -> Checked<ExprId> {
        let arguments = self.arguments(name.at)?;
        self.check.call(name, arguments)
    }

    #[inline(never)]
    fn constructor_or_keyword(&mut self) -> Checked<ExprId> {
        let token = self.token;
        match self.word() {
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
                let value = self.check.tree.values.add([Value::bool(keyword == Keyword::True)]);
                self.check.literal(value, token.at)
            }
            _ => Err(self.unexpected("an expression")),
        }
    }

    #[inline(never)]
    fn number(&mut self) -> Checked<ExprId> {
        let (index, at) = (self.token.symbol.index(), self.token.at);
        let value = match self.numbers.get(index) {
            Some(&Some(value)) => {
                self.advance();
                value
            }
            _ => self.new_number(index)?,
        };
        self.check.literal(value, at)
    }

    #[inline(never)]
    fn new_number(&mut self, index: usize) -> Checked<List<Value>> {
        let value = self.literal("number", number::number)?;
        self.numbers.resize(self.check.tree.names.spelt.count(), None);
        Ok(*self.numbers[index].insert(self.check.number(value)))
    }

    #[inline(never)]
    fn string(&mut self) -> Checked<ExprId> {
        let at = self.token.at;
        let text = self.literal("string", number::string)?;
        self.check.string(&text, at)
    }

    fn literal<T>(&mut self, kind: &str, read: fn(&str) -> Result<T, &'static str>) -> Checked<T> {
        let token = self.advance();
        let text = self.check.tree.names.text(token.symbol);
        read(text).map_err(|cause| self.check.error(token.at, format!("`{text}` is not a valid {kind}: {cause}")))
    }

    #[inline(never)]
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
    #[inline(always)]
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

static BINARY_OPERATORS: [Option<(BinaryOp, u8)>; Punct::ALL.len()] = {
    let (mut table, mut index) = ([None; Punct::ALL.len()], 0);
    while index < table.len() {
        table[index] = binary_operator(Punct::ALL[index]);
        index += 1;
    }
    table
};

/// The operation, and how tightly it binds.
const fn binary_operator(punct: Punct) -> Option<(BinaryOp, u8)> {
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
