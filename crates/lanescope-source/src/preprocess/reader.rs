//! The main loop, and the stack of files being read.

use std::collections::HashSet;

use super::condition::Conditional;
use super::definition::Macros;
use super::expand::{Expansion, Item};
use super::lexer::Lexer;
use super::{
    Context, Dialect, Event, Failure, FileId, Host, Interner, Location, Punct, SourceMap, Symbol, Token, TokenKind,
    limits,
};
use crate::Diagnostic;

/// Fewer are not worth handing on.
const FIRST_PART_TOKENS: usize = 4096;

pub struct Output {
    /// Ends with `End`, or with `Error` at the place of `error`.
    pub tokens: Vec<Token>,
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// Reads the files one after the other, as one unit.
pub fn preprocess(
    files: &[FileId],
    dialect: Dialect,
    host: &mut dyn Host,
    names: &mut Interner,
    sources: &mut SourceMap,
) -> Output {
    // Room that is never written costs nothing, and growing would copy the largest list of the whole compiler.
    let bytes: usize = files.iter().map(|&file| sources.text(file).len()).sum();
    let most = if host.takes_parts() { FIRST_PART_TOKENS } else { limits::TOKENS };
    let tokens = Vec::with_capacity((bytes / 2 + 16).min(most));
    let mut reader = Reader {
        context: Context { names, sources, tokens, warnings: Vec::new() },
        host,
        dialect,
        lexer: Lexer::new(std::sync::Arc::default(), Location::NONE, dialect),
        files: Vec::new(),
        suspended: Vec::new(),
        read_once: HashSet::new(),
        tokens_taken: 0,
        bytes_read: 0,
        files_read: 0,
        conditionals: Vec::new(),
        macros: Macros::default(),
        expansion: Expansion::default(),
    };
    let (last, error) = match reader.read_all(files) {
        Ok(end) => (Token::new(TokenKind::End, Symbol::default(), end), None),
        Err(failure) => (Token::new(TokenKind::Error, Symbol::default(), failure.at), Some(*failure.diagnostic)),
    };
    let Context { mut tokens, warnings, .. } = reader.context;
    tokens.push(last);
    Output { tokens, error, warnings }
}

pub(super) struct Reader<'a> {
    pub(super) context: Context<'a>,
    pub(super) host: &'a mut dyn Host,
    pub(super) dialect: Dialect,
    pub(super) lexer: Lexer,
    /// The files being read, the outermost first.
    pub(super) files: Vec<FileId>,
    /// For each of them but the last, its lexer and its `#include`.
    suspended: Vec<(Lexer, Location)>,
    pub(super) read_once: HashSet<FileId>,
    tokens_taken: usize,
    bytes_read: usize,
    files_read: usize,
    pub(super) conditionals: Vec<Conditional>,
    pub(super) macros: Macros,
    pub(super) expansion: Expansion,
}

