//! The machine's conditions, in terms of the few comparisons that are operations.

use std::cmp::Ordering;

use fearless_simd::Simd;

use super::{Kind, Reading};
use crate::emulator::float::flushed;
use crate::emulator::machine::Machine;
use crate::emulator::simd_group::Mask;
use crate::emulator::step::{Condition, Sign, Step, Test};
use crate::emulator::vector::{Flags, Words, apart};

pub(super) struct Comparison {
    pub kind: Kind,
    pub reading: Reading,
    /// Whether it takes the second source first.
    pub swaps: bool,
    /// Whether the condition holds where the comparison does not.
    pub inverts: bool,
}

impl Comparison {
    /// There is none for the condition that always holds.
    #[inline]
    pub(super) fn of(condition: Condition) -> Option<Self> {
        let (kind, swaps, inverts) = match condition.test {
            Test::Always => return None,
            Test::Integer(Ordering::Equal, _) => (Kind::Equal, false, false),
            Test::Integer(order, Sign::Signed) => (Kind::LessSigned, order == Ordering::Greater, false),
            Test::Integer(order, Sign::Unsigned) => (Kind::AtMost, order == Ordering::Less, true),
            Test::Equal => (Kind::FloatEqual, false, false),
            Test::Less => (Kind::FloatLess, false, false),
            Test::Greater => (Kind::FloatLess, true, false),
            Test::AtMost => (Kind::FloatAtMost, false, false),
            Test::AtLeast => (Kind::FloatAtMost, true, false),
            Test::Smaller => (Kind::LessOrSecondNan, false, false),
            Test::Larger => (Kind::LessOrFirstNan, true, false),
        };
        let reading = match condition.test {
            Test::Integer(_, Sign::Signed) => Reading::Signed,
            Test::Integer(_, Sign::Unsigned) => Reading::Unsigned,
            _ => Reading::Float,
        };
        Some(Self { kind, reading, swaps, inverts: condition.is_inverted != inverts })
    }
}

impl Kind {
    /// Whether a comparison sees denormals as zeros. Those of `min` and `max` do not.
    #[inline(always)]
    pub(super) fn flushes(self) -> bool {
        matches!(self, Self::FloatEqual | Self::FloatLess | Self::FloatAtMost)
    }

    #[inline(always)]
    pub(super) fn holds<S: Simd>(self, a: Words<S>, b: Words<S>) -> Flags<S> {
        let (x, y) = (a.as_floats(), b.as_floats());
        match self {
            Self::Equal => a.equals(b),
            Self::AtMost => a.is_at_most(b),
            Self::LessSigned => a.is_less_signed(b),
            Self::FloatEqual => x.equals(y),
            Self::FloatLess => x.is_less(y),
            Self::FloatAtMost => x.is_at_most(y),
            Self::LessOrFirstNan => x.is_less(y) | x.is_nan(),
            Self::LessOrSecondNan => x.is_less(y) | y.is_nan(),
            _ => unreachable!("it is no comparison"),
        }
    }
}

impl Machine<'_> {
    /// For a step that was not cut: the lanes, active or not, in which the condition holds between its first two sources.
    pub(in crate::emulator) fn test<S: Simd>(&self, simd: S, step: &Step, condition: Condition) -> Mask {
        let Some(Comparison { kind, reading, swaps, inverts }) = Comparison::of(condition) else { return Mask::MAX };
        let (a, b) = (step.sources[usize::from(swaps)], step.sources[usize::from(!swaps)]);
        let holds = apart!(simd, {
            let (a, b) = (self.read_for_row(simd, a, reading), self.read_for_row(simd, b, reading));
            let (a, b) = if kind.flushes() { (flushed(a), flushed(b)) } else { (a, b) };
            kind.holds(a, b).mask()
        });
        if inverts { !holds } else { holds }
    }
}
