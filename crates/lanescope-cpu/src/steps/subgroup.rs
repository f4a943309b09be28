//! What operations across lanes share, and the votes. A subgroup is a run of a batch's lanes.
//!
//! Where all subgroups are whole, each starts at a multiple of their size, which is a power of two. The quick ways need that.

use std::ops::Range;

use lanescope_ir::scalar::Lane;

use super::step;
use crate::machine::Machine;
use crate::mask::CHUNK;
use crate::vector::{Frame, Reg};

/// The subgroups that have an active lane, each with the set of those.
#[inline(always)]
pub(crate) fn active_subgroups<'m>(m: &'m Machine) -> impl Iterator<Item = (Range<usize>, u128)> + 'm {
    m.seats.subgroups.iter().map(|lanes| (lanes.clone(), m.active.within(lanes))).filter(|&(_, active)| active != 0)
}

/// Whether every subgroup is whole, and has either all of its lanes active or none.
#[inline(always)]
pub(super) fn is_converged(m: &Machine) -> bool {
    let is_whole = |(lanes, active): (Range<usize>, u128)| active == u128::MAX >> (128 - lanes.len());
    m.seats.whole_subgroups && (m.active == m.present || active_subgroups(m).all(is_whole))
}

#[inline(always)]
pub(super) fn subgroup_size(m: &Machine) -> usize {
    m.context.kernel.program.interface.subgroup_size as usize
}

#[inline(always)]
pub(super) fn fill<T: Lane>(frame: Frame, result: Reg, lanes: Range<usize>, value: T) {
    if result.is_uniform() {
        return frame.set_uniform(result, value);
    }
    for lane in lanes {
        frame.set_lane(result, lane, value);
    }
}

/// Gives each run of `size` lanes the value that a function makes of its first lane's number.
#[inline(always)]
pub(super) fn fill_runs<T: Lane>(m: &Machine, result: Reg, size: usize, value: impl Fn(usize) -> T) {
    let frame = m.frame;
    if size >= CHUNK {
        for at in m.chunks.clone() {
            frame.set_chunk(result, at, [value((at * CHUNK) & !(size - 1)); CHUNK]);
        }
        return;
    }
    for first in m.chunks.clone().flat_map(|at| (at * CHUNK..(at + 1) * CHUNK).step_by(size)) {
        fill(frame, result, first..first + size, value(first));
    }
}

step!(
    /// The first immediate is the word.
    Ballot(m, inst, next) {
        let (holds, word, size) = (m.frame.mask(inst.args[0]) & m.active, inst.immediates[0] as usize, subgroup_size(m));
        if m.seats.whole_subgroups && !inst.result.is_uniform() {
            let (words, lanes): ([u32; 8], _) = (bytemuck::cast(holds.0), u32::MAX >> 32usize.saturating_sub(size));
            fill_runs(m, inst.result, size, #[inline(always)] |first| words[(first / 32 + word) % 8] >> (first % 32) & lanes);
            return next;
        }
        for (lanes, _) in active_subgroups(m) {
            fill(m.frame, inst.result, lanes.clone(), (holds.within(&lanes) >> (32 * word)) as u32);
        }
        next
    }
);

step!(First<T: Lane>(m, inst, next) {
    let (frame, value) = (m.frame, inst.args[0]);
    if !inst.result.is_uniform() && is_converged(m) {
        fill_runs(m, inst.result, subgroup_size(m), #[inline(always)] |first| frame.lane::<T>(value, first));
        return next;
    }
    for (lanes, active) in active_subgroups(m) {
        let first = frame.lane::<T>(value, lanes.start + active.trailing_zeros() as usize);
        fill(frame, inst.result, lanes, first);
    }
    next
});
