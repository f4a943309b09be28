//! Where each token came from.
//!
//! Every reading of a file gets its own range of locations, one for each byte, so a token of a file needs no record.
//! A token out of a macro has a record, which tells where it is spelt and through which uses it came.

use std::sync::{Arc, OnceLock};

use super::splice::Spliced;
use crate::encoding;

/// One occurrence of a token, in a file or out of a macro.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(u32);

/// Set in the locations that index `SourceMap::expanded`.
const EXPANDED: u32 = 1 << 31;

/// A place as a compiler reports it: after `#line`, and for a token out of a macro at the end of the macro's use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position<'a> {
    pub file: &'a str,
    /// GLSL's source string number.
    pub string: i32,
    /// `#line` can make it negative, which wraps around here.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// Whether the place goes by `file`, as it does unless `#line` has given a source string number.
    pub is_named: bool,
    /// The index in [`SourceMap::files`] of the text that holds the place, unless the compiler made that text.
    pub file_index: Option<usize>,
}

/// The files of a program, and the way from any [`Location`] back into them.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    /// In the order of their locations.
    readings: Vec<Reading>,
    expanded: Vec<Expanded>,
    uses: Vec<MacroUse>,
}

#[derive(Debug)]
pub(super) struct File {
    pub(super) name: String,
    pub(super) text: Arc<String>,
    /// What the lexer reads, and what locations count in.
    spliced: Arc<Spliced>,
    /// Its index among the files that are not the compiler's own.
    user_index: Option<usize>,
    line_starts: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(usize);

/// One pass of the preprocessor through a file.
#[derive(Debug)]
pub(super) struct Reading {
    file: FileId,
    first: u32,
    pub(super) included_at: Location,
    renumberings: Vec<Renumbering>,
}

/// The effect of `#line`, from the physical line `from` on.
#[derive(Clone, Debug, Default)]
struct Renumbering {
    from: u32,
    line: u32,
    string: i32,
    name: Option<Arc<str>>,
    is_numbered: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Expanded {
    pub(super) spelt: Location,
    /// The use of the macro whose body holds the token. There is none for an argument written in a file.
    pub(super) inside: UseId,
    /// The last token that had been read from the file.
    pub(super) reported: Location,
}

/// An index into `SourceMap::uses`, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct UseId(u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct MacroUse {
    pub(super) spelt: Location,
    pub(super) inside: UseId,
}

/// A location of a file, taken apart.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub(super) file: &'a File,
    pub(super) reading: &'a Reading,
    pub(super) offset: usize,
    pub(super) line_start: usize,
    pub(super) physical_line: u32,
}

impl Location {
    pub const NONE: Self = Self(0);

    pub(super) fn plus(self, bytes: usize) -> Self {
        Self(self.0 + bytes as u32)
    }

    pub(super) fn since(self, earlier: Self) -> usize {
        (self.0 - earlier.0) as usize
    }
}

