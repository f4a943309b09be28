//! From a path such as `a::b<int>::c` to what it names.

use super::{Entity, Found, Wanted};
use crate::check::report::again;
use crate::check::template::TemplateName;
use crate::check::{Checker, ScopeId};
use crate::fault::{Fault, Result};
use crate::program::{Qualified, Type};
use crate::syntax::{Path, Root, Segment};
use crate::text::Span;

pub(in crate::check) enum Named {
    One(Entity),
    /// The segment's template arguments are left for overload resolution.
    Functions(Found),
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn resolve(&mut self, path: &'a Path<'a>, wanted: Wanted) -> Result<Named> {
        let inside = self.qualifier(path)?;
        self.resolve_segment(inside, path.last(), wanted)
    }

    pub(in crate::check) fn resolve_type_name(&mut self, path: &'a Path<'a>) -> Result<Qualified> {
        let name = self.name(path.last().name);
        let named = self.resolve(path, Wanted::TypeOrNamespace).or_else(|fault| match fault.unknown_name {
            Some(_) => self.resolve(path, Wanted::Anything),
            None => Err(fault),
        });
        match named? {
            Named::One(Entity::Type(ty)) => Ok(ty),
            Named::One(Entity::Template(_)) => {
                Err(Fault::wrong(path.span, format!("the template `{name}` needs arguments")))
            }
            _ => Err(Fault::wrong(path.span, format!("`{name}` is not a type"))),
        }
    }

    /// The scope that all but the last segment name.
    pub(in crate::check) fn qualifier(&mut self, path: &'a Path<'a>) -> Result<Option<ScopeId>> {
        self.scope_of_segments(path, path.segments.len() - 1)
    }

    pub(in crate::check) fn scope_of_segments(&mut self, path: &'a Path<'a>, count: usize) -> Result<Option<ScopeId>> {
        let mut inside = match path.root {
            Root::Here => None,
            Root::Global => Some(self.scopes.global),
            Root::Decltype(expr) => {
                let ty = self.declared_type(expr)?;
                Some(self.scope_of_type(ty, expr.span)?)
            }
        };
        for segment in &path.segments[..count] {
            inside = Some(match self.resolve_segment(inside, segment, Wanted::TypeOrNamespace)? {
                Named::One(Entity::Namespace(scope)) => scope,
                Named::One(Entity::Type(ty)) => self.scope_of_type(ty, segment.span)?,
                _ => {
                    let message = format!("`{}` is not a namespace, a class or an enum", self.name(segment.name));
                    return Err(Fault::wrong(segment.span, message));
                }
            });
        }
        Ok(inside)
    }

    fn scope_of_type(&mut self, ty: Qualified, span: Span) -> Result<ScopeId> {
        match *self.ty(ty.ty) {
            Type::Enum(id) => Ok(self.enums[id].scope),
            Type::Class(class) => {
                self.open_class(class, span)?;
                Ok(self.classes[class].scope)
            }
            _ => Err(Fault::wrong(span, format!("`{}` has no members", self.spell(ty.ty)))),
        }
    }

    pub(in crate::check) fn resolve_segment(
        &mut self,
        inside: Option<ScopeId>,
        segment: &'a Segment<'a>,
        wanted: Wanted,
    ) -> Result<Named> {
        match (self.find_segment(inside, segment, wanted)?, segment.arguments) {
            (Named::One(entity), Some(written)) => {
                let template = self.as_template(&entity, segment)?;
                self.instantiate_written(template, written, segment.span).map(Named::One)
            }
            (named, _) => Ok(named),
        }
    }

    /// What a segment's name stands for, whatever arguments follow it.
    pub(in crate::check) fn find_segment(
        &mut self,
        inside: Option<ScopeId>,
        segment: &Segment<'_>,
        wanted: Wanted,
    ) -> Result<Named> {
        let Segment { name, span, .. } = *segment;
        let mut found = match inside {
            Some(scope) => self.lookup_in(scope, name, span.first, wanted),
            None => self.lookup(name, span.first, wanted),
        };
        self.settle(&mut found, name, span)?;
        let Some(first) = found.first() else { return Err(self.undeclared(inside, name, span)) };
        if first.entity.is_function() {
            return Ok(Named::Functions(found));
        }
        self.check_access(first, name, span)?;
        match found.swap_remove(0).entity {
            Entity::Failed(fault) => Err(again(&fault, span)),
            Entity::Pack { items, current: Some(index) } => Ok(Named::One(items[index].clone())),
            Entity::Pack { .. } => Err(Fault::wrong(span, format!("the pack `{}` is not expanded", self.name(name)))),
            entity => Ok(Named::One(entity)),
        }
    }

    /// Inside a class template its name is the instance, unless it is used as a template.
    pub(in crate::check) fn as_template(&self, entity: &Entity, segment: &Segment<'_>) -> Result<TemplateName> {
        let origin = match *entity {
            Entity::Template(template) => return Ok(template),
            Entity::Type(ty) => self.class_of(ty.ty).and_then(|class| self.classes[class].origin.as_ref()),
            _ => None,
        };
        origin
            .filter(|origin| self.templates[origin.template].name == segment.name)
            .map(|origin| TemplateName::Declared(origin.template))
            .ok_or_else(|| Fault::wrong(segment.span, format!("`{}` is not a template", self.name(segment.name))))
    }
}
