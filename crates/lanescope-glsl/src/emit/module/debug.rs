//! Names, strings, source texts and lines.

use lanescope_spirv::spec::{Op, SourceLanguage};
use rustc_hash::FxHashMap;

use super::order::{Fate, Order};
use super::{Block, Builder, Id, Kind, write_text};
use crate::limits::MAX_INSTRUCTION_WORDS;

/// The text that fits an `OpSource`. glslang cuts the pieces for `OpSourceContinued` to the same length.
const SOURCE_PIECE_BYTES: usize = 4 * (MAX_INSTRUCTION_WORDS - 4) - 1;

pub(super) struct Debug {
    pub keeps_names: bool,
    pub strings: Vec<u32>,
    pub sources: Vec<u32>,
    pub names: Vec<u32>,
    pub processes: Vec<u32>,
    string_ids: FxHashMap<Box<str>, Id>,
    /// The blocks that use each string, which matters only where names are left out.
    string_uses: Vec<(Id, Block)>,
    /// That of the instructions to come.
    pub line: Line,
}

/// The default is no line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::emit) struct Line {
    pub file: Id,
    pub number: u32,
}

impl Debug {
    pub(super) fn new(keeps_names: bool, size: usize) -> Self {
        Self {
            keeps_names,
            strings: Vec::new(),
            sources: Vec::new(),
            names: Vec::with_capacity(size / 2),
            processes: Vec::new(),
            string_ids: FxHashMap::default(),
            string_uses: Vec::new(),
            line: Line::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.strings.len() + self.sources.len() + self.names.len()
    }
}

impl Builder {
    pub(in crate::emit) fn name(&mut self, target: Id, name: &str) {
        self.add_name(Op::Name, &[target.0], name);
    }

    pub(in crate::emit) fn name_member(&mut self, target: Id, member: u32, name: &str) {
        self.add_name(Op::MemberName, &[target.0, member], name);
    }

    pub(in crate::emit) fn string(&mut self, text: &str) -> Id {
        if let Some(&known) = self.debug.string_ids.get(text) {
            return known;
        }
        let id = self.define(Id::NONE, Kind::Other);
        // A zero would end the string early and leave words behind it.
        let kept = text.split('\0').next().unwrap_or_default();
        let length = write_text(&mut self.debug.strings, Op::String, &[id.0], kept.as_bytes());
        self.check_length(length);
        self.debug.string_ids.insert(text.into(), id);
        id
    }

    /// A string that the current block uses.
    pub(in crate::emit) fn string_operand(&mut self, text: &str) -> Id {
        let id = self.string(text);
        self.debug.string_uses.push((id, self.flow.current));
        id
    }

    /// Without names, a string that only dropped code uses is dropped with it.
    pub(super) fn settle_strings(&mut self, order: &Order) {
        if self.debug.keeps_names {
            return;
        }
        let is_kept = |block: Block| order.fates[block.0 as usize] == Fate::Kept;
        let mut uses = std::mem::take(&mut self.debug.string_uses);
        uses.sort_by_key(|&(_, block)| is_kept(block));
        for (id, block) in uses {
            self.definitions[id.0 as usize].kind = Kind::Result(block);
        }
        let all = std::mem::take(&mut self.debug.strings);
        let mut rest = &all[..];
        while let Some(string) = rest.first().and_then(|&first| rest.split_off(..(first >> 16) as usize)) {
            if matches!(self.kind(Id(string[1])), Kind::Result(block) if is_kept(block)) {
                self.debug.strings.extend_from_slice(string);
            }
        }
    }

    pub(in crate::emit) fn source(&mut self, language: SourceLanguage, version: u32, file: Option<(Id, &str)>) {
        let section = &mut self.debug.sources;
        let Some((file, text)) = file else { return super::write(section, Op::Source, &[language as u32, version]) };
        let operands = [language as u32, version, file.0];
        let mut pieces = text.split('\0').next().unwrap_or_default().as_bytes().chunks(SOURCE_PIECE_BYTES);
        let Some(first) = pieces.next() else { return super::write(section, Op::Source, &operands) };
        write_text(section, Op::Source, &operands, first);
        for piece in pieces {
            write_text(section, Op::SourceContinued, &[], piece);
        }
    }

    pub(in crate::emit) fn source_extension(&mut self, name: &str) {
        let length = write_text(&mut self.debug.sources, Op::SourceExtension, &[], name.as_bytes());
        self.check_length(length);
    }

    pub(in crate::emit) fn processed(&mut self, text: &str) {
        let length = write_text(&mut self.debug.processes, Op::ModuleProcessed, &[], text.as_bytes());
        self.check_length(length);
    }

    pub(in crate::emit) fn line(&self) -> Line {
        self.debug.line
    }

    pub(in crate::emit) fn set_line(&mut self, line: Line) {
        self.debug.line = line;
    }

    fn add_name(&mut self, op: Op, operands: &[u32], name: &str) {
        if self.debug.keeps_names {
            let length = write_text(&mut self.debug.names, op, operands, name.as_bytes());
            self.check_length(length);
        }
    }
}
