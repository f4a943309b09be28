//! Reductions and scans within each subgroup.
//!
//! They combine from the lowest lane up. The identity is only ever a result, never an operand, since adding a zero would
//! change the sign of a negative one.

use lanescope_ir::Op;
use lanescope_ir::op::Span;
use lanescope_ir::scalar::{Lane, Operation, Visitor};

use super::step;
use super::subgroup::{active_subgroups, fill, fill_runs, is_converged, subgroup_size};
use crate::code::{Inst, Site};
use crate::machine::Machine;
use crate::mask::{CHUNK, LANES};
use crate::vector::{Handler, Isa};

/// One total waits for the one before, so this many runs of lanes are combined side by side.
const ABREAST: usize = 4;

/// Shorter runs go the general way.
const SHORTEST_RUN: usize = 4;

/// Picks a step with the operation compiled in, for the common 32-bit ones.
pub(crate) struct CombineChoice(pub Isa);

impl Visitor for CombineChoice {
    type Output = Option<Handler>;

    fn visit<O: Operation>(self) -> Option<Handler> {
        if const { !O::BY_LANE && O::A::BITS == 32 && O::B::BITS == 32 && O::C::BITS == 0 && O::R::BITS == 32 } {
            Some(self.0.rare_handler::<CombineWords<O>>())
        } else {
            None
        }
    }
}

/// The span of a combination, and how many lanes make one run of it.
#[inline(always)]
fn runs(m: &Machine, site: &Site) -> (Span, usize) {
    let Some(Op::Combine(_, span)) = site.op else { unreachable!("the site is this combination's") };
    (span, if let Span::Cluster(size) = span { size.into() } else { m.context.kernel.geometry.grid.subgroup_size })
}

step!(CombineWords<O: Operation>(m, inst, next) {
    let (span, size) = runs(m, m.context.kernel.code.site(inst.site));
    if inst.args[0].is_uniform() || !size.is_power_of_two() || !(SHORTEST_RUN..=subgroup_size(m)).contains(&size) || !is_converged(m) {
        return Combine::<u32>::run(m, inst, next);
    }
    if let Span::Cluster(_) = span {
        reduce::<O>(m, inst, size);
    } else {
        scan::<O>(m, inst, size, span == Span::Exclusive);
    }
    next
});

#[inline(always)]
fn join<O: Operation>(total: u32, word: u32) -> u32 {
    O::quick(Lane::from_bits(total.into()), Lane::from_bits(word.into()), Lane::from_bits(0)).to_bits() as u32
}

#[inline(always)]
fn reduce<O: Operation>(m: &Machine, inst: &Inst, size: usize) {
    let (frame, result, chunks) = (m.frame, inst.result, m.chunks.0);
    let word = |lane: usize| frame.lane::<u32>(inst.args[0].assume_varying(), lane);
    let lanes = chunks.trailing_zeros() as usize * CHUNK..LANES - chunks.leading_zeros() as usize * CHUNK;
    for start in lanes.step_by(ABREAST * size) {
        let starts: [usize; ABREAST] = std::array::from_fn(|run| start + run * size);
        let mut totals = starts.map(word);
        for offset in 1..size {
            for run in 0..ABREAST {
                totals[run] = join::<O>(totals[run], word(starts[run] + offset));
            }
        }
        for run in 0..ABREAST {
            frame.set_lane(result, starts[run], totals[run]);
        }
    }
    fill_runs(
        m,
        result,
        size,
        #[inline(always)]
        |first| frame.lane::<u32>(result, first),
    );
}

#[inline(always)]
fn scan<O: Operation>(m: &Machine, inst: &Inst, size: usize, is_exclusive: bool) {
    let (frame, result, value, identity) =
        (m.frame, inst.result, inst.args[0].assume_varying(), m.frame.uniform(inst.args[1]));
    let mut total = identity;
    for at in m.chunks.clone() {
        for offset in 0..CHUNK {
            let lane = at * CHUNK + offset;
            let (word, is_first) = (frame.lane(value, lane), offset % SHORTEST_RUN == 0 && lane & (size - 1) == 0);
            let before = if is_first { identity } else { total };
            total = if is_first { word } else { join::<O>(total, word) };
            frame.set_lane(result, lane, if is_exclusive { before } else { total });
        }
    }
}

step!(Combine<T: Lane>(m, inst) {
    combine::<T>(m, inst);
});

#[inline(never)]
fn combine<T: Lane>(m: &Machine, inst: &Inst) {
    let site = m.context.kernel.code.site(inst.site);
    let ((span, size), Some(operation)) = (runs(m, site), site.operation) else {
        unreachable!("a combination has one")
    };
    let (frame, result, value, identity) = (m.frame, inst.result, inst.args[0], m.frame.uniform::<T>(inst.args[1]));
    for (subgroup, _) in active_subgroups(m) {
        for start in subgroup.clone().step_by(size) {
            let (lanes, mut total) = (start..subgroup.end.min(start + size), None);
            for lane in lanes.clone().filter(|&lane| m.active.has(lane)) {
                let own = frame.lane::<T>(value, lane).to_bits();
                let before = total.replace(total.map_or(own, |total| operation(total, own, 0)));
                frame.set_lane(
                    result,
                    lane,
                    if span == Span::Exclusive { before } else { total }.map_or(identity, T::from_bits),
                );
            }
            if let (Span::Cluster(_), Some(total)) = (span, total) {
                fill(frame, result, lanes, T::from_bits(total));
            }
        }
    }
}
