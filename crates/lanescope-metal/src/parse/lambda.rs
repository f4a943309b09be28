//! Lambdas.

use lanescope_source::preprocess::Punct;

use super::Parser;
use super::scopes::{Kind, Meaning, ScopeKind};
use super::specifiers::Qualification;
use super::words::{Key, Word};
use crate::fault::{Fault, Result};
use crate::syntax::{Capture, CaptureMode, ExprKind, Initializer, Lambda, TypeKind};
use crate::text::Span;

impl<'a> Parser<'a, '_> {
    pub(super) fn lambda(&mut self) -> Result<ExprKind<'a>> {
        self.in_scope(ScopeKind::Block, |parser| {
            let first = parser.here();
            let (default, captures) = parser.enclosed(Punct::LeftBracket, |parser| {
                Ok((parser.default_capture(), parser.separated(Self::capture)?))
            })?;
            if parser.is(Punct::Less) {
                return Err(Fault::unsupported(Span::at(parser.here()), "template parameters of lambdas"));
            }
            let result = parser.qualified(TypeKind::Auto, Qualification::default(), parser.since(first));
            let mut call = parser.call(&mut Vec::new())?;
            call.qualifiers.is_const = !call.is_mutable;
            parser.declare_parameters(call.parameters);
            let (signature, body) = (parser.signature(call, result), parser.block()?);
            Ok(ExprKind::Lambda(parser.keep(Lambda { default, captures, signature, body })))
        })
    }

    fn default_capture(&mut self) -> Option<CaptureMode> {
        let is_alone = self.is_next(Punct::Comma) || self.is_next(Punct::RightBracket);
        let mode = match self.word() {
            Word::Punct(Punct::Assign) if is_alone => CaptureMode::Copy,
            Word::Punct(Punct::Ampersand) if is_alone => CaptureMode::Reference,
            _ => return None,
        };
        self.advance();
        self.eat(Punct::Comma);
        Some(mode)
    }

    fn capture(&mut self) -> Result<Capture<'a>> {
        let first = self.here();
        let is_copy_of_this = self.eat(Punct::Star);
        if self.eat_key(Key::This) {
            let mode = if is_copy_of_this { CaptureMode::Copy } else { CaptureMode::Reference };
            return Ok(Capture { name: None, mode, value: None, span: self.since(first) });
        }
        if is_copy_of_this {
            return Err(self.expected("`this`"));
        }
        let mode = if self.eat(Punct::Ampersand) { CaptureMode::Reference } else { CaptureMode::Copy };
        let (name, span) = self.name()?;
        self.eat(Punct::Ellipsis);
        let value = match self.initializer()? {
            None => None,
            Some(Initializer::Equals(value) | Initializer::Parentheses([value]) | Initializer::Braces([value])) => {
                Some(value)
            }
            Some(_) => return Err(Fault::wrong(span, "a capture takes one value")),
        };
        self.scopes.declare(name, Meaning::of(Kind::Variable), span.first);
        Ok(Capture { name: Some(name), mode, value, span })
    }
}
