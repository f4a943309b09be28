//! Finds the values that are the same in every lane that computes them together.
//!
//! A block's parameter varies if one of its arguments does, or if lanes may arrive there at different times. The second
//! test is simple and safe: it looks for a varying branch between the block and its dominator, in layout order, taking
//! in the whole of any loop that is left on the way. Values must leave loops through parameters
//! ([`crate::passes::close_loops`]) for the result to hold outside the loop that defines them.

use cranelift_entity::SecondaryMap;

use crate::flow::Flow;
use crate::function::{Exit, Function, Value};
use crate::op::{Builtin, Op, Space};

/// Each round follows variation once around every loop. A chain that needs more is given up on.
const MAX_ROUNDS: usize = 64;

/// Which lanes run together.
#[derive(Clone, Copy, Debug)]
pub struct Together {
    /// For each dimension, whether they all have the same workgroup id.
    pub same_workgroup: [bool; 3],
    /// Whether they all belong to one subgroup.
    pub same_subgroup: bool,
}

pub struct Uniformity {
    varying: SecondaryMap<Value, bool>,
}

impl Uniformity {
    pub fn new(function: &Function, flow: &Flow, together: Together) -> Self {
        let mut this = Self { varying: SecondaryMap::with_capacity(function.nodes.len()) };
        for &param in function.params() {
            this.varying[param] = true;
        }
        let regions: Vec<_> = (0..function.layout.len()).map(|position| joining_region(flow, position)).collect();
        let mut rounds = 0;
        while this.round(function, flow, &regions, together) {
            rounds += 1;
            if rounds == MAX_ROUNDS {
                for &param in function.layout.iter().flat_map(|&block| &function.blocks[block].params) {
                    this.varying[param] = true;
                }
            }
        }
        this
    }

    pub fn varies(&self, value: Value) -> bool {
        self.varying[value]
    }

    /// Returns whether anything changed.
    fn round(&mut self, function: &Function, flow: &Flow, regions: &[Option<usize>], together: Together) -> bool {
        let mut changed = false;
        let mut last_split = None;
        for (position, &block) in function.layout.iter().enumerate() {
            let block = &function.blocks[block];
            let is_join = regions[position].is_some_and(|start| last_split >= Some(start));
            for (index, &param) in block.params.iter().enumerate() {
                let mut args = flow.incoming[position].iter().map(|edge| edge.get(function).args[index]);
                if !self.varying[param] && (is_join || args.any(|arg| self.varying[arg])) {
                    (self.varying[param], changed) = (true, true);
                }
            }
            for &value in &block.body {
                if !self.varying[value] && self.instruction_varies(function, value, together) {
                    (self.varying[value], changed) = (true, true);
                }
            }
            if matches!(block.exit, Exit::Branch(condition, _) if self.varying[condition]) {
                last_split = Some(position);
            }
        }
        changed
    }

    fn instruction_varies(&self, function: &Function, value: Value, together: Together) -> bool {
        let node = &function.nodes[value];
        let argument_varies = node.args.iter().any(|&arg| self.varying[arg]);
        match node.op {
            Op::Scalar(_)
            | Op::Rounded
            | Op::Element(_)
            | Op::Extent
            | Op::Within(_)
            | Op::Describe(_)
            | Op::Read(_) => argument_varies,
            Op::Builtin(Builtin::WorkgroupCount(_) | Builtin::WorkgroupSize(_)) => false,
            Op::Builtin(Builtin::WorkgroupId(dimension)) => !together.same_workgroup[usize::from(dimension)],
            Op::Load(access) => match access.space {
                Space::Device => argument_varies,
                Space::Shared => argument_varies || together.same_workgroup.contains(&false),
                Space::Private | Space::Generic => true,
            },
            Op::Ballot { .. } | Op::First | Op::Builtin(Builtin::SubgroupId) => !together.same_subgroup,
            _ => true,
        }
    }
}

/// The first block from which a varying branch makes lanes reach `position` separately, if any can.
fn joining_region(flow: &Flow, position: usize) -> Option<usize> {
    // All lanes enter a header from its preheader, or all from its latch.
    if position == 0 || flow.latch[position].is_some() {
        return None;
    }
    let dominator = flow.dominator[position];
    let left = flow.loop_left(dominator, position);
    left.map(|(header, _)| header).or((flow.incoming[position].len() > 1).then_some(dominator))
}
