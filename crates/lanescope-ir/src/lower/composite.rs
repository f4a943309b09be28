//! Building composites and taking them apart, which only moves scalars about.

use std::ops::Range;

use lanescope_spirv::spec::Op as Spv;

use super::index::Inst;
use super::operand::Operand;
use super::{Handled, Lowerer, Result};
use crate::{Error, Value, limits};

impl Lowerer<'_> {
    pub(super) fn composite(&mut self, inst: &Inst) -> Result<Handled> {
        let scalars = match inst.op {
            Spv::Undef => self.zeros(self.shapes.of(inst.ty)?)?,
            Spv::CopyObject | Spv::CopyLogical | Spv::ExpectKHR => {
                let source = self.operand(inst.word(0)?)?;
                self.define_operand(inst, Operand { shape: self.shapes.of(inst.ty)?, ..source })?;
                return Ok(Handled::Yes);
            }
            Spv::CompositeConstruct | Spv::ConstantComposite | Spv::SpecConstantComposite
                if self.tile(self.shapes.of(inst.ty)?).is_none() =>
            {
                self.concatenated(inst)?
            }
            // A cooperative matrix is made from one scalar.
            Spv::CompositeConstruct
            | Spv::ConstantComposite
            | Spv::SpecConstantComposite
            | Spv::CompositeConstructReplicateEXT
            | Spv::ConstantCompositeReplicateEXT
            | Spv::SpecConstantCompositeReplicateEXT => {
                self.scalars(inst, 0)?.iter().copied().cycle().take(self.result_length(inst)?).collect()
            }
            Spv::CompositeExtract | Spv::CompositeInsert if let Some(scalars) = self.beyond_share(inst)? => scalars,
            Spv::CompositeExtract => {
                let whole = self.operand(inst.word(0)?)?;
                whole.scalars[self.part(&whole, &inst.from(1))?].to_vec()
            }
            Spv::CompositeInsert => {
                let (part, whole) = (self.scalars(inst, 0)?, self.operand(inst.word(1)?)?);
                let mut scalars = whole.scalars.to_vec();
                scalars.splice(self.part(&whole, &inst.from(2))?, part.iter().copied());
                scalars
            }
            Spv::VectorShuffle => {
                let (both, ty) =
                    ([self.scalars(inst, 0)?, self.scalars(inst, 1)?].concat(), self.result_component(inst)?);
                let component = |&index: &u32| match both.get(index as usize) {
                    Some(&value) => Ok(value),
                    None if index == u32::MAX => Ok(self.b.int(ty, 0)),
                    None => Err(inst.invalid("names a component that neither vector has")),
                };
                inst.from(2).words.iter().map(component).collect::<Result<_>>()?
            }
            Spv::VectorExtractDynamic => {
                let (vector, index) = (self.scalars(inst, 0)?, self.scalar(inst, 1)?);
                vec![self.pick(&vector, index)]
            }
            Spv::VectorInsertDynamic => {
                let (vector, new, index) = (self.scalars(inst, 0)?, self.scalar(inst, 1)?, self.scalar(inst, 2)?);
                (0u64..).zip(vector.iter()).map(|(at, &old)| self.b.select(self.b.eq(index, at), new, old)).collect()
            }
            _ => return Ok(Handled::No),
        };
        self.define(inst, scalars)?;
        Ok(Handled::Yes)
    }

    /// The scalars of all operands, one after another.
    pub(super) fn concatenated(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let mut all = Vec::new();
        for &id in inst.words {
            all.extend_from_slice(&self.operand(id)?.scalars);
            if all.len() as u64 > limits::VALUE_SCALARS {
                return Err(Error::new(format!("the operands have more than {} scalars", limits::VALUE_SCALARS)));
            }
        }
        self.spend(all.len())?;
        Ok(all)
    }

    /// The scalars that the instruction's operands, as literal indices, select.
    fn part(&self, whole: &Operand, indices: &Inst) -> Result<Range<usize>> {
        let (mut shape, mut start) = (whole.shape, 0);
        for &index in indices.words {
            let (part, first) =
                self.shapes.part(shape, index.into()).ok_or_else(|| indices.invalid("has an index out of range"))?;
            (shape, start) = (part, start + first as usize);
        }
        Ok(start..start + self.shapes[shape].scalars as usize)
    }

    /// One of several values, by an index that is known only at run time. Out of range, it is the first.
    pub(super) fn pick(&self, values: &[Value], index: Value) -> Value {
        let first = values.first().copied().unwrap_or(index);
        (0u64..)
            .zip(values)
            .skip(1)
            .fold(first, |picked, (at, &value)| self.b.select(self.b.eq(index, at), value, picked))
    }
}
