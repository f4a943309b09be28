//! Says where each instruction comes from: the place in its `loc(...)`, or else its own line of MLIR.

use std::cell::Cell;

use foldhash::HashMap;
use lanescope_spirv::Section;
use lanescope_spirv::spec::{Op, SourceLanguage};

use super::{Serializer, Words};
use crate::error::Result;
use crate::tree::{Name, OperationId};

pub(crate) struct Lines<'t> {
    /// The name of the MLIR file, if the module is to have `OpLine` and the names of variables.
    name: Option<&'t str>,
    text: &'t [u8],
    starts: &'t [u32],
    /// The index of the line that was asked for last. The next is nearly always a neighbour.
    recent: Cell<usize>,
    /// The id of each file's name. `None` is the MLIR file.
    files: HashMap<Option<Name>, u32>,
    /// The operands of the `OpLine` that holds.
    stated: Option<[u32; 3]>,
}

impl<'t> Lines<'t> {
    /// `starts` has the offset of each line of the text.
    pub(crate) fn new(name: Option<&'t str>, text: &'t [u8], starts: &'t [u32]) -> Self {
        Self { name, text, starts, recent: Cell::new(0), files: HashMap::default(), stated: None }
    }

    pub(super) fn are_wanted(&self) -> bool {
        self.name.is_some()
    }

    pub(super) fn line_of(&self, at: u32) -> u32 {
        let holds = |&index: &usize| {
            self.starts.get(index).is_some_and(|&start| start <= at)
                && self.starts.get(index + 1).is_none_or(|&end| at < end)
        };
        let near = (self.recent.get()..).take(4).find(holds);
        self.recent.set(near.unwrap_or_else(|| self.starts.partition_point(|&start| start <= at) - 1));
        self.recent.get() as u32 + 1
    }
}

impl Serializer<'_> {
    /// Appends an instruction to the finished functions, after an `OpLine` if it needs one.
    #[inline]
    pub(super) fn append_to_function(&mut self, origin: OperationId, opcode: u32, operands: &[u32]) -> Result<()> {
        if self.lines.are_wanted() {
            self.state_line(origin, opcode)?;
        }
        self.sections[Section::Functions as usize].push(origin, opcode, operands);
        Ok(())
    }

    fn state_line(&mut self, origin: OperationId, opcode: u32) -> Result<()> {
        let is_any = |ops: &[Op]| ops.iter().any(|&op| op as u32 == opcode);
        // A line holds to the end of its block, and nothing may come between a merge instruction and its branch.
        if is_any(&[Op::Label, Op::FunctionEnd]) {
            self.lines.stated = None;
        }
        let follows_merge =
            std::mem::replace(&mut self.body.ends_in_merge, is_any(&[Op::SelectionMerge, Op::LoopMerge]));
        if follows_merge || is_any(&[Op::Label, Op::Phi, Op::FunctionParameter, Op::FunctionEnd]) {
            return Ok(());
        }
        let operation = &self.tree.operations[origin];
        let place = if let Some(position) = operation.position {
            [self.file(Some(position.file))?, position.line, position.column]
        } else {
            let line = self.lines.line_of(operation.at);
            [self.file(None)?, line, operation.at - self.lines.starts[line as usize - 1] + 1]
        };
        if self.lines.stated.replace(place) != Some(place) {
            self.sections[Section::Functions as usize].push(origin, Op::Line as u32, &place);
        }
        Ok(())
    }

    fn file(&mut self, file: Option<Name>) -> Result<u32> {
        if let Some(&id) = self.lines.files.get(&file) {
            return Ok(id);
        }
        let id = self.fresh();
        self.lines.files.insert(file, id);
        let name = file.map_or(self.lines.name.unwrap_or_default().as_bytes(), |file| &self.tree.names[file]);
        self.emit_string(Section::Sources, Op::String, &[id], name)?;
        if file.is_none() {
            let Words { words, origins } = &mut self.sections[Section::Sources as usize];
            let mut start = words.len();
            lanescope_spirv::encode_source(
                SourceLanguage::Unknown,
                id,
                &String::from_utf8_lossy(self.lines.text),
                words,
            );
            while let Some(first) = words.get(start) {
                origins.push(self.current);
                start += (first >> 16) as usize;
            }
        }
        Ok(id)
    }
}
