//! Runs a kernel on the CPU and reports what is wrong with it.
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
mod sources;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use lanescope_cpu::Kernel;
use lanescope_launch::{Bound, Contents, Request, memory};

pub use buffer::{Buffer, Value};
pub use finding::{Finding, Site};
pub use launch::{Data, Launch};

use crate::ir::{self, refusal};
use crate::{Diagnostic, Module, Severity};
use sources::Sources;

/// A kernel with its data, ready to run.
pub struct Dispatch<'m> {
    kernel: Kernel,
    bound: Bound,
    sources: Sources<'m>,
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
        let settings = launch.settings()?;
        let mut program = ir::lower(module, &launch.kernel, None)?;
        let slots = launch.bindings.into_iter().map(|(slot, data)| Ok((slot.parse()?, data.0)));
        let request = Request {
            groups: launch.groups,
            slots: slots.collect::<Result<_, _>>().map_err(refusal)?,
            push: launch.push_constants.map(|data| data.0),
        };
        let bound = lanescope_launch::bind(program.interface.clone(), request)
            .map_err(|error| refusal(error).in_file(module.0.name()))?;
        let sources = Sources::new(&module.0, std::mem::take(&mut program.files), launch.source_folders);
        let kernel = Kernel::new(program, &bound.launch, &settings)
            .map_err(|error| Diagnostic::error(error.to_string()).in_file(module.0.name()))?;
        let total = launch.groups.iter().fold(u64::from(launch.repeats.get()), |all, &n| all.saturating_mul(n.into()));
        Ok(Self {
            kernel,
            bound,
            sources,
            repeats: launch.repeats,
            progress: Progress { finished: Arc::default(), total },
        })
    }

    /// About data that is allowed, but probably not what was meant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = self.bound.warnings.iter().cloned().map(refusal).collect();
        for warning in &mut warnings {
            warning.severity = Severity::Warning;
        }
        warnings
    }

    /// A handle that follows [`run`](Self::run).
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Runs the kernel on the buffers as they are now, and changes them in place.
    ///
    /// A faulty kernel gives findings, not an error. Repeats need memory for a second copy of the buffers.
    pub fn run(&mut self) -> Result<Report, Diagnostic> {
        let launch = &mut self.bound.launch;
        let mut originals = Vec::new();
        if self.repeats.get() > 1 {
            let copies: Result<_, _> = buffers(launch).map(|bytes| memory::copy(bytes)).collect();
            originals =
                copies.map_err(|error| refusal(error).with_note("repeats need a second copy of each buffer"))?;
        }
        self.progress.finished.store(0, Ordering::Relaxed);
        let (mut findings, mut durations) = (Vec::new(), Vec::new());
        for repeat in 0..self.repeats.get() {
            if repeat > 0 {
                buffers(launch).zip(&originals).for_each(|(bytes, original)| bytes.copy_from_slice(original));
            }
            let start = Instant::now();
            findings = self.kernel.dispatch(launch, &self.progress.finished);
            durations.push(start.elapsed());
        }
        let findings = findings.into_iter().map(|finding| Finding::new(finding, &self.sources)).collect();
        Ok(Report { findings, durations })
    }

    /// What a slot holds now.
    pub fn buffer(&self, slot: &str) -> Result<Buffer<'_>, Diagnostic> {
        let (bytes, layout) = slot.parse().and_then(|slot| self.bound.contents(&slot)).map_err(refusal)?;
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

fn buffers(launch: &mut lanescope_launch::Launch) -> impl Iterator<Item = &mut Vec<u8>> {
    launch.bindings.iter_mut().filter_map(|binding| match &mut binding.contents {
        Contents::Bytes(bytes) => Some(bytes),
        Contents::Local(_) => None,
    })
}
