//! Moving through the tokens, going back, and keeping count of depth.

use lanescope_source::preprocess::{Punct, Symbol};
use smallvec::SmallVec;

use super::Parser;
use super::scopes::ScopeKind;
use super::words::{Key, Word};
use crate::fault::{Fault, FaultKind, Result};
use crate::limits;
use crate::text::Span;

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) index: u32,
    /// The token at `index`, or what is left of it once a `>` has been split off.
    pub(super) word: Word,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn word(&self) -> Word {
        self.cursor.word
    }

    pub(super) fn here(&self) -> u32 {
        self.cursor.index
    }

    pub(super) fn word_at(&self, index: u32) -> Word {
        self.words.get(index as usize).copied().unwrap_or(Word::End)
    }

    pub(super) fn peek(&self, ahead: u32) -> Word {
        self.word_at(self.here() + ahead)
    }

    pub(super) fn symbol(&self) -> Symbol {
        self.text.tokens[self.here() as usize].symbol
    }

    pub(super) fn is(&self, punct: Punct) -> bool {
        self.word() == Word::Punct(punct)
    }

    pub(super) fn is_next(&self, punct: Punct) -> bool {
        self.peek(1) == Word::Punct(punct)
    }

    pub(super) fn go_to(&mut self, index: u32) {
        let index = index.min(self.words.len() as u32 - 1);
        self.cursor = Cursor { index, word: self.words[index as usize] };
        self.steps += 1;
    }

    /// Returns the index of the token that it passes.
    pub(super) fn advance(&mut self) -> u32 {
        let index = self.here();
        self.go_to(index + 1);
        index
    }

    pub(super) fn eat_word(&mut self, word: Word) -> bool {
        let is_there = self.word() == word;
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn eat(&mut self, punct: Punct) -> bool {
        self.eat_word(Word::Punct(punct))
    }

    pub(super) fn eat_key(&mut self, key: Key) -> bool {
        self.eat_word(Word::Key(key))
    }

    pub(super) fn expect(&mut self, punct: Punct) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.missing(punct)) }
    }

    pub(super) fn eat_name(&mut self) -> Option<(Symbol, Span)> {
        (self.word() == Word::Name).then(|| (self.symbol(), Span::at(self.advance())))
    }

    pub(super) fn name(&mut self) -> Result<(Symbol, Span)> {
        self.eat_name().ok_or_else(|| self.expected("a name"))
    }

    /// From this token to the last one read.
    pub(super) fn since(&self, first: u32) -> Span {
        let is_split = self.word() != self.words[self.here() as usize];
        Span { first, last: (self.here() + u32::from(is_split)).saturating_sub(1).max(first) }
    }

    pub(super) fn closer(&self, index: u32) -> Option<u32> {
        self.closers.get(index as usize).copied().filter(|&closer| closer != 0)
    }

    /// Passes over this bracket and all up to its end.
    pub(super) fn skip_group(&mut self, opener: Punct) -> Result<()> {
        if !self.is(opener) {
            return Err(self.missing(opener));
        }
        let never_closed = || Fault::wrong(Span::at(self.here()), format!("this `{}` is never closed", opener.text()));
        let closer = self.closer(self.here()).ok_or_else(never_closed)?;
        self.go_to(closer + 1);
        Ok(())
    }

    pub(super) fn keep<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub(super) fn keep_all<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    /// Reads what stands between an opening bracket and its end.
    pub(super) fn enclosed<T>(&mut self, opener: Punct, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.here();
        self.expect(opener)?;
        let was_in_angles = std::mem::replace(&mut self.is_in_angles, false);
        let inside = self.deeper(read);
        self.is_in_angles = was_in_angles;
        let inside = inside?;
        let closer = match opener {
            Punct::LeftParen => Punct::RightParen,
            Punct::LeftBracket => Punct::RightBracket,
            _ => Punct::RightBrace,
        };
        self.expect(closer)
            .map_err(|fault| fault.with_place(Span::at(start), format!("to match this `{}`", opener.text())))?;
        Ok(inside)
    }

    pub(super) fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.enclosed(Punct::LeftParen, read)
    }

    /// Items with commas between them, up to a closing bracket. A comma may stand ahead of a `}`.
    pub(super) fn separated<T: Copy>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<&'a [T]> {
        let mut items = SmallVec::<[T; 4]>::new();
        let mut has_more = !self.is(Punct::RightParen) && !self.is(Punct::RightBracket);
        while has_more && !self.is(Punct::RightBrace) {
            items.push(read(self)?);
            has_more = self.eat(Punct::Comma);
        }
        Ok(self.keep_all(&items))
    }

    /// Reads something and then returns to the scope that it started in.
    pub(super) fn keeping_scope<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (current, is_in_body) = (self.scopes.current, self.scopes.is_in_body);
        let result = read(self);
        (self.scopes.current, self.scopes.is_in_body) = (current, is_in_body);
        result
    }

    pub(super) fn in_scope<T>(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.keeping_scope(|parser| {
            parser.scopes.enter(kind);
            read(parser)
        })
    }

    /// Tries one reading, and goes back if it fails or gives nothing. Only a limit is an error.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let (start, deepest) = (self.cursor, self.deepest);
        self.attempts += 1;
        let result = read(self);
        self.attempts -= 1;
        match result {
            Ok(Some(found)) => Ok(Some(found)),
            Err(fault) if fault.kind == FaultKind::Limit => Err(fault),
            _ => {
                self.deepest = deepest;
                self.go_back(start).map(|()| None)
            }
        }
    }

    /// Reads ahead to learn something, and always goes back.
    pub(super) fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let mut found = None;
        self.attempt(|parser| {
            found = Some(read(parser)?);
            Ok(None::<()>)
        })?;
        Ok(found)
    }

    pub(super) fn go_back(&mut self, start: Cursor) -> Result<()> {
        self.cursor = start;
        self.check_work()
    }

    pub(super) fn check_work(&self) -> Result<()> {
        if self.steps + self.scopes.work / 4 <= limits::READINGS * (self.words.len() + 1024) {
            return Ok(());
        }
        let message = format!("the source is too ambiguous to parse in {} readings", limits::READINGS);
        Err(Fault::limit(Span::at(self.here()), message))
    }

    /// Reads a node one level further down.
    pub(super) fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads a chain, in which each [`Self::link`] puts all that has been read one level further down.
    pub(super) fn chain<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let result = read(self);
        self.deepest = self.deepest.max(outer);
        result
    }

    pub(super) fn link(&mut self) -> Result<()> {
        self.reach(self.deepest + 1)
    }

    pub(super) fn reach(&mut self, level: u32) -> Result<()> {
        if level > limits::TREE_DEPTH {
            let message = format!("the code is nested or chained more than {} deep", limits::TREE_DEPTH);
            return Err(Fault::limit(Span::at(self.here()), message));
        }
        self.deepest = self.deepest.max(level);
        Ok(())
    }
}