impl Reader<'_> {
    /// Returns the place where the last file ends.
    fn read_all(&mut self, files: &[FileId]) -> Result<Location, Failure> {
        for &file in files {
            self.lexer = self.open(file, Location::NONE)?;
            self.files = vec![file];
            self.read()?;
        }
        let end = self.lexer.here();
        match self.conditionals.last() {
            Some(open) => Err(self.unclosed(open, end)),
            None => Ok(end),
        }
    }

    fn read(&mut self) -> Result<(), Failure> {
        loop {
            self.lexer.is_conditional = !self.conditionals.is_empty();
            let is_plain = |name| self.macros.is_known_as_plain(name);
            self.lexer.copy_plain(self.context.names, &mut self.context.tokens, is_plain);
            let length = self.context.tokens.len();
            if length >= FIRST_PART_TOKENS && length + FIRST_PART_TOKENS / 4 > self.context.tokens.capacity() {
                self.host.take_part(&mut self.context);
                self.tokens_taken += length - self.context.tokens.len();
            }
            let token = self.next_token()?;
            self.check_length(token.at)?;
            match token.kind {
                TokenKind::Identifier => {
                    // Half a replacement would only give the parser false faults to report before the real one.
                    let length = self.context.tokens.len();
                    self.write_expanded(token).inspect_err(|_| self.context.tokens.truncate(length))?;
                }
                TokenKind::Punct(Punct::Hash) if self.lexer.cursor.began_line => self.directive(token)?,
                TokenKind::Punct(Punct::Hash | Punct::HashHash) => return Err(self.misplaced_hash(token.at)),
                TokenKind::End if self.leave_file()? => {}
                TokenKind::End => return Ok(()),
                _ => self.context.tokens.push(token),
            }
        }
    }

    fn write_expanded(&mut self, name: Token) -> Result<(), Failure> {
        let mut item = self.item_of_file(name);
        loop {
            if let Some(result) = self.expand(item)? {
                self.write(result)?;
            }
            match self.next_pending() {
                Some(next) => item = next,
                None => return Ok(()),
            }
        }
    }

    fn write(&mut self, item: Item) -> Result<(), Failure> {
        let at = self.locate(item);
        self.check_length(at)?;
        if self.dialect == Dialect::Cpp && self.context.text(item.token) == "_Pragma" {
            return self.pragma_operator(at);
        }
        self.context.tokens.push(Token { at, ..item.token });
        Ok(())
    }

    #[inline]
    fn check_length(&self, at: Location) -> Result<(), Failure> {
        if self.tokens_taken + self.context.tokens.len() >= limits::TOKENS {
            return Err(self.context.error(at, format!("the source has more than {} tokens", limits::TOKENS)));
        }
        Ok(())
    }

    /// The next token of the file, as it is written.
    pub(super) fn next_token(&mut self) -> Result<Token, Failure> {
        self.lexer.is_conditional = !self.conditionals.is_empty();
        let token = self.lexer.next(self.context.names);
        if token.kind == TokenKind::Error { Err(self.context.error(token.at, self.lexer.fault)) } else { Ok(token) }
    }

    pub(super) fn misplaced_hash(&self, at: Location) -> Failure {
        self.context.error(at, "`#` starts a directive, so only blanks may stand before it on its line")
    }

    pub(super) fn enter_file(&mut self, file: FileId, directive: Location) -> Result<(), Failure> {
        if self.suspended.len() == limits::INCLUDE_DEPTH {
            let message = format!("files include each other more than {} deep", limits::INCLUDE_DEPTH);
            let note = "a file that includes itself, even through others, needs a guard made with `#ifndef`";
            return Err(self.context.error(directive, message).with_note(note));
        }
        self.host.observe(&mut self.context, &Event::Enter { directive, file })?;
        let lexer = self.open(file, directive)?;
        self.suspended.push((std::mem::replace(&mut self.lexer, lexer), directive));
        self.files.push(file);
        Ok(())
    }

    /// Returns whether there is an includer to go on with.
    pub(super) fn leave_file(&mut self) -> Result<bool, Failure> {
        for at in std::mem::take(&mut self.lexer.continued_comments) {
            self.context.warn(at, "this comment ends in a backslash, so the next line is part of it");
        }
        let (Some((lexer, directive)), Some(file)) = (self.suspended.pop(), self.files.pop()) else { return Ok(false) };
        let end = std::mem::replace(&mut self.lexer, lexer).here();
        self.host.observe(&mut self.context, &Event::Leave { directive, file, end })?;
        Ok(true)
    }

    fn open(&mut self, file: FileId, directive: Location) -> Result<Lexer, Failure> {
        self.bytes_read += self.context.sources.text(file).len();
        self.files_read += 1;
        let message = if self.files_read > limits::INCLUDES {
            format!("the source includes files more than {} times", limits::INCLUDES)
        } else if self.bytes_read <= limits::TEXT_BYTES
            && let Some(first) = self.context.sources.start_reading(file, directive)
        {
            return Ok(Lexer::new(self.context.sources.spliced(file), first, self.dialect));
        } else {
            format!("the source, with all that it includes, has more than {} MiB", limits::TEXT_BYTES >> 20)
        };
        let mut failure = self.context.error(directive, message);
        if directive == Location::NONE {
            *failure.diagnostic = failure.diagnostic.clone().in_file(self.context.sources.name(file));
        }
        Err(failure)
    }
}
