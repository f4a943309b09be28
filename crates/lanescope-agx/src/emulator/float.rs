//! Floats. 32-bit ones lose their denormals on the way in and out, 16-bit ones keep them, and there is one NaN.

use std::f64::consts::FRAC_PI_2;
use std::hint::cold_path;

use fearless_simd::Simd;
use lanescope_ir::math::{self, f64_to_f16};

use super::machine::Machine;
use super::row::Part;
use super::simd_group::{Lanes, each, lanes};
use super::step::{Conversion, Function, Sign, Source, Step, Unary};
use super::vector::{Floats, Words, apart};
use crate::isa::{Modifiers, Registers, Width};

pub(super) const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = 0x7f80_0000;
const NAN: u32 = 0x7fc0_0000;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn read_float<S: Simd>(&self, simd: S, source: Source) -> Floats<S> {
        let values = self.read_exact_float(simd, source);
        if source.is_half() { values } else { flushed(values.bits()).as_floats() }
    }

    /// With its denormals.
    #[inline(always)]
    pub(super) fn read_exact_float<S: Simd>(&self, simd: S, source: Source) -> Floats<S> {
        let mut bits = self.read(simd, source);
        if source.is_half() {
            bits = bits.widened();
        }
        if let Source::Registers(Registers { modifiers, .. }) = source
            && modifiers.has(Modifiers::ABSOLUTE | Modifiers::NEGATE)
        {
            bits = bits & !sign_if(modifiers, Modifiers::ABSOLUTE) ^ sign_if(modifiers, Modifiers::NEGATE);
        }
        bits.as_floats()
    }

    pub(super) fn write_float<S: Simd>(&mut self, destination: Registers, values: Floats<S>) {
        apart!(values.bits().simd(), {
            let (row, bits) = (usize::from(destination.first / 2), canonical(values));
            match Part::of(destination) {
                Part::Whole => self.write_row(row, Part::Whole, bits, true),
                half => self.write_row(row, half, bits.narrowed(), false),
            }
        });
    }

    /// A function of one source, or else the 16-bit multiply-add. The others are among the `ops`.
    #[inline(always)]
    pub(super) fn float<S: Simd>(&mut self, simd: S, step: &Step, function: Function, saturates: bool) {
        let results = match function {
            Function::Unary(function) => function.apply(self.read_float(simd, step.sources[0])),
            _ => self.half_multiply_add(simd, step),
        };
        self.write_float(step.destination, if saturates { saturated(results) } else { results });
    }

    /// `a * b + c`, rounded once to 16 bits.
    ///
    /// The product is exact in a float, or with a 32-bit uniform among the sources in a double. Where the sum is not, it is made the odd one of its two neighbours, so that
    /// the last rounding cannot take it for a tie.
    #[inline(always)]
    fn half_multiply_add<S: Simd>(&self, simd: S, step: &Step) -> Floats<S> {
        let [a, b, c, _] = step.sources;
        let (a, b, c) = (self.read_float(simd, a), self.read_float(simd, b), self.read_float(simd, c));
        if step.sources.iter().all(|source| source.registers().is_none() || source.is_half()) {
            // With 11 bits in each factor, 32-bit floats can do the work of doubles.
            let (product, zero) = (a * b, Words::splat(simd, 0).as_floats());
            let sum = product + c;
            let taken = sum - product;
            let lost = (product - (sum - taken)) + (c - taken);
            let is_inexact = (lost.is_less(zero) | zero.is_less(lost)).words() & 1;
            let is_too_large = (lost.bits() ^ sum.bits()) >> 31 & is_inexact;
            return ((sum.bits() - is_too_large) | is_inexact).narrowed().widened().as_floats();
        }
        let (a, b, c) = (a.lanes(), b.lanes(), c.lanes());
        let halves = each(|lane| {
            let (product, addend) = (f64::from(a[lane]) * f64::from(b[lane]), f64::from(c[lane]));
            let sum = product + addend;
            let taken = sum - product;
            let lost = (product - (sum - taken)) + (addend - taken);
            let is_inexact = u64::from(lost.abs() > 0.0);
            let is_too_large = (lost.to_bits() ^ sum.to_bits()) >> 63 & is_inexact;
            f64_to_f16(f64::from_bits((sum.to_bits() - is_too_large) | is_inexact)).into()
        });
        Words::of(simd, &halves).widened().as_floats()
    }

    #[inline(always)]
    pub(super) fn convert_from_integer<S: Simd>(&mut self, simd: S, step: &Step, conversion: Conversion) {
        let Conversion { bits, sign, truncates } = conversion;
        let (raised, unused) = (self.read(simd, step.sources[0]) << u32::from(32 - bits), u32::from(32 - bits));
        let (integers, nearest) = match sign {
            Sign::Signed => (raised.shift_right_signed(unused), raised.shift_right_signed(unused).signed_to_floats()),
            Sign::Unsigned => (raised >> unused, (raised >> unused).unsigned_to_floats()),
        };
        // An integer that a 32-bit float cannot hold is infinite as a 16-bit one, so two roundings do no harm.
        let is_half = step.destination.width == Width::Half;
        let mut results = if is_half { nearest.bits().narrowed() } else { nearest.bits() };
        if truncates {
            let (integers, nearest) = (integers.lanes(), if is_half { results.widened() } else { results }.lanes());
            let magnitudes: Lanes =
                if sign == Sign::Signed { each(|lane| (integers[lane] as i32).unsigned_abs()) } else { integers };
            let is_beyond = |lane: usize| f64::from(f32::from_bits(nearest[lane])).abs() > magnitudes[lane].into();
            // The float below in magnitude has the bits that are one less.
            results = results - Words::of(simd, &each(|lane| is_beyond(lane).into()));
        }
        self.write(step.destination, results);
    }

    /// What does not fit gives the nearest integer that does, and a NaN gives 0.
    #[inline(always)]
    pub(super) fn convert_to_integer<S: Simd>(&mut self, simd: S, step: &Step, conversion: Conversion) {
        let values = self.read_float(simd, step.sources[0]);
        let values = if conversion.truncates { values } else { values.map(f32::round_ties_even) };
        let unused = 32 - conversion.bits;
        let results = match conversion.sign {
            Sign::Signed => values.to_signed(i32::MIN >> unused, i32::MAX >> unused),
            Sign::Unsigned => values.to_unsigned(u32::MAX >> unused),
        };
        self.write(step.destination, results);
    }
}

