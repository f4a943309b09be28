//! Lines that start with `#`, but for definitions and conditionals.

use std::sync::Arc;

use super::lexer::Lexer;
use super::reader::Reader;
use super::splice::Spliced;
use super::{Dialect, Event, Failure, FileId, Include, Line, Location, Punct, Token, TokenKind, literal};

impl Reader<'_> {
    pub(super) fn directive(&mut self, hash: Token) -> Result<(), Failure> {
        self.lexer.in_directive = true;
        let result = self.obey();
        self.lexer.in_directive = false;
        match result {
            Ok(Next::Text) => Ok(()),
            Ok(Next::Skip) => self.skip_group(),
            Ok(Next::File(file, at)) => self.enter_file(file, at),
            Err(failure) => Err(self.point_to_directive(failure, hash)),
        }
    }

    fn obey(&mut self) -> Result<Next, Failure> {
        let name = self.next_token()?;
        match self.context.text(name) {
            _ if name.kind == TokenKind::End => {}
            "define" => self.define()?,
            "undef" => self.undefine()?,
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => return self.conditional(name),
            "include" => return self.include(name),
            "import" if self.dialect == Dialect::Cpp => {
                let next = self.include(name)?;
                if let Next::File(file, _) = next {
                    self.read_once.insert(file);
                }
                return Ok(next);
            }
            "line" => self.renumber(name)?,
            "error" => {
                let message = self.message_of(name)?;
                return Err(self.context.error(name.at, message));
            }
            "warning" if self.dialect == Dialect::Cpp => {
                let message = self.message_of(name)?;
                self.context.warn(name.at, message);
            }
            _ => self.host_directive(name)?,
        }
        Ok(Next::Text)
    }

    /// A directive that ends too early is reported on the line after it, which would puzzle on its own.
    fn point_to_directive(&self, failure: Failure, hash: Token) -> Failure {
        if self.context.position(failure.at).line == self.context.position(hash.at).line {
            return failure;
        }
        failure.with_label(self.context.sources, hash.at, "in this directive")
    }

    /// The tokens up to and with the line's `End`.
    pub(super) fn rest_of_line(&mut self) -> Result<Vec<Token>, Failure> {
        let mut tokens = Vec::new();
        while tokens.last().is_none_or(|last: &Token| last.kind != TokenKind::End) {
            tokens.push(self.next_token()?);
        }
        Ok(tokens)
    }

    /// C++ compilers only warn of more text after a directive.
    pub(super) fn expect_line_end(&mut self, directive: &str) -> Result<(), Failure> {
        let next = self.next_token()?;
        if next.kind == TokenKind::End {
            return Ok(());
        }
        let message = format!("unexpected `{}` at the end of `#{directive}`", self.context.text(next));
        if self.dialect.is_glsl() {
            return Err(self.context.error(next.at, message));
        }
        self.context.warn(next.at, message);
        self.rest_of_line().map(drop)
    }

    fn message_of(&mut self, name: Token) -> Result<String, Failure> {
        let mut message = format!("#{}", self.context.text(name));
        for token in self.rest_of_line()? {
            message.extend([if token.is_spaced { " " } else { "" }, self.context.text(token)]);
        }
        Ok(message.trim_end().to_owned())
    }

    fn host_directive(&mut self, name: Token) -> Result<(), Failure> {
        let operands = self.rest_of_line()?;
        if self.dialect == Dialect::Cpp
            && [name, operands[0]].map(|token| self.context.text(token)) == ["pragma", "once"]
        {
            self.read_once.extend(self.files.last());
        } else if !self.host.directive(&mut self.context, &Line { name, operands: &operands })? {
            return Err(self.context.error(name.at, format!("unknown directive `#{}`", self.context.text(name))));
        }
        Ok(())
    }

    /// Obeys `_Pragma("...")`, whose name has been read.
    pub(super) fn pragma_operator(&mut self, at: Location) -> Result<(), Failure> {
        let [open, string, close] =
            [self.next_expanded()?, self.next_expanded()?, self.next_expanded()?].map(|item| item.token);
        if !(open.is(Punct::LeftParen) && string.kind == TokenKind::String && close.is(Punct::RightParen)) {
            return Err(self.context.error(at, "`_Pragma` must be followed by a string in parentheses"));
        }
        let spelling = self.context.text(string);
        let text = Arc::new(spelling[1..spelling.len() - 1].replace("\\\"", "\"").replace("\\\\", "\\"));
        let mut lexer = Lexer::new(Arc::new(Spliced::new(&text)), Location::NONE, self.dialect);
        let mut operands: Vec<Token> = Vec::new();
        while operands.last().is_none_or(|last| last.kind != TokenKind::End) {
            let token = Token { at, ..lexer.next(self.context.names) };
            if token.kind == TokenKind::Error {
                return Err(self.context.error(at, lexer.fault));
            }
            operands.push(token);
        }
        let name = Token::new(TokenKind::Identifier, self.context.names.intern("pragma"), at);
        self.host.directive(&mut self.context, &Line { name, operands: &operands }).map(drop)
    }

    fn include(&mut self, directive: Token) -> Result<Next, Failure> {
        let (header, is_angled) = self.header_name(directive.at)?;
        self.expect_line_end("include")?;
        let include =
            Include { header: &header, is_angled, is_required: true, includers: &self.files, at: directive.at };
        match self.host.find(&mut self.context, &include)? {
            Some(file) if self.read_once.contains(&file) => Ok(Next::Text),
            Some(file) => Ok(Next::File(file, directive.at)),
            None => Err(self.context.error(directive.at, format!("cannot find `{header}`"))),
        }
    }

    /// The name of a file, and whether it is in angle brackets. In C++ macros may make it.
    pub(super) fn header_name(&mut self, at: Location) -> Result<(String, bool), Failure> {
        if !self.has_pending()
            && let Some(name) = self.lexer.header_name(self.context.names)
        {
            return Ok(name);
        }
        if self.dialect == Dialect::Cpp {
            let first = self.next_expanded()?.token;
            if first.kind == TokenKind::String {
                return Ok((self.context.text(first).trim_matches('"').to_owned(), false));
            }
            let mut header = String::new();
            while first.is(Punct::Less) {
                match self.next_expanded()?.token {
                    token if token.is(Punct::Greater) => return Ok((header, true)),
                    token if token.kind == TokenKind::End => break,
                    token => header.push_str(self.context.text(token)),
                }
            }
        }
        Err(self.context.error(at, "expected the name of a file, as `\"name\"` or `<name>`"))
    }

    fn renumber(&mut self, directive: Token) -> Result<(), Failure> {
        let first = self.next_operand()?;
        let (line, mut next) = self.evaluate(first)?;
        let (mut name, mut string) = (None, None);
        if next.token.kind == TokenKind::String {
            let spelling = self.context.text(next.token);
            name = Some(Arc::<str>::from(&spelling[1..spelling.len() - 1]));
            next = self.next_operand()?;
        } else if next.token.kind != TokenKind::End && self.dialect.is_glsl() {
            let number;
            (number, next) = self.evaluate(next)?;
            string = Some(number as i32);
        }
        self.expect_expression_end(next, "line")?;
        if self.dialect == Dialect::Cpp {
            name = name.map(|name| {
                literal::unescape(&format!("\"{name}\"")).map_or(name, |bytes| String::from_utf8_lossy(&bytes).into())
            });
        }
        let event = Event::Renumber { at: directive.at, line: line as u32, name: name.as_deref(), string };
        self.host.observe(&mut self.context, &event)?;
        self.context.sources.renumber(self.lexer.here(), line as u32, name, string);
        Ok(())
    }
}

/// What to read after a directive.
pub(super) enum Next {
    Text,
    /// The lines up to the next branch that is taken, or to `#endif`, are left out.
    Skip,
    File(FileId, Location),
}
