//! What a source states in SPIR-V's own terms, with `GL_EXT_spirv_intrinsics`.

use cranelift_entity::{PrimaryMap, entity_impl};
use lanescope_source::preprocess::Symbol;
use lanescope_spirv::spec::Op;
use rustc_hash::FxHashMap;

use super::{ExprId, Scalar, TypeId, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SpirvTypeId(u32);
entity_impl!(SpirvTypeId, "spirv_type");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DecorationsId(u32);
entity_impl!(DecorationsId, "decorations");

/// That of all units together.
#[derive(Default)]
pub(crate) struct Spirv {
    pub extensions: Vec<Symbol>,
    pub capabilities: Vec<u32>,
    pub modes: Vec<Annotation>,
    /// Those of one declaration, in the order of their forms and numbers.
    pub decorations: PrimaryMap<DecorationsId, Vec<Annotation>>,
    pub types: PrimaryMap<SpirvTypeId, SpirvType>,
    type_ids: FxHashMap<SpirvType, SpirvTypeId>,
}

/// What a call of a function without a body stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    /// The name of an extended instruction set.
    pub set: Option<Symbol>,
    pub number: u16,
}

/// A decoration or an execution mode.
#[derive(Clone)]
pub(crate) struct Annotation {
    pub form: Form,
    pub number: u32,
    pub operands: Vec<Operand>,
}

/// What the operands of an annotation are, which decides its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    Literals,
    Ids,
    Strings,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SpirvType {
    pub opcode: u16,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Literal(Value),
    Text(Symbol),
    /// The id of a plain constant.
    Constant(Value),
    /// The id of a variable, or of an expression of specialization constants.
    Node(ExprId),
    Type(TypeId),
}

impl SpirvType {
    /// The scalar that it declares, if GLSL has that one too.
    pub(crate) fn scalar(&self) -> Option<Scalar> {
        let word = |operand: &Operand| if let Operand::Literal(value) = operand { Some(value.as_u64()) } else { None };
        let words: Vec<u64> = self.operands.iter().map(word).collect::<Option<_>>()?;
        Some(match (Op::from_u32(self.opcode.into())?, &words[..]) {
            (Op::TypeBool, []) => Scalar::Bool,
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), sign @ (0 | 1)]) => Scalar::integer(bits as u32, sign == 1),
            (Op::TypeFloat, [16]) => Scalar::Float16,
            (Op::TypeFloat, [32]) => Scalar::Float,
            (Op::TypeFloat, [64]) => Scalar::Double,
            _ => return None,
        })
    }
}

impl Spirv {
    pub(crate) fn intern(&mut self, ty: SpirvType) -> SpirvTypeId {
        *self.type_ids.entry(ty).or_insert_with_key(|ty| self.types.push(ty.clone()))
    }
}
