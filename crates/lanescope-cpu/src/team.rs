//! Runs the machines of one team in turns, from barrier to barrier.

use lanescope_runner::Outcome;
use lanescope_runner::wording::Absence;

use crate::log::Fault;
use crate::machine::{Context, Machine, State};

/// Instructions in one machine's turn, and in a kernel whose subgroups may wait for each other.
const TURN: u64 = 1 << 12;
const SPINNING_TURN: u64 = 1 << 8;

/// The last part of the allowed steps is watched, to see which loop does not end.
const WATCHED_FRACTION: u64 = 8;

pub(crate) struct Team<'a> {
    context: Context<'a>,
    machines: Vec<Machine<'a>>,
    /// For each machine, the outermost loop that it has repeated while watched.
    loops: Vec<Option<Repetition>>,
}

#[derive(Clone, Copy)]
struct Repetition {
    call_depth: usize,
    header: usize,
    latch: usize,
    lane: usize,
}

impl<'a> Team<'a> {
    pub(crate) fn new(context: Context<'a>) -> Self {
        let count = context.kernel.geometry.machines;
        Self {
            context,
            machines: (0..count).map(|index| Machine::new(context, index)).collect(),
            loops: vec![None; count],
        }
    }

    pub(crate) fn run(&mut self, team: u64, is_cancelled: impl Fn() -> bool) -> Outcome {
        let groups = self.context.kernel.geometry.groups_of(team);
        self.context.shared.clear();
        if let Some(checker) = self.context.checker {
            checker.borrow_mut().order.start_group(groups.start);
        }
        self.loops.fill(None);
        for machine in &mut self.machines {
            machine.start(groups.clone());
        }
        loop {
            let mut any_running = false;
            for (machine, outermost) in self.machines.iter_mut().zip(&mut self.loops) {
                if machine.state == State::Running {
                    take_turn(machine, outermost);
                }
                match machine.state {
                    State::Running => any_running = true,
                    State::AtBarrier | State::Finished => {}
                    State::Abandoned => return Outcome::Continue,
                    State::Fatal => return Outcome::Stop,
                }
            }
            if is_cancelled() || !(any_running || self.pass_barrier()) {
                return Outcome::Continue;
            }
        }
    }

    /// With no machine running, lets them go on if all wait at one barrier.
    fn pass_barrier(&mut self) -> bool {
        let Some(first) = self.machines.iter().position(|machine| machine.state == State::AtBarrier) else {
            return false;
        };
        let barrier = |machine: &Machine| {
            (machine.state == State::AtBarrier).then(|| self.context.kernel.code.insts[machine.resume - 1].site)
        };
        let waiter = &self.machines[first];
        let agrees = |machine: &&Machine| barrier(machine) == barrier(waiter) && machine.callers().eq(waiter.callers());
        if let Some(stray) = self.machines.iter().find(|machine| !agrees(machine)) {
            let arrived = self.machines.iter().filter(agrees).map(|machine| machine.present.count()).sum();
            let absence = if barrier(stray).is_some() { Absence::AtAnotherBarrier } else { Absence::Elsewhere };
            let absent = stray.sighting(barrier(stray).unwrap_or_default(), 0);
            let site = barrier(waiter).unwrap_or_default();
            self.machines[first].report(site, 0, Fault::BarrierDivergence { arrived: Some(arrived), absent, absence });
            return false;
        }
        if let Some(checker) = self.context.checker {
            checker.borrow_mut().order.workgroup_barrier();
        }
        for machine in &mut self.machines {
            machine.state = State::Running;
        }
        true
    }
}

fn take_turn(machine: &mut Machine, outermost: &mut Option<Repetition>) {
    let kernel = machine.context.kernel;
    let limit = kernel.settings.max_steps;
    let turn = if kernel.geometry.may_spin { SPINNING_TURN } else { TURN };
    let unwatched = (limit - limit / WATCHED_FRACTION).saturating_sub(machine.steps);
    if unwatched > 0 {
        return machine.run(turn.min(unwatched));
    }
    for _ in 0..turn {
        let (latch, call_depth, lane) =
            (machine.resume, machine.calls.len(), machine.active.lanes().next().unwrap_or(0));
        if machine.steps >= limit {
            let (index, lane) = outermost.map_or((latch, lane), |repeated| (repeated.latch, repeated.lane));
            let site = kernel.code.insts[index].site;
            // The calls made inside the loop are no part of the way to it.
            machine.calls.truncate(outermost.map_or(call_depth, |repeated| repeated.call_depth));
            machine.report(site, lane, Fault::StepLimit);
            machine.state = State::Fatal;
        } else {
            machine.run(1);
        }
        if machine.state != State::Running {
            return;
        }
        let is_exit = kernel.code.site(kernel.code.insts[latch].site).op.is_none();
        if is_exit && machine.calls.len() == call_depth && machine.resume <= latch {
            let repeated = Repetition { call_depth, header: machine.resume, latch, lane };
            let is_further_out = |known: Repetition| (known.call_depth, known.header) < (call_depth, repeated.header);
            *outermost = outermost.filter(|&known| is_further_out(known)).or(Some(repeated));
        }
    }
}
