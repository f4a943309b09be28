//! Runs each job in a process of its own. That reads a line with the permit, a line with the job's length and the
//! job, and writes a line with the answer.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use lanescope::Diagnostic;
use lanescope_source::io_cause;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::files::Permit;
use crate::{jobs, limits};

/// The only argument of a program that is started to do one job.
pub const WORKER_ARGUMENT: &str = "--explorer-job";

const MOST_COMPLAINT_BYTES: u64 = 1 << 12;

pub(crate) struct Workers {
    program: PathBuf,
    permit: Vec<u8>,
    turns: Semaphore,
    time: Duration,
}

impl Workers {
    pub(crate) fn new(permit: &Permit) -> io::Result<Self> {
        // This name still leads to the running program after an update has replaced its file.
        let own = PathBuf::from("/proc/self/exe");
        let program = if cfg!(target_os = "linux") && own.exists() { own } else { std::env::current_exe()? };
        Ok(Self {
            program,
            permit: serde_json::to_vec(permit)?,
            turns: Semaphore::new(limits::JOBS),
            time: limits::JOB_TIME,
        })
    }

    /// When the page abandons its request, this future is dropped, and that kills the process.
    pub(crate) async fn answer(&self, job: &[u8]) -> Result<Vec<u8>, Diagnostic> {
        let _turn = self.turns.acquire().await;
        match tokio::time::timeout(self.time, self.run(job)).await {
            Ok(answer) => answer
                .unwrap_or_else(|error| Err(Diagnostic::error(format!("cannot start a job: {}", io_cause(&error))))),
            Err(_) => Err(Diagnostic::error(format!("this was stopped after {} seconds", self.time.as_secs()))
                .with_note("the command line has no limit on time")),
        }
    }

    async fn run(&self, job: &[u8]) -> io::Result<Result<Vec<u8>, Diagnostic>> {
        let mut command = Command::new(&self.program);
        command.arg(WORKER_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.env("RUST_BACKTRACE", "0").kill_on_drop(true).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut input, output), errors) = pipes.expect("all three are pipes");
        let header = [&self.permit[..], format!("\n{}\n", job.len()).as_bytes()].concat();
        // If it has died already, its status says more than this error would.
        if input.write_all(&header).await.is_ok() {
            let _ = input.write_all(job).await;
        }
        let (mut answer, mut complaint) = (Vec::new(), Vec::new());
        output.take(limits::ANSWER_BYTES + 1).read_to_end(&mut answer).await?;
        if answer.len() as u64 > limits::ANSWER_BYTES {
            return Ok(Err(Diagnostic::error(format!("the result has more than {} MiB", limits::ANSWER_BYTES >> 20))));
        }
        if answer.ends_with(b"\n") {
            return Ok(Ok(answer));
        }
        errors.take(MOST_COMPLAINT_BYTES).read_to_end(&mut complaint).await?;
        Ok(Err(crash(child.wait().await?, &String::from_utf8_lossy(&complaint))))
    }
}

fn crash(status: ExitStatus, complaint: &str) -> Diagnostic {
    if complaint.contains("memory allocation") {
        return Diagnostic::error("this needs more memory than the explorer gives one job");
    }
    let error = Diagnostic::error(format!("the compiler has failed on this input ({status})"));
    complaint.lines().filter(|line| !line.is_empty() && !line.starts_with("note:")).fold(error, Diagnostic::with_note)
}

/// Does the job on standard input, and ends the process.
#[expect(clippy::exit, reason = "nothing is left to do, and the answer need not wait for its memory to be freed")]
pub fn work() -> ! {
    #[cfg(unix)]
    limit_memory();
    let done = read_job().and_then(|(permit, job)| {
        // The server holds the pipe open, so its end means that nobody waits for the answer any more.
        std::thread::Builder::new().spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            std::process::exit(1)
        })?;
        let (answer, mut output) = (jobs::answer(&job, &permit), io::stdout().lock());
        output.write_all(&answer).and_then(|()| output.flush())
    });
    std::process::exit(i32::from(done.is_err()))
}

fn read_job() -> io::Result<(Permit, Vec<u8>)> {
    let (mut input, mut permit, mut length, mut job) = (io::stdin().lock(), String::new(), String::new(), Vec::new());
    input.read_line(&mut permit)?;
    input.read_line(&mut length)?;
    input.take(length.trim().parse().map_err(io::Error::other)?).read_to_end(&mut job)?;
    Ok((serde_json::from_str(&permit)?, job))
}

#[cfg(unix)]
fn limit_memory() {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    // Where the system has no such limit, those on the input and on a run's data remain.
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_DATA) {
        let _ = setrlimit(Resource::RLIMIT_DATA, soft.min(limits::JOB_BYTES as _), hard);
    }
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// What the server says of a worker that is this script.
    fn refusal(script: &str, time: Duration) -> String {
        // A program cannot be started while another thread's child still holds it open for writing.
        static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let (_turn, folder) = (ONE_AT_A_TIME.lock(), tempfile::tempdir().unwrap());
        let program = folder.path().join("worker");
        std::fs::write(&program, format!("#!/bin/sh\nexec {script}")).unwrap();
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        let workers = Workers { program, time, ..Workers::new(&Permit::default()).unwrap() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(workers.answer(b"{}")).unwrap_err().message
    }

    #[test]
    fn a_job_is_stopped_when_its_time_is_up() {
        assert_eq!(refusal("sleep 1000", Duration::from_millis(50)), "this was stopped after 0 seconds");
    }

    #[test]
    fn an_endless_answer_is_refused() {
        assert_eq!(refusal("cat /dev/zero", Duration::from_mins(10)), "the result has more than 256 MiB");
    }
}
