//! The declarations of functions. Their bodies wait until they are needed.

use std::rc::Rc;

use lanescope_source::preprocess::Symbol;

use super::mentions_auto;
use crate::check::names::{Entity, Member, ScopeKind};
use crate::check::template::Origin;
use crate::check::{Checker, Progress, ScopeId};
use crate::fault::{Fault, Result};
use crate::program::{ClassId, Function, FunctionId, Inlining, Qualifiers, Space, TypeId};
use crate::syntax::{Declarator, Definition, Expr, Role, Signature, Specifiers, StatementKind};
use crate::text::Span;

pub(in crate::check) struct FunctionInfo<'a> {
    pub home: ScopeId,
    pub receiver: Receiver,
    pub parameters: Rc<[TypeId]>,
    /// For each parameter, its default and where that was written.
    pub defaults: Vec<Option<(&'a Expr<'a>, ScopeId)>>,
    /// None while `auto` is not yet deduced.
    pub result: Option<TypeId>,
    /// The definition if there is one, else a declaration, and where it was written. An implicit constructor has none.
    pub source: Option<(&'a Declarator<'a>, ScopeId)>,
    pub specifiers: Specifiers,
    pub is_kernel: bool,
    pub origin: Option<Origin>,
    pub progress: Progress,
    /// The first use, and the function that it is in.
    pub first_use: Option<(Span, Option<FunctionId>)>,
    /// The instantiations that lead to it.
    pub depth: u32,
}

/// The object that a function takes before its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Receiver {
    None,
    /// The qualifiers have an address space.
    Method(ClassId, Qualifiers),
    Constructor(ClassId, Space),
}

