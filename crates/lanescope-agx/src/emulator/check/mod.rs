//! The state of a checked run, which looks at each step just before it runs.
//!
//! - `cell` says for each lane of a register half, or of a byte of stack, whether its value is defined and why not.
//! - `registers` reports the use of one that is not. Some steps only copy a value, and then its state goes with it.
//! - `memory` finds races, and starts the trail of a value that is loaded from where nothing was stored.
//! - `suspects` holds back the reads of inactive lanes, since a selection may yet pass them over.

mod cell;
mod memory;
mod registers;
mod suspects;

use lanescope_ir::op::Order as Ordering;
use lanescope_runner::{Order, Shadow};

use self::cell::Cell;
use self::registers::{Pending, Taints};
use self::suspects::Suspect;
use super::machine::{Job, Machine};
use super::simd_group::{LANES, lanes};
use super::step::{COUNTER, LINK, Operation, Source, Step};
use super::vector::vectorized;
use crate::isa::Registers;

pub(super) struct Checker {
    pub order: Order,
    buffers: Vec<Shadow>,
    threadgroup_memory: Shadow,
    groups: Vec<Group>,
}

/// What is known of one SIMD group.
#[derive(Clone)]
struct Group {
    halves: Vec<Cell>,
    /// Its bytes are in the order of the stack's words.
    stack: Vec<Cell>,
    pending: Vec<Pending>,
    suspects: Vec<Suspect>,
}

impl Checker {
    pub(super) fn new(job: &Job) -> Self {
        let group = Group {
            halves: vec![Cell::UNWRITTEN; 2 * job.ops.registers],
            stack: Vec::new(),
            pending: Vec::new(),
            suspects: Vec::new(),
        };
        Self {
            order: Order::new(&job.grid),
            buffers: job.buffers.iter().map(|buffer| Shadow::new(buffer.size as u64, false, false)).collect(),
            threadgroup_memory: Shadow::new(job.threadgroup_bytes as u64, true, true),
            groups: vec![group; job.grid.invocations().div_ceil(LANES)],
        }
    }

    pub(super) fn start_threadgroup(&mut self, job: &Job, threadgroup: u64) {
        self.order.start_group(threadgroup);
        let by_caller = [COUNTER, LINK].into_iter().filter(|_| job.start.is_helper);
        let given = job.inputs.iter().map(|input| input.registers).chain(by_caller);
        for group in &mut self.groups {
            group.halves.iter_mut().for_each(Cell::forget);
            given.clone().flat_map(Registers::halves).for_each(|half| group.halves[half].define(u32::MAX));
            group.stack.clear();
            group.pending.clear();
        }
    }
}

/// A machine with its checker taken out, so that both can be changed.
struct Check<'m, 'a> {
    machine: &'m mut Machine<'a>,
    checker: &'m mut Checker,
}

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn check(&mut self, step: &Step) {
        self.with_checker(|check| check.step(step));
    }

    /// At the end of a SIMD group, nothing can pass a value over any more.
    pub(super) fn report_suspects(&mut self) {
        self.with_checker(|check| check.convict(|_| true));
    }

    fn with_checker(&mut self, work: impl FnOnce(&mut Check<'_, 'a>)) {
        if let Some(mut checker) = self.checker.take() {
            work(&mut Check { machine: self, checker: &mut checker });
            self.checker = Some(checker);
        }
    }
}

impl Check<'_, '_> {
    fn group(&mut self) -> &mut Group {
        &mut self.checker.groups[self.machine.group.index]
    }

    fn step(&mut self, step: &Step) {
        let (active, present) = (self.machine.group.active, self.machine.group.present);
        let (mut read, mut written, mut taints) = (active, active, Taints::new());
        match step.operation {
            Operation::Wait(group) => return self.group().pending.retain(|pending| pending.group != group),
            Operation::ClaimStack(words) => return self.claim_stack(words),
            Operation::Nest { change, levels, .. } => {
                (read, written) = (self.machine.deciding_lanes(change, levels.into()), present);
                self.use_source(Source::Registers(COUNTER), present);
                self.use_sources(&step.sources, read);
            }
            _ if active == 0 => return,
            Operation::Fence => self.fence(),
            Operation::Move => self.move_value(step.sources[0], &mut taints),
            Operation::Select(condition) => {
                let holds = vectorized!(self.machine.job.level, simd => self.machine.test(simd, step, condition));
                self.select(step, holds, &mut taints);
            }
            Operation::Shuffle(kind, span) => {
                let machine = &*self.machine;
                let origins = vectorized!(machine.job.level, simd => machine.origins(simd, step, kind, span).lanes());
                self.shuffle(step, &origins.map(|origin| origin as usize), &mut taints);
            }
            Operation::Load(access) => self.load(step, access, &mut taints),
            Operation::Store(access) => self.store(step, access),
            Operation::Atomic(update, access) => self.atomic(step, update, access),
            _ => self.use_sources(&step.sources, active),
        }
        self.discard(step, read);
        self.write(step.destination, written, &taints);
        if let Operation::Load(access) | Operation::Atomic(_, access) = step.operation
            && let Some(group) = access.group
        {
            self.expect(step.destination, group);
        }
    }

    /// A memory barrier is all that machine code has left of a fence, or of a barrier within the SIMD group.
    fn fence(&mut self) {
        let members = lanes(self.machine.group.active).map(|lane| self.machine.local_index(lane));
        self.checker.order.subgroup_barrier(members.clone());
        members.for_each(|member| self.checker.order.fence(member, Ordering { acquire: true, release: true }));
    }
}
