//! The usual access: whole words that are all in bounds, in a buffer that a uniform names, in threadgroup memory or
//! on the stack.

use std::array::from_fn;

use fearless_simd::Simd;
use lanescope_ir::pointer;

use super::{Kind, Op};
use crate::emulator::machine::Machine;
use crate::emulator::places::stack_word;
use crate::emulator::region::Word;
use crate::emulator::row::Row;
use crate::emulator::simd_group::{LANES, Lanes, Mask, each, each_lane, lanes};
use crate::emulator::vector::Words;

/// Patterns are looked for in runs of so many lanes, since threadgroups are often 8 or 16 wide.
const RUN: usize = 8;

/// An index is clamped to this, so that it can be scaled.
const FAR: u32 = 1 << 29;

impl Machine<'_> {
    /// Does nothing and gives `false` if the access is not of that kind after all.
    #[inline(always)]
    pub(super) fn access_words<S: Simd>(&mut self, simd: S, op: &Op, kind: Kind) -> bool {
        let (rows, by) = (&mut self.group.registers[..], op.by());
        let indices = rows[usize::from(op.sources[0])].words(simd);
        let access = Access {
            rows: &mut rows[usize::from(op.destination)..][..usize::from(op.sources[1])],
            active: self.group.active,
            active_lanes: &self.active_lanes,
            is_load: matches!(kind, Kind::LoadDevice | Kind::LoadThreadgroup | Kind::LoadStack),
        };
        if matches!(kind, Kind::LoadStack | Kind::StoreStack) {
            return access.on_stack(&mut self.group.stack, indices >> 2);
        }
        if matches!(kind, Kind::LoadThreadgroup | Kind::StoreThreadgroup) {
            self.has_dirty_memory |= !access.is_load;
            let words = &self.threadgroup_memory[..self.job.threadgroup_bytes / 4];
            return access.run(words, (((indices >> by) + op.number) & 0xffff) >> 2);
        }
        let halves = &self.uniforms.halves[op.number as usize..][..4];
        let base = halves.iter().rev().fold(0, |base, &half| base << 16 | u64::from(half));
        let buffer = self.job.buffers.get((pointer::allocation(base) as usize).wrapping_sub(1));
        let Some(buffer) = buffer.filter(|_| pointer::offset(base) == 0) else { return false };
        access.run(&buffer.words[..(buffer.size / 4).min(FAR as usize)], indices.min(Words::splat(simd, FAR)) << by)
    }
}

struct Access<'a> {
    /// One for each component.
    rows: &'a mut [Row],
    active: Mask,
    active_lanes: &'a Row,
    is_load: bool,
}

impl Access<'_> {
    /// With 0 for the lanes that are not active. `None` if any other would go beyond the end.
    #[inline(always)]
    fn within<S: Simd>(&self, words: usize, mut indices: Words<S>) -> Option<Words<S>> {
        if self.active != Mask::MAX {
            indices = indices & self.active_lanes.words(indices.simd());
        }
        if indices.has_above(words.checked_sub(self.rows.len())? as u32) { None } else { Some(indices) }
    }

    #[inline(always)]
    fn on_stack<S: Simd>(self, stack: &mut [Row], indices: Words<S>) -> bool {
        let (simd, active) = (indices.simd(), self.active_lanes.words(indices.simd()).as_flags());
        let Some(indices) = self.within(stack.len(), indices) else { return false };
        let numbers = indices.lanes();
        let first = numbers[self.active.trailing_zeros() as usize % LANES];
        let is_common = (indices.is(first) | !active).all();
        for (component, row) in (0..).zip(self.rows) {
            let words = stack.len();
            let word = |index: u32| stack_word(words, 4 * (index + component));
            if is_common {
                let (from, to) =
                    if self.is_load { (&mut stack[word(first)], row) } else { (row, &mut stack[word(first)]) };
                to.set(active.select(from.words(simd), to.words(simd)));
            } else if self.is_load {
                let values = row.lanes_mut();
                lanes(self.active).for_each(|lane| values[lane] = stack[word(numbers[lane])].lanes()[lane]);
            } else {
                lanes(self.active).for_each(|lane| stack[word(numbers[lane])].lanes_mut()[lane] = row.lanes()[lane]);
            }
        }
        true
    }

    #[inline(always)]
    fn run<S: Simd>(self, words: &[impl Word], indices: Words<S>) -> bool {
        let simd = indices.simd();
        let Some(indices) = self.within(words.len(), indices) else { return false };
        let numbers = indices.lanes();
        let distances = indices - Words::of(simd, &each(|lane| numbers[lane / RUN * RUN]));
        let is_whole = self.active == Mask::MAX;
        let is_consecutive = is_whole && distances.equals(Words::lane_numbers(simd) & (RUN as u32 - 1)).all();
        for (component, row) in self.rows.iter_mut().enumerate() {
            let words = &words[component..];
            let start = |run: usize| numbers[run * RUN] as usize;
            if !self.is_load && is_consecutive {
                for (run, values) in row.lanes().as_chunks::<RUN>().0.iter().enumerate() {
                    words[start(run)..][..RUN].iter().zip(*values).for_each(|(word, value)| word.store(value));
                }
            } else if !self.is_load {
                store_each(words, self.active, &indices.lanes(), row.lanes());
            } else if is_consecutive {
                for (run, values) in row.lanes_mut().as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
                    let words = &words[start(run)..][..RUN];
                    *values = from_fn(|lane| words[lane].load());
                }
            } else if is_whole && distances.is(0).all() {
                for (run, values) in row.lanes_mut().as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
                    *values = [words[start(run)].load(); RUN];
                }
            } else {
                load_each(words, self.active, &indices.lanes(), row.lanes_mut());
            }
        }
        true
    }
}

/// In a function of its own, it reads the indices from memory, which is quicker than to take a vector apart.
#[inline(never)]
fn load_each(words: &[impl Word], loaded: Mask, indices: &Lanes, values: &mut Lanes) {
    each_lane(loaded, |lane| values[lane] = words[indices[lane] as usize].load());
}

#[inline(never)]
fn store_each(words: &[impl Word], stored: Mask, indices: &Lanes, values: &Lanes) {
    each_lane(stored, |lane| words[indices[lane] as usize].store(values[lane]));
}
