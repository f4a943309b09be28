//! Declarators, which wrap a name in pointers, arrays and parameters.

use lanescope_source::preprocess::Punct;
use smallvec::SmallVec;

use super::Parser;
use super::attribute::Attributes;
use super::path::{Named, Place};
use super::scopes::{Kind, Meaning, ScopeKind};
use super::specifiers::{Head, Qualification};
use super::words::{Key, Specifier, Word};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::Qualifiers;
use crate::syntax::{Expr, Parameter, Signature, Specifiers, Type, TypeKind};
use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    /// In a parameter.
    Optional,
    /// In a type.
    Absent,
}

#[derive(Default)]
pub(super) struct Shape<'a> {
    pub(super) name: Option<Named<'a>>,
    is_pack: bool,
    /// In the order in which they apply to the type, each with its last token.
    layers: SmallVec<[(Layer<'a>, u32); 2]>,
}

#[derive(Clone, Copy)]
enum Layer<'a> {
    Pointer(Qualification),
    Reference { is_rvalue: bool },
    Array(Option<&'a Expr<'a>>),
    Function(Call<'a>),
}

/// The parameters of a function, and all that follows them.
#[derive(Clone, Copy, Default)]
pub(super) struct Call<'a> {
    pub(super) parameters: &'a [Parameter<'a>],
    pub(super) is_variadic: bool,
    pub(super) qualifiers: Qualifiers,
    pub(super) is_mutable: bool,
    pub(super) result: Option<&'a Type<'a>>,
}

