//! Atomics and fences. Lanes take their turns in order. A compare-exchange finds its expected value in its result.

use std::hint::black_box;
use std::sync::atomic::{Ordering, fence};

use lanescope_ir::Op;
use lanescope_ir::op::AtomicOp;
use lanescope_ir::scalar::Lane;
use lanescope_runner::Action;

use super::memory::{Index, next_window, origin};
use super::step;
use crate::code::Inst;
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK};
use crate::memory::Home;

step!(Atomic<T: Lane>(m, inst) {
    m.charge_lanes(m.active);
    for lane in m.active.lanes() {
        one_lane::<T>(m, inst, lane);
    }
});

step!(
    /// Counting is common enough for a loop of its own. No other thread sees shared memory, so there it is plain.
    AtomicAdd<I: Index>(m, inst) {
        m.charge_lanes(m.active);
        let origin = origin(m, inst);
        let is_ours_alone = matches!(origin.allocation.home, Home::Shared(_));
        let (frame, result, [_, index, _, value], bias) = (m.frame, inst.result, inst.args, m.frame.uniform(inst.args[2]));
        let mut pending = m.chunks.0;
        while pending != 0 {
            let (chunks, window) = next_window::<u32>(m, inst, origin, &mut pending);
            for at in chunks {
                let (indices, values) = (I::chunk(frame, index, bias, at), frame.any_chunk::<u32>(value, at));
                if is_ours_alone && m.active.0[at] == u16::MAX && window.add_chunk(&indices, values, frame, result, at) {
                    continue;
                }
                let (indices, values) = black_box((indices.lanes, values));
                for lane in Bits(m.active.0[at]) {
                    let (index, value) = (indices[lane], values[lane]);
                    let add_plainly = || window.read(index).filter(|old| window.write(index, old.wrapping_add(value)).is_some());
                    if let Some(old) = if is_ours_alone { add_plainly() } else { window.fetch_add(index, value) } {
                        frame.set_lane(result, at * CHUNK + lane, old);
                    } else {
                        one_lane::<u32>(m, inst, at * CHUNK + lane);
                    }
                }
            }
        }
    }
);

#[inline(never)]
fn one_lane<T: Lane>(m: &mut Machine, inst: &Inst, lane: usize) {
    let site = m.context.kernel.code.site(inst.site);
    let Some(Op::Atomic(op, ..)) = site.op else { unreachable!("the site is this atomic's") };
    let (value, expected) = (m.frame.lane::<T>(inst.args[3], lane), m.frame.lane::<T>(inst.result, lane));
    let change = |old: T| match op {
        AtomicOp::Load => None,
        AtomicOp::Store | AtomicOp::Exchange => Some(value),
        AtomicOp::CompareExchange => (old.to_bits() == expected.to_bits()).then_some(value),
        AtomicOp::Update(_) => {
            site.operation.map(|operation| T::from_bits(operation(old.to_bits(), value.to_bits(), 0)))
        }
    };
    let target = m.target(inst, lane);
    let old = match target.allocation.home {
        Home::Device(region) => region.update(target.offset, change),
        _ => m.read(target, lane).inspect(|&old| {
            change(old).and_then(|new| m.write(target, lane, new));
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
