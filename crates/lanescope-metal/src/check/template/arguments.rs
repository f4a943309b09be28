//! From template arguments as written to their types and values.

use std::rc::Rc;

use super::{Argument, Version};
use crate::check::declare::mentions_auto;
use crate::check::expr::Operand;
use crate::check::names::{Named, ScopeKind, Wanted};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::program::{Qualified, Type};
use crate::syntax::{self, ArgumentKind, TemplateParameter, TemplateParameterKind};
use crate::text::Span;

/// An argument and the scope to read it in. What it means depends on the parameter that it meets.
pub(in crate::check) type Written<'a> = (&'a syntax::Argument<'a>, ScopeId);

impl<'a> Checker<'a> {
    pub(in crate::check) fn expand_arguments(
        &mut self,
        arguments: &'a [syntax::Argument<'a>],
    ) -> Result<Vec<Written<'a>>> {
        let mut written = Vec::with_capacity(arguments.len());
        for argument in arguments {
            if argument.is_expansion {
                written.extend(self.expansion(argument.span)?.into_iter().map(|scope| (argument, scope)));
            } else {
                written.push((argument, self.scope));
            }
        }
        Ok(written)
    }

    /// The arguments of the first parameters, and a scope that binds them.
    pub(super) fn leading_arguments(
        &mut self,
        version: &Version<'a>,
        mut written: &[Written<'a>],
    ) -> Result<(Vec<Argument>, ScopeId)> {
        let scope = self.scopes.open(ScopeKind::Arguments, version.scope);
        let mut arguments = Vec::with_capacity(version.parameters.len());
        for parameter in version.parameters {
            let Some(&next) = written.first() else { break };
            let argument = if parameter.is_pack {
                let items = std::mem::take(&mut written).iter().map(|&item| self.argument(parameter, scope, item));
                Argument::Pack(items.collect::<Result<_>>()?)
            } else {
                written = &written[1..];
                self.argument(parameter, scope, next)?
            };
            self.bind_argument(scope, parameter, &argument);
            arguments.push(argument);
        }
        match written.first() {
            Some((extra, _)) => Err(Fault::wrong(extra.span, "there are too many template arguments")),
            None => Ok((arguments, scope)),
        }
    }

    /// All arguments of a class, alias or variable template.
    pub(super) fn all_arguments(
        &mut self,
        version: &Version<'a>,
        written: &[Written<'a>],
        span: Span,
    ) -> Result<Rc<[Argument]>> {
        let (mut arguments, scope) = self.leading_arguments(version, written)?;
        for parameter in &version.parameters[arguments.len()..] {
            let argument = self.default_argument(parameter, scope, span)?;
            let argument = argument.ok_or_else(|| Fault::wrong(span, "there are too few template arguments"))?;
            self.bind_argument(scope, parameter, &argument);
            arguments.push(argument);
        }
        Ok(arguments.into())
    }

    pub(super) fn default_argument(
        &mut self,
        parameter: &'a TemplateParameter<'a>,
        scope: ScopeId,
        span: Span,
    ) -> Result<Option<Argument>> {
        match parameter.default {
            Some(default) => {
                self.elsewhere(scope, span, |this| this.argument(parameter, scope, (default, scope))).map(Some)
            }
            None => Ok(parameter.is_pack.then(|| Argument::Pack(Rc::new([])))),
        }
    }

    pub(super) fn bind_argument(&mut self, scope: ScopeId, parameter: &TemplateParameter<'_>, argument: &Argument) {
        if let Some(name) = parameter.name {
            self.scopes.bind(scope, name, argument.entity());
        }
    }

    pub(in crate::check) fn argument_scope(
        &mut self,
        parameters: &[TemplateParameter<'_>],
        outer: ScopeId,
        arguments: &[Argument],
    ) -> ScopeId {
        let scope = self.scopes.open(ScopeKind::Arguments, outer);
        parameters
            .iter()
            .zip(arguments)
            .for_each(|(parameter, argument)| self.bind_argument(scope, parameter, argument));
        scope
    }

    /// `bound` has the arguments before this one.
    fn argument(
        &mut self,
        parameter: &'a TemplateParameter<'a>,
        bound: ScopeId,
        written: Written<'a>,
    ) -> Result<Argument> {
        match (parameter.kind, written.0.kind) {
            (TemplateParameterKind::Type, _) => self.type_argument(written).map(Argument::of_type),
            (TemplateParameterKind::Value(ty), _) => {
                let value = self.value_argument(written)?;
                self.constant_argument(ty, bound, &value)
            }
            (TemplateParameterKind::Template, kind) => self.within(written.1, |this| {
                if let ArgumentKind::Name(path) = kind
                    && let Named::One(entity) = this.resolve(path, Wanted::TypeOrNamespace)?
                {
                    return this.as_template(&entity, path.last()).map(Argument::Template);
                }
                Err(Fault::wrong(written.0.span, "this template argument must be a template"))
            }),
        }
    }

    pub(super) fn type_argument(&mut self, (argument, scope): Written<'a>) -> Result<Qualified> {
        self.within(scope, |this| match argument.kind {
            ArgumentKind::Name(path) => this.resolve_type_name(path),
            ArgumentKind::Type(ty) => this.resolve_type(ty),
            ArgumentKind::Value(_) => Err(Fault::wrong(argument.span, "this template argument must be a type")),
        })
    }

    pub(super) fn value_argument(&mut self, (argument, scope): Written<'a>) -> Result<Operand<'a>> {
        self.within(scope, |this| match argument.kind {
            ArgumentKind::Name(path) => this.name_operand(path),
            ArgumentKind::Value(expr) => this.expr(expr),
            ArgumentKind::Type(_) => Err(Fault::wrong(argument.span, "this template argument must be a value")),
        })
    }

    pub(super) fn constant_argument(
        &mut self,
        ty: &'a syntax::Type<'a>,
        bound: ScopeId,
        value: &Operand<'a>,
    ) -> Result<Argument> {
        let ty =
            self.within(
                bound,
                |this| if mentions_auto(ty) { this.deduce_auto(ty, value) } else { this.resolve_type(ty) },
            )?;
        let ty = self.decayed(ty);
        if matches!(self.ty(ty), Type::Class(_) | Type::Void | Type::Vector { .. } | Type::Matrix { .. }) {
            return Err(Fault::wrong(value.span, format!("a template's parameter cannot be `{}`", self.spell(ty))));
        }
        let converted = self.without_narrowing(value, ty)?;
        Ok(Argument::Value(ty, self.constant(converted)?))
    }
}
