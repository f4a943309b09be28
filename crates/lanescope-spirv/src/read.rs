//! Finds out what form an input has, and reads it.

use lanescope_source::Diagnostic;

use crate::{Module, binary};

/// Reads a module from a binary of either byte order. `name` is what diagnostics call the input.
pub fn read(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    if !binary::has_magic_number(bytes) {
        return Err(Diagnostic::error("not a SPIR-V binary").in_file(name));
    }
    Module::from_words(name, binary::words(name, bytes)?)
}
