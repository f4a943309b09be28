//! Templates: their declarations, their arguments, deduction and instantiation.

mod arguments;
mod declare;
mod deduce;
mod instantiate;
mod matching;
mod order;
mod packs;
mod pattern;

use std::rc::Rc;

use lanescope_source::preprocess::Symbol;

pub(super) use self::arguments::Written;
pub(super) use self::pattern::{Pattern, Shape};
use super::names::Entity;
use super::{ScopeId, TemplateId};
use crate::library::BuiltinTemplate;
use crate::program::{Constant, Qualified, TypeId};
use crate::syntax::{self, Class, Declaration, Declarator, Definition, TemplateParameter};
use crate::text::Span;

pub(super) struct Template<'a> {
    pub name: Symbol,
    pub home: ScopeId,
    /// The declaration that has the defaults.
    pub declared: Rc<Version<'a>>,
    /// The definition, once there is one.
    pub defined: Rc<Version<'a>>,
    /// Those of a class or a variable. A full one has no parameters.
    specializations: Vec<Rc<Version<'a>>>,
    /// The members of a class that are defined outside it.
    outside: Vec<Outside<'a>>,
}

/// One declaration of a template, or of a specialization.
pub(super) struct Version<'a> {
    pub parameters: &'a [TemplateParameter<'a>],
    pub scope: ScopeId,
    pub subject: Subject<'a>,
    /// A function's parameters and then its result, or a specialization's arguments.
    patterns: std::cell::OnceCell<Rc<[Pattern]>>,
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Class(&'a Class<'a>),
    Alias(&'a Declarator<'a>),
    Variable(&'a Declarator<'a>),
    Function(&'a Declarator<'a>),
}

#[derive(Clone)]
struct Outside<'a> {
    parameters: &'a [TemplateParameter<'a>],
    /// The arguments after the class's name.
    patterns: Rc<[Pattern]>,
    declaration: &'a Declaration<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateName {
    Declared(TemplateId),
    Builtin(BuiltinTemplate),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Type(Qualified),
    Value(TypeId, Constant),
    Template(TemplateName),
    Pack(Rc<[Argument]>),
}

/// What an instance was made from. There is one argument for each parameter.
#[derive(Clone)]
pub(super) struct Origin {
    pub template: TemplateId,
    pub arguments: Rc<[Argument]>,
}

impl Argument {
    /// `thread int` and `int` make the same instance.
    pub(super) fn of_type(ty: Qualified) -> Self {
        Self::Type(Qualified { qualifiers: ty.qualifiers.unplaced(), ..ty })
    }

    pub(super) fn as_type(&self) -> Option<Qualified> {
        if let Self::Type(ty) = *self { Some(ty) } else { None }
    }

    /// With the items of a pack in its place.
    pub(super) fn flattened(arguments: &[Self]) -> impl Iterator<Item = &Self> {
        arguments.iter().flat_map(|argument| match argument {
            Self::Pack(items) => items.iter(),
            single => std::slice::from_ref(single).iter(),
        })
    }

    fn entity(&self) -> Entity {
        match self {
            Self::Type(ty) => Entity::Type(*ty),
            Self::Value(ty, value) => Entity::Value(*ty, value.clone()),
            Self::Template(template) => Entity::Template(*template),
            Self::Pack(items) => Entity::Pack { items: items.iter().map(Self::entity).collect(), current: None },
        }
    }
}

impl<'a> Version<'a> {
    fn new(parameters: &'a [TemplateParameter<'a>], scope: ScopeId, subject: Subject<'a>) -> Rc<Self> {
        Rc::new(Self { parameters, scope, subject, patterns: std::cell::OnceCell::new() })
    }

    pub(super) fn known_patterns(&self) -> Option<&[Pattern]> {
        self.patterns.get().map(|patterns| &patterns[..])
    }
}

impl<'a> Subject<'a> {
    pub(super) fn declarator(self) -> Option<&'a Declarator<'a>> {
        match self {
            Self::Class(_) => None,
            Self::Alias(declarator) | Self::Variable(declarator) | Self::Function(declarator) => Some(declarator),
        }
    }

    fn path(self) -> Option<&'a syntax::Path<'a>> {
        if let Self::Class(class) = self { class.name } else { self.declarator().map(|declarator| declarator.name) }
    }

    pub(super) fn span(self) -> Span {
        self.path().map(|path| path.span).unwrap_or_default()
    }

    fn is_definition(self) -> bool {
        match self {
            Self::Class(class) => class.members.is_some(),
            Self::Alias(_) => true,
            Self::Variable(declarator) | Self::Function(declarator) => {
                !matches!(declarator.definition, Definition::None)
            }
        }
    }
}
