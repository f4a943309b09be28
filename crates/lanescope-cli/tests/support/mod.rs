//! Runs the binary as a shell would, for the tests of both tiers.

#![allow(dead_code, reason = "each target uses a part of it")]

pub(crate) mod transcripts;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch folder with a copy of the examples, in which commands run.
pub(crate) struct Folder(pub TempDir);

pub(crate) struct Outcome {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.path("examples")).unwrap();
        for example in fs::read_dir(repository().join("examples")).unwrap().map(Result::unwrap) {
            fs::copy(example.path(), folder.path("examples").join(example.file_name())).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces the text of a file with what `change` makes of it.
    pub(crate) fn edit(&self, name: &str, change: impl FnOnce(String) -> String) {
        let before = String::from_utf8(self.read(name)).unwrap();
        let after = change(before.clone());
        assert_ne!(before, after, "the edit of {name} changes nothing");
        self.write(name, after);
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanescope"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        // Lavapipe crashes on sampling code that it has cached at another vector width.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Outcome {
        self.run_with_input(line, &[])
    }

    pub(crate) fn run_with_input(&self, line: &str, input: &[u8]) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        Outcome {
            status: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The findings of a run with `--json`, whose status must say whether there are any.
    #[track_caller]
    pub(crate) fn findings(&self, line: &str) -> Vec<Value> {
        let outcome = self.run(&format!("{line} --json"));
        assert!(matches!(outcome.status, Some(0 | 3)), "`{line}` says: {}", outcome.stderr);
        let findings = outcome.json()["findings"].as_array().unwrap().clone();
        outcome.with_status(if findings.is_empty() { 0 } else { 3 });
        findings
    }

    /// Both streams, in the order in which a terminal would show them.
    pub(crate) fn transcript(&self, line: &str) -> String {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut child = self.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        child.wait().unwrap();
        text
    }
}

impl Outcome {
    #[track_caller]
    pub(crate) fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn saying(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{words:?} is not in:\n{}", self.stderr);
        self
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

pub(crate) const RESOURCES: &str = "#version 450
#include \"inner/first.h\"
buffer Out { float x; };
layout(binding = 2) uniform In { float y; };
layout(r32f) uniform image1D picture;
void main() { x = clamp(max(y, FIRST), 0., imageLoad(picture, 0).x) SIGN + SECOND; }
";

/// `second.h` is beside the shader too, where glslang would find it first.
pub(crate) fn folder_with_includes() -> Folder {
    let folder = Folder::new();
    for name in ["inner", "a #$"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    folder.write("a.comp", RESOURCES);
    folder.write("inner/first.h", "#include \"second.h\"\nconst float FIRST = float(VULKAN);\n");
    folder.write("second.h", "#error not this one\n");
    folder.write("examples/second.h", "const float SECOND = 2.;\n");
    folder
}
