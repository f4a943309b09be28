//! The replacement of one use of a macro: arguments put in, `#` and `##` carried out.

use super::definition::{Macro, Role};
use super::expand::{Argument, Item};
use super::lexer::first_token;
use super::reader::Reader;
use super::source_map::UseId;
use super::{Dialect, Failure, Punct, Symbol, Token, TokenKind, limits, literal};

/// While a replacement is built, these stand for `##` and for an empty argument beside it.
const PASTE: TokenKind = TokenKind::Directive;
const EMPTY: TokenKind = TokenKind::End;

impl Macro {
    /// Whether the part at this index has `##` on either side.
    pub(super) fn is_pasted(&self, index: usize) -> bool {
        let is_paste = |index: usize| self.body.get(index).is_some_and(|part| part.role == Role::Paste);
        is_paste(index.wrapping_sub(1)) || is_paste(index + 1)
    }
}

impl Reader<'_> {
    /// Appends the replacement to the pending tokens, with its first token first.
    pub(super) fn push_replacement(
        &mut self,
        name: Item,
        inside: UseId,
        definition: &Macro,
        arguments: &[Argument],
    ) -> Result<(), Failure> {
        let (start, mut has_paste) = (self.expansion.pending.len(), false);
        self.charge(1 + definition.body.len(), name)?;
        let (mut parts, mut option_start) = (definition.body.iter().enumerate(), 0);
        while let Some((index, part)) = parts.next() {
            let mut item = Item { inside, is_expanded: true, ..Item::new(part.token) };
            match part.role {
                Role::Text => {}
                Role::OptionStart if arguments[arguments.len() - 1].expanded.is_empty() => {
                    parts.find(|(_, part)| part.role == Role::OptionEnd);
                    (item.token.kind, has_paste) = (EMPTY, true);
                }
                Role::OptionStart => {
                    option_start = self.expansion.pending.len();
                    continue;
                }
                Role::OptionEnd if self.expansion.pending.len() > option_start => continue,
                Role::OptionEnd => (item.token.kind, has_paste) = (EMPTY, true),
                Role::Paste => {
                    let is_comma_rule = self.dialect == Dialect::Cpp
                        && definition.is_variadic
                        && definition.body[index - 1].token.is(Punct::Comma)
                        && definition.body[index + 1].role == Role::Parameter(arguments.len() - 1);
                    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if no argument follows.
                    if is_comma_rule {
                        if arguments[arguments.len() - 1].written.is_empty() {
                            self.expansion.pending.pop();
                        }
                        has_paste = true;
                        continue;
                    }
                    (item.token.kind, has_paste) = (PASTE, true);
                }
                Role::Quoted(number) => {
                    (item.token.kind, item.token.symbol) = (TokenKind::String, self.quote(name, &arguments[number])?);
                    item.token.is_spaced &= self.dialect == Dialect::Cpp;
                }
                Role::Parameter(number) => {
                    let is_pasted = definition.is_pasted(index);
                    if !(is_pasted && arguments[number].written.is_empty()) {
                        let first = self.expansion.pending.len();
                        self.push_argument(name, &arguments[number], is_pasted)?;
                        // In GLSL an argument keeps its own blank, but a paste must not run on into it.
                        match self.expansion.pending.get_mut(first) {
                            Some(first) if self.dialect == Dialect::Cpp => first.token.is_spaced = part.token.is_spaced,
                            Some(first) if has_paste || is_pasted => first.token.is_spaced |= part.token.is_spaced,
                            _ => {}
                        }
                        continue;
                    }
                    item.token.kind = EMPTY;
                }
            }
            self.expansion.pending.push(item);
        }
        if has_paste {
            let unpasted = self.expansion.pending.split_off(start);
            self.push_pasted(name, &unpasted)?;
        }
        if let Some(first) = self.expansion.pending.get_mut(start).filter(|_| self.dialect == Dialect::Cpp) {
            first.token.is_spaced = name.token.is_spaced;
        }
        Ok(())
    }

    fn push_argument(&mut self, name: Item, argument: &Argument, is_pasted: bool) -> Result<(), Failure> {
        let range = if is_pasted { argument.written.clone() } else { argument.expanded.clone() };
        self.charge(range.len(), name)?;
        let start = self.expansion.pending.len();
        self.expansion.pending.extend_from_slice(&self.expansion.arguments[range]);
        let items = &mut self.expansion.pending[start..];
        let is_glsl = self.dialect.is_glsl();
        if is_glsl && !is_pasted {
            // glslang does not read an argument again, unless it ends in a macro whose own arguments may follow. It
            // also forgets the blanks before the names in it, so that a later `##` runs on through them.
            let count = items.len();
            for (index, item) in items.iter_mut().enumerate() {
                let may_be_called =
                    || self.macros.get(item.token.symbol).is_some_and(|found| found.parameters.is_some());
                (item.is_final, item.is_pasted) = (index + 1 < count || !may_be_called(), false);
                item.token.is_spaced &= item.token.kind != TokenKind::Identifier;
            }
        }
        Ok(())
    }

    /// glslang quotes the expanded argument, and loses the blanks before names and the quotes of strings.
    fn quote(&mut self, name: Item, argument: &Argument) -> Result<Symbol, Failure> {
        let is_glsl = self.dialect.is_glsl();
        let mut text = String::new();
        for index in if is_glsl { argument.expanded.clone() } else { argument.written.clone() } {
            let token = self.expansion.arguments[index].token;
            self.charge(self.context.text(token).len(), name)?;
            if token.is_spaced && if is_glsl { token.kind != TokenKind::Identifier } else { !text.is_empty() } {
                text.push(' ');
            }
            match literal::unescape(self.context.text(token)).filter(|_| is_glsl && token.kind == TokenKind::String) {
                Some(bytes) => text.push_str(&String::from_utf8_lossy(&bytes)),
                None => text.push_str(self.context.text(token)),
            }
        }
        Ok(self.context.names.intern(&literal::quote(&text)))
    }

    fn push_pasted(&mut self, name: Item, mut rest: &[Item]) -> Result<(), Failure> {
        let is_glsl = self.dialect.is_glsl();
        while let Some(&(mut left)) = rest.split_off_first() {
            while let [paste, after @ ..] = rest
                && paste.token.kind == PASTE
            {
                let Some((&right, after)) = after.split_first().filter(|_| !(is_glsl && left.token.kind == EMPTY))
                else {
                    return Err(self.error_at(*paste, "`##` needs a token on each side"));
                };
                rest = after;
                left = self.paste(name, left, right)?;
                // What C takes for one number, such as `16_t`, is two tokens in GLSL.
                while let [next, after @ ..] = rest
                    && is_glsl
                    && !next.token.is_spaced
                    && [left, right, *next]
                        .iter()
                        .all(|item| matches!(item.token.kind, TokenKind::Identifier | TokenKind::Number))
                {
                    (left, rest) = (self.paste(name, left, *next)?, after);
                }
            }
            match left.token.kind {
                PASTE => return Err(self.error_at(left, "`##` needs a token on each side")),
                EMPTY => {}
                _ => self.expansion.pending.push(left),
            }
        }
        Ok(())
    }

    fn paste(&mut self, name: Item, left: Item, right: Item) -> Result<Item, Failure> {
        match (left.token.kind, right.token.kind) {
            (EMPTY, _) => return Ok(Item { token: Token { is_spaced: left.token.is_spaced, ..right.token }, ..right }),
            (_, EMPTY) => return Ok(left),
            _ => {}
        }
        let (first, second) = (self.context.text(left.token), self.context.text(right.token));
        let text = [first, second].concat();
        let whole = first_token(&text, self.dialect).filter(|&(_, length)| length == text.len()).map(|(kind, _)| kind);
        let kind = match (self.dialect, left.token.kind, right.token.kind) {
            (Dialect::Cpp, ..) => whole,
            _ if text.len() > limits::GLSL_TOKEN_BYTES => None,
            (_, TokenKind::Identifier, TokenKind::Identifier | TokenKind::Number) => Some(TokenKind::Identifier),
            (_, TokenKind::Punct(punct), _) if !matches!(punct, Punct::Colon | Punct::Dot) => whole,
            _ => None,
        };
        let Some(kind) = kind.filter(|_| !second.is_empty()) else {
            let short = |text: &str| text.chars().take(40).collect::<String>();
            let message = format!("`##` cannot join `{}` and `{}` into one token", short(first), short(second));
            return Err(self.error_at(left, message));
        };
        self.charge(text.len() / 8, name)?;
        let symbol =
            if matches!(kind, TokenKind::Punct(_)) { Symbol::default() } else { self.context.names.intern(&text) };
        Ok(Item { token: Token { kind, symbol, ..left.token }, is_final: false, is_pasted: true, ..left })
    }
}
