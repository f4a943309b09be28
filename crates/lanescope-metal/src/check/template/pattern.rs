//! A type or an argument with holes where a template's parameters stand.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Argument, Subject, TemplateName, Version};
use crate::check::declare::signature_of;
use crate::check::names::{Entity, Named, ScopeKind, Wanted};
use crate::check::report::survive;
use crate::check::{Checker, ScopeId};
use crate::fault::Result;
use crate::limits;
use crate::program::{Constant, Qualified, Qualifiers, Scalar, TypeId};
use crate::syntax::{self, ArgumentKind, Expr, ExprKind, Path, Signature, TemplateParameter, TypeKind};
use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::check) struct Pattern {
    pub shape: Shape,
    pub qualifiers: Qualifiers,
}

/// A part with no holes is always one of the first three, until [`Checker::opened`] takes it apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::check) enum Shape {
    Type(TypeId),
    Value(TypeId, Constant),
    Template(TemplateName),
    /// By the parameter's index.
    Hole(usize),
    Pointer(Rc<Pattern>),
    Reference {
        to: Rc<Pattern>,
        is_rvalue: bool,
    },
    Array {
        element: Rc<Pattern>,
        length: Option<Rc<Pattern>>,
    },
    /// The parameters, and then the result.
    Function(Rc<[Pattern]>),
    Instance(Rc<Pattern>, Rc<[Pattern]>),
    Expansion(Rc<Pattern>),
    Pack(Rc<[Pattern]>),
    /// Nothing can be deduced from it. The number stands for its tokens.
    Opaque(u64),
}

impl From<Shape> for Pattern {
    fn from(shape: Shape) -> Self {
        Self { shape, qualifiers: Qualifiers::default() }
    }
}

impl From<Qualified> for Pattern {
    fn from(Qualified { ty, qualifiers }: Qualified) -> Self {
        Self { shape: Shape::Type(ty), qualifiers }
    }
}

impl From<&Argument> for Pattern {
    fn from(argument: &Argument) -> Self {
        match argument {
            Argument::Type(ty) => (*ty).into(),
            Argument::Value(ty, value) => Shape::Value(*ty, value.clone()).into(),
            Argument::Template(template) => Shape::Template(*template).into(),
            Argument::Pack(items) => Shape::Pack(items.iter().map(Self::from).collect()).into(),
        }
    }
}

impl Pattern {
    pub(super) fn as_argument(&self) -> Option<Argument> {
        Some(match &self.shape {
            Shape::Type(ty) => Argument::of_type(Qualified { ty: *ty, qualifiers: self.qualifiers }),
            Shape::Value(ty, value) => Argument::Value(*ty, value.clone()),
            Shape::Template(template) => Argument::Template(*template),
            Shape::Pack(items) => Argument::Pack(items.iter().map(Self::as_argument).collect::<Option<_>>()?),
            _ => return None,
        })
    }

    pub(super) fn is_known(&self) -> bool {
        matches!(self.shape, Shape::Type(_) | Shape::Value(..) | Shape::Template(_))
    }

