//! The data of a class, and its layout.

use std::rc::Rc;

use lanescope_source::preprocess::Symbol;
use rustc_hash::FxHashSet;

use super::types::check_depth;
use crate::check::Checker;
use crate::check::names::{Entity, ScopeKind};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{ClassId, Field, Layout, Qualified, Statement, Type, TypeId};
use crate::syntax::{Access, Attribute, Class, Declarator, Definition, Initializer, Role};
use crate::text::Span;

#[derive(Clone, Copy)]
pub(in crate::check) struct FieldInfo<'a> {
    pub declared: Qualified,
    pub default: Option<Initializer<'a>>,
    pub is_mutable: bool,
    pub span: Span,
    pub attributes: &'a [Attribute<'a>],
}

impl<'a> Checker<'a> {
    pub(super) fn add_base(&mut self, class: ClassId, ty: TypeId, span: Span) -> Result<()> {
        let base =
            self.class_of(ty).ok_or_else(|| Fault::wrong(span, format!("`{}` cannot be a base", self.spell(ty))))?;
        self.push_field(class, Symbol::default(), plain_field(ty, span))?;
        self.classes[class].bases.push(base);
        if self.lineage(class).len() > limits::BASES {
            return Err(Fault::limit(span, format!("a class has more than {} bases", limits::BASES)));
        }
        Ok(())
    }

    pub(super) fn declare_field(&mut self, class: ClassId, declarator: &'a Declarator<'a>) -> Result<()> {
        self.named_field(class, declarator).or_else(|fault| self.fail_class(fault))
    }

    fn named_field(&mut self, class: ClassId, declarator: &'a Declarator<'a>) -> Result<()> {
        let (name, span) = (declarator.name.last().name, declarator.name.span);
        if declarator.role == Role::BitField {
            return Err(Fault::unsupported(span, "bit-fields"));
        }
        let declared = self.resolve_type(declarator.ty)?;
        if let Some(space) = declared.qualifiers.unplaced().space {
            return Err(Fault::wrong(span, format!("a field cannot be `{}`: it is where its object is", space.name())));
        }
        let default = if let Definition::Value(initializer) = declarator.definition { Some(initializer) } else { None };
        let (is_mutable, attributes) = (declarator.specifiers.is_mutable, declarator.attributes);
        let index = self.push_field(class, name, FieldInfo { declared, default, is_mutable, span, attributes })?;
        self.classes[class].is_aggregate &= self.classes[class].access == Access::Public;
        self.enter(name, Entity::Field(class, Rc::new([index])), span)
    }

    pub(in crate::check) fn add_capture(
        &mut self,
        class: ClassId,
        name: Symbol,
        declared: Qualified,
        span: Span,
    ) -> Result<u32> {
        self.push_field(class, name, FieldInfo { declared, ..plain_field(declared.ty, span) })
    }

    fn push_field(&mut self, class: ClassId, name: Symbol, field: FieldInfo<'a>) -> Result<u32> {
        let ty = field.declared.ty;
        if !matches!(self.ty(ty), Type::Array { length: None, .. }) {
            self.require_complete(ty, field.span)?;
        }
        if let Some(inner) = self.class_of(self.innermost_element(ty)) {
            let depth = self.classes[inner].depth + self.program.types.depth(ty) + 1;
            check_depth(depth, field.span)?;
            let copies_by_call = self.classes[inner].copies_by_call;
            self.classes[class].depth = self.classes[class].depth.max(depth);
            self.classes[class].copies_by_call |= copies_by_call;
            self.classes[class].has_mutable_part |= self.classes[inner].has_mutable_part;
            self.classes[class].has_fixed_part |= self.classes[inner].has_fixed_part && !copies_by_call;
        }
        self.classes[class].has_fixed_part |=
            field.declared.qualifiers.is_const || matches!(self.ty(ty), Type::Reference { .. });
        self.classes[class].has_mutable_part |= field.is_mutable;
        self.program.types.classes[class].fields.push(Field { name, ty, offset: 0 });
        self.classes[class].fields.push(field);
        Ok(self.classes[class].fields.len() as u32 - 1)
    }

    pub(in crate::check) fn innermost_element(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = *self.ty(ty) {
            ty = element;
        }
        ty
    }

    /// A struct or union with neither a name nor a declarator, whose fields belong to the scope around it.
    pub(super) fn declare_anonymous(&mut self, syntax: &'a Class<'a>, code: &mut Vec<Statement>) -> Result<()> {
        let ty = self.declare_class(syntax).or_else(|fault| self.fail_class(fault))?;
        self.require_complete(ty, syntax.span).or_else(|fault| self.fail_class(fault))?;
        let fields = self.class_of(ty).map(|inner| self.reachable_fields(inner)).unwrap_or_default();
        match self.scopes[self.home()].kind {
            ScopeKind::Class(class) => {
                let index = self.push_field(class, Symbol::default(), plain_field(ty, syntax.span))?;
                fields.into_iter().try_for_each(|(name, path, span)| {
                    self.enter(name, Entity::Field(class, std::iter::once(index).chain(path).collect()), span)
                })
            }
            ScopeKind::Block => {
                let object = self.temporary(ty, syntax.span);
                fields.into_iter().try_for_each(|(name, path, span)| {
                    let address = self.along(object, &path, span);
                    self.declare_alias_of(name, address, span, code)
                })
            }
            _ => Err(Fault::wrong(syntax.span, "this declares nothing")),
        }
    }

