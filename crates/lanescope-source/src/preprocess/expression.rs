//! The integer expressions of `#if` and `#line`: 32 signed bits in GLSL, and 64 signed or unsigned bits in C++.

use super::definition::Meaning;
use super::expand::Item;
use super::reader::Reader;
use super::{Dialect, Failure, Include, Punct, TokenKind, limits, literal};

/// The operators of C++ that ask the compiler what it has. They count as defined.
pub(super) const QUESTIONS: [&str; 6] =
    ["__has_include", "__has_builtin", "__has_attribute", "__has_cpp_attribute", "__has_feature", "__has_extension"];

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

struct Evaluator<'r, 'a> {
    reader: &'r mut Reader<'a>,
    next: Item,
    depth: usize,
    /// Whether `&&`, `||` or `?:` makes the value at hand irrelevant.
    is_dead: bool,
}

impl Reader<'_> {
    /// The value of the expression that starts with `first`, and the token after it.
    pub(super) fn evaluate(&mut self, first: Item) -> Result<(i64, Item), Failure> {
        let mut evaluator = Evaluator { reader: self, next: first, depth: 0, is_dead: false };
        let value = evaluator.expression(0)?;
        Ok((value.bits, evaluator.next))
    }

    /// The next token of an expression, after macros.
    pub(super) fn next_operand(&mut self) -> Result<Item, Failure> {
        loop {
            let item = self.next_item()?;
            if item.is_pasted && self.dialect.is_glsl() {
                return Err(self.error_at(item, "GLSL does not carry out `##` in the expression of a directive"));
            }
            if let Some(result) = self.expand(item)? {
                return Ok(result);
            }
        }
    }

    pub(super) fn expect_expression_end(&mut self, next: Item, directive: &str) -> Result<(), Failure> {
        if next.token.kind == TokenKind::End {
            return Ok(());
        }
        Err(self.error_at(next, format!("unexpected `{}` at the end of `#{directive}`", self.context.text(next.token))))
    }
}

