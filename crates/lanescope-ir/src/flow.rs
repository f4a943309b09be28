//! The control-flow facts of a structured function: predecessors, loops and dominators.
//!
//! Blocks are named here by their position in the layout, since that order is what the structure means.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::function::{Block, Edge, Function, Value};

pub struct Flow {
    positions: SecondaryMap<Block, u32>,
    /// For each block, the edges that arrive there, in layout order.
    pub incoming: Vec<SmallVec<[Incoming; 2]>>,
    /// For each block, the header of the innermost loop that holds it.
    pub innermost: Vec<Option<usize>>,
    /// For each header, its latch.
    pub latch: Vec<Option<usize>>,
    /// For each block, its immediate dominator. The entry has itself.
    pub dominator: Vec<usize>,
    /// For each block, the range that it and the blocks it dominates have in a preorder walk.
    subtree: Vec<std::ops::Range<usize>>,
}

#[derive(Clone, Copy)]
pub struct Incoming {
    pub from: usize,
    /// Which of that block's edges it is.
    pub edge: usize,
}

/// A way up the dominator tree. Two of one length join into a longer one, so that few reach any block above. Without them,
/// each case of a switch that falls through would climb past the tests of all cases before it.
#[derive(Clone, Copy, Default)]
struct Leap {
    to: usize,
    levels: usize,
}

impl Incoming {
    pub fn get(self, function: &Function) -> &Edge {
        &function.blocks[function.layout[self.from]].exit.edges()[self.edge]
    }

    pub fn get_mut(self, function: &mut Function) -> &mut Edge {
        &mut function.blocks[function.layout[self.from]].exit.edges_mut()[self.edge]
    }
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let count = function.layout.len();
        let mut flow = Self {
            positions: SecondaryMap::new(),
            incoming: vec![SmallVec::new(); count],
            innermost: vec![None; count],
            latch: vec![None; count],
            dominator: vec![0; count],
            subtree: Vec::new(),
        };
        for (position, &block) in function.layout.iter().enumerate() {
            flow.positions[block] = position as u32;
        }
        for (from, &block) in function.layout.iter().enumerate() {
            for (edge, Edge { target, .. }) in function.blocks[block].exit.edges().iter().enumerate() {
                let to = flow.position(*target);
                flow.incoming[to].push(Incoming { from, edge });
                if to <= from {
                    flow.latch[to] = Some(from);
                }
            }
        }
        flow.find_loops();
        flow.find_dominators();
        flow
    }

    pub fn position(&self, block: Block) -> usize {
        self.positions[block] as usize
    }

    /// The loops that hold a block, innermost first, as their headers and latches.
    pub fn loops(&self, position: usize) -> impl Iterator<Item = (usize, usize)> {
        // A header's preheader lies in the next loop out.
        let outer = |&header: &usize| self.innermost[header.checked_sub(1)?];
        std::iter::successors(self.innermost[position], outer).filter_map(|header| Some((header, self.latch[header]?)))
    }

    /// The outermost loop that holds `from` and ends before `to`.
    pub fn loop_left(&self, from: usize, to: usize) -> Option<(usize, usize)> {
        self.loops(from).take_while(|&(_, latch)| latch < to).last()
    }

    /// The outermost loop that holds `to` and starts after `from`.
    pub fn loop_entered(&self, from: usize, to: usize) -> Option<(usize, usize)> {
        self.loops(to).take_while(|&(header, _)| from < header).last()
    }

    pub fn dominates(&self, above: usize, below: usize) -> bool {
        self.subtree[above].contains(&self.subtree[below].start)
    }

    /// The blocks in a preorder walk of the dominator tree.
    pub fn dominator_order(&self) -> Vec<usize> {
        let mut order = vec![0; self.subtree.len()];
        for (position, range) in self.subtree.iter().enumerate() {
            order[range.start] = position;
        }
        order
    }

    fn find_loops(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for position in 0..self.latch.len() {
            while open.pop_if(|header| self.latch[*header] < Some(position)).is_some() {}
            if self.latch[position].is_some() {
                open.push(position);
            }
            self.innermost[position] = open.last().copied();
        }
    }

    fn find_dominators(&mut self) {
        let count = self.incoming.len();
        let mut leaps = vec![Leap::default(); count];
        for position in 1..count {
            // Taking the latest predecessor first walks a long chain of early exits once, not once for each.
            let forward = self.incoming[position].iter().rev().map(|edge| edge.from).filter(|&from| from < position);
            let above = forward.reduce(|a, b| self.common_dominator(&leaps, a, b)).unwrap_or(0);
            let (first, second) = (leaps[above], leaps[leaps[above].to]);
            self.dominator[position] = above;
            leaps[position] = if first.levels == second.levels {
                Leap { to: second.to, levels: 2 * first.levels + 1 }
            } else {
                Leap { to: above, levels: 1 }
            };
        }
        let mut sizes = vec![1; count];
        for position in (1..count).rev() {
            sizes[self.dominator[position]] += sizes[position];
        }
        let mut next_free = vec![1; count];
        self.subtree = vec![0..count; count];
        for position in 1..count {
            let start = next_free[self.dominator[position]];
            next_free[self.dominator[position]] += sizes[position];
            next_free[position] = start + 1;
            self.subtree[position] = start..start + sizes[position];
        }
    }

    fn common_dominator(&self, leaps: &[Leap], a: usize, b: usize) -> usize {
        let (mut early, mut late) = (a.min(b), a.max(b));
        while early != late {
            let above = if leaps[late].to >= early { leaps[late].to } else { self.dominator[late] };
            (early, late) = (early.min(above), early.max(above));
        }
        early
    }
}

/// The position of the block that defines each value. Constants count as defined in the entry block.
pub fn homes(function: &Function) -> SecondaryMap<Value, usize> {
    let mut homes = SecondaryMap::with_capacity(function.nodes.len());
    for (position, &block) in function.layout.iter().enumerate() {
        let block = &function.blocks[block];
        for &value in block.params.iter().chain(&block.body) {
            homes[value] = position;
        }
    }
    homes
}
