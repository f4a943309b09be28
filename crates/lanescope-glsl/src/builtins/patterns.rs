//! The vocabulary of the table of functions. `T` is an overload's own type, and `S` is its scalar.

#![allow(clippy::enum_glob_use, reason = "these are lists of scalars")]

use super::signature::{Component, Shape, Signature, Slot};
use crate::features::NEVER;
use crate::tree::Precision::{High, Low};
use crate::tree::Scalar::{self, *};
use crate::tree::Storage::{InOut, Out};
use crate::tree::TypeId;

pub(super) const ANY: &[Scalar] = Scalar::ALL.split_at(12).0;
pub(super) const NUMBERS: &[Scalar] = ANY.split_at(1).1;
pub(super) const FLOATS: &[Scalar] = &[Float16, Float, Double];
pub(super) const SIGNED: &[Scalar] = &[Int8, Int16, Int, Int64];
pub(super) const TO_32_BITS: &[Scalar] = &[Int8, Uint8, Int16, Uint16, Int, Uint];
pub(super) const LATE_ATOMS: &[Scalar] = &[Int64, Uint64, Float16, Float, Double];
pub(super) const BITS: &[Scalar] = ANY.split_at(9).0;

pub(super) const SCALAR: &[(u8, u8)] = &[(1, 1)];
pub(super) const SQUARES: &[(u8, u8)] = &[(2, 2), (3, 3), (4, 4)];
pub(super) const MATRICES: &[(u8, u8)] = &[(2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (3, 4), (4, 2), (4, 3), (4, 4)];

pub(super) const T: Slot = Slot::new(Component::Own, Shape::Own);
pub(super) const S: Slot = Slot::new(Component::Own, Shape::Vector(1));
/// `T` without its sign.
pub(super) const U: Slot = Slot::new(Component::Unsigned, Shape::Own);
pub(super) const COLUMN: Slot = Slot::new(Component::Own, Shape::Column);
pub(super) const ROW: Slot = Slot::new(Component::Own, Shape::Row);
pub(super) const TRANSPOSED: Slot = Slot::new(Component::Own, Shape::Transposed);
pub(super) const BIT_INDEX: Slot = Slot::new(Component::Signed, Shape::Vector(1));
pub(super) const WIDE: Slot = Slot::new(Component::WideSigned, Shape::Vector(1));
pub(super) const WIDE_UNSIGNED: Slot = Slot::new(Component::WideUnsigned, Shape::Vector(1));
pub(super) const VOID: Slot = whole(TypeId::VOID);
pub(super) const BOOL: Slot = fixed(Bool, 1);
pub(super) const INT: Slot = fixed(Int, 1);
pub(super) const UINT: Slot = fixed(Uint, 1);
pub(super) const BALLOT: Slot = fixed(Uint, 4);
/// The memory that an atomic works on.
pub(super) const CELL: Slot = T.passed(InOut);

pub(super) const NULLARY: Signature = one(VOID, &[]);
pub(super) const SINGLE_UNARY: Signature = each(&[Float16, Float], T, &[T]);
pub(super) const SINGLE_BINARY: Signature = each(&[Float16, Float], T, &[T, T]);
pub(super) const FLOAT_UNARY: Signature = each(FLOATS, T, &[T]);
pub(super) const FLOAT_TERNARY: Signature = each(FLOATS, T, &[T, T, T]);
pub(super) const ORDER: Signature = vectors(NUMBERS.split_at(10).0, like(Bool), &[T, T]);
pub(super) const DOUBLE_ORDER: Signature = vectors(&[Double], like(Bool), &[T, T]).since(0, NEVER);
pub(super) const CARRY: Signature = each(&[Uint], T, &[T.at(High), T.at(High), T.at(Low).passed(Out)]);
pub(super) const EXTENDED: &[Slot] = &[T.at(High), T.at(High), T.at(High).passed(Out), T.at(High).passed(Out)];
pub(super) const OTHER_BIT_COUNTS: Signature =
    each(&[Int8, Uint8, Int16, Uint16, Int64, Uint64], Slot::new(Component::Signed, Shape::Own), &[T]);

pub(super) const ATOMIC_STORE: &[Slot] = &[T.passed(Out), T, INT, INT, INT];
pub(super) const ATOMIC_INTEGERS: &[Signature] = &atomics(&[Int64, Uint64]);
pub(super) const ATOMIC_NUMBERS: &[Signature] = &{
    const PAIR: Slot = fixed(Float16, 2);
    const QUAD: Slot = fixed(Float16, 4);
    const ON_PAIRS: Signature = one(PAIR, &[PAIR.passed(InOut), PAIR]).since(430, NEVER);
    const ON_QUADS: Signature = one(QUAD, &[QUAD.passed(InOut), QUAD]).since(430, NEVER);
    let [plain, scoped, late_plain, late_scoped] = atomics(LATE_ATOMS);
    [plain, scoped, late_plain, late_scoped, ON_PAIRS, ON_QUADS]
};

pub(super) const VOTE: Signature = one(BOOL, &[BOOL]);
pub(super) const OF_BALLOT: Signature = one(UINT, &[BALLOT]);
pub(super) const EXCHANGE: Signature = each(ANY, T, &[T]);
pub(super) const FROM_LANE: Signature = each(ANY, T, &[T, UINT]);
pub(super) const ARITHMETIC: Signature = each(NUMBERS, T, &[T]);
pub(super) const LOGIC: Signature = each(BITS, T, &[T]);
pub(super) const CLUSTER_ARITHMETIC: Signature = each(NUMBERS, T, &[T, UINT]);
pub(super) const CLUSTER_LOGIC: Signature = each(BITS, T, &[T, UINT]);

/// The shape of `T`, with another scalar.
pub(super) const fn like(scalar: Scalar) -> Slot {
    Slot::new(Component::Fixed(scalar), Shape::Own)
}

pub(super) const fn whole(ty: TypeId) -> Slot {
    Slot::new(Component::Whole(ty), Shape::Own)
}

pub(super) const fn long(scalar: Scalar, length: u8) -> Slot {
    Slot::new(Component::Fixed(scalar), Shape::Long(length))
}

pub(super) const fn fixed(scalar: Scalar, size: u8) -> Slot {
    Slot::new(Component::Fixed(scalar), Shape::Vector(size))
}

pub(super) const fn shaped(
    scalars: &'static [Scalar],
    shapes: &'static [(u8, u8)],
    result: Slot,
    parameters: &'static [Slot],
) -> Signature {
    Signature { scalars, shapes, result, parameters, desktop: 0, es: 0 }
}

/// For the scalars and their vectors.
pub(super) const fn each(scalars: &'static [Scalar], result: Slot, parameters: &'static [Slot]) -> Signature {
    shaped(scalars, &[(1, 1), (1, 2), (1, 3), (1, 4)], result, parameters)
}

pub(super) const fn vectors(scalars: &'static [Scalar], result: Slot, parameters: &'static [Slot]) -> Signature {
    shaped(scalars, &[(1, 2), (1, 3), (1, 4)], result, parameters)
}

pub(super) const fn scalars(scalars: &'static [Scalar], parameters: &'static [Slot]) -> Signature {
    shaped(scalars, SCALAR, T, parameters)
}

/// For the atomics that came with GLSL 4.40.
pub(super) const fn late(scalars: &'static [Scalar], result: Slot, parameters: &'static [Slot]) -> Signature {
    shaped(scalars, SCALAR, result, parameters).since(440, NEVER)
}

/// For a signature without `T`.
pub(super) const fn one(result: Slot, parameters: &'static [Slot]) -> Signature {
    shaped(&[Float], SCALAR, result, parameters)
}

const fn atomics(late_scalars: &'static [Scalar]) -> [Signature; 4] {
    const PLAIN: &[Slot] = &[CELL, T];
    const SCOPED: &[Slot] = &[CELL, T, INT, INT, INT];
    let early = &[Int, Uint];
    [scalars(early, PLAIN), scalars(early, SCOPED), late(late_scalars, T, PLAIN), late(late_scalars, T, SCOPED)]
}
