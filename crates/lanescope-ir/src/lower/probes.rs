//! What the probes of all purposes share.

use lanescope_spirv::spec::{GlslStd450Op, Op as Spv, OpenclStd100Op};

use super::index::{ExtendedSet, Inst};
use super::shapes::number;
use super::{Lowerer, Result};
use crate::interface::Number;
use crate::probe::{Operation, Probe, Purpose};
use crate::{Op, Type, Value};

/// A value, and the type to show it in. `None` is a boolean.
pub(super) type Shown = (Value, Option<Number>);

/// An instruction of an extended set that computes something.
#[derive(Clone, Copy)]
pub(super) enum Extended {
    Glsl(GlslStd450Op),
    OpenCl(OpenclStd100Op),
}

impl Lowerer<'_> {
    /// Follows an instruction that has just been lowered, from node `first` on, with the probes that were asked for.
    pub(super) fn watch_instruction(&mut self, inst: &Inst, first: usize) -> Result<()> {
        if self.watch.not_finite {
            self.watch_not_finite(inst, first)?;
        }
        if self.watch.undefined {
            self.watch_undefined(inst)?;
        }
        self.trace(inst)
    }

    pub(super) fn probe(&mut self, condition: Value, purpose: Purpose, values: &[Shown]) {
        if self.b.bits(condition) == Some(0) {
            return;
        }
        let op = if matches!(purpose, Purpose::Print(_)) { Op::Print } else { Op::Probe };
        let id = self.program.probes.push(Probe { purpose, numbers: values.iter().map(|shown| shown.1).collect() });
        let widened = values
            .iter()
            .map(|&(value, _)| if self.b.ty(value) == Type::Bool { self.b.resize(value, Type::I32) } else { value });
        self.b.emit(op(id), Type::Void, &std::iter::once(condition).chain(widened).collect::<Vec<_>>());
    }

    pub(super) fn shown(&self, value: Value, is_signed: bool) -> Shown {
        (value, number(self.b.ty(value), is_signed))
    }

    pub(super) fn extended(&self, inst: &Inst) -> Option<Extended> {
        let (Spv::ExtInst, &[set, number, ..]) = (inst.op, inst.words) else { return None };
        match self.index.sets.get(&set)? {
            ExtendedSet::Glsl => GlslStd450Op::from_u32(number).map(Extended::Glsl),
            ExtendedSet::OpenCl => OpenclStd100Op::from_u32(number).map(Extended::OpenCl),
            _ => None,
        }
    }

    pub(super) fn operation(&self, inst: &Inst) -> Operation {
        if let Some(operator) = operator(inst.op) {
            return Operation::Operator(operator);
        }
        let is_conversion = inst.name.contains("Convert");
        Operation::Function(match (self.extended(inst), self.result_component(inst).ok()) {
            (Some(Extended::Glsl(op)), _) => glsl_name(op),
            (Some(Extended::OpenCl(op)), _) => format!("{op:?}"),
            (None, Some(to)) if is_conversion && inst.op == Spv::ConvertFToU => format!("u{}", to.bits()),
            (None, Some(to)) if is_conversion => to.to_string(),
            _ => function_name(inst).to_owned(),
        })
    }
}

#[rustfmt::skip]
fn operator(op: Spv) -> Option<&'static str> {
    Some(match op {
        Spv::FAdd => "+",
        Spv::FSub => "-",
        Spv::FMul | Spv::VectorTimesScalar | Spv::MatrixTimesScalar
        | Spv::VectorTimesMatrix | Spv::MatrixTimesVector | Spv::MatrixTimesMatrix => "*",
        Spv::FDiv | Spv::UDiv | Spv::SDiv => "/",
        Spv::FRem | Spv::UMod | Spv::SRem | Spv::SMod => "%",
        Spv::ShiftLeftLogical => "<<",
        Spv::ShiftRightLogical | Spv::ShiftRightArithmetic => ">>",
        _ => return None,
    })
}

fn function_name(inst: &Inst) -> &'static str {
    match inst.op {
        Spv::FMod => "mod",
        Spv::FmaKHR => "fma",
        Spv::Dot => "dot",
        Spv::OuterProduct => "outerProduct",
        Spv::BitFieldInsert => "bitfieldInsert",
        Spv::BitFieldSExtract | Spv::BitFieldUExtract => "bitfieldExtract",
        Spv::AtomicFAddEXT => "atomicAdd",
        _ => inst.name,
    }
}

fn glsl_name(op: GlslStd450Op) -> String {
    match op {
        GlslStd450Op::FClamp | GlslStd450Op::NClamp | GlslStd450Op::UClamp | GlslStd450Op::SClamp => "clamp".to_owned(),
        GlslStd450Op::FMix => "mix".to_owned(),
        GlslStd450Op::Atan2 => "atan".to_owned(),
        GlslStd450Op::MatrixInverse => "inverse".to_owned(),
        _ => format!("{op:?}").to_lowercase(),
    }
}
