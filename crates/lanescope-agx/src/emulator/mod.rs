//! Runs machine code as far as it is understood: `docs/agx-isa.md` has the model.
//!
//! - `translate` turns each instruction into a `step`, and `program` links the steps of a shader. `ops` cuts them
//!   into operations, and runs those.
//! - `bindings` holds the data of a launch of raw or foreign code. For a kernel that we compiled, `choice` checks the
//!   launch, `arguments` holds its data and `shared` lays out its threadgroup memory.
//! - A `plan` spreads the grid over threads, which share a `region` for each buffer.
//! - A `machine` runs one threadgroup at a time, and gives its SIMD groups turns. Each step works on the 32 lanes
//!   of a `simd_group` as one `vector`, in `integer`, `float`, `cross_lane`, `flow` or `memory`, which asks `places` where
//!   an access goes.
//! - `check` looks at each step before it runs, and `log` collects what is found.

#![expect(clippy::inline_always, reason = "vector code gets its instruction set from the function that it lands in")]

mod arguments;
mod bindings;
mod check;
mod choice;
mod cross_lane;
mod float;
mod flow;
mod formats;
mod integer;
mod log;
mod machine;
mod memory;
mod ops;
mod places;
mod plan;
mod program;
mod region;
mod row;
mod shared;
mod simd_group;
pub(crate) mod step;
pub(crate) mod translate;
mod vector;

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;

use fearless_simd::Level;
use lanescope_launch::npy::Layout;
use lanescope_launch::{Bound, Data, Finding};
use lanescope_runner::{Grid, MAX_CHECKED_BYTES, wording};
use lanescope_source::{Diagnostic, Label};

use self::arguments::{Arguments, refusal};
use self::bindings::Bindings;
use self::ops::Ops;
use self::plan::{Plan, StepLimits};
use self::program::Program;
use self::simd_group::LANES;
use crate::Code;
use crate::kernel::Kernel;

pub const MAX_THREADGROUP_SIZE: u32 = 1024;
pub const THREADGROUP_MEMORY_BYTES: usize = 32 << 10;

/// Instructions that the SIMD groups of one threadgroup may run between them, unless the settings say otherwise.
pub const DEFAULT_STEPS: u64 = 100_000_000;

/// Those that one SIMD group of a compiled kernel may run. That is about what the CPU engine lets the source do, whose
/// steps are a little larger.
pub const DEFAULT_COMPILED_STEPS: u64 = 200_000_000;

/// A threadgroup of a compiled kernel may run the steps of so many SIMD groups, or a loop around a barrier would take
/// minutes to meet the limit.
const SIMD_GROUPS_OF_STEPS: u64 = 8;

/// Bytes of stack for one thread, and for all threads of a threadgroup.
pub const MAX_STACK_BYTES: usize = 1 << 20;
pub const MAX_THREADGROUP_STACK_BYTES: usize = 64 << 20;

/// The levels of the execution mask at a call, and those that a compiled function adds. Together they fit `r0l`.
pub const MAX_MASK_DEPTH: u32 = 32_000;

/// Bytes of code in a shader that is run.
pub const MAX_PROGRAM_BYTES: usize = 8 << 20;

/// A launch as a user states it. A compiled kernel has the slots of its source. In other code a slot is a register, such
/// as `r3`, `u2` or `u0_u1`.
#[derive(Clone, Debug)]
pub struct Request {
    /// The compiled kernel, or else the function to start at. By default it is the entry point of the compute shader.
    pub entry: Option<String>,
    pub groups: [u32; 3],
    /// By default that of a compiled kernel, and else one SIMD group.
    pub group_size: Option<[u32; 3]>,
    pub slots: Vec<(String, Data)>,
    pub push: Option<Data>,
    /// Specialization constants by id or name, which must have the values that the kernel was compiled with.
    pub constants: Vec<(String, String)>,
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
            push: None,
            constants: Vec::new(),
            observed: Vec::new(),
            check: false,
            threads: None,
            max_steps: None,
        }
    }
}

/// Code with its data, ready to run.
pub struct Emulator<'c> {
    plan: Plan<'c>,
    slots: Slots,
    has_assumed_order: bool,
}

enum Slots {
    Registers(Box<Bindings>),
    Source(Box<Arguments>),
}

