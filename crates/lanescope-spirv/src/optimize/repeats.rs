//! Uses an earlier result in place of an instruction that would compute it again.

use foldhash::{HashMap, HashSet};
use spirv::Op;

use super::facts::Facts;
use super::graph::{Graph, Visit};
use super::program::{Function, Id, Ids, Node};

pub(super) fn reuse(function: &mut Function, graph: &Graph, facts: &Facts, ids: &mut Ids) {
    // The latest result of each computation, and its block. One that does not dominate a block dominates no later one.
    let mut known: HashMap<Node, (Id, u32)> = HashMap::default();
    let mut into_inputs: HashSet<Id> = HashSet::default();
    for &visit in &graph.walk {
        let Visit::Enter(block) = visit else { continue };
        function.blocks[block as usize].code.retain_mut(|node| {
            node.apply_replacements(ids);
            let is_load = node.is(Op::Load) && node.operands.len() == 1;
            let reads_input = (is_load || node.is_access_chain())
                && (facts.is_input(node.word(0)) || into_inputs.contains(&node.word(0)));
            into_inputs.extend((reads_input && !is_load).then_some(node.result));
            if !(reads_input || facts.is_pure(node)) || facts.is_decorated(node.result) {
                return true;
            }
            let earlier = known.entry(Node { result: 0, ..node.clone() }).or_insert((node.result, block));
            if !graph.dominators.dominates(earlier.1, block) {
                *earlier = (node.result, block);
            }
            ids.replace(node.result, earlier.0);
            earlier.0 == node.result
        });
    }
    function.apply_replacements(ids);
}
