//! Checks accesses. Lanes that are out of bounds are passed over, since the access itself reports them.

use lanescope_ir::op::{AtomicOp, Order as Ordering};
use lanescope_runner::Action;

use super::Check;
use super::cell::{Cause, Cell};
use super::registers::Taints;
use crate::emulator::MAX_STACK_BYTES;
use crate::emulator::log::{Fault, Owner, Sighting};
use crate::emulator::places::stack_word;
use crate::emulator::simd_group::lanes;
use crate::emulator::step::{Access, Source, Space, Step, Update};
use crate::isa::{Registers, Width};

/// A checked access costs one step for so many lanes.
const LANES_PER_STEP: u32 = 2;

/// The instructions say nothing of order. Memory barriers do.
const RELAXED: Ordering = Ordering { acquire: false, release: false };

/// One lane's access to one component, which is in bounds.
#[derive(Clone, Copy)]
struct Touch {
    /// Which register of the run it is for.
    index: usize,
    lane: usize,
    owner: Owner,
    offset: i64,
    size: usize,
}

impl Check<'_, '_> {
    pub(super) fn load(&mut self, step: &Step, access: Access, taints: &mut Taints) {
        let (at, halves) = (self.machine.group.at, step.destination.width as usize);
        self.each_touch(step, access, |check, touch| {
            let half_of = |byte: usize| touch.index * halves + (byte / 2).min(halves - 1);
            if access.space == Space::Stack {
                let unwritten = Cause::stack(at, touch.offset);
                for (half, cells) in check.stack_cells(touch).chunks(2).enumerate() {
                    let bytes = [&cells[0], &cells[cells.len() - 1]].map(|cell| cell.cause(touch.lane, unwritten));
                    taints.extend(Cause::of_half(bytes).map(|cause| (half_of(2 * half), touch.lane, cause)));
                }
            } else if access.is_coherent {
                check.track_atomic(touch, AtomicOp::Load);
            } else if check.track(touch, Action::Read) {
                let cause = Cause::Threadgroup(at, touch.offset as u16);
                taints.extend((0..touch.size).step_by(2).map(|byte| (half_of(byte), touch.lane, cause)));
            }
        });
    }

    /// Saving a register on the stack is no use of it, whatever it holds.
    pub(super) fn store(&mut self, step: &Step, access: Access) {
        let (values, active) = (step.sources[2], self.machine.group.active);
        let is_copy = access.space == Space::Stack && access.format.is_plain();
        let copied = if is_copy { self.touch(values, active) } else { None };
        if !is_copy {
            self.use_stored(step, access);
        }
        self.each_touch(step, access, |check, touch| match access.space {
            Space::Stack => {
                for byte in 0..touch.size {
                    let cause = copied.and_then(|registers| {
                        check
                            .cause(usize::from(registers.nth(touch.index).first) + byte / 2, touch.lane)?
                            .of_byte(byte % 2)
                    });
                    let cell = &mut check.stack_cells(touch)[byte];
                    match cause {
                        Some(cause) => cell.taint(1 << touch.lane, cause),
                        None => cell.define(1 << touch.lane),
                    }
                }
            }
            _ if access.is_coherent => _ = check.track_atomic(touch, AtomicOp::Store),
            _ => _ = check.track(touch, Action::Write),
        });
    }

    /// A narrow store takes only the low half of a 32-bit register.
    fn use_stored(&mut self, step: &Step, access: Access) {
        let Some(values) = step.sources[2].registers() else { return };
        let is_narrow = access.format.is_plain() && access.format.size() < 4;
        for register in values.singles() {
            let width = if is_narrow { Width::Half } else { register.width };
            self.use_source(Source::Registers(Registers { width, ..register }), self.machine.group.active);
        }
    }

    pub(super) fn atomic(&mut self, step: &Step, update: Update, access: Access) {
        self.use_source(step.sources[2], self.machine.group.active);
        self.each_touch(step, access, |check, touch| {
            // An exchange may be meant as a store.
            if check.track_atomic(touch, AtomicOp::Exchange) && update != Update::Exchange {
                check.machine.report(touch.lane, Fault::Unwritten { owner: touch.owner, offset: touch.offset });
            }
        });
    }

    pub(super) fn claim_stack(&mut self, words: i32) {
        let bytes = (4 * self.machine.group.stack.len()).checked_add_signed(4 * words as isize);
        if let Some(bytes) = bytes.filter(|&bytes| bytes <= MAX_STACK_BYTES) {
            self.group().stack.resize(bytes, Cell::UNWRITTEN);
            self.machine.charge(words.max(0) as u64);
        }
    }

    fn each_touch(&mut self, step: &Step, access: Access, mut visit: impl FnMut(&mut Self, Touch)) {
        let (active, size) = (self.machine.group.active, access.format.size());
        self.use_sources(&step.sources[..2], active);
        let addresses = self.machine.addresses(step, access);
        for (index, (_, distance)) in access.components().enumerate() {
            self.machine.charge((active.count_ones() / LANES_PER_STEP).into());
            for lane in lanes(active) {
                let (owner, offset, limit) = self.machine.locate(access.space, addresses[lane].wrapping_add(distance));
                if usize::try_from(offset).is_ok_and(|offset| offset + size <= limit) {
                    visit(self, Touch { index, lane, owner, offset, size });
                }
            }
        }
    }

    fn stack_cells(&mut self, touch: Touch) -> &mut [Cell] {
        let word = stack_word(self.machine.group.stack.len(), touch.offset as u32);
        &mut self.group().stack[4 * word + touch.offset as usize % 4..][..touch.size]
    }

    fn track_atomic(&mut self, touch: Touch, op: AtomicOp) -> bool {
        let member = self.machine.local_index(touch.lane);
        let place = if let Owner::Buffer(index) = touch.owner {
            (index + 1, touch.offset, false)
        } else {
            (0, touch.offset, true)
        };
        self.checker.order.observe(member, place, op, RELAXED);
        let is_unwritten =
            self.track(touch, if op == AtomicOp::Load { Action::AtomicRead } else { Action::AtomicWrite });
        self.checker.order.publish(member, place, op, RELAXED);
        is_unwritten
    }

    /// Reports a race, and returns whether the bytes were unwritten.
    #[inline]
    fn track(&mut self, Touch { lane, owner, offset, size, .. }: Touch, action: Action) -> bool {
        let checker = &mut *self.checker;
        let shadow = if let Owner::Buffer(index) = owner {
            &mut checker.buffers[index as usize]
        } else {
            &mut checker.threadgroup_memory
        };
        let record = checker.order.record(self.machine.group.at, self.machine.local_index(lane));
        let verdict = shadow.access(&mut checker.order, record, action, offset as usize, size);
        if let Some((record, earlier_action)) = verdict.race {
            let (who, threads) = (record.who as usize, self.machine.job.grid.invocations());
            let earlier = Sighting { step: record.site(), group: (who / threads) as u64, local_index: who % threads };
            self.machine.report(lane, Fault::Race { action, owner, offset, earlier, earlier_action });
        }
        verdict.unwritten
    }
}
