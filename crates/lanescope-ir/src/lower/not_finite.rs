//! Probes after each operation that can make a NaN or an infinity. The runner decides whether it was only handed on.

use cranelift_entity::EntityRef;
use lanescope_spirv::spec::{GlslStd450Op as G, Op as Spv, OpenclStd100Op as C};

use super::arithmetic::is_finite;
use super::index::Inst;
use super::probes::Extended;
use super::{Lowerer, Result};
use crate::probe::{Operation, Purpose};
use crate::scalar::ScalarOp;
use crate::{Op, Type, Value};

/// Which components of its operands a component of a result depends on.
#[derive(Clone, Copy)]
enum Dependence {
    Own,
    All,
}

/// `None` for an instruction that computes no float, or only moves one.
#[rustfmt::skip]
fn dependence(op: Spv, extended: Option<Extended>) -> Option<Dependence> {
    match extended {
        Some(Extended::Glsl(
            G::Length | G::Distance | G::Normalize | G::Cross | G::Reflect | G::Refract | G::Determinant | G::MatrixInverse
        ) | Extended::OpenCl(
            C::length | C::distance | C::normalize | C::cross | C::fast_length | C::fast_distance | C::fast_normalize
        )) => Some(Dependence::All),
        Some(Extended::Glsl(
            G::UnpackHalf2x16 | G::PackDouble2x32 | G::FaceForward | G::ModfStruct | G::FrexpStruct
        ) | Extended::OpenCl(
            C::nan | C::select | C::bitselect | C::shuffle | C::shuffle2
            | C::vloadn | C::vload_half | C::vload_halfn | C::vloada_halfn
        )) => None,
        Some(_) => Some(Dependence::Own),
        None => match op {
            Spv::FAdd | Spv::FSub | Spv::FMul | Spv::FDiv | Spv::FRem | Spv::FMod | Spv::FmaKHR
            | Spv::VectorTimesScalar | Spv::MatrixTimesScalar
            | Spv::FConvert | Spv::ConvertSToF | Spv::ConvertUToF | Spv::QuantizeToF16 => Some(Dependence::Own),
            Spv::Dot | Spv::OuterProduct
            | Spv::VectorTimesMatrix | Spv::MatrixTimesVector | Spv::MatrixTimesMatrix => Some(Dependence::All),
            _ => None,
        },
    }
}

impl Lowerer<'_> {
    pub(super) fn watch_not_finite(&mut self, inst: &Inst, first: usize) -> Result<()> {
        let extended = self.extended(inst);
        let Some(dependence) = dependence(inst.op, extended) else { return Ok(()) };
        if !self.result_component(inst).is_ok_and(Type::is_float) {
            self.watch_halves(first);
            return Ok(());
        }
        let (operation, results) = (self.operation(inst), self.operand(inst.id)?.scalars);
        let ids = inst.from(if extended.is_some() { 2 } else { 0 }).words;
        let mut operands = ids.iter().map(|&id| Ok(self.operand(id)?.scalars)).collect::<Result<Vec<_>>>()?;
        operands.retain(|operand| operand.first().is_some_and(|&value| self.b.ty(value) != Type::Ptr));
        let is_signed = inst.op != Spv::ConvertUToF;
        match dependence {
            Dependence::All => {
                let operation = Operation::Opaque(operation.spelling().to_owned());
                self.probe_results(operation, &results, &operands.concat(), is_signed);
            }
            Dependence::Own => {
                for (at, &result) in results.iter().enumerate() {
                    let own: Vec<_> = operands.iter().map(|operand| operand[at % operand.len()]).collect();
                    self.probe_results(operation.clone(), &[result], &own, is_signed);
                }
            }
        }
        Ok(())
    }

    /// `packHalf2x16` and `vstore_half` have no float for a result, but make one on the way.
    fn watch_halves(&mut self, first: usize) {
        let end = self.b.function().nodes.len();
        for value in (first..end).map(Value::new) {
            let node = self.b.function().nodes[value].clone();
            if node.ty == Type::F16 && matches!(node.op, Op::Scalar(ScalarOp::FConvert | ScalarOp::FConvertRounded(_)))
            {
                self.probe_results(Operation::Function(node.ty.to_string()), &[value], &node.args, true);
            }
        }
    }

    pub(super) fn probe_results(&mut self, operation: Operation, results: &[Value], operands: &[Value], signed: bool) {
        let b = &self.b;
        let all_finite = results.iter().fold(b.int(Type::Bool, 1), |all, &result| b.and(all, is_finite(b, result)));
        let values: Vec<_> = results.iter().chain(operands).map(|&value| self.shown(value, signed)).collect();
        self.probe(self.b.not(all_finite), Purpose::NotFinite { operation, results: results.len() }, &values);
    }
}
