//! Finds room for each web, in registers or in the frame.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::coalesce::Web;
use super::liveness::{Lives, Points};
use crate::backend::convention::{self, CALL_TARGET, CALLEE_SAVED};
use crate::backend::mir::{Function, Kind, Place, Source, Temp};
use crate::register_set::RegisterSet;

type Places = SecondaryMap<Temp, Option<Place>>;

/// Gives all registers that are used, and those that are occupied at the start of each block.
///
/// The error has the temps that found none.
pub(super) fn registers(
    function: &Function,
    points: &Points,
    lives: &Lives,
    webs: Vec<Web>,
    available: RegisterSet,
    places: &mut Places,
) -> Result<(RegisterSet, Vec<RegisterSet>), Vec<Temp>> {
    let timeline = Timeline::new(points.0[function.blocks.len()]);
    let mut assigner =
        Assigner { function, lives, available, timeline, wishes: SecondaryMap::new(), used: RegisterSet::EMPTY };
    assigner.note_calls(points);
    // Those that live across a call have the fewest to choose from, and those with a wish the most to lose.
    let mut webs: Vec<_> = webs.into_iter().map(|web| (assigner.freedom(&web), web)).collect();
    webs.sort_by_key(|(freedom, web)| (*freedom, web.span.start));
    let mut homeless = Vec::new();
    for (_, web) in webs {
        if !assigner.assign(&web, places) {
            let alone = web.members.iter().map(|&(temp, _)| Web::of(function, lives, &[(temp, 0)]));
            homeless.extend(alone.filter(|alone| !assigner.assign(alone, places)).map(|alone| alone.members[0].0));
        }
    }
    let starts = &points.0[..function.blocks.len()];
    let occupied = starts.iter().map(|&start| assigner.timeline.during(start..start + 1)).collect();
    if homeless.is_empty() { Ok((assigner.used, occupied)) } else { Err(homeless) }
}

/// Gives where the frame then ends. A slot is used again once its web has died.
pub(super) fn stack(mut webs: Vec<Web>, mut end: u32, places: &mut Places) -> u32 {
    webs.sort_by_key(|web| web.span.start);
    let mut by_size: FxHashMap<u32, BinaryHeap<Reverse<(u32, u32)>>> = FxHashMap::default();
    for web in webs {
        let bytes = 2 * u32::from(web.halves.next_multiple_of(2));
        let slots = by_size.entry(bytes).or_default();
        let offset = if let Some(&Reverse((_, offset))) = slots.peek().filter(|slot| slot.0.0 <= web.span.start) {
            slots.pop();
            offset
        } else {
            end += bytes;
            end - bytes
        };
        slots.push(Reverse((web.span.end, offset)));
        web.members.iter().for_each(|&(temp, halves)| places[temp] = Some(Place::Stack(offset).plus(halves)));
    }
    end
}

struct Assigner<'a> {
    function: &'a Function,
    lives: &'a Lives,
    available: RegisterSet,
    timeline: Timeline,
    /// Where a temp crosses a call's boundary.
    wishes: SecondaryMap<Temp, Option<u16>>,
    used: RegisterSet,
}

