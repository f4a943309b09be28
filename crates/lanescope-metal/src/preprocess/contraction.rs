//! Where the pragmas allow a multiplication and an addition to be fused. A pragma in braces ends with them.

use lanescope_source::preprocess::{Punct, Token, TokenKind};

#[derive(Clone, Copy, Default, PartialEq)]
struct Mode {
    is_off: bool,
    is_math_safe: bool,
}

#[derive(Default)]
pub(super) struct Contraction {
    /// For each change, in order: the next token, and whether operations may be fused from there.
    changes: Vec<(u32, bool)>,
    mode: Mode,
    /// For each open brace, the mode outside it.
    outer: Vec<Mode>,
    /// The tokens whose braces are known.
    seen: usize,
}

impl Contraction {
    /// Takes in the pragma of these `words`, which follows `tokens`.
    pub(super) fn read(&mut self, words: &[&str], tokens: &[Token]) {
        self.follow_braces(tokens);
        let mut mode = self.mode;
        match *words {
            ["METAL" | "clang", "fp", ref settings @ ..] => {
                for setting in settings.windows(3) {
                    match *setting {
                        ["contract", "(", value] => mode.is_off = value == "off",
                        ["math_mode", "(", value] => mode.is_math_safe = value == "safe",
                        _ => {}
                    }
                }
            }
            ["STDC", "FP_CONTRACT", value, ..] => mode.is_off = value == "OFF",
            _ => {}
        }
        self.change(mode, tokens.len());
    }

    pub(super) fn finish(mut self, tokens: &[Token]) -> Vec<(u32, bool)> {
        if !self.changes.is_empty() {
            self.follow_braces(tokens);
        }
        self.changes
    }

    fn change(&mut self, mode: Mode, token: usize) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.changes.push((token as u32, mode == Mode::default()));
        }
    }

    fn follow_braces(&mut self, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate().skip(std::mem::replace(&mut self.seen, tokens.len())) {
            match token.kind {
                TokenKind::Punct(Punct::LeftBrace) => self.outer.push(self.mode),
                TokenKind::Punct(Punct::RightBrace) if let Some(outer) = self.outer.pop() => {
                    self.change(outer, index + 1);
                }
                _ => {}
            }
        }
    }
}
