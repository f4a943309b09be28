//! The instructions of a checked run. Each check runs just before the access that it describes, and passes over lanes
//! that are out of bounds, which the access itself reports.

use std::cell::RefMut;

use lanescope_ir::function::SlotId;
use lanescope_ir::op::{AtomicOp, UNREAD};
use lanescope_ir::scalar::Lane;
use lanescope_ir::{Op, pointer};
use lanescope_runner::{Action, Record, Verdict};

use super::Checker;
use super::private::Contents;
use crate::code::{Inst, SiteId};
use crate::log::{Fault, Sighting};
use crate::machine::Machine;
use crate::mask::{Bits, CHUNK};
use crate::memory::{Home, Owner};
use crate::steps::address::{Target, address};
use crate::steps::memory::{Index, copy_operands};
use crate::steps::private::{WORD, position};
use crate::steps::subgroup::active_subgroups;
use crate::steps::{atomic, step};
use crate::vector::{chunk, pack};

/// What following one lane's acquire or release counts for.
const STEPS_TO_SYNCHRONIZE: u64 = 2;

fn checker<'a>(m: &Machine<'a>) -> RefMut<'a, Checker> {
    m.context.checker.expect("checks are compiled only for a checked run").borrow_mut()
}

/// One lane's access, which is in bounds.
#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    pub site: SiteId,
    pub lane: usize,
    /// The number of the target's allocation.
    pub number: u32,
    pub target: Target<'a>,
    pub bytes: usize,
}

impl Access<'_> {
    #[inline(always)]
    pub(super) fn report_race(self, m: &mut Machine, action: Action, verdict: Verdict) {
        if let Some((earlier, earlier_action)) = verdict.race {
            let (owner, offset) = (self.target.allocation.owner, self.target.offset);
            m.report(
                self.site,
                self.lane,
                Fault::Race { action, owner, offset, earlier: sighting(m, earlier), earlier_action },
            );
        }
    }

    /// For an atomic on bytes that were never written. An exchange is how older GLSL spells an atomic store.
    pub(super) fn report_unwritten(self, m: &mut Machine, op: AtomicOp) {
        if !matches!(op, AtomicOp::Store | AtomicOp::Exchange) {
            let Target { allocation, offset } = self.target;
            m.report(self.site, self.lane, Fault::Unwritten { owner: allocation.owner, offset: Some(offset) });
        }
    }
}

/// The accesses of the active lanes.
#[inline(always)]
fn for_each_access<'a>(
    m: &mut Machine<'a>,
    inst: &Inst,
    bytes: usize,
    mut check: impl FnMut(&mut Machine<'a>, Access<'a>) -> u64,
) {
    for lane in m.active.lanes() {
        let (base, offset) = address(m.frame, inst, lane);
        let target = Target { allocation: m.allocation(base), offset };
        let access = Access { site: inst.site, lane, number: pointer::allocation(base), target, bytes };
        let taint = if target.allocation.holds(offset, bytes as u64) { check(m, access) } else { 0 };
        if !inst.result.is_uniform() {
            m.frame.set_lane(inst.result, lane, taint);
        }
    }
}

step!(
    /// The result, if there is one, is a load's taint. The last argument is the taint of a value to store.
    CheckAccess<T: Lane, I: Index>(m, inst, next) {
        let checker = &mut *checker(m);
        m.charge_lanes(m.active);
        if !checker.check_batch::<T, I>(m, inst) {
            check_lanes::<T>(checker, m, inst);
        }
        // No other machine may get a turn between an atomic and its check.
        let access = &m.context.kernel.code.insts[next];
        access.handler.call(m, access, next + 1)
    }
);

