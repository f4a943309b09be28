//! Probes for the operands on which SPIR-V, its GLSL instructions or Vulkan leave a result undefined.

use lanescope_spirv::spec::{Decoration, GlslStd450Op as G, Op as Spv};

use super::index::Inst;
use super::probes::Extended;
use super::{Lowerer, Result};
use crate::builder::Builder;
use crate::probe::{Operation, Purpose};
use crate::scalar::ScalarOp as S;
use crate::{Type, Value};

const ZERO_DIVISOR: &str = "the divisor is 0";

impl Lowerer<'_> {
    pub(super) fn watch_undefined(&mut self, inst: &Inst) -> Result<()> {
        if let Some(Extended::Glsl(op)) = self.extended(inst) {
            return self.undefined_in_glsl(inst, op);
        }
        let width = |b: &Builder, x| b.ty(x).bits();
        let wide = |b: &Builder, x| b.resize(x, Type::I64);
        let leaves = |b: &Builder, base, offset, count| {
            let [offset, count] = [offset, count].map(|x| b.binary(S::UMin, wide(b, x), u32::MAX));
            b.not(b.binary(S::ULe, b.add(offset, count), width(b, base)))
        };
        let field = "the field does not lie within the number's bits";
        match inst.op {
            Spv::UDiv | Spv::UMod => self.undefined_if(inst, ZERO_DIVISOR, |b, [_, y]| b.eq(y, 0)),
            Spv::SDiv | Spv::SRem | Spv::SMod => self.undefined_division(inst),
            Spv::FRem | Spv::FMod => self.undefined_if(inst, ZERO_DIVISOR, |b, [_, y]| b.feq(y, 0.0)),
            Spv::ShiftLeftLogical | Spv::ShiftRightLogical | Spv::ShiftRightArithmetic => {
                let cause = "the shift is by the number's width or more";
                self.undefined_if(inst, cause, |b, [x, amount]| b.not(b.ult(amount, width(b, x))))
            }
            Spv::BitFieldInsert => self.undefined_if(inst, field, |b, [x, _, at, count]| leaves(b, x, at, count)),
            Spv::BitFieldSExtract | Spv::BitFieldUExtract => {
                self.undefined_if(inst, field, |b, [x, at, count]| leaves(b, x, at, count))
            }
            Spv::ConvertFToS | Spv::ConvertFToU if !self.index.has(inst.id, Decoration::SaturatedConversion) => {
                self.undefined_conversion(inst)
            }
            Spv::VectorExtractDynamic | Spv::VectorInsertDynamic => {
                let (length, index) = (self.scalars(inst, 0)?.len(), self.scalar(inst, inst.words.len() - 1)?);
                let is_outside = self.b.not(self.b.ult(wide(&self.b, index), length as u64));
                self.undefined_where(is_outside, "the component at", index, "the vector has no such component");
                Ok(())
            }
            _ => self.undefined_across_lanes(inst),
        }
    }

    fn undefined_division(&mut self, inst: &Inst) -> Result<()> {
        self.undefined_if(inst, ZERO_DIVISOR, |b, [_, y]| b.eq(y, 0))?;
        if inst.op == Spv::SDiv || self.index.is_kernel {
            let overflows = |b: &Builder, [x, y]: [Value; 2]| b.and(b.eq(x, b.ty(x).sign_bit()), b.eq(y, -1));
            return self.undefined_if(inst, "the quotient does not fit its type", overflows);
        }
        let cause = "in Vulkan, neither side may be negative";
        self.undefined_if(inst, cause, |b, [x, y]| b.and(b.slt(b.or(x, y), 0), b.ne(y, 0)))
    }

    fn undefined_conversion(&mut self, inst: &Inst) -> Result<()> {
        let (bits, is_signed) = (self.result_component(inst)?.bits(), inst.op == Spv::ConvertFToS);
        let end = 2f64.powi((bits - u32::from(is_signed)) as i32);
        self.undefined_if(inst, "the value does not fit the type", |b, [x]| {
            let whole = b.unary(S::Trunc, b.convert(S::FConvert, x, Type::F64));
            let least = b.like(whole, if is_signed { -end } else { 0.0 });
            b.not(b.and(b.binary(S::FLe, least, whole), b.flt(whole, end)))
        })
    }

    fn undefined_in_glsl(&mut self, inst: &Inst, op: G) -> Result<()> {
        let at_most = |b: &Builder, x, y: f64| b.binary(S::FLe, x, y);
        let size = |b: &Builder, x| b.unary(S::FAbs, x);
        let bounds = "the lower bound is above the upper one";
        match op {
            G::Sqrt => self.undefined_if(inst, "the argument is negative", |b, [x]| b.flt(x, 0.0)),
            G::InverseSqrt | G::Log | G::Log2 => {
                self.undefined_if(inst, "the argument is not positive", |b, [x]| at_most(b, x, 0.0))
            }
            G::Pow => {
                self.undefined_if(inst, "the base is negative", |b, [x, _]| b.flt(x, 0.0))?;
                let cause = "the base is 0 and the exponent is not positive";
                self.undefined_if(inst, cause, |b, [x, y]| b.and(b.feq(x, 0.0), at_most(b, y, 0.0)))
            }
            G::Asin | G::Acos => {
                self.undefined_if(inst, "the argument is not within 1 of 0", |b, [x]| b.flt(b.like(x, 1.0), size(b, x)))
            }
            G::Acosh => self.undefined_if(inst, "the argument is below 1", |b, [x]| b.flt(x, 1.0)),
            G::Atanh => self.undefined_if(inst, "the argument is not between -1 and 1", |b, [x]| {
                b.binary(S::FLe, b.like(x, 1.0), size(b, x))
            }),
            G::Atan2 => {
                self.undefined_if(inst, "both arguments are 0", |b, [y, x]| b.and(b.feq(y, 0.0), b.feq(x, 0.0)))
            }
            G::FClamp | G::NClamp => self.undefined_if(inst, bounds, |b, [_, low, high]| b.flt(high, low)),
            G::UClamp => self.undefined_if(inst, bounds, |b, [_, low, high]| b.ult(high, low)),
            G::SClamp => self.undefined_if(inst, bounds, |b, [_, low, high]| b.slt(high, low)),
            G::SmoothStep => self.undefined_if(inst, "the first edge is not below the second", |b, [low, high, _]| {
                b.binary(S::FLe, high, low)
            }),
            _ => Ok(()),
        }
    }

    /// A relative shuffle past either end is how scans are written, and is left out.
    fn undefined_across_lanes(&mut self, inst: &Inst) -> Result<()> {
        let size = self.program.interface.subgroup_size;
        let has_cluster = inst.name.starts_with("OpGroupNonUniform")
            && inst.words.len() == 4
            && (inst.op == Spv::GroupNonUniformRotateKHR || self.partitioned_span(&inst.from(1)).is_none());
        let (what, position, end) = match inst.op {
            Spv::GroupNonUniformShuffle => ("a shuffle from lane", 2, size),
            Spv::GroupNonUniformShuffleXor => ("a shuffle with the mask", 2, size),
            Spv::GroupNonUniformBroadcast => ("a broadcast from lane", 2, size),
            Spv::SubgroupReadInvocationKHR => ("a broadcast from lane", 1, size),
            Spv::GroupNonUniformQuadBroadcast => ("a broadcast from the quad's lane", 2, 4),
            _ if has_cluster => ("a cluster of", 3, size + 1),
            _ => return Ok(()),
        };
        let operand = self.scalar(inst, position)?;
        if self.b.ty(operand).is_int() {
            let is_outside = self.b.not(self.b.ult(self.b.resize(operand, Type::I64), end));
            self.undefined_where(is_outside, what, operand, "there are not that many lanes");
        }
        Ok(())
    }

    fn undefined_where(&mut self, condition: Value, what: &str, operand: Value, cause: &'static str) {
        let operation = Operation::Opaque(what.to_owned());
        self.probe(condition, Purpose::Undefined { operation, cause }, &[self.shown(operand, false)]);
    }

    /// Tests each component of the first `N` operands.
    fn undefined_if<const N: usize>(
        &mut self,
        inst: &Inst,
        cause: &'static str,
        test: impl Fn(&Builder, [Value; N]) -> Value,
    ) -> Result<()> {
        let extended = self.extended(inst);
        let operands = inst.from(if extended.is_some() { 2 } else { 0 });
        let is_signed = matches!(inst.op, Spv::SDiv | Spv::SRem | Spv::SMod | Spv::ShiftRightArithmetic)
            || matches!(extended, Some(Extended::Glsl(G::SClamp)));
        let mut has_sign = [is_signed; N];
        for (has_sign, &id) in has_sign.iter_mut().zip(operands.words) {
            *has_sign |= self.operand(id).is_ok_and(|operand| self.shapes.is_signed(operand.shape));
        }
        for components in self.components(&operands)? {
            let values: Vec<_> = (0..N).map(|at| self.shown(components[at], has_sign[at])).collect();
            let purpose = Purpose::Undefined { operation: self.operation(inst), cause };
            self.probe(test(&self.b, components), purpose, &values);
        }
        Ok(())
    }
}
