//! Turns branches around a few cheap instructions into selections, since changing the mask costs more than they do.

use super::simplify;
use crate::flow::Flow;
use crate::function::{Edge, Exit, Function, Value};
use crate::op::{Op, Space};
use crate::scalar::ScalarOp;

/// The instructions, selections included, that all lanes of a GPU may then run.
const GPU_COST: usize = 7;

/// No arm is longer, whatever the caller allows.
const MOST_COST: usize = 32;

/// Each round flattens one level of nested branches.
const MAX_ROUNDS: usize = 8;

pub fn flatten(function: &mut Function) {
    flatten_up_to(function, |_| GPU_COST);
}

/// `most_cost` gives the instructions that the branch on a condition is worth.
pub fn flatten_up_to(function: &mut Function, most_cost: impl Fn(Value) -> usize) {
    for _ in 0..MAX_ROUNDS {
        let flow = Flow::new(function);
        let flattened =
            (0..function.layout.len()).filter(|&position| flatten_at(function, &flow, position, &most_cost)).count();
        if flattened == 0 {
            return;
        }
        simplify(function);
    }
}

/// Leaves a branch with both edges to one block, which [`simplify`] makes selections of.
fn flatten_at(function: &mut Function, flow: &Flow, position: usize, most_cost: &dyn Fn(Value) -> usize) -> bool {
    let block = function.layout[position];
    let Exit::Branch(condition, edges) = &function.blocks[block].exit else { return false };
    let [then, otherwise] = edges.each_ref().map(|edge| arm(function, flow, position, edge));
    let choices = [(then, otherwise), (then, None), (None, otherwise)]
        .map(|(then, otherwise)| [then.unwrap_or((&[], &edges[0])), otherwise.unwrap_or((&[], &edges[1]))]);
    let Some([then, otherwise]) = choices.into_iter().find(|[a, b]| a.1.target == b.1.target) else { return false };
    let selections = then.1.args.iter().zip(&otherwise.1.args).filter(|(a, b)| a != b).count();
    let moved = [then.0, otherwise.0].concat();
    if moved.iter().map(|&value| cost(function, value)).sum::<usize>() + selections
        > most_cost(*condition).min(MOST_COST)
    {
        return false;
    }
    let exit = Exit::Branch(*condition, [then.1.clone(), otherwise.1.clone()]);
    function.blocks[block].body.extend(moved);
    function.blocks[block].exit = exit;
    true
}

/// The body and the way out of a block that only this edge leads to, and that only jumps on.
fn arm<'f>(function: &'f Function, flow: &Flow, from: usize, edge: &Edge) -> Option<(&'f [Value], &'f Edge)> {
    let (position, data) = (flow.position(edge.target), &function.blocks[edge.target]);
    let Exit::Jump(onward) = &data.exit else { return None };
    let is_plain = flow.incoming[position].len() == 1 && data.params.is_empty() && data.body.len() <= MOST_COST;
    let stays = flow.innermost[position] == flow.innermost[from] && flow.latch[flow.position(onward.target)].is_none();
    (is_plain && stays).then_some((&data.body, onward))
}

fn cost(function: &Function, value: Value) -> usize {
    const TOO_MUCH: usize = MOST_COST + 1;
    let node = &function.nodes[value];
    // The branch may be all that keeps a lane from computing with memory that was never written.
    let may_be_unwritten =
        |&arg: &Value| matches!(function.nodes[arg].op, Op::Load(access) if access.space != Space::Device);
    match node.op {
        _ if node.args.iter().any(may_be_unwritten) => TOO_MUCH,
        Op::Rounded | Op::Scalar(ScalarOp::Bitcast | ScalarOp::FNeg | ScalarOp::FAbs) => 0,
        Op::Scalar(ScalarOp::FDiv | ScalarOp::Sqrt | ScalarOp::Sin | ScalarOp::Cos) => TOO_MUCH,
        Op::Scalar(_) | Op::Builtin(_) => 1,
        _ => TOO_MUCH,
    }
}
