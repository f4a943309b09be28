//! What a caller decides about a run.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use lanescope_agx::emulator;
use lanescope_cpu::{Native, Settings, VectorPath};
use lanescope_ir::interface::Interface;
use lanescope_ir::probe::{TracedLine, Watch};
use lanescope_launch::{Bound, Request};

use super::{Allowance, Data, Runner, SourceLine};
use crate::agx::check_subgroup_size;
use crate::{Diagnostic, KernelChoice};

/// A grid, its data, and how to run it. Start from the default, which is one workgroup with no data.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Launch {
    /// Which kernel to run, with its sizes and constants.
    pub kernel: KernelChoice,
    /// The number of workgroups in each dimension.
    pub groups: [u32; 3],
    /// Slots with their data. A slot is `BINDING`, `SET.BINDING`, an argument's index or a name from the source,
    /// followed by `[INDEX]` in an array of buffers.
    ///
    /// In machine code that Lanescope did not compile it is a register:
    /// `u0_u1` gets the address of a buffer, `u4` one value and `r3` one for each lane.
    pub bindings: Vec<(String, Data)>,
    /// Slots that will be read after the run. Only the registers of machine code need this, or they end with their thread.
    pub observed: Vec<String>,
    pub push_constants: Option<Data>,
    /// Whether to look for races, uninitialized reads and reads of inactive lanes too.
    pub check: bool,
    /// Whether to name the first operation that makes a NaN or an infinity.
    pub find_not_finite: bool,
    /// Whether to name the operations whose result is undefined for the operands that they get.
    pub find_undefined: bool,
    /// The findings that are left out of the report.
    pub allowed: Vec<Allowance>,
    /// The lines whose stores the report shows.
    pub traced: Vec<SourceLine>,
    /// How many lanes of each subgroup get an invocation, while the kernel is told the whole size. By default, all.
    pub filled_lanes: Option<u32>,
    /// Whether a load outside a bound buffer gives 0 and such a store is dropped, with no finding.
    pub robust: bool,
    /// The Vulkan device, by its index or a part of its name. By default, the first real GPU.
    pub device: Option<String>,
    /// How long a Vulkan device may take for a dispatch. By default, a minute.
    pub timeout: Option<Duration>,
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Replaces the engine's own limit, which is what ends an endless loop.
    pub max_steps: Option<u64>,
    /// How often to run. Every repeat starts from the same data.
    pub repeats: NonZeroU32,
    /// `avx512`, `avx2`, `neon` or `portable`. By default, the widest that this CPU has.
    pub vector_path: Option<String>,
    /// Whether the engine compiles the kernel to the host's machine code at once, or never. By default it does when
    /// that pays. Results are the same either way.
    pub native: Option<bool>,
    /// Where findings may read the source files that a module names but does not embed. With none, no file is read.
    pub source_folders: Vec<PathBuf>,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            kernel: KernelChoice::default(),
            groups: [1; 3],
            bindings: Vec::new(),
            observed: Vec::new(),
            push_constants: None,
            check: false,
            find_not_finite: false,
            find_undefined: false,
            allowed: Vec::new(),
            traced: Vec::new(),
            filled_lanes: None,
            robust: false,
            device: None,
            timeout: None,
            threads: None,
            max_steps: None,
            repeats: NonZeroU32::MIN,
            vector_path: None,
            native: None,
            source_folders: Vec::new(),
        }
    }
}

/// A choice that only some runners take: its flag, those runners, and a function that resets it and says if it was made.
type Partial = (&'static str, &'static [Runner], fn(&mut Launch) -> bool);

