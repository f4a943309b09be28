//! The state of one batch: its registers, its calls, and where its lanes wait.

use std::cell::RefCell;
use std::ops::Range;

use lanescope_ir::{FunctionId, pointer};

use crate::check::{Checker, PrivateShadow};
use crate::code::{Inst, SiteId};
use crate::geometry::Member;
use crate::log::{Fault, Log, Sighting};
use crate::mask::{Bits, Mask};
use crate::memory::{Allocation, Home, Owner};
use crate::record::Recorder;
use crate::seats::Seats;
use crate::steps::private::WORD;
use crate::steps::tally::Tallies;
use crate::vector::{Frame, Region, RegisterStack};
use crate::{Kernel, limits};

/// What a step returns to leave the interpreter's loop. [`Machine::state`] says why.
pub(crate) const STOP: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    AtBarrier,
    Finished,
    /// Its team cannot go on.
    Abandoned,
    /// Nor should the dispatch.
    Fatal,
}

/// What all machines of one thread share.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub kernel: &'a Kernel,
    pub allocations: &'a [Allocation<'a>],
    /// The shared memory of each workgroup of the team, one after another.
    pub shared: Region<'a>,
    pub log: &'a RefCell<Log>,
    pub checker: Option<&'a RefCell<Checker>>,
    pub recorder: Option<&'a RefCell<Recorder>>,
}

/// A call in progress.
#[derive(Clone, Copy)]
pub(crate) struct Activation {
    pub function: FunctionId,
    /// The index of the calling instruction, and the lanes that made the call.
    pub call: usize,
    pub callers: Mask,
    pub first_allocation: usize,
    pub register_start: usize,
    private_start: usize,
    first_waiting: usize,
}

pub(crate) struct Machine<'a> {
    pub frame: Frame,
    pub active: Mask,
    /// The chunks of `active`.
    pub chunks: Bits,
    /// The lowest index at which lanes of this call wait, or [`STOP`].
    next_waiting: usize,
    /// Where inactive lanes go on, for each call from the outermost, and within a call from the highest index.
    waiting: Vec<(usize, Mask)>,
    pub calls: Vec<Activation>,
    pub registers: RegisterStack,
    pub allocations: Vec<Allocation<'a>>,
    /// Interleaved by words: word 0 of every lane, then word 1, so that lanes at one offset are neighbours.
    pub private: Vec<u32>,
    pub private_shadow: PrivateShadow,
    pub tallies: Tallies<'a>,

    has_started: bool,
    pub state: State,
    /// Where a machine that is not running goes on.
    pub resume: usize,
    pub steps: u64,
    pub context: Context<'a>,
    pub seats: Box<Seats>,
    /// The lanes that have an invocation in the current team.
    pub present: Mask,
    pub first_group: u64,
}

impl<'a> Machine<'a> {
    /// Makes machine number `index` of a team.
    pub(crate) fn new(context: Context<'a>, index: usize) -> Self {
        let mut registers = RegisterStack::default();
        Self {
            frame: registers.frame(0, 0),
            active: Mask::NONE,
            chunks: Bits(0),
            next_waiting: STOP,
            waiting: Vec::new(),
            calls: Vec::new(),
            registers,
            allocations: context.allocations.to_vec(),
            private: Vec::new(),
            private_shadow: PrivateShadow::default(),
            tallies: Tallies::default(),
            has_started: false,
            state: State::Finished,
            resume: STOP,
            steps: 0,
            context,
            seats: Seats::new(context.kernel, index),
            present: Mask::NONE,
            first_group: 0,
        }
    }

    /// Gets ready to run its share of these workgroups from the start.
    pub(crate) fn start(&mut self, groups: Range<u64>) {
        let kernel = self.context.kernel;
        (self.first_group, self.present, self.steps, self.state) = (groups.start, Mask::NONE, 0, State::Running);
        let seats = &mut *self.seats;
        let (geometry, same) = (&kernel.geometry, kernel.geometry.together().same_workgroup);
        let mut id = geometry.grid.group_id(groups.start);
        for (number, &lanes) in seats.groups[..groups.count()].iter().enumerate() {
            self.present = self.present | lanes;
            for axis in 0..3 {
                let count = if same[axis] { 1 } else { geometry.invocations };
                seats.group_id[axis][number * geometry.stride..][..count].fill(id[axis]);
            }
            id = geometry.grid.next_group(id);
        }
        self.calls.clear();
        self.waiting.clear();
        self.allocations.truncate(self.context.allocations.len());
        self.activate(self.present);
        self.resize_private(0);
        self.resize_private(kernel.layout.private_bytes as usize);
        self.resume = self.enter(kernel.program.entry, STOP);
    }

