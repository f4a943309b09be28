//! Types.

use lanescope_spirv::Instruction;
use lanescope_spirv::spec::{self, Op};

use super::{Importer, refusal};
use crate::dialect::Vocabulary;
use crate::error::Result;
use crate::limits::MAX_PRINTED_NESTING;
use crate::names::identifier;
use crate::tree::{Attribute, Decoration, Float, Length, Sign, Structure, Type, TypeId};

impl<'m> Importer<'m> {
    pub(super) fn ty(&mut self, id: u32) -> Result<TypeId> {
        if let Some(&known) = self.types.get(&id) {
            return Ok(known);
        }
        let declaration = self.definition(id);
        if !declaration.entry().declares_type() {
            return Err(refusal(declaration, "this is used as a type"));
        }
        self.depth.descend(declaration.offset() as u32)?;
        let ty = if declaration.is(Op::TypeStruct) {
            self.struct_type(id, declaration)?
        } else {
            self.simple_type(id, declaration)?
        };
        self.depth.climb();
        let ty = self.tree.types.add(ty);
        self.types.insert(id, ty);
        Ok(ty)
    }

    pub(super) fn result_type(&mut self, instruction: Instruction<'m>) -> Result<TypeId> {
        self.ty(instruction.result_type().ok_or_else(|| refusal(instruction, "this is used as a value"))?)
    }

    fn simple_type(&mut self, id: u32, declaration: Instruction<'m>) -> Result<Type> {
        let has_stride = matches!(declaration.op(), Some(Op::TypeArray | Op::TypeRuntimeArray | Op::TypePointer));
        let decorations = self.decorations_of(id, None)?;
        let stride = match decorations[..] {
            [] => None,
            [Decoration { number, value }]
                if has_stride
                    && number == spec::Decoration::ArrayStride as u32
                    && let Some(stride) = self.tree.word(value) =>
            {
                Some(stride)
            }
            _ => return self.other_type(declaration, decorations),
        };
        Ok(match (declaration.op(), declaration.operands()) {
            (Some(Op::TypeVoid), _) => Type::Void,
            (Some(Op::TypeBool), _) => Type::Bool,
            (Some(Op::TypeInt), &[width @ (2..), signedness]) => {
                Type::Integer { width, sign: if signedness == 0 { Sign::Signless } else { self.signs.signed } }
            }
            (Some(Op::TypeFloat), &[width, ref encoding @ ..])
                if let Some(float) = Float::ALL
                    .into_iter()
                    .find(|float| (float.width, float.encoding.as_slice()) == (width, encoding)) =>
            {
                Type::Float(float)
            }
            (Some(Op::TypeVector), &[element, count @ (1..)]) => Type::Vector { element: self.ty(element)?, count },
            (Some(Op::TypeMatrix), &[column, count]) => Type::Matrix { column: self.ty(column)?, count },
            (Some(Op::TypeRuntimeArray), &[element]) => {
                Type::Array { element: self.ty(element)?, length: Length::Runtime, stride }
            }
            (Some(Op::TypeArray), &[element, length]) => {
                let length = self
                    .fixed_word(length)
                    .filter(|&count| count > 0)
                    .map_or_else(|| Length::Symbol(self.symbol(length)), Length::Fixed);
                Type::Array { element: self.ty(element)?, length, stride }
            }
            (Some(Op::TypePointer), &[class, pointee]) => Type::Pointer { pointee: self.ty(pointee)?, class, stride },
            (Some(Op::TypeFunction), &[result, ref parameters @ ..]) => Type::Function {
                parameters: parameters.iter().map(|&id| self.ty(id)).collect::<Result<_>>()?,
                result: self.ty(result)?,
            },
            (Some(Op::TypeImage), &[element, ref fields @ ..])
                if fields[1] <= 2 && fields[2] <= 1 && fields[3] <= 1 && fields[4] <= 2 =>
            {
                let element = self.ty(element)?;
                // A texel is widened by its sign.
                self.signs.matter |= matches!(self.tree.types[element], Type::Integer { sign: Sign::Signed, .. });
                Type::Image { element, fields: fields.into() }
            }
            (Some(Op::TypeSampledImage), &[image]) => Type::SampledImage(self.ty(image)?),
            (Some(Op::TypeCooperativeMatrixKHR), &[element, scope, rows, columns, usage])
                if let [Some(scope), Some(rows @ 1..), Some(columns @ 1..), Some(usage @ ..=2)] =
                    [scope, rows, columns, usage].map(|id| self.fixed_word(id))
                    && Vocabulary::Scope.text(scope).is_some() =>
            {
                Type::Cooperative { element: self.ty(element)?, rows, columns, scope, usage }
            }
            (Some(Op::TypeTensorARM), &[element]) => Type::ArmTensor { element: self.ty(element)?, shape: None },
            (Some(Op::TypeTensorARM), &[element, rank, ref sizes @ ..])
                if let Some(shape) = self.tensor_shape(rank, sizes.first()) =>
            {
                Type::ArmTensor { element: self.ty(element)?, shape: Some(shape) }
            }
            _ => return self.other_type(declaration, decorations),
        })
    }

