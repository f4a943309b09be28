//! Functions, calls and returns.

use lanescope_spirv::spec::{Decoration, Op, StorageClass};
use smallvec::SmallVec;

use super::Emitter;
use super::marks::is_relaxed;
use super::module::{Access, FunctionIndex, Id, Shape};
use super::place::Place;
use crate::tree::{Expr, ExprId, ExprKind, Flags, FunctionId, Item, Precision, Qualifier, Storage, TypeId};

/// A function of the module.
#[derive(Clone, Copy)]
pub(super) struct Head {
    index: FunctionIndex,
    /// The declaration that has the body.
    function: Option<FunctionId>,
    result: Id,
    precision: Precision,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    /// By the argument's own pointer.
    Opaque,
    Value,
    /// By a pointer to a copy.
    Copy,
}

enum Argument {
    Value(Id),
    Place(Place),
}

impl<'a> Emitter<'a> {
    /// Makes the head of a function, unless it is the entry point, which has one.
    pub(super) fn declare_function(&mut self, id: FunctionId, entry: Option<FunctionIndex>) {
        let (tree, function) = (self.tree, &self.tree[id]);
        self.locate(function.definition.as_ref().map_or(function.at, |definition| definition.at));
        let mut types = SmallVec::<[Id; 8]>::from_elem(Id::NONE, 1);
        for parameter in self.parameters(id) {
            let ty = self.type_of(parameter);
            self.module.require_arithmetic(self.narrow_scalars(parameter.ty, ty));
            types.push(match parameter.qualifier.storage {
                _ if self.is_ray_query(parameter.ty) => self.module.pointer_type(StorageClass::Private, ty),
                _ if self.module.holds_opaque(ty) => self.module.pointer_type(StorageClass::UniformConstant, ty),
                Storage::ReadOnly | Storage::Const => ty,
                _ => self.module.pointer_type(StorageClass::Function, ty),
            });
        }
        types[0] = self.qualified_type(function.result, function.result_qualifier);
        let index = entry.unwrap_or_else(|| self.module.declare_function(&types, tree.names.text(function.signature)));
        self.module.set_function_control(index, function.control);
        let precision = function.result_qualifier.precision;
        self.relax(self.module.function_id(index), precision);
        for (position, parameter) in self.parameters(id).enumerate() {
            self.describe_parameter(self.module.parameter(index, position), parameter);
        }
        self.functions.insert(function.signature, Head { index, function: Some(id), result: types[0], precision });
    }

    /// The initializers run at the start of the entry point.
    pub(super) fn initialize_globals(&mut self, entry: FunctionIndex) {
        self.module.enter_function(entry);
        self.current = Some(Head { index: entry, function: None, result: Id::NONE, precision: Precision::None });
        for item in &self.unit.items {
            if let Item::Initializers(statement) = *item {
                self.statement(statement);
            }
        }
        self.module.leave_function();
    }

    pub(super) fn define_function(&mut self, id: FunctionId) {
        let function = &self.tree[id];
        let (Some(definition), Some(&head)) = (&function.definition, self.functions.get(&function.signature)) else {
            return;
        };
        self.locate_function(head.index, definition.at);
        self.module.enter_function(head.index);
        self.current = Some(head);
        if let Some(body) = definition.body {
            self.statement(body);
            self.locate(definition.end);
        }
        let value =
            (function.result != TypeId::VOID).then(|| self.module.instruction(Op::Undef, head.result, &[], &[]));
        self.module.return_with(value);
        self.module.leave_function();
        self.current = None;
    }

    /// What a `return` gives back. A value of another layout or precision goes through a variable.
    pub(super) fn returned_value(&mut self, place: &mut Place, expression: &Expr) -> Id {
        let value = self.load(place, expression);
        let Some(head) = self.current else { return value };
        self.adapted(value, expression, (head.result, head.precision), None)
    }

