//! Where a lane can go from each row.
//!
//! The *depth* at a row is the levels that the rows before it have pushed and not popped. A sleeping lane's count in
//! `r0l` rises and falls with the depth, so their difference, its *level*, is fixed, and tells which row wakes it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use crate::code::Row;
use crate::emulator::step::{COUNTER, Nesting, Operation, Source, Step, Test};
use crate::isa::{File, Instruction, Opcode as O, slots};

/// If the code computes a count, the lane may leave up to so many levels.
const MOST_GUESSED_LEVELS: i64 = 4;

/// What a row means for the way of a lane.
#[derive(Clone, Copy, Default)]
pub(super) enum Control {
    #[default]
    Plain,
    /// With the test's outcome, if that is fixed.
    Mask {
        change: Nesting,
        levels: i64,
        holds: Option<bool>,
    },
    /// A write of one of two counts to `r0l`, which takes effect at the next mask instruction.
    Count([Count; 2]),
    /// With the row that has its target, unless that is outside the function.
    Jump(Taken, Option<usize>),
    End,
}

#[derive(Clone, Copy)]
pub(super) enum Count {
    Known(u16),
    Unchanged,
    Computed,
}

/// When an active lane takes a jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taken {
    Always,
    Never,
    Perhaps,
}

pub(super) struct Ways {
    /// For each row, whether a lane goes on to the next.
    pub goes_on: Vec<bool>,
    /// All other ways, from a row to a row.
    pub edges: Vec<(usize, usize)>,
}

pub(super) fn nesting(opcode: O) -> Option<Nesting> {
    Some(match opcode {
        O::UpdateExec | O::PushExec | O::IfIcmp | O::IfFcmp => Nesting::If,
        O::ElseIcmp | O::ElseFcmp => Nesting::Else,
        O::WhileIcmp | O::WhileFcmp => Nesting::While,
        O::PopExec | O::OtherPopExec => Nesting::Pop,
        _ => return None,
    })
}

impl Control {
    /// `row_at` finds the row that an offset lies in.
    pub(super) fn of(row: Row, instruction: Instruction, step: &Step, row_at: impl Fn(usize) -> Option<usize>) -> Self {
        if let Some(change) = nesting(instruction.opcode()) {
            let holds = if matches!(change, Nesting::Pop) { Some(true) } else { fixed_outcome(step) };
            return Self::Mask { change, levels: instruction.get(slots::LEVELS.field).into(), holds };
        }
        let jump = |taken| Self::Jump(taken, row.target().and_then(&row_at));
        match instruction.opcode() {
            O::JmpExecAny => jump(Taken::Always),
            O::JmpExecNone => jump(Taken::Never),
            O::JmpIncomplete | O::JmpIfSkippingDoorbell => jump(Taken::Perhaps),
            O::Ret | O::Stop | O::Trap => Self::End,
            _ if step.destination.file == File::General && step.destination.halves().contains(&0) => {
                Self::Count(match step.operation {
                    Operation::Move => [Count::of(step.sources[0]); 2],
                    Operation::Select(_) => [Count::of(step.sources[2]), Count::of(step.sources[3])],
                    _ => [Count::Computed; 2],
                })
            }
            _ => Self::Plain,
        }
    }

    fn deepens_by(self) -> i64 {
        match self {
            Self::Mask { change: Nesting::If, levels, .. } => levels,
            Self::Mask { change: Nesting::Pop, levels, .. } => -levels,
            _ => 0,
        }
    }
}

impl Count {
    fn of(source: Source) -> Self {
        match source {
            Source::Constant(count) => Self::Known(count as u16),
            Source::Registers(read) if (read.file, read.first) == (COUNTER.file, COUNTER.first) => Self::Unchanged,
            Source::Registers(_) => Self::Computed,
        }
    }
}

/// Compilers spell a plain `else` as a comparison of a constant with itself.
fn fixed_outcome(step: &Step) -> Option<bool> {
    let Operation::Nest { condition, .. } = step.operation else { return None };
    let is_same = matches!(step.sources, [Source::Constant(a), Source::Constant(b), ..] if a == b);
    let is_equality = matches!(condition.test, Test::Equal | Test::Integer(Ordering::Equal, _));
    (matches!(condition.test, Test::Always) || (is_same && is_equality)).then_some(!condition.is_inverted)
}

