//! Where the lanes of an access go.

use fearless_simd::Simd;
use lanescope_ir::pointer;
use lanescope_runner::Action;

use super::log::{Fault, Owner};
use super::machine::Machine;
use super::simd_group::{LANES, Lanes, Mask, each, joined, lanes};
use super::step::{Access, Sign, Space, Step};
use super::vector::{Words, vectorized};

/// Offsets within [`Places`] are below this, so that those which went below 0 stand out.
const WINDOW: i64 = 1 << 31;

/// The memory that an address is in, its offset there, and that memory's size.
pub(super) type Location = (Owner, i64, usize);

pub(super) enum Targets {
    /// Those of all active lanes, for all components. Nearly every access is so, and needs only one test of bounds.
    Together(Places),
    /// With the addresses.
    Apart(Lanes<u64>),
}

/// Some lanes of an access, which are all in bounds of one memory.
pub(super) struct Places {
    pub owner: Owner,
    pub lanes: Mask,
    /// Where the offsets count from. It is 0 but in a buffer that is larger than the window.
    pub first_word: usize,
    /// In bytes. Those of the other lanes mean nothing.
    pub offsets: Lanes,
}

impl Machine<'_> {
    pub(super) fn targets(&self, step: &Step, access: Access) -> Targets {
        let places = vectorized!(self.job.level, simd => self.places(simd, step, access));
        places.map_or_else(|| Targets::Apart(self.addresses(step, access)), Targets::Together)
    }

    #[inline(always)]
    fn places<S: Simd>(&self, simd: S, step: &Step, access: Access) -> Option<Places> {
        let ([base, index, ..], stride) = (step.sources, u32::from(access.stride));
        let (active, first) = (self.group.active, self.group.first_active());
        let (low, index) = (self.read(simd, base), self.read(simd, index));
        let (start, offsets) = if access.space == Space::Threadgroup {
            (0, (low + index * stride) & 0xffff)
        } else {
            let (high, scaled) = (self.value(base.nth(1)), index << stride.ilog2());
            // 32 bits are enough if the scaled index fits them with a sign, and the base is within the window.
            let (start, signs) =
                (high.in_lane(first), if access.index_sign == Sign::Signed { low } else { low | index });
            let fits = scaled.shift_right_signed(stride.ilog2()).equals(index) & high.words(simd).is(start);
            (start, (low + scaled) | (!fits).words() | signs.shift_right_signed(31))
        };
        let (owner, 0, size) = self.locate(access.space, u64::from(start) << 32) else { return None };
        let last = (size.min(WINDOW as usize) as u32).checked_sub(access.extent())?;

        let mut offsets = offsets & !(access.format.size() as u32 - 1);
        if active != Mask::MAX {
            offsets =
                self.active_lanes.words(simd).as_flags().select(offsets, Words::splat(simd, offsets.lanes()[first]));
        }
        if offsets.has_above(last) {
            None
        } else {
            Some(Places { owner, lanes: active, first_word: 0, offsets: offsets.lanes() })
        }
    }

    /// Those of the first component, rounded down to its size. Device addresses are pointers, and others offsets.
    pub(super) fn addresses(&self, step: &Step, access: Access) -> Lanes<u64> {
        let ([base, index, ..], aligned) = (step.sources, !(access.format.size() as u64 - 1));
        // An index with its top bit flipped is unsigned, and 2^31 too large.
        let (bias, stride) = (access.index_sign.bias(), u64::from(access.stride));
        let kept = if access.space == Space::Threadgroup { aligned & 0xffff } else { aligned };
        vectorized!(self.job.level, simd => {
            let (base, index) = (joined(self.read_wide(simd, base)), (self.read(simd, index) ^ bias).lanes());
            let excess = u64::from(bias) * stride;
            each(|lane| (base[lane] as u64).wrapping_add(u64::from(index[lane]) * stride).wrapping_sub(excess) & kept)
        })
    }

    /// Shows `work` the places of one component in each memory, with the distance that is still to be added to them.
    /// Reports the lanes that are out of bounds.
    #[inline]
    pub(super) fn visit(
        &mut self,
        targets: &Targets,
        distance: u64,
        access: Access,
        action: Action,
        mut work: impl FnMut(&mut Self, &Places, u32),
    ) {
        match targets {
            Targets::Together(places) => work(self, places, distance as u32),
            Targets::Apart(addresses) => {
                self.sort_out(addresses, distance, access, action).iter().for_each(|places| work(self, places, 0));
            }
        }
    }

    fn sort_out(&mut self, addresses: &Lanes<u64>, distance: u64, access: Access, action: Action) -> Vec<Places> {
        let (bytes, mut offsets, mut windows) = (access.format.size(), [0; LANES], Vec::new());
        for lane in lanes(self.group.active) {
            let (owner, offset, size) = self.locate(access.space, addresses[lane].wrapping_add(distance));
            if !usize::try_from(offset).is_ok_and(|offset| offset + bytes <= size) {
                self.report(lane, Fault::OutOfBounds { action, owner, offset, bytes, size });
                continue;
            }
            offsets[lane] = (offset % WINDOW) as u32;
            let window = (owner, (offset - offset % WINDOW) as usize / 4);
            match windows.iter_mut().find(|(known, _)| *known == window) {
                Some((_, lanes)) => *lanes |= 1 << lane,
                None => windows.push((window, 1 << lane)),
            }
        }
        windows.into_iter().map(|((owner, first_word), lanes)| Places { owner, lanes, first_word, offsets }).collect()
    }

    #[inline(always)]
    pub(super) fn locate(&self, space: Space, address: u64) -> Location {
        match space {
            Space::Device => {
                let index = pointer::allocation(address).wrapping_sub(1);
                let region = self.job.buffers.get(index as usize);
                region.map_or((Owner::Nobody, 0, 0), |region| {
                    (Owner::Buffer(index), pointer::offset(address), region.size)
                })
            }
            Space::Threadgroup => (Owner::Threadgroup, address as i64, self.job.threadgroup_bytes),
            Space::Stack => (Owner::Stack, address as i64, 4 * self.group.stack.len()),
        }
    }
}

/// Offsets count from the newest frame's start up towards its callers'.
#[inline]
pub(super) fn stack_word(words: usize, offset: u32) -> usize {
    words - 1 - offset as usize / 4
}
