//! The functions on `bfloat16_t` and the floats of eight bits or fewer.

#![allow(clippy::enum_glob_use, clippy::wildcard_imports, reason = "a row has to fit on a line")]

use super::Row;
use super::patterns::*;
use super::table::{NAME, UNNAMED, row};
use crate::features::*;
use crate::tree::Intrinsic::*;
use crate::tree::Scalar::*;

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    row("bfloat16BitsToIntEXT", "floatBitsToInt", Bitcast, &BFLOAT16, &[each(&[BFloat16], like(Int16), &[T])]),
    row("bfloat16BitsToUintEXT", "floatBitsToUint", Bitcast, &BFLOAT16, &[each(&[BFloat16], U, &[T])]),
    row("intBitsToBFloat16EXT", "intBitsToFloat", Bitcast, &BFLOAT16, &[each(&[BFloat16], T, &[like(Int16)])]),
    row("uintBitsToBFloat16EXT", "uintBitsToFloat", Bitcast, &BFLOAT16, &[each(&[BFloat16], T, &[U])]),
    row("floate5m2BitsToIntEXT", "floatBitsToInt", Bitcast, &FLOAT_E5M2, &[each(&[E5M2], like(Int8), &[T])]),
    row("floate5m2BitsToUintEXT", "floatBitsToUint", Bitcast, &FLOAT_E5M2, &[each(&[E5M2], U, &[T])]),
    row("intBitsToFloate5m2EXT", "intBitsToFloat", Bitcast, &FLOAT_E5M2, &[each(&[E5M2], T, &[like(Int8)])]),
    row("uintBitsToFloate5m2EXT", "uintBitsToFloat", Bitcast, &FLOAT_E5M2, &[each(&[E5M2], T, &[U])]),
    row("floate4m3BitsToIntEXT", "floatBitsToInt", Bitcast, &FLOAT_E4M3, &[each(&[E4M3], like(Int8), &[T])]),
    row("floate4m3BitsToUintEXT", "floatBitsToUint", Bitcast, &FLOAT_E4M3, &[each(&[E4M3], U, &[T])]),
    row("intBitsToFloate4m3EXT", "intBitsToFloat", Bitcast, &FLOAT_E4M3, &[each(&[E4M3], T, &[like(Int8)])]),
    row("uintBitsToFloate4m3EXT", "uintBitsToFloat", Bitcast, &FLOAT_E4M3, &[each(&[E4M3], T, &[U])]),
    row("floatue8m0BitsToIntEXT", "floatBitsToInt", Bitcast, &UE8M0, &[each(&[Ue8M0], like(Int8), &[T])]),
    row("floatue8m0BitsToUintEXT", "floatBitsToUint", Bitcast, &UE8M0, &[each(&[Ue8M0], U, &[T])]),
    row("intBitsToFloatue8m0EXT", "intBitsToFloat", Bitcast, &UE8M0, &[each(&[Ue8M0], T, &[like(Int8)])]),
    row("uintBitsToFloatue8m0EXT", "uintBitsToFloat", Bitcast, &UE8M0, &[each(&[Ue8M0], T, &[U])]),
    row("floatmxint8BitsToIntEXT", "floatBitsToInt", Bitcast, &MXINT8, &[each(&[MxInt8], like(Int8), &[T])]),
    row("floatmxint8BitsToUintEXT", "floatBitsToUint", Bitcast, &MXINT8, &[each(&[MxInt8], U, &[T])]),
    row("intBitsToFloatmxint8EXT", "intBitsToFloat", Bitcast, &MXINT8, &[each(&[MxInt8], T, &[like(Int8)])]),
    row("uintBitsToFloatmxint8EXT", "uintBitsToFloat", Bitcast, &MXINT8, &[each(&[MxInt8], T, &[U])]),

    row("bitcastExtractfe2m1EXT", UNNAMED, BitcastExtract, &FLOAT_E2M1, &[each(&[E2M1], T, &[U, UINT])]),
    row("bitcastExtractfe3m2EXT", UNNAMED, BitcastExtract, &FLOAT_E3M2, &[each(&[E3M2], T, &[U, UINT])]),
    row("bitcastExtractfe2m3EXT", UNNAMED, BitcastExtract, &FLOAT_E2M3, &[each(&[E2M3], T, &[U, UINT])]),
    row("unpackFloat2xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(fixed(E2M1, 2), &[fixed(Uint8, 1)])]),
    row("unpackFloat4xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(fixed(E2M1, 4), &[fixed(Uint16, 1)])]),
    row("unpackFloat4xfe3m2EXT", NAME, Regroup, &FLOAT_E3M2, &[one(fixed(E3M2, 4), &[fixed(Uint8, 3)])]),
    row("unpackFloat4xfe2m3EXT", NAME, Regroup, &FLOAT_E2M3, &[one(fixed(E2M3, 4), &[fixed(Uint8, 3)])]),
    row("packFloat2xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(fixed(Uint8, 1), &[fixed(E2M1, 2)])]),
    row("packFloat4xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(fixed(Uint16, 1), &[fixed(E2M1, 4)])]),
    row("packFloat4xfe3m2EXT", NAME, Regroup, &FLOAT_E3M2, &[one(fixed(Uint8, 3), &[fixed(E3M2, 4)])]),
    row("packFloat4xfe2m3EXT", NAME, Regroup, &FLOAT_E2M3, &[one(fixed(Uint8, 3), &[fixed(E2M3, 4)])]),
    row("unpackFloat8xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(long(E2M1, 8), &[UINT])]),
    row("unpackFloat8xfe3m2EXT", NAME, Regroup, &FLOAT_E3M2, &[one(long(E3M2, 8), &[fixed(Uint16, 3)])]),
    row("unpackFloat8xfe2m3EXT", NAME, Regroup, &FLOAT_E2M3, &[one(long(E2M3, 8), &[fixed(Uint16, 3)])]),
    row("unpackFloat16xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(long(E2M1, 16), &[fixed(Uint, 2)])]),
    row("unpackFloat16xfe3m2EXT", NAME, Regroup, &FLOAT_E3M2, &[one(long(E3M2, 16), &[fixed(Uint, 3)])]),
    row("unpackFloat16xfe2m3EXT", NAME, Regroup, &FLOAT_E2M3, &[one(long(E2M3, 16), &[fixed(Uint, 3)])]),
    row("packFloat8xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(UINT, &[long(E2M1, 8)])]),
    row("packFloat8xfe3m2EXT", NAME, Regroup, &FLOAT_E3M2, &[one(fixed(Uint16, 3), &[long(E3M2, 8)])]),
    row("packFloat8xfe2m3EXT", NAME, Regroup, &FLOAT_E2M3, &[one(fixed(Uint16, 3), &[long(E2M3, 8)])]),
    row("packFloat16xfe2m1EXT", NAME, Regroup, &FLOAT_E2M1, &[one(fixed(Uint, 2), &[long(E2M1, 16)])]),
    row("packFloat16xfe3m2EXT", NAME, Regroup, &FLOAT_E3M2, &[one(fixed(Uint, 3), &[long(E3M2, 16)])]),
    row("packFloat16xfe2m3EXT", NAME, Regroup, &FLOAT_E2M3, &[one(fixed(Uint, 3), &[long(E2M3, 16)])]),
];
