//! What a lane learns of its place and of other lanes: special registers, ballots, shuffles and reductions.

use std::array::from_fn;

use super::integer::extremes;
use super::machine::Machine;
use super::simd_group::{LANES, Lanes, Mask, each, lanes, neighbours};
use super::step::{Combine, Condition, Shuffle, Sign, Special, Step};

impl Machine<'_> {
    pub(super) fn special(&mut self, step: &Step, special: Special) {
        let (index, active, size) = (self.group.index, self.group.active, self.job.grid.group_size);
        let values: Lanes = match special {
            Special::GroupPosition(axis) => [self.position[usize::from(axis)]; LANES],
            Special::GroupSize(axis) => [size[usize::from(axis)]; LANES],
            Special::LocalPosition(axis) => self.local_positions[index][usize::from(axis)],
            Special::GridPosition(axis) => {
                let first = self.position[usize::from(axis)] * size[usize::from(axis)];
                self.local_positions[index][usize::from(axis)].map(|local| first.wrapping_add(local))
            }
            Special::LocalIndex => each(|lane| (index * LANES + lane) as u32),
            Special::Lane => each(|lane| lane as u32),
            Special::SimdGroup => [index as u32; LANES],
            Special::ActiveRank(span) => {
                each(|lane| (active & neighbours(lane, span) & ((1 << lane) - 1)).count_ones())
            }
            Special::ActiveCount(span) => each(|lane| (active & neighbours(lane, span)).count_ones()),
            Special::IsActive => [1; LANES],
        };
        self.group.write(step.destination, &values);
    }

    pub(super) fn ballot(&mut self, step: &Step, condition: Condition, span: u8) {
        let votes = self.test(step, condition) & self.group.active;
        let own = |lane| (votes & neighbours(lane, span)) >> neighbours(lane, span).trailing_zeros();
        self.group.write(step.destination, &each(own));
    }

    pub(super) fn shuffle(&mut self, step: &Step, kind: Shuffle, span: u8) {
        let (values, origins) = (self.read(step.sources[0]), self.origins(step, kind, span));
        self.group.write(step.destination, &each(|lane| values[origins[lane] % LANES]));
    }

    /// The lane that each lane of a shuffle reads.
    ///
    /// A lane picks only a quad. The place within it comes from the low bits of the operands of that quad's own four
    /// lanes, active or not, all ORed together.
    pub(super) fn origins(&self, step: &Step, kind: Shuffle, span: u8) -> Lanes<usize> {
        let (operands, span) = (self.read(step.sources[1]), i64::from(span));
        let offers: [i64; LANES / 4] =
            from_fn(|quad| operands[4 * quad..][..4].iter().fold(0, |all, operand| all | i64::from(operand & 3)));
        let moved = |lane: i64, by: i64| match kind {
            Shuffle::Index => by,
            Shuffle::Xor => lane ^ by,
            Shuffle::Up => lane - by,
            Shuffle::Down => lane + by,
            Shuffle::RotateUp => (lane - by) & (span - 1),
        };
        each(|lane| {
            let within = lane as i64 & (span - 1);
            let wanted = moved(within, operands[lane].into());
            if !(0..span).contains(&wanted) {
                return lane;
            }
            let quad = (lane as i64 - within + wanted) as usize / 4;
            4 * quad + (moved(within, offers[quad]) & 3) as usize
        })
    }

    pub(super) fn reduce(&mut self, step: &Step, combine: Combine, span: u8, is_prefix: bool) {
        let (source, scan) = (step.sources[0], Scan { active: self.group.active, span, is_prefix });
        if combine.is_float() {
            let values = self.read_float(source);
            let results = match combine {
                Combine::FloatAdd => scan.run(&values, 0.0, |a, b| a + b),
                Combine::FloatMultiply => scan.run(&values, 1.0, |a, b| a * b),
                Combine::FloatMin => scan.run(&values, f32::INFINITY, |a, b| if a < b || b.is_nan() { a } else { b }),
                _ => scan.run(&values, f32::NEG_INFINITY, |a, b| if a > b || b.is_nan() { a } else { b }),
            };
            return self.write_float(step.destination, &results);
        }
        let is_signed = matches!(combine, Combine::Min(Sign::Signed) | Combine::Max(Sign::Signed));
        let values = if is_signed { self.read_signed(source) } else { self.read(source) };
        let width = step.destination.width;
        let results = match combine {
            Combine::And => scan.run(&values, u32::MAX, |a, b| a & b),
            Combine::Or => scan.run(&values, 0, |a, b| a | b),
            Combine::Xor => scan.run(&values, 0, |a, b| a ^ b),
            Combine::Min(sign) => scan.run(&values, extremes(width, sign).1, |a, b| sign.min(a, b)),
            Combine::Max(sign) => scan.run(&values, extremes(width, sign).0, |a, b| sign.max(a, b)),
            _ => scan.run(&values, 0, u32::wrapping_add),
        };
        self.group.write(step.destination, &results);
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
            let mut total = None;
            for lane in lanes(self.active & neighbours(first, self.span)) {
                results[lane] = total.unwrap_or(identity);
                total = Some(total.map_or(values[lane], |total| combine(total, values[lane])));
            }
            if !self.is_prefix {
                results[first..first + usize::from(self.span)].fill(total.unwrap_or(identity));
            }
        }
        results
    }
}
