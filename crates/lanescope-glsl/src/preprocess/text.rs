//! The text of `glslang -E`, which has a spacing of its own.

use std::path::PathBuf;

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::{Context, Event, Interner, Location, Punct, SourceMap, Token, TokenKind, literal};

use super::{Includes, Output, preprocess};
use crate::limits::MAX_TEXT_BYTES;
use crate::{Files, Options, Source};

pub struct PreprocessedText {
    pub text: Result<String, Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub included: Vec<PathBuf>,
}

pub fn preprocess_to_text(source: &Source, options: &Options, files: &dyn Files) -> PreprocessedText {
    let (mut names, mut sources, mut includes) = (Interner::new(), SourceMap::new(), Includes::new(files));
    let mut echoes = Vec::new();
    let unit = preprocess(source, options, &mut names, &mut sources, &mut includes, Output::Text(&mut echoes));
    let takes_strings = |name: &String| matches!(&name[3..], "EXT_debug_printf" | "EXT_spirv_intrinsics" | "EXT_abort");
    let has_strings = unit.requested_extensions.iter().any(takes_strings);
    let printer =
        Printer { names: &names, sources: &sources, has_strings, text: String::new(), part: None, line: 0, last: None };
    let text = match unit.error {
        Some(error) => Err(error),
        None => printer.print(&unit.tokens, &echoes),
    };
    PreprocessedText { text, warnings: unit.warnings, included: includes.into_paths() }
}

/// A directive that is printed again.
pub(crate) struct Echo {
    /// The index of the next token.
    before: usize,
    line: i32,
    is_users: bool,
    text: String,
    /// For `#line`, the number of the next line.
    next_line: Option<i32>,
}

impl Echo {
    pub(super) fn new(context: &Context<'_>, at: Location, text: String) -> Self {
        let (line, is_users) = (context.position(at).line as i32, context.sources.is_users(at));
        Self { before: context.tokens.len(), line, is_users, text, next_line: None }
    }

    pub(super) fn of_event(context: &Context<'_>, event: &Event<'_>) -> Option<Self> {
        let renumber = |at: Location, line: u32, source: &str| {
            let text = format!("#line {} {source}", line as i32).trim_end().to_owned();
            Self { next_line: Some(line as i32), ..Self::new(context, at, text) }
        };
        let quoted = |name: &str| format!("\"{name}\"");
        match *event {
            Event::Enter { file, .. } | Event::Leave { file, .. } if context.sources.text(file).is_empty() => None,
            Event::Renumber { at, line, name, string } => Some(renumber(
                at,
                line,
                &name.map(quoted).or(string.map(|number| number.to_string())).unwrap_or_default(),
            )),
            Event::Enter { directive, file } => Some(renumber(directive, 1, &quoted(context.sources.name(file)))),
            Event::Leave { directive, file, end } => {
                let back = context.position(directive);
                let source = if back.is_named { quoted(back.file) } else { back.string.to_string() };
                let echo = renumber(end, back.line.wrapping_add(1), &source);
                let lacks_line_end = !context.sources.text(file).ends_with(['\n', '\r']);
                Some(Self { line: echo.line.wrapping_add(lacks_line_end.into()), ..echo })
            }
            Event::Define { .. } | Event::Undefine { .. } => None,
        }
    }
}

struct Printer<'a> {
    names: &'a Interner,
    sources: &'a SourceMap,
    /// glslang drops strings unless an extension has a use for them.
    has_strings: bool,
    text: String,
    /// Whether the last text came from the user's files, and not from the command line.
    part: Option<bool>,
    line: i32,
    last: Option<Token>,
}

impl Printer<'_> {
    fn print(mut self, tokens: &[Token], mut echoes: &[Echo]) -> Result<String, Diagnostic> {
        for (index, &token) in tokens.iter().enumerate() {
            while let Some(echo) = echoes.first().filter(|echo| echo.before == index) {
                self.echo(echo);
                echoes = &echoes[1..];
            }
            match token.kind {
                TokenKind::Stray if token.text(self.names) == "'" => {
                    let label = self.sources.label(token.at, token.at);
                    return Err(Diagnostic::error("GLSL has no character literals").at(label));
                }
                TokenKind::End => self.text.push_str("\n\n"),
                TokenKind::String if !self.has_strings => {}
                _ => self.token(token),
            }
            if self.text.len() > MAX_TEXT_BYTES {
                let message = format!("the preprocessed text is longer than {} MiB", MAX_TEXT_BYTES >> 20);
                return Err(Diagnostic::error(message).at(self.sources.label(token.at, token.at)));
            }
        }
        Ok(self.text)
    }

    fn echo(&mut self, echo: &Echo) {
        self.enter_part(echo.is_users);
        self.go_to(echo.line);
        self.text.push_str(&echo.text);
        if let Some(line) = echo.next_line {
            self.text.push('\n');
            self.line = line;
        }
    }

    fn token(&mut self, token: Token) {
        let position = self.sources.position(token.at).unwrap_or_default();
        let is_new_part = self.enter_part(position.file_index.is_some());
        if self.go_to(position.line as i32) {
            let indent = position.column.saturating_sub(1) as usize
                + self.sources.text_from_end_of_use(token.at).map_or(0, overshoot);
            self.text.extend(std::iter::repeat_n(' ', indent));
        } else if !is_new_part && self.last.is_some_and(|last| self.needs_blank(last, token)) {
            self.text.push(' ');
        }
        match (token.kind, token.text(self.names)) {
            (TokenKind::Stray, "\\") => self.text.push('\\'),
            (TokenKind::Stray, text) => self.text.push_str(&vec!["<bad token>"; text.len()].join(" ")),
            (TokenKind::String, text) => {
                self.text
                    .push_str(&literal::quote(&String::from_utf8_lossy(&literal::unescape(text).unwrap_or_default())));
            }
            (_, text) => self.text.push_str(text),
        }
        self.last = Some(token);
    }

    fn needs_blank(&self, last: Token, token: Token) -> bool {
        use Punct::{Comma, Dot, Ellipsis, LeftBracket, LeftParen, RightBracket, RightParen, Semicolon};
        if token.is(LeftParen) {
            return last.kind != TokenKind::Identifier
                || matches!(last.text(self.names), "if" | "for" | "while" | "switch");
        }
        let is_any = |token: Token, puncts: &[Punct]| puncts.iter().any(|&punct| token.is(punct));
        !is_any(token, &[Semicolon, RightParen, LeftBracket, RightBracket, Dot, Ellipsis, Comma])
            && !is_any(last, &[Dot, Ellipsis, LeftParen, LeftBracket])
    }

    fn enter_part(&mut self, is_users: bool) -> bool {
        let before = self.part.replace(is_users);
        if before != Some(is_users) {
            self.text.extend(before.map(|_| '\n'));
            self.line = -1;
        }
        before != Some(is_users)
    }

    /// Returns whether the line is a new one.
    fn go_to(&mut self, line: i32) -> bool {
        let is_new = line > self.line;
        if is_new {
            self.text.extend(std::iter::repeat_n('\n', line.saturating_sub(self.line.max(1)).max(0) as usize));
            self.line = line;
        }
        is_new
    }
}

/// glslang indents a line that starts with a macro as far as it has read: to the last character of the macro's use,
/// and one further if it has had to look at the line end behind a name.
fn overshoot(last_token_on: &str) -> usize {
    let name = last_token_on.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    name.saturating_sub(usize::from(!last_token_on[name..].starts_with(['\n', '\r'])))
}
