//! Replaces a file whole or not at all: a draft is written beside it, and then takes its name.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process;

use super::signals;

pub(super) fn replace(path: &Path, make: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    if is_descriptor || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device, a pipe, or a file that the caller holds open must stay what it is.
        return make(&mut File::create(path)?);
    }
    // Through a link, it is the target that gets replaced.
    let target =
        if path.is_symlink() { fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()) } else { path.to_owned() };
    signals::after(|| {
        let (draft, mut file) = create(&target)?;
        let result = existing
            .map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))
            .and_then(|()| make(&mut file))
            .and_then(|()| fs::rename(&draft, &target));
        if result.is_err() {
            let _ = fs::remove_file(&draft);
        }
        result
    })
}

/// Finds out whether the target's folder would take a draft.
pub(super) fn check_folder(target: &Path) -> io::Result<()> {
    if has_writable_folder(target) {
        return Ok(());
    }
    signals::after(|| create(target).and_then(|(draft, _)| fs::remove_file(draft)))
}

/// Asking is much quicker than trying. Where the answer is no, trying finds the cause.
#[cfg(unix)]
fn has_writable_folder(path: &Path) -> bool {
    use nix::unistd::{AccessFlags, access};
    access(&path.with_file_name("."), AccessFlags::W_OK | AccessFlags::X_OK).is_ok()
}

#[cfg(not(unix))]
fn has_writable_folder(_: &Path) -> bool {
    false
}

/// A new file in the target's folder, since renaming is atomic only within a file system.
fn create(target: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0;
    loop {
        let draft = target.with_file_name(format!(".lanescope-{}-{attempt}", process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            result => return Ok((draft, result?)),
        }
    }
}
