//! Variables outside thread memory: constants, function constants and threadgroup variables.

use crate::check::constants::Unknown;
use crate::check::convert::Start;
use crate::check::names::{Entity, ScopeKind};
use crate::check::report::{again, with_step};
use crate::check::{Checker, Progress, ScopeId, VariableId};
use crate::fault::{Fault, Result};
use crate::program::{Global, GlobalId, Initial, Qualified, Space, Type};
use crate::syntax::{Attribute, Declarator, Definition};
use crate::text::Span;

pub(in crate::check) struct VariableInfo<'a> {
    /// The definition if there is one, else a declaration.
    declarator: &'a Declarator<'a>,
    scope: ScopeId,
    progress: Progress,
    made: Option<(GlobalId, Qualified)>,
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_variable(&mut self, declarator: &'a Declarator<'a>) -> Result<()> {
        let (name, span) = (declarator.name.last().name, declarator.name.span);
        let named_home = self.qualifier(declarator.name)?;
        let home = named_home.unwrap_or(self.home());
        let scope = if self.home() == home { self.scope } else { home };
        let earlier = self.scopes.own(home, name).iter().find_map(|member| match member.entity {
            Entity::Variable(id) => Some(id),
            _ => None,
        });
        let has_value = |declarator: &Declarator<'_>| matches!(declarator.definition, Definition::Value(_));
        let id = match earlier {
            Some(id) if named_home.is_some() || self.variables[id].declarator.specifiers.is_extern => {
                if has_value(declarator) {
                    self.variables[id] = VariableInfo { declarator, scope, progress: Progress::Waiting, made: None };
                }
                id
            }
            None if named_home.is_some() => return Err(self.not_a_member(home, declarator)),
            _ => {
                let id = self.new_variable(declarator, scope);
                self.enter(name, Entity::Variable(id), span)?;
                id
            }
        };
        // A launch may set any function constant, and a type that is defined here may be named later.
        let is_member = self.is_class_scope(self.home());
        let is_due = self.checks_all && !is_member && !declarator.specifiers.is_extern && self.text.is_users(span);
        if is_due
            || self.attribute(declarator.attributes, "function_constant").is_some()
            || declarator.ty.defines_type()
        {
            self.variable(id, span)?;
        }
        Ok(())
    }

    pub(in crate::check) fn new_variable(&mut self, declarator: &'a Declarator<'a>, scope: ScopeId) -> VariableId {
        self.variables.push(VariableInfo { declarator, scope, progress: Progress::Waiting, made: None })
    }

    /// Checks a variable at its first use.
    pub(in crate::check) fn variable(&mut self, id: VariableId, span: Span) -> Result<(GlobalId, Qualified)> {
        if let (Progress::Waiting, Definition::None) =
            (&self.variables[id].progress, self.variables[id].declarator.definition)
        {
            self.apply_outside_definitions(self.variables[id].scope, span)?;
        }
        let VariableInfo { declarator, scope, made, .. } = self.variables[id];
        match (&self.variables[id].progress, made) {
            (_, Some(made)) => return Ok(made),
            (Progress::Failed(fault), _) => return Err(again(fault, span)),
            (Progress::Running, _) => {
                return Err(Fault::wrong(
                    span,
                    format!("`{}` is used in its own initializer", self.name(declarator.name.last().name)),
                ));
            }
            _ => self.variables[id].progress = Progress::Running,
        }
        let outcome = self
            .elsewhere(scope, span, |this| {
                let (declared, start) = this.declared_object(declarator, None)?;
                let start = this.start_of(declarator, start)?;
                this.define_constant(declarator, declared, start)
            })
            .map_err(Fault::hardened);
        match &outcome {
            Ok(made) => self.variables[id].made = Some(*made),
            Err(fault) => self.variables[id].progress = Progress::Failed(fault.clone()),
        }
        let is_instance = self.within(scope, |this| this.is_in_template());
        outcome.map_err(|fault| match () {
            () if span == declarator.name.span => fault,
            () if is_instance => {
                with_step(fault, span, || format!("in `{}`, instantiated here", self.name(declarator.name.last().name)))
            }
            () => again(&fault, span),
        })
    }

    /// Enters a variable that a function has made.
    pub(in crate::check) fn declare_made_variable(
        &mut self,
        declarator: &'a Declarator<'a>,
        made: (GlobalId, Qualified),
    ) -> Result<()> {
        let id = self.variables.push(VariableInfo {
            declarator,
            scope: self.scope,
            progress: Progress::Done,
            made: Some(made),
        });
        self.enter(declarator.name.last().name, Entity::Variable(id), declarator.name.span)
    }

    pub(in crate::check) fn define_constant(
        &mut self,
        declarator: &'a Declarator<'a>,
        declared: Qualified,
        start: Option<Start<'a>>,
    ) -> Result<(GlobalId, Qualified)> {
        let (name, span) = (declarator.name.last().name, declarator.name.span);
        let is_local = self.scopes[self.home()].kind == ScopeKind::Block;
        let is_constant = declarator.specifiers.is_constexpr || is_local && declared.qualifiers.is_const;
        let space = declared.qualifiers.space;
        if space != Some(Space::Constant) && !(space.is_none() && is_constant) {
            let place = if is_local { "a static variable" } else { "a variable outside a function" };
            let note =
                if matches!(self.ty(declared.ty), Type::Pointer(_)) { "after the `*`" } else { "before its type" };
            return Err(Fault::wrong(span, format!("{place} must be in the `constant` address space"))
                .with_note(format!("write `constant` {note}")));
        }
        let (ty, initial) = if let Some(attribute) = self.attribute(declarator.attributes, "function_constant") {
            if start.is_some() || self.program.types.lanes(declared.ty).is_none() {
                return Err(Fault::wrong(span, "a function constant is a scalar or a vector, and has no initializer"));
            }
            (declared.ty, Initial::FunctionConstant(self.function_constant_index(attribute)?))
        } else {
            if start.is_none() && self.class_of(self.innermost_element(declared.ty)).is_none() {
                return Err(Fault::wrong(span, format!("the constant `{}` needs an initializer", self.name(name))));
            }
            let value = self.initial_value(declared.ty, start, span)?;
            let initial = match self.try_constant(value)? {
                Ok(constant) => Initial::Constant(constant),
                Err(Unknown::Variable(fault)) if declarator.specifiers.is_constexpr || is_local => return Err(fault),
                Err(_) => Initial::Computed(value),
            };
            (self.completed_type(declared.ty, value), initial)
        };
        let global = self.program.globals.push(Global { name, ty, space: Space::Constant, initial, span });
        Ok((global, ty.in_space(Space::Constant)))
    }

    fn function_constant_index(&mut self, attribute: &'a Attribute<'a>) -> Result<u32> {
        let number = self.attribute_number(attribute)?;
        let index = u16::try_from(number).map_err(|_| {
            Fault::wrong(attribute.span, format!("the index of a function constant is 0 to 65535, not {number}"))
        })?;
        if let Some(earlier) = self.function_constants.insert(index, attribute.span) {
            return Err(Fault::wrong(attribute.span, format!("function constant {index} is taken"))
                .with_place(earlier, "by this"));
        }
        Ok(index.into())
    }
}
