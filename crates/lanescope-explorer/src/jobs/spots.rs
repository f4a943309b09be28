//! Numbers for the lines of source. Rows with the same number, in any pane, get the same colour and light up together.

use std::collections::HashMap;
use std::sync::Arc;

use lanescope::inspect::{Place, without_detours};
use serde::Serialize;

use crate::files::Workspace;

#[derive(Default, Serialize)]
pub(crate) struct Spots {
    /// As their tabs are called.
    files: Vec<String>,
    /// For each spot, the index of its file and its line.
    lines: Vec<(usize, u32)>,
    /// Further lines that belong to a spot: a file, a line, and that spot.
    echoes: Vec<(usize, u32, i64)>,
    #[serde(skip)]
    file_numbers: HashMap<Arc<str>, usize>,
    #[serde(skip)]
    numbers: HashMap<(usize, u32), usize>,
}

/// A file is known to `#include` by the way that led there, such as `./a.h`.
pub(super) fn tab_name(file: &str, workspace: &Workspace) -> String {
    let plain = without_detours(file.as_ref());
    let tab = workspace.tabs.iter().find(|tab| without_detours(&tab.path) == plain);
    tab.map_or_else(|| plain.to_string_lossy().into_owned(), lanescope::inspect::Source::name)
}

impl Spots {
    /// It is -1 for no place.
    pub(super) fn number(&mut self, place: Option<&Place>, workspace: &Workspace) -> i64 {
        let Some(place) = place else { return -1 };
        let line = (self.file(place, workspace), place.line);
        *self.numbers.entry(line).or_insert_with(|| {
            self.lines.push(line);
            self.lines.len() - 1
        }) as i64
    }

    pub(super) fn echo(&mut self, echo: &Place, place: &Place, workspace: &Workspace) {
        let (file, spot) = (self.file(echo, workspace), self.number(Some(place), workspace));
        self.echoes.push((file, echo.line, spot));
    }

    fn file(&mut self, place: &Place, workspace: &Workspace) -> usize {
        if let Some(&known) = self.file_numbers.get(&place.file) {
            return known;
        }
        let name = tab_name(&place.file, workspace);
        let number = self.files.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.files.push(name);
            self.files.len() - 1
        });
        self.file_numbers.insert(Arc::clone(&place.file), number);
        number
    }
}
