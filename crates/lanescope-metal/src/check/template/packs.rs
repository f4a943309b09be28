//! Pack expansion. The pattern is read once for each item, in a scope in which the packs stand for that item.

use std::ops::Range;
use std::rc::Rc;

use lanescope_source::preprocess::{Punct, Symbol, Token, TokenKind};

use crate::check::names::{Entity, ScopeKind, Wanted};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::text::Span;

impl Checker<'_> {
    pub(in crate::check) fn expansion(&mut self, pattern: Span) -> Result<Vec<ScopeId>> {
        let packs = self.packs_in(pattern);
        let length = packs.first().ok_or_else(|| Fault::wrong(pattern, "this has no pack to expand"))?.1.len();
        if packs.iter().any(|(_, items)| items.len() != length) {
            return Err(Fault::wrong(pattern, "the packs in this expansion differ in length"));
        }
        if length > crate::limits::PACK_ITEMS {
            return Err(Fault::limit(pattern, format!("a pack has more than {} items", crate::limits::PACK_ITEMS)));
        }
        let scope_for = |index| {
            let scope = self.scopes.open(ScopeKind::Arguments, self.scope);
            for (name, items) in &packs {
                self.scopes.bind(scope, *name, Entity::Pack { items: items.clone(), current: Some(index) });
            }
            scope
        };
        Ok((0..length).map(scope_for).collect())
    }

    pub(in crate::check) fn pack(&mut self, name: Symbol, at: u32) -> Option<Rc<[Entity]>> {
        match self.lookup(name, at, Wanted::Anything).into_iter().next()?.entity {
            Entity::Pack { items, .. } => Some(items),
            _ => None,
        }
    }

    /// The packs that these tokens name, but for those that an inner `...` takes.
    pub(in crate::check) fn packs_in(&mut self, span: Span) -> Vec<(Symbol, Rc<[Entity]>)> {
        let tokens = &self.text.tokens[span.first as usize..=span.last as usize];
        let inner: Vec<_> =
            (0..tokens.len() - 1).filter(|&at| tokens[at].is(Punct::Ellipsis)).map(|at| taken_by(tokens, at)).collect();
        let mut packs = Vec::<(Symbol, _)>::new();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Identifier) {
            let is_member = index > 0
                && [Punct::Dot, Punct::Arrow, Punct::ColonColon].iter().any(|&punct| tokens[index - 1].is(punct));
            let is_new = packs.iter().all(|(name, _)| *name != token.symbol);
            if is_new
                && !is_member
                && let Some(items) = self.pack(token.symbol, span.first + index as u32)
                && !inner.iter().any(|range| range.contains(&index))
            {
                packs.push((token.symbol, items));
            }
        }
        packs
    }
}

/// The tokens whose packs an inner `...` expands or counts.
fn taken_by(tokens: &[Token], at: usize) -> Range<usize> {
    use Punct::{
        Comma, Greater, LeftBrace, LeftBracket, LeftParen, Less, RightBrace, RightBracket, RightParen, ShiftRight,
    };
    let is_any = |index: usize, puncts: &[Punct]| puncts.iter().any(|&punct| tokens[index].is(punct));
    let nesting = |index| {
        i32::from(is_any(index, &[LeftParen, LeftBracket, LeftBrace]))
            - i32::from(is_any(index, &[RightParen, RightBracket, RightBrace]))
    };
    if is_any(at + 1, &[LeftParen]) {
        return at..at + 3;
    }
    let (mut depth, mut angles) = (0, 0);
    let opening = (0..at).rfind(|&index| {
        depth += nesting(index);
        if depth == 0 {
            angles += i32::from(tokens[index].is(Greater)) + 2 * i32::from(tokens[index].is(ShiftRight))
                - i32::from(tokens[index].is(Less));
        }
        depth > 0 || angles < 0 || depth == 0 && angles == 0 && tokens[index].is(Comma) && index + 1 < at
    });
    // An operator after it makes a fold, which goes on to its parenthesis.
    let is_fold = tokens[at + 1].kind != TokenKind::Identifier
        && !is_any(at + 1, &[Comma, Greater, ShiftRight, RightParen, RightBracket, RightBrace]);
    let mut depth = 0;
    let closing = (at..tokens.len()).find(|&index| {
        depth += nesting(index);
        !is_fold || depth < 0
    });
    opening.unwrap_or(0)..closing.unwrap_or(at)
}
