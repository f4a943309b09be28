//! The commands that run, compile and reflect, from the outside, and the commands that the docs show.

mod agx;
mod agx_bin;
mod amber;
mod compile;
mod compiled;
mod docs;
mod expectations;
mod explore;
mod fields;
mod findings;
mod glsl;
mod glslang;
mod glslc;
mod images;
mod launches;
mod listings;
mod metal;
mod mlir;
mod probes;
mod reflect;
mod refusals;
mod sweeps;
mod traces;
mod vulkan;
#[cfg(feature = "peer-tests")]
mod vulkan_images;
mod wgsl;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const SAXPY: &str = "run examples/saxpy.spvasm --push f32:2";
const REVERSE: &str = "run examples/reverse.spvasm --bind data=u32:1,2,3,4,5,6,7,8";
const FACTORIAL: &str = "run examples/factorial.spvasm --local 2 --bind out=zeros:16";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch folder with a copy of the examples, in which commands run.
struct Folder(TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.path("examples")).unwrap();
        for example in fs::read_dir(repository().join("examples")).unwrap().map(Result::unwrap) {
            fs::copy(example.path(), folder.path("examples").join(example.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces the text of a file with what `change` makes of it.
    fn edit(&self, name: &str, change: impl FnOnce(String) -> String) {
        let before = String::from_utf8(self.read(name)).unwrap();
        let after = change(before.clone());
        assert_ne!(before, after, "the edit of {name} changes nothing");
        self.write(name, after);
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanescope"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        // Lavapipe crashes on sampling code that it has cached at another vector width.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with_input(line, &[])
    }

    fn run_with_input(&self, line: &str, input: &[u8]) -> Outcome {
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
    fn findings(&self, line: &str) -> Vec<Value> {
        let outcome = self.run(&format!("{line} --json"));
        assert!(matches!(outcome.status, Some(0 | 3)), "`{line}` says: {}", outcome.stderr);
        let findings = outcome.json()["findings"].as_array().unwrap().clone();
        outcome.with_status(if findings.is_empty() { 0 } else { 3 });
        findings
    }

    /// Both streams, in the order in which a terminal would show them.
    fn transcript(&self, line: &str) -> String {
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
    fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    fn saying(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{words:?} is not in:\n{}", self.stderr);
        self
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}
