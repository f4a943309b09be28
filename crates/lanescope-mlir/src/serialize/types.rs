//! Declares each type when it is first needed.

use cranelift_entity::SecondaryMap;
use foldhash::HashSet;
use lanescope_spirv::Section;
use lanescope_spirv::spec::{Decoration, Op, StorageClass};
use smallvec::smallvec;

use super::instruction::Supply;
use super::{Operands, Serializer};
use crate::dialect::Opcode;
use crate::error::Result;
use crate::tree::{Attribute, AttributeId, Length, Sign, Structure, Type, TypeId};

#[derive(Default)]
pub(super) struct Types {
    /// 0 for a type that has not been declared.
    ids: SecondaryMap<TypeId, u32>,
    /// The structs whose members are being declared.
    open: HashSet<TypeId>,
    /// Pointers into those, which have only been declared forward.
    promised: Vec<TypeId>,
    /// The structs that a pointer into a buffer points to, and those that the text calls blocks.
    in_buffers: Vec<TypeId>,
    blocks: Vec<TypeId>,
}

impl Serializer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) -> Result<u32> {
        match self.types.ids[ty] {
            0 => self.new_type(ty),
            id => Ok(id),
        }
    }

    pub(super) fn declared_type(&self, ty: TypeId) -> Option<u32> {
        Some(self.types.ids[ty]).filter(|&id| id != 0)
    }

    fn new_type(&mut self, ty: TypeId) -> Result<u32> {
        let id = self.try_type(ty)?;
        let id = id.ok_or_else(|| {
            self.fault(format_args!("has the type {}, which contains itself", self.tree.describe(ty)))
        })?;
        while self.types.open.is_empty()
            && let Some(pointer) = self.types.promised.pop()
        {
            let Type::Pointer { pointee, class, stride } = self.tree.types[pointer] else {
                unreachable!("it is a pointer")
            };
            self.depth.descend(self.at())?;
            let (own, pointee) = (self.types.ids[pointer], self.ty(pointee)?);
            self.depth.climb();
            self.emit(Section::Globals, Op::TypePointer as u32, &[own, class, pointee])?;
            self.decorate_stride(own, stride)?;
        }
        Ok(id)
    }

    /// None for a type that has to wait for a struct whose members are being declared.
    fn try_type(&mut self, ty: TypeId) -> Result<Option<u32>> {
        if self.types.ids[ty] == 0 {
            self.depth.descend(self.at())?;
            self.types.ids[ty] = self.declare_type(ty)?.unwrap_or(0);
            self.depth.climb();
        }
        Ok(self.declared_type(ty))
    }

    fn try_types(&mut self, types: impl IntoIterator<Item = TypeId>) -> Result<Option<Operands>> {
        types.into_iter().map(|ty| self.try_type(ty)).collect()
    }

    fn declare_type(&mut self, ty: TypeId) -> Result<Option<u32>> {
        let own = &self.tree.types[ty];
        let parts = match own {
            Type::Struct(_) | Type::Named(_) => return self.declare_struct(ty),
            &Type::Pointer { pointee, class, stride } => {
                return self.declare_pointer(ty, pointee, class, stride).map(Some);
            }
            Type::Function { parameters, result } => {
                self.try_types([*result].into_iter().chain(parameters.iter().copied()))?
            }
            &(Type::SampledImage(element) | Type::Image { element, .. } | Type::ArmTensor { element, .. }) => {
                self.try_types([element])?
            }
            _ => self.try_types(self.tree.part(ty, 0))?,
        };
        let Some(mut operands) = parts else { return Ok(None) };
        let (op, more): (Op, Operands) = match own {
            Type::Void => (Op::TypeVoid, smallvec![]),
            Type::Bool => (Op::TypeBool, smallvec![]),
            &Type::Integer { width, sign } => (Op::TypeInt, smallvec![width, (sign == Sign::Signed).into()]),
            Type::Float(float) => (Op::TypeFloat, [float.width].into_iter().chain(float.encoding).collect()),
            &Type::Vector { count, .. } => (Op::TypeVector, smallvec![count]),
            &Type::Matrix { count, .. } => (Op::TypeMatrix, smallvec![count]),
            &Type::Array { length, stride, .. } => return self.declare_array(operands[0], length, stride).map(Some),
            Type::Function { .. } => (Op::TypeFunction, smallvec![]),
            Type::Image { fields, .. } => (Op::TypeImage, Operands::from_slice(fields)),
            Type::SampledImage(_) => (Op::TypeSampledImage, smallvec![]),
            &Type::Cooperative { rows, columns, scope, usage, .. } => (
                Op::TypeCooperativeMatrixKHR,
                [scope, rows, columns, usage]
                    .map(|word| self.word_constant(word))
                    .into_iter()
                    .collect::<Result<_>>()?,
            ),
            Type::ArmTensor { shape, .. } => return self.declare_tensor(operands[0], shape.as_deref()).map(Some),
            &Type::Other { opcode, ref literals } => return self.declare_other(opcode, literals).map(Some),
            Type::Tensor { .. } | Type::Struct(_) | Type::Named(_) | Type::Pointer { .. } => {
                unreachable!("it has no declaration here")
            }
        };
        operands.extend(more);
        self.declare(op as u32, None, &operands, None).map(Some)
    }

    /// The one id for a type or a constant with these words.
    pub(super) fn declare(
        &mut self,
        opcode: u32,
        ty: Option<u32>,
        operands: &[u32],
        stride: Option<u32>,
    ) -> Result<u32> {
        let mut key: Operands = smallvec![opcode, stride.is_some().into(), stride.unwrap_or(0), ty.unwrap_or(0)];
        key.extend_from_slice(operands);
        if let Some(&id) = self.declared.get(&key) {
            return Ok(id);
        }
        let id = self.fresh();
        let words: Operands = ty.into_iter().chain([id]).chain(operands.iter().copied()).collect();
        self.emit(Section::Globals, opcode, &words)?;
        self.decorate_stride(id, stride)?;
        self.declared.insert(key, id);
        Ok(id)
    }

    fn declare_other(&mut self, opcode: u32, mut literals: &[AttributeId]) -> Result<u32> {
        let is_dictionary = |last: &AttributeId| matches!(self.tree.attributes[*last], Attribute::Decorations(_));
        let dictionary = if literals.last().is_some_and(is_dictionary) { literals.split_off_last() } else { None };
        let mut operands = self.encode(Opcode::core(opcode).entry(), Supply::new(&[], literals))?;
        if dictionary.is_none() {
            return self.declare(opcode, None, &operands, None);
        }
        operands.insert(0, self.fresh());
        self.decorate_argument(operands[0], dictionary)?;
        self.emit(Section::Globals, opcode, &operands).map(|()| operands[0])
    }

    fn decorate_stride(&mut self, id: u32, stride: Option<u32>) -> Result<()> {
        stride.map_or(Ok(()), |stride| {
            self.emit(Section::Decorations, Op::Decorate as u32, &[id, Decoration::ArrayStride as u32, stride])
        })
    }

    fn declare_array(&mut self, element: u32, length: Length, stride: Option<u32>) -> Result<u32> {
        let length = match length {
            Length::Runtime => return self.declare(Op::TypeRuntimeArray as u32, None, &[element], stride),
            Length::Fixed(count) => self.word_constant(count)?,
            Length::Symbol(name) => self.symbol(name)?,
        };
        self.declare(Op::TypeArray as u32, None, &[element, length], stride)
    }

    pub(super) fn declare_tensor(&mut self, element: u32, shape: Option<&[u32]>) -> Result<u32> {
        let mut operands: Operands = smallvec![element];
        if let Some(shape) = shape {
            operands.push(self.word_constant(shape.len() as u32)?);
            if !shape.contains(&0) {
                let (word, sizes) = (
                    self.word_type()?,
                    shape.iter().map(|&size| self.word_constant(size)).collect::<Result<Operands>>()?,
                );
                let list = self.declare_array(word, Length::Fixed(shape.len() as u32), None)?;
                operands.push(self.declare(Op::ConstantComposite as u32, Some(list), &sizes, None)?);
            }
        }
        self.declare(Op::TypeTensorARM as u32, None, &operands, None)
    }

    fn declare_pointer(&mut self, ty: TypeId, pointee: TypeId, class: u32, stride: Option<u32>) -> Result<u32> {
        const BUFFERS: [StorageClass; 4] = [
            StorageClass::StorageBuffer,
            StorageClass::PhysicalStorageBuffer,
            StorageClass::Uniform,
            StorageClass::PushConstant,
        ];
        if BUFFERS.iter().any(|&buffer| buffer as u32 == class) && self.tree.structure(pointee).is_some() {
            self.types.in_buffers.push(pointee);
        }
        match (self.try_type(pointee)?, self.types.ids[ty]) {
            (Some(pointee), 0) => self.declare(Op::TypePointer as u32, None, &[class, pointee], stride),
            (None, 0) => {
                let id = self.fresh();
                self.types.promised.push(ty);
                self.emit(Section::Globals, Op::TypeForwardPointer as u32, &[id, class]).map(|()| id)
            }
            // The pointee has led back to this pointer.
            (_, promised) => Ok(promised),
        }
    }

    fn declare_struct(&mut self, ty: TypeId) -> Result<Option<u32>> {
        let tree = self.tree;
        let refusal =
            || self.fault(format_args!("has the type {}, whose members are given nowhere", tree.describe(ty)));
        let structure = tree.structure(ty).ok_or_else(refusal)?;
        if !self.types.open.insert(ty) {
            return Ok(None);
        }
        let members = self.try_types(structure.members.iter().copied())?;
        self.types.open.remove(&ty);
        let Some(mut operands) = members else { return Ok(None) };
        let id = self.fresh();
        if let Type::Named(name) = tree.types[ty] {
            self.name(id, name)?;
        }
        for &(member, decoration) in &structure.member_decorations {
            self.decorate(id, Some(member), decoration)?;
        }
        structure.decorations.iter().try_for_each(|&decoration| self.decorate(id, None, decoration))?;
        // The constants that those decorations name have to come first.
        operands.insert(0, id);
        self.emit(Section::Globals, Op::TypeStruct as u32, &operands)?;
        if is_block(structure) {
            self.types.blocks.push(ty);
        }
        Ok(Some(id))
    }

    /// MLIR's pipelines leave `Block` unsaid, so a struct in a buffer is one. What lies inside a stated block is not.
    pub(super) fn decorate_blocks(&mut self) -> Result<()> {
        let (tree, mut settled) = (self.tree, HashSet::default());
        while let Some(ty) = self.types.blocks.pop() {
            if settled.insert(ty) {
                let members = tree.structure(ty).map_or(&[][..], |structure| &structure.members);
                self.types.blocks.extend(members.iter().copied().chain(tree.part(ty, 0)));
            }
        }
        for ty in std::mem::take(&mut self.types.in_buffers).into_iter().filter(|&ty| settled.insert(ty)) {
            self.emit(Section::Decorations, Op::Decorate as u32, &[self.types.ids[ty], Decoration::Block as u32])?;
        }
        Ok(())
    }
}

fn is_block(structure: &Structure) -> bool {
    structure
        .decorations
        .iter()
        .any(|own| own.number == Decoration::Block as u32 || own.number == Decoration::BufferBlock as u32)
}
