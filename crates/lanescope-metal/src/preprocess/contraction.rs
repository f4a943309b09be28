//! Where the pragmas allow a multiplication and an addition to be fused.

use lanescope_source::preprocess::{Punct, Token, TokenKind};

#[derive(Default)]
pub(super) struct Contraction {
    /// For each pragma, in order: the next token, and whether operations may be fused from there.
    pub(super) changes: Vec<(u32, bool)>,
    is_off: bool,
    is_math_safe: bool,
    /// The braces that are open at the last pragma.
    depth: usize,
}

impl Contraction {
    /// Takes in the pragma of these `words`, which follows `tokens`.
    pub(super) fn read(&mut self, words: &[&str], tokens: &[Token]) {
        let (mut is_off, mut is_math_safe) = (self.is_off, self.is_math_safe);
        match *words {
            ["METAL" | "clang", "fp", ref settings @ ..] => {
                for setting in settings.windows(3) {
                    match *setting {
                        ["contract", "(", mode] => is_off = mode == "off",
                        ["math_mode", "(", mode] => is_math_safe = mode == "safe",
                        _ => {}
                    }
                }
            }
            ["STDC", "FP_CONTRACT", mode, ..] => is_off = mode == "OFF",
            _ => return,
        }
        self.count_braces(tokens);
        // Fusing is never required, so a pragma in braces only forbids. Then no permission outlasts its block.
        let is_nested = self.depth > 0;
        self.is_off = is_off || (is_nested && self.is_off);
        self.is_math_safe = is_math_safe || (is_nested && self.is_math_safe);
        self.changes.push((tokens.len() as u32, !self.is_off && !self.is_math_safe));
    }

    fn count_braces(&mut self, tokens: &[Token]) {
        let counted = self.changes.last().map_or(0, |&(token, _)| token as usize);
        for token in tokens.iter().skip(counted) {
            match token.kind {
                TokenKind::Punct(Punct::LeftBrace) => self.depth += 1,
                TokenKind::Punct(Punct::RightBrace) => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}
