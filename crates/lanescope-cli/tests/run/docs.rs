//! The commands and the links of the docs, and the command in each example.

use std::fs;

use crate::support::transcripts;
use crate::{Folder, repository};

#[test]
fn the_docs_show_what_their_commands_print() {
    assert!(transcripts::check(|command| !transcripts::needs_driver(command)) > 5, "the transcripts were not found");
}

#[test]
fn links_lead_to_a_page_and_a_heading_and_the_readme_has_one_to_each_page() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for page in transcripts::pages() {
        let (text, name) = (fs::read_to_string(&page).unwrap(), page.file_name().unwrap().display());
        assert!(text == readme || readme.contains(&format!("](docs/{name})")), "{name}");
        let prose: String = text.split('`').step_by(2).collect();
        for target in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                || fs::read_to_string(&path).unwrap().lines().filter_map(anchor_of).any(|it| it == anchor);
            assert!(path.exists() && (anchor.is_empty() || has_heading()), "{name} links to {target}");
        }
    }
}

#[test]
fn the_paths_that_the_docs_name_exist() {
    for page in transcripts::pages() {
        for word in
            fs::read_to_string(&page).unwrap().split('`').skip(1).step_by(2).filter(|it| !it.contains([' ', '*']))
        {
            let is_in_crate = word.starts_with("lanescope") && (word.contains("/src") || word.contains("/tests"));
            let path = repository().join(if is_in_crate { "crates" } else { "" }).join(word);
            let is_path = is_in_crate || ["crates/", "examples/", "xtask/"].iter().any(|start| word.starts_with(start));
            assert!(!is_path || path.exists(), "{} names {word}", page.display());
        }
    }
}

fn anchor_of(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    Some(title.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""))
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
