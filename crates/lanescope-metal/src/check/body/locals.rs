//! Variables that are declared in a function.

use lanescope_source::preprocess::Symbol;

use crate::check::Checker;
use crate::check::convert::Start;
use crate::check::declare::mentions_auto;
use crate::check::expr::Operand;
use crate::check::names::Entity;
use crate::fault::{Fault, Result};
use crate::program::{ExprId, ExprKind, Global, Initial, LocalId, Qualified, Space, Statement, Type};
use crate::syntax::{self, Declarator, Definition, Expr};
use crate::text::Span;

impl<'a> Checker<'a> {
    /// The type of a variable. Its initializer, for which `given` stands in, is checked here only to deduce `auto`.
    pub(in crate::check) fn declared_object(
        &mut self,
        declarator: &'a Declarator<'a>,
        given: Option<Operand<'a>>,
    ) -> Result<(Qualified, Option<Start<'a>>)> {
        let stated = if mentions_auto(declarator.ty) { None } else { Some(self.resolve_type(declarator.ty)?) };
        let given = given.map(Start::Copy);
        let start = if stated.is_some() { given } else { self.start_of(declarator, given)? };
        let mut declared = match (stated, start.as_ref().and_then(Start::only_operand)) {
            (Some(stated), _) => stated,
            (None, Some(operand)) => self.deduce_auto(declarator.ty, operand)?,
            (None, None) => {
                return Err(Fault::wrong(declarator.name.span, "`auto` needs one value to be deduced from"));
            }
        };
        declared.qualifiers.is_const |=
            declarator.specifiers.is_constexpr && !matches!(self.ty(declared.ty), Type::Reference { .. });
        Ok((declared, start))
    }

