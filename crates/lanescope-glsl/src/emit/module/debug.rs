//! Names, strings, source texts and lines.

use lanescope_spirv::spec::{Op, SourceLanguage};
use rustc_hash::FxHashMap;

use super::{Builder, Id, Kind, write_text};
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
    pub(super) fn new(keeps_names: bool) -> Self {
        Self {
            keeps_names,
            strings: Vec::new(),
            sources: Vec::new(),
            names: Vec::new(),
            processes: Vec::new(),
            string_ids: FxHashMap::default(),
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
