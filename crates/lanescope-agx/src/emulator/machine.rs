//! Runs threadgroups, one after another. Their SIMD groups take turns, each up to a barrier or its end.

use std::array::from_fn;
use std::cell::Cell;
use std::sync::atomic::{Ordering, fence};

use fearless_simd::{Level, Simd};
use lanescope_runner::wording::Absence;
use lanescope_runner::{Grid, Outcome};

use super::bindings::{Input, Uniforms};
use super::check::Checker;
use super::flow::END_OF_THREAD;
use super::log::{Fault, Log, Sighting};
use super::ops::Ops;
use super::plan::StepLimits;
use super::program::{Program, Start};
use super::region::{Region, store_part};
use super::row::Row;
use super::simd_group::{LANES, Lanes, SimdGroup, State, lanes};
use super::step::{LINK, NOWHERE, Operation, Step, StepId};
use super::vector::{apart, vectorized};
use crate::isa::Registers;

/// A SIMD group that may be waiting for another gives way after it has looked so many times.
const POLLS_PER_TURN: u32 = 64;

/// What all threads of a dispatch share.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub program: &'a Program<'a>,
    pub ops: &'a Ops,
    pub start: Start,
    pub grid: Grid,
    pub buffers: &'a [Region<'a>],
    pub inputs: &'a [Input],
    pub outputs: &'a [(Registers, Region<'a>)],
    pub check: bool,
    pub steps: StepLimits,
    pub threadgroup_bytes: usize,
    pub level: Level,
}

pub(super) struct Machine<'a> {
    pub job: Job<'a>,
    pub uniforms: Uniforms,
    /// The SIMD group whose turn it is. Its place among `waiting` is empty meanwhile.
    pub group: SimdGroup,
    /// All ones in its active lanes.
    pub active_lanes: Row,
    waiting: Vec<SimdGroup>,
    /// For each SIMD group and each axis.
    pub local_positions: Vec<[Lanes; 3]>,

    /// The threadgroup, by its linear index and by its position.
    pub threadgroup: u64,
    pub position: [u32; 3],
    pub threadgroup_memory: Vec<Cell<u32>>,
    pub has_dirty_memory: bool,
    /// For the SIMD group whose turn it is, and else for the threadgroup.
    pub steps_left: u64,
    /// By each SIMD group.
    steps_taken: Vec<u64>,
    polls: u32,

    pub checker: Option<Box<Checker>>,
    pub log: Log,
}

/// Why a turn ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    GivesWay,
    AtBarrier,
    Ended,
    /// The threadgroup cannot go on.
    Abandoned,
    /// Nor can the dispatch.
    Fatal,
}

