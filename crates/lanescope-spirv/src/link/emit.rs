//! Writes what is left of the joined module, with its ids counted up by first mention.

use foldhash::HashSet;
use lanescope_source::Diagnostic;
use spirv::{Capability, LinkageType, Op};

use super::join::NAME;
use super::symbols::Symbol;
use super::{LinkOptions, Merges};
use crate::id_map::IdMap;
use crate::interface::{self, Interfaces};
use crate::module::{HEADER_WORDS, Instruction, Module};
use crate::section::Section;

pub(super) fn emit(joined: &Module, merges: &Merges, options: LinkOptions) -> Result<Module, Diagnostic> {
    let mut emitter = Emitter {
        merges,
        options,
        words: Vec::with_capacity(joined.words().len()),
        numbers: joined.id_map(),
        highest: 0,
        said: HashSet::default(),
    };
    emitter.words.extend_from_slice(&joined.words()[..HEADER_WORDS]);
    let mut instructions = joined.instructions();
    while let Some(instruction) = instructions.next() {
        if instruction.result().is_some_and(|id| merges.is_dropped(id)) {
            if instruction.is(Op::Function) {
                instructions.find(|next| next.is(Op::FunctionEnd));
            }
        } else if Section::of(instruction).is_some_and(|section| section <= Section::Globals) {
            emitter.declaration(joined, instruction);
        } else {
            emitter.copy(instruction);
        }
    }
    let Emitter { mut words, highest, .. } = emitter;
    words[3] = highest + 1;
    with_true_interfaces(Module::from_words(NAME, words)?)
}

struct Emitter<'l> {
    merges: &'l Merges,
    options: LinkOptions,
    words: Vec<u32>,
    numbers: IdMap<u32>,
    highest: u32,
    /// The instructions that need saying only once.
    said: HashSet<Vec<u32>>,
}

impl Emitter<'_> {
    fn declaration(&mut self, joined: &Module, instruction: Instruction<'_>) {
        let LinkOptions { create_library, allow_partial_linkage, .. } = self.options;
        let (Some(op), operands) = (instruction.op(), instruction.operands()) else { return };
        let unwanted = match (op, Symbol::declared_by(instruction)) {
            (_, Some(symbol)) if self.merges.is_dropped(symbol.id) => true,
            (_, Some(symbol)) if symbol.linkage == Some(LinkageType::Import) => !allow_partial_linkage,
            (_, Some(_)) => !create_library,
            (Op::Capability, _) => {
                operands[0] == Capability::Linkage as u32 && !create_library && !allow_partial_linkage
            }
            (Op::GroupDecorate, _) => return self.group_targets(instruction, 1),
            (Op::GroupMemberDecorate, _) => return self.group_targets(instruction, 2),
            (Op::TypeForwardPointer, _) => joined
                .definition(self.merges.resolve(operands[0]))
                .is_some_and(|kept| kept.start() < instruction.start()),
            (Op::Name | Op::MemberName, _) => self.merges.is_dropped(operands[0]),
            _ => op.is_annotation() && operands.first().is_some_and(|&target| self.merges.is_dropped(target)),
        };
        if unwanted {
            return;
        }
        let start = self.words.len();
        self.copy(instruction);
        let once = op.is_annotation()
            || matches!(op, Op::Capability | Op::Extension | Op::TypeForwardPointer | Op::SamplerImageAddressingModeNV);
        if once && !self.said.insert(self.words[start..].to_vec()) {
            self.words.truncate(start);
        }
    }

    /// Each target takes `stride` words, of which the first is its id.
    fn group_targets(&mut self, instruction: Instruction<'_>, stride: usize) {
        let (start, operands) = (self.words.len(), instruction.operands());
        let targets: Vec<&[u32]> =
            operands[1..].chunks(stride).filter(|target| !self.merges.is_dropped(target[0])).collect();
        if targets.is_empty() {
            return;
        }
        let group = self.number(operands[0]);
        self.words.extend([instruction.opcode(), group]);
        for target in targets {
            let id = self.number(target[0]);
            self.words.push(id);
            self.words.extend_from_slice(&target[1..]);
        }
        self.words[start] |= ((self.words.len() - start) as u32) << 16;
    }

    #[inline]
    fn copy(&mut self, instruction: Instruction<'_>) {
        for (word, role) in instruction.words_with_roles() {
            let word = if role.is_id() { self.number(word) } else { word };
            self.words.push(word);
        }
    }

    #[inline]
    fn number(&mut self, id: u32) -> u32 {
        let number = self.numbers.slot(self.merges.resolve(id));
        if *number == 0 {
            self.highest += 1;
            *number = self.highest;
        }
        *number
    }
}

/// An entry point now reaches the variables of other modules. A list that is right keeps its order.
fn with_true_interfaces(module: Module) -> Result<Module, Diagnostic> {
    let calls = |op| {
        matches!(
            op,
            Op::FunctionCall
                | Op::CooperativeMatrixPerElementOpNV
                | Op::CooperativeMatrixReduceNV
                | Op::CooperativeMatrixLoadTensorNV
        )
    };
    let mut interfaces = Interfaces::new(&module, calls);
    let sorted = |ids: &[u32]| {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids
    };
    let (mut words, mut copied) = (Vec::new(), 0);
    for entry in module.preamble().filter(|next| next.is(Op::EntryPoint)) {
        let listed = interface::listed(entry);
        let used = interfaces.of(entry.operands()[1]).map_err(|message| module.error_at(entry.offset(), message))?;
        if sorted(listed) == sorted(&used) {
            continue;
        }
        let head = &entry.words()[1..entry.words().len() - listed.len()];
        let count = u16::try_from(1 + head.len() + used.len());
        let count = count
            .map_err(|_| module.error_at(entry.offset(), "this entry point uses more variables than it can list"))?;
        words.extend_from_slice(&module.words()[copied..entry.start()]);
        words.push(u32::from(count) << 16 | entry.opcode());
        words.extend(head.iter().chain(&used));
        copied = entry.end();
    }
    if copied == 0 {
        return Ok(module);
    }
    words.extend_from_slice(&module.words()[copied..]);
    Module::from_words(NAME, words)
}
