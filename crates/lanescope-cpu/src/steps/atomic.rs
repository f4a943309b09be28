//! Atomics and fences. Lanes take their turns in order. A compare-exchange finds its expected value in its result.

use std::sync::atomic::{Ordering, fence};

use lanescope_ir::Op;
use lanescope_ir::op::AtomicOp;
use lanescope_ir::scalar::Lane;

use super::memory::{Index, Windows};
use super::step;
use crate::code::Inst;
use crate::log::Action;
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK};
use crate::memory::Home;

step!(Atomic<T: Lane>(m, inst) {
    for lane in m.active.lanes() {
        one_lane::<T>(m, inst, lane);
    }
});

step!(
    /// Counting in shared memory, which no other thread sees, is common enough for a loop of its own.
    AtomicAdd<I: Index>(m, inst, next) {
        let Ok(mut windows @ Windows { is_shared: true, .. }) = Windows::<u32>::new::<I>(m, inst) else {
            return <Atomic<u32> as crate::vector::Step>::run(m, inst, next);
        };
        let (frame, operands) = (m.frame, *inst);
        for chunk in m.chunks.clone() {
            let (window, indices) = (windows.at::<I>(m, inst, chunk), I::chunk(frame, &operands, chunk));
            let values = frame.any_chunk::<u32>(operands.args[3], chunk);
            for lane in Bits(m.active.0[chunk]) {
                if let Some(old) = window.read(indices[lane]) {
                    window.write(indices[lane], old.wrapping_add(values[lane]));
                    frame.set_lane(operands.result, chunk * CHUNK + lane, old);
                } else {
                    one_lane::<u32>(m, inst, chunk * CHUNK + lane);
                }
            }
        }
        next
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
