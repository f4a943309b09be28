//! Deals numbered jobs out to threads, so that the first job to stop a dispatch is the same on every run.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const MAX_THREADS: u64 = 256;

/// A thread takes jobs in runs, so that it reads neighbouring memory and rarely touches the shared counter. There are
/// about this many runs for each thread, to even out their work.
const RUNS_PER_THREAD: u64 = 32;
const LONGEST_RUN: u64 = 256;

/// So few jobs may be done in the time that another thread takes to start.
const FEW_JOBS: u64 = 32;
const TIME_ALONE: Duration = Duration::from_micros(400);

#[derive(Clone, Copy)]
pub struct Jobs {
    pub count: u64,
    /// Whether one may wait for an earlier one.
    pub may_spin: bool,
    /// Whether the work calls its second argument at short intervals. Only then can the first thread start alone.
    pub looks_up: bool,
    /// The threads that were asked for, or else one for each core.
    pub wanted_threads: Option<NonZeroUsize>,
    pub useful_threads: u64,
}

/// Whether the dispatch goes on after a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Continue,
    Stop,
}

pub struct Queue {
    next: AtomicU64,
    run_length: u64,
    /// No job from this one on need run. Earlier ones still do.
    end: AtomicU64,
}

/// Calls `work` once on each thread. Gives what each returned, and the first job whose results do not count.
///
/// With few jobs, the other threads start only once this one has worked for a while, since a small dispatch ends before
/// they would be of use. The function that `work` gets sees to that.
pub fn spread<T: Send>(jobs: Jobs, work: impl Fn(&Queue, &dyn Fn()) -> T + Sync) -> (Vec<T>, u64) {
    let is_few = jobs.count <= FEW_JOBS;
    let queue = if is_few || jobs.may_spin {
        Queue::one_by_one(jobs.count)
    } else {
        Queue::in_runs(jobs.count, jobs.threads())
    };
    let (started, delay) = (Instant::now(), if is_few && jobs.looks_up { TIME_ALONE } else { Duration::ZERO });
    let results = thread::scope(|scope| {
        let helpers = OnceCell::new();
        // If the system gives us fewer threads, those that we have do all the work.
        let helper = |_| thread::Builder::new().spawn_scoped(scope, || work(&queue, &|| {})).ok();
        let call_for_help = || {
            if helpers.get().is_none() && started.elapsed() >= delay {
                helpers.get_or_init(|| (1..jobs.threads()).map_while(helper).collect::<Vec<_>>());
            }
        };
        call_for_help();
        let mut results = vec![work(&queue, &call_for_help)];
        let helpers = helpers.into_inner().into_iter().flatten();
        results.extend(helpers.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
        results
    });
    (results, queue.end())
}

impl Jobs {
    fn threads(self) -> u64 {
        // Asking reads several files.
        static CORES: LazyLock<Option<NonZeroUsize>> = LazyLock::new(|| thread::available_parallelism().ok());
        let useful = self.useful_threads.min(self.count);
        if useful <= 1 {
            return 1;
        }
        let wanted = self.wanted_threads.or_else(|| *CORES).map_or(1, NonZeroUsize::get);
        useful.min(wanted as u64).min(MAX_THREADS)
    }
}

impl Queue {
    /// For jobs that do not depend on each other.
    fn in_runs(jobs: u64, threads: u64) -> Self {
        let run_length = (jobs.saturating_sub(1) / threads / RUNS_PER_THREAD).clamp(1, LONGEST_RUN);
        Self { run_length, ..Self::one_by_one(jobs) }
    }

    /// For jobs that may wait for earlier ones.
    pub fn one_by_one(jobs: u64) -> Self {
        Self { next: AtomicU64::new(0), run_length: 1, end: AtomicU64::new(jobs) }
    }

    /// Takes jobs until none is left. Each says how many workgroups it was, and those are added to `finished`.
    #[inline]
    pub fn drain(&self, finished: &AtomicU64, mut run: impl FnMut(u64) -> (Outcome, u64)) {
        loop {
            let first = self.next.fetch_add(self.run_length, Relaxed);
            let mut workgroups = 0;
            for job in (first..first + self.run_length).take_while(|&job| job < self.end()) {
                let (outcome, count) = run(job);
                if outcome == Outcome::Stop {
                    self.end.fetch_min(job + 1, Relaxed);
                }
                workgroups += count;
            }
            if workgroups == 0 {
                return;
            }
            finished.fetch_add(workgroups, Relaxed);
        }
    }

    /// The first job whose results do not count.
    #[inline]
    pub fn end(&self) -> u64 {
        self.end.load(Relaxed)
    }
}
