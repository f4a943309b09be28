//! Removes the functions, variables, types, constants and instructions that nothing needs.
//!
//! An instruction is needed as soon as one id is, its *reason*: its own result if it does nothing else, the target of a
//! name or decoration, the variable of a store that only this invocation could see, or else its function.

use spirv::{Op, StorageClass};

use super::facts::Facts;
use super::program::{Function, Id, Node, Program, Word};
use crate::dominators::Edges;

/// The reason of what is always needed.
const MODULE: Id = 0;

pub(super) fn remove(program: &mut Program, facts: &Facts) {
    let functions = program.functions.len();
    sweep(program, facts);
    // A store to a needed variable has kept its operands' names and decorations, even in a function that is gone.
    if program.functions.len() < functions {
        sweep(program, facts);
    }
}

fn sweep(program: &mut Program, facts: &Facts) {
    let reasons = Reasons { facts, variables: private_variables(program, facts) };
    let needed = reasons.needed(program);
    let stays = |node: &Node, owner: Id| needed[reasons.of(node, owner) as usize];
    program.globals.retain(|node| stays(node, MODULE));
    for entry_point in program.globals.iter_mut().filter(|node| node.is(Op::EntryPoint)) {
        entry_point.operands.retain(|word| !matches!(*word, Word::Id(id) if !needed[id as usize]));
    }
    program.functions.retain(|function| needed[function.id as usize]);
    for function in &mut program.functions {
        for block in &mut function.blocks {
            block.code.retain(|node| stays(node, function.id));
            block.code.dedup_by(|later, earlier| {
                let is_overridden = earlier.is_line() && later.is_line();
                if is_overridden {
                    std::mem::swap(earlier, later);
                }
                is_overridden
            });
        }
    }
}

/// For each pointer into a variable of one invocation, that variable.
fn private_variables(program: &Program, facts: &Facts) -> Vec<Id> {
    let mut variables = vec![0; program.ids.count()];
    for node in program.globals.iter().chain(program.functions.iter().flat_map(Function::code)) {
        let is_private = || [StorageClass::Function as u32, StorageClass::Private as u32].contains(&node.word(0));
        if node.is(Op::Variable) && is_private() && facts.is_removable(node) {
            variables[node.result as usize] = node.result;
        } else if node.is_access_chain() {
            variables[node.result as usize] = variables[node.word(0) as usize];
        }
    }
    variables
}

struct Reasons<'a> {
    facts: &'a Facts,
    variables: Vec<Id>,
}

impl Reasons<'_> {
    fn of(&self, node: &Node, owner: Id) -> Id {
        match node.op() {
            Some(
                Op::Name
                | Op::MemberName
                | Op::TypeForwardPointer
                | Op::Decorate
                | Op::DecorateId
                | Op::DecorateString
                | Op::MemberDecorate,
            ) => node.word(0),
            Some(Op::Store) if node.operands.len() == 2 && self.variables[node.word(0) as usize] != 0 => {
                self.variables[node.word(0) as usize]
            }
            _ if self.facts.is_removable(node) => node.result,
            _ => owner,
        }
    }

    /// By id.
    fn needed(&self, program: &Program) -> Vec<bool> {
        let mut pairs = Vec::new();
        let mut add = |node: &Node, owner: Id| {
            let reason = self.of(node, owner);
            // An entry point needs its function, but lists only those variables that something else needs.
            let operands = node.ids().take(if node.is(Op::EntryPoint) { 1 } else { usize::MAX });
            let ids = [node.ty, node.result].into_iter().chain(operands);
            pairs.extend(ids.filter(|&id| id != 0 && id != reason).map(|id| (reason, id)));
        };
        program.globals.iter().for_each(|node| add(node, MODULE));
        for function in &program.functions {
            function.head.iter().chain(function.code()).for_each(|node| add(node, function.id));
        }
        for function in &program.functions {
            pairs.extend(function.blocks.iter().map(|block| (function.id, block.label)));
            pairs.extend(self.facts.is_pinned(function.id).then_some((MODULE, function.id)));
        }
        let mut needs = Edges::default();
        needs.set(program.ids.count(), &mut pairs);
        let (mut needed, mut waiting) = (vec![false; program.ids.count()], vec![MODULE]);
        while let Some(id) = waiting.pop() {
            if !std::mem::replace(&mut needed[id as usize], true) {
                waiting.extend(needs.from(id));
            }
        }
        needed
    }
}