    /// Runs at most `quantum` instructions.
    pub(crate) fn run(&mut self, quantum: u64) {
        let kernel = self.context.kernel;
        let cold = kernel.warm_up.saturating_sub(self.steps).min(quantum);
        let mut left = quantum - cold;
        let mut next = self.interpret(&kernel.code.insts, self.resume, &mut { cold });
        if next != STOP && left > 0 {
            if let Some(native) = kernel.native_code() {
                next = self.interpret(&native.insts, next, &mut left);
            }
            // A region that does not fit in the rest is interpreted, so that a turn ends where it would without native code.
            next = self.interpret(&kernel.code.insts, next, &mut left);
        }
        if next != STOP {
            self.resume = next;
        }
    }

    /// Runs as many steps as are left, or until the machine stops, and returns the next instruction.
    #[inline(always)]
    fn interpret(&mut self, insts: &[Inst], mut next: usize, left: &mut u64) -> usize {
        let allowed = *left;
        while let Some(inst) = insts.get(next)
            && let Some(rest) = left.checked_sub(inst.steps.into())
        {
            *left = rest;
            next = inst.handler.call(self, inst, next + 1);
        }
        self.steps = self.steps.saturating_add(allowed - *left);
        next
    }

    /// Counts clearing or copying memory as steps, so that a loop of such instructions is not slow to stop. Returns
    /// `next`, or ends the turn there.
    pub(crate) fn charge(&mut self, bytes: u64, next: usize) -> usize {
        const BYTES_PER_STEP: u64 = 4096;
        self.steps = self.steps.saturating_add(bytes / BYTES_PER_STEP);
        if bytes < 16 * BYTES_PER_STEP { next } else { self.stop(State::Running, next) }
    }

    /// Counts the further steps of an instruction that takes these lanes one by one.
    pub(crate) fn charge_lanes(&mut self, lanes: Mask) {
        const LANES_PER_STEP: u32 = 8;
        self.steps += u64::from(lanes.count() / LANES_PER_STEP);
    }

    pub(crate) fn stop(&mut self, state: State, resume: usize) -> usize {
        (self.state, self.resume) = (state, resume);
        STOP
    }

    #[inline(always)]
    pub(crate) fn activate(&mut self, lanes: Mask) {
        (self.active, self.chunks) = (lanes, lanes.chunks());
    }

    /// Sends the active lanes to `target`, and returns where the batch goes on.
    #[inline(always)]
    pub(crate) fn jump(&mut self, target: usize) -> usize {
        if target < self.next_waiting {
            return target;
        }
        let mut joining = self.active;
        if target > self.next_waiting {
            self.park(target, joining);
            joining = Mask::NONE;
        }
        self.wake(joining)
    }

    /// Makes lanes wait at `target`.
    #[inline(always)]
    pub(crate) fn park(&mut self, target: usize, lanes: Mask) {
        if target < self.next_waiting {
            self.next_waiting = target;
            return self.waiting.push((target, lanes));
        }
        let own = self.first_waiting();
        let at = own + self.waiting[own..].partition_point(|&(index, _)| index > target);
        if self.waiting[at].0 == target {
            self.waiting[at].1 = self.waiting[at].1 | lanes;
        } else {
            self.waiting.insert(at, (target, lanes));
        }
    }

    pub(crate) fn has_waiting_lanes(&self) -> bool {
        self.next_waiting != STOP
    }

    /// Activates the lanes that wait at the lowest index, with `joining`, and returns that index.
    #[inline(always)]
    pub(crate) fn wake(&mut self, joining: Mask) -> usize {
        let (target, lanes) = self.waiting.pop().unwrap_or((STOP, Mask::NONE));
        self.activate(lanes | joining);
        self.find_next_waiting();
        target
    }

    #[inline(always)]
    fn first_waiting(&self) -> usize {
        self.calls.last().map_or(0, |call| call.first_waiting)
    }

    #[inline(always)]
    fn find_next_waiting(&mut self) {
        self.next_waiting = self.waiting[self.first_waiting()..].last().map_or(STOP, |&(index, _)| index);
    }

    fn register_end(&self) -> usize {
        let code = &self.context.kernel.code;
        self.calls.last().map_or(0, |call| call.register_start + code.functions[call.function].register_bytes)
    }

