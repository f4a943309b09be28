//! Corrects the words that naga writes.

mod layout;
mod names;
mod shifts;

use lanescope_spirv::spec::Op;
use lanescope_spirv::{Instruction, Module};

use super::source::Source;
use crate::Diagnostic;

const GENERATOR: usize = 2;
const BOUND: usize = 3;
const HEADER_WORDS: usize = 5;

/// `None` if the module needs SPIR-V 1.4 for its copies.
pub(super) fn mend(module: &Module, source: &Source) -> Result<Option<Module>, Diagnostic> {
    let module = shifts::wrap_amounts(module).into_module(source)?;
    let module = names::name_temporaries(&module).into_module(source)?;
    layout::confine_to_buffers(&module).map(|words| words.into_module(source)).transpose()
}

/// A module that is being rewritten.
pub(super) struct Words(Vec<u32>);

impl From<Vec<u32>> for Words {
    fn from(words: Vec<u32>) -> Self {
        Self(words)
    }
}

impl Words {
    /// Starts with the module's header. Its generator would claim that naga made all of this.
    pub(super) fn like(module: &Module) -> Self {
        let mut words = Vec::with_capacity(module.words().len());
        words.extend(&module.words()[..HEADER_WORDS]);
        words[GENERATOR] = 0;
        Self(words)
    }

    fn new_id(&mut self) -> u32 {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    pub(super) fn embed(&mut self, text: &str, file: u32) {
        lanescope_spirv::encode_source(lanescope_spirv::spec::SourceLanguage::WGSL, file, text, &mut self.0);
    }

    pub(super) fn keep(&mut self, instruction: Instruction) {
        self.0.extend(instruction.words());
    }

    /// The operands include the result and its type.
    pub(super) fn push(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.0.extend(operands);
    }

    /// Keeps an instruction, but for what `change` does to the words after its first.
    fn push_changed(&mut self, instruction: Instruction, change: impl FnOnce(&mut [u32])) {
        let start = self.0.len();
        self.keep(instruction);
        change(&mut self.0[start + 1..]);
    }

    /// Adds an instruction with a new result, and gives that.
    fn compute(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let result = self.new_id();
        self.push(op, &[&[ty, result], operands].concat());
        result
    }

    pub(super) fn into_module(self, source: &Source) -> Result<Module, Diagnostic> {
        Module::from_words(&source.name, self.0)
    }
}

/// The opcode and operands of what has this id.
fn definition(module: &Module, id: u32) -> Option<(Op, &[u32])> {
    module.definition(id).and_then(|instruction| Some((instruction.op()?, instruction.operands())))
}
