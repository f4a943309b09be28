//! When each temp is alive, in *points* that count up along the blocks.
//!
//! A life includes the point of its definition and not that of its last use, since an instruction reads before it
//! writes. A call has two points: at the first it overwrites registers, and at the second its results arrive.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::backend::mir::{Function, Inst, Kind, Temp};

/// Ranges in order.
pub(super) type Lives = SecondaryMap<Temp, SmallVec<[Range<u32>; 1]>>;

/// The first point of each block, at which its parameters arrive, and then the number of all points.
pub(super) struct Points(pub Vec<u32>);

/// A temp that is defined or used, with the block and the point.
type Event = (Temp, usize, u32);

fn extra_points(inst: &Inst) -> u32 {
    matches!(inst.kind, Kind::Call(_)).into()
}

impl Points {
    pub(super) fn new(function: &Function) -> Self {
        let mut starts = vec![0];
        for block in &function.blocks {
            starts
                .push(starts[starts.len() - 1] + 1 + block.body.iter().map(|inst| 1 + extra_points(inst)).sum::<u32>());
        }
        Self(starts)
    }

    /// Each instruction of a block, with the point at which it reads.
    pub(super) fn of_block<'f>(
        &self,
        function: &'f Function,
        position: usize,
    ) -> impl Iterator<Item = (&'f Inst, u32)> {
        function.blocks[position].body.iter().scan(self.0[position] + 1, |next, inst| {
            Some((inst, std::mem::replace(next, *next + 1 + extra_points(inst))))
        })
    }

    /// The definitions and the uses, each in the order of their points.
    pub(super) fn events(&self, function: &Function) -> (Vec<Event>, Vec<Event>) {
        let (mut definitions, mut uses) = (Vec::new(), Vec::new());
        for (position, block) in function.blocks.iter().enumerate() {
            definitions.extend(block.params.iter().map(|&param| (param, position, self.0[position])));
            for (inst, point) in self.of_block(function, position) {
                uses.extend(inst.uses().map(|temp| (temp, position, point)));
                definitions.extend(inst.results.iter().map(|&temp| (temp, position, point + extra_points(inst))));
            }
            uses.extend(block.passed().filter_map(|source| Some((source.temp()?, position, self.0[position + 1] - 1))));
        }
        (definitions, uses)
    }
}

/// For each temp one range with no holes, which takes no search of the blocks.
pub(super) fn spans(function: &Function, points: &Points) -> SecondaryMap<Temp, Range<u32>> {
    let (definitions, uses) = points.events(function);
    let mut spans = SecondaryMap::with_capacity(function.temps.len());
    for (temp, _, point) in definitions {
        spans[temp] = point..point + 1;
    }
    for (temp, position, point) in uses {
        let span: &mut Range<u32> = &mut spans[temp];
        let entered = function.loops(position).take_while(|&(header, _)| span.start < points.0[header]).last();
        span.end = span.end.max(entered.map_or(point, |(_, latch)| points.0[latch + 1]));
    }
    spans
}

/// For each instruction of each block, at least as many halves as are alive there.
pub(in crate::backend) fn demands(function: &Function) -> Vec<Vec<u32>> {
    let points = Points::new(function);
    let mut changes = vec![0i32; points.0[function.blocks.len()] as usize + 1];
    for (temp, span) in spans(function, &points).iter().filter(|(_, span)| !span.is_empty()) {
        changes[span.start as usize] += i32::from(function.temps[temp].halves());
        changes[span.end as usize] -= i32::from(function.temps[temp].halves());
    }
    let alive: Vec<_> =
        changes.into_iter().scan(0, |alive, change| Some(*alive + change).inspect(|&now| *alive = now)).collect();
    let of_block =
        |position| points.of_block(function, position).map(|(_, point)| alive[point as usize] as u32).collect();
    (0..function.blocks.len()).map(of_block).collect()
}

/// Exact for the temps in registers, of which only so many can be alive in a block, and spans for the others.
pub(super) fn lives(function: &Function, points: &Points, spilled: &EntitySet<Temp>) -> Lives {
    let mut predecessors = vec![SmallVec::<[usize; 2]>::new(); function.blocks.len()];
    for (position, block) in function.blocks.iter().enumerate() {
        block.edges.iter().for_each(|edge| predecessors[edge.target].push(position));
    }
    let spans = if spilled.is_empty() { SecondaryMap::new() } else { spans(function, points) };
    let (definitions, mut uses) = points.events(function);
    uses.sort_unstable();

    let mut lives = Lives::with_capacity(function.temps.len());
    let (mut ends, mut reached, mut pending) = (vec![None; function.blocks.len()], Vec::new(), Vec::new());
    for (temp, home, start) in definitions {
        if spilled.contains(temp) {
            lives[temp].push(spans[temp].clone());
            continue;
        }
        let own = uses[uses.partition_point(|event| event.0 < temp)..].iter().take_while(|event| event.0 == temp);
        pending.extend(own.map(|&(_, position, point)| (position, point)).chain([(home, start + 1)]));
        while let Some((position, point)) = pending.pop() {
            if ends[position].is_none() {
                reached.push(position);
                if position != home {
                    pending.extend(predecessors[position].iter().map(|&before| (before, points.0[before + 1])));
                }
            }
            ends[position] = ends[position].max(Some(point));
        }
        reached.sort_unstable();
        for position in reached.drain(..) {
            let range = points.0[position].max(start)..ends[position].take().unwrap_or(0);
            match lives[temp].last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => lives[temp].push(range),
            }
        }
    }
    lives
}
