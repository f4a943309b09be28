//! Lambdas. Each is an object of a class of its own, with a field for each capture.
//!
//! A body is checked only when it is called, long after the class is laid out. So `[=]` and `[&]` capture every variable
//! that a token of the body might name.

use std::rc::Rc;

use lanescope_source::preprocess::{Punct, Symbol, TokenKind};
use rustc_hash::FxHashSet;

use super::{Form, Functions, Operand};
use crate::check::names::{Entity, ScopeKind, Wanted};
use crate::check::report::survive;
use crate::check::{Checker, Progress};
use crate::fault::{Fault, Result};
use crate::program::{ClassId, ExprId, ExprKind, LocalId, Qualified, Qualifiers, Type};
use crate::syntax::{Capture, CaptureMode, Lambda, Segment};
use crate::text::Span;

#[derive(Clone, Copy)]
pub(in crate::check) struct Closure<'a> {
    syntax: &'a Lambda<'a>,
    /// The field that holds `this`, or a copy of its object.
    this: Option<u32>,
}

/// A closure under construction.
struct Captured {
    class: ClassId,
    /// One for each field.
    values: Vec<ExprId>,
}

impl<'a> Checker<'a> {
    pub(super) fn lambda(&mut self, syntax: &'a Lambda<'a>, span: Span) -> Result<ExprId> {
        let names = self.scopes.open(ScopeKind::Block, self.scope);
        let class = self.new_class(syntax.name, names, None);
        let (mut captured, mut this) = (Captured { class, values: Vec::new() }, None);
        let mut seen = FxHashSet::default();
        for capture in syntax.captures {
            if !seen.insert(capture.name) {
                return Err(Fault::wrong(capture.span, "this is captured already"));
            }
            match capture.name {
                Some(name) => {
                    let entity = self.stated_capture(name, capture, &mut captured)?;
                    self.scopes.bind(names, name, entity);
                }
                None => this = Some(self.capture_this(capture.mode, capture.span, &mut captured)?),
            }
        }
        if let Some(mode) = syntax.default {
            seen.extend(syntax.signature.parameters.iter().map(|parameter| parameter.name));
            for (name, at) in self.names_in(syntax.body.span).filter(|&(name, _)| seen.insert(Some(name))) {
                self.check_budget(at)?;
                if let Some(entity) = self.variable_named(name, span) {
                    let outcome = survive(self.capture_variable(entity, mode, name, at, &mut captured))?;
                    self.scopes.bind(names, name, outcome.unwrap_or_else(Entity::Failed));
                }
            }
            if this.is_none() && self.frame.this.is_some() {
                this = Some(self.capture_this(CaptureMode::Reference, span, &mut captured)?);
            }
        }
        self.lay_out(class, &[], span)?;
        let info = &mut self.classes[class];
        (info.closure, info.progress) = (Some(Closure { syntax, this }), Progress::Done);
        (info.is_aggregate, info.has_fixed_part) = (false, true);
        let (scope, ty) = (info.scope, info.ty);
        self.elsewhere(scope, span, |this| this.declare(syntax.method, &mut Vec::new()))?;
        Ok(self.node(ExprKind::Compose(captured.values), ty, span))
    }