    /// Whether the stack has room for a call of `function`.
    pub(crate) fn can_enter(&self, function: FunctionId) -> bool {
        let (code, geometry) = (&self.context.kernel.code.functions[function], &self.context.kernel.geometry);
        let bytes = (self.register_end() + code.register_bytes + self.private.len() * WORD) as u64
            + code.private_bytes * geometry.width as u64;
        self.calls.len() <= lanescope_runner::MAX_CALL_DEPTH
            && bytes * geometry.machines as u64 <= limits::TEAM_BYTES
            && self.allocations.len() + code.slots.len() < pointer::ALLOCATIONS as usize
    }

    /// Starts a call by the active lanes, from the instruction at `call`, and returns where it starts.
    pub(crate) fn enter(&mut self, function: FunctionId, call: usize) -> usize {
        let code = &self.context.kernel.code.functions[function];
        let (register_start, private_start) = (self.register_end(), self.private.len() * WORD / self.width());
        let (first_allocation, first_waiting) = (self.allocations.len(), self.waiting.len());
        self.calls.push(Activation {
            function,
            call,
            callers: self.active,
            first_allocation,
            register_start,
            private_start,
            first_waiting,
        });
        self.next_waiting = STOP;
        self.frame = self.registers.frame(register_start, code.register_bytes);
        // The kernel's own frame keeps its constants from one batch to the next.
        if call != STOP || !std::mem::replace(&mut self.has_started, true) {
            for &(reg, bits) in &code.constants {
                self.frame.set_uniform(reg, bits);
            }
        }
        for slot in &code.slots {
            self.frame.set_uniform(slot.address, pointer::new(self.allocations.len() as u32, 0));
            let home = Home::Private(private_start + slot.offset as usize);
            self.allocations.push(Allocation { home, size: slot.size, owner: Owner::Slot(function, slot.slot) });
        }
        self.resize_private(private_start + code.private_bytes as usize);
        code.start.unwrap_or(STOP)
    }

    /// The frame of the function that called the current one.
    pub(crate) fn caller_frame(&mut self) -> Option<Frame> {
        let [.., caller, _] = self.calls[..] else { return None };
        Some(
            self.registers
                .frame(caller.register_start, self.context.kernel.code.functions[caller.function].register_bytes),
        )
    }

    /// Ends the current call, and returns where the caller goes on.
    pub(crate) fn leave(&mut self) -> usize {
        let (Some(frame), Some(ended)) = (self.caller_frame(), self.calls.pop()) else {
            return self.stop(State::Finished, STOP);
        };
        self.frame = frame;
        self.activate(ended.callers);
        self.find_next_waiting();
        self.allocations.truncate(ended.first_allocation);
        self.resize_private(ended.private_start);
        ended.call + 1
    }

    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.context.kernel.geometry.width
    }

    /// New bytes are zero, so that even a kernel that reads them gives the same result on every run.
    #[inline(always)]
    fn resize_private(&mut self, bytes_per_lane: usize) {
        if bytes_per_lane == 0 && self.private.is_empty() {
            return;
        }
        self.private.resize(bytes_per_lane / WORD * self.width(), 0);
        if self.context.checker.is_some() {
            self.private_shadow.resize(self.private.len() * WORD);
        }
    }

    #[inline(always)]
    pub(crate) fn allocation(&self, address: u64) -> Allocation<'a> {
        self.allocations.get(pointer::allocation(address) as usize).copied().unwrap_or_else(Allocation::nothing)
    }

    /// The calls that led to the current function, innermost first.
    pub(crate) fn callers(&self) -> impl Iterator<Item = SiteId> {
        self.calls.iter().rev().filter_map(|call| Some(self.context.kernel.code.insts.get(call.call)?.site))
    }

    pub(crate) fn sighting(&self, site: SiteId, lane: usize) -> Sighting {
        let Member { group, local_index } = self.seats.members[lane];
        Sighting { site, group: self.first_group + group as u64, local_index }
    }

    /// Each fault also counts as a step, so that a loop that runs off for ever is not slow to stop.
    #[cold]
    pub(crate) fn report(&mut self, site: SiteId, lane: usize, fault: Fault) {
        self.steps += 1;
        if let Some(recorder) = self.context.recorder {
            recorder.borrow_mut().note_fault(self, site, lane, &fault);
        }
        self.context.log.borrow_mut().record(self.context.kernel, self.sighting(site, lane), fault, self.callers());
    }
}
