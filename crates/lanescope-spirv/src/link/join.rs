//! Puts modules together section by section, with ids that do not clash.

use foldhash::HashMap;
use lanescope_source::{Diagnostic, Label};
use spirv::{MAGIC_NUMBER, Op};

use super::{LinkOptions, workgroup_size};
use crate::module::{Instruction, Module, Version};
use crate::section::Section;
use crate::string::literal_string;

pub(super) const NAME: &str = "the linked module";

pub(super) struct Joined<'m> {
    pub module: Module,
    /// For each id, the input that it came from and its number there.
    origins: Vec<(&'m Module, u32)>,
}

impl Joined<'_> {
    /// The definition of an id, in the input that has it.
    pub(super) fn label(&self, id: u32) -> Label {
        let (input, id) = self.origins[id as usize - 1];
        input.label(input.definition(id).map_or(0, Instruction::offset))
    }
}

pub(super) fn join(inputs: &[Module], options: LinkOptions) -> Result<Joined<'_>, Diagnostic> {
    let mut version = common_version(inputs, options)?;
    check_memory_models(inputs)?;
    check_entry_points(inputs)?;
    let separated = workgroup_size::separate(inputs)?;

    let mut sections: [Vec<u32>; Section::COUNT] = Default::default();
    let mut origins = Vec::new();
    for (input, separated) in inputs.iter().zip(&separated) {
        let module = separated.as_ref().unwrap_or(input);
        version = version.max(module.version());
        let mut numbers = module.id_map();
        for (section, instruction) in with_sections(module) {
            let words = &mut sections[section as usize];
            if section == Section::MemoryModel && !words.is_empty() {
                continue;
            }
            words.extend(instruction.words_with_roles().map(|(word, role)| {
                if !role.is_id() {
                    return word;
                }
                let number = numbers.slot(word);
                if *number == 0 {
                    origins.push((input, word));
                    *number = origins.len() as u32;
                }
                *number
            }));
        }
    }
    let mut words = vec![MAGIC_NUMBER, version.word(), 0, origins.len() as u32 + 1, 0];
    words.reserve_exact(sections.iter().map(Vec::len).sum());
    for section in sections {
        words.extend(section);
    }
    Ok(Joined { module: Module::from_words(NAME, words)?, origins })
}

fn with_sections(module: &Module) -> impl Iterator<Item = (Section, Instruction<'_>)> {
    let is_line = |instruction: &Instruction<'_>| instruction.is(Op::Line) || instruction.is(Op::NoLine);
    // The lines just before the first function are its own.
    let globals = module.preamble().take_while(|next| !next.is(Op::GraphEntryPointARM));
    let functions_start = globals.filter(|next| !is_line(next)).last().map_or(0, Instruction::end);
    module.instructions().map(move |instruction| {
        let section = if instruction.start() >= functions_start {
            Section::Functions
        } else {
            Section::of(instruction).map_or(Section::Globals, |section| section.min(Section::Globals))
        };
        (section, instruction)
    })
}

fn common_version(inputs: &[Module], options: LinkOptions) -> Result<Version, Diagnostic> {
    let first = inputs.first().ok_or_else(|| Diagnostic::error("there is nothing to link"))?;
    match inputs.iter().find(|input| input.version() != first.version()) {
        Some(other) if !options.use_highest_version => {
            let message = format!("this is SPIR-V {}, but {} is {}", other.version(), first.name(), first.version());
            Err(Diagnostic::error(message)
                .in_file(other.name())
                .with_note("--use-highest-version links them all the same"))
        }
        _ => Ok(first.version()),
    }
}

fn check_memory_models(inputs: &[Module]) -> Result<(), Diagnostic> {
    let mut first = None;
    for input in inputs {
        let model = input.instructions().find(|next| next.is(Op::MemoryModel));
        let model = model.ok_or_else(|| Diagnostic::error("the module has no OpMemoryModel").in_file(input.name()))?;
        let (first_input, first_model) = *first.get_or_insert((input, model));
        if model.words() != first_model.words() {
            let other = first_input.label(first_model.offset()).with_text("the first module has this one");
            return Err(input
                .error_at(model.offset(), "the modules differ in their addressing or memory model")
                .at(other));
        }
    }
    Ok(())
}

fn check_entry_points(inputs: &[Module]) -> Result<(), Diagnostic> {
    let mut seen = HashMap::default();
    for input in inputs {
        for entry in input.preamble().filter(|next| next.is(Op::EntryPoint)) {
            let name = literal_string(&entry.operands()[2..]).0;
            if let Some((earlier, offset)) = seen.insert((entry.operands()[0], name.clone()), (input, entry.offset())) {
                let message = format!("there is an entry point \"{name}\" of this execution model already");
                return Err(input.error_at(entry.offset(), message).at(earlier.label(offset).with_text("it is here")));
            }
        }
    }
    Ok(())
}
