//! The signatures, sets of scalars and formats that the table's rows share.

use lanescope_spirv::spec::OpenclStd100Op;

use super::operation::{Encoding, Exchange, Format, Group, Operation};
use super::signature::Signature;
use super::signature::Slot::{
    self, Deduced, Each, Expected, Fixed, Flags, Given, IntOutput, Lane, Matrix, Order, Output, ReadAtomic, Scope,
    SquareMatrix, T, Transposed, Unsigned, Void, WrittenAtomic,
};
use crate::program::Scalar::{
    self, Bfloat, Bool, Char, Float, Half, Int, Long, Schar, Short, Uchar, Uint, Ulong, Ushort,
};

pub(super) const FLOATS: &[Scalar] = &[Float, Half];
pub(super) const WORDS: &[Scalar] = &[Int, Uint];
pub(super) const INTEGERS: &[Scalar] = &[Int, Uint, Long, Ulong, Short, Ushort, Char, Schar, Uchar];
pub(super) const NUMBERS: &[Scalar] = &[Float, Half, Int, Uint, Long, Ulong, Short, Ushort, Char, Schar, Uchar];
pub(super) const SUMMABLE: &[Scalar] =
    &[Float, Half, Bfloat, Int, Uint, Long, Ulong, Short, Ushort, Char, Schar, Uchar];
pub(super) const ANY: &[Scalar] =
    &[Float, Half, Bfloat, Int, Uint, Long, Ulong, Short, Ushort, Char, Schar, Uchar, Bool];
pub(super) const ATOMICS: &[Scalar] = &[Int, Uint, Bool, Float];

pub(super) const BOOL: Slot = Fixed(Bool, 1);
pub(super) const INT: Slot = Fixed(Int, 1);
pub(super) const UINT: Slot = Fixed(Uint, 1);
const USHORT: Slot = Fixed(Ushort, 1);

pub(super) const UNARY: Signature = lanewise(T, &[T]);
pub(super) const BINARY: Signature = lanewise(T, &[T, T]);
pub(super) const TERNARY: Signature = lanewise(T, &[T, T, T]);
pub(super) const FREXP: Signature = lanewise(T, &[T, IntOutput]);
pub(super) const ILOGB: Signature = lanewise(Each(Int), &[T]);
pub(super) const LDEXP: Signature = lanewise(T, &[T, Each(Int)]);
pub(super) const SPLIT: Signature = lanewise(T, &[T, Output]);
pub(super) const DIFFERENCE: Signature = lanewise(Unsigned, &[T, T]);
pub(super) const EXTRACT: Signature = lanewise(T, &[T, UINT, UINT]);
pub(super) const INSERT: Signature = lanewise(T, &[T, T, UINT, UINT]);
pub(super) const SUMMARY: Signature = lanewise(BOOL, &[T]);
pub(super) const TEST: Signature = lanewise(Each(Bool), &[T]);
pub(super) const RELATION: Signature = lanewise(Each(Bool), &[T, T]);
pub(super) const SELECT: Signature = lanewise(T, &[T, T, Each(Bool)]);
pub(super) const CROSS: Signature = Signature { lanes: (3, 3), ..BINARY };
pub(super) const TRANSPOSE: Signature = vectors(Transposed, &[Matrix]);
pub(super) const DETERMINANT: Signature = vectors(Lane, &[SquareMatrix]);

pub(super) const PACK_2: Signature = sized(2, UINT, &[T]);
pub(super) const PACK_3: Signature = sized(3, USHORT, &[T]);
pub(super) const PACK_4: Signature = sized(4, UINT, &[T]);
pub(super) const UNPACK_2: Signature = sized(2, T, &[UINT]);
pub(super) const UNPACK_3: Signature = sized(3, T, &[USHORT]);
pub(super) const UNPACK_4: Signature = sized(4, T, &[UINT]);

pub(super) const COMBINE: Signature = lanewise(T, &[Deduced]);
pub(super) const SHUFFLE: Signature = lanewise(T, &[Deduced, USHORT]);
pub(super) const FILL: Signature = Signature { has_default: true, ..lanewise(T, &[Deduced, T, USHORT, USHORT]) };

pub(super) const BARRIER: Signature = plain(Void, &[Flags]);
pub(super) const FENCE: Signature = Signature { has_default: true, ..plain(Void, &[Flags, Order, Scope]) };
pub(super) const LOAD: Signature = plain(T, &[ReadAtomic, Order]);
pub(super) const STORE: Signature = plain(Void, &[WrittenAtomic, T, Order]);
pub(super) const UPDATE: Signature = plain(T, &[WrittenAtomic, T, Order]);
pub(super) const COMPARE: Signature = plain(BOOL, &[WrittenAtomic, Expected, T, Order, Order]);

pub(super) const POSITION: Signature = plain(T, &[Deduced]);

pub(super) const READ_TEXEL: Signature = Signature { has_default: true, ..texture(T, 2) };
pub(super) const WRITE_TEXEL: Signature = Signature { has_default: true, ..texture(Void, 2) };

pub(super) const UNORM4X8: Format = Format { encoding: Encoding::Unsigned, bits: &[8; 4] };
pub(super) const SNORM4X8: Format = Format { encoding: Encoding::Signed, bits: &[8; 4] };
pub(super) const SRGB_UNORM4X8: Format = Format { encoding: Encoding::Srgb, bits: &[8; 4] };
pub(super) const UNORM2X16: Format = Format { encoding: Encoding::Unsigned, bits: &[16; 2] };
pub(super) const SNORM2X16: Format = Format { encoding: Encoding::Signed, bits: &[16; 2] };
pub(super) const UNORM10A2: Format = Format { encoding: Encoding::Unsigned, bits: &[10, 10, 10, 2] };
pub(super) const SNORM10A2: Format = Format { encoding: Encoding::Signed, bits: &[10, 10, 10, 2] };
pub(super) const UNORM565: Format = Format { encoding: Encoding::Unsigned, bits: &[5, 6, 5] };

const fn lanewise(result: Slot, parameters: &'static [Slot]) -> Signature {
    Signature { result, parameters, has_default: false, lanes: (1, 4) }
}

pub(super) const fn vectors(result: Slot, parameters: &'static [Slot]) -> Signature {
    Signature { lanes: (2, 4), ..lanewise(result, parameters) }
}

const fn sized(lanes: u8, result: Slot, parameters: &'static [Slot]) -> Signature {
    Signature { lanes: (lanes, lanes), ..lanewise(result, parameters) }
}

/// The generic type is a scalar, if it appears at all.
pub(super) const fn plain(result: Slot, parameters: &'static [Slot]) -> Signature {
    sized(1, result, parameters)
}

/// It takes a texel or its scalar, the kind of texture, the handle, and this many more arguments.
pub(super) const fn texture(result: Slot, more: usize) -> Signature {
    lanewise(result, [Deduced, Given, Given, Given, Given, Given, Given].split_at(3 + more).0)
}

/// For a function that takes no floats.
pub(super) const fn integer(signed: OpenclStd100Op, unsigned: OpenclStd100Op) -> Operation {
    Operation::ByKind([signed, signed, unsigned])
}

pub(super) const fn simd(exchange: Exchange) -> Operation {
    Operation::Across(Group::Simd, exchange)
}

pub(super) const fn quad(exchange: Exchange) -> Operation {
    Operation::Across(Group::Quad, exchange)
}
