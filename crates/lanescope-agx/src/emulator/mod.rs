//! Runs machine code as far as it is understood: `docs/agx-isa.md` has the model.
//!
//! - `translate` turns each instruction into a `step`, and `program` links the steps of a shader.
//! - `bindings` holds the launch's data, which threads share as a `region` for each buffer.
//! - A `machine` runs one threadgroup at a time, and gives its SIMD groups turns. Each step is a loop over the 32 lanes
//!   of a `simd_group`, in `integer`, `float`, `cross_lane`, `flow` or `memory`.
//! - `check` looks at each step before it runs, and `log` collects what is found.

mod bindings;
mod check;
mod cross_lane;
mod float;
mod flow;
mod formats;
mod integer;
mod log;
mod machine;
mod memory;
mod program;
mod region;
mod simd_group;
mod step;
mod translate;

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;

use lanescope_launch::npy::Layout;
use lanescope_launch::{Data, Finding};
use lanescope_runner::{Grid, MAX_CHECKED_BYTES, Outcome, Queue, spread, thread_count, wording};
use lanescope_source::{Diagnostic, Label};

use self::bindings::{Bindings, Uniforms};
use self::log::Log;
use self::machine::{Job, Machine};
use self::program::Program;
use self::region::Loan;
use self::simd_group::LANES;
use crate::Code;

pub const MAX_THREADGROUP_SIZE: u32 = 1024;
pub const THREADGROUP_MEMORY_BYTES: usize = 32 << 10;

/// Instructions that the SIMD groups of one threadgroup may run between them, unless the settings say otherwise.
pub const DEFAULT_STEPS: u64 = 100_000_000;

/// Bytes of stack for one thread, and for all threads of a threadgroup.
pub const MAX_STACK_BYTES: usize = 1 << 20;
pub const MAX_THREADGROUP_STACK_BYTES: usize = 64 << 20;

/// Bytes of code in a shader that is run.
pub const MAX_PROGRAM_BYTES: usize = 8 << 20;

/// A launch as a user states it. A slot is a register, such as `r3`, `u2` or `u0_u1`.
#[derive(Clone, Debug)]
pub struct Request {
    /// The function to start at. By default it is the entry point of the compute shader.
    pub entry: Option<String>,
    pub groups: [u32; 3],
    /// By default, one SIMD group.
    pub group_size: Option<[u32; 3]>,
    pub slots: Vec<(String, Data)>,
    /// The slots that will be read after the run. Each thread's registers end with it, unless they are among these.
    pub observed: Vec<String>,
    /// Also look for races, and for values that are undefined. This runs on one thread.
    pub check: bool,
    /// The most threads to use. By default there is one for each core.
    pub threads: Option<NonZeroUsize>,
    pub max_steps: Option<u64>,
}

/// One SIMD group with no data.
impl Default for Request {
    fn default() -> Self {
        Self {
            entry: None,
            groups: [1; 3],
            group_size: None,
            slots: Vec::new(),
            observed: Vec::new(),
            check: false,
            threads: None,
            max_steps: None,
        }
    }
}

/// Code with its data, ready to run.
pub struct Emulator<'c> {
    program: Program<'c>,
    bindings: Bindings,
    grid: Grid,
    check: bool,
    threads: Option<NonZeroUsize>,
    max_steps: u64,
}

impl<'c> Emulator<'c> {
    /// Refuses a launch that does not fit the code.
    pub fn new(code: &'c Code, request: Request) -> Result<Self, Diagnostic> {
        let refusal = |message| Diagnostic::error(message).in_file(&code.name);
        let Request { entry, groups, group_size, slots, observed, check, threads, max_steps } = request;
        let group_size = group_size.unwrap_or([LANES as u32, 1, 1]);
        let threads_in_group = group_size.iter().map(|&size| u128::from(size)).product::<u128>();
        if !(1..=MAX_THREADGROUP_SIZE.into()).contains(&threads_in_group) {
            return Err(refusal(format!(
                "a threadgroup has 1 to {MAX_THREADGROUP_SIZE} threads, not {threads_in_group}"
            )));
        }
        let grid = Grid { groups, group_size, subgroup_size: LANES };
        lanescope_launch::check_groups(groups).map_err(|error| refusal(error.message))?;
        grid.check_size(check).map_err(refusal)?;

        let program = Program::new(code, entry.as_deref())?;
        let bindings =
            Bindings::new(&program.needs, &grid, slots, &observed).map_err(|error| error.in_file(&code.name))?;
        let bytes = bindings.buffers.iter().map(|buffer| buffer.bytes.len() as u64).sum();
        if check && bytes > MAX_CHECKED_BYTES {
            return Err(refusal(wording::too_much_to_check(bytes)));
        }
        Ok(Self { program, bindings, grid, check, threads, max_steps: max_steps.unwrap_or(DEFAULT_STEPS) })
    }