impl Job<'_> {
    /// Nothing is known to start at zero on the GPU. Here all does, so that results do not depend on threads.
    fn start(&self, group: &mut SimdGroup, threadgroup: u64) {
        (group.state, group.at, group.active) = (State::Running, self.start.step, group.present);
        group.registers[..self.ops.registers].iter_mut().for_each(|row| *row.lanes_mut() = [0; LANES]);
        group.stack.clear();
        group.calls.clear();
        if self.start.is_helper {
            let link = group.registers[usize::from(LINK.first / 2)].lanes_mut();
            lanes(group.present).for_each(|lane| link[lane] = END_OF_THREAD);
        }
        for input in self.inputs {
            for lane in lanes(group.present) {
                let value = input.value(&self.grid, threadgroup, group.index * LANES + lane);
                for (half, &bytes) in input.registers.halves().zip(value.as_chunks().0) {
                    group.set_half(half, lane, u16::from_le_bytes(bytes));
                }
            }
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn new(job: Job<'a>, uniforms: Uniforms) -> Self {
        let count = job.grid.invocations().div_ceil(LANES);
        let positions = |index: usize| from_fn(|axis| from_fn(|lane| job.grid.local_id(index * LANES + lane)[axis]));
        let mut machine = Self {
            job,
            uniforms,
            group: SimdGroup::default(),
            active_lanes: Row::default(),
            waiting: Vec::new(),
            local_positions: (0..count).map(positions).collect(),
            threadgroup: 0,
            position: [0; 3],
            threadgroup_memory: vec![Cell::new(0); job.threadgroup_bytes.div_ceil(4)],
            has_dirty_memory: false,
            steps_left: 0,
            steps_taken: vec![0; count],
            polls: 0,
            checker: job.check.then(|| Box::new(Checker::new(&job))),
            log: Log::default(),
        };
        let rows = machine.fresh_rows();
        machine.waiting.extend((0..count).map(|index| SimdGroup::new(index, job.grid.invocations(), rows.clone())));
        machine
    }

    pub(super) fn finish(mut self) -> (Log, Uniforms) {
        self.log.has_assumed_order = self.checker.is_some_and(|checker| checker.order.has_assumed);
        (self.log, self.uniforms)
    }

    pub(super) fn run_threadgroup(&mut self, threadgroup: u64) -> Outcome {
        (self.threadgroup, self.position) = (threadgroup, self.job.grid.group_id(threadgroup));
        self.steps_left = self.job.steps.threadgroup;
        self.steps_taken.fill(0);
        if std::mem::take(&mut self.has_dirty_memory) {
            self.threadgroup_memory.iter_mut().for_each(|word| *word.get_mut() = 0);
        }
        if let Some(checker) = &mut self.checker {
            checker.start_threadgroup(&self.job, threadgroup);
        }
        self.waiting.iter_mut().for_each(|group| self.job.start(group, threadgroup));
        let halt = self.take_turns();
        if self.job.check || !self.job.outputs.is_empty() {
            (0..self.waiting.len()).for_each(|index| self.in_group(index, Self::finish_simd_group));
        }
        if halt == Halt::Fatal { Outcome::Stop } else { Outcome::Continue }
    }

    fn in_group<T>(&mut self, index: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.group, &mut self.waiting[index]);
        let result = work(self);
        std::mem::swap(&mut self.group, &mut self.waiting[index]);
        result
    }

    fn finish_simd_group(&mut self) {
        self.report_suspects();
        let first = self.threadgroup as usize * self.job.grid.invocations();
        for &(registers, region) in self.job.outputs {
            for lane in lanes(self.group.present) {
                let start = (first + self.local_index(lane)) * registers.halves().len();
                for (place, half) in (start..).zip(registers.halves()) {
                    store_part(region.words, 2 * place, 2, self.group.half(half, lane).into());
                }
            }
        }
    }

    fn take_turns(&mut self) -> Halt {
        loop {
            for index in 0..self.waiting.len() {
                if self.waiting[index].state == State::Running {
                    self.waiting[index].state = match self.in_group(index, Self::limited_turn) {
                        Halt::GivesWay => State::Running,
                        Halt::AtBarrier => State::AtBarrier,
                        Halt::Ended => State::Ended,
                        halt => return halt,
                    };
                }
            }
            if self.waiting.iter().all(|group| group.state != State::Running)
                && let Err(halt) = self.pass_barrier()
            {
                return halt;
            }
        }
    }

    /// No SIMD group can run. Either all wait at one barrier with all their lanes, or this is the end.
    fn pass_barrier(&mut self) -> Result<(), Halt> {
        let first = self.waiting.iter().find(|group| group.state == State::AtBarrier).ok_or(Halt::Ended)?;
        let (index, barrier) = (first.index, first.at);
        let arrived =
            |group: &SimdGroup| if group.state == State::AtBarrier && group.at == barrier { group.active } else { 0 };
        if let Some(other) = self.waiting.iter().find(|group| arrived(group) != group.present) {
            let is_at_another = other.state == State::AtBarrier && other.at != barrier;
            let (absence, missing) = if is_at_another {
                (Absence::AtAnotherBarrier, other.active)
            } else {
                (Absence::Elsewhere, other.present & !arrived(other))
            };
            let local_index = other.index * LANES + missing.trailing_zeros() as usize;
            let absent = Sighting { step: other.at, group: self.threadgroup, local_index };
            let arrived = self.waiting.iter().map(|group| arrived(group).count_ones()).sum();
            return Err(
                self.in_group(index, |machine| machine.fail(Fault::BarrierDivergence { arrived, absent, absence }))
            );
        }
        if let Some(checker) = &mut self.checker {
            checker.order.workgroup_barrier();
        }
        let next = self.job.program.steps[barrier as usize].next;
        if next == NOWHERE {
            return Err(self.in_group(index, |machine| machine.fail(Fault::LeavesCode)));
        }
        self.waiting.iter_mut().for_each(|group| (group.state, group.at) = (State::Running, next));
        Ok(())
    }

    /// A turn may take what is left of the nearer limit, and counts against both.
    fn limited_turn(&mut self) -> Halt {
        let (index, for_all) = (self.group.index, self.steps_left);
        let granted = for_all.min(self.job.steps.simd_group - self.steps_taken[index]);
        (self.steps_left, self.polls) = (granted, 0);
        let halt = vectorized!(self.job.level, simd => self.turn(simd));
        let taken = granted - self.steps_left;
        self.steps_taken[index] += taken;
        self.steps_left = for_all - taken;
        halt
    }

    /// A step that is one operation, and that leads to the next.
    #[inline(always)]
    pub(super) fn execute<S: Simd>(&mut self, simd: S, step: &Step) -> Result<(), Halt> {
        match step.operation {
            Operation::Stop => return Err(Halt::Ended),
            Operation::ClaimStack(words) => self.claim_stack(words)?,
            Operation::Unsupported(gap) => {
                self.log.refuse(self.threadgroup, self.group.at, gap);
                return Err(Halt::Fatal);
            }
            _ if self.group.active == 0 => {}
            Operation::Barrier => return Err(Halt::AtBarrier),
            Operation::Fence => fence(Ordering::SeqCst),
            Operation::Special(special) => apart!(simd, self.special(simd, step, special)),
            Operation::Add(sum) => self.sum(simd, step, sum, false),
            Operation::MultiplyAdd(sum) => self.sum(simd, step, sum, true),
            Operation::Bitfield(kind, mask) => apart!(simd, self.bitfield(simd, step, kind, mask)),
            Operation::ShiftRight => apart!(simd, self.shift_right(simd, step, 0)),
            Operation::ShiftRightHigh => apart!(simd, self.shift_right(simd, step, 32)),
            Operation::Interleave => apart!(simd, self.interleave(simd, step)),
            Operation::Reverse => apart!(simd, self.map(simd, step, u32::reverse_bits)),
            Operation::CountOnes => apart!(simd, self.map(simd, step, u32::count_ones)),
            Operation::HighestBit => {
                apart!(simd, self.map(simd, step, |bits| 31u32.wrapping_sub(bits.leading_zeros())));
            }
            Operation::FromInteger(conversion) => apart!(simd, self.convert_from_integer(simd, step, conversion)),
            Operation::ToInteger(conversion) => apart!(simd, self.convert_to_integer(simd, step, conversion)),
            Operation::Float { function, saturates } => apart!(simd, self.float(simd, step, function, saturates)),
            Operation::Ballot(condition, span) => apart!(simd, self.ballot(simd, step, condition, span)),
            Operation::Shuffle(kind, span) => apart!(simd, self.shuffle(simd, step, kind, span)),
            Operation::Reduce { combine, span, is_prefix } => {
                apart!(simd, self.reduce(simd, step, combine, span, is_prefix));
            }
            Operation::Load(_) | Operation::Store(_) => {
                self.load_or_store(step);
                return self.poll(step);
            }
            Operation::Atomic(update, access) => {
                self.atomic(step, update, access);
                return self.poll(step);
            }
            Operation::StoreUniform(first) => self.store_uniform(step, first.into()),
            _ => unreachable!("it was cut into other operations"),
        }
        Ok(())
    }

    /// Counts a step that has looked at what other threads may be changing.
    fn poll(&mut self, step: &Step) -> Result<(), Halt> {
        self.polls += u32::from(step.operation.polls());
        if self.polls < POLLS_PER_TURN || step.next == NOWHERE {
            return Ok(());
        }
        self.group.at = step.next;
        Err(Halt::GivesWay)
    }

    /// Counts work against the limit on steps.
    pub(super) fn charge(&mut self, steps: u64) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    pub(super) fn local_index(&self, lane: usize) -> usize {
        self.group.index * LANES + lane
    }

    pub(super) fn sighting(&self, step: StepId, lane: usize) -> Sighting {
        Sighting { step, group: self.threadgroup, local_index: self.local_index(lane) }
    }

    /// A fault of the current step, after which the run goes on.
    #[cold]
    pub(super) fn report(&mut self, lane: usize, fault: Fault) {
        self.report_at(self.group.at, lane, fault);
    }

    pub(super) fn report_at(&mut self, step: StepId, lane: usize, fault: Fault) {
        self.charge(1);
        self.log.record(self.sighting(step, lane), fault, &self.group.calls);
    }

    /// A fault of the whole SIMD group, which cannot go on after it.
    #[cold]
    pub(super) fn fail(&mut self, fault: Fault) -> Halt {
        self.fail_in(lanes(self.group.active).next().unwrap_or(0), fault)
    }

    pub(super) fn fail_in(&mut self, lane: usize, fault: Fault) -> Halt {
        self.report(lane, fault);
        if fault.ends_dispatch() { Halt::Fatal } else { Halt::Abandoned }
    }
}
