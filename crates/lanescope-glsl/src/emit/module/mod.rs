//! A SPIR-V module while it is built. It knows nothing of the tree.
//!
//! Ids come from one counter and are never reused, so the order of the calls decides every word. Each section is a flat
//! vector of words. A limit that is passed is remembered and reported by [`Builder::finish`], so no other call can fail.

mod assemble;
mod blocks;
mod code;
mod constants;
mod debug;
mod facts;
mod features;
mod formats;
mod memory;
mod order;
mod types;

use lanescope_source::preprocess::Location;
use lanescope_spirv::spec::{Decoration, Op};
use lanescope_spirv::{Version, encode_string};
use rustc_hash::FxHashMap;

pub(super) use self::assemble::EntryPoint;
pub(super) use self::blocks::{Block, Construct, FunctionIndex};
pub(super) use self::code::Word;
pub(super) use self::debug::Line;
pub(super) use self::facts::{Field, Shape};
pub(super) use self::features::Narrow;
pub(super) use self::formats::MICROSCALING;
pub(super) use self::memory::Access;
use crate::limits::{MAX_IDS, MAX_INSTRUCTION_WORDS, MAX_MODULE_WORDS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

pub(super) struct Builder {
    version: Version,
    definitions: Vec<Definition>,
    /// Types, constants and global variables, in the order of making.
    globals: Vec<u32>,
    imports: Vec<u32>,
    sets: FxHashMap<Box<str>, Id>,
    modes: Vec<u32>,
    decorations: Vec<Mark>,
    /// Those with another opcode or with several operands: the target, the opcode and the operands.
    long_decorations: Vec<Vec<u32>>,
    types: types::Types,
    constants: constants::Constants,
    features: features::Features,
    debug: debug::Debug,
    flow: blocks::Flow,
    memory: memory::Memory,
    samplers: code::Samplers,
    /// While this is set, operations make specialization constants.
    pub is_specializing: bool,
    /// Whether every composite whose parts are all the same names the part only once.
    pub replicates: bool,
    /// The place that is blamed if a limit is passed.
    pub at: Location,
    overflow: Option<(Overflow, Location)>,
}

/// A limit that the module has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overflow {
    Depth,
    Ids,
    InstructionWords,
    ModuleWords,
    Offset,
    ReferenceDepth,
}

#[derive(Clone, Copy)]
struct Definition {
    ty: Id,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Other,
    /// With its index among the types.
    Type(u32),
    /// An `OpConstant`, with its low word.
    Number(u32),
    /// Any other constant that is not specialized.
    Constant,
    /// With the low word of its default, if it has one.
    Specialized(u32),
    /// The result of an instruction in this block.
    Result(Block),
    Label(Block),
}

/// A decoration. The order of the fields is the order in the module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    target: u32,
    member: Option<u32>,
    decoration: u32,
    value: Option<u32>,
}

impl Id {
    /// What an expression of type `void` gives.
    pub(super) const NONE: Self = Self(0);

    pub(super) fn word(self) -> u32 {
        self.0
    }
}

impl Builder {
    /// `size` is a guess at the number of ids. Growing copies, but with huge pages spare room is not free either.
    pub(super) fn new(version: Version, keeps_names: bool, size: usize) -> Self {
        let mut definitions = Vec::with_capacity(size);
        definitions.push(Definition { ty: Id::NONE, kind: Kind::Other });
        Self {
            version,
            definitions,
            globals: Vec::with_capacity(size / 4),
            imports: Vec::new(),
            sets: FxHashMap::default(),
            modes: Vec::new(),
            decorations: Vec::new(),
            long_decorations: Vec::new(),
            types: types::Types::default(),
            constants: constants::Constants::default(),
            features: features::Features::default(),
            debug: debug::Debug::new(keeps_names, size),
            flow: blocks::Flow::new(size),
            memory: memory::Memory::default(),
            samplers: code::Samplers::default(),
            is_specializing: false,
            replicates: false,
            at: Location::NONE,
            overflow: None,
        }
    }

