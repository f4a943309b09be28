//! Variables outside functions, function constants, and the constants that are computed from them.

use lanescope_spirv::spec::{BuiltIn, Capability, Decoration, StorageClass};
use rustc_hash::FxHashMap;

use super::module::{Id, Shape};
use super::types::storage_class;
use super::{Emitter, Value};
use crate::fault::Fault;
use crate::program::{GlobalId, Initial, LocalId, Space, TypeId};

/// `is_function_constant_defined` of constant `n` is the specialization constant with this id plus `n`.
const FIRST_DEFINED_ID: u32 = 65_536;

#[derive(Default)]
pub(super) struct Globals {
    variables: FxHashMap<GlobalId, Id>,
    settable: FxHashMap<GlobalId, Id>,
    defined: FxHashMap<GlobalId, Id>,
    builtins: FxHashMap<BuiltIn, Id>,
    /// By their contents.
    tables: FxHashMap<Id, Id>,
    known: FxHashMap<Variable, Knowledge>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

#[derive(Clone)]
enum Knowledge {
    UnderWay,
    /// The id stands for the value in the graph of what mentions what.
    Constant(Value, Id),
    NeedsCode,
}

impl Emitter<'_> {
    pub(super) fn declare_function_constants(&mut self) {
        for (id, global) in &self.program.globals {
            if let (Initial::FunctionConstant(index), Some((_, 1))) = (&global.initial, self.types.lanes(global.ty)) {
                let constant = self.m.settable(self.value_type(global.ty), *index, self.spelling(global.name));
                self.spell_constant(*index, global.ty);
                self.globals.settable.insert(id, constant);
            }
        }
    }

    pub(super) fn is_defined(&mut self, id: GlobalId) -> Id {
        let (m, global) = (self.m, &self.program.globals[id]);
        let (ty, name) = (m.ty(Shape::Bool), self.spelling(global.name));
        let Initial::FunctionConstant(index) = global.initial else { return m.number(ty, 1) };
        *self.globals.defined.entry(id).or_insert_with(|| {
            m.settable(ty, FIRST_DEFINED_ID.saturating_add(index), &format!("is_function_constant_defined({name})"))
        })
    }

    /// What a variable always holds, if constants can say that.
    pub(super) fn known(&mut self, variable: Variable) -> Option<Value> {
        let is_fixed = match variable {
            Variable::Local(local) => self.program.locals[local].value.is_some(),
            Variable::Global(global) => !matches!(self.program.globals[global].initial, Initial::None),
        };
        if is_fixed && !self.globals.known.contains_key(&variable) {
            self.globals.known.insert(variable, Knowledge::UnderWay);
            let (m, node) = (self.m, self.m.fresh());
            let outer = self.reach.enter(node);
            let value = self.deeper(|this| m.as_constants(|| this.initial_value(variable))).flatten();
            self.reach.enter(outer);
            let knowledge = value.map_or(Knowledge::NeedsCode, |value| Knowledge::Constant(value, node));
            self.globals.known.insert(variable, knowledge);
        }
        match self.globals.known.get(&variable)?.clone() {
            Knowledge::Constant(value, node) => {
                self.reach.mention(node);
                Some(value)
            }
            Knowledge::UnderWay => {
                self.m.fail(Fault::unsupported(self.m.span.get(), "constants that hold their own address"));
                None
            }
            Knowledge::NeedsCode => None,
        }
    }

    fn initial_value(&mut self, variable: Variable) -> Value {
        let id = match variable {
            Variable::Global(id) => id,
            Variable::Local(id) => {
                let local = &self.program.locals[id];
                return local.value.as_ref().map_or_else(Value::zero, |value| self.constant(value, local.ty));
            }
        };
        let global = &self.program.globals[id];
        match (&global.initial, self.globals.settable.get(&id)) {
            (Initial::None, _) => Value::zero(),
            (Initial::Constant(constant), _) => self.constant(constant, global.ty),
            (Initial::FunctionConstant(_), Some(&constant)) => Value::Simple(constant),
            (Initial::FunctionConstant(_), None) => {
                let fault = Fault::unsupported(self.m.span.get(), "function constants that are vectors");
                self.m.fail(fault.with_place(global.span, "declared here"));
                Value::zero()
            }
            (Initial::Computed(initializer), _) => {
                let outer = std::mem::take(&mut self.frame);
                let value = self.value(*initializer);
                self.frame = outer;
                value
            }
        }
    }

