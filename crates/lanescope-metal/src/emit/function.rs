//! The definitions of functions, with their parameters and variables.

use cranelift_entity::EntitySet;
use lanescope_spirv::spec::{Capability, FunctionControl, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::Variable;
use super::module::Id;
use super::statement::Target;
use super::{Emitter, Place, Value};
use crate::fault::Fault;
use crate::program::{Body, ExprId, ExprKind, Function, FunctionId, Inlining, LocalId, Program, TypeId};

/// What is known of the function that is being written.
#[derive(Default)]
pub(super) struct Frame {
    variables: FxHashMap<LocalId, Id>,
    /// The locals that need no memory.
    pub values: FxHashMap<LocalId, Value>,
    pub declared: FxHashSet<LocalId>,
    pub kept: FxHashMap<ExprId, Value>,
    pub breaks: Vec<Target>,
    pub continues: Vec<Target>,
    /// `None` for `void`.
    result: Option<TypeId>,
    /// Where an aggregate result goes.
    result_place: Option<Place>,
}

pub(super) fn addressed_locals(program: &Program) -> EntitySet<LocalId> {
    let mut addressed = EntitySet::new();
    for expr in program.exprs.values().filter(|expr| !matches!(expr.kind, ExprKind::Load(_))) {
        expr.kind.each_operand(|operand| {
            if let ExprKind::Local(local) = program.exprs[operand].kind {
                addressed.insert(local);
            }
        });
    }
    addressed
}

impl<'a> Emitter<'a> {
    pub(super) fn control(&self, inlining: Inlining) -> FunctionControl {
        match inlining {
            Inlining::Free => FunctionControl::NONE,
            Inlining::Always => FunctionControl::INLINE,
            Inlining::Never => FunctionControl::DONT_INLINE,
            Inlining::OptNone => {
                self.m.require(Capability::OptNoneEXT);
                FunctionControl::DONT_INLINE | FunctionControl::OPT_NONE_EXT
            }
        }
    }

    pub(super) fn function(&mut self, function: FunctionId) {
        let (m, id, signature) = (self.m, self.function_id(function), self.signature_of(function));
        let function = &self.program.functions[function];
        m.span.set(function.span);
        let Some(body) = self.body_of(function) else { return };
        let control = self.control(function.inlining);
        m.name(id, &function.mangled);
        let mut parameters = self.start_function(id, control, &signature, function.result).into_iter();
        if self.is_aggregate(function.result) {
            self.frame.result_place = parameters.next().map(Place::at);
        }
        for (&local, parameter) in body.parameters.iter().zip(parameters) {
            self.receive(local, parameter);
        }
        self.finish_function(body);
    }

    /// There is none to write once the module has failed.
    pub(super) fn body_of(&self, function: &'a Function) -> Option<&'a Body> {
        if function.body.is_none() {
            let message = format!("`{}` is used but never defined", self.spelling(function.name));
            self.m.fail(Fault::wrong(function.span, message));
        }
        function.body.as_ref().filter(|_| self.m.goes_on())
    }

    pub(super) fn start_function(
        &mut self,
        id: Id,
        control: FunctionControl,
        signature: &[Id],
        result: TypeId,
    ) -> Vec<Id> {
        self.frame = Frame { result: (result != TypeId::VOID).then_some(result), ..Frame::default() };
        self.reach.enter(id);
        self.m.start_function(id, control, signature)
    }

    pub(super) fn finish_function(&mut self, body: &Body) {
        if !body.may_contract {
            self.reach.forbid_contraction();
        }
        self.statements(&body.statements);
        self.leave(None);
        self.m.end_function();
    }

    /// A function that ends with no value gives zero, or an aggregate in which nothing is set.
    pub(super) fn leave(&mut self, value: Option<&Value>) {
        let m = self.m;
        match (self.frame.result, self.frame.result_place, value) {
            _ if m.block().is_none() => {}
            (Some(ty), Some(place), Some(value)) => self.write(value, ty, place),
            (Some(ty), None, _) => {
                let value = self.as_simple(value.unwrap_or(&Value::zero()), ty);
                m.end_block(Op::ReturnValue, &[value]);
            }
            _ => {}
        }
        m.end_block(Op::Return, &[]);
    }

    pub(super) fn receive(&mut self, local: LocalId, parameter: Id) {
        self.m.name(parameter, self.spelling(self.program.locals[local].name));
        self.bind(local, parameter);
    }

    /// An aggregate comes as the address of a copy, which is the callee's own.
    pub(super) fn bind(&mut self, local: LocalId, argument: Id) {
        let ty = self.program.locals[local].ty;
        self.frame.declared.insert(local);
        if self.is_aggregate(ty) {
            self.frame.variables.insert(local, argument);
        } else if self.addressed.contains(local) {
            let place = Place::at(self.local(local));
            self.write(&Value::Simple(argument), ty, place);
        } else {
            self.frame.values.insert(local, Value::Simple(argument));
        }
    }

    /// The address of a variable.
    pub(super) fn local(&mut self, id: LocalId) -> Id {
        let (m, local) = (self.m, &self.program.locals[id]);
        if let Some(&variable) = self.frame.variables.get(&id) {
            return variable;
        }
        if let Some(value) = self.frame.values.get(&id).cloned() {
            return self.spill(&value, local.ty).pointer;
        }
        // No statement here initializes a constant of another function.
        let value = if self.frame.declared.contains(&id) { None } else { self.known(Variable::Local(id)) };
        let image = value.map(|value| self.image(&value, local.ty));
        let variable = m.local_variable(image.map_or(self.storage(local.ty).ty, |image| m.type_of(image)), image);
        m.name(variable, self.spelling(local.name));
        self.spell_type(variable, None, local.ty);
        self.frame.variables.insert(id, variable);
        variable
    }
}
