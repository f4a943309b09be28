//! `#define`, `#undef`, and what each name means.

use std::collections::HashMap;
use std::rc::Rc;

use super::expression::QUESTIONS;
use super::reader::Reader;
use super::{Dialect, Event, Failure, Location, Predefined, Punct, Symbol, Token, TokenKind};

pub(super) struct Macro {
    pub(super) name: Token,
    /// `None` for a macro without parentheses.
    pub(super) parameters: Option<Vec<Symbol>>,
    /// Whether the last parameter takes all remaining arguments.
    pub(super) is_variadic: bool,
    pub(super) body: Vec<Part>,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) token: Token,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Text,
    Parameter(usize),
    /// `#` and a parameter.
    Quoted(usize),
    /// `##`.
    Paste,
    /// `__VA_OPT__(`, and its `)`.
    OptionStart,
    OptionEnd,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The host has not been asked yet.
    #[default]
    Unknown,
    Plain,
    Computed,
    Macro,
    /// A macro whose replacement is being read, in which its own name is not replaced.
    Busy,
}

/// Indexed by symbol.
#[derive(Default)]
pub(super) struct Macros {
    meanings: Vec<Meaning>,
    definitions: Vec<Option<Rc<Macro>>>,
}

impl Macros {
    #[inline]
    pub(super) fn is_known_as_plain(&self, name: Symbol) -> bool {
        self.meanings.get(name.index()) == Some(&Meaning::Plain)
    }

    pub(super) fn get(&self, name: Symbol) -> Option<&Rc<Macro>> {
        self.definitions.get(name.index())?.as_ref()
    }

    pub(super) fn set_meaning(&mut self, name: Symbol, meaning: Meaning) {
        if self.meanings.len() <= name.index() {
            self.meanings.resize(name.index() + 1, Meaning::Unknown);
        }
        self.meanings[name.index()] = meaning;
    }

    fn set(&mut self, name: Symbol, definition: Option<Macro>) {
        self.set_meaning(name, if definition.is_some() { Meaning::Macro } else { Meaning::Plain });
        if self.definitions.len() <= name.index() {
            self.definitions.resize(name.index() + 1, None);
        }
        self.definitions[name.index()] = definition.map(Rc::new);
    }
}

