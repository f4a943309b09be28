//! Joins temps into webs, so that the copies between them become nothing.
//!
//! In SSA form a copy and its original never come to differ. So two members may share a half while both are alive, if
//! it holds the same *content*: the same half of the same first temp.

use std::collections::BTreeMap;
use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::liveness::Lives;
use crate::backend::mir::{Function, Kind, Temp};
use crate::isa::Width;

/// Vectors that overlap could otherwise grow into a web that fits nowhere.
const MOST_HALVES: i32 = 16;

type Content = (Temp, u16);

pub(super) struct Web {
    /// With their offsets. That of a 32-bit member is even.
    pub members: SmallVec<[(Temp, u16); 2]>,
    pub halves: u16,
    pub has_words: bool,
    pub span: Range<u32>,
}

/// A web that is still growing, in which offsets may be negative.
#[derive(Default)]
struct Draft {
    members: Vec<(Temp, i32)>,
    extent: Range<i32>,
    /// The lowest bit of the offsets of its 32-bit members.
    parity: Option<i32>,
    /// By half and first point: the end and the content. Those of one half do not overlap.
    held: BTreeMap<(i32, u32), (u32, Content)>,
}

struct Coalescer<'a> {
    function: &'a Function,
    lives: &'a Lives,
    /// Only for the results of copies.
    contents: SecondaryMap<Temp, SmallVec<[Content; 2]>>,
    drafts: Vec<Draft>,
    /// The draft and the offset in it.
    seats: SecondaryMap<Temp, Option<(usize, i32)>>,
}

pub(super) fn webs(function: &Function, lives: &Lives, spilled: &EntitySet<Temp>) -> Vec<Web> {
    let mut coalescer =
        Coalescer { function, lives, contents: SecondaryMap::new(), drafts: Vec::new(), seats: SecondaryMap::new() };
    // The parts of a load come first, since a real copy of one would have to wait for it.
    let mut copies = Vec::new();
    for block in &function.blocks {
        for inst in &block.body {
            for (source, start) in function.pieces(inst) {
                let urgency = if inst.kind == Kind::Collect { 2 * block.loop_depth } else { u32::MAX };
                copies.extend(source.temp().map(|from| (urgency, inst.results[0], from, start)));
                source.temp().into_iter().for_each(|from| coalescer.inherit(inst.results[0], from, start));
            }
        }
        for edge in &block.edges {
            let passed = function.blocks[edge.target].params.iter().zip(&edge.args);
            copies.extend(passed.filter_map(|(&param, arg)| Some((2 * block.loop_depth + 1, param, arg.temp()?, 0))));
        }
    }
    copies.sort_by_key(|&(urgency, ..)| std::cmp::Reverse(urgency));
    for (_, to, from, start) in
        copies.into_iter().filter(|&(_, to, from, _)| spilled.contains(to) == spilled.contains(from))
    {
        coalescer.join(to, from, start);
    }
    let alone = function.temps.keys().filter(|&temp| coalescer.seats[temp].is_none() && !lives[temp].is_empty());
    let mut webs: Vec<_> = alone.map(|temp| Web::of(function, lives, &[(temp, 0)])).collect();
    for draft in coalescer.drafts.iter().filter(|draft| !draft.members.is_empty()) {
        let first = draft.extent.start - draft.parity.map_or(0, |parity| (draft.extent.start ^ parity) & 1);
        let members: Vec<_> = draft.members.iter().map(|&(temp, offset)| (temp, (offset - first) as u16)).collect();
        webs.push(Web::of(function, lives, &members));
    }
    webs
}

impl Web {
    pub(super) fn of(function: &Function, lives: &Lives, members: &[(Temp, u16)]) -> Self {
        let ranges = || members.iter().flat_map(|&(temp, _)| &lives[temp]);
        Self {
            members: members.into(),
            halves: members.iter().map(|&(temp, offset)| offset + function.temps[temp].halves()).max().unwrap_or(0),
            has_words: members.iter().any(|&(temp, _)| function.temps[temp].width == Width::Word),
            span: ranges().map(|range| range.start).min().unwrap_or(0)
                ..ranges().map(|range| range.end).max().unwrap_or(0),
        }
    }
}

