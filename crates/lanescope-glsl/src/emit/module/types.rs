//! Making types.

use lanescope_spirv::spec::{Capability, Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::facts::{Core, Facts, NO_FACTS};
use super::formats::encoding;
use super::{Builder, Field, Id, Kind, Shape};
use crate::tree::Scalar;

pub(super) struct Types {
    /// The first stands for whatever is no type.
    pub facts: Vec<Facts>,
    pub fields: Vec<Field>,
    /// By their number of components, from 1.
    numeric: [[Id; 4]; Scalar::ALL.len()],
    /// The opcode and the operands of the types that have at most two.
    short: FxHashMap<[u32; 3], Id>,
    long: FxHashMap<Box<[u32]>, Id>,
    /// The first struct with each pair of fields.
    pairs: FxHashMap<[Id; 2], Id>,
}

impl Default for Types {
    fn default() -> Self {
        Self {
            facts: vec![NO_FACTS],
            fields: Vec::new(),
            numeric: Default::default(),
            short: FxHashMap::default(),
            long: FxHashMap::default(),
            pairs: FxHashMap::default(),
        }
    }
}

impl Builder {
    pub(in crate::emit) fn void_type(&mut self) -> Id {
        self.long_type(Op::TypeVoid, &[], Shape::Other)
    }

    #[inline]
    pub(in crate::emit) fn scalar_type(&mut self, scalar: Scalar) -> Id {
        self.vector_type(scalar, 1)
    }

    /// A size of 1 gives the scalar.
    #[inline]
    pub(in crate::emit) fn vector_type(&mut self, scalar: Scalar, size: u32) -> Id {
        match self.types.numeric[scalar as usize][size as usize - 1] {
            Id::NONE => self.add_numeric_type(scalar, size),
            known => known,
        }
    }

    pub(in crate::emit) fn matrix_type(&mut self, scalar: Scalar, columns: u32, rows: u32) -> Id {
        let column = self.vector_type(scalar, rows);
        self.short_type(Op::TypeMatrix, [column.0, columns], Shape::Matrix(column, columns))
    }

    /// As in glslang, an array with a stride or without a length is a new type each time.
    pub(in crate::emit) fn array_type(&mut self, element: Id, length: Option<Id>, stride: u32) -> Id {
        if let (Some(length), 0) = (length, stride) {
            return self.short_type(Op::TypeArray, [element.0, length.0], Shape::Array(element, Some(length)));
        }
        let ty = self.unshared_array_type(element, length);
        if stride > 0 {
            self.decorate_with(ty, Decoration::ArrayStride, stride);
            self.facts_mut(ty).stride = stride;
        }
        ty
    }

    pub(in crate::emit) fn unshared_array_type(&mut self, element: Id, length: Option<Id>) -> Id {
        let shape = Shape::Array(element, length);
        match length {
            Some(length) => self.add_type(Op::TypeArray, &[element.0, length.0], shape),
            None => self.add_type(Op::TypeRuntimeArray, &[element.0], shape),
        }
    }

    pub(in crate::emit) fn struct_type(&mut self, fields: &[Field], name: &str) -> Id {
        let shape = Shape::Struct(self.types.fields.len() as u32, fields.len() as u32);
        self.types.fields.extend_from_slice(fields);
        let operands: SmallVec<[u32; 16]> = fields.iter().map(|field| field.ty.0).collect();
        let ty = self.add_type(Op::TypeStruct, &operands, shape);
        self.name(ty, name);
        for (member, field) in (0..).zip(fields) {
            for (decoration, value) in
                [(Decoration::MatrixStride, field.matrix_stride), (Decoration::Offset, field.offset)]
            {
                if value.is_some() {
                    self.mark(ty, Some(member), decoration, value);
                }
            }
        }
        if let [first, second] = fields {
            self.types.pairs.entry([first.ty, second.ty]).or_insert(ty);
        }
        ty
    }

    /// The result of an instruction that gives two values. As in glslang, any struct with these fields will do.
    pub(in crate::emit) fn pair_type(&mut self, types: [Id; 2]) -> Id {
        match self.types.pairs.get(&types) {
            Some(&known) => known,
            None => self.struct_type(&types.map(|ty| Field { ty, offset: None, matrix_stride: None }), "ResType"),
        }
    }

    #[inline]
    pub(in crate::emit) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        match self.facts(pointee).local_pointer {
            known if class == StorageClass::Function && known != Id::NONE => known,
            _ => self.find_pointer_type(class, pointee),
        }
    }

    pub(in crate::emit) fn untyped_pointer_type(&mut self, class: StorageClass) -> Id {
        self.long_type(Op::TypeUntypedPointerKHR, &[class as u32], Shape::Pointer(class, Id::NONE))
    }

    pub(in crate::emit) fn forward_pointer_type(&mut self) -> Id {
        let class = StorageClass::PhysicalStorageBuffer;
        let ty = self.define_type(Facts { core: Core::Struct, ..self.derive_facts(Shape::Pointer(class, Id::NONE)) });
        self.add_global(Op::TypeForwardPointer, &[ty.0, class as u32], &[], &[]);
        ty
    }

    /// Gives a forward pointer its pointee, unless it has one.
    pub(in crate::emit) fn complete_pointer_type(&mut self, pointer: Id, pointee: Id) {
        if let Shape::Pointer(class, Id::NONE) = self.shape(pointer) {
            self.facts_mut(pointer).shape = Shape::Pointer(class, pointee);
            self.types.short.entry([Op::TypePointer as u32, class as u32, pointee.0]).or_insert(pointer);
            self.add_global(Op::TypePointer, &[pointer.0, class as u32, pointee.0], &[], &[]);
            self.require_storage(class, self.facts(pointee).holds.by_width());
        }
    }

    /// The result comes first.
    pub(in crate::emit) fn function_type(&mut self, types: &[Id]) -> Id {
        let operands: SmallVec<[u32; 16]> = types.iter().map(|ty| ty.0).collect();
        self.long_type(Op::TypeFunction, &operands, Shape::Other)
    }

    /// `traits` are the operands from the dimension to the format.
    pub(in crate::emit) fn image_type(&mut self, texel: Id, traits: [u32; 6]) -> Id {
        let operands: SmallVec<[u32; 7]> = std::iter::once(texel.0).chain(traits).collect();
        self.long_type(Op::TypeImage, &operands, Shape::Image { has_format: traits[5] != 0 })
    }

    pub(in crate::emit) fn sampled_image_type(&mut self, image: Id) -> Id {
        self.long_type(Op::TypeSampledImage, &[image.0], Shape::SampledImage(image))
    }

    pub(in crate::emit) fn sampler_type(&mut self) -> Id {
        self.long_type(Op::TypeSampler, &[], Shape::Sampler)
    }

    pub(in crate::emit) fn cooperative_matrix_type(&mut self, component: Id, parameters: [Id; 4]) -> Id {
        let [scope, rows, columns, usage] = parameters.map(Id::word);
        let shape = Shape::CooperativeMatrix(component, parameters);
        match parameters[3] {
            Id::NONE => self.long_type(Op::TypeCooperativeMatrixNV, &[component.0, scope, rows, columns], shape),
            _ => self.long_type(Op::TypeCooperativeMatrixKHR, &[component.0, scope, rows, columns, usage], shape),
        }
    }

    /// A vector even if the size is 1.
    pub(in crate::emit) fn long_vector_type(&mut self, scalar: Scalar, size: u32) -> Id {
        if (2..=4).contains(&size) {
            return self.vector_type(scalar, size);
        }
        let component = self.scalar_type(scalar);
        self.short_type(Op::TypeVector, [component.0, size], Shape::Vector(component, size))
    }

    pub(in crate::emit) fn vector_type_by_id(&mut self, scalar: Scalar, length: Id) -> Id {
        let component = self.scalar_type(scalar);
        self.short_type(Op::TypeVectorIdEXT, [component.0, length.0], Shape::VectorById(component, length))
    }

    /// The scalar, vector or cooperative matrix of the same form with other components.
    pub(in crate::emit) fn with_components(&mut self, ty: Id, scalar: Scalar) -> Id {
        let component = self.scalar_type(scalar);
        match self.shape(ty) {
            Shape::Vector(_, size) => self.long_vector_type(scalar, size),
            Shape::VectorById(_, length) => self.vector_type_by_id(scalar, length),
            Shape::CooperativeMatrix(_, parameters) => self.cooperative_matrix_type(component, parameters),
            _ => component,
        }
    }

    /// A type by the number of its instruction. It is shared with all that have the same operands.
    pub(in crate::emit) fn numbered_type(&mut self, opcode: u16, operands: &[u32], shape: Shape) -> Id {
        let key: SmallVec<[u32; 16]> = std::iter::once(opcode.into()).chain(operands.iter().copied()).collect();
        if let Some(&known) = self.types.long.get(&*key) {
            return known;
        }
        let ty = self.define_type(self.derive_facts(shape));
        self.check_length(2 + operands.len());
        self.globals.extend([(2 + operands.len() as u32) << 16 | key[0], ty.0].iter().chain(operands));
        self.types.long.insert(key.as_slice().into(), ty);
        ty
    }

    #[cold]
    fn add_numeric_type(&mut self, scalar: Scalar, size: u32) -> Id {
        let ty = if size > 1 {
            let component = self.scalar_type(scalar);
            self.add_type(Op::TypeVector, &[component.0, size], Shape::Vector(component, size))
        } else {
            if scalar.bits() == 64 {
                self.require(if scalar.is_float() { Capability::Float64 } else { Capability::Int64 });
            }
            self.features.has_narrow_types |= scalar.bits() < 32;
            let shape = Shape::Scalar(scalar);
            match scalar {
                Scalar::Bool => self.add_type(Op::TypeBool, &[], shape),
                _ if let Some((encoding, capability, extension)) = encoding(scalar) => {
                    self.require_number(capability);
                    self.extend(extension);
                    self.add_type(Op::TypeFloat, &[scalar.bits(), encoding], shape)
                }
                _ if scalar.is_float() => self.add_type(Op::TypeFloat, &[scalar.bits()], shape),
                _ => self.add_type(Op::TypeInt, &[scalar.bits(), scalar.is_signed().into()], shape),
            }
        };
        self.types.numeric[scalar as usize][size as usize - 1] = ty;
        ty
    }

    fn find_pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        let (operands, shape) = ([class as u32, pointee.0], Shape::Pointer(class, pointee));
        if class != StorageClass::Function {
            return self.short_type(Op::TypePointer, operands, shape);
        }
        let ty = self.add_type(Op::TypePointer, &operands, shape);
        self.facts_mut(pointee).local_pointer = ty;
        ty
    }

    fn short_type(&mut self, op: Op, operands: [u32; 2], shape: Shape) -> Id {
        let key = [op as u32, operands[0], operands[1]];
        if let Some(&known) = self.types.short.get(&key) {
            return known;
        }
        let ty = self.add_type(op, &operands, shape);
        self.types.short.insert(key, ty);
        ty
    }

    fn long_type(&mut self, op: Op, operands: &[u32], shape: Shape) -> Id {
        self.numbered_type(op as u16, operands, shape)
    }

    fn add_type(&mut self, op: Op, operands: &[u32], shape: Shape) -> Id {
        let ty = self.define_type(self.derive_facts(shape));
        self.add_global(op, &[ty.0], &[], operands);
        ty
    }

    fn define_type(&mut self, facts: Facts) -> Id {
        self.types.facts.push(facts);
        self.define(Id::NONE, Kind::Type(self.types.facts.len() as u32 - 1))
    }
}
