//! Names in expressions.

use lanescope_source::preprocess::Location;

use super::scopes::Meaning;
use super::{Checked, Checker, Fault, Name};
use crate::builtins::{self, BuiltInValue};
use crate::features;
use crate::tree::{
    BuiltInVariable, ConstantValue, ExprId, ExprKind, Flags, Modes, Qualifier, Scalar, Storage, Type, TypeId, Value,
    Variable, VariableId,
};

impl Checker<'_> {
    #[inline(always)]
    pub(crate) fn variable(&mut self, name: Name) -> Checked<ExprId> {
        if let Some(Meaning::Variable(variable)) = self.scopes.get(name.symbol).map(|binding| binding.meaning)
            && let Variable { ty, qualifier, value: None, .. } = self.tree[variable]
            && qualifier.flags.is_empty()
            && self.demoted_globals.is_empty()
        {
            return Ok(self.add(ExprKind::Variable(variable), ty, qualifier, name.at));
        }
        self.name_as_value(name)
    }

    #[inline(never)]
    fn name_as_value(&mut self, name: Name) -> Checked<ExprId> {
        let what = match self.scopes.get(name.symbol).map(|binding| binding.meaning) {
            Some(Meaning::Variable(variable)) => return Ok(self.use_variable(variable, name.at)),
            Some(Meaning::Member(block, index)) => return Ok(self.anonymous_member(block, index, name.at)),
            None => {
                let variable = self.predeclared(name)?;
                return Ok(self.use_variable(variable, name.at));
            }
            Some(Meaning::Function) if self.has(&features::MATRIX2) && self.body.is_some() => {
                return self.function_name(name);
            }
            Some(Meaning::Function) => "a function",
            Some(Meaning::Type(_)) => "a type",
            Some(Meaning::Block(_)) => "the name of a block",
        };
        Err(self.error(name.at, format!("`{}` is {what}, not a variable", self.text(name.symbol))))
    }

    /// As in glslang, a name with several overloads means the first in the order of their signatures.
    fn function_name(&mut self, name: Name) -> Checked<ExprId> {
        let overloads = self.overloads.get(&name.symbol).into_iter().flatten().copied();
        let first = overloads.min_by_key(|&function| self.text(self.tree[function].signature));
        let kind = ExprKind::Function(first.ok_or(Fault::ALREADY_REPORTED)?);
        let node = self.add(kind, TypeId::FUNCTION, Qualifier::default(), name.at);
        self.body.iter_mut().for_each(|body| body.calls.push(node));
        Ok(node)
    }

    /// A node for the variable, or for its value if that is known.
    fn use_variable(&mut self, variable: VariableId, at: Location) -> ExprId {
        let Variable { ty, qualifier, value, .. } = self.tree[variable];
        if matches!(self.tree[ty], Type::Reference(_)) && qualifier.has(Flags::ANY_COHERENT | Flags::NON_PRIVATE) {
            self.use_vulkan_memory_model();
        }
        match value {
            Some(ConstantValue::Known(values)) if qualifier.is_known() => self.constant(values, ty, qualifier, at),
            _ => self.variable_node(variable, at),
        }
    }

    pub(super) fn variable_node(&mut self, variable: VariableId, at: Location) -> ExprId {
        // A global such as `precise float sum;` is a local to glslang. That is right only while the entry point alone
        // uses it.
        if self.demoted_globals.contains(&variable) && !self.is_in_entry_point() {
            self.tree[variable].qualifier.storage = Storage::Global;
        }
        let Variable { ty, qualifier, value, .. } = self.tree[variable];
        let node = self.add(ExprKind::Variable(variable), ty, qualifier, at);
        if let Some(ConstantValue::Formula(formula)) = value {
            self.tree[node].depth = self.tree[formula].depth.saturating_add(1);
        }
        node
    }

    fn anonymous_member(&mut self, block: VariableId, index: u32, at: Location) -> ExprId {
        let Type::Struct(id) = self.tree[self.tree[block].ty] else { unreachable!("only a block has members") };
        let member = self.tree[id].members[index as usize];
        let base = self.variable_node(block, at);
        self.add(ExprKind::Member(base, index), member.ty, member.qualifier, at)
    }

    /// A variable or constant that starts with `gl_`.
    pub(super) fn predeclared(&mut self, name: Name) -> Checked<VariableId> {
        let Some(row) = builtins::variable(self.text(name.symbol), self.unit.language) else {
            return Err(self.unknown_variable(name));
        };
        self.require_for_name(row.feature, name.at.into(), name.symbol)?;
        if let Some(&variable) = self.predeclared.get(&name.symbol) {
            return Ok(variable);
        }
        let (storage, built_in, value) = match row.value {
            BuiltInValue::Variable(size @ BuiltInVariable::WorkGroupSize) => {
                (Storage::Const, Some(size), Some(self.tree.values.add([Value::integer(Scalar::Uint, 1); 3])))
            }
            BuiltInValue::Variable(input) => (Storage::Input, Some(input), None),
            BuiltInValue::Constant(values) => {
                let scalar = self.tree[row.ty].scalar().unwrap_or(Scalar::Int);
                let values = values
                    .map(|value| Value::int(value).to(scalar))
                    .into_iter()
                    .take(self.tree.component_count(row.ty));
                (Storage::Const, None, Some(self.tree.values.add(values)))
            }
        };
        match self.text(name.symbol) {
            "gl_RayFlagsForceOpacityMicromap2StateEXT" => self.unit.modes |= Modes::TWO_STATE_MICROMAPS,
            text if built_in.is_some() && text.contains("Subgroup") => self.prefer_spirv(3),
            _ => {}
        }
        let variable = self.tree.variables.push(Variable {
            name: name.symbol,
            ty: row.ty,
            qualifier: Qualifier { precision: row.precision, built_in, ..Qualifier::new(storage) },
            value: value.map(ConstantValue::Known),
            is_anonymous_block: false,
            at: Location::NONE,
        });
        self.predeclared.insert(name.symbol, variable);
        Ok(variable)
    }
}
