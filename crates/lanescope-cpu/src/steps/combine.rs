//! Reductions and scans within each subgroup.
//!
//! They combine from the lowest lane up. The identity is only ever a result, never an operand, since adding a zero would
//! change the sign of a negative one.

use lanescope_ir::Op;
use lanescope_ir::op::Span;
use lanescope_ir::scalar::{Lane, Operation, Visitor};

use super::step;
use super::subgroup::{active_subgroups, fill, fill_runs, is_converged};
use crate::code::{Inst, Site};
use crate::machine::Machine;
use crate::mask::{CHUNK, LANES};
use crate::vector::{Handler, Isa};

/// One total waits for the one before, so this many runs of lanes are combined side by side.
const ABREAST: usize = 4;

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
    let (frame, result, value) = (m.frame, inst.result, inst.args[0]);
    if value.is_uniform() || !size.is_power_of_two() || size > m.context.kernel.geometry.grid.subgroup_size || !is_converged(m) {
        return Combine::<u32>::run(m, inst, next);
    }
    let word = |lane: usize| u64::from(frame.lane::<u32>(value.assume_varying(), lane));
    let join = |total: u64, lane: usize| O::quick(Lane::from_bits(total), Lane::from_bits(word(lane)), Lane::from_bits(0)).to_bits();
    let (first, end) = (m.chunks.0.trailing_zeros() as usize * CHUNK, LANES - m.chunks.0.leading_zeros() as usize * CHUNK);
    // An exclusive scan is an inclusive one that is written one lane further on.
    let shift = usize::from(span == Span::Exclusive);
    for start in (first..end).step_by(ABREAST * size) {
        let starts: [usize; ABREAST] = std::array::from_fn(|run| start + run * size);
        let mut totals = starts.map(word);
        if let Span::Cluster(_) = span {
            for offset in 1..size {
                for run in 0..ABREAST {
                    totals[run] = join(totals[run], starts[run] + offset);
                }
            }
            for run in 0..ABREAST {
                frame.set_lane(result, starts[run], totals[run] as u32);
            }
            continue;
        }
        for start in starts {
            frame.set_lane(result, start, frame.uniform::<u32>(inst.args[1]));
        }
        for offset in shift..size {
            for run in 0..ABREAST {
                frame.set_lane(result, starts[run] + offset, totals[run] as u32);
                totals[run] = join(totals[run], starts[run] + offset + 1 - shift);
            }
        }
    }
    if let Span::Cluster(_) = span {
        fill_runs(m, result, size, #[inline(always)] |first| frame.lane::<u32>(result, first));
    }
    next
});

step!(Combine<T: Lane>(m, inst) {
    combine::<T>(m, inst);
});

#[inline(never)]
fn combine<T: Lane>(m: &Machine, inst: &Inst) {
    let site = m.context.kernel.code.site(inst.site);
    let ((span, size), Some(operation)) = (runs(m, site), site.operation) else { unreachable!("a combination has one") };
    let (frame, result, value, identity) = (m.frame, inst.result, inst.args[0], m.frame.uniform::<T>(inst.args[1]));
    for (subgroup, _) in active_subgroups(m) {
        for start in subgroup.clone().step_by(size) {
            let (lanes, mut total) = (start..subgroup.end.min(start + size), None);
            for lane in lanes.clone().filter(|&lane| m.active.has(lane)) {
                let own = frame.lane::<T>(value, lane).to_bits();
                let before = total.replace(total.map_or(own, |total| operation(total, own, 0)));
                frame.set_lane(result, lane, if span == Span::Exclusive { before } else { total }.map_or(identity, T::from_bits));
            }
            if let (Span::Cluster(_), Some(total)) = (span, total) {
                fill(frame, result, lanes, T::from_bits(total));
            }
        }
    }
}