impl Evaluator<'_, '_> {
    /// Reads the operators that bind at least as tightly as `lowest`.
    fn expression(&mut self, lowest: u8) -> Result<Value, Failure> {
        if self.depth == limits::EXPRESSION_DEPTH {
            let message = format!("this expression is nested more than {} deep", limits::EXPRESSION_DEPTH);
            return Err(self.reader.error_at(self.next, message));
        }
        self.depth += 1;
        let mut left = self.operand()?;
        while let TokenKind::Punct(punct) = self.next.token.kind
            && let Some(level) = precedence(punct, self.reader.dialect).filter(|&level| level >= lowest)
        {
            let operator = self.advance()?;
            left = if punct == Punct::Question {
                self.choice(left.bits != 0)?
            } else {
                let is_dead = punct == if left.bits == 0 { Punct::AndAnd } else { Punct::OrOr };
                let right = self.perhaps_dead(is_dead, level + 1)?;
                self.binary(operator, punct, left, right)?
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn perhaps_dead(&mut self, is_dead: bool, lowest: u8) -> Result<Value, Failure> {
        let was_dead = self.is_dead;
        self.is_dead |= is_dead;
        let value = self.expression(lowest);
        self.is_dead = was_dead;
        value
    }

    fn choice(&mut self, condition: bool) -> Result<Value, Failure> {
        let first = self.perhaps_dead(!condition, 0)?;
        if !self.next.token.is(Punct::Colon) {
            return Err(self.reader.error_at(self.next, "expected `:`"));
        }
        self.advance()?;
        let second = self.perhaps_dead(condition, 0)?;
        let bits = if condition { first.bits } else { second.bits };
        Ok(Value { bits, is_unsigned: first.is_unsigned || second.is_unsigned })
    }

    fn operand(&mut self) -> Result<Value, Failure> {
        let item = self.next;
        let text = self.reader.context.text(item.token);
        let value = match item.token.kind {
            TokenKind::Punct(punct @ (Punct::Plus | Punct::Minus | Punct::Tilde | Punct::Bang)) => {
                self.advance()?;
                let Value { bits, is_unsigned } = self.expression(u8::MAX)?;
                return Ok(match punct {
                    Punct::Minus => self.value(bits.wrapping_neg(), is_unsigned),
                    Punct::Tilde => self.value(!bits, is_unsigned),
                    Punct::Bang => truth(bits == 0),
                    _ => self.value(bits, is_unsigned),
                });
            }
            TokenKind::Punct(Punct::LeftParen) => {
                self.advance()?;
                let value = self.expression(0)?;
                if !self.next.token.is(Punct::RightParen) {
                    return Err(self.reader.error_at(item, "this `(` has no `)`"));
                }
                value
            }
            TokenKind::Number => match literal::integer(text) {
                Some((bits, suffix)) if suffix.is_empty() || self.reader.dialect == Dialect::Cpp => {
                    self.value(bits as i64, suffix.contains(['u', 'U']) || bits > i64::MAX as u64)
                }
                Some(_) => {
                    return Err(self
                        .reader
                        .error_at(item, format!("`{text}` has a suffix, which no directive of GLSL takes")));
                }
                None => {
                    return Err(self.reader.error_at(item, format!("`{text}` is no integer, which a directive needs")));
                }
            },
            TokenKind::Character => match literal::unescape(text).as_deref() {
                Some(&[byte]) => self.value((byte as i8).into(), false),
                _ => return Err(self.reader.error_at(item, format!("{text} is not one character"))),
            },
            TokenKind::Identifier => truth(self.name(item)?),
            TokenKind::End => return Err(self.reader.error_at(item, "the directive ends where a value is expected")),
            _ => return Err(self.reader.error_at(item, format!("expected a value, but found `{text}`"))),
        };
        self.advance()?;
        Ok(value)
    }

    /// A name that is left after macros.
    fn name(&mut self, item: Item) -> Result<bool, Failure> {
        let meaning = self.reader.meaning(item.token.symbol);
        let (text, dialect) = (self.reader.context.text(item.token), self.reader.dialect);
        let message = match text {
            "defined" if item.is_expanded && dialect.is_glsl() => {
                "`defined` cannot come out of a macro in GLSL".to_owned()
            }
            "defined" => return self.defined(item),
            "__has_include" if dialect == Dialect::Cpp => return self.has_include(item),
            _ if dialect == Dialect::Cpp && QUESTIONS.contains(&text) => return self.ask_host(item),
            _ if dialect == Dialect::Cpp => return Ok(text == "true"),
            _ if item.is_final || meaning != Meaning::Plain => format!("`{text}` has no value here"),
            _ if dialect.is_es() && !self.is_dead => {
                format!("`{text}` is not defined, which GLSL ES does not take for 0")
            }
            _ => return Ok(false),
        };
        Err(self.reader.error_at(item, message))
    }

    fn defined(&mut self, operator: Item) -> Result<bool, Failure> {
        let first = self.reader.next_item()?.token;
        let name = if first.is(Punct::LeftParen) { self.reader.next_item()?.token } else { first };
        if name.kind != TokenKind::Identifier {
            return Err(self.reader.error_at(operator, "`defined` must be followed by the name of a macro"));
        }
        if first.is(Punct::LeftParen) && !self.reader.next_item()?.token.is(Punct::RightParen) {
            return Err(self.reader.error_at(operator, "expected `)` after the name that `defined` tests"));
        }
        Ok(self.reader.is_defined(name.symbol))
    }

    fn has_include(&mut self, operator: Item) -> Result<bool, Failure> {
        let reader = &mut *self.reader;
        let at = reader.locate(operator);
        if reader.next_item()?.token.is(Punct::LeftParen) {
            let (header, is_angled) = reader.header_name(at)?;
            if reader.next_item()?.token.is(Punct::RightParen) {
                let include = Include { header: &header, is_angled, is_required: false, includers: &reader.files, at };
                return Ok(reader.host.find(&mut reader.context, &include)?.is_some());
            }
        }
        Err(reader.context.error(at, "`__has_include` must be followed by the name of a file in parentheses"))
    }

    fn ask_host(&mut self, operator: Item) -> Result<bool, Failure> {
        let reader = &mut *self.reader;
        if reader.next_item()?.token.is(Punct::LeftParen) {
            let (mut subject, mut next) = (reader.next_item()?.token, reader.next_item()?.token);
            if next.is(Punct::ColonColon) {
                (subject, next) = (reader.next_item()?.token, reader.next_item()?.token);
            }
            if subject.kind == TokenKind::Identifier && next.is(Punct::RightParen) {
                return Ok(reader.host.has(reader.context.text(operator.token), reader.context.text(subject)));
            }
        }
        let message = format!("`{}` must be followed by a name in parentheses", reader.context.text(operator.token));
        Err(reader.error_at(operator, message))
    }

    fn binary(&mut self, operator: Item, punct: Punct, left: Value, right: Value) -> Result<Value, Failure> {
        let is_shift = matches!(punct, Punct::ShiftLeft | Punct::ShiftRight);
        let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
        let widen = |value: Value| if is_unsigned { i128::from(value.bits as u64) } else { value.bits.into() };
        let (a, b, is_glsl) = (widen(left), widen(right), self.reader.dialect.is_glsl());
        let places = if (0..64).contains(&b) { b as u32 } else { 64 };
        let bits = match punct {
            // glslang divides even where the result does not matter.
            Punct::Slash | Punct::Percent if b == 0 && (is_glsl || !self.is_dead) => {
                return Err(self.reader.error_at(operator, "division by zero"));
            }
            Punct::Slash if is_glsl && (a, b) == (i32::MIN.into(), -1) => 0,
            Punct::Slash => a.checked_div(b).unwrap_or(0),
            Punct::Percent => a.checked_rem(b).unwrap_or(0),
            Punct::Star => a.wrapping_mul(b),
            Punct::Plus => a + b,
            Punct::Minus => a - b,
            Punct::ShiftLeft => a << places,
            Punct::ShiftRight => a >> places,
            Punct::Ampersand => a & b,
            Punct::Caret => a ^ b,
            Punct::Pipe => a | b,
            Punct::Less => return Ok(truth(a < b)),
            Punct::Greater => return Ok(truth(a > b)),
            Punct::LessEqual => return Ok(truth(a <= b)),
            Punct::GreaterEqual => return Ok(truth(a >= b)),
            Punct::Equal => return Ok(truth(a == b)),
            Punct::NotEqual => return Ok(truth(a != b)),
            Punct::AndAnd => return Ok(truth(a != 0 && b != 0)),
            _ => return Ok(truth(a != 0 || b != 0)),
        };
        Ok(self.value(bits as i64, is_unsigned))
    }

    fn value(&self, bits: i64, is_unsigned: bool) -> Value {
        Value { bits: if self.reader.dialect.is_glsl() { (bits as i32).into() } else { bits }, is_unsigned }
    }

    /// Returns the token that was next.
    fn advance(&mut self) -> Result<Item, Failure> {
        Ok(std::mem::replace(&mut self.next, self.reader.next_operand()?))
    }
}

fn truth(value: bool) -> Value {
    Value { bits: value.into(), is_unsigned: false }
}

fn precedence(punct: Punct, dialect: Dialect) -> Option<u8> {
    Some(match punct {
        Punct::Question if dialect == Dialect::Cpp => 0,
        Punct::OrOr => 1,
        Punct::AndAnd => 2,
        Punct::Pipe => 3,
        Punct::Caret => 4,
        Punct::Ampersand => 5,
        Punct::Equal | Punct::NotEqual => 6,
        Punct::Less | Punct::Greater | Punct::LessEqual | Punct::GreaterEqual => 7,
        Punct::ShiftLeft | Punct::ShiftRight => 8,
        Punct::Plus | Punct::Minus => 9,
        Punct::Star | Punct::Slash | Punct::Percent => 10,
        _ => return None,
    })
}
