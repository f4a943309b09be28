//! Finding the uses of macros and their arguments.
//!
//! Tokens that wait to be read again are one stack, with the next token on top. A macro is busy until a read goes past
//! the last token of its replacement. An argument is expanded on the same stack, above a floor that reads as `End`.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::definition::{Macro, Meaning, Role};
use super::reader::Reader;
use super::source_map::{Expanded, MacroUse, UseId};
use super::{Dialect, Failure, Location, Punct, Symbol, Token, TokenKind, limits};

/// A token on its way through macros. Its location is where it is spelt.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) token: Token,
    pub(super) inside: UseId,
    /// Whether it has been in a replacement or an argument.
    pub(super) is_expanded: bool,
    /// Whether it is a name that will not be replaced.
    pub(super) is_final: bool,
    pub(super) is_pasted: bool,
}

#[derive(Default)]
pub(super) struct Expansion {
    pub(super) pending: Vec<Item>,
    /// The busy macros, each with the height of `pending` below its replacement.
    busy: Vec<(Symbol, usize)>,
    floor: Floor,
    /// The arguments of the uses being replaced, innermost last.
    pub(super) arguments: Vec<Item>,
    /// The last token taken from the file.
    last_read: Location,
    work: usize,
    work_before_use: usize,
}

/// The heights of `pending` and `busy` below the argument being expanded, and the number of such arguments.
#[derive(Clone, Copy, Default)]
struct Floor {
    pending: usize,
    busy: usize,
    depth: usize,
}

/// Ranges of `Expansion::arguments`.
#[derive(Clone, Default)]
pub(super) struct Argument {
    pub(super) written: Range<usize>,
    pub(super) expanded: Range<usize>,
}

type Arguments = SmallVec<[Argument; 4]>;

impl Item {
    pub(super) fn new(token: Token) -> Self {
        Self { token, inside: UseId::default(), is_expanded: false, is_final: false, is_pasted: false }
    }
}

