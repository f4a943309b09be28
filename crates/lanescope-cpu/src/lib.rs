//! Runs a kernel on the CPU, many invocations at a time, and reports its faults.
//!
//! The unit of work is a *batch* of up to 256 lanes: several small workgroups, or a part of a large one. The IR is
//! compiled to a list of instructions, each of which is one loop over the batch in vector registers, or one scalar
//! operation where its value is the same in every lane. The subgroup size only says which lanes talk to each other.
//!
//! - `geometry` shapes the batches, and `memory` numbers the allocations that pointers name.
//! - `compile` turns the IR into `code`, whose instructions are the functions in `steps`.
//! - A `machine` is the state of one batch. A `team` runs the machines of one workgroup from barrier to barrier, and
//!   `dispatch` spreads teams over threads.
//! - `native` turns stretches of that code into the host's own, once they are hot.
//! - `check` is the shadow state of a checked run. Its instructions are compiled in only then.
//! - `record` runs one team once more, and writes down what a subgroup of it does.
//! - `vector` holds all that is `unsafe`: registers, raw memory and the instruction sets.

#![expect(clippy::inline_always, reason = "a step must be compiled into each instruction set's wrapper")]

mod check;
mod code;
mod compile;
mod dispatch;
mod geometry;
pub mod limits;
mod log;
mod machine;
mod mask;
mod memory;
mod native;
mod record;
mod seats;
mod steps;
mod team;
#[expect(unsafe_code, reason = "vector kernels")]
mod vector;

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use lanescope_ir::passes::{Goal, LaunchSize, optimize_observed};
use lanescope_ir::probe::Probe;
use lanescope_ir::{Op, Program};
use lanescope_launch::{Launch, Output};
use lanescope_runner::{MAX_CHECKED_BYTES, wording};

use crate::code::Code;
use crate::compile::Survey;
use crate::geometry::Geometry;
use crate::memory::Layout;
pub use crate::native::Native;
use crate::native::NativeCode;
pub use crate::record::Subject;
pub use crate::vector::VectorPath;

/// From so many invocations on, the passes that only save time are worth their own.
const LARGE_LAUNCH: u32 = 2048;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Also look for races, reads of unwritten memory and reads of inactive lanes. This runs on one thread.
    pub check: bool,
    /// The most threads to use. By default there is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// How many instructions one batch may run.
    pub max_steps: u64,
    pub vector_path: VectorPath,
    pub native: Native,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            check: false,
            threads: None,
            max_steps: limits::DEFAULT_STEPS,
            vector_path: VectorPath::best(),
            native: Native::default(),
        }
    }
}

/// Why a launch cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A program compiled for one shape of launch.
pub struct Kernel {
    program: Program,
    settings: Settings,
    geometry: Geometry,
    layout: Layout,
    code: Code,
    /// The steps of a batch after which it runs native code.
    warm_up: u64,
    native: OnceLock<Option<NativeCode>>,
}

impl Kernel {
    /// Of `launch`, only the grid and the kinds and sizes of the bindings matter here.
    pub fn new(program: Program, launch: &Launch, settings: &Settings) -> Result<Self, Error> {
        Self::with(program, launch, settings, None)
    }

    /// A kernel for a recording takes the geometry of the one that it `follows`.
    fn with(
        mut program: Program,
        launch: &Launch,
        settings: &Settings,
        follows: Option<&Geometry>,
    ) -> Result<Self, Error> {
        let invocations =
            launch.groups.into_iter().chain(program.interface.workgroup_size).fold(1, u32::saturating_mul);
        let is_large = invocations >= LARGE_LAUNCH || settings.native == Native::Always;
        let size = if is_large { LaunchSize::Large } else { LaunchSize::Small };
        optimize_observed(&mut program, if settings.check { Goal::Check } else { Goal::Run }, size, &mut |_, _, _| {});
        let survey = Survey::new(&program);
        let layout = Layout::new(&program, &survey, launch)?;
        if settings.check && layout.writable_bytes > MAX_CHECKED_BYTES {
            return Err(Error(wording::too_much_to_check(layout.writable_bytes)));
        }
        let geometry = match follows {
            Some(geometry) => geometry.clone(),
            None => Geometry::new(&program, &survey, &layout, launch.groups, settings)?,
        };
        let code = compile::compile(&mut program, &survey, &geometry, size, settings)?;
        let warm_up =
            settings.native.warm_up(code.insts.len(), geometry.teams().saturating_mul(geometry.machines as u64));
        let kernel =
            Self { program, settings: settings.clone(), geometry, layout, code, warm_up, native: OnceLock::new() };
        if kernel.team_bytes() > limits::TEAM_BYTES {
            let (needed, most) = (kernel.team_bytes() >> 20, limits::TEAM_BYTES >> 20);
            return Err(Error(format!("one workgroup's variables need {needed} MiB, and the limit is {most} MiB")));
        }
        Ok(kernel)
    }

    /// Runs every workgroup over the launch's buffers, counting those that have finished.
    pub fn dispatch(&self, launch: &mut Launch, finished_workgroups: &AtomicU64) -> Output {
        dispatch::dispatch(self, launch, finished_workgroups)
    }

    /// The first call compiles it.
    #[inline(always)]
    fn native_code(&self) -> Option<&NativeCode> {
        self.native.get_or_init(|| native::compile(self)).as_ref()
    }

    fn probe_at(&self, site: code::SiteId) -> Option<&Probe> {
        let (Op::Probe(id) | Op::Print(id)) = self.code.site(site).op? else { return None };
        Some(&self.program.probes[id])
    }

    /// The memory that one thread needs, if the kernel makes no calls.
    fn team_bytes(&self) -> u64 {
        let entry = &self.code.functions[self.program.entry];
        let private = (self.layout.private_bytes + entry.private_bytes) * self.geometry.width as u64;
        let shared = self.layout.shared_bytes * self.geometry.groups_per_team as u64;
        (entry.register_bytes as u64 + private) * self.geometry.machines as u64 + shared
    }
}