    /// Zeros if only the rank is known.
    fn tensor_shape(&self, rank: u32, sizes: Option<&u32>) -> Option<Box<[u32]>> {
        let rank =
            self.fixed_word(rank).map(|rank| rank as usize).filter(|rank| (1..=MAX_PRINTED_NESTING).contains(rank))?;
        let Some(sizes) = sizes.map(|&id| self.definition(id)) else { return Some(vec![0; rank].into()) };
        let sizes = Some(sizes).filter(|sizes| sizes.is(Op::ConstantComposite) && sizes.operands().len() == rank)?;
        sizes.operands().iter().map(|&id| self.fixed_word(id).filter(|&size| size > 0)).collect()
    }

    fn other_type(&mut self, declaration: Instruction<'m>, decorations: Vec<Decoration>) -> Result<Type> {
        let mut literals = self.global_literals(declaration)?;
        if !decorations.is_empty() {
            literals.push(self.tree.attributes.add(Attribute::Decorations(decorations.into())));
        }
        Ok(Type::Other { opcode: declaration.opcode(), literals: literals.into() })
    }

    fn struct_type(&mut self, id: u32, declaration: Instruction<'m>) -> Result<Type> {
        let given = self.names.get(&id).and_then(|name| identifier(name));
        let needs_name = self.recursive.contains(&id) || self.member_names.contains_key(&(id, 0));
        let name = given.or_else(|| needs_name.then(|| "unnamed".to_owned()));
        let name = name.map(|name| self.tree.name(self.taken_structs.claim(&name).as_bytes()));
        if let Some(name) = name {
            self.types.insert(id, self.tree.types.add(Type::Named(name)));
        }
        let mut structure = Structure { decorations: self.decorations_of(id, None)?, ..Structure::default() };
        for (index, &member) in (0..).zip(declaration.operands()) {
            structure.members.push(self.ty(member)?);
            let mut own = self.decorations_of(id, Some(index))?;
            own.sort_by_key(|own| own.number != spec::Decoration::Offset as u32);
            structure.member_decorations.extend(own.into_iter().map(|own| (index, self.with_bare_built_in(own))));
        }
        let Some(name) = name else { return Ok(Type::Struct(Box::new(structure))) };
        self.tree.bodies.insert(name, structure);
        Ok(Type::Named(name))
    }

    /// On a member, MLIR has the number and not the name.
    fn with_bare_built_in(&mut self, decoration: Decoration) -> Decoration {
        match self.tree.attributes[decoration.value] {
            Attribute::String(name) if decoration.number == spec::Decoration::BuiltIn as u32 => {
                let number =
                    Vocabulary::BuiltIn.number(&self.tree.names[name]).expect("the name comes from the grammar");
                Decoration { value: self.tree.word_attribute(number), ..decoration }
            }
            _ => decoration,
        }
    }
}
