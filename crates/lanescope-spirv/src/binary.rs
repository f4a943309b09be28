//! The binary form: bytes to words, and words against the grammar.

use std::sync::OnceLock;

use lanescope_source::{Diagnostic, Label, Place};
use spirv::{MAGIC_NUMBER, Op};

use crate::definitions::Definitions;
use crate::grammar::{self, Expected, Head, Kind};
use crate::module::{HEADER_WORDS, Module, Origin, Role, Version};
use crate::number::{Format, NumberType};
use crate::string;

/// Whether the bytes start as a binary does, in either byte order.
pub fn has_magic_number(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// The words of a binary in either byte order.
pub(crate) fn words(name: &str, bytes: &[u8]) -> Result<Vec<u32>, Diagnostic> {
    let (whole, rest) = bytes.as_chunks();
    if !rest.is_empty() {
        let label = Label::new(name, Place::Byte(bytes.len() - rest.len()));
        return Err(Diagnostic::error("the module ends in the middle of a word").at(label));
    }
    Ok(if bytes.starts_with(&MAGIC_NUMBER.to_be_bytes()) {
        whole.iter().map(|&word| u32::from_be_bytes(word)).collect()
    } else {
        whole.iter().map(|&word| u32::from_le_bytes(word)).collect()
    })
}

/// Words as the bytes of a `.spv` file.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

pub(crate) fn parse(origin: Origin, words: Vec<u32>) -> Result<Module, Diagnostic> {
    let refuse = |start: usize, message: String| {
        let place = origin.line(start).map_or(Place::Byte(start * 4), Place::Line);
        Diagnostic::error(message).at(Label::new(&origin.name, place))
    };
    check_header(&words).map_err(|(start, message)| refuse(start, message))?;
    let mut parser = Parser {
        words: &words,
        roles: vec![Role::Continuation; words.len()],
        definitions: Definitions::new(words[3] as usize, words.len()),
        expected: Expected::default(),
    };
    let mut start = HEADER_WORDS;
    while start < words.len() {
        start = match parser.head(start) {
            Progress::Done { end } => end,
            Progress::Read { ids } => parser.instruction(start, ids).map_err(|message| refuse(start, message))?,
        };
    }
    let Parser { roles, definitions, .. } = parser;
    Ok(Module { origin, words, roles, definitions, names: OnceLock::new() })
}

fn check_header(words: &[u32]) -> Result<(), (usize, String)> {
    let &[magic, version, _, _, _, ..] = words else {
        return Err((words.len(), "the module ends inside its header".to_owned()));
    };
    if magic != MAGIC_NUMBER {
        return Err((0, format!("{magic:#010x} is not SPIR-V's magic number")));
    }
    let known = Version::from_word(version);
    if known.word() != version {
        return Err((1, format!("{version:#010x} is not a version")));
    }
    if !known.is_known() {
        return Err((1, format!("SPIR-V {known} is not supported; versions 1.0 to {} are", Version::NEWEST)));
    }
    Ok(())
}

struct Parser<'w> {
    words: &'w [u32],
    roles: Vec<Role>,
    definitions: Definitions,
    expected: Expected,
}

enum Progress {
    Done { end: usize },
    Read { ids: usize },
}