    pub(super) fn function_id(&self, function: FunctionId) -> Id {
        self.module.function_id(self.functions[&self.tree[function].signature].index)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, expression: &Expr, function: FunctionId, arguments: &[ExprId]) -> Id {
        let tree = self.tree;
        self.locate(expression.at);
        let head = self.functions[&tree[function].signature];
        let mut evaluated = SmallVec::<[Argument; 4]>::new();
        let stated = |position: usize| tree[tree[function].parameters[position]].qualifier;
        for (position, &argument) in arguments.iter().enumerate() {
            evaluated.push(match self.passing(self.module.parameter(head.index, position), stated(position)) {
                Passing::Value => Argument::Value(self.value(argument)),
                Passing::Opaque | Passing::Copy => Argument::Place(self.place(argument)),
            });
        }
        self.locate(expression.at);

        // The directions are those of the caller's declaration, and all else is as the body has it.
        let direction = |position: usize| stated(position).storage;
        let mut passed = SmallVec::<[Id; 8]>::new();
        for (position, parameter) in self.parameters(head.function.unwrap_or(function)).enumerate() {
            let (id, argument) = (self.module.parameter(head.index, position), &tree[arguments[position]]);
            let wanted = (self.module.type_of(id), parameter.qualifier.precision);
            passed.push(match &mut evaluated[position] {
                Argument::Value(value) => self.adapted(*value, argument, wanted, Some("arg")),
                Argument::Place(place) if self.passing(id, stated(position)) == Passing::Opaque => {
                    self.pointer_to(place)
                }
                Argument::Place(place) => self.copy_in(place, argument, direction(position), wanted),
            });
        }
        let result = self.module.call(self.module.function_id(head.index), head.result, &passed);
        let marks = self.marks(expression.qualifier);
        self.mark(result, marks.without_precise());

        for (position, evaluated) in evaluated.iter_mut().enumerate() {
            if let Argument::Place(place) = evaluated
                && matches!(direction(position), Storage::Out | Storage::InOut)
                && self.passing(passed[position], stated(position)) == Passing::Copy
            {
                let (argument, value) = (&tree[arguments[position]], self.module.load(passed[position], Access::PLAIN));
                let is_non_uniform = self.is_non_uniform(argument.qualifier);
                self.mark_non_uniform(value, is_non_uniform);
                self.assign(place, value, argument.ty, argument.qualifier);
            }
        }
        result
    }

    /// `wanted` is the SPIR-V type and the precision of the parameter.
    fn copy_in(&mut self, place: &Place, argument: &Expr, direction: Storage, wanted: (Id, Precision)) -> Id {
        let copy = self.module.temporary(self.module.part(wanted.0, 0), Some("param"), None);
        if direction != Storage::Out {
            let value = self.load(&mut place.clone(), argument);
            self.assign(&mut self.place_at(copy), value, argument.ty, argument.qualifier);
        }
        self.relax(copy, wanted.1)
    }

    fn adapted(&mut self, value: Id, expression: &Expr, (ty, precision): (Id, Precision), name: Option<&str>) -> Id {
        if self.module.type_of(value) == ty && is_relaxed(expression.qualifier.precision) == is_relaxed(precision) {
            return value;
        }
        let copy = self.module.temporary(ty, name, None);
        self.relax(copy, precision);
        self.assign(&mut self.place_at(copy), value, expression.ty, expression.qualifier);
        let loaded = self.module.load(copy, Access::PLAIN);
        self.relax(loaded, precision)
    }

    fn parameters(&self, function: FunctionId) -> impl Iterator<Item = &'a Expr> + use<'a> {
        let tree = self.tree;
        tree[function]
            .definition
            .iter()
            .flat_map(|definition| &definition.parameters)
            .map(|&parameter| &tree[parameter])
    }

    fn passing(&self, parameter: Id, qualifier: Qualifier) -> Passing {
        match self.module.shape_of(parameter) {
            Shape::Pointer(StorageClass::UniformConstant | StorageClass::Private, _) => Passing::Opaque,
            Shape::Pointer(StorageClass::Function, _) if qualifier.has(Flags::BY_REFERENCE) => Passing::Opaque,
            Shape::Pointer(StorageClass::Function, _) => Passing::Copy,
            _ => Passing::Value,
        }
    }

    fn describe_parameter(&mut self, id: Id, parameter: &Expr) {
        let qualifier = parameter.qualifier;
        if let ExprKind::Variable(variable) = parameter.kind {
            self.variables[variable] = id;
            self.module.name(id, self.tree.names.text(self.tree[variable].name));
        }
        self.relax(id, qualifier.precision);
        let aliasing = match (self.passing(id, qualifier), qualifier.has(Flags::RESTRICT)) {
            _ if !self.is_reference(parameter.ty) => None,
            (Passing::Copy, true) => Some(Decoration::RestrictPointer),
            (Passing::Copy, false) => Some(Decoration::AliasedPointer),
            (_, is_restrict) => (!is_restrict).then_some(Decoration::Aliased),
        };
        for decoration in self.memory_decorations(qualifier.flags).chain(aliasing) {
            self.module.decorate(id, decoration);
        }
    }
}