    /// Whether it, or a part of it, passes a test.
    pub(in crate::check) fn contains(&self, test: &dyn Fn(&Shape) -> bool) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|part| part.contains(test));
        test(&self.shape)
            || match &self.shape {
                Shape::Pointer(part) | Shape::Reference { to: part, .. } | Shape::Expansion(part) => {
                    part.contains(test)
                }
                Shape::Array { element, length } => {
                    element.contains(test) || length.as_ref().is_some_and(|length| length.contains(test))
                }
                Shape::Instance(template, parts) => template.contains(test) || any(parts),
                Shape::Function(parts) | Shape::Pack(parts) => any(parts),
                _ => false,
            }
    }

    pub(super) fn unqualified(&self) -> Self {
        self.shape.clone().into()
    }
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn patterns(&mut self, version: &Version<'a>) -> Result<Rc<[Pattern]>> {
        if let Some(known) = version.patterns.get() {
            return Ok(known.clone());
        }
        let holes = self.hole_scope(version.parameters, version.scope);
        let made = self.elsewhere(holes, version.subject.span(), |this| match version.subject {
            Subject::Function(declarator) => this.signature_patterns(signature_of(declarator)?),
            subject => {
                this.argument_patterns(subject.path().and_then(|path| path.last().arguments).unwrap_or_default())
            }
        })?;
        Ok(version.patterns.get_or_init(|| made).clone())
    }

    pub(super) fn hole_scope(&mut self, parameters: &[TemplateParameter<'_>], outer: ScopeId) -> ScopeId {
        let scope = self.scopes.open(ScopeKind::Arguments, outer);
        for (index, parameter) in parameters.iter().enumerate() {
            if let Some(name) = parameter.name {
                self.scopes.bind(scope, name, Entity::Hole(Rc::new(Shape::Hole(index).into())));
            }
        }
        scope
    }

    /// `auto` is the first hole.
    pub(super) fn type_pattern(&mut self, ty: &'a syntax::Type<'a>) -> Result<Pattern> {
        let open = |part: Pattern| (!part.is_known()).then(|| Rc::new(part));
        let pattern = match ty.kind {
            TypeKind::Auto => Some(Shape::Hole(0).into()),
            TypeKind::Named(path) => Some(self.path_pattern(path, path.segments.len())?),
            TypeKind::Pointer(to) => open(self.type_pattern(to)?).map(|to| Shape::Pointer(to).into()),
            TypeKind::Reference { to, is_rvalue } => {
                open(self.type_pattern(to)?).map(|to| Shape::Reference { to, is_rvalue }.into())
            }
            TypeKind::Array { element, length } => {
                let element = self.type_pattern(element)?;
                let length = length.map(|length| self.value_pattern(length).map(Rc::new)).transpose()?;
                (!element.is_known() || length.as_ref().is_some_and(|length| !length.is_known())).then(|| Pattern {
                    qualifiers: element.qualifiers,
                    shape: Shape::Array { element: Rc::new(element.unqualified()), length },
                })
            }
            TypeKind::Function(signature) => {
                let parts = self.signature_patterns(signature)?;
                (!parts.iter().all(Pattern::is_known)).then(|| Shape::Function(parts).into())
            }
            _ => None,
        };
        match pattern {
            Some(pattern) => Ok(Pattern { qualifiers: pattern.qualifiers.union(ty.qualifiers), ..pattern }),
            None => Ok(survive(self.resolve_type(ty))?.map_or_else(|_| self.opaque(ty.extent()), Pattern::from)),
        }
    }

    fn signature_patterns(&mut self, signature: &'a Signature<'a>) -> Result<Rc<[Pattern]>> {
        let mut patterns = Vec::with_capacity(signature.parameters.len() + 1);
        for parameter in signature.parameters {
            self.push_patterns(&mut patterns, parameter.is_pack.then(|| parameter.ty.extent()), &|this| {
                let Pattern { shape, qualifiers } = this.type_pattern(parameter.ty)?;
                Ok(match shape {
                    Shape::Type(ty) => this.decayed(Qualified { ty, qualifiers }).plain().into(),
                    Shape::Array { element, .. } => {
                        Shape::Pointer(Rc::new(Pattern { qualifiers, ..element.unqualified() })).into()
                    }
                    Shape::Function(_) => Shape::Pointer(Rc::new(shape.into())).into(),
                    _ => shape.into(),
                })
            })?;
        }
        let is_deduced = crate::check::declare::mentions_auto(signature.result);
        patterns.push(if is_deduced {
            Shape::Opaque(0).into()
        } else {
            self.type_pattern(signature.result)?.unqualified()
        });
        Ok(patterns.into())
    }

    /// An expansion of packs that are known gives their items, and one of holes stays an expansion.
    fn push_patterns(
        &mut self,
        patterns: &mut Vec<Pattern>,
        expanded: Option<Span>,
        read: &dyn Fn(&mut Self) -> Result<Pattern>,
    ) -> Result<()> {
        match expanded {
            None => patterns.push(read(self)?),
            Some(span) if self.packs_in(span).is_empty() => {
                patterns.push(Shape::Expansion(Rc::new(read(self)?)).into());
            }
            Some(span) => {
                for scope in self.expansion(span)? {
                    patterns.push(self.within(scope, read)?);
                }
            }
        }
        Ok(())
    }

    fn argument_patterns(&mut self, arguments: &'a [syntax::Argument<'a>]) -> Result<Rc<[Pattern]>> {
        let mut patterns = Vec::with_capacity(arguments.len());
        for argument in arguments {
            self.push_patterns(&mut patterns, argument.is_expansion.then_some(argument.span), &|this| {
                this.argument_pattern(argument)
            })?;
        }
        Ok(patterns.into())
    }

    fn argument_pattern(&mut self, argument: &'a syntax::Argument<'a>) -> Result<Pattern> {
        match argument.kind {
            ArgumentKind::Name(path) => self.path_pattern(path, path.segments.len()),
            ArgumentKind::Type(ty) => self.type_pattern(ty),
            ArgumentKind::Value(expr) => self.value_pattern(expr),
        }
    }

    fn value_pattern(&mut self, expr: &'a Expr<'a>) -> Result<Pattern> {
        if let ExprKind::Name(path) = expr.kind {
            return self.path_pattern(path, path.segments.len());
        }
        let number = survive(self.integer_constant(expr))?;
        Ok(number.map_or_else(|_| self.opaque(expr.span), number_pattern))
    }

    /// What the first `count` segments name.
    pub(super) fn path_pattern(&mut self, path: &'a Path<'a>, count: usize) -> Result<Pattern> {
        let pattern = survive(self.named_pattern(path, count))?;
        Ok(pattern.ok().flatten().unwrap_or_else(|| self.opaque(path.span)))
    }

    fn named_pattern(&mut self, path: &'a Path<'a>, count: usize) -> Result<Option<Pattern>> {
        let (inside, segment) = (self.scope_of_segments(path, count - 1)?, &path.segments[count - 1]);
        let Named::One(mut entity) = self.find_segment(inside, segment, Wanted::Anything)? else { return Ok(None) };
        if let Some(written) = segment.arguments {
            let arguments = self.argument_patterns(written)?;
            if let Entity::Hole(template) = entity {
                return Ok(Some(Shape::Instance(template, arguments).into()));
            }
            let template = self.as_template(&entity, segment)?;
            if !arguments.iter().all(Pattern::is_known) {
                return self.instance_pattern(template, arguments, segment.span);
            }
            entity = self.instantiate_written(template, written, segment.span)?;
        }
        Ok(Some(match entity {
            Entity::Hole(pattern) => Pattern::clone(&pattern),
            Entity::Type(ty) => ty.into(),
            Entity::Template(template) => Shape::Template(template).into(),
            entity => {
                let operand = self.entity_operand(entity, segment)?;
                let value = self.arithmetic_value(&operand, None)?;
                number_pattern(self.constant_number(value)?)
            }
        }))
    }

    /// An alias is looked through.
    fn instance_pattern(
        &mut self,
        template: TemplateName,
        arguments: Rc<[Pattern]>,
        span: Span,
    ) -> Result<Option<Pattern>> {
        let version =
            if let TemplateName::Declared(id) = template { Some(self.templates[id].declared.clone()) } else { None };
        let Some(version) = version.filter(|version| !matches!(version.subject, Subject::Class(_))) else {
            return Ok(Some(Shape::Instance(Rc::new(Shape::Template(template).into()), arguments).into()));
        };
        let (Subject::Alias(alias), false) =
            (version.subject, version.parameters.iter().any(|parameter| parameter.is_pack))
        else {
            return Ok(None);
        };
        // An alias may name its argument twice, so a chain of them can double a type at each step.
        let parts = Cell::new(0);
        if arguments
            .iter()
            .any(|argument| argument.contains(&|_| parts.replace(parts.get() + 1) > limits::PATTERN_PARTS))
        {
            return Ok(None);
        }
        let scope = self.scopes.open(ScopeKind::Arguments, version.scope);
        let pattern = self.elsewhere(scope, span, |this| {
            for (index, parameter) in version.parameters.iter().enumerate() {
                let argument = match (arguments.get(index), parameter.default) {
                    (None, Some(default)) => this.argument_pattern(default)?,
                    (given, _) => given.cloned().unwrap_or(Shape::Opaque(0).into()),
                };
                let entity =
                    argument.as_argument().map_or_else(|| Entity::Hole(Rc::new(argument)), |known| known.entity());
                parameter.name.inspect(|&name| this.scopes.bind(scope, name, entity));
            }
            this.type_pattern(alias.ty)
        })?;
        Ok(Some(pattern).filter(|pattern| !pattern.is_known() && !matches!(pattern.shape, Shape::Opaque(_))))
    }

    fn opaque(&self, span: Span) -> Pattern {
        Shape::Opaque(self.fingerprint(span)).into()
    }

    /// Equal for equal tokens.
    pub(super) fn fingerprint(&self, span: Span) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        for token in &self.text.tokens[span.first as usize..=span.last as usize] {
            (token.kind, token.symbol).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// Numbers are matched whatever their types, so any type that holds it will do.
pub(super) fn number_pattern(number: i128) -> Pattern {
    let scalar = [Scalar::Int, Scalar::Long].into_iter().find(|scalar| scalar.holds(number)).unwrap_or(Scalar::Ulong);
    Shape::Value(TypeId::of(scalar), Constant::Bits(scalar.wrap(number))).into()
}
