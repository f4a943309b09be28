//! The order and depth of a function's blocks in structured control flow. The function need not be valid.

use std::ops::Range;

use spirv::Op;

use crate::module::{Instruction, Module};

pub(super) struct Block {
    pub words: Range<usize>,
    /// A continue target lies one deeper than its header, and the other blocks of a construct two.
    pub depth: usize,
}

/// The blocks in `words`, which must start with a label. Those that cannot be reached come last.
pub(super) fn structured_order(module: &Module, words: Range<usize>) -> Vec<Block> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for instruction in module.instructions_in(words) {
        match blocks.last_mut() {
            Some(block) if !instruction.is(Op::Label) => block.end = instruction.end(),
            _ => blocks.push(instruction.start()..instruction.end()),
        }
    }
    if blocks.is_empty() {
        return Vec::new();
    }
    let index_of = |label| blocks.binary_search_by_key(&module.definition(label)?.start(), |block| block.start).ok();

    let mut depths = vec![None; blocks.len()];
    let mut visited = vec![false; blocks.len()];
    let mut order = Vec::new();
    let mut stack = vec![(0, Visit::Enter)];
    while let Some((index, visit)) = stack.pop() {
        if visit == Visit::Leave {
            order.push(index);
        } else if !std::mem::replace(&mut visited[index], true) {
            stack.push((index, Visit::Leave));
            let depth = *depths[index].get_or_insert(0);
            let next = successors(module.instructions_in(blocks[index].clone()));
            let next: Vec<_> =
                next.into_iter().filter_map(|(label, deeper)| Some((index_of(label)?, deeper))).collect();
            // The merge block is last, and has the first say on depth.
            for &(successor, deeper) in next.iter().rev() {
                depths[successor].get_or_insert(depth + deeper);
            }
            stack.extend(next.iter().map(|&(successor, _)| (successor, Visit::Enter)));
        }
    }
    order.reverse();
    order.extend((0..blocks.len()).filter(|&index| !visited[index]));
    order.into_iter().map(|index| Block { words: blocks[index].clone(), depth: depths[index].unwrap_or(0) }).collect()
}

#[derive(PartialEq, Eq)]
enum Visit {
    Enter,
    Leave,
}

/// The labels that follow a block, in the order in which they should be printed, and how much deeper each lies.
fn successors<'m>(block: impl Iterator<Item = Instruction<'m>>) -> Vec<(u32, usize)> {
    let (mut branches, mut merges) = (Vec::new(), Vec::new());
    for instruction in block {
        match instruction.op() {
            Some(Op::SelectionMerge | Op::LoopMerge) => merges = instruction.labels().zip(0..).collect(),
            Some(Op::Branch) if merges.is_empty() => branches = instruction.labels().map(|label| (label, 0)).collect(),
            Some(Op::Branch | Op::BranchConditional | Op::Switch) => {
                branches = instruction.labels().map(|label| (label, 2)).collect();
            }
            _ => {}
        }
    }
    branches.extend(merges.into_iter().rev());
    branches
}
