//! One dispatch apart from its data, and the running of it.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;

use fearless_simd::Level;
use lanescope_runner::{Grid, Jobs, Outcome, spread};

use super::bindings::{Input, Output, Uniforms};
use super::log::Log;
use super::machine::{Job, Machine};
use super::ops::Ops;
use super::program::Program;
use super::region::Loan;

pub(super) struct Plan<'c> {
    pub program: Program<'c>,
    pub ops: Ops,
    pub grid: Grid,
    pub check: bool,
    pub threads: Option<NonZeroUsize>,
    pub steps: StepLimits,
    pub threadgroup_bytes: usize,
    pub level: Level,
}

#[derive(Clone, Copy)]
pub(super) struct StepLimits {
    /// The one that users set.
    pub simd_group: u64,
    pub threadgroup: u64,
}

impl Plan<'_> {
    /// Runs the prolog and then every threadgroup. Gives the faults, and the uniforms as they are afterwards.
    pub(super) fn run<'b>(
        &self,
        buffers: impl Iterator<Item = &'b mut Vec<u8>>,
        inputs: &[Input],
        outputs: &mut [Output],
        mut uniforms: Uniforms,
        finished_groups: &AtomicU64,
    ) -> (Log, Uniforms) {
        let mut loans: Vec<_> = buffers.map(Loan::new).collect();
        let mut output_loans: Vec<_> =
            outputs.iter_mut().map(|output| (output.registers, Loan::new(&mut output.bytes))).collect();
        let regions: Vec<_> = loans.iter_mut().map(Loan::region).collect();
        let outputs: Vec<_> = output_loans.iter_mut().map(|(registers, loan)| (*registers, loan.region())).collect();

        let main = Job {
            program: &self.program,
            ops: &self.ops,
            start: self.program.entry,
            grid: self.grid,
            buffers: &regions,
            inputs,
            outputs: &outputs,
            check: self.check,
            steps: self.steps,
            threadgroup_bytes: self.threadgroup_bytes,
            level: self.level,
        };

        let (mut log, mut outcome) = (Log::default(), Outcome::Continue);
        if let Some(start) = self.program.prolog {
            let grid = Grid { groups: [1; 3], group_size: [1; 3], ..self.grid };
            let mut machine = Machine::new(Job { start, grid, inputs: &[], outputs: &[], ..main }, uniforms);
            outcome = machine.run_threadgroup(0);
            (log, uniforms) = machine.finish();
        }
        if outcome == Outcome::Continue {
            uniforms = run_grid(main, &uniforms, self.threads, finished_groups, &mut log);
        }
        (log, uniforms)
    }
}

/// Gives the uniforms as they are afterwards.
fn run_grid(
    job: Job,
    uniforms: &Uniforms,
    threads: Option<NonZeroUsize>,
    finished: &AtomicU64,
    log: &mut Log,
) -> Uniforms {
    let needs = &job.program.needs;
    let jobs = Jobs {
        count: job.grid.group_count(),
        may_spin: needs.may_spin,
        looks_up: !needs.may_repeat,
        wanted_threads: threads,
        // Each thread has a copy of the uniforms, so code that writes them gets only one.
        useful_threads: if job.check || needs.entry_writes_uniforms { 1 } else { u64::MAX },
    };
    let (results, end) = spread(jobs, |queue, look_up| {
        let mut machine = Machine::new(job, uniforms.clone());
        queue.drain(finished, |group| {
            look_up();
            (machine.run_threadgroup(group), 1)
        });
        machine.finish()
    });
    let (logs, mut uniforms): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    log.join(logs, end);
    uniforms.swap_remove(0)
}
