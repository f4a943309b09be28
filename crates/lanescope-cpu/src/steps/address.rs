//! The operands of an access, and its exact meaning for one lane.
//!
//! The arguments are a base pointer, an index, a uniform bias and the value to store; the immediates are a scale and a
//! signed displacement. The address is `base + (index + bias) * scale + displacement`, where only the sum in brackets
//! wraps, at the index's width. With an index, the base is uniform.

use lanescope_ir::pointer;
use lanescope_ir::scalar::Lane;
use lanescope_runner::Action;

use super::private;
use crate::code::{IndexKind, Inst};
use crate::log::Fault;
use crate::machine::Machine;
use crate::mask::CHUNK;
use crate::memory::{Allocation, Home};
use crate::vector::{Frame, Region};

/// Where one lane's access goes.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub allocation: Allocation<'a>,
    pub offset: i64,
}

#[inline(always)]
pub(crate) fn displacement(inst: &Inst) -> i64 {
    (inst.immediates[1] as i32).into()
}

/// The base pointer, which names the allocation, and the offset in that.
#[inline(always)]
pub(crate) fn address(frame: Frame, inst: &Inst, lane: usize) -> (u64, i64) {
    let [base, index, bias, _] = inst.args;
    let narrow = || frame.lane::<u32>(index, lane).wrapping_add(frame.uniform(bias));
    let index = match inst.index {
        IndexKind::None => 0,
        IndexKind::Signed => (narrow() as i32).into(),
        IndexKind::Unsigned => narrow().into(),
        IndexKind::Wide => frame.lane::<u64>(index, lane).wrapping_add(frame.uniform(bias)) as i64,
    };
    let base = frame.lane::<u64>(base, lane);
    (base, index.saturating_mul(inst.immediates[0].into()).saturating_add(pointer::offset(base) + displacement(inst)))
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(crate) fn target(&self, inst: &Inst, lane: usize) -> Target<'a> {
        let (base, offset) = address(self.frame, inst, lane);
        Target { allocation: self.allocation(base), offset }
    }

    /// The bytes of a shared allocation as the lanes of one chunk see them.
    #[inline(always)]
    pub(crate) fn shared_region(&self, start: usize, size: u64, chunk: usize) -> Region<'a> {
        self.context.shared.part(self.seats.shared_start[chunk] + start, size as usize)
    }

    #[inline(always)]
    pub(crate) fn read<T: Lane>(&self, Target { allocation, offset }: Target, lane: usize) -> Option<T> {
        match allocation.home {
            Home::Device(region) => region.read(offset),
            Home::Shared(start) => self.shared_region(start, allocation.size, lane / CHUNK).read(offset),
            Home::Private(start) => allocation
                .holds(offset, size_of::<T>() as u64)
                .then(|| private::read(self, start + offset as usize, lane)),
        }
    }

    #[inline(always)]
    pub(crate) fn write<T: Lane>(
        &mut self,
        Target { allocation, offset }: Target,
        lane: usize,
        value: T,
    ) -> Option<()> {
        match allocation.home {
            Home::Device(region) => region.write(offset, value),
            Home::Shared(start) => self.shared_region(start, allocation.size, lane / CHUNK).write(offset, value),
            Home::Private(start) => allocation
                .holds(offset, size_of::<T>() as u64)
                .then(|| private::write(self, start + offset as usize, lane, value)),
        }
    }

    #[cold]
    pub(crate) fn out_of_bounds(&mut self, inst: &Inst, lane: usize, action: Action, target: Target, bytes: u64) {
        let Target { allocation: Allocation { owner, size, .. }, offset } = target;
        self.report(inst.site, lane, Fault::OutOfBounds { action, owner, offset, bytes, size });
    }
}