impl SourceMap {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn position(&self, location: Location) -> Option<Position<'_>> {
        let expanded = self.expansion_of(location);
        Some(self.spot(expanded.map_or(location, |expanded| expanded.reported))?.position())
    }

    /// The name and text of each file, in the order of first reading.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().filter(|file| file.user_index.is_some()).map(|file| (file.name.as_str(), file.text.as_str()))
    }

    /// The names of the files that were read without an `#include`, in order.
    pub fn unit_names(&self) -> impl Iterator<Item = &str> {
        let roots = self.readings.iter().filter(|reading| reading.included_at == Location::NONE);
        roots.map(|reading| self.file(reading.file)).filter(|file| file.user_index.is_some()).map(|file| &*file.name)
    }

    pub fn add_file(&mut self, name: impl Into<String>, bytes: &[u8]) -> FileId {
        let index = self.files.iter().rev().find_map(|file| file.user_index).map_or(0, |last| last + 1);
        self.add(name.into(), encoding::decode(bytes), Some(index))
    }

    /// Adds text that the compiler made, which is not listed in `files`.
    pub fn add_built_in(&mut self, name: impl Into<String>, text: String) -> FileId {
        self.add(name.into(), text, None)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.file(file).name
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }

    /// The text as the preprocessor reads it, without continued line ends and invisible characters.
    pub fn spliced_text(&self, file: FileId) -> &str {
        &self.file(file).spliced.text
    }

    /// The file's index in `files`.
    pub fn file_index(&self, file: FileId) -> Option<usize> {
        self.file(file).user_index
    }

    /// Whether a token, or the use of the macro that it is out of, stands in one of `files`.
    pub fn is_users(&self, location: Location) -> bool {
        let location = self.expansion_of(location).map_or(location, |expanded| expanded.reported);
        self.reading_of(location).is_some_and(|index| self.file_index(self.readings[index].file).is_some())
    }

    /// For a token out of a macro, the text from the last token of the macro's use on.
    pub fn text_from_end_of_use(&self, location: Location) -> Option<&str> {
        let spot = self.spot(self.expansion_of(location)?.reported)?;
        spot.file.text.get(spot.offset..)
    }

    fn add(&mut self, name: String, text: String, user_index: Option<usize>) -> FileId {
        let text = Arc::new(text);
        let spliced = Arc::new(Spliced::new(&text));
        self.files.push(File { name, text, spliced, user_index, line_starts: OnceLock::new() });
        FileId(self.files.len() - 1)
    }

    pub(super) fn spliced(&self, file: FileId) -> Arc<Spliced> {
        Arc::clone(&self.file(file).spliced)
    }

    pub(super) fn file(&self, file: FileId) -> &File {
        &self.files[file.0]
    }

    /// The location of the file's first byte in a new reading, unless locations have run out.
    pub(super) fn start_reading(&mut self, file: FileId, included_at: Location) -> Option<Location> {
        let first = self.readings.last().map_or(1, |last| last.first as usize + self.file(last.file).text.len() + 1);
        if first + self.file(file).text.len() >= EXPANDED as usize {
            return None;
        }
        // An included file has the source string number of its `#include`.
        let includer = self.reading_of(included_at).and_then(|index| self.readings[index].renumberings.last());
        let renumberings = includer
            .map(|last| Renumbering { from: 1, line: 1, string: last.string, ..Renumbering::default() })
            .into_iter()
            .collect();
        self.readings.push(Reading { file, first: first as u32, included_at, renumberings });
        Some(Location(first as u32))
    }

    /// Changes the numbering of the lines after the one that holds `at`.
    pub(super) fn renumber(&mut self, at: Location, line: u32, name: Option<Arc<str>>, string: Option<i32>) {
        let (Some(index), Some(spot)) = (self.reading_of(at), self.spot(at)) else { return };
        let from = spot.physical_line + 1;
        let renumberings = &mut self.readings[index].renumberings;
        let last = renumberings.last().cloned().unwrap_or_default();
        renumberings.push(match string {
            Some(string) => Renumbering { from, line, string, name: None, is_numbered: true },
            None if name.is_some() => Renumbering { from, line, name, is_numbered: false, ..last },
            None => Renumbering { from, line, ..last },
        });
    }

    pub(super) fn add_use(&mut self, macro_use: MacroUse) -> UseId {
        self.uses.push(macro_use);
        UseId(self.uses.len() as u32)
    }

    pub(super) fn add_expanded(&mut self, expanded: Expanded) -> Location {
        self.expanded.push(expanded);
        Location(EXPANDED | (self.expanded.len() - 1) as u32)
    }

    pub(super) fn macro_use(&self, id: UseId) -> Option<MacroUse> {
        self.uses.get(id.0.checked_sub(1)? as usize).copied()
    }

    pub(super) fn expansion_of(&self, location: Location) -> Option<Expanded> {
        self.expanded.get(location.0.checked_sub(EXPANDED)? as usize).copied()
    }

    pub(super) fn spot(&self, location: Location) -> Option<Spot<'_>> {
        let reading = &self.readings[self.reading_of(location)?];
        let file = self.file(reading.file);
        let offset = file.spliced.original_offset((location.0 - reading.first) as usize) as u32;
        let starts = file.line_starts.get_or_init(|| line_starts(file.text.as_bytes()));
        let line = starts.partition_point(|&start| start <= offset);
        let spot = Spot {
            file,
            reading,
            offset: offset as usize,
            line_start: starts[line - 1] as usize,
            physical_line: line as u32,
        };
        (spot.offset <= file.text.len()).then_some(spot)
    }

    fn reading_of(&self, location: Location) -> Option<usize> {
        self.readings.partition_point(|reading| reading.first <= location.0).checked_sub(1)
    }
}

impl<'a> Spot<'a> {
    pub(super) fn position(self) -> Position<'a> {
        let all = &self.reading.renumberings;
        let renumbering = all[..all.partition_point(|one| one.from <= self.physical_line)].last();
        let name = renumbering.and_then(|one| one.name.as_deref());
        Position {
            file: name.unwrap_or(&self.file.name),
            string: renumbering.map_or(0, |one| one.string),
            line: renumbering.map_or(self.physical_line, |one| one.line.wrapping_add(self.physical_line - one.from)),
            column: (self.offset - self.line_start) as u32 + 1,
            is_named: !renumbering.is_some_and(|one| one.is_numbered),
            file_index: self.file.user_index,
        }
    }

    pub(super) fn shares_line_with(self, other: Self) -> bool {
        self.reading.first == other.reading.first && self.physical_line == other.physical_line
    }
}

/// A line ends with LF, CRLF or a lone CR.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
    std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
}
