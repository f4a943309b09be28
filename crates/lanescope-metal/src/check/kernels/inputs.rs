//! Where each of a kernel's parameters gets its value.

use crate::check::Checker;
use crate::check::declare::{Formal, signature_of};
use crate::fault::{Fault, Result};
use crate::limits;
use crate::program::{FunctionId, Input, Position, Scalar, Space, Type, TypeId};
use crate::syntax::Attribute;

/// Every threadgroup of a launch is whole, so the `dispatch_` sizes are the plain ones.
const POSITIONS: &[(&str, Position)] = &[
    ("thread_position_in_grid", Position::ThreadInGrid),
    ("thread_position_in_threadgroup", Position::ThreadInThreadgroup),
    ("threadgroup_position_in_grid", Position::ThreadgroupInGrid),
    ("threads_per_grid", Position::ThreadsPerGrid),
    ("grid_size", Position::ThreadsPerGrid),
    ("threads_per_threadgroup", Position::ThreadsPerThreadgroup),
    ("dispatch_threads_per_threadgroup", Position::ThreadsPerThreadgroup),
    ("threadgroups_per_grid", Position::ThreadgroupsPerGrid),
    ("grid_origin", Position::GridOrigin),
    ("thread_index_in_threadgroup", Position::IndexInThreadgroup),
    ("thread_index_in_simdgroup", Position::IndexInSimdgroup),
    ("thread_index_in_quadgroup", Position::IndexInQuadgroup),
    ("simdgroup_index_in_threadgroup", Position::SimdgroupIndex),
    ("quadgroup_index_in_threadgroup", Position::QuadgroupIndex),
    ("simdgroups_per_threadgroup", Position::SimdgroupsPerThreadgroup),
    ("dispatch_simdgroups_per_threadgroup", Position::SimdgroupsPerThreadgroup),
    ("quadgroups_per_threadgroup", Position::QuadgroupsPerThreadgroup),
    ("dispatch_quadgroups_per_threadgroup", Position::QuadgroupsPerThreadgroup),
    ("threads_per_simdgroup", Position::ThreadsPerSimdgroup),
    ("thread_execution_width", Position::ThreadsPerSimdgroup),
];

/// What a parameter asks for, before free indices are handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Memory(Table, Option<u32>),
    Position(Position),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    Buffer,
    Threadgroup,
}

