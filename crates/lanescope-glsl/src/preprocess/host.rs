//! What GLSL adds to the shared preprocessor.

use lanescope_source::Severity;
use lanescope_source::preprocess::{
    Context, Event, Failure, FileId, Host, Include, Line, Location, Predefined, Punct, SourceMap, Symbol, Token,
    TokenKind,
};

use super::extensions::Extensions;
use super::text::Echo;
use super::version::VersionLine;
use super::{Directive, Includes, Language, Output, PartSender, Preprocessed};
use crate::Options;
use crate::extension::{Extension, Predefinition};

pub(super) struct GlslHost<'a, 'f, 's> {
    options: &'a Options,
    version: VersionLine,
    includes: &'a mut Includes<'f>,
    /// The directives that `-E` repeats. There is a list only under `-E`.
    echoes: Option<&'a mut Vec<Echo>>,
    parts: Option<&'a mut PartSender<'s>>,
    extensions: Extensions,
    directives: Vec<Directive>,
}

impl Host for GlslHost<'_, '_, '_> {
    fn predefined(&self, name: &str) -> Option<Predefined> {
        let (language, is_vulkan) = (self.version.language, self.echoes.is_none() || self.options.target.is_some());
        let is_defined = match name {
            "__LINE__" | "__FILE__" | "__VERSION__" => return Some(Predefined::Computed),
            "VULKAN" => return is_vulkan.then_some(Predefined::Number("100")),
            "GL_FRAGMENT_PRECISION_HIGH" => true,
            "GL_ES" => language.is_es,
            "GL_core_profile" | "GL_COMPUTE_SHADER" => !language.is_es,
            "GL_compatibility_profile" => self.version.is_compatibility,
            _ => Predefinition::of(name).is_some_and(|rule| rule.holds(language, is_vulkan)),
        };
        is_defined.then_some(Predefined::Number("1"))
    }

    fn compute(&mut self, context: &mut Context<'_>, name: Token, place: Location) -> Result<Token, Failure> {
        let position = context.position(place);
        let text = match context.text(name) {
            "__VERSION__" => self.version.language.version.to_string(),
            // A negative number is no token, but one that wraps around has the same bits.
            "__LINE__" if self.echoes.is_none() => position.line.to_string(),
            "__LINE__" => (position.line as i32).to_string(),
            _ if position.is_named => {
                // glslang prints the name under `-E`, but compiles the number.
                let text =
                    if self.echoes.is_some() { format!("\"{}\"", position.file) } else { position.string.to_string() };
                self.extensions.require(context, name.at, "`__FILE__`", &[Extension::GoogleCppStyleLineDirective])?;
                text
            }
            _ => position.string.to_string(),
        };
        Ok(Token::new(TokenKind::Number, context.names.intern(&text), name.at))
    }

    fn find(&mut self, context: &mut Context<'_>, include: &Include<'_>) -> Result<Option<FileId>, Failure> {
        let any = [Extension::GoogleIncludeDirective, Extension::ArbShadingLanguageInclude];
        if self.options.implicit_include && !any.iter().any(|&one| self.extensions.enabled.contains(one)) {
            self.extensions.set(any[0], "enable");
        }
        self.extensions.require(context, include.at, "`#include`", &any)?;
        let search = if self.options.narrow_include_search { Includes::find_narrowly } else { Includes::find };
        search(self.includes, context, include, &self.options.include_folders)
    }

    fn directive(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<bool, Failure> {
        match context.text(line.name) {
            "version" => self.version(context, line)?,
            "extension" => self.extension(context, line)?,
            "pragma" => self.pragma(context, line),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn takes_parts(&self) -> bool {
        self.parts.is_some()
    }

    fn take_part(&mut self, context: &mut Context<'_>) {
        if let Some(parts) = &mut self.parts {
            parts.send_part(context, &mut self.directives, self.version.language);
        }
    }

    fn observe(&mut self, context: &mut Context<'_>, event: &Event<'_>) -> Result<(), Failure> {
        match *event {
            Event::Define { name, body, is_conditional } => {
                // glslang lets `-D` define any name.
                if context.sources.is_users(name.at) {
                    self.check_name(context, name)?;
                }
                let is_paste = |token: &&Token| token.is(Punct::HashHash);
                if let Some(paste) =
                    body.iter().find(is_paste).filter(|_| self.version.language.is_es && self.echoes.is_none())
                {
                    return Err(context.error(paste.at, "GLSL ES has no `##`"));
                }
                if !is_conditional && self.echoes.is_none() {
                    body.iter().try_for_each(|&token| self.check_literal(context, token))?;
                }
            }
            Event::Undefine { name } => self.check_name(context, name)?,
            Event::Renumber { at, name: Some(_), .. } => {
                self.extensions.require(context, at, "a name in `#line`", &[Extension::GoogleCppStyleLineDirective])?;
            }
            _ => {}
        }
        if let Some(echoes) = &mut self.echoes {
            echoes.extend(Echo::of_event(context, event));
        }
        Ok(())
    }
}

impl<'a, 'f, 's> GlslHost<'a, 'f, 's> {
    pub(super) fn new(
        options: &'a Options,
        version: VersionLine,
        includes: &'a mut Includes<'f>,
        output: Output<'a, 's>,
    ) -> Self {
        let (echoes, parts) = match output {
            Output::Whole => (None, None),
            Output::Parts(parts) => (None, Some(parts)),
            Output::Text(echoes) => (Some(echoes), None),
        };
        Self { options, version, includes, echoes, parts, extensions: Extensions::default(), directives: Vec::new() }
    }

    pub(super) fn finish(self, unit: &mut Preprocessed, sources: &SourceMap) {
        let lacks_compute =
            self.version.language.version == 420 && !self.extensions.enabled.contains(Extension::ArbComputeShader);
        if let Some(end) = unit.tokens.last_mut().filter(|last| last.kind == TokenKind::End)
            && lacks_compute
            && self.echoes.is_none()
        {
            let error = sources.diagnostic(
                Severity::Error,
                "a compute shader of version 420 needs an extension",
                end.at,
                end.at,
            );
            unit.error =
                Some(error.with_note("use `#version 430`, or add `#extension GL_ARB_compute_shader : enable`"));
            end.kind = TokenKind::Error;
        }
        unit.directives = self.directives;
        unit.requested_extensions = self.extensions.requested.into_iter().collect();
    }

    fn version(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<(), Failure> {
        if !context.sources.is_users(line.name.at) || !std::mem::take(&mut self.version.is_first) {
            return Err(context.error(line.name.at, "`#version` must come first, and only once"));
        }
        let operands = line.operands;
        if operands[0].kind != TokenKind::Number || !context.text(operands[0]).bytes().all(|byte| byte.is_ascii_digit())
        {
            return Err(context.error(operands[0].at, "`#version` must be followed by a whole number"));
        }
        let profile = context.text(operands[1]);
        if !matches!(profile, "" | "es" | "core" | "compatibility") {
            return Err(context.error(
                operands[1].at,
                format!("`{profile}` is none of the profiles `core`, `es` and `compatibility`"),
            ));
        }
        if let Some(&extra) = operands.get(2).filter(|extra| extra.kind != TokenKind::End) {
            return Err(
                context.error(extra.at, format!("unexpected `{}` at the end of `#version`", context.text(extra)))
            );
        }
        let Language { version, is_es } = self.version.language;
        if self.options.is_es.is_some()
            && (context.text(operands[0]).parse() != Ok(version) || is_es != (profile == "es"))
        {
            let forced = format!("{version}{}", if is_es { " es" } else { "" });
            context.warn(operands[0].at, format!("the command line overrides this version with {forced}"));
        }
        let profile = context.text(operands[1]);
        if let Some(echoes) = &mut self.echoes {
            let text = format!("#version {} {profile}", context.text(operands[0]).trim_start_matches('0'));
            echoes.push(Echo::new(context, line.name.at, text.trim_end().to_owned()));
        } else if self.version.is_compatibility {
            context.warn(operands[1].at, "SPIR-V has nothing of the compatibility profile");
        }
        Ok(())
    }

    fn extension(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<(), Failure> {
        let (name, behaviour) = Extensions::parse(context, line.operands)?;
        let result = self.extensions.obey(context, name, behaviour);
        if let Some(echoes) = &mut self.echoes {
            let text = format!("#extension {} : {}", context.text(name), context.text(behaviour));
            echoes.push(Echo::new(context, line.name.at, text));
            return Ok(());
        }
        result?;
        let Extensions { enabled, warned, .. } = self.extensions;
        self.pass_on(context, line, Directive::Extensions { enabled, warned });
        Ok(())
    }

    fn pragma(&mut self, context: &mut Context<'_>, line: &Line<'_>) {
        let operands = &line.operands[..line.operands.len() - 1];
        let words: Vec<String> = operands.iter().map(|&token| context.text(token).to_owned()).collect();
        if words.first().is_some_and(|word| word == "once") {
            context.warn(line.name.at, "`#pragma once` has no effect in GLSL; guard the file with `#ifndef`");
        }
        if let Some(echoes) = &mut self.echoes {
            echoes.push(Echo::new(context, line.name.at, format!("#pragma {}", words.concat())));
        } else {
            let symbols = words.iter().map(|word| context.names.intern(word)).collect();
            self.pass_on(context, line, Directive::Pragma(symbols));
        }
    }

    fn pass_on(&mut self, context: &mut Context<'_>, line: &Line<'_>, directive: Directive) {
        context.tokens.push(Token::new(TokenKind::Directive, Symbol::default(), line.name.at));
        self.directives.push(directive);
    }

    fn check_name(&self, context: &mut Context<'_>, name: Token) -> Result<(), Failure> {
        let text = context.text(name);
        if self.extensions.requested.contains("GL_EXT_spirv_intrinsics") {
            return Ok(());
        }
        if text.starts_with("GL_") {
            return Err(
                context.error(name.at, format!("`{text}` is reserved, as are all macros that start with `GL_`"))
            );
        }
        if self.version.language.is_es && self.predefined(text) == Some(Predefined::Computed) {
            return Err(context.error(name.at, format!("`{text}` is predefined, and cannot be changed")));
        }
        if text.contains("__") {
            context.warn(name.at, format!("`{text}` is reserved, as are all names with two underscores in a row"));
        }
        Ok(())
    }

    /// Outside conditionals, glslang wants the extension for a literal where it is written, even in an unused macro.
    fn check_literal(&self, context: &mut Context<'_>, token: Token) -> Result<(), Failure> {
        use Extension as E;
        let all = E::ExtShaderExplicitArithmeticTypes;
        let (what, any): (_, &[_]) = match context.text(token).as_bytes() {
            _ if token.kind != TokenKind::Number => return Ok(()),
            [.., b'h' | b'H', _] => {
                ("a 16-bit float literal", &[E::ExtShaderExplicitArithmeticTypesFloat16, all, E::AmdGpuShaderHalfFloat])
            }
            [.., b's' | b'S' | b'l' | b'L'] if self.version.language.is_es => {
                return Err(context.error(token.at, "GLSL ES has no 16- or 64-bit integer literals"));
            }
            [.., b's' | b'S'] => ("a 16-bit integer literal", &[E::ExtShaderExplicitArithmeticTypesInt16, all]),
            [.., b'l' | b'L'] => {
                ("a 64-bit integer literal", &[E::ExtShaderExplicitArithmeticTypesInt64, all, E::ArbGpuShaderInt64])
            }
            _ => return Ok(()),
        };
        self.extensions.require(context, token.at, what, any)
    }
}
