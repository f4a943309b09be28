//! Removes the instructions and block parameters that nothing with an effect depends on.

use cranelift_entity::EntityRef;

use crate::function::{Function, Value};

pub fn remove_dead_code(function: &mut Function) {
    let live = live_values(function);
    let is_live = |value: &Value| live[value.index()];
    for &block in &function.layout {
        function.blocks[block].body.retain(is_live);
        if function.blocks[block].exit.edges().iter().all(|edge| edge.args.is_empty()) {
            continue;
        }
        let mut exit = std::mem::take(&mut function.blocks[block].exit);
        for edge in exit.edges_mut() {
            let mut receivers = function.blocks[edge.target].params.iter();
            edge.args.retain(|_| receivers.next().is_some_and(is_live));
        }
        function.blocks[block].exit = exit;
    }
    for &block in &function.layout {
        function.blocks[block].params.retain(is_live);
    }
}

/// By value. Uses follow their definitions, so one sweep from the end finds all but what loops carry around.
fn live_values(function: &Function) -> Vec<bool> {
    let mut live = vec![false; function.nodes.len()];
    function.params().iter().for_each(|param| live[param.index()] = true);
    // The values that are passed to parameters which were not yet known to be alive.
    let mut doubtful = Vec::new();
    for &block in function.layout.iter().rev() {
        let block = &function.blocks[block];
        block.exit.operands().iter().for_each(|operand| live[operand.index()] = true);
        for edge in block.exit.edges() {
            for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                if live[param.index()] {
                    live[arg.index()] = true;
                } else {
                    doubtful.push((param, arg));
                }
            }
        }
        for &value in block.body.iter().rev() {
            let node = &function.nodes[value];
            if live[value.index()] || node.op.has_effect() {
                live[value.index()] = true;
                node.args.iter().for_each(|arg| live[arg.index()] = true);
            }
        }
    }
    let mut pending: Vec<_> = doubtful.iter().filter(|(param, _)| live[param.index()]).map(|&(_, arg)| arg).collect();
    doubtful.sort_unstable();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value.index()], true) {
            let passed = doubtful[doubtful.partition_point(|&(param, _)| param < value)..].iter();
            pending.extend(passed.take_while(|&&(param, _)| param == value).map(|&(_, arg)| arg));
            pending.extend_from_slice(&function.nodes[value].args);
        }
    }
    live
}
