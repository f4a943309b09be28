//! Where each of a kernel's parameters gets its value.

use crate::check::Checker;
use crate::check::declare::signature_of;
use crate::fault::{Fault, FaultKind, Result};
use crate::limits;
use crate::program::{
    Argument, ClassId, FunctionId, Handle, Input, Position, Qualified, Scalar, Space, Table, Type, TypeId,
};
use crate::syntax::Attribute;
use crate::text::Span;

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

/// An argument before free indices are handed out, with those that must have the indices after its own.
struct Request {
    arguments: Vec<Argument>,
    has_index: bool,
    /// Whether a function constant says if it exists.
    is_optional: bool,
    span: Span,
}

/// A parameter, or a field of one.
struct Declared<'a> {
    parameter: usize,
    path: Vec<u32>,
    name: String,
    ty: TypeId,
    attributes: &'a [Attribute<'a>],
    span: Span,
}

impl Request {
    fn takes(&self, input: Input) -> bool {
        self.has_index && self.arguments.iter().any(|argument| argument.input == input)
    }

    fn start_at(&mut self, table: Table, first: u32) {
        (first..).zip(&mut self.arguments).for_each(|(index, argument)| argument.input = Input::Bound(table, index));
        self.has_index = true;
    }
}

fn size_of_table(table: Table) -> u32 {
    match table {
        Table::Buffer | Table::Threadgroup => limits::BUFFERS,
        Table::Texture => limits::TEXTURES,
        Table::Sampler => limits::SAMPLERS,
    }
}

fn too_many(table: Table, span: Span) -> Fault {
    let what = match table {
        Table::Buffer => "buffers",
        Table::Threadgroup => "threadgroup arguments",
        Table::Texture => "textures",
        Table::Sampler => "samplers",
    };
    Fault::wrong(span, format!("a kernel has at most {} {what}", size_of_table(table)))
}

impl<'a> Checker<'a> {
    pub(super) fn kernel_inputs(&mut self, function: FunctionId) -> Result<Vec<Argument>> {
        let (info, span) = (&self.functions[function], self.program.functions[function].span);
        let Some((declarator, scope)) = info.source else { return Ok(Vec::new()) };
        if self.result_of(function, span)? != TypeId::VOID {
            return Err(Fault::wrong(span, "a kernel must return `void`"));
        }
        let mut requests = Vec::new();
        self.within(scope, |this| {
            this.formals(signature_of(declarator)?)?.into_iter().enumerate().try_for_each(|(parameter, formal)| {
                let (name, ty) = (this.name(formal.syntax.name.unwrap_or_default()).to_owned(), formal.ty.ty);
                let (attributes, span) = (formal.syntax.attributes, formal.syntax.span);
                this.add_requests(&Declared { parameter, path: Vec::new(), name, ty, attributes, span }, &mut requests)
            })
        })?;
        for index in 0..requests.len() {
            let request = &requests[index];
            if let (Some(Input::Bound(table, _)), false) =
                (request.arguments.first().map(|it| it.input), request.has_index)
            {
                let count = request.arguments.len() as u32;
                let is_free = |index| !requests.iter().any(|other| other.takes(Input::Bound(table, index)));
                let first = (0..=size_of_table(table) - count).find(|&first| (first..first + count).all(is_free));
                let first = first.ok_or_else(|| too_many(table, request.span))?;
                requests[index].start_at(table, first);
            }
        }
        Ok(requests.into_iter().flat_map(|request| request.arguments).collect())
    }

    fn add_requests(&mut self, declared: &Declared<'a>, requests: &mut Vec<Request>) -> Result<()> {
        let Declared { ty, span, .. } = *declared;
        if requests.len() >= limits::KERNEL_ARGUMENTS {
            return Err(Fault::limit(span, format!("a kernel takes more than {} arguments", limits::KERNEL_ARGUMENTS)));
        }
        let (mut stated, mut is_optional) = (None, false);
        for attribute in declared.attributes {
            match self.name(attribute.name) {
                "stage_in" | "stage_in_grid_origin" | "stage_in_grid_size" => {
                    return Err(Fault::unsupported(attribute.span, "`stage_in` inputs"));
                }
                "function_constant" => {
                    attribute.arguments.iter().try_for_each(|condition| self.condition(condition).map(drop))?;
                    is_optional = true;
                }
                name if let Some(table) = Table::ALL.into_iter().find(|table| table.attribute() == name) => {
                    stated = Some((table, self.table_index(table, attribute)?));
                }
                name if let Some(&(_, position)) = POSITIONS.iter().find(|(known, _)| *known == name) => {
                    self.check_position(position, name, declared)?;
                    let arguments = vec![declared.argument(Input::Position(position))];
                    requests.push(Request { arguments, has_index: false, is_optional, span });
                    return Ok(());
                }
                _ => {}
            }
        }
        let Some((table, arguments)) = self.bound_parts(declared)? else {
            return if stated.is_some() { Err(self.no_input(declared)) } else { self.add_fields(declared, requests) };
        };
        let mut request = Request { arguments, has_index: false, is_optional, span };
        match stated {
            Some((stated, _)) if stated != table => {
                let memory = self.program.types.pointee(ty).map(|to| format!("`{}` memory", to.space().name()));
                let what = memory.unwrap_or_else(|| format!("a {}", table.attribute()));
                return Err(Fault::wrong(span, format!("this attribute is not for {what}")));
            }
            Some((_, first)) if first + request.arguments.len() as u32 > size_of_table(table) => {
                return Err(too_many(table, span));
            }
            Some((_, first)) => request.start_at(table, first),
            None => {}
        }
        check_free(&request, requests)?;
        requests.push(request);
        Ok(())
    }

