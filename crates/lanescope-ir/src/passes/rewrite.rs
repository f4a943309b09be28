//! Replaces instructions with sequences, which may have control flow of their own.

use crate::builder::Builder;
use crate::function::{Function, Node, Replacements, Value};

/// Shows `rule` each instruction in turn, with the builder in its place and at its origin.
///
/// The rule gives the value that stands for the instruction, or `None` to keep it. What it emits is not shown to it.
pub fn rewrite(function: &mut Function, mut rule: impl FnMut(&Builder, Value, &Node) -> Option<Value>) {
    let b = Builder::new(std::mem::take(function));
    let mut replacements = Replacements::default();
    let layout = std::mem::take(&mut b.function_mut().layout);
    for block in layout {
        b.function_mut().layout.push(block);
        b.switch_to(block);
        let body = std::mem::take(&mut b.function_mut().blocks[block].body);
        let exit = std::mem::take(&mut b.function_mut().blocks[block].exit);
        let exit_origin = b.function().blocks[block].exit_origin;
        for value in body {
            replacements.rewrite(&mut b.function_mut().nodes[value].args);
            let node = b.function().nodes[value].clone();
            b.set_origin(node.origin);
            match rule(&b, value, &node) {
                Some(new) => replacements.insert(value, new),
                None => b.function_mut().blocks[b.block()].body.push(value),
            }
        }
        b.set_origin(exit_origin);
        b.exit(exit);
    }
    *function = b.finish();
    function.apply(&replacements);
}
