//! Atomics and fences. Lanes take their turns in order. A compare-exchange finds its expected value in its result.

use std::hint::black_box;
use std::sync::atomic::{Ordering, fence};

use lanescope_ir::Op;
use lanescope_ir::op::AtomicOp;
use lanescope_ir::scalar::{Lane, ScalarOp};
use lanescope_runner::Action;

use super::memory::{Index, next_window, origin};
use super::step;
use crate::code::{Inst, Site};
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK, LANES};
use crate::memory::Home;

step!(Atomic<T: Lane>(m, inst) {
    m.charge_lanes(m.active);
    for lane in m.active.lanes() {
        one_lane::<T>(m, inst, lane);
    }
});

step!(
    /// For 32 bits and a uniform base. Counting is common enough for a loop of its own.
    AtomicWords<I: Index>(m, inst) {
        m.charge_lanes(m.active);
        let site = m.context.kernel.code.site(inst.site);
        if let Some(Op::Atomic(AtomicOp::Update(ScalarOp::Add), ..)) = site.op {
            update::<I, true>(m, inst, |old, value, _| old.wrapping_add(value));
        } else {
            let (frame, result) = (m.frame, inst.result);
            update::<I, false>(m, inst, |old, value, lane| changed(site, old, value, frame.lane(result, lane)));
        }
    }
);

/// `change` gives what a lane makes of a word, with its value. No other thread sees shared memory, so there it is plain.
#[inline(always)]
fn update<I: Index, const IS_SUM: bool>(m: &mut Machine, inst: &Inst, change: impl Fn(u32, u32, usize) -> u32) {
    let (origin, frame, result, [_, index, bias, value]) = (origin(m, inst), m.frame, inst.result, inst.args);
    if let (Home::Device(memory), true) = (origin.allocation.home, I::IS_ABSENT) {
        // All lanes take their turns within one atomic, which spares a counter the traffic between cores.
        let mut seen = [0; LANES];
        let mut turn = |old, lane| {
            seen[lane] = old;
            change(old, frame.lane(value, lane), lane)
        };
        if memory.update(origin.offset, |first| m.active.lanes().fold(first, &mut turn)).is_some() {
            return m.active.lanes().for_each(|lane| frame.set_lane(result, lane, seen[lane]));
        }
    }
    let (is_ours_alone, mut pending) = (matches!(origin.allocation.home, Home::Shared(_)), m.chunks.0);
    while pending != 0 {
        let (chunks, window) = next_window::<u32>(m, inst, origin, &mut pending);
        for at in chunks {
            let (indices, values) =
                (I::chunk(frame, index, frame.uniform(bias), at).lanes, frame.any_chunk::<u32>(value, at));
            let values = black_box(&values);
            let turn = |old, lane: usize| change(old, values[lane], at * CHUNK + lane);
            let plain_turn = |old, lane| {
                let new = turn(old, lane);
                frame.set_lane(result, at * CHUNK + lane, old);
                new
            };
            if is_ours_alone && m.active.0[at] == u16::MAX && window.update_chunk(&indices, plain_turn) {
                continue;
            }
            let indices = black_box(indices);
            for lane in Bits(m.active.0[at]) {
                let (element, turn) = (window.element(indices[lane]), |old| turn(old, lane));
                let old = match (is_ours_alone, IS_SUM) {
                    (true, _) => element.update_plainly(turn),
                    (false, true) => element.fetch_add(values[lane]),
                    (false, false) => element.update(0, turn),
                };
                match old {
                    Some(old) => frame.set_lane(result, at * CHUNK + lane, old),
                    None => one_lane::<u32>(m, inst, at * CHUNK + lane),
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
pub(super) fn one_lane<T: Lane>(m: &mut Machine, inst: &Inst, lane: usize) {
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
