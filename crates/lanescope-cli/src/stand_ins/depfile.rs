//! Rules for make and Ninja.

use std::path::Path;

use lanescope_source::Diagnostic;

use crate::files;

/// Finds out, before the module is written, whether its depfile could be.
pub(super) fn check_place(depfile: &Path, module: &Path) -> Result<(), Diagnostic> {
    files::check_writable(depfile)?;
    if files::is_same_file(depfile, module) {
        return Err(Diagnostic::error("the depfile would replace the module").in_file(depfile.to_string_lossy()));
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    /// What both make and Ninja read back.
    Needed,
    /// Also every bracket and backslash.
    Glslang,
}

impl Escapes {
    pub(super) fn rule(self, target: Vec<u8>, inputs: &[&Path]) -> Result<Vec<u8>, Diagnostic> {
        let mut text = target;
        text.push(b':');
        for input in inputs {
            text.push(b' ');
            text.extend(self.name(input)?);
        }
        text.push(b'\n');
        Ok(text)
    }

    pub(super) fn name(self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let refuse = |what: &str| {
            Err(Diagnostic::error(format!("a depfile cannot hold a name {what}")).in_file(path.to_string_lossy()))
        };
        let (mut text, mut backslashes) = (Vec::new(), 0);
        for &byte in path.as_os_str().as_encoded_bytes() {
            match byte {
                b'[' | b']' | b'\\' if self == Self::Glslang => text.extend([b'\\', byte]),
                // The backslashes before an escape are doubled.
                b' ' | b':' | b'#' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1).chain([byte])),
                b'$' => text.extend(b"$$"),
                // What follows one of these would be a rule or a command of its own.
                b';' | ..b' ' => return refuse("with a semicolon or a control character"),
                _ => text.push(byte),
            }
            backslashes = if byte == b'\\' && self == Self::Needed { backslashes + 1 } else { 0 };
        }
        if backslashes > 0 { refuse("that ends in a backslash") } else { Ok(text) }
    }
}
