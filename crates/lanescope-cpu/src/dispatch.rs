//! Spreads teams over threads.

use std::cell::RefCell;
use std::sync::atomic::AtomicU64;

use lanescope_launch::{Launch, Output};
use lanescope_runner::{Jobs, Queue, spread};

use crate::Kernel;
use crate::check::Checker;
use crate::log::{self, Log};
use crate::machine::Context;
use crate::memory::{Allocation, OwnMemory, link_members};
use crate::team::Team;
use crate::vector::Region;

/// Fewer threads are used if their variables would fill more than this many bytes.
const THREADS_BYTES: u64 = 64 << 20;

pub(crate) fn dispatch(kernel: &Kernel, launch: &mut Launch, finished_workgroups: &AtomicU64) -> Output {
    link_members(&kernel.program, launch);
    let output = dispatch_linked(kernel, launch, finished_workgroups);
    launch.link_members(&kernel.program.interface, |_| 0);
    output
}

fn dispatch_linked(kernel: &Kernel, launch: &mut Launch, finished_workgroups: &AtomicU64) -> Output {
    let mut own = OwnMemory::new(&kernel.program, launch);
    let allocations = kernel.layout.allocations(&kernel.program, launch, &mut own);
    let teams = kernel.geometry.teams();
    if teams == 0 {
        return Output::default();
    }
    let jobs = Jobs {
        count: teams,
        may_spin: kernel.geometry.may_spin,
        looks_up: true,
        wanted_threads: kernel.settings.threads,
        useful_threads: if kernel.settings.check { 1 } else { THREADS_BYTES / kernel.team_bytes().max(1) },
    };
    let (logs, end) = spread(jobs, |queue, on_turn| work(kernel, &allocations, queue, finished_workgroups, on_turn));
    log::output(kernel, logs, kernel.geometry.groups_of(end - 1).end)
}

pub(crate) fn work(
    kernel: &Kernel,
    allocations: &[Allocation],
    queue: &Queue,
    finished_workgroups: &AtomicU64,
    on_turn: &dyn Fn(),
) -> Log {
    let log = RefCell::new(Log::default());
    let checker = kernel.settings.check.then(|| RefCell::new(Checker::new(kernel, allocations)));
    let mut shared = vec![0; kernel.layout.shared_bytes as usize * kernel.geometry.groups_per_team];
    let mut team = Team::new(Context {
        kernel,
        allocations,
        shared: Region::new(&mut shared),
        log: &log,
        checker: checker.as_ref(),
        recorder: None,
    });
    queue.drain(finished_workgroups, |index| {
        let groups = kernel.geometry.groups_of(index);
        log.borrow_mut().records.start_team();
        let is_cancelled = || {
            on_turn();
            index >= queue.end()
        };
        (team.run(index, is_cancelled), groups.end - groups.start)
    });
    log.borrow_mut().has_assumed_order = checker.as_ref().is_some_and(|checker| checker.borrow().order.has_assumed);
    log.take()
}
