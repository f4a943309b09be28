//! Removes the instructions and block parameters that nothing with an effect depends on.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::flow::Flow;
use crate::function::{Function, Value};

pub fn remove_dead_code(function: &mut Function) {
    let flow = Flow::new(function);
    let mut params: SecondaryMap<Value, Option<(u32, u32)>> = SecondaryMap::with_capacity(function.nodes.len());
    let mut pending = function.params().to_vec();
    for (position, &block) in function.layout.iter().enumerate() {
        let block = &function.blocks[block];
        for (index, &param) in block.params.iter().enumerate() {
            params[param] = Some((position as u32, index as u32));
        }
        pending.extend(block.body.iter().filter(|&&value| function.nodes[value].op.has_effect()));
        pending.extend(block.exit.operands());
    }
    let mut live = EntitySet::with_capacity(function.nodes.len());
    while let Some(value) = pending.pop() {
        if !live.insert(value) {
            continue;
        }
        pending.extend(&function.nodes[value].args);
        if let Some((position, index)) = params[value] {
            pending.extend(flow.incoming[position as usize].iter().map(|edge| edge.get(function).args[index as usize]));
        }
    }
    for (position, block) in function.layout.clone().into_iter().enumerate() {
        function.blocks[block].body.retain(|&value| live.contains(value));
        let mut params = std::mem::take(&mut function.blocks[block].params);
        for edge in &flow.incoming[position] {
            let mut receivers = params.iter();
            edge.get_mut(function).args.retain(|_| receivers.next().is_some_and(|&param| live.contains(param)));
        }
        params.retain(|&param| live.contains(param));
        function.blocks[block].params = params;
    }
}
