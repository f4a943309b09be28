//! Operations across the lanes of each subgroup. A subgroup is a run of a batch's lanes.

use std::hint::black_box;
use std::ops::Range;

use lanescope_ir::Op;
use lanescope_ir::op::{Shuffle as Kind, Span};
use lanescope_ir::scalar::{Lane, Operation, Visitor, apply_to_bits};

use super::step;
use crate::code::{Inst, Site};
use crate::log::Fault;
use crate::machine::Machine;

use crate::mask::CHUNK;
use crate::vector::{Frame, Handler, Reg, chunk};

/// The subgroups that have an active lane, each with the set of those.
#[inline(always)]
pub(crate) fn active_subgroups<'m>(m: &'m Machine) -> impl Iterator<Item = (Range<usize>, u128)> + 'm {
    m.seats.subgroups.iter().map(|lanes| (lanes.clone(), m.active.within(lanes))).filter(|&(_, active)| active != 0)
}

#[inline(always)]
fn fill<T: Lane>(frame: Frame, result: Reg, lanes: Range<usize>, value: T) {
    if result.is_uniform() {
        return frame.set_uniform(result, value);
    }
    for lane in lanes {
        frame.set_lane(result, lane, value);
    }
}

step!(
    /// The first immediate is the word.
    Ballot(m, inst) {
        let holds = m.frame.mask(inst.args[0]);
        for (lanes, active) in active_subgroups(m) {
            let word = ((holds.within(&lanes) & active) >> (32 * inst.immediates[0])) as u32;
            fill(m.frame, inst.result, lanes, word);
        }
    }
);

step!(First<T: Lane>(m, inst) {
    for (lanes, active) in active_subgroups(m) {
        let value = m.frame.lane::<T>(inst.args[0], lanes.start + active.trailing_zeros() as usize);
        fill(m.frame, inst.result, lanes, value);
    }
});

step!(
    /// A lane whose source is not active gets zero. That is reported unless the first immediate is set.
    Shuffle<T: Lane>(m, inst) {
        match m.context.kernel.code.site(inst.site).op {
            Some(Op::Shuffle(Kind::Xor)) => shuffle::<T>(m, inst, |own, operand| own ^ operand),
            Some(Op::Shuffle(Kind::Up)) => shuffle::<T>(m, inst, u32::wrapping_sub),
            Some(Op::Shuffle(Kind::Down)) => shuffle::<T>(m, inst, |own, operand| own + operand),
            _ => shuffle::<T>(m, inst, |_, operand| operand),
        }
    }
);

#[inline(always)]
fn shuffle<T: Lane>(m: &mut Machine, inst: &Inst, source_of: impl Fn(u32, u32) -> u32) {
    let (frame, result, [value, operand, ..]) = (m.frame, inst.result, inst.args);
    let size = m.context.kernel.program.interface.subgroup_size;
    // Bounding the operand changes no outcome, and keeps a sum or difference from wrapping into range.
    let source = |own: u32, operand: u32| {
        let source = source_of(own, operand.min(2 * size));
        if source < size { source } else { own }
    };
    if !(m.seats.whole_subgroups && m.active == m.present) {
        return shuffle_among_some::<T>(m, inst, &source);
    }
    for at in m.chunks.clone() {
        let operands = frame.any_chunk::<u32>(operand, at);
        let local_indices = &m.seats.local[3][at * CHUNK..][..CHUNK];
        let distances = chunk!(|lane| {
            let own = local_indices[lane] & (size - 1);
            source(own, operands[lane]).wrapping_sub(own)
        });
        for (lane, &distance) in (at * CHUNK..).zip(black_box(&distances)) {
            frame.set_lane(result, lane, frame.lane::<T>(value, lane.wrapping_add(distance as usize)));
        }
    }
}

