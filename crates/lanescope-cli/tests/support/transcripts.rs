//! Every `console` block of the docs is a transcript. In its output, `...` stands for any text.

use std::fs;
use std::path::PathBuf;

use super::{Folder, repository};

pub(crate) fn pages() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repository().join("README.md")])
}

/// Runs the chosen commands, and gives their number.
pub(crate) fn check(is_chosen: fn(&str) -> bool) -> usize {
    let mut commands = 0;
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap().replace("\\\n", " "), Folder::new());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            for exchange in block.split("\n$ ").skip(1) {
                let (command, wanted) = exchange.split_once('\n').unwrap_or((exchange, ""));
                if !is_chosen(command) {
                    continue;
                }
                let arguments = command.strip_prefix("lanescope ");
                let got = folder.transcript(arguments.unwrap_or_else(|| panic!("`{command}` cannot be tested")));
                assert!(fits(got.trim_end(), wanted.trim_end()), "in {}, `{command}` prints:\n{got}", page.display());
                commands += 1;
            }
        }
    }
    commands
}

pub(crate) fn needs_driver(command: &str) -> bool {
    let words: Vec<_> = command.split([' ', ',']).collect();
    words.contains(&"vulkan") || words.contains(&"devices")
}

fn fits(got: &str, wanted: &str) -> bool {
    let Some((start, wanted_rest)) = wanted.split_once("...") else { return got == wanted };
    got.strip_prefix(start)
        .is_some_and(|rest| (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| fits(rest, wanted_rest))))
}
