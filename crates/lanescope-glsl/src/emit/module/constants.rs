//! Constants. Plain ones are shared, and each specialization constant is new.

use lanescope_spirv::spec::{Capability, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::formats::encode;
use super::{Builder, Id, Kind, Shape};
use crate::tree::{Scalar, Value};

/// The `int` and `uint` constants below this, which index every access chain, are found without hashing.
const SMALL_NUMBERS: usize = 32;

#[derive(Default)]
pub(super) struct Constants {
    small: [[Id; SMALL_NUMBERS]; 2],
    scalars: FxHashMap<(Scalar, u64), Id>,
    /// By the type and then the parts. A null constant has none.
    composites: FxHashMap<SmallVec<[Id; 6]>, Id>,
}

impl Builder {
    #[inline(always)]
    pub(in crate::emit) fn uint(&mut self, value: u32) -> Id {
        self.scalar_constant(Scalar::Uint, value.into())
    }

    #[inline(always)]
    pub(in crate::emit) fn int(&mut self, value: u32) -> Id {
        self.scalar_constant(Scalar::Int, value.into())
    }

    /// A small whole number, such as 0 or 1, in any type.
    pub(in crate::emit) fn number(&mut self, scalar: Scalar, value: i32) -> Id {
        self.constant(Value::int(value).to(scalar))
    }

    #[inline(always)]
    pub(in crate::emit) fn constant(&mut self, value: Value) -> Id {
        self.scalar_constant(value.scalar, encode(value))
    }

    pub(in crate::emit) fn specialization_constant(&mut self, default: Value) -> Id {
        let bits = encode(default);
        let ops = [Op::SpecConstant, Op::SpecConstantFalse, Op::SpecConstantTrue];
        self.add_scalar(ops, default.scalar, bits, Kind::Specialized(bits as u32))
    }

    pub(in crate::emit) fn composite_constant(&mut self, ty: Id, parts: &[Id]) -> Id {
        match self.replicated(ty, parts) {
            Some(only) => self.shared_constant(Op::ConstantCompositeReplicateEXT, ty, only),
            None => {
                self.shared_constant(if parts.is_empty() { Op::ConstantNull } else { Op::ConstantComposite }, ty, parts)
            }
        }
    }

    /// glslang's constant for a vector whose specialized length is 0 by default.
    pub(in crate::emit) fn empty_constant(&mut self, ty: Id) -> Id {
        self.shared_constant(Op::ConstantComposite, ty, &[])
    }

    fn shared_constant(&mut self, op: Op, ty: Id, parts: &[Id]) -> Id {
        let key: SmallVec<_> = std::iter::once(ty).chain(parts.iter().copied()).collect();
        if let Some(&known) = self.constants.composites.get(&key) {
            return known;
        }
        let id = self.define(ty, Kind::Constant);
        self.add_global(op, &[ty.0, id.0], parts, &[]);
        self.constants.composites.insert(key, id);
        id
    }

    pub(in crate::emit) fn null_constant(&mut self, ty: Id) -> Id {
        self.composite_constant(ty, &[])
    }

    /// A value of the type with the constant in each component.
    pub(in crate::emit) fn spread_constant(&mut self, constant: Id, ty: Id) -> Id {
        if self.shape(ty).is_vector() { self.composite_constant(ty, &self.copies(constant, ty)) } else { constant }
    }

    /// The parts of a vector that is full of one scalar.
    pub(super) fn copies(&self, scalar: Id, vector: Id) -> SmallVec<[Id; 4]> {
        SmallVec::from_elem(scalar, if let Shape::Vector(_, size) = self.shape(vector) { size as usize } else { 1 })
    }

    /// The one part that stands for all, if the composite is to be written so.
    #[inline]
    pub(super) fn replicated<'p>(&mut self, ty: Id, parts: &'p [Id]) -> Option<&'p [Id]> {
        if !self.replicates && !matches!(self.shape(ty), Shape::VectorById(..)) {
            return None;
        }
        let only = parts.get(..1).filter(|only| parts.iter().all(|&part| part == only[0]))?;
        self.require_from("SPV_EXT_replicated_composites", Capability::ReplicatedCompositesEXT);
        Some(only)
    }

    pub(in crate::emit) fn specialized_composite(&mut self, ty: Id, parts: &[Id]) -> Id {
        let (op, parts) = match self.replicated(ty, parts) {
            Some(only) => (Op::SpecConstantCompositeReplicateEXT, only),
            None => (Op::SpecConstantComposite, parts),
        };
        let id = self.define(ty, Kind::Specialized(0));
        self.add_global(op, &[ty.0, id.0], parts, &[]);
        id
    }

    pub(super) fn specialized_operation(&mut self, op: Op, ty: Id, operands: &[Id], literals: &[u32]) -> Id {
        // glslang takes the first literal of any constant for its value, and here that is the opcode.
        let id = self.define(ty, Kind::Specialized(op as u32));
        self.add_global(Op::SpecConstantOp, &[ty.0, id.0, op as u32], operands, literals);
        self.require_arithmetic(self.narrow_scalars(ty).by_width());
        id
    }

    pub(in crate::emit) fn is_constant(&self, id: Id) -> bool {
        matches!(self.kind(id), Kind::Number(_) | Kind::Constant | Kind::Specialized(_))
    }

    pub(in crate::emit) fn is_specialized(&self, id: Id) -> bool {
        matches!(self.kind(id), Kind::Specialized(_))
    }

    /// The low word of an `OpConstant`.
    #[inline]
    pub(in crate::emit) fn literal(&self, id: Id) -> Option<u32> {
        if let Kind::Number(word) = self.kind(id) { Some(word) } else { None }
    }

    /// The low word of a constant or of a specialization constant's default, and else 0.
    pub(in crate::emit) fn low_word(&self, id: Id) -> u32 {
        if let Kind::Number(word) | Kind::Specialized(word) = self.kind(id) { word } else { 0 }
    }

    #[inline(always)]
    fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> Id {
        if !matches!(scalar, Scalar::Int | Scalar::Uint) || bits >= SMALL_NUMBERS as u64 {
            return self.hashed_constant(scalar, bits);
        }
        let (row, column) = (usize::from(scalar == Scalar::Int), bits as usize);
        if self.constants.small[row][column] == Id::NONE {
            self.constants.small[row][column] = self.hashed_constant(scalar, bits);
        }
        self.constants.small[row][column]
    }

    fn hashed_constant(&mut self, scalar: Scalar, bits: u64) -> Id {
        if let Some(&known) = self.constants.scalars.get(&(scalar, bits)) {
            return known;
        }
        let kind = if scalar == Scalar::Bool { Kind::Constant } else { Kind::Number(bits as u32) };
        let id = self.add_scalar([Op::Constant, Op::ConstantFalse, Op::ConstantTrue], scalar, bits, kind);
        self.constants.scalars.insert((scalar, bits), id);
        id
    }

    fn add_scalar(&mut self, [number, no, yes]: [Op; 3], scalar: Scalar, bits: u64, kind: Kind) -> Id {
        let ty = self.scalar_type(scalar);
        let id = self.define(ty, kind);
        let words = [bits as u32, (bits >> 32) as u32];
        let (op, length) = match scalar {
            Scalar::Bool => (if bits == 0 { no } else { yes }, 0),
            _ => (number, scalar.bits().div_ceil(32) as usize),
        };
        self.add_global(op, &[ty.0, id.0], &[], &words[..length]);
        id
    }
}
