//! Makes every value leave its loop through a block parameter.
//!
//! Lanes leave a loop in different iterations, and each must keep the value of its own last one. With this form an
//! instruction may overwrite its result for all lanes, and only the edges have to mind which lanes take them.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::flow::{Flow, Incoming, homes};
use crate::function::{Function, Value};

pub fn close_loops(function: &mut Function) {
    let flow = Flow::new(function);
    let mut closer = Closer {
        flow: &flow,
        homes: homes(function),
        gateways: FxHashMap::default(),
        copies: FxHashMap::default(),
        unfilled: Vec::new(),
    };
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        for value in function.blocks[block].body.clone() {
            for index in 0..function.nodes[value].args.len() {
                let closed = closer.seen_from(function, function.nodes[value].args[index], position);
                function.nodes[value].args[index] = closed;
            }
        }
        let mut exit = function.blocks[block].exit.clone();
        exit.map_uses(|value| closer.seen_from(function, value, position));
        function.blocks[block].exit = exit;
    }
    // Arguments are appended in the order in which their parameters were.
    let mut next = 0;
    while let Some(&(edge, value)) = closer.unfilled.get(next) {
        let closed = closer.seen_from(function, value, edge.from);
        edge.get_mut(function).args.push(closed);
        next += 1;
    }
}

struct Closer<'a> {
    flow: &'a Flow,
    homes: SecondaryMap<Value, usize>,
    /// For a latch and a block after it, that block's first dominator after the latch.
    gateways: FxHashMap<(usize, usize), usize>,
    /// The parameter that a block has for a value.
    copies: FxHashMap<(usize, Value), Value>,
    unfilled: Vec<(Incoming, Value)>,
}

impl Closer<'_> {
    fn seen_from(&mut self, function: &mut Function, value: Value, position: usize) -> Value {
        let Some((_, latch)) = self.flow.loop_left(self.homes[value], position) else { return value };
        let gateway = self.gateway(latch, position);
        *self.copies.entry((gateway, value)).or_insert_with(|| {
            self.unfilled.extend(self.flow.incoming[gateway].iter().map(|&edge| (edge, value)));
            function.add_param(function.layout[gateway], function.ty(value), function.nodes[value].origin)
        })
    }

    fn gateway(&mut self, latch: usize, position: usize) -> usize {
        let mut block = position;
        while self.flow.dominator[block] > latch {
            block = self.gateways.get(&(latch, block)).copied().unwrap_or(self.flow.dominator[block]);
        }
        if block != position {
            self.gateways.insert((latch, position), block);
        }
        block
    }
}
