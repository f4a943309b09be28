//! Floats. 32-bit ones lose their denormals on the way in and out, 16-bit ones keep them, and there is one NaN.

use std::f64::consts::FRAC_PI_2;

use lanescope_ir::math::{self, f16_to_f32, f32_to_f16, f64_to_f16};

use super::machine::Machine;
use super::simd_group::{Lanes, each, mask_of};
use super::step::{Conversion, Function, Sign, Source, Step};
use crate::isa::{Modifiers, Registers, Width};

const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = 0x7f80_0000;
const NAN: u32 = 0x7fc0_0000;

impl Machine<'_> {
    #[inline]
    pub(super) fn read_float(&self, source: Source) -> Lanes<f32> {
        let values = self.read_exact_float(source);
        each(|lane| flushed(values[lane]))
    }

    /// With its denormals.
    #[inline]
    pub(super) fn read_exact_float(&self, source: Source) -> Lanes<f32> {
        let mut bits = self.read(source);
        if source.is_half() {
            bits = each(|lane| f16_to_f32(bits[lane] as u16).to_bits());
        }
        let modifiers = source.registers().map_or(Modifiers::NONE, |registers| registers.modifiers);
        each(|lane| f32::from_bits(modified(bits[lane], modifiers)))
    }

    #[inline]
    pub(super) fn write_float(&mut self, destination: Registers, values: &Lanes<f32>) {
        let mut bits: Lanes = each(|lane| if values[lane].is_nan() { NAN } else { flushed(values[lane]).to_bits() });
        if destination.width == Width::Half {
            bits = each(|lane| f32_to_f16(f32::from_bits(bits[lane])).into());
        }
        self.group.write(destination, &bits);
    }

    #[inline]
    pub(super) fn float(&mut self, step: &Step, function: Function, saturates: bool) {
        let (a, source) = (self.read_float(step.sources[0]), |index: usize| self.read_float(step.sources[index]));
        let mut results = match function {
            Function::Add => zipped(&a, &source(1), |a, b| a + b),
            Function::Multiply => zipped(&a, &source(1), |a, b| a * b),
            Function::MultiplyAdd => multiply_add(&a, &source(1), &source(2)),
            Function::HalfMultiplyAdd => fused(&a, &source(1), &source(2), |sum| f16_to_f32(f64_to_f16(sum))),
            Function::Floor => mapped(&a, libm::floorf),
            Function::Ceiling => mapped(&a, libm::ceilf),
            Function::Truncate => mapped(&a, libm::truncf),
            Function::Round => mapped(&a, libm::rintf),
            Function::Reciprocal => mapped(&a, f32::recip),
            Function::InverseRoot => mapped(&a, inverse_root),
            // Its product with the operand must be the root, also of 0 and of infinity.
            Function::RootFactor => mapped(&a, |x| if x == 0.0 || x == f32::INFINITY { 1.0 } else { inverse_root(x) }),
            Function::FoldAngle => mapped(&a, fold_angle),
            Function::SineFactor => mapped(&a, sine_factor),
            Function::Log2 => mapped(&a, math::log2),
            Function::Exp2 => mapped(&a, math::exp2),
        };
        if saturates {
            results = mapped(&results, |x| if x > 0.0 { x.min(1.0) } else { 0.0 });
        }
        self.write_float(step.destination, &results);
    }

    pub(super) fn convert_from_integer(&mut self, step: &Step, Conversion { bits, sign, truncates }: Conversion) {
        let (values, unused) = (self.read(step.sources[0]), 32 - bits);
        let exact: Lanes<f64> = match sign {
            Sign::Signed => each(|lane| ((values[lane] << unused) as i32 >> unused).into()),
            Sign::Unsigned => each(|lane| (values[lane] << unused >> unused).into()),
        };
        // The float below in magnitude has the bits that are one less.
        let rounded =
            |exact: f64, nearest: f32, bits: u32| bits - u32::from(truncates && f64::from(nearest).abs() > exact.abs());
        let results = match step.destination.width {
            Width::Word => mapped(&exact, |exact| rounded(exact, exact as f32, (exact as f32).to_bits())),
            Width::Half => {
                mapped(&exact, |exact| rounded(exact, f16_to_f32(f64_to_f16(exact)), f64_to_f16(exact).into()))
            }
        };
        self.group.write(step.destination, &results);
    }

    /// What does not fit gives the nearest integer that does, and a NaN gives 0.
    pub(super) fn convert_to_integer(&mut self, step: &Step, Conversion { bits, sign, truncates }: Conversion) {
        let values = self.read_float(step.sources[0]);
        let values = if truncates { values } else { mapped(&values, libm::rintf) };
        let least = if sign == Sign::Signed { -(1 << (bits - 1)) } else { 0 };
        self.group.write(
            step.destination,
            &mapped(&values, |value| (value as i64).clamp(least, least + (1 << bits) - 1) as u32),
        );
    }
}

