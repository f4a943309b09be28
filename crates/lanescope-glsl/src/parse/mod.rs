//! The grammar. A name's meaning decides how the text around it reads, and the size of an array is an expression, so
//! there is no untyped tree: each rule hands its parts to the [`Checker`] at once.
//!
//! After a fault the parser skips to the end of the statement and goes on.

mod attributes;
mod declaration;
mod expression;
mod number;
mod qualifiers;
mod spirv;
mod statement;
mod types;
pub(crate) mod words;

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::{Location, Punct, Token, TokenKind};

use self::words::{Keyword, Word, Words};
use crate::check::{Checked, Checker, Fault, Name, Site};
use crate::limits::MAX_NESTING;
use crate::options::Options;
use crate::preprocess::{PartReceiver, Preprocessed};
use crate::tree::{List, Tree, Unit, Value};

/// The unit is only good for use if no diagnostic is an error.
pub(crate) fn parse_unit(tree: &mut Tree, source: Preprocessed, options: &Options) -> (Unit, Vec<Diagnostic>) {
    tree.reserve(source.tokens.len());
    let mut parser = Parser::new(tree, source, None, options);
    while !parser.is_at_end() {
        let start = parser.position;
        if let Err(fault) = parser.global_declaration() {
            parser.recover(fault, start);
        }
    }
    parser.finish()
}

/// The same for a unit that comes in parts. None if the parser has anything to report.
pub(crate) fn parse_parts(tree: &mut Tree, parts: PartReceiver, options: &Options) -> Option<(Unit, Vec<Diagnostic>)> {
    let first = parts.receive(tree)?;
    let mut parser = Parser::new(tree, first, Some(parts), options);
    while !parser.is_at_end() {
        parser.global_declaration().ok()?;
    }
    parser.check.has_been_silent().then(|| parser.finish())
}

struct Parser<'a> {
    check: Checker<'a>,
    /// With the tokens of the current part only.
    source: Preprocessed,
    parts: Option<PartReceiver>,
    words: Words,
    /// By symbol, the values of the numbers seen so far.
    numbers: Vec<Option<List<Value>>>,
    /// Never at a directive, and never past the last token.
    position: usize,
    /// The one at `position`.
    token: Token,
    directives_read: usize,
    /// The token before `position`.
    previous: Location,
    nesting: u32,
}

impl<'a> Parser<'a> {
    fn new(tree: &'a mut Tree, source: Preprocessed, parts: Option<PartReceiver>, options: &'a Options) -> Self {
        let mut parser = Self {
            check: Checker::new(tree, source.language, options),
            token: source.tokens[0],
            source,
            parts,
            words: Words::default(),
            numbers: Vec::new(),
            position: 0,
            directives_read: 0,
            previous: Location::NONE,
            nesting: 0,
        };
        parser.read_directives();
        parser
    }

    fn finish(mut self) -> (Unit, Vec<Diagnostic>) {
        if let Some(error) = self.source.error {
            self.check.report(error.into());
        }
        let (unit, diagnostics) = self.check.finish(self.source.requested_extensions, self.token.at);
        self.source.warnings.extend(diagnostics);
        (unit, self.source.warnings)
    }

    fn text(&self, token: Token) -> &str {
        if let TokenKind::Punct(punct) = token.kind { punct.text() } else { self.check.tree.names.text(token.symbol) }
    }

