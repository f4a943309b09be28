//! Constants and other operands as attributes.

use lanescope_spirv::grammar::Kind as Wanted;
use lanescope_spirv::spec::Op;
use lanescope_spirv::{Format, Instruction, Operand, Role, string_bytes};

use super::{Importer, refusal};
use crate::dialect::{self, Definition, Opcode};
use crate::error::Result;
use crate::limits::{MAX_CONSTANT_PARTS, MAX_PRINTED_NESTING};
use crate::tree::{Attribute, AttributeId, Float, Length, Type, TypeId};

impl<'m> Importer<'m> {
    /// The attribute for an id whose type the reader will know: the constant itself, or else a symbol.
    pub(super) fn constant(&mut self, id: u32) -> Result<AttributeId> {
        if let Some(&known) = self.constants.get(&id) {
            return Ok(known);
        }
        let instruction = self.definition(id);
        self.depth.descend(instruction.offset() as u32)?;
        let attribute = match self.written_out(instruction)? {
            Some(attribute) => attribute,
            None if self.is_typed_function_pointer(instruction) => {
                Attribute::Symbol(self.symbol(instruction.operands()[0]))
            }
            None => Attribute::Symbol(self.symbol(id)),
        };
        self.depth.climb();
        let attribute = self.tree.attributes.add(attribute);
        self.constants.insert(id, attribute);
        Ok(attribute)
    }

    /// With LLVM's opaque pointers, such a constant may point to any type, and then stays a plain instruction.
    pub(super) fn is_typed_function_pointer(&self, constant: Instruction<'m>) -> bool {
        let second_operand = |id: u32| self.definition(id).operands().get(1);
        constant.is(Op::ConstantFunctionPointerINTEL)
            && self.definition(constant.operands()[0]).is(Op::Function)
            && constant.result_type().and_then(second_operand) == second_operand(constant.operands()[0])
    }

    /// The attribute for an id that has to tell its own type.
    pub(super) fn operand_attribute(&mut self, id: u32) -> Result<AttributeId> {
        let attribute = if self.definition(id).entry().declares_type() {
            Attribute::Type(self.ty(id)?)
        } else {
            let is_constant = matches!(
                self.definition(id).op(),
                Some(Op::ConstantTrue | Op::ConstantFalse | Op::Constant | Op::ConstantNull)
            );
            match is_constant.then(|| self.constant(id)).transpose()? {
                Some(constant) if self.tree.stated_type(constant).is_some() => return Ok(constant),
                _ => Attribute::Symbol(self.symbol(id)),
            }
        };
        Ok(self.tree.attributes.add(attribute))
    }

    /// An operand in the property `literals`.
    pub(super) fn literal(&mut self, instruction: Instruction<'m>, part: Operand<'m>) -> Result<AttributeId> {
        let text = match (part.role, part.words) {
            (Role::Id, &[id]) => return self.operand_attribute(id),
            (Role::String, words) => string_bytes(words),
            (Role::Enum(scope), &[number]) if let Some(text) = dialect::enumerant_text(Wanted::Enum(scope), number) => {
                text.as_bytes().into()
            }
            (Role::Mask(scope), &[number]) if let Some(text) = dialect::enumerant_text(Wanted::Mask(scope), number) => {
                text.as_bytes().into()
            }
            (Role::SpecOpcode, &[number]) => {
                Definition::plain(Opcode::core(number)).to_string()["spirv.".len()..].into()
            }
            (role, &[low] | &[low, _]) => {
                let is_float = role == Role::Number(Format::F32);
                let ty = if is_float {
                    self.tree.types.add(Type::Float(Float::F32))
                } else {
                    self.tree.integer_type(32 * part.words.len() as u32)
                };
                let bits = u64::from(part.words.get(1).copied().unwrap_or(0)) << 32 | u64::from(low);
                return Ok(self.tree.attributes.add(Attribute::Number { bits, ty }));
            }
            _ => return Err(refusal(instruction, "a constant of more than 64 bits is not supported in MLIR")),
        };
        Ok(self.tree.string_attribute(&text))
    }

    /// All operands of an instruction outside the functions.
    pub(super) fn global_literals(&mut self, instruction: Instruction<'m>) -> Result<Vec<AttributeId>> {
        super::instruction::operands(instruction).map(|part| self.literal(instruction, part)).collect()
    }

    /// The number in `OpConstant`, `OpSpecConstant` and their boolean relatives.
    pub(super) fn number(&mut self, instruction: Instruction<'m>) -> Result<Option<Attribute>> {
        let ty = self.result_type(instruction)?;
        let is_true = matches!(instruction.op(), Some(Op::ConstantTrue | Op::SpecConstantTrue));
        let bits =
            instruction.operands().iter().rev().fold(u64::from(is_true), |bits, &word| bits << 32 | u64::from(word));
        let width = self.tree.width(ty).filter(|&width| width <= 64);
        Ok(width.map(|width| Attribute::Number { bits: bits & u64::MAX >> (64 - width), ty }))
    }