#[inline(never)]
fn shuffle_among_some<T: Lane>(m: &mut Machine, inst: &Inst, source_of: &dyn Fn(u32, u32) -> u32) {
    let (frame, result, [value, operand, ..]) = (m.frame, inst.result, inst.args);
    let mut starved = Vec::new();
    for (lanes, active) in active_subgroups(m) {
        for lane in lanes.clone().filter(|lane| active >> (lane - lanes.start) & 1 != 0) {
            let source = source_of((lane - lanes.start) as u32, frame.lane(operand, lane)) as usize;
            let is_active = active >> source & 1 != 0;
            frame.set_lane(
                result,
                lane,
                if is_active { frame.lane(value, lanes.start + source) } else { T::default() },
            );
            if !is_active && m.context.checker.is_some() && inst.immediates[0] == 0 {
                starved.push((lane, Fault::InactiveLane { source, is_empty: source >= lanes.len() }));
            }
        }
    }
    for (lane, fault) in starved {
        m.report(inst.site, lane, fault);
    }
}

/// Picks a step with the operation compiled in, for the common 32-bit ones.
pub(crate) struct CombineChoice;

impl Visitor for CombineChoice {
    type Output = Option<Handler>;

    fn visit<O: Operation>(self) -> Option<Handler> {
        if const { !O::BY_LANE && O::A::BITS == 32 && O::B::BITS == 32 && O::C::BITS == 0 && O::R::BITS == 32 } {
            Some(Handler::scalar::<CombineWords<O>>())
        } else {
            None
        }
    }
}

/// Writes the running totals of a run of lanes from one register to another.
type Scan = fn(Frame, &Inst, Range<usize>);

step!(CombineWords<O: Operation>(m, inst) {
    combine::<u32>(m, inst, Some(|frame, inst, lanes| {
        let mut total = frame.lane::<u32>(inst.args[0], lanes.start);
        frame.set_lane(inst.result, lanes.start, total);
        for lane in lanes.start + 1..lanes.end {
            total = apply_to_bits::<O>(total.into(), frame.lane::<u32>(inst.args[0], lane).into(), 0) as u32;
            frame.set_lane(inst.result, lane, total);
        }
    }));
});

step!(Combine<T: Lane>(m, inst) {
    combine::<T>(m, inst, None);
});

/// Combines from the lowest lane up. The identity is only ever a result, never an operand, since adding a zero would
/// change the sign of a negative one.
#[inline(never)]
fn combine<T: Lane>(m: &Machine, inst: &Inst, quick: Option<Scan>) {
    let &Site { op: Some(Op::Combine(_, span)), operation: Some(operation), .. } =
        m.context.kernel.code.site(inst.site)
    else {
        unreachable!("the site is this combination's")
    };
    let (frame, result, value) = (m.frame, inst.result, inst.args[0]);
    let cluster =
        if let Span::Cluster(size) = span { size.into() } else { m.context.kernel.geometry.grid.subgroup_size };
    for (subgroup, active) in active_subgroups(m) {
        let quick = quick.filter(|_| active == u128::MAX >> (128 - subgroup.len()));
        for start in subgroup.clone().step_by(cluster) {
            let lanes = start..subgroup.end.min(start + cluster);
            let identity = frame.uniform::<T>(inst.args[1]);
            if let Some(scan) = quick {
                scan(frame, inst, lanes.clone());
            } else {
                // An inactive lane repeats the total so far.
                let mut total = None;
                for lane in lanes.clone() {
                    if m.active.has(lane) {
                        let own = frame.lane::<T>(value, lane).to_bits();
                        total = Some(total.map_or(own, |total| operation(total, own, 0)));
                    }
                    frame.set_lane(result, lane, total.map_or(identity, T::from_bits));
                }
            }
            match span {
                Span::Inclusive => {}
                Span::Cluster(_) => fill(frame, result, lanes.clone(), frame.lane::<T>(result, lanes.end - 1)),
                Span::Exclusive => {
                    lanes.fold(identity, |before, lane| {
                        let own = frame.lane(result, lane);
                        frame.set_lane(result, lane, before);
                        own
                    });
                }
            }
        }
    }
}