impl Unary {
    #[inline(always)]
    fn apply<S: Simd>(self, values: Floats<S>) -> Floats<S> {
        match self {
            Self::Floor => values.map(f32::floor),
            Self::Ceiling => values.map(f32::ceil),
            Self::Truncate => values.map(f32::trunc),
            Self::Round => values.map(f32::round_ties_even),
            Self::Reciprocal => values.map(f32::recip),
            Self::InverseRoot => values.map(inverse_root),
            // Its product with the operand must be the root, also of 0 and of infinity.
            Self::RootFactor => values.map(|x| if x == 0.0 || x == f32::INFINITY { 1.0 } else { inverse_root(x) }),
            Self::FoldAngle => values.map(fold_angle),
            Self::SineFactor => sine_factors(values),
            Self::Log2 => values.map(math::log2),
            Self::Exp2 => values.map(math::exp2),
        }
    }
}

pub(super) fn modified(bits: u32, modifiers: Modifiers) -> u32 {
    bits & !sign_if(modifiers, Modifiers::ABSOLUTE) ^ sign_if(modifiers, Modifiers::NEGATE)
}

#[inline]
fn sign_if(modifiers: Modifiers, modifier: Modifiers) -> u32 {
    if modifiers.has(modifier) { SIGN } else { 0 }
}

/// The bits of a result.
#[inline(always)]
pub(super) fn canonical<S: Simd>(values: Floats<S>) -> Words<S> {
    let bits = values.bits();
    if values.may_have_nan() | has_denormal(bits) {
        cold_path();
        return values.is_nan().select(Words::splat(bits.simd(), NAN), flushed(bits));
    }
    bits
}

#[inline(always)]
pub(super) fn saturated<S: Simd>(values: Floats<S>) -> Floats<S> {
    let simd = values.bits().simd();
    let (zero, one) = (Words::splat(simd, 0), Words::splat(simd, 1f32.to_bits()));
    let at_most_one = values.is_less(one.as_floats()).select(values.bits(), one);
    zero.as_floats().is_less(values).select(at_most_one, zero).as_floats()
}

#[inline(always)]
pub(super) fn has_denormal<S: Simd>(bits: Words<S>) -> bool {
    // Doubling drops the sign, and one less takes zero out of the way.
    (bits + bits + u32::MAX).has_below(2 * f32::MIN_POSITIVE.to_bits() - 1)
}

#[inline(always)]
pub(super) fn flushed<S: Simd>(bits: Words<S>) -> Words<S> {
    bits & !((bits & EXPONENT).is(0).words() >> 1)
}

#[inline(always)]
fn inverse_root(x: f32) -> f32 {
    f64::from(x).sqrt().recip() as f32
}

/// From quarter turns in [0, 4) to those in [-1, 1] that have the same sine.
#[inline(always)]
fn fold_angle(x: f32) -> f32 {
    match x {
        ..=1.0 => x,
        ..=3.0 => 2.0 - x,
        _ => x - 4.0,
    }
}

/// The sine of so many quarter turns, divided by their number.
#[inline(always)]
fn sine_factors<S: Simd>(values: Floats<S>) -> Floats<S> {
    /// Of sin(a) / a in the square of `a`. Up to a quarter turn, the rest is below the last bit of a double.
    const SERIES: [f64; 11] = {
        let (mut series, mut term) = ([FRAC_PI_2; _], 1);
        while term < 11 {
            series[term] = -series[term - 1] / (2 * term * (2 * term + 1)) as f64;
            term += 1;
        }
        series
    };
    let near = values.map(|x| {
        let angle = f64::from(x) * FRAC_PI_2;
        SERIES.iter().rev().fold(0.0, |sum, coefficient| sum * (angle * angle) + coefficient) as f32
    });
    let (simd, magnitudes) = (values.bits().simd(), (values.bits() & !SIGN).as_floats());
    let far = Words::splat(simd, 1f32.to_bits()).as_floats().is_less(magnitudes).mask();
    if far == 0 {
        return near;
    }
    let (values, mut factors) = (values.lanes(), near.lanes());
    for lane in lanes(far) {
        let x = f64::from(values[lane]);
        factors[lane] = (libm::sin(x * FRAC_PI_2) / x) as f32;
    }
    Floats::of(simd, &factors)
}