    fn written_out(&mut self, instruction: Instruction<'m>) -> Result<Option<Attribute>> {
        match instruction.op() {
            Some(Op::ConstantTrue | Op::ConstantFalse | Op::Constant) => self.number(instruction),
            Some(Op::ConstantNull) => self.result_type(instruction).map(|ty| Some(self.zeros(ty))),
            Some(Op::ConstantComposite) if self.has_fitting_parts(instruction)? => {
                let ty = self.result_type(instruction)?;
                let parts =
                    instruction.operands().iter().map(|&part| self.constant(part)).collect::<Result<Vec<_>>>()?;
                let bits = |&part: &AttributeId| {
                    if let Attribute::Number { bits, .. } = self.tree.attributes[part] { Some(bits) } else { None }
                };
                let numbers: Option<Vec<u64>> = parts.iter().map(bits).collect();
                Ok(match (&self.tree.types[ty], numbers.filter(|numbers| !numbers.is_empty())) {
                    (Type::Vector { .. } | Type::Cooperative { .. }, Some(bits)) => Some(Attribute::dense(bits, ty)),
                    (Type::ArmTensor { .. }, _) => self.tensor(&parts, ty),
                    _ => Some(Attribute::List(parts.into())),
                })
            }
            _ => Ok(None),
        }
    }

    /// The value of `spirv.EXT.ConstantCompositeReplicate`, which stands for all levels that repeat it.
    pub(super) fn replicated(&mut self, constant: Instruction<'m>, ty: TypeId) -> Result<Option<AttributeId>> {
        let inner = |outer: &Instruction<'m>| {
            outer.is(Op::ConstantCompositeReplicateEXT).then(|| self.definition(outer.operands()[0]))
        };
        let part =
            std::iter::successors(Some(constant), inner).take(MAX_PRINTED_NESTING).last().expect("it has the first");
        let is_plain =
            matches!(part.op(), Some(Op::ConstantTrue | Op::ConstantFalse | Op::Constant | Op::ConstantComposite));
        if !is_plain || matches!(self.tree.types[ty], Type::Other { .. }) {
            return Ok(None);
        }
        self.constant(part.words()[2]).map(Some)
    }

    /// DPC++ puts pointers to functions into arrays of other pointers. Such a composite stays a plain instruction.
    pub(super) fn has_fitting_parts(&mut self, composite: Instruction<'m>) -> Result<bool> {
        let ty = self.result_type(composite)?;
        if let Type::ArmTensor { .. } = self.tree.types[ty] {
            return Ok(composite.is(Op::ConstantComposite));
        }
        for (index, &part) in (0..).zip(composite.operands()) {
            let own = self.definition(part).result_type().map(|own| self.ty(own)).transpose()?;
            if own.is_none() || own != self.tree.part(ty, index) || self.definition(part).is(Op::Function) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The numbers of all parts, each of which is a number or a tensor of one rank less.
    fn tensor(&mut self, parts: &[AttributeId], ty: TypeId) -> Option<Attribute> {
        let Type::ArmTensor { shape: Some(shape), .. } = &self.tree.types[ty] else { return None };
        let per_part = shape.iter().skip(1).fold(1usize, |count, &size| count.saturating_mul(size as usize));
        if shape.first() != Some(&(parts.len() as u32))
            || per_part == 0
            || !self.spend(per_part.saturating_mul(parts.len()))
        {
            return None;
        }
        let mut all = Vec::new();
        for &part in parts {
            match &self.tree.attributes[part] {
                Attribute::Number { bits, .. } => all.extend(std::iter::repeat_n(bits, per_part)),
                Attribute::Dense { bits, .. } => all.extend(bits.iter().cycle().take(per_part)),
                _ => return None,
            }
        }
        Some(Attribute::dense(all, ty))
    }

    /// MLIR 22 has no null, but it has zeros for numbers, vectors, tensors and arrays of numbers.
    fn zeros(&mut self, ty: TypeId) -> Attribute {
        let (mut element, mut shape) = (ty, Vec::new());
        while let Type::Array { element: inner, length: Length::Fixed(count @ ..=MAX_CONSTANT_PARTS), .. } =
            self.tree.types[element]
        {
            shape.push(count);
            element = inner;
        }
        let is_number = |ty| self.tree.width(ty).is_some_and(|width| width <= 64);
        match self.tree.types[ty] {
            _ if is_number(ty) => Attribute::Number { bits: 0, ty },
            Type::Vector { element, count: ..=MAX_CONSTANT_PARTS } if is_number(element) => {
                Attribute::Dense { bits: [0].into(), ty }
            }
            Type::ArmTensor { element, shape: Some(ref shape) } if is_number(element) && !shape.contains(&0) => {
                Attribute::dense(vec![0], ty)
            }
            _ if is_number(element) => Attribute::Dense {
                bits: [0].into(),
                ty: self.tree.types.add(Type::Tensor { element, shape: shape.into() }),
            },
            _ => Attribute::Null(ty),
        }
    }
}
