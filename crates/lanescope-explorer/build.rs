//! Finds what the binary serves: our own files, and the editor, which is in the package of a crate that is never compiled.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=LANESCOPE_MONACO");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets this"));
    let folder = env::var("LANESCOPE_MONACO").unwrap_or_else(|_| packaged_folder(&out));
    println!("cargo::rustc-env=LANESCOPE_MONACO={folder}");
    for folder in ["page", "gallery"] {
        println!("cargo::rerun-if-changed={folder}");
        let mut names = Vec::new();
        list(Path::new(folder), "", &mut names);
        names.sort();
        let root = r#"env!("CARGO_MANIFEST_DIR")"#;
        let rows = names.iter().map(|name| format!(r#"("{name}", include_str!(concat!({root}, "/{folder}/{name}")))"#));
        let table = out.join(format!("{folder}.rs"));
        fs::write(table, format!("&[{}]", rows.collect::<Vec<_>>().join(",\n"))).expect("the table can be written");
    }
}

fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) {
    for entry in fs::read_dir(folder).expect("the folder is there").flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{prefix}{name}/"), names);
        } else if !name.starts_with('.') && !name.ends_with(".d.ts") {
            names.push(format!("{prefix}{name}"));
        }
    }
}

/// A package whose only purpose is to make Cargo fetch the editor and say where it is. Our own manifest would not do: while
/// `cargo package` verifies it, it names crates that are not published yet.
const SEEKER: &str = r#"
[package]
name = "editor-seeker"
edition = "2024"

[lib]
path = "absent.rs"

[dependencies]
monaco-wasm = "=0.1.3"

[workspace]
"#;

/// On a first build, this is what downloads the crate.
fn packaged_folder(out: &Path) -> String {
    let manifest = out.join("Cargo.toml");
    fs::write(&manifest, SEEKER).expect("the manifest can be written");
    let ask = |flags: &[&str]| {
        let mut cargo = Command::new(env::var_os("CARGO").expect("Cargo runs this"));
        cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(&manifest);
        cargo.args(flags).output().expect("Cargo can be run")
    };
    let mut answer = ask(&["--offline"]);
    if !answer.status.success() {
        answer = ask(&[]);
    }
    let cure = "set LANESCOPE_MONACO to the `js` folder of the crate monaco-wasm 0.1.3";
    assert!(answer.status.success(), "cannot find the editor; {cure}\n{}", String::from_utf8_lossy(&answer.stderr));
    let metadata: Value = serde_json::from_slice(&answer.stdout).expect("Cargo writes JSON");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|it| it["name"] == "monaco-wasm").and_then(|it| it["manifest_path"].as_str());
    Path::new(manifest.expect(cure)).with_file_name("js").display().to_string()
}
