//! Measures whole processes.
//!
//! The peak memory of a process starts at that of its parent. So each job is started by a fresh and small copy of this
//! program, the stopwatch, and not by the one that holds the inputs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// The chore that runs a command and writes what it used to `REPORT`.
pub(crate) const STOPWATCH: &str = "stopwatch";
const REPORT: &str = "usage.txt";

/// A command that can be run again and again.
#[derive(Clone)]
pub(crate) struct Job {
    command: Vec<OsString>,
    printed_to: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub(crate) struct Usage {
    /// Seconds from start to exit.
    pub(crate) wall: f64,
    /// Seconds of user and system time, which other load on the machine disturbs little.
    pub(crate) processor: f64,
    /// The most bytes that were resident.
    pub(crate) peak: usize,
}

impl Job {
    /// The arguments are split at spaces.
    pub(crate) fn new(program: impl AsRef<OsStr>, arguments: &str) -> Self {
        Self { command: vec![program.as_ref().into()], printed_to: None }.with(arguments.split_whitespace())
    }

    /// Adds arguments that stay whole.
    pub(crate) fn with(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }

    /// Keeps the standard output, which is otherwise dropped, in a file of the folder that the job runs in.
    pub(crate) fn printing_to(self, file: &str) -> Self {
        Self { printed_to: Some(file.into()), ..self }
    }

    pub(crate) fn run_in(&self, folder: &Path) -> Result<Usage> {
        let printed = match &self.printed_to {
            Some(file) => File::create(folder.join(file))?.into(),
            None => Stdio::null(),
        };
        let mut stopwatch = Command::new(std::env::current_exe()?);
        // Cargo sets the library path for this program, and the loader would search it at the start of each job.
        stopwatch.arg(STOPWATCH).args(&self.command).current_dir(folder).env_remove("LD_LIBRARY_PATH");
        if let Some(path) = library_path() {
            stopwatch.env("LD_LIBRARY_PATH", path);
        }
        let output = stopwatch.stdout(printed).output()?;
        if !output.status.success() {
            let command = self.command.join(OsStr::new(" "));
            return Err(format!("`{}` failed:\n{}", command.display(), String::from_utf8_lossy(&output.stderr)).into());
        }
        let report = fs::read_to_string(folder.join(REPORT))?;
        let figures: Vec<f64> = report.split(' ').map(str::parse).collect::<std::result::Result<_, _>>()?;
        Ok(Usage { wall: figures[0], processor: figures[1], peak: figures[2] as usize })
    }
}

/// The user's own part of `LD_LIBRARY_PATH`, without the folders of the build and of the toolchain.
fn library_path() -> Option<OsString> {
    let (path, program) = (std::env::var_os("LD_LIBRARY_PATH")?, std::env::current_exe().ok()?);
    let is_cargos = |folder: &PathBuf| {
        program.parent().is_some_and(|build| folder.starts_with(build))
            || folder.iter().any(|part| part == "rustlib")
            || folder.join("rustlib").is_dir()
    };
    std::env::join_paths(std::env::split_paths(&path).filter(|folder| !is_cargos(folder)))
        .ok()
        .filter(|path| !path.is_empty())
}

impl Usage {
    pub(crate) fn least(self, other: Self) -> Self {
        Self {
            wall: self.wall.min(other.wall),
            processor: self.processor.min(other.processor),
            peak: self.peak.min(other.peak),
        }
    }
}

pub(crate) fn stopwatch(command: &[String]) -> Result {
    let (program, arguments) = command.split_first().ok_or("no command to time")?;
    let start = Instant::now();
    let status = Command::new(program).args(arguments).status().map_err(|error| format!("{program}: {error}"))?;
    let wall = start.elapsed().as_secs_f64();
    if !status.success() {
        return Err(status.to_string().into());
    }
    let (processor, peak) = used_by_children()?;
    Ok(fs::write(REPORT, format!("{wall} {processor} {peak}"))?)
}

#[cfg(unix)]
fn used_by_children() -> Result<(f64, usize)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok(((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6, usage.max_rss() as usize * unit))
}

#[cfg(not(unix))]
fn used_by_children() -> Result<(f64, usize)> {
    Err("the benchmarks need a Unix system".into())
}
