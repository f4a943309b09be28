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
        let in_flag = |error| Failure::Usage(about(&format!("--save {slot}"), error));
        files::check_is_no_input(path, arguments.inputs()).map_err(in_flag)?;
        if arguments.save[..index].iter().any(|(_, earlier)| files::is_same_file(earlier, path)) {
            return refuse("is written by an earlier --save");
        }
        if ["npz", "jpg", "jpeg"].iter().any(|extension| has_extension(path, extension)) {
            return refuse("names a format that is not supported; use .npy, .png, or another name for raw bytes");
        }
        files::check_writable(path)?;
    }
    Ok(())
}

pub(super) fn check_slots(arguments: &Arguments, dispatch: &Dispatch) -> Result<(), Diagnostic> {
    let check = |slot: &str, path: &Path| {
        if !dispatch.buffer(slot)?.is_image() && has_extension(path, "png") {
            let error = Diagnostic::error("the slot holds no image, so it cannot be written as a PNG file");
            return Err(error.with_note("to see a buffer as one, bind it as image:FORMAT:WxH"));
        }
        Ok(())
    };
    arguments
        .save
        .iter()
        .try_for_each(|(slot, path)| check(slot, path).map_err(|it| about(&format!("--save {slot}"), it)))
}

pub(super) fn write_all(arguments: &Arguments, dispatch: &Dispatch) -> Result<(), Failure> {
    for (slot, path) in &arguments.save {
        let buffer = dispatch.buffer(slot)?;
        if has_extension(path, "npy") {
            files::write_with(path, |out| buffer.write_npy(out))?;
        } else if has_extension(path, "png") {
            files::write_with(path, |out| buffer.write_png(out))?;
        } else {
            files::write(path, buffer.bytes())?;
        }
    }
    Ok(())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
