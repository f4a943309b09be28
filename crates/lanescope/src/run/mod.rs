//! Runs a kernel on the CPU engine, the Apple GPU emulator or a Vulkan driver, and reports what is wrong with it.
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
mod data;
mod elements;
mod finding;
mod frames;
mod launch;
mod layouts;
mod lines;
mod mismatch;
mod output;
#[doc(hidden)]
pub mod recording;
mod runner;
mod scalar;
pub(crate) mod sources;
mod span;
pub mod vulkan;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use lanescope_ir::image::descriptors_of;
use lanescope_ir::interface::{Passing, Place};
use lanescope_launch::{Contents, FindingKind, Form, Output, memory};

pub use buffer::{Buffer, Value};
pub use data::Data;
pub use finding::{Call, Finding, Site};
pub(crate) use frames::plain_name;
pub use launch::Launch;
pub(crate) use layouts::product;
pub use lines::{Allowance, SourceLine};
pub use mismatch::{Difference, Expectation, Mismatch};
pub use output::{Printed, Traced};
pub use runner::Runner;
pub use scalar::Scalar;

use crate::ir::refusal;
use crate::{AgxCode, Diagnostic, Module, Severity};
use layouts::Layouts;
use runner::Prepared;
use vulkan::OnVulkan;

/// A kernel with its data, ready to run.
pub struct Dispatch<'m> {
    prepared: Prepared<'m>,
    /// That of the module or the code.
    name: String,
    layouts: Layouts<'m>,
    /// The bound slots that hold bytes.
    buffer_slots: Vec<String>,
    robust: bool,
    finds_not_finite: bool,
    allowed: Vec<Allowance>,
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
    /// This and the trace are ordered by workgroup, then by invocation, then by time.
    pub printed: Vec<Printed>,
    /// The stores on the lines of [`Launch::traced`].
    pub trace: Vec<Traced>,
    /// The prints and stores that came after the limit on them.
    pub left_out: u64,
    /// About what the run could not check. Those about its data are in [`Dispatch::warnings`].
    pub warnings: Vec<Diagnostic>,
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
        Self::on(Runner::Cpu, module, launch)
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
        Self::on(Runner::Agx, module, launch)
    }

    /// Like [`new`](Self::new), on any runner.
    pub fn on(runner: Runner, module: &'m Module, launch: Launch) -> Result<Self, Diagnostic> {
        Self::with(runner, module.0.name(), Some(module), launch, |launch, layouts| match runner {
            Runner::Cpu => Prepared::cpu(module, launch, layouts),
            Runner::Agx => Prepared::compiled_agx(module, launch, layouts),
            Runner::Vulkan => Ok(Prepared::Vulkan(Box::new(OnVulkan::new(module, launch, layouts)?))),
        })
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
        Self::with(Runner::Agx, &code.0.name, None, launch, |launch, _| Prepared::agx(code, launch))
    }

    fn with(
        runner: Runner,
        name: &str,
        module: Option<&'m Module>,
        mut launch: Launch,
        prepare: impl FnOnce(Launch, &Layouts) -> Result<Prepared<'m>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        launch.suit(runner, &[])?;
        if runner != Runner::Cpu && launch.bindings.iter().any(|(_, Data(data))| matches!(data.form, Form::Same(_))) {
            return Err(Diagnostic::error("`same:` is supported only with `--on cpu`"));
        }
        let layouts = Layouts::new(module, &launch);
        layouts.fill_fields(&mut launch).map_err(|error| error.in_file(name))?;
        let total = launch.groups.iter().fold(u64::from(launch.repeats.get()), |all, &n| all.saturating_mul(n.into()));
        let buffers = launch
            .bindings
            .iter()
            .filter(|(_, Data(data))| matches!(data.contents, Contents::Bytes(_)) && data.form.has_bytes());
        Ok(Self {
            name: name.to_owned(),
            buffer_slots: buffers.map(|(slot, _)| slot.clone()).collect(),
            robust: launch.robust,
            finds_not_finite: launch.find_not_finite,
            allowed: launch.allowed.clone(),
            repeats: launch.repeats,
            progress: Progress { finished: Arc::default(), total },
            prepared: prepare(launch, &layouts)?,
            layouts,
        })
    }

    pub fn runner(&self) -> Runner {
        self.prepared.runner()
    }

    pub fn subgroup_size(&self) -> u32 {
        self.prepared.subgroup_size()
    }

    /// Tells it from the other runs of a sweep, as in "on cpu at subgroup size 8".
    pub fn description(&self) -> String {
        format!("on {} at subgroup size {}", self.runner().name(), self.subgroup_size())
    }

    /// About data that is allowed, but probably not what was meant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let searched = self.buffer_slots.iter().filter(|_| self.finds_not_finite);
        self.prepared
            .warnings()
            .into_iter()
            .chain(searched.filter_map(|slot| self.elements(slot).ok()?.warning_of_nan()))
            .collect()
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
            let copies: Result<_, _> = self.prepared.buffers().into_iter().map(|bytes| memory::copy(bytes)).collect();
            originals =
                copies.map_err(|error| refusal(error).with_note("repeats need a second copy of each buffer"))?;
        }
        self.progress.finished.store(0, Ordering::Relaxed);
        let (mut output, mut durations) = (Output::default(), Vec::new());
        for repeat in 0..self.repeats.get() {
            if repeat > 0 {
                self.prepared
                    .buffers()
                    .into_iter()
                    .zip(&originals)
                    .for_each(|(bytes, original)| bytes.copy_from_slice(original));
            }
            let duration;
            (output, duration) = self.prepared.dispatch(&self.progress.finished, &self.layouts)?;
            durations.push(duration);
        }
        let sources = self.prepared.origins().map(|origins| origins.sources);
        Ok(Report {
            findings: self.reported(output.findings),
            durations,
            printed: output.printed.into_iter().map(Printed::new).collect(),
            trace: output.traced.into_iter().map(|traced| Traced::new(traced, sources)).collect(),
            left_out: output.left_out,
            warnings: Vec::from_iter(output.has_assumed_order.then(|| self.warning_of_missed_races())),
        })
    }

    fn warning_of_missed_races(&self) -> Diagnostic {
        Diagnostic::new(
            Severity::Warning,
            "races may have been missed: there are too many releases and acquires to follow",
        )
        .in_file(&self.name)
        .with_note("check a smaller launch")
    }

    fn reported(&self, findings: Vec<lanescope_launch::Finding>) -> Vec<Finding> {
        let Some(origins) = self.prepared.origins() else { return Vec::new() };
        let faults = findings.into_iter().filter(|finding| !self.is_robust_access(finding));
        let explained = faults.map(|finding| {
            let note = self.texel_note(&finding).or_else(|| self.layouts.note(&finding));
            Finding::new(finding, origins, note)
        });
        finding::keep_first_not_finite(explained.filter(|it| !self.allowed.iter().any(|allowed| allowed.covers(it))))
    }

    /// Says which texel the offset of a race lies in, if all images of the resource are alike.
    fn texel_note(&self, finding: &lanescope_launch::Finding) -> Option<String> {
        let descriptors = descriptors_of(&self.prepared.bound()?.descriptors, finding.resource?);
        let picture =
            descriptors.first()?.picture.filter(|&first| descriptors.iter().all(|it| it.picture == Some(first)))?;
        let (level, at) = picture.locate(u64::try_from(finding.offset?).ok()?)?;
        let at: Vec<_> = at[..picture.rank()].iter().map(u64::to_string).collect();
        let level = if picture.levels > 1 { format!(" of {} {level}", picture.level_noun()) } else { String::new() };
        Some(format!("that is texel ({}){level}", at.join(", ")))
    }

    /// As in Vulkan, that does not cover buffer references, push constants or the kernel's own variables.
    fn is_robust_access(&self, finding: &lanescope_launch::Finding) -> bool {
        let place =
            self.prepared.bound().zip(finding.resource).map(|(bound, index)| bound.interface().resources[index].place);
        let is_buffer = |place: Place| {
            matches!(place, Place::Binding { .. } | Place::Member { .. })
                || matches!(place.passing(), Some(Passing::Buffer | Passing::Handle))
        };
        self.robust && finding.kind == FindingKind::OutOfBounds && place.is_some_and(is_buffer)
    }

    /// What a slot holds now.
    pub fn buffer(&self, slot: &str) -> Result<Buffer<'_>, Diagnostic> {
        let (bytes, layout) = self.prepared.contents(slot)?;
        let picture = self.prepared.bound().and_then(|bound| bound.picture(&slot.parse().ok()?));
        Ok(Buffer::new(bytes, layout, picture))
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
