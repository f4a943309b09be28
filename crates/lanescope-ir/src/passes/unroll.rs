//! Unrolls small loops that run a constant number of times. Their counters become constants, so that the arrays which
//! they index can become values.
//!
//! The pass only puts copies of the body in front of the loop. Folding their branches then shows the loop unreachable.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::{LaunchSize, close_loops};
use crate::derivation::Derivations;
use crate::flow::Flow;
use crate::function::{Block, Exit, Function, Value};
use crate::op::Op;
use crate::scalar::on_bits;

const MAX_ROUNDS: usize = 33;

/// The size of one unrolled loop, in instructions, and of one that may be all that keeps an array in memory.
const MAX_SIZE: usize = 1_200;
const MAX_SIZE_FOR_AN_ARRAY: usize = 8_000;

/// The operations between a counter and the test or the next value that it decides.
const MAX_DEPTH: usize = 4;

/// Unrolls innermost loops while the budget of instructions lasts, and returns whether it found any.
pub(super) fn unroll(function: &mut Function, size_of_launch: LaunchSize, budget: &mut usize) -> bool {
    let (flow, derivations) = (Flow::new(function), LazyCell::new(|| Derivations::new(function)));
    let mut chosen = FxHashMap::default();
    for (header, latch) in flow.latch.iter().enumerate().filter_map(|(header, &latch)| Some((header, latch?))) {
        if (header + 1..=latch).any(|position| flow.latch[position].is_some()) {
            continue;
        }
        let size = function.size_of(&function.layout[header..=latch]);
        let may_run_long = || {
            size_of_launch == LaunchSize::Large
                || flow.loops(header).skip(1).any(|(header, latch)| rounds(function, &flow, header, latch).is_none())
        };
        let is_worthwhile = |unrolled: usize| {
            let indexes = || indexes_an_array(function, &derivations, &function.layout[header..=latch]);
            unrolled <= *budget
                && (unrolled <= MAX_SIZE && may_run_long() || unrolled <= MAX_SIZE_FOR_AN_ARRAY && indexes())
        };
        if let Some(rounds) = rounds(function, &flow, header, latch).filter(|rounds| is_worthwhile(rounds * size)) {
            *budget -= rounds * size;
            chosen.insert(header, (latch, rounds));
        }
    }
    drop(derivations);
    if chosen.is_empty() {
        return false;
    }
    close_loops(function);
    let old = std::mem::take(&mut function.layout);
    for (position, &block) in old.iter().enumerate() {
        if let Some(&(latch, rounds)) = chosen.get(&position) {
            (0..rounds).for_each(|_| peel(function, &old[position..=latch]));
        }
        function.layout.push(block);
    }
    true
}

fn indexes_an_array(function: &Function, derivations: &Derivations, blocks: &[Block]) -> bool {
    let mut pointers =
        blocks.iter().flat_map(|&block| &function.blocks[block].body).map(|&value| derivations.of(value));
    pointers.any(|pointer| pointer.offset.is_none() && matches!(function.nodes[pointer.root].op, Op::Slot(_)))
}

/// How often the header runs, if a test that every round passes decides that from constants.
fn rounds(function: &Function, flow: &Flow, header: usize, latch: usize) -> Option<usize> {
    let leaves = |target: Block| flow.position(target) > latch;
    let (test, leaves_if) =
        (header..=latch).filter(|&position| flow.dominates(position, latch)).find_map(|position| {
            let Exit::Branch(test, [then, otherwise]) = &function.blocks[function.layout[position]].exit else {
                return None;
            };
            (leaves(then.target) != leaves(otherwise.target)).then_some((*test, leaves(then.target)))
        })?;
    let (params, edges) = (&function.blocks[function.layout[header]].params, &flow.incoming[header]);
    let mut known = FxHashMap::default();
    for round in 1..=MAX_ROUNDS {
        let args = params.iter().zip(&edges[usize::from(round > 1)].get(function).args);
        known = args.filter_map(|(&param, &arg)| Some((param, evaluate(function, &known, arg, MAX_DEPTH)?))).collect();
        if (evaluate(function, &known, test, MAX_DEPTH)? != 0) == leaves_if {
            return Some(round);
        }
    }
    None
}

fn evaluate(function: &Function, known: &FxHashMap<Value, u64>, value: Value, depth: usize) -> Option<u64> {
    let node = &function.nodes[value];
    let arg = |index: usize| {
        node.args.get(index).map_or(Some(0), |&arg| evaluate(function, known, arg, depth.checked_sub(1)?))
    };
    match node.op {
        Op::Const(bits) => Some(bits),
        Op::Read(_) => arg(0),
        Op::Scalar(op) => {
            let (a, b, c) = (arg(0)?, arg(1)?, arg(2)?);
            let types: Vec<_> = node.args.iter().map(|&arg| function.ty(arg)).collect();
            Some(on_bits(op, &types, node.ty)?(a, b, c))
        }
        _ => known.get(&value).copied(),
    }
}

/// Appends one round of a loop to the layout, whose last block is the loop's preheader. The copy of the latch is the
/// preheader from then on.
fn peel(function: &mut Function, body: &[Block]) {
    let blocks: FxHashMap<_, _> = body.iter().map(|&block| (block, function.new_block())).collect();
    if let Some(&preheader) = function.layout.last() {
        function.blocks[preheader].exit.edges_mut()[0].target = blocks[&body[0]];
    }
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    for block in body {
        let mut data = function.blocks[*block].clone();
        for value in data.params.iter_mut().chain(&mut data.body) {
            let mut node = function.nodes[*value].clone();
            node.args.iter_mut().for_each(|arg| *arg = values.get(arg).copied().unwrap_or(*arg));
            let copy = function.nodes.push(node);
            values.insert(std::mem::replace(value, copy), copy);
        }
        data.exit.map_uses(|value| values.get(&value).copied().unwrap_or(value));
        for edge in data.exit.edges_mut().iter_mut().filter(|edge| edge.target != body[0]) {
            edge.target = blocks.get(&edge.target).copied().unwrap_or(edge.target);
        }
        function.blocks[blocks[block]] = data;
        function.layout.push(blocks[block]);
    }
}
