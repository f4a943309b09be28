//! Declarations of variables, blocks and functions.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::words::{Keyword, QualifierWord, Word};
use crate::check::{Attribute, Checked, Declared, Dimensions, Fault, Header, Initializer, Name, Qualifiers};
use crate::features;
use crate::tree::{StmtId, StmtKind};

impl Parser<'_> {
    pub(super) fn global_declaration(&mut self) -> Checked<()> {
        if let Some(at) = self.eat(Punct::Semicolon) {
            return self.check.require(&features::STRAY_SEMICOLONS, at, "a `;` that ends no declaration");
        }
        if self.is(Punct::LeftBracket) {
            return self.function_after_attributes();
        }
        if let Some(initializers) = self.declaration()? {
            self.check.add_initializers(initializers);
        }
        Ok(())
    }

    /// Gives the assignments that its initializers make.
    pub(super) fn declaration(&mut self) -> Checked<Option<StmtId>> {
        match self.word() {
            Some(Word::Keyword(Keyword::Precision)) => return self.default_precision().map(|()| None),
            Some(Word::Keyword(Keyword::SpirvInstruction)) => return self.instruction_declaration().map(|()| None),
            Some(Word::Keyword(Keyword::SpirvMode(form))) => return self.execution_mode(form).map(|()| None),
            _ => {}
        }
        let qualifiers = self.qualifiers()?;
        if qualifiers.is_written {
            if self.eat(Punct::Semicolon).is_some() {
                return self.check.set_defaults(&qualifiers).map(|()| None);
            }
            if self.word() == Some(Word::Name) && !self.check.names_type(self.token.symbol) || self.is_at_block() {
                return self.block_or_names(&qualifiers).map(|()| None);
            }
        }
        let specifier = self.type_specifier()?;
        let is_array = !specifier.dimensions.is_empty();
        let declared = self.check.declared_type(&qualifiers, specifier)?;
        if !is_array && self.eat(Punct::Semicolon).is_some() {
            return Ok(None);
        }
        let name = self.name()?;
        if self.is(Punct::LeftParen) {
            self.function(&declared, name, Vec::new()).map(|()| None)
        } else {
            self.variables(&declared, name)
        }
    }

    #[inline(never)]
    fn default_precision(&mut self) -> Checked<()> {
        let at = self.advance().at;
        let Some(Word::Qualifier(QualifierWord::Precision(precision))) = self.word() else {
            return Err(self.unexpected("`highp`, `mediump` or `lowp`"));
        };
        self.advance();
        let specifier = self.type_specifier()?;
        self.expect(Punct::Semicolon)?;
        self.check.set_default_precision(precision, &specifier, at)
    }

    /// A block may have the name of a reference that was declared ahead.
    fn is_at_block(&mut self) -> bool {
        self.word() == Some(Word::Name) && self.next_is(Punct::LeftBrace)
    }

    /// What follows qualifiers when no type does.
    #[inline(never)]
    fn block_or_names(&mut self, qualifiers: &Qualifiers) -> Checked<()> {
        let mut name = self.name()?;
        if self.is(Punct::LeftBrace) {
            let members = self.members()?;
            let instance = self.eat_name();
            let dimensions = if instance.is_some() { self.dimensions()? } else { Dimensions::new() };
            self.expect(Punct::Semicolon)?;
            return self.check.declare_block(qualifiers, name, members, instance, &dimensions);
        }
        if !self.is(Punct::Semicolon) && !self.is(Punct::Comma) {
            return Err(self.not_a_type(name));
        }
        loop {
            self.check.qualify_name(qualifiers, name)?;
            if self.eat(Punct::Comma).is_none() {
                return self.expect(Punct::Semicolon).map(drop);
            }
            name = self.name()?;
        }
    }

    /// glslang takes the name for that of a block, and so finds the fault only at the next token.
    fn not_a_type(&mut self, name: Name) -> Fault {
        if self.check.on_one_line(name.at, self.token.at) {
            self.check.unknown_type(name)
        } else {
            self.unexpected("`{`")
        }
    }

    fn variables(&mut self, declared: &Declared, mut name: Name) -> Checked<Option<StmtId>> {
        let start = self.check.start_sequence();
        let (mut at, mut is_first) = (name.at, true);
        loop {
            let dimensions = self.dimensions()?;
            let equals = self.eat(Punct::Assign);
            let initializer = equals.map(|_| self.initializer()).transpose()?;
            if !std::mem::take(&mut is_first) {
                at = equals.unwrap_or(name.at);
            }
            if let Some(assignment) = self.check.declare_variable(declared, name, &dimensions, initializer)? {
                let statement = self.check.expression_statement(assignment);
                self.check.continue_sequence(statement);
            }
            if self.eat(Punct::Comma).is_none() {
                break;
            }
            name = self.name()?;
        }
        self.expect(Punct::Semicolon)?;
        Ok(self.check.end_sequence(start).map(|list| self.check.statement(StmtKind::Sequence(list), at)))
    }

    pub(super) fn initializer(&mut self) -> Checked<Initializer> {
        let Some(at) = self.eat(Punct::LeftBrace) else { return self.assignment().map(Initializer::Value) };
        let mut items = Vec::new();
        while !self.is(Punct::RightBrace) {
            items.push(self.nested(Self::initializer)?);
            if self.eat(Punct::Comma).is_none() {
                break;
            }
        }
        self.expect(Punct::RightBrace)?;
        if items.is_empty() {
            self.check.require(&features::NULL_INITIALIZER, at, "`{}`")?;
        } else {
            self.check.require(&features::DESKTOP, at, "an initializer in braces")?;
        }
        Ok(Initializer::List(items))
    }

    #[inline(never)]
    fn function_after_attributes(&mut self) -> Checked<()> {
        let (attributes, qualifiers, specifier) = (self.attributes()?, self.qualifiers()?, self.type_specifier()?);
        let (result, name) = (self.check.declared_type(&qualifiers, specifier)?, self.name()?);
        self.function(&result, name, attributes)
    }

    #[inline(never)]
    fn instruction_declaration(&mut self) -> Checked<()> {
        let (instruction, qualifiers, specifier) = (self.instruction()?, self.qualifiers()?, self.type_specifier()?);
        let (result, name) = (self.check.declared_type(&qualifiers, specifier)?, self.name()?);
        let mut header = self.header(&result, name)?;
        header.instruction = Some(instruction);
        self.expect(Punct::Semicolon)?;
        self.check.declare_function(&header).map(drop)
    }

    #[inline(never)]
    fn function(&mut self, result: &Declared, name: Name, mut attributes: Vec<Attribute>) -> Checked<()> {
        let header = self.header(result, name)?;
        attributes.extend(self.attributes()?);
        let function = self.check.declare_function(&header)?;
        // The body can still be checked.
        self.check
            .function_attributes(function, &attributes, header.close)
            .unwrap_or_else(|fault| self.check.report(fault));
        if !self.is(Punct::LeftBrace) || !self.check.is_global() {
            return self.expect(Punct::Semicolon).map(drop);
        }
        let parameters = self.check.start_function(function, &header)?;
        let body = self.block();
        self.check.end_function(&header, parameters, body, self.previous);
        Ok(())
    }

    fn header(&mut self, result: &Declared, name: Name) -> Checked<Header> {
        let mut header = self.check.start_header(result, name)?;
        self.expect(Punct::LeftParen)?;
        let mut has_more = !self.eat_void_list() && !self.is(Punct::RightParen);
        while has_more {
            let qualifiers = self.qualifiers()?;
            let specifier = self.type_specifier()?;
            let name = self.eat_name();
            let dimensions = self.dimensions()?;
            header.parameters.push(self.check.parameter(&qualifiers, &specifier, name, &dimensions)?);
            has_more = self.eat(Punct::Comma).is_some();
        }
        header.close = self.eat(Punct::RightParen).ok_or_else(|| self.unexpected("`,` or `)`"))?;
        Ok(header)
    }
}
