//! The values of 32 lanes in the host's vector registers.
//!
//! Code that takes an `S: Simd` is compiled once for each instruction set, and gives the same bits with each. It must be
//! inlined all the way up to a [`vectorized!`] or an [`apart!`], or each operation becomes a call.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16, u64x8};
use lanescope_ir::math;

use super::simd_group::{LANES, Lanes, Mask, each};

const HALF: usize = LANES / 2;

/// The lower and the upper 16 lanes.
#[derive(Clone, Copy)]
pub(super) struct Vector<T>(T, T);

pub(super) type Words<S> = Vector<u32x16<S>>;
pub(super) type Floats<S> = Vector<f32x16<S>>;
pub(super) type Flags<S> = Vector<mask32x16<S>>;

/// Runs an expression with the vectors of a `Level`. On x86-64 those are AVX2's or SSE2's: each further copy of the
/// steps adds much to the build, and wider vectors would not shorten the way from one step to the next.
macro_rules! vectorized {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = if let Some($simd) = $level.as_avx2() {
            crate::emulator::vector::apart!($simd, $work)
        } else {
            let $simd = $level.as_sse2().expect("every x86-64 processor has SSE2");
            crate::emulator::vector::apart!($simd, $work)
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($level, $simd => $work);
        result
    }};
}

/// Makes a function of an expression, so that a long step does not crowd the loop over the short ones.
macro_rules! apart {
    ($simd:expr, $work:expr) => {
        crate::emulator::vector::call(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}

pub(super) use {apart, vectorized};

#[inline(never)]
pub(super) fn call<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// Applies an expression to both halves of some vectors.
macro_rules! both {
    (|$($name:ident = $vector:tt),*| $value:expr) => {
        Vector({ $(let $name = $vector.0;)* $value }, { $(let $name = $vector.1;)* $value })
    };
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: $operator<Output = T>> $operator for Vector<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                both!(|a = self, b = other| a.$method(b))
            }
        }
    )*};
}

macro_rules! operators_with_number {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator<u32> for Words<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, number: u32) -> Self {
                both!(|a = self| a.$method(number))
            }
        }
    )*};
}

macro_rules! comparisons {
    ($($name:ident $method:ident),*) => {$(
        #[inline(always)]
        pub(super) fn $name(self, other: Self) -> Flags<S> {
            both!(|a = self, b = other| a.$method(b))
        }
    )*};
}

// Integers wrap, and a shift is by less than 32.
operators!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor, Shr shr);
operators_with_number!(Add add, Mul mul, BitAnd bitand, BitXor bitxor, Shl shl, Shr shr);

impl<T: Not<Output = T>> Not for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        both!(|a = self| !a)
    }
}

impl<S: Simd> Words<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, value: u32) -> Self {
        Self(u32x16::splat(simd, value), u32x16::splat(simd, value))
    }

    #[inline(always)]
    pub(super) fn of(simd: S, values: &Lanes) -> Self {
        Self(u32x16::from_slice(simd, &values[..HALF]), u32x16::from_slice(simd, &values[HALF..]))
    }

    #[inline(always)]
    pub(super) fn lane_numbers(simd: S) -> Self {
        Self::of(simd, &each(|lane| lane as u32))
    }

    #[inline(always)]
    pub(super) fn simd(self) -> S {
        self.0.simd
    }

    #[inline(always)]
    pub(super) fn store(self, values: &mut Lanes) {
        self.0.store_slice(&mut values[..HALF]);
        self.1.store_slice(&mut values[HALF..]);
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> Lanes {
        let mut values = [0; LANES];
        self.store(&mut values);
        values
    }

    /// A loop over the lanes, which the Rust compiler vectorizes if it can.
    #[inline(always)]
    pub(super) fn map(self, function: impl Fn(u32) -> u32) -> Self {
        let values = self.lanes();
        Self::of(self.simd(), &each(|lane| function(values[lane])))
    }

    comparisons!(equals simd_eq, is_at_most simd_le);

    #[inline(always)]
    pub(super) fn is(self, number: u32) -> Flags<S> {
        self.equals(Self::splat(self.simd(), number))
    }

    #[inline(always)]
    pub(super) fn is_less_signed(self, other: Self) -> Flags<S> {
        both!(|a = self, b = other| a.cast_signed().simd_lt(b.cast_signed()))
    }

    #[inline(always)]
    pub(super) fn shift_right_signed(self, by: u32) -> Self {
        both!(|a = self| (a.cast_signed() >> by).cast_unsigned())
    }

    #[inline(always)]
    pub(super) fn saturating_sub(self, number: u32) -> Self {
        both!(|a = self| a.saturating_sub(number))
    }

    /// The upper 32 bits of the unsigned product.
    #[inline(always)]
    pub(super) fn high_product(self, other: Self) -> Self {
        both!(|a = self, b = other| {
            let (a, b, low) = (a.bitcast::<u64x8<S>>(), b.bitcast::<u64x8<S>>(), u64::from(u32::MAX));
            (((a & low) * (b & low)) >> 32 | ((a >> 32) * (b >> 32)) & !low).bitcast()
        })
    }

    /// Each lane gets the value of the one that `origins` names.
    #[inline(always)]
    pub(super) fn permuted(self, origins: Self) -> Self {
        let values = self.lanes();
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd().level().as_avx2() {
            return Self::of(self.simd(), &avx2::permuted(avx2, &values, &origins.lanes()));
        }
        origins.map(|origin| values[origin as usize % LANES])
    }

    #[inline(always)]
    pub(super) fn min(self, other: Self) -> Self {
        both!(|a = self, b = other| a.min(b))
    }

    /// Whether any lane is below the limit.
    #[inline(always)]
    pub(super) fn has_below(self, limit: u32) -> bool {
        !self.0.min(self.1).simd_ge(limit).all_true()
    }

    #[inline(always)]
    pub(super) fn has_above(self, limit: u32) -> bool {
        !self.0.max(self.1).simd_le(limit).all_true()
    }

    /// Each lane must be all ones or 0.
    #[inline(always)]
    pub(super) fn as_flags(self) -> Flags<S> {
        both!(|a = self| mask32x16::from_vector(a.cast_signed()))
    }

    #[inline(always)]
    pub(super) fn as_floats(self) -> Floats<S> {
        both!(|a = self| f32x16::from_bits(a))
    }

    #[inline(always)]
    pub(super) fn unsigned_to_floats(self) -> Floats<S> {
        both!(|a = self| a.to_float())
    }

    #[inline(always)]
    pub(super) fn signed_to_floats(self) -> Floats<S> {
        both!(|a = self| a.cast_signed().to_float())
    }

    /// From the bits of 16-bit floats to those of 32-bit ones.
    #[inline(always)]
    pub(super) fn widened(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd().level().as_avx2() {
            return Self::of(self.simd(), &avx2::widened(avx2, &self.lanes()));
        }
        apart!(self.simd(), self.map(|bits| math::f16_to_f32(bits as u16).to_bits()))
    }

    /// And back, to the nearest.
    #[inline(always)]
    pub(super) fn narrowed(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd().level().as_avx2() {
            return Self::of(self.simd(), &avx2::narrowed(avx2, &self.lanes()));
        }
        apart!(self.simd(), self.map(|bits| math::f32_to_f16(f32::from_bits(bits)).into()))
    }
}