    /// A pointer, a texture or a sampler, or the elements of an array of textures or samplers.
    fn bound_parts(&mut self, declared: &Declared<'a>) -> Result<Option<(Table, Vec<Argument>)>> {
        let Declared { ty, span, .. } = *declared;
        let whole = |table| Some((table, vec![declared.argument(Input::Bound(table, 0))]));
        match self.program.types.pointee(ty).map(Qualified::space) {
            Some(Space::Thread) => return Ok(None),
            Some(Space::Threadgroup) => return Ok(whole(Table::Threadgroup)),
            Some(_) => return Ok(whole(Table::Buffer)),
            None => {}
        }
        if let Some(table) = self.table_of_handle(ty, span)? {
            return Ok(whole(table));
        }
        let inner = self.class_of(ty).and_then(|class| self.elements_of_array(class));
        let Type::Array { element, length: Some(length) } = *self.ty(inner.unwrap_or(ty)) else { return Ok(None) };
        let Some(table) = self.table_of_handle(element, span)? else { return Ok(None) };
        if length > size_of_table(table).into() {
            return Err(too_many(table, span));
        }
        let element = |index| {
            let mut argument = Argument { ty: element, ..declared.argument(Input::Bound(table, 0)) };
            argument.path.extend(inner.map(|_| 0).into_iter().chain([index]));
            if !argument.name.is_empty() {
                argument.name = format!("{}[{index}]", argument.name);
            }
            argument
        };
        Ok(Some((table, (0..length as u32).map(element).collect())))
    }

    fn table_of_handle(&mut self, ty: TypeId, span: Span) -> Result<Option<Table>> {
        self.class_of(ty).map(|class| self.complete(class, span)).transpose()?;
        Ok(self
            .program
            .types
            .handle(ty)
            .map(|handle| if handle == Handle::Sampler { Table::Sampler } else { Table::Texture }))
    }

    /// A struct that is passed by value stands for its fields.
    fn add_fields(&mut self, declared: &Declared<'a>, requests: &mut Vec<Request>) -> Result<()> {
        let is_struct = |&class: &ClassId| !self.program.types.classes[class].is_union && !self.is_empty(class);
        let class = self.class_of(declared.ty).filter(is_struct).ok_or_else(|| self.no_input(declared))?;
        let earlier = requests.len();
        for (index, field) in (0..).zip(self.classes[class].fields.clone()) {
            let inner = Declared {
                parameter: declared.parameter,
                path: declared.path.iter().copied().chain([index]).collect(),
                name: self.name_of_field(&declared.name, class, index as usize),
                ty: field.declared.ty,
                attributes: field.attributes,
                span: field.span,
            };
            self.within(self.classes[class].scope, |this| this.add_requests(&inner, requests)).map_err(|fault| {
                // A struct of plain data is more likely a buffer that lacks its `&`.
                let is_data =
                    fault.kind == FaultKind::Wrong && requests.len() == earlier && inner.attributes.is_empty();
                if is_data { self.no_input(declared) } else { fault }
            })?;
        }
        Ok(())
    }

    fn no_input(&self, declared: &Declared<'a>) -> Fault {
        for attribute in declared.attributes {
            let name = self.name(attribute.name);
            if let Some(near) = lanescope_source::nearest(name, POSITIONS.iter().map(|&(known, _)| known)) {
                return Fault::wrong(attribute.span, format!("there is no attribute `{name}`"))
                    .with_note(format!("did you mean `{near}`?"));
            }
        }
        Fault::wrong(declared.span, format!("a kernel cannot take `{}`", self.spell(declared.ty))).with_note(
            "it takes pointers and references to `device`, `constant` or `threadgroup` memory, textures, samplers, and \
             positions such as `[[thread_position_in_grid]]`",
        )
    }

    fn table_index(&mut self, table: Table, attribute: &'a Attribute<'a>) -> Result<u32> {
        let number = self.attribute_number(attribute)?;
        u32::try_from(number).ok().filter(|&index| index < size_of_table(table)).ok_or_else(|| {
            Fault::wrong(attribute.span, format!("this index is 0 to {}, not {number}", size_of_table(table) - 1))
        })
    }

    fn check_position(&self, position: Position, name: &str, declared: &Declared<'a>) -> Result<()> {
        let most = if position.has_dimensions() { 3 } else { 1 };
        match self.program.types.lanes(declared.ty) {
            Some((Scalar::Uint | Scalar::Ushort, length)) if length <= most => Ok(()),
            _ => {
                let vectors = if most > 1 { ", or a vector of two or three" } else { "" };
                Err(Fault::wrong(
                    declared.span,
                    format!("`{name}` is a `uint` or a `ushort`{vectors}, not `{}`", self.spell(declared.ty)),
                ))
            }
        }
    }
}

impl Declared<'_> {
    fn argument(&self, input: Input) -> Argument {
        Argument { input, parameter: self.parameter, path: self.path.clone(), name: self.name.clone(), ty: self.ty }
    }
}

/// Two arguments may share an index if function constants say which one exists.
fn check_free(request: &Request, earlier: &[Request]) -> Result<()> {
    let rivals = || earlier.iter().filter(|other| request.has_index && !(request.is_optional && other.is_optional));
    for argument in &request.arguments {
        if let (Input::Bound(table, index), Some(owner)) =
            (argument.input, rivals().find(|it| it.takes(argument.input)))
        {
            let table = if table == Table::Threadgroup { "threadgroup index" } else { table.attribute() };
            return Err(
                Fault::wrong(request.span, format!("{table} {index} is taken")).with_place(owner.span, "by this")
            );
        }
    }
    Ok(())
}
