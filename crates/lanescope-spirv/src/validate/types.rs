//! Questions about types and values.

use spirv::{Capability, Op};

use super::{Checked, Context, require};
use crate::module::Instruction;
use crate::section::FIRST_EXTENSION_OPCODE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type<'m> {
    Void,
    Scalar(Scalar),
    Vector {
        element: u32,
        count: u32,
    },
    Matrix {
        column: u32,
        count: u32,
    },
    /// The length is the id of a constant. A runtime array has none.
    Array {
        element: u32,
        length: Option<u32>,
    },
    Struct(&'m [u32]),
    Pointer {
        storage: u32,
        pointee: u32,
    },
    Function {
        result: u32,
        parameters: &'m [u32],
    },
    /// An image, a sampler and the like.
    Opaque,
    /// A type whose rules are not checked.
    Extension,
    /// The id is no type.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scalar {
    pub class: Class,
    pub width: u32,
    pub signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Bool,
    Integer,
    Float,
}

/// A scalar, which counts 1, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub scalar: Scalar,
    pub count: u32,
}

impl Class {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bool => "boolean",
            Self::Integer => "integer",
            Self::Float => "float",
        }
    }
}

impl<'m> Context<'m> {
    #[inline]
    pub(super) fn as_type(&self, id: u32) -> Type<'m> {
        let Some(found) = self.module.definition(id) else { return Type::None };
        let scalar = |class, width, signed| Type::Scalar(Scalar { class, width, signed });
        match (found.op(), &found.words()[2..]) {
            (Some(Op::TypeVoid), _) => Type::Void,
            (Some(Op::TypeBool), _) => scalar(Class::Bool, 1, false),
            (Some(Op::TypeInt), &[width, signed]) => scalar(Class::Integer, width, signed != 0),
            (Some(Op::TypeFloat), &[width, ..]) => scalar(Class::Float, width, true),
            (Some(Op::TypeVector), &[element, count]) => Type::Vector { element, count },
            (Some(Op::TypeMatrix), &[column, count]) => Type::Matrix { column, count },
            (Some(Op::TypeArray | Op::TypeRuntimeArray), &[element, ref length @ ..]) => {
                Type::Array { element, length: length.first().copied() }
            }
            // Such a struct may go on in the next instruction.
            (Some(Op::TypeStruct), _) if self.features.has(Capability::LongCompositesINTEL) => Type::Extension,
            (Some(Op::TypeStruct), members) => Type::Struct(members),
            (Some(Op::TypePointer), &[storage, pointee]) => Type::Pointer { storage, pointee },
            (Some(Op::TypeFunction), &[result, ref parameters @ ..]) => Type::Function { result, parameters },
            _ if !found.entry().declares_type() => Type::None,
            _ if found.opcode() >= FIRST_EXTENSION_OPCODE => Type::Extension,
            _ => Type::Opaque,
        }
    }

    /// 0, which no type is, for an id that has no type.
    #[inline]
    pub(super) fn type_of(&self, value: u32) -> u32 {
        self.module.definition(value).and_then(Instruction::result_type).unwrap_or(0)
    }

    #[inline]
    pub(super) fn shape(&self, type_id: u32) -> Option<Shape> {
        let (element, count) = match self.as_type(type_id) {
            Type::Vector { element, count } => (self.as_type(element), count),
            other => (other, 1),
        };
        if let Type::Scalar(scalar) = element { Some(Shape { scalar, count }) } else { None }
    }

    /// The value of an integer constant that cannot be specialized.
    pub(super) fn integer(&self, id: u32) -> Option<i128> {
        let constant = self.module.definition(id)?;
        let Type::Scalar(Scalar { class: Class::Integer, signed, .. }) = self.as_type(constant.result_type()?) else {
            return None;
        };
        match (constant.op()?, constant.operands(), signed) {
            (Op::ConstantNull, ..) => Some(0),
            (Op::Constant, &[word], true) => Some((word as i32).into()),
            (Op::Constant, &[word], false) => Some(word.into()),
            (Op::Constant, &[low, high], true) => Some(i128::from(high as i32) << 32 | i128::from(low)),
            (Op::Constant, &[low, high], false) => Some(i128::from(high) << 32 | i128::from(low)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn expect_type(&self, value: u32, wanted: u32) -> Checked {
        require(self.type_of(value) == wanted, || self.mismatch(value, &self.text(wanted)))
    }

    pub(super) fn expect_result(&self, instruction: Instruction<'_>, wanted: u32) -> Checked {
        let stated = instruction.result_type().unwrap_or(0);
        require(stated == wanted, || {
            format!("the result has the type {}, not {}", self.text(wanted), self.text(stated))
        })
    }

    pub(super) fn expect_scalar(&self, value: u32, class: Class) -> Checked {
        let fits = matches!(self.as_type(self.type_of(value)), Type::Scalar(scalar) if scalar.class == class);
        require(fits, || self.mismatch(value, &format!("a scalar {}", class.name())))
    }

    #[cold]
    pub(super) fn mismatch(&self, value: u32, wanted: &str) -> String {
        match self.type_of(value) {
            0 => format!("{} is no value, but {wanted} is needed here", self.text(value)),
            found => format!("{} has the type {}, but {wanted} is needed here", self.text(value), self.text(found)),
        }
    }

    /// Cooperative matrices, untyped pointers, vectors of pointers and the like bend the rules of core instructions.
    pub(super) fn involves_extension_type(&self, instruction: Instruction<'_>) -> bool {
        let is_extension = |id| match self.as_type(id) {
            Type::Vector { element, .. } => matches!(self.as_type(element), Type::Pointer { .. } | Type::Extension),
            Type::Pointer { pointee, .. } => self.as_type(pointee) == Type::Extension,
            found => found == Type::Extension,
        };
        let mut types = instruction.used_ids().flat_map(|id| [id, self.type_of(id)]).chain(instruction.result_type());
        types.any(is_extension)
    }
}
