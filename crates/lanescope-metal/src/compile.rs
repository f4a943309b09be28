//! The pipeline.

use std::path::Path;

use lanescope_source::Diagnostic;

use crate::{Compilation, Options};

/// Compiles one file, in any encoding. The path names it in messages and need not exist.
pub fn compile(path: &Path, _bytes: &[u8], _options: &Options) -> Compilation {
    let refusal = Diagnostic::error("Metal source is not supported").in_file(path.display().to_string());
    Compilation { diagnostics: vec![refusal], ..Compilation::default() }
}
