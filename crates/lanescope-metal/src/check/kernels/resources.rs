//! Finds and names the pointers, textures and samplers in a kernel's argument buffers, so that a launch can bind them.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::report::survive;
use crate::fault::Result;
use crate::limits;
use crate::program::{Argument, ClassId, Holder, Input, Resource, Space, Table, Type, TypeId};
use crate::text::Span;

#[derive(Default)]
struct Search {
    found: Vec<Resource>,
    /// For each class, the fields that hold any.
    fields: FxHashMap<ClassId, Vec<usize>>,
}

impl Checker<'_> {
    /// The nearest come first, so that the limit costs only those furthest away.
    pub(super) fn resources_behind(&mut self, arguments: &[Argument], span: Span) -> Result<Vec<Resource>> {
        let (mut search, mut pending) = (Search::default(), VecDeque::new());
        for argument in arguments {
            if let Input::Bound(Table::Buffer, index) = argument.input {
                let name = if argument.name.is_empty() { format!("buffer{index}") } else { argument.name.clone() };
                pending.push_back((Holder::Buffer(index), name, argument.ty, Vec::new()));
            }
        }
        while let Some((holder, mut name, pointer, mut way)) = pending.pop_front() {
            let Some(to) = self.program.types.pointee(pointer).filter(|to| !way.contains(&to.ty)) else { continue };
            let outcome = survive(self.class_of(to.ty).map_or(Ok(true), |class| self.complete(class, span)))?;
            // What is wrong further away stops only a kernel that goes there.
            let is_complete = if way.is_empty() { outcome? } else { outcome.unwrap_or(false) };
            if !is_complete || way.len() > limits::RESOURCE_DEPTH {
                continue;
            }
            if self.is_resource(to.ty) {
                name.push_str("[0]");
            }
            way.push(to.ty);
            let known = search.found.len();
            self.find_resources(Resource { holder, offset: 0, name, ty: to.ty }, &mut search);
            for (index, found) in search.found.iter().enumerate().skip(known) {
                pending.push_back((Holder::Resource(index), found.name.clone(), found.ty, way.clone()));
            }
        }
        Ok(search.found)
    }

    fn is_resource(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        types.handle(ty).is_some()
            || types.pointee(ty).is_some_and(|to| matches!(to.space(), Space::Device | Space::Constant))
    }

    fn holds_resources(&self, ty: TypeId, search: &mut Search) -> bool {
        match *self.ty(ty) {
            _ if self.is_resource(ty) => true,
            Type::Array { element, length } => length != Some(0) && self.holds_resources(element, search),
            Type::Class(class) => {
                if !search.fields.contains_key(&class) {
                    let layout = &self.program.types.classes[class];
                    let holding =
                        (0..layout.fields.len()).filter(|&index| self.holds_resources(layout.fields[index].ty, search));
                    // The members of a union would be bound over each other.
                    let holding = holding.take(if layout.is_union { 1 } else { usize::MAX }).collect();
                    search.fields.insert(class, holding);
                }
                !search.fields[&class].is_empty()
            }
            _ => false,
        }
    }

    fn find_resources(&self, whole: Resource, search: &mut Search) {
        let is_beyond = search.found.len() >= limits::RESOURCES || whole.name.len() > limits::RESOURCE_NAME_BYTES;
        if is_beyond || !self.holds_resources(whole.ty, search) {
            return;
        }
        let (types, holder) = (&self.program.types, whole.holder);
        match *self.ty(whole.ty) {
            Type::Array { element, length } => {
                for index in 0..length.unwrap_or(1) {
                    let known = search.found.len();
                    let (offset, name) =
                        (whole.offset + index * types.layout(element).size, format!("{}[{index}]", whole.name));
                    self.find_resources(Resource { holder, offset, name, ty: element }, search);
                    // A limit has been met, and the later elements would meet it too.
                    if search.found.len() == known {
                        break;
                    }
                }
            }
            Type::Class(class) if types.handle(whole.ty).is_none() => {
                for index in search.fields[&class].clone() {
                    let known = search.found.len();
                    let (field, name) =
                        (&types.classes[class].fields[index], self.name_of_field(&whole.name, class, index));
                    self.find_resources(
                        Resource { holder, offset: whole.offset + field.offset, name, ty: field.ty },
                        search,
                    );
                    // Going on could visit each of a vast number of fields in vain.
                    if search.found.len() == known {
                        break;
                    }
                }
            }
            _ => search.found.push(whole),
        }
    }

    /// As the source would spell it. Bases, anonymous structs and the inside of an `array` add nothing.
    pub(super) fn name_of_field(&self, whole: &str, class: ClassId, index: usize) -> String {
        match self.name(self.program.types.classes[class].fields[index].name) {
            field if field.is_empty() || self.elements_of_array(class).is_some() => whole.to_owned(),
            field if whole.is_empty() => field.to_owned(),
            field => format!("{whole}.{field}"),
        }
    }

    /// The only field of the library's `array`.
    pub(super) fn elements_of_array(&self, class: ClassId) -> Option<TypeId> {
        let layout = &self.program.types.classes[class];
        let is_array = self.classes[class].home == self.scopes.metal && self.name(layout.name) == "array";
        layout.fields.first().filter(|_| is_array).map(|field| field.ty)
    }
}
