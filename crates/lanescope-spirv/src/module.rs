//! A module whose instructions are known to follow the grammar.

use std::fmt;
use std::sync::OnceLock;

use lanescope_source::Diagnostic;
use spirv::Op;

use crate::binary;
use crate::definitions::Definitions;
use crate::grammar::{self, Entry, Scope};
use crate::id_map::IdMap;
use crate::khronos::{Names, generator};
use crate::number::Format;

/// The words before the first instruction: magic number, version, generator, bound and schema.
pub(crate) const HEADER_WORDS: usize = 5;

/// An immutable SPIR-V module.
///
/// Every instruction has the operands that the grammar asks for, no id is zero, and none is defined twice.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) origin: Origin,
    pub(crate) words: Vec<u32>,
    /// One for each word, so that nothing has to follow the grammar a second time.
    pub(crate) roles: Vec<Role>,
    pub(crate) definitions: Definitions,
    /// Worked out when the first message needs them.
    pub(crate) names: OnceLock<Names>,
}

/// The file that a module came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub name: String,
    /// For a listing, the index of each instruction's first word and its line number.
    pub lines: Vec<(u32, u32)>,
}

/// What a word is to its instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word of the header, or a later word of a string or number.
    Continuation,
    Opcode,
    ResultType,
    Result,
    Id,
    Number(Format),
    String,
    Enum(Scope),
    Mask(Scope),
    SpecOpcode,
}

/// One instruction of a [`Module`].
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    words: &'m [u32],
    roles: &'m [Role],
    start: u32,
}

/// A result type, a result or an operand of an [`Instruction`].
#[derive(Clone, Copy, Debug)]
pub struct Operand<'m> {
    pub role: Role,
    pub words: &'m [u32],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Module {
    /// Checks words, header included, against the grammar. `name` is what diagnostics call the module.
    pub fn from_words(name: &str, words: Vec<u32>) -> Result<Self, Diagnostic> {
        Self::from_text(name, words, Vec::new())
    }

    /// Like [`Self::from_words`], for words that were made of a text, in which diagnostics will then name lines.
    ///
    /// `lines` has the index of an instruction's first word and its line, in the order of the words.
    pub fn from_text(name: &str, words: Vec<u32>, lines: Vec<(u32, u32)>) -> Result<Self, Diagnostic> {
        binary::parse(Origin { name: name.to_owned(), lines }, words)
    }

    /// The same instructions under another version in the header.
    pub fn with_version(mut self, version: Version) -> Self {
        self.words[1] = version.word();
        self
    }

    /// The name of the file that the module came from.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// All words, header included.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn version(&self) -> Version {
        Version::from_word(self.words[1])
    }

    /// The registered number of the tool that made the module, in the upper half, and that tool's version.
    pub fn generator(&self) -> u32 {
        self.words[2]
    }

    /// The tool that made the module, such as `Google Tint Compiler`.
    pub fn generator_name(&self) -> String {
        generator::name(self.generator() >> 16)
    }

    /// What the header claims to be above every id. It may be far larger than the module.
    pub fn bound(&self) -> u32 {
        self.words[3]
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> + Clone {
        self.instructions_in(HEADER_WORDS..self.words.len())
    }

    /// The instructions before the first function.
    pub(crate) fn preamble(&self) -> impl Iterator<Item = Instruction<'_>> + Clone {
        self.instructions().take_while(|next| !next.is(Op::Function))
    }

    /// The parameters and blocks of a function, or `None` if the id is no function's.
    pub(crate) fn function_body(&self, id: u32) -> Option<impl Iterator<Item = Instruction<'_>>> {
        let header = self.definition(id).filter(|found| found.is(Op::Function))?;
        Some(self.instructions_in(header.end()..self.words.len()).take_while(|next| !next.is(Op::FunctionEnd)))
    }

    /// The instruction that starts at this byte offset.
    pub fn instruction_at(&self, offset: usize) -> Option<Instruction<'_>> {
        (offset.is_multiple_of(4) && self.roles.get(offset / 4) == Some(&Role::Opcode)).then(|| self.at(offset / 4))
    }

    /// The instruction whose result this id is.
    #[inline]
    pub fn definition(&self, id: u32) -> Option<Instruction<'_>> {
        self.definitions.start(id).map(|start| self.at(start))
    }

    /// Where the id's instruction starts, and its opcode.
    #[inline(always)]
    pub(crate) fn definition_head(&self, id: u32) -> Option<(usize, u32)> {
        self.definitions.start(id).map(|start| (start, self.words[start] & 0xffff))
    }

    /// A table with room for the module's ids.
    pub(crate) fn id_map<T: Copy + Default>(&self) -> IdMap<T> {
        IdMap::with_room(self.bound() as usize, self.words.len())
    }

    /// For a module read from a listing, the line in that file of the instruction at this byte offset.
    pub fn listing_line(&self, offset: usize) -> Option<u32> {
        self.origin.line(offset / 4)
    }

    /// The range must start at an instruction.
    pub(crate) fn instructions_in(
        &self,
        mut words: std::ops::Range<usize>,
    ) -> impl Iterator<Item = Instruction<'_>> + Clone {
        std::iter::from_fn(move || {
            let instruction = (words.start < words.end).then(|| self.at(words.start))?;
            words.start += instruction.words.len();
            Some(instruction)
        })
    }

    #[inline]
    pub(crate) fn at(&self, start: usize) -> Instruction<'_> {
        let end = start + (self.words[start] >> 16) as usize;
        Instruction { words: &self.words[start..end], roles: &self.roles[start..end], start: start as u32 }
    }
}

