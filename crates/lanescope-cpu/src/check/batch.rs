//! Checks all lanes of an access at once, if they lie within one allocation that is not private.

use std::hint::black_box;

use lanescope_ir::scalar::Lane;
use lanescope_ir::{Op, pointer};
use lanescope_runner::{Accesses, Action};

use super::Checker;
use super::steps::Access;
use crate::code::Inst;
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK, CHUNKS, LANES};
use crate::memory::Home;
use crate::steps::address::Target;
use crate::steps::atomic;
use crate::steps::memory::{Index, next_window, operands};
use crate::vector::{Reg, chunk, pack};

/// The active lanes, and the offset that each accesses.
pub(super) struct Batch {
    count: usize,
    lanes: [u8; LANES],
    offsets: [u32; LANES],
}

impl Default for Batch {
    fn default() -> Self {
        Self { count: 0, lanes: [0; LANES], offsets: [0; LANES] }
    }
}

impl Checker {
    /// Returns whether it has done so.
    #[inline(always)]
    pub(super) fn check_batch<T: Lane, I: Index>(&mut self, m: &mut Machine, inst: &Inst) -> bool {
        let (origin, index, bias) = operands::<I>(m, inst);
        let Some(action) = self.batch_action(m, inst).filter(|_| !matches!(origin.allocation.home, Home::Private(_)))
        else {
            return false;
        };
        // A checked machine has one workgroup, so one window serves all chunks.
        let mut pending = m.chunks.0;
        let (chunks, window) = next_window::<T>(m, inst, origin, &mut pending);
        let (batch, mut count, scale) = (&mut self.batch, 0, inst.immediates[0].max(1));
        for at in chunks {
            let (indices, active) = (I::chunk(m.frame, index, bias, at).lanes, m.active.0[at]);
            if active & !window.holds(&indices) != 0 {
                return false;
            }
            let offsets = chunk!(|lane| indices[lane].wrapping_mul(scale).wrapping_add(origin.offset as u32));
            if active == u16::MAX {
                batch.offsets[count..][..CHUNK].copy_from_slice(&offsets);
                batch.lanes[count..][..CHUNK].copy_from_slice(&LANE_NUMBERS[at]);
                count += CHUNK;
                continue;
            }
            let offsets = black_box(offsets);
            for lane in Bits(active) {
                (batch.offsets[count], batch.lanes[count]) = (offsets[lane], LANE_NUMBERS[at][lane]);
                count += 1;
            }
        }
        batch.count = count;
        if !inst.result.is_uniform() {
            m.chunks.clone().for_each(|at| m.frame.set_chunk(inst.result, at, [0u64; CHUNK]));
        }
        self.judge_batch(m, inst, action, origin, size_of::<T>());
        true
    }

    /// Atomics that may order other accesses, and stores of values that were never written, need each lane on its own.
    #[inline(always)]
    fn batch_action(&self, m: &Machine, inst: &Inst) -> Option<Action> {
        let is_tainted = |at| {
            let taints = m.frame.any_chunk::<u64>(inst.args[3], at);
            pack(chunk!(|lane| taints[lane] != 0)) & m.active.0[at] != 0
        };
        match m.context.kernel.code.site(inst.site).op? {
            Op::Load(_) => Some(Action::Read),
            Op::Atomic(op, _, ordering) => {
                (!ordering.release && self.order.has_no_releases()).then(|| atomic::action(op))
            }
            _ => (inst.args[3] == Reg::ZERO || !m.chunks.clone().any(is_tainted)).then_some(Action::Write),
        }
    }

    #[inline(never)]
    fn judge_batch(&mut self, m: &mut Machine, inst: &Inst, action: Action, origin: Target, bytes: usize) {
        let (Batch { count, lanes, offsets }, mut notable) = (&self.batch, Vec::new());
        let number = pointer::allocation(m.frame.lane(inst.args[0], lanes[0].into()));
        let first = self.order.record(inst.site.0, m.seats.members[0].local_index);
        let all = Accesses { first, bytes, lanes: &lanes[..*count], offsets: &offsets[..*count] };
        self.shadows[number as usize].access_all(&mut self.order, action, all, &mut notable);
        for (position, verdict) in notable {
            let (lane, offset) = (self.batch.lanes[position].into(), self.batch.offsets[position].into());
            let access = Access { site: inst.site, lane, number, target: Target { offset, ..origin }, bytes };
            access.report_race(m, action, verdict);
            match m.context.kernel.code.site(inst.site).op {
                _ if !verdict.unwritten => {}
                Some(Op::Atomic(op, ..)) => access.report_unwritten(m, op),
                Some(Op::Load(_)) if !inst.result.is_uniform() => {
                    let taint = self.blames.taint(inst.site, origin.allocation.owner, Some(offset));
                    m.frame.set_lane(inst.result, lane, taint);
                }
                _ => {}
            }
        }
    }
}

static LANE_NUMBERS: [[u8; CHUNK]; CHUNKS] = {
    let (mut numbers, mut lane) = ([[0; CHUNK]; CHUNKS], 0);
    while lane < LANES {
        numbers[lane / CHUNK][lane % CHUNK] = lane as u8;
        lane += 1;
    }
    numbers
};
