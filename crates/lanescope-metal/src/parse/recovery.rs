//! Syntax errors, and finding the place to go on from.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::words::{Key, Word};
use crate::fault::{Fault, FaultKind, Result};
use crate::limits;
use crate::text::Span;

impl Parser<'_, '_> {
    pub(super) fn spelling(&self, index: u32) -> &str {
        self.text.tokens[index as usize].text(&self.text.names)
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Fault {
        let found: String = self.spelling(self.here()).chars().take(60).collect();
        let message = match self.word() {
            Word::End => {
                let last = Span::at(self.here().saturating_sub(1));
                return Fault::wrong(last, format!("expected {wanted}, but the source ends"));
            }
            Word::Stray if found == "\"" || found == "'" => format!("this `{found}` is not closed on its line"),
            Word::Stray => format!("`{}` has no meaning in Metal", found.escape_debug()),
            word if word.is_keyword() => format!("expected {wanted}, found the keyword `{found}`"),
            _ => format!("expected {wanted}, found `{found}`"),
        };
        Fault::wrong(Span::at(self.here()), message)
    }

    /// What is missing at the end of a line is reported there, and not at whatever comes next.
    #[cold]
    pub(super) fn missing(&self, punct: Punct) -> Fault {
        let line = |index| self.text.sources.position(self.text.location(index)).map(|place| (place.file, place.line));
        let before = self.here().saturating_sub(1);
        if matches!(self.word(), Word::Stray | Word::End) || line(before) == line(self.here()) {
            return self.expected(&format!("`{}`", punct.text()));
        }
        Fault::wrong(Span::at(before), format!("expected `{}` after `{}`", punct.text(), self.spelling(before)))
    }

    /// Reads one statement or declaration of a list. After an error it passes the rest of it.
    pub(super) fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.here();
        let Err(fault) = read(self) else { return self.check_work() };
        if self.attempts > 0 || fault.kind == FaultKind::Limit {
            return Err(fault);
        }
        if self.faults.len() + 1 >= limits::ERRORS {
            let mut last = fault.with_note(format!("parsing stops after {} errors", limits::ERRORS));
            last.kind = FaultKind::Limit;
            return Err(last);
        }
        // The end of the source cuts off every construct that is open, and once is enough to say so.
        if self.faults.is_empty() || self.word() != Word::End {
            self.faults.push(fault);
        }
        self.go_to(self.end_of_item(start).max(start + 1));
        Ok(())
    }

    /// The first token after the statement or declaration at `start` that has failed here.
    fn end_of_item(&self, start: u32) -> u32 {
        let mut index = start;
        loop {
            let word = self.word_at(index);
            if word == Word::End || word == Word::Punct(Punct::RightBrace) {
                return index;
            }
            index = self.closer(index).unwrap_or(index) + 1;
            let goes_on = matches!(
                self.word_at(index),
                Word::Key(Key::Else) | Word::Punct(Punct::Semicolon | Punct::Comma | Punct::RightParen)
            );
            if index > self.here() && !goes_on && matches!(word, Word::Punct(Punct::Semicolon | Punct::LeftBrace)) {
                return index;
            }
        }
    }
}