impl<'c> Emulator<'c> {
    /// Refuses a launch that does not fit the code.
    pub fn new(code: &'c Code, request: Request) -> Result<Self, Diagnostic> {
        Self::with(Cow::Borrowed(code), request)
    }

    /// Like [`new`](Self::new), for code that nothing else keeps.
    pub fn owning(code: Code, request: Request) -> Result<Self, Diagnostic> {
        Self::with(Cow::Owned(code), request)
    }

    fn with(code: Cow<'c, Code>, request: Request) -> Result<Self, Diagnostic> {
        let name = code.name.clone();
        let emulator = choice::compiled_shader(&code, request.entry.as_deref()).and_then(|shader| match shader {
            Some(shader) => Self::for_kernel(code, shader, request),
            None => Self::for_registers(code, request),
        });
        emulator.map_err(|error| if error.labels.is_empty() { error.in_file(name) } else { error })
    }

    fn for_registers(code: Cow<'c, Code>, request: Request) -> Result<Self, Diagnostic> {
        let Request { entry, groups, group_size, slots, push, constants, observed, check, threads, max_steps } =
            request;
        if !constants.is_empty() {
            return Err(Diagnostic::error("machine code has no specialization constants"));
        }
        if push.is_some() {
            let message = "machine code has no push constants; bind its uniforms, as in --bind u8=u32:70";
            return Err(Diagnostic::error(message));
        }
        let grid = grid(groups, group_size.unwrap_or([LANES as u32, 1, 1]), check)?;
        let program = Program::new(code, None, entry.as_deref())?;
        let bindings = Bindings::new(&program.needs, &grid, slots, &observed)?;
        check_tracked_bytes(check, bindings.buffers.iter().map(|buffer| buffer.bytes.len() as u64).sum())?;
        let steps = max_steps.unwrap_or(DEFAULT_STEPS);
        let steps = StepLimits { simd_group: steps, threadgroup: steps };
        let plan = Plan {
            ops: Ops::new(&program.steps, program.needs.registers.max(bindings.registers()), check),
            program,
            grid,
            check,
            threads,
            steps,
            threadgroup_bytes: THREADGROUP_MEMORY_BYTES,
            level: Level::new(),
        };
        Ok(Self { plan, slots: Slots::Registers(Box::new(bindings)), has_assumed_order: false })
    }

    fn for_kernel(code: Cow<'c, Code>, index: usize, request: Request) -> Result<Self, Diagnostic> {
        let Request { groups, group_size, slots, push, constants, check, threads, max_steps, .. } = request;
        let shader = &code.shaders[index];
        let kernel = shader.kernel.as_deref().expect("the shader was chosen for its kernel");
        kernel.validate(shader).map_err(Diagnostic::error)?;
        choice::check_constants(kernel, &constants)?;
        let grid = grid(groups, choice::group_size(kernel, group_size)?, check)?;
        let arguments = Arguments::new(kernel, groups, slots, push)?;
        check_tracked_bytes(check, arguments.total_bytes(kernel))?;
        let steps = max_steps.unwrap_or(DEFAULT_COMPILED_STEPS);
        let steps = StepLimits { simd_group: steps, threadgroup: steps.saturating_mul(SIMD_GROUPS_OF_STEPS) };
        let program = Program::new(code, Some(index), None)?;
        let plan = Plan {
            ops: Ops::new(&program.steps, program.needs.registers, check),
            program,
            grid,
            check,
            threads,
            steps,
            threadgroup_bytes: arguments.shared.bytes,
            level: Level::new(),
        };
        Ok(Self { plan, slots: Slots::Source(Box::new(arguments)), has_assumed_order: false })
    }

    /// Keeps to the vector instructions that every processor of the target has. The results are the same.
    pub fn use_portable_vectors(&mut self) {
        self.plan.level = Level::baseline();
    }

