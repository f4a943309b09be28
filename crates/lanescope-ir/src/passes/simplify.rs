//! Folds constants, merges equal computations and drops parameters that always get one value.

use rustc_hash::FxHashMap;

use super::peephole::Peephole;
use super::{branches, remove_dead_code};
use crate::flow::Flow;
use crate::function::{Function, Replacements, Value, Values};
use crate::op::Op;
use crate::types::Type;

/// A round can enable another, through a loop or a folded branch. Little is gained after this many.
const MAX_ROUNDS: usize = 10;

pub fn simplify(function: &mut Function) {
    branches::remove_unreachable_blocks(function);
    for _ in 0..MAX_ROUNDS {
        remove_dead_code(function);
        let fewer_params = simplify_values(function);
        if !(branches::simplify_branches(function) || fewer_params) {
            break;
        }
    }
    remove_dead_code(function);
}

/// Returns whether it dropped a parameter.
fn simplify_values(function: &mut Function) -> bool {
    let flow = Flow::new(function);
    let mut replacements = Replacements::default();
    let mut known: FxHashMap<(Op, Type, Values), (Value, usize)> = FxHashMap::default();
    known.reserve(function.instructions().filter(|&value| function.nodes[value].op.is_pure()).count());
    let mut fewer_params = false;
    for position in 0..function.layout.len() {
        let block = function.layout[position];
        fewer_params |= replace_trivial_params(function, &flow, position, &mut replacements);
        let mut body = std::mem::take(&mut function.blocks[block].body);
        body.retain(|&value| {
            replacements.rewrite(&mut function.nodes[value].args);
            if let Some(simpler) = (Peephole { function, value }).simplify() {
                replacements.insert(value, simpler);
                return false;
            }
            let node = &function.nodes[value];
            if node.op.is_pure() {
                let mut args = Values::from_slice(&node.args);
                if matches!(node.op, Op::Scalar(op) if op.commutes()) {
                    args.sort_unstable();
                }
                let first = known.entry((node.op, node.ty, args)).or_insert((value, position));
                if first.0 != value && flow.dominates(first.1, position) {
                    replacements.insert(value, first.0);
                    return false;
                }
                *first = (value, position);
            }
            true
        });
        function.blocks[block].body = body;
    }
    function.apply(&replacements);
    fewer_params
}

/// The parameters stay in place, unused, until dead code is removed.
fn replace_trivial_params(function: &Function, flow: &Flow, position: usize, replacements: &mut Replacements) -> bool {
    let mut any = false;
    for (index, &param) in function.blocks[function.layout[position]].params.iter().enumerate() {
        let args = flow.incoming[position].iter().map(|edge| replacements.resolve(edge.get(function).args[index]));
        let mut others = args.filter(|&arg| arg != param);
        if let Some(only) = others.next().filter(|&first| others.all(|arg| arg == first)) {
            replacements.insert(param, only);
            any = true;
        }
    }
    any
}
