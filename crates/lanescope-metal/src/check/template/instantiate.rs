//! Instances of class, alias and variable templates, and the choice among specializations.

use std::rc::Rc;

use super::matching::{Bindings, Strictness};
use super::{Argument, Origin, Pattern, Shape, Subject, TemplateName, Version, Written};
use crate::check::names::{Entity, ScopeKind};
use crate::check::report::{attempt, survive, with_step};
use crate::check::{Checker, ScopeId, TemplateId};
use crate::fault::{Fault, Result};
use crate::library::BuiltinTemplate;
use crate::limits;
use crate::program::{ClassId, Scalar, Type, TypeId};
use crate::syntax::{self, Class};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(in crate::check) fn instantiate_written(
        &mut self,
        template: TemplateName,
        arguments: &'a [syntax::Argument<'a>],
        span: Span,
    ) -> Result<Entity> {
        let written = self.expand_arguments(arguments)?;
        let template = match template {
            TemplateName::Builtin(template) => {
                return Ok(Entity::Type(self.builtin_instance(template, &written, span)?.plain()));
            }
            TemplateName::Declared(template) => template,
        };
        let arguments = self.all_arguments(&self.templates[template].declared.clone(), &written, span)?;
        if let Some(known) = self.instances.get(&(template, arguments.clone())) {
            return Ok(known.clone());
        }
        self.count_instance(span)?;
        let origin = Origin { template, arguments };
        let entity = self.new_instance(&origin, span).map_err(|fault| {
            with_step(fault, span, || format!("in `{}`, instantiated here", self.spell_instance(&origin)))
        })?;
        self.instances.insert((template, origin.arguments), entity.clone());
        Ok(entity)
    }

    pub(super) fn count_instance(&mut self, span: Span) -> Result<()> {
        self.budget.instances += 1;
        if self.budget.instances > limits::INSTANCES {
            return Err(Fault::limit(
                span,
                format!("one kernel or declaration needs more than {} instances of templates", limits::INSTANCES),
            ));
        }
        Ok(())
    }

    fn new_instance(&mut self, origin: &Origin, span: Span) -> Result<Entity> {
        let template = &self.templates[origin.template];
        if let Subject::Class(_) = template.defined.subject {
            let class = self.new_class(template.name, template.home, Some(origin.clone()));
            return Ok(Entity::Type(self.classes[class].ty.plain()));
        }
        match self.chosen_version(origin, span)? {
            (Subject::Alias(alias), scope) => {
                self.elsewhere(scope, span, |this| this.resolve_type(alias.ty)).map(Entity::Type)
            }
            (Subject::Variable(declarator), scope) => Ok(Entity::Variable(self.new_variable(declarator, scope))),
            _ => Err(Fault::wrong(span, "this specialization is not of its template's kind")),
        }
    }

    pub(in crate::check) fn class_definition(
        &mut self,
        origin: &Origin,
        span: Span,
    ) -> Result<Option<(&'a Class<'a>, ScopeId)>> {
        Ok(match self.chosen_version(origin, span)? {
            (Subject::Class(class), scope) if class.members.is_some() => Some((class, scope)),
            _ => None,
        })
    }

    /// The most specialized version that fits, and a scope that binds its parameters.
    fn chosen_version(&mut self, origin: &Origin, span: Span) -> Result<(Subject<'a>, ScopeId)> {
        let mut fitting = Vec::new();
        for version in self.templates[origin.template].specializations.clone() {
            let scope = self.elsewhere(version.scope, span, |this| this.fit_specialization(&version, origin, span));
            if let Ok(Some(scope)) = attempt(scope)? {
                fitting.push((self.patterns(&version)?, version, scope));
            }
        }
        // A declaration of a specialization fits as well as its definition.
        fitting.sort_by_key(|(_, version, _)| !version.subject.is_definition());
        let covers = |this: &mut Self, general: &(Rc<[Pattern]>, Rc<Version<'a>>, _), special: &[Pattern]| {
            let mut bindings = Bindings::new(general.1.parameters.len(), Strictness::Exact);
            this.match_lists(&general.0, special, &mut bindings)
        };
        for (patterns, version, scope) in &fitting {
            if version.parameters.is_empty()
                || fitting.iter().all(|other| !other.1.parameters.is_empty() && covers(self, other, patterns))
            {
                return Ok((version.subject, *scope));
            }
        }
        if !fitting.is_empty() {
            let fault = Fault::wrong(span, format!("several specializations fit `{}`", self.spell_instance(origin)));
            return Err(fitting
                .iter()
                .fold(fault, |fault, (_, version, _)| fault.with_place(version.subject.span(), "this one fits")));
        }
        let primary = self.templates[origin.template].defined.clone();
        Ok((primary.subject, self.argument_scope(primary.parameters, primary.scope, &origin.arguments)))
    }

    /// Deduces the parameters, and then sees whether the arguments as written come to those of the instance.
    fn fit_specialization(&mut self, version: &Version<'a>, origin: &Origin, span: Span) -> Result<Option<ScopeId>> {
        let patterns = self.patterns(version)?;
        let Some(bindings) = self.match_instance(&patterns, version.parameters.len(), origin) else { return Ok(None) };
        let scope = self.scopes.open(ScopeKind::Arguments, version.scope);
        self.finish_arguments(version.parameters, Vec::new(), bindings, scope, span)?;
        let written = version.subject.path().and_then(|path| path.last().arguments).unwrap_or_default();
        let written = self.within(scope, |this| this.expand_arguments(written))?;
        let arguments = self.all_arguments(&self.templates[origin.template].declared.clone(), &written, span)?;
        Ok((arguments == origin.arguments).then_some(scope))
    }

    fn match_instance(&mut self, patterns: &[Pattern], parameters: usize, origin: &Origin) -> Option<Bindings> {
        let given: Vec<_> = Argument::flattened(&origin.arguments).map(Pattern::from).collect();
        let mut bindings = Bindings::new(parameters, Strictness::Exact);
        self.match_lists(patterns, &given, &mut bindings).then_some(bindings)
    }

    /// Gives the instances around a scope the members that their templates define outside the class.
    pub(in crate::check) fn apply_outside_definitions(&mut self, scope: ScopeId, span: Span) -> Result<()> {
        for class in self.scopes.outwards(scope).filter_map(|scope| self.scopes.class(scope)).collect::<Vec<_>>() {
            let Some(origin) = self.classes[class].origin.clone() else { continue };
            while let Some(outside) =
                self.templates[origin.template].outside.get(self.classes[class].outside_seen).cloned()
            {
                self.classes[class].outside_seen += 1;
                let is_for_primary = outside
                    .patterns
                    .iter()
                    .all(|pattern| matches!(pattern.shape, Shape::Hole(_) | Shape::Expansion(_)));
                let bindings = self.match_instance(&outside.patterns, outside.parameters.len(), &origin);
                let Some(bindings) =
                    bindings.filter(|_| is_for_primary == self.is_from_primary(class, origin.template))
                else {
                    continue;
                };
                let scope = self.scopes.open(ScopeKind::Arguments, self.classes[class].scope);
                let applied = self.elsewhere(scope, span, |this| {
                    this.finish_arguments(outside.parameters, Vec::new(), bindings, scope, span)?;
                    this.declare(outside.declaration, &mut Vec::new())
                });
                // A member that is specialized for this instance is defined already.
                _ = survive(applied)?;
            }
        }
        Ok(())
    }

    fn is_from_primary(&self, class: ClassId, template: TemplateId) -> bool {
        self.classes[class].source.is_some_and(|(syntax, _)| {
            matches!(self.templates[template].defined.subject, Subject::Class(primary) if std::ptr::eq(primary, syntax))
        })
    }

    fn builtin_instance(&mut self, template: BuiltinTemplate, written: &[Written<'a>], span: Span) -> Result<TypeId> {
        let wrong_count = || Fault::wrong(span, format!("`{}` has the wrong number of arguments", template.name()));
        let (&element, sizes) = written.split_first().ok_or_else(wrong_count)?;
        let element = self.type_argument(element)?.ty;
        let size = |&size| {
            let operand = self.value_argument(size)?;
            let value = self.implicitly(&operand, TypeId::of(Scalar::Long))?;
            self.constant_number(value)
        };
        let sizes = sizes.iter().map(size).collect::<Result<Vec<_>>>()?;
        let made = match (template, self.ty(element), &sizes[..]) {
            (BuiltinTemplate::Vector, _, &[length]) => return self.vector_of(element, length, false, span),
            (BuiltinTemplate::PackedVector, _, &[length]) => return self.vector_of(element, length, true, span),
            (BuiltinTemplate::Matrix, &Type::Scalar(scalar), &([columns @ rows] | [columns, rows]))
                if scalar.is_float() && (2..=4).contains(&columns) && (2..=4).contains(&rows) =>
            {
                Type::Matrix { scalar, columns: columns as u8, rows: rows as u8 }
            }
            (BuiltinTemplate::Atomic, &Type::Scalar(scalar), []) if scalar.has_atomics() => Type::Atomic(scalar),
            (BuiltinTemplate::Matrix, _, [_] | [_, _]) => {
                return Err(Fault::wrong(span, "a matrix has 2 to 4 columns and rows of `float` or `half`"));
            }
            (BuiltinTemplate::Atomic, _, []) => {
                return Err(Fault::wrong(span, format!("there is no atomic `{}`", self.spell(element))));
            }
            _ => return Err(wrong_count()),
        };
        Ok(self.program.types.intern(made))
    }

    pub(in crate::check) fn vector_of(
        &mut self,
        element: TypeId,
        length: i128,
        is_packed: bool,
        span: Span,
    ) -> Result<TypeId> {
        match (self.ty(element), length) {
            (Type::Scalar(_), 1) => Ok(element),
            (&Type::Scalar(scalar), 2..=4) => {
                Ok(self.program.types.intern(Type::Vector { scalar, length: length as u8, is_packed }))
            }
            (Type::Scalar(_), 5..) => Err(Fault::unsupported(span, "vectors of more than four components")),
            _ => Err(Fault::wrong(span, format!("there is no vector of {length} `{}`", self.spell(element)))),
        }
    }
}
