//! Enters declarations into scopes.

mod classes;
mod enums;
mod fields;
mod functions;
mod namespaces;
mod special;
mod types;
mod variables;

use lanescope_source::preprocess::Symbol;

pub(super) use self::classes::ClassInfo;
pub(super) use self::enums::EnumInfo;
pub(super) use self::functions::{FunctionInfo, Receiver, signature_of};
pub(super) use self::types::{Formal, mentions_auto};
pub(super) use self::variables::VariableInfo;
use super::names::{Entity, Member, ScopeKind};
use super::{Checker, ScopeId};
use crate::fault::{Fault, FaultKind, Result};
use crate::program::{Statement, Type};
use crate::syntax::{Access, Declaration, DeclarationKind, Declarator, Expr, Role, TypeKind};
use crate::text::Span;

impl<'a> Checker<'a> {
    /// The declarations of a namespace. What we lack is kept under its name, to stop only what uses it.
    pub(super) fn declare_all(&mut self, declarations: &'a [Declaration<'a>]) -> Result<()> {
        for declaration in declarations {
            self.renew_budget();
            match self.declare(declaration, &mut Vec::new()) {
                Err(fault) if fault.kind == FaultKind::Limit => return Err(fault),
                Err(fault) if fault.kind == FaultKind::Wrong => self.error(fault),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn error(&mut self, fault: Fault) {
        let fault = self.with_suggestion(fault);
        self.report.add(&fault);
    }

    /// In a block, `code` gets what initializes the variables.
    pub(super) fn declare(&mut self, declaration: &'a Declaration<'a>, code: &mut Vec<Statement>) -> Result<()> {
        match declaration.kind {
            DeclarationKind::Declarators(declarators) => {
                // Later names are entered even after a fault, so that their uses add no errors.
                declarators.iter().map(|declarator| self.declarator(declarator, code)).fold(Ok(()), Result::and)
            }
            DeclarationKind::Type(ty) => self.declare_type(ty, code),
            DeclarationKind::Template { parameters, inner } => self.declare_template(parameters, inner),
            DeclarationKind::Instantiation(inner) => self.declare_instantiation(inner),
            DeclarationKind::Namespace { name, is_inline, members } => {
                let scope = self.namespace(name, is_inline, declaration.span)?;
                self.within(scope, |this| this.declare_all(members))
            }
            DeclarationKind::NamespaceAlias { name, target } => {
                let target = self.namespace_named(target)?;
                self.enter(name, Entity::Namespace(target), declaration.span)
            }
            DeclarationKind::UsingNamespace(path) => self.use_namespace(path),
            DeclarationKind::Using(path) => self.use_name(path),
            DeclarationKind::StaticAssert { condition, message } => self.static_assert(condition, message),
            DeclarationKind::Bindings { ty, names, value } => self.declare_bindings(ty, names, value, code),
            DeclarationKind::Access(_) | DeclarationKind::FriendType => {
                if let ScopeKind::Class(class) = self.scopes[self.home()].kind {
                    match declaration.kind {
                        DeclarationKind::Access(access) => self.classes[class].access = access,
                        _ => self.classes[class].has_friends = true,
                    }
                }
                Ok(())
            }
        }
    }

    pub(super) fn declarator(&mut self, declarator: &'a Declarator<'a>, code: &mut Vec<Statement>) -> Result<()> {
        let is_function = !declarator.specifiers.is_typedef && matches!(declarator.ty.kind, TypeKind::Function(_));
        let outcome = match self.scopes[self.home()].kind {
            _ if declarator.specifiers.is_typedef => self.declare_alias(declarator),
            _ if is_function => self.declare_function(declarator),
            ScopeKind::Block => self.declare_local(declarator, None, code),
            ScopeKind::Class(class) if !declarator.specifiers.is_static && declarator.name.segments.len() == 1 => {
                self.declare_field(class, declarator)
            }
            _ => self.declare_variable(declarator),
        };
        if let (Err(fault), [segment]) = (&outcome, declarator.name.segments) {
            let fault = fault.clone();
            match self.scopes[self.home()].kind {
                ScopeKind::Class(class) if declarator.role == Role::Constructor => {
                    let member = self.member(Entity::FailedFunction(fault), segment.span);
                    self.classes[class].constructors.push(member);
                }
                _ if is_function => {
                    self.add_member(self.home(), segment.name, Entity::FailedFunction(fault), segment.span);
                }
                _ => self.enter_failure(segment.name, fault, segment.span),
            }
        }
        outcome
    }

    fn declare_alias(&mut self, declarator: &'a Declarator<'a>) -> Result<()> {
        let (ty, name) = (self.resolve_type(declarator.ty)?, declarator.name.last());
        if self.attribute(declarator.attributes, "aligned").is_some() {
            return Err(Fault::unsupported(name.span, "aliases with an alignment"));
        }
        let ty = ty.with_type(self.with_vector_attribute(ty.ty, declarator.attributes)?);
        // An unnamed type goes by the name of its first alias.
        let own_name = match *self.ty(ty.ty) {
            Type::Class(class) => Some(&mut self.program.types.classes[class].name),
            Type::Enum(id) => Some(&mut self.enums[id].name),
            _ => None,
        };
        if let Some(own_name) = own_name.filter(|own_name| **own_name == Symbol::default()) {
            *own_name = name.name;
        }
        let is_repeat =
            |member: &Member| matches!(member.entity, Entity::Type(known) if known == ty) && member.span.is_some();
        if self.scopes.own(self.home(), name.name).iter().any(is_repeat) {
            return Ok(());
        }
        self.enter(name.name, Entity::Type(ty), name.span)
    }

    fn static_assert(&mut self, condition: &'a Expr<'a>, message: Option<&[u8]>) -> Result<()> {
        let holds = match self.constant_condition(condition) {
            Err(fault) if fault.kind == FaultKind::Unsupported && self.frame.function.is_none() => {
                if self.checks_all {
                    self.report.warn(Fault::wrong(
                        condition.span,
                        format!("this assertion is not checked: {}", fault.message),
                    ));
                }
                true
            }
            holds => holds?,
        };
        if holds {
            return Ok(());
        }
        let message = message
            .map(String::from_utf8_lossy)
            .map_or_else(String::new, |message| format!(": {}", message.escape_debug()));
        Err(Fault::wrong(condition.span, format!("the static assertion fails{message}")))
    }

    pub(super) fn home(&self) -> ScopeId {
        self.scopes.home(self.scope)
    }

    /// Declares a name that is no function, and must be new to the scope. A class may share its name with a variable.
    pub(super) fn enter(&mut self, name: Symbol, entity: Entity, span: Span) -> Result<()> {
        let home = self.home();
        let is_class = |entity: &Entity| match *entity {
            Entity::Type(ty) => match *self.ty(ty.ty) {
                Type::Class(class) => self.program.types.classes[class].name == name,
                Type::Enum(id) => self.enums[id].name == name,
                _ => false,
            },
            _ => false,
        };
        let is_type = |entity: &Entity| matches!(entity, Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_));
        let may_share = |old: &Entity| is_class(old) && !is_type(&entity) || is_class(&entity) && !is_type(old);
        let head = self.scopes[home].parent.filter(|_| self.scopes[home].is_controlled);
        let rivals = std::iter::once(home).chain(head).flat_map(|scope| self.scopes.own(scope, name));
        let clash = rivals.filter(|old| !may_share(&old.entity)).find_map(|old| old.span);
        if let Some(earlier) = clash.filter(|&earlier| self.text.is_users(earlier)) {
            return Err(self.redeclared(name, span, earlier));
        }
        self.add_member(home, name, entity, span);
        Ok(())
    }

    pub(super) fn enter_failure(&mut self, name: Symbol, fault: Fault, span: Span) {
        if self.scopes.own(self.home(), name).iter().all(|member| member.span.is_none()) {
            self.add_member(self.home(), name, Entity::Failed(fault), span);
        }
    }

    pub(super) fn add_member(&mut self, scope: ScopeId, name: Symbol, entity: Entity, span: Span) {
        let member = self.member(entity, span);
        let restriction = member.restriction.filter(|_| scope == self.home());
        self.scopes.add(scope, name, Member { restriction, ..member });
    }

    fn member(&self, entity: Entity, span: Span) -> Member {
        let restriction = match self.scopes[self.home()].kind {
            ScopeKind::Class(class) => Some((self.classes[class].access, class)),
            _ => None,
        };
        Member { entity, span: Some(span), restriction: restriction.filter(|&(access, _)| access != Access::Public) }
    }

    pub(super) fn redeclared(&self, name: Symbol, span: Span, earlier: Span) -> Fault {
        Fault::wrong(span, format!("`{}` is already declared in this scope", self.name(name)))
            .with_place(earlier, "here")
    }

    pub(super) fn redefined(&self, name: Symbol, span: Span, earlier: Span) -> Fault {
        Fault::wrong(span, format!("`{}` is already defined", self.name(name))).with_place(earlier, "here")
    }
}
