//! Puts a loop that takes several rounds at a time in front of each small counting loop, which is left with the rest.
//!
//! Native code then keeps sums in registers across those rounds, and checks and loads neighbouring elements together.

use lanescope_ir::flow::{Flow, homes};
use lanescope_ir::function::{Edge, Exit, Values};
use lanescope_ir::scalar::ScalarOp as S;
use lanescope_ir::{Block, Function, Op, Type, Value};
use rustc_hash::FxHashMap;

/// The rounds that a loop of up to so many instructions takes at a time.
const ROUNDS_BY_SIZE: [(usize, u64); 3] = [(10, 16), (20, 8), (48, 4)];

/// The instructions that the pass may add to a function.
const BUDGET: usize = 10_000;

/// A header that compares a counter with a bound, and a body that only computes and loads.
struct Loop {
    header: Block,
    body: Block,
    test: Value,
    step: u64,
    rounds: u64,
}

/// Returns whether it found any.
pub(super) fn unroll(function: &mut Function) -> bool {
    let (flow, homes, mut budget) = (Flow::new(function), homes(function), BUDGET);
    let found: Vec<_> = (0..function.layout.len())
        .map(|position| {
            let blocks =
                function.layout.get(position..position + 2).filter(|_| flow.latch[position] == Some(position + 1))?;
            let found = counting_loop(function, blocks[0], blocks[1])?;
            budget = budget.checked_sub(function.size_of(blocks) * found.rounds as usize)?;
            (homes[function.nodes[found.test].args[1]] < position).then_some(found)
        })
        .collect();
    let has_found = found.iter().any(Option::is_some);
    for (block, found) in std::mem::take(&mut function.layout).into_iter().zip(found) {
        if let Some(found) = found {
            append_quick_loop(function, &found);
        }
        function.layout.push(block);
    }
    has_found
}

fn counting_loop(function: &Function, header: Block, body: Block) -> Option<Loop> {
    let (head, rest) = (&function.blocks[header], &function.blocks[body]);
    let (Exit::Branch(test, [stay, _]), Exit::Jump(back)) = (&head.exit, &rest.exit) else { return None };
    let (Op::Scalar(S::ULt | S::SLt | S::ULe | S::SLe), &[counter, _]) =
        (function.nodes[*test].op, &function.nodes[*test].args[..])
    else {
        return None;
    };
    let next = back.args[head.params.iter().position(|&param| param == counter)?];
    let step =
        function.made_by(S::Add, next).filter(|args| args[0] == counter).and_then(|args| function.bits(args[1]))?;
    let size = head.body.len() + rest.body.len();
    let &(_, rounds) = ROUNDS_BY_SIZE.iter().find(|&&(most, _)| size <= most)?;
    let op = |value: &Value| function.nodes[*value].op;
    let is_plain = *stay == Edge::to(body)
        && head.body.iter().all(|value| op(value).is_pure())
        && rest
            .body
            .iter()
            .all(|value| op(value).is_pure() || matches!(op(value), Op::Load(access) if !access.volatile));
    let fits = step.checked_mul(rounds).is_some_and(|stride| stride < function.ty(counter).sign_bit());
    (is_plain && fits).then_some(Loop { header, body, test: *test, step, rounds })
}

/// The last block of the layout is the loop's preheader.
fn append_quick_loop(function: &mut Function, found: &Loop) {
    let [header, body, exit] = [(); 3].map(|()| function.new_block());
    let (old_header, old_body) = (function.blocks[found.header].clone(), function.blocks[found.body].clone());
    let params: Values = (old_header.params.iter())
        .map(|&param| function.add_param(header, function.ty(param), function.nodes[param].origin))
        .collect();
    let mut copies: FxHashMap<_, _> = old_header.params.iter().copied().zip(params.iter().copied()).collect();

    copy(function, &[found.test], header, &mut copies);
    let (test, origin) = (copies[&found.test], old_header.exit_origin);
    let (counter, bound) = (function.nodes[test].args[0], function.nodes[test].args[1]);
    // While the test holds, the difference cannot wrap.
    let needed = function.number(function.ty(counter), (found.rounds - 1) * found.step);
    let left = function.node(Op::Scalar(S::Sub), function.ty(counter), &[bound, counter], origin);
    let has_room = function.node(Op::Scalar(S::ULt), Type::Bool, &[needed, left], origin);
    let goes_on = function.node(Op::Scalar(S::And), Type::Bool, &[test, has_room], origin);
    function.blocks[header].body.extend([left, has_room, goes_on]);

    let mut args = params.clone();
    for _ in 0..found.rounds {
        copy(function, &old_header.body, body, &mut copies);
        copy(function, &old_body.body, body, &mut copies);
        args = old_body.exit.edges()[0].args.iter().map(|arg| *copies.get(arg).unwrap_or(arg)).collect();
        copies.extend(old_header.params.iter().copied().zip(args.iter().copied()));
    }

    if let Some(&preheader) = function.layout.last() {
        function.blocks[preheader].exit.edges_mut()[0].target = header;
    }
    for (block, leaves, origin) in [
        (header, Exit::Branch(goes_on, [Edge::to(body), Edge::to(exit)]), origin),
        (body, Exit::Jump(Edge { target: header, args }), old_body.exit_origin),
        (exit, Exit::Jump(Edge { target: found.header, args: params }), origin),
    ] {
        (function.blocks[block].exit, function.blocks[block].exit_origin) = (leaves, origin);
        function.layout.push(block);
    }
}

fn copy(function: &mut Function, values: &[Value], to: Block, copies: &mut FxHashMap<Value, Value>) {
    for &value in values {
        let mut node = function.nodes[value].clone();
        node.args.iter_mut().for_each(|arg| *arg = *copies.get(arg).unwrap_or(arg));
        let copy = function.nodes.push(node);
        function.blocks[to].body.push(copy);
        copies.insert(value, copy);
    }
}
