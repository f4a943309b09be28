//! The instruction that stands for a region.

use lanescope_ir::pointer;

use super::groups::Window;
use super::{NativeCode, Region};
use crate::machine::Machine;
use crate::mask::Mask;
use crate::memory::Home;
use crate::steps::step;
use crate::vector::{RawWindow, RegisterStack};

step!(
    /// The first immediate is the region's number.
    CallRegion(m, inst, next) {
        let Some(NativeCode { regions, executable, .. }) = m.context.kernel.native_code() else {
            unreachable!("this instruction is part of that code")
        };
        let (region, end) = (&regions[inst.immediates[0] as usize], next - 1 + usize::from(inst.steps));
        let windows = region.windows.iter().map(#[inline(always)] |window| look_up(m, window));
        let unfinished = executable.call(region.entry, m, windows);
        if unfinished != 0 {
            interpret(m, region, next - 1..end, Mask::of_vectors(unfinished));
        }
        end
    }
);

#[inline(always)]
fn look_up(m: &Machine, window: &Window) -> Option<RawWindow> {
    let base = m.frame.uniform(window.base);
    let allocation = m.allocation(base);
    let memory = match (allocation.home, window.is_shared) {
        (Home::Device(memory), false) => memory,
        (Home::Shared(start), true) => m.shared_region(start, allocation.size, 0),
        _ => return None,
    };
    let offset = pointer::offset(base) + i64::from(window.displacement);
    memory.raw_window(offset, window.bounds).biased(m.frame.uniform(window.bias))
}

/// Steps write whole chunks and masks, so the results of the other lanes are put aside meanwhile.
#[cold]
fn interpret(m: &mut Machine, region: &Region, insts: std::ops::Range<usize>, lanes: Mask) {
    let (active, mut stack) = (m.active, RegisterStack::default());
    let finished = active & !lanes;
    let outputs = if finished.is_empty() { &[] } else { &region.outputs[..] };
    let aside = stack.frame(0, outputs.iter().map(|(reg, _)| reg.offset() + 1).max().unwrap_or(0));
    for &(reg, ty) in outputs {
        aside.blend_typed(ty, reg, m.frame, reg, &finished);
    }
    m.activate(active & lanes);
    for inst in &m.context.kernel.code.insts[insts] {
        inst.handler.call(m, inst, 0);
    }
    m.activate(active);
    for &(reg, ty) in outputs {
        m.frame.blend_typed(ty, reg, aside, reg, &finished);
    }
}