#[rustfmt::skip]
const PARTIAL_CHOICES: [Partial; 12] = {
    use std::mem::take;
    use Runner::{Agx, Cpu, Vulkan};
    [
        ("--check",       &[Cpu, Agx], |launch| take(&mut launch.check)),
        ("--threads",     &[Cpu, Agx], |launch| launch.threads.take().is_some()),
        ("--max-steps",   &[Cpu, Agx], |launch| launch.max_steps.take().is_some()),
        ("--optnone",     &[Cpu, Agx], |launch| take(&mut launch.kernel.optnone)),
        ("--nan",         &[Cpu],      |launch| take(&mut launch.find_not_finite)),
        ("--undefined",   &[Cpu],      |launch| take(&mut launch.find_undefined)),
        ("--trace",       &[Cpu],      |launch| !take(&mut launch.traced).is_empty()),
        ("--fill",        &[Cpu],      |launch| launch.filled_lanes.take().is_some()),
        ("--vector-path", &[Cpu],      |launch| launch.vector_path.take().is_some()),
        ("--native",      &[Cpu],      |launch| launch.native.take().is_some()),
        ("--device",      &[Vulkan],   |launch| launch.device.take().is_some()),
        ("--timeout",     &[Vulkan],   |launch| launch.timeout.take().is_some()),
    ]
};

impl Launch {
    /// Resets the choices that `runner` would refuse, such as [`check`](Self::check) for Vulkan. It is an error if none of
    /// `others` takes one of them either.
    pub fn suit(&mut self, runner: Runner, others: &[Runner]) -> Result<(), Diagnostic> {
        for (flag, takers, reset) in PARTIAL_CHOICES.into_iter().filter(|(_, takers, _)| !takers.contains(&runner)) {
            if reset(self) && !others.iter().any(|other| takers.contains(other)) {
                let takers: Vec<_> = takers.iter().map(|taker| format!("`--on {}`", taker.name())).collect();
                return Err(Diagnostic::error(format!("`{flag}` is supported only with {}", takers.join(" or "))));
            }
        }
        Ok(())
    }

    pub(super) fn watch(&self) -> Watch {
        let traced = self.traced.iter().map(|SourceLine { file, line }| TracedLine { file: file.clone(), line: *line });
        Watch {
            not_finite: self.find_not_finite,
            undefined: self.find_undefined,
            traced: traced.collect(),
            recorded: None,
        }
    }

    pub(super) fn bind(self, interface: Interface) -> Result<Bound, lanescope_launch::Error> {
        let slots = self.bindings.into_iter().map(|(slot, data)| Ok((slot.parse()?, data.0)));
        let slots = slots.collect::<Result<_, lanescope_launch::Error>>()?;
        lanescope_launch::bind(
            interface,
            Request { groups: self.groups, slots, push: self.push_constants.map(|data| data.0) },
        )
    }

    pub(super) fn settings(&self) -> Result<Settings, Diagnostic> {
        let default = Settings::default();
        Ok(Settings {
            check: self.check,
            threads: self.threads,
            max_steps: self.max_steps.unwrap_or(default.max_steps),
            vector_path: self.vector_path.as_deref().map_or(Ok(default.vector_path), vector_path)?,
            native: self.native.map_or(Native::WhenHot, |at_once| if at_once { Native::Always } else { Native::Never }),
        })
    }

    pub(super) fn into_emulator_request(self) -> Result<emulator::Request, Diagnostic> {
        check_subgroup_size(&self.kernel)?;
        if self.kernel.optnone {
            return Err(Diagnostic::error("`--optnone` is not supported for code that is compiled already"));
        }
        let KernelChoice { entry, constants, workgroup_size, .. } = self.kernel;
        Ok(emulator::Request {
            entry,
            groups: self.groups,
            group_size: workgroup_size,
            slots: self.bindings.into_iter().map(|(slot, data)| (slot, data.0)).collect(),
            push: self.push_constants.map(|data| data.0),
            constants,
            observed: self.observed,
            check: self.check,
            threads: self.threads,
            max_steps: self.max_steps,
        })
    }
}

fn vector_path(name: &str) -> Result<VectorPath, Diagnostic> {
    let available = VectorPath::available();
    available.iter().copied().find(|path| path.name() == name).ok_or_else(|| {
        let names: Vec<_> = available.iter().map(|path| path.name()).collect();
        Diagnostic::error(format!("this CPU has no vector path `{name}`"))
            .with_note(format!("it has {}", names.join(", ")))
    })
}
