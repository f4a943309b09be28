//! Every `console` block of the docs is a transcript. In its output, `...` stands for any text. The commands that need
//! a Vulkan driver belong to the second tier.

use std::fs;

use crate::{Folder, repository};

const PROMPTS: [&str; 2] = ["lanescope ", "cargo run --release -- "];

#[test]
fn the_docs_show_what_their_commands_print() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut commands = 0;
    for page in pages.chain([repository().join("README.md")]) {
        let (text, folder) = (fs::read_to_string(&page).unwrap().replace("\\\n", " "), Folder::new());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            for exchange in block.split("\n$ ").skip(1) {
                let (command, wanted) = exchange.split_once('\n').unwrap_or((exchange, ""));
                if command.contains("vulkan") && !cfg!(feature = "peer-tests") {
                    continue;
                }
                let arguments = PROMPTS.iter().find_map(|prompt| command.strip_prefix(prompt));
                let got = folder.transcript(arguments.unwrap_or_else(|| panic!("`{command}` cannot be tested")));
                assert!(fits(got.trim_end(), wanted.trim_end()), "in {}, `{command}` prints:\n{got}", page.display());
                commands += 1;
            }
        }
    }
    assert!(commands > 5, "the transcripts were not found");
}

#[test]
fn the_command_at_the_top_of_each_example_runs() {
    let folder = Folder::new();
    for example in fs::read_dir(folder.path("examples")).unwrap() {
        let text = fs::read_to_string(example.unwrap().path()).unwrap();
        let command = text
            .lines()
            .find_map(|line| line.trim_start_matches([';', '#', '/']).strip_prefix("   lanescope "))
            .unwrap();
        let finds_fault =
            ["--check", "--nan", "--undefined", "--subgroup", "--expect"].iter().any(|it| command.contains(it));
        let status = if finds_fault { 3 } else { command.contains("mistakes").into() };
        folder.run(command).with_status(status);
    }
}

fn fits(got: &str, wanted: &str) -> bool {
    let Some((start, wanted_rest)) = wanted.split_once("...") else { return got == wanted };
    got.strip_prefix(start)
        .is_some_and(|rest| (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| fits(rest, wanted_rest))))
}
