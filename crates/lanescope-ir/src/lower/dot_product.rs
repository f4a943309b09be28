//! Dot products of integers and of narrow floats, as quantized matrix kernels use them.

use lanescope_spirv::spec::Op as Spv;

use super::convert::repack;
use super::index::Inst;
use super::opencl::{signed_saturated_sum, unsigned_saturated_sum};
use super::{Handled, Lowerer, Result};
use crate::scalar::ScalarOp::{self, SConvert, UConvert};
use crate::{Type, Value};

impl Lowerer<'_> {
    pub(super) fn dot_product(&mut self, inst: &Inst) -> Result<Handled> {
        let (widen_left, widen_right) = match inst.op {
            Spv::SDot | Spv::SDotAccSat => (SConvert, SConvert),
            Spv::UDot | Spv::UDotAccSat => (UConvert, UConvert),
            Spv::SUDot | Spv::SUDotAccSat => (SConvert, UConvert),
            _ => return Ok(Handled::No),
        };
        let (left, right) = (self.factors(inst, 0, widen_left)?, self.factors(inst, 1, widen_right)?);
        if left.len() != right.len() {
            return Err(inst.invalid("has operands with different numbers of components"));
        }
        let zero = self.b.int(self.result_component(inst)?, 0);
        let sum = left.into_iter().zip(right).fold(zero, |sum, (x, y)| self.b.add(sum, self.b.mul(x, y)));
        // Only the last addition saturates: an overflow before it is undefined.
        let result = match inst.op {
            Spv::UDotAccSat => self.scalar(inst, 2).map(|start| unsigned_saturated_sum(&self.b, sum, start))?,
            Spv::SDotAccSat | Spv::SUDotAccSat => {
                self.scalar(inst, 2).map(|start| signed_saturated_sum(&self.b, sum, start))?
            }
            _ => sum,
        };
        self.define(inst, [result])?;
        Ok(Handled::Yes)
    }

    /// The sum starts from the third operand, and is kept in `f32`.
    pub(super) fn mixed_dot(&mut self, inst: &Inst) -> Result<()> {
        let (products, start, ty) = (self.components::<2>(inst)?, self.scalar(inst, 2)?, self.result_component(inst)?);
        let (b, wide) = (&self.b, |value| self.b.convert(ScalarOp::FConvert, value, Type::F32));
        let sum =
            products.into_iter().fold(wide(start), |sum, [x, y]| b.scalar(ScalarOp::Fma, &[wide(x), wide(y), sum]));
        self.define(inst, [b.convert(ScalarOp::FConvert, sum, ty)])
    }

    /// An operand's components in the result's type. A scalar is a packed vector of bytes.
    fn factors(&mut self, inst: &Inst, index: usize, widen: ScalarOp) -> Result<Vec<Value>> {
        let (scalars, ty) = (self.scalars(inst, index)?, self.result_component(inst)?);
        let components = if scalars.len() == 1 { repack(&self.b, &scalars, Type::I8) } else { Some(scalars.to_vec()) };
        let components = components.ok_or_else(|| inst.invalid("needs integers"))?;
        Ok(components.into_iter().map(|component| self.b.convert(widen, component, ty)).collect())
    }
}