#[inline(never)]
fn check_lanes<T: Lane>(checker: &mut Checker, m: &mut Machine, inst: &Inst) {
    match m.context.kernel.code.site(inst.site).op {
        Some(Op::Load(_)) => for_each_access(
            m,
            inst,
            size_of::<T>(),
            #[inline(always)]
            |m, access| match checker.read(m, access, Action::Read) {
                Contents::Written(taint) => taint,
                Contents::Unwritten => {
                    checker.blames.taint(access.site, access.target.allocation.owner, Some(access.target.offset))
                }
            },
        ),
        Some(Op::Atomic(op, _, ordering)) => for_each_access(
            m,
            inst,
            size_of::<T>(),
            #[inline(always)]
            |m, access| {
                checker.atomic(m, access, op, ordering);
                0
            },
        ),
        _ => for_each_access(
            m,
            inst,
            size_of::<T>(),
            #[inline(always)]
            |m, access| {
                let taint = m.frame.lane(inst.args[3], access.lane);
                if taint != 0 && !matches!(access.target.allocation.home, Home::Private(_)) {
                    checker.report_taint(m, inst.site, access.lane, taint);
                }
                checker.write(m, access, if taint == UNREAD { Contents::Unwritten } else { Contents::Written(taint) });
                0
            },
        ),
    }
}

impl Checker {
    /// Gives what the bytes hold. Atomic writes come here too, since they also need to know.
    #[inline(always)]
    fn read(&mut self, m: &mut Machine, access: Access, action: Action) -> Contents {
        let Home::Private(start) = access.target.allocation.home else {
            return if self.track(m, access, action) { Contents::Unwritten } else { Contents::Written(0) };
        };
        let start = start + access.target.offset as usize;
        if is_word(start, access.bytes) && m.private_shadow.is_clean_word(position(m.width(), start, access.lane)) {
            return Contents::Written(0);
        }
        let mut bytes =
            (start..start + access.bytes).map(|at| m.private_shadow.get(position(m.width(), at, access.lane)));
        bytes.find(|&contents| contents != Contents::Written(0)).unwrap_or(Contents::Written(0))
    }

    /// Only private memory remembers `contents`. Any other counts as written.
    #[inline(always)]
    fn write(&mut self, m: &mut Machine, access: Access, contents: Contents) {
        if let Home::Private(start) = access.target.allocation.home {
            let (start, width) = (start + access.target.offset as usize, m.width());
            if is_word(start, access.bytes) && contents == Contents::Written(0) {
                return m.private_shadow.set_clean_word(position(width, start, access.lane));
            }
            (start..start + access.bytes)
                .for_each(|at| m.private_shadow.set(position(width, at, access.lane), contents));
        } else {
            self.track(m, access, Action::Write);
        }
    }

    #[inline(always)]
    fn atomic(&mut self, m: &mut Machine, access: Access, op: AtomicOp, ordering: lanescope_ir::op::Order) {
        let Target { allocation, offset } = access.target;
        let local_index = m.seats.members[access.lane].local_index;
        let place = (access.number, offset, matches!(allocation.home, Home::Shared(_)));
        if ordering.acquire || ordering.release {
            m.steps += STEPS_TO_SYNCHRONIZE;
        }
        self.order.observe(local_index, place, op, ordering);
        let contents = self.read(m, access, atomic::action(op));
        if contents == Contents::Unwritten {
            access.report_unwritten(m, op);
        }
        if let Home::Private(_) = allocation.home {
            return self.write(m, access, Contents::Written(0));
        }
        self.order.publish(local_index, place, op, ordering);
    }

    /// Reports a race, and returns whether the bytes were unwritten.
    #[inline(always)]
    fn track(&mut self, m: &mut Machine, access: Access, action: Action) -> bool {
        let record = self.order.record(access.site.0, m.seats.members[access.lane].local_index);
        let shadow = &mut self.shadows[access.number as usize];
        let verdict = shadow.access(&mut self.order, record, action, access.target.offset as usize, access.bytes);
        access.report_race(m, action, verdict);
        verdict.unwritten
    }

