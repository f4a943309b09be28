//! The licences of all that goes into the binary.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{Result, cargo};

/// The explorer's editor comes from this crate, which is never compiled.
const EDITOR: &str = "monaco-wasm";

const FILE_NAMES: [&str; 6] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"];

const INTRODUCTION: &str = "\
Lanescope is built from the following packages, and from Rust's standard library, which is under the MIT or the
Apache-2.0 licence. The licence files of the packages follow the list. A package that ships none is under the standard
text of the licence that it names.
";

pub(super) fn text(platform: &str) -> Result<String> {
    let (mut text, mut owners) = (format!("{INTRODUCTION}\n"), BTreeMap::<String, Vec<String>>::new());
    for package in packages(platform)? {
        let field = |key: &str| package[key].as_str().ok_or_else(|| format!("{} states no {key}", package["id"]));
        let name = format!("{} {}", field("name")?, field("version")?);
        writeln!(text, "  {name}: {}, {}", field("license")?, field("repository").unwrap_or("no repository"))?;
        let folder = Path::new(field("manifest_path")?).with_file_name("");
        for file in cargo::files_in(&folder)?.into_iter().filter(|file| is_licence(file)) {
            let licence = String::from_utf8_lossy(&fs::read(&file)?).replace("\r\n", "\n").trim_end().to_owned();
            owners.entry(licence).or_default().push(format!("{name}, {}", file.strip_prefix(&folder)?.display()));
        }
    }
    let mut licences: Vec<_> = owners.iter().map(|(licence, owners)| (owners.join("\n"), licence)).collect();
    licences.sort();
    for (owners, licence) in licences {
        writeln!(text, "\n{0}\n{owners}\n{0}\n\n{licence}", "=".repeat(80))?;
    }
    Ok(text)
}

/// Those of the build scripts count too, since the tables of SPIR-V come from one of them.
fn packages(platform: &str) -> Result<Vec<Value>> {
    let tree = format!("tree --locked --package lanescope-cli --edges normal,build --prefix none --target {platform}");
    let tree = cargo::output(&mut cargo::command(&tree))?;
    let built: HashSet<_> = tree.lines().filter_map(|line| line.split(" (").next()?.split_once(" v")).collect();
    let metadata: Value =
        serde_json::from_str(&cargo::output(&mut cargo::command("metadata --locked --format-version 1"))?)?;
    let is_in_binary = |package: &&Value| {
        let [name, version] = ["name", "version"].map(|key| package[key].as_str().unwrap_or_default());
        !package["source"].is_null() && (name == EDITOR || built.contains(&(name, version)))
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter(is_in_binary).cloned().collect())
}

fn is_licence(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    FILE_NAMES.iter().any(|part| name.contains(part)) && file.extension().is_none_or(|extension| extension != "rs")
}
