//! What a lane learns of its place and of other lanes: special registers, ballots, shuffles and reductions.

use fearless_simd::Simd;

use super::integer::extremes;
use super::machine::Machine;
use super::simd_group::{LANES, Lanes, Mask, Value, each, lanes, neighbours};
use super::step::{Combine, Condition, Shuffle, Sign, Special, Step};
use super::vector::{Floats, Words};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn special<S: Simd>(&mut self, simd: S, step: &Step, special: Special) {
        let (index, active, size) = (self.group.index, self.group.active, self.job.grid.group_size);
        let local = |axis: u8| &self.local_positions[index][usize::from(axis)];
        let values = match special {
            Special::GroupPosition(axis) => Words::splat(simd, self.position[usize::from(axis)]),
            Special::GroupSize(axis) => Words::splat(simd, size[usize::from(axis)]),
            Special::LocalPosition(axis) => Words::of(simd, local(axis)),
            Special::GridPosition(axis) => {
                Words::of(simd, local(axis)) + self.position[usize::from(axis)] * size[usize::from(axis)]
            }
            Special::LocalIndex => Words::lane_numbers(simd) + (index * LANES) as u32,
            Special::Lane => Words::lane_numbers(simd),
            Special::SimdGroup => Words::splat(simd, index as u32),
            Special::ActiveRank(span) => {
                Words::of(simd, &each(|lane| (active & neighbours(lane, span) & ((1 << lane) - 1)).count_ones()))
            }
            Special::ActiveCount(span) => Words::of(simd, &each(|lane| (active & neighbours(lane, span)).count_ones())),
            Special::IsActive => Words::splat(simd, 1),
        };
        self.write(step.destination, values);
    }

    #[inline(always)]
    pub(super) fn ballot<S: Simd>(&mut self, simd: S, step: &Step, condition: Condition, span: u8) {
        let votes = self.test(simd, step, condition) & self.group.active;
        let first_neighbours = Words::lane_numbers(simd) & !(u32::from(span) - 1);
        self.write(step.destination, Words::splat(simd, votes) >> first_neighbours & neighbours(0, span));
    }

    #[inline(always)]
    pub(super) fn shuffle<S: Simd>(&mut self, simd: S, step: &Step, kind: Shuffle, span: u8) {
        let origins = self.origins(simd, step, kind, span);
        self.write(step.destination, self.read(simd, step.sources[0]).permuted(origins));
    }

    /// The lane that each lane of a shuffle reads.
    ///
    /// A lane picks only a quad. The place within it comes from the low bits of the operands of that quad's own four
    /// lanes, active or not, all ORed together.
    #[inline(always)]
    pub(super) fn origins<S: Simd>(&self, simd: S, step: &Step, kind: Shuffle, span: u8) -> Words<S> {
        let (operand, last) = (self.value(step.sources[1]), u32::from(span) - 1);
        let (operands, own) = (operand.words(simd), Words::lane_numbers(simd));
        let (within, limit) = (own & last, Words::splat(simd, last));
        let wanted = kind.moved(within, operands, last);
        let mut is_in_range = wanted.is_at_most(limit);
        if matches!(kind, Shuffle::Up | Shuffle::Down) {
            is_in_range = is_in_range & operands.is_at_most(limit);
        }
        let mut origins = own - within + wanted;
        let places = operands & 3;
        // Compilers avoid the catch, by giving all lanes the same low bits.
        if !matches!(operand, Value::Shared(_)) && !places.is(operand.in_lane(0) & 3).all() {
            let pairs = places | places.permuted(own ^ 1);
            let offers = (pairs | pairs.permuted(own ^ 2)).permuted(origins);
            origins = origins & !3 | kind.moved(within, offers, last) & 3;
        }
        is_in_range.select(origins, own)
    }

    #[inline(always)]
    pub(super) fn reduce<S: Simd>(&mut self, simd: S, step: &Step, combine: Combine, span: u8, is_prefix: bool) {
        let (source, scan) = (step.sources[0], Scan { active: self.group.active, span, is_prefix });
        if combine.is_float() {
            let values = self.read_float(simd, source).lanes();
            let results = match combine {
                Combine::FloatAdd => scan.run(&values, 0.0, |a, b| a + b),
                Combine::FloatMultiply => scan.run(&values, 1.0, |a, b| a * b),
                Combine::FloatMin => scan.run(&values, f32::INFINITY, |a, b| if a < b || b.is_nan() { a } else { b }),
                _ => scan.run(&values, f32::NEG_INFINITY, |a, b| if a > b || b.is_nan() { a } else { b }),
            };
            return self.write_float(step.destination, Floats::of(simd, &results));
        }
        let is_signed = matches!(combine, Combine::Min(Sign::Signed) | Combine::Max(Sign::Signed));
        let (values, width) = (self.read_as(simd, source, is_signed).lanes(), step.destination.width);
        let results = match combine {
            Combine::And => scan.run(&values, u32::MAX, |a, b| a & b),
            Combine::Or => scan.run(&values, 0, |a, b| a | b),
            Combine::Xor => scan.run(&values, 0, |a, b| a ^ b),
            Combine::Min(sign) => scan.run(&values, extremes(width, sign).1, |a, b| sign.min(a, b)),
            Combine::Max(sign) => scan.run(&values, extremes(width, sign).0, |a, b| sign.max(a, b)),
            _ => scan.run(&values, 0, u32::wrapping_add),
        };
        self.write(step.destination, Words::of(simd, &results));
    }
}

impl Shuffle {
    #[inline(always)]
    fn moved<S: Simd>(self, lanes: Words<S>, by: Words<S>, last: u32) -> Words<S> {
        match self {
            Self::Index => by,
            Self::Xor => lanes ^ by,
            Self::Up => lanes - by,
            Self::Down => lanes + by,
            Self::RotateUp => (lanes - by) & last,
        }
    }
}

impl Combine {
    pub(super) fn is_float(self) -> bool {
        matches!(self, Self::FloatAdd | Self::FloatMultiply | Self::FloatMin | Self::FloatMax)
    }
}

impl Sign {
    /// What to flip in a value so that it can be compared as an unsigned one.
    #[inline]
    pub(super) fn bias(self) -> u32 {
        if self == Self::Signed { 1 << 31 } else { 0 }
    }

    pub(super) fn min(self, a: u32, b: u32) -> u32 {
        (a ^ self.bias()).min(b ^ self.bias()) ^ self.bias()
    }

    pub(super) fn max(self, a: u32, b: u32) -> u32 {
        (a ^ self.bias()).max(b ^ self.bias()) ^ self.bias()
    }
}

#[derive(Clone, Copy)]
struct Scan {
    active: Mask,
    span: u8,
    is_prefix: bool,
}

impl Scan {
    /// Combines the active lanes from the lowest up. The first lane of a prefix gets the identity.
    #[inline]
    fn run<T: Copy>(self, values: &Lanes<T>, identity: T, combine: impl Fn(T, T) -> T) -> Lanes<T> {
        let mut results = [identity; LANES];
        for first in (0..LANES).step_by(self.span.into()) {
            let mut members = lanes(self.active & neighbours(first, self.span));
            let Some(mut total) = members.next().map(|lane| values[lane]) else { continue };
            for lane in members {
                results[lane] = total;
                total = combine(total, values[lane]);
            }
            if !self.is_prefix {
                results[first..first + usize::from(self.span)].fill(total);
            }
        }
        results
    }
}