    #[cold]
    fn report_taint(&self, m: &mut Machine, used_at: SiteId, lane: usize, taint: u64) {
        let (site, owner, offset) = self.blames.read(taint).unwrap_or((used_at, Owner::Nobody, None));
        m.report(site, lane, Fault::Unwritten { owner, offset });
    }
}

#[inline(always)]
fn is_word(offset: usize, bytes: usize) -> bool {
    bytes == WORD && offset.is_multiple_of(WORD)
}

fn sighting(m: &Machine, record: Record) -> Sighting {
    let (who, size) = (record.who as usize, m.context.kernel.geometry.invocations);
    Sighting { site: SiteId(record.site()), group: (who / size) as u64, local_index: who % size }
}

step!(
    /// A copy takes unwritten bytes along, such as a struct's padding, without using them.
    CheckCopy(m, inst) {
        let checker = &mut *checker(m);
        for lane in m.active.lanes() {
            let (sides, length) = copy_operands(m, inst, lane);
            if !sides.iter().all(|side| side.allocation.holds(side.offset, length)) {
                continue;
            }
            for at in 0..length as i64 {
                let [to, from] = [0, 1].map(|arg| Access {
                    site: inst.site,
                    lane,
                    number: pointer::allocation(m.frame.lane(inst.args[arg], lane)),
                    target: Target { offset: sides[arg].offset + at, ..sides[arg] },
                    bytes: 1,
                });
                let contents = checker.read(m, from, Action::Read);
                checker.write(m, to, contents);
            }
        }
    }
);

step!(
    /// The first immediate numbers the variable within its frame. No lane outside the active ones is in that call.
    Declare(m, inst, next) {
        let allocation = m.allocations[m.calls.last().map_or(0, |call| call.first_allocation) + inst.immediates[0] as usize];
        let Home::Private(start) = allocation.home else { return next };
        let positions = start * m.width()..(start + (allocation.size as usize).next_multiple_of(WORD)) * m.width();
        m.private_shadow.forget(positions.clone());
        m.charge(positions.len() as u64, next)
    }
);

step!(
    /// The first immediate is the variable.
    Blame(m, inst) {
        let owner = Owner::Slot(m.context.kernel.code.site(inst.site).function, SlotId::from_u32(inst.immediates[0]));
        let blamed = checker(m).blames.taint(inst.site, owner, None);
        for chunk in m.chunks.clone() {
            let taints = m.frame.any_chunk::<u64>(inst.args[0], chunk);
            m.frame.set_chunk(inst.result, chunk, chunk!(|lane| if taints[lane] == UNREAD { blamed } else { taints[lane] }));
        }
    }
);

step!(RequireClean(m, inst, next) {
    let mut any = [0; CHUNK];
    for chunk in m.chunks.clone() {
        let taints = m.frame.any_chunk::<u64>(inst.args[0], chunk);
        any = chunk!(|lane| any[lane] | taints[lane]);
    }
    if any == [0; CHUNK] {
        return next;
    }
    for chunk in m.chunks.clone() {
        let taints = m.frame.any_chunk::<u64>(inst.args[0], chunk);
        for lane in Bits(pack(chunk!(|lane| taints[lane] != 0)) & m.active.0[chunk]) {
            checker(m).report_taint(m, inst.site, chunk * CHUNK + lane, taints[lane]);
        }
    }
    next
});

step!(Fence(m, inst) {
    if let Some(Op::Fence(ordering)) = m.context.kernel.code.site(inst.site).op {
        let mut checker = checker(m);
        m.active.lanes().for_each(|lane| checker.order.fence(m.seats.members[lane].local_index, ordering));
    }
});

step!(SubgroupBarrier(m, _) {
    let mut checker = checker(m);
    for (lanes, _) in active_subgroups(m) {
        checker.order.subgroup_barrier(lanes.filter(|&lane| m.active.has(lane)).map(|lane| m.seats.members[lane].local_index));
    }
});