impl Origin {
    pub(crate) fn line(&self, word: usize) -> Option<u32> {
        let before = self.lines.partition_point(|&(start, _)| start as usize <= word);
        self.lines[..before].last().map(|&(_, line)| line)
    }
}

impl<'m> Instruction<'m> {
    /// None for an opcode that is newer than the `spirv` crate.
    #[inline]
    pub fn op(self) -> Option<Op> {
        grammar::op(self.opcode())
    }

    #[inline]
    pub fn opcode(self) -> u32 {
        self.words[0] & 0xffff
    }

    /// Such as `OpLoad`.
    #[inline]
    pub fn name(self) -> &'static str {
        self.entry().name()
    }

    /// In bytes from the start of the module.
    pub fn offset(self) -> usize {
        self.start() * 4
    }

    #[inline]
    pub fn result_type(self) -> Option<u32> {
        matches!(self.roles.get(1), Some(Role::ResultType)).then(|| self.words[1])
    }

    #[inline]
    pub fn result(self) -> Option<u32> {
        match (self.roles, self.words) {
            ([_, Role::Result, ..], &[_, id, ..]) | ([_, _, Role::Result, ..], &[_, _, id, ..]) => Some(id),
            _ => None,
        }
    }

    /// The words after the result type and the result.
    #[inline]
    pub fn operands(self) -> &'m [u32] {
        &self.words[self.first_operand()..]
    }

    /// All words, from the one that holds the opcode.
    pub fn words(self) -> &'m [u32] {
        self.words
    }

    /// The ids among the operands. The result type and the result are not among them.
    pub fn used_ids(self) -> impl Iterator<Item = u32> + use<'m> {
        self.words_with_roles().filter(|&(_, role)| matches!(role, Role::Id)).map(|(word, _)| word)
    }

    #[inline]
    pub fn is(self, op: Op) -> bool {
        self.opcode() == op as u32
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.start() + self.words.len()
    }

    /// Its row in the grammar.
    #[inline]
    pub fn entry(self) -> &'static Entry {
        grammar::opcode(self.opcode()).expect("a module holds only known opcodes")
    }

    #[inline]
    pub(crate) fn words_with_roles(self) -> impl Iterator<Item = (u32, Role)> + use<'m> {
        self.words.iter().copied().zip(self.roles.iter().copied())
    }

    /// Everything after the opcode, result type and result included.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = Operand<'m>> + use<'m> {
        let mut next = 1;
        std::iter::from_fn(move || {
            let part = (next < self.words.len()).then(|| self.part_at(next))?;
            next += part.words.len();
            Some(part)
        })
    }

    /// The part that starts at this word.
    #[inline]
    pub(crate) fn part_at(self, start: usize) -> Operand<'m> {
        let more = self.roles[start + 1..].iter().take_while(|role| matches!(role, Role::Continuation)).count();
        Operand { role: self.roles[start], words: &self.words[start..=start + more] }
    }

    #[inline]
    fn first_operand(self) -> usize {
        match self.roles {
            [_, Role::ResultType, Role::Result, ..] => 3,
            [_, Role::ResultType | Role::Result, ..] => 2,
            _ => 1,
        }
    }
}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:?} at byte {:#x}", self.name(), &self.words[1..], self.offset())
    }
}

impl Role {
    #[inline]
    pub(crate) fn is_id(self) -> bool {
        matches!(self, Self::ResultType | Self::Result | Self::Id)
    }
}

impl Version {
    pub const NEWEST: Self = Self::new(1, 6);

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    pub(crate) fn from_word(word: u32) -> Self {
        Self::new((word >> 16) as u8, (word >> 8) as u8)
    }

    pub fn word(self) -> u32 {
        u32::from_be_bytes([0, self.major, self.minor, 0])
    }

    pub(crate) fn is_known(self) -> bool {
        (Self::new(1, 0)..=Self::NEWEST).contains(&self)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
