//! Inputs and outputs. The path `-` stands for standard input or output.

mod draft;
mod signals;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use lanescope::inspect::input;
use lanescope_source::{Diagnostic, io_cause};

use crate::failure::Failure;

pub(crate) struct Input {
    /// What diagnostics call the input.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Input {
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (name, bytes) = if is_standard_stream(path) {
            ("<stdin>".to_owned(), input::read(io::stdin().lock(), 0))
        } else {
            (path.display().to_string(), input::read_file(path))
        };
        let bytes = bytes.map_err(|error| refusal("cannot read this file", &error, &name))?;
        Ok(Self { name, bytes })
    }
}

/// Writes a file whole or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write_with(path, |out| out.write_all(bytes))
}

/// Writes a module, if possible without a copy of it.
pub(crate) fn write_words(path: &Path, words: &[u32]) -> Result<(), Failure> {
    if cfg!(target_endian = "little") {
        write(path, bytemuck::cast_slice(words))
    } else {
        write(path, &lanescope_spirv::to_bytes(words))
    }
}

/// Like [`write`], for output that is made piece by piece. `out` has no buffer.
///
/// A reader that closes standard output has seen enough, so that is no failure.
pub(crate) fn write_with(path: &Path, make: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    signals::survive_size_limit();
    let (name, result) = if is_standard_stream(path) {
        ("<stdout>".to_owned(), write_to_stdout(make))
    } else {
        (path.display().to_string(), draft::replace(path, make))
    };
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(refusal("cannot write this file", &error, &name).into())
        }
        _ => Ok(()),
    }
}

/// Finds out, before a long job, whether its result could be written.
pub(crate) fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    let result = match fs::metadata(path) {
        _ if is_standard_stream(path) => Ok(()),
        Ok(existing) if existing.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => draft::check_folder(path),
    };
    result.map_err(|error| refusal("cannot write this file", &error, &path.display().to_string()))
}

/// Whether writing to one path would replace the file at the other. Neither has to exist yet.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| match fs::canonicalize(path) {
        _ if is_standard_stream(path) => None,
        Ok(resolved) => resolved.is_file().then_some(resolved),
        Err(_) => Some(fs::canonicalize(path.with_file_name(".")).ok()?.join(path.file_name()?)),
    };
    resolve(first).is_some_and(|first| resolve(second) == Some(first))
}

/// Refuses an output that would replace one of the inputs.
pub(crate) fn check_is_no_input<'p>(
    output: &Path,
    mut inputs: impl Iterator<Item = &'p Path>,
) -> Result<(), Diagnostic> {
    if output.exists() && inputs.any(|input| is_same_file(input, output)) {
        return Err(Diagnostic::error(format!("`{}` is an input, and inputs are never changed", output.display())));
    }
    Ok(())
}

/// Writes to standard output through a buffer.
pub(crate) fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    write_with(Path::new("-"), |out| {
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        write(&mut out).and_then(|()| out.flush())
    })
}

/// Writes to standard output.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    write(Path::new("-"), text.as_bytes())
}

/// Goes round the standard library's buffer of lines where it can, since that makes two calls of each piece.
fn write_to_stdout(make: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&out).try_clone_to_owned() {
        return out.flush().and_then(|()| make(&mut fs::File::from(descriptor)));
    }
    make(&mut out).and_then(|()| out.flush())
}

fn refusal(what: &str, error: &io::Error, name: &str) -> Diagnostic {
    Diagnostic::error(format!("{what}: {}", io_cause(error))).in_file(name)
}
