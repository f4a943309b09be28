//! `#if` and its relatives.

use super::directive::Next;
use super::reader::Reader;
use super::{Failure, Location, Punct, Token, TokenKind, limits};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    at: Location,
    /// Whether no further branch can be taken: one has been, or the whole conditional is in skipped text.
    is_settled: bool,
    has_else: bool,
}

impl Reader<'_> {
    /// Obeys a conditional directive in text that is being read.
    pub(super) fn conditional(&mut self, name: Token) -> Result<Next, Failure> {
        let is_taken = match self.context.text(name) {
            "endif" => return self.close(name).map(|()| Next::Text),
            "elif" | "else" => self.branch(name)?,
            _ => {
                self.open_conditional(name, false)?;
                self.test(name)?
            }
        };
        Ok(if is_taken { Next::Text } else { Next::Skip })
    }

    /// Skips to the branch of the innermost conditional that is taken, or past its end.
    pub(super) fn skip_group(&mut self) -> Result<(), Failure> {
        let depth = self.conditionals.len();
        loop {
            self.lexer.is_conditional = true;
            self.lexer.skip_plain();
            let token = self.next_token()?;
            if token.kind == TokenKind::End && !self.leave_file()? {
                return Err(self.unclosed(&self.conditionals[depth - 1], token.at));
            }
            if !(token.is(Punct::Hash) && self.lexer.cursor.began_line) {
                continue;
            }
            self.lexer.in_directive = true;
            let name = self.next_token()?;
            let is_taken = match self.context.text(name) {
                "if" | "ifdef" | "ifndef" => self.open_conditional(name, true).map(|()| false)?,
                "elif" | "else" => self.branch(name)?,
                "endif" => self.close(name).map(|()| self.conditionals.len() < depth)?,
                _ => false,
            };
            self.lexer.in_directive = false;
            if is_taken {
                return Ok(());
            }
        }
    }

    pub(super) fn unclosed(&self, open: &Conditional, end: Location) -> Failure {
        let failure = self.context.error(end, "the source ends before `#endif`");
        failure.with_label(self.context.sources, open.at, "this conditional is still open")
    }

    fn open_conditional(&mut self, name: Token, is_skipped: bool) -> Result<(), Failure> {
        if self.conditionals.len() == limits::CONDITIONAL_DEPTH {
            let message = format!("conditionals are nested more than {} deep", limits::CONDITIONAL_DEPTH);
            return Err(self.context.error(name.at, message));
        }
        self.conditionals.push(Conditional { at: name.at, is_settled: is_skipped, has_else: false });
        Ok(())
    }

    /// Obeys `#elif` or `#else`, and returns whether its branch is taken.
    fn branch(&mut self, name: Token) -> Result<bool, Failure> {
        let is_else = self.context.text(name) == "else";
        let word = if is_else { "else" } else { "elif" };
        let Some(open) = self.conditionals.last_mut() else {
            return Err(self.context.error(name.at, format!("`#{word}` without `#if`")));
        };
        if std::mem::replace(&mut open.has_else, is_else) {
            let failure = self.context.error(name.at, format!("`#{word}` after `#else`"));
            return Err(failure.with_label(self.context.sources, open.at, "in this conditional"));
        }
        if is_else {
            let is_taken = !std::mem::replace(&mut open.is_settled, true);
            return self.expect_line_end("else").map(|()| is_taken);
        }
        if open.is_settled { Ok(false) } else { self.test(name) }
    }

    fn close(&mut self, name: Token) -> Result<(), Failure> {
        match self.conditionals.pop() {
            Some(_) => self.expect_line_end("endif"),
            None => Err(self.context.error(name.at, "`#endif` without `#if`")),
        }
    }

    /// Reads the condition of the innermost conditional's next branch.
    fn test(&mut self, name: Token) -> Result<bool, Failure> {
        let is_taken = match self.context.text(name) {
            "ifdef" => self.test_name("ifdef")?,
            "ifndef" => !self.test_name("ifndef")?,
            word => {
                let word = if word == "if" { "if" } else { "elif" };
                let first = self.next_operand()?;
                let (value, next) = self.evaluate(first)?;
                self.expect_expression_end(next, word)?;
                value != 0
            }
        };
        if let Some(open) = self.conditionals.last_mut() {
            open.is_settled = is_taken;
        }
        Ok(is_taken)
    }

    fn test_name(&mut self, directive: &str) -> Result<bool, Failure> {
        let name = self.macro_name(directive)?;
        self.expect_line_end(directive)?;
        Ok(self.is_defined(name.symbol))
    }
}
