//! Finds the text to quote for an instruction.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use lanescope_ir::origin::{Location, SourceFile, SourcePosition};
use lanescope_source::encoding;

use crate::{Label, Place};

/// A larger file is not taken for source code.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The source files of a module. One that is not embedded is looked for when it is first quoted.
pub(crate) struct Sources<'m> {
    module: &'m lanescope_spirv::Module,
    files: Vec<(SourceFile, OnceCell<Option<String>>)>,
    folders: Vec<PathBuf>,
}

impl<'m> Sources<'m> {
    pub(crate) fn new(module: &'m lanescope_spirv::Module, files: Vec<SourceFile>, folders: Vec<PathBuf>) -> Self {
        Self { module, files: files.into_iter().map(|file| (file, OnceCell::new())).collect(), folders }
    }

    pub(super) fn name(&self, position: SourcePosition) -> Option<&str> {
        self.files.get(position.file as usize).map(|(file, _)| file.name.as_str())
    }

    /// Quotes the source line if it can be had, and else the SPIR-V instruction.
    pub(crate) fn label(&self, location: &Location) -> Label {
        let instruction = self.module.label(location.offset as usize);
        let Some((position, name)) = location.source.and_then(|position| Some((position, self.name(position)?))) else {
            return instruction;
        };
        let SourcePosition { line, column, .. } = position;
        let name = if name.is_empty() { self.module.name() } else { name };
        match self.line(position) {
            Some(text) if column > 0 => Label::new(name, Place::Columns { line, column, width: 1 }).with_excerpt(text),
            Some(text) => Label::new(name, Place::Line(line)).with_excerpt(text),
            None => Label::new(name, Place::Line(line)).with_excerpt(instruction.excerpt.unwrap_or_default()),
        }
    }

    fn line(&self, position: SourcePosition) -> Option<&str> {
        let (file, on_disk) = self.files.get(position.file as usize)?;
        let text = file.text.as_ref().or_else(|| on_disk.get_or_init(|| self.read(&file.name)).as_ref())?;
        numbered_line(text, &file.name, position.line).filter(|line| !line.trim().is_empty())
    }

    /// The name is a path on the machine that compiled the module, so its last part is tried alone too.
    fn read(&self, name: &str) -> Option<String> {
        let last_part = name.rsplit(['/', '\\']).next()?;
        let is_source =
            |path: &Path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_SOURCE_BYTES);
        let mut paths =
            [name, last_part].into_iter().flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        fs::read(paths.find(|path| is_source(path))?).ok().map(|bytes| encoding::decode(&bytes))
    }
}

/// The line that a compiler gives this number in this file, where `#line` directives change both.
fn numbered_line<'t>(text: &'t str, file: &str, wanted: u32) -> Option<&'t str> {
    let (mut number, mut in_file, mut found) = (1, true, None);
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let directive = line
            .trim_start()
            .strip_prefix("#line")
            .and_then(|rest| Some((rest.split_whitespace().next()?.parse().ok()?, rest.split('"').nth(1))));
        if let Some((next, name)) = directive {
            (number, in_file) = (next, name.map_or(in_file, |name| name == file));
            continue;
        }
        if in_file && number == wanted {
            found = Some(line);
        }
        number = number.saturating_add(1);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_directives_renumber_the_text() {
        let text = "prelude\n#line 1\nfirst\n#line 2 \"other.h\"\nincluded\n#line 40 \"main.comp\"\nfortieth\r\n";
        let lines = [1, 2, 40, 41].map(|number| numbered_line(text, "main.comp", number));
        assert_eq!(lines, [Some("first"), None, Some("fortieth"), None]);
    }
}
