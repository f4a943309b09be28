//! The pipeline.

use std::panic;
use std::path::Path;

use bumpalo::Bump;
use lanescope_source::preprocess::FileSystem;
use lanescope_source::{Diagnostic, Severity, on_own_stack};

use crate::preprocess::{Disk, Preprocessed, preprocess};
use crate::text::Text;
use crate::{Compilation, Options, check, dump, emit, limits, parse};

/// Compiles one file, in any encoding. The path names it in messages and need not exist.
///
/// It runs on a stack of its own, so any thread may call it.
pub fn compile(path: &Path, bytes: &[u8], options: &Options) -> Compilation {
    compile_with(path, bytes, options, &Disk)
}

/// Like [`compile`], with included files from somewhere other than the disk.
pub fn compile_with(path: &Path, bytes: &[u8], options: &Options, files: &dyn FileSystem) -> Compilation {
    let Preprocessed { text, error, warnings, included } = preprocess(path, bytes, options, files);
    let mut compilation = Compilation { included, diagnostics: Vec::from_iter(error), ..Compilation::default() };
    if compilation.diagnostics.is_empty() {
        let file = path.display().to_string();
        let steps = || run_steps(text, &file, options, &mut compilation);
        match on_own_stack(limits::STACK_BYTES, steps) {
            Ok(finished) => finished.unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(message) => compilation.diagnostics.push(Diagnostic::error(message).in_file(&file)),
        }
    }
    // Errors come first, so that the first place named is one at fault.
    compilation.diagnostics.extend(warnings);
    compilation
}

fn run_steps(mut text: Text, file: &str, options: &Options, compilation: &mut Compilation) {
    let arena = Bump::new();
    let (declarations, faults) = parse::parse(&mut text, &arena);
    if !faults.is_empty() {
        return compilation.diagnostics.extend(faults.iter().map(|fault| text.diagnostic(Severity::Error, fault)));
    }
    let (program, diagnostics) = check::check(&mut text, declarations, &options.kernels, file);
    compilation.diagnostics = diagnostics;
    if compilation.diagnostics.is_empty() && !declarations.iter().any(|declaration| text.is_users(declaration.span)) {
        let mut warning = Diagnostic::error("the file declares nothing, so the module is empty").in_file(file);
        warning.severity = Severity::Warning;
        compilation.diagnostics.push(warning);
    }
    if compilation.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return;
    }
    if options.wants_tree {
        compilation.tree = Some(dump::dump(&text, declarations));
        return;
    }
    match emit::emit(&program, &text, options.debug) {
        Ok(words) => compilation.words = Some(words),
        Err(fault) => compilation.diagnostics.insert(0, text.diagnostic(Severity::Error, &fault)),
    }
}