pub(super) fn ways(controls: &[Control]) -> Ways {
    let mut depths = vec![0];
    for control in controls {
        depths.push(depths[depths.len() - 1] + control.deepens_by());
    }
    let goes_on = controls.iter().map(|control| !matches!(control, Control::End | Control::Jump(Taken::Always, _)));
    let ways = Ways { goes_on: goes_on.collect(), edges: jumps(controls, &depths) };
    let mut is_target = vec![false; controls.len()];
    ways.edges.iter().for_each(|&(_, to)| is_target[to] = true);

    let mut lanes = Lanes { ways, counts: smallvec![0], sleepers: BTreeMap::new() };
    for (row, &control) in controls.iter().enumerate() {
        if is_target[row] && !lanes.counts.contains(&0) {
            lanes.counts.push(0);
        }
        match control {
            Control::Mask { change, levels, holds } => {
                lanes.mask(Mask { row, depth: depths[row], change, levels, holds }, is_target[row]);
            }
            Control::Count(counts) => lanes.count(counts, depths[row]),
            Control::End => lanes.counts = smallvec![0],
            Control::Plain | Control::Jump(..) => {}
        }
    }
    // A lane that nothing wakes sleeps until its group is done.
    let ends: Vec<_> = (0..controls.len()).filter(|&row| matches!(controls[row], Control::End)).collect();
    let end_after = |from| Some((from, *ends.get(ends.partition_point(|&end| end <= from))?));
    lanes.ways.edges.extend(lanes.sleepers.into_values().flatten().filter_map(end_after));
    lanes.ways
}

/// A `jmp_exec_none` only carries lanes that sleep. If it skips balanced code, they wake where they would without it.
fn jumps(controls: &[Control], depths: &[i64]) -> Vec<(usize, usize)> {
    let edge = |(from, control): (usize, &Control)| match *control {
        Control::Jump(Taken::Never, Some(to)) if to > from && depths[to] == depths[from] => None,
        Control::Jump(_, to) => Some((from, to?)),
        _ => None,
    };
    controls.iter().enumerate().filter_map(edge).collect()
}

#[derive(Clone, Copy)]
struct Mask {
    row: usize,
    /// Before it.
    depth: i64,
    change: Nesting,
    levels: i64,
    holds: Option<bool>,
}

impl Mask {
    /// Lanes with a count up to this are active afterwards, if the test holds for them.
    fn reach(self) -> i64 {
        match self.change {
            Nesting::If => 0,
            Nesting::Else => 1,
            Nesting::While => (self.levels - 1).max(0),
            Nesting::Pop => self.levels,
        }
    }

    /// The level at which it leaves a lane of this count without testing it.
    fn passes_over(self, count: i64) -> Option<i64> {
        match self.change {
            Nesting::Else if count == 0 => (self.levels > 0).then_some(self.depth - self.levels),
            _ => (count > self.reach()).then_some(self.depth - count),
        }
    }

    /// The level of a lane that fails its test.
    fn failing_level(self) -> i64 {
        match self.change {
            Nesting::If => self.depth + self.levels - 1,
            Nesting::Else | Nesting::Pop => self.depth - 1,
            Nesting::While => self.depth - self.levels,
        }
    }
}

struct Lanes {
    ways: Ways,
    /// What `r0l` may hold in an active lane.
    counts: SmallVec<[i64; 8]>,
    /// By their level, the rows at which lanes have gone to sleep.
    sleepers: BTreeMap<i64, Vec<usize>>,
}

impl Lanes {
    fn count(&mut self, written: [Count; 2], depth: i64) {
        let before = std::mem::take(&mut self.counts);
        for count in written {
            match count {
                Count::Known(count) => self.counts.push(count.into()),
                Count::Unchanged => self.counts.extend_from_slice(&before),
                Count::Computed => self.counts.extend(0..=depth.clamp(0, MOST_GUESSED_LEVELS)),
            }
        }
        self.counts.sort_unstable();
        self.counts.dedup();
        self.counts.truncate(self.counts.inline_size());
    }

    fn mask(&mut self, mask: Mask, is_target: bool) {
        let Mask { row, holds, .. } = mask;
        let known_edges = self.ways.edges.len();
        while let Some(level) = self.sleepers.last_entry().filter(|level| *level.key() >= mask.depth - mask.reach()) {
            self.ways.edges.extend(level.remove().into_iter().map(|from| (from, row)));
        }
        let wakes_lanes = self.ways.edges.len() > known_edges;

        let counts = std::mem::replace(&mut self.counts, smallvec![0]);
        let leaving: SmallVec<[i64; 8]> = counts.iter().filter_map(|&count| mask.passes_over(count)).collect();
        let keeps_lanes = leaving.len() < counts.len();
        // Where other lanes wake, those that go to sleep must have left before, or the two would share a path.
        let from = if wakes_lanes && !is_target { row - 1 } else { row };
        if self.ways.goes_on[from] {
            leaving.into_iter().for_each(|level| self.sleep(level, from));
        }
        self.ways.goes_on[from] &= keeps_lanes || (wakes_lanes && is_target);
        if holds != Some(true) {
            self.sleep(mask.failing_level(), row);
            self.ways.goes_on[row] &= holds.is_none();
        }
    }

    fn sleep(&mut self, level: i64, from: usize) {
        self.sleepers.entry(level).or_default().push(from);
    }
}
