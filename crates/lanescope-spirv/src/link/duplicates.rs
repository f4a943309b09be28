//! Finds the instruction sets and types that the joined module declares more than once. The first one stays.

use foldhash::HashMap;
use spirv::{Decoration, Op};

use super::Merges;
use super::decorations::Decorations;
use crate::module::{Instruction, Module, Role};

/// Each round tells apart recursive types that differ one pointer further in.
const MOST_ROUNDS: usize = 64;

pub(super) fn merge_instruction_sets(module: &Module, merges: &mut Merges) {
    let mut first_with_name = HashMap::default();
    for import in
        module.instructions().take_while(|next| !next.is(Op::MemoryModel)).filter(|next| next.is(Op::ExtInstImport))
    {
        let id = import.words()[1];
        let first = *first_with_name.entry(import.operands()).or_insert(id);
        if first != id {
            merges.merge(id, first);
        }
    }
}

/// Types are the same when their structure and decorations are.
///
/// What a pointer that is declared ahead is the same as cannot be known where it is used. So all such pointers start
/// out as equal, and each round uses the findings of the last, until they hold.
pub(super) fn merge_types(module: &Module, decorations: &Decorations<'_>, merges: &mut Merges) {
    let globals = module.preamble();
    let types: Vec<_> = globals.clone().filter(|next| next.entry().declares_type()).collect();
    let ahead: Vec<u32> =
        globals.filter(|next| next.is(Op::TypeForwardPointer)).map(|next| next.operands()[0]).collect();

    let mut assumed: HashMap<u32, u32> = ahead.iter().map(|&id| (id, 0)).collect();
    for round in 0..=MOST_ROUNDS {
        if round == MOST_ROUNDS {
            // It is always safe to take them all for different.
            assumed.clear();
        }
        let mut first_with_key = HashMap::default();
        for &declaration in &types {
            let id = declaration.words()[1];
            let class = |used: u32| match module.definition(used) {
                Some(found) if found.start() < declaration.start() => merges.resolve(used),
                _ => assumed.get(&used).copied().unwrap_or(used),
            };
            let first = *first_with_key.entry(key(module, decorations, declaration, class)).or_insert(id);
            merges.merge(id, if first == id { 0 } else { first });
        }
        let found: HashMap<u32, u32> = ahead.iter().map(|&id| (id, merges.resolve(id))).collect();
        if std::mem::replace(&mut assumed, found) == assumed {
            break;
        }
    }
}

fn key(
    module: &Module,
    decorations: &Decorations<'_>,
    declaration: Instruction<'_>,
    class: impl Fn(u32) -> u32,
) -> Vec<u32> {
    let parts = declaration.words_with_roles().filter(|&(_, role)| role != Role::Result);
    let mut key: Vec<u32> = parts.map(|(word, role)| if role == Role::Id { class(word) } else { word }).collect();
    if declaration.is(Op::TypeArray) {
        key.pop();
        push_length(module, decorations, declaration.operands()[1], &mut key);
    }
    for applied in decorations.on(declaration.words()[1]) {
        key.extend([applied.member, applied.words.len() as u32]);
        key.extend_from_slice(applied.words);
    }
    key
}

/// Lengths are the same when their values are, or the numbers by which they are specialized.
fn push_length(module: &Module, decorations: &Decorations<'_>, length: u32, key: &mut Vec<u32>) {
    let spec_id = decorations.find(length, Decoration::SpecId);
    let (kind, words) = match (module.definition(length), spec_id) {
        (Some(constant), _) if constant.is(Op::Constant) && constant.operands().len() <= 2 => {
            (Op::Constant, constant.operands())
        }
        (_, Some(spec_id)) => (Op::SpecConstant, spec_id.words),
        _ => (Op::SpecConstantOp, &[length][..]),
    };
    key.extend([kind as u32, words.len() as u32]);
    key.extend_from_slice(words);
}