impl Reader<'_> {
    pub(super) fn meaning(&mut self, name: Symbol) -> Meaning {
        if let Some(&known) = self.macros.meanings.get(name.index()).filter(|&&known| known != Meaning::Unknown) {
            return known;
        }
        let text = self.context.names.text(name);
        match self.host.predefined(text) {
            Some(Predefined::Number(digits)) => {
                let token = Token::new(TokenKind::Number, self.context.names.intern(digits), Location::NONE);
                let (body, name) = (vec![Part { token, role: Role::Text }], Token { symbol: name, ..token });
                self.macros.set(name.symbol, Some(Macro { name, parameters: None, is_variadic: false, body }));
            }
            Some(Predefined::Computed) => self.macros.set_meaning(name, Meaning::Computed),
            // An operator and the prefix of a raw string must leave the fast loop, so they never count as known.
            None if self.dialect == Dialect::Cpp && matches!(text, "_Pragma" | "R") => return Meaning::Plain,
            None => self.macros.set_meaning(name, Meaning::Plain),
        }
        self.macros.meanings[name.index()]
    }

    /// For glslang, `__LINE__` and its like are not defined.
    pub(super) fn is_defined(&mut self, name: Symbol) -> bool {
        let is_built_in = self.meaning(name) == Meaning::Computed || QUESTIONS.contains(&self.context.names.text(name));
        self.macros.get(name).is_some() || is_built_in && self.dialect == Dialect::Cpp
    }

    pub(super) fn macro_name(&mut self, directive: &str) -> Result<Token, Failure> {
        let name = self.next_token()?;
        if name.kind != TokenKind::Identifier {
            return Err(self.context.error(name.at, format!("`#{directive}` must be followed by the name of a macro")));
        }
        if matches!(directive, "define" | "undef") && self.context.text(name) == "defined" {
            return Err(self.context.error(name.at, "`defined` cannot be the name of a macro"));
        }
        Ok(name)
    }

    pub(super) fn undefine(&mut self) -> Result<(), Failure> {
        let name = self.macro_name("undef")?;
        self.host.observe(&mut self.context, &Event::Undefine { name })?;
        self.expect_line_end("undef")?;
        if self.meaning(name.symbol) != Meaning::Computed {
            self.macros.set(name.symbol, None);
        }
        Ok(())
    }

    pub(super) fn define(&mut self) -> Result<(), Failure> {
        let name = self.macro_name("define")?;
        let line = self.rest_of_line()?;
        let mut definition = Macro { name, parameters: None, is_variadic: false, body: Vec::new() };
        let (mut rest, mut numbers) = (&line[..], HashMap::new());
        if line[0].is(Punct::LeftParen) && !line[0].is_spaced {
            rest = self.parameters(&line[1..], &mut definition, &mut numbers)?;
        } else if line[0].kind != TokenKind::End && !line[0].is_spaced && self.dialect.is_glsl() {
            self.context.warn(line[0].at, "no blank follows the macro's name, so this definition has no effect");
            return Ok(());
        }
        let body = &rest[..rest.len() - 1];
        let event = Event::Define { name, body, is_conditional: !self.conditionals.is_empty() };
        self.host.observe(&mut self.context, &event)?;
        definition.body = self.body(body, definition.parameters.is_some(), &numbers)?;
        if definition.is_variadic {
            self.mark_options(&mut definition.body)?;
        }
        if self.meaning(name.symbol) == Meaning::Computed {
            return Ok(());
        }
        if let Some(earlier) = self.macros.get(name.symbol).filter(|earlier| !earlier.is_same_as(&definition)) {
            let message = format!("the macro `{}` is already defined, and differently", self.context.text(name));
            if self.dialect.is_glsl() {
                let failure = self.context.error(name.at, message);
                return Err(failure.with_label(self.context.sources, earlier.name.at, "the earlier definition"));
            }
            self.context.warn(name.at, message);
        }
        self.macros.set(name.symbol, Some(definition));
        Ok(())
    }

    /// Reads up to the closing parenthesis, and returns the rest of the line.
    fn parameters<'t>(
        &mut self,
        mut line: &'t [Token],
        definition: &mut Macro,
        numbers: &mut HashMap<Symbol, usize>,
    ) -> Result<&'t [Token], Failure> {
        let parameters = definition.parameters.insert(Vec::new());
        if line[0].is(Punct::RightParen) {
            return Ok(&line[1..]);
        }
        loop {
            let first = line[0];
            let is_named = first.kind == TokenKind::Identifier;
            line = &line[usize::from(is_named)..];
            definition.is_variadic = line[0].is(Punct::Ellipsis) && self.dialect == Dialect::Cpp;
            line = &line[usize::from(definition.is_variadic)..];
            if !is_named && !definition.is_variadic {
                let failure = self.context.error(first.at, "expected the name of a parameter");
                return Err(if first.is(Punct::Ellipsis) {
                    failure.with_note("GLSL has no variadic macros")
                } else {
                    failure
                });
            }
            let name = if is_named { first.symbol } else { self.context.names.intern("__VA_ARGS__") };
            if numbers.insert(name, parameters.len()).is_some() {
                let message = format!("there is already a parameter `{}`", self.context.names.text(name));
                return Err(self.context.error(first.at, message));
            }
            parameters.push(name);
            match line[0].kind {
                TokenKind::Punct(Punct::RightParen) => return Ok(&line[1..]),
                TokenKind::Punct(Punct::Comma) if !definition.is_variadic => line = &line[1..],
                _ => return Err(self.context.error(line[0].at, "expected `,` or `)` after the parameter")),
            }
        }
    }

    /// Finds each `__VA_OPT__(...)`, and drops its `(`.
    fn mark_options(&self, body: &mut Vec<Part>) -> Result<(), Failure> {
        let mut parts = std::mem::take(body).into_iter();
        while let Some(first) = parts.next() {
            if self.context.text(first.token) != "__VA_OPT__" {
                body.push(first);
                continue;
            }
            let fault = || self.context.error(first.token.at, "`__VA_OPT__` must be followed by text in parentheses");
            parts.next().filter(|open| open.token.is(Punct::LeftParen)).ok_or_else(fault)?;
            body.push(Part { role: Role::OptionStart, ..first });
            let mut depth = 1usize;
            while depth > 0 {
                let part = parts.next().ok_or_else(fault)?;
                depth += usize::from(part.token.is(Punct::LeftParen));
                depth -= usize::from(part.token.is(Punct::RightParen));
                body.push(if depth == 0 { Part { role: Role::OptionEnd, ..part } } else { part });
            }
        }
        Ok(())
    }

    fn body(
        &self,
        mut tokens: &[Token],
        has_parameters: bool,
        numbers: &HashMap<Symbol, usize>,
    ) -> Result<Vec<Part>, Failure> {
        let number = |token: &Token| numbers.get(&token.symbol).copied();
        let mut parts = Vec::with_capacity(tokens.len());
        while let Some(&token) = tokens.split_off_first() {
            let role = match token.kind {
                TokenKind::Identifier => number(&token).map_or(Role::Text, Role::Parameter),
                TokenKind::Punct(Punct::HashHash) => Role::Paste,
                TokenKind::Punct(Punct::Hash) if has_parameters || self.dialect.is_glsl() => {
                    match tokens.split_off_first() {
                        Some(next) if next.is(Punct::Hash) && self.dialect.is_glsl() => Role::Paste,
                        next => Role::Quoted(next.and_then(number).ok_or_else(|| {
                            self.context.error(token.at, "`#` in a macro must be followed by one of its parameters")
                        })?),
                    }
                }
                _ => Role::Text,
            };
            let follows_paste = parts.last().is_some_and(|last: &Part| last.role == Role::Paste);
            if follows_paste && matches!(role, Role::Quoted(_)) && self.dialect.is_glsl() {
                return Err(self.context.error(token.at, "`#` cannot follow `##` in GLSL"));
            }
            parts.push(Part { token, role });
        }
        // glslang finds this out only where the macro is used.
        let stray = [parts.first(), parts.last()].into_iter().flatten().find(|part| part.role == Role::Paste).copied();
        match stray.filter(|_| self.dialect == Dialect::Cpp) {
            Some(part) => Err(self.context.error(part.token.at, "`##` needs a token on each side")),
            None => Ok(parts),
        }
    }
}

impl Macro {
    fn is_same_as(&self, other: &Self) -> bool {
        let spelling = |(index, part): (usize, &Part)| {
            (part.role, part.token.kind, part.token.symbol, index > 0 && part.token.is_spaced)
        };
        (&self.parameters, self.is_variadic) == (&other.parameters, other.is_variadic)
            && self.body.iter().enumerate().map(spelling).eq(other.body.iter().enumerate().map(spelling))
    }
}
