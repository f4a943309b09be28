//! Runs a kernel on the CPU engine or the Apple GPU emulator, and reports what is wrong with it.
//!
//! ```
//! use lanescope::Module;
//! use lanescope::run::{Data, Dispatch, Launch};
//!
//! # let listing = include_bytes!("../../../../examples/saxpy.spvasm");
//! let module = Module::read("saxpy.spvasm", listing)?;
//! let mut launch = Launch::default();
//! launch.bindings.push(("x".into(), Data::load("f32:1,2,3")?));
//! launch.bindings.push(("y".into(), Data::load("f32:10,20,30")?));
//! launch.push_constants = Some(Data::load("f32:2")?);
//!
//! let mut dispatch = Dispatch::new(&module, launch)?;
//! assert!(dispatch.run()?.findings.is_empty());
//! let y: Vec<f64> = dispatch.buffer("y")?.values().map(|value| value.to_f64()).collect();
//! assert_eq!(y, [12.0, 24.0, 36.0]);
//! # Ok::<(), lanescope::Diagnostic>(())
//! ```

mod buffer;
mod finding;
mod launch;
mod runner;
pub(crate) mod sources;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use lanescope_launch::memory;

pub use buffer::{Buffer, Value};
pub use finding::{Finding, Site};
pub use launch::{Data, Launch};

use crate::ir::refusal;
use crate::{AgxCode, Diagnostic, Module};
use runner::Runner;

/// A kernel with its data, ready to run.
pub struct Dispatch<'m> {
    runner: Runner<'m>,
    repeats: NonZeroU32,
    progress: Progress,
}

/// What a run found, and how long it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Those of the last repeat.
    pub findings: Vec<Finding>,
    /// One for each repeat. Reading the module and the data is not included.
    pub durations: Vec<Duration>,
}

/// Lets another thread watch a run.
#[derive(Clone, Debug)]
pub struct Progress {
    finished: Arc<AtomicU64>,
    total: u64,
}

impl<'m> Dispatch<'m> {
    /// Compiles the kernel, and refuses a launch that does not fit it.
    pub fn new(module: &'m Module, launch: Launch) -> Result<Self, Diagnostic> {
        Self::with(launch, |launch| Runner::cpu(module, launch))
    }

    /// Like [`new`](Self::new), but compiles the kernel for an Apple GPU, and runs that machine code on the emulator.
    ///
    /// ```
    /// use lanescope::Module;
    /// use lanescope::run::{Data, Dispatch, Launch};
    ///
    /// # let listing = include_bytes!("../../../../examples/saxpy.spvasm");
    /// let module = Module::read("saxpy.spvasm", listing)?;
    /// let mut launch = Launch::default();
    /// launch.bindings = vec![("x".into(), Data::load("f32:1,2")?), ("y".into(), Data::load("f32:10,20")?)];
    /// launch.push_constants = Some(Data::load("f32:2")?);
    ///
    /// let mut dispatch = Dispatch::on_agx(&module, launch)?;
    /// assert!(dispatch.run()?.findings.is_empty());
    /// let y: Vec<f64> = dispatch.buffer("y")?.values().map(|value| value.to_f64()).collect();
    /// assert_eq!(y, [12.0, 24.0]);
    /// # Ok::<(), lanescope::Diagnostic>(())
    /// ```
    pub fn on_agx(module: &'m Module, launch: Launch) -> Result<Self, Diagnostic> {
        Self::with(launch, |launch| Runner::compiled_agx(module, launch))
    }

    /// Prepares machine code for the emulator, and refuses a launch that does not fit it.
    ///
    /// Code from [`Module::to_agx`] or an `agx-bin` takes the launch of its source. In other code the slots are registers.
    ///
    /// ```
    /// use lanescope::run::{Dispatch, Launch};
    ///
    /// let code = lanescope::AgxCode::read("squares.s", b"get_sr r1, sr52; imadd r2, r1, r1, 0; stop")?;
    /// let mut launch = Launch::default();
    /// launch.observed.push("r2".into());
    /// let mut dispatch = Dispatch::emulated(&code, launch)?;
    /// dispatch.run()?;
    /// assert_eq!(dispatch.buffer("r2")?.get(9).and_then(|value| value.to_integer()), Some(81));
    /// # Ok::<(), lanescope::Diagnostic>(())
    /// ```
    pub fn emulated(code: &'m AgxCode, launch: Launch) -> Result<Self, Diagnostic> {
        Self::with(launch, |launch| Runner::agx(code, launch))
    }

    fn with(launch: Launch, runner: impl FnOnce(Launch) -> Result<Runner<'m>, Diagnostic>) -> Result<Self, Diagnostic> {
        let total = launch.groups.iter().fold(u64::from(launch.repeats.get()), |all, &n| all.saturating_mul(n.into()));
        Ok(Self {
            repeats: launch.repeats,
            runner: runner(launch)?,
            progress: Progress { finished: Arc::default(), total },
        })
    }

    /// About data that is allowed, but probably not what was meant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.runner.warnings()
    }

    /// A handle that follows [`run`](Self::run).
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Runs the kernel on the buffers as they are now, and changes them in place.
    ///
    /// A faulty kernel gives findings, not an error. Machine code gives one if it comes to an instruction that the
    /// emulator cannot execute, and a Metal kernel if it touches a buffer that is not bound.
    /// Repeats need memory for a second copy of the buffers.
    pub fn run(&mut self) -> Result<Report, Diagnostic> {
        let mut originals = Vec::new();
        if self.repeats.get() > 1 {
            let copies: Result<_, _> = self.runner.buffers().into_iter().map(|bytes| memory::copy(bytes)).collect();
            originals =
                copies.map_err(|error| refusal(error).with_note("repeats need a second copy of each buffer"))?;
        }
        self.progress.finished.store(0, Ordering::Relaxed);
        let (mut findings, mut durations) = (Vec::new(), Vec::new());
        for repeat in 0..self.repeats.get() {
            if repeat > 0 {
                self.runner
                    .buffers()
                    .into_iter()
                    .zip(&originals)
                    .for_each(|(bytes, original)| bytes.copy_from_slice(original));
            }
            let start = Instant::now();
            findings = self.runner.dispatch(&self.progress.finished)?;
            durations.push(start.elapsed());
        }
        let findings = findings.into_iter().map(|finding| self.runner.explain(finding)).collect();
        Ok(Report { findings, durations })
    }

    /// What a slot holds now.
    pub fn buffer(&self, slot: &str) -> Result<Buffer<'_>, Diagnostic> {
        let (bytes, layout) = self.runner.contents(slot)?;
        Ok(Buffer::new(bytes, layout))
    }
}

impl Progress {
    /// The workgroups that have ended, over all repeats.
    pub fn finished(&self) -> u64 {
        self.finished.load(Ordering::Relaxed)
    }

    /// The workgroups that a run has, over all repeats.
    pub fn total(&self) -> u64 {
        self.total
    }
}
