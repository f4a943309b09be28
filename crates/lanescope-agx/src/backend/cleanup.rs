//! Removes the machine instructions and block parameters that nothing with an effect depends on.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::mir::{Function, Temp};

pub(super) fn remove_dead_code(function: &mut Function) {
    let mut inputs: SecondaryMap<Temp, smallvec::SmallVec<[Temp; 3]>> =
        SecondaryMap::with_capacity(function.temps.len());
    let mut pending = Vec::new();
    for block in &function.blocks {
        for inst in &block.body {
            match inst.results[..] {
                [result] if !inst.has_effect => inputs[result].extend(inst.uses()),
                _ => pending.extend(inst.uses()),
            }
        }
        for edge in &block.edges {
            for (&param, arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                inputs[param].extend(arg.temp());
            }
        }
    }
    let mut live = EntitySet::with_capacity(function.temps.len());
    while let Some(temp) = pending.pop() {
        if live.insert(temp) {
            pending.extend(&inputs[temp]);
        }
    }
    let params: Vec<_> = function.blocks.iter().map(|block| block.params.clone()).collect();
    for block in &mut function.blocks {
        block.body.retain(|inst| inst.has_effect || inst.results.iter().any(|&result| live.contains(result)));
        block.params.retain(|&param| live.contains(param));
        for edge in &mut block.edges {
            let mut receivers = params[edge.target].iter();
            edge.args.retain(|_| receivers.next().is_some_and(|&param| live.contains(param)));
        }
    }
}
