//! The functions that construct, copy and assign a class.

use super::functions::{Receiver, blank_function};
use crate::check::Checker;
use crate::check::names::{Entity, Member};
use crate::program::{ClassId, FunctionId, Space, TypeId};
use crate::syntax::Definition;
use crate::text::Span;

impl Checker<'_> {
    /// Whether a function copies or assigns an object of its own class.
    pub(in crate::check) fn is_copying(&self, function: FunctionId) -> Option<ClassId> {
        let info = &self.functions[function];
        let class = match info.receiver {
            Receiver::Constructor(class, _) => class,
            Receiver::Method(class, _) if self.name(self.program.functions[function].name) == "operator=" => class,
            _ => return None,
        };
        let source = self.program.types.referred(*info.parameters.first()?);
        let takes_one = info.defaults.iter().skip(1).all(Option::is_some);
        (takes_one && source == self.classes[class].ty).then_some(class)
    }

    /// Copying that is `= default` is what every class does, so it needs no function.
    pub(super) fn is_implied(&self, function: FunctionId) -> bool {
        matches!(self.functions[function].definition(), Definition::Default) && self.is_copying(function).is_some()
    }

    pub(super) fn note_special_member(&mut self, function: FunctionId) {
        if let Some(class) = self.is_copying(function) {
            self.classes[class].copies_by_call = true;
            self.classes[class].has_own_copy |= matches!(self.functions[function].receiver, Receiver::Constructor(..));
        }
    }

    /// A class with no constructors gets one if there is anything to do for it.
    pub(super) fn add_implicit_constructor(&mut self, class: ClassId, span: Span) {
        let info = &self.classes[class];
        let has_work =
            info.fields.iter().any(|field| field.default.is_some() || self.has_constructors(field.declared.ty));
        if info.constructors.is_empty() && has_work {
            let info = blank_function(info.scope, Receiver::Constructor(class, Space::Thread));
            let entity = Entity::Function(self.push_function(self.program.types.classes[class].name, span, info));
            self.classes[class].constructors.push(Member { entity, span: Some(span), restriction: None });
        }
    }

    pub(in crate::check) fn has_constructors(&self, ty: TypeId) -> bool {
        self.class_of(self.innermost_element(ty)).is_some_and(|class| !self.classes[class].constructors.is_empty())
    }
}
