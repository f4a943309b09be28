//! The order in which blocks are written, and which of them are dropped.
//!
//! The order is depth first, with the continue block of a construct and then its merge block after all inside it.

use std::ops::Range;

use super::Block;
use super::blocks::Flow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Dropped,
    Kept,
    /// A merge block that nothing reaches, which is kept as `OpUnreachable`.
    EmptyMerge,
    /// A continue block that nothing reaches, which is kept as a branch to this header.
    EmptyContinue(Block),
}

pub(super) struct Order {
    pub fates: Vec<Fate>,
    /// The blocks that are not dropped.
    pub blocks: Vec<Block>,
    /// The part of `blocks` that each function has.
    pub functions: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    is_reached: bool,
    /// It has to wait for the end of its construct.
    is_held: bool,
}

enum Step {
    Reach(Block),
    /// With what becomes of the block if nothing has reached it.
    Release(Block, Fate),
}

pub(super) fn order(flow: &Flow) -> Order {
    let count = flow.blocks.len();
    let mut order =
        Order { fates: vec![Fate::Dropped; count], blocks: Vec::with_capacity(count), functions: Vec::new() };
    let mut progress = vec![Progress::default(); count];
    let mut steps = Vec::new();
    for function in &flow.functions {
        let start = order.blocks.len();
        steps.push(Step::Reach(function.first));
        while let Some(step) = steps.pop() {
            let (block, fate) = match step {
                Step::Reach(block) => {
                    let state = &mut progress[block.0 as usize];
                    if std::mem::replace(&mut state.is_reached, true) || state.is_held {
                        continue;
                    }
                    (block, Fate::Kept)
                }
                Step::Release(block, _) if progress[block.0 as usize].is_reached => (block, Fate::Kept),
                Step::Release(block, fate) => (block, fate),
            };
            order.fates[block.0 as usize] = fate;
            order.blocks.push(block);
            if fate != Fate::Kept {
                continue;
            }
            let data = &flow.blocks[block.0 as usize];
            if let Some(construct) = data.construct {
                let continuing = construct.continuing.map(|continuing| (continuing, Fate::EmptyContinue(block)));
                for (held, fate) in std::iter::once((construct.merge, Fate::EmptyMerge)).chain(continuing) {
                    progress[held.0 as usize].is_held = true;
                    steps.push(Step::Release(held, fate));
                }
            }
            let successors = &flow.edges[data.successors.start as usize..data.successors.end as usize];
            steps.extend(successors.iter().rev().map(|&successor| Step::Reach(successor)));
        }
        order.functions.push(start..order.blocks.len());
    }
    order
}