impl<'a> Parser<'a, '_> {
    /// A type on its own, as in a cast.
    pub(super) fn type_name(&mut self) -> Result<&'a Type<'a>> {
        self.type_with_members().map(|(ty, _)| ty)
    }

    pub(super) fn type_with_members(&mut self) -> Result<(&'a Type<'a>, Head<'a>)> {
        self.chain(|parser| {
            let (base, mut head) = parser.plain_specifiers("a type")?;
            let shape = parser.declarator(&mut head.attributes, Naming::Absent)?;
            Ok((parser.apply(base, &shape)?, head))
        })
    }

    /// The type after `operator`, which ends ahead of the parentheses.
    pub(super) fn conversion_type(&mut self) -> Result<&'a Type<'a>> {
        let ((base, mut head), mut shape) = (self.plain_specifiers("an operator or a type")?, Shape::default());
        self.pointers(&mut head.attributes, &mut shape)?;
        self.apply(base, &shape)
    }

    fn plain_specifiers(&mut self, wanted: &str) -> Result<(&'a Type<'a>, Head<'a>)> {
        let first = self.here();
        let head = self.specifiers()?;
        if head.specifiers != Specifiers::default() {
            let is_specifier = |&index: &u32| matches!(self.word_at(index), Word::Specifier(_));
            let index = (first..self.here()).find(is_specifier).unwrap_or(first);
            return Err(Fault::wrong(Span::at(index), format!("`{}` is not allowed here", self.spelling(index))));
        }
        Ok((head.ty.ok_or_else(|| self.expected(wanted))?, head))
    }

    /// After a qualified name, the parser is left in a scope that sees the qualifier's members.
    pub(super) fn declarator(&mut self, attributes: &mut Attributes<'a>, naming: Naming) -> Result<Shape<'a>> {
        let mut shape = Shape::default();
        self.pointers(attributes, &mut shape)?;
        shape.is_pack = naming == Naming::Optional && self.eat(Punct::Ellipsis);
        let mut inner = Shape::default();
        match self.word() {
            Word::Punct(Punct::LeftParen) if naming == Naming::Required || !self.is_unnamed_function()? => {
                inner = self.parenthesized(|parser| parser.declarator(attributes, naming))?;
                (shape.name, shape.is_pack) = (inner.name, shape.is_pack || inner.is_pack);
            }
            Word::Name if naming == Naming::Optional && !self.is_next(Punct::ColonColon) => {
                let (name, span) = self.name()?;
                shape.name = Some(self.declared_name(name, span));
            }
            Word::Name | Word::Key(Key::Operator) | Word::Punct(Punct::ColonColon | Punct::Tilde)
                if naming == Naming::Required =>
            {
                shape.name = Some(self.declarator_name()?);
            }
            _ if naming == Naming::Required => return Err(self.expected("a name")),
            _ => {}
        }
        let prefixes = shape.layers.len();
        let may_be_initializer = naming == Naming::Required && inner.layers.is_empty();
        loop {
            self.attributes(attributes)?;
            let is_first = shape.layers.len() == prefixes;
            let layer = match self.word() {
                Word::Punct(Punct::LeftBracket) => Layer::Array(self.enclosed(Punct::LeftBracket, |parser| {
                    if parser.is(Punct::RightBracket) { Ok(None) } else { parser.expression().map(Some) }
                })?),
                Word::Punct(Punct::LeftParen) if naming == Naming::Required && !is_first => break,
                Word::Punct(Punct::LeftParen) if !may_be_initializer || self.is_parameter_list()? => {
                    Layer::Function(self.call(attributes)?)
                }
                _ => break,
            };
            self.add_layer(&mut shape, layer)?;
        }
        shape.layers[prefixes..].reverse();
        shape.layers.extend(inner.layers);
        Ok(shape)
    }

    fn declarator_name(&mut self) -> Result<Named<'a>> {
        let named = self.path(Place::Declaration)?;
        if let Some(owner) = named.owner {
            self.scopes.enter_beside(owner);
        }
        Ok(named)
    }

    fn pointers(&mut self, attributes: &mut Attributes<'a>, shape: &mut Shape<'a>) -> Result<()> {
        while self.word().is_pointer_operator() {
            let (word, mut qualification) = (self.word(), Qualification::default());
            self.advance();
            self.attributes(attributes)?;
            while self.qualifier(&mut qualification)? {
                self.attributes(attributes)?;
            }
            let layer = match word {
                Word::Punct(Punct::Star) => Layer::Pointer(qualification),
                _ => Layer::Reference { is_rvalue: word == Word::Punct(Punct::AndAnd) },
            };
            self.add_layer(shape, layer)?;
        }
        Ok(())
    }

    fn add_layer(&self, shape: &mut Shape<'a>, layer: Layer<'a>) -> Result<()> {
        if shape.layers.len() == limits::DECLARATOR_PARTS {
            let message = format!("this declarator has more than {} parts", limits::DECLARATOR_PARTS);
            return Err(Fault::limit(Span::at(self.here()), message));
        }
        shape.layers.push((layer, self.since(0).last));
        Ok(())
    }

    /// The type that a declarator gives its name.
    pub(super) fn apply(&mut self, mut ty: &'a Type<'a>, shape: &Shape<'a>) -> Result<&'a Type<'a>> {
        for &(layer, last) in &shape.layers {
            self.link()?;
            let mut qualification = Qualification::default();
            let kind = match layer {
                Layer::Pointer(own) => {
                    qualification = own;
                    TypeKind::Pointer(ty)
                }
                Layer::Reference { is_rvalue } => TypeKind::Reference { to: ty, is_rvalue },
                Layer::Array(length) => TypeKind::Array { element: ty, length },
                Layer::Function(call) => TypeKind::Function(self.signature(call, ty)),
            };
            ty = self.qualified(kind, qualification, Span { first: ty.span.first, last: last.max(ty.span.last) });
        }
        Ok(ty)
    }

    pub(super) fn signature(&self, call: Call<'a>, result: &'a Type<'a>) -> &'a Signature<'a> {
        let Call { parameters, qualifiers, is_variadic, .. } = call;
        self.keep(Signature { result: call.result.unwrap_or(result), parameters, qualifiers, is_variadic })
    }

    /// Reads from the `(` of the parameters, which a lambda may lack.
    pub(super) fn call(&mut self, attributes: &mut Attributes<'a>) -> Result<Call<'a>> {
        self.keeping_scope(|parser| {
            let mut call = if parser.is(Punct::LeftParen) { parser.parameters()? } else { Call::default() };
            let mut qualification = Qualification::default();
            loop {
                parser.attributes(attributes)?;
                match parser.word() {
                    _ if parser.qualifier(&mut qualification)? => continue,
                    Word::Key(Key::Noexcept | Key::Throw) if parser.is_next(Punct::LeftParen) => {
                        parser.advance();
                        parser.skip_group(Punct::LeftParen)?;
                        continue;
                    }
                    Word::Punct(Punct::Arrow) if call.result.is_none() => {
                        parser.advance();
                        parser.scopes.enter(ScopeKind::Block);
                        parser.declare_parameters(call.parameters);
                        call.result = Some(parser.deeper(Self::type_name)?);
                        continue;
                    }
                    Word::Specifier(Specifier::Mutable) => call.is_mutable = true,
                    Word::Key(Key::Noexcept)
                    | Word::Specifier(Specifier::Constexpr)
                    | Word::Punct(Punct::Ampersand | Punct::AndAnd) => {}
                    Word::Name if parser.known.overriding.contains(&parser.symbol()) => {}
                    _ => return Ok(Call { qualifiers: qualification.qualifiers, ..call }),
                }
                parser.advance();
            }
        })
    }

    pub(super) fn parameters(&mut self) -> Result<Call<'a>> {
        self.in_scope(ScopeKind::Block, |parser| parser.parenthesized(Self::parameter_list))
    }

    fn parameter_list(&mut self) -> Result<Call<'a>> {
        let mut parameters = SmallVec::<[Parameter<'a>; 4]>::new();
        let mut has_more = !self.is(Punct::RightParen);
        while has_more && !self.is(Punct::Ellipsis) {
            let mut parameter = self.parameter_without_default()?;
            self.declare_parameters(&[parameter]);
            if self.eat(Punct::Assign) {
                parameter.default = Some(self.initializer_clause()?);
            }
            parameters.push(parameter);
            has_more = self.eat(Punct::Comma);
        }
        if let [Parameter { name: None, ty: Type { kind: TypeKind::Void, .. }, .. }] = parameters[..] {
            parameters.clear();
        }
        Ok(Call { parameters: self.keep_all(&parameters), is_variadic: self.eat(Punct::Ellipsis), ..Call::default() })
    }

    pub(super) fn parameter_without_default(&mut self) -> Result<Parameter<'a>> {
        self.chain(|parser| {
            let (base, mut head) = parser.plain_specifiers("a parameter")?;
            let shape = parser.declarator(&mut head.attributes, Naming::Optional)?;
            let ty = parser.apply(base, &shape)?;
            Ok(Parameter {
                name: shape.name.and_then(|named| named.simple()),
                ty,
                is_pack: shape.is_pack,
                default: None,
                attributes: parser.keep_all(&head.attributes),
                span: shape.name.map_or(ty.span, |named| named.path.span),
            })
        })
    }

    pub(super) fn declare_parameters(&mut self, parameters: &[Parameter<'a>]) {
        for parameter in parameters {
            if let Some(name) = parameter.name {
                self.scopes.declare(name, Meaning::of(Kind::Variable), parameter.span.first);
            }
        }
    }
}
