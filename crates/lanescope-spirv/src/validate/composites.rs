//! Constants, and the instructions that build and take apart composites.

use spirv::{Capability, Op};

use super::types::{Class, Type};
use super::{Checked, Context, require};
use crate::module::Instruction;

/// The component of a shuffle that may be anything.
const UNDEFINED: u32 = u32::MAX;

impl Context<'_> {
    pub(super) fn composite(&self, op: Op, instruction: Instruction<'_>) -> Checked {
        let result = instruction.result_type().unwrap_or(0);
        match (op, instruction.operands()) {
            (Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                self.expect_scalar(instruction.words()[2], Class::Bool)
            }
            (Op::CompositeConstruct, parts) if matches!(self.as_type(result), Type::Vector { .. }) => {
                self.vector_parts(result, parts)
            }
            (Op::ConstantComposite | Op::SpecConstantComposite | Op::CompositeConstruct, parts) => {
                self.parts(result, parts)
            }
            (Op::CompositeExtract, &[whole, ref indices @ ..]) => {
                self.walk(self.type_of(whole), indices)?.map_or(Ok(()), |part| self.expect_result(instruction, part))
            }
            (Op::CompositeInsert, &[part, whole, ref indices @ ..]) => {
                self.expect_type(whole, result)?;
                self.walk(result, indices)?.map_or(Ok(()), |wanted| self.expect_type(part, wanted))
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                self.expect_result(instruction, self.vector(vector)?.0)?;
                self.expect_scalar(index, Class::Integer)
            }
            (Op::VectorInsertDynamic, &[vector, component, index]) => {
                self.expect_type(vector, result)?;
                self.expect_type(component, self.vector(vector)?.0)?;
                self.expect_scalar(index, Class::Integer)
            }
            (Op::VectorShuffle, &[first, second, ref components @ ..]) => {
                self.shuffle(instruction, [first, second], components)
            }
            (Op::CopyObject, &[value]) => self.expect_type(value, result),
            _ => Ok(()),
        }
    }

    /// The type of a part of a composite. An unknown index fits anything but a struct. None if the type is not checked.
    pub(super) fn part_type(&self, whole: u32, index: Option<i128>) -> Result<Option<u32>, String> {
        let (part, count) = match self.as_type(whole) {
            Type::Vector { element: part, count } | Type::Matrix { column: part, count } => {
                (Some(part), Some(count.into()))
            }
            Type::Array { element, length } => (Some(element), length.and_then(|length| self.integer(length))),
            Type::Struct(members) => {
                let index = index.ok_or_else(|| format!("an index into {} must be a constant", self.text(whole)))?;
                (usize::try_from(index).ok().and_then(|index| members.get(index)).copied(), None)
            }
            Type::Extension => return Ok(None),
            _ => return Err(format!("{} has no parts to index", self.text(whole))),
        };
        let within = index.zip(count).is_none_or(|(index, count)| index < count);
        part.filter(|_| within)
            .map(Some)
            .ok_or_else(|| format!("the index {} lies outside {}", index.unwrap_or(0), self.text(whole)))
    }

    fn walk(&self, whole: u32, indices: &[u32]) -> Result<Option<u32>, String> {
        indices
            .iter()
            .try_fold(Some(whole), |at, &index| at.map_or(Ok(None), |at| self.part_type(at, Some(index.into()))))
    }

    /// The type and the number of a vector's components.
    fn vector(&self, value: u32) -> Result<(u32, u32), String> {
        match self.as_type(self.type_of(value)) {
            Type::Vector { element, count } => Ok((element, count)),
            _ => Err(self.mismatch(value, "a vector")),
        }
    }

    fn parts(&self, whole: u32, parts: &[u32]) -> Checked {
        let count = match self.as_type(whole) {
            Type::Vector { count, .. } | Type::Matrix { count, .. } => Some(count.into()),
            // `spirv-val` counts only against a length of 32 bits.
            Type::Array { length, .. } => length
                .filter(|&length| self.shape(self.type_of(length)).is_some_and(|shape| shape.scalar.width == 32))
                .and_then(|length| self.integer(length)),
            Type::Struct(members) => Some(members.len() as i128),
            _ => return Err(format!("{} is not a composite type", self.text(whole))),
        };
        // The rest of a long composite follows in instructions of its own.
        let continued = self.features.has(Capability::LongCompositesINTEL);
        if let Some(count) = count.filter(|&count| count != parts.len() as i128 && !continued) {
            return Err(format!("{} has {count} parts, not {}", self.text(whole), parts.len()));
        }
        (0..).zip(parts).try_for_each(|(index, &part)| {
            self.part_type(whole, count.and(Some(index)))?.map_or(Ok(()), |wanted| self.expect_type(part, wanted))
        })
    }

    /// A vector may also be built from smaller vectors.
    fn vector_parts(&self, whole: u32, parts: &[u32]) -> Checked {
        let Type::Vector { element, count } = self.as_type(whole) else { return Ok(()) };
        let mut given = 0;
        for &part in parts {
            given += match self.as_type(self.type_of(part)) {
                Type::Vector { element: found, count } if found == element => u64::from(count),
                _ => self.expect_type(part, element).map(|()| 1)?,
            };
        }
        require(given == u64::from(count), || format!("{} has {count} components, not {given}", self.text(whole)))
    }

    fn shuffle(&self, instruction: Instruction<'_>, sources: [u32; 2], components: &[u32]) -> Checked {
        let (element, count) = self.vector(instruction.words()[2])?;
        require(components.len() == count as usize, || {
            format!("the result has {count} components, not {}", components.len())
        })?;
        let mut available = 0;
        for source in sources {
            let (found, count) = self.vector(source)?;
            require(found == element, || self.mismatch(source, &format!("a vector of {}", self.text(element))))?;
            available += u64::from(count);
        }
        match components.iter().find(|&&component| component != UNDEFINED && u64::from(component) >= available) {
            Some(component) => {
                Err(format!("the two vectors have {available} components, so there is no component {component}"))
            }
            None => Ok(()),
        }
    }
}
