//! Evaluates a module's types, constants and variables, under one specialization.

use std::rc::Rc;

use lanescope_spirv::spec::Op as Spv;
use rustc_hash::FxHashMap;

use super::index::Inst;
use super::operand::Operand;
use super::{Lowerer, Result};
use crate::interface::Specialization;
use crate::{Error, Op, Type};

impl Lowerer<'_> {
    pub(super) fn module_scope(&mut self, choices: &Specialization) -> Result<()> {
        let (settable, reach) = (&self.index.spec_constants, self.reach);
        let chosen = choices.constants.iter().map(|&(number, bits)| {
            let constant =
                settable.get(number).ok_or_else(|| Error::new("the module has no such specialization constant"))?;
            Ok((constant.result, bits))
        });
        let chosen = chosen.collect::<Result<FxHashMap<_, _>>>()?;
        for inst in &reach.declarations {
            if inst.name.starts_with("OpType") {
                self.declare_type(inst)?;
            } else if let Err(error) = self.declaration(inst, chosen.get(&inst.id).copied()) {
                self.scope_operands.insert(inst.id, Err(error.or_at(inst.offset)));
            }
        }
        // DPC++ passes a function's own id where a pointer to it is expected.
        for (id, function) in &reach.functions {
            let scalars = Rc::from([self.b.constant(Op::Function(id), Type::Ptr)]);
            let operand = self.shapes.of(function.head.word(1)?).map(|shape| Operand { shape, scalars, pointee: None });
            self.scope_operands.insert(function.head.id, operand);
        }
        self.scope = std::mem::take(&mut self.b).finish();
        self.scope_operands.extend(self.operands.drain().map(|(id, operand)| (id, Ok(operand))));
        Ok(())
    }

    fn declaration(&mut self, inst: &Inst, chosen: Option<u64>) -> Result<()> {
        let number = |this: &mut Self, stated: u64| {
            let value = this.b.int(this.result_component(inst)?, chosen.unwrap_or(stated));
            this.define(inst, [value])
        };
        if inst.op == Spv::Undef {
            self.variables.undefined.insert(inst.id);
        }
        match inst.op {
            Spv::ConstantTrue | Spv::SpecConstantTrue => number(self, 1),
            Spv::ConstantFalse | Spv::SpecConstantFalse => number(self, 0),
            Spv::Constant | Spv::SpecConstant => {
                number(self, u64::from(inst.word(0)?) | u64::from(inst.word(1).unwrap_or(0)) << 32)
            }
            Spv::ConstantNull => {
                self.variables.nulls.insert(inst.id);
                self.define(inst, self.zeros(self.shapes.of(inst.ty)?)?)
            }
            Spv::ConstantFunctionPointerINTEL => {
                let function =
                    self.reach.function_ids.get(&inst.word(0)?).ok_or_else(|| inst.invalid("names no function"))?;
                self.define(inst, [self.b.constant(Op::Function(*function), Type::Ptr)])
            }
            Spv::ConstantSampler => self.constant_sampler(inst),
            Spv::SpecConstantOp => {
                let op = Spv::from_u32(inst.word(0)?)
                    .filter(|op| !matches!(op, Spv::FunctionCall | Spv::FunctionPointerCallINTEL));
                self.instruction(&Inst { op: op.unwrap_or(Spv::Nop), is_known: op.is_some(), ..inst.from(1) })
            }
            Spv::Variable | Spv::UntypedVariableKHR => self.global_variable(inst),
            Spv::Undef
            | Spv::ConstantComposite
            | Spv::SpecConstantComposite
            | Spv::ConstantCompositeReplicateEXT
            | Spv::SpecConstantCompositeReplicateEXT => self.instruction(inst),
            _ => Err(Error::unsupported(inst.name)),
        }
    }

    /// GLSL gives a `local_size_x_id` a constant of its own, which is 1 whatever the `constant_id` of that number says.
    pub(super) fn divided_constants(&self) -> Vec<u32> {
        let constants = self.index.spec_constants.iter().filter(|_| !self.index.is_kernel);
        let mut values: Vec<_> =
            constants.filter_map(|it| Some((it.id, self.scope_numbers(it.result).ok()?))).collect();
        values.sort_unstable();
        values.dedup();
        values.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1).map(|alike| alike[0].0).collect()
    }

    /// The components of a constant, once the module scope is complete.
    pub(super) fn scope_numbers(&self, id: u32) -> Result<Vec<u64>> {
        let not_constant = || Error::new(format!("%{id} must be a constant"));
        let operand = self.scope_operands.get(&id).ok_or_else(not_constant)?.clone()?;
        operand.scalars.iter().map(|&value| self.scope.bits(value).ok_or_else(not_constant)).collect()
    }
}
