//! When each value needs its register.
//!
//! Time is the position in the layout, and a lifetime has no holes: while one branch runs, the lanes that wait for the
//! other still hold their values.

use cranelift_entity::{EntitySet, SecondaryMap};
use lanescope_ir::flow::{Flow, homes};
use lanescope_ir::function::{Exit, Values};
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, Op, Value};

use super::access::Address;

#[derive(Clone, Copy, Default)]
pub(super) struct Lifetime {
    /// The first write. For a parameter that is on the first edge to its block.
    pub start: u32,
    /// The last read. An instruction's result may take the register of an argument that ends just where it starts.
    pub end: u32,
}

pub(super) struct Lifetimes {
    /// The instructions that are run, as opposed to being absorbed by the accesses that use them, and their arguments.
    pub needed: EntitySet<Value>,
    pub of: SecondaryMap<Value, Lifetime>,
    pub homes: SecondaryMap<Value, usize>,
    /// For each block, when it starts and when its exit runs.
    pub blocks: Vec<Lifetime>,
}

/// The values that an instruction reads from registers.
fn operands(function: &Function, uniformity: &Uniformity, value: Value) -> Values {
    let node = &function.nodes[value];
    match node.op {
        Op::Result(_) | Op::TaintOf => Values::new(),
        op if op.space().is_some() => {
            Address::of(function, uniformity, node.args[0]).values().chain(node.args[1..].iter().copied()).collect()
        }
        _ => node.args.clone(),
    }
}

impl Lifetimes {
    pub(super) fn new(function: &Function, flow: &Flow, uniformity: &Uniformity) -> Self {
        let mut this =
            Self { needed: EntitySet::new(), of: SecondaryMap::new(), homes: homes(function), blocks: Vec::new() };
        this.find_starts(function, flow);
        for (position, &block) in function.layout.iter().enumerate().rev() {
            let block = &function.blocks[block];
            // A branch has two sets of moves, and the first must not overwrite what the second reads.
            let exit_time = this.blocks[position].end + u32::from(!matches!(block.exit, Exit::Jump(_)));
            for value in block.exit.uses() {
                this.read(flow, value, position, exit_time);
            }
            for &value in block.body.iter().rev() {
                let op = function.nodes[value].op;
                if op.has_effect() || this.needed.contains(value) {
                    this.needed.insert(value);
                    // Only plain arithmetic reads all of a chunk before it writes any of it.
                    let time = this.of[value].start + u32::from(!matches!(op, Op::Scalar(_)));
                    for arg in operands(function, uniformity, value) {
                        this.read(flow, arg, position, time);
                    }
                }
            }
        }
        this
    }

    fn find_starts(&mut self, function: &Function, flow: &Flow) {
        let mut now = 0;
        for (position, &block) in function.layout.iter().enumerate() {
            let block = &function.blocks[block];
            now += 2;
            let first_write = flow.incoming[position].first().map_or(0, |edge| {
                // Lanes that have left a loop keep their values through all of its later rounds.
                let left = flow.loop_left(edge.from, position);
                left.map_or(self.blocks[edge.from].end, |(header, _)| self.blocks[header].start)
            });
            let start = now;
            for &param in &block.params {
                self.of[param] = Lifetime { start: first_write, end: start + 1 };
            }
            for &value in &block.body {
                // A call or a load writes these itself.
                now += if matches!(function.nodes[value].op, Op::Result(_) | Op::TaintOf) { 0 } else { 2 };
                self.of[value] = Lifetime { start: now, end: now + 1 };
            }
            now += 2;
            self.blocks.push(Lifetime { start, end: now });
        }
    }

    fn read(&mut self, flow: &Flow, value: Value, position: usize, time: u32) {
        self.needed.insert(value);
        // A value from before a loop is read again in every round.
        let entered = flow.loop_entered(self.homes[value], position);
        let end = entered.map_or(time, |(_, latch)| self.blocks[latch].end + 1);
        self.of[value].end = self.of[value].end.max(end);
    }
}