    /// The variable's address, which may point to another type of the same size.
    pub(super) fn global(&mut self, id: GlobalId) -> Id {
        let variable = self.globals.variables.get(&id).copied().unwrap_or_else(|| self.declare_global(id));
        self.reach.mention(variable);
        variable
    }

    fn declare_global(&mut self, id: GlobalId) -> Id {
        let (m, global, node) = (self.m, &self.program.globals[id], self.m.fresh());
        let (storage, outer) = (self.storage(global.ty), self.reach.enter(node));
        let value = self.known(Variable::Global(id));
        if value.is_none() && matches!(global.initial, Initial::Computed(_)) {
            let feature =
                "addresses of constants that are computed from function constants by calls or float comparisons";
            m.fail(Fault::unsupported(m.span.get(), feature).with_place(global.span, "declared here"));
        }
        let image =
            (global.space == Space::Constant).then(|| self.image(&value.unwrap_or_else(Value::zero), global.ty));
        let ty = image.map_or(storage.ty, |image| m.type_of(image));
        let variable = m.global_variable(storage_class(global.space), ty, image);
        m.name(variable, self.spelling(global.name));
        self.spell_type(variable, None, global.ty);
        let align = self.types.layout(global.ty).align;
        if ty != storage.ty || align > storage.align {
            m.decorate(variable, Decoration::Alignment, &[align as u32]);
        }
        self.reach.enter(variable);
        self.reach.add_variable(variable);
        self.reach.mention(node);
        self.reach.enter(outer);
        self.globals.variables.insert(id, variable);
        variable
    }

    /// The address of an array of these constants.
    pub(super) fn table(&mut self, parts: &[Value], element: TypeId) -> Id {
        let (m, length) = (self.m, parts.len() as u64);
        let ty = m.ty(Shape::Array(self.storage(element).ty, length));
        let image = m.as_constants(|| self.array_image(parts, element, length)).unwrap_or_else(|| m.zero(ty));
        let declare = || m.global_variable(StorageClass::UniformConstant, m.type_of(image), Some(image));
        let variable = *self.globals.tables.entry(image).or_insert_with(declare);
        self.reach.add_variable(variable);
        self.reach.mention(variable);
        m.repoint(variable, ty)
    }

    /// Comes last. A level in a write implies the `Shader` capability, with which `WorkgroupSize` cannot be a variable.
    pub(super) fn decorate_builtins(&self) {
        let mut builtins: Vec<_> =
            self.globals.builtins.iter().map(|(&builtin, &variable)| (variable, builtin)).collect();
        builtins.sort_unstable();
        for (variable, builtin) in builtins {
            let is_barred = builtin == BuiltIn::WorkgroupSize && self.m.requires(Capability::ImageReadWriteLodAMD);
            let builtin = if is_barred { BuiltIn::EnqueuedWorkgroupSize } else { builtin };
            self.m.decorate(variable, Decoration::BuiltIn, &[builtin as u32]);
        }
    }

    pub(super) fn builtin(&mut self, builtin: BuiltIn) -> Id {
        let m = self.m;
        let ty = match builtin {
            BuiltIn::LocalInvocationIndex => m.int(64),
            BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupId
            | BuiltIn::NumSubgroups
            | BuiltIn::SubgroupMaxSize => m.int(32),
            _ => m.vector(m.int(64), 3),
        };
        let variable = *self.globals.builtins.entry(builtin).or_insert_with(|| {
            let variable = m.global_variable(StorageClass::Input, ty, None);

            m.name(variable, &format!("{builtin:?}"));
            variable
        });
        self.reach.add_variable(variable);
        self.reach.mention(variable);
        super::Place::at(variable).load(m, ty)
    }
}
