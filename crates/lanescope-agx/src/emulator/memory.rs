//! Loads, stores and atomics. Out of bounds, a load gives 0 and a store is dropped.

use lanescope_ir::pointer;
use lanescope_runner::Action;

use super::log::{Fault, Owner};
use super::machine::Machine;
use super::region::{Region, part, with_part};
use super::simd_group::{LANES, Lanes, Mask, each, lanes};
use super::step::{Access, Sign, Space, Step, Update};

/// The memory that an address is in, its offset there, and that memory's size.
pub(super) type Location = (Owner, i64, usize);

impl Machine<'_> {
    /// Those of the first component, rounded down to its size. Device addresses are pointers, and others offsets.
    #[inline]
    pub(super) fn addresses(&self, step: &Step, access: Access) -> Lanes<u64> {
        let ([base, index, ..], stride) = (step.sources, u32::from(access.stride));
        let (index, aligned) = (self.read(index), !(access.format.size() as u64 - 1));
        if access.space == Space::Threadgroup {
            let base = self.read(base);
            return each(|lane| {
                ((index[lane] as u16).wrapping_mul(stride as u16).wrapping_add(base[lane] as u16) & aligned as u16)
                    .into()
            });
        }
        // An index with its top bit flipped is unsigned, and 2^31 too large.
        let (base, bias, shift) = (self.read_wide(base), access.index_sign.bias(), stride.ilog2());
        let excess = u64::from(bias) << shift;
        each(|lane| {
            (base[lane] as u64).wrapping_add(u64::from(index[lane] ^ bias) << shift).wrapping_sub(excess) & aligned
        })
    }

    pub(super) fn locate(&self, space: Space, address: u64) -> Location {
        match space {
            Space::Device => match buffer(self.job.buffers, address) {
                Some(region) => {
                    (Owner::Buffer(pointer::allocation(address) - 1), pointer::offset(address), region.size)
                }
                None => (Owner::Nobody, 0, 0),
            },
            Space::Threadgroup => (Owner::Threadgroup, address as i64, self.job.threadgroup_bytes),
            Space::Stack => (Owner::Stack, address as i64, 4 * self.group.stack.len()),
        }
    }

    pub(super) fn load(&mut self, step: &Step, access: Access) {
        let (addresses, size, active) = (self.addresses(step, access), access.format.size(), self.group.active);
        for (index, (component, distance)) in access.components().enumerate() {
            let mut values = [0; LANES];
            let at = |lane: usize| addresses[lane].wrapping_add(distance);
            let stack = &self.group.stack;
            let missed = if access.space == Space::Stack {
                failures(active, |lane| {
                    stack_word(stack.len(), at(lane))
                        .map(|word| values[lane] = part(stack[word][lane], at(lane) as i64, size))
                })
            } else {
                let (region, origin) = self.likely_region(access.space, at);
                let others = region.gather(&each(|lane| at(lane).wrapping_sub(origin)), size, &mut values);
                self.each_target(access, active & others, at, |lane, region, offset| {
                    region.load(offset, size).map(|value| values[lane] = value)
                })
            };
            self.report_missed(missed, access, Action::Read, at);
            if access.format.is_plain() {
                self.group.write(step.destination.nth(index), &values);
            } else {
                self.write_float(
                    step.destination.nth(index),
                    &values.map(|bits| access.format.unpack(bits, component)),
                );
            }
        }
    }

    pub(super) fn store(&mut self, step: &Step, access: Access) {
        let (addresses, size, active) = (self.addresses(step, access), access.format.size(), self.group.active);
        for (index, (component, distance)) in access.components().enumerate() {
            let source = step.sources[2].nth(index);
            let values = if access.format.is_plain() {
                self.read(source)
            } else {
                self.read_float(source).map(|value| access.format.pack(value, component))
            };
            let at = |lane: usize| addresses[lane].wrapping_add(distance);
            let missed = if access.space == Space::Stack {
                let stack = &mut self.group.stack;
                failures(active, |lane| {
                    let word = stack_word(stack.len(), at(lane))?;
                    stack[word][lane] = with_part(stack[word][lane], at(lane) as i64, size, values[lane]);
                    Some(())
                })
            } else {
                let (region, origin) = self.likely_region(access.space, at);
                let others =
                    failures(active, |lane| region.store(at(lane).wrapping_sub(origin) as i64, size, values[lane]));
                self.each_target(access, others, at, |lane, region, offset| region.store(offset, size, values[lane]))
            };
            self.report_missed(missed, access, Action::Write, at);
        }
        self.has_dirty_memory |= access.space == Space::Threadgroup;
    }

    /// Lanes take their turns from the lowest up.
    pub(super) fn atomic(&mut self, step: &Step, update: Update, access: Access) {
        let (addresses, values) = (self.addresses(step, access), self.read(step.sources[2]));
        let expected = if update == Update::CompareExchange { self.read(step.sources[2].nth(1)) } else { values };
        let mut olds = [0; LANES];
        let missed = self.each_target(
            access,
            self.group.active,
            |lane| addresses[lane],
            |lane, region, offset| {
                region.update(offset, |old| update.apply(old, values[lane], expected[lane])).map(|old| olds[lane] = old)
            },
        );
        self.report_missed(missed, access, Action::AtomicWrite, |lane| addresses[lane]);
        if step.destination.count > 0 {
            self.group.write(step.destination, &olds);
        }
        self.has_dirty_memory |= access.space == Space::Threadgroup;
    }

    /// The first active lane gives the values.
    pub(super) fn store_uniform(&mut self, step: &Step, first: usize) {
        let (Some(values), Some(lane)) = (step.sources[0].registers(), lanes(self.group.active).next()) else { return };
        for (target, half) in (first..).zip(values.halves()) {
            (self.uniforms.halves[target], self.uniforms.is_defined[target]) = (self.group.half(half, lane), true);
        }
    }

    /// Visits these lanes' places in device or threadgroup memory, and gives the lanes that failed.
    #[inline]
    fn each_target(
        &self,
        access: Access,
        visited: Mask,
        at: impl Fn(usize) -> u64,
        mut visit: impl FnMut(usize, Region, i64) -> Option<()>,
    ) -> Mask {
        failures(visited, |lane| {
            let (region, origin) = self.region(access.space, at(lane))?;
            visit(lane, region, at(lane).wrapping_sub(origin) as i64)
        })
    }

    /// The device or threadgroup memory that an address is in, and the address of its start.
    #[inline]
    fn region(&self, space: Space, address: u64) -> Option<(Region<'_>, u64)> {
        if space == Space::Threadgroup {
            return Some((Region::of(&self.threadgroup_memory, self.job.threadgroup_bytes), 0));
        }
        Some((buffer(self.job.buffers, address)?, pointer::new(pointer::allocation(address), 0)))
    }

    /// Nearly every access has all its lanes in one memory. This gives that of the first, and its start.
    #[inline]
    fn likely_region(&self, space: Space, at: impl Fn(usize) -> u64) -> (Region<'_>, u64) {
        lanes(self.group.active)
            .next()
            .and_then(|first| self.region(space, at(first)))
            .unwrap_or((Region::of(&[], 0), 0))
    }

    #[inline]
    fn report_missed(&mut self, missed: Mask, access: Access, action: Action, at: impl Fn(usize) -> u64) {
        for lane in lanes(missed) {
            let (owner, offset, size) = self.locate(access.space, at(lane));
            self.report(lane, Fault::OutOfBounds { action, owner, offset, bytes: access.format.size(), size });
        }
    }
}