    /// Whether the module's version is at least 1.`minor`.
    pub(super) fn is_at_least(&self, minor: u8) -> bool {
        self.version >= Version::new(1, minor)
    }

    #[inline]
    pub(super) fn type_of(&self, value: Id) -> Id {
        self.definitions[value.0 as usize].ty
    }

    /// An extended instruction set, which is imported at its first use.
    pub(super) fn import(&mut self, name: &str) -> Id {
        if let Some(&known) = self.sets.get(name) {
            return known;
        }
        let id = self.define(Id::NONE, Kind::Other);
        let length = write_text(&mut self.imports, Op::ExtInstImport, &[id.0], name.as_bytes());
        self.check_length(length);
        self.sets.insert(name.into(), id);
        id
    }

    pub(super) fn decorate(&mut self, target: Id, decoration: Decoration) {
        self.mark(target, None, decoration, None);
    }

    pub(super) fn decorate_with(&mut self, target: Id, decoration: Decoration, value: u32) {
        self.mark(target, None, decoration, Some(value));
    }

    pub(super) fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration) {
        self.mark(target, Some(member), decoration, None);
    }

    pub(super) fn decorate_fully(&mut self, op: Op, target: Id, operands: &[u32]) {
        self.check_length(2 + operands.len());
        self.long_decorations.push([&[target.0, op as u32], operands].concat());
    }

    /// Whether a limit has been passed. A loop whose length the input merely states has to ask in each round.
    #[inline]
    pub(super) fn is_full(&mut self) -> bool {
        if self.definitions.len() > MAX_IDS {
            self.overflow(Overflow::Ids);
        } else if self.length() > MAX_MODULE_WORDS {
            self.overflow(Overflow::ModuleWords);
        }
        self.overflow.is_some()
    }

    /// The words so far, near enough.
    #[inline]
    fn length(&self) -> usize {
        self.globals.len() + self.debug.len() + self.flow.code_length() + 5 * self.decorations.len()
    }

    #[cold]
    pub(super) fn overflow(&mut self, overflow: Overflow) {
        self.overflow.get_or_insert((overflow, self.at));
    }

    #[inline(never)]
    fn mark(&mut self, target: Id, member: Option<u32>, decoration: Decoration, value: Option<u32>) {
        if target != Id::NONE {
            self.decorations.push(Mark { target: target.0, member, decoration: decoration as u32, value });
        }
    }

    #[inline(always)]
    fn define(&mut self, ty: Id, kind: Kind) -> Id {
        self.definitions.push(Definition { ty, kind });
        Id(self.definitions.len() as u32 - 1)
    }

    #[inline]
    fn kind(&self, id: Id) -> Kind {
        self.definitions[id.0 as usize].kind
    }

    /// Notes an instruction that is too long. Its first word is then wrong, but is never written out.
    #[inline(always)]
    fn check_length(&mut self, words: usize) {
        if words > MAX_INSTRUCTION_WORDS {
            self.overflow(Overflow::InstructionWords);
        }
    }

    fn add_global(&mut self, op: Op, head: &[u32], ids: &[Id], literals: &[u32]) {
        let length = 1 + head.len() + ids.len() + literals.len();
        self.check_length(length);
        self.globals.push(first_word(op, length));
        self.globals.extend(head.iter().copied().chain(ids.iter().map(|id| id.0)).chain(literals.iter().copied()));
    }
}

#[inline]
fn first_word(op: Op, length: usize) -> u32 {
    (length as u32) << 16 | op as u32
}

#[inline(always)]
fn write(section: &mut Vec<u32>, op: Op, operands: &[u32]) {
    section.push(first_word(op, operands.len() + 1));
    section.extend_from_slice(operands);
}

/// Writes an instruction that ends with a string, and gives its length.
fn write_text(section: &mut Vec<u32>, op: Op, operands: &[u32], text: &[u8]) -> usize {
    let length = 2 + operands.len() + text.len() / 4;
    section.push(first_word(op, length));
    section.extend_from_slice(operands);
    encode_string(text, section);
    length
}
