//! Atomics and fences. Lanes take their turns in order. A compare-exchange finds its expected value in its result.

use std::sync::atomic::{Ordering, fence};

use lanescope_ir::Op;
use lanescope_ir::op::AtomicOp;
use lanescope_ir::scalar::{Lane, ScalarOp};
use lanescope_runner::Action;

use super::memory::{Index, next_window, origin};
use super::step;
use crate::code::{IndexKind, Inst, Site};
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK, CHUNKS, LANES};
use crate::memory::Home;

step!(Atomic<T: Lane>(m, inst) {
    m.charge_lanes(m.active);
    for lane in m.active.lanes() {
        one_lane::<T>(m, inst, lane);
    }
});

step!(
    /// For 32 bits and a uniform base. The common operations get a loop each.
    AtomicWords<I: Index>(m, inst) {
        m.charge_lanes(m.active);
        let (mut indices, bias) = ([[0; CHUNK]; CHUNKS], m.frame.uniform(inst.args[2]));
        for at in m.chunks.clone() {
            indices[at] = I::chunk(m.frame, inst.args[1], bias, at).lanes;
        }
        update_words(m, inst, &indices);
    }
);

type AllIndices = [[u32; CHUNK]; CHUNKS];

#[inline(never)]
fn update_words(m: &mut Machine, inst: &Inst, indices: &AllIndices) {
    let (frame, site) = (m.frame, m.context.kernel.code.site(inst.site));
    let (value, result) = (inst.args[3], inst.result);
    let operand = move |lane| frame.lane::<u32>(value, lane);
    match site.op {
        Some(Op::Atomic(AtomicOp::Update(ScalarOp::Add), ..)) => update(m, inst, indices, move |old, lane| old.wrapping_add(operand(lane))),
        Some(Op::Atomic(AtomicOp::Update(ScalarOp::UMax), ..)) => update(m, inst, indices, move |old, lane| old.max(operand(lane))),
        Some(Op::Atomic(AtomicOp::Update(ScalarOp::UMin), ..)) => update(m, inst, indices, move |old, lane| old.min(operand(lane))),
        Some(Op::Atomic(AtomicOp::Update(ScalarOp::Or), ..)) => update(m, inst, indices, move |old, lane| old | operand(lane)),
        _ => update(m, inst, indices, |old, lane| changed(site, old, operand(lane), frame.lane(result, lane))),
    }
}

/// `change` gives what a lane makes of a word. No other thread sees shared memory, so there it is plain.
#[inline(always)]
fn update(m: &mut Machine, inst: &Inst, indices: &AllIndices, change: impl Fn(u32, usize) -> u32) {
    let (origin, frame, result, mut pending) = (origin(m, inst), m.frame, inst.result, m.chunks.0);
    if let (Home::Device(memory), IndexKind::None) = (origin.allocation.home, inst.index) {
        // All lanes take their turns within one atomic, which spares a counter the traffic between cores.
        let mut seen = [0; LANES];
        let all = |first| m.active.lanes().fold(first, |old, lane| { seen[lane] = old; change(old, lane) });
        if memory.update(origin.offset, all).is_some() {
            return m.active.lanes().for_each(|lane| frame.set_lane(result, lane, seen[lane]));
        }
    }
    let is_ours_alone = matches!(origin.allocation.home, Home::Shared(_));
    while pending != 0 {
        let (chunks, window) = next_window::<u32>(m, inst, origin, &mut pending);
        for at in chunks {
            let mut lanes = m.active.0[at];
            if is_ours_alone && lanes == u16::MAX {
                for (position, &index) in indices[at].iter().enumerate() {
                    let (lane, Some(old)) = (at * CHUNK + position, window.read(index)) else { break };
                    window.write(index, change(old, lane));
                    frame.set_lane(result, lane, old);
                    lanes <<= 1;
                }
            }
            for position in Bits(lanes) {
                let (lane, element) = (at * CHUNK + position, window.element(indices[at][position]));
                let old = if is_ours_alone { element.update_plainly(|old| change(old, lane)) } else { element.update(0, |old| change(old, lane)) };
                match old {
                    Some(old) => frame.set_lane(result, lane, old),
                    None => one_lane::<u32>(m, inst, lane),
                }
            }
        }
    }
}

#[inline(always)]
fn changed<T: Lane>(site: &Site, old: T, value: T, expected: T) -> T {
    match (site.op, site.operation) {
        (_, Some(operation)) => T::from_bits(operation(old.to_bits(), value.to_bits(), 0)),
        (Some(Op::Atomic(AtomicOp::Load, ..)), _) => old,
        (Some(Op::Atomic(AtomicOp::CompareExchange, ..)), _) if old.to_bits() != expected.to_bits() => old,
        _ => value,
    }
}

#[inline(never)]
fn one_lane<T: Lane>(m: &mut Machine, inst: &Inst, lane: usize) {
    let site = m.context.kernel.code.site(inst.site);
    let Some(Op::Atomic(op, ..)) = site.op else { unreachable!("the site is this atomic's") };
    let (value, expected) = (m.frame.lane::<T>(inst.args[3], lane), m.frame.lane::<T>(inst.result, lane));
    let change = |old| changed(site, old, value, expected);
    let target = m.target(inst, lane);
    let old = match target.allocation.home {
        Home::Device(region) => region.update(target.offset, change),
        _ => m.read(target, lane).inspect(|&old| {
            m.write(target, lane, change(old));
        }),
    };
    if old.is_none() {
        m.out_of_bounds(inst, lane, action(op), target, size_of::<T>() as u64);
    }
    m.frame.set_lane(inst.result, lane, old.unwrap_or_default());
}

pub(crate) fn action(op: AtomicOp) -> Action {
    if op == AtomicOp::Load { Action::AtomicRead } else { Action::AtomicWrite }
}

step!(Fence(_m, _) {
    fence(Ordering::SeqCst);
});