    pub(in crate::check) fn start_of(
        &mut self,
        declarator: &'a Declarator<'a>,
        known: Option<Start<'a>>,
    ) -> Result<Option<Start<'a>>> {
        match (known, declarator.definition) {
            (None, Definition::Value(initializer)) => self.start(initializer).map(Some),
            (known, _) => Ok(known),
        }
    }

    pub(in crate::check) fn declare_local(
        &mut self,
        declarator: &'a Declarator<'a>,
        given: Option<Operand<'a>>,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let (name, span) = (declarator.name.last().name, declarator.name.span);
        let (declared, start) = self.declared_object(declarator, given)?;
        match declared.space() {
            Space::Threadgroup => self.declare_threadgroup(declarator, declared, start, code),
            Space::Device => {
                Err(Fault::wrong(span, "a variable cannot be in `device` memory, but a pointer to it can"))
            }
            space if space == Space::Constant || declarator.specifiers.is_static => {
                let start = self.start_of(declarator, start)?;
                let made = self.define_constant(declarator, declared, start)?;
                self.declare_made_variable(declarator, made)
            }
            _ => {
                // The name is in scope in its own initializer.
                let (local, owner) = (self.new_local(name, declared.ty), self.frame.function);
                self.enter(name, Entity::Local { local, declared, owner }, span)?;
                let outcome = self
                    .start_of(declarator, start)
                    .and_then(|start| self.define_local(local, declarator, declared, start, code));
                let entity = match &outcome {
                    &Ok(declared) => Entity::Local { local, declared, owner },
                    Err(fault) => Entity::Failed(fault.clone()),
                };
                self.scopes.replace(self.home(), name, entity);
                outcome.map(drop)
            }
        }
    }

    /// Returns its type, in which an array has got its length.
    fn define_local(
        &mut self,
        local: LocalId,
        declarator: &'a Declarator<'a>,
        declared: Qualified,
        start: Option<Start<'a>>,
        code: &mut Vec<Statement>,
    ) -> Result<Qualified> {
        let span = declarator.name.span;
        if start.is_none() {
            self.check_may_be_unset(declared, declarator.name.last().name, span)?;
        }
        let has_value = start.is_some() || declarator.specifiers.is_constexpr;
        let value = has_value.then(|| self.initial_value(declared.ty, start, span)).transpose()?;
        let declared = declared.with_type(value.map_or(declared.ty, |value| self.completed_type(declared.ty, value)));
        self.require_complete(declared.ty, span)?;
        self.program.locals[local].ty = self.held(declared.ty);
        let address = self.address_node(ExprKind::Local(local), declared, span);
        code.push(Statement::Declare(local));
        match value {
            Some(value) => {
                let value = self.known_value(local, declarator, declared, value)?;
                code.push(Statement::Expr(self.initialize(address, value, span)));
            }
            None => self.default_initialize(address, span, code)?,
        }
        Ok(declared)
    }

    pub(super) fn check_may_be_unset(&self, declared: Qualified, name: Symbol, span: Span) -> Result<()> {
        if declared.qualifiers.is_const && self.class_of(self.innermost_element(declared.ty)).is_none() {
            return Err(Fault::wrong(span, format!("`{}` is `const`, so it needs an initializer", self.name(name))));
        }
        Ok(())
    }

    /// Lets constant expressions read a `constexpr` variable, or a `const` number that has a constant value.
    fn known_value(
        &mut self,
        local: LocalId,
        declarator: &Declarator<'_>,
        declared: Qualified,
        value: ExprId,
    ) -> Result<ExprId> {
        let is_number = matches!(self.ty(declared.ty), Type::Scalar(_) | Type::Enum(_));
        let is_fixed = is_number && declared.qualifiers.is_const && !declared.qualifiers.is_volatile;
        if !declarator.specifiers.is_constexpr && !is_fixed {
            return Ok(value);
        }
        let constant =
            if declarator.specifiers.is_constexpr { Some(self.constant(value)?) } else { self.constant_if_any(value) };
        let Some(constant) = constant else { return Ok(value) };
        let class = self.class_of(self.innermost_element(declared.ty));
        let may_change = class.is_some_and(|class| self.classes[class].has_mutable_part);
        self.program.locals[local].value = (!may_change).then(|| constant.clone());
        Ok(self.constant_expr(constant, self.type_of(value), declarator.name.span))
    }

    /// It has no constructor run. An initializer is a store by every thread.
    fn declare_threadgroup(
        &mut self,
        declarator: &'a Declarator<'a>,
        declared: Qualified,
        start: Option<Start<'a>>,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let (name, span) = (declarator.name.last().name, declarator.name.span);
        if !self.frame.function.is_some_and(|function| self.functions[function].is_kernel) {
            return Err(Fault::wrong(span, "only a kernel can declare a `threadgroup` variable")
                .with_note("pass a pointer to it instead"));
        }
        self.require_complete(declared.ty, span)?;
        let global = self.program.globals.push(Global {
            name,
            ty: declared.ty,
            space: Space::Threadgroup,
            initial: Initial::None,
            span,
        });
        if let Some(start) = self.start_of(declarator, start)? {
            let value = self.initial_value(declared.ty, Some(start), span)?;
            let address = self.address_node(ExprKind::Global(global), declared, span);
            code.push(Statement::Expr(self.store(address, value, span)));
        }
        self.declare_made_variable(declarator, (global, declared))
    }

    /// Declares a reference to what is at an address.
    pub(in crate::check) fn declare_alias_of(
        &mut self,
        name: Symbol,
        address: ExprId,
        span: Span,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let declared = self.reference(self.pointee_of(address), false).plain();
        let local = self.new_local(name, declared.ty);
        let holder = self.local_address(local, span);
        code.extend([Statement::Declare(local), Statement::Expr(self.store(holder, address, span))]);
        self.enter(name, Entity::Local { local, declared, owner: self.frame.function }, span)
    }

    /// Evaluates an address once, for later statements.
    pub(super) fn pinned(&mut self, address: ExprId, span: Span, code: &mut Vec<Statement>) -> ExprId {
        if matches!(self.program.exprs[address].kind, ExprKind::Local(_) | ExprKind::Global(_)) {
            return address;
        }
        let holder = self.temporary(self.type_of(address), span);
        code.push(Statement::Expr(self.store(holder, address, span)));
        self.load(holder, span)
    }

    pub(in crate::check) fn declare_bindings(
        &mut self,
        ty: &'a syntax::Type<'a>,
        names: &[(Symbol, Span)],
        value: &'a Expr<'a>,
        code: &mut Vec<Statement>,
    ) -> Result<()> {
        let (source, span) = (self.expr(value)?, value.span);
        let whole = if matches!(ty.kind, syntax::TypeKind::Reference { .. }) {
            let reference = self.deduce_auto(ty, &source)?.ty;
            let address = self.implicitly(&source, reference)?;
            let pointer = self.held(reference);
            self.retyped(address, pointer)
        } else {
            let copy = self.copy(&source)?;
            self.materialize(copy)
        };
        let (whole, ty) = (self.pinned(whole, span, code), self.pointee_of(whole).ty);
        let parts = match self.ty(ty).clone() {
            Type::Class(class) if self.complete(class, span)? => {
                self.parts(whole, span)?.split_off(self.classes[class].bases.len())
            }
            Type::Array { .. } => self.parts(whole, span)?,
            Type::Vector { length, .. } => (0..length).map(|lane| self.lane(whole, lane, span)).collect(),
            _ => Vec::new(),
        };
        if parts.len() != names.len() {
            return Err(Fault::wrong(
                span,
                format!("`{}` has {} parts, not {}", self.spell(ty), parts.len(), names.len()),
            ));
        }
        names.iter().zip(parts).try_for_each(|(&(name, span), part)| {
            let part = self.stored(part, false, span);
            let address = self.address(&part)?;
            self.declare_alias_of(name, address, span, code)
        })
    }
}