    /// The tokens after the current one.
    fn ahead(&self) -> impl Iterator<Item = Token> + use<'_> {
        self.source.tokens[self.position + 1..].iter().copied().filter(|token| token.kind != TokenKind::Directive)
    }

    fn next_is(&self, punct: Punct) -> bool {
        self.ahead().next().is_some_and(|token| token.is(punct))
    }

    fn is_at_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::End | TokenKind::Error) || self.check.has_given_up()
    }

    #[inline(always)]
    fn advance(&mut self) -> Token {
        let token = self.token;
        self.previous = token.at;
        match self.source.tokens.get(self.position + 1) {
            Some(&next) if next.kind != TokenKind::Directive => (self.position, self.token) = (self.position + 1, next),
            _ => self.advance_rarely(),
        }
        token
    }

    /// Steps on to a directive, into the next part, or not at all.
    #[cold]
    fn advance_rarely(&mut self) {
        if self.position + 1 < self.source.tokens.len() {
            self.position += 1;
        } else if let Some(part) = self.parts.as_ref().and_then(|parts| parts.receive(self.check.tree)) {
            let earlier = std::mem::replace(&mut self.source, part);
            self.source.directives.splice(..0, earlier.directives.into_iter().skip(self.directives_read));
            (self.position, self.directives_read) = (0, 0);
        } else if !self.is_at_end() {
            // The preprocessor has panicked.
            self.check.stop();
        }
        self.token = self.source.tokens[self.position];
        self.read_directives();
    }

    #[cold]
    fn read_directives(&mut self) {
        while self.token.kind == TokenKind::Directive {
            self.check.directive(&self.source.directives[self.directives_read], self.token.at);
            self.directives_read += 1;
            self.position += 1;
            self.token = self.source.tokens[self.position];
        }
    }

    #[inline(always)]
    fn is(&self, punct: Punct) -> bool {
        self.token.is(punct)
    }

    #[inline(always)]
    fn eat(&mut self, punct: Punct) -> Option<Location> {
        if self.is(punct) { Some(self.advance().at) } else { None }
    }

    #[inline(always)]
    fn expect(&mut self, punct: Punct) -> Checked<Location> {
        self.eat(punct).ok_or_else(|| self.missing(punct))
    }

    /// What the current token means, if it is a word.
    #[inline(always)]
    fn word(&mut self) -> Option<Word> {
        self.word_of(self.token)
    }

    #[inline(always)]
    fn word_of(&mut self, token: Token) -> Option<Word> {
        if token.kind == TokenKind::Identifier { Some(self.words.meaning(token.symbol, &self.check)) } else { None }
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> Option<Location> {
        matches!(self.word(), Some(Word::Keyword(found)) if found == keyword).then(|| self.advance().at)
    }

    #[inline(always)]
    fn eat_name(&mut self) -> Option<Name> {
        matches!(self.word(), Some(Word::Name)).then(|| {
            let token = self.advance();
            Name { symbol: token.symbol, at: token.at }
        })
    }

    #[inline(always)]
    fn name(&mut self) -> Checked<Name> {
        self.eat_name().ok_or_else(|| self.unexpected("a name"))
    }

    /// The tokens from `first` to the last one read, as the site of an operation at `at`.
    #[inline(always)]
    fn site(&self, first: Location, at: Location) -> Site {
        Site { first, at, last: self.previous }
    }

    /// Runs a rule that may come back to itself.
    #[inline(always)]
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.check.give_up(self.token.at, format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    #[cold]
    fn missing(&mut self, punct: Punct) -> Fault {
        let fault = self.unexpected(&format!("`{}`", punct.text()));
        if punct == Punct::Semicolon && !self.check.on_one_line(self.previous, self.token.at) {
            return self.check.pointing_at(fault, self.previous, "a `;` is missing after this");
        }
        fault
    }

    #[cold]
    fn unexpected(&mut self, wanted: &str) -> Fault {
        let (token, word) = (self.token, self.word());
        let text = self.text(token);
        let message = match (token.kind, word) {
            // The preprocessor's own error is reported at the end.
            (TokenKind::Error, _) => return Fault::ALREADY_REPORTED,
            (TokenKind::End, _) => format!("expected {wanted}, but the file ends"),
            (TokenKind::Stray | TokenKind::Character, _) => format!("`{text}` has no meaning in GLSL"),
            (_, Some(Word::Reserved)) => format!("`{text}` is a reserved word"),
            (_, Some(Word::Unsupported(reason))) => format!("`{text}` {}", reason.text()),
            (_, Some(Word::Type(_))) => format!("expected {wanted}, found the type `{text}`"),
            (_, Some(Word::Keyword(_) | Word::Qualifier(_))) => {
                format!("expected {wanted}, found the keyword `{text}`")
            }
            _ => format!("expected {wanted}, found `{text}`"),
        };
        self.check.error(token.at, message)
    }

    /// Reports a fault, and skips what is left of the statement or declaration that began at token `start`.
    #[cold]
    fn recover(&mut self, fault: Fault, start: usize) {
        if self.parts.is_some() {
            return self.check.stop();
        }
        self.check.report(fault);
        // Every block that is still open comes by here, and would go through all of its tokens.
        if self.is_at_end() {
            return;
        }
        let fault_position = self.position;
        let is_loop =
            start < fault_position && self.word_of(self.source.tokens[start]) == Some(Word::Keyword(Keyword::For));
        let read = &self.source.tokens[start..fault_position];
        let count = |punct| read.iter().filter(|token| token.is(punct)).count();
        let mut braces = count(Punct::LeftBrace).saturating_sub(count(Punct::RightBrace));
        let mut parentheses = count(Punct::LeftParen).saturating_sub(count(Punct::RightParen));
        let ends_with = |punct| read.last().is_some_and(|last| last.is(punct));
        let mut has_ended = braces == 0
            && parentheses == 0
            && (ends_with(Punct::Semicolon) || ends_with(Punct::RightBrace) && !self.declaration_goes_on());
        while !self.is_at_end() && (!has_ended || self.word() == Some(Word::Keyword(Keyword::Else))) {
            if self.is(Punct::RightBrace) && braces == 0 && self.position > start {
                break;
            }
            has_ended = false;
            match self.advance().kind {
                TokenKind::Punct(Punct::LeftParen) => parentheses += 1,
                TokenKind::Punct(Punct::RightParen) => parentheses = parentheses.saturating_sub(1),
                TokenKind::Punct(Punct::LeftBrace) => braces += 1,
                TokenKind::Punct(Punct::RightBrace) => {
                    braces = braces.saturating_sub(1);
                    has_ended = braces == 0 && !self.declaration_goes_on();
                }
                TokenKind::Punct(Punct::Semicolon) => has_ended = braces == 0 && (parentheses == 0 || !is_loop),
                _ => {}
            }
        }
        // What this text was to declare, and a name that has just been reported, must not cause more errors.
        let tokens = &self.source.tokens;
        let may_be_declared = |index: usize| {
            let before = tokens[index.saturating_sub(1)].kind;
            index <= fault_position
                || matches!(before, TokenKind::Identifier | TokenKind::Punct(Punct::Comma | Punct::Greater))
                || matches!(before, TokenKind::Punct(Punct::RightBrace | Punct::RightBracket))
        };
        let names = (start..self.position)
            .filter(|&index| tokens[index].kind == TokenKind::Identifier && may_be_declared(index));
        self.check.excuse(names.map(|index| tokens[index].symbol));
    }

    /// Whether a `}` closed a struct, block or initializer, rather than a body.
    fn declaration_goes_on(&mut self) -> bool {
        let ends_declarator = self.next_is(Punct::Semicolon) || self.next_is(Punct::LeftBracket);
        self.is(Punct::Semicolon) || self.is(Punct::Comma) || self.word() == Some(Word::Name) && ends_declarator
    }
}
