//! The fault for a name that is not declared, and what was probably meant.

use super::{ScopeKind, Wanted};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, UnknownName};
use crate::library;
use crate::text::Span;
use lanescope_source::preprocess::Symbol;
use smallvec::SmallVec;

impl Checker<'_> {
    /// The fault for a name that lookup did not find, in a scope or from the current one.
    pub(in crate::check) fn undeclared(&mut self, inside: Option<ScopeId>, name: Symbol, span: Span) -> Fault {
        let text = self.name(name);
        if let Some(missing) =
            library::find_missing(text).filter(|_| inside.is_none_or(|scope| scope == self.scopes.metal))
        {
            return Fault::unsupported(span, missing.feature);
        }
        let mut fault = match inside {
            Some(scope) => Fault::wrong(span, format!("{} has no member `{text}`", self.spell_scope(scope))),
            None => Fault::wrong(span, format!("`{text}` is not declared")),
        };
        fault.is_hard = inside.is_none_or(|scope| matches!(self.scopes[scope].kind, ScopeKind::Namespace(_)));
        fault.unknown_name =
            Some(UnknownName { name, scope: inside.unwrap_or(self.scope).as_u32(), is_qualified: inside.is_some() });
        fault
    }

    /// Adds what was probably meant. That takes a search, so it waits until the fault is sure to be shown.
    pub(in crate::check) fn with_suggestion(&mut self, mut fault: Fault) -> Fault {
        let Some(UnknownName { name, scope, is_qualified }) =
            fault.unknown_name.take().filter(|_| !self.report.is_full())
        else {
            return fault;
        };
        let (scope, text) = (ScopeId::from_u32(scope), self.name(name));
        if !is_qualified {
            let later = self.within(scope, |this| this.lookup(name, u32::MAX, Wanted::Anything));
            if let Some(span) = later.iter().find_map(|member| member.span) {
                return fault.with_place(span, "it is declared only later");
            }
            if !self.lookup_in(self.scopes.metal, name, u32::MAX, Wanted::Anything).is_empty() {
                return fault.with_note(format!("write `metal::{text}`, or `using namespace metal;`"));
            }
        }
        let mut scopes: SmallVec<[ScopeId; 4]> =
            self.scopes.outwards(scope).take(if is_qualified { 1 } else { usize::MAX }).collect();
        for scope in scopes.clone() {
            self.nominate(scope, fault.span.first, &mut scopes);
        }
        let declared = self.scopes.names_in(&scopes).into_iter().map(|name| self.name(name));
        let builtin = library::function_names().filter(|_| scopes.contains(&self.scopes.metal));
        match lanescope_source::nearest(
            text,
            declared.chain(builtin.map(|name| -> &str { name })).filter(|&other| other != text),
        ) {
            Some(near) => fault.with_note(format!("did you mean `{near}`?")),
            None => fault,
        }
    }
}
