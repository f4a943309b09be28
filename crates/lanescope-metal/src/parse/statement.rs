//! Statements.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::scopes::ScopeKind;
use super::words::{Key, Specifier, Word};
use crate::fault::Result;
use crate::syntax::{Condition, Declarator, Definition, Expr, Statement, StatementKind};

impl<'a> Parser<'a, '_> {
    pub(super) fn block(&mut self) -> Result<&'a Statement<'a>> {
        let (first, mut statements) = (self.here(), Vec::new());
        self.in_scope(ScopeKind::Block, |parser| {
            parser.enclosed(Punct::LeftBrace, |parser| {
                while !matches!(parser.word(), Word::End | Word::Punct(Punct::RightBrace)) {
                    parser.recovering(|parser| parser.statement().map(|statement| statements.push(statement)))?;
                }
                Ok(())
            })
        })?;
        Ok(self.keep(Statement { kind: StatementKind::Block(self.keep_all(&statements)), span: self.since(first) }))
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        let start = self.cursor;
        self.eat_key(Key::Extension);
        if self.is_attribute_at(self.here()) {
            // Those of a declaration are its own.
            self.skip_attributes()?;
            if self.is_declaration()? {
                self.go_back(start)?;
            }
        }
        let kind = match self.word() {
            Word::Punct(Punct::LeftBrace) => return self.block().copied(),
            Word::Key(key @ (Key::If | Key::While | Key::For | Key::Switch)) => {
                self.advance();
                self.in_scope(ScopeKind::Block, |parser| match key {
                    Key::If => parser.if_statement(),
                    Key::While => parser.while_loop(),
                    Key::For => parser.for_loop(),
                    _ => parser.switch(),
                })?
            }
            Word::Key(key @ (Key::Case | Key::Default)) => {
                self.advance();
                let value = if key == Key::Case { Some(self.conditional_expression()?) } else { None };
                self.expect(Punct::Colon).map(|()| StatementKind::Case(value))?
            }
            Word::Name if self.is_next(Punct::Colon) => {
                self.go_to(self.here() + 2);
                StatementKind::Unsupported("labels")
            }
            Word::Key(Key::Try) => self.try_block()?,
            Word::Key(key @ (Key::Do | Key::Break | Key::Continue | Key::Return | Key::Goto | Key::Asm)) => {
                self.advance();
                let kind = self.ended_statement(key)?;
                self.expect(Punct::Semicolon).map(|()| kind)?
            }
            _ => return self.simple_statement(),
        };
        Ok(Statement { kind, span: self.since(start.index) })
    }

    /// What stands between one of these keywords and the `;`.
    fn ended_statement(&mut self, key: Key) -> Result<StatementKind<'a>> {
        Ok(match key {
            Key::Do => {
                let body = self.substatement()?;
                if !self.eat_key(Key::While) {
                    return Err(self.expected("`while`"));
                }
                StatementKind::DoWhile { body, condition: self.parenthesized(Self::expression)? }
            }
            Key::Break => StatementKind::Break,
            Key::Continue => StatementKind::Continue,
            Key::Return if self.is(Punct::Semicolon) => StatementKind::Return(None),
            Key::Return => StatementKind::Return(Some(self.expression_or_list()?)),
            Key::Goto => self.name().map(|_| StatementKind::Unsupported("`goto` statements"))?,
            _ => {
                while self.word() == Word::Name || self.word().is_keyword() {
                    self.advance();
                }
                self.skip_group(Punct::LeftParen).map(|()| StatementKind::Unsupported("`asm` statements"))?
            }
        })
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Result<Statement<'a>> {
        let first = self.here();
        let kind = if self.eat(Punct::Semicolon) {
            StatementKind::Empty
        } else if matches!(self.word(), Word::Key(Key::Using | Key::StaticAssert | Key::Namespace))
            || self.is_declaration()?
        {
            StatementKind::Declaration(self.declaration()?)
        } else {
            let value = self.expression()?;
            self.expect(Punct::Semicolon).map(|()| StatementKind::Expr(value))?
        };
        Ok(Statement { kind, span: self.since(first) })
    }

    /// The body of a branch or a loop. One with labels becomes a block.
    fn substatement(&mut self) -> Result<&'a Statement<'a>> {
        if self.is(Punct::LeftBrace) {
            return self.block();
        }
        let (first, mut labels) = (self.here(), Vec::new());
        loop {
            let is_label = matches!(self.word(), Word::Key(Key::Case | Key::Default)) || self.is_next(Punct::Colon);
            let statement = self.deeper(|parser| parser.in_scope(ScopeKind::Block, Self::statement))?;
            if !is_label && labels.is_empty() {
                return Ok(self.keep(statement));
            }
            labels.push(statement);
            if !is_label {
                return Ok(self
                    .keep(Statement { kind: StatementKind::Block(self.keep_all(&labels)), span: self.since(first) }));
            }
        }
    }

    fn if_statement(&mut self) -> Result<StatementKind<'a>> {
        let is_constexpr = self.eat_word(Word::Specifier(Specifier::Constexpr));
        let (init, condition) = self.header()?;
        let then = self.substatement()?;
        let otherwise = if self.eat_key(Key::Else) { Some(self.substatement()?) } else { None };
        Ok(StatementKind::If { is_constexpr, init, condition, then, otherwise })
    }

    fn switch(&mut self) -> Result<StatementKind<'a>> {
        let (init, value) = self.header()?;
        Ok(StatementKind::Switch { init, value, body: self.substatement()? })
    }

    fn while_loop(&mut self) -> Result<StatementKind<'a>> {
        let condition = Some(self.parenthesized(Self::condition)?);
        Ok(StatementKind::For { init: None, condition, step: None, body: self.substatement()? })
    }

    fn for_loop(&mut self) -> Result<StatementKind<'a>> {
        if !self.encloses(Punct::Semicolon) && self.encloses(Punct::Colon) {
            return self.range_loop();
        }
        let (init, condition, step) = self.parenthesized(|parser| {
            let init = if parser.eat(Punct::Semicolon) { None } else { Some(parser.init_statement()?) };
            let condition = if parser.is(Punct::Semicolon) { None } else { Some(parser.condition()?) };
            parser.expect(Punct::Semicolon)?;
            let step = if parser.is(Punct::RightParen) { None } else { Some(parser.expression()?) };
            Ok((init, condition, step))
        })?;
        Ok(StatementKind::For { init, condition, step, body: self.substatement()? })
    }

    fn range_loop(&mut self) -> Result<StatementKind<'a>> {
        let has_bindings = self.look_ahead(|parser| {
            parser.advance();
            parser.specifiers().map(|_| parser.is_bindings())
        })?;
        if has_bindings == Some(true) {
            self.skip_group(Punct::LeftParen)?;
            return self
                .substatement()
                .map(|_| StatementKind::Unsupported("structured bindings in a loop over a range"));
        }
        let (variable, range) = self.parenthesized(|parser| {
            let head = parser.specifiers()?;
            let variable = parser.single_variable(&head)?;
            parser.expect(Punct::Colon)?;
            Ok((parser.keep(variable), parser.expression_or_list()?))
        })?;
        Ok(StatementKind::ForEach { variable, range, body: self.substatement()? })
    }

    fn try_block(&mut self) -> Result<StatementKind<'a>> {
        self.advance();
        self.skip_group(Punct::LeftBrace)?;
        while self.eat_key(Key::Catch) {
            self.skip_group(Punct::LeftParen)?;
            self.skip_group(Punct::LeftBrace)?;
        }
        Ok(StatementKind::Unsupported("exceptions"))
    }

    /// The parentheses of `if` and `switch`.
    fn header(&mut self) -> Result<(Option<&'a Statement<'a>>, Condition<'a>)> {
        let has_init = self.encloses(Punct::Semicolon);
        self.parenthesized(|parser| {
            Ok((if has_init { Some(parser.init_statement()?) } else { None }, parser.condition()?))
        })
    }

    fn init_statement(&mut self) -> Result<&'a Statement<'a>> {
        self.simple_statement().map(|statement| self.keep(statement))
    }

    fn condition(&mut self) -> Result<Condition<'a>> {
        if !self.is_condition_variable()? {
            return self.expression().map(Condition::Expr);
        }
        let head = self.specifiers()?;
        let variable = self.single_variable(&head)?;
        let definition = Definition::Value(self.initializer()?.ok_or_else(|| self.missing(Punct::Assign))?);
        Ok(Condition::Variable(self.keep(Declarator { definition, ..variable })))
    }

    fn expression_or_list(&mut self) -> Result<&'a Expr<'a>> {
        if self.is(Punct::LeftBrace) { self.initializer_clause() } else { self.expression() }
    }

    /// Whether the bracket here holds this token outside any further brackets.
    fn encloses(&self, punct: Punct) -> bool {
        let (mut index, end) = (self.here() + 1, self.closer(self.here()).unwrap_or(0));
        while index < end && self.word_at(index) != Word::Punct(punct) {
            index = self.closer(index).unwrap_or(index) + 1;
        }
        index < end
    }
}
