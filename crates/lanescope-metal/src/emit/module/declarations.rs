//! Types and constants, each of which is declared once, and the module's variables.

use std::rc::Rc;

use lanescope_spirv::spec::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};

use super::{Definition, Id, Module, Section};
use crate::emit::limits;
use crate::program::{Texels, TextureKind};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::emit) enum Shape {
    Void,
    Bool,
    /// Of this many bits.
    Int(u32),
    Float(u32),
    Vector(Id, u32),
    Array(Id, u64),
    Struct {
        members: Rc<[Id]>,
        is_packed: bool,
    },
    Pointer(StorageClass, Id),
    /// The result, then the parameters.
    Function(Rc<[Id]>),
    Image {
        lane: Id,
        kind: TextureKind,
        is_sampled: bool,
    },
    Sampler,
    SampledImage(Id),
}

impl Module<'_> {
    pub(in crate::emit) fn ty(&self, shape: Shape) -> Id {
        if let Some(&id) = self.shapes.borrow().get(&shape) {
            return id;
        }
        let id = self.distinct_type(&shape);
        self.shapes.borrow_mut().insert(shape, id);
        id
    }

    /// Only a struct may be declared twice.
    pub(in crate::emit) fn distinct_type(&self, shape: &Shape) -> Id {
        let (op, operands) = match *shape {
            Shape::Void => (Op::TypeVoid, vec![]),
            Shape::Bool => (Op::TypeBool, vec![]),
            Shape::Int(bits) => (Op::TypeInt, vec![bits, 0]),
            Shape::Float(bits) => (Op::TypeFloat, vec![bits]),
            Shape::Vector(lane, length) => (Op::TypeVector, vec![lane, length]),
            Shape::Array(element, length) => (Op::TypeArray, vec![element, self.index(length)]),
            Shape::Struct { ref members, .. } => (Op::TypeStruct, members.to_vec()),
            Shape::Pointer(class, pointee) => (Op::TypePointer, vec![class as u32, pointee]),
            Shape::Function(ref types) => (Op::TypeFunction, types.to_vec()),
            Shape::Image { lane, kind, is_sampled } => (Op::TypeImage, self.image_operands(lane, kind, is_sampled)),
            Shape::Sampler => (Op::TypeSampler, vec![]),
            Shape::SampledImage(image) => (Op::TypeSampledImage, vec![image]),
        };
        let id = self.define(Definition::Type(shape.clone()));
        match shape {
            Shape::Int(8) => self.require(Capability::Int8),
            Shape::Int(16) => self.require(Capability::Int16),
            Shape::Int(64) => self.require(Capability::Int64),
            Shape::Float(16) => self.require(Capability::Float16),
            Shape::Pointer(StorageClass::CodeSectionINTEL, _) => self.require(Capability::FunctionPointersINTEL),
            Shape::Struct { members, is_packed } if self.check(members.len(), limits::MEMBERS) && *is_packed => {
                self.decorate(id, Decoration::CPacked, &[]);
            }
            Shape::Function(types) => _ = self.check(types.len() - 1, limits::PARAMETERS),
            _ => {}
        }
        self.write(Section::Declarations, op, &[&[id], &operands]);
        id
    }

    fn image_operands(&self, lane: Id, kind: TextureKind, is_sampled: bool) -> Vec<u32> {
        let (dim, capability) = match kind.dimensions {
            _ if kind.texels == Texels::InBuffer => (Dim::DimBuffer, Capability::SampledBuffer),
            1 => (Dim::Dim1D, Capability::Sampled1D),
            2 => (Dim::Dim2D, Capability::ImageBasic),
            _ => (Dim::Dim3D, Capability::ImageBasic),
        };
        for needed in [Capability::ImageBasic, Capability::BindlessImagesINTEL, capability] {
            self.require(needed);
        }
        let [layered, multisampled, sampled] =
            [kind.has_layers, kind.texels == Texels::OfSamples, is_sampled].map(u32::from);
        vec![lane, dim as u32, 0, layered, multisampled, sampled, ImageFormat::Unknown as u32]
    }

    pub(in crate::emit) fn int(&self, bits: u32) -> Id {
        self.ty(Shape::Int(bits))
    }

    /// One lane is a scalar.
    pub(in crate::emit) fn vector(&self, lane: Id, length: u32) -> Id {
        if length == 1 { lane } else { self.ty(Shape::Vector(lane, length)) }
    }

    pub(in crate::emit) fn shape(&self, ty: Id) -> Shape {
        if let Definition::Type(shape) = &self.definitions.borrow()[ty as usize] { shape.clone() } else { Shape::Void }
    }

    pub(in crate::emit) fn type_of(&self, value: Id) -> Id {
        match self.definitions.borrow()[value as usize] {
            Definition::Computed(ty)
            | Definition::Number(ty, _)
            | Definition::Constant(ty)
            | Definition::Specialized(ty) => ty,
            Definition::Other | Definition::Type(_) => 0,
        }
    }

    /// Of a constant scalar.
    pub(in crate::emit) fn bits(&self, value: Id) -> Option<u64> {
        if let Definition::Number(_, bits) = self.definitions.borrow()[value as usize] { Some(bits) } else { None }
    }

    /// Whether it is a constant that no specialization changes.
    pub(in crate::emit) fn is_constant(&self, value: Id) -> bool {
        matches!(self.definitions.borrow()[value as usize], Definition::Number(..) | Definition::Constant(_))
    }

    /// A scalar with the low bits of `bits`, or a vector with them in each lane.
    pub(in crate::emit) fn number(&self, ty: Id, bits: u64) -> Id {
        let width = match self.shape(ty) {
            Shape::Vector(lane, length) => return self.construct(ty, &vec![self.number(lane, bits); length as usize]),
            Shape::Int(width) | Shape::Float(width) => width,
            Shape::Bool if bits == 0 => return self.constant(Op::ConstantFalse, ty, &[], Definition::Number(ty, 0)),
            Shape::Bool => return self.constant(Op::ConstantTrue, ty, &[], Definition::Number(ty, 1)),
            _ => return self.zero(ty),
        };
        let bits = bits & u64::MAX >> (64 - width);
        let words = [bits as u32, (bits >> 32) as u32];
        self.constant(Op::Constant, ty, &words[..width.div_ceil(32) as usize], Definition::Number(ty, bits))
    }

    pub(in crate::emit) fn word(&self, number: u32) -> Id {
        self.number(self.int(32), number.into())
    }

    /// Wide enough to be positive, since indices are signed.
    pub(in crate::emit) fn index(&self, number: u64) -> Id {
        self.number(self.int(if i32::try_from(number).is_ok() { 32 } else { 64 }), number)
    }

    pub(in crate::emit) fn zero(&self, ty: Id) -> Id {
        match self.shape(ty) {
            Shape::Void => 0,
            Shape::Bool | Shape::Int(_) | Shape::Float(_) => self.number(ty, 0),
            _ => self.constant(Op::ConstantNull, ty, &[], Definition::Constant(ty)),
        }
    }

    /// `parts` has one for each lane, element or member.
    pub(in crate::emit) fn construct(&self, ty: Id, parts: &[Id]) -> Id {
        if parts.iter().all(|&part| self.is_constant(part)) {
            self.constant(Op::ConstantComposite, ty, parts, Definition::Constant(ty))
        } else if self.makes_constants() {
            self.specialized(Op::SpecConstantComposite, ty, parts)
        } else {
            self.op(Op::CompositeConstruct, ty, parts)
        }
    }

    pub(in crate::emit) fn specialized(&self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.constant(op, ty, operands, Definition::Specialized(ty))
    }

    /// A scalar that is zero unless the launch sets it.
    pub(in crate::emit) fn settable(&self, ty: Id, spec_id: u32, name: &str) -> Id {
        let id = self.define(Definition::Specialized(ty));
        let (op, words) = match self.shape(ty) {
            Shape::Bool => (Op::SpecConstantFalse, 0),
            Shape::Int(64) => (Op::SpecConstant, 2),
            _ => (Op::SpecConstant, 1),
        };
        self.write(Section::Declarations, op, &[&[ty, id], &[0; 2][..words]]);
        self.decorate(id, Decoration::SpecId, &[spec_id]);
        self.name(id, name);
        id
    }

    pub(in crate::emit) fn global_variable(&self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        self.global_count.set(self.global_count.get() + 1);
        self.check(self.global_count.get(), limits::GLOBALS);
        let pointer = self.ty(Shape::Pointer(class, ty));
        let id = self.define(Definition::Specialized(pointer));
        self.write(Section::Declarations, Op::Variable, &[&[pointer, id, class as u32], initializer.as_slice()]);
        id
    }

    fn constant(&self, op: Op, ty: Id, operands: &[u32], definition: Definition) -> Id {
        let mut key = smallvec::SmallVec::<[u32; 8]>::from_slice(&[op as u32, ty]);
        key.extend_from_slice(operands);
        if let Some(&id) = self.constants.borrow().get(&key[..]) {
            return id;
        }
        let id = self.define(definition);
        self.write(Section::Declarations, op, &[&[ty, id], operands]);
        self.constants.borrow_mut().insert(key[..].into(), id);
        id
    }
}
