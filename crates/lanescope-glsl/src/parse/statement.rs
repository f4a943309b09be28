//! Statements. A rule gives `None` for one that leaves no node.

use lanescope_source::preprocess::{Location, Punct};

use super::Parser;
use super::words::{Keyword, QualifierWord, Word};
use crate::check::{Attribute, Checked, Construct, Name};
use crate::tree::{ExprId, Flags, Loop, StmtId, StmtKind};

impl Parser<'_> {
    /// Statements in braces, in the current scope.
    pub(super) fn block(&mut self) -> Checked<Option<StmtId>> {
        self.expect(Punct::LeftBrace)?;
        let start = self.check.start_sequence();
        // glslang gives the block the line of its first statement, and none if that leaves no node.
        let mut at = None;
        while !self.is(Punct::RightBrace) && !self.is_at_end() {
            let statement = self.recovering(Self::statement);
            at.get_or_insert_with(|| statement.map_or(Location::NONE, |first| self.check.tree[first].at));
            if let Some(statement) = statement {
                self.check.continue_sequence(statement);
            }
        }
        let list = self.check.end_sequence(start);
        self.expect(Punct::RightBrace)?;
        Ok(list.map(|list| self.check.statement(StmtKind::Sequence(list), at.unwrap_or_default())))
    }

    #[inline(always)]
    fn recovering(&mut self, rule: impl FnOnce(&mut Self) -> Checked<Option<StmtId>>) -> Option<StmtId> {
        let (start, pending) = (self.position, self.check.start_sequence());
        rule(self).unwrap_or_else(|fault| {
            self.check.end_sequence(pending);
            self.recover(fault, start);
            None
        })
    }

    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.check.open_scope();
        let result = rule(self);
        self.check.close_scope();
        result
    }

    fn inside<T>(&mut self, construct: Construct, rule: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.check.enter(construct);
        let result = self.scoped(rule);
        self.check.leave(construct);
        result
    }

    fn statement(&mut self) -> Checked<Option<StmtId>> {
        self.nested(|this| {
            if this.is(Punct::LeftBrace) {
                return this.scoped(Self::block);
            }
            let attributes = if this.is(Punct::LeftBracket) { this.statement_attributes()? } else { Vec::new() };
            let Some(Word::Keyword(keyword)) = this.word() else {
                return this.plain_statement(&attributes);
            };
            match keyword {
                Keyword::If => this.if_statement(&attributes).map(Some),
                Keyword::Switch => this.switch_statement(&attributes).map(Some),
                Keyword::For => this.inside(Construct::Loop, |this| this.for_loop(&attributes)).map(Some),
                Keyword::While => this.inside(Construct::Loop, |this| this.while_loop(&attributes)).map(Some),
                Keyword::Do => this.inside(Construct::Loop, |this| this.do_loop(&attributes)).map(Some),
                Keyword::Break | Keyword::Continue | Keyword::Return if attributes.is_empty() => {
                    this.jump(keyword).map(Some)
                }
                Keyword::Case | Keyword::Default => {
                    Err(this.check.error(this.token.at, "a label must stand directly in the braces of a `switch`"))
                }
                _ => this.plain_statement(&attributes),
            }
        })
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn plain_statement(&mut self, attributes: &[Attribute]) -> Checked<Option<StmtId>> {
        if !attributes.is_empty() {
            return Err(self.unexpected("`if`, `switch` or a loop after the attribute"));
        }
        if self.eat(Punct::Semicolon).is_some() {
            return Ok(None);
        }
        if self.is_at_declaration()? {
            return self.declaration();
        }
        let expression = self.expression()?;
        self.expect(Punct::Semicolon)?;
        Ok(Some(self.check.expression_statement(expression)))
    }

    #[inline(always)]
    fn is_at_declaration(&mut self) -> Checked<bool> {
        let token = self.token;
        Ok(match self.word() {
            Some(Word::Qualifier(QualifierWord::Flag(Flags::NON_UNIFORM))) => !self.next_is(Punct::LeftParen),
            Some(
                Word::Qualifier(_)
                | Word::Keyword(Keyword::Struct | Keyword::Precision | Keyword::SpirvType | Keyword::SpirvInstruction),
            ) => true,
            Some(Word::Keyword(Keyword::Generic(_))) => !self.is_at_constructor(true),
            Some(Word::Type(_)) => !self.is_at_constructor(false),
            Some(Word::Name) if self.check.names_type(token.symbol) => !self.is_at_constructor(false),
            Some(Word::Name) if !self.check.is_declared(token.symbol) => {
                let next = self.ahead().next();
                if next.and_then(|next| self.word_of(next)) == Some(Word::Name) {
                    self.advance();
                    return Err(self.check.unknown_type(Name { symbol: token.symbol, at: token.at }));
                }
                false
            }
            _ => false,
        })
    }

    fn parenthesized_expression(&mut self) -> Checked<ExprId> {
        self.expect(Punct::LeftParen)?;
        let value = self.expression()?;
        self.expect(Punct::RightParen)?;
        Ok(value)
    }

    #[inline(never)]
    fn if_statement(&mut self, attributes: &[Attribute]) -> Checked<StmtId> {
        let at = self.advance().at;
        let condition = self.parenthesized_expression()?;
        let site = self.site(at, at);
        let then = self.scoped(Self::statement)?;
        let otherwise = if self.eat_keyword(Keyword::Else).is_some() { self.scoped(Self::statement)? } else { None };
        self.check.expect_condition(condition, site)?;
        let hint = self.check.branch_hint(attributes);
        Ok(self.check.statement(StmtKind::If { condition, then, otherwise, hint }, at))
    }

    #[inline(never)]
    fn switch_statement(&mut self, attributes: &[Attribute]) -> Checked<StmtId> {
        let at = self.advance().at;
        let selector = self.parenthesized_expression()?;
        let site = self.site(at, at);
        self.expect(Punct::LeftBrace)?;
        let parts = self.inside(Construct::Switch, |this| {
            let mut parts = Vec::new();
            while !this.is(Punct::RightBrace) && !this.is_at_end() {
                let is_label = matches!(this.word(), Some(Word::Keyword(Keyword::Case | Keyword::Default)));
                parts.extend(this.recovering(if is_label { Self::label } else { Self::statement }));
            }
            Ok(parts)
        })?;
        self.expect(Punct::RightBrace)?;
        let hint = self.check.branch_hint(attributes);
        self.check.switch(selector, &parts, hint, site)
    }

    fn label(&mut self) -> Checked<Option<StmtId>> {
        let has_value = self.word() == Some(Word::Keyword(Keyword::Case));
        let at = self.advance().at;
        let value = if has_value { Some(self.expression()?) } else { None };
        self.expect(Punct::Colon)?;
        Ok(Some(self.check.label(value, at)))
    }

    /// The body of a `for` or `while` shares the scope of the loop's own variables.
    fn loop_body(&mut self) -> Checked<Option<StmtId>> {
        if self.is(Punct::LeftBrace) { self.nested(Self::block) } else { self.statement() }
    }

    #[inline(never)]
    fn for_loop(&mut self, attributes: &[Attribute]) -> Checked<StmtId> {
        let at = self.advance().at;
        self.expect(Punct::LeftParen)?;
        let first = self.plain_statement(&[])?;
        let test = if self.is(Punct::Semicolon) { None } else { Some(self.loop_condition()?) };
        self.expect(Punct::Semicolon)?;
        let step = if self.is(Punct::RightParen) { None } else { Some(self.expression()?) };
        self.expect(Punct::RightParen)?;
        let body = self.loop_body()?;
        let hints = self.check.loop_hints(attributes)?;
        let the_loop = self.check.statement(StmtKind::Loop(Loop { test, body, step, tests_first: true, hints }), at);
        let list = self.check.tree.sequences.add(first.into_iter().chain([the_loop]));
        Ok(self.check.statement(StmtKind::Sequence(list), at))
    }

    #[inline(never)]
    fn while_loop(&mut self, attributes: &[Attribute]) -> Checked<StmtId> {
        let at = self.advance().at;
        self.expect(Punct::LeftParen)?;
        let test = Some(self.loop_condition()?);
        self.expect(Punct::RightParen)?;
        let body = self.loop_body()?;
        let hints = self.check.loop_hints(attributes)?;
        Ok(self.check.statement(StmtKind::Loop(Loop { test, body, step: None, tests_first: true, hints }), at))
    }

    #[inline(never)]
    fn do_loop(&mut self, attributes: &[Attribute]) -> Checked<StmtId> {
        self.advance();
        let body = self.statement()?;
        let at = self.eat_keyword(Keyword::While).ok_or_else(|| self.unexpected("`while`"))?;
        let test = self.parenthesized_expression()?;
        let end = self.expect(Punct::Semicolon)?;
        self.check.expect_condition(test, self.site(at, end))?;
        let hints = self.check.loop_hints(attributes)?;
        let the_loop = Loop { test: Some(test), body, step: None, tests_first: false, hints };
        Ok(self.check.statement(StmtKind::Loop(the_loop), at))
    }

    /// An expression, or the declaration of a `bool`.
    fn loop_condition(&mut self) -> Checked<ExprId> {
        let first = self.token.at;
        let condition = if self.is_at_declaration()? {
            let qualifiers = self.qualifiers()?;
            let specifier = self.type_specifier()?;
            let declared = self.check.declared_type(&qualifiers, specifier)?;
            let name = self.name()?;
            self.expect(Punct::Assign)?;
            let initializer = self.initializer()?;
            let assignment = self.check.declare_variable(&declared, name, &[], Some(initializer))?;
            assignment.ok_or_else(|| self.check.error(name.at, "the variable of a loop's test cannot be a constant"))?
        } else {
            self.expression()?
        };
        self.check.expect_condition(condition, self.site(first, self.check.tree[condition].at))?;
        Ok(condition)
    }

    #[inline(never)]
    fn jump(&mut self, keyword: Keyword) -> Checked<StmtId> {
        let at = self.advance().at;
        let has_value = keyword == Keyword::Return && !self.is(Punct::Semicolon);
        let value = if has_value { Some(self.expression()?) } else { None };
        let site = self.site(at, at);
        self.expect(Punct::Semicolon)?;
        match keyword {
            Keyword::Break => self.check.break_statement(at),
            Keyword::Continue => self.check.continue_statement(at),
            _ => self.check.return_statement(value, site),
        }
    }
}
