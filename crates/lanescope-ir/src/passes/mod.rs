//! Transformations of a program. [`optimize_observed`] holds their order.

mod branches;
mod close_loops;
mod contract;
mod dead_code;
mod describe;
mod flatten;
mod hoist;
mod inline;
mod peephole;
mod promote;
mod reuse_loads;
mod rewrite;
mod simplify;
mod slots;
mod spaces;
pub(crate) mod structure;
mod tables;
mod taint;
mod unroll;

pub use close_loops::close_loops;
pub use contract::contract;
pub use dead_code::remove_dead_code;
pub use flatten::{flatten, flatten_up_to};
pub use hoist::hoist;
pub use reuse_loads::reuse_loads;
pub use rewrite::rewrite;
pub use simplify::simplify;
pub use slots::live_slots;
pub use spaces::refine_spaces;

use crate::function::{Function, Replacements};
use crate::op::Op;
use crate::program::{FunctionId, Program};

/// Promoting a variable that holds a pointer can free the one that it points to. This many levels are followed.
const PROMOTION_ROUNDS: usize = 6;

/// How many nested loops may be unrolled, and how many instructions that may add to a program.
const UNROLLED_DEPTH: usize = 3;
const UNROLLING_BUDGET: usize = 30_000;

/// What the program is prepared for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Run,
    /// Also track which values come from memory that was never written.
    Check,
}

/// A small launch may well be over before work that only makes it quicker has paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchSize {
    Small,
    Large,
}

/// Hears of each pass that has run on a function, by the pass's name.
pub type Observer<'o> = &'o mut dyn FnMut(&Program, FunctionId, &'static str);

pub fn optimize(program: &mut Program, goal: Goal) {
    optimize_observed(program, goal, LaunchSize::Large, &mut |_, _, _| {});
}

pub fn optimize_observed(program: &mut Program, goal: Goal, size: LaunchSize, observer: Observer) {
    let mut inliner = inline::Inliner::new(program);
    let mut unrolling_budget = UNROLLING_BUDGET;
    let mut passes = Passes { program, observer };
    for id in inliner.callees_first() {
        passes.on_program(id, "inline", |program| inliner.inline_calls(program, id));
        passes.on_function(id, "simplify", simplify);
        if id == passes.program.entry {
            passes.on_program(id, "localize", |program| {
                inline::remove_unreachable_functions(program);
                slots::localize_private_globals(program);
            });
        }
        passes.promote_variables(id, goal);
        passes.on_program(id, "tables", |program| tables::share_constant_tables(program, id));
        for _ in 0..UNROLLED_DEPTH {
            if !passes.on_function(id, "unroll", |function| unroll::unroll(function, size, &mut unrolling_budget)) {
                break;
            }
            passes.on_function(id, "simplify", simplify);
            passes.promote_variables(id, goal);
        }
        passes.on_program(id, "spaces", |program| spaces::refine_spaces(program, id));
        passes.on_function(id, "hoist", hoist);
        passes.on_function(id, "simplify", simplify);
    }
    let bodies: Vec<_> = passes.program.bodies().map(|(id, _)| id).collect();
    for id in bodies {
        if goal == Goal::Check {
            passes.on_function(id, "taint", taint::track_taint);
        }
        passes.on_function(id, "forget", |function| forget_unset(function, goal));
    }
}

struct Passes<'p, 'o> {
    program: &'p mut Program,
    observer: Observer<'o>,
}

impl Passes<'_, '_> {
    fn on_function<T>(&mut self, id: FunctionId, name: &'static str, pass: impl FnOnce(&mut Function) -> T) -> T {
        self.on_program(id, name, |program| run(program, id, name, pass))
    }

    fn on_program<T>(&mut self, id: FunctionId, name: &'static str, pass: impl FnOnce(&mut Program) -> T) -> T {
        let result = pass(self.program);
        (self.observer)(self.program, id, name);
        result
    }

    fn promote_variables(&mut self, id: FunctionId, goal: Goal) {
        for _ in 0..PROMOTION_ROUNDS {
            if !self.on_function(id, "promote", |function| promote::promote(function, goal)) {
                break;
            }
            self.on_function(id, "simplify", simplify);
        }
        // A handle is plain to see only once it has left the variables that it was kept in.
        if self.program.descriptors.is_some()
            && self.on_program(id, "describe", |program| describe::describe_known_handles(program, id))
        {
            self.on_function(id, "simplify", simplify);
        }
    }
}

/// Runs one pass. Debug builds verify its result, so that a fault names the guilty pass.
pub fn run<T>(program: &mut Program, id: FunctionId, name: &str, pass: impl FnOnce(&mut Function) -> T) -> T {
    let result = pass(&mut program.functions[id]);
    if cfg!(debug_assertions)
        && let Err(error) = crate::verify::verify_function(program, id)
    {
        panic!("after {name}: {error}\n{program}");
    }
    result
}

/// Turns unset values into zeros, and drops the declarations that only checking needs.
fn forget_unset(function: &mut Function, goal: Goal) {
    let mut replacements = Replacements::default();
    for value in function.nodes.keys() {
        if function.nodes[value].op == Op::Unset {
            replacements.insert(value, function.number(function.ty(value), 0));
        }
    }
    function.apply(&replacements);
    if goal == Goal::Run {
        function.retain(|node| !matches!(node.op, Op::Declare(_)));
    }
}
