//! The language as its users meet it: what is refused and why, what constants come to, and the tree.

mod constants;
mod diagnostics;
mod limits;
mod properties;
#[path = "../common/texts.rs"]
mod texts;
mod tree;

use lanescope_glsl::{Compilation, Options};
use lanescope_source::{Diagnostic, Severity};

use crate::texts::{compiled_with, marked_lines, shader, shaders_in, with_one_mistake};

fn compiled(text: &str) -> Compilation {
    compiled_with(text, &Options { wants_ast: true, ..Options::default() })
}

fn errors(compilation: &Compilation) -> Vec<&Diagnostic> {
    let all = compilation.steps().flat_map(|step| &step.diagnostics);
    all.filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
}

fn line_of(diagnostic: &Diagnostic) -> Option<u32> {
    diagnostic.labels.first()?.place.line()
}

/// The lines of the tree for the first line of the body, without their place.
fn tree_of(text: &str) -> Vec<String> {
    let compilation = compiled(text);
    assert_eq!(errors(&compilation), Vec::<&Diagnostic>::new());
    let lines = compilation.units[0].ast.lines().filter_map(|line| line.strip_prefix("0:100"));
    lines.map(|line| line.trim().to_owned()).filter(|line| line != "Sequence").collect()
}
