//! The bodies of functions.

mod constructors;
mod locals;
mod loops;
mod statements;
mod switch;

use lanescope_source::preprocess::Symbol;

use super::declare::{Formal, Receiver, signature_of};
use super::names::{Entity, ScopeKind};
use super::report::{again, with_step};
use super::{Checker, Progress};
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{Body, ExprId, FunctionId, LocalId, Qualified, Space, TypeId};
use crate::syntax::{Definition, Signature, StatementKind};
use crate::text::Span;

/// The state of the function that is being checked.
#[derive(Default)]
pub(super) struct Frame {
    pub function: Option<FunctionId>,
    /// The function that has needed the syntax in hand, if that is no part of one.
    client: Option<FunctionId>,
    pub this: Option<ExprId>,
    /// In a lambda, the address of its object. `this` is then what it has captured.
    pub closure: Option<ExprId>,
    pub is_unevaluated: bool,
    is_in_switch: bool,
    is_in_loop: bool,
    /// Those of statements, after each of which checking goes on.
    faults: Vec<Fault>,
}

impl Frame {
    pub(super) fn on_behalf_of(outer: &Self) -> Self {
        Self { client: outer.function.or(outer.client), ..Self::default() }
    }
}

impl<'a> Checker<'a> {
    /// Checks a function's body unless that is done. It still has none if it is not defined, or is being checked.
    pub(super) fn require_body(&mut self, function: FunctionId, span: Span) -> Result<()> {
        match &self.functions[function].progress {
            Progress::Done | Progress::Running => return Ok(()),
            Progress::Failed(fault) => return Err(again(fault, span)),
            Progress::Waiting => {}
        }
        self.note_first_use(function, span, self.frame.function.or(self.frame.client))?;
        if !self.find_definition(function, span)? {
            return Ok(());
        }
        let info = &mut self.functions[function];
        info.progress = Progress::Running;
        let outer = info.source.map_or(info.home, |(_, scope)| scope);
        let scope = self.scopes.open(ScopeKind::Block, outer);
        let faults = self.elsewhere(scope, span, |this| {
            this.frame.function = Some(function);
            let outcome = this.define_function(function);
            Ok(outcome.err().into_iter().chain(std::mem::take(&mut this.frame.faults)).collect::<Vec<_>>())
        })?;
        let mut gravest: Option<Fault> = None;
        for mut fault in faults {
            if fault.kind == FaultKind::Wrong {
                fault = self.with_instantiations(fault, function);
                self.error(fault.clone());
            }
            if gravest.as_ref().is_none_or(|known| fault.kind > known.kind) {
                gravest = Some(fault.hardened());
            }
        }
        self.functions[function].progress =
            gravest.as_ref().map_or(Progress::Done, |fault| Progress::Failed(fault.clone()));
        gravest.map_or(Ok(()), Err)
    }

    pub(super) fn note_first_use(&mut self, function: FunctionId, span: Span, user: Option<FunctionId>) -> Result<()> {
        if self.functions[function].first_use.is_some() || user == Some(function) {
            return Ok(());
        }
        let depth = if self.is_instance(function) { user.map_or(0, |user| self.functions[user].depth) + 1 } else { 0 };
        (self.functions[function].first_use, self.functions[function].depth) = (Some((span, user)), depth);
        match user {
            Some(user) if depth > crate::limits::INSTANTIATION_DEPTH => {
                Err(self.with_instantiations(super::too_deep(span), user))
            }
            _ => Ok(()),
        }
    }

    fn is_instance(&self, function: FunctionId) -> bool {
        self.functions[function].origin.is_some() || self.is_in_instance(self.functions[function].home)
    }

    pub(super) fn with_instantiations(&self, fault: Fault, function: FunctionId) -> Fault {
        self.uses_leading_to(function).take_while(|&(function, _)| self.is_instance(function)).fold(
            fault,
            |fault, (function, span)| {
                with_step(fault, span, || format!("in `{}`, instantiated here", self.spell_function(function)))
            },
        )
    }

