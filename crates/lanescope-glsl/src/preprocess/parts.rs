//! A unit that goes to the parser's thread in parts, while the rest of it is still being preprocessed.
//!
//! A part ends with a `;`, past which the parser never looks ahead in a sound source. The source map comes only with the
//! last part, so a unit with anything to report has to be read again, whole.

use std::sync::mpsc::{Receiver, Sender, channel};

use lanescope_source::preprocess::{Context, Interner, Punct, SourceMap, Spellings};

use super::{Directive, Language, Preprocessed};
use crate::tree::Tree;

/// Parts grow to this size. They start small, since the parser waits for the first.
const MAX_PART_TOKENS: usize = 1 << 14;

struct Part {
    /// Only the last part has more than tokens, directives and the language.
    unit: Preprocessed,
    new_spellings: Spellings,
    sources: Option<SourceMap>,
}

/// The preprocessor's end.
pub(crate) struct PartSender<'a> {
    channel: Option<Sender<Part>>,
    /// Starts the parser, when the unit has proved long enough to have parts.
    start: &'a mut dyn FnMut(PartReceiver),
    symbols_sent: usize,
}

/// The parser's end.
pub(crate) struct PartReceiver(Receiver<Part>);

impl<'a> PartSender<'a> {
    pub(crate) fn new(start: &'a mut dyn FnMut(PartReceiver)) -> Self {
        Self { channel: None, start, symbols_sent: 0 }
    }

    pub(super) fn send_part(&mut self, context: &mut Context<'_>, directives: &mut Vec<Directive>, language: Language) {
        let mut recent = context.tokens.iter().enumerate().rev().take(MAX_PART_TOKENS / 16);
        let Some((last, _)) = recent.find(|(_, token)| token.is(Punct::Semicolon)) else { return };
        let mut rest = Vec::with_capacity((2 * context.tokens.capacity()).min(MAX_PART_TOKENS));
        rest.extend(context.tokens.drain(last + 1..));
        let (tokens, directives) = (std::mem::replace(&mut context.tokens, rest), std::mem::take(directives));
        self.send(Preprocessed { directives, ..Preprocessed::new(tokens, language) }, context.names, None);
    }

    pub(crate) fn send_rest(mut self, unit: Preprocessed, names: &Interner, sources: SourceMap) {
        self.send(unit, names, Some(sources));
    }

    pub(crate) fn has_sent(&self) -> bool {
        self.channel.is_some()
    }

    fn send(&mut self, unit: Preprocessed, names: &Interner, sources: Option<SourceMap>) {
        let sender = self.channel.get_or_insert_with(|| {
            let (sender, receiver) = channel();
            (self.start)(PartReceiver(receiver));
            sender
        });
        let new_spellings = names.spellings().after(std::mem::replace(&mut self.symbols_sent, names.len()));
        // A parser that has met a fault no longer listens.
        let _ = sender.send(Part { unit, new_spellings, sources });
    }
}

impl PartReceiver {
    /// Waits for the next part, and tells the tree what it has to know of it.
    pub(crate) fn receive(&self, tree: &mut Tree) -> Option<Preprocessed> {
        let Part { unit, new_spellings, sources } = self.0.recv().ok()?;
        tree.names.spelt.append(&new_spellings);
        if let Some(sources) = sources {
            tree.sources = sources;
        }
        Some(unit)
    }
}
