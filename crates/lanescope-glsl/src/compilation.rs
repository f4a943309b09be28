//! What compiling a program gives.

use std::path::PathBuf;

use lanescope_source::{Diagnostic, Severity};

#[derive(Debug, Default)]
pub struct Compilation {
    /// One for each source, in order.
    pub units: Vec<Step>,
    /// Linking and all that follows. It is left out if a unit has an error.
    pub link: Option<Step>,
    /// The module, if no step has an error.
    pub words: Option<Vec<u32>>,
    /// The files that `#include` has read, in the order of first inclusion.
    pub included: Vec<PathBuf>,
}

/// The outcome of compiling one unit, or of linking.
#[derive(Debug, Default)]
pub struct Step {
    /// The line that glslang prints before it.
    pub title: String,
    pub diagnostics: Vec<Diagnostic>,
    /// What `glslang -i` prints after the title. It is empty after an error, and unless `wants_ast` is set.
    pub ast: String,
    pub ast_files: Vec<AstFile>,
}

/// The lines of the tree's text give only a number for their file. From this offset on, they are in this one.
#[derive(Debug)]
pub struct AstFile {
    pub offset: usize,
    pub file: String,
}

impl Compilation {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.units.iter().chain(&self.link)
    }

    /// The whole text of `glslang -i`, without warnings.
    pub fn ast(&self) -> String {
        self.steps().flat_map(|step| [step.title.as_str(), "\n", &step.ast, "\n"]).collect()
    }
}

impl Step {
    pub fn has_error(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
