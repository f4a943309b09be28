//! The second tier of a release: the ways in which a stranger gets the binary. They see what is committed.
//!
//! These builds are not optimized, since a release build of each would take longer than all other tests together.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn cargo(arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(folder);
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("release"));
    let profile = [
        ("OPT_LEVEL", "0"),
        ("DEBUG", "0"),
        ("INCREMENTAL", "false"),
        ("DEBUG_ASSERTIONS", "false"),
        ("OVERFLOW_CHECKS", "false"),
        ("PANIC", "abort"),
    ];
    command.envs(profile.map(|(setting, value)| (format!("CARGO_PROFILE_DEV_{setting}"), value)));
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} says:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The README's first transcript, and the explorer with its editor and a job. `folder` has the examples.
fn try_out(program: &Path, folder: &Path) {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let transcript = readme.split("```console\n$ lanescope ").nth(1).unwrap().split("```").next().unwrap();
    let (arguments, wanted) = transcript.split_once('\n').unwrap();
    assert_eq!(printed(Command::new(program).args(arguments.split(' ')).current_dir(folder)), wanted);

    let mut explore = Command::new(program);
    explore.args(["explore", "--no-open", "--port", "0", "examples/tree.metal"]).current_dir(folder);
    let (mut server, mut address) = (explore.stdout(Stdio::piped()).spawn().unwrap(), String::new());
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut address).unwrap();
    let host = address.trim().trim_start_matches("http://").trim_end_matches('/');
    let ask = |start: &str, body: &str| {
        let (mut stream, mut answer, length) = (TcpStream::connect(host)?, String::new(), body.len());
        let headers = format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {length}");
        write!(stream, "{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n{body}")?;
        stream.read_to_string(&mut answer).map(|_| answer)
    };
    let job = r#"{ "job": "compile", "wanted": { "stages": ["agx"] },
        "program": { "tabs": [{ "name": "a.metal", "text": "kernel void k(device int* x) { *x = 1; }" }] } }"#;
    let answers = [ask("GET /", ""), ask("GET /monaco.js", ""), ask("GET /api/start", ""), ask("POST /api/job", job)];
    server.kill().and_then(|()| server.wait()).unwrap();
    for (answer, words) in answers.into_iter().zip(["main.js", "loadMonaco", "tree.metal", "device_store"]) {
        assert!(answer.unwrap().contains(words), "no {words}");
    }
}

fn install_from_git(folder: &Path) -> PathBuf {
    let mut install = cargo("install --locked --debug lanescope-cli --root . --git", folder);
    printed(install.arg(format!("file://{}", root().display())));
    folder.join("bin/lanescope")
}

#[test]
fn an_install_from_git_and_the_archive_work_outside_the_checkout() {
    let folder = TempDir::with_prefix("my tools é").unwrap();
    let installed = install_from_git(folder.path());
    let archive = printed(Command::new(env!("CARGO_BIN_EXE_xtask")).arg("dist").env("LANESCOPE", &installed));
    printed(Command::new("tar").args(["-xzf", archive.trim()]).current_dir(&folder));
    let unpacked = folder.path().join(Path::new(archive.trim().trim_end_matches(".tar.gz")).file_name().unwrap());
    try_out(&installed, &unpacked);
    try_out(&unpacked.join("bin/lanescope"), &unpacked);

    let tool = |name: &str, arguments: &str| {
        printed(Command::new(unpacked.join("stand-ins").join(name)).args(arguments.split(' ')).current_dir(&unpacked))
    };
    tool("glslc", "examples/scale.comp -o a.spv");
    tool("glslangValidator", "-V examples/scale.comp -o b.spv");
    assert_eq!(
        tool("spirv-dis", "a.spv").matches("OpFMul").count(),
        tool("spirv-dis", "b.spv").matches("OpFMul").count().max(1)
    );
    for (file, words) in [
        ("share/man/man1/lanescope.1", "LANESCOPE RUN"),
        ("share/bash-completion/completions/lanescope", "--subgroup"),
        ("share/zsh/site-functions/_lanescope", "#compdef lanescope"),
        ("LICENSE-MIT", "Permission is hereby granted"),
        ("LICENSE-APACHE", "Apache License"),
        ("THIRD-PARTY-NOTICES", "\n  naga "),
        ("THIRD-PARTY-NOTICES", "js/THIRD_PARTY_NOTICES"),
        ("THIRD-PARTY-NOTICES", "Daan Leijen"),
    ] {
        assert!(fs::read_to_string(unpacked.join(file)).unwrap().contains(words), "{file} lacks {words}");
    }
}

/// Cargo's own verification builds most crates three times, and `.ci/release` runs it.
#[test]
fn the_binary_builds_from_the_packages_alone() {
    let folder = TempDir::new().unwrap();
    printed(cargo("package --workspace --locked --allow-dirty --no-verify --target-dir", root()).arg(folder.path()));
    let mut manifest = "[workspace]\nmembers = ['lanescope*']\nresolver = '3'\n[patch.crates-io]\n".to_owned();
    for entry in fs::read_dir(folder.path().join("package")).unwrap() {
        let package = entry.unwrap().path();
        if package.extension().is_some_and(|extension| extension == "crate") {
            printed(Command::new("tar").arg("-xzf").arg(&package).current_dir(&folder));
            let unpacked = package.file_stem().unwrap().to_str().unwrap();
            writeln!(manifest, "{}.path = '{unpacked}'", unpacked.rsplit_once('-').unwrap().0).unwrap();
        }
    }
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::copy(root().join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
    let version = printed(&mut cargo("run --package lanescope-cli -- --version", folder.path()));
    assert!(version.starts_with("lanescope "), "{version}");
}

#[test]
fn cargo_run_has_one_binary_to_choose() {
    let metadata: Value =
        serde_json::from_str(&printed(&mut cargo("metadata --no-deps --format-version 1", root()))).unwrap();
    let is_default =
        |package: &&Value| metadata["workspace_default_members"].as_array().unwrap().contains(&package["id"]);
    let packages = metadata["packages"].as_array().unwrap().iter().filter(is_default);
    let targets = packages.flat_map(|package| package["targets"].as_array().unwrap());
    let binaries: Vec<_> = targets.filter(|target| target["kind"][0] == "bin").map(|target| &target["name"]).collect();
    assert_eq!(binaries, ["lanescope"]);
}