#[inline]
fn failures(active: Mask, mut attempt: impl FnMut(usize) -> Option<()>) -> Mask {
    let mut failed = 0;
    for lane in lanes(active) {
        if attempt(lane).is_none() {
            failed |= 1 << lane;
        }
    }
    failed
}

#[inline]
fn buffer<'a>(buffers: &[Region<'a>], address: u64) -> Option<Region<'a>> {
    buffers.get((pointer::allocation(address) as usize).wrapping_sub(1)).copied()
}

/// Offsets count from the newest frame's start up towards its callers'.
#[inline]
pub(super) fn stack_word(words: usize, offset: u64) -> Option<usize> {
    (words as u64).checked_sub(offset / 4 + 1).map(|word| word as usize)
}

impl Update {
    #[inline]
    fn apply(self, old: u32, value: u32, expected: u32) -> u32 {
        match self {
            Self::Add => old.wrapping_add(value),
            Self::Subtract => old.wrapping_sub(value),
            Self::CompareExchange if old != expected => old,
            Self::Exchange | Self::CompareExchange => value,
            Self::Min(sign) => Sign::min(sign, old, value),
            Self::Max(sign) => Sign::max(sign, old, value),
            Self::And => old & value,
            Self::Or => old | value,
            Self::Xor => old ^ value,
        }
    }
}
