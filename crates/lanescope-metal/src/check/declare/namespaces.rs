//! Namespaces and `using`.

use lanescope_source::preprocess::Symbol;

use crate::check::names::{Entity, Named, ScopeKind, Wanted};
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::syntax::Path;
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn namespace(&mut self, name: Option<Symbol>, is_inline: bool, span: Span) -> Result<ScopeId> {
        let (home, symbol) = (self.home(), name.unwrap_or_default());
        if let Some(&Entity::Namespace(scope)) = self.scopes.own(home, symbol).first().map(|member| &member.entity) {
            return Ok(scope);
        }
        let scope = self.scopes.open(ScopeKind::Namespace(symbol), home);
        self.enter(symbol, Entity::Namespace(scope), Span::at(span.first))?;
        if is_inline || name.is_none() {
            self.count_open(scope, span)?;
            self.scopes[home].inline.push(scope);
        }
        Ok(scope)
    }

    fn count_open(&mut self, namespace: ScopeId, span: Span) -> Result<()> {
        self.open_namespaces.insert(namespace);
        if self.open_namespaces.len() > limits::OPEN_NAMESPACES {
            return Err(Fault::limit(
                span,
                format!("more than {} namespaces are used, inline or unnamed", limits::OPEN_NAMESPACES),
            ));
        }
        Ok(())
    }

    pub(super) fn namespace_named(&mut self, path: &'a Path<'a>) -> Result<ScopeId> {
        match self.resolve(path, Wanted::TypeOrNamespace)? {
            Named::One(Entity::Namespace(scope)) => Ok(scope),
            _ => Err(Fault::wrong(path.span, format!("`{}` is not a namespace", self.name(path.last().name)))),
        }
    }

    pub(super) fn use_namespace(&mut self, path: &'a Path<'a>) -> Result<()> {
        let (used, home) = (self.namespace_named(path)?, self.home());
        self.count_open(used, path.span)?;
        let usings = &mut self.scopes[home].usings;
        if !usings.iter().any(|&(known, _)| known == used) {
            usings.push((used, path.span.last));
        }
        Ok(())
    }

    pub(super) fn use_name(&mut self, path: &'a Path<'a>) -> Result<()> {
        let (segment, home) = (path.last(), self.home());
        let inside = self.qualifier(path)?;
        if let (ScopeKind::Class(class), [.., outer, _]) = (self.scopes[home].kind, path.segments)
            && outer.name == segment.name
        {
            let info = &self.classes[class];
            let base = info.bases.iter().copied().find(|&base| Some(self.classes[base].scope) == inside);
            let base = base.ok_or_else(|| Fault::wrong(path.span, "this is no direct base"))?;
            let info = &mut self.classes[class];
            if !info.constructing_bases.contains(&base) {
                info.constructing_bases.push(base);
            }
            info.is_aggregate = false;
            return Ok(());
        }
        let entities = match self.find_segment(inside, segment, Wanted::Anything) {
            Ok(Named::One(entity)) => vec![entity],
            Ok(Named::Functions(found)) => found.into_iter().map(|member| member.entity).collect(),
            Err(fault) => {
                self.enter_failure(segment.name, fault.clone(), segment.span);
                return Err(fault);
            }
        };
        for entity in entities {
            self.add_member(home, segment.name, entity, segment.span);
        }
        Ok(())
    }
}