impl Parser<'_> {
    /// Reads the ids with which an instruction starts. If anything is wrong with them, it reads none.
    #[inline(always)]
    fn head(&mut self, start: usize) -> Progress {
        let (head, count) = (Head::of(self.words[start] & 0xffff), (self.words[start] >> 16) as usize);
        let (fixed, end) = (usize::from(head.fixed_ids), start + count);
        if count <= fixed || end > self.words.len() {
            return Progress::Read { ids: 0 };
        }
        let taken = start + 1..if head.takes_more_ids { end } else { start + 1 + fixed };
        let (ids, roles) = (&self.words[taken.clone()], &mut self.roles[taken.clone()]);
        for (&id, role) in ids.iter().zip(&mut *roles) {
            if id == 0 {
                return Progress::Read { ids: 0 };
            }
            *role = Role::Id;
        }
        if let Some(place) = head.result.map(usize::from) {
            if self.definitions.define(ids[place], start).is_err() {
                return Progress::Read { ids: 0 };
            }
            roles[0] = Role::ResultType;
            roles[place] = Role::Result;
        }
        self.roles[start] = Role::Opcode;
        if taken.end == end && head.may_end { Progress::Done { end } } else { Progress::Read { ids: fixed } }
    }

    /// Goes on after the first `ids` operands. Returns where the next instruction starts.
    #[inline(never)]
    fn instruction(&mut self, start: usize, ids: usize) -> Result<usize, String> {
        let (opcode, count) = (self.words[start] & 0xffff, (self.words[start] >> 16) as usize);
        let entry = grammar::opcode(opcode).ok_or_else(|| format!("unknown opcode {opcode}"))?;
        let (end, left) = (start + count, self.words.len() - start);
        if count == 0 {
            return Err(format!("{} has a word count of 0", entry.name()));
        }
        if count > left {
            return Err(format!("the module ends inside {}, after {left} of its {count} words", entry.name()));
        }
        self.roles[start] = Role::Opcode;
        self.expected.start_after(entry, ids);
        let mut next = start + 1 + ids;
        while next < end {
            next += self.operand(start, next, end).map_err(|cause| format!("{} {cause}", entry.name()))?;
        }
        if next > end {
            return Err(format!("{} ends inside a number", entry.name()));
        }
        if let Some(kind) = self.expected.required() {
            return Err(format!("{} ends where it needs {}", entry.name(), kind.description()));
        }
        if opcode == Op::ExtInstImport as u32
            && self.definitions.instruction_set(self.words, self.words[start + 1]).is_none()
        {
            let name = string::literal_string(&self.words[start + 2..end]).0;
            return Err(format!("unknown extended instruction set \"{name}\""));
        }
        Ok(end)
    }

    /// Returns the operand's length in words. An error continues a sentence that starts with the instruction's name.
    #[inline]
    fn operand(&mut self, start: usize, at: usize, end: usize) -> Result<usize, String> {
        let word = self.words[at];
        let kind =
            self.expected.take().ok_or_else(|| format!("has {} words, but takes {}", end - start, at - start))?;
        let (role, length) = match kind {
            Kind::ResultType | Kind::Result | Kind::Id | Kind::TwoIds | Kind::IdAndInteger if word == 0 => {
                return Err("has the id 0".to_owned());
            }
            Kind::ResultType => (Role::ResultType, 1),
            Kind::Result => {
                self.definitions.define(word, start).map_err(|_| format!("defines the id {word} a second time"))?;
                (Role::Result, 1)
            }
            Kind::Id | Kind::TwoIds | Kind::IdAndInteger => (Role::Id, 1),
            Kind::Integer => number(NumberType::WORD),
            Kind::Float => number(NumberType::FLOAT),
            Kind::Constant => {
                let found = self.definitions.number_type(self.words, self.words[start + 1]);
                number(found.ok_or("needs an integer or float type that is declared before it")?)
            }
            Kind::Case => {
                let found = self.definitions.selector_type(self.words, self.words[start + 1]);
                number(found.ok_or("needs an integer selector that is defined before it")?)
            }
            Kind::String => (Role::String, string::word_count(&self.words[at..end]).ok_or("ends inside a string")?),
            Kind::Enum(scope) => {
                let found = scope.by_number(word).ok_or_else(|| format!("has the unknown {} {word}", scope.name()))?;
                self.expected.after_enumerant(found);
                (Role::Enum(scope), 1)
            }
            Kind::Mask(scope) => {
                let known = self.expected.after_mask(scope, word);
                known.map_err(|bit| format!("has the unknown {} bit {bit:#x}", scope.name()))?;
                (Role::Mask(scope), 1)
            }
            Kind::SpecOpcode => {
                let found = grammar::opcode(word).ok_or_else(|| format!("has the unknown operation {word}"))?;
                self.expected.after_spec_opcode(found);
                (Role::SpecOpcode, 1)
            }
            Kind::ExtendedOpcode => (self.extended_opcode(self.words[at - 1], word)?, 1),
        };
        self.roles[at] = role;
        Ok(length)
    }

    fn extended_opcode(&mut self, import: u32, opcode: u32) -> Result<Role, String> {
        let set = self.definitions.instruction_set(self.words, import);
        let set = set.ok_or_else(|| format!("names the id {import}, which no OpExtInstImport before it defines"))?;
        let found = set.scope.and_then(|scope| scope.by_number(opcode));
        if found.is_none() && !set.non_semantic {
            return Err(format!("has the number {opcode}, which its instruction set lacks"));
        }
        self.expected.after_extended_opcode(found, set.non_semantic);
        Ok(set.scope.filter(|_| found.is_some()).map_or(Role::Number(Format::Unsigned), Role::Enum))
    }
}

fn number(number: NumberType) -> (Role, usize) {
    (Role::Number(number.format), number.words())
}
