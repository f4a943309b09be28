//! One command that goes past a limit, and how it must end.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use libtest_mimic::Failed;
use tempfile::TempDir;

/// Processor time, so that a busy machine fails no test. This build is several times as slow as a release.
const MOST_SECONDS: u32 = 15;

/// Address space, which includes the stacks that the front ends reserve.
const MOST_KIBIBYTES: u32 = 2 << 20;

pub(crate) struct Attempt {
    arguments: String,
    files: Vec<InputFile>,
    status: i32,
    words: String,
}

struct InputFile {
    name: String,
    start: Vec<u8>,
    /// What follows the start is zeros, which take no room on the disk.
    length: u64,
}

impl Attempt {
    /// The arguments are split at spaces, and the error must have the words.
    pub(crate) fn refused(arguments: impl Into<String>, words: impl Into<String>) -> Self {
        Self { arguments: arguments.into(), files: Vec::new(), status: 1, words: words.into() }
    }

    /// For a limit that ends in another exit status, such as a finding's. Either stream may have the words.
    pub(crate) fn ending(status: i32, arguments: impl Into<String>, words: impl Into<String>) -> Self {
        Self { status, ..Self::refused(arguments, words) }
    }

    pub(crate) fn file(self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.long_file(name, contents, 0)
    }

    /// Zeros follow the start, up to the length. The file `stdin` is standard input.
    pub(crate) fn long_file(mut self, name: &str, start: impl Into<Vec<u8>>, length: u64) -> Self {
        let start = start.into();
        self.files.push(InputFile { name: name.to_owned(), length: length.max(start.len() as u64), start });
        self
    }

    pub(crate) fn make(&self) -> Result<(), Failed> {
        let folder = TempDir::new()?;
        for InputFile { name, start, length } in &self.files {
            let path = folder.path().join(name);
            fs::write(&path, start)?;
            File::options().write(true).open(path)?.set_len(*length)?;
        }
        let input = File::open(folder.path().join("stdin")).map_or_else(|_| Stdio::null(), Stdio::from);
        let output = capped().args(self.arguments.split(' ')).current_dir(folder.path()).stdin(input).output()?;
        let (printed, logged) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let has_words = logged.contains(&self.words) || (self.status != 1 && printed.contains(&self.words));
        if output.status.code() == Some(self.status) && has_words {
            return Ok(());
        }
        let Self { arguments, status, words, .. } = self;
        let got = output.status;
        Err(format!(
            "`{arguments:.200}` should give status {status} and {words:?}, not {got}:\n{logged:.1000}{printed:.1000}"
        )
        .into())
    }
}

/// Only Linux enforces both caps.
fn capped() -> Command {
    let program = env!("CARGO_BIN_EXE_lanescope");
    if !cfg!(target_os = "linux") {
        return Command::new(program);
    }
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("ulimit -t {MOST_SECONDS} && ulimit -v {MOST_KIBIBYTES} && exec \"$@\""),
        "sh",
        program,
    ]);
    // Each thread would reserve a heap of its own, so the cap would depend on the number of cores.
    shell.env("MALLOC_ARENA_MAX", "1");
    shell
}
