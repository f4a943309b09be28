//! Loads, stores and atomics of any kind. Out of bounds, a load gives 0 and a store is dropped.

use lanescope_runner::Action;

use super::log::Owner;
use super::machine::Machine;
use super::places::{Places, Targets, stack_word};
use super::region::{Word, low_bytes};
use super::simd_group::{LANES, Lanes, each, each_lane, lanes};
use super::step::{Access, Operation, Sign, Space, Step, Update};
use super::vector::{Floats, Words, vectorized};
use crate::isa::Registers;

impl Machine<'_> {
    pub(super) fn load_or_store(&mut self, step: &Step) {
        match step.operation {
            Operation::Load(access) => self.load(step, access),
            Operation::Store(access) => self.store(step, access),
            _ => {}
        }
    }

    fn load(&mut self, step: &Step, access: Access) {
        let (targets, size) = (self.targets(step, access), access.format.size());
        for (index, (component, distance)) in access.components().enumerate() {
            let (destination, mut values) = (step.destination.nth(index), [0; LANES]);
            self.visit(&targets, distance, access, Action::Read, |machine, places, distance| {
                machine.gather(places, distance, size, &mut values);
            });
            if access.format.is_plain() {
                self.write_lanes(destination, &values);
            } else {
                let values = values.map(|bits| access.format.unpack(bits, component));
                vectorized!(self.job.level, simd => self.write_float(destination, Floats::of(simd, &values)));
            }
        }
    }

    fn write_lanes(&mut self, destination: Registers, values: &Lanes) {
        vectorized!(self.job.level, simd => self.write(destination, Words::of(simd, values)));
    }

    /// Loads `size` bytes from some distance behind each place.
    fn gather(&self, places: &Places, distance: u32, size: usize, values: &mut Lanes) {
        let stack = &self.group.stack[..];
        match places.owner {
            Owner::Buffer(index) => {
                let words = &self.job.buffers[index as usize].words[places.first_word..];
                gather(places, distance, size, values, |_, offset| Word::load(&words[offset as usize / 4]));
            }
            Owner::Threadgroup => {
                let words = &self.threadgroup_memory[..];
                gather(places, distance, size, values, |_, offset| words[offset as usize / 4].load());
            }
            _ => gather(places, distance, size, values, |lane, offset| {
                stack[stack_word(stack.len(), offset)].lanes()[lane]
            }),
        }
    }

    fn store(&mut self, step: &Step, access: Access) {
        self.has_dirty_memory |= access.space == Space::Threadgroup;
        let (targets, size) = (self.targets(step, access), access.format.size());
        // Parts of a word that other threads can see are slow to store, so components are joined where they fill words.
        let fills_words = matches!((access.mask, size), (0b1111, 1 | 2) | (0b11, 2))
            && matches!(&targets, Targets::Together(places) if places.offsets.iter().all(|offset| offset % 4 == 0));
        let mut joined = [0; LANES];
        for (index, (component, mut distance)) in access.components().enumerate() {
            let (source, mut size) = (step.sources[2].nth(index), size);
            let mut values = if access.format.is_plain() {
                self.value(source).lanes()
            } else {
                let values = vectorized!(self.job.level, simd => self.read_float(simd, source).lanes());
                values.map(|value| access.format.pack(value, component))
            };
            if fills_words {
                joined = each(|lane| joined[lane] >> (8 * size) | values[lane] << (32 - 8 * size));
                if !(distance as usize + size).is_multiple_of(4) {
                    continue;
                }
                (values, distance, size) = (joined, distance & !3, 4);
            }
            self.visit(&targets, distance, access, Action::Write, |machine, places, distance| {
                machine.scatter(places, distance, size, &values);
            });
        }
    }

    /// Stores `size` bytes at some distance behind each place, from the lowest lane up.
    fn scatter(&mut self, places: &Places, distance: u32, size: usize, values: &Lanes) {
        match places.owner {
            Owner::Buffer(index) => {
                scatter(&self.job.buffers[index as usize].words[places.first_word..], places, distance, size, values);
            }
            Owner::Threadgroup => scatter(&self.threadgroup_memory, places, distance, size, values),
            _ => {
                let stack = &mut self.group.stack[..];
                for lane in lanes(places.lanes) {
                    let offset = places.offsets[lane] + distance;
                    let (word, shift) =
                        (&mut stack[stack_word(stack.len(), offset)].lanes_mut()[lane], 8 * (offset % 4));
                    *word = *word & !(low_bytes(size) << shift) | (values[lane] & low_bytes(size)) << shift;
                }
            }
        }
    }

    pub(super) fn atomic(&mut self, step: &Step, update: Update, access: Access) {
        self.has_dirty_memory |= access.space == Space::Threadgroup;
        let expected = step.sources[2].nth((update == Update::CompareExchange).into());
        let (values, expected, mut olds) =
            (self.value(step.sources[2]).lanes(), self.value(expected).lanes(), [0; LANES]);
        self.visit(&self.targets(step, access), 0, access, Action::AtomicWrite, |machine, places, _| {
            let turns = Turns { places, olds: &mut olds };
            if let Owner::Buffer(index) = places.owner {
                update.apply(
                    &machine.job.buffers[index as usize].words[places.first_word..],
                    turns,
                    &values,
                    &expected,
                );
            } else {
                update.apply(&machine.threadgroup_memory, turns, &values, &expected);
            }
        });
        if step.destination.count > 0 {
            self.write_lanes(step.destination, &olds);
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

/// `word` gives that of a lane at an offset.
#[inline]
fn gather(places: &Places, distance: u32, size: usize, values: &mut Lanes, word: impl Fn(usize, u32) -> u32) {
    each_lane(places.lanes, |lane| {
        let offset = places.offsets[lane] + distance;
        values[lane] = word(lane, offset) >> (8 * (offset % 4)) & low_bytes(size);
    });
}

/// Neighbours that share a word store it together.
fn scatter(words: &[impl Word], places: &Places, distance: u32, size: usize, values: &Lanes) {
    let offset = |lane: usize| (places.offsets[lane] + distance) as usize;
    if size == 4 {
        return each_lane(places.lanes, |lane| words[offset(lane) / 4].store(values[lane]));
    }
    let (mut word, mut mask, mut bits) = (0, 0, 0);
    for lane in lanes(places.lanes) {
        if offset(lane) / 4 != word && mask != 0 {
            words[word].store_bits(std::mem::take(&mut mask), bits);
        }
        let shift = 8 * (offset(lane) % 4);
        let own = low_bytes(size) << shift;
        (word, mask, bits) = (offset(lane) / 4, mask | own, bits & !own | values[lane] << shift & own);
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
    places: &'a Places,
    olds: &'a mut Lanes,
}

impl Turns<'_> {
    #[inline]
    fn take(self, words: &[impl Word], change: impl Fn(u32, usize) -> u32) {
        let Places { lanes: active, offsets, .. } = self.places;
        let word = |lane: usize| &words[offsets[lane] as usize / 4];
        // Where all have one word, the host changes it only once.
        if offsets.iter().all(|&offset| offset == offsets[0]) {
            word(0).update(|first| {
                lanes(*active).fold(first, |old, lane| {
                    self.olds[lane] = old;
                    change(old, lane)
                })
            });
        } else {
            each_lane(*active, |lane| self.olds[lane] = word(lane).update(|old| change(old, lane)));
        }
    }
}
