//! Replaces instructions with sequences, which may have control flow of their own.

use crate::builder::Builder;
use crate::function::{Edge, Exit, Function, Node, Replacements, Value};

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

/// Control flow that has its structure at once. The builder must be in the last block of the layout.
impl Builder {
    /// The values of the first closure where the condition holds, and else those of the second.
    pub fn choose(
        &self,
        condition: Value,
        then: impl FnOnce() -> Vec<Value>,
        otherwise: impl FnOnce() -> Vec<Value>,
    ) -> Vec<Value> {
        let [first, second, join] = [(); 3].map(|()| self.new_block());
        self.branch(condition, first, second);
        self.append(first);
        let results = then();
        self.jump(join, &results);
        self.append(second);
        let others = otherwise();
        self.jump(join, &others);
        self.append(join);
        results.iter().map(|&result| self.add_param(join, self.ty(result))).collect()
    }

    /// A loop that runs at least once. A round gives whether another follows, and that round's values, which after the
    /// last round are the results.
    pub fn repeat(&self, initial: &[Value], round: impl FnOnce(&[Value]) -> (Value, Vec<Value>)) -> Vec<Value> {
        let [header, latch, done] = [(); 3].map(|()| self.new_block());
        self.jump(header, initial);
        self.append(header);
        let params: Vec<_> = initial.iter().map(|&value| self.add_param(header, self.ty(value))).collect();
        let (again, next) = round(&params);
        self.exit(Exit::Branch(again, [Edge::to(latch), Edge::to(done)]));
        self.append(latch);
        self.jump(header, &next);
        self.append(done);
        next
    }

    fn append(&self, block: crate::Block) {
        self.function_mut().layout.push(block);
        self.switch_to(block);
    }
}