    /// About the code, and about data that is allowed but probably not what was meant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let unbound = self.bindings.warning.clone().map(|warning| warning.in_file(&self.program.code.name));
        self.program.code.warnings.iter().cloned().chain(unbound).collect()
    }

    /// Runs the prolog and then every threadgroup, counting those that have finished. Buffers change in place.
    ///
    /// A faulty kernel gives findings. The error is for an instruction that cannot be executed.
    pub fn dispatch(&mut self, finished_groups: &AtomicU64) -> Result<Vec<Finding>, Diagnostic> {
        let Bindings { buffers, inputs, outputs, uniforms, final_uniforms, .. } = &mut self.bindings;
        let names: Vec<_> = buffers.iter().map(|buffer| buffer.slot.to_string()).collect();
        let mut loans: Vec<_> = buffers.iter_mut().map(|buffer| Loan::new(&mut buffer.bytes)).collect();
        let mut output_loans: Vec<_> =
            outputs.iter_mut().map(|output| (output.registers, Loan::new(&mut output.bytes))).collect();
        let regions: Vec<_> = loans.iter_mut().map(Loan::region).collect();
        let outputs: Vec<_> = output_loans.iter_mut().map(|(registers, loan)| (*registers, loan.region())).collect();
        let (program, check, max_steps) = (&self.program, self.check, self.max_steps);
        let main = Job {
            program,
            start: program.entry,
            grid: self.grid,
            buffers: &regions,
            inputs,
            outputs: &outputs,
            check,
            max_steps,
        };

        let (mut log, mut uniforms, mut outcome) = (Log::default(), uniforms.clone(), Outcome::Continue);
        if let Some(start) = program.prolog {
            let grid = Grid { groups: [1; 3], group_size: [1; 3], ..self.grid };
            let mut machine = Machine::new(Job { start, grid, inputs: &[], outputs: &[], ..main }, uniforms);
            outcome = machine.run_threadgroup(0);
            (log, uniforms) = machine.finish();
        }
        if outcome == Outcome::Continue {
            uniforms = run_grid(main, &uniforms, self.threads, finished_groups, &mut log);
        }
        *final_uniforms = uniforms.bytes();
        log.into_findings(&main, &names)
    }

    /// What a slot holds now, with its type and shape.
    pub fn contents(&self, slot: &str) -> Result<(&[u8], Layout), Diagnostic> {
        self.bindings.contents(slot)
    }

    pub fn buffers_mut(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        self.bindings.buffers.iter_mut().map(|buffer| &mut buffer.bytes)
    }

    /// Quotes the instruction at an offset that a finding gives.
    pub fn label(&self, offset: u32) -> Label {
        self.program.label(offset as usize)
    }

    /// That offset as the listing shows it.
    pub fn listed_offset(&self, offset: u32) -> u32 {
        self.program.listed_offset(offset as usize) as u32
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
    let (groups, needs) = (job.grid.group_count(), &job.program.needs);
    // Each thread has a copy of the uniforms, so code that writes them gets only one.
    let threads = thread_count(threads, if job.check || needs.entry_writes_uniforms { 1 } else { groups });
    let queue = if needs.may_spin { Queue::one_by_one(groups) } else { Queue::in_runs(groups, threads) };
    let results = spread(threads, || {
        let mut machine = Machine::new(job, uniforms.clone());
        queue.drain(finished, |group| (machine.run_threadgroup(group), 1));
        machine.finish()
    });
    let (logs, mut uniforms): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    log.join(logs, queue.end());
    uniforms.swap_remove(0)
}
