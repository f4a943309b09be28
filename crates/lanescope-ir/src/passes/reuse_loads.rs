//! Replaces a load with the value that an earlier load or store on the same straight path has seen there.
//!
//! The engine does without it, since each load can give a finding.

use crate::derivation::Derivations;
use crate::flow::Flow;
use crate::function::{Function, Replacements, Value};
use crate::op::{Op, Space};

/// More would make the pass slow and hold registers for long.
const MOST_REMEMBERED: usize = 32;

#[derive(Clone, Copy)]
struct Seen {
    pointer: Value,
    space: Space,
    value: Value,
}

/// `may_alias` is the program's.
pub fn reuse_loads(function: &mut Function, may_alias: bool) {
    let (flow, derivations) = (Flow::new(function), Derivations::new(function));
    let mut replacements = Replacements::default();
    let mut at_ends: Vec<Vec<Seen>> = Vec::new();
    for (position, block) in function.layout.clone().into_iter().enumerate() {
        let mut known = if let [only] = flow.incoming[position][..] { at_ends[only.from].clone() } else { Vec::new() };
        let mut body = std::mem::take(&mut function.blocks[block].body);
        body.retain(|&value| {
            let node = &function.nodes[value];
            let seen = match node.op {
                Op::Load(access) if !access.volatile => {
                    let is_same = |seen: &&Seen| seen.pointer == node.args[0] && function.ty(seen.value) == node.ty;
                    if let Some(seen) = known.iter().find(is_same) {
                        replacements.insert(value, seen.value);
                        return false;
                    }
                    Seen { pointer: node.args[0], space: access.space, value }
                }
                Op::Store(access) if !access.volatile => {
                    let stored = Seen { pointer: node.args[0], space: access.space, value: node.args[1] };
                    known.retain(|&seen| {
                        derivations.are_distinct(function, [seen.pointer, stored.pointer], may_alias)
                            || are_apart(function, &derivations, seen, stored)
                    });
                    stored
                }
                op => {
                    if op.has_effect() && !matches!(op, Op::Shuffle(_)) {
                        known.clear();
                    }
                    return true;
                }
            };
            if known.len() == MOST_REMEMBERED {
                known.remove(0);
            }
            known.push(seen);
            true
        });
        function.blocks[block].body = body;
        at_ends.push(known);
    }
    function.apply(&replacements);
}

fn are_apart(function: &Function, derivations: &Derivations, a: Seen, b: Seen) -> bool {
    if a.space != b.space {
        return a.space != Space::Generic && b.space != Space::Generic;
    }
    let [first, second] = [a, b].map(|seen| derivations.of(seen.pointer));
    match (first.offset, second.offset) {
        _ if first.root != second.root => false,
        (Some(x), Some(y)) => x.abs_diff(y) >= function.ty(if x < y { a.value } else { b.value }).bytes().into(),
        _ => false,
    }
}
