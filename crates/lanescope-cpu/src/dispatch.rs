//! Spreads teams over threads.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use lanescope_launch::{Finding, Launch};

use crate::Kernel;
use crate::check::Checker;
use crate::log::{self, Log};
use crate::machine::Context;
use crate::memory::{Allocation, OwnMemory};
use crate::team::{Outcome, Team};
use crate::vector::Region;

/// Fewer threads are used if their variables would fill more than this many bytes.
const THREADS_BYTES: u64 = 64 << 20;
const MAX_THREADS: u64 = 256;

/// A thread takes teams in runs, so that it reads neighbouring memory and rarely touches the shared counter. There are
/// about this many runs for each thread, to even out their work.
const RUNS_PER_THREAD: u64 = 32;
const LONGEST_RUN: u64 = 256;

struct Queue<'a> {
    next: AtomicU64,
    run_length: u64,
    /// No team after this one need run. Earlier ones still do, so the first fatal finding is the same on every run.
    last: AtomicU64,
    finished_workgroups: &'a AtomicU64,
}

pub(crate) fn dispatch(kernel: &Kernel, launch: &mut Launch, finished_workgroups: &AtomicU64) -> Vec<Finding> {
    let mut own = OwnMemory::new(&kernel.program, launch);
    let allocations = kernel.layout.allocations(&kernel.program, launch, &mut own);
    let Some(last) = kernel.geometry.teams().checked_sub(1) else { return Vec::new() };
    let threads = thread_count(kernel);
    let run_length =
        if kernel.geometry.may_spin { 1 } else { (last / threads / RUNS_PER_THREAD).clamp(1, LONGEST_RUN) };
    let queue = Queue { next: AtomicU64::new(0), run_length, last: AtomicU64::new(last), finished_workgroups };
    let work = || work(kernel, &allocations, &queue);
    let logs = thread::scope(|scope| {
        // If the system gives us fewer threads, those that we have do all the work.
        let helpers: Vec<_> =
            (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut logs = vec![work()];
        logs.extend(
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        logs
    });
    log::findings(kernel, logs, kernel.geometry.groups_of(queue.last.into_inner()).end)
}

fn thread_count(kernel: &Kernel) -> u64 {
    let useful = kernel.geometry.teams().min(THREADS_BYTES / kernel.team_bytes().max(1));
    if useful <= 1 || kernel.settings.check {
        return 1;
    }
    let wanted = kernel.settings.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    useful.min(wanted as u64).min(MAX_THREADS)
}

fn work(kernel: &Kernel, allocations: &[Allocation], queue: &Queue) -> Log {
    let log = RefCell::new(Log::default());
    let checker = kernel.settings.check.then(|| RefCell::new(Checker::new(kernel, allocations)));
    let mut shared = vec![0; kernel.layout.shared_bytes as usize * kernel.geometry.groups_per_team];
    let mut team = Team::new(Context {
        kernel,
        allocations,
        shared: Region::new(&mut shared),
        log: &log,
        checker: checker.as_ref(),
    });
    loop {
        let first = queue.next.fetch_add(queue.run_length, Relaxed);
        let mut finished = 0;
        for index in (first..first + queue.run_length).take_while(|&index| index <= queue.last.load(Relaxed)) {
            if team.run(index, || index > queue.last.load(Relaxed)) == Outcome::Stop {
                queue.last.fetch_min(index, Relaxed);
            }
            let groups = kernel.geometry.groups_of(index);
            finished += groups.end - groups.start;
        }
        if finished == 0 {
            return log.take();
        }
        queue.finished_workgroups.fetch_add(finished, Relaxed);
    }
}
