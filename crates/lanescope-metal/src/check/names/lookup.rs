//! Finding the declarations of one name: from a place, in a namespace or class, or by a call's arguments.

use lanescope_source::preprocess::{Symbol, TokenKind};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Entity, Member, ScopeKind};
use crate::check::template::Argument;
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::program::{Type, TypeId};
use crate::syntax::Access;
use crate::text::Span;

pub(in crate::check) type Found = SmallVec<[Member; 2]>;

const FEW_OVERLOADS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Wanted {
    Anything,
    /// Variables and functions are passed over.
    TypeOrNamespace,
}

#[derive(Clone, Copy)]
struct Search {
    name: Symbol,
    /// The token that uses the name.
    at: u32,
    wanted: Wanted,
    /// A plain name is sought in the bases that depend on a template's arguments only if it is nowhere else.
    sees_dependent: bool,
}

impl Checker<'_> {
    pub(in crate::check) fn lookup(&mut self, name: Symbol, at: u32, wanted: Wanted) -> Found {
        let search = self.search(name, at, wanted);
        let found = self.collect_outwards(Search { sees_dependent: false, ..search });
        if found.is_empty() { self.collect_outwards(search) } else { found }
    }

    fn collect_outwards(&self, search: Search) -> Found {
        let (mut found, mut nominated) = (Found::new(), SmallVec::<[ScopeId; 4]>::new());
        for scope in self.scopes.outwards(self.scope) {
            self.nominate(scope, search.at, &mut nominated);
            self.collect(scope, search, &mut found);
            if matches!(self.scopes[scope].kind, ScopeKind::Namespace(_)) {
                // The names of a used namespace appear in the nearest namespace that encloses both it and the use.
                for &used in nominated.iter().filter(|&&used| self.scopes.outwards(used).any(|outer| outer == scope)) {
                    self.collect(used, search, &mut found);
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    pub(in crate::check) fn lookup_in(&mut self, scope: ScopeId, name: Symbol, at: u32, wanted: Wanted) -> Found {
        let search = self.search(name, at, wanted);
        let (mut found, mut nominated) = (Found::new(), SmallVec::new());
        self.collect(scope, search, &mut found);
        if found.is_empty() {
            self.nominate(scope, at, &mut nominated);
            nominated.iter().for_each(|&used| self.collect(used, search, &mut found));
        }
        found
    }

    /// Whether one of these tokens is a parameter of a template.
    pub(in crate::check) fn names_parameter(&self, span: Span) -> bool {
        let tokens = &self.text.tokens[span.first as usize..=span.last as usize];
        self.scopes.outwards(self.scope).filter(|&scope| self.scopes[scope].kind == ScopeKind::Arguments).any(|scope| {
            tokens
                .iter()
                .any(|token| token.kind == TokenKind::Identifier && !self.scopes.own(scope, token.symbol).is_empty())
        })
    }

    /// Adds the functions in the namespaces of these types.
    pub(in crate::check) fn lookup_by_arguments(&mut self, name: Symbol, at: u32, types: &[TypeId], found: &mut Found) {
        let (mut pending, mut seen, mut namespaces) = (types.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(ty) = pending.pop() {
            if !seen.insert(ty) {
                continue;
            }
            match *self.ty(ty) {
                Type::Pointer(to) | Type::Reference { to, .. } => pending.push(to.ty),
                Type::Array { element, .. } => pending.push(element),
                Type::Matrix { .. } | Type::Atomic(_) => namespaces.push(self.scopes.metal),
                Type::Enum(id) => namespaces.push(self.scopes.namespace_around(self.enums[id].home)),
                Type::Class(class) => {
                    let info = &self.classes[class];
                    namespaces.push(self.scopes.namespace_around(info.home));
                    pending.extend(info.bases.iter().map(|&base| self.classes[base].ty));
                    let arguments = info.origin.iter().flat_map(|origin| Argument::flattened(&origin.arguments));
                    pending.extend(arguments.filter_map(Argument::as_type).map(|argument| argument.ty));
                }
                _ => {}
            }
        }
        // A template also finds what is declared between its definition and its instantiation.
        let search = self.search(name, if self.is_in_template() { u32::MAX } else { at }, Wanted::Anything);
        namespaces.dedup();
        for namespace in namespaces {
            self.collect(namespace, search, found);
        }
        found.retain(|member| member.entity.is_function());
    }

    fn search(&mut self, name: Symbol, at: u32, wanted: Wanted) -> Search {
        self.scopes.seed(name, self.text.names.text(name), &mut self.program.types);
        Search { name, at, wanted, sees_dependent: true }
    }

    /// Adds the namespaces that a scope uses, and those that they use.
    pub(super) fn nominate(&self, scope: ScopeId, at: u32, nominated: &mut SmallVec<[ScopeId; 4]>) {
        for &(used, since) in &self.scopes[scope].usings {
            if since <= at && !nominated.contains(&used) {
                nominated.push(used);
                self.nominate(used, at, nominated);
            }
        }
    }

    fn collect(&self, scope: ScopeId, search: Search, found: &mut Found) {
        let (kind, before) = (self.scopes[scope].kind, found.len());
        let own = self.scopes.own(scope, search.name);
        // Comparing each overload with all others would take time by the square of their number.
        let mut overloads: Option<FxHashSet<_>> =
            (own.len() > FEW_OVERLOADS).then(|| found.iter().filter_map(|known| known.entity.overload()).collect());
        for member in own {
            let is_seen = matches!(kind, ScopeKind::Class(_)) || member.span.is_none_or(|span| span.first <= search.at);
            let is_wanted = search.wanted == Wanted::Anything || can_name_type(&member.entity);
            let mut is_new = || match overloads.as_mut().zip(member.entity.overload()) {
                Some((overloads, overload)) => overloads.insert(overload),
                None => !found.iter().any(|known| known.entity.is_same(&member.entity)),
            };
            if is_seen && is_wanted && is_new() {
                found.push(member.clone());
            }
        }
        match kind {
            ScopeKind::Class(class) if found.len() == before => {
                let info = &self.classes[class];
                for base in
                    info.bases.iter().filter(|base| search.sees_dependent || !info.dependent_bases.contains(base))
                {
                    self.collect(self.classes[*base].scope, Search { sees_dependent: true, ..search }, found);
                }
            }
            _ => self.scopes[scope].inline.iter().for_each(|&inner| self.collect(inner, search, found)),
        }
    }

    /// Leaves one declaration, or only functions.
    pub(in crate::check) fn settle(&self, found: &mut Found, name: Symbol, span: Span) -> Result<()> {
        let is_settled = |found: &Found| found.len() <= 1 || found.iter().all(|member| member.entity.is_function());
        if is_settled(found) {
            return Ok(());
        }
        // Our library may declare a name that Apple's does not, so it gives way. A variable hides a class.
        let preferences: [&dyn Fn(&Member) -> bool; 2] =
            [&|member| member.span.is_some_and(|span| self.text.is_users(span)), &|member| {
                !matches!(member.entity, Entity::Type(_))
            }];
        for is_preferred in preferences {
            if found.iter().any(is_preferred) {
                found.retain(|member| is_preferred(member));
            }
        }
        if is_settled(found) {
            return Ok(());
        }
        let fault = Fault::wrong(span, format!("`{}` is ambiguous", self.name(name)));
        Err(found
            .iter()
            .filter_map(|member| member.span)
            .fold(fault, |fault, at| fault.with_place(at, "it could be this")))
    }

    /// A class with friends is open to all, since friends are not tracked.
    pub(in crate::check) fn check_access(&self, member: &Member, name: Symbol, span: Span) -> Result<()> {
        let Some((access, owner)) = member.restriction.filter(|&(_, owner)| !self.classes[owner].has_friends) else {
            return Ok(());
        };
        let may_use = |scope| match self.scopes[scope].kind {
            ScopeKind::Class(class) => {
                class == owner || access == Access::Protected && self.base_path(class, owner).is_some()
            }
            _ => false,
        };
        if self.scopes.outwards(self.scope).any(may_use) {
            return Ok(());
        }
        let kind = if access == Access::Private { "private" } else { "protected" };
        let owner = self.spell(self.classes[owner].ty);
        let fault = Fault::wrong(span, format!("`{}` is a {kind} member of `{owner}`", self.name(name)));
        Err(member.span.into_iter().fold(fault, |fault, at| fault.with_place(at, "declared here")))
    }
}

fn can_name_type(entity: &Entity) -> bool {
    match entity {
        Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_) | Entity::Hole(_) | Entity::Failed(_) => true,
        Entity::Pack { items, .. } => items.first().is_none_or(can_name_type),
        _ => false,
    }
}
