//! Source positions and embedded source text, from `OpLine` and from the non-semantic debug instructions.

use lanescope_spirv::spec::{NonsemanticShaderDebuginfo100Op as Debug, Op as Spv, SourceLanguage};
use lanescope_spirv::{Module, literal_string};
use rustc_hash::FxHashMap;

use super::Result;
use super::index::Inst;
use crate::origin::{SourceFile, SourcePosition};

#[derive(Default)]
pub(super) struct Lines {
    pub files: Vec<SourceFile>,
    pub language: Option<SourceLanguage>,
    /// The position of the next instruction. It outlives a block, since some producers do not repeat an equal line.
    pub current: Option<SourcePosition>,
    /// By the id of a file's name, and of its `DebugSource`.
    file_of: FxHashMap<u32, u32>,
    /// The file whose text a continuation extends.
    continued: Option<u32>,
}

impl Lines {
    /// Returns whether the instruction only describes the source.
    pub(super) fn observe(&mut self, inst: &Inst, is_debug: bool, module: &Module) -> Result<bool> {
        match inst.op {
            Spv::Line => {
                let file = self.file(inst.word(0)?, module);
                self.current =
                    Some(SourcePosition { file, line: inst.word(1)?, column: inst.word(2)? }).filter(|at| at.line > 0);
            }
            Spv::NoLine => self.current = None,
            Spv::Source => {
                self.language = SourceLanguage::from_u32(inst.word(0)?);
                if inst.words.len() > 3 {
                    let file = self.file(inst.word(2)?, module);
                    self.set_text(file, &literal_string(inst.from(3).words).0);
                }
            }
            Spv::SourceContinued => self.extend_text(&literal_string(inst.words).0),
            Spv::String => {}
            Spv::FunctionEnd => {
                self.current = None;
                return Ok(false);
            }
            _ if is_debug => self.debug_instruction(inst, module)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn debug_instruction(&mut self, inst: &Inst, module: &Module) -> Result<()> {
        let number =
            |id: u32| module.definition(id).and_then(|constant| constant.operands().first().copied()).unwrap_or(0);
        match (Debug::from_u32(inst.word(1)?), inst.from(2).words) {
            (Some(Debug::DebugSource), &[name, ref text @ ..]) => {
                let file = self.file(name, module);
                self.file_of.insert(inst.id, file);
                if let Some(&text) = text.first() {
                    self.set_text(file, &string(text, module));
                }
            }
            (Some(Debug::DebugSourceContinued), &[text]) => self.extend_text(&string(text, module)),
            (Some(Debug::DebugLine), &[source, line, _, column, ..]) => {
                let position = |&file| SourcePosition { file, line: number(line), column: number(column) };
                self.current = self.file_of.get(&source).map(position).filter(|at| at.line > 0);
            }
            (Some(Debug::DebugNoLine), _) => self.current = None,
            _ => {}
        }
        Ok(())
    }

    fn file(&mut self, name: u32, module: &Module) -> u32 {
        *self.file_of.entry(name).or_insert_with(|| {
            self.files.push(SourceFile { name: string(name, module), text: None });
            self.files.len() as u32 - 1
        })
    }

    fn set_text(&mut self, file: u32, text: &str) {
        // Before SPIR-V 1.1, glslang puts notes of its own and a `#line 1` in front of the user's text.
        let after_notes = text.split_once("\n#line 1\n").filter(|_| text.starts_with("// OpModuleProcessed"));
        self.files[file as usize].text = Some(after_notes.map_or(text, |(_, own)| own).to_owned());
        self.continued = Some(file);
    }

    fn extend_text(&mut self, more: &str) {
        if let Some(text) = self.continued.and_then(|file| self.files[file as usize].text.as_mut()) {
            text.push_str(more);
        }
    }
}

fn string(id: u32, module: &Module) -> String {
    let definition = module.definition(id).filter(|definition| definition.op() == Some(Spv::String));
    definition.map(|definition| literal_string(definition.operands()).0).unwrap_or_default()
}
