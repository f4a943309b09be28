//! Deduces the arguments of function templates and the meaning of `auto`.

use std::rc::Rc;

use super::matching::{Bindings, Strictness};
use super::{Argument, Origin, Pattern, Shape, Version, Written};
use crate::check::declare::{mentions_auto, signature_of};
use crate::check::expr::{Form, Operand};
use crate::check::names::{Entity, ScopeKind};
use crate::check::report::attempt;
use crate::check::{Checker, ScopeId, TemplateId};
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{FunctionId, Qualified, Type, TypeId};
use crate::syntax::{self, Declarator, TemplateParameter, TemplateParameterKind, TypeKind};
use crate::text::Span;

/// Parameters, and a result unless it is `auto`.
type KnownSignature<'s> = (&'s [TypeId], Option<TypeId>);

impl<'a> Checker<'a> {
    pub(in crate::check) fn deduce_call(
        &mut self,
        template: TemplateId,
        written: &[Written<'a>],
        arguments: &[Operand<'a>],
        span: Span,
    ) -> Result<FunctionId> {
        self.deduce(template, written, span, &|this, patterns, bindings| {
            for (index, pattern) in patterns[..patterns.len() - 1].iter().enumerate() {
                let rest = arguments.get(index..).unwrap_or_default();
                if let Shape::Expansion(each) = &pattern.shape {
                    let is_last = index + 2 == patterns.len();
                    let match_item = |this: &mut Self, item: &Operand<'a>, bindings: &mut Bindings| {
                        this.match_operand(each, item, bindings)
                    };
                    return !is_last || this.match_expansion(each, rest, bindings, &match_item);
                }
                if rest.first().is_some_and(|argument| !this.match_operand(pattern, argument, bindings)) {
                    return false;
                }
            }
            true
        })
    }

    /// The instance of a conversion function that gives this type.
    pub(in crate::check) fn deduce_conversion(
        &mut self,
        template: TemplateId,
        target: TypeId,
        span: Span,
    ) -> Result<FunctionId> {
        self.deduce(template, &[], span, &|this, patterns, bindings| {
            patterns.last().is_some_and(|result| this.matches(result, &target.plain().into(), bindings))
        })
    }

    /// The instance, of the most specialized of these templates, that has a signature and passes a test.
    pub(in crate::check) fn instance_with_signature(
        &mut self,
        templates: &[TemplateId],
        written: &[Written<'a>],
        (parameters, result): KnownSignature<'_>,
        span: Span,
        fits: &dyn Fn(&Self, FunctionId) -> bool,
    ) -> Result<FunctionId> {
        let given: Vec<Pattern> =
            parameters.iter().chain([&result.unwrap_or(TypeId::VOID)]).map(|ty| ty.plain().into()).collect();
        let (mut best, mut failure) = (None, None);
        for &template in templates {
            match attempt(self.deduce(template, written, span, &|this, patterns, bindings| {
                this.match_signatures(patterns, &given, bindings)
            }))? {
                Ok(function) => {
                    let info = &self.functions[function];
                    let is_same = *info.parameters == *parameters
                        && info.result.zip(result).is_none_or(|(own, wanted)| own == wanted);
                    if is_same
                        && fits(self, function)
                        && best.map_or(Ok(true), |best| self.is_more_specialized(function, best, parameters.len()))?
                    {
                        best = Some(function);
                    }
                }
                Err(fault) if templates.len() == 1 || fault.kind == FaultKind::Unsupported => failure = Some(fault),
                Err(_) => {}
            }
        }
        best.ok_or_else(|| {
            failure.unwrap_or_else(|| Fault::wrong(span, "no function template of this name has this type"))
        })
    }

    pub(super) fn written_signature(
        &mut self,
        declarator: &'a Declarator<'a>,
    ) -> Result<(Vec<TypeId>, Option<TypeId>)> {
        if let Some(signature) = signature_of(declarator).ok().filter(|signature| mentions_auto(signature.result)) {
            return Ok((self.formals(signature)?.iter().map(|formal| formal.ty.ty).collect(), None));
        }
        let ty = self.resolve_type(declarator.ty)?.ty;
        match self.ty(ty) {
            Type::Function { result, parameters } => Ok((parameters.to_vec(), Some(*result))),
            _ => Err(Fault::wrong(declarator.name.span, format!("`{}` is not the type of a function", self.spell(ty)))),
        }
    }

    pub(in crate::check) fn deduce_written(
        &mut self,
        template: TemplateId,
        written: &[Written<'a>],
        span: Span,
    ) -> Result<FunctionId> {
        self.deduce(template, written, span, &|_, _, _| true)
    }

    /// `match_all` gets the patterns of the signature, and fills what the written arguments leave open.
    fn deduce(
        &mut self,
        template: TemplateId,
        written: &[Written<'a>],
        span: Span,
        match_all: &dyn Fn(&mut Self, &[Pattern], &mut Bindings) -> bool,
    ) -> Result<FunctionId> {
        let version = self.templates[template].declared.clone();
        let patterns = self.patterns(&version)?;
        let (mut explicit, scope) = self.leading_arguments(&version, written)?;
        let mut bindings = Bindings::new(version.parameters.len(), Strictness::Loose);
        bindings.explicit = explicit.len();
        bindings.packs =
            Some((0..version.parameters.len()).filter(|&index| version.parameters[index].is_pack).collect());
        // A pack that is written in part goes on with what is deduced.
        if let Some((last, Argument::Pack(items))) = explicit.iter_mut().enumerate().next_back() {
            let mut trial = Bindings { explicit: last, ..bindings.clone() };
            if match_all(self, &patterns, &mut trial)
                && let Some(Argument::Pack(all)) = trial.holes[last].as_ref().and_then(Pattern::as_argument)
            {
                *items = items.iter().chain(all.iter().skip(items.len())).cloned().collect();
                version.parameters[last]
                    .name
                    .inspect(|&name| self.scopes.replace(scope, name, explicit[last].entity()));
            }
        }
        if !match_all(self, &patterns, &mut bindings) {
            return Err(self.mismatch(&version, &bindings, span));
        }
        let arguments = self.finish_arguments(version.parameters, explicit, bindings, scope, span)?;
        let key = (template, arguments);
        match self.instances.get(&key) {
            Some(&Entity::Function(function)) => return Ok(function),
            Some(Entity::FailedFunction(fault)) => return Err(fault.clone()),
            _ => self.count_instance(span)?,
        }
        let declarator =
            version.subject.declarator().ok_or_else(|| Fault::wrong(span, "this is no function template"))?;
        let (home, origin) = (self.templates[template].home, Origin { template, arguments: key.1.clone() });
        let made = self.elsewhere(scope, span, |this| this.new_function(declarator, home, Some(origin)));
        let entity =
            made.as_ref().map_or_else(|fault| Entity::FailedFunction(fault.clone()), |&made| Entity::Function(made));
        self.instances.insert(key, entity);
        made
    }

    fn mismatch(&self, version: &Version<'a>, bindings: &Bindings, span: Span) -> Fault {
        let conflict = bindings.conflict.as_ref().and_then(|(index, second)| {
            let [first, second] = [bindings.holes.get(*index)?.as_ref()?, second].map(Pattern::as_argument);
            let name = self.name(version.parameters[*index].name?);
            Some(format!(
                "`{name}` would be both `{}` and `{}`",
                self.spell_argument(&first?),
                self.spell_argument(&second?)
            ))
        });
        Fault::wrong(
            span,
            conflict.unwrap_or_else(|| "the arguments do not have the form of its parameters".to_owned()),
        )
    }

    /// Adds deduced and default arguments to those that `scope` binds already.
    pub(super) fn finish_arguments(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        mut arguments: Vec<Argument>,
        bindings: Bindings,
        scope: ScopeId,
        span: Span,
    ) -> Result<Rc<[Argument]>> {
        for (parameter, filling) in parameters.iter().zip(bindings.holes).skip(arguments.len()) {
            let argument = match filling.as_ref().and_then(Pattern::as_argument) {
                Some(deduced) => Some(self.in_parameter_type(parameter, deduced, scope, span)?),
                None => self.default_argument(parameter, scope, span)?,
            };
            let argument = argument.ok_or_else(|| {
                Fault::wrong(
                    span,
                    format!("`{}` cannot be deduced", parameter.name.map_or("a parameter", |name| self.name(name))),
                )
            })?;
            self.bind_argument(scope, parameter, &argument);
            arguments.push(argument);
        }
        Ok(arguments.into())
    }

    fn in_parameter_type(
        &mut self,
        parameter: &'a TemplateParameter<'a>,
        deduced: Argument,
        scope: ScopeId,
        span: Span,
    ) -> Result<Argument> {
        match (parameter.kind, deduced) {
            (TemplateParameterKind::Value(written), Argument::Value(ty, value)) => {
                let value = Operand::value(self.constant_expr(value, ty, span), span);
                self.constant_argument(written, scope, &value)
            }
            (_, Argument::Pack(items)) => {
                let items = items.iter().map(|item| self.in_parameter_type(parameter, item.clone(), scope, span));
                items.collect::<Result<_>>().map(Argument::Pack)
            }
            (_, deduced) => Ok(deduced),
        }
    }

    fn match_operand(&mut self, pattern: &Pattern, operand: &Operand<'a>, bindings: &mut Bindings) -> bool {
        if !bindings.can_learn_from(pattern) {
            return true;
        }
        let Some(given) = self.deducible_type(operand) else {
            return self.match_list_operand(pattern, operand, bindings);
        };
        let Shape::Reference { to, is_rvalue } = &pattern.shape else {
            let given = self.decayed(given).plain();
            return self.matches(&pattern.unqualified(), &given.into(), bindings);
        };
        let given = if self.is_component(operand) { given.ty.plain() } else { given };
        let is_forwarding = *is_rvalue && matches!(to.shape, Shape::Hole(_)) && !to.qualifiers.is_const;
        if is_forwarding && operand.is_lvalue() {
            let reference = self.reference(given, false).plain();
            return self.matches(&to.unqualified(), &reference.into(), bindings);
        }
        self.matches(to, &given.placed().into(), bindings)
    }

    /// A list tells the element of an `initializer_list`, and the element and length of an array that is referred to.
    fn match_list_operand(&mut self, pattern: &Pattern, operand: &Operand<'a>, bindings: &mut Bindings) -> bool {
        let Form::List(items) = &operand.form else { return true };
        let to = if let Shape::Reference { to, .. } = &pattern.shape { to } else { pattern };
        let (element, length) = match &to.shape {
            Shape::Array { element, length } => (&**element, length),
            Shape::Instance(template, arguments)
                if let (&Shape::Template(template), [element]) = (&template.shape, &arguments[..])
                    && self.is_list_template(template) =>
            {
                (element, &None)
            }
            _ => return true,
        };
        let count = super::pattern::number_pattern(items.len() as i128);
        items.iter().all(|item| self.match_operand(element, item, bindings))
            && length.as_ref().is_none_or(|length| self.matches(length, &count, bindings))
    }

    fn deducible_type(&mut self, operand: &Operand<'a>) -> Option<Qualified> {
        if let Form::Functions(_) = operand.form {
            let address = self.only_function(operand).ok()?;
            return self.program.types.pointee(self.type_of(address));
        }
        let ty = self.operand_type(operand)?;
        // A class shows its bases only once it is complete.
        if let Some(class) = self.class_of(ty.ty) {
            _ = self.complete(class, operand.span);
        }
        Some(ty)
    }

    pub(in crate::check) fn deduce_auto(
        &mut self,
        written: &'a syntax::Type<'a>,
        operand: &Operand<'a>,
    ) -> Result<Qualified> {
        let mut bindings = Bindings::new(1, Strictness::Loose);
        let pattern = self.type_pattern(written)?;
        let deduced = match written.kind {
            TypeKind::DecltypeAuto => Some(self.type_by_category(operand)?),
            _ if self.match_operand(&pattern, operand, &mut bindings) => {
                bindings.holes[0].as_ref().and_then(Pattern::as_argument).and_then(|argument| argument.as_type())
            }
            _ => None,
        };
        let (Some(deduced), Some(name)) = (deduced, self.text.names.get("auto")) else {
            return Err(Fault::wrong(
                operand.span,
                format!("`auto` cannot be deduced from {}", self.describe(operand)),
            ));
        };
        let scope = self.scopes.open(ScopeKind::Block, self.scope);
        self.scopes.bind(scope, name, Entity::Type(deduced));
        self.within(scope, |this| this.resolve_type(written))
    }
}
