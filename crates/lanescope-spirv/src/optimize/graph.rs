//! The control flow of one function. Blocks go by their index.

use foldhash::HashMap;

use super::program::Function;
use crate::dominators::{Dominators, Edges};

#[derive(Default)]
pub(super) struct Graph {
    pub successors: Edges,
    pub predecessors: Edges,
    pub dominators: Dominators,
    /// A walk down the dominator tree. Each block that cannot be reached is a tree of its own.
    pub walk: Vec<Visit>,
    blocks: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Visit {
    Enter(u32),
    Leave,
}

impl Graph {
    pub(super) fn set(&mut self, function: &Function) {
        let count = function.blocks.len();
        self.blocks = count as u32;
        let indices: HashMap<_, u32> = function.blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut pairs = Vec::new();
        for (from, block) in (0..).zip(&function.blocks) {
            pairs.extend(block.terminator().ids().filter_map(|id| Some((from, *indices.get(&id)?))));
        }
        self.successors.set(count, &mut pairs);
        self.predecessors.set(count, &mut pairs.iter().map(|&(from, to)| (to, from)).collect());
        self.dominators.compute(count, &self.successors, &self.predecessors);

        let mut children = Edges::default();
        children
            .set(count, &mut (1..self.blocks).filter_map(|at| Some((self.dominators.immediate(at)?, at))).collect());
        let roots = (0..self.blocks).rev().filter(|&block| block == 0 || !self.dominators.is_reachable(block));
        let mut waiting: Vec<_> = roots.map(Visit::Enter).collect();
        self.walk.clear();
        while let Some(visit) = waiting.pop() {
            self.walk.push(visit);
            if let Visit::Enter(block) = visit {
                waiting.push(Visit::Leave);
                waiting.extend(children.from(block).iter().rev().copied().map(Visit::Enter));
            }
        }
    }

    /// For each block, the joins at which its dominance ends.
    pub(super) fn frontiers(&self) -> Vec<Vec<u32>> {
        let mut frontiers = vec![Vec::new(); self.blocks as usize];
        for join in 1..self.blocks {
            let top = self.dominators.immediate(join);
            for &predecessor in self.predecessors.from(join).iter().filter(|&&it| self.dominators.is_reachable(it)) {
                let mut next = Some(predecessor);
                while let Some(block) = next.filter(|&it| next != top && frontiers[it as usize].last() != Some(&join)) {
                    frontiers[block as usize].push(join);
                    next = self.dominators.immediate(block);
                }
            }
        }
        frontiers
    }
}
