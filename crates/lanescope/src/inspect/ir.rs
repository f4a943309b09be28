//! The IR after each pass.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use lanescope_ir::passes::{Goal, LaunchSize, optimize_observed};
use lanescope_ir::{FunctionId, Line, Op, Origin, Program};

use super::listing::{Block, Listing};
use super::origins::Origins;
use crate::run::plain_name;

/// The passes that have changed something, in their order. Lowering is the first.
#[derive(Debug)]
pub struct Passes {
    pub all: Vec<Pass>,
    /// The index of the one whose result is shown, unless that is simply the end.
    pub shown: Option<usize>,
}

#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    /// The function that it worked on. Lowering has none.
    pub function: Option<String>,
    /// Names it from one edit to the next, as its index would not.
    pub key: String,
}

pub(super) fn listing(mut program: Program, wanted: Option<&str>, origins: &Origins) -> (Listing, Passes) {
    let mut all = vec![Pass { name: "lower", function: None, key: "lower".to_owned() }];
    let lowered = wanted.map(|_| program.clone());
    let mut counts = HashMap::new();
    for_each_change(&mut program, &mut |program, id, name| {
        let function = function_name(program, id);
        let count = counts.entry((name, function.clone())).and_modify(|count| *count += 1).or_insert(1);
        all.push(Pass { name, key: format!("{name} {count} {function}"), function: Some(function) });
    });
    let shown = all.iter().position(|pass| Some(pass.key.as_str()) == wanted);
    let listing = match shown.zip(lowered) {
        Some((index, lowered)) => after(lowered, index, origins),
        None => print(&program, origins),
    };
    (listing, Passes { all, shown })
}

/// The passes are run again, since keeping the result of each would take the square of the memory.
fn after(mut program: Program, index: usize, origins: &Origins) -> Listing {
    let (mut listing, mut count) = (print(&program, origins), 0);
    for_each_change(&mut program, &mut |program, _, _| {
        count += 1;
        if count + 1 == index || count == index {
            let before = std::mem::replace(&mut listing, print(program, origins));
            let known: HashSet<_> = before.text.lines().collect();
            listing.changed =
                listing.text.lines().enumerate().filter(|(_, row)| !known.contains(row)).map(|it| it.0).collect();
        }
    });
    listing
}

fn for_each_change(program: &mut Program, visit: &mut dyn FnMut(&Program, FunctionId, &'static str)) {
    let mut fingerprints: HashMap<_, _> = program.bodies().map(|(id, _)| (id, fingerprint(program, id))).collect();
    optimize_observed(program, Goal::Run, LaunchSize::Large, &mut |program, id, name| {
        let now = fingerprint(program, id);
        if fingerprints.insert(id, now) != Some(now) {
            visit(program, id, name);
        }
    });
}

fn fingerprint(program: &Program, id: FunctionId) -> u64 {
    let (function, mut hasher) = (&program.functions[id], DefaultHasher::new());
    if id == program.entry {
        program.bodies().count().hash(&mut hasher);
    }
    for &block in &function.layout {
        let data = &function.blocks[block];
        (block, &data.params, data.exit.operands()).hash(&mut hasher);
        data.body
            .iter()
            .for_each(|&value| (value, function.nodes[value].op, &function.nodes[value].args).hash(&mut hasher));
        data.exit.edges().iter().for_each(|edge| (edge.target, &edge.args).hash(&mut hasher));
    }
    hasher.finish()
}

fn function_name(program: &Program, id: FunctionId) -> String {
    match &program.functions[id].name {
        _ if id == program.entry => plain_name(&program.interface.entry),
        Some(name) => plain_name(name),
        None => id.to_string(),
    }
}

fn print(program: &Program, origins: &Origins) -> Listing {
    let place = |origin: Origin| {
        let mut chain = std::iter::successors(Some(origin), |&inner| program.origins[inner].inlined_at);
        chain.find_map(|origin| origins.at(program.origins[origin].offset))
    };
    let (mut listing, mut starts, mut calls) = (Listing::default(), HashMap::new(), Vec::new());
    let (mut function, mut indices) = (&program.functions[program.entry], HashMap::new());
    program.lines(&mut |line, text| {
        let row = listing.rows();
        if let Line::Function(id) = line {
            function = &program.functions[id];
            indices = function.layout.iter().enumerate().map(|(index, &block)| (block, index)).collect();
            starts.insert(id, row);
            listing.open(function_name(program, id)).is_kernel = id == program.entry;
        }
        let origin = if let Line::Instruction(_, origin) | Line::Exit(_, origin) = line { Some(origin) } else { None };
        listing.push(text, origin.and_then(place));
        let Some(listed) = listing.functions.last_mut() else { return };
        listed.instructions += usize::from(origin.is_some());
        match line {
            Line::Block(_) => listed.blocks.push(Block { rows: row..row, successors: Vec::new() }),
            Line::Instruction(value, _) => match function.nodes[value].op {
                Op::Call(callee) => calls.push((row, callee)),
                Op::CallIndirect(_) => listed.calls_indirectly = true,
                _ => {}
            },
            Line::Exit(block, _) => {
                let listed_block = &mut listed.blocks[indices[&block]];
                listed_block.successors =
                    function.blocks[block].exit.edges().iter().map(|edge| indices[&edge.target]).collect();
                listed_block.successors.dedup();
                (listed_block.rows.end, listed.rows.end) = (row + 1, row + 1);
            }
            Line::Declaration | Line::Function(_) => {}
        }
    });
    listing.calls = calls.into_iter().filter_map(|(row, callee)| Some((row, *starts.get(&callee)?))).collect();
    listing
}
