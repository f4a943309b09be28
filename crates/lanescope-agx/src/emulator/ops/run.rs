//! The loop over operations, and the short ones among them.

use fearless_simd::Simd;

use super::{Effect, Kind, Op, Reading, STAGES};
use crate::emulator::float::{SIGN, canonical, saturated};
use crate::emulator::log::Fault;
use crate::emulator::machine::{Halt, Machine};
use crate::emulator::row::{Part, Row};
use crate::emulator::simd_group::Mask;
use crate::emulator::step::{NOWHERE, Nesting, Source, Step};
use crate::emulator::vector::{Flags, Floats, Words, apart, vectorized};

impl<'a> Machine<'a> {
    /// The rows that a SIMD group starts with.
    pub(in crate::emulator) fn fresh_rows(&self) -> Box<[Row]> {
        let ops = self.job.ops;
        let mut rows = vec![Row::default(); ops.rows()];
        vectorized!(self.job.level, simd => {
            for (row, &(source, reading)) in rows[ops.registers + STAGES..].iter_mut().zip(&ops.constants) {
                row.set(self.read_for_row(simd, source, reading));
            }
        });
        rows.into()
    }

    /// Runs the current SIMD group for as long as it can go on.
    #[inline(always)]
    #[expect(clippy::too_many_lines, reason = "a second `match` would be a second jump for each operation")]
    pub(in crate::emulator) fn turn<S: Simd>(&mut self, simd: S) -> Halt {
        let (ops, firsts) = (&self.job.ops.list[..], &self.job.ops.firsts[..]);
        self.active_lanes.set(Flags::of(simd, self.group.active).words());
        let mut next = firsts[self.group.at as usize] as usize;
        'ops: loop {
            let op = &ops[next];
            next += 1;
            // Names some of its sources, as one of the readers below gives them.
            macro_rules! with {
                ($read:ident $($name:ident $index:literal)*, $value:expr) => {{
                    $(let $name = self.$read(simd, op.sources[$index]);)*
                    $value
                }};
            }
            if let Some(left) = self.steps_left.checked_sub(op.cost.into()) {
                self.steps_left = left;
            } else if std::mem::take(&mut self.steps_left) == 0 {
                return self.fail_at(op, Fault::StepLimit);
            }
            let result = 'result: {
                let holds = 'comparison: {
                    match op.kind {
                        Kind::StageLow => with!(words a 0, self.stage(op, a & 0xffff)),
                        Kind::StageHigh => with!(words a 0, self.stage(op, a >> 16)),
                        Kind::StageUnsigned => apart!(simd, self.stage_source(simd, op, Reading::Unsigned)),
                        Kind::StageSigned => apart!(simd, self.stage_source(simd, op, Reading::Signed)),
                        Kind::StageFloat => apart!(simd, self.stage_source(simd, op, Reading::Float)),
                        Kind::StageSign => {
                            let is_flushed = self.group.registers[usize::from(op.sources[0])].is_flushed;
                            with!(words a 0, self.stage(op, a & !op.number ^ (op.by() * SIGN)));
                            self.group.registers[usize::from(op.destination)].is_flushed = is_flushed;
                        }

                        Kind::Constant => break 'result Words::splat(simd, op.number),
                        Kind::Move => break 'result with!(words a 0, a),
                        Kind::Add => break 'result with!(words a 0 b 1, a + b),
                        Kind::AddShifted => break 'result with!(words a 0 b 1, a + (b << op.by())),
                        Kind::SubtractShifted => break 'result with!(words a 0 b 1, a - (b << op.by())),
                        Kind::MultiplyAdd => break 'result with!(words a 0 b 1 c 2, a * b + (c << op.by())),
                        Kind::MultiplySubtract => break 'result with!(words a 0 b 1 c 2, a * b - (c << op.by())),
                        Kind::WideProduct => {
                            let (a, b) = (self.words(simd, op.sources[0]), self.words(simd, op.sources[1]));
                            self.write_row(usize::from(op.destination) + 1, Part::Whole, a.high_product(b), false);
                            break 'result a * b;
                        }
                        Kind::Insert => {
                            break 'result with!(words a 0 b 1, a & !(op.number << op.by()) | (b & op.number) << op.by());
                        }
                        Kind::ExtractLow => {
                            break 'result with!(words a 0 b 1, a & !op.number | b >> op.by() & op.number);
                        }
                        Kind::ExtractFromPair => {
                            break 'result with!(words a 0 b 1, (a >> op.by() | b << 1 << (31 - op.by())) & op.number);
                        }
                        Kind::And => break 'result with!(words a 0 b 1, a & b),
                        Kind::Or => break 'result with!(words a 0 b 1, a | b),
                        Kind::Xor => break 'result with!(words a 0 b 1, a ^ b),
                        Kind::Logic => {
                            let row = |row: u32| (op.number >> row & 1).wrapping_neg();
                            break 'result with!(words a 0 b 1, !b & (!a & row(0) | a & row(1)) | b & (!a & row(2) | a & row(3)));
                        }

                        Kind::FloatAdd => with!(floats a 0 b 1, self.put_float(op, a + b)),
                        Kind::FloatSubtract => with!(floats a 0 b 1, self.put_float(op, a - b)),
                        Kind::FloatMultiply => with!(floats a 0 b 1, self.put_float(op, a * b)),
                        Kind::FloatMultiplyAdd => with!(floats a 0 b 1 c 2, self.put_float(op, a.multiply_add(b, c))),
                        Kind::FinishFloat => apart!(simd, {
                            let (values, step) = (self.words(simd, op.sources[0]).as_floats(), self.enter(op));
                            self.write_float(step.destination, if op.number == 0 { values } else { saturated(values) });
                        }),

                        Kind::Equal => break 'comparison self.compare(simd, op, Kind::Equal),
                        Kind::AtMost => break 'comparison self.compare(simd, op, Kind::AtMost),
                        Kind::LessSigned => break 'comparison self.compare(simd, op, Kind::LessSigned),
                        Kind::FloatEqual => break 'comparison self.compare(simd, op, Kind::FloatEqual),
                        Kind::FloatLess => break 'comparison self.compare(simd, op, Kind::FloatLess),
                        Kind::FloatAtMost => break 'comparison self.compare(simd, op, Kind::FloatAtMost),
                        Kind::LessOrFirstNan => break 'comparison self.compare(simd, op, Kind::LessOrFirstNan),
                        Kind::LessOrSecondNan => break 'comparison self.compare(simd, op, Kind::LessOrSecondNan),
                        Kind::Push => self.nest(Nesting::If, Words::splat(simd, 0), op.by()),
                        Kind::Pop => self.nest(Nesting::Pop, Words::splat(simd, 0), op.by()),

                        Kind::LoadDevice => self.access(simd, op, Kind::LoadDevice),
                        Kind::StoreDevice => self.access(simd, op, Kind::StoreDevice),
                        Kind::LoadThreadgroup => self.access(simd, op, Kind::LoadThreadgroup),
                        Kind::StoreThreadgroup => self.access(simd, op, Kind::StoreThreadgroup),
                        Kind::LoadStack => self.access(simd, op, Kind::LoadStack),
                        Kind::StoreStack => self.access(simd, op, Kind::StoreStack),

                        Kind::Jump => next = op.number as usize,
                        Kind::JumpIfAny if self.group.active != 0 => next = op.number as usize,
                        Kind::JumpIfNone if self.group.active == 0 => next = op.number as usize,
                        Kind::Nothing | Kind::JumpIfAny | Kind::JumpIfNone => {}
                        Kind::Transfer => {
                            let step = self.enter(op);
                            match apart!(simd, self.transfer(simd, step)) {
                                Ok(NOWHERE) => return self.fail(Fault::LeavesCode),
                                Ok(target) => next = firsts[target as usize] as usize,
                                Err(halt) => return halt,
                            }
                        }
                        Kind::LeaveCode => return self.fail_at(op, Fault::LeavesCode),
                        Kind::Check => {
                            let step = self.enter(op);
                            self.check(step);
                        }
                        Kind::Long => {
                            let step = self.enter(op);
                            if let Err(halt) = self.execute(simd, step) {
                                return halt;
                            }
                        }
                    }
                    continue 'ops;
                };
                let Effect::Nest(change) = op.effect else {
                    break 'result with!(words yes 2 no 3, holds.select(yes, no));
                };
                self.nest(change, holds.words() ^ op.number, op.by());
                continue 'ops;
            };
            self.write_row(op.destination.into(), op.part, result, false);
        }
    }

    #[inline(always)]
    fn access<S: Simd>(&mut self, simd: S, op: &Op, kind: Kind) {
        if self.group.active != 0 && !self.access_words(simd, op, kind) {
            let step = self.enter(op);
            self.load_or_store(step);
        }
    }

    /// Only an operation that may find a fault has to say which step it is.
    #[inline(always)]
    fn enter(&mut self, op: &Op) -> &'a Step {
        self.group.at = op.step;
        &self.job.program.steps[op.step as usize]
    }

    #[cold]
    fn fail_at(&mut self, op: &Op, fault: Fault) -> Halt {
        self.enter(op);
        self.fail(fault)
    }

    #[inline(always)]
    fn words<S: Simd>(&self, simd: S, row: u16) -> Words<S> {
        self.group.registers[usize::from(row)].words(simd)
    }

    /// The kind is a constant, so that only its own code is left.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, op: &Op, kind: Kind) -> Flags<S> {
        let [a, b, ..] = op.sources;
        if kind.flushes() {
            kind.holds(self.floats(simd, a).bits(), self.floats(simd, b).bits())
        } else {
            kind.holds(self.words(simd, a), self.words(simd, b))
        }
    }

    #[inline(always)]
    fn floats<S: Simd>(&mut self, simd: S, row: u16) -> Floats<S> {
        self.group.registers[usize::from(row)].flushed(simd).as_floats()
    }

    #[inline(always)]
    pub(super) fn read_for_row<S: Simd>(&self, simd: S, source: Source, reading: Reading) -> Words<S> {
        match reading {
            Reading::Float => self.read_exact_float(simd, source).bits(),
            _ => self.read_as(simd, source, reading == Reading::Signed),
        }
    }

    #[inline(always)]
    fn stage_source<S: Simd>(&mut self, simd: S, op: &Op, reading: Reading) {
        let source = self.enter(op).sources[op.number as usize];
        self.stage(op, self.read_for_row(simd, source, reading));
    }

    #[inline(always)]
    fn stage<S: Simd>(&mut self, op: &Op, values: Words<S>) {
        self.group.registers[usize::from(op.destination)].set(values);
    }

    #[inline(always)]
    fn put_float<S: Simd>(&mut self, op: &Op, values: Floats<S>) {
        self.write_row(op.destination.into(), Part::Whole, canonical(values), true);
    }

    /// In each lane, `r0l` counts the pops until the lane wakes. `fails` is all ones or 0 in each.
    #[inline(always)]
    fn nest<S: Simd>(&mut self, change: Nesting, fails: Words<S>, levels: u32) {
        let (simd, present, row) = (fails.simd(), self.group.present, &mut self.group.registers[0]);
        let (word, all_levels) = (row.words(simd), Words::splat(simd, levels));
        let old = word & 0xffff;
        let new = match change {
            Nesting::If => old.is(0).select(fails & 1, (old + levels) & 0xffff),
            Nesting::Else => old.is(0).select(all_levels, old.is(1).select(fails & 1, old)),
            Nesting::While => old.is_less_signed(all_levels).select(fails & levels, old),
            Nesting::Pop => old.saturating_sub(levels),
        };
        let (mut changed, mut active) = (word & !0xffff | new, new.is(0));
        if present != Mask::MAX {
            (changed, active) = (Flags::of(simd, present).select(changed, word), active & Flags::of(simd, present));
        }
        row.set(changed);
        self.group.active = active.mask();
        self.active_lanes.set(active.words());
    }
}