impl<S: Simd> Floats<S> {
    #[inline(always)]
    pub(super) fn bits(self) -> Words<S> {
        both!(|a = self| a.to_bits())
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> Lanes<f32> {
        let bits = self.bits().lanes();
        each(|lane| f32::from_bits(bits[lane]))
    }

    #[inline(always)]
    pub(super) fn of(simd: S, values: &Lanes<f32>) -> Self {
        Self(f32x16::from_slice(simd, &values[..HALF]), f32x16::from_slice(simd, &values[HALF..]))
    }

    /// Like [`Words::map`].
    #[inline(always)]
    pub(super) fn map(self, function: impl Fn(f32) -> f32) -> Self {
        self.bits().map(|bits| function(f32::from_bits(bits)).to_bits()).as_floats()
    }

    comparisons!(equals simd_eq, is_less simd_lt, is_at_most simd_le);

    #[inline(always)]
    pub(super) fn is_nan(self) -> Flags<S> {
        both!(|a = self| a.is_nan())
    }

    /// It is also true for some infinities, which makes it quicker.
    #[inline(always)]
    pub(super) fn may_have_nan(self) -> bool {
        (self.0 + self.1).is_nan().any_true()
    }

    /// Rounds once, also where the host has no instruction for it.
    #[inline(always)]
    pub(super) fn multiply_add(self, factor: Self, addend: Self) -> Self {
        both!(|a = self, b = factor, c = addend| a.mul_add_precise(b, c))
    }

    /// Truncates, and clamps to `least..=most`. A NaN gives 0.
    #[inline(always)]
    pub(super) fn to_signed(self, least: i32, most: i32) -> Words<S> {
        both!(|a = self| a.to_int_precise::<i32x16<S>>().max(least).min(most).cast_unsigned())
    }

    #[inline(always)]
    pub(super) fn to_unsigned(self, most: u32) -> Words<S> {
        both!(|a = self| a.to_int_precise::<u32x16<S>>().min(most))
    }
}

impl<S: Simd> Flags<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, mask: Mask) -> Self {
        Self(mask32x16::from_bitmask(simd, mask.into()), mask32x16::from_bitmask(simd, (mask >> HALF).into()))
    }

    #[inline(always)]
    pub(super) fn mask(self) -> Mask {
        (self.0.to_bitmask() | self.1.to_bitmask() << HALF) as Mask
    }

    #[inline(always)]
    pub(super) fn all(self) -> bool {
        (self.0 & self.1).all_true()
    }

    #[inline(always)]
    pub(super) fn select(self, yes: Words<S>, no: Words<S>) -> Words<S> {
        both!(|flags = self, yes = yes, no = no| flags.select(yes, no))
    }

    /// All ones where a flag is set.
    #[inline(always)]
    pub(super) fn words(self) -> Words<S> {
        both!(|flags = self| flags.to_vector().cast_unsigned())
    }
}
