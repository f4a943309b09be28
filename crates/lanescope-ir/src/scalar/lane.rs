//! The Rust types that stand for the IR's scalar types.

use crate::math::{f16_to_f32, f32_to_f16, f64_to_f16};

/// A value of one lane. Every pattern of its bytes is valid, except for `bool`.
pub trait Lane: Copy + Default + 'static {
    /// The width in bits: 1 for `bool`, 0 for `()`.
    const BITS: u32;
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

/// The bits of a 16-bit float.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Half(pub u16);

macro_rules! lanes {
    ($($ty:ty, $width:expr, |$bits:pat_param| $from:expr, |$value:pat_param| $to:expr;)*) => {$(
        impl Lane for $ty {
            const BITS: u32 = $width;
            #[inline(always)]
            fn from_bits($bits: u64) -> Self { $from }
            #[inline(always)]
            fn to_bits(self) -> u64 { let $value = self; $to }
        }
    )*};
}

lanes! {
    (),   0,  |_| (),                             |()| 0;
    bool, 1,  |bits| bits & 1 != 0,               |value| value.into();
    u8,   8,  |bits| bits as u8,                  |value| value.into();
    u16,  16, |bits| bits as u16,                 |value| value.into();
    u32,  32, |bits| bits as u32,                 |value| value.into();
    u64,  64, |bits| bits,                        |value| value;
    Half, 16, |bits| Half(bits as u16),           |value| value.0.into();
    f32,  32, |bits| f32::from_bits(bits as u32), |value| f32::to_bits(value).into();
    f64,  64, |bits| f64::from_bits(bits),        |value| f64::to_bits(value);
}

/// A float type, and the native one in which its basic arithmetic rounds correctly.
pub(super) trait Float: Lane {
    type Native;
    /// The bits of positive infinity.
    const INFINITY_BITS: u64;
    fn native(self) -> Self::Native;
    fn from_native(value: Self::Native) -> Self;
    fn double(self) -> f64;
    fn from_double(value: f64) -> Self;
}

macro_rules! floats {
    ($($ty:ty, $native:ty, $infinity:expr, |$x:ident| $widen:expr, $narrow:expr, $from_double:expr;)*) => {$(
        impl Float for $ty {
            type Native = $native;
            const INFINITY_BITS: u64 = $infinity;
            #[inline(always)]
            fn native(self) -> $native { let $x = self; $widen }
            #[inline(always)]
            fn from_native($x: $native) -> Self { $narrow }
            #[inline(always)]
            fn double(self) -> f64 { self.native().into() }
            #[inline(always)]
            fn from_double($x: f64) -> Self { $from_double }
        }
    )*};
}

floats! {
    Half, f32, 0x7c00,      |x| f16_to_f32(x.0), Half(f32_to_f16(x)), Half(f64_to_f16(x));
    f32,  f32, 0x7f80_0000, |x| x,               x,                   x as f32;
    f64,  f64, 0x7ff << 52, |x| x,               x,                   x;
}
