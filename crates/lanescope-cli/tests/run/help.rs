//! `--help`, the manual page and completions.

use crate::Folder;
use crate::support::transcripts::needs_driver;

const STAND_INS: [&str; 5] = ["glslang", "glslc", "spirv-dis", "spirv-as", "spirv-link"];

fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.run("--help").with_status(0);
    let rows = help.text().split_once("Commands:\n").unwrap().1.lines().take_while(|row| !row.is_empty());
    let names = rows.filter_map(|row| row.split_whitespace().next()).filter(|&name| name != "help");
    names.map(str::to_owned).collect()
}

#[test]
fn every_command_has_examples_whose_flags_it_takes() {
    let folder = Folder::new();
    for command in commands(&folder).iter().map(String::as_str).chain(STAND_INS).chain([""]) {
        let help = folder.run(&format!("{command} --help")).with_status(0);
        let (_, examples) = help.text().split_once("\nExamples:\n").unwrap_or_else(|| panic!("`{command}` has none"));
        assert!(examples.contains(&format!("  lanescope {command}")));
        for example in examples.lines().map(|line| line.strip_prefix("  lanescope ").unwrap()) {
            // These would start a server, and ask for a driver.
            if example != "explore" && !needs_driver(example) {
                let outcome = folder.run(example.split(['|', '>']).next().unwrap());
                let lacks_only_files = outcome.status == Some(1) && outcome.stderr.contains("cannot read this file");
                assert!(outcome.status == Some(0) || lacks_only_files, "`{example}` says {}", outcome.stderr);
            }
        }
    }
}

#[test]
fn the_manual_page_has_every_command_with_its_flags_and_examples() {
    let folder = Folder::new();
    let page = folder.run("manual").with_status(0).text().replace("\\-", "-");
    for command in commands(&folder) {
        assert!(page.contains(&format!(".SH \"LANESCOPE {}\"", command.to_uppercase())), "{command}");
    }
    assert!(page.contains("--max-steps") && page.contains("  lanescope val saxpy.spv\n"));
}

#[test]
fn completions_know_the_flags_of_each_command() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Folder::new().run(&format!("completions {shell}")).with_status(0);
        assert!(["max-steps", "create-library", "no-open"].iter().all(|flag| script.text().contains(flag)), "{shell}");
    }
}
