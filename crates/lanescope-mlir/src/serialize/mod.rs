//! From a checked tree to the words of a module, equivalent to those of `mlir-translate --serialize-spirv`.

mod blocks;
mod constants;
mod decorations;
mod functions;
mod globals;
mod instruction;
mod lines;
mod remarks;
mod types;

use cranelift_entity::SecondaryMap;
use foldhash::HashMap;
use lanescope_spirv::spec::{MAGIC_NUMBER, MemoryModel, Op};
use lanescope_spirv::{Section, Version};
use smallvec::SmallVec;

pub(crate) use lines::Lines;

use crate::error::{Depth, Error, Result};
use crate::limits::{MAX_INSTRUCTION_WORDS, MAX_MODULE_WORDS};
use crate::tree::{Attribute, AttributeId, Name, OperationId, Tree, TypeId, Value};

pub(crate) struct Serialized {
    pub words: Vec<u32>,
    /// The index of each instruction's first word, with its line in the text.
    pub lines: Vec<(u32, u32)>,
}

/// `earlier_words` are those of the file's other modules so far.
pub(crate) fn serialize(
    tree: &Tree,
    module: OperationId,
    lines: Lines<'_>,
    earlier_words: usize,
) -> Result<Serialized> {
    let header = &tree.operations[module];
    let model =
        ["addressing_model", "memory_model"].map(|name| tree.word_in(header, name).expect("the module is checked"));
    let Some(Attribute::Requirements(requirements)) =
        header.property("vce_triple").map(|given| &tree.attributes[given])
    else {
        unreachable!("the module is checked")
    };
    let mut serializer = Serializer {
        tree,
        current: module,
        is_opencl: model[1] == MemoryModel::OpenCL as u32,
        sections: Default::default(),
        imported_functions: Words::default(),
        word_count: 0,
        most_words: MAX_MODULE_WORDS.saturating_sub(earlier_words),
        bound: 1,
        depth: Depth::default(),
        ids: SecondaryMap::with_capacity(tree.values.len()),
        declared: HashMap::default(),
        constants: HashMap::default(),
        sets: HashMap::default(),
        symbols: HashMap::default(),
        types: types::Types::default(),
        body: blocks::Body::default(),
        lines,
    };
    for &capability in &requirements.capabilities {
        serializer.emit(Section::Capabilities, Op::Capability as u32, &[capability])?;
    }
    for &extension in &requirements.extensions {
        serializer.emit_string(Section::Extensions, Op::Extension, &[], &tree.names[extension])?;
    }
    serializer.emit(Section::MemoryModel, Op::MemoryModel as u32, &model)?;
    tree.contents(module).iter().try_for_each(|&id| serializer.global(id))?;
    serializer.current = module;
    serializer.decorate_blocks()?;
    serializer.remarks(header)?;
    Ok(serializer.finish(Version::new(1, requirements.minor_version)))
}

type Operands = SmallVec<[u32; 16]>;

struct Serializer<'t> {
    tree: &'t Tree,
    /// The operation that the next words, and errors, belong to.
    current: OperationId,
    is_opencl: bool,
    sections: [Words; Section::COUNT],
    /// They come before those with a body.
    imported_functions: Words,
    word_count: usize,
    most_words: usize,
    bound: u32,
    depth: Depth,
    /// 0 until the value's definition has been passed.
    ids: SecondaryMap<Value, u32>,
    /// Types and constants by their words, since `i32` and `ui32` are one type and two spellings one constant.
    declared: HashMap<Operands, u32>,
    constants: HashMap<(AttributeId, TypeId), u32>,
    sets: HashMap<Box<[u8]>, u32>,
    symbols: HashMap<Name, globals::Symbol>,
    types: types::Types,
    body: blocks::Body,
    lines: Lines<'t>,
}

/// Instructions, with the operation that each was made for.
#[derive(Default)]
struct Words {
    words: Vec<u32>,
    origins: Vec<OperationId>,
}

impl Words {
    fn push(&mut self, origin: OperationId, opcode: u32, operands: &[u32]) {
        self.words.push((operands.len() as u32 + 1) << 16 | opcode);
        self.words.extend_from_slice(operands);
        self.origins.push(origin);
    }

    fn instructions(&self) -> impl Iterator<Item = (OperationId, &[u32])> {
        let mut rest = &self.words[..];
        self.origins
            .iter()
            .map(move |&origin| (origin, rest.split_off(..(rest[0] >> 16) as usize).expect("it is whole")))
    }

    fn clear(&mut self) {
        self.words.clear();
        self.origins.clear();
    }
}

impl Serializer<'_> {
    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn at(&self) -> u32 {
        self.tree.operations[self.current].at
    }

    /// An error that starts with the current operation's name.
    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        crate::check::fault(&self.tree.operations[self.current], cause)
    }

    #[inline]
    fn count_words(&mut self, operands: usize) -> Result<()> {
        self.word_count += 1 + operands;
        if operands >= MAX_INSTRUCTION_WORDS {
            return Err(self.fault(format_args!("needs an instruction of more than {MAX_INSTRUCTION_WORDS} words")));
        }
        if self.word_count > self.most_words {
            return Err(self.fault(format_args!(
                "makes the SPIR-V of this file larger than {} MiB",
                (MAX_MODULE_WORDS * 4) >> 20
            )));
        }
        Ok(())
    }

    #[inline]
    fn emit(&mut self, section: Section, opcode: u32, operands: &[u32]) -> Result<()> {
        self.count_words(operands.len())?;
        self.sections[section as usize].push(self.current, opcode, operands);
        Ok(())
    }

    fn emit_string(&mut self, section: Section, op: Op, before: &[u32], text: &[u8]) -> Result<()> {
        let mut operands = Operands::from_slice(before);
        self.push_string(text, &mut operands)?;
        self.emit(section, op as u32, &operands)
    }

    fn push_string(&self, text: &[u8], operands: &mut Operands) -> Result<()> {
        if text.contains(&0) {
            return Err(self.fault("has a string with a zero byte, which SPIR-V cannot hold"));
        }
        let mut words = Vec::new();
        lanescope_spirv::encode_string(text, &mut words);
        operands.extend_from_slice(&words);
        Ok(())
    }

    fn name(&mut self, id: u32, name: Name) -> Result<()> {
        self.emit_string(Section::Names, Op::Name, &[id], &self.tree.names[name])
    }

    fn finish(self, version: Version) -> Serialized {
        let mut words = Vec::with_capacity(self.word_count + 5);
        words.extend([MAGIC_NUMBER, version.word(), 0, self.bound, 0]);
        let mut lines = Vec::new();
        let (declarations, functions) = self.sections.split_at(Section::Functions as usize);
        for section in declarations.iter().chain([&self.imported_functions]).chain(functions) {
            let mut start = words.len() as u32;
            for (origin, instruction) in section.instructions() {
                lines.push((start, self.lines.line_of(self.tree.operations[origin].at)));
                start += instruction.len() as u32;
            }
            words.extend_from_slice(&section.words);
        }
        Serialized { words, lines }
    }
}
