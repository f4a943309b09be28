//! Integer arithmetic, shifts and bitwise operations.

use fearless_simd::Simd;

use super::machine::Machine;
use super::simd_group::{Lanes, Value, each, joined};
use super::step::{Bitfield, Sign, Source, Step, Sum};
use super::vector::{Words, apart};
use crate::isa::Width;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn map<S: Simd>(&mut self, simd: S, step: &Step, function: impl Fn(u32) -> u32) {
        self.write(step.destination, self.read(simd, step.sources[0]).map(function));
    }

    #[inline(always)]
    pub(super) fn interleave<S: Simd>(&mut self, simd: S, step: &Step) {
        let (even, odd) = (self.read(simd, step.sources[0]), self.read(simd, step.sources[1]));
        self.write(step.destination, spread(even) | spread(odd) << 1);
    }

    /// The first source, times the second if it `multiplies`, plus a multiple of the next. It saturates or has 64 bits.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(&mut self, simd: S, step: &Step, sum: Sum, multiplies: bool) {
        match sum.saturation {
            Some(sign) => apart!(simd, self.saturated_sum(simd, step, sum.factor, sign, multiplies)),
            None => apart!(simd, self.wide_sum(simd, step, sum.factor, multiplies)),
        }
    }

    #[inline(always)]
    fn wide_sum<S: Simd>(&mut self, simd: S, step: &Step, factor: i8, multiplies: bool) {
        let [mut low, mut high] = self.read_wide(simd, step.sources[0]);
        if multiplies {
            let [other_low, other_high] = self.read_wide(simd, step.sources[1]);
            [low, high] = [low * other_low, low.high_product(other_low) + low * other_high + high * other_low];
        }
        if factor != 0 {
            let ([last_low, last_high], shift) =
                (self.read_wide(simd, step.sources[1 + usize::from(multiplies)]), factor.trailing_zeros());
            let (last_low, last_high) = (last_low << shift, last_high << shift | last_low >> 1 >> (31 - shift));
            // A flag that is set is -1.
            [low, high] = if factor > 0 {
                [low + last_low, high + last_high - (!low.is_at_most(low + last_low)).words()]
            } else {
                [low - last_low, high - last_high + (!last_low.is_at_most(low)).words()]
            };
        }
        self.write(step.destination, low);
        self.write(step.destination.nth(1), high);
    }

    /// No operand is a pair.
    #[inline(always)]
    fn saturated_sum<S: Simd>(&mut self, simd: S, step: &Step, factor: i8, sign: Sign, multiplies: bool) {
        let [a, b, c, _] = step.sources;
        let (sources, mut values) = (if multiplies { [a, b, c] } else { [a, Source::Constant(1), b] }, [[0; _]; 3]);
        for (values, source) in values.iter_mut().zip(sources) {
            *values = joined(self.read_wide(simd, source));
        }
        let ([a, b, c], bits) = (&values, 16 * step.destination.width as u32);
        let least = if sign == Sign::Signed { -(1 << (bits - 1)) } else { 0 };
        // A product that does not fit 64 bits is too far out for the addend to bring it back.
        let exact = |lane: usize| a[lane].saturating_mul(b[lane]).saturating_add(c[lane] * i64::from(factor));
        let results = each(|lane| exact(lane).clamp(least, least + (1 << bits) - 1) as u32);
        self.write(step.destination, Words::of(simd, &results));
    }

    /// For an amount that may be large, or differ between lanes.
    #[inline(always)]
    pub(super) fn bitfield<S: Simd>(&mut self, simd: S, step: &Step, kind: Bitfield, mask: u32) {
        let (a, b) = (self.read(simd, step.sources[0]).lanes(), self.read(simd, step.sources[1]).lanes());
        let by = self.amounts(simd, step.sources[2]);
        let merge = |a: u32, field: u32, mask: u32| a & !mask | field & mask;
        // The 32 bits of `high:low` from bit `by` on. A negative difference wraps, and so shifts everything out.
        let window = |high: u32, low: u32, by: u32| {
            low.unbounded_shr(by) | high.unbounded_shl(32u32.wrapping_sub(by)) | high.unbounded_shr(by.wrapping_sub(32))
        };
        let results = match kind {
            Bitfield::Insert => each(|at| merge(a[at], b[at].unbounded_shl(by[at]), mask.unbounded_shl(by[at]))),
            Bitfield::ExtractLow => each(|at| merge(a[at], b[at].unbounded_shr(by[at]), mask)),
            Bitfield::ExtractFromPair => each(|at| window(b[at], a[at], by[at]) & mask),
            Bitfield::ShiftLeftHigh => each(|at| {
                let moved_out = window(b[at], 0, 64u32.wrapping_sub(by[at]));
                merge(a[at], moved_out, mask.unbounded_shl(by[at].saturating_sub(32)))
            }),
            Bitfield::ShiftRightHigh => {
                each(|at| merge(a[at], window(b[at], 0, by[at]), window(mask, 0, by[at].min(32))))
            }
        };
        self.write(step.destination, Words::of(simd, &results));
    }

    /// An arithmetic shift of the first source, after it has been moved up by `raised` bits.
    #[inline(always)]
    pub(super) fn shift_right<S: Simd>(&mut self, simd: S, step: &Step, raised: u32) {
        let a = self.read_as(simd, step.sources[0], true);
        let results = if let (0, Value::Shared(by @ ..32)) = (raised, self.value(step.sources[1])) {
            a.shift_right_signed(by)
        } else {
            let (a, by) = (a.lanes(), self.amounts(simd, step.sources[1]));
            Words::of(simd, &each(|lane| (i64::from(a[lane] as i32) << raised >> by[lane].min(63)) as u32))
        };
        self.write(step.destination, results);
    }

    /// Seven bits of a shift's amount count.
    #[inline(always)]
    fn amounts<S: Simd>(&self, simd: S, source: Source) -> Lanes {
        (self.read(simd, source) & 0x7f).lanes()
    }
}

/// The low 16 bits, with a zero above each.
#[inline(always)]
fn spread<S: Simd>(words: Words<S>) -> Words<S> {
    let mut bits = words & 0xffff;
    for (by, mask) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        bits = (bits | bits << by) & mask;
    }
    bits
}

/// The least and the greatest value of a register, as 32 bits.
pub(super) fn extremes(width: Width, sign: Sign) -> (u32, u32) {
    let all = u32::MAX >> (32 - 16 * width as u32);
    if sign == Sign::Signed { (!(all >> 1), all >> 1) } else { (0, all) }
}