    /// The names that are neither members nor qualified.
    fn names_in(&self, span: Span) -> impl Iterator<Item = (Symbol, Span)> + use<'a> {
        let pairs = self.text.tokens[span.first as usize..=span.last as usize].windows(2);
        pairs.zip(span.first + 1..).filter_map(|(pair, at)| {
            let is_plain = ![Punct::Dot, Punct::Arrow, Punct::ColonColon].iter().any(|&punct| pair[0].is(punct));
            (is_plain && pair[1].kind == TokenKind::Identifier).then_some((pair[1].symbol, Span::at(at)))
        })
    }

    /// A variable in thread memory, or a pack of them.
    fn variable_named(&mut self, name: Symbol, at: Span) -> Option<Entity> {
        let is_variable = |entity: &Entity| matches!(entity, Entity::Local { .. } | Entity::Capture { .. });
        let entity = self.lookup(name, at.first, Wanted::Anything).into_iter().next()?.entity;
        let is_pack = matches!(&entity, Entity::Pack { items, .. } if items.iter().all(is_variable));
        (is_pack || is_variable(&entity)).then_some(entity)
    }

    /// A constant, and an object that holds nothing, are the same in every function. So they stay fit for constants.
    pub(super) fn needs_capture(&self, local: LocalId) -> bool {
        let local = &self.program.locals[local];
        let is_empty = |class| self.is_empty(class) && !self.classes[class].copies_by_call;
        local.value.is_none() && !self.class_of(local.ty).is_some_and(is_empty)
    }

    fn stated_capture(&mut self, name: Symbol, capture: &Capture<'a>, captured: &mut Captured) -> Result<Entity> {
        let Capture { mode, span, .. } = *capture;
        if let Some(value) = capture.value {
            let mut operand = self.expr(value)?;
            if mode == CaptureMode::Copy && self.class_of(self.bare_type(&operand)).is_none() {
                operand = Operand::value(self.value(&operand)?, operand.span);
            }
            let field = self.capture(&operand, mode, name, captured)?;
            self.classes[captured.class].fields[field as usize].declared.qualifiers = Qualifiers::default();
            return Ok(Entity::Capture { class: captured.class, field, original: None });
        }
        if let Some(entity) = self.variable_named(name, span) {
            return self.capture_variable(entity, mode, name, span, captured);
        }
        match self.lookup(name, span.first, Wanted::Anything).into_iter().next().map(|member| member.entity) {
            // A kernel's `threadgroup` variables are in reach of all its lambdas.
            Some(entity @ Entity::Variable(_)) if mode == CaptureMode::Reference => Ok(entity),
            Some(Entity::Failed(fault)) => Err(fault),
            Some(_) => Err(Fault::wrong(span, format!("`{}` is no variable in thread memory", self.name(name)))),
            None => Err(self.undeclared(None, name, span)),
        }
    }

    fn capture_variable(
        &mut self,
        entity: Entity,
        mode: CaptureMode,
        name: Symbol,
        span: Span,
        captured: &mut Captured,
    ) -> Result<Entity> {
        match entity {
            Entity::Local { local, .. } if !self.needs_capture(local) => Ok(entity),
            Entity::Pack { items, current } => {
                let items = items.iter().map(|item| self.capture_variable(item.clone(), mode, name, span, captured));
                Ok(Entity::Pack { items: items.collect::<Result<_>>()?, current })
            }
            _ => {
                let operand =
                    self.entity_operand(entity.clone(), &Segment { name, arguments: None, converts_to: None, span })?;
                let field = self.capture(&operand, mode, name, captured)?;
                Ok(Entity::Capture { class: captured.class, field, original: Some(Rc::new(entity)) })
            }
        }
    }

    fn capture_this(&mut self, mode: CaptureMode, span: Span, captured: &mut Captured) -> Result<u32> {
        let this = self.this(span).ok_or_else(|| Fault::wrong(span, "`this` is used outside a method"))?;
        self.capture(&Operand::place(this, span), mode, Symbol::default(), captured)
    }

    /// Adds a field, and returns its index.
    fn capture(
        &mut self,
        operand: &Operand<'a>,
        mode: CaptureMode,
        name: Symbol,
        captured: &mut Captured,
    ) -> Result<u32> {
        let own = self.operand_type(operand).unwrap_or(self.bare_type(operand).plain());
        let (declared, value) = match mode {
            CaptureMode::Copy => {
                let qualifiers = Qualifiers { space: None, ..own.qualifiers };
                (Qualified { qualifiers, ..own }, self.copy(operand)?)
            }
            CaptureMode::Reference => {
                let reference = self.reference(own.placed(), false);
                (reference.plain(), self.implicitly(operand, reference)?)
            }
        };
        let field = self.add_capture(captured.class, name, declared, operand.span)?;
        captured.values.push(value);
        Ok(field)
    }

    /// Starts a function that has an object.
    pub(in crate::check) fn take_object(&mut self, object: ExprId, span: Span) {
        let Some(closure) = self.class_of(self.pointee_of(object).ty).and_then(|class| self.classes[class].closure)
        else {
            self.frame.this = Some(object);
            return;
        };
        self.frame.closure = Some(object);
        self.frame.this = closure.this.map(|index| {
            let field = self.field(object, index, span);
            if matches!(self.ty(self.pointee_of(field).ty), Type::Reference { .. }) {
                self.load(field, span)
            } else {
                field
            }
        });
    }

    /// The function that a lambda with no captures converts to.
    pub(in crate::check) fn function_of_lambda(&mut self, operand: &Operand<'a>) -> Result<Option<Operand<'a>>> {
        let Some(info) = self.class_of(self.bare_type(operand)).map(|class| &self.classes[class]) else {
            return Ok(None);
        };
        let Some(declaration) = info.closure.and_then(|closure| closure.syntax.function) else { return Ok(None) };
        let (scope, span, name) = (info.scope, operand.span, self.text.names.get("__invoke").unwrap_or_default());
        if self.scopes.own(scope, name).is_empty() {
            self.elsewhere(scope, span, |this| this.declare(declaration, &mut Vec::new()))?;
        }
        let found = self.scopes.own(scope, name).into();
        Ok(Some(Operand {
            form: Form::Functions(Rc::new(Functions { name, found, written: None, object: None })),
            span,
        }))
    }
}
