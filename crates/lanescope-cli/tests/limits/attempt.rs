//! One command that goes past a limit, and how it must end.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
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
    way: Way,
    words: String,
}

enum Way {
    /// The command ends with this status.
    Command(i32),
    /// The command is a server, which is sent a body with a stated length.
    Request(String, usize),
    /// No command could get there within the caps. The words are the start of a test in this file.
    Elsewhere(&'static str),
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
        Self { arguments: arguments.into(), files: Vec::new(), way: Way::Command(1), words: words.into() }
    }

    /// For a limit that ends in another exit status, such as a finding's. Either stream may have the words.
    pub(crate) fn ending(status: i32, arguments: impl Into<String>, words: impl Into<String>) -> Self {
        Self { way: Way::Command(status), ..Self::refused(arguments, words) }
    }

    /// The explorer's answer must have the words.
    pub(crate) fn job(job: &serde_json::Value, words: &str) -> Self {
        let body = job.to_string();
        let length = body.len();
        Self::request(body, length, words)
    }

    pub(crate) fn request(body: String, length: usize, words: &str) -> Self {
        Self { way: Way::Request(body, length), ..Self::refused("explore --no-open --port 0", words) }
    }

    /// `file` is below `crates`.
    pub(crate) fn tested_in(file: &'static str, test: &str) -> Self {
        Self { way: Way::Elsewhere(file), ..Self::refused("", format!("fn {test}")) }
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
        let mut command = capped();
        command.args(self.arguments.split(' ')).current_dir(folder.path()).stdin(input);
        let (Self { arguments, words, .. }, crates) = (self, Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
        let said = match &self.way {
            &Way::Command(status) => {
                ended_with(status, &mut command).map_err(|how| format!("`{arguments:.200}` {how}"))?
            }
            Way::Request(body, length) => answer(&mut command, body, *length)?,
            Way::Elsewhere(file) => fs::read_to_string(crates.join(file))?,
        };
        if said.contains(words) {
            Ok(())
        } else {
            Err(format!("`{arguments:.200}` lacks {words:?} in:\n{said:.2000}").into())
        }
    }
}

/// What the command says. For a refusal, only standard error counts.
fn ended_with(status: i32, command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| error.to_string())?;
    let printed = if status == 1 { &[][..] } else { &output.stdout };
    let said = String::from_utf8_lossy(&[&output.stderr, printed].concat()).into_owned();
    if output.status.code() == Some(status) {
        Ok(said)
    } else {
        Err(format!("ends with {}:\n{said:.2000}", output.status))
    }
}

fn answer(server: &mut Command, body: &str, length: usize) -> Result<String, Failed> {
    let (mut server, mut address, mut answer) = (server.stdout(Stdio::piped()).spawn()?, String::new(), String::new());
    BufReader::new(server.stdout.take().expect("it is a pipe")).read_line(&mut address)?;
    let host = address.trim().trim_start_matches("http://").trim_end_matches('/');
    let asked = TcpStream::connect(host).and_then(|mut stream| {
        let headers = format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {length}");
        write!(stream, "POST /api/job HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n{body}")?;
        stream.read_to_string(&mut answer)
    });
    server.kill().and_then(|()| server.wait()).and(asked)?;
    Ok(answer)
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
