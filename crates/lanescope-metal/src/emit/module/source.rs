//! What a module says of its source: names, text and lines.

use lanescope_spirv::spec::{Decoration, Op, SourceLanguage};

use super::{Id, Module, Section, string};
use crate::emit::limits;
use crate::options::DebugInfo;

/// The text that fits an `OpSource`.
const PIECE_BYTES: usize = 4 * (limits::INSTRUCTION_WORDS.most - 4) - 1;

impl<'a> Module<'a> {
    pub(super) fn describe_source(&self) {
        for (name, mut text) in self.text.sources.files().filter(|_| self.debug == DebugInfo::Lines) {
            let head = [SourceLanguage::Unknown as u32, 0, self.file(name)];
            self.write(Section::Sources, Op::Source, &[&head, &string(take_piece(&mut text))]);
            while !text.is_empty() {
                self.write(Section::Sources, Op::SourceContinued, &[&string(take_piece(&mut text))]);
            }
        }
        self.write(Section::Sources, Op::SourceExtension, &[&string("Metal")]);
    }

    pub(in crate::emit) fn string(&self, text: &str) -> Id {
        let id = self.fresh();
        self.write(Section::Sources, Op::String, &[&[id], &string(text)]);
        id
    }

    pub(in crate::emit) fn name(&self, id: Id, name: &str) {
        if !name.is_empty() {
            self.write(Section::Names, Op::Name, &[&[id], &string(name)]);
        }
    }

    pub(in crate::emit) fn member_name(&self, id: Id, member: u32, name: &str) {
        if !name.is_empty() {
            self.write(Section::Names, Op::MemberName, &[&[id, member], &string(name)]);
        }
    }

    pub(in crate::emit) fn has_lines(&self) -> bool {
        self.debug == DebugInfo::Lines
    }

    pub(in crate::emit) fn semantic(&self, id: Id, member: Option<u32>, text: &str) {
        let op = if member.is_some() { Op::MemberDecorateString } else { Op::DecorateString };
        self.write(
            Section::Decorations,
            op,
            &[&[id], member.as_slice(), &[Decoration::UserSemantic as u32], &string(text)],
        );
    }

    /// Gives the next instruction the place of the current span, if that is the user's.
    pub(super) fn write_line(&self, section: Section) {
        let token = self.span.get().first;
        if self.debug != DebugInfo::Lines || self.code.line_token.replace(Some(token)) == Some(token) {
            return;
        }
        if let Some(at) = self.text.sources.position(self.text.location(token)).filter(|at| at.file_index.is_some()) {
            self.write(section, Op::Line, &[&[self.file(at.file), at.line, at.column]]);
        }
    }

    fn file(&self, name: &'a str) -> Id {
        *self.files.borrow_mut().entry(name).or_insert_with(|| self.string(name))
    }
}

fn take_piece<'t>(text: &mut &'t str) -> &'t str {
    let end = (0..=PIECE_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    let (piece, rest) = text.split_at(end.unwrap_or(0));
    *text = rest;
    piece
}
