//! Lists in braces that become an `initializer_list`.

use super::{Converted, Rank, Users};
use crate::check::Checker;
use crate::check::expr::{Form, Operand};
use crate::check::names::Entity;
use crate::check::overload::Candidate;
use crate::check::template::TemplateName;
use crate::fault::Result;
use crate::program::{ClassId, Constant, ExprKind, Scalar, Type, TypeId};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(in crate::check) fn is_list_template(&self, template: TemplateName) -> bool {
        let TemplateName::Declared(id) = template else { return false };
        let template = &self.templates[id];
        self.name(template.name) == "initializer_list" && !self.text.is_users(template.defined.subject.span())
    }

    /// The `T` of an `initializer_list<T>`, or of a reference to one.
    pub(super) fn listed_type(&self, ty: TypeId) -> Option<TypeId> {
        let ty = self.program.types.referred(ty);
        let origin = self.classes[self.class_of(ty)?].origin.as_ref()?;
        let element = origin.arguments.first()?.as_type()?.ty;
        self.is_list_template(TemplateName::Declared(origin.template)).then_some(element)
    }

    /// The items go into a temporary array. The list ranks as its worst item.
    pub(super) fn initializer_list(
        &mut self,
        ty: TypeId,
        element: TypeId,
        items: &[Operand<'a>],
        span: Span,
    ) -> Result<Option<Converted>> {
        self.require_complete(ty, span)?;
        let mut rank = Rank::EXACT;
        for item in items {
            let Some(converted) = self.convert(item, element, Users::Allowed)? else { return Ok(None) };
            rank = std::cmp::max_by(rank, converted.rank, |a, b| a.compare(*b));
        }
        if items.is_empty() {
            return Ok(Some(Converted { expr: self.zero(ty, span), rank }));
        }
        let array = self.program.types.intern(Type::Array { element, length: None });
        let array = self.aggregate_value(array, items, span)?;
        let first = self.value(&Operand::value(array, span))?;
        let count = self.constant_expr(Constant::Bits(items.len() as u64), TypeId::of(Scalar::Ulong), span);
        Ok(Some(Converted { expr: self.node(ExprKind::Compose(vec![first, count]), ty, span), rank }))
    }

    /// A constructor that takes all items as one list wins over any that takes them one by one.
    pub(super) fn list_constructor(
        &mut self,
        class: ClassId,
        items: &[Operand<'a>],
        users: Users,
        span: Span,
    ) -> Result<Option<Candidate>> {
        let mut constructors = self.constructors(class, users);
        constructors.retain(|member| match member.entity {
            Entity::Function(function) => {
                self.functions[function].parameters.first().is_some_and(|&first| self.listed_type(first).is_some())
            }
            _ => false,
        });
        if constructors.is_empty() {
            return Ok(None);
        }
        let list = [Operand { form: Form::List(items.into()), span }];
        Ok(self.choose(&constructors, &self.class_call(class, &list, span))?.ok())
    }
}
