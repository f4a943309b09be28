//! Finds the text to quote for an instruction.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lanescope_ir::origin::{SourceFile, SourcePosition};
use lanescope_source::{encoding, numbered_lines};

use crate::{Label, Place};

/// A larger file is not taken for source code.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The source files of a module. One that is not embedded is looked for when it is first quoted.
pub(crate) struct Sources {
    /// That of the module, which stands for a file that has none.
    name: String,
    files: Arc<[SourceFile]>,
    /// The text of each file, once it has been looked for.
    on_disk: Vec<OnceCell<Option<String>>>,
    folders: Vec<PathBuf>,
}

impl Sources {
    pub(crate) fn new(name: &str, files: Arc<[SourceFile]>, folders: Vec<PathBuf>) -> Self {
        Self { name: name.to_owned(), on_disk: vec![OnceCell::new(); files.len()], files, folders }
    }

    pub(super) fn name(&self, position: SourcePosition) -> Option<&str> {
        self.files.get(position.file as usize).map(|file| file.name.as_str())
    }

    /// Quotes the source line if it can be had, and else the instruction.
    pub(crate) fn label(&self, position: Option<SourcePosition>, instruction: Label) -> Label {
        let Some((position, name)) = position.and_then(|position| Some((position, self.name(position)?))) else {
            return instruction;
        };
        let SourcePosition { line, column, .. } = position;
        let name = if name.is_empty() { &self.name } else { name };
        match self.line(position) {
            Some(text) if column > 0 => Label::new(name, Place::Columns { line, column, width: 1 }).with_excerpt(text),
            Some(text) => Label::new(name, Place::Line(line)).with_excerpt(text),
            None => Label::new(name, Place::Line(line)).with_excerpt(instruction.excerpt.unwrap_or_default()),
        }
    }

    pub(super) fn has_line(&self, position: Option<SourcePosition>) -> bool {
        position.and_then(|position| self.line(position)).is_some()
    }

    fn line(&self, position: SourcePosition) -> Option<&str> {
        let index = position.file as usize;
        let (file, on_disk) = (self.files.get(index)?, &self.on_disk[index]);
        let text = file.text.as_ref().or_else(|| on_disk.get_or_init(|| self.read(&file.name)).as_ref())?;
        let (_, line) = numbered_lines(text, &file.name).filter(|&(number, _)| number == position.line).last()?;
        Some(line).filter(|line| !line.trim().is_empty())
    }

    /// The name is a path on the machine that compiled the module, so its last part is tried alone too.
    fn read(&self, name: &str) -> Option<String> {
        let last_part = name.rsplit(['/', '\\']).next()?;
        let is_source =
            |path: &Path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_SOURCE_BYTES);
        let mut paths =
            [name, last_part].into_iter().flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        // A compiler's output is often saved under its input's name, but is not the source of its own lines.
        let own = fs::canonicalize(&self.name).ok();
        fs::read(paths.find(|path| is_source(path) && fs::canonicalize(path).ok() != own)?)
            .ok()
            .map(|bytes| encoding::decode(&bytes))
    }
}
