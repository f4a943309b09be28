//! Compiles stretches of a kernel to AVX2 code, if it runs long enough to repay that.
//!
//! A *region* is a stretch of varying arithmetic, loads and stores within one block. Its code is one loop over the batch,
//! eight lanes at a time, that keeps values in vector registers where the interpreter passes each through the frame. It has
//! the interpreter's frame and gives its bits, so either can go on where the other stopped. It reports no faults: from the
//! first vector that has one, the interpreter does the region's work.
//!
//! - `cut` finds the regions, and `groups` joins their accesses.
//! - `translate` makes a `graph` of each, with the help of `operations` and `lanes`.
//! - `emit` and `accesses` write that as `x86` code, which follows the `abi`.
//! - `step` is the instruction that calls it.

mod abi;
mod accesses;
mod bits;
mod cut;
mod emit;
mod graph;
mod groups;
mod lanes;
mod opcodes;
mod operations;
mod step;
mod translate;
mod x86;

use lanescope_ir::Type;

use self::groups::{Constants, Window};
use self::translate::Stretch;
use self::x86::Assembler;
pub(crate) use self::x86::VECTOR_LANES;
use crate::Kernel;
use crate::code::Inst;
use crate::vector::{Executable, Isa, Reg};

/// When a kernel is compiled to the host's machine code. That changes no result, and happens only on x86-64 with AVX2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Native {
    #[default]
    WhenHot,
    Always,
    Never,
}

impl Native {
    /// The steps that each batch interprets first. Those of all batches take about as long as compiling does. No clock or
    /// thread has a say, since the two ways may differ in the payload of a NaN.
    pub(crate) fn warm_up(self, instructions: usize, batches: u64) -> u64 {
        const STEPS_TO_START: u64 = 16_000;
        const STEPS_PER_INSTRUCTION: u64 = 64;
        let (instructions, batches) = (instructions as u64, batches.max(1));
        let share = (STEPS_TO_START + STEPS_PER_INSTRUCTION * instructions) / batches;
        match self {
            // A batch that has no loop runs each instruction once.
            Self::WhenHot if share > instructions => share,
            Self::WhenHot | Self::Always => 0,
            Self::Never => u64::MAX,
        }
    }
}

pub(crate) struct NativeCode {
    /// The kernel's instructions, with the first of each region replaced by its call.
    pub insts: Vec<Inst>,
    regions: Vec<Region>,
    executable: Executable,
}

struct Region {
    entry: usize,
    windows: Vec<Window>,
    outputs: Vec<(Reg, Type)>,
}

/// Gives `None` if the processor or the system runs no such code.
pub(crate) fn compile(kernel: &Kernel) -> Option<NativeCode> {
    let isa = Isa::new(kernel.settings.vector_path).filter(|isa| isa.has_avx2())?;
    let (code, mut asm, mut regions) = (&kernel.code, Assembler::default(), Vec::new());
    let mut insts = code.insts.clone();
    for function in code.functions.values() {
        let constants: Constants = function.constants.iter().copied().collect();
        for run in &function.runs {
            for (range, members) in cut::regions(&code.insts[run.start..], &run.meanings, &constants) {
                let (start, steps) = (run.start + range.start, range.len());
                let insts_of_region = &code.insts[start..][..steps];
                let stretch = Stretch {
                    insts: insts_of_region,
                    meanings: &run.meanings[range],
                    members: &members,
                    constants: &constants,
                };
                if let Some(region) = region(&mut asm, stretch, kernel.geometry.groups_per_team > 1) {
                    let (handler, immediates) = (isa.rare_handler::<step::CallRegion>(), [regions.len() as u32, 0]);
                    insts[start] = Inst { handler, immediates, steps: steps as u16, ..insts[start] };
                    regions.push(region);
                }
            }
        }
    }
    Some(NativeCode { insts, regions, executable: Executable::new(&asm.finish())? })
}

fn region(asm: &mut Assembler, stretch: Stretch, has_several_workgroups: bool) -> Option<Region> {
    let (groups, windows) = groups::gather(stretch.members.iter().flatten().copied(), has_several_workgroups);
    let (graph, outputs) = translate::translate(stretch, &groups);
    Some(Region { entry: emit::emit(asm, &graph.finish(), &groups)?, windows, outputs })
}