#[inline]
pub(super) fn modified(bits: u32, modifiers: Modifiers) -> u32 {
    let sign_if = |modifier| if modifiers.has(modifier) { SIGN } else { 0 };
    bits & !sign_if(Modifiers::ABSOLUTE) ^ sign_if(Modifiers::NEGATE)
}

#[inline]
fn flushed(value: f32) -> f32 {
    let bits = value.to_bits();
    f32::from_bits(if bits & EXPONENT == 0 { bits & SIGN } else { bits })
}

#[inline]
fn mapped<T: Copy, U: Copy + Default>(values: &Lanes<T>, function: impl Fn(T) -> U) -> Lanes<U> {
    each(|lane| function(values[lane]))
}

#[inline]
fn zipped(a: &Lanes<f32>, b: &Lanes<f32>, function: impl Fn(f32, f32) -> f32) -> Lanes<f32> {
    each(|lane| function(a[lane], b[lane]))
}

/// Rounding twice gives another result only if the first rounding lands on a tie of the second, which is rare.
#[inline]
fn multiply_add(a: &Lanes<f32>, b: &Lanes<f32>, c: &Lanes<f32>) -> Lanes<f32> {
    const LOST_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    let sums = each(|lane| f64::from(a[lane]) * f64::from(b[lane]) + f64::from(c[lane]));
    if mask_of(|lane| (sums[lane].to_bits() as u32) << (32 - LOST_BITS) == SIGN) != 0 {
        return fused(a, b, c, |sum| sum as f32);
    }
    each(|lane| sums[lane] as f32)
}

/// `a * b + c` with one rounding, which needs no fused instruction of the host.
///
/// The product is exact as a double. Where the sum is not, it is made the odd one of its two neighbours, so that
/// `round` cannot take it for a tie.
#[inline]
fn fused(a: &Lanes<f32>, b: &Lanes<f32>, c: &Lanes<f32>, round: impl Fn(f64) -> f32) -> Lanes<f32> {
    each(|lane| {
        let (product, addend) = (f64::from(a[lane]) * f64::from(b[lane]), f64::from(c[lane]));
        let sum = product + addend;
        let taken = sum - product;
        let lost = (product - (sum - taken)) + (addend - taken);
        let is_inexact = u64::from(lost.abs() > 0.0);
        let is_too_large = (lost.to_bits() ^ sum.to_bits()) >> 63 & is_inexact;
        round(f64::from_bits((sum.to_bits() - is_too_large) | is_inexact))
    })
}

fn inverse_root(x: f32) -> f32 {
    f64::from(x).sqrt().recip() as f32
}

/// From quarter turns in [0, 4) to those in [-1, 1] that have the same sine.
fn fold_angle(x: f32) -> f32 {
    match x {
        ..=1.0 => x,
        ..=3.0 => 2.0 - x,
        _ => x - 4.0,
    }
}

/// The sine of so many quarter turns, divided by their number.
fn sine_factor(x: f32) -> f32 {
    let x = f64::from(x);
    (if x == 0.0 { FRAC_PI_2 } else { libm::sin(x * FRAC_PI_2) / x }) as f32
}