impl<'a> FunctionInfo<'a> {
    pub(in crate::check) fn definition(&self) -> Definition<'a> {
        self.source.map_or(Definition::Default, |(declarator, _)| declarator.definition)
    }

    pub(in crate::check) fn is_conversion(&self) -> bool {
        self.source.is_some_and(|(declarator, _)| declarator.name.last().converts_to.is_some())
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_function(&mut self, declarator: &'a Declarator<'a>) -> Result<()> {
        let outcome = self.declare_plain_function(declarator);
        if self.stage(declarator).is_some() && !matches!(declarator.definition, Definition::None) {
            self.add_kernel(declarator, outcome.clone().transpose())?;
        }
        outcome.map(drop)
    }

    fn declare_plain_function(&mut self, declarator: &'a Declarator<'a>) -> Result<Option<FunctionId>> {
        let span = declarator.name.span;
        if declarator.specifiers.is_virtual {
            return Err(Fault::wrong(span, "Metal has no virtual functions"));
        }
        if declarator.role == Role::Destructor {
            return match declarator.definition {
                Definition::Default => Ok(None),
                Definition::Body { block, .. } if matches!(block.kind, StatementKind::Block([])) => Ok(None),
                _ => self.fail_class(Fault::unsupported(span, "destructors")),
            };
        }
        let (home, scope) = self.function_home(declarator)?;
        let new = self.within(scope, |this| this.new_function(declarator, home, None))?;
        let same = |member: &Member| match member.entity {
            Entity::Function(old) if self.functions[old].home == home && self.has_same_signature(old, new) => Some(old),
            _ => None,
        };
        let function = match self.overloads_of(home, declarator).iter().find_map(same) {
            Some(old) => self.redeclare(old, new).map(|()| old)?,
            None if declarator.name.segments.len() > 1 => return Err(self.not_a_member(home, declarator)),
            None if self.is_implied(new) => return Ok(None),
            None => self.add_overload(home, declarator, Entity::Function(new)).map(|()| new)?,
        };
        self.note_special_member(function);
        let defaults = &self.functions[function].defaults;
        if let Some(index) = defaults.windows(2).position(|pair| pair[0].is_some() && pair[1].is_none())
            && let Some(parameter) =
                signature_of(declarator)?.parameters.get(index + 1).filter(|parameter| !parameter.is_pack)
        {
            return Err(Fault::wrong(
                parameter.span,
                "this parameter needs a default, since the one before it has one",
            ));
        }
        if matches!(declarator.definition, Definition::Body { .. })
            && !self.is_in_template()
            && self.text.is_users(span)
        {
            self.unreached.push(function);
        }
        Ok(Some(function))
    }

    pub(in crate::check) fn not_a_member(&self, home: ScopeId, declarator: &Declarator<'_>) -> Fault {
        let (owner, name) = (self.spell_scope(home), self.name(declarator.name.last().name));
        Fault::wrong(declarator.name.span, format!("{owner} declares no `{name}` of this type"))
    }

    /// The scope that a function belongs to, and the one from which its names are looked up.
    pub(in crate::check) fn function_home(&mut self, declarator: &'a Declarator<'a>) -> Result<(ScopeId, ScopeId)> {
        if let Some(home) = self.qualifier(declarator.name)? {
            // The arguments of an enclosing template already lie inside the class.
            return Ok((home, if self.home() == home { self.scope } else { home }));
        }
        match self.scopes[self.home()].kind {
            ScopeKind::Class(class) if declarator.specifiers.is_friend => self.classes[class].has_friends = true,
            ScopeKind::Block => {}
            _ => return Ok((self.home(), self.scope)),
        }
        Ok((self.scopes.namespace_around(self.scope), self.scope))
    }

    pub(in crate::check) fn overloads_of(&self, home: ScopeId, declarator: &Declarator<'_>) -> &[Member] {
        match self.scopes[home].kind {
            ScopeKind::Class(class) if declarator.role == Role::Constructor => &self.classes[class].constructors,
            _ => self.scopes.own(home, declarator.name.last().name),
        }
    }

    pub(in crate::check) fn add_overload(
        &mut self,
        home: ScopeId,
        declarator: &Declarator<'_>,
        entity: Entity,
    ) -> Result<()> {
        let (name, span) = (declarator.name.last().name, declarator.name.span);
        if let (ScopeKind::Class(class), Role::Constructor) = (self.scopes[home].kind, declarator.role) {
            let member = self.member(entity, span);
            let info = &mut self.classes[class];
            info.constructors.push(member);
            info.is_aggregate &= matches!(declarator.definition, Definition::Default | Definition::Deleted);
            return Ok(());
        }
        let clashes = |old: &&Member| !old.entity.is_function() && !matches!(old.entity, Entity::Type(_));
        let clash = self.scopes.own(home, name).first().filter(clashes).and_then(|old| old.span);
        if let Some(earlier) = clash.filter(|&earlier| self.text.is_users(earlier)) {
            return Err(self.redeclared(name, span, earlier));
        }
        self.add_member(home, name, entity, span);
        Ok(())
    }

    /// Reads a signature in the current scope.
    pub(in crate::check) fn new_function(
        &mut self,
        declarator: &'a Declarator<'a>,
        home: ScopeId,
        origin: Option<Origin>,
    ) -> Result<FunctionId> {
        let signature = signature_of(declarator)?;
        let formals = self.formals(signature)?;
        let result = if mentions_auto(signature.result) { None } else { Some(self.result_type(signature, &formals)?) };
        let specifiers = declarator.specifiers;
        let receiver = match self.scopes[home].kind {
            ScopeKind::Class(class) if declarator.role == Role::Constructor => {
                Receiver::Constructor(class, signature.qualifiers.space.unwrap_or(Space::Thread))
            }
            ScopeKind::Class(class) if !specifiers.is_static => {
                let space = Some(signature.qualifiers.space.unwrap_or(Space::Thread));
                Receiver::Method(class, signature.qualifiers.union(Qualifiers { space, ..Qualifiers::default() }))
            }
            _ => Receiver::None,
        };
        let info = FunctionInfo {
            parameters: formals.iter().map(|formal| formal.ty.ty).collect(),
            defaults: formals.iter().map(|formal| Some((formal.syntax.default?, self.scope))).collect(),
            result,
            source: Some((declarator, self.scope)),
            specifiers,
            is_kernel: self.stage(declarator).is_some(),
            origin,
            ..blank_function(home, receiver)
        };
        let function = self.push_function(declarator.name.last().name, declarator.name.span, info);
        self.apply_attributes(function, declarator);
        Ok(function)
    }

    pub(super) fn push_function(&mut self, name: Symbol, span: Span, info: FunctionInfo<'a>) -> FunctionId {
        let (result, inlining) = (info.result.unwrap_or(TypeId::VOID), Inlining::Free);
        let is_constexpr = info.specifiers.is_constexpr || matches!(info.definition(), Definition::Default);
        self.functions.push(info);
        self.program.functions.push(Function {
            name,
            mangled: String::new(),
            span,
            result,
            inlining,
            is_constexpr,
            body: None,
        })
    }

    pub(in crate::check) fn apply_attributes(&mut self, function: FunctionId, declarator: &'a Declarator<'a>) {
        let ranked =
            [("optnone", Inlining::OptNone), ("noinline", Inlining::Never), ("always_inline", Inlining::Always)];
        let known = self.program.functions[function].inlining;
        let applies = |&(name, inlining): &(&str, Inlining)| {
            inlining == known || self.attribute(declarator.attributes, name).is_some()
        };
        self.program.functions[function].inlining =
            ranked.into_iter().find(applies).map_or(known, |(_, inlining)| inlining);
    }

    fn has_same_signature(&self, old: FunctionId, new: FunctionId) -> bool {
        let (old, new) = (&self.functions[old], &self.functions[new]);
        old.parameters == new.parameters
            && (old.receiver == new.receiver || old.receiver == Receiver::None)
            && (!old.is_conversion() || old.result == new.result)
    }

    /// Gives `old` what `new` adds. A specialization of a class template's member replaces its definition.
    fn redeclare(&mut self, old: FunctionId, new: FunctionId) -> Result<()> {
        let (name, span) = (self.program.functions[new].name, self.program.functions[new].span);
        let earlier = self.program.functions[old].span;
        let (known, added) = (&self.functions[old], &self.functions[new]);
        if known.result.zip(added.result).is_some_and(|(known, added)| known != added) {
            let message = format!("`{}` differs from an earlier function only in its result", self.name(name));
            return Err(Fault::wrong(span, message).with_place(earlier, "declared here"));
        }
        let is_definition = !matches!(added.definition(), Definition::None);
        let is_specialization = self.is_in_instance(known.home)
            && self.home() != known.home
            && self.home() == self.scopes.namespace_around(self.scope)
            && !added.specifiers.is_friend;
        if is_definition && !matches!(known.definition(), Definition::None) && !is_specialization {
            return Err(self.redefined(name, span, earlier));
        }
        let (source, defaults, is_kernel) = (added.source, added.defaults.clone(), added.is_kernel);
        let known = &mut self.functions[old];
        known.defaults.iter_mut().zip(defaults).for_each(|(known, added)| *known = known.or(added));
        known.is_kernel |= is_kernel;
        if is_definition {
            known.source = source;
            self.program.functions[old].span = span;
        }
        source.inspect(|(declarator, _)| self.apply_attributes(old, declarator));
        Ok(())
    }

    /// Whether a scope is, or is inside, an instance of a class template.
    pub(in crate::check) fn is_in_instance(&self, scope: ScopeId) -> bool {
        let is_instance =
            |scope| matches!(self.scopes[scope].kind, ScopeKind::Class(class) if self.classes[class].origin.is_some());
        self.scopes.outwards(scope).any(is_instance)
    }
}

pub(in crate::check) fn signature_of<'a>(declarator: &Declarator<'a>) -> Result<&'a Signature<'a>> {
    match declarator.ty.kind {
        crate::syntax::TypeKind::Function(signature) => Ok(signature),
        _ => Err(Fault::wrong(declarator.name.span, "a function is needed here")),
    }
}

pub(super) fn blank_function<'a>(home: ScopeId, receiver: Receiver) -> FunctionInfo<'a> {
    FunctionInfo {
        home,
        receiver,
        parameters: Rc::new([]),
        defaults: Vec::new(),
        result: Some(TypeId::VOID),
        source: None,
        specifiers: Specifiers::default(),
        is_kernel: false,
        origin: None,
        progress: Progress::Waiting,
        first_use: None,
        depth: 0,
    }
}