impl Reader<'_> {
    /// The token if it stands for itself. Otherwise its replacement is now pending.
    pub(super) fn expand(&mut self, mut name: Item) -> Result<Option<Item>, Failure> {
        if name.token.kind != TokenKind::Identifier || name.is_final {
            return Ok(Some(name));
        }
        match self.meaning(name.token.symbol) {
            Meaning::Unknown | Meaning::Plain => {}
            Meaning::Busy => name.is_final = true,
            Meaning::Computed => {
                let place = if name.inside == UseId::default() { name.token.at } else { self.expansion.last_read };
                let located = Token { at: self.locate(name), ..name.token };
                let Token { kind, symbol, .. } = self.host.compute(&mut self.context, located, place)?;
                name.token = Token { kind, symbol, ..name.token };
            }
            Meaning::Macro => {
                if let Some(definition) = self.macros.get(name.token.symbol).map(Rc::clone)
                    && (definition.parameters.is_none() || self.take_parenthesis(name)?)
                {
                    return self.replace_use(name, &definition).map(|()| None);
                }
            }
        }
        Ok(Some(name))
    }

    pub(super) fn next_expanded(&mut self) -> Result<Item, Failure> {
        loop {
            let item = self.next_item()?;
            if let Some(result) = self.expand(item)? {
                return Ok(result);
            }
        }
    }

    /// The next token, with no macro replaced.
    pub(super) fn next_item(&mut self) -> Result<Item, Failure> {
        match self.next_pending() {
            Some(item) => Ok(item),
            None if self.expansion.floor.depth > 0 => {
                Ok(Item::new(Token::new(TokenKind::End, Symbol::default(), Location::NONE)))
            }
            None => self.next_token().map(|token| self.item_of_file(token)),
        }
    }

    pub(super) fn next_pending(&mut self) -> Option<Item> {
        let Expansion { pending, busy, floor, .. } = &mut self.expansion;
        while busy.len() > floor.busy
            && let Some((name, _)) = busy.pop_if(|&mut (_, height)| height >= pending.len())
        {
            self.macros.set_meaning(name, Meaning::Macro);
        }
        if pending.len() > floor.pending { pending.pop() } else { None }
    }

    pub(super) fn has_pending(&self) -> bool {
        self.expansion.pending.len() > self.expansion.floor.pending
    }

    pub(super) fn item_of_file(&mut self, token: Token) -> Item {
        (self.expansion.last_read, self.expansion.work_before_use) = (token.at, self.expansion.work);
        Item::new(token)
    }

    /// The location by which the token is known outside the preprocessor.
    pub(super) fn locate(&mut self, item: Item) -> Location {
        if !item.is_expanded {
            return item.token.at;
        }
        let reported = self.expansion.last_read;
        self.context.sources.add_expanded(Expanded { spelt: item.token.at, inside: item.inside, reported })
    }

    pub(super) fn error_at(&mut self, item: Item, message: impl Into<String>) -> Failure {
        let at = self.locate(item);
        self.context.error(at, message)
    }

    /// Counts tokens or bytes that macros handle against the limits.
    pub(super) fn charge(&mut self, amount: usize, name: Item) -> Result<(), Failure> {
        self.expansion.work += amount;
        let message = if self.expansion.work - self.expansion.work_before_use > limits::TOKENS_OF_ONE_USE {
            format!("this use of a macro expands to more than {} tokens", limits::TOKENS_OF_ONE_USE)
        } else if self.expansion.work > limits::TOKENS {
            format!("the macros of this source expand to more than {} tokens", limits::TOKENS)
        } else {
            return Ok(());
        };
        Err(self.error_at(name, message))
    }

    fn take_parenthesis(&mut self, name: Item) -> Result<bool, Failure> {
        if let Some(next) = self.next_pending() {
            let is_call = next.token.is(Punct::LeftParen);
            self.expansion.pending.extend((!is_call).then_some(next));
            return Ok(is_call);
        }
        if self.expansion.floor.depth > 0 {
            return Ok(false);
        }
        let before = self.lexer.cursor;
        let next = self.lexer.next(self.context.names);
        if next.is(Punct::Hash) && self.dialect.is_glsl() {
            let message =
                format!("a directive cannot follow the name of the macro `{}`", self.context.text(name.token));
            return Err(self.context.error(next.at, message));
        }
        if !next.is(Punct::LeftParen) {
            self.lexer.cursor = before;
        }
        Ok(next.is(Punct::LeftParen))
    }

    fn replace_use(&mut self, name: Item, definition: &Macro) -> Result<(), Failure> {
        let base = self.expansion.arguments.len();
        let mut arguments = Arguments::new();
        if let Some(parameters) = &definition.parameters {
            arguments = self.read_arguments(name, definition, parameters.len())?;
            self.charge(self.expansion.arguments.len() - base, name)?;
            // glslang expands every argument, so it finds the faults in those that are not used.
            let mut is_needed: SmallVec<[bool; 16]> = SmallVec::from_elem(self.dialect.is_glsl(), arguments.len());
            for (index, part) in definition.body.iter().enumerate() {
                match part.role {
                    Role::Parameter(number) => is_needed[number] |= !definition.is_pasted(index),
                    Role::OptionStart => is_needed[arguments.len() - 1] = true,
                    _ => {}
                }
            }
            for (argument, _) in arguments.iter_mut().zip(is_needed).filter(|(_, is_needed)| *is_needed) {
                argument.expanded = self.expand_argument(name, argument.written.clone())?;
            }
        }
        let inside = self.context.sources.add_use(MacroUse { spelt: name.token.at, inside: name.inside });
        let height = self.expansion.pending.len();
        self.push_replacement(name, inside, definition, &arguments)?;
        self.expansion.pending[height..].reverse();
        self.expansion.arguments.truncate(base);
        self.expansion.busy.push((name.token.symbol, height));
        self.macros.set_meaning(name.token.symbol, Meaning::Busy);
        Ok(())
    }

    fn read_arguments(&mut self, name: Item, definition: &Macro, wanted: usize) -> Result<Arguments, Failure> {
        let (mut arguments, mut start, mut depth) = (Arguments::new(), self.expansion.arguments.len(), 0usize);
        for count in 0.. {
            if count > limits::TOKENS_OF_ONE_USE {
                self.charge(count, name)?;
            }
            let item = self.next_of_argument(name)?;
            let takes_commas = definition.is_variadic && arguments.len() + 1 == wanted;
            match item.token.kind {
                TokenKind::Punct(Punct::LeftParen) => depth += 1,
                TokenKind::Punct(Punct::RightParen) if depth > 0 => depth -= 1,
                TokenKind::Punct(Punct::Comma) if depth > 0 || takes_commas => {}
                TokenKind::Punct(punct @ (Punct::Comma | Punct::RightParen)) => {
                    let end = self.expansion.arguments.len();
                    arguments.push(Argument { written: start..end, expanded: 0..0 });
                    start = end;
                    if punct == Punct::Comma {
                        continue;
                    }
                    break;
                }
                _ => {}
            }
            self.expansion.arguments.push(item);
        }
        // For glslang, `F()` has no argument even if `F` wants one.
        if arguments.len() == 1
            && arguments[0].written.is_empty()
            && (wanted == 0 || wanted == 1 && self.dialect.is_glsl())
        {
            arguments.clear();
        }
        if definition.is_variadic && arguments.len() + 1 == wanted {
            arguments.push(Argument::default());
        }
        if arguments.len() == wanted {
            return Ok(arguments);
        }
        let (text, given, plural) =
            (self.context.text(name.token), arguments.len(), if wanted == 1 { "" } else { "s" });
        let failure =
            self.use_error(name, format!("the macro `{text}` takes {wanted} argument{plural}, but is given {given}"));
        Err(failure.with_label(self.context.sources, definition.name.at, "defined here"))
    }

    /// A fault in a use that is written in the file belongs to the line of its name, however far the arguments go.
    fn use_error(&mut self, name: Item, message: String) -> Failure {
        if name.inside == UseId::default() {
            self.context.error(name.token.at, message)
        } else {
            self.error_at(name, message)
        }
    }

    fn next_of_argument(&mut self, name: Item) -> Result<Item, Failure> {
        let work_before_use = self.expansion.work_before_use;
        loop {
            let last_read = self.expansion.last_read;
            let mut item = self.next_item()?;
            self.expansion.work_before_use = work_before_use;
            match item.token.kind {
                TokenKind::End => {
                    self.expansion.last_read = last_read;
                    let message = format!("the arguments of the macro `{}` have no `)`", self.context.text(name.token));
                    return Err(self.use_error(name, message));
                }
                TokenKind::Punct(Punct::Hash | Punct::HashHash) if self.dialect.is_glsl() => {
                    return Err(self.error_at(item, "`#` cannot stand among the arguments of a macro"));
                }
                TokenKind::Punct(Punct::Hash) if !item.is_expanded && self.lexer.cursor.began_line => {
                    self.directive(item.token)?;
                    continue;
                }
                TokenKind::Identifier if self.dialect == Dialect::Cpp => {
                    item.is_final |= self.meaning(item.token.symbol) == Meaning::Busy;
                }
                // glslang forgets that it has declined to replace a name.
                _ => item.is_final = false,
            }
            return Ok(Item { is_expanded: true, is_pasted: false, ..item });
        }
    }

    fn expand_argument(&mut self, name: Item, written: Range<usize>) -> Result<Range<usize>, Failure> {
        if self.expansion.floor.depth == limits::ARGUMENT_DEPTH {
            let message =
                format!("macros are nested more than {} deep in each other's arguments", limits::ARGUMENT_DEPTH);
            return Err(self.error_at(name, message));
        }
        let is_plain =
            |item: &Item| item.token.kind != TokenKind::Identifier || self.macros.is_known_as_plain(item.token.symbol);
        if self.expansion.arguments[written.clone()].iter().all(is_plain) {
            return Ok(written);
        }
        let Expansion { pending, busy, floor, arguments, .. } = &mut self.expansion;
        let outer =
            std::mem::replace(floor, Floor { pending: pending.len(), busy: busy.len(), depth: floor.depth + 1 });
        pending.extend(arguments[written].iter().rev());
        let start = arguments.len();
        while let Some(item) = self.next_pending() {
            let result = self.expand(item)?;
            self.expansion.arguments.extend(result);
        }
        self.expansion.floor = outer;
        Ok(start..self.expansion.arguments.len())
    }
}
