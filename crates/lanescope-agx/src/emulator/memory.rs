//! Loads, stores and atomics of any kind. Out of bounds, a load gives 0 and a store is dropped.

use fearless_simd::Simd;
use lanescope_runner::Action;

use super::log::Owner;
use super::machine::Machine;
use super::places::{Places, stack_word};
use super::region::{Word, load_each, low_bytes, store_each};
use super::simd_group::{LANES, Lanes, Mask, each_lane, lanes};
use super::step::{Access, Operation, Sign, Space, Step, Update};
use super::vector::{Flags, Floats, Words, apart};

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn load_or_store<S: Simd>(&mut self, simd: S, step: &Step) {
        match step.operation {
            Operation::Load(access) => apart!(simd, self.load(simd, step, access)),
            Operation::Store(access) => apart!(simd, self.store(simd, step, access)),
            _ => {}
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, step: &Step, access: Access) {
        let Some(places) = self.places(simd, step, access) else {
            return apart!(simd, self.load_with_care(simd, step, access));
        };
        for (index, (component, distance)) in access.components().enumerate() {
            let values = self.gather(simd, &places, distance as u32, access.format.size());
            self.write_component(step, access, index, component, values);
        }
    }

    #[inline(always)]
    fn load_with_care<S: Simd>(&mut self, simd: S, step: &Step, access: Access) {
        let addresses = self.addresses(step, access);
        for (index, (component, distance)) in access.components().enumerate() {
            let mut values = Words::splat(simd, 0);
            for places in self.sort_out(simd, &addresses, distance, access, Action::Read) {
                values =
                    Flags::of(simd, places.lanes).select(self.gather(simd, &places, 0, access.format.size()), values);
            }
            self.write_component(step, access, index, component, values);
        }
    }

    #[inline(always)]
    fn write_component<S: Simd>(
        &mut self,
        step: &Step,
        access: Access,
        index: usize,
        component: usize,
        bits: Words<S>,
    ) {
        let destination = step.destination.nth(index);
        if access.format.is_plain() {
            self.write(destination, bits);
        } else {
            let values = bits.lanes().map(|bits| access.format.unpack(bits, component));
            self.write_float(destination, Floats::of(bits.simd(), &values));
        }
    }

    /// Loads `size` bytes from some distance behind each place.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, places: &Places<S>, distance: u32, size: usize) -> Words<S> {
        let (offsets, mut words) = (places.offsets + distance, [0; LANES]);
        let (indices, stack) = ((offsets >> 2).lanes(), &self.group.stack[..]);
        match places.owner {
            Owner::Buffer(index) => {
                let buffer = &self.job.buffers[index as usize].words[places.first_word..];
                load_each(buffer, places.lanes, &indices, &mut words);
            }
            Owner::Threadgroup => load_each(&self.threadgroup_memory, places.lanes, &indices, &mut words),
            _ => each_lane(places.lanes, |lane| {
                words[lane] = stack[stack_word(stack.len(), 4 * indices[lane])].lanes()[lane];
            }),
        }
        let words = Words::of(simd, &words);
        if size == 4 {
            return words;
        }
        words >> ((offsets & 3) << 3) & low_bytes(size)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, step: &Step, access: Access) {
        self.has_dirty_memory |= access.space == Space::Threadgroup;
        let Some(places) = self.places(simd, step, access) else {
            return apart!(simd, self.store_with_care(simd, step, access));
        };
        let size = access.format.size();
        // Parts of a word that other threads can see are slow to store, so components are joined where they fill words.
        let fills_words =
            size < 4 && matches!((access.mask, size), (0b1111, _) | (0b11, 2)) && (places.offsets & 3).is(0).all();
        let mut joined = Words::splat(simd, 0);
        for (index, (component, distance)) in access.components().enumerate() {
            let (mut values, mut distance, mut size) =
                (self.read_component(simd, step, access, index, component), distance as u32, size);
            if fills_words {
                joined = joined >> (8 * size as u32) | values << (32 - 8 * size as u32);
                if !(distance as usize + size).is_multiple_of(4) {
                    continue;
                }
                (values, distance, size) = (joined, distance & !3, 4);
            }
            self.scatter(&places, distance, size, values);
        }
    }

    #[inline(always)]
    fn store_with_care<S: Simd>(&mut self, simd: S, step: &Step, access: Access) {
        let addresses = self.addresses(step, access);
        for (index, (component, distance)) in access.components().enumerate() {
            let values = self.read_component(simd, step, access, index, component);
            for places in self.sort_out(simd, &addresses, distance, access, Action::Write) {
                self.scatter(&places, 0, access.format.size(), values);
            }
        }
    }

    #[inline(always)]
    fn read_component<S: Simd>(
        &self,
        simd: S,
        step: &Step,
        access: Access,
        index: usize,
        component: usize,
    ) -> Words<S> {
        let source = step.sources[2].nth(index);
        if access.format.is_plain() {
            self.read(simd, source)
        } else {
            Words::of(simd, &self.read_float(simd, source).lanes().map(|value| access.format.pack(value, component)))
        }
    }

    /// Stores `size` bytes at some distance behind each place, from the lowest lane up.
    #[inline(always)]
    fn scatter<S: Simd>(&mut self, places: &Places<S>, distance: u32, size: usize, values: Words<S>) {
        match places.owner {
            Owner::Buffer(index) => scatter(self.job.buffers[index as usize].words, places, distance, size, values),
            Owner::Threadgroup => scatter(&self.threadgroup_memory, places, distance, size, values),
            _ => {
                let stack = &mut self.group.stack[..];
                let (offsets, values) = ((places.offsets + distance).lanes(), (values & low_bytes(size)).lanes());
                for lane in lanes(places.lanes) {
                    let word = &mut stack[stack_word(stack.len(), offsets[lane])].lanes_mut()[lane];
                    let shift = 8 * (offsets[lane] % 4);
                    *word = *word & !(low_bytes(size) << shift) | values[lane] << shift;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn atomic<S: Simd>(&mut self, simd: S, step: &Step, update: Update, access: Access) {
        self.has_dirty_memory |= access.space == Space::Threadgroup;
        let values = self.read(simd, step.sources[2]).lanes();
        let expected = step.sources[2].nth((update == Update::CompareExchange).into());
        let (expected, mut olds) = (self.read(simd, expected).lanes(), [0; LANES]);
        let whole = self.places(simd, step, access);
        let sorted = if whole.is_some() {
            Vec::new()
        } else {
            self.sort_out(simd, &self.addresses(step, access), 0, access, Action::AtomicWrite)
        };
        for places in whole.iter().chain(&sorted) {
            let indices = (places.offsets >> 2).lanes();
            let is_shared = places.offsets.is(4 * indices[0]).all();
            let turns = Turns { lanes: places.lanes, is_shared, indices: &indices, olds: &mut olds };
            match places.owner {
                Owner::Buffer(index) => {
                    update.apply(
                        &self.job.buffers[index as usize].words[places.first_word..],
                        turns,
                        &values,
                        &expected,
                    );
                }
                _ => update.apply(&self.threadgroup_memory, turns, &values, &expected),
            }
        }
        if step.destination.count > 0 {
            self.write(step.destination, Words::of(simd, &olds));
        }
    }

    /// The first active lane gives the values.
    pub(super) fn store_uniform(&mut self, step: &Step, first: usize) {
        let (Some(values), Some(lane)) = (step.sources[0].registers(), lanes(self.group.active).next()) else { return };
        for (target, half) in (first..).zip(values.halves()) {
            (self.uniforms.halves[target], self.uniforms.is_defined[target]) = (self.group.half(half, lane), true);
        }
    }
}

#[inline(always)]
fn scatter<S: Simd>(words: &[impl Word], places: &Places<S>, distance: u32, size: usize, values: Words<S>) {
    let (words, values, offsets) = (&words[places.first_word..], values.lanes(), places.offsets + distance);
    if size == 4 {
        store_each(words, places.lanes, &(offsets >> 2).lanes(), &values);
    } else {
        store_parts(words, places.lanes, &offsets.lanes(), size, &values);
    }
}

/// Neighbours that share a word store it together.
#[inline(never)]
fn store_parts(words: &[impl Word], stored: Mask, offsets: &Lanes, size: usize, values: &Lanes) {
    let (mut word, mut mask, mut bits) = (0, 0, 0);
    for lane in lanes(stored) {
        let (own_word, shift) = (offsets[lane] as usize / 4, 8 * (offsets[lane] % 4));
        if own_word != word && mask != 0 {
            words[word].store_bits(std::mem::take(&mut mask), bits);
        }
        let own = low_bytes(size) << shift;
        (word, mask, bits) = (own_word, mask | own, bits & !own | values[lane] << shift & own);
    }
    words[word].store_bits(mask, bits);
}

impl Update {
    fn apply(self, words: &[impl Word], turns: Turns, values: &Lanes, expected: &Lanes) {
        match self {
            Self::Add => turns.take(words, |old, lane| old.wrapping_add(values[lane])),
            Self::Subtract => turns.take(words, |old, lane| old.wrapping_sub(values[lane])),
            Self::Exchange => turns.take(words, |_, lane| values[lane]),
            Self::CompareExchange => {
                turns.take(words, |old, lane| if old == expected[lane] { values[lane] } else { old });
            }
            Self::Min(sign) => turns.take(words, |old, lane| Sign::min(sign, old, values[lane])),
            Self::Max(sign) => turns.take(words, |old, lane| Sign::max(sign, old, values[lane])),
            Self::And => turns.take(words, |old, lane| old & values[lane]),
            Self::Or => turns.take(words, |old, lane| old | values[lane]),
            Self::Xor => turns.take(words, |old, lane| old ^ values[lane]),
        }
    }
}

/// The lanes of an atomic, which take their turns from the lowest up.
struct Turns<'a> {
    lanes: Mask,
    /// All have one word, which the host then changes only once.
    is_shared: bool,
    indices: &'a Lanes,
    olds: &'a mut Lanes,
}

impl Turns<'_> {
    #[inline]
    fn take(self, words: &[impl Word], change: impl Fn(u32, usize) -> u32) {
        let word = |lane: usize| &words[self.indices[lane] as usize];
        if self.is_shared {
            word(0).update(|first| {
                lanes(self.lanes).fold(first, |old, lane| {
                    self.olds[lane] = old;
                    change(old, lane)
                })
            });
        } else {
            each_lane(self.lanes, |lane| self.olds[lane] = word(lane).update(|old| change(old, lane)));
        }
    }
}
