//! Joins a block with its only successor, if it is that one's only predecessor.

use foldhash::HashSet;
use spirv::Op;

use super::graph::Graph;
use super::program::{Block, Function, Id, Ids, Node};

pub(super) fn merge(function: &mut Function, graph: &Graph, ids: &mut Ids) {
    let blocks = &mut function.blocks;
    // Merge blocks and continue targets give the control flow its structure.
    let structural: HashSet<Id> = blocks.iter().filter_map(Block::merge).flat_map(Node::ids).collect();
    for first in 0..blocks.len() {
        let mut last = first as u32;
        while let &[next] = graph.successors.from(last)
            && next as usize > first
            && graph.predecessors.from(next) == [last]
            && !structural.contains(&blocks[next as usize].label)
            && can_join(&blocks[first], &blocks[next as usize])
        {
            ids.replace(blocks[next as usize].label, blocks[first].label);
            let mut later = std::mem::take(&mut blocks[next as usize].code);
            let (terminator, code) = (later.pop(), &mut blocks[first].code);
            code.pop();
            let loop_merge = code.pop_if(|node| node.is(Op::LoopMerge));
            code.extend(later.into_iter().chain(loop_merge).chain(terminator));
            last = next;
        }
    }
    blocks.retain(|block| !block.code.is_empty());
    function.apply_replacements(ids);
}

/// A block that has no code is part of another already.
fn can_join(first: &Block, second: &Block) -> bool {
    if first.code.is_empty() || second.code.is_empty() || second.code.iter().any(|node| node.is(Op::Phi)) {
        return false;
    }
    let can_end_header = second.merge().is_none() && second.terminator().is(Op::BranchConditional);
    first.terminator().is(Op::Branch) && first.merge().is_none_or(|merge| merge.is(Op::LoopMerge) && can_end_header)
}