impl Coalescer<'_> {
    fn content(&self, temp: Temp, half: u16) -> Content {
        self.contents[temp].get(usize::from(half)).copied().unwrap_or((temp, half))
    }

    fn inherit(&mut self, to: Temp, from: Temp, start: i32) {
        let inherited = |half: u16| match u16::try_from(i32::from(half) - start) {
            Ok(theirs) if theirs < self.function.temps[from].halves() => self.content(from, theirs),
            _ => self.content(to, half),
        };
        self.contents[to] = (0..self.function.temps[to].halves()).map(inherited).collect();
    }

    fn seat(&mut self, temp: Temp) -> (usize, i32) {
        if let Some(seat) = self.seats[temp] {
            return seat;
        }
        let shape = self.function.temps[temp];
        let mut held = BTreeMap::new();
        for half in 0..shape.halves() {
            held.extend(
                self.lives[temp]
                    .iter()
                    .map(|range| ((half.into(), range.start), (range.end, self.content(temp, half)))),
            );
        }
        let parity = (shape.width == Width::Word).then_some(0);
        self.drafts.push(Draft { members: vec![(temp, 0)], extent: 0..shape.halves().into(), parity, held });
        *self.seats[temp].insert((self.drafts.len() - 1, 0))
    }

    /// Tries to put `from` at an offset from `to`.
    fn join(&mut self, to: Temp, from: Temp, start: i32) {
        let ((mut large, to_offset), (mut small, from_offset)) = (self.seat(to), self.seat(from));
        let mut shift = to_offset + start - from_offset;
        if self.drafts[large].members.len() < self.drafts[small].members.len() {
            (large, small, shift) = (small, large, -shift);
        }
        if large != small && self.drafts[large].has_room_for(&self.drafts[small], shift) {
            let absorbed = std::mem::take(&mut self.drafts[small]);
            for &(temp, offset) in &absorbed.members {
                self.seats[temp] = Some((large, offset + shift));
            }
            self.drafts[large].absorb(absorbed, shift);
        }
    }
}

impl Draft {
    fn extent_with(&self, other: &Self, shift: i32) -> Range<i32> {
        self.extent.start.min(other.extent.start + shift)..self.extent.end.max(other.extent.end + shift)
    }

    fn overlapping(&self, half: i32, range: Range<u32>) -> impl Iterator<Item = (Range<u32>, Content)> {
        let earlier = self.held.range((half, 0)..(half, range.end)).rev();
        earlier
            .map(|(&(_, start), &(end, content))| (start..end, content))
            .take_while(move |(held, _)| held.end > range.start)
    }

    fn has_room_for(&self, other: &Self, shift: i32) -> bool {
        let (few, many, shift) =
            if other.held.len() <= self.held.len() { (other, self, shift) } else { (self, other, -shift) };
        many.extent_with(few, shift).len() <= MOST_HALVES as usize
            && many.parity.zip(few.parity).is_none_or(|(ours, theirs)| ours == (theirs + shift) & 1)
            && few.held.iter().all(|(&(half, start), &(end, content))| {
                many.overlapping(half + shift, start..end).all(|(_, held)| held == content)
            })
    }

    fn absorb(&mut self, other: Self, shift: i32) {
        self.extent = self.extent_with(&other, shift);
        self.parity = self.parity.or(other.parity.map(|parity| (parity + shift) & 1));
        self.members.extend(other.members.into_iter().map(|(temp, offset)| (temp, offset + shift)));
        for ((half, mut start), (mut end, content)) in other.held {
            for (held, _) in self.overlapping(half + shift, start..end).collect::<Vec<_>>() {
                self.held.remove(&(half + shift, held.start));
                (start, end) = (start.min(held.start), end.max(held.end));
            }
            self.held.insert((half + shift, start), (end, content));
        }
    }
}
