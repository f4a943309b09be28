//! Lambdas, each with the declarations of the class that it stands for.

use lanescope_source::preprocess::{Punct, Symbol};

use super::Parser;
use super::scopes::{Kind, Meaning, ScopeKind};
use super::specifiers::Qualification;
use super::words::{Key, Word};
use crate::fault::{Fault, Result};
use crate::syntax::{
    Capture, CaptureMode, Declaration, DeclarationKind, Declarator, Definition, ExprKind, Initializer, Lambda,
    Parameter, Path, Role, Root, Segment, Signature, Specifiers, TemplateParameter, TemplateParameterKind, Type,
    TypeKind,
};
use crate::text::Span;

impl<'a> Parser<'a, '_> {
    pub(super) fn lambda(&mut self) -> Result<ExprKind<'a>> {
        self.in_scope(ScopeKind::Block, |parser| {
            let first = parser.here();
            let (default, captures) = parser.enclosed(Punct::LeftBracket, |parser| {
                Ok((parser.default_capture(), parser.separated(Self::capture)?))
            })?;
            let span = parser.since(first);
            let stated = if parser.is(Punct::Less) { parser.angled(Self::template_parameter)? } else { &[] };
            let result = parser.qualified(TypeKind::Auto, Qualification::default(), span);
            let mut attributes = Vec::new();
            parser.attributes(&mut attributes)?;
            let mut call = parser.call(&mut attributes)?;
            call.qualifiers.is_const = !call.is_mutable;
            parser.declare_parameters(call.parameters);
            let (signature, body) = (parser.signature(call, result), parser.block()?);
            let (parameters, generic) = parser.generic(stated, signature);
            let declarator = Declarator {
                name: parser.invented_name("operator()", span),
                ty: parser.qualified(TypeKind::Function(generic), Qualification::default(), span),
                specifiers: Specifiers { is_constexpr: true, ..Specifiers::default() },
                role: Role::Plain,
                attributes: parser.keep_all(&attributes),
                definition: Definition::Body { members: &[], block: body },
            };
            let function = (default.is_none() && captures.is_empty()).then(|| {
                let specifiers = Specifiers { is_static: true, ..declarator.specifiers };
                let name = parser.invented_name("__invoke", span);
                parser.member_of_lambda(parameters, Declarator { name, specifiers, ..declarator })
            });
            let (name, method) = (parser.name_of_lambda(first), parser.member_of_lambda(parameters, declarator));
            Ok(ExprKind::Lambda(parser.keep(Lambda { default, captures, signature, body, name, method, function })))
        })
    }

    fn name_of_lambda(&mut self, token: u32) -> Symbol {
        let place = self.text.sources.position(self.text.location(token)).map(|at| (at.line, at.column));
        let (line, column) = place.unwrap_or_default();
        self.text.names.intern(&format!("lambda_{line}_{column}"))
    }

    fn invented_name(&mut self, name: &str, span: Span) -> &'a Path<'a> {
        let segment = Segment { name: self.text.names.intern(name), arguments: None, converts_to: None, span };
        self.keep(Path { root: Root::Here, segments: self.keep_all(&[segment]), span })
    }

    fn member_of_lambda(
        &self,
        parameters: &'a [TemplateParameter<'a>],
        declarator: Declarator<'a>,
    ) -> &'a Declaration<'a> {
        let span = declarator.name.span;
        let inner = self.keep(Declaration { kind: DeclarationKind::Declarators(self.keep_all(&[declarator])), span });
        if parameters.is_empty() {
            inner
        } else {
            self.keep(Declaration { kind: DeclarationKind::Template { parameters, inner }, span })
        }
    }

    /// Gives each parameter that is `auto` a template parameter of its own.
    fn generic(
        &mut self,
        stated: &[TemplateParameter<'a>],
        signature: &Signature<'a>,
    ) -> (&'a [TemplateParameter<'a>], &'a Signature<'a>) {
        // The result is deduced under this name, which the source need not have.
        self.text.names.intern("auto");
        let (mut invented, mut parameters) = (stated.to_vec(), signature.parameters.to_vec());
        for parameter in &mut parameters {
            let Parameter { is_pack, span, .. } = *parameter;
            // A pack is found by the tokens that spell it.
            let name = if is_pack { "auto".to_owned() } else { format!("auto:{}", invented.len() + 1) };
            if let Some(ty) = self.without_auto(parameter.ty, &name) {
                let name = self.text.names.get(&name);
                invented.push(TemplateParameter {
                    name,
                    kind: TemplateParameterKind::Type,
                    is_pack,
                    default: None,
                    span,
                });
                parameter.ty = ty;
            }
        }
        (self.keep_all(&invented), self.keep(Signature { parameters: self.keep_all(&parameters), ..*signature }))
    }

    /// The type with a name in the place of its `auto`, if it has one.
    fn without_auto(&mut self, ty: &Type<'a>, name: &str) -> Option<&'a Type<'a>> {
        let kind = match ty.kind {
            TypeKind::Auto => TypeKind::Named(self.invented_name(name, ty.span)),
            TypeKind::Pointer(to) => TypeKind::Pointer(self.without_auto(to, name)?),
            TypeKind::Reference { to, is_rvalue } => {
                TypeKind::Reference { to: self.without_auto(to, name)?, is_rvalue }
            }
            TypeKind::Array { element, length } => {
                TypeKind::Array { element: self.without_auto(element, name)?, length }
            }
            _ => return None,
        };
        Some(self.keep(Type { kind, ..*ty }))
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