    /// The named fields of a class and of the anonymous ones in it, with the way to each.
    fn reachable_fields(&self, class: ClassId) -> Vec<(Symbol, Vec<u32>, Span)> {
        let mut reachable = Vec::new();
        for (index, field) in (0..).zip(&self.program.types.classes[class].fields).skip(self.classes[class].bases.len())
        {
            match self.class_of(field.ty) {
                Some(inner) if field.name == Symbol::default() => {
                    for (name, mut path, span) in self.reachable_fields(inner) {
                        path.insert(0, index);
                        reachable.push((name, path, span));
                    }
                }
                _ => reachable.push((field.name, vec![index], self.classes[class].fields[index as usize].span)),
            }
        }
        reachable
    }

    pub(in crate::check) fn lay_out(
        &mut self,
        class: ClassId,
        attributes: &'a [Attribute<'a>],
        span: Span,
    ) -> Result<()> {
        let is_packed = self.attribute(attributes, "packed").is_some();
        let mut whole = Layout { size: 0, align: self.stated_alignment(attributes)? };
        for index in 0..self.classes[class].fields.len() {
            let field = self.classes[class].fields[index];
            let natural = self.program.types.layout(field.declared.ty);
            let is_packed = is_packed || self.attribute(field.attributes, "packed").is_some();
            let align = self.stated_alignment(field.attributes)?.max(if is_packed { 1 } else { natural.align });
            let takes_room = !self.classes[class].bases.get(index).is_some_and(|&base| self.is_empty(base));
            // Two objects of one class never have the same address.
            if takes_room && whole.size == 0 && self.starts_with_base_of(class, index) {
                whole.size = 1;
            }
            let layout = &mut self.program.types.classes[class];
            let offset = if layout.is_union || !takes_room { 0 } else { whole.size.next_multiple_of(align) };
            layout.fields[index].offset = offset;
            whole.size = whole.size.max(if takes_room { offset + natural.size } else { 0 });
            whole.align = whole.align.max(align);
        }
        whole.size = whole.size.max(1).next_multiple_of(whole.align);
        self.program.types.classes[class].layout = whole;
        self.check_size(self.classes[class].ty, span)
    }

    /// Whether the field at `index` starts with an object of the same class as one of the empty bases before it.
    fn starts_with_base_of(&self, class: ClassId, index: usize) -> bool {
        let (earlier, rest) = self.classes[class].fields.split_at(index);
        let taken = self.classes_at_start(earlier);
        !taken.is_empty() && !taken.is_disjoint(&self.classes_at_start(&rest[..1]))
    }

    fn classes_at_start(&self, fields: &[FieldInfo<'a>]) -> FxHashSet<ClassId> {
        let types = &self.program.types;
        let mut pending: Vec<_> = fields.iter().map(|field| field.declared.ty).collect();
        let mut found = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            match types[ty] {
                Type::Array { element, .. } => pending.push(element),
                Type::Class(class) if found.insert(class) => {
                    let inner = types.classes[class].fields.iter();
                    pending.extend(inner.take_while(|field| field.offset == 0).map(|field| field.ty));
                }
                _ => {}
            }
        }
        found
    }

    pub(in crate::check) fn is_empty(&self, class: ClassId) -> bool {
        let info = &self.classes[class];
        info.fields.len() == info.bases.len() && info.bases.iter().all(|&base| self.is_empty(base))
    }

    fn stated_alignment(&mut self, attributes: &'a [Attribute<'a>]) -> Result<u64> {
        let mut largest = 1;
        for attribute in attributes {
            if self.name(attribute.name) != "aligned" {
                continue;
            }
            let number = if attribute.arguments.is_empty() { 16 } else { self.attribute_number(attribute)? };
            let align = u64::try_from(number).ok().filter(|&align| align == 0 || align.is_power_of_two());
            let align = align.filter(|&align| align <= limits::ALIGNMENT).ok_or_else(|| {
                Fault::wrong(attribute.span, format!("an alignment is a power of two up to {}", limits::ALIGNMENT))
            })?;
            largest = largest.max(align);
        }
        Ok(largest)
    }
}

fn plain_field<'a>(ty: TypeId, span: Span) -> FieldInfo<'a> {
    FieldInfo { declared: ty.plain(), default: None, is_mutable: false, span, attributes: &[] }
}
