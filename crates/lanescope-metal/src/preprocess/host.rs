//! What Metal adds to the shared preprocessor.

use std::ffi::OsString;
use std::io;
use std::ops::Range;
use std::path::Path;

use lanescope_source::preprocess::{
    Context, Event, Failure, FileId, FileSystem, Host, Include, Includes, Line, Location, Predefined, Token, TokenKind,
    literal, read_file,
};

use super::contraction::Contraction;
use super::header;
use crate::Options;

pub(super) struct MetalHost<'a> {
    options: &'a Options,
    pub(super) includes: Includes<&'a dyn FileSystem>,
    pub(super) contraction: Contraction,
    header: Option<FileId>,
    /// Those that the built-in header has given.
    pub(super) header_tokens: Option<Range<usize>>,
    counter: u32,
}

pub(crate) struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_file(path)
    }

    /// `#pragma once` holds however the path is spelt.
    fn identity(&self, path: &Path) -> OsString {
        path.canonicalize().map_or_else(|_| path.into(), Into::into)
    }
}

impl Host for MetalHost<'_> {
    fn predefined(&self, name: &str) -> Option<Predefined> {
        Some(Predefined::Number(match name.strip_prefix("__")? {
            "LINE__" | "FILE__" | "COUNTER__" => return Some(Predefined::Computed),
            "METAL__" | "METAL_MACOS__" | "HAVE_BFLOAT__" => "1",
            "METAL_VERSION__" => "320",
            "METAL_FAST_MATH__" => "0",
            "METAL_PRECISE_MATH__" | "METAL_MAYBE_FAST_MATH__" => "2",
            "cplusplus" => "201402L",
            "cpp_constexpr" | "cpp_variable_templates" => "201304L",
            "INT32_MAX__" | "INT_MAX__" => "2147483647",
            "UINT32_MAX__" => "4294967295u",
            _ => return None,
        }))
    }

    fn compute(&mut self, context: &mut Context<'_>, name: Token, place: Location) -> Result<Token, Failure> {
        let (kind, text) = match context.text(name) {
            "__FILE__" => (TokenKind::String, literal::quote(context.position(place).file)),
            "__LINE__" => (TokenKind::Number, context.position(place).line.to_string()),
            _ => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
        };
        Ok(Token::new(kind, context.names.intern(&text), name.at))
    }

    fn find(&mut self, context: &mut Context<'_>, include: &Include<'_>) -> Result<Option<FileId>, Failure> {
        let is_built_in = header::is_built_in(include.header);
        if !(is_built_in && include.is_angled) {
            let search = Include { is_required: include.is_required && !is_built_in, ..*include };
            let found = self.includes.find(context, &search, &self.options.include_folders)?;
            if found.is_some() || !is_built_in {
                return Ok(found);
            }
        }
        Ok(Some(
            *self.header.get_or_insert_with(|| context.sources.add_built_in(header::NAME, header::CORE.to_owned())),
        ))
    }

    fn directive(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<bool, Failure> {
        if context.text(line.name) != "pragma" {
            return Ok(false);
        }
        let words: Vec<&str> = line.operands.iter().map(|&token| context.text(token)).collect();
        if words.first() == Some(&"pack") {
            let failure = context.error(line.name.at, "`#pragma pack` is not supported");
            return Err(failure.with_note("give the struct `__attribute__((packed))`, or use packed vectors"));
        }
        self.contraction.read(&words, &context.tokens);
        Ok(true)
    }

    fn observe(&mut self, context: &mut Context<'_>, event: &Event<'_>) -> Result<(), Failure> {
        let here = context.tokens.len();
        match (event, &mut self.header_tokens) {
            (&Event::Enter { file, .. }, tokens @ None) if Some(file) == self.header => *tokens = Some(here..here),
            (&Event::Leave { file, .. }, Some(tokens)) if Some(file) == self.header && tokens.start == tokens.end => {
                tokens.end = here;
            }
            _ => {}
        }
        Ok(())
    }

    fn has(&self, question: &str, subject: &str) -> bool {
        match question {
            "__has_builtin" => matches!(subject, "__builtin_assume" | "__builtin_expect" | "__builtin_unreachable"),
            "__has_attribute" | "__has_cpp_attribute" => matches!(
                subject.trim_matches('_'),
                "aligned"
                    | "always_inline"
                    | "fallthrough"
                    | "maybe_unused"
                    | "noinline"
                    | "optnone"
                    | "packed"
                    | "unused"
            ),
            _ => matches!(
                subject,
                "cxx_constexpr"
                    | "cxx_decltype"
                    | "cxx_static_assert"
                    | "cxx_variable_templates"
                    | "cxx_variadic_templates"
            ),
        }
    }
}

impl<'a> MetalHost<'a> {
    pub(super) fn new(options: &'a Options, files: &'a dyn FileSystem) -> Self {
        Self {
            options,
            includes: Includes::new(files),
            contraction: Contraction::default(),
            header: None,
            header_tokens: None,
            counter: 0,
        }
    }
}
