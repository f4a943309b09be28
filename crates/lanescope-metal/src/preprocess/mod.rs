//! The preprocessor with Metal's own macros, pragmas and built-in header.

mod contraction;
mod header;
mod host;
#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::{self as shared, Dialect, FileSystem, TokenKind};

pub(crate) use self::host::Disk;
use self::host::MetalHost;
use crate::Options;
use crate::text::Text;

pub(crate) struct Preprocessed {
    /// After an error, the tokens end at its place.
    pub text: Text,
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The files that `#include` has read.
    pub included: Vec<PathBuf>,
}

pub(crate) fn preprocess(path: &Path, bytes: &[u8], options: &Options, files: &dyn FileSystem) -> Preprocessed {
    let (mut text, mut host) = (Text::default(), MetalHost::new(options, files));
    let mut files = vec![host.includes.add(&mut text.sources, path, bytes)];
    if !options.defines.is_empty() {
        files.insert(0, text.sources.add_built_in("<command line>", definitions(&options.defines)));
    }
    let output = shared::preprocess(&files, Dialect::Cpp, &mut host, &mut text.names, &mut text.sources);
    (text.contraction, text.tokens) = (std::mem::take(&mut host.contraction).finish(&output.tokens), output.tokens);
    if let Some(last) = text.tokens.last_mut() {
        last.kind = TokenKind::End;
    }
    if let Some(core) = host.header_tokens.take().filter(|_| output.error.is_none()) {
        header::complete(&mut text, core);
    }
    Preprocessed { text, error: output.error, warnings: output.warnings, included: host.includes.into_paths() }
}

fn definitions(defines: &[String]) -> String {
    let mut text = String::new();
    for define in defines {
        let (name, body) = define.split_once('=').unwrap_or((define, "1"));
        let _ = writeln!(text, "#define {name} {}", body.replace(['\n', '\r'], " "));
    }
    text
}
