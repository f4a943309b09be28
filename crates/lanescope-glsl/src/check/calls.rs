//! Calls of functions.

use lanescope_source::preprocess::Location;
use smallvec::SmallVec;

use super::overloads::Callee;
use super::scopes::Meaning;
use super::summary::Holds;
use super::{Checked, Checker, Name, Site};
use crate::builtins::{Overload, Parameter, Row};
use crate::tree::{
    Expr, ExprId, ExprKind, Flags, FunctionId, Intrinsic, Precision, Qualifier, Storage, Type, TypeId, Value, Variable,
    VariableId,
};
use crate::{features, fold};

/// What stands in the parentheses of a call or a constructor.
pub(crate) struct Arguments {
    pub values: SmallVec<[ExprId; 4]>,
    /// At the closing parenthesis.
    pub site: Site,
    /// Where glslang puts an error in an argument: at the last comma, or else at the only argument.
    pub list_at: Location,
}

impl Checker<'_> {
    pub(crate) fn call(&mut self, name: Name, arguments: Arguments) -> Checked<ExprId> {
        let Arguments { mut values, site, list_at } = arguments;
        if let Some(binding) = self.scopes.get(name.symbol).filter(|binding| binding.meaning != Meaning::Function) {
            let fault = self.error(site, format!("`{}` is a variable here, not a function", self.text(name.symbol)));
            return Err(self.pointing_at(fault, binding.at, "declared here"));
        }
        let types: SmallVec<[TypeId; 4]> = values.iter().map(|&value| self.tree[value].ty).collect();
        let (callee, overload) = self.resolve(name, &types, site)?;
        if let Callee::BuiltIn(row) = callee {
            self.require_for_name(row.feature, site, name.symbol)?;
            self.require_arithmetic(overload.result, site, "a built-in function")?;
        }
        for (value, &parameter) in values.iter_mut().zip(&overload.parameters) {
            self.check_argument(*value, parameter, callee, site.moved_to(list_at))?;
            if parameter.is_input() && self.tree[*value].ty != parameter.ty {
                let converted = self.convert_to(*value, parameter.ty);
                *value = converted.ok_or_else(|| self.does_not_convert(self.tree[*value].ty, parameter.ty, site))?;
            }
        }
        if let Callee::BuiltIn(row) = callee
            && matches!(row.function.intrinsic, Intrinsic::TensorRead | Intrinsic::TensorWrite)
            && values.len() == 3
        {
            values.push(self.folded(&[Value::int(0)], TypeId::UINT, Qualifier::default(), Location::NONE));
        }
        let call = match callee {
            Callee::User(function) if self.tree[function].instruction.is_some() => {
                self.call_instruction(function, &overload, &values, site)?
            }
            Callee::User(function) => self.call_own(function, &values, site)?,
            Callee::BuiltIn(row) => self.call_built_in(row, &overload, &values, site)?,
        };
        if overload.parameters.iter().any(|parameter| parameter.is_output()) {
            return self.convert_outputs(call, &overload, site);
        }
        Ok(call)
    }

    fn check_argument(&mut self, value: ExprId, parameter: Parameter, callee: Callee, site: Site) -> Checked<()> {
        let Expr { ty, qualifier, .. } = self.tree[value];
        if parameter.is_output() {
            self.check_writable(value, site)?;
        }
        if parameter.flags.contains(Flags::BY_REFERENCE) {
            let has_pointer = ty == parameter.ty || self.tree.same_type(ty, parameter.ty);
            self.refuse_if(
                !has_pointer || !self.is_variable(value),
                site,
                "`spirv_by_reference` takes a variable of the parameter's own type",
            )?;
        }
        if qualifier.has(Flags::MEMORY)
            && (self.holds(ty, Holds::OPAQUE) || matches!(self.tree[ty], Type::Reference(_)))
        {
            self.check_memory_qualifiers(qualifier.flags, parameter.flags, site)?;
        }
        match callee {
            Callee::BuiltIn(_) => self.require_arithmetic(ty, site, "a built-in function"),
            Callee::User(_) => {
                let loses_format =
                    self.tree[qualifier.layout].format.is_some() && !parameter.flags.contains(Flags::WRITE_ONLY);
                self.refuse_if(
                    loses_format,
                    site,
                    "an image with a format can only be passed to a `writeonly` parameter",
                )?;
                self.check_no_sampler_constructor(value, site)
            }
        }
    }

    /// Whether it is a variable or a part of one that a pointer can stand for.
    fn is_variable(&self, value: ExprId) -> bool {
        match self.tree[value].kind {
            ExprKind::Variable(_) => !matches!(self.tree[value].qualifier.storage, Storage::Const | Storage::ReadOnly),
            ExprKind::Member(base, _) if matches!(self.tree[self.tree[base].ty], Type::Reference(_)) => true,
            ExprKind::Member(base, _) | ExprKind::Index(base, _) => self.is_variable(base),
            _ => false,
        }
    }

    /// A parameter has to promise all that its argument does, but for `restrict`.
    #[inline(never)]
    fn check_memory_qualifiers(&self, argument: Flags, parameter: Flags, site: Site) -> Checked<()> {
        let device = Flags::COHERENT | Flags::DEVICE_COHERENT;
        let family = device | Flags::QUEUE_FAMILY_COHERENT;
        let needs = [
            ("volatile", Flags::VOLATILE, Flags::VOLATILE),
            ("nontemporal", Flags::NON_TEMPORAL, Flags::NON_TEMPORAL),
            ("coherent", device, device),
            ("queuefamilycoherent", Flags::QUEUE_FAMILY_COHERENT, family),
            ("workgroupcoherent", Flags::WORKGROUP_COHERENT, family | Flags::WORKGROUP_COHERENT),
            ("subgroupcoherent", Flags::SUBGROUP_COHERENT, Flags::ANY_COHERENT),
            ("readonly", Flags::READ_ONLY, Flags::READ_ONLY),
            ("writeonly", Flags::WRITE_ONLY, Flags::WRITE_ONLY),
        ];
        match needs.into_iter().find(|&(_, flag, covers)| argument.intersects(flag) && !parameter.intersects(covers)) {
            Some((name, ..)) => {
                Err(self.error(site, format!("the argument is `{name}`, but the function's parameter is not")))
            }
            None => Ok(()),
        }
    }

    fn call_own(&mut self, function: FunctionId, values: &[ExprId], site: Site) -> Checked<ExprId> {
        let (ty, qualifier) = (self.tree[function].result, self.tree[function].result_qualifier);
        let operands = self.tree.operands.add(values.iter().copied());
        let call = self.add(ExprKind::Call(function, operands), ty, qualifier, site.at);
        if let Some(body) = &mut self.body {
            body.calls.push(call);
        } else {
            self.require(&features::DESKTOP, site, "a call outside any function")?;
            self.unit.global_calls.push(call);
        }
        Ok(call)
    }

    fn call_built_in(
        &mut self,
        row: &'static Row,
        overload: &Overload,
        values: &[ExprId],
        site: Site,
    ) -> Checked<ExprId> {
        let qualifier = Qualifier { precision: overload.result_precision, ..Qualifier::new(Storage::Global) };
        // glslang has one argument make a unary operator, which is where its operand is.
        let is_unary = values.len() == 1 && row.function.intrinsic != Intrinsic::DebugPrintf;
        let at = if is_unary { self.tree[values[0]].at } else { site.at };
        if let Some(folded) = fold::built_in(self.tree, row.function.intrinsic, values, overload.result) {
            values.iter().try_for_each(|&value| self.limit_reduction(value, overload.result, at))?;
            return Ok(self.folded(&folded, overload.result, qualifier, at));
        }
        self.check_built_in(&row.function, values, site)?;
        let kind = ExprKind::BuiltIn(&row.function, self.tree.operands.add(values.iter().copied()), Precision::None);
        let ty = match row.function.intrinsic {
            Intrinsic::CreateAddressing { is_view } => self.created_addressing(is_view, values, site)?,
            _ => overload.result,
        };
        let call = self.add(kind, ty, qualifier, at);
        self.settle_built_in_precision(call, overload);
        if let (Intrinsic::Reshape(_), &[ref inputs @ .., target]) = (row.function.intrinsic, values) {
            return self.assign_result(call, inputs, target, site);
        }

        // A result that takes its type from an argument takes the qualifier too.
        let is_long = |&value: &ExprId| matches!(self.tree[self.tree[value].ty], Type::LongVector(_));
        let model = match row.function.intrinsic {
            Intrinsic::CooperativeMatrixMulAdd => Some(values[2]),
            Intrinsic::Saturate | Intrinsic::ChangeAddressing(..) => Some(values[0]),
            _ if row.follows_arguments() => None,
            _ => values.iter().copied().find(is_long),
        };
        if let Some(model) = model {
            let is_alike =
                !matches!(self.tree[ty], Type::Void | Type::Scalar(_) | Type::Vector(..)) || row.follows_arguments();
            let own = self.tree[model].qualifier;
            self.tree[call].qualifier = match own.is_constant() {
                _ if !is_alike => Qualifier::default(),
                true => Qualifier { flags: Flags::SEEMS_CONSTANT, ..Qualifier::default() },
                false => own,
            };
        }
        Ok(call)
    }

    /// `f(a, target)` becomes `target = f(a)`.
    #[inline(never)]
    fn assign_result(&mut self, call: ExprId, inputs: &[ExprId], target: ExprId, site: Site) -> Checked<ExprId> {
        let inputs = self.tree.operands.add(inputs.iter().copied());
        (self.tree[call].ty, self.tree[call].qualifier) = (self.tree[target].ty, Qualifier::default());
        if let ExprKind::BuiltIn(_, arguments, _) = &mut self.tree[call].kind {
            *arguments = inputs;
        }
        self.check_writable(target, site)?;
        let ty = self.tree[target].ty;
        self.store(target, call, site.at).ok_or_else(|| self.does_not_convert(ty, ty, site))
    }

    /// Where an `out` argument has another type than its parameter, `f(x)` becomes
    /// `(tempReturn = f(tempArg), x = tempArg, tempReturn)`.
    #[inline(never)]
    fn convert_outputs(&mut self, call: ExprId, overload: &Overload, site: Site) -> Checked<ExprId> {
        let Expr { kind: ExprKind::Call(_, arguments) | ExprKind::BuiltIn(_, arguments, _), ty, qualifier, at, .. } =
            self.tree[call]
        else {
            return Ok(call);
        };
        let takes_any_length = match self.tree[call].kind {
            ExprKind::BuiltIn(function, ..) => !matches!(function.intrinsic, Intrinsic::Saturate | Intrinsic::Frexp),
            _ => false,
        };
        let mut steps = Vec::new();
        for (index, parameter) in overload.parameters.iter().enumerate() {
            let target = self.tree[arguments][index];
            // glslang declares its own functions for vectors of no length, so that no argument has their type.
            let is_generic = matches!(self.tree[parameter.ty], Type::LongVector(_)) && takes_any_length;
            if parameter.is_output() && (is_generic || !self.tree.same_type(parameter.ty, self.tree[target].ty)) {
                let precision = if is_generic { Precision::None } else { parameter.precision };
                let qualifier = Qualifier { precision, ..Qualifier::default() };
                let temporary = self.temporary("tempArg", parameter.ty, qualifier);
                let value = self.variable_node(temporary, at);
                let copy = self.store(target, value, self.tree[target].at);
                steps.push(copy.ok_or_else(|| self.does_not_convert(parameter.ty, self.tree[target].ty, site))?);
                self.tree[arguments][index] = self.variable_node(temporary, at);
            }
        }
        if steps.is_empty() {
            return Ok(call);
        }
        if ty == TypeId::VOID {
            steps.insert(0, call);
        } else {
            let result = self.temporary("tempReturn", ty, qualifier);
            let target = self.variable_node(result, at);
            steps.splice(..0, self.store(target, call, at));
            steps.push(self.variable_node(result, at));
        }
        let operands = self.tree.operands.add(steps);
        Ok(self.add(ExprKind::Comma(operands), ty, qualifier, at))
    }

    fn temporary(&mut self, name: &str, ty: TypeId, qualifier: Qualifier) -> VariableId {
        let name = self.tree.names.make(name);
        self.tree.variables.push(Variable {
            name,
            ty,
            qualifier,
            value: None,
            is_anonymous_block: false,
            at: Location::NONE,
        })
    }
}