impl<'a> Checker<'a> {
    /// Each with whether it is a reference.
    pub(super) fn kernel_inputs(&mut self, function: FunctionId) -> Result<Vec<(Input, bool)>> {
        let (info, span) = (&self.functions[function], self.program.functions[function].span);
        let Some((declarator, scope)) = info.source else { return Ok(Vec::new()) };
        if self.result_of(function, span)? != TypeId::VOID {
            return Err(Fault::wrong(span, "a kernel must return `void`"));
        }
        let requests = self.within(scope, |this| {
            let mut requests: Vec<(Request, Formal<'a>)> = Vec::new();
            for formal in this.formals(signature_of(declarator)?)? {
                let request = this.request(&formal)?;
                this.check_free(request, &formal, &requests)?;
                requests.push((request, formal));
            }
            Ok::<_, Fault>(requests)
        })?;
        let mut taken: Vec<_> = requests.iter().map(|(request, _)| *request).collect();
        let input = |(request, formal): &(Request, Formal<'a>)| {
            let (table, index) = match *request {
                Request::Position(position) => return Ok(Input::Position(position)),
                Request::Memory(table, index) => (table, index),
            };
            let free = || (0..limits::BUFFERS).find(|&index| !taken.contains(&Request::Memory(table, Some(index))));
            let index = index.or_else(free).ok_or_else(|| {
                Fault::wrong(formal.syntax.span, format!("a kernel has at most {} of these", limits::BUFFERS))
            })?;
            taken.push(Request::Memory(table, Some(index)));
            Ok(if table == Table::Buffer { Input::Buffer(index) } else { Input::Threadgroup(index) })
        };
        let references = requests.iter().map(|(_, formal)| matches!(self.ty(formal.ty.ty), Type::Reference { .. }));
        requests.iter().map(input).zip(references).map(|(input, is_reference)| Ok((input?, is_reference))).collect()
    }

    /// Two parameters may share an index if function constants say which one exists.
    fn check_free(&self, request: Request, formal: &Formal<'a>, earlier: &[(Request, Formal<'a>)]) -> Result<()> {
        let Request::Memory(table, Some(index)) = request else { return Ok(()) };
        let is_optional = |formal: &Formal<'a>| self.attribute(formal.syntax.attributes, "function_constant").is_some();
        match earlier.iter().find(|(other, owner)| *other == request && !(is_optional(formal) && is_optional(owner))) {
            Some((_, owner)) => {
                let table = if table == Table::Buffer { "buffer" } else { "threadgroup index" };
                Err(Fault::wrong(formal.syntax.span, format!("{table} {index} is taken"))
                    .with_place(owner.syntax.span, "by this"))
            }
            None => Ok(()),
        }
    }

    fn request(&mut self, formal: &Formal<'a>) -> Result<Request> {
        let (ty, span) = (formal.ty.ty, formal.syntax.span);
        let mut index = None;
        for attribute in formal.syntax.attributes {
            match self.name(attribute.name) {
                "buffer" => index = Some((Table::Buffer, self.table_index(attribute)?)),
                "threadgroup" => index = Some((Table::Threadgroup, self.table_index(attribute)?)),
                "stage_in" | "stage_in_grid_origin" | "stage_in_grid_size" => {
                    return Err(Fault::unsupported(attribute.span, "`stage_in` inputs"));
                }
                "function_constant" => {
                    attribute.arguments.iter().try_for_each(|condition| self.condition(condition).map(drop))?;
                }
                name if let Some(&(_, position)) = POSITIONS.iter().find(|(known, _)| *known == name) => {
                    return self.position_request(position, name, formal);
                }
                _ => {}
            }
        }
        let pointee = self
            .program
            .types
            .pointee(ty)
            .filter(|to| to.space() != Space::Thread)
            .ok_or_else(|| self.no_input(formal))?;
        let table = if pointee.space() == Space::Threadgroup { Table::Threadgroup } else { Table::Buffer };
        if index.is_some_and(|(stated, _)| stated != table) {
            return Err(Fault::wrong(span, format!("this attribute is not for `{}` memory", pointee.space().name())));
        }
        if table == Table::Buffer && self.holds_pointers(pointee.ty, span)? {
            return Err(Fault::unsupported(span, "argument buffers, which hold pointers,"));
        }
        Ok(Request::Memory(table, index.map(|(_, index)| index)))
    }

    fn no_input(&self, formal: &Formal<'a>) -> Fault {
        for attribute in formal.syntax.attributes {
            let name = self.name(attribute.name);
            if let Some(near) = lanescope_source::nearest(name, POSITIONS.iter().map(|&(known, _)| known)) {
                return Fault::wrong(attribute.span, format!("there is no attribute `{name}`"))
                    .with_note(format!("did you mean `{near}`?"));
            }
        }
        Fault::wrong(formal.syntax.span, format!("a kernel cannot take `{}`", self.spell(formal.ty.ty))).with_note(
            "it takes pointers and references to `device`, `constant` or `threadgroup` memory, and positions such as \
             `[[thread_position_in_grid]]`",
        )
    }

    fn table_index(&mut self, attribute: &'a Attribute<'a>) -> Result<u32> {
        let number = self.attribute_number(attribute)?;
        u32::try_from(number).ok().filter(|&index| index < limits::BUFFERS).ok_or_else(|| {
            Fault::wrong(attribute.span, format!("this index is 0 to {}, not {number}", limits::BUFFERS - 1))
        })
    }

    fn position_request(&self, position: Position, name: &str, formal: &Formal<'a>) -> Result<Request> {
        let most = if position.has_dimensions() { 3 } else { 1 };
        match self.program.types.lanes(formal.ty.ty) {
            Some((Scalar::Uint | Scalar::Ushort, length)) if length <= most => Ok(Request::Position(position)),
            _ => {
                let vectors = if most > 1 { ", or a vector of two or three" } else { "" };
                Err(Fault::wrong(
                    formal.syntax.span,
                    format!("`{name}` is a `uint` or a `ushort`{vectors}, not `{}`", self.spell(formal.ty.ty)),
                ))
            }
        }
    }

    fn holds_pointers(&mut self, ty: TypeId, span: crate::text::Span) -> Result<bool> {
        let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match self.ty(self.innermost_element(ty)).clone() {
                Type::Pointer(_) | Type::Reference { .. } => return Ok(true),
                Type::Class(class) if seen.insert(class) && self.complete(class, span)? => {
                    pending.extend(self.program.types.classes[class].fields.iter().map(|field| field.ty));
                }
                _ => {}
            }
        }
        Ok(false)
    }
}
