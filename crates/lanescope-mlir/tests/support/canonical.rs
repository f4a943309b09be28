//! A module's text without the numbers of its ids, the order of its declarations and what it does not use.

use std::collections::HashMap;

use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Module, Role, literal_string};

#[track_caller]
pub(crate) fn assert_equivalent(got: &Module, wanted: &Module) {
    let (got, wanted) = (canonical(got), canonical(wanted));
    got.iter()
        .flat_map(|part| part.lines())
        .zip(wanted.iter().flat_map(|part| part.lines()))
        .for_each(|(got, wanted)| assert_eq!(got, wanted));
    assert_eq!(got.len(), wanted.len());
}

fn canonical(module: &Module) -> Vec<String> {
    let mut speller = Speller { module, notes: HashMap::new(), labels: HashMap::new() };
    for instruction in module.instructions() {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Name), &[id, ref name @ ..]) if is_symbol(module.definition(id).unwrap()) => {
                drop(speller.labels.insert(id, literal_string(name).0));
            }
            (Some(op), &[id, ..]) if op.is_annotation() => speller.notes.entry(id).or_default().push(instruction),
            _ => {}
        }
    }
    let (mut parts, mut instructions) = (vec![module.version().to_string()], module.instructions());
    while let Some(instruction) = instructions.next() {
        if instruction.is(Op::Function) {
            let body: Vec<_> = instructions.by_ref().take_while(|next| !next.is(Op::FunctionEnd)).collect();
            speller.labels.extend(
                body.iter().filter_map(|own| own.result()).zip(0..).map(|(id, number)| (id, format!("%{number}"))),
            );
            parts.push([instruction].iter().chain(&body).map(|&own| speller.spell(own, 0, &[]) + "\n").collect());
        } else if is_symbol(instruction) || instruction.result().is_none() && !is_note(instruction) {
            parts.push(speller.spell(instruction, 0, &[]));
        }
    }
    parts.sort();
    parts
}

fn is_symbol(instruction: Instruction) -> bool {
    instruction.is(Op::Function)
        || instruction.is(Op::Variable)
        || instruction.name().starts_with("OpSpecConstant") && !instruction.is(Op::SpecConstantOp)
}

fn is_note(instruction: Instruction) -> bool {
    instruction.op().is_some_and(|op| op.is_annotation() || op == Op::Name)
}

struct Speller<'m> {
    module: &'m Module,
    notes: HashMap<u32, Vec<Instruction<'m>>>,
    labels: HashMap<u32, String>,
}

impl Speller<'_> {
    fn spell(&self, instruction: Instruction, skipped: usize, around: &[u32]) -> String {
        let around = [around, instruction.result().as_slice()].concat();
        let operand = |(role, words): (Role, &[u32])| match role {
            Role::Id | Role::ResultType | Role::Result if let Some(label) = self.labels.get(&words[0]) => label.clone(),
            Role::Result => String::new(),
            Role::Id | Role::ResultType if around.contains(&words[0]) => "itself".to_owned(),
            Role::Id | Role::ResultType => {
                format!("({})", self.spell(self.module.definition(words[0]).unwrap(), 0, &around))
            }
            _ => format!("{words:?}"),
        };
        let mut operands: Vec<String> =
            instruction.parts().skip(skipped).map(|part| operand((part.role, part.words))).collect();
        if instruction.is(Op::Phi) {
            operands[2..].as_chunks_mut::<2>().0.sort();
        }
        let notes = instruction.result().and_then(|id| self.notes.get(&id)).into_iter().flatten();
        let mut notes: Vec<String> = notes.map(|&note| self.spell(note, 1, &around)).collect();
        notes.sort();
        format!("{} {} {notes:?}", instruction.name(), operands.join(" ")).replace(['"', '\\'], "")
    }
}