impl Assigner<'_> {
    fn note_calls(&mut self, points: &Points) {
        let function = self.function;
        for (inst, point) in (0..function.blocks.len()).flat_map(|position| points.of_block(function, position)) {
            if matches!(inst.kind, Kind::Call(_)) {
                self.timeline.occupy(point..point + 1, !CALLEE_SAVED);
            } else if !matches!(inst.kind, Kind::Enter | Kind::Return) {
                continue;
            }
            let mut sources = inst.sources();
            if inst.kind == Kind::Call(None)
                && let Some(Source::Temp(target)) = sources.next()
            {
                self.wishes[target] = Some(CALL_TARGET.first);
            }
            for crossing in [sources.collect::<Vec<_>>(), inst.results.iter().map(|&temp| Source::Temp(temp)).collect()]
            {
                let (places, _) = convention::crossing(crossing.iter().map(|&source| function.shape(source)));
                for (source, place) in crossing.into_iter().zip(places) {
                    if let (Source::Temp(temp), Place::Register(first)) = (source, place) {
                        self.wishes[temp].get_or_insert(first);
                    }
                }
            }
        }
    }

    fn taken_during(&self, temp: Temp) -> RegisterSet {
        self.lives[temp].iter().fold(RegisterSet::EMPTY, |taken, range| taken | self.timeline.during(range.clone()))
    }

    /// Before any is assigned, only calls have taken registers.
    fn freedom(&self, web: &Web) -> u8 {
        let of = |&(temp, _): &(Temp, u16)| match self.wishes[temp] {
            _ if self.taken_during(temp) != RegisterSet::EMPTY => 0,
            Some(_) => 1,
            None => 2,
        };
        web.members.iter().map(of).min().unwrap_or(0)
    }

    fn assign(&mut self, web: &Web, places: &mut Places) -> bool {
        let starts = if web.has_words { RegisterSet::EVEN } else { !RegisterSet::EMPTY };
        let (mut possible, mut cheap) = (starts, starts);
        for &(temp, offset) in &web.members {
            let free = self.available & !self.taken_during(temp);
            for half in offset..offset + self.function.temps[temp].halves() {
                possible = possible & free.lowered(half);
                // A register that the function has to save costs two instructions, but only once.
                cheap = cheap & (free & (!CALLEE_SAVED | self.used)).lowered(half);
            }
        }
        let wished = web.members.iter().filter_map(|&(temp, offset)| self.wishes[temp]?.checked_sub(offset));
        let Some(first) = wished.into_iter().find(|&first| possible.has(first)).or(cheap.first()).or(possible.first())
        else {
            return false;
        };
        for &(temp, offset) in &web.members {
            let halves = RegisterSet::span(first + offset, first + offset + self.function.temps[temp].halves());
            self.lives[temp].iter().for_each(|range| self.timeline.occupy(range.clone(), halves));
            self.used = self.used | halves;
            places[temp] = Some(Place::Register(first + offset));
        }
        true
    }
}

/// Which registers are taken at each point, as a binary tree over the points whose leaves come last.
struct Timeline {
    leaves: usize,
    /// For each node, the registers that are taken at all of its points, and those that are at some.
    throughout: Vec<RegisterSet>,
    somewhere: Vec<RegisterSet>,
}

impl Timeline {
    fn new(points: u32) -> Self {
        let leaves = (points as usize).next_power_of_two();
        Self {
            leaves,
            throughout: vec![RegisterSet::EMPTY; 2 * leaves],
            somewhere: vec![RegisterSet::EMPTY; 2 * leaves],
        }
    }

    /// The nodes that make up a range.
    fn covering(leaves: usize, range: &Range<u32>, mut visit: impl FnMut(usize)) {
        let (mut low, mut high) = (leaves + range.start as usize, leaves + range.end as usize);
        while low < high {
            if low % 2 == 1 {
                visit(low);
            }
            if high % 2 == 1 {
                visit(high - 1);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
    }

    /// The nodes that hold one of the ends of a range. All that hold a part of it, and more, are among them.
    fn above(leaves: usize, range: &Range<u32>) -> impl Iterator<Item = usize> {
        let path = move |point: u32| {
            std::iter::successors(Some(leaves + point as usize), |&node| (node > 1).then_some(node / 2))
        };
        path(range.start).chain(path(range.end - 1))
    }

    fn occupy(&mut self, range: Range<u32>, registers: RegisterSet) {
        Self::covering(self.leaves, &range, |node| {
            self.throughout[node] = self.throughout[node] | registers;
            self.somewhere[node] = self.somewhere[node] | registers;
        });
        Self::above(self.leaves, &range).for_each(|node| self.somewhere[node] = self.somewhere[node] | registers);
    }

    fn during(&self, range: Range<u32>) -> RegisterSet {
        let mut taken =
            Self::above(self.leaves, &range).fold(RegisterSet::EMPTY, |taken, node| taken | self.throughout[node]);
        Self::covering(self.leaves, &range, |node| taken = taken | self.somewhere[node]);
        taken
    }
}
