//! Makes a valid shader smaller, and changes none of its results.
//!
//! Each pass acts only on the instructions that it names. Any other stays where it is, with all that it refers to, and so
//! does whatever has a decoration that we do not know. No arithmetic is rewritten and no branch is removed, so floats
//! round as before and the same invocations run together. Bindings, push constants and specialization constants stay
//! even if they are unused.

mod blocks;
mod facts;
mod graph;
mod locals;
mod program;
mod repeats;
mod unused;

use self::facts::Facts;
use self::graph::Graph;
use self::program::Program;
use crate::Module;

#[derive(Clone, Copy, Debug, Default)]
pub struct OptimizeOptions {
    /// Whether names, sources and lines stay.
    pub keep_debug_info: bool,
}

/// The words of the smaller module. One whose functions are not made of blocks comes back as it is.
pub fn optimize(module: &Module, options: OptimizeOptions) -> Vec<u32> {
    let Some(mut program) = Program::read(module, options) else { return module.words().to_vec() };
    let facts = Facts::of(&program);
    let mut graph = Graph::default();
    let mut functions = std::mem::take(&mut program.functions);
    for function in functions.iter_mut().filter(|function| !function.blocks.is_empty()) {
        graph.set(function);
        blocks::merge(function, &graph, &mut program.ids);
        graph.set(function);
        locals::promote(function, &graph, &facts, &mut program);
        repeats::reuse(function, &graph, &facts, &mut program.ids);
    }
    program.functions = functions;
    unused::remove(&mut program, &facts);
    program.write(module)
}