    /// A function and the place of its first use, then the same for the function that used it, and so on.
    pub(super) fn uses_leading_to(&self, function: FunctionId) -> impl Iterator<Item = (FunctionId, Span)> {
        std::iter::successors(Some(function), |&function| self.functions[function].first_use?.1)
            .map_while(|function| Some((function, self.functions[function].first_use?.0)))
            .take(self.functions.len())
    }

    /// The definition of an instance may come after the declaration that it was made from.
    fn find_definition(&mut self, function: FunctionId, span: Span) -> Result<bool> {
        let is_defined =
            |this: &Self| !matches!(this.functions[function].definition(), Definition::None | Definition::Deleted);
        if !is_defined(self) {
            self.apply_outside_definitions(self.functions[function].home, span)?;
        }
        if let Some(origin) = self.functions[function].origin.clone().filter(|_| !is_defined(self)) {
            let version = self.templates[origin.template].defined.clone();
            let scope = self.argument_scope(version.parameters, version.scope, &origin.arguments);
            if let Some(declarator) = version.subject.declarator() {
                self.functions[function].source = Some((declarator, scope));
                self.apply_attributes(function, declarator);
            }
        }
        Ok(is_defined(self))
    }

    fn define_function(&mut self, function: FunctionId) -> Result<()> {
        let info = &self.functions[function];
        let (receiver, source, definition, span) =
            (info.receiver, info.source, info.definition(), self.program.functions[function].span);
        let object = match receiver {
            Receiver::None => None,
            Receiver::Method(class, qualifiers) => Some(Qualified { ty: self.classes[class].ty, qualifiers }),
            Receiver::Constructor(class, _) => Some(self.classes[class].ty.in_space(Space::Thread)),
        };
        let (mut parameters, mut statements) = (Vec::new(), Vec::new());
        if let Some(object) = object {
            let pointer = self.program.types.pointer(object);
            parameters.push(self.new_local(self.text.names.get("this").unwrap_or_default(), pointer));
            let holder = self.local_address(parameters[0], span);
            let this = self.load(holder, span);
            self.take_object(this, span);
        }
        if let Some((declarator, _)) = source {
            let signature = signature_of(declarator)?;
            let formals = self.formals(signature)?;
            formals.iter().try_for_each(|formal| self.require_complete(formal.ty.ty, formal.syntax.span))?;
            parameters.extend(self.bind_parameters(signature, &formals)?);
        }
        let (members, block) =
            if let Definition::Body { members, block } = definition { (members, Some(block)) } else { (&[][..], None) };
        match (receiver, self.frame.this, block) {
            (Receiver::Constructor(class, _), Some(this), _) => {
                self.initialize_members(class, this, members, span, &mut statements)?;
            }
            (.., None) => return Err(Fault::unsupported(span, "functions of this kind that are `= default`")),
            _ => {}
        }
        if let Some(&crate::syntax::Statement { kind: StatementKind::Block(list), .. }) = block {
            self.statements(list, &mut statements)?;
        }
        let result = *self.functions[function].result.get_or_insert(TypeId::VOID);
        if result != TypeId::VOID {
            self.require_complete(result, span)?;
        }
        if self.frame.faults.is_empty() {
            let may_contract = self.text.may_contract(block.map_or(span, |block| block.span));
            self.program.functions[function].body = Some(Body { parameters, statements, may_contract });
        }
        Ok(())
    }

    pub(super) fn bind_parameters(
        &mut self,
        signature: &'a Signature<'a>,
        formals: &[Formal<'a>],
    ) -> Result<Vec<LocalId>> {
        let (mut locals, mut formals) = (Vec::with_capacity(formals.len()), formals.iter().peekable());
        for parameter in signature.parameters {
            let mut items = Vec::new();
            while let Some(formal) = formals.next_if(|formal| std::ptr::eq(formal.syntax, parameter)) {
                let local = self.new_local(parameter.name.unwrap_or(Symbol::default()), formal.ty.ty);
                locals.push(local);
                items.push(Entity::Local { local, declared: formal.ty, owner: self.frame.function });
            }
            let entity =
                if parameter.is_pack { Some(Entity::Pack { items: items.into(), current: None }) } else { items.pop() };
            if let (Some(name), Some(entity)) = (parameter.name, entity) {
                self.enter(name, entity, parameter.span)?;
            }
        }
        Ok(locals)
    }
}
