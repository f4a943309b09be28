//! The part of a module that one kernel needs. A module may have thousands, and none should pay for the others.

use cranelift_entity::PrimaryMap;
use lanescope_spirv::spec::Op as Spv;
use lanescope_spirv::{Instruction, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Entry, ExtendedSet, Index, Inst, SpirvFunction};
use crate::program::FunctionId;

/// Both lists have the order of the module.
pub(super) struct Reach<'m> {
    pub declarations: Vec<&'m Inst<'m>>,
    pub functions: PrimaryMap<FunctionId, &'m SpirvFunction<'m>>,
    pub function_ids: FxHashMap<u32, FunctionId>,
}

impl<'m> Reach<'m> {
    pub(super) fn new(module: &Module, index: &'m Index<'m>, entry: &Entry) -> Self {
        // With one kernel, the walk would cost more than it saves.
        let (declarations, functions) = if index.entries.len() == 1 {
            (index.declarations.iter().collect(), index.functions.iter().collect())
        } else {
            let Walked { declarations, functions, .. } = walk(module, index, entry, &index.common);
            (declarations, functions)
        };
        let functions: PrimaryMap<_, _> = functions.into_iter().collect();
        let function_ids = functions.iter().map(|(id, function)| (function.head.id, id)).collect();
        Self { declarations, functions, function_ids }
    }
}

/// Every id that a kernel's code leads to.
pub(super) fn named_by(module: &Module, index: &Index, entry: &Entry) -> FxHashSet<u32> {
    walk(module, index, entry, &[]).seen
}

struct Walked<'m> {
    declarations: Vec<&'m Inst<'m>>,
    functions: Vec<&'m SpirvFunction<'m>>,
    seen: FxHashSet<u32>,
}

fn walk<'m>(module: &Module, index: &'m Index<'m>, entry: &Entry, roots: &[u32]) -> Walked<'m> {
    let mentioned_by = |inst: &Inst| {
        // A note describes a function or a type, and does not need it.
        let set = inst.words.first().filter(|_| inst.op == Spv::ExtInst).and_then(|set| index.sets.get(set));
        let instruction =
            module.instruction_at(inst.offset as usize).filter(|_| !matches!(set, Some(ExtendedSet::Notes)));
        instruction.into_iter().flat_map(Instruction::used_ids).chain([inst.ty])
    };
    let mut pending = vec![entry.function];
    pending.extend(index.modes_of(entry).iter().flat_map(mentioned_by));
    pending.extend(roots);

    let (mut seen, mut declarations, mut functions) = (FxHashSet::default(), Vec::new(), Vec::new());
    while let Some(id) = pending.pop() {
        let Some(definition) = seen.insert(id).then(|| module.definition(id)).flatten() else { continue };
        let offset = definition.offset() as u32;
        if let Ok(at) = index.functions.binary_search_by_key(&offset, |function| function.head.offset) {
            let function @ SpirvFunction { head, params, blocks } = &index.functions[at];
            pending.extend([head].into_iter().chain(params).chain(blocks.iter().flatten()).flat_map(mentioned_by));
            functions.push(function);
        } else if let Ok(at) = index.declarations.binary_search_by_key(&offset, |inst| inst.offset) {
            pending.extend(mentioned_by(&index.declarations[at]));
            declarations.push(&index.declarations[at]);
            declarations.extend(index.forward_pointers.get(&id).map(|&at| &index.declarations[at]));
        }
    }
    declarations.sort_unstable_by_key(|inst| inst.offset);
    functions.sort_unstable_by_key(|function| function.head.offset);
    Walked { declarations, functions, seen }
}
