//! The value of a SPIR-V id, as a list of scalars.

use std::rc::Rc;

use super::index::Inst;
use super::shapes::ShapeId;
use super::{Lowerer, Result};
use crate::builder::Builder;
use crate::limits::CONSTANT_DEPTH;
use crate::{Error, Op, Type, Value};

#[derive(Clone)]
pub(super) struct Operand {
    pub shape: ShapeId,
    pub scalars: Rc<[Value]>,
    /// For a pointer: the layout of what it points to, where that is not its type's own.
    pub pointee: Option<ShapeId>,
}

impl Lowerer<'_> {
    pub(super) fn operand(&mut self, id: u32) -> Result<Operand> {
        if let Some(operand) = self.operands.get(&id) {
            return Ok(operand.clone());
        }
        let undefined = || Err(Error::new(format!("%{id} has no value at this point")));
        let outer = self.scope_operands.get(&id).cloned().unwrap_or_else(undefined)?;
        if self.current.is_none() {
            return Ok(outer);
        }
        // The copy goes into the first block, where it dominates every later use.
        let resume = self.b.block();
        let first = self.b.function().layout[0];
        self.b.switch_to(first);
        let scalars = match self.variables.builtins.get(&id) {
            Some(&builtin) => self.builtin_variable(id, builtin, &outer).map(|pointer| Rc::from([pointer])),
            None => outer.scalars.iter().map(|&value| self.copy_from_scope(value, 0)).collect(),
        };
        self.b.switch_to(resume);
        let operand = Operand { scalars: scalars?, ..outer };
        self.spend(operand.scalars.len())?;
        self.operands.insert(id, operand.clone());
        Ok(operand)
    }

    fn copy_from_scope(&mut self, value: Value, depth: u32) -> Result<Value> {
        let node = self.scope.nodes[value].clone();
        match node.op {
            Op::Global(global) => return self.reach_global(global),
            Op::Function(function) => self.mention(function)?,
            Op::Const(_) => {}
            Op::Scalar(_) if depth == CONSTANT_DEPTH => {
                return Err(Error::new(format!("a constant is computed from an address in more than {depth} steps")));
            }
            Op::Scalar(_) => {
                self.spend(1)?;
                let args =
                    node.args.iter().map(|&arg| self.copy_from_scope(arg, depth + 1)).collect::<Result<Vec<_>>>()?;
                return Ok(self.b.emit(node.op, node.ty, &args));
            }
            _ => return Err(Error::unsupported("a constant that is computed in this way")),
        }
        Ok(self.b.constant(node.op, node.ty))
    }

    pub(super) fn used_ids(&self, inst: &Inst) -> impl Iterator<Item = u32> {
        self.module.instruction_at(inst.offset as usize).into_iter().flat_map(lanescope_spirv::Instruction::used_ids)
    }

    /// The scalars of an instruction's operand.
    pub(super) fn scalars(&mut self, inst: &Inst, index: usize) -> Result<Rc<[Value]>> {
        Ok(self.operand(inst.word(index)?)?.scalars)
    }

    /// An operand with exactly `N` components.
    pub(super) fn vector<const N: usize>(&mut self, inst: &Inst, index: usize) -> Result<[Value; N]> {
        let scalars = self.scalars(inst, index)?;
        scalars[..]
            .try_into()
            .map_err(|_| inst.invalid(&format!("has an operand with {} components, not {N}", scalars.len())))
    }

    pub(super) fn scalar(&mut self, inst: &Inst, index: usize) -> Result<Value> {
        self.vector(inst, index).map(|[value]| value)
    }

    /// The value of an id that must be a constant integer.
    pub(super) fn literal(&mut self, id: u32) -> Result<u64> {
        let bits = if let [value] = self.operand(id)?.scalars[..] { self.b.bits(value) } else { None };
        bits.ok_or_else(|| Error::new(format!("%{id} must be a constant")))
    }

    /// The type of the result's components.
    pub(super) fn result_component(&self, inst: &Inst) -> Result<Type> {
        self.shapes.component(self.shapes.of(inst.ty)?)
    }

    pub(super) fn result_length(&self, inst: &Inst) -> Result<usize> {
        self.shapes.scalar_count(self.shapes.of(inst.ty)?)
    }

    pub(super) fn define(&mut self, inst: &Inst, scalars: impl Into<Rc<[Value]>>) -> Result<()> {
        self.define_operand(inst, Operand { shape: self.shapes.of(inst.ty)?, scalars: scalars.into(), pointee: None })
    }

    pub(super) fn define_operand(&mut self, inst: &Inst, operand: Operand) -> Result<()> {
        let expected = self.shapes.leaves(operand.shape)?;
        if !operand.scalars.iter().map(|&value| self.b.ty(value)).eq(expected.iter().map(|&(ty, _)| ty)) {
            return Err(inst.invalid("has a result type that does not fit its operands"));
        }
        self.spend(expected.len())?;
        self.operands.insert(inst.id, operand);
        Ok(())
    }

    /// The first `N` operands, component by component. A scalar among vectors stands for each component.
    pub(super) fn components<const N: usize>(&mut self, inst: &Inst) -> Result<Vec<[Value; N]>> {
        let operands = (0..N).map(|index| self.scalars(inst, index)).collect::<Result<Vec<_>>>()?;
        let length = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        if length == 0 || operands.iter().any(|operand| operand.len() != length && operand.len() != 1) {
            return Err(inst.invalid("has operands with different numbers of components"));
        }
        Ok((0..length).map(|at| std::array::from_fn(|index| operands[index][at % operands[index].len()])).collect())
    }

    /// Defines the result by applying a formula to each component of the first `N` operands.
    pub(super) fn map<const N: usize>(
        &mut self,
        inst: &Inst,
        formula: impl Fn(&Builder, [Value; N]) -> Value,
    ) -> Result<()> {
        self.map_erased(inst, &formula)
    }

    /// Compiled once for each `N`, instead of once for each of some hundred formulas.
    #[inline(never)]
    fn map_erased<const N: usize>(
        &mut self,
        inst: &Inst,
        formula: &dyn Fn(&Builder, [Value; N]) -> Value,
    ) -> Result<()> {
        let results: Vec<_> = self.components(inst)?.into_iter().map(|args| formula(&self.b, args)).collect();
        self.define(inst, results)
    }

    /// Applies a formula with two results to each component.
    pub(super) fn map_pairs<const N: usize>(
        &mut self,
        inst: &Inst,
        formula: impl Fn(&Builder, [Value; N]) -> (Value, Value),
    ) -> Result<(Vec<Value>, Vec<Value>)> {
        Ok(self.components(inst)?.into_iter().map(|args| formula(&self.b, args)).unzip())
    }

    pub(super) fn zeros(&self, shape: ShapeId) -> Result<Vec<Value>> {
        Ok(self.shapes.types(shape)?.into_iter().map(|ty| self.b.int(ty, 0)).collect())
    }
}
