//! Arrays, structs and unions from lists.

use std::ops::Range;

use lanescope_source::preprocess::Symbol;

use super::Users;
use super::construct::too_many_elements;
use crate::check::Checker;
use crate::check::expr::{Form, Operand};
use crate::check::names::Entity;
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{ClassId, ExprId, ExprKind, Type, TypeId};
use crate::text::Span;

impl<'a> Checker<'a> {
    pub(super) fn aggregate_value(&mut self, ty: TypeId, mut items: &[Operand<'a>], span: Span) -> Result<ExprId> {
        let value = self.take_parts(ty, &mut items, span)?;
        match items.first() {
            None => Ok(value),
            Some(&Operand { form: Form::Designated(name, _), span }) if name != Symbol::default() => Err(Fault::wrong(
                span,
                format!("`{}` has no field `{}` that is still to be set", self.spell(ty), self.name(name)),
            )),
            Some(extra) => Err(Fault::wrong(extra.span, format!("there are too many values for `{}`", self.spell(ty)))),
        }
    }

    /// Takes as many items as the type has parts.
    fn take_parts(&mut self, ty: TypeId, items: &mut &[Operand<'a>], span: Span) -> Result<ExprId> {
        self.check_budget(span)?;
        match *self.ty(ty) {
            Type::Class(class) => self.take_fields(class, items, span),
            Type::Array { element, length } => self.take_elements(element, length, items, span),
            _ => self.take(ty, items, span),
        }
    }

    fn take_elements(
        &mut self,
        element: TypeId,
        length: Option<u64>,
        items: &mut &[Operand<'a>],
        span: Span,
    ) -> Result<ExprId> {
        let (mut parts, mut next, mut steps) = (Vec::new(), 0, Vec::new());
        while let Some(item) = items.first() {
            let (range, value) = match &item.form {
                Form::Designated(_, range)
                    if let Some((range, value)) = self.designated_elements(item, range, length)? =>
                {
                    *items = &items[1..];
                    let value = self.without_narrowing(value, element)?;
                    (range, self.remembered(value, &mut steps))
                }
                Form::Designated(..) => break,
                _ if length == Some(next as u64) => break,
                _ => {
                    let before = items.len();
                    let value = self.take(element, items, span)?;
                    if items.len() == before {
                        return Err(Fault::wrong(
                            item.span,
                            format!("`{}` has no room for this value", self.spell(element)),
                        ));
                    }
                    (next..next + 1, value)
                }
            };
            self.count_elements(range.len() - 1);
            next = range.end;
            parts.resize(parts.len().max(next), None);
            parts[range].fill(Some(value));
        }
        let length = length.unwrap_or(parts.len() as u64);
        if self.has_constructors(element) && (parts.len() as u64) < length {
            if length > limits::LISTED_ELEMENTS {
                return Err(too_many_elements(span));
            }
            parts.resize(length as usize, None);
        }
        self.count_elements(parts.iter().filter(|part| part.is_none()).count());
        let omitted = parts.contains(&None).then(|| self.list_value(element, &[], Users::Allowed, span)).transpose()?;
        let parts: Vec<_> = parts.into_iter().filter_map(|part| part.or(omitted)).collect();
        let ty = self.program.types.intern(Type::Array { element, length: Some(length) });
        let value = if parts.is_empty() { self.zero(ty, span) } else { self.node(ExprKind::Compose(parts), ty, span) };
        Ok(self.after(steps, value))
    }

    /// Reads `[first ... last] = value`.
    fn designated_elements<'o>(
        &mut self,
        item: &Operand<'a>,
        range: &'o Operand<'a>,
        length: Option<u64>,
    ) -> Result<Option<(Range<usize>, &'o Operand<'a>)>> {
        let (Form::Designated(name, _), Form::List(range)) = (&item.form, &range.form) else { return Ok(None) };
        let ([first, last, value], true) = (&range[..], *name == Symbol::default()) else { return Ok(None) };
        let [first, last] = [first, last].map(|bound| self.value(bound).and_then(|bound| self.constant_number(bound)));
        let (first, last) = (first?, last?);
        if first < 0 || first > last || length.is_some_and(|length| last >= length.into()) {
            return Err(Fault::wrong(item.span, format!("the array has no elements {first} to {last}")));
        }
        if last >= limits::LISTED_ELEMENTS.into() {
            return Err(too_many_elements(item.span));
        }
        Ok(Some((first as usize..last as usize + 1, value)))
    }

    /// One part. Its own braces may be left out.
    fn take(&mut self, ty: TypeId, items: &mut &[Operand<'a>], span: Span) -> Result<ExprId> {
        let Some((item, rest)) = items.split_first() else { return self.list_value(ty, &[], Users::Allowed, span) };
        let is_aggregate = match *self.ty(ty) {
            Type::Class(class) => self.classes[class].is_aggregate,
            Type::Array { .. } => true,
            _ => false,
        };
        let value = if is_aggregate && !matches!(item.form, Form::List(_)) {
            match self.convert(item, ty, Users::Allowed)? {
                Some(converted) => converted.expr,
                None => return self.take_parts(ty, items, span),
            }
        } else {
            self.without_narrowing(item, ty)?
        };
        *items = rest;
        Ok(value)
    }

    fn take_fields(&mut self, class: ClassId, items: &mut &[Operand<'a>], span: Span) -> Result<ExprId> {
        let (ty, is_union) = (self.classes[class].ty, self.program.types.classes[class].is_union);
        let mut values = vec![None; self.classes[class].fields.len()];
        let mut next = 0;
        while let Some(item) = items.first().filter(|_| !is_union || next == 0) {
            let index = match item.form {
                Form::Designated(name, _) => {
                    self.designated_field(class, name).filter(|&index| values[index].is_none())
                }
                _ => (next < values.len()).then_some(next),
            };
            let Some(index) = index else { break };
            let field = &self.program.types.classes[class].fields[index];
            values[index] = Some(match &item.form {
                Form::Designated(_, value) if field.name != Symbol::default() => {
                    *items = &items[1..];
                    self.without_narrowing(value, field.ty)?
                }
                _ => self.take(field.ty, items, span)?,
            });
            next = index + 1;
        }
        if is_union {
            let default = self.classes[class].fields.iter().position(|field| field.default.is_some());
            return match values.iter().position(Option::is_some).or(default) {
                Some(index) => {
                    let value = values[index].map_or_else(|| self.omitted_field(class, index, None, span), Ok)?;
                    Ok(self.union_value(ty, index, value, span))
                }
                None => Ok(self.zero(ty, span)),
            };
        }
        // A default may read the fields before it, which takes an object.
        if values
            .iter()
            .zip(&self.classes[class].fields)
            .any(|(value, field)| value.is_none() && field.default.is_some())
        {
            return self.with_defaults(class, &values, span);
        }
        let parts = (0..values.len())
            .map(|index| values[index].map_or_else(|| self.omitted_field(class, index, None, span), Ok));
        let parts = parts.collect::<Result<_>>()?;
        Ok(self.node(ExprKind::Compose(parts), ty, span))
    }

    fn designated_field(&self, class: ClassId, name: Symbol) -> Option<usize> {
        self.scopes.own(self.classes[class].scope, name).iter().find_map(|member| match &member.entity {
            Entity::Field(owner, path) if *owner == class => Some(path[0] as usize),
            _ => None,
        })
    }

    /// `object` is the address of the object, if there is one yet.
    fn omitted_field(&mut self, class: ClassId, index: usize, object: Option<ExprId>, span: Span) -> Result<ExprId> {
        let field = self.classes[class].fields[index];
        let Some(default) = field.default else {
            return match self.ty(field.declared.ty) {
                Type::Array { length: None, .. } => Ok(self.zero(field.declared.ty, span)),
                _ => self.list_value(field.declared.ty, &[], Users::Allowed, span),
            };
        };
        self.elsewhere(self.classes[class].scope, span, |this| {
            this.frame.this = object;
            let start = this.start(default)?;
            this.initial_value(field.declared.ty, Some(start), field.span)
        })
    }

    fn with_defaults(&mut self, class: ClassId, values: &[Option<ExprId>], span: Span) -> Result<ExprId> {
        let ty = self.classes[class].ty;
        let (object, mut steps) = (self.temporary(ty, span), Vec::new());
        for (index, value) in values.iter().enumerate() {
            steps.extend(self.set_field(class, index, *value, object, span)?);
        }
        let address = self.after(steps, object);
        Ok(self.node(ExprKind::Load(address), ty, span))
    }

    /// Gives a field a value, or its default. An empty base shares its byte with the next field, so it is left alone.
    pub(super) fn set_field(
        &mut self,
        class: ClassId,
        index: usize,
        value: Option<ExprId>,
        object: ExprId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        let value = value.map_or_else(|| self.omitted_field(class, index, Some(object), span), Ok)?;
        if self.classes[class].bases.get(index).is_some_and(|&base| self.is_empty(base)) {
            return Ok(None);
        }
        let field = self.field(object, index as u32, span);
        Ok(Some(self.store(field, value, span)))
    }

    fn union_value(&mut self, ty: TypeId, index: usize, value: ExprId, span: Span) -> ExprId {
        let (object, zero) = (self.temporary(ty, span), self.zero(ty, span));
        let field = self.field(object, index as u32, span);
        let steps = vec![self.store(object, zero, span), self.store(field, value, span)];
        let address = self.after(steps, object);
        self.node(ExprKind::Load(address), ty, span)
    }
}
