//! Gives a control-flow graph the [structure](crate::function) that the rest of the IR assumes.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::function::{Block, Edge, Exit, Function, Values};
use crate::op::{Op, Scope};
use crate::program::Origin;
use crate::scalar::ScalarOp;
use crate::{Error, Type, graph, limits};

/// What a structured module says of a loop.
#[derive(Clone, Copy)]
pub(crate) struct LoopHint {
    /// Where the lanes that leave it meet. Blocks on the way there still belong to the loop.
    pub merge: Option<Block>,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
enum Item {
    Block(Block),
    /// The end of the loop with this header.
    End(Block),
}

/// Lays out the blocks that the entry reaches. `hints` are by header, and are ignored if they do not fit the graph.
pub(crate) fn structure(function: &mut Function, hints: &FxHashMap<Block, LoopHint>) -> Result<(), Error> {
    let mut items = hinted_order(function, hints);
    if !is_nested(function, &items) {
        items = discovered_order(function)?;
    }
    lay_out(function, &items, hints)
}

fn targets(function: &Function, block: Block) -> impl DoubleEndedIterator<Item = Block> {
    function.blocks[block].exit.edges().iter().map(|edge| edge.target)
}

/// A reverse postorder in which each loop's merge block is finished first, and so follows the whole loop.
fn hinted_order(function: &Function, hints: &FxHashMap<Block, LoopHint>) -> Vec<Item> {
    enum Step {
        Visit(Block),
        Finish(Item),
    }
    let reachable: FxHashSet<_> = graph::components(function.layout[0], |block| targets(function, block).collect())
        .into_iter()
        .flatten()
        .collect();
    let (mut seen, mut order) = (EntitySet::new(), Vec::new());
    let mut steps = vec![Step::Visit(function.layout[0])];
    while let Some(step) = steps.pop() {
        match step {
            Step::Finish(item) => order.push(item),
            Step::Visit(block) if seen.insert(block) => {
                steps.push(Step::Finish(Item::Block(block)));
                steps.extend(targets(function, block).map(Step::Visit));
                if let Some(hint) = hints.get(&block) {
                    steps.push(Step::Finish(Item::End(block)));
                    steps.extend(hint.merge.filter(|merge| reachable.contains(merge)).map(Step::Visit));
                }
            }
            Step::Visit(_) => {}
        }
    }
    order.reverse();
    order
}

/// For each block, its index among the items, and for each header that of its end.
fn places(items: &[Item]) -> (SecondaryMap<Block, usize>, SecondaryMap<Block, Option<usize>>) {
    let (mut starts, mut ends) = (SecondaryMap::new(), SecondaryMap::new());
    for (index, item) in items.iter().enumerate() {
        match *item {
            Item::Block(block) => starts[block] = index,
            Item::End(header) => ends[header] = Some(index),
        }
    }
    (starts, ends)
}

/// Whether edges go back only to the header of a loop that holds them, and enter loops only at their headers.
fn is_nested(function: &Function, items: &[Item]) -> bool {
    let (starts, ends) = places(items);
    let mut enclosing: SecondaryMap<Block, usize> = SecondaryMap::new();
    let mut open = Vec::new();
    for item in items {
        match *item {
            Item::Block(block) => {
                enclosing[block] = open.last().map_or(0, |&header| starts[header]);
                open.extend(ends[block].map(|_| block));
            }
            Item::End(header) if open.pop() == Some(header) => {}
            Item::End(_) => return false,
        }
    }
    items.iter().enumerate().all(|(from, item)| {
        let Item::Block(block) = *item else { return true };
        targets(function, block).all(|to| if starts[to] > from { enclosing[to] <= from } else { ends[to] > Some(from) })
    })
}

/// Finds the loops as strongly connected components, and those inside them by cutting the edges to their headers.
fn discovered_order(function: &mut Function) -> Result<Vec<Item>, Error> {
    enum Step {
        Place(Item),
        /// The members of a loop or, as `None`, the whole function.
        Split {
            header: Block,
            members: Option<FxHashSet<Block>>,
            depth: usize,
        },
    }
    let mut order = Vec::new();
    let mut steps = vec![Step::Split { header: function.layout[0], members: None, depth: 0 }];
    while let Some(step) = steps.pop() {
        let (header, members, depth) = match step {
            Step::Split { header, members, depth } => (header, members, depth),
            Step::Place(item) => {
                order.push(item);
                continue;
            }
        };
        if depth > limits::LOOP_DEPTH {
            return Err(too_deep());
        }
        let inside = |block: &Block| *block != header && members.as_ref().is_none_or(|members| members.contains(block));
        let components = graph::components(header, |block| targets(function, block).filter(inside).collect());
        let mut sources: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        for &block in components.iter().flatten() {
            targets(function, block).filter(inside).for_each(|to| sources.entry(to).or_default().push(block));
        }
        for component in components {
            let first = component[0];
            if component.len() == 1 && !sources.get(&first).is_some_and(|sources| sources.contains(&first)) {
                steps.push(Step::Place(Item::Block(first)));
                continue;
            }
            let (header, members) = single_entry(function, &component, &sources);
            steps.push(Step::Place(Item::End(header)));
            steps.push(Step::Split { header, members: Some(members), depth: depth + 1 });
        }
    }
    Ok(order)
}

fn too_deep() -> Error {
    Error::new(format!("loops nest more than {} deep", limits::LOOP_DEPTH))
}

/// Gives a cycle one header, and returns it with the loop's members.
fn single_entry(
    function: &mut Function,
    cycle: &[Block],
    sources: &FxHashMap<Block, Vec<Block>>,
) -> (Block, FxHashSet<Block>) {
    let mut members: FxHashSet<_> = cycle.iter().copied().collect();
    let entries: Vec<_> =
        cycle.iter().copied().filter(|block| sources[block].iter().any(|from| !members.contains(from))).collect();
    let mut redirected: Vec<_> = entries.iter().flat_map(|entry| &sources[entry]).copied().collect();
    if let [header] = entries[..] {
        // An optimizer may have given two nested loops one header. Lanes must finish the inner one before they wait at
        // a barrier in the outer one, so the ways round that pass no barrier keep the old header to themselves.
        let inner = reached_without_barrier(function, header, &members);
        let all = redirected.len();
        redirected.retain(|from| !inner.contains(from));
        if redirected.len() == all || !redirected.iter().any(|from| members.contains(from)) {
            return (header, members);
        }
    }
    let chain = dispatcher(function, &entries, &redirected);
    members.extend(&chain);
    (chain[0], members)
}

fn reached_without_barrier(function: &Function, header: Block, members: &FxHashSet<Block>) -> FxHashSet<Block> {
    let waits = |block: Block| {
        function.blocks[block].body.iter().any(|&value| function.nodes[value].op == Op::Barrier(Scope::Workgroup))
    };
    let (mut reached, mut pending) = (FxHashSet::default(), vec![header]);
    while let Some(block) = pending.pop() {
        if members.contains(&block) && !reached.contains(&block) && !waits(block) {
            reached.insert(block);
            pending.extend(targets(function, block));
        }
    }
    reached
}

/// Sends the edges from `sources` to `entries` through a chain of new blocks that picks the entry by a number.
fn dispatcher(function: &mut Function, entries: &[Block], sources: &[Block]) -> Vec<Block> {
    let origin = function.blocks[entries[0]].exit_origin;
    let chain: Vec<_> = entries.iter().map(|_| function.new_block()).collect();
    let choice = function.add_param(chain[0], Type::I32, origin);
    let mut unset = Values::from_slice(&[choice]);
    let mut choices = FxHashMap::default();
    for (index, &entry) in entries.iter().enumerate() {
        let number = function.number(Type::I32, index as u64);
        choices.insert(entry, (number, unset.len()));
        let onward = forward(function, chain[0], entry);
        unset.extend(onward.args.iter().map(|&arg| function.number(function.ty(arg), 0)));
        function.blocks[chain[index]].exit_origin = origin;
        function.blocks[chain[index]].exit = if let Some(&next) = chain.get(index + 1) {
            let test = function.node(Op::Scalar(ScalarOp::Eq), Type::Bool, &[choice, number], origin);
            function.blocks[chain[index]].body.push(test);
            Exit::Branch(test, [onward, Edge::to(next)])
        } else {
            Exit::Jump(onward)
        };
    }
    for &source in sources {
        for edge in function.blocks[source].exit.edges_mut() {
            if let Some(&(number, start)) = choices.get(&edge.target) {
                let mut args = unset.clone();
                args[0] = number;
                args.iter_mut().skip(start).zip(&edge.args).for_each(|(slot, &arg)| *slot = arg);
                *edge = Edge { target: chain[0], args };
            }
        }
    }
    chain
}

/// Gives `block` a copy of each parameter of `target`, and returns the edge that passes them on.
fn forward(function: &mut Function, block: Block, target: Block) -> Edge {
    let params = function.blocks[target].params.clone();
    let args = params.iter().map(|&param| function.add_param(block, function.ty(param), function.nodes[param].origin));
    Edge { target, args: args.collect() }
}

/// Writes the layout, with a new preheader and latch for each loop that repeats.
fn lay_out(function: &mut Function, items: &[Item], hints: &FxHashMap<Block, LoopHint>) -> Result<(), Error> {
    let (starts, _) = places(items);
    let blocks = || items.iter().filter_map(|item| if let Item::Block(block) = *item { Some(block) } else { None });
    let mut gates: SecondaryMap<Block, Option<[Block; 2]>> = SecondaryMap::new();
    for block in blocks().rev() {
        for header in targets(function, block).filter(|&to| starts[to] <= starts[block]).collect::<Vec<_>>() {
            let origin = hints.get(&header).map_or(function.blocks[block].exit_origin, |hint| hint.origin);
            gates[header].get_or_insert_with(|| {
                [(); 2].map(|()| {
                    let gate = function.new_block();
                    function.blocks[gate].exit = Exit::Jump(forward(function, gate, header));
                    function.blocks[gate].exit_origin = origin;
                    gate
                })
            });
        }
    }
    for block in blocks() {
        for edge in function.blocks[block].exit.edges_mut() {
            if let Some([preheader, latch]) = gates[edge.target] {
                edge.target = if starts[edge.target] > starts[block] { preheader } else { latch };
            }
        }
    }
    function.layout.clear();
    let mut depth = 0;
    for item in items {
        match *item {
            Item::Block(block) => {
                depth += usize::from(gates[block].is_some());
                function.layout.extend(gates[block].map(|[preheader, _]| preheader).into_iter().chain([block]));
            }
            Item::End(header) => {
                depth -= usize::from(gates[header].is_some());
                function.layout.extend(gates[header].map(|[_, latch]| latch));
            }
        }
        if depth > limits::LOOP_DEPTH {
            return Err(too_deep());
        }
    }
    Ok(())
}
