//! What a function costs.

use crate::code::{Function, Shader};
use crate::isa::{File, Instruction, Opcode, Operand};

/// The threads that one core can hold, by the 16-bit registers that each may use. From Mesa's driver.
const OCCUPANCY: [(usize, u32); 10] = [
    (104, 1024),
    (112, 896),
    (128, 832),
    (136, 768),
    (144, 704),
    (160, 640),
    (184, 576),
    (208, 512),
    (232, 448),
    (256, 384),
];

/// Those of one function, without the functions that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    pub instructions: usize,
    pub bytes: usize,
    /// The highest 32-bit register, plus one.
    pub registers: usize,
    /// The most that it claims for each thread.
    pub stack_bytes: u64,
    pub threads_per_core: u32,
}

impl Stats {
    pub fn of(shader: &Shader, function: &Function) -> Self {
        let (mut instructions, mut halves, mut claimed, mut deepest) = (0, 0, 0i64, 0);
        for instruction in shader.rows(function.range.clone()).filter_map(|row| row.instruction()) {
            instructions += 1;
            halves = halves.max(halves_used(instruction));
            // A function with several ways out releases its frame on each.
            claimed = (claimed + i64::from(instruction.stack_claim().unwrap_or(0))).max(0);
            deepest = deepest.max(claimed);
        }
        Self {
            instructions,
            bytes: function.range.len(),
            registers: halves.div_ceil(2),
            stack_bytes: 4 * deepest as u64,
            threads_per_core: threads_per_core(halves),
        }
    }
}

pub(crate) fn threads_per_core(halves: usize) -> u32 {
    OCCUPANCY[OCCUPANCY.partition_point(|&(most, _)| most < halves)].1
}

/// What each thread may use if one core is to hold so many.
pub(crate) fn most_halves(threads: u32) -> usize {
    OCCUPANCY[OCCUPANCY.partition_point(|&(_, held)| held >= threads).saturating_sub(1)].0
}

/// The highest 16-bit register, plus one.
fn halves_used(instruction: Instruction) -> usize {
    const THROUGH_LINK_REGISTER: usize = 4;
    let named = instruction.operands().map(|operand| match operand {
        Operand::Registers(registers) if registers.file == File::General => registers.halves().end,
        Operand::DepthAndOffset(first) => usize::from(first) + 3,
        _ => 0,
    });
    let implied =
        if matches!(instruction.opcode(), Opcode::Call | Opcode::CallRegister) { THROUGH_LINK_REGISTER } else { 0 };
    named.fold(implied, usize::max).min(File::General.halves())
}
