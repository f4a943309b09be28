//! Simplifies control flow without changing which lanes run an instruction together.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::function::{Block, Edge, Exit, Function, Replacements};
use crate::op::Op;
use crate::scalar::ScalarOp;

/// Returns whether it removed a branch, which may leave parameters with one value.
pub(super) fn simplify_branches(function: &mut Function) -> bool {
    let mut changed = false;
    let mut headers = EntitySet::new();
    let mut later = EntitySet::new();
    let mut shortcuts: SecondaryMap<Block, Option<Edge>> = SecondaryMap::new();
    for block in function.layout.clone().into_iter().rev() {
        for edge in function.blocks[block].exit.edges_mut() {
            if !later.contains(edge.target) {
                headers.insert(edge.target);
            } else if let Some(shortcut) = &shortcuts[edge.target] {
                *edge = shortcut.clone();
            }
        }
        changed |= simplify_exit(function, block);
        let data = &function.blocks[block];
        if let Exit::Jump(edge) = &data.exit
            && data.params.is_empty()
            && data.body.is_empty()
            && !headers.contains(edge.target)
            && !headers.contains(block)
        {
            shortcuts[block] = Some(edge.clone());
        }
        later.insert(block);
    }
    remove_unreachable_blocks(function);
    merge_neighbours(function);
    changed
}

fn simplify_exit(function: &mut Function, block: Block) -> bool {
    let Exit::Branch(condition, [then, otherwise]) = function.blocks[block].exit.clone() else { return false };
    let exit = if let Some(holds) = function.bits(condition) {
        Exit::Jump(if holds == 0 { otherwise } else { then })
    } else if then.target == otherwise.target {
        let origin = function.blocks[block].exit_origin;
        let args = then.args.iter().zip(otherwise.args).map(|(&a, b)| {
            let choice = function.node(Op::Scalar(ScalarOp::Select), function.ty(a), &[condition, a, b], origin);
            function.blocks[block].body.push(choice);
            choice
        });
        Exit::Jump(Edge { target: then.target, args: args.collect() })
    } else if let Some(&[opposite, one]) = function.made_by(ScalarOp::Xor, condition)
        && function.bits(one) == Some(1)
    {
        Exit::Branch(opposite, [otherwise, then])
    } else {
        return false;
    };
    function.blocks[block].exit = exit;
    true
}

pub(super) fn remove_unreachable_blocks(function: &mut Function) {
    let mut reached = EntitySet::new();
    reached.insert(function.layout[0]);
    function.layout.retain(|&block| {
        if reached.contains(block) {
            reached.extend(function.blocks[block].exit.edges().iter().map(|edge| edge.target));
        }
        reached.contains(block)
    });
}

/// Joins a block to the one before it, if that is its only way in.
fn merge_neighbours(function: &mut Function) {
    let mut arrivals: SecondaryMap<Block, u32> = SecondaryMap::new();
    for edge in function.layout.iter().flat_map(|&block| function.blocks[block].exit.edges()) {
        arrivals[edge.target] += 1;
    }
    let mut replacements = Replacements::default();
    let mut layout: Vec<Block> = Vec::new();
    for &block in &function.layout {
        if let Some(&before) = layout.last()
            && let Exit::Jump(edge) = &function.blocks[before].exit
            && edge.target == block
            && arrivals[block] == 1
        {
            function.blocks[block]
                .params
                .iter()
                .zip(&edge.args)
                .for_each(|(&param, &arg)| replacements.insert(param, arg));
            let absorbed = std::mem::take(&mut function.blocks[block]);
            let joined = &mut function.blocks[before];
            joined.body.extend(absorbed.body);
            (joined.exit, joined.exit_origin) = (absorbed.exit, absorbed.exit_origin);
        } else {
            layout.push(block);
        }
    }
    function.layout = layout;
    function.apply(&replacements);
}
