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
use crate::preprocess::Preprocessed;
use crate::tree::{Tree, Unit};

/// The unit is only good for use if no diagnostic is an error.
pub(crate) fn parse_unit(tree: &mut Tree, source: &Preprocessed, options: &Options) -> (Unit, Vec<Diagnostic>) {
    tree.expressions.reserve(source.tokens.len() * 2 / 3);
    let mut parser = Parser {
        words: Words::new(tree.names.len()),
        check: Checker::new(tree, source, options),
        source,
        position: 0,
        directives_read: 0,
        previous: Location::NONE,
        nesting: 0,
    };
    parser.read_directives();
    while !parser.is_at_end() {
        let start = parser.position;
        if let Err(fault) = parser.global_declaration() {
            parser.recover(fault, start);
        }
    }
    if let Some(error) = &source.error {
        parser.check.report(error.clone().into());
    }
    let end = parser.token().at;
    parser.check.finish(end)
}

struct Parser<'a> {
    check: Checker<'a>,
    source: &'a Preprocessed,
    words: Words,
    /// Never at a directive, and never past the last token.
    position: usize,
    directives_read: usize,
    /// The token before `position`.
    previous: Location,
    nesting: u32,
}

impl Parser<'_> {
    #[inline]
    fn token(&self) -> Token {
        self.source.tokens[self.position]
    }

    /// The tokens after the current one.
    fn ahead(&self) -> impl Iterator<Item = Token> + use<'_> {
        self.source.tokens[self.position + 1..].iter().copied().filter(|token| token.kind != TokenKind::Directive)
    }

    fn next_is(&self, punct: Punct) -> bool {
        self.ahead().next().is_some_and(|token| token.is(punct))
    }

    fn is_at_end(&self) -> bool {
        self.position + 1 == self.source.tokens.len() || self.check.has_given_up()
    }

    #[inline]
    fn advance(&mut self) -> Token {
        let token = self.token();
        self.previous = token.at;
        if self.position + 1 < self.source.tokens.len() {
            self.position += 1;
            if self.token().kind == TokenKind::Directive {
                self.read_directives();
            }
        }
        token
    }

    #[cold]
    fn read_directives(&mut self) {
        while self.token().kind == TokenKind::Directive {
            self.check.directive(&self.source.directives[self.directives_read], self.token().at);
            self.directives_read += 1;
            self.position += 1;
        }
    }

    #[inline]
    fn is(&self, punct: Punct) -> bool {
        self.token().is(punct)
    }

    #[inline]
    fn eat(&mut self, punct: Punct) -> Option<Location> {
        self.is(punct).then(|| self.advance().at)
    }

    #[inline]
    fn expect(&mut self, punct: Punct) -> Checked<Location> {
        self.eat(punct).ok_or_else(|| self.missing(punct))
    }

    /// What the current token means, if it is a word.
    #[inline]
    fn word(&mut self) -> Option<Word> {
        self.word_of(self.token())
    }

    #[inline]
    fn word_of(&mut self, token: Token) -> Option<Word> {
        (token.kind == TokenKind::Identifier).then(|| self.words.meaning(token.symbol, &self.check))
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> Option<Location> {
        (self.word() == Some(Word::Keyword(keyword))).then(|| self.advance().at)
    }

    fn eat_name(&mut self) -> Option<Name> {
        (self.word() == Some(Word::Name)).then(|| {
            let token = self.advance();
            Name { symbol: token.symbol, at: token.at }
        })
    }

    fn name(&mut self) -> Checked<Name> {
        self.eat_name().ok_or_else(|| self.unexpected("a name"))
    }

    /// The tokens from `first` to the last one read, as the site of an operation at `at`.
    #[inline]
    fn site(&self, first: Location, at: Location) -> Site {
        Site { first, at, last: self.previous }
    }

    /// Runs a rule that may come back to itself.
    #[inline]
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.check.give_up(self.token().at, format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    #[cold]
    fn missing(&mut self, punct: Punct) -> Fault {
        let fault = self.unexpected(&format!("`{}`", punct.text()));
        if punct == Punct::Semicolon && !self.check.on_one_line(self.previous, self.token().at) {
            return self.check.pointing_at(fault, self.previous, "a `;` is missing after this");
        }
        fault
    }

    #[cold]
    fn unexpected(&mut self, wanted: &str) -> Fault {
        let (token, word) = (self.token(), self.word());
        let text = token.text(&self.check.tree.names);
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
        self.check.report(fault);
        let (tokens, fault_position) = (&self.source.tokens, self.position);
        let read = &tokens[start..fault_position];
        let count = |punct| read.iter().filter(|token| token.is(punct)).count();
        let mut braces = count(Punct::LeftBrace).saturating_sub(count(Punct::RightBrace));
        let mut parentheses = count(Punct::LeftParen).saturating_sub(count(Punct::RightParen));
        let is_loop = read.first().is_some_and(|&first| self.word_of(first) == Some(Word::Keyword(Keyword::For)));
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
