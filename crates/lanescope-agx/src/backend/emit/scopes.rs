//! Finds the nest of *scopes* that a function's branches need.
//!
//! A lane that branches past the next block sleeps until its target, and its counter says how many scopes end before
//! that. So each such target ends a scope, which starts no later than the first branch to it, and earlier if it would
//! otherwise overlap another. Each loop is a scope too, which ends behind its latch.

use crate::backend::mir::{Function, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scope {
    /// The block that it ends before.
    pub target: usize,
    pub is_loop: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    /// For each block, the scopes that start at its exit, the outermost first.
    pub opening: Vec<Vec<Scope>>,
    /// For each block that is the second arm of a branch, the target that takes its place in its scope.
    pub successor: Vec<Option<usize>>,
}

pub(super) fn plan(function: &Function) -> Plan {
    let count = function.blocks.len();
    // For each block, the first that branches to it from afar, and the header of a loop that ends before it.
    let (mut first_source, mut loop_before) = (vec![None; count + 1], vec![None; count + 1]);
    for (position, block) in function.blocks.iter().enumerate() {
        for edge in &block.edges {
            if edge.target <= position {
                loop_before[position + 1] = Some(edge.target);
            } else if edge.target > position + 1 {
                first_source[edge.target].get_or_insert(position);
            }
        }
    }

    let mut plan = Plan { opening: vec![Vec::new(); count], successor: vec![None; count] };
    // Going backwards, a scope is met at its end. Each waits here with the latest block that it may start at.
    let mut waiting: Vec<(Scope, usize)> = Vec::new();
    for position in (0..count).rev() {
        while let Some((scope, _)) = waiting.pop_if(|(_, start)| *start >= position) {
            plan.opening[position].push(scope);
        }
        plan.opening[position].reverse();

        let header = loop_before[position];
        if let Some(source) = first_source[position].filter(|&source| header.is_none_or(|header| source < header)) {
            let before = &function.blocks[position - 1];
            let is_first_arm = |(scope, start): &mut (Scope, usize)| {
                let jumps = before.body.last().is_some_and(|exit| exit.kind == Kind::Jump);
                !scope.is_loop && *start == position - 1 && jumps && before.edges[0].target == scope.target
            };
            plan.successor[position] = waiting.pop_if(is_first_arm).map(|(scope, _)| scope.target);
            waiting.push((Scope { target: position, is_loop: false }, source));
        }
        waiting.extend(header.map(|header| (Scope { target: position, is_loop: true }, header - 1)));
    }
    plan
}