    /// About the code, and about data that is allowed but probably not what was meant.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let code = &self.plan.program.code;
        let of_data = match &self.slots {
            Slots::Registers(bindings) => {
                Vec::from_iter(bindings.warning.clone().map(|warning| warning.in_file(&code.name)))
            }
            Slots::Source(arguments) => arguments.warnings.clone(),
        };
        code.warnings.iter().cloned().chain(of_data).collect()
    }

    /// Runs the prolog and then every threadgroup, counting those that have finished. Buffers change in place.
    ///
    /// A faulty kernel gives findings, whose locations are offsets in the code. The error is for an instruction that
    /// cannot be executed.
    pub fn dispatch(&mut self, finished_groups: &AtomicU64) -> Result<Vec<Finding>, Diagnostic> {
        let plan = &self.plan;
        match &mut self.slots {
            Slots::Registers(bindings) => {
                let Bindings { buffers, inputs, outputs, uniforms, .. } = &mut **bindings;
                let buffers = buffers.iter_mut().map(|buffer| &mut buffer.bytes);
                let (log, uniforms) = plan.run(buffers, inputs, outputs, uniforms.clone(), finished_groups);
                bindings.final_uniforms = uniforms.bytes();
                self.has_assumed_order = log.has_assumed_order;
                log.into_findings(plan, &|owner, _| bindings.subject(owner))
            }
            Slots::Source(arguments) => {
                let kernel = plan.program.kernel().expect("only a kernel has the slots of its source");
                arguments.link_members(kernel);
                let (block, uniforms) = arguments.block(kernel);
                let mut fresh = arguments.fresh_buffers(kernel, &block)?;
                let buffers = arguments.lent_buffers().chain(&mut fresh);
                let (log, _) = plan.run(buffers, &[], &mut [], uniforms, finished_groups);
                arguments.bound.launch.link_members(&kernel.interface, |_| 0);
                self.has_assumed_order = log.has_assumed_order;
                log.into_findings(plan, &|owner, offset| arguments.subject(kernel, owner, offset))
            }
        }
    }

    /// Whether the checker met a limit in the last dispatch, and took some accesses as ordered.
    pub fn has_assumed_order(&self) -> bool {
        self.has_assumed_order
    }

    /// What a slot holds now, with its type and shape.
    pub fn contents(&self, slot: &str) -> Result<(&[u8], Layout), Diagnostic> {
        match &self.slots {
            Slots::Registers(bindings) => bindings.contents(slot),
            Slots::Source(arguments) => slot.parse().and_then(|slot| arguments.bound.contents(&slot)).map_err(refusal),
        }
    }

    /// Those that a dispatch may change.
    pub fn buffers_mut(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        let buffers: Vec<_> = match &mut self.slots {
            Slots::Registers(bindings) => bindings.buffers.iter_mut().map(|buffer| &mut buffer.bytes).collect(),
            Slots::Source(arguments) => arguments.lent_buffers().collect(),
        };
        buffers.into_iter()
    }

    /// The kernel that runs, if we compiled it.
    pub fn kernel(&self) -> Option<&Kernel> {
        self.plan.program.kernel()
    }

    /// The launch of such a kernel.
    pub fn bound(&self) -> Option<&Bound> {
        if let Slots::Source(arguments) = &self.slots { Some(&arguments.bound) } else { None }
    }

    /// Quotes the instruction at an offset that a finding gives.
    pub fn label(&self, offset: u32) -> Label {
        self.plan.program.label(offset as usize)
    }

    /// That offset as the listing shows it.
    pub fn listed_offset(&self, offset: u32) -> u32 {
        self.plan.program.listed_offset(offset as usize) as u32
    }
}

fn grid(groups: [u32; 3], group_size: [u32; 3], is_checked_run: bool) -> Result<Grid, Diagnostic> {
    let threads = group_size.iter().map(|&size| u128::from(size)).product::<u128>();
    if !(1..=MAX_THREADGROUP_SIZE.into()).contains(&threads) {
        return Err(Diagnostic::error(format!("a threadgroup has 1 to {MAX_THREADGROUP_SIZE} threads, not {threads}")));
    }
    lanescope_launch::check_groups(groups).map_err(refusal)?;
    let grid = Grid { groups, group_size, subgroup_size: LANES };
    grid.check_size(is_checked_run).map_err(Diagnostic::error)?;
    Ok(grid)
}

fn check_tracked_bytes(is_checked_run: bool, bytes: u64) -> Result<(), Diagnostic> {
    if is_checked_run && bytes > MAX_CHECKED_BYTES {
        return Err(Diagnostic::error(wording::too_much_to_check(bytes)));
    }
    Ok(())
}
