//! `--save`

use std::path::Path;

use lanescope::Diagnostic;
use lanescope::run::Dispatch;

use super::{Arguments, about};
use crate::failure::Failure;
use crate::files;

/// Refuses, before any work is done, a path that could not be written or would cost the user a file.
pub(super) fn check_paths(arguments: &Arguments) -> Result<(), Failure> {
    for (index, (slot, path)) in arguments.save.iter().enumerate() {
        let refuse = |why: &str| Err(Failure::usage(format!("--save {slot}: `{}` {why}", path.display())));
        if arguments.inputs().any(|input| files::is_same_file(input, path)) {
            return refuse("is an input, and inputs are never changed");
        }
        if arguments.save[..index].iter().any(|(_, earlier)| files::is_same_file(earlier, path)) {
            return refuse("is written by an earlier --save");
        }
        if has_extension(path, "png") || has_extension(path, "npz") {
            return refuse("names a format that is not supported; use .npy, or another name for raw bytes");
        }
        files::check_writable(path)?;
    }
    Ok(())
}

pub(super) fn check_slots(arguments: &Arguments, dispatch: &Dispatch) -> Result<(), Diagnostic> {
    let check = |slot: &str| dispatch.buffer(slot).map(drop).map_err(|error| about(&format!("--save {slot}"), error));
    arguments.save.iter().try_for_each(|(slot, _)| check(slot))
}

pub(super) fn write_all(arguments: &Arguments, dispatch: &Dispatch) -> Result<(), Failure> {
    for (slot, path) in &arguments.save {
        let buffer = dispatch.buffer(slot)?;
        if has_extension(path, "npy") {
            files::write_with(path, |out| buffer.write_npy(out))?;
        } else {
            files::write(path, buffer.bytes())?;
        }
    }
    Ok(())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
