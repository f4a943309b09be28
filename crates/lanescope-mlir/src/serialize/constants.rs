//! Constants, which MLIR has in functions and SPIR-V among the globals.

use lanescope_source::counted;
use lanescope_spirv::spec::Op;
use smallvec::smallvec;

use super::{Operands, Serializer};
use crate::dialect::Kind;
use crate::error::{Error, Result};
use crate::limits::MAX_CONSTANT_PARTS;
use crate::tree::{Attribute, AttributeId, Name, Sign, Type, TypeId};

impl Serializer<'_> {
    pub(super) fn constant(&mut self, attribute: AttributeId, ty: TypeId) -> Result<u32> {
        if let Some(&id) = self.constants.get(&(attribute, ty)) {
            return Ok(id);
        }
        self.depth.descend(self.at())?;
        let id = match self.tree.attributes[attribute] {
            _ if let Some(own) = self.tree.stated_type(attribute).filter(|&own| own != ty) => {
                return Err(self.misfit(ty, own));
            }
            Attribute::Number { bits, .. } => self.number(bits, ty)?,
            Attribute::Null(_) => self.null(ty)?,
            Attribute::Dense { ref bits, ty: shaped } => self.dense(bits, shaped, ty)?,
            Attribute::Symbol(name) => self.symbolic(name, ty)?,
            Attribute::List(ref items) => {
                let (parts, ty) = (self.parts(items, ty)?, self.ty(ty)?);
                self.declare(Op::ConstantComposite as u32, Some(ty), &parts, None)?
            }
            _ => return Err(self.fault(format_args!("needs a constant of the type {}", self.tree.describe(ty)))),
        };
        self.depth.climb();
        self.constants.insert((attribute, ty), id);
        Ok(id)
    }

    pub(super) fn parts(&mut self, items: &[AttributeId], ty: TypeId) -> Result<Operands> {
        let tree = self.tree;
        let fits = tree.part_count(ty).map_or(tree.part(ty, 0).is_some(), |count| count as usize == items.len());
        if !fits {
            return Err(self.fault(format_args!(
                "cannot make {} of {}",
                tree.describe(ty),
                counted(items.len(), "part")
            )));
        }
        (0..)
            .zip(items)
            .map(|(index, &item)| self.constant(item, tree.part(ty, index).expect("the parts have been counted")))
            .collect()
    }

    /// The value may be that of a part of a part. A list does not state its type, so its depth has to tell.
    pub(super) fn replicated(&mut self, value: AttributeId, ty: TypeId) -> Result<u32> {
        let tree = self.tree;
        let part = match (&tree.types[ty], &tree.attributes[value]) {
            (&Type::ArmTensor { element, .. }, &Attribute::Number { bits: 0, ty: own }) if own == element => {
                return self.null(ty);
            }
            (&Type::ArmTensor { element, .. }, _) => element,
            _ => tree.part(ty, 0).ok_or_else(|| self.fault("has a value that is no part of its type"))?,
        };
        let first_item = |&value: &AttributeId| tree.items(value).first().copied();
        let innermost = std::iter::successors(Some((value, Some(part))), |(value, ty)| {
            Some((first_item(value)?, ty.and_then(|ty| tree.part(ty, 0))))
        });
        let is_the_part =
            innermost.last().is_some_and(|(value, ty)| tree.stated_type(value).is_none_or(|own| Some(own) == ty));
        self.depth.descend(self.at())?;
        let part = if is_the_part { self.constant(value, part)? } else { self.replicated(value, part)? };
        self.depth.climb();
        let ty = self.ty(ty)?;
        self.declare(Op::ConstantCompositeReplicateEXT as u32, Some(ty), &[part], None)
    }

    fn null(&mut self, ty: TypeId) -> Result<u32> {
        let ty = self.ty(ty)?;
        self.declare(Op::ConstantNull as u32, Some(ty), &[], None)
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Result<u32> {
        let ty = self.ty(ty)?;
        self.declare(Op::Undef as u32, Some(ty), &[], None)
    }

    pub(super) fn word_type(&mut self) -> Result<u32> {
        self.declare(Op::TypeInt as u32, None, &[32, 0], None)
    }

    pub(super) fn word_constant(&mut self, word: u32) -> Result<u32> {
        let ty = self.word_type()?;
        self.declare(Op::Constant as u32, Some(ty), &[word], None)
    }

    /// A narrow signed number fills its word with its sign.
    pub(super) fn number_words(&self, bits: u64, ty: TypeId) -> Operands {
        let is_signed = matches!(self.tree.types[ty], Type::Integer { sign: Sign::Signed, .. });
        let bits = self.tree.integer_value(bits, ty).filter(|_| is_signed).map_or(bits, |value| value as u64);
        if self.tree.width(ty) > Some(32) {
            smallvec![bits as u32, (bits >> 32) as u32]
        } else {
            smallvec![bits as u32]
        }
    }

    fn number(&mut self, bits: u64, ty: TypeId) -> Result<u32> {
        let (op, words) = match (&self.tree.types[ty], bits) {
            (Type::Bool, 0) => (Op::ConstantFalse, Operands::new()),
            (Type::Bool, _) => (Op::ConstantTrue, Operands::new()),
            _ => (Op::Constant, self.number_words(bits, ty)),
        };
        let ty = self.ty(ty)?;
        self.declare(op as u32, Some(ty), &words, None)
    }

    /// A function stands for the pointer to it.
    fn symbolic(&mut self, name: Name, ty: TypeId) -> Result<u32> {
        let tree = self.tree;
        let definition = tree.definition(name, self.at())?;
        let is_function = definition.definition.kind == Kind::Function;
        match tree.symbol_type(definition) {
            Some(own) if is_function && tree.pointee(ty) == Some(own) => {
                let (ty, function) = (self.ty(ty)?, self.symbol(name)?);
                self.declare(Op::ConstantFunctionPointerINTEL as u32, Some(ty), &[function], None)
            }
            Some(own) if own == ty && !is_function => self.symbol(name),
            Some(own) => Err(self.misfit(ty, own)),
            None => Err(self.fault(format_args!("needs a value, which `@{}` is not", tree.name_text(name)))),
        }
    }

    fn dense(&mut self, bits: &[u64], shaped: TypeId, ty: TypeId) -> Result<u32> {
        let tree = self.tree;
        match &tree.types[shaped] {
            Type::Tensor { element, shape } => {
                let levels =
                    || std::iter::successors(Some(ty), |&ty| tree.part(ty, 0).filter(|_| tree.structure(ty).is_none()));
                let product = |sizes: &mut dyn Iterator<Item = u32>| {
                    sizes.fold(1u64, |all, size| all.saturating_mul(size.into()))
                };
                let count = product(
                    &mut levels().filter(|&level| level != *element).map(|level| tree.part_count(level).unwrap_or(0)),
                );
                if levels().last() != Some(*element) || count != product(&mut shape.iter().copied()) {
                    return Err(self.misfit(ty, shaped));
                }
                self.numbers(bits, ty)
            }
            Type::Cooperative { .. } if bits.len() > 1 => {
                Err(self.fault("needs one number for all of a cooperative matrix"))
            }
            Type::ArmTensor { .. } if bits == [0] => self.null(ty),
            Type::ArmTensor { element, shape: Some(shape) } => self.tensor(bits, *element, shape),
            _ => self.numbers(bits, ty),
        }
    }

    fn numbers(&mut self, bits: &[u64], ty: TypeId) -> Result<u32> {
        let Some(part) = self.tree.part(ty, 0) else { return self.number(bits[0], ty) };
        let (count, ty) = (self.tree.part_count(ty).unwrap_or(1), self.ty(ty)?);
        self.composite(ty, count, bits, |serializer, bits| serializer.numbers(bits, part))
    }

    fn tensor(&mut self, bits: &[u64], element: TypeId, shape: &[u32]) -> Result<u32> {
        let Some((&count, inner)) = shape.split_first() else { return self.number(bits[0], element) };
        let ty = self.ty(element).and_then(|element| self.declare_tensor(element, Some(shape)))?;
        self.composite(ty, count, bits, |serializer, bits| serializer.tensor(bits, element, inner))
    }

    /// Deals the numbers out to the parts, or gives the one number to all.
    fn composite(
        &mut self,
        ty: u32,
        count: u32,
        bits: &[u64],
        mut part: impl FnMut(&mut Self, &[u64]) -> Result<u32>,
    ) -> Result<u32> {
        if count > MAX_CONSTANT_PARTS {
            return Err(self.fault(format_args!("has a constant of {count} parts; the most is {MAX_CONSTANT_PARTS}")));
        }
        self.depth.descend(self.at())?;
        let parts: Operands = match bits.len() {
            1 => smallvec![part(self, bits)?; count as usize],
            length => bits.chunks(length / count as usize).map(|bits| part(self, bits)).collect::<Result<_>>()?,
        };
        self.depth.climb();
        self.declare(Op::ConstantComposite as u32, Some(ty), &parts, None)
    }

    fn misfit(&self, wanted: TypeId, own: TypeId) -> Error {
        self.fault(format_args!(
            "needs a value of the type {}, not {}",
            self.tree.describe(wanted),
            self.tree.describe(own)
        ))
    }
}
